import Formal.Certificate.Comparison.Checker
import Formal.Certificate.Support

/-!
# Comparisons by any criterion, and their checker

A comparison with a baseline by a risk that is no plain mean, such as one less the F1 score.
-/

namespace RiskProof.GeneralComparison

open Decimal

/-- What a certificate says of one candidate. -/
structure Candidate where
  /-- A lower bound on one plus its gain. -/
  lower : Decimal
  /-- An upper bound on one plus its gain. -/
  upper : Decimal
  /-- For a bound on `(1 + gain) / 2`. -/
  gain : Evidence
  /-- For a bound on `(1 - gain) / 2`. -/
  loss : Evidence

/-- The evidence from an evaluation, and the gains claimed from it. -/
structure Certificate extends Comparison.Plan where
  /-- The listed candidates other than the baseline, in order. -/
  candidates : List Candidate

export Comparison (Witness)

variable (c : Certificate) (w : Witness)

/-- The evidence supports its bounds, and the interval follows from those. -/
def checkCandidate (x : Candidate) : Bool :=
  2 * x.gain.bound ≤? x.upper && x.lower + 2 * x.loss.bound ≤? 2 &&
    (c.supports w.level x.gain && c.supports w.level x.loss)

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool := c.valid && c.candidates.length < c.tried && c.affords c.shares w.level

/-- Every claim of the certificate follows from its evidence. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.GeneralComparison
