import Formal.Certificate.Comparison.Data

/-!
# The checker of comparisons

It confirms both limits of each gain, and compares the claims with them.
`Formal.Certificate.Comparison.Sound` proves that the claims of an accepted certificate are true.
-/

namespace RiskProof.Comparison

open Decimal

/-- A number that spares the checker a logarithm for each part. It is checked, and not trusted. -/
structure Witness where
  /-- At least `log (shares / δ)`. -/
  level : Decimal

variable (c : Certificate) (w : Witness)

/-- The limits follow from the digest, and the interval from the limits. -/
def checkCandidate (x : Candidate) : Bool :=
  c.admits c.examples x.versus && 2 * x.gain.bound ≤? x.upper && x.lower + 2 * x.loss.bound ≤? 2 &&
    c.confirms w.level x.versus x.gain && c.confirms w.level x.versus.mirror x.loss

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool := c.valid && c.candidates.length < c.tried && c.affords c.shares w.level

/-- Every claim of the certificate follows from its digests. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.Comparison
