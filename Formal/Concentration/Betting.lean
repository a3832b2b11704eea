import Formal.Probability.Likely
import Formal.Real.LogSeries

/-!
# A confidence bound by betting

A gambler stakes a fraction `c` of their wealth on each `D i ∈ [-1, 1]` being low, at odds that are
fair if its expectation is `u`. Great wealth is unlikely at fair odds, so it shows that the
expectation is below `u`. The less the `D i` vary, the sooner it does.

## References

* I. Waudby-Smith, A. Ramdas, *Estimating means of bounded random variables by betting*, 2024.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {m G : Nat} {stakes : Fin G → ℝ} {c x : ℝ}

/-- The final wealth, from one unit shared equally between the `stakes`. -/
def wealth (stakes : Fin G → ℝ) (d : Fin m → ℝ) (u : ℝ) : ℝ :=
  mean fun g => (∏ i, (1 - stakes g * d i)) / (1 - stakes g * u) ^ m

/-- A stake below one cannot be lost in full. -/
theorem one_sub_mul_pos (hc : 0 ≤ c ∧ c < 1) (hx : x ≤ 1) : 0 < 1 - c * x := by
  grind only [mul_le_mul_of_nonneg_left hx hc.1]

/-- Better odds give more wealth. -/
theorem wealth_mono (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) {d : Fin m → ℝ}
    (hd : ∀ i, d i ≤ 1) {u v : ℝ} (huv : u ≤ v) (hv : v ≤ 1) :
    wealth stakes d u ≤ wealth stakes d v := by
  refine (div_le_div_iff_right (natCast_pos hG)).2 (sum_le_sum fun g => ?_)
  have pos := one_sub_mul_pos (valid g) hv
  rw [div_le_div_iff (pow_pos (one_sub_mul_pos (valid g) (le_trans huv hv)) m) (pow_pos pos m)]
  refine mul_le_mul_of_nonneg_left (pow_le_pow_left (le_of_lt pos) ?_ m)
    (prod_nonneg fun i => le_of_lt (one_sub_mul_pos (valid g) (hd i)))
  grind only [mul_le_mul_of_nonneg_left huv (valid g).1]

/-- The first four power sums of the `d i` bound the wealth from below. -/
theorem exp_le_prod_one_sub_mul (hc : 0 ≤ c ∧ c < 1) {d : Fin m → ℝ}
    (hd : ∀ i, -1 ≤ d i ∧ d i ≤ 1) :
    exp (-(c * ∑ i, d i + c ^ 2 / 2 * ∑ i, d i ^ 2 + c ^ 3 / 3 * ∑ i, d i ^ 3 +
      c ^ 4 / (4 * (1 - c)) * ∑ i, d i ^ 4)) ≤ ∏ i, (1 - c * d i) := by
  rw [show ∀ x : ℝ, -x = -1 * x by grind]
  simp only [← sum_mul_left, ← sum_add, exp_sum]
  refine prod_le_prod (fun _ => exp_nonneg _) fun i => ?_
  rw [← le_log_iff (one_sub_mul_pos hc (hd i).2)]
  have lower := mul_le_mul_of_nonneg_left (hd i).1 hc.1
  have upper := mul_le_mul_of_nonneg_left (hd i).2 hc.1
  refine le_trans (le_of_eq ?_) (quartic_le_log_one_sub hc.1 hc.2 (by grind only) (by grind only))
  simp only [div_eq_mul_inv _ (4 * (1 - c))]
  generalize (4 * (1 - c))⁻¹ = κ
  grind only

variable {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
  {P : Probability ℝ Z} {S : Fin m → Ω → Z} {D : Z → ℝ} {α : ℝ}

/-- With probability `1 - α`, every `u` at which the wealth reaches `1 / α` is above the
expectation. -/
theorem IID.atLeast_lt_of_le_wealth (hS : IID Pr S P) (hD : MeasurableIn (-1) 1 D) (hG : 0 < G)
    (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) (hα : 0 < α) :
    Pr.AtLeast (1 - α) fun ω => ∀ u,
      1 / α ≤ wealth stakes (fun i => D (S i ω)) u → expect P D < u := by
  have top := (hD.expect_mem P).2
  have odds (g : Fin G) := pow_pos (one_sub_mul_pos (valid g) top) m
  have round (g : Fin G) : BoundedMeasurable fun z => 1 - stakes g * D z := by
    simpa only [sub_eq_add_neg, Lean.Grind.Ring.neg_mul] using
      (BoundedMeasurable.const 1).add (.mul (.const (-stakes g)) hD.bounded)
  have product (g : Fin G) := BoundedMeasurable.prod fun i => (round g).comp (hS.measurable i)
  have share (g : Fin G) := (product g).div_const ((1 - stakes g * expect P D) ^ m)
  let W (ω : Ω) := wealth stakes (fun i => D (S i ω)) (expect P D)
  have bounded : BoundedMeasurable W := (BoundedMeasurable.sum share).div_const _
  have fair : expect Pr W = 1 := by
    refine (expect_mean share).trans (.trans (congrArg mean (funext fun g => ?_)) (mean_const hG 1))
    simp only [div_eq_mul_inv, mul_comm _ (_ : ℝ)⁻¹]
    rw [expect_const_mul Pr _ (product g), hS.expect_prod_eq_pow (round g),
      expect_one_sub_mul _ hD.bounded]
    exact Lean.Grind.Field.inv_mul_cancel (Std.ne_of_lt (odds g)).symm
  have rich : MeasurableSet fun ω => 1 / α ≤ W ω := .le (.const _) bounded.measurable
  refine .of_compl rich ?_ fun ω poor u large => Std.not_le.1 fun low =>
    poor (le_trans large (wealth_mono hG valid (fun _ => hD.upper _) low top))
  have markov := mul_prob_le_expect Pr bounded rich (fun ω => div_nonneg (sum_nonneg fun g =>
    div_nonneg (prod_nonneg fun _ => le_of_lt (one_sub_mul_pos (valid g) (hD.upper _))) (odds g))
      (natCast_pos hG)) fun _ => id
  rwa [fair, Lean.Grind.Field.div_mul, div_le_iff hα, one_mul, one_mul] at markov

end RiskProof
