import Formal.Real.Log

/-!
# Pinsker's inequality for two coins

`two_mul_sq_le_kl` is `2 (p - q)² ≤ kl q p`. The usual proof differentiates in `p`. Here the
derivative is replaced by a bound on one finite step, which needs only `log u ≤ u - 1`.
It gives Hoeffding's inequality its sharp constant.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {p q x y : ℝ}

/-- The Kullback–Leibler divergence of a coin of bias `q ∈ [0, 1]` from one of bias `p ∈ (0, 1)`. -/
def kl (q p : ℝ) : ℝ := q * (log q - log p) + (1 - q) * (log (1 - q) - log (1 - p))

/-- A coin does not diverge from itself. -/
theorem kl_self (q : ℝ) : kl q q = 0 := by grind [kl]

/-- Swapping heads and tails leaves the divergence unchanged. -/
theorem kl_one_sub (q p : ℝ) : kl (1 - q) (1 - p) = kl q p := by
  rw [kl, kl, show 1 - (1 - q) = q by grind, show 1 - (1 - p) = p by grind]
  grind

/-- The divergence of a coin that never gives heads. -/
theorem kl_zero (p : ℝ) : kl 0 p = -log (1 - p) := by
  rw [kl, sub_eq_add_neg 1 (0 : ℝ), neg_zero, add_zero, log_one]
  algebra

/-- The tangent bound for `log`, with a weight that lets `x` vanish. -/
theorem mul_log_sub_le (hq : 0 ≤ q) (hx : q = 0 ∨ 0 < x ∧ 0 < y) :
    q * (log y - log x) ≤ q / x * (y - x) := by
  obtain rfl | ⟨hx, hy⟩ := hx
  · grind
  calc q * (log y - log x) = q * log (y / x) := by rw [log_div hy hx]
    _ ≤ q * (y / x - 1) := mul_le_mul_of_nonneg_left (log_le_sub_one (div_pos hy hx)) hq
    _ = q / x * (y - x) := by grind

/-- The slope of `kl q` at `x` is `(x - q) / (x (1 - x))`, and `x (1 - x) ≤ 1 / 4`. -/
theorem four_mul_sub_le_slope (hq : 0 ≤ q) (hqx : q ≤ x) (hx : x < 1) :
    4 * (x - q) ≤ (1 - q) / (1 - x) - q / x := by
  by_cases zero : x = 0
  · rw [zero, show q = 0 by grind]
    grind
  have variance_pos : 0 < x * (1 - x) := mul_pos (by grind) (by grind)
  have : 0 ≤ (x - q) * (2 * x - 1) ^ 2 := mul_nonneg (by grind) sq_nonneg
  calc 4 * (x - q) ≤ (x - q) / (x * (1 - x)) := (le_div_iff variance_pos).2 (by grind)
    _ = (1 - q) / (1 - x) - q / x := by grind

/-- One step towards Pinsker's inequality: the least gain from moving `x` further from `q`. -/
theorem kl_add_le_kl (hq : 0 ≤ q) (hqx : q ≤ x) (hxy : x ≤ y) (hy : y < 1) :
    kl q x + 4 * (x - q) * (y - x) ≤ kl q y := by
  have heads := mul_log_sub_le (x := x) (y := y) hq (by grind)
  have tails := mul_log_sub_le (q := 1 - q) (x := 1 - x) (y := 1 - y) (by grind) (by grind)
  have slope := mul_le_mul_of_nonneg_right (four_mul_sub_le_slope hq hqx (by grind))
    (show 0 ≤ y - x by grind)
  unfold kl
  algebra [heads, tails, slope]

/-- **Pinsker's inequality** for two coins. -/
theorem two_mul_sq_le_kl (hq₀ : 0 ≤ q) (hq₁ : q ≤ 1) (hp₀ : 0 < p) (hp₁ : p < 1) :
    2 * (p - q) ^ 2 ≤ kl q p := by
  have of_le {q p : ℝ} (hq : 0 ≤ q) (hqp : q ≤ p) (hp : p < 1) : 2 * (p - q) ^ 2 ≤ kl q p := by
    have : kl q q - 2 * (q - q) ^ 2 ≤ kl q p - 2 * (p - q) ^ 2 :=
      le_of_forall_le_add_mul_sq (f := fun x => kl q x - 2 * (x - q) ^ 2) (c := 2) hqp
        fun x y hqx hxy hyp => by
          have := kl_add_le_kl hq hqx hxy (lt_of_le_of_lt hyp hp)
          grind
    rw [kl_self] at this
    grind
  obtain hqp | hpq := Std.le_total (a := q) (b := p)
  · exact of_le hq₀ hqp hp₁
  · calc 2 * (p - q) ^ 2 = 2 * ((1 - p) - (1 - q)) ^ 2 := by grind
      _ ≤ kl (1 - q) (1 - p) := of_le (by grind) (by grind) (by grind)
      _ = kl q p := kl_one_sub q p

end RiskProof
