import Formal.Real.Power
import Formal.Certificate.Arithmetic.DecimalLemmas

/-!
# Fractions

Exact signed arithmetic for the ends of an interval. Nothing is reduced to lowest terms, since the
kernel pays by the step and not by the digit.
-/

namespace RiskProof.Numeric

variable {ℝ : Type} [RealField ℝ]

/-- The number `num / den`. -/
structure Fraction where
  /-- The numerator. -/
  num : Int
  /-- The denominator. -/
  den : Nat
  /-- The denominator is positive. -/
  den_pos : 0 < den := by decide

namespace Fraction

/-- An integer as a fraction. -/
def ofInt (n : Int) : Fraction := { num := n, den := 1 }

/-- A decimal as a fraction. -/
def ofDecimal (x : Decimal) : Fraction := ⟨x.digits, 10 ^ x.places, Nat.pow_pos (by decide)⟩

/-- The negative. -/
instance : Neg Fraction := ⟨fun p => ⟨-p.num, p.den, p.den_pos⟩⟩

/-- The sum. -/
instance : Add Fraction :=
  ⟨fun p q => ⟨p.num * q.den + q.num * p.den, p.den * q.den, Nat.mul_pos p.den_pos q.den_pos⟩⟩

/-- The product. -/
instance : Mul Fraction :=
  ⟨fun p q => ⟨p.num * q.num, p.den * q.den, Nat.mul_pos p.den_pos q.den_pos⟩⟩

/-- A power. -/
def pow (p : Fraction) (n : Nat) : Fraction := ⟨p.num ^ n, p.den ^ n, Nat.pow_pos p.den_pos⟩

/-- The reciprocal of a positive fraction. -/
def inv (p : Fraction) : Fraction := ⟨p.den, p.num.toNat - 1 + 1, Nat.succ_pos _⟩

/-- The test `0 < p`. -/
def positive (p : Fraction) : Bool := 0 < p.num

/-- The test `p < q`. -/
def blt (p q : Fraction) : Bool := (q + -p).positive

/-- The test `p ≤ q`. -/
def ble (p q : Fraction) : Bool := !q.blt p

/-- The real number that a fraction denotes. -/
def toReal (p : Fraction) : ℝ := p.num / p.den

variable {p q : Fraction}

private theorem den_ne_zero (p : Fraction) : (p.den : ℝ) ≠ 0 := ne_of_gt (natCast_pos p.den_pos)

/-- An integer keeps its value as a fraction. -/
theorem toReal_ofInt (n : Int) : ((ofInt n).toReal : ℝ) = n := by
  simp only [ofInt, toReal, natCast_one]
  algebra

/-- A decimal keeps its value as a fraction. -/
theorem toReal_ofDecimal (x : Decimal) : ((ofDecimal x).toReal : ℝ) = x.toReal := by
  rw [x.toReal_eq_div, toReal, ofDecimal, intCast_natCast]

/-- Negation is exact. -/
theorem toReal_neg : ((-p).toReal : ℝ) = -p.toReal := by
  show ((-p.num : Int) / p.den : ℝ) = -(p.num / p.den)
  simp only [intCast_neg, div_eq_mul_inv, neg_mul]

/-- Addition is exact. -/
theorem toReal_add : ((p + q).toReal : ℝ) = p.toReal + q.toReal := by
  show ((p.num * q.den + q.num * p.den : Int) / (p.den * q.den : Nat) : ℝ) = _
  simp only [toReal, intCast_add, intCast_mul, intCast_natCast, natCast_mul]
  algebra [den_ne_zero (ℝ := ℝ) p, den_ne_zero (ℝ := ℝ) q]

/-- Multiplication is exact. -/
theorem toReal_mul : ((p * q).toReal : ℝ) = p.toReal * q.toReal := by
  show ((p.num * q.num : Int) / (p.den * q.den : Nat) : ℝ) = _
  simp only [toReal, intCast_mul, natCast_mul]
  algebra

/-- Powers are exact. -/
theorem toReal_pow (n : Nat) : ((p.pow n).toReal : ℝ) = p.toReal ^ n := by
  simp only [toReal, pow, intCast_pow, natCast_pow, div_pow]

/-- `positive` decides the sign. -/
theorem positive_iff (ℝ : Type) [RealField ℝ] : p.positive ↔ (0 : ℝ) < p.toReal := by
  rw [toReal, lt_div_iff (natCast_pos p.den_pos), zero_mul, positive, decide_eq_true_eq,
    ← intCast_zero (α := ℝ), ← Std.not_le (α := ℝ), intCast_le, Int.not_le]

/-- `blt` decides the strict order. -/
theorem blt_iff (ℝ : Type) [RealField ℝ] : p.blt q ↔ (p.toReal : ℝ) < q.toReal := by
  rw [blt, positive_iff ℝ, toReal_add, toReal_neg, ← sub_eq_add_neg, sub_pos_iff]

/-- `ble` decides the order. -/
theorem ble_iff (ℝ : Type) [RealField ℝ] : p.ble q ↔ (p.toReal : ℝ) ≤ q.toReal := by
  rw [← Std.not_lt, ← blt_iff, ble, Bool.not_eq_true', Bool.not_eq_true]

/-- A positive fraction is a quotient of positive natural numbers. -/
theorem toReal_of_positive (h : p.positive) :
    0 < p.num.toNat ∧ (p.toReal : ℝ) = p.num.toNat / p.den := by
  have pos : 0 < p.num := of_decide_eq_true h
  exact ⟨by omega, by rw [← intCast_natCast p.num.toNat, Int.toNat_of_nonneg (by omega), toReal]⟩

/-- The reciprocal of a positive fraction is exact. -/
theorem toReal_inv (h : p.positive) : (p.inv.toReal : ℝ) = 1 / p.toReal := by
  obtain ⟨pos, value⟩ := toReal_of_positive (ℝ := ℝ) h
  rw [value, div_div_right, one_mul]
  simp only [toReal, inv, Nat.sub_add_cancel pos, intCast_natCast]

end Fraction

end RiskProof.Numeric
