import Formal.Probability.Independence
import Formal.Concentration.Pinsker

/-!
# Hoeffding's inequality

The mean of `m` independent `[0, 1]`-valued variables, not necessarily identically distributed,
exceeds its expectation by `s` with probability at most `exp (-2 m s²)`. Pinsker's inequality bounds
the moment generating function of a coin (`bernoulli_mgf_le`), convexity extends that to any such
variable (`expect_exp_le`), and Markov's inequality does the rest.

## References

* W. Hoeffding, *Probability inequalities for sums of bounded random variables*, 1963, Theorem 1.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
  {m : Nat} {X : Fin m → Ω → ℝ} {s : ℝ}

/-- The logarithm of a coin's moment generating function, in terms of the bias
`q = p eᵗ / (1 - p + p eᵗ)` of the coin tilted by `t`. -/
theorem exists_log_mgf_eq {p : ℝ} (hp₀ : 0 < p) (hp₁ : p < 1) (t : ℝ) :
    ∃ q, 0 ≤ q ∧ q ≤ 1 ∧ log (1 - p + p * exp t) = q * t - kl q p := by
  have heads : 0 < p * exp t := mul_pos hp₀ (exp_pos t)
  have tails : 0 < 1 - p := sub_pos_iff.2 hp₁
  have total : 0 < 1 - p + p * exp t := by algebra [heads, tails]
  have rest : 1 - p * exp t / (1 - p + p * exp t) = (1 - p) / (1 - p + p * exp t) := by
    algebra [ne_of_gt total]
  refine ⟨_, le_of_lt (div_pos heads total), div_le_one total (by algebra [tails]), ?_⟩
  rw [kl, congrArg log rest, log_div heads total, log_div tails total, log_mul hp₀ (exp_pos t),
    log_exp]
  algebra

/-- **Hoeffding's lemma** for a coin of bias `p`. -/
theorem bernoulli_mgf_le {p : ℝ} (hp₀ : 0 ≤ p) (hp₁ : p ≤ 1) (t : ℝ) :
    1 - p + p * exp t ≤ exp (p * t + t ^ 2 / 8) := by
  obtain hp₀ | rfl := Std.le_iff_lt_or_eq.1 hp₀
  case inr => algebra [one_add_le_exp (0 * t + t ^ 2 / 8), sq_nonneg (a := t)]
  obtain hp₁ | rfl := Std.le_iff_lt_or_eq.1 hp₁
  case inr =>
    have : exp t ≤ exp (1 * t + t ^ 2 / 8) := exp_le_exp.2 (by algebra [sq_nonneg (a := t)])
    algebra [this]
  obtain ⟨q, hq₀, hq₁, tilted⟩ := exists_log_mgf_eq hp₀ hp₁ t
  rw [← log_le_iff (by algebra [mul_pos hp₀ (exp_pos t), hp₁])]
  calc log (1 - p + p * exp t) = q * t - kl q p := tilted
    _ ≤ q * t - 2 * (p - q) ^ 2 := sub_le_sub (le_refl _) (two_mul_sq_le_kl hq₀ hq₁ hp₀ hp₁)
    _ ≤ p * t + t ^ 2 / 8 := by algebra [sq_nonneg (a := 4 * (q - p) - t)]

/-- **Hoeffding's lemma**. -/
theorem expect_exp_le {Y : Ω → ℝ} (hY : MeasurableIn 0 1 Y) (t : ℝ) :
    expect Pr (fun ω => exp (t * Y ω)) ≤ exp (expect Pr Y * t + t ^ 2 / 8) :=
  le_trans (expect_exp_le_bernoulli Pr hY t)
    (bernoulli_mgf_le (hY.expect_mem Pr).1 (hY.expect_mem Pr).2 t)

/-- The moment generating function of an independent sum is the product of those of its terms. -/
theorem Independent.expect_exp_sum (hX : Independent Pr X) (bounded : ∀ i, BoundedMeasurable (X i))
    (t : ℝ) :
    expect Pr (fun ω => exp (t * ∑ i, X i ω)) = ∏ i, expect Pr fun ω => exp (t * X i ω) := by
  simp only [← sum_mul_left, exp_sum]
  exact (hX.comp fun _ => .exp (.mul (.const t) .id)).expect_prod fun i =>
    .exp (.mul (.const t) (bounded i))

/-- Hoeffding's lemma for a sum of independent `[0, 1]`-valued variables. -/
theorem expect_exp_sum_le (hX : Independent Pr X) (unit : ∀ i, MeasurableIn 0 1 (X i)) (t : ℝ) :
    expect Pr (fun ω => exp (t * ∑ i, X i ω)) ≤
      exp ((∑ i, expect Pr (X i)) * t + m * (t ^ 2 / 8)) :=
  calc expect Pr (fun ω => exp (t * ∑ i, X i ω))
      = ∏ i, expect Pr fun ω => exp (t * X i ω) := hX.expect_exp_sum (fun i => (unit i).bounded) t
    _ ≤ ∏ i, exp (expect Pr (X i) * t + t ^ 2 / 8) :=
      prod_le_prod (fun i => expect_nonneg Pr (.exp (.mul (.const t) (unit i).bounded))
        fun _ => exp_nonneg _) fun i => expect_exp_le (unit i) t
    _ = exp ((∑ i, expect Pr (X i)) * t + m * (t ^ 2 / 8)) := by
      rw [← exp_sum, sum_add, sum_mul_right, sum_const]

