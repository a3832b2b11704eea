import Formal.Certificate.Arithmetic.Decimal

/-!
# Fixed-point logarithms

A natural number `x` here stands for `x / unit`. Each function rounds in the direction that its name
gives; `Formal.Certificate.Arithmetic.FixedPointLemmas` proves that it does.
-/

namespace RiskProof.FixedPoint

namespace Bare
/-! With this namespace open, arithmetic means the bare operations of `Nat`. The kernel evaluates
those at once, where the usual notation first has instances to unfold. -/
scoped macro_rules | `($a + $b) => `(Nat.add $a $b)
scoped macro_rules | `($a - $b) => `(Nat.sub $a $b)
scoped macro_rules | `($a * $b) => `(Nat.mul $a $b)
scoped macro_rules | `($a / $b) => `(Nat.div $a $b)
scoped macro_rules | `($a ^ $b) => `(Nat.pow $a $b)
end Bare

open Bare

/-- The number that stands for one. -/
def unit : Nat := 10 ^ 24

/-- `(a / b) x`, rounded down. -/
def scaleDown (a b x : Nat) : Nat := a * x / b

/-- `(a / b) x`, rounded up. -/
def scaleUp (a b x : Nat) : Nat := a * x / b + 1

/-- A decimal, rounded down. -/
def down (x : Decimal) : Nat := scaleDown x.digits (10 ^ x.places) unit

/-- A decimal, rounded up. -/
def up (x : Decimal) : Nat := scaleUp x.digits (10 ^ x.places) unit

/-- Twice the first seven terms of `artanh (d / s)`, rounded down. -/
def series (d s : Nat) : Nat :=
  let x := d * d
  let y := s * s
  scaleDown (d * ((((((6930 * x + 8190 * y) * x + 10010 * y ^ 2) * x + 12870 * y ^ 3) * x +
    18018 * y ^ 4) * x + 30030 * y ^ 5) * x + 90090 * y ^ 6)) (45045 * s ^ 13) unit

/-- `log (a / b)` for `b ≤ a ≤ 2 b`, rounded down. -/
def nearDown (a b : Nat) : Nat := series (a - b) (a + b)

/-- `log (a / b)` for `b ≤ a ≤ 2 b`, rounded up. -/
def nearUp (a b : Nat) : Nat :=
  nearDown a b + 1 + scaleUp (3 * (a - b) ^ 15) (20 * (a + b) ^ 15) unit

/-- How often `a / b` must be halved to fall below two. `Nat.log2` is slow in the kernel. -/
def halvings (a b : Nat) : Nat := bif Nat.ble (2 * b) a then (a / b).log2 else 0

/-- `log (a / b)` for `b ≤ a`, rounded down. -/
def logDown (a b : Nat) : Nat := halvings a b * nearDown 2 1 + nearDown a (2 ^ halvings a b * b)

/-- `log (a / b)` for `b ≤ a`, rounded up. -/
def logUp (a b : Nat) : Nat := halvings a b * nearUp 2 1 + nearUp a (2 ^ halvings a b * b)

/-- Whether `k / n ≤ a / b` and `0 < a / b < 1`. -/
def ordered (k n a b : Nat) : Bool := Nat.ble (k * b) (n * a) && Nat.blt 0 a && Nat.blt a b

/-- `n kl (k / n) (a / b)` for `ordered` arguments, rounded down. -/
def divergence (k n a b : Nat) : Nat :=
  (n - k) * logDown ((n - k) * b) (n * (b - a)) - k * logUp (n * a) (k * b)

end RiskProof.FixedPoint
