import Formal.Certificate.Data
import Formal.Certificate.Tests

/-!
# The checker

A Boolean test of a certificate, in arithmetic on natural numbers. It searches for nothing: a
`Witness` supplies a few numbers, which are checked and not trusted. Wherever one claim is used as a
short cut to another, a test of the counts stands behind it, so weakening a claim never invalidates
the rest. `Formal.Certificate.Sound` proves that the claims of an accepted certificate are true.
-/

namespace RiskProof

open Decimal FixedPoint

/-- Hints that let the checker avoid searching. -/
structure Witness where
  /-- At least `log (intervalShares / δ)`. -/
  level : Decimal
  /-- At least `log (pairShares / δ)`, if the plan is paired. -/
  pairLevel : Decimal
  /-- Half the number of steps to take in each continued fraction. -/
  depth : Nat
  /-- The least `errors` of any candidate. -/
  fewest : Decimal
  /-- An upper bound on the risk of a candidate with that many. -/
  bestUpper : Decimal
  /-- The `errors` of the selected candidate. -/
  selectedErrors : Decimal
  /-- An upper bound on its risk. -/
  selectedUpper : Decimal

namespace Checker

variable (c : Certificate) (w : Witness) (x : Candidate)

/-! ### One candidate -/

/-- A total loss of at most `total` shows that the risk is below `u`. -/
def below (total u : Decimal) : Bool :=
  match c.intervals with
  | .hoeffding => hoeffdingTest w.level total c.examples u
  | .kl => klTest (up w.level) total c.examples u
  | .exact =>
    binomialTest (up w.level) w.depth (total.digits / 10 ^ total.places) c.examples u.digits
      (10 ^ u.places)

/-- `u` is an upper bound on the risk of whatever has a total loss of at most `total`. -/
def isUpper (total u : Decimal) : Bool := 1 ≤? u || below c w total u

/-- The candidate's risk is above `t`: its successes show that their rate is below `1 - t`. -/
def above (t : Decimal) : Bool := below c w (c.examples - x.errorsAtLeast) (1 - t)

/-- Both ends of the interval hold. -/
def checkInterval : Bool := (x.lower ≤? 0 || above c w x x.lower) && isUpper c w x.errors x.upper

/-- The sums that the test of wealth needs. -/
def powerSums (squares cubes fourths : Decimal) : PowerSums :=
  ⟨up w.selectedErrors, down x.errorsAtLeast, up squares, up cubes, up fourths⟩

/-- The comparison shows that the selected candidate has a lower risk than this one. -/
def beaten : Bool :=
  c.paired && match c.intervals, x.versus with
  | .exact, .discordant better worse _ =>
    binomialTest (up w.pairLevel) w.depth better (better + worse) 1 2
  | .kl, .moments squares cubes fourths =>
    wealthTest (up w.pairLevel) c.examples (powerSums w x squares cubes fourths) 0 1
  | _, _ => false

/-- The comparison shows that the selected candidate's risk is within `excessRisk` of this one's.
For counts, that needs `rate · (2 π - 1) ≤ excessRisk`, so `π` is tested where they are equal. -/
def closeInPairs : Bool :=
  let ε := c.excessRisk
  c.paired && match c.intervals, x.versus with
  | .exact, .discordant better worse rate =>
    (1 ≤? rate || binomialTest (up w.pairLevel) w.depth (better + worse) c.examples rate.digits
      (10 ^ rate.places)) &&
    (rate ≤? ε || binomialTest (up w.pairLevel) w.depth better (better + worse)
      (ε.shift rate.places + rate.shift ε.places) (2 * rate.shift ε.places))
  | .kl, .moments squares cubes fourths =>
    wealthTest (up w.pairLevel) c.examples (powerSums w x squares cubes fourths) ε.digits
      (10 ^ ε.places)
  | _, _ => false

/-- The candidate cannot be the best. -/
def ruledOut : Bool := !(x.lower ≤? w.bestUpper) || beaten c w x || above c w x w.bestUpper

/-- The selected candidate's risk is within `excessRisk` of this one's. -/
def close : Bool :=
  w.selectedUpper ≤? c.excessRisk + x.lower || closeInPairs c w x ||
    above c w x (w.selectedUpper - c.excessRisk)

/-- Whether this is marked as the selected candidate. -/
def isSelected : Bool := x.versus matches .self

/-- The interval holds, and the candidate is ruled out, unless it is a contender and close. -/
def checkCandidate : Bool :=
  checkInterval c w x && (x.contender && (isSelected x || close c w x) || ruledOut c w x)

/-! ### The certificate as a whole -/

/-- `exp level ≥ shares / δ`. -/
def checkLevel (level : Decimal) (shares : Nat) : Bool := shares ≤? expDown 160 level * c.delta

/-- `fewest` is the least total, and the first total within `m η` of it is the selected one. -/
def checkSelection : Bool :=
  c.candidates.any (·.errors ≤? w.fewest) && c.candidates.all (w.fewest ≤? ·.errors) &&
    c.candidates.findIdx? (·.errors ≤? w.fewest + c.examples * c.eta) == some c.selected

/-- The witness describes the selected candidate, which alone is marked as such. If it is the only
one listed of several tried, the gap must cover the others. -/
def checkSelected : Bool :=
  !(c.candidates.eraseIdx c.selected).any isSelected && c.candidates[c.selected]?.any fun x =>
    isSelected x && x.errors ≤? w.selectedErrors &&
      (c.complete || c.candidates.length != 1 || close c w x)

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool :=
  c.valid && c.candidates.length ≤ c.tried &&
    checkLevel c w.level c.intervalShares && (!c.paired || checkLevel c w.pairLevel c.pairShares) &&
    isUpper c w w.fewest w.bestUpper && isUpper c w w.selectedErrors w.selectedUpper &&
    checkSelection c w && checkSelected c w

/-- Every claim of the certificate follows from its counts. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, Bool.true_and]
  clear split
  induction parts with
  | nil => rfl
  | cons part parts ih => rw [List.flatten_cons, List.all_append, each.1, ih each.2]; rfl

end Checker

end RiskProof