/-- The deviation of the mean of the `X i` from its expectation. -/
noncomputable def deviation (Pr : Probability ℝ Ω) (X : Fin m → Ω → ℝ) (ω : Ω) : ℝ :=
  mean (fun i => X i ω) - mean fun i => expect Pr (X i)

/-- The deviation of the mean is measurable. -/
theorem Independent.measurable_deviation (hX : Independent Pr X) : Measurable (deviation Pr X) :=
  .sub (.mean hX.measurable) (.const _)

/-- Chernoff's method at the optimal rate `t`, for both tails at once: `t = 4 s` bounds the
upper tail and `t = -4 s` the lower. -/
theorem prob_le_exp_of_sq_le (hX : Independent Pr X) (unit : ∀ i, MeasurableIn 0 1 (X i))
    (hm : 0 < m) {A : Ω → Prop} (hA : MeasurableSet A) (t : ℝ)
    (far : ∀ ω, A ω → t ^ 2 / 4 ≤ t * deviation Pr X ω) : Pr A ≤ exp (-(m * t ^ 2 / 8)) := by
  have m_pos : (0 : ℝ) < m := natCast_pos hm
  let threshold := (∑ i, expect Pr (X i)) * t + m * (t ^ 2 / 4)
  have large (ω : Ω) (hω : A ω) : threshold ≤ t * ∑ i, X i ω := by
    have := mul_le_mul_of_nonneg_left (far ω hω) (le_of_lt m_pos)
    rw [show m * (t * deviation Pr X ω) = t * (∑ i, X i ω - ∑ i, expect Pr (X i)) by
      simp only [deviation, mean]; grind] at this
    grind
  rw [← mul_le_mul_iff_left (exp_pos threshold), ← exp_add]
  calc exp threshold * Pr A
      ≤ expect Pr fun ω => exp (t * ∑ i, X i ω) :=
        mul_prob_le_expect Pr (.exp (.mul (.const t) (.sum fun i => (unit i).bounded))) hA
          (fun _ => exp_nonneg _) fun ω hω => exp_le_exp.2 (large ω hω)
    _ ≤ exp ((∑ i, expect Pr (X i)) * t + m * (t ^ 2 / 8)) := expect_exp_sum_le hX unit t
    _ = exp (threshold + -(m * t ^ 2 / 8)) := by congr 1; grind

variable (hX : Independent Pr X) (unit : ∀ i, MeasurableIn 0 1 (X i)) (hm : 0 < m) (hs : 0 ≤ s)
include hX unit hm hs

/-- **Hoeffding's inequality**, upper tail. -/
theorem prob_le_deviation_le : Pr (fun ω => s ≤ deviation Pr X ω) ≤ exp (-2 * m * s ^ 2) := by
  rw [show -2 * m * s ^ 2 = -(m * (4 * s) ^ 2 / 8) by grind]
  refine prob_le_exp_of_sq_le hX unit hm (.le (.const s) hX.measurable_deviation) _ fun ω hω => ?_
  have := mul_le_mul_of_nonneg_left hω hs
  grind

/-- **Hoeffding's inequality**, lower tail. -/
theorem prob_deviation_le_le : Pr (fun ω => deviation Pr X ω ≤ -s) ≤ exp (-2 * m * s ^ 2) := by
  rw [show -2 * m * s ^ 2 = -(m * (-4 * s) ^ 2 / 8) by grind]
  refine prob_le_exp_of_sq_le hX unit hm (.le hX.measurable_deviation (.const _)) _ fun ω hω => ?_
  have := mul_le_mul_of_nonneg_left hω hs
  grind

/-- **Hoeffding's inequality**, two-sided. -/
theorem prob_le_abs_deviation_le :
    Pr (fun ω => s ≤ |deviation Pr X ω|) ≤ 2 * exp (-2 * m * s ^ 2) :=
  calc Pr (fun ω => s ≤ |deviation Pr X ω|)
      = Pr fun ω => s ≤ deviation Pr X ω ∨ deviation Pr X ω ≤ -s := Pr.congr (by grind [le_abs])
    _ ≤ Pr (fun ω => s ≤ deviation Pr X ω) + Pr fun ω => deviation Pr X ω ≤ -s :=
      Pr.union_le (.le (.const s) hX.measurable_deviation) (.le hX.measurable_deviation (.const _))
    _ ≤ 2 * exp (-2 * m * s ^ 2) := by
      have upper := prob_le_deviation_le hX unit hm hs
      have lower := prob_deviation_le_le hX unit hm hs
      grind

end RiskProof
