import Formal.Certificate.Joint
import Formal.Certificate.Ranking.Holm

/-!
# Soundness of ranks

A candidate ranks below all that are shown to beat it, and above all that it is shown to beat. That
is shown by pairs (`claims_of_pairs`) or by intervals (`claims_of_intervals`).
-/

namespace RiskProof.Ranking

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} [MeasurableSpace Z] {m : Nat}
  {c : Certificate} {w : Witness} {H : List ι} {listed : Nat → ι} {P : Probability ℝ Z}
  {ℓ : ι → Z → ℝ} {weight : Fin m → Z → Nat} {s : Fin m → Z}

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

/-- What `checkByIntervals` says, in real numbers. -/
structure Placed (ℝ : Type) [RealField ℝ] (c : Certificate) (w : Witness) (x : Candidate) :
    Prop where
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
  /-- The limit on its risk is confirmed. -/
  risk : c.confirms (c.level (2 * c.tried)) x.losses x.risk
  /-- So is that on its success. -/
  success : c.confirms (c.level (2 * c.tried)) x.losses.mirror x.success

/-- A candidate that passes `checkByIntervals` is placed. -/
theorem placed_of_check {x : Candidate} (h : checkByIntervals c w x) : Placed ℝ c w x := by
  simp only [checkByIntervals, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq,
    Bool.not_eq_true', ← Bool.not_eq_true, ble_iff ℝ, toReal_add, toReal_ofNat, Std.not_le,
    and_assoc] at h
  have ⟨risk_le, rises, success_le, falls, best, worst, _, risk, success⟩ := h
  exact { risk_le, rises, success_le, falls, best, worst, risk, success }

/-- Along the list, the table of risks rises and that of successes falls. -/
theorem tables_mono (indexed : c.Indexed) (each : ∀ x ∈ c.candidates, Placed ℝ c w x) {i j : Nat}
    (hij : i ≤ j) (hj : j ≤ c.candidates.length) :
    ((w.risks.at i).toReal : ℝ) ≤ (w.risks.at j).toReal ∧
      ((w.successes.at j).toReal : ℝ) ≤ (w.successes.at i).toReal := by
  induction hij with
  | refl => exact ⟨le_refl _, le_refl _⟩
  | step _ ih =>
    have ⟨risks, successes⟩ := ih (Nat.le_of_lt hj)
    obtain ⟨x, hx, rfl⟩ := indexed.lt_length_iff.1 hj
    exact ⟨le_trans risks (each x hx).rises, le_trans (each x hx).falls successes⟩

section GoodEvent

variable (valid : c.valid) (indexed : c.Indexed) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
  (good : c.Good P weight s ℓ H) (counts : c.Counts ℓ H weight s listed)
include valid indexed hℓ good counts

/-- Ranks from pairs. -/
theorem claims_of_pairs (paired : c.paired) (hHK : H.length ≤ c.tried) (order : checkOrder c w)
    (wins : ∀ x ∈ c.candidates, ∀ win ∈ x.wins, checkWin c w x win) :
    c.Claims (risk ℓ P) listed := by
  simp only [checkOrder, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true,
    victories_eq indexed, defeats_eq indexed] at order
  have enough := length_unordered_le valid paired hℓ good counts wins hHK indexed order.1
  have better {x y : Candidate} (hy : y ∈ c.candidates) (h : beats c 0 x y) :
      ¬risk ℓ P (listed y.index) ≤ risk ℓ P (listed x.index) :=
    Std.not_le.2 <|
      lt_of_beats valid paired hℓ good counts wins indexed (fun _ round _ => enough _ round) hy h
  intro x hx
  have ⟨best, worst⟩ := order.2 x hx
  refine ⟨Nat.le_trans best (Nat.add_le_add_left
    (List.countP_mono_left fun _ _ h => decide_eq_true (better hx h)) 1), ?_⟩
  have unbeaten : c.candidates.countP
      (fun y => risk ℓ P (listed y.index) ≤ risk ℓ P (listed x.index)) ≤
      c.candidates.countP fun y => ¬beats c 0 x y :=
    List.countP_mono_left fun y hy h => decide_eq_true fun won =>
      better hy won (of_decide_eq_true h)
  have parts := List.length_eq_countP_add_countP (l := c.candidates) (beats c 0 x)
  omega

