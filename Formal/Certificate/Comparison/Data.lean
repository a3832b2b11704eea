import Formal.Certificate.Design

/-!
# Certificates against a baseline

A candidate's *gain* is the baseline's risk less its own. The baseline is named before the sample is
seen, so all of `δ` goes to the two ends of `K - 1` gains.
-/

namespace RiskProof.Comparison

/-- The choices that fix the good event, with the baseline. -/
structure Plan extends Design where
  /-- The number `K` of candidates that are tried on the sample, the baseline included. -/
  tried : Nat

/-- Each end of a gain's interval may fail with probability `δ / shares`. -/
def Plan.shares (p : Plan) : Nat := 2 * (p.tried - 1)

/-- What a certificate says of one candidate. The two limits are hints for the checker. -/
structure Candidate where
  /-- A digest of the baseline's losses less its own. -/
  versus : Digest
  /-- A lower bound on one plus its gain. -/
  lower : Decimal
  /-- An upper bound on one plus its gain. -/
  upper : Decimal
  /-- A limit on `(1 + gain) / 2`. -/
  gain : Limit
  /-- A limit on `(1 - gain) / 2`. -/
  loss : Limit

/-- The digests of an evaluation, and the gains claimed from them. -/
structure Certificate extends Plan where
  /-- The number of examples, or their total weight. -/
  examples : Nat
  /-- The listed candidates other than the baseline, in order. -/
  candidates : List Candidate

end RiskProof.Comparison
