import Formal.Certificate.Tests.Summary

/-!
# Tests by betting

A gambler stakes a fraction of their wealth on each value being below `u`. `betTest` bounds their
wealth from a histogram, and `momentTest` from four power sums. `blockTest` adds what two blocks of
outlying values win back. The work does not grow with the sample. `BetSound` and `BlockSound` prove
that each accepts only if the p-value is at most `exp (-level)`.
-/

namespace RiskProof.FixedPoint

open Decimal

/-- Whether the stake `s` on each difference `2 x - 1` wins `exp level`, by Taylor's polynomial for
the logarithm. Both sides are multiplied by `12 (1 - s)`. -/
def momentTest (level : Decimal) (m : Nat) (most squares cubes fourths s u : Decimal) : Bool :=
  let fair := 1 - s * (2 * u - 1)
  let gain : Decimal := ⟨logDown (10 ^ fair.places) fair.digits, 24⟩
  1 ≤? 2 * u &&
    (1 - s) * (12 * level + s * (24 * most + s * (6 * squares + 4 * s * cubes))) +
      3 * (s * s) * (s * s) * fourths ≤? (1 - s) * (m * (12 * gain + s * (12 + 4 * s * s)))

open Bare

/-- The number 100, which keeps logarithms positive. -/
def offset : Nat := 10 ^ 26

/-- `100 - log (a / b)`, rounded up. -/
def negLog (a b : Nat) : Nat := bif Nat.ble b a then offset - logDown a b else offset + logUp b a

/-- The odds of a bet, in whole numbers. -/
structure Odds where
  /-- The value that stands for one. -/
  scale : Nat
  /-- The payout at that value. -/
  base : Nat
  /-- How much more is paid for each unit less. -/
  slope : Nat
  /-- The payout that leaves the wealth as it was. -/
  fair : Nat

/-- The odds of the stake `s = p / q` against `u`. A value `x` pays
`1 - s + s (1 - x) / (1 - u)`. -/
def odds (scale p q : Nat) (u : Decimal) : Odds :=
  let room := (10 ^ u.places - u.digits) * scale
  ⟨scale, (q - p) * room, p * 10 ^ u.places, q * room⟩

namespace Odds

variable (o : Odds)

/-- What the value `v` pays. -/
def payout (v : Nat) : Nat := o.base + o.slope * (o.scale - v)

/-- The cost of the value `v`, plus `offset`, rounded up. -/
def cost (v : Nat) : Nat := negLog (o.payout v) o.fair

/-- The same for a bin, by the chord between its ends. If they are equal, the kernel meets the same
term again and works it out once. -/
def binCost : Bin → Nat
  | ⟨low, high, count, _, most⟩ =>
    count * o.cost low + scaleUp (most - count * low) (high - low) (o.cost high - o.cost low)

/-- Whether the bet on `m` values in these bins wins `exp level`. -/
def betTest (level m : Nat) (bins : List Bin) : Bool :=
  Nat.ble (level + sumBins o.binCost bins) (m * offset)

end Odds

/-- At most `10⁶ / h²`, where `h` is the most that `j` successes and any number of failures can
weigh, at odds of `a` to `b`. It is Stirling's formula at the peak; `6.283183` is just below
`2 π`. -/
def spread (j a b : Nat) : Nat :=
  let i := j * b / a
  1000000 + (6283183 * (i * j) / (i + j) - 1000000)

/-- Whether the bet wins `exp level` with the help of two blocks: the values from `above` up, with
the added one, and those up to `below`. Their tilted entries are `a` and `-b` over `high * low`. -/
def Odds.blockTest (o : Odds) (level m : Nat) (bins : List Bin) (above below : Nat) : Bool :=
  let n := sumBins (fun bin => bif Nat.ble above bin.low then bin.count else 0) bins
  let k := sumBins (fun bin => bif Nat.ble bin.high below then bin.count else 0) bins
  let high := o.payout above
  let low := o.payout below
  let a := (o.fair - high) * low
  let b := (low - o.fair) * high
  let first := spread (k - 1) a b
  let least := first - (first - spread n b a)
  Nat.ble above o.scale && Nat.ble below o.scale && Nat.blt high o.fair && Nat.blt o.fair low &&
    Nat.blt 0 k && Nat.ble
      (2 * (level + sumBins o.binCost bins + o.cost o.scale) +
        negLog ((a + b) ^ 2 * least) ((high * low) ^ 2 * 1000000))
      ((2 * m + 3) * offset)

end RiskProof.FixedPoint
