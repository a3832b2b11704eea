import Formal.Real.LogSeries

/-!
# Stirling's formula, with explicit errors

`stirling n = log n! - (n + 1/2) log n + n` tends to `log √(2π)`. This file needs neither `π` nor a
limit: `stirling n - 1 / (12 n)` increases, `stirling n - 5 n / (60 n² + 2)` decreases, and so every
term of the first sequence is below every term of the second (`stirlingBelow_le_stirlingAbove`).

## References

* H. Robbins, *A remark on Stirling's formula*, 1955, for the method.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {m n : Nat}

/-- What Stirling's formula leaves of `log n!`. -/
def stirling (n : Nat) : ℝ := log (factorial n : ℝ) - (n + 1 / 2) * log (n : ℝ) + n

/-- One step of the sequence, between two polynomials in `z = 1 / (2 n + 1)`. -/
theorem stirling_sub_succ_mem (hn : 0 < n) {z : ℝ} (hz : z * (2 * n + 1) = 1) :
    z ^ 2 / 3 + z ^ 4 / 5 ≤ stirling n - stirling (n + 1) ∧
    stirling n - stirling (n + 1) ≤ z ^ 2 / 3 + z ^ 4 / 3 := by
  have one_le : (1 : ℝ) ≤ n := one_le_natCast hn
  have sum_pos : (0 : ℝ) < n + 1 + n := by algebra [one_le]
  have z_eq : ((n + 1 : ℝ) - n) / (n + 1 + n) = z := by algebra [hz, ne_of_gt sum_pos]
  have z_pos : 0 < z := z_eq ▸ div_pos (by algebra) sum_pos
  have z_le : z ≤ 1 / 3 := z_eq ▸ (div_le_iff sum_pos).2 (by algebra [one_le])
  have step : log (1 + z) - log (1 - z) = 2 * z * (stirling n - stirling (n + 1) + 1) :=
    calc log (1 + z) - log (1 - z) = log ((n : ℝ) + 1) - log (n : ℝ) :=
          z_eq ▸ log_sub_log_eq (by algebra [one_le]) (natCast_pos hn)
      _ = 2 * z * (stirling n - stirling (n + 1) + 1) := by
          rw [stirling, stirling, factorial, log_natCast_mul n.succ_pos (factorial_pos n),
            natCast_succ]
          algebra [hz]
  have lower := artanhSeries_le (le_of_lt z_pos) z_le 3
  have upper := le_artanhSeries_add (le_of_lt z_pos) z_le 2
  simp only [step, artanhSeries, Nat.reduceMul, Nat.reduceAdd, ← ofNat_eq_natCast] at lower upper
  exact ⟨(mul_le_mul_iff_left z_pos).1 (by algebra [lower]),
    (mul_le_mul_iff_left z_pos).1 (by algebra [upper, pow_pos z_pos 5])⟩

/-- The sequence decreases. -/
theorem stirling_anti (hm : 0 < m) (h : m ≤ n) : (stirling n : ℝ) ≤ stirling m := by
  induction h with
  | refl => exact le_refl _
  | @step n h ih =>
    have odd : (0 : ℝ) < 2 * n + 1 := by algebra [natCast_nonneg (R := ℝ) (a := n)]
    have pos : (0 : ℝ) < 1 / (2 * n + 1) := div_pos (by algebra) odd
    have step := (stirling_sub_succ_mem (Nat.lt_of_lt_of_le hm h)
      (div_mul_cancel (x := (1 : ℝ)) (ne_of_gt odd))).1
    generalize (1 / (2 * n + 1) : ℝ) = z at pos step
    algebra [ih, step, pow_pos pos 2, pow_pos pos 4]

/-! ### Three inequalities between rational functions -/

section Rational

variable {x : ℝ}

private theorem series_eq {a b y : ℝ} (ha : a ≠ 0) (hb : b ≠ 0) (hy : 0 < y) :
    (1 / y) ^ 2 / a + (1 / y) ^ 4 / b = (b * y ^ 2 + a) / (a * b * y ^ 4) := by
  have inverse : (y ^ 4)⁻¹ = (1 / y) ^ 4 := by rw [div_pow]; algebra
  rw [← div_div_left, ← div_div_left, div_eq_mul_inv _ (y ^ 4), inverse]
  algebra [ha, hb, ne_of_gt hy]

private theorem denominator_pos (x : ℝ) : 0 < 60 * x ^ 2 + 2 := by algebra [sq_nonneg (a := x)]

