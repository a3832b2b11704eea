import Formal.Concentration.Thinning.Cost
import Formal.Certificate.Tests.BetSound
import Formal.Certificate.Benchmark.Test

/-!
# Soundness of the test of a thinned sample

Each function of `Formal.Certificate.Benchmark.Test` rounds the way that it says. So `Terms.test`
accepts a histogram only if its values cost little (`Terms.cost_le_of_test`).
-/

namespace RiskProof.Benchmark.Terms

open FixedPoint

variable {ℝ : Type} [RealField ℝ] {o : Terms} {v : Nat} {x : List ℝ}

/-- What `Terms.valid` checks. -/
structure Valid (o : Terms) : Prop where
  /-- The rate has a denominator. -/
  q_pos : 0 < o.q
  /-- It is at most the number of compoundings. -/
  small : o.p ≤ compoundings * o.q
  /-- Some round is in. -/
  part_pos : 0 < o.part
  /-- No more than all are. -/
  part_le : o.part ≤ o.whole
  /-- The scale is positive. -/
  scale_pos : 0 < o.scale
  /-- The worst value has a positive factor. -/
  worst : 0 < o.payout o.scale

/-- The check is faithful. -/
theorem of_valid (h : o.valid) : o.Valid := by
  simp only [valid, Bool.and_eq_true, Nat.ble_eq, Nat.blt_eq, and_assoc] at h
  exact ⟨h.1, h.2.1, h.2.2.1, h.2.2.2.1, h.2.2.2.2.1, h.2.2.2.2.2⟩

/-- The real cost of a difference `2 y - 1` on these terms. -/
noncomputable def realCost (o : Terms) (y : ℝ) : ℝ :=
  Thinning.cost (o.p / o.q) (o.part / o.whole) (2 * y - 1)

/-- Compound interest, rounded down, is below the exponential. -/
private theorem scaleDown_pow_le {a b n : Nat} {y : ℝ} (hb : 0 < b) (h : n * (a / b - 1) = y) :
    (scaleDown (a ^ n) (b ^ n) unit : ℝ) ≤ exp y * unit := by
  have base : (1 + (a / b - 1) : ℝ) = a / b := by algebra
  have compound := one_add_pow_le_exp (base ▸ div_nonneg natCast_nonneg (natCast_pos hb)) n
  rw [base, h, div_pow, ← natCast_pow, ← natCast_pow] at compound
  exact le_trans (scaleDown_le (Nat.pow_pos hb) (le_refl _))
    (mul_le_mul_of_nonneg_right compound natCast_nonneg)

/-- A convex function, which has a tangent below it at each value, is below its chord on a bin. -/
private theorem sum_le_chord {b : Bin} {scale left right : Nat} {g : ℝ → ℝ} (pos : 0 < scale)
    (holds : b.Holds scale x) (convex : ∀ y ≤ 1, ∃ s, ∀ a ≤ 1, g y + s * (a - y) ≤ g a)
    (low : g (b.low / scale) ≤ left) (high : g (b.high / scale) ≤ right) : ∑ y ∈ x, g y ≤
      (b.count * left +
        scaleUp (b.most - b.count * b.low) (b.high - b.low) (right - left) : Nat) := by
  have ⟨ordered, top⟩ := holds.proper
  have scale_pos := natCast_pos (ℝ := ℝ) pos
  have within {v : Nat} (hv : v ≤ scale) := div_le_one scale_pos (natCast_le.2 hv)
  -- The chord rises by `rise` from the bin's low end to its high end.
  have rising := le_natCast_sub (ℝ := ℝ) right left
  generalize right - left = rise at rising
  obtain ⟨slope, slope_nonneg, reaches, rounded⟩ : ∃ slope : ℝ, 0 ≤ slope ∧
      g (b.high / scale) ≤ left + slope * (b.high - b.low) ∧
      ∀ n : Nat, slope * n ≤ scaleUp n (b.high - b.low) rise := by
    obtain atom | wide := Nat.eq_or_lt_of_le ordered
    · exact ⟨0, le_refl _, by rwa [zero_mul, add_zero, ← atom],
        fun _ => le_trans (le_of_eq (zero_mul _)) natCast_nonneg⟩
    have width := natCast_pos (ℝ := ℝ) (Nat.sub_pos_of_lt wide)
    refine ⟨rise / (b.high - b.low : Nat), div_nonneg natCast_nonneg width, ?_, fun n =>
      le_trans (le_of_eq (by algebra)) (le_scaleUp (Nat.sub_pos_of_lt wide) (le_refl (rise : ℝ)))⟩
    rw [← natCast_sub ordered, div_mul_cancel (ne_of_gt width)]
    algebra [high, rising]
  have each (y : ℝ) (hy : y ∈ x) : g y ≤ left + slope * (y * scale - b.low) := by
    have ⟨above, below⟩ := holds.inside y hy
    obtain ⟨s, tangent⟩ := convex y (le_trans ((le_div_iff scale_pos).2 below) (within top))
    have scaled {v : Nat} (hv : v ≤ scale) :
        g y + s / scale * (v - y * scale) ≤ g (v / scale) :=
      le_trans (le_of_eq (by algebra [ne_of_gt scale_pos])) (tangent _ (within hv))
    generalize s / scale = own at scaled
    rcases Std.le_total (a := own) (b := slope) with flatter | steeper
    · algebra [scaled (Nat.le_trans ordered top), low,
        mul_le_mul_of_nonneg_right flatter (sub_nonneg_iff.2 above)]
    · algebra [scaled top, reaches, mul_le_mul_of_nonneg_right steeper (sub_nonneg_iff.2 below)]
  have line : ∑ y ∈ x, g y ≤ x.length * left + slope * (x.sum * scale - x.length * b.low) := by
    clear holds
    induction x with
    | nil => simp only [List.map_nil, List.sum_nil, List.length_nil, natCast_zero]; algebra
    | cons y x ih =>
      simp only [List.map_cons, List.sum_cons, List.length_cons, natCast_succ]
      algebra [each y (.head _), ih fun z hz => each z (.tail _ hz)]
  have excess : x.sum * scale - x.length * b.low ≤ (b.most - x.length * b.low : Nat) :=
    le_trans (by rw [natCast_mul]; algebra [holds.total]) (le_natCast_sub ..)
  rw [natCast_add, natCast_mul, ← holds.count]
  exact le_trans line <| add_le_right _ <|
    le_trans (mul_le_mul_of_nonneg_left excess slope_nonneg) (rounded _)