omit indexed in
/-- On the good event, a candidate's two limits enclose its risk. -/
theorem risk_mem {x : Candidate} (unpaired : c.paired = false) (pos : 0 < c.tried)
    (hx : x ∈ c.candidates) (checked : Placed ℝ c w x) :
    1 - x.success.bound.toReal ≤ risk ℓ P (listed x.index) ∧
      risk ℓ P (listed x.index) ≤ x.risk.bound.toReal := by
  simp only [Plan.Good, unpaired, cond_false] at good
  have affordable :=
    Design.affordable_level (ℝ := ℝ) valid (Nat.mul_pos Nat.two_pos pos) (Nat.le_refl _)
  have ⟨mem, described, _⟩ := counts x hx
  have described := described (by simp [unpaired])
  have loss := good _ (.head _) _ (List.mem_append_left _ (List.mem_map_of_mem mem))
  have success := good _ (.head _) _ (List.mem_append_right _ (List.mem_map_of_mem mem))
  exact ⟨success.le_expect affordable (hℓ _ mem) described checked.success,
    loss.expect_le affordable (hℓ _ mem) described checked.risk⟩

/-- Ranks from intervals. -/
theorem claims_of_intervals (unpaired : c.paired = false) (pos : 0 < c.tried)
    (few : c.candidates.length ≤ w.listed) (each : ∀ x ∈ c.candidates, Placed ℝ c w x) :
    c.Claims (risk ℓ P) listed := by
  let R (x : Candidate) := risk ℓ P (listed x.index)
  have limits {x : Candidate} (hx : x ∈ c.candidates) : _ ≤ R x ∧ R x ≤ _ :=
    risk_mem valid hℓ good counts unpaired pos hx (each x hx)
  have first (n : Nat) : c.candidates.countP (·.index < n) = min n c.candidates.length :=
    (indexed.countP_index (· < n)).trans (countP_lt_range ..)
  intro x hx
  have inRange := indexed.index_lt hx
  constructor
  · by_cases top : x.bestRank ≤ 1
    · omega
    have ⟨before, apart⟩ := (each x hx).best.resolve_left top
    have ahead (y) (hy : y ∈ c.candidates) (early : y.index < x.bestRank - 1) : R y < R x :=
      calc R y ≤ y.risk.bound.toReal := (limits hy).2
        _ ≤ (w.risks.at y.index).toReal := (each y hy).risk_le
        _ ≤ (w.risks.at (x.bestRank - 2)).toReal :=
          (tables_mono indexed each (by omega) (by omega)).1
        _ < 1 - x.success.bound.toReal := by algebra [apart]
        _ ≤ R x := (limits hx).1
    calc x.bestRank ≤ 1 + c.candidates.countP (·.index < x.bestRank - 1) := by rw [first]; omega
      _ ≤ 1 + c.candidates.countP fun y => ¬R x ≤ R y :=
        Nat.add_le_add_left (List.countP_mono_left fun y hy early =>
          decide_eq_true (Std.not_le.2 (ahead y hy (of_decide_eq_true early)))) 1
  · obtain last | ⟨room, apart⟩ := (each x hx).worst
    · exact Nat.le_trans List.countP_le_length (Nat.le_trans few last)
    have behind (y) (hy : y ∈ c.candidates) (late : x.worstRank - w.unplaced ≤ y.index)
        (placed : ¬w.listed ≤ y.index + w.unplaced) : R x < R y :=
      calc R x ≤ x.risk.bound.toReal := (limits hx).2
        _ < 1 - (w.successes.at (x.worstRank - w.unplaced)).toReal := by algebra [apart]
        _ ≤ 1 - (w.successes.at y.index).toReal := sub_le_sub (le_refl _)
          (tables_mono indexed each late (Nat.le_of_lt (indexed.index_lt hy))).2
        _ ≤ 1 - y.success.bound.toReal :=
          sub_le_sub (le_refl _) ((each y hy).success_le.resolve_left placed)
        _ ≤ R y := (limits hy).1
    let atEnds (i : Nat) : Bool := i < x.worstRank - w.unplaced ∨ w.listed ≤ i + w.unplaced
    have at_ends (y) (hy : y ∈ c.candidates) (noWorse : R y ≤ R x) : atEnds y.index :=
      decide_eq_true <| Decidable.byContradiction fun between =>
        Std.not_le.2 (behind y hy (by omega) (by omega)) noWorse
    calc c.candidates.countP (fun y => R y ≤ R x) ≤ c.candidates.countP (atEnds ·.index) :=
          List.countP_mono_left fun y hy noWorse => at_ends y hy (of_decide_eq_true noWorse)
      _ = (List.range c.candidates.length).countP atEnds := indexed.countP_index atEnds
      _ ≤ _ := countP_ends_range_le ..
      _ ≤ x.worstRank := by omega

