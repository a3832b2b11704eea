import Formal.Certificate.Arithmetic.Decimal

/-!
# Certificates for thresholds

A scorer gives each example a natural number, and a threshold *flags* the examples whose scores
reach it. Scores on another scale go through an increasing map that is fixed beforehand: the package
numbers the floating-point values in order, so nothing is rounded.

Each requirement is tested by a walk over the thresholds, as in `Formal.Concentration.Fallback`.
-/

namespace RiskProof.Thresholds

/-- A metric of a binary classifier. Each is `w · hits / (w · hits + misses)`. -/
inductive Metric
  /-- The share of the flagged examples that are positive. -/
  | precision
  /-- The share of the positive examples that are flagged. -/
  | recall
  /-- The share of the negative examples that are not flagged. -/
  | specificity
  /-- The share of all examples that are classed rightly. -/
  | accuracy
  /-- The harmonic mean of precision and recall. -/
  | f1

namespace Metric

/-- Whether an example counts against the metric. -/
def isMiss (flagged positive : Bool) : Metric → Bool
  | precision | specificity => flagged && !positive
  | recall => !flagged && positive
  | accuracy | f1 => !(flagged == positive)

/-- Whether an example counts for the metric. -/
def isHit (flagged positive : Bool) : Metric → Bool
  | precision | recall | f1 => flagged && positive
  | specificity => !flagged && !positive
  | accuracy => flagged == positive

/-- The weight `w` of a hit. -/
def hitWeight : Metric → Nat
  | f1 => 2
  | precision | recall | specificity | accuracy => 1

/-- Where the threshold `t ≤ top` comes in the walk, and also which threshold comes at the place
`t`. The walk goes from strict to lenient, except for recall, which is best at the lenient end. -/
def place (top t : Nat) : Metric → Nat
  | recall => t
  | precision | specificity | accuracy | f1 => Nat.sub top t

end Metric

/-- A threshold that gets a part of `δ`. -/
structure Anchor where
  /-- The threshold. -/
  threshold : Nat
  /-- Its part is in proportion to this. -/
  weight : Nat

/-- That a metric is at least a target. A monotone metric needs only one anchor, where its walk
starts, and so has no correction. -/
structure Requirement where
  /-- The metric. -/
  metric : Metric
  /-- The least that it may be. -/
  target : Decimal
  /-- The thresholds at which a run of tests can start. -/
  anchors : List Anchor

/-- The choices that fix the good event. -/
structure Plan where
  /-- The failure probability `δ`. -/
  delta : Decimal
  /-- The number of scorers that are tried on the sample. -/
  tried : Nat
  /-- The thresholds are the numbers from zero to this. -/
  top : Nat
  /-- What a threshold must meet. -/
  requirements : List Requirement

/-- Each scorer has a walk for each requirement, and a walk may fail with probability
`δ / shares`. -/
def Plan.shares (p : Plan) : Nat := p.tried * p.requirements.length

/-- The sample's confusion matrix at one threshold. -/
structure Cut where
  /-- The threshold. -/
  threshold : Nat
  /-- How many examples are flagged and positive. -/
  truePositives : Nat
  /-- How many are flagged and negative. -/
  falsePositives : Nat
  /-- How many are positive and not flagged. -/
  falseNegatives : Nat
  /-- How many are negative and not flagged. -/
  trueNegatives : Nat

/-- The thresholds between two cuts, with both ends. One test covers them all. -/
structure Stretch where
  /-- The lenient end. -/
  low : Cut
  /-- The strict end. -/
  high : Cut

/-- The claim that all the thresholds from `low` to `high` meet every requirement. -/
structure Range where
  /-- The most lenient of them. -/
  low : Nat
  /-- The strictest of them. -/
  high : Nat
  /-- For each requirement, stretches that lead through them, in the order of its walk. -/
  runs : List (List Stretch)

/-- What a certificate says of one scorer. -/
structure Candidate where
  /-- The threshold to use, if any passed. Any rule may pick it. -/
  chosen : Option Nat
  /-- The thresholds that passed. -/
  passed : List Range

/-- The counts of an evaluation, and the thresholds that are claimed to pass. -/
structure Certificate extends Plan where
  /-- The listed scorers, in order. -/
  candidates : List Candidate

end RiskProof.Thresholds