namespace Valid

variable (h : o.Valid)
include h

/-- `growth` rounds down. -/
theorem growth_le (hv : v ≤ o.scale) :
    (o.growth v : ℝ) ≤ exp (-(o.p / o.q * (2 * (v / o.scale) - 1)) : ℝ) * unit := by
  have many : 0 < compoundings := by decide
  have small := h.small
  unfold growth
  generalize compoundings = n at many small
  refine scaleDown_pow_le (Nat.mul_pos (Nat.mul_pos many h.q_pos) h.scale_pos) ?_
  notate
  simp only [natCast_add, natCast_mul, natCast_sub small, natCast_sub hv, ← ofNat_eq_natCast 2]
  algebra [ne_of_gt (natCast_pos (ℝ := ℝ) many), ne_of_gt (natCast_pos (ℝ := ℝ) h.q_pos),
    ne_of_gt (natCast_pos (ℝ := ℝ) h.scale_pos)]

/-- No value pays less than the worst. -/
theorem payout_pos (v : Nat) : 0 < o.payout v := by
  refine Nat.lt_of_lt_of_le h.worst (Nat.sub_le_sub_right (Nat.mul_le_mul_left _ ?_) _)
  unfold growth scaleDown
  generalize compoundings = n
  exact Nat.div_le_div_right <| Nat.mul_le_mul_right _ <| Nat.pow_le_pow_left
    (Nat.add_le_add_left (Nat.mul_le_mul_left _ (by notate; omega)) _) _

/-- There is some round. -/
theorem whole_pos : (0 : ℝ) < o.whole := natCast_pos (Nat.lt_of_lt_of_le h.part_pos h.part_le)

/-- `payout` rounds down. -/
theorem payout_le (hv : v ≤ o.scale) : (o.payout v : ℝ) ≤
    Thinning.factor (o.p / o.q : ℝ) (o.part / o.whole) (2 * (v / o.scale) - 1) *
      (o.part * unit) := by
  have grown := mul_le_mul_of_nonneg_left (h.growth_le (ℝ := ℝ) hv) (le_of_lt h.whole_pos)
  have expand (e u : ℝ) : (1 - (1 - e) / (o.part / o.whole)) * (o.part * u) =
      o.whole * (e * u) - (o.whole - o.part) * u := by
    algebra [ne_of_gt (h.whole_pos (ℝ := ℝ)), ne_of_gt (natCast_pos (ℝ := ℝ) h.part_pos)]
  have pays := h.payout_pos v
  unfold payout at pays ⊢
  notate at pays ⊢
  rw [Thinning.factor, expand, natCast_sub (Nat.le_of_lt (Nat.lt_of_sub_pos pays)), natCast_mul,
    natCast_mul, natCast_sub h.part_le]
  exact sub_le_sub grown (le_refl _)