private theorem series_le_sub (hx : 0 < x) :
    (1 / (2 * x + 1)) ^ 2 / 3 + (1 / (2 * x + 1)) ^ 4 / 3 ≤
      1 / (12 * x) - 1 / (12 * (x + 1)) := by
  have ⟨odd, this, next⟩ : 0 < 2 * x + 1 ∧ 0 < 12 * x ∧ 0 < 12 * (x + 1) := by algebra [hx]
  rw [series_eq (by algebra) (by algebra) odd, div_sub_div this next,
    div_le_div_iff (mul_pos (by algebra) (pow_pos odd 4)) (mul_pos this next)]
  algebra

private theorem sub_le_series (hx : 1 ≤ x) :
    5 * x / (60 * x ^ 2 + 2) - 5 * (x + 1) / (60 * (x + 1) ^ 2 + 2) ≤
      (1 / (2 * x + 1)) ^ 2 / 3 + (1 / (2 * x + 1)) ^ 4 / 5 := by
  have odd : 0 < 2 * x + 1 := by algebra [hx]
  rw [series_eq (by algebra) (by algebra) odd, div_sub_div (denominator_pos _) (denominator_pos _),
    div_le_div_iff (mul_pos (denominator_pos _) (denominator_pos _))
      (mul_pos (by algebra) (pow_pos odd 4))]
  algebra [hx, sq_nonneg (a := x)]

private theorem remainder_le_remainder (hx : 0 < x) : 5 * x / (60 * x ^ 2 + 2) ≤ 1 / (12 * x) :=
  (div_le_div_iff (denominator_pos x) (by algebra [hx])).2 (by algebra)

end Rational

/-! ### Two sequences that enclose the limit -/

/-- A lower estimate of `log √(2π)`. -/
def stirlingBelow (n : Nat) : ℝ := stirling n - 1 / (12 * (n : ℝ))

/-- An upper estimate of `log √(2π)`. -/
def stirlingAbove (n : Nat) : ℝ := stirling n - 5 * (n : ℝ) / (60 * (n : ℝ) ^ 2 + 2)

private theorem one_div_odd_mul (n : Nat) : 1 / (2 * n + 1 : ℝ) * (2 * n + 1) = 1 :=
  div_mul_cancel (by algebra [natCast_nonneg (R := ℝ) (a := n)])

/-- The lower estimates increase. -/
theorem stirlingBelow_mono (hm : 0 < m) (h : m ≤ n) : (stirlingBelow m : ℝ) ≤ stirlingBelow n := by
  induction h with
  | refl => exact le_refl _
  | @step n h ih =>
    have hn : 0 < n := Nat.lt_of_lt_of_le hm h
    have step := le_trans (stirling_sub_succ_mem (ℝ := ℝ) hn (one_div_odd_mul n)).2
      (series_le_sub (natCast_pos hn))
    refine le_trans ih ?_
    rw [stirlingBelow, stirlingBelow, natCast_succ]
    exact sub_le_sub_comm step

/-- The upper estimates decrease. -/
theorem stirlingAbove_anti (hm : 0 < m) (h : m ≤ n) : (stirlingAbove n : ℝ) ≤ stirlingAbove m := by
  induction h with
  | refl => exact le_refl _
  | @step n h ih =>
    have hn : 0 < n := Nat.lt_of_lt_of_le hm h
    have step := le_trans (sub_le_series (one_le_natCast hn))
      (stirling_sub_succ_mem (ℝ := ℝ) hn (one_div_odd_mul n)).1
    refine le_trans ?_ ih
    rw [stirlingAbove, stirlingAbove, natCast_succ]
    exact sub_le_sub_swap step

/-- **Stirling's formula**: each lower estimate of the limit is below each upper estimate. -/
theorem stirlingBelow_le_stirlingAbove (hm : 0 < m) (hn : 0 < n) :
    (stirlingBelow m : ℝ) ≤ stirlingAbove n :=
  calc (stirlingBelow m : ℝ)
      ≤ stirlingBelow (m + n) := stirlingBelow_mono hm (Nat.le_add_right m n)
    _ ≤ stirlingAbove (m + n) :=
      sub_le_sub (le_refl _) (remainder_le_remainder (natCast_pos (Nat.add_pos_left hm n)))
    _ ≤ stirlingAbove n := stirlingAbove_anti hn (Nat.le_add_left n m)

end RiskProof
