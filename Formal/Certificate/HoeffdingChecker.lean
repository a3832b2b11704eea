import Formal.Certificate.Basic

/-!
# The Hoeffding checker

A Boolean test of a certificate, in exact arithmetic on natural numbers. It searches for nothing:
a `Witness` supplies two numbers, which are checked and not trusted. Each claim is tested against
the counts alone, so weakening one claim never invalidates another.
`Formal.Certificate.HoeffdingSound` proves that the claims of an accepted certificate are true.
-/

namespace RiskProof.Hoeffding

open Decimal

/-- Hints that let the checker avoid searching. -/
structure Witness where
  /-- An upper bound `r` on the Hoeffding radius. -/
  radius : Decimal
  /-- The least number of errors among the candidates. -/
  fewest : Nat

variable (c : Certificate) (w : Witness)

/-- `m ≥ 1`, `K ≥ 1`, `0 < δ < 1`, and every listed candidate counts towards `K`. -/
def checkParameters : Bool :=
  0 < c.examples && 0 < c.tried && !(c.delta ≤? 0) && !(1 ≤? c.delta) &&
    c.candidates.length ≤ c.tried

/-- `2 K ≤ exp (2 m r²) δ`, which says that `r` is at least the radius. -/
def checkRadius : Bool :=
  2 * c.tried ≤? expDown 160 (2 * c.examples * (w.radius * w.radius)) * c.delta

/-- `fewest` is the least count, and the first count within `m η` of it is the selected one. -/
def checkSelection : Bool :=
  c.candidates.any (·.errors == w.fewest) && c.candidates.all (Nat.ble w.fewest ·.errors) &&
    c.candidates.findIdx? (·.errors ≤? w.fewest + c.examples * c.eta) == some c.selected

/-- The excess risk is at least `2 r + η`, or trivial. -/
def checkExcess : Bool := 2 * w.radius + c.eta ≤? c.excessRisk || 1 ≤? c.excessRisk

/-- Each end of the interval is at least `r` from the error rate, or trivial. -/
def checkInterval (x : Candidate) : Bool :=
  (c.examples * (x.lower + w.radius) ≤? x.errors || x.lower ≤? 0) &&
    (x.errors + c.examples * w.radius ≤? c.examples * x.upper || 1 ≤? x.upper)

/-- A candidate is ruled out only if its error rate is at least `2 r` above the least. -/
def checkContender (x : Candidate) : Bool :=
  x.contender || w.fewest + c.examples * (2 * w.radius) ≤? x.errors

/-- Every claim of the certificate follows from its counts by Hoeffding's inequality. -/
def check : Bool :=
  checkParameters c && checkRadius c w && checkSelection c w && checkExcess c w &&
    c.candidates.all (checkInterval c w) && c.candidates.all (checkContender c w)

end RiskProof.Hoeffding
