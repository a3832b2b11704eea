import Formal.Certificate.Design
import Formal.Certificate.Thresholds.Data

/-!
# The checker of thresholds

It follows each run from its start, and tests each stretch once, by a binomial tail: with the worst
counts of any of its thresholds, at the least weight that any of them is handed.
`Formal.Certificate.Thresholds.Sound` proves that the claims of an accepted certificate are true.
-/

namespace RiskProof.Thresholds

open Decimal FixedPoint

/-- A hint for the checker. It is not trusted. -/
structure Witness where
  /-- The depth of the continued fraction for a binomial tail. -/
  depth : Nat

namespace Stretch

/-- No threshold of the stretch has more misses. -/
def misses (x : Stretch) : Metric → Nat
  | .precision | .specificity => x.low.falsePositives
  | .recall => x.high.falseNegatives
  | .accuracy | .f1 => x.low.falsePositives + x.high.falseNegatives

/-- No threshold of the stretch has fewer hits. -/
def hits (x : Stretch) : Metric → Nat
  | .precision | .recall | .f1 => x.high.truePositives
  | .specificity => x.low.trueNegatives
  | .accuracy => x.high.truePositives + x.low.trueNegatives

end Stretch

/-- Where a walk enters the thresholds from `low` to `high`, and where it leaves them. -/
def Metric.places (top low high : Nat) : Metric → Nat × Nat
  | .recall => (low, high)
  | _ => (top - high, top - low)

/-- The weight of the anchors whose thresholds pass a test. -/
def weightOf (test : Nat → Bool) : List Anchor → Nat
  | [] => 0
  | ⟨threshold, weight⟩ :: rest =>
    Nat.add (bif test threshold then weight else 0) (weightOf test rest)

namespace Requirement

variable (r : Requirement)

/-- The metric meets its target when at most `allowed / outOf` of the examples that count are
misses. -/
def allowed : Nat := r.metric.hitWeight * (10 ^ r.target.places - r.target.digits)

@[inherit_doc allowed] def outOf : Nat := r.allowed + r.target.digits

/-- The weight of all the anchors. -/
def weight : Nat := weightOf (fun _ => true) r.anchors

/-- The weight of the anchors that come before the place `k`. -/
def weightBefore (top k : Nat) : Nat :=
  weightOf (fun t => Nat.ble (Nat.add (r.metric.place top t) 1) k) r.anchors

/-- The target lies strictly between zero and one, and some anchor has weight. -/
def valid : Bool := isStake r.target && Nat.blt 0 r.weight

end Requirement

variable (p : Plan) (w : Witness) (r : Requirement)

/-- Whether the stretch's worst counts pass, at the part `carried / r.weight` of a share of `δ`. -/
def checkStretch (carried : Nat) (x : Stretch) : Bool :=
  let part := p.delta.digits * carried
  let whole := 10 ^ p.delta.places * p.shares * r.weight
  Nat.blt 0 part && Nat.ble part whole && binomialTest (logUp whole part) w.depth
    (x.misses r.metric) (x.misses r.metric + x.hits r.metric) r.allowed r.outOf

/-- Whether the stretches cover the places from `next` to `last`, and pass with the weight since
the place `start`. -/
def checkWalk (start last : Nat) : (next : Nat) → List Stretch → Bool
  | next, [] => Nat.blt last next
  | next, x :: rest =>
    let places := r.metric.places p.top x.low.threshold x.high.threshold
    Nat.ble x.low.threshold x.high.threshold && Nat.ble x.high.threshold p.top &&
      Nat.ble places.1 next &&
      checkStretch p w r (r.weightBefore p.top (next + 1) - r.weightBefore p.top start) x &&
      checkWalk start last (places.2 + 1) rest

/-- Whether a run starts no later than the range, and passes all the way through it. -/
def checkRun (range : Range) : List Stretch → Bool
  | [] => false
  | x :: rest =>
    let start := (r.metric.places p.top x.low.threshold x.high.threshold).1
    let places := r.metric.places p.top range.low range.high
    Nat.ble start places.1 && checkWalk p w r start places.2 start (x :: rest)

/-- Whether each requirement has a run through the range. -/
def checkRange (range : Range) : Bool :=
  Nat.ble range.high p.top && Nat.beq p.requirements.length range.runs.length &&
    (p.requirements.zip range.runs).all fun (r, run) => checkRun p w r range run

variable (c : Certificate) (w : Witness)

/-- Every range of the scorer follows from its counts, and one of them has the chosen threshold. -/
def checkCandidate (x : Candidate) : Bool :=
  x.passed.all (checkRange c.toPlan w) &&
    x.chosen.all fun t => x.passed.any fun range => Nat.ble range.low t && Nat.ble t range.high

/-- The plan is valid. Every kind's header takes a witness, though this one needs none. -/
def checkHeader (_ : Witness) : Bool :=
  Design.valid ⟨.independent, c.delta⟩ && Nat.blt 0 c.shares && c.requirements.all (·.valid) &&
    Nat.ble c.candidates.length c.tried

/-- Every claim of the certificate follows from its counts. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.Thresholds
