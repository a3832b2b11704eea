import Formal.Real.Log

/-!
# Log-odds

A random sign whose log-odds of being `+1` are `x` has mean `bias x = tanh (x / 2)`. Evidence adds
to log-odds, and `bias_add` says what it then does to the mean.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {x : ℝ}

/-- The mean of a random sign with log-odds `x`. -/
noncomputable def bias (x : ℝ) : ℝ := (exp x - 1) / (exp x + 1)

/-- The equation that defines `bias`, free of division. -/
theorem bias_mul (x : ℝ) : bias x * (exp x + 1) = exp x - 1 :=
  div_mul_cancel (by grind [exp_pos x])

/-- Even odds give mean zero. -/
theorem bias_zero : bias (0 : ℝ) = 0 := by
  have := bias_mul (0 : ℝ)
  rw [exp_zero] at this
  grind

/-- The mean of a sign lies in `[-1, 1]`. -/
theorem abs_bias_le (x : ℝ) : |bias x| ≤ 1 := by
  have pos := exp_pos x
  exact abs_le.2 ⟨(le_div_iff (by grind)).2 (by grind), (div_le_iff (by grind)).2 (by grind)⟩

/-- Favourable odds give a nonnegative mean. -/
theorem bias_nonneg (hx : 0 ≤ x) : 0 ≤ bias x :=
  have := one_add_le_exp x
  div_nonneg (by grind) (by grind)

/-- The addition law of the hyperbolic tangent. -/
theorem bias_add (x y : ℝ) : bias (x + y) * (1 + bias x * bias y) = bias x + bias y := by
  have hx := bias_mul x
  have hy := bias_mul y
  have hxy := bias_mul (x + y)
  have : exp x * exp y + 1 ≠ 0 := by grind [mul_pos (exp_pos x) (exp_pos y)]
  have : exp x + 1 ≠ 0 := by grind [exp_pos x]
  have : exp y + 1 ≠ 0 := by grind [exp_pos y]
  rw [exp_add] at hxy
  grind

/-- `bias` is odd. -/
theorem bias_neg (x : ℝ) : bias (-x) = -bias x := by
  have := bias_add x (-x)
  rw [show x + -x = 0 by grind, bias_zero] at this
  grind

/-- Every mean in `[0, 1)` has log-odds. -/
theorem exists_bias_eq {a : ℝ} (h₀ : 0 ≤ a) (h₁ : a < 1) : ∃ x, 0 ≤ x ∧ bias x = a := by
  have odds : 1 ≤ (1 + a) / (1 - a) := (le_div_iff (by grind)).2 (by grind)
  have pos : 0 < (1 + a) / (1 - a) := div_pos (by grind) (by grind)
  refine ⟨log ((1 + a) / (1 - a)), (le_log_iff pos).2 (exp_zero (ℝ := ℝ) ▸ odds), ?_⟩
  have := bias_mul (log ((1 + a) / (1 - a)))
  have : 1 - a ≠ 0 := by grind
  rw [exp_log pos] at *
  grind

/-- Two pieces of favourable evidence do at most the sum of what each does alone. -/
theorem bias_add_le {y : ℝ} (hx : 0 ≤ x) (hy : 0 ≤ y) : bias (x + y) ≤ bias x + bias y :=
  calc bias (x + y) = bias (x + y) * 1 := (mul_one _).symm
    _ ≤ bias (x + y) * (1 + bias x * bias y) :=
      mul_le_mul_of_nonneg_left (by algebra [mul_nonneg (bias_nonneg hx) (bias_nonneg hy)])
        (bias_nonneg (by algebra [hx, hy]))
    _ = bias x + bias y := bias_add x y

/-- Repeating a piece of evidence `k` times multiplies its effect by at most `k`. -/
theorem bias_natCast_mul_le (hx : 0 ≤ x) (k : Nat) : bias (k * x) ≤ k * bias x := by
  induction k with
  | zero => rw [natCast_zero, zero_mul, zero_mul, bias_zero]; exact le_refl _
  | succ k ih =>
    have hkx : 0 ≤ k * x := mul_nonneg natCast_nonneg hx
    rw [natCast_succ, right_distrib, right_distrib, one_mul, one_mul]
    exact le_trans (bias_add_le hkx hx) (add_le_add ih (le_refl _))

/-- `bias_natCast_mul_le` for an integer `n` of either sign. -/
theorem abs_bias_mul_le (hx : 0 ≤ x) {n : ℝ} (hn : ∃ k : Nat, |n| = k) :
    |bias (n * x)| ≤ |n| * bias x := by
  obtain ⟨k, hk⟩ := hn
  have upper := bias_natCast_mul_le hx k
  have lower := bias_nonneg (mul_nonneg (natCast_nonneg (a := k)) hx)
  rw [hk, abs_le]
  obtain h | h : n * x = k * x ∨ n * x = -(k * x) := by grind [abs]
  · rw [h]; grind
  · rw [h, bias_neg]; grind

end RiskProof
