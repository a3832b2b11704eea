import Formal.Certificate.FixedPoint

/-!
# Tests of single bounds

Each test answers one question in a number of steps that hardly depends on the sample size: would
these counts have had probability at most `exp (-level)`, were the truth as high as this bound?
`level` is in fixed point. The modules `MeanTests`, `BinomialTest` and `WealthTest` prove that the
answer `true` is right.
-/

namespace RiskProof.FixedPoint

open Decimal

/-- How far below one a bound must be, unless it is one. See `TooLow`. -/
def margin : Decimal := 1e-30

/-- Whether the bound `u` leaves the margin. -/
def leavesMargin (u : Decimal) : Bool := u ≤? 1 - margin

/-- Hoeffding's test of the bound `u` on a mean of `m` losses: `level ≤ 2 m (u - total / m)²`.
It alone takes `level` as a decimal, since it needs no rounding. -/
def hoeffdingTest (level total : Decimal) (m : Nat) (u : Decimal) : Bool :=
  let gap := m * u - total
  leavesMargin u && !(gap ≤? 0) && m * level ≤? 2 * (gap * gap)

open Bare

/-- Chernoff's test of the bound `u` on a mean of `m` losses: `level ≤ m kl (total / m) u`. -/
def klTest (level : Nat) (total : Decimal) (m : Nat) (u : Decimal) : Bool :=
  let n := m * 10 ^ total.places
  leavesMargin u && ordered total.digits n u.digits (10 ^ u.places) &&
    Nat.ble (level * 10 ^ total.places) (divergence total.digits n u.digits (10 ^ u.places))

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

/-- How many stakes the gambler plays on `m` examples. Smaller ones could not win enough. -/
def stakeCount (m : Nat) : Nat := 2 * m.log2 / 3 - 2 + 1

/-- Bounds, in fixed point, on the sums over the examples of two losses `f` and `g`, and of the
powers of `D = f - g`. -/
structure PowerSums where
  /-- At least the sum of `f`. -/
  first : Nat
  /-- At most the sum of `g`. -/
  second : Nat
  /-- At least the sum of `D²`. -/
  squares : Nat
  /-- At least the sum of `1 + D³`, which is not negative. -/
  cubes : Nat
  /-- At least the sum of `D⁴`. -/
  fourths : Nat

/-- The positive terms of the logarithm of the wealth from the stake `p / q` at the odds `a / b`. -/
def gains (m : Nat) (x : PowerSums) (p q a b : Nat) : Nat :=
  scaleDown p q x.second + scaleDown (p ^ 3) (3 * q ^ 3) (m * unit) +
    m * logDown (q * b) (q * b - p * a)

/-- Its negative terms. -/
def costs (x : PowerSums) (p q : Nat) : Nat :=
  scaleUp p q x.first + scaleUp (p ^ 2) (2 * q ^ 2) x.squares +
    scaleUp (p ^ 3) (3 * q ^ 3) x.cubes +
    scaleUp (p ^ 4) (4 * q ^ 3 * (q - p)) x.fourths

/-- `grain ^ n exp (plus - minus)`, rounded down by compounding `n` times. -/
def growth (n grain plus minus : Nat) : Nat :=
  scaleDown grain (n * unit) (plus + n * unit - minus) ^ n

/-- `f 0 + … + f (n - 1)`. -/
def total : Nat → (Nat → Nat) → Nat
  | 0, _ => 0
  | Nat.succ n, f => f 0 + total n fun i => f (i + 1)

/-- Whether the wealth from the stakes `0.9 · 0.6 ^ g` reaches `exp level` at the odds `a / b`. -/
def wealthTest (level m : Nat) (x : PowerSums) (a b : Nat) (n := 1024) (grain := 16777216) : Bool :=
  Nat.ble a b && Nat.ble (stakeCount m * grain ^ n) (total (stakeCount m) fun g =>
    let p := 9 * 6 ^ g
    let q := 10 * 10 ^ g
    growth n grain (gains m x p q a b) (costs x p q + level))

end RiskProof.FixedPoint
