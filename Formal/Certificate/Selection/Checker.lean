import Formal.Certificate.Selection.Data

/-!
# The checker

A Boolean test of a certificate, in arithmetic on natural numbers. It confirms each limit from its
digest, and then compares the claims with the limits. So a claim may always be weakened.
`Formal.Certificate.Selection.Sound` proves that the claims of an accepted certificate are true.
-/

namespace RiskProof.Selection

open Decimal

/-- Numbers that spare the checker a search. They are checked, and not trusted. -/
structure Witness where
  /-- At least `log (intervalShares / δ)`. -/
  level : Decimal
  /-- At least `log (pairShares / δ)`, if the plan is paired. -/
  pairLevel : Decimal
  /-- The least `errors` of any candidate. -/
  fewest : Decimal
  /-- A limit on some candidate's risk. -/
  bestUpper : Decimal
  /-- The `errorsAtLeast` of the selected candidate. -/
  selectedAtLeast : Decimal
  /-- Its `errors`. -/
  selectedErrors : Decimal
  /-- A limit on its risk. -/
  selectedUpper : Decimal
  /-- A limit on one less the risk of an unlisted candidate. -/
  unlisted : Limit

variable (c : Certificate) (w : Witness) (x : Candidate)

/-! ### One candidate -/

/-- Each digest is possible, and fits the totals if it covers the whole sample. Where the selected
candidate alone errs, it errs, and where the other alone errs, it does not. -/
def consistent : Bool :=
  let m := c.examples
  c.admits m x.losses && c.admits m x.versus &&
    (Nat.blt x.losses.examples m || x.losses.meets x.errorsAtLeast x.errors) &&
    (Nat.blt x.versus.examples m || x.versus.meets (0.5 * (m + w.selectedAtLeast - x.errors))
      (0.5 * (m + w.selectedErrors - x.errorsAtLeast))) &&
    match x.versus with
    | [⟨_, _, .ternary ones _ zeros⟩] => ones ≤? w.selectedErrors && w.selectedAtLeast + zeros ≤? m
    | _ => true

/-- Each limit follows from its digest. -/
def checkLimits : Bool :=
  c.confirms w.level x.losses x.risk && c.confirms w.level x.losses.mirror x.success &&
    (!c.paired || c.confirms w.pairLevel x.versus x.lead)

/-- Its risk is above another candidate's. -/
def outclassed : Bool := !(1 ≤? w.bestUpper + x.success.bound)

/-- Example by example, it does worse than the selected candidate. -/
def beaten : Bool := c.paired && !x.isSelected && 2 * x.lead.bound ≤? 1

/-- By the intervals, whatever has this limit on its success leads by at most `excessRisk`. -/
def near (success : Limit) : Bool := w.selectedUpper + success.bound ≤? 1 + c.excessRisk

/-- It leads the selected candidate by at most `excessRisk`. -/
def close : Bool := near c w x.success || c.paired && 2 * x.lead.bound ≤? 1 + c.excessRisk

/-- The interval holds, and the candidate is ruled out, unless it is a contender and close. -/
def checkClaims : Bool :=
  x.risk.bound ≤? x.upper && x.lower + x.success.bound ≤? 1 &&
    (outclassed w x || beaten c x || x.contender && (x.isSelected || close c w x))

/-- All the tests of one candidate. -/
def checkCandidate : Bool := consistent c w x && checkClaims c w x && checkLimits c w x

/-! ### The certificate as a whole -/

/-- `fewest` is the least total, and the first total within `m η` of it is the selected one. -/
def checkSelection : Bool :=
  c.candidates.any (·.errors ≤? w.fewest) && c.candidates.all (w.fewest ≤? ·.errors) &&
    c.candidates.findIdx? (·.errors ≤? w.fewest + c.examples * c.eta) == some c.selected

/-- The witness describes the selected candidate, which alone is marked as such. -/
def checkSelected : Bool :=
  !(c.candidates.eraseIdx c.selected).any (·.isSelected) && c.candidates[c.selected]?.any fun x =>
    x.isSelected && x.risk.bound ≤? w.selectedUpper &&
      x.errorsAtLeast ≤? w.selectedAtLeast && w.selectedErrors ≤? x.errors

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool :=
  c.valid && 0 < c.examples && c.candidates.length ≤ c.tried &&
    c.affords c.intervalShares w.level &&
    (!c.paired || c.affords c.pairShares w.pairLevel) &&
    c.candidates.any (·.risk.bound ≤? w.bestUpper) && checkSelection c w && checkSelected c w &&
    c.unlisted.all fun digest =>
      c.confirms w.level digest.mirror w.unlisted && near c w w.unlisted

/-- Every claim of the certificate follows from its digests. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.Selection
