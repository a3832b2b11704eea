import Formal.Certificate.Arithmetic.FixedPoint

/-!
# The binomial test

Whether a binomial tail is at most `exp (-level)`, in a number of steps that hardly depends on the
number of tosses. `level` is in fixed point. `BinomialSound` proves that the answer `true` is right.
-/

namespace RiskProof.FixedPoint

open Bare

/-- The continued fraction for `b · shortfall (r + 1) / shortfall r` at the bias `a / b`, cut off
after `depth` steps. It is a lower bound if `depth` is even, and an upper bound if it is odd. -/
def fraction (k n a b : Nat) : (depth r : Nat) → Nat
  | 0, _ => 0
  | Nat.succ depth, r =>
    (r + 1) * (k - r) * ((b - a) * b) /
      (n * a - k * b + (r + 1) * (2 * b - a) + fraction k n a b depth (r + 1)) +
        Nat.mod (depth + 1) 2

/-- Twice the lower estimate `5 n / (60 n² + 2)` of Stirling's remainder, rounded down. -/
def remainder (n : Nat) : Nat := scaleDown (10 * n) (60 * n ^ 2 + 2) unit

/-- The test of `binomialTest` for `0 < k`. `6.283183` is just below `2 π`. -/
def stirlingTest (level depth k n a b : Nat) : Bool :=
  let top := 6283183 * k * (n * a - k * b + fraction k n a b (2 * depth) 0) ^ 2
  let bottom := 1000000 * n * (n - k) * a ^ 2
  Nat.blt 0 k && Nat.ble bottom top &&
    Nat.ble (2 * level + scaleUp 1 (6 * n) unit)
      (2 * divergence k n a b + remainder k + remainder (n - k) + logDown top bottom)

/-- Whether at most `k` heads in `n` tosses of bias `a / b` has probability at most `exp (-level)`.
Chernoff's bound is tried first: it is cheaper, and exact for `k = 0`. The bias is scaled so that
the continued fraction has digits to work with. -/
def binomialTest (level depth k n a b : Nat) : Bool :=
  let a := a * 1000000000000
  let b := b * 1000000000000
  Nat.blt 0 n && ordered k n a b &&
    (Nat.ble level (divergence k n a b) || stirlingTest level depth k n a b)

end RiskProof.FixedPoint
