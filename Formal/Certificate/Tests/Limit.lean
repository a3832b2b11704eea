import Formal.Certificate.Tests.Bet
import Formal.Certificate.Tests.Binomial
import Formal.Certificate.Tests.Exact
import Formal.Certificate.Tests.Mean
import Formal.Certificate.Tests.WorstCase

/-!
# Limits

A `Limit` is an upper bound on a mean, with the name of a test that confirms it and the hints that
the test needs. The checker searches for nothing, and trusts no hint.

Every test bounds the same p-value (`Test.pValue_le`). So the test may be picked after looking, and
picking the best costs nothing.
-/

namespace RiskProof

open Decimal FixedPoint

/-- A way of showing that a p-value is small. -/
inductive Test
  /-- Hoeffding's inequality, from the sum. -/
  | hoeffding
  /-- Chernoff's bound, from the sum. -/
  | kl
  /-- A binomial tail, by a continued fraction of `2 depth` steps. For a difference it is the sign
  test. -/
  | binomial (depth : Nat)
  /-- Two binomial tails. `rate` is an upper limit on how often two losses differ. -/
  | twoLimits (depth : Nat) (rate : Decimal)
  /-- The p-value itself, for a difference of right-or-wrong losses. -/
  | exact
  /-- A constant bet. -/
  | bet (stake : Decimal)
  /-- A constant bet, helped by the values from `above` up and those up to `below`. -/
  | blocks (stake : Decimal) (above below : Nat)
  /-- The p-value of the worst sample that fits a histogram. No bin starts below `floor`, and the
  values of a bin that ends above `ceiling` are rounded up. -/
  | worstCase (floor ceiling : Nat)

/-- An upper bound on a mean, and how to confirm it. -/
structure Limit where
  /-- The bound. One needs no test. -/
  bound : Decimal
  /-- The test. -/
  test : Test

/-- Whether `u` is an exact upper limit on the bias of a coin that gave `k` heads in `n` tosses. -/
def coinTest (level depth k n : Nat) (u : Decimal) : Bool :=
  binomialTest level depth k n u.digits (10 ^ u.places)

/-- With `ε = 2 u - 1`, it needs `rate · (2 v - 1) ≤ ε`, so `v` is tested where they are equal. -/
def twoLimitsTest (level depth ones halves zeros : Nat) (rate u : Decimal) : Bool :=
  let ε := 2 * u - 1
  let level := level + logUp 2 1
  1 ≤? 2 * u && (1 ≤? rate || coinTest level depth (ones + zeros) (ones + zeros + halves) rate) &&
    (rate ≤? ε || binomialTest level depth ones (ones + zeros)
      (ε.shift rate.places + rate.shift ε.places) (2 * rate.shift ε.places))

/-- Whether a stake lies strictly between zero and one. -/
def isStake (stake : Decimal) : Bool :=
  Nat.blt 0 stake.digits && Nat.blt stake.digits (10 ^ stake.places)

/-- Whether `m` values with this summary have a p-value of at most `exp (-level)` at `u < 1`. -/
def Test.passes (level : Decimal) (m : Nat) (u : Decimal) : Test → Summary → Bool
  | .hoeffding, summary => hoeffdingTest level summary.most m u
  | .kl, summary => klTest (up level) summary.most m u
  | .binomial depth, .binary _ most => coinTest (up level) depth most m u
  | .binomial depth, .ternary ones _ zeros =>
    1 ≤? 2 * u && coinTest (up level) depth ones (ones + zeros) u
  | .twoLimits depth rate, .ternary ones halves zeros =>
    twoLimitsTest (up level) depth ones halves zeros rate u
  | .exact, .ternary ones halves zeros =>
    exactTest (up level) ones halves zeros u.digits (10 ^ u.places)
  | .bet stake, .moments _ most squares cubes fourths =>
    isStake stake && momentTest level m most squares cubes fourths stake u
  | .bet stake, summary => isStake stake &&
    (odds (summary.asBins m).1 stake.digits (10 ^ stake.places) u).betTest (up level) m
      (summary.asBins m).2
  | .blocks stake above below, summary => isStake stake &&
    (odds (summary.asBins m).1 stake.digits (10 ^ stake.places) u).blockTest (up level) m
      (summary.asBins m).2 above below
  | .worstCase floor ceiling, summary =>
    worstCaseTest (up level) m (summary.asBins m).1 (summary.asBins m).2 floor ceiling u
  | _, _ => false

end RiskProof
