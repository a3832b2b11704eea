import Formal.Certificate.Tests.Summary

/-!
# Certificates about a fixed benchmark

The losses of `K` candidates on `N` examples are fixed, and nothing is assumed of them. Each example
draws a round, independently and uniformly. A certificate claims that no candidate's mean loss on
all `N` is more than `gap` below that of the selected one, although few of the losses were seen.

The claim is false only if it is false of the best candidate. So `δ` is shared among the `K - 1`
differences from that one, and among the rates.
-/

namespace RiskProof.Benchmark

/-- The choices that fix the good event. -/
structure Plan where
  /-- The number `N` of examples. -/
  examples : Nat
  /-- The number `K` of candidates. -/
  tried : Nat
  /-- The failure probability `δ`. -/
  delta : Decimal
  /-- The rounds are `0, …, lastRound`, and are equally likely. -/
  lastRound : Nat
  /-- The rates at which a thinned sample may be tested. -/
  rates : List Decimal

/-- Each difference at each rate may fail with probability `δ / shares`. -/
def Plan.shares (p : Plan) : Nat := max (p.tried - 1) 1 * p.rates.length

/-- What is known of the selected candidate's loss less another's. -/
inductive Grounds
  /-- Its sum over all the examples is at most `lead`, whatever the unseen losses are. -/
  | counted (lead : Decimal)
  /-- A histogram of it, as `(1 + D) / 2` in units of `1 / scale`, on the examples that are in by
  this round. `place` is a hint: which of the plan's rates to test it at. -/
  | sampled (round place scale : Nat) (bins : List Bin)

/-- What a certificate says of one candidate. -/
structure Candidate where
  /-- Why it is not far ahead of the selected one. -/
  grounds : Grounds

/-- What a race on a benchmark saw, and the gap claimed from that. -/
structure Certificate extends Plan where
  /-- The place of the selected candidate. -/
  selected : Nat
  /-- How far its mean loss may be above the least. -/
  gap : Decimal
  /-- Every candidate, in order. -/
  candidates : List Candidate

end RiskProof.Benchmark
