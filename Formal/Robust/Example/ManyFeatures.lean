import Formal.Robust.OneSample
import Formal.Robust.SampleSize
import Formal.Tactic.Numeric

/-!
# Worked instances with many weak features

Numbers that meet the hypotheses of the one-sample theorem and of the lower bounds. The first two
share a model and a radius, so they show what the threshold is worth.
-/

namespace RiskProof.Example

variable {ℝ : Type} [RealField ℝ]

variable {d : Nat}

/-- With a threshold, one example gives robust risk at most 1%, with probability at least 99%. -/
theorem one_example_suffices (hd : d = 10 ^ 10) (θ : Fin d → Bool) :
    (bernoulli θ (1 / 100 : ℝ)).AtLeast (99 / 100) fun z =>
      robustRisk (1 / 2) (bernoulli θ (1 / 100)) (halfspace (signed z) 0 ∘ binarize) ≤ 1 / 100 := by
  have strong : exp (-2 * (1 / 100 : ℝ) ^ 4 * d) ≤ 1 / 100 := by numeric [hd]
  have sure : exp (-(1 / 100 : ℝ) ^ 2 * d / 2) ≤ 1 / 100 :=
    le_trans (exp_le_exp.2 (by numeric [hd])) strong
  obtain ⟨G, measurable, likely, holds⟩ := robustRisk_one_sample_le θ (by omega) (by grind)
    (by grind) ((exp_le_iff_fourth_root_le (by omega) (by grind) (by grind) (by grind)).1 strong)
    (by grind)
  exact ⟨G, measurable, le_trans (by grind) likely, fun z hz => holds z hz _ (by grind) (by grind)⟩

/-- In the same model without a threshold, 100 examples leave every rule at 46% or worse. -/
theorem hundred_examples_fail (hd : d = 10 ^ 10)
    (rule : (Fin 100 → (Fin d → ℝ) × Bool) → Fin d → ℝ) :
    46 / 100 ≤ expectedRobustRisk (1 / 100) (1 / 2) rule :=
  le_trans (by numeric [hd])
    (half_sub_le_expectedRobustRisk (by omega) (by numeric) (by numeric) (by numeric) rule)

/-- The bound with the constant 5000 allows 300 examples at `d = 1000` and `τ = 1 / 10000`. -/
theorem three_hundred_examples_fail (rule : (Fin 300 → (Fin 1000 → ℝ) × Bool) → Fin 1000 → ℝ) :
    1 / 2 - 1 / 4 ≤ expectedRobustRisk (1 / 10000) (2 / 10000) rule :=
  half_sub_le_expectedRobustRisk_of_le (c := 5000) (by grind) (by decide) (by grind)
    (by grind) (by grind) (by grind) (by grind) (by grind) (by numeric) rule

end RiskProof.Example
