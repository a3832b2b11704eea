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

/-- An absolute value is at most any level `c`, plus exponential penalties for passing it. -/
private theorem abs_le_add_exp {t c x total : ℝ} (ht : 0 < t)
    (h : exp (t * x - t * c) + exp (-t * x - t * c) ≤ total) : |x| ≤ c + (total + -1) / t := by
  suffices |x| - c ≤ (total + -1) / t by algebra [this]
  rw [le_div_iff ht, abs]
  split
  · algebra [h, one_add_le_exp (t * x - t * c), exp_nonneg (-t * x - t * c)]
  · algebra [h, one_add_le_exp (-t * x - t * c), exp_nonneg (t * x - t * c)]

/-- The penalty for passing `m + v t`, on either side, is small on average. -/
theorem avg_exp_sub_le_of_abs_le {X : α → ℝ} {m r t : ℝ} (h : SubGaussian L X μ v) (hμ : |μ| ≤ m)
    (hr : |r| = t) : 𝔼 a ~ L, exp (r * X a - t * (m + v * t)) ≤ exp (-(v * t ^ 2 / 2)) := by
  refine le_trans (h.avg_exp_sub_le _ _) (exp_le_exp.2 ?_)
  rw [← sq_abs r, hr]
  algebra [(abs_le.1 (abs_mul_le (le_of_eq hr) hμ)).2]

/-- The maximal inequality at a rate `t` for which `2 d` penalties add up to one. -/
theorem exists_abs_le_of_rate {d : Nat} {X : Fin d → α → ℝ} {μ : Fin d → ℝ} {m t : ℝ}
    (h : ∀ j, SubGaussian L (X j) (μ j) v) (hμ : ∀ j, |μ j| ≤ m) (ht : 0 < t)
    (rate : 2 * (d : ℝ) * exp (-(v * t ^ 2 / 2)) = 1) :
    ∃ M : α → ℝ, (∀ a j, |X j a| ≤ M a) ∧ 𝔼 a ~ L, M a ≤ m + v * t := by
  let penalty (a : α) (j : Fin d) :=
    exp (t * X j a - t * (m + v * t)) + exp (-t * X j a - t * (m + v * t))
  have nonneg (a : α) (j : Fin d) : 0 ≤ penalty a j := add_nonneg (exp_nonneg _) (exp_nonneg _)
  have ⟨up, down⟩ : |t| = t ∧ |-t| = t := by grind only [abs]
  have small : 𝔼 a ~ L, ∑ j, penalty a j ≤ 1 :=
    calc 𝔼 a ~ L, ∑ j, penalty a j
        ≤ ∑ (_ : Fin d), (exp (-(v * t ^ 2 / 2)) + exp (-(v * t ^ 2 / 2))) := by
          simp only [penalty, avg_sum, avg_add]
          exact sum_le_sum fun j => add_le_add ((h j).avg_exp_sub_le_of_abs_le (hμ j) up)
            ((h j).avg_exp_sub_le_of_abs_le (hμ j) down)
      _ = 1 := by rw [sum_const]; algebra [rate]
  refine ⟨fun a => m + v * t + (∑ j, penalty a j + -1) / t,
    fun a j => abs_le_add_exp ht (term_le_sum (nonneg a) j), ?_⟩
  have excess : ((𝔼 a ~ L, ∑ j, penalty a j) + -1) / t ≤ 0 := (div_le_iff ht).2 (by algebra [small])
  simp only [div_eq_mul_inv _ t, avg_add, avg_const, avg_mul_right] at excess ⊢
  algebra [excess]

/-- The **maximal inequality**: `d` variables, dependent or not, have a common bound on their
absolute values whose average is at most `m + √(2 v log (2 d))`. -/
theorem exists_abs_le {d : Nat} {X : Fin d → α → ℝ} {μ : Fin d → ℝ} {m : ℝ}
    (h : ∀ j, SubGaussian L (X j) (μ j) v) (hμ : ∀ j, |μ j| ≤ m) (hv : 0 < v) (hd : 0 < d) :
    ∃ M : α → ℝ, (∀ a j, |X j a| ≤ M a) ∧ 𝔼 a ~ L, M a ≤ m + sqrt (2 * v * log (2 * d : ℝ)) := by
  have tails : (1 : ℝ) < 2 * d := by algebra [one_le_natCast (ℝ := ℝ) hd]
  have tails_pos : (0 : ℝ) < 2 * d := by algebra [tails]
  have radicand : 0 < 2 * v * log (2 * d : ℝ) := mul_pos (by algebra [hv]) (log_pos tails)
  obtain ⟨t, ht, root⟩ : ∃ t, 0 < t ∧ sqrt (2 * v * log (2 * d : ℝ)) = v * t :=
    ⟨_, div_pos (sqrt_pos radicand) hv, by algebra [ne_of_gt hv]⟩
  have rate : v * t ^ 2 / 2 = log (2 * d : ℝ) := by
    algebra [root ▸ sq_sqrt (le_of_lt radicand), ne_of_gt hv]
  rw [root]
  refine exists_abs_le_of_rate h hμ ht ?_
  rw [rate, exp_neg, exp_log tails_pos, mul_comm, div_mul_cancel (ne_of_gt tails_pos)]

end SubGaussian

end RiskProof
