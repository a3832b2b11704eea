import Formal.Real.Log
import Formal.Certificate.Arithmetic.Decimal

/-!
# Decimals as real numbers

Decimal arithmetic is exact, and `expDown` is a lower bound on `exp`.
-/

namespace RiskProof.Decimal

variable {ℝ : Type} [RealField ℝ] {x y : Decimal}

/-- The real number that a decimal denotes. -/
def toReal (x : Decimal) : ℝ := x.digits / 10 ^ x.places

private theorem ten_pow_pos (n : Nat) : (0 : ℝ) < 10 ^ n := pow_pos (by grind) n

private theorem natCast_ten_pow (n : Nat) : ((10 ^ n : Nat) : ℝ) = 10 ^ n := by
  rw [natCast_pow, ← ofNat_eq_natCast]

/-- Appending `n` zeros multiplies by `10 ^ n`. -/
theorem natCast_shift (n : Nat) : (x.shift n : ℝ) = x.digits * 10 ^ n := by
  rw [← natCast_ten_pow, ← natCast_mul]
  rfl

/-- Decimals are nonnegative. -/
theorem toReal_nonneg (x : Decimal) : (0 : ℝ) ≤ x.toReal :=
  div_nonneg natCast_nonneg (ten_pow_pos _)

/-- A natural number keeps its value as a decimal. -/
theorem toReal_natCast (n : Nat) : ((n : Decimal).toReal : ℝ) = n := by
  show (n : ℝ) / 10 ^ 0 = n
  grind

/-- A numeral keeps its value as a decimal. -/
theorem toReal_ofNat (n : Nat) :
    ((no_index (OfNat.ofNat n : Decimal)).toReal : ℝ) = OfNat.ofNat n :=
  (toReal_natCast n).trans (ofNat_eq_natCast n).symm

/-- Decimals add as their values do. -/
theorem toReal_add : ((x + y).toReal : ℝ) = x.toReal + y.toReal := by
  show ((x.shift y.places + y.shift x.places : Nat) : ℝ) / 10 ^ (x.places + y.places) = _
  have := ten_pow_pos (ℝ := ℝ) x.places
  have := ten_pow_pos (ℝ := ℝ) y.places
  rw [natCast_add, natCast_shift, natCast_shift, pow_add, toReal, toReal]
  grind

/-- The value of a sum is the sum of the values. -/
theorem toReal_sum (l : List Decimal) :
    ((Decimal.sum l).toReal : ℝ) = (l.map toReal).sum := by
  induction l with
  | nil => exact toReal_ofNat 0
  | cons x l ih => rw [Decimal.sum, toReal_add, ih, List.map_cons, List.sum_cons]

/-- Decimals multiply as their values do. -/
theorem toReal_mul : ((x * y).toReal : ℝ) = x.toReal * y.toReal := by
  show ((x.digits * y.digits : Nat) : ℝ) / 10 ^ (x.places + y.places) = _
  rw [natCast_mul, pow_add, toReal, toReal]
  grind

/-- The test `≤?` decides the order of the values. -/
theorem ble_iff (ℝ : Type) [RealField ℝ] : (x ≤? y) = true ↔ (x.toReal : ℝ) ≤ y.toReal := by
  rw [toReal, toReal, div_le_div_iff (ten_pow_pos _) (ten_pow_pos _), ← natCast_shift,
    ← natCast_shift, natCast_le, ble, Nat.ble_eq]

/-- A difference is exact, or else zero. -/
theorem toReal_sub (ℝ : Type) [RealField ℝ] (x y : Decimal) :
    ((x - y).toReal : ℝ) = x.toReal - y.toReal ∨
      ((x - y).toReal : ℝ) = 0 ∧ (x.toReal : ℝ) ≤ y.toReal := by
  have value : ((x - y).toReal : ℝ) =
      (x.shift y.places - y.shift x.places : Nat) / 10 ^ (x.places + y.places) := rfl
  obtain h | h := Nat.le_total (y.shift x.places) (x.shift y.places)
  · left
    rw [value, natCast_sub h, natCast_shift, natCast_shift, pow_add, toReal, toReal,
      div_sub_div (ten_pow_pos _) (ten_pow_pos _)]
  · refine .inr ⟨?_, (ble_iff ℝ).1 (Nat.ble_eq ▸ h)⟩
    rw [value, Nat.sub_eq_zero_of_le h, natCast_zero, div_eq_mul_inv, zero_mul]

