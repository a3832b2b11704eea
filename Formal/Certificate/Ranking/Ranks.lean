import Formal.Certificate.Ranking.Holm

/-!
# From limits to ranks

A candidate ranks below all that are shown to beat it, and above all that it is shown to beat. That
is shown by pairs (`claims_of_pairs`) or by intervals (`claims_of_intervals`).
-/

namespace RiskProof.Ranking

open Decimal

universe w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {c : Certificate} {w : Witness} {H : List ι}
  {listed : Nat → ι} {R : ι → ℝ}

private theorem countP_lt_range (n K : Nat) : (List.range K).countP (· < n) = min n K := by
  induction K with
  | zero => simp
  | succ K ih => grind [List.range_succ]

private theorem countP_ends_range_le (first last listed K : Nat) :
    (List.range K).countP (fun i => i < first ∨ listed ≤ i + last) ≤
      min first K + (K + last - listed) := by
  induction K with
  | zero => simp
  | succ K ih =>
    simp only [List.range_succ, List.countP_append, List.countP_singleton, decide_eq_true_eq]
    split <;> omega

/-- What `checkPlace` says, in real numbers. -/
structure Placed (ℝ : Type) [RealField ℝ] (w : Witness) (x : Candidate) : Prop where
  /-- The table of risks covers its limit. -/
  risk_le : (x.risk.bound.toReal : ℝ) ≤ (w.risks.at x.index).toReal
  /-- That table does not fall after it. -/
  rises : ((w.risks.at x.index).toReal : ℝ) ≤ (w.risks.at (x.index + 1)).toReal
  /-- The table of successes covers its limit, unless it is unplaced. -/
  success_le : w.listed ≤ x.index + w.unplaced ∨
    (x.success.bound.toReal : ℝ) ≤ (w.successes.at x.index).toReal
  /-- That table does not rise after it. -/
  falls : ((w.successes.at (x.index + 1)).toReal : ℝ) ≤ (w.successes.at x.index).toReal
  /-- Its interval lies above those of the first `bestRank - 1`. -/
  best : x.bestRank ≤ 1 ∨ x.bestRank ≤ x.index + 1 ∧
    ((w.risks.at (x.bestRank - 2)).toReal : ℝ) + x.success.bound.toReal < 1
  /-- It lies below those of all but `worstRank`: the first few, and the unplaced. -/
  worst : w.listed ≤ x.worstRank ∨ w.unplaced ≤ x.worstRank ∧
    (x.risk.bound.toReal : ℝ) + (w.successes.at (x.worstRank - w.unplaced)).toReal < 1

/-- A candidate that passes `checkPlace` is placed. -/
theorem placed_of_check {x : Candidate} (h : checkPlace w x) : Placed ℝ w x := by
  simp only [checkPlace, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq,
    Bool.not_eq_true', ← Bool.not_eq_true, ble_iff ℝ, toReal_add, toReal_ofNat, Std.not_le,
    and_assoc] at h
  have ⟨risk_le, rises, success_le, falls, best, worst⟩ := h
  exact { risk_le, rises, success_le, falls, best, worst }

/-- Along the list, the table of risks rises and that of successes falls. -/
theorem tables_mono (indexed : c.Indexed) (each : ∀ x ∈ c.candidates, Placed ℝ w x) {i j : Nat}
    (hij : i ≤ j) (hj : j ≤ c.candidates.length) :
    ((w.risks.at i).toReal : ℝ) ≤ (w.risks.at j).toReal ∧
      ((w.successes.at j).toReal : ℝ) ≤ (w.successes.at i).toReal := by
  induction hij with
  | refl => exact ⟨le_refl _, le_refl _⟩
  | step _ ih =>
    have ⟨risks, successes⟩ := ih (Nat.le_of_lt hj)
    obtain ⟨x, hx, rfl⟩ := indexed.lt_length_iff.1 hj
    exact ⟨le_trans risks (each x hx).rises, le_trans (each x hx).falls successes⟩

