import Formal.Probability.Likely
import Formal.Concentration.Ville

/-!
# Fixed stakes

A gambler stakes a fraction `s i` of their wealth on the `i`-th value being below `u`. If the stakes
are fixed beforehand, great wealth shows that the mean is below `u`. That serves in two cases where
the duel does not apply.

* **The values have different means.** With stakes in proportion to some weights, the bound is on
  the weighted mean (`Independent.atLeast_stakedWealth_lt`).
* **The sample size is picked after looking.** By Ville's inequality, the bound holds for every
  prefix at once (`Independent.atLeast_forall_stakedWealth_lt`).

## References

* I. Waudby-Smith, A. Ramdas, *Estimating means of bounded random variables by betting*, 2024.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {m : Nat} {s u v y α γ μ : ℝ}

/-- What the value `y` multiplies the wealth by, at the stake `s`. It is `1 - s` at `y = 1`. -/
def payoff (s u y : ℝ) : ℝ := 1 - s / (1 - u) * (y - u)

/-- The final wealth of a gambler who starts with one. -/
def stakedWealth (stakes x : Fin m → ℝ) (u : ℝ) : ℝ := ∏ i, payoff (stakes i) u (x i)

private theorem payoff_eq (hu : u < 1) : payoff s u y = 1 - s + s * (1 - y) / (1 - u) := by
  rw [payoff]
  algebra [ne_of_gt (sub_pos_iff.2 hu)]

/-- A stake below one always leaves some wealth. -/
theorem payoff_pos (hs : 0 ≤ s ∧ s < 1) (hu : u < 1) (hy : y ≤ 1) : 0 < payoff s u y := by
  rw [payoff_eq hu]
  algebra [hs, div_nonneg (mul_nonneg hs.1 (sub_nonneg_iff.2 hy)) (sub_pos_iff.2 hu)]

/-- The wealth rises with `u`. -/
theorem stakedWealth_mono {stakes x : Fin m → ℝ} (hs : ∀ i, 0 ≤ stakes i ∧ stakes i < 1)
    (hx : ∀ i, x i ≤ 1) (huv : u ≤ v) (hv : v < 1) :
    stakedWealth stakes x u ≤ stakedWealth stakes x v := by
  have hu := lt_of_le_of_lt huv hv
  refine prod_le_prod (fun i => le_of_lt (payoff_pos (hs i) hu (hx i))) fun i => ?_
  rw [payoff_eq hu, payoff_eq hv]
  exact add_le_right _ (div_le_div_of_le_left (mul_nonneg (hs i).1 (sub_nonneg_iff.2 (hx i)))
    (sub_pos_iff.2 hv) (sub_le_sub (le_refl 1) huv))

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {X : Fin m → Ω → ℝ} {f : Ω → ℝ}

private theorem measurable_payoff (s u : ℝ) : Measurable (payoff s u) :=
  ((Measurable.const _).mul (Measurable.id.sub (.const u))).const_sub 1

private theorem payoff_mem (hf : MeasurableIn 0 1 f) (hs : 0 ≤ s ∧ s < 1) (hu : u < 1) :
    MeasurableIn 0 (payoff s u 0) fun ω => payoff s u (f ω) :=
  ⟨(measurable_payoff s u).comp hf.measurable, fun ω => le_of_lt (payoff_pos hs hu (hf.upper ω)),
    fun ω => by
      simp only [payoff]
      algebra [mul_nonneg (div_nonneg hs.1 (sub_pos_iff.2 hu)) (hf.lower ω)]⟩

private theorem expect_payoff (hf : MeasurableIn 0 1 f) :
    expect Pr (fun ω => payoff s u (f ω)) = payoff s u (expect Pr f) := by
  rw [expect_congr Pr (g := fun ω => -(s / (1 - u)) * f ω + payoff s u 0) fun _ => by
    simp only [payoff]; algebra, expect_affine Pr _ _ hf.bounded]
  simp only [payoff]
  algebra

