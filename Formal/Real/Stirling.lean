import Formal.Real.LogSeries

/-!
# Stirling's formula, with explicit errors

`stirling n = log n! - (n + 1/2) log n + n` tends to `log √(2π)`. This file needs neither `π` nor a
limit: `stirling n - 1 / (12 n)` increases, `stirling n - 5 n / (60 n² + 2)` decreases, and so every
term of the first sequence is below every term of the second (`stirling_sub_le`).

## References

* H. Robbins, *A remark on Stirling's formula*, 1955, for the method.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {m n : Nat}

/-- The factorial `n!`. -/
def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

/-- Factorials are positive. -/
theorem factorial_pos (n : Nat) : 0 < factorial n := by
  induction n with
  | zero => decide
  | succ n ih => exact Nat.mul_pos n.succ_pos ih

/-- What Stirling's formula leaves of `log n!`. -/
def stirling (n : Nat) : ℝ := log (factorial n : ℝ) - (n + 1 / 2) * log (n : ℝ) + n

/-- One step of the sequence, between two polynomials in `z = 1 / (2 n + 1)`. -/
theorem stirling_sub_succ_mem (hn : 0 < n) {z : ℝ} (hz : z * (2 * n + 1) = 1) :
    z ^ 2 / 3 + z ^ 4 / 5 ≤ stirling n - stirling (n + 1) ∧
    stirling n - stirling (n + 1) ≤ z ^ 2 / 3 + z ^ 4 / 3 := by
  have one_le : (1 : ℝ) ≤ n := one_le_natCast hn
  have z_eq : ((n + 1 : ℝ) - n) / (n + 1 + n) = z := by
    have : (n + 1 + n : ℝ) ≠ 0 := by grind
    grind
  have z_pos : 0 < z := z_eq ▸ div_pos (by grind) (by grind)
  have z_le : z ≤ 1 / 3 := z_eq ▸ (div_le_iff (by grind)).2 (by grind)
  have step : 2 * z * (stirling n - stirling (n + 1) + 1) = log (1 + z) - log (1 - z) := by
    rw [show log (1 + z) - log (1 - z) = log ((n : ℝ) + 1) - log (n : ℝ) from
      z_eq ▸ log_sub_log_eq (by grind) (by grind), stirling, stirling, factorial, natCast_mul,
      log_mul (natCast_pos n.succ_pos) (natCast_pos (factorial_pos n)), natCast_succ]
    grind only
  have lower := (log_sub_log_mem (le_of_lt z_pos) z_le 3).1
  have upper := (log_sub_log_mem (le_of_lt z_pos) z_le 2).2
  have := pow_nonneg (le_of_lt z_pos) 5
  simp only [← step, artanhSeries, Nat.reduceMul, Nat.reduceAdd, ← ofNat_eq_natCast] at lower upper
  clear step z_eq hz
  constructor <;> rw [← mul_le_mul_iff_left z_pos] <;> grind only

private theorem div_sub_div {a b c d : ℝ} (hb : b ≠ 0) (hd : d ≠ 0) :
    a / b - c / d = (a * d - c * b) / (b * d) := by
  grind

private theorem series_eq (a b : ℝ) {y : ℝ} (hy : y ≠ 0) (ha : a ≠ 0 := by grind)
    (hb : b ≠ 0 := by grind) :
    (1 / y) ^ 2 / a + (1 / y) ^ 4 / b = (b * y ^ 2 + a) / (a * b * y ^ 4) := by
  rw [← div_div_left, ← div_div_left, div_eq_mul_inv _ (y ^ 4), show (y ^ 4)⁻¹ = (1 / y) ^ 4 by
    rw [div_pow]; grind]
  grind

/-- The lower estimate of the limit increases. -/
theorem stirling_sub_le_succ (hn : 0 < n) :
    stirling n - 1 / (12 * (n : ℝ)) ≤ stirling (n + 1) - 1 / (12 * ((n + 1 : Nat) : ℝ)) := by
  have pos : (0 : ℝ) < n := natCast_pos hn
  have odd : (2 * n + 1 : ℝ) ≠ 0 := by grind
  have step := (stirling_sub_succ_mem (ℝ := ℝ) hn (z := 1 / (2 * n + 1)) (by grind)).2
  rw [natCast_succ]
  generalize (n : ℝ) = x at *
  have : (1 / (2 * x + 1)) ^ 2 / 3 + (1 / (2 * x + 1)) ^ 4 / 3 ≤
      1 / (12 * x) - 1 / (12 * (x + 1)) := by
    clear step
    rw [series_eq 3 3 odd, div_sub_div (by grind) (by grind),
      div_le_div_iff (mul_pos (by grind) (pow_pos (by grind) 4)) (mul_pos (by grind) (by grind))]
    grind only
  generalize 1 / (2 * x + 1) = z, 1 / (12 * x) = a, 1 / (12 * (x + 1)) = b at *
  grind only

