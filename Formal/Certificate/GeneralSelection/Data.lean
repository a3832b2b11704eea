import Formal.Certificate.Selection.Checker
import Formal.Certificate.Support

/-!
# Selections by any criterion, and their checker

The best of `K` by a risk that is no plain mean, such as one less the F1 score. The claims are those
of any selection, and follow from the bounds in the same way (`Certificate.outline`). Only the
evidence differs.
-/

namespace RiskProof.GeneralSelection

/-- What a certificate says of one candidate. -/
structure Candidate where
  /-- Its observed risk, by which one is selected. It is above one if it has none. -/
  observed : Decimal
  /-- A lower bound on its risk. -/
  lower : Decimal
  /-- An upper bound on its risk. -/
  upper : Decimal
  /-- Whether it is the selected candidate. -/
  isSelected : Bool
  /-- Whether it may be the best of the listed candidates. -/
  contender : Bool
  /-- For a bound on its risk. -/
  risk : Evidence
  /-- For a bound on one less its risk. -/
  success : Evidence
  /-- For a bound on `(1 + lead) / 2`, where its lead is the selected one's risk less its own. -/
  lead : Evidence

/-- The evidence from an evaluation, and the bounds claimed from it. -/
structure Certificate extends Selection.Plan where
  /-- The tolerance `η` of the selector. -/
  eta : Decimal
  /-- The position of the selected candidate, from zero. -/
  selected : Nat
  /-- A bound on the gap between the selected candidate's risk and the best. -/
  excessRisk : Decimal
  /-- The listed candidates, in order. -/
  candidates : List Candidate

/-- Its claims and bounds, without their evidence. -/
def Candidate.outline (x : Candidate) : Selection.Candidate :=
  ⟨x.observed, x.observed, [], [], x.lower, x.upper, x.isSelected, x.contender,
    x.risk.outline, x.success.outline, x.lead.outline⟩

/-- Its plan, claims and bounds, as a selection on one example's worth of observed risks. -/
def Certificate.outline (c : Certificate) : Selection.Certificate :=
  ⟨c.toPlan, 1, c.eta, c.selected, c.excessRisk, c.candidates.map (·.outline), none⟩

export Selection (Witness)

variable (c : Certificate) (w : Witness)

/-- The claims follow from the bounds, and the evidence supports those. -/
def checkCandidate (x : Candidate) : Bool :=
  Selection.checkClaims c.outline w x.outline &&
    (c.supports w.level x.risk && c.supports w.level x.success) &&
    (!c.paired || c.supports w.pairLevel x.lead)

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool := Selection.checkHeader c.outline w

/-- Every claim of the certificate follows from its evidence. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.GeneralSelection