/-- With probability `1 - α`, the wealth stays below `1 / α` at every `u` up to the mean `μ` that
weighs each variable by its stake. -/
theorem Independent.atLeast_stakedWealth_lt {stakes : Fin m → ℝ} (hX : Independent Pr X)
    (unit : ∀ i, MeasurableIn 0 1 (X i)) (hs : ∀ i, 0 ≤ stakes i ∧ stakes i < 1)
    (mean : (∑ i, stakes i) * μ ≤ ∑ i, stakes i * expect Pr (X i)) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ μ → u ≤ 1 - γ → α * stakedWealth stakes (X · ω) u < 1 := by
  obtain ⟨ν, below, room, highest⟩ := exists_min μ (1 - γ)
  have hν : ν < 1 := by algebra [room, hγ]
  have factor (i : Fin m) := payoff_mem (unit i) (hs i) hν
  have bounded : BoundedMeasurable fun ω => stakedWealth stakes (X · ω) ν :=
    .prod fun i => (factor i).bounded
  have fair : expect Pr (fun ω => stakedWealth stakes (X · ω) ν) ≤ 1 :=
    calc expect Pr (fun ω => stakedWealth stakes (X · ω) ν)
        = ∏ i, expect Pr fun ω => payoff (stakes i) ν (X i ω) :=
          (hX.comp fun i => measurable_payoff (stakes i) ν).expect_prod fun i => (factor i).bounded
      _ ≤ ∏ i, exp ((stakes i * ν - stakes i * expect Pr (X i)) * (1 - ν)⁻¹) :=
          prod_le_prod (fun i => ((factor i).expect_mem Pr).1) fun i => le_trans
            (by rw [expect_payoff (unit i), payoff]; algebra) (one_add_le_exp _)
      _ ≤ 1 := by
          rw [← exp_sum, sum_mul_right, sum_sub, sum_mul_right, ← div_eq_mul_inv]
          refine le_trans (exp_le_exp.2 ((div_le_iff (sub_pos_iff.2 hν)).2 ?_)) (le_of_eq exp_zero)
          algebra [mean, mul_le_mul_of_nonneg_left below (sum_nonneg fun i => (hs i).1)]
  have rich : MeasurableSet fun ω => 1 ≤ α * stakedWealth stakes (X · ω) ν :=
    .le (.const 1) ((Measurable.const α).mul bounded.measurable)
  have markov := mul_prob_le_expect Pr (.mul (.const α) bounded) rich
    (fun ω => mul_nonneg hα (prod_nonneg fun i => (factor i).lower ω)) fun _ => id
  rw [expect_const_mul Pr α bounded] at markov
  refine .of_compl rich (by algebra [markov, mul_le_mul_of_nonneg_left fair hα])
    fun ω poor u low small => lt_of_le_of_lt ?_ (Std.not_le.1 poor)
  exact mul_le_mul_of_nonneg_left
    (stakedWealth_mono hs (fun i => (unit i).upper ω) (highest u low small) hν) hα

/-- A **confidence sequence**: with probability `1 - α`, the wealth from a constant stake on the
first `t` values stays below `1 / α`, for every `t` and every `u` up to their mean. -/
theorem Independent.atLeast_forall_stakedWealth_lt (hX : Independent Pr X)
    (unit : ∀ i, MeasurableIn 0 1 (X i)) (hs : 0 ≤ s ∧ s < 1) (mean : ∀ i, μ ≤ expect Pr (X i))
    (hα : 0 ≤ α) (hγ : 0 < γ) : Pr.AtLeast (1 - α) fun ω => ∀ t u, u ≤ μ → u ≤ 1 - γ →
      α * stakedWealth (fun i => if i.val < t then s else 0) (X · ω) u < 1 := by
  obtain ⟨ν, below, room, highest⟩ := exists_min μ (1 - γ)
  have hν : ν < 1 := by algebra [room, hγ]
  have factor (i : Fin m) := payoff_mem (unit i) hs hν
  have fair (i : Fin m) : expect Pr (fun ω => payoff s ν (X i ω)) ≤ 1 := by
    rw [expect_payoff (unit i), payoff]
    algebra [mul_nonneg (div_nonneg hs.1 (sub_pos_iff.2 hν))
      (sub_nonneg_iff.2 (le_trans below (mean i)))]
  refine .of_compl (measurableSet_exists_one_le (fun i => (factor i).bounded) α)
    ((hX.comp fun _ => measurable_payoff s ν).prob_exists_one_le factor fair hα)
    fun ω poor t u low small => Std.not_le.1 fun rich => poor ⟨t, le_trans rich ?_⟩
  refine mul_le_mul_of_nonneg_left (le_trans (stakedWealth_mono (fun _ => by algebra [hs])
    (fun i => (unit i).upper ω) (highest u low small) hν) (le_of_eq ?_)) hα
  exact congrArg prod (funext fun i => by grind only [payoff])

end RiskProof