/-- The factors are positive. -/
theorem factor_pos (hv : v ≤ o.scale) :
    0 < Thinning.factor (o.p / o.q : ℝ) (o.part / o.whole) (2 * (v / o.scale) - 1) := by
  have fair := mul_pos (natCast_pos (ℝ := ℝ) h.part_pos) unit_pos
  exact lt_of_lt_of_le (div_pos (natCast_pos (h.payout_pos v)) fair)
    ((div_le_iff fair).2 (h.payout_le hv))

/-- The round is late enough for the rate. -/
theorem late : Thinning.Late (o.p / o.q : ℝ) (o.part / o.whole) := by
  have pos := div_pos (natCast_pos (ℝ := ℝ) h.part_pos) h.whole_pos
  have worst := h.factor_pos (ℝ := ℝ) (Nat.le_refl _)
  rw [show (2 * (o.scale / o.scale) - 1 : ℝ) = 1 by
    algebra [ne_of_gt (natCast_pos (ℝ := ℝ) h.scale_pos)],
    Thinning.factor, mul_one, sub_pos_iff, div_lt_iff pos, one_mul] at worst
  exact ⟨div_nonneg natCast_nonneg (natCast_pos h.q_pos), pos,
    div_le_one h.whole_pos (natCast_le.2 h.part_le), worst⟩

/-- `cost` rounds up. -/
theorem le_cost (hv : v ≤ o.scale) : (o.realCost (v / o.scale : ℝ) + 100) * unit ≤ o.cost v := by
  have fair := mul_pos (natCast_pos (ℝ := ℝ) h.part_pos) unit_pos
  have rounded :=
    le_negLog (ℝ := ℝ) (h.payout_pos v) (Nat.mul_pos h.part_pos (by decide : 0 < unit))
  have pays := (log_le_log (natCast_pos (h.payout_pos v)) (mul_pos (h.factor_pos hv) fair)).2
    (h.payout_le hv)
  rw [log_mul (h.factor_pos hv) fair] at pays
  rw [natCast_mul, ← le_div_iff unit_pos] at rounded
  rw [realCost, Thinning.cost, cost, Nat.mul_eq, ← le_div_iff unit_pos]
  algebra [pays, rounded]

/-- `binCost` rounds up. -/
theorem le_binCost {b : Bin} (holds : b.Holds o.scale x) :
    (∑ y ∈ x, (o.realCost y + 100) * unit : ℝ) ≤ o.binCost b := by
  have ⟨ordered, top⟩ := holds.proper
  rw [binCost]
  notate
  refine sum_le_chord h.scale_pos holds (fun y hy => ?_) (h.le_cost (Nat.le_trans ordered top))
    (h.le_cost top)
  obtain ⟨s, tangent⟩ := h.late.exists_tangent (y := 2 * y - 1) (by algebra [hy])
  refine ⟨2 * s * unit, fun a ha => ?_⟩
  simp only [realCost]
  algebra [mul_le_mul_of_nonneg_right (tangent (2 * a - 1) (by algebra [ha])) (le_of_lt unit_pos)]

end Valid

/-- If the test accepts a histogram, its values cost at most the allowance less the level. -/
theorem cost_le_of_test {level allowance : Nat} {bins : List Bin}
    (accepted : o.test level allowance bins) (binned : Binned o.scale bins x) :
    level + (∑ y ∈ x, o.realCost y) * unit ≤ allowance := by
  rw [test, Bool.and_eq_true, Nat.ble_eq] at accepted
  have costs := binned.le_sumBins (F := fun x => ∑ y ∈ x, (o.realCost y + 100) * unit) (le_refl _)
    (fun _ _ _ order => by rw [sum_perm (order.map _), List.map_append, sum_append])
    fun _ _ => (of_valid accepted.1).le_binCost
  have counts := binned.le_countP (chosen := fun _ => true) (p := fun _ => true) (by simp)
  simp only [cond_true, List.countP_true] at counts
  have offsets (u : ℝ) : ∑ y ∈ x, (o.realCost y + 100) * u =
      (∑ y ∈ x, o.realCost y) * u + x.length * (100 * u) := by
    simp only [sum_map_eq_sum, sum_mul_right, sum_add, sum_const]
    algebra
  have passed := natCast_le (ℝ := ℝ).2 <| Nat.le_trans accepted.2 <|
    Nat.add_le_add_left (Nat.mul_le_mul_right _ counts) _
  rw [Nat.add_eq, natCast_add, natCast_add, natCast_mul, natCast_offset] at passed
  rw [offsets] at costs
  algebra [costs, passed]

end RiskProof.Benchmark.Terms
