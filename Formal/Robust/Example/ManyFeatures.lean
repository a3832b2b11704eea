import Formal.Robust.OneSample
import Formal.Robust.SampleSize

/-!
# Worked instances with many weak features

Numbers that meet the hypotheses of the one-sample theorem and of the lower bounds. The first two
share a model and a radius, so they show what the threshold is worth.
-/

namespace RiskProof.Example

variable {ℝ : Type} [RealField ℝ]

private theorem exp_neg_le {x : ℝ} (hx : 99 ≤ x) : exp (-x) ≤ 1 / 100 := by
  rw [exp_neg, div_le_iff (exp_pos x)]
  grind [one_add_le_exp x]

private theorem log_le_of_le_two_pow {x : ℝ} (k : Nat) (hx : 0 < x) (h : x ≤ 2 ^ k) :
    log x ≤ k :=
  have two : (0 : ℝ) < 2 := by algebra
  calc log x ≤ log (2 ^ k : ℝ) := (log_le_log hx (pow_pos two k)).2 h
    _ = k * log (2 : ℝ) := log_pow two k
    _ ≤ k * (2 - 1) := mul_le_mul_of_nonneg_left (log_le_sub_one two) natCast_nonneg
    _ = k := by algebra

variable {d : Nat}

/-- With a threshold, one example gives robust risk at most 1%, with probability at least 99%. -/
theorem one_example_suffices (hd : d = 10 ^ 10) (θ : Fin d → Bool) :
    (bernoulli θ (1 / 100 : ℝ)).AtLeast (99 / 100) fun z =>
      robustRisk (1 / 2) (bernoulli θ (1 / 100)) (halfspace (signed z) 0 ∘ binarize) ≤ 1 / 100 := by
  have cast : (d : ℝ) = 10000000000 := hd ▸ (ofNat_eq_natCast _).symm
  have strong : exp (-2 * (1 / 100 : ℝ) ^ 4 * d) ≤ 1 / 100 :=
    le_trans (exp_le_exp.2 (by rw [cast]; grind)) (exp_neg_le (le_refl 99))
  have sure : exp (-(1 / 100 : ℝ) ^ 2 * d / 2) ≤ 1 / 100 :=
    le_trans (exp_le_exp.2 (by rw [cast]; grind)) (exp_neg_le (le_refl 99))
  obtain ⟨G, measurable, likely, holds⟩ := robustRisk_one_sample_le θ (by omega) (by grind)
    (by grind) ((exp_le_iff_fourth_root_le (by omega) (by grind) (by grind) (by grind)).1 strong)
    (by grind)
  exact ⟨G, measurable, le_trans (by grind) likely, fun z hz => holds z hz _ (by grind) (by grind)⟩

/-- In the same model without a threshold, 100 examples leave every rule at 46% or worse. -/
theorem hundred_examples_fail (hd : d = 10 ^ 10)
    (rule : (Fin 100 → (Fin d → ℝ) × Bool) → Fin d → ℝ) :
    46 / 100 ≤ expectedRobustRisk (1 / 100) (1 / 2) rule := by
  have cast : (d : ℝ) = 10000000000 := hd ▸ (ofNat_eq_natCast _).symm
  have bound := half_sub_le_expectedRobustRisk (τ := 1 / 100) (ε := 1 / 2) (by omega) (by grind)
    (by grind) (by grind) rule
  have upper := log_le_of_le_two_pow (x := (2 * d : ℝ)) 35 (by grind) (by grind)
  have lower := log_pos (x := (2 * d : ℝ)) (by grind)
  rw [← ofNat_eq_natCast 100] at bound
  rw [← ofNat_eq_natCast 35] at upper
  have : sqrt (2 * 100 * log (2 * d : ℝ)) ≤ 84 := (sqrt_le_iff (by grind) (by grind)).2 (by grind)
  rw [show 2 * (1 / 100 : ℝ) ^ 2 / (1 / 2) = 1 / 2500 by grind] at bound
  grind

/-- The bound with the constant 5000 allows 300 examples at `d = 1000` and `τ = 1 / 10000`. -/
theorem three_hundred_examples_fail (rule : (Fin 300 → (Fin 1000 → ℝ) × Bool) → Fin 1000 → ℝ) :
    1 / 2 - 1 / 4 ≤ expectedRobustRisk (1 / 10000) (2 / 10000) rule := by
  refine half_sub_le_expectedRobustRisk_of_le (c := 5000) (by grind) (by decide) (by grind)
    (by grind) (by grind) (by grind) (by grind) (by grind) ?_ rule
  have upper := log_le_of_le_two_pow (x := (16000 : ℝ)) 14 (by grind) (by grind)
  have lower := log_pos (x := (16000 : ℝ)) (by grind)
  simp only [← ofNat_eq_natCast] at upper ⊢
  rw [show (4 * 1000 / (1 / 4) : ℝ) = 16000 by grind, le_div_iff (by grind)]
  grind

end RiskProof.Example
