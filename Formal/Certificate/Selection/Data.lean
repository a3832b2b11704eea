import Formal.Certificate.Design

/-!
# Certificates for the best of `K`

A `Certificate` holds summaries of a sample, and bounds said to follow from them. Its `Plan` is the
part that must be chosen before the sample is seen. `Formal.Certificate.Selection.Claims` says what
it all means.
-/

namespace RiskProof.Selection

/-- The choices that fix the good event. No method is among them. -/
structure Plan extends Design where
  /-- Whether half of `δ` goes to comparing the candidates in pairs. -/
  paired : Bool
  /-- Whether every candidate that is tried will be listed. -/
  complete : Bool
  /-- The number `K` of candidates that are tried on the sample. -/
  tried : Nat

namespace Plan

variable (p : Plan)

/-- Each end of an interval may fail with probability `δ / intervalShares`. -/
def intervalShares : Nat := (bif p.paired then 4 else 2) * p.tried

/-- How many of the candidates could turn out to be the best of those listed. If all are listed,
it is the best of all, which does not depend on the sample. -/
def anchorCount : Nat := bif p.complete then 1 else p.tried

/-- Each comparison may fail with probability `δ / pairShares`. -/
def pairShares : Nat := 2 * (p.anchorCount * (p.tried - 1))

/-- The design is valid, `K ≥ 1`, and pairs need `K ≥ 2`. -/
def valid : Bool := p.toDesign.valid && 0 < p.tried && (!p.paired || 1 < p.tried)

end Plan

/-- What a certificate says of one candidate. The three limits are hints for the checker. -/
structure Candidate where
  /-- A lower bound on its total loss. -/
  errorsAtLeast : Decimal
  /-- An upper bound on that total, which differs only if the data was rounded. -/
  errors : Decimal
  /-- A digest of its losses. -/
  losses : Digest
  /-- A digest of the selected candidate's losses less its own. -/
  versus : Digest
  /-- A lower bound on its risk. -/
  lower : Decimal
  /-- An upper bound on its risk. -/
  upper : Decimal
  /-- Whether it is the selected candidate. -/
  isSelected : Bool
  /-- Whether it may be the best of the listed candidates. -/
  contender : Bool
  /-- A limit on its risk. -/
  risk : Limit
  /-- A limit on one less its risk. -/
  success : Limit
  /-- A limit on `(1 + lead) / 2`, where its lead is the selected candidate's risk less its own. -/
  lead : Limit

/-- The summaries of an evaluation, and the bounds claimed from them. -/
structure Certificate extends Plan where
  /-- The number of examples, or their total weight. -/
  examples : Nat
  /-- The tolerance `η` of the selector. -/
  eta : Decimal
  /-- The position of the selected candidate, from zero. -/
  selected : Nat
  /-- A bound on the gap between the selected candidate's risk and the best. -/
  excessRisk : Decimal
  /-- The listed candidates, in order. -/
  candidates : List Candidate
  /-- The gap also covers any candidate, listed or not, whose losses have this digest. -/
  unlisted : Option Digest

end RiskProof.Selection