/-- A decimal as a quotient of natural numbers. -/
theorem toReal_eq_div (x : Decimal) : (x.toReal : ℝ) = x.digits / (10 ^ x.places : Nat) := by
  rw [natCast_ten_pow, toReal]

/-- A difference that does not stop at zero is exact. -/
theorem toReal_sub_of_le (h : (y.toReal : ℝ) ≤ x.toReal) :
    ((x - y).toReal : ℝ) = x.toReal - y.toReal := by
  algebra [toReal_sub ℝ x y, h]

/-- One half is a decimal. -/
theorem toReal_half : ((0.5 : Decimal).toReal : ℝ) = 1 / 2 := by
  show ((5 : Nat) : ℝ) / 10 ^ 1 = 1 / 2
  grind

/-- Moving the decimal point gives the digits. -/
theorem toReal_mul_pow (x : Decimal) : (x.toReal : ℝ) * (10 ^ x.places : Nat) = x.digits := by
  rw [toReal_eq_div, div_mul_natCast (Nat.pow_pos (by decide))]

/-- A positive decimal has positive digits. -/
theorem digits_pos (h : (0 : ℝ) < x.toReal) : 0 < x.digits :=
  pos_of_le_natCast (mul_pos h (natCast_pos (Nat.pow_pos (by decide)))) (le_of_eq x.toReal_mul_pow)

/-- The logarithm of a decimal, from those of two natural numbers. -/
theorem log_toReal (h : 0 < x.digits) :
    log (x.toReal : ℝ) = log (x.digits : ℝ) - log ((10 ^ x.places : Nat) : ℝ) := by
  rw [toReal_eq_div, log_div (natCast_pos h) (natCast_pos (Nat.pow_pos (by decide)))]

/-- A decimal below one has no digit before the point. -/
theorem digits_lt_of_toReal_lt_one (h : (x.toReal : ℝ) < 1) : x.digits < 10 ^ x.places := by
  rwa [toReal_eq_div, div_lt_iff (natCast_pos (Nat.pow_pos (by decide))), one_mul, ← Std.not_le,
    natCast_le, Nat.not_le] at h

/-- The number halfway from `x / y` to one, as a quotient of natural numbers. -/
theorem shift_add_div (pos : (0 : ℝ) < y.toReal) :
    ((x.shift y.places + y.shift x.places : Nat) / (2 * y.shift x.places : Nat) : ℝ) =
      (x.toReal / y.toReal + 1) / 2 := by
  have digits : (y.digits : ℝ) ≠ 0 := fun zero => by rw [toReal, zero] at pos; algebra [pos]
  simp only [natCast_add, natCast_mul, natCast_shift, toReal, div_div_right, ← div_div_left]
  algebra [digits, ne_of_gt (ten_pow_pos (ℝ := ℝ) x.places)]

/-- `squareDown` is at most the square. -/
theorem toReal_squareDown_le (x : Decimal) : (x.squareDown.toReal : ℝ) ≤ x.toReal ^ 2 := by
  rw [pow_two, ← toReal_mul, ← ble_iff, ble, Nat.ble_eq]
  show x.digits ^ 2 * 10 ^ 100 / 10 ^ (2 * x.places) * 10 ^ (x.places + x.places) ≤
    x.digits * x.digits * 10 ^ 100
  rw [Nat.two_mul, Nat.pow_two]
  exact Nat.div_mul_le_self ..

/-- `expDown` is at most `exp`. -/
theorem toReal_expDown_le (n : Nat) (x : Decimal) : ((expDown n x).toReal : ℝ) ≤ exp x.toReal := by
  induction n generalizing x with
  | zero => rw [expDown, toReal_add, toReal_ofNat]; exact one_add_le_exp _
  | succ n ih =>
    calc ((expDown (n + 1) x).toReal : ℝ)
        ≤ (expDown n (0.5 * x)).toReal ^ 2 := toReal_squareDown_le _
      _ ≤ exp (0.5 * x).toReal ^ 2 := sq_le_sq (toReal_nonneg _) (ih _)
      _ = exp x.toReal := by
        rw [pow_two, ← exp_add, toReal_mul, toReal_half]
        congr 1
        grind

end RiskProof.Decimal
