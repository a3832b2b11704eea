import Formal.Certificate.Design
import Formal.Certificate.Benchmark.Data
import Formal.Certificate.Benchmark.Test

/-!
# The checker of certificates about a benchmark

It shows that each candidate is at most `gap` ahead of the selected one, by counting or by the test
of a thinned sample. `Formal.Certificate.Benchmark.Sound` proves that the claim then holds.
-/

namespace RiskProof.Benchmark

open Decimal FixedPoint

/-- A number that spares the checker a logarithm for each part. It is checked, and not trusted. -/
structure Witness where
  /-- At least `log (shares / δ)`. -/
  level : Decimal

/-- The terms of a test at this rate, on the examples that are in by this round. -/
def Plan.terms (p : Plan) (rate : Decimal) (round scale : Nat) : Terms :=
  ⟨rate.digits, 10 ^ rate.places, round + 1, p.lastRound + 1, scale⟩

variable (c : Certificate) (w : Witness)

/-- The candidate's grounds show that it is ahead by at most `gap` on each example, on average. -/
def checkCandidate (x : Candidate) : Bool :=
  match x.grounds with
  | .counted lead => lead ≤? c.examples * c.gap
  | .sampled round place scale bins =>
    let rate := c.rates.getD place 0
    place < c.rates.length &&
      (c.terms rate round scale).test (up w.level) (down (rate * (c.examples * c.gap))) bins

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool :=
  0 < c.examples && c.candidates.length == c.tried && c.selected < c.tried &&
    c.shares ≤? expDown 160 w.level * c.delta

/-- The certificate's claim follows from its counts. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.Benchmark
