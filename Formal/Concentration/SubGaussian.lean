import Formal.Concentration.Hoeffding
import Formal.Probability.Coin

/-!
# Sub-Gaussian variables of a lottery

`SubGaussian L X μ v` bounds the moment generating function of `X` by that of a normal variable with
mean `μ` and variance `v`. Signs have this property, independent sums keep it, and it gives a tail
bound and a bound on the largest of several variables. Mathlib's counterpart is `HasSubgaussianMGF`
of `X - μ`.
-/

namespace RiskProof

open Lottery

variable {ℝ : Type} [RealField ℝ] {α : Type} {n : Nat}

/-- `X` is at least as concentrated as a normal variable with mean `μ` and variance `v`. -/
def SubGaussian (L : Lottery ℝ α) (X : α → ℝ) (μ v : ℝ) : Prop :=
  ∀ t, 𝔼 a ~ L, exp (t * X a) ≤ exp (t * μ + v * t ^ 2 / 2)

/-- **Hoeffding's lemma** for a multiple of a random sign. -/
theorem subGaussian_coin {μ c : ℝ} (hμ : |μ| ≤ 1) (hc : |c| = 1) :
    SubGaussian (coin μ) (fun b => c * sign b) (c * μ) 1 := fun t => by
  have := abs_le.1 hμ
  have sq : c ^ 2 = 1 := by rw [← sq_abs, hc]; grind
  calc 𝔼 b ~ coin μ, exp (t * (c * sign b))
      = exp (-(t * c)) * (1 - (1 + μ) / 2 + (1 + μ) / 2 * exp (2 * (t * c))) := by
        rw [avg_coin hμ, show t * (c * sign true) = -(t * c) + 2 * (t * c) by grind, exp_add,
          show t * (c * sign false) = -(t * c) by grind]
        grind
    _ ≤ exp (-(t * c)) * exp ((1 + μ) / 2 * (2 * (t * c)) + (2 * (t * c)) ^ 2 / 8) :=
      mul_le_mul_of_nonneg_left (bernoulli_mgf_le (by grind) (by grind) _) (exp_nonneg _)
    _ = exp (t * (c * μ) + 1 * t ^ 2 / 2) := by rw [← exp_add]; congr 1; grind

namespace SubGaussian

/-- Means and variances add over independent draws. -/
theorem sum {L : Fin n → Lottery ℝ α} {X : Fin n → α → ℝ} {μ : Fin n → ℝ}
    (h : ∀ i, SubGaussian (L i) (X i) (μ i) 1) :
    SubGaussian (pi L) (fun a => ∑ i, X i (a i)) (∑ i, μ i) n := fun t =>
  calc 𝔼 a ~ pi L, exp (t * ∑ i, X i (a i))
      = ∏ i, 𝔼 a ~ L i, exp (t * X i a) := by simp only [← sum_mul_left, exp_sum, ← avg_pi_prod]
    _ ≤ ∏ i, exp (t * μ i + 1 * t ^ 2 / 2) :=
      prod_le_prod (fun _ => le_avg _ fun _ => exp_nonneg _) fun i => h i t
    _ = exp (t * (∑ i, μ i) + n * t ^ 2 / 2) := by
      rw [← exp_sum, sum_add, sum_mul_left, sum_const]; congr 1; grind

variable {L : Lottery ℝ α} {μ v : ℝ}

/-- The moment generating function, with a shifted exponent. -/
theorem avg_exp_sub_le {X : α → ℝ} (h : SubGaussian L X μ v) (t c : ℝ) :
    𝔼 a ~ L, exp (t * X a - c) ≤ exp (t * μ + v * t ^ 2 / 2 - c) := by
  simp only [sub_eq_add_neg, exp_add _ (-c), avg_mul_right]
  exact mul_le_mul_of_nonneg_right (h t) (exp_nonneg _)

