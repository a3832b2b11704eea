import Formal.Certificate.Requirements.Data

/-!
# The checker of requirements

It confirms both limits of each row, and compares them with the target. A pass takes one share of
`δ` however many requirements there are. Only a failure cuts that share into one for each.
`Formal.Certificate.Requirements.Sound` proves that the verdicts are then right.
-/

namespace RiskProof.Requirements

open Decimal

/-- A list that spares the checker a count for each candidate. It is checked, and not trusted. -/
structure Witness where
  /-- The numbers of shares that the candidates have. -/
  rounds : List Nat

/-- Whether a bound on the quantity is at most the target. -/
def Requirement.isMet (r : Requirement) (above : Evidence) : Bool :=
  above.bound * r.denominator ≤? r.numerator

/-- Whether a bound on one less the quantity puts it above the target. -/
def Requirement.isMissed (r : Requirement) (below : Evidence) : Bool :=
  !(r.denominator ≤? below.bound * r.denominator + r.numerator)

/-- Whether the evidence puts the quantity on the side of the target that the verdict says. -/
def Row.decides (row : Row) (r : Requirement) : Bool :=
  match row.verdict with
  | .passed => r.isMet row.above
  | .failed => r.isMissed row.below
  | .undecided => true

/-- The requirement would pass at the upper limit of a quantile, and fail short of the lower. -/
def Plan.checkCuts (p : Plan) (r : Requirement) (row : Row) : Bool :=
  let d := p.design r
  (row.upperCut.all fun cut => r.isMet cut.evidence && d.supports (d.level p.tried) cut.evidence) &&
    row.lowerCut.all fun cut =>
      r.isMissed cut.evidence && d.supports (d.level (p.tried * p.count)) cut.evidence

/-- The evidence supports its bounds, and those give the row's limits and its verdict. -/
def Plan.checkRow (p : Plan) (shares : Nat) (r : Requirement) (row : Row) : Bool :=
  let d := p.design r
  row.decides r && row.above.bound ≤? row.upper && row.lower + row.below.bound ≤? 1 &&
    d.supports (d.level shares) row.above && d.supports (d.level (p.tried * p.count)) row.below &&
    p.checkCuts r row

/-- There are candidates and requirements, and each has a valid design and a target. -/
def Plan.valid (p : Plan) : Bool :=
  0 < p.tried && 0 < p.count && p.requirements.all fun r => (p.design r).valid && 0 < r.denominator

variable (c : Certificate) (w : Witness)

/-- The rows are right, and the verdict follows from theirs. -/
def checkCandidate (x : Candidate) : Bool :=
  x.shares ∈ w.rounds && x.rows.length = c.count &&
    (c.requirements.zip x.rows).all (fun (r, row) => c.checkRow x.shares r row) &&
    match x.verdict with
    | .passed => x.rows.all (·.verdict = .passed)
    | .failed => c.procedure = .gate && x.rows.any (·.verdict = .failed)
    | .undecided => true

/-- Whether a candidate passed in an earlier round than the one with so many shares. -/
def Candidate.passedBefore (shares : Nat) (x : Candidate) : Bool :=
  x.verdict = .passed && shares < x.shares

/-- A round has a share for each candidate. Holm's procedure leaves out those that have passed. -/
def checkRound (shares : Nat) : Bool :=
  match c.procedure with
  | .gate => c.tried ≤ shares
  | .holm => c.tried ≤ shares + c.candidates.countP (·.passedBefore shares)

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool := c.valid && c.candidates.length ≤ c.tried && w.rounds.all (checkRound c)

/-- Every claim of the certificate follows from its evidence. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.Requirements
