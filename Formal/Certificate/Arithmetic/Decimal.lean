/-!
# Decimals

Nonnegative decimal numbers as pairs of natural numbers, with exact arithmetic that the kernel
evaluates quickly. A literal such as `0.05` denotes one.
`Formal.Certificate.Arithmetic.DecimalLemmas` relates them to the reals.
-/

namespace RiskProof

/-- The number `digits / 10 ^ places`. -/
structure Decimal where
  /-- The digits, without the decimal point. -/
  digits : Nat
  /-- How many digits follow the decimal point. -/
  places : Nat

namespace Decimal

/-- A natural number as a decimal. -/
@[coe] def ofNat (n : Nat) : Decimal := ⟨n, 0⟩

/-- Natural numbers cast to decimals. -/
instance : NatCast Decimal := ⟨ofNat⟩

/-- A whole numeral denotes a decimal. -/
instance (n : Nat) : OfNat Decimal n := ⟨ofNat n⟩

/-- A literal such as `0.05` denotes a decimal, exactly. -/
instance : OfScientific Decimal where
  ofScientific digits negative exponent :=
    bif negative then ⟨digits, exponent⟩ else ⟨digits * 10 ^ exponent, 0⟩

/-- The digits of `x` after `n` zeros are appended. -/
def shift (x : Decimal) (n : Nat) : Nat := Nat.mul x.digits (Nat.pow 10 n)

/-- Addition is exact. -/
instance : Add Decimal :=
  ⟨fun x y => ⟨Nat.add (x.shift y.places) (y.shift x.places), Nat.add x.places y.places⟩⟩

/-- Subtraction stops at zero, as it does on `Nat`. -/
instance : Sub Decimal :=
  ⟨fun x y => ⟨Nat.sub (x.shift y.places) (y.shift x.places), Nat.add x.places y.places⟩⟩

/-- Multiplication is exact. -/
instance : Mul Decimal := ⟨fun x y => ⟨Nat.mul x.digits y.digits, Nat.add x.places y.places⟩⟩

/-- The test `x ≤ y`. -/
def ble (x y : Decimal) : Bool := Nat.ble (x.shift y.places) (y.shift x.places)

@[inherit_doc] scoped infix:50 " ≤? " => ble

/-- The sum of some decimals. -/
protected def sum : List Decimal → Decimal
  | [] => 0
  | x :: rest => x + Decimal.sum rest

/-- The square, rounded down to 100 places. -/
def squareDown (x : Decimal) : Decimal := ⟨x.digits ^ 2 * 10 ^ 100 / 10 ^ (2 * x.places), 100⟩

/-- A lower bound on `exp x`: `(1 + x / 2 ^ n) ^ 2 ^ n`, by `n` squarings that round down. Its
relative error is about `x² / 2 ^ (n + 1)`. -/
def expDown : Nat → Decimal → Decimal
  | 0, x => 1 + x
  | n + 1, x => (expDown n (0.5 * x)).squareDown

end Decimal

end RiskProof
