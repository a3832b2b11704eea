import Formal.Certificate.Decimal

/-!
# Certificates as data

A `Certificate` holds counts, and bounds said to follow from them. Its `Plan` is the part that must
be chosen before the sample is seen. `Formal.Certificate.Claims` says what it all means.
-/

namespace RiskProof

/-- The kind of interval. Each lies within the one before. -/
inductive Intervals
  /-- The error rate, give or take `radius m K δ`. -/
  | hoeffding
  /-- The risks within `log (2 K / δ) / m` of the error rate in divergence. -/
  | kl
  /-- Clopper and Pearson's, for losses that are 0 or 1. -/
  | exact

/-- The choices that fix the good event. -/
structure Plan where
  /-- The kind of interval. -/
  intervals : Intervals
  /-- Whether half of `δ` goes to comparing the candidates in pairs. -/
  paired : Bool
  /-- Whether every candidate that was tried is listed. -/
  complete : Bool
  /-- The sample size `m`. -/
  examples : Nat
  /-- The number `K` of candidates that were tried on the sample. -/
  tried : Nat
  /-- The failure probability `δ`. -/
  delta : Decimal

namespace Plan

open Decimal

variable (p : Plan)

/-- Each tail of an interval may fail with probability `δ / intervalShares`. -/
def intervalShares : Nat := (bif p.paired then 4 else 2) * p.tried

/-- How many of the candidates could turn out to be the best of those listed. If all are listed,
it is the best of all, which does not depend on the sample. -/
def anchorCount : Nat := bif p.complete then 1 else p.tried

/-- How many tails one comparison has. -/
def pairTails : Nat := match p.intervals with | .exact => 2 | _ => 1

/-- Each tail of a comparison may fail with probability `δ / pairShares`. -/
def pairShares : Nat := 2 * (p.anchorCount * ((p.tried - 1) * p.pairTails))

/-- `m ≥ 1`, `K ≥ 1`, `0 < δ < 1`, and pairs need `K ≥ 2`. -/
def valid : Bool :=
  0 < p.examples && 0 < p.tried && !(p.delta ≤? 0) && !(1 ≤? p.delta) && (!p.paired || 1 < p.tried)

end Plan

/-- How a candidate compares with the selected one, example by example. `D` is the selected
candidate's loss less this one's. -/
inductive Comparison
  /-- It is the selected one. -/
  | self
  /-- Nothing is reported. -/
  | unknown
  /-- `D` is `1` on `better` examples and `-1` on `worse`. `rate` is no count but a hint, which the
  checker tests: an upper limit on the probability that `D ≠ 0`. -/
  | discordant (better worse : Nat) (rate : Decimal)
  /-- Upper bounds on the sums of `D²`, `1 + D³` and `D⁴`. -/
  | moments (squares cubes fourths : Decimal)

/-- What a certificate says of one candidate. -/
structure Candidate where
  /-- An upper bound on its total loss: for the zero-one loss, its number of errors. -/
  errors : Decimal
  /-- A lower bound on that total, which differs only if the data was rounded. -/
  errorsAtLeast : Decimal
  /-- How it compares with the selected candidate. -/
  versus : Comparison
  /-- A lower bound on its risk. -/
  lower : Decimal
  /-- An upper bound on its risk. -/
  upper : Decimal
  /-- Whether it may be the best of the listed candidates. -/
  contender : Bool

/-- The counts of an evaluation, and the bounds claimed from them. -/
structure Certificate extends Plan where
  /-- The tolerance `η` of the selector. -/
  eta : Decimal
  /-- The position of the selected candidate, from zero. -/
  selected : Nat
  /-- A bound on the gap between the selected candidate's risk and the best. -/
  excessRisk : Decimal
  /-- The listed candidates, in order. -/
  candidates : List Candidate

end RiskProof