/-- Ranks from pairs. -/
theorem claims_of_pairs (hold : c.WinsHold w R H listed) (indexed : c.Indexed)
    (hHK : H.length ≤ c.tried) (order : checkOrder c w) : c.Claims R listed := by
  simp only [checkOrder, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true,
    victories_eq indexed, defeats_eq indexed] at order
  have enough := length_unordered_le hold hHK indexed order.1
  have better {x y : Candidate} (hy : y ∈ c.candidates) (h : beats c 0 x y) :
      ¬R (listed y.index) ≤ R (listed x.index) :=
    Std.not_le.2 <|
      lt_of_beats hold indexed (fun _ round _ => enough _ round) hy h
  intro x hx
  have ⟨best, worst⟩ := order.2 x hx
  refine ⟨Nat.le_trans best (Nat.add_le_add_left
    (List.countP_mono_left fun _ _ h => decide_eq_true (better hx h)) 1), ?_⟩
  have unbeaten : c.candidates.countP
      (fun y => R (listed y.index) ≤ R (listed x.index)) ≤
      c.candidates.countP fun y => ¬beats c 0 x y :=
    List.countP_mono_left fun y hy h => decide_eq_true fun won =>
      better hy won (of_decide_eq_true h)
  have parts := List.length_eq_countP_add_countP (l := c.candidates) (beats c 0 x)
  omega

/-- Ranks from intervals. -/
theorem claims_of_intervals (indexed : c.Indexed) (few : c.candidates.length ≤ w.listed)
    (each : ∀ x ∈ c.candidates, Placed ℝ w x)
    (limits : ∀ x ∈ c.candidates,
      1 - x.success.bound.toReal ≤ R (listed x.index) ∧ R (listed x.index) ≤ x.risk.bound.toReal) :
    c.Claims R listed := by
  let own (x : Candidate) := R (listed x.index)
  have first (n : Nat) : c.candidates.countP (·.index < n) = min n c.candidates.length :=
    (indexed.countP_index (· < n)).trans (countP_lt_range ..)
  intro x hx
  have inRange := indexed.index_lt hx
  constructor
  · by_cases top : x.bestRank ≤ 1
    · omega
    have ⟨before, apart⟩ := (each x hx).best.resolve_left top
    have ahead (y) (hy : y ∈ c.candidates) (early : y.index < x.bestRank - 1) : own y < own x :=
      calc own y ≤ y.risk.bound.toReal := (limits y hy).2
        _ ≤ (w.risks.at y.index).toReal := (each y hy).risk_le
        _ ≤ (w.risks.at (x.bestRank - 2)).toReal :=
          (tables_mono indexed each (by omega) (by omega)).1
        _ < 1 - x.success.bound.toReal := by algebra [apart]
        _ ≤ own x := (limits x hx).1
    calc x.bestRank ≤ 1 + c.candidates.countP (·.index < x.bestRank - 1) := by rw [first]; omega
      _ ≤ 1 + c.candidates.countP fun y => ¬own x ≤ own y :=
        Nat.add_le_add_left (List.countP_mono_left fun y hy early =>
          decide_eq_true (Std.not_le.2 (ahead y hy (of_decide_eq_true early)))) 1
  · obtain last | ⟨room, apart⟩ := (each x hx).worst
    · exact Nat.le_trans List.countP_le_length (Nat.le_trans few last)
    have behind (y) (hy : y ∈ c.candidates) (late : x.worstRank - w.unplaced ≤ y.index)
        (placed : ¬w.listed ≤ y.index + w.unplaced) : own x < own y :=
      calc own x ≤ x.risk.bound.toReal := (limits x hx).2
        _ < 1 - (w.successes.at (x.worstRank - w.unplaced)).toReal := by algebra [apart]
        _ ≤ 1 - (w.successes.at y.index).toReal := sub_le_sub (le_refl _)
          (tables_mono indexed each late (Nat.le_of_lt (indexed.index_lt hy))).2
        _ ≤ 1 - y.success.bound.toReal :=
          sub_le_sub (le_refl _) ((each y hy).success_le.resolve_left placed)
        _ ≤ own y := (limits y hy).1
    let atEnds (i : Nat) : Bool := i < x.worstRank - w.unplaced ∨ w.listed ≤ i + w.unplaced
    have at_ends (y) (hy : y ∈ c.candidates) (noWorse : own y ≤ own x) : atEnds y.index :=
      decide_eq_true <| Decidable.byContradiction fun between =>
        Std.not_le.2 (behind y hy (by omega) (by omega)) noWorse
    calc c.candidates.countP (fun y => own y ≤ own x) ≤ c.candidates.countP (atEnds ·.index) :=
          List.countP_mono_left fun y hy noWorse => at_ends y hy (of_decide_eq_true noWorse)
      _ = (List.range c.candidates.length).countP atEnds := indexed.countP_index atEnds
      _ ≤ _ := countP_ends_range_le ..
      _ ≤ x.worstRank := by omega

end RiskProof.Ranking
