import Formal.Probability.Expectation
import Formal.Real.Power

/-!
# What `simp` knows

The obvious facts about reals, sums and expectations. They are in force where `RiskProof` is open.
-/

namespace RiskProof

open Lean.Grind

variable {ℝ : Type} [RealField ℝ] {x y : ℝ} {n : Nat}

/-! ### Arithmetic -/

export AddCommMonoid (zero_add)
export AddCommGroup (add_neg_cancel neg_add_cancel)
export Semiring (one_pow pow_one)
export Field (div_zero inv_zero inv_one inv_inv)

/-- Subtracting zero changes nothing. -/
@[simp] theorem sub_zero (x : ℝ) : x - 0 = x := by algebra

/-- Subtracting from zero negates. -/
@[simp] theorem zero_sub (x : ℝ) : 0 - x = -x := by algebra

/-- Subtraction undoes addition. -/
@[simp] theorem add_sub_cancel_right (x y : ℝ) : x + y - y = x := by algebra

/-- Dividing by one changes nothing. -/
@[simp] theorem div_one (x : ℝ) : x / 1 = x := by algebra

/-- Every share of zero is zero. -/
@[simp] theorem zero_div (x : ℝ) : 0 / x = 0 := by algebra

/-- A nonzero number divides itself once. -/
@[simp] theorem div_self (hx : x ≠ 0) : x / x = 1 := by algebra [hx]

attribute [scoped simp] add_zero zero_add one_mul mul_one zero_mul mul_zero neg_zero neg_neg
  sub_self sub_add_cancel add_neg_cancel neg_add_cancel pow_zero pow_one one_pow div_zero inv_zero
  inv_one inv_inv natCast_zero natCast_one intCast_zero intCast_one intCast_natCast

/-! ### Order -/

/-- Zero is below one. -/
@[simp] theorem zero_lt_one : (0 : ℝ) < 1 := by algebra

/-- Zero is at most one. -/
@[simp] theorem zero_le_one : (0 : ℝ) ≤ 1 := by algebra

/-- The absolute value of zero. -/
@[simp] theorem abs_zero : |(0 : ℝ)| = 0 := abs_of_nonneg (le_refl 0)

/-- The absolute value of one. -/
@[simp] theorem abs_one : |(1 : ℝ)| = 1 := abs_of_nonneg zero_le_one

/-- The absolute value ignores the sign. -/
@[simp] theorem abs_neg (x : ℝ) : |-x| = |x| := by simpa using abs_sub_comm 0 x

/-- Taking the absolute value again changes nothing. -/
@[simp] theorem abs_abs (x : ℝ) : |(|x|)| = |x| := abs_of_nonneg (abs_nonneg x)

attribute [scoped simp] le_refl Std.lt_irrefl abs_nonneg sq_abs sq_nonneg natCast_nonneg natCast_le
  natCast_lt intCast_le min_le_left min_le_right left_le_max right_le_max

/-! ### `exp`, `log` and `sqrt` -/

/-- The square root of zero. -/
@[simp] theorem sqrt_zero : sqrt (0 : ℝ) = 0 := sqrt_of_nonpos (le_refl 0)

/-- The square root of one. -/
@[simp] theorem sqrt_one : sqrt (1 : ℝ) = 1 := by simpa using sqrt_sq (zero_le_one (ℝ := ℝ))

attribute [simp] exp_zero exp_pos exp_nonneg exp_le_exp exp_log log_one log_exp sqrt_nonneg sq_sqrt
  sqrt_sq choose_self

/-! ### Sums and expectations -/

/-- The indicator of a truth. -/
@[simp] theorem indicator_true : (indicator True : ℝ) = 1 := if_pos trivial

/-- The indicator of a falsehood. -/
@[simp] theorem indicator_false : (indicator False : ℝ) = 0 := if_neg id

attribute [simp] sum_const prod_const mean_const expect_const expect_indicator Probability.univ

end RiskProof
