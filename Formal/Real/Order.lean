/-!
# Ordered fields

Facts about division and absolute value that Lean core lacks. They hold in every linearly ordered
field, so they serve both `Rat` and the reals. Core's own order lemmas are exported under the names
that Mathlib gives them.
-/

namespace RiskProof

open Lean.Grind

export Std (le_refl le_trans le_antisymm le_of_lt le_of_eq lt_of_le_of_lt lt_of_lt_of_le)
export OrderedRing (mul_pos mul_nonneg mul_le_mul_of_nonneg_left mul_le_mul_of_nonneg_right
  mul_lt_mul_of_pos_left sq_nonneg)

variable {α : Type} [Field α] [LE α]

open Classical in
/-- The absolute value `|x|`. -/
noncomputable def abs (x : α) : α := if 0 ≤ x then x else -x

@[inherit_doc abs]
scoped macro:max atomic("|" noWs) x:term noWs "|" : term => `(abs $x)

/-- Display `abs x` as `|x|`. -/
@[scoped app_unexpander abs]
def unexpandAbs : Lean.PrettyPrinter.Unexpander
  | `($_ $x) => `(|$x|)
  | _ => throw ()

/-- A nonnegative number is its own absolute value. -/
theorem abs_of_nonneg {a : α} (ha : 0 ≤ a) : |a| = a := if_pos ha

variable [LT α] [Std.IsLinearOrder α] [Std.LawfulOrderLT α] {a b c d : α}

/-- Lets `calc` chain `≤` with `<`. -/
scoped instance : Trans (α := α) (· ≤ ·) (· < ·) (· < ·) := ⟨lt_of_le_of_lt⟩

/-- Lets `calc` chain `<` with `≤`. -/
scoped instance : Trans (α := α) (· < ·) (· ≤ ·) (· < ·) := ⟨lt_of_lt_of_le⟩

omit [Field α] [Std.IsLinearOrder α] in
/-- A larger number is a different one. -/
theorem ne_of_gt (h : b < a) : a ≠ b := (Std.ne_of_lt h).symm

variable [OrderedRing α]

/-- A sum of nonnegative numbers is nonnegative. -/
theorem add_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a + b := by grind

/-- Negation reverses the order. -/
theorem neg_le_neg (h : a ≤ b) : -b ≤ -a := by grind

/-- A difference grows with its first term and shrinks with its second. -/
theorem sub_le_sub (hab : a ≤ b) (hcd : c ≤ d) : a - d ≤ b - c := by grind

/-- Exchange the inner terms of an inequality between differences. -/
theorem sub_le_sub_comm (h : a - b ≤ c - d) : a - c ≤ b - d := by grind

/-- Exchange the outer terms of an inequality between differences. -/
theorem sub_le_sub_swap (h : a - b ≤ c - d) : d - b ≤ c - a := by grind

/-! ### Products and quotients -/

/-- Inequalities between nonnegative numbers multiply. -/
theorem mul_le_mul (hab : a ≤ b) (hcd : c ≤ d) (ha : 0 ≤ a) (hc : 0 ≤ c) : a * c ≤ b * d :=
  calc a * c ≤ b * c := mul_le_mul_of_nonneg_right hab hc
    _ ≤ b * d := mul_le_mul_of_nonneg_left hcd (le_trans ha hab)

/-- A positive factor cancels from `≤`. -/
theorem mul_le_mul_iff_left (hc : 0 < c) : c * a ≤ c * b ↔ a ≤ b :=
  Field.IsOrdered.mul_le_mul_iff_of_pos_left hc

/-- A positive factor on the right cancels from `≤`. -/
theorem mul_le_mul_iff_right (hc : 0 < c) : a * c ≤ b * c ↔ a ≤ b :=
  Field.IsOrdered.mul_le_mul_iff_of_pos_right hc

/-- To prove `a ≤ b`, show that a positive multiple of the difference is something nonnegative. -/
theorem le_of_mul_sub_eq (hc : 0 < c) (hd : 0 ≤ d) (h : c * (b - a) = d) : a ≤ b :=
  (mul_le_mul_iff_left hc).1 (by grind)

/-- A positive factor cancels from `<`. -/
theorem mul_lt_mul_iff_left (hc : 0 < c) : c * a < c * b ↔ a < b :=
  Field.IsOrdered.mul_lt_mul_iff_of_pos_left hc

/-- Clear a positive denominator on the right of `≤`. -/
theorem le_div_iff (hc : 0 < c) : a ≤ b / c ↔ a * c ≤ b := by
  rw [Field.div_eq_mul_inv, Field.IsOrdered.le_mul_inv_iff_mul_le a b hc]

/-- Clear a positive denominator on the right of `<`. -/
theorem lt_div_iff (hc : 0 < c) : a < b / c ↔ a * c < b := by
  rw [Field.div_eq_mul_inv, Field.IsOrdered.lt_mul_inv_iff_mul_lt a b hc]

/-- Clear a positive denominator on the left of `≤`. -/
theorem div_le_iff (hc : 0 < c) : a / c ≤ b ↔ a ≤ b * c := by
  rw [← Std.not_lt, lt_div_iff hc, Std.not_lt]

/-- Clear a positive denominator on the left of `<`. -/
theorem div_lt_iff (hc : 0 < c) : a / c < b ↔ a < b * c := by
  rw [← Std.not_le, le_div_iff hc, Std.not_le]

/-- A quotient of positive numbers is positive. -/
theorem div_pos (ha : 0 < a) (hb : 0 < b) : 0 < a / b :=
  (lt_div_iff hb).2 (by grind)

/-- A nonnegative number over a positive one is nonnegative. -/
theorem div_nonneg (ha : 0 ≤ a) (hb : 0 < b) : 0 ≤ a / b :=
  (le_div_iff hb).2 (by grind)

/-- A common positive denominator cancels. -/
theorem div_le_div_iff_right (hc : 0 < c) : a / c ≤ b / c ↔ a ≤ b := by
  rw [div_le_iff hc, Field.div_mul_cancel (by grind)]

/-- Compare fractions by cross-multiplying. -/
theorem div_le_div_iff (hb : 0 < b) (hd : 0 < d) : a / b ≤ c / d ↔ a * d ≤ c * b := by
  rw [div_le_iff hb, Field.div_mul, le_div_iff hd]

/-- A larger denominator gives a smaller fraction. -/
theorem div_le_div_of_le_left (ha : 0 ≤ a) (hb : 0 < b) (hbc : b ≤ c) : a / c ≤ a / b :=
  (div_le_div_iff (lt_of_lt_of_le hb hbc) hb).2 (mul_le_mul_of_nonneg_left hbc ha)

/-- A fraction is at most one if its numerator is at most its denominator. -/
theorem div_le_one (hb : 0 < b) (hab : a ≤ b) : a / b ≤ 1 := (div_le_iff hb).2 (by grind)

/-- The difference of two fractions. -/
theorem div_sub_div (hb : 0 < b) (hd : 0 < d) : a / b - c / d = (a * d - c * b) / (b * d) := by
  have : b ≠ 0 ∧ d ≠ 0 ∧ b * d ≠ 0 := ⟨ne_of_gt hb, ne_of_gt hd, ne_of_gt (mul_pos hb hd)⟩
  grind

/-- Powers of a positive number are positive. -/
theorem pow_pos (ha : 0 < a) (n : Nat) : 0 < a ^ n := by
  induction n with
  | zero => grind
  | succ n ih => exact Semiring.pow_succ a n ▸ mul_pos ih ha

/-- Squaring is monotone on the nonnegative numbers. -/
theorem sq_le_sq (ha : 0 ≤ a) (hab : a ≤ b) : a ^ 2 ≤ b ^ 2 := by
  grind [mul_le_mul hab hab ha ha]

/-- Nonnegative numbers compare as their squares do. -/
theorem sq_le_sq_iff (ha : 0 ≤ a) (hb : 0 ≤ b) : a ^ 2 ≤ b ^ 2 ↔ a ≤ b := by
  refine ⟨fun h => Std.not_lt.1 fun hba => ?_, sq_le_sq ha⟩
  have : 0 < (a - b) * (a + b) := mul_pos (by grind) (by grind)
  grind

/-- An inequality that holds up to every positive error holds exactly. -/
theorem le_of_forall_pos_le_add (h : ∀ ε, 0 < ε → a ≤ b + ε) : a ≤ b := by
  have := h ((a - b) / 2)
  grind

/-! ### Absolute value -/

/-- An upper bound on an absolute value is a two-sided bound. -/
theorem abs_le : |a| ≤ b ↔ -b ≤ a ∧ a ≤ b := by grind [abs]

/-- A strict upper bound on an absolute value is a strict two-sided bound. -/
theorem abs_lt : |a| < b ↔ -b < a ∧ a < b := by grind [abs]

/-- A lower bound on an absolute value holds on one side or the other. -/
theorem le_abs : b ≤ |a| ↔ b ≤ a ∨ b ≤ -a := by grind [abs]

/-- Absolute values are nonnegative. -/
theorem abs_nonneg (a : α) : 0 ≤ |a| := by grind [abs]

/-- The **triangle inequality**, for given bounds on the two terms. -/
theorem abs_add_le (ha : |a| ≤ c) (hb : |b| ≤ d) : |a + b| ≤ c + d := by grind [abs_le]

/-- Distance is symmetric. -/
theorem abs_sub_comm (a b : α) : |a - b| = |b - a| := by grind [abs]

/-- Squaring ignores the sign. -/
theorem sq_abs (a : α) : |a| ^ 2 = a ^ 2 := by grind [abs]

/-- A nonnegative factor comes out of an absolute value. -/
theorem abs_mul_of_nonneg (ha : 0 ≤ a) : |a * b| = a * |b| := by
  have := mul_le_mul_of_nonneg_left (a := 0) (b := b) (c := a)
  have := mul_le_mul_of_nonneg_left (a := b) (b := 0) (c := a)
  unfold abs
  split <;> split <;> grind

/-- Bounds on absolute values multiply. -/
theorem abs_mul_le (ha : |a| ≤ c) (hb : |b| ≤ d) : |a * b| ≤ c * d := by
  rw [abs_le] at *
  have : 0 ≤ (c - a) * (d - b) := mul_nonneg (by grind) (by grind)
  have : 0 ≤ (c - a) * (d + b) := mul_nonneg (by grind) (by grind)
  have : 0 ≤ (c + a) * (d - b) := mul_nonneg (by grind) (by grind)
  have : 0 ≤ (c + a) * (d + b) := mul_nonneg (by grind) (by grind)
  grind

/-- Numbers that are arbitrarily close are equal. -/
theorem eq_of_forall_abs_sub_le (h : ∀ ε, 0 < ε → |a - b| ≤ c * ε) : a = b := by
  have : |a - b| ≤ 0 := le_of_forall_pos_le_add fun ε hε => by
    by_cases hc : 0 < c
    · exact le_trans (h (ε / c) (div_pos hε hc)) (le_of_eq (by grind))
    · have := h 1 OrderedRing.zero_lt_one
      grind
  grind [abs_le]

/-- Away from zero, inverses are bounded. -/
theorem abs_inv_le (hc : 0 < c) (h : c ≤ |a|) : |a⁻¹| ≤ 1 / c := by
  have hinv : |a⁻¹| = 1 / |a| := by grind [abs, Field.IsOrdered.inv_nonneg_iff (a := a)]
  rw [hinv, div_le_div_iff (by grind) hc]
  grind

end RiskProof
