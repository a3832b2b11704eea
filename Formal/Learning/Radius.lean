import Formal.Learning.Risk

/-!
# The Hoeffding radius

`radius m K δ` is the positive solution `a` of `2 K exp (-2 m a²) = δ`.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {m K : Nat} {δ r : ℝ}
  (hm : 0 < m) (hK : 0 < K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1)
include hm hK hδ₀ hδ₁

private theorem radicand_pos : 0 < (log (K : ℝ) + log (2 / δ)) / (2 * m) := by
  have : 0 ≤ log (K : ℝ) := (le_log_iff (natCast_pos hK)).2 (exp_zero (ℝ := ℝ) ▸ one_le_natCast hK)
  have : 0 < log (2 / δ) := log_pos ((lt_div_iff hδ₀).2 (by grind))
  have : (0 : ℝ) < m := natCast_pos hm
  exact div_pos (by grind) (by grind)

/-- The radius is positive. -/
theorem radius_pos : 0 < radius m K δ := sqrt_pos (radicand_pos hm hK hδ₀ hδ₁)

/-- The equation that the radius solves. -/
theorem exp_radius : exp (2 * m * radius m K δ ^ 2) = 2 * K / δ := by
  have : (0 : ℝ) < m := natCast_pos hm
  calc exp (2 * m * radius m K δ ^ 2)
      = exp (log (K : ℝ) + log (2 / δ)) := by
        rw [radius, sq_sqrt (le_of_lt (radicand_pos hm hK hδ₀ hδ₁))]
        congr 1
        grind
    _ = 2 * K / δ := by
        rw [exp_add, exp_log (natCast_pos hK), exp_log (div_pos (by grind) hδ₀)]
        grind

/-- At the radius, the union bound over `2 K` tails spends exactly `δ`. -/
theorem tails_at_radius : 2 * K * exp (-2 * m * radius m K δ ^ 2) = δ := by
  have : (0 : ℝ) < K := natCast_pos hK
  rw [show -2 * m * radius m K δ ^ 2 = -(2 * m * radius m K δ ^ 2) by grind, exp_neg,
    exp_radius hm hK hδ₀ hδ₁, div_div_right]
  grind

/-- A criterion for bounding the radius that needs neither logarithms nor roots. -/
theorem radius_le_iff (hr : 0 ≤ r) : radius m K δ ≤ r ↔ 2 * K ≤ exp (2 * m * r ^ 2) * δ := by
  have : (0 : ℝ) < m := natCast_pos hm
  rw [← div_le_iff hδ₀, ← exp_radius hm hK hδ₀ hδ₁, exp_le_exp, mul_le_mul_iff_left (by grind),
    sq_le_sq_iff (le_of_lt (radius_pos hm hK hδ₀ hδ₁)) hr]

end RiskProof
