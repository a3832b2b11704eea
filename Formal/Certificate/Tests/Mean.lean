import Formal.Certificate.Arithmetic.FixedPoint

/-!
# Tests from the sum alone

Hoeffding's and Chernoff's tests of a bound `u` on a mean. `MeanSound` proves that each accepts only
if the p-value is at most `exp (-level)`.
-/

namespace RiskProof.FixedPoint

open Decimal

/-- Hoeffding's test of the bound `u` on a mean of `m` losses: `level ≤ 2 m (u - total / m)²`.
It takes `level` as a decimal, since it needs no rounding. -/
def hoeffdingTest (level total : Decimal) (m : Nat) (u : Decimal) : Bool :=
  let gap := m * u - total
  !(gap ≤? 0) && m * level ≤? 2 * (gap * gap)

open Bare

/-- Chernoff's test of the bound `u` on a mean of `m` losses: `level ≤ m kl (total / m) u`. -/
def klTest (level : Nat) (total : Decimal) (m : Nat) (u : Decimal) : Bool :=
  let n := m * 10 ^ total.places
  ordered total.digits n u.digits (10 ^ u.places) &&
    Nat.ble (level * 10 ^ total.places) (divergence total.digits n u.digits (10 ^ u.places))

end RiskProof.FixedPoint