end GoodEvent

/-- What checking a certificate establishes. For every law, and every class of at most `c.tried`
hypotheses with losses in `[0, 1]`, the plan's good event has probability at least `1 - δ`. On it,
if the certificate reports the sample's digests, its claims are true. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ} {H : List ι},
    c.sampling.Draws Pr S weight P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
    let good (s : Fin m → Z) := c.toPlan.Good P weight s ℓ H
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧ ∀ s, good s → ∀ listed,
      c.Counts ℓ H weight s listed → c.Claims (risk ℓ P) listed

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ H hS hℓ hHK
  simp only [check, checkHeader, checkCandidate, Bool.and_eq_true, List.all_eq_true,
    decide_eq_true_eq, beq_iff_eq] at accepted
  obtain ⟨⟨⟨⟨⟨valid, pos⟩, few, -⟩, indexed⟩, order⟩, each⟩ := accepted
  refine ⟨?_, fun s good listed counts => ?_⟩ <;> cases paired : c.paired
  · simp only [Plan.Good, paired, cond_false]
    exact Design.atLeast_good_one hS valid (Nat.mul_pos Nat.two_pos pos) (List.forall_mem_append.2
      ⟨List.forall_mem_map.2 hℓ, List.forall_mem_map.2 fun h hh => (hℓ h hh).one_sub⟩)
      (by simp only [List.length_append, List.length_map]; omega)
  · simp only [Plan.Good, paired, cond_true]
    refine Design.atLeast_good_one hS valid (Nat.le_max_right ..)
      (List.forall_mem_map.2 fun pair mem => ?_) (by simp only [List.length_map]; omega)
    have ⟨first, second⟩ := of_mem_orderedPairs (List.mem_filter.1 mem).1
    exact (hℓ _ first).difference (hℓ _ second)
  · exact claims_of_intervals valid indexed hℓ good counts paired pos few
      fun x hx => placed_of_check (by simpa [paired] using each x hx)
  · exact claims_of_pairs valid indexed hℓ good counts paired hHK (by simpa [paired] using order)
      (by simpa [paired] using each)

/-- One event serves every accepted certificate of a plan, since its good event is the plan's. -/
theorem Plan.atLeast_claims {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    {S : Fin m → Ω → Z} (p : Plan) (hS : p.sampling.Draws Pr S weight P)
    (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hHK : H.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ listed, c.Counts ℓ H weight (S · ω) listed → c.Claims (risk ℓ P) listed := by
  by_cases used : ∃ c witness, check c witness ∧ c.toPlan = p
  · obtain ⟨_, _, first, rfl⟩ := used
    refine (guarantee_of_check first hS hℓ hHK).1.mono fun ω good c _ accepted same => ?_
    rw [← same] at hS hHK good
    exact (guarantee_of_check accepted hS hℓ hHK).2 _ good
  · exact .of_forall (toReal_nonneg _)
      fun _ c witness accepted same => (used ⟨c, witness, accepted, same⟩).elim

/-- What the certificate says, in the form that every kind shares. -/
def Certificate.statement (c : Certificate) : Statement ℝ Z ι where
  toDesign := c.toDesign
  tried := c.tried
  Good ℓ P H weight s := c.toPlan.Good P weight s ℓ H
  HoldsOn ℓ P H weight s := ∀ listed, c.Counts ℓ H weight s listed → c.Claims (risk ℓ P) listed

/-- An accepted certificate may share a `δ` with others. -/
theorem sound_of_check {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    (accepted : check c w) : (c.statement : Statement ℝ Z ι).Sound Pr :=
  guarantee_of_check accepted

end RiskProof.Ranking
