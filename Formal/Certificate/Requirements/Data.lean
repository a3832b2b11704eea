import Formal.Certificate.Support

/-!
# Certificates of requirements

A *requirement* says that a quantity, such as a mean loss or a gap to a baseline, is at most a
target. Each has a sample and a sampling of its own, so a requirement in each of several groups is
just several requirements. A candidate's *verdict* says whether it meets them all.
-/

namespace RiskProof.Requirements

/-- A quantity must be at most `numerator / denominator`. -/
structure Requirement where
  /-- How the examples on which it is measured are drawn. -/
  sampling : Sampling
  /-- Of the target. -/
  numerator : Nat
  /-- Of the target. -/
  denominator : Nat

/-- How `δ` is shared among the candidates. -/
inductive Procedure
  /-- Equally. A candidate may pass or fail. -/
  | gate
  /-- By Holm's procedure, in which those that pass leave their shares to the rest. None fails. -/
  | holm
  deriving DecidableEq

/-- The choices that fix the good event. -/
structure Plan where
  /-- The failure probability `δ`. -/
  delta : Decimal
  /-- The number `K` of candidates that are tried. A baseline is not among them. -/
  tried : Nat
  /-- How they share `δ`. -/
  procedure : Procedure
  /-- What each must meet. -/
  requirements : List Requirement

/-- The number `R` of requirements. -/
abbrev Plan.count (p : Plan) : Nat := p.requirements.length

/-- The design under which a requirement is tested. -/
def Plan.design (p : Plan) (r : Requirement) : Design := ⟨r.sampling, p.delta⟩

/-- What is claimed of one requirement, or of them all. -/
inductive Verdict
  /-- It is met. -/
  | passed
  /-- It is not met. -/
  | failed
  /-- Nothing is claimed. -/
  | undecided
  deriving DecidableEq

/-- A limit on a quantile. A requirement on a quantile is one on the share of the results that lie
beyond some value, and a limit is a value at which the verdict is clear. -/
structure Cut where
  /-- The limit, among the possible results. They are numbered from the best. -/
  value : Nat
  /-- For a bound on the share of the results that lie outside the limit. -/
  evidence : Evidence

/-- What a certificate says of one candidate and one requirement. -/
structure Row where
  /-- On which side of the target the evidence puts the quantity. -/
  verdict : Verdict
  /-- A lower limit on the quantity. -/
  lower : Decimal
  /-- An upper limit on the quantity. -/
  upper : Decimal
  /-- For a bound on the quantity. -/
  above : Evidence
  /-- For a bound on one less the quantity. -/
  below : Evidence
  /-- An upper limit on the quantile, if the requirement is on one. -/
  upperCut : Option Cut := none
  /-- A lower limit on it. -/
  lowerCut : Option Cut := none

/-- What a certificate says of one candidate. -/
structure Candidate where
  /-- Whether it meets every requirement. -/
  verdict : Verdict
  /-- Its upper limits are at the level `δ / shares`. Only Holm's procedure takes fewer than `K`. -/
  shares : Nat
  /-- One for each requirement, in order. -/
  rows : List Row

/-- The evidence from an evaluation, and the verdicts claimed from it. -/
structure Certificate extends Plan where
  /-- The listed candidates, in order. -/
  candidates : List Candidate

end RiskProof.Requirements