/-- The lower tail. -/
theorem avg_indicator_le {X : α → ℝ} (h : SubGaussian L X μ v) {s r : ℝ} (hs : 0 ≤ s)
    (far : r ≤ μ - v * s) : 𝔼 a ~ L, indicator (X a ≤ r) ≤ exp (-(v * s ^ 2 / 2)) :=
  calc 𝔼 a ~ L, indicator (X a ≤ r)
      ≤ 𝔼 a ~ L, exp (-s * X a - -s * (μ - v * s)) := L.avg_mono fun a => by
        unfold indicator
        split
        · have := mul_le_mul_of_nonneg_left (le_trans ‹X a ≤ r› far) hs
          exact le_trans (by grind) (one_add_le_exp _)
        · exact exp_nonneg _
    _ ≤ exp (-(v * s ^ 2 / 2)) := le_trans (h.avg_exp_sub_le _ _) (le_of_eq (by congr 1; grind))

/-- The **maximal inequality**: `d` variables, dependent or not, have a common bound on their
absolute values whose average is at most `m + √(2 v log (2 d))`. -/
theorem exists_abs_le {d : Nat} {X : Fin d → α → ℝ} {μ : Fin d → ℝ} {m : ℝ}
    (h : ∀ j, SubGaussian L (X j) (μ j) v) (hμ : ∀ j, |μ j| ≤ m) (hv : 0 < v) (hd : 0 < d) :
    ∃ M : α → ℝ, (∀ a j, |X j a| ≤ M a) ∧ 𝔼 a ~ L, M a ≤ m + sqrt (2 * v * log (2 * d : ℝ)) := by
  have hd : (1 : ℝ) ≤ d := one_le_natCast hd
  have radicand : 0 < 2 * v * log (2 * d : ℝ) := mul_pos (by grind) (log_pos (by grind))
  -- The best rate `t` has `v t = √(2 v log (2 d))`.
  obtain ⟨t, ht, root⟩ : ∃ t, 0 < t ∧ sqrt (2 * v * log (2 * d : ℝ)) = v * t :=
    ⟨_, div_pos (sqrt_pos radicand) hv, by grind⟩
  have rate : log (2 * d : ℝ) = v * t ^ 2 / 2 := by
    have := sq_sqrt (le_of_lt radicand)
    have : v ≠ 0 := by grind
    rw [root] at *
    grind
  let excess (j : Fin d) (r : ℝ) (a : α) := exp (r * X j a - t * (m + v * t))
  have small (j : Fin d) {r : ℝ} (hr : r = t ∨ r = -t) : 𝔼 a ~ L, excess j r a ≤ 1 / (2 * d) := by
    rw [← exp_log (show (0 : ℝ) < 2 * d by grind), ← exp_neg, rate]
    have := (abs_le.1 (abs_mul_le (a := r) (c := t) (by grind [abs_le]) (hμ j))).2
    refine le_trans ((h j).avg_exp_sub_le _ _) (exp_le_exp.2 ?_)
    rw [show r ^ 2 = t ^ 2 by grind]
    grind
  let total (a : α) := ∑ j, (excess j t a + excess j (-t) a)
  have mean_total : 𝔼 a ~ L, total a ≤ 1 :=
    calc 𝔼 a ~ L, total a
        ≤ ∑ (_ : Fin d), (1 / (2 * d) + 1 / (2 * d) : ℝ) := by
          simp only [total, avg_sum, avg_add]
          exact sum_le_sum fun j => add_le_add (small j (.inl rfl)) (small j (.inr rfl))
      _ = 1 := by rw [sum_const]; grind
  refine ⟨fun a => m + v * t + (total a + -1) / t, fun a j => ?_, ?_⟩
  · have term : excess j t a + excess j (-t) a ≤ total a :=
      term_le_sum (f := fun j => excess j t a + excess j (-t) a) (by grind [exp_nonneg]) j
    have up : 1 + _ ≤ excess j t a := one_add_le_exp _
    have down : 1 + _ ≤ excess j (-t) a := one_add_le_exp _
    have : 0 ≤ excess j t a ∧ 0 ≤ excess j (-t) a := ⟨exp_nonneg _, exp_nonneg _⟩
    have : |X j a| - (m + v * t) ≤ (total a + -1) / t := (le_div_iff ht).2 (by
      unfold abs; split <;> grind)
    grind
  · have : ((𝔼 a ~ L, total a) + -1) / t ≤ 0 := (div_le_iff ht).2 (by grind)
    simp only [root, div_eq_mul_inv, avg_add, avg_const, avg_mul_right] at this ⊢
    grind

end SubGaussian

end RiskProof