/-- The upper estimate of the limit decreases. -/
theorem stirling_succ_sub_le (hn : 0 < n) :
    stirling (n + 1) - 5 * ((n + 1 : Nat) : ℝ) / (60 * ((n + 1 : Nat) : ℝ) ^ 2 + 2) ≤
      stirling n - 5 * (n : ℝ) / (60 * (n : ℝ) ^ 2 + 2) := by
  have one_le : (1 : ℝ) ≤ n := one_le_natCast hn
  have odd : (2 * n + 1 : ℝ) ≠ 0 := by grind
  have step := (stirling_sub_succ_mem (ℝ := ℝ) hn (z := 1 / (2 * n + 1)) (by grind)).1
  rw [natCast_succ]
  generalize (n : ℝ) = x at *
  have d₀ : 0 < 60 * x ^ 2 + 2 := by have : 0 ≤ x ^ 2 := sq_nonneg; grind
  have d₁ : 0 < 60 * (x + 1) ^ 2 + 2 := by have : 0 ≤ (x + 1) ^ 2 := sq_nonneg; grind
  have : 5 * x / (60 * x ^ 2 + 2) - 5 * (x + 1) / (60 * (x + 1) ^ 2 + 2) ≤
      (1 / (2 * x + 1)) ^ 2 / 3 + (1 / (2 * x + 1)) ^ 4 / 5 := by
    clear step
    rw [series_eq 3 5 odd, div_sub_div (by grind only) (by grind only),
      div_le_div_iff (mul_pos d₀ d₁) (mul_pos (by grind) (pow_pos (by grind) 4))]
    have : 0 ≤ x ^ 2 := sq_nonneg
    clear odd d₀ d₁
    grind only
  generalize 1 / (2 * x + 1) = z, 5 * x / (60 * x ^ 2 + 2) = a,
    5 * (x + 1) / (60 * (x + 1) ^ 2 + 2) = b at *
  grind only

/-- **Stirling's formula**: each lower estimate of the limit is below each upper estimate. -/
theorem stirling_sub_le (hm : 0 < m) (hn : 0 < n) :
    stirling m - 1 / (12 * (m : ℝ)) ≤ stirling n - 5 * (n : ℝ) / (60 * (n : ℝ) ^ 2 + 2) := by
  have mono {f : Nat → ℝ} (r : ℝ → ℝ → Prop) (refl : ∀ x, r x x)
      (trans : ∀ {x y z}, r x y → r y z → r x z) (step : ∀ {n}, 0 < n → r (f n) (f (n + 1)))
      {n : Nat} (hn : 0 < n) (k : Nat) : r (f n) (f (n + k)) := by
    induction k with
    | zero => exact refl _
    | succ k ih => exact trans ih (step (by omega))
  have pos : (0 : ℝ) < (m + n : Nat) := natCast_pos (by omega)
  calc stirling m - 1 / (12 * (m : ℝ))
      ≤ stirling (m + n) - 1 / (12 * ((m + n : Nat) : ℝ)) :=
        mono (f := fun n => stirling n - 1 / (12 * (n : ℝ))) (· ≤ ·) le_refl le_trans
          stirling_sub_le_succ hm n
    _ ≤ stirling (m + n) - 5 * ((m + n : Nat) : ℝ) / (60 * ((m + n : Nat) : ℝ) ^ 2 + 2) := by
        generalize ((m + n : Nat) : ℝ) = x at pos
        have : 0 ≤ x ^ 2 := sq_nonneg
        have : 5 * x / (60 * x ^ 2 + 2) ≤ 1 / (12 * x) :=
          (div_le_div_iff (by grind) (by grind)).2 (by grind)
        grind only
    _ ≤ stirling n - 5 * (n : ℝ) / (60 * (n : ℝ) ^ 2 + 2) :=
        Nat.add_comm n m ▸ mono (f := fun n => stirling n - 5 * (n : ℝ) / (60 * (n : ℝ) ^ 2 + 2))
          (· ≥ ·) le_refl (fun h₁ h₂ => le_trans h₂ h₁) stirling_succ_sub_le hn m

end RiskProof
