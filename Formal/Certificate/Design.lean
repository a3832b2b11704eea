import Formal.Certificate.Tests.Digest
import Formal.Certificate.Tests.Limit

/-!
# Designs

What every kind of certificate fixes before the sample is seen, and the tests that every kind uses.
A kind picks the statistics and draws claims from their limits. The sampling picks the test.
`Formal.Certificate.Evidence` proves that a confirmed limit holds.
-/

namespace RiskProof

open Decimal FixedPoint

/-- One of the bets that are fixed beforehand. -/
structure Stake where
  /-- The fraction of the wealth that is staked on the heaviest unit. -/
  size : Decimal
  /-- The part of a statistic's share of `δ` that it gets. -/
  share : Decimal

/-- How the examples are drawn. -/
inductive Sampling
  /-- A fixed number of independent draws from one law. -/
  | independent
  /-- Independent units of any laws and of fixed weights up to `heaviest`, as in groups.
  Risks are weighted means. -/
  | weighted (stakes : List Stake) (heaviest : Nat)
  /-- Independent draws from one law, of which any first few may be used. Unless `pool` is zero, it
  is the number of draws, and the duel on them all gets the part `share`. -/
  | anytime (stakes : List Stake) (pool : Nat) (share : Decimal)
  /-- A fixed number of independent clusters, whose sizes are random but at most `cap`. Each weighs
  as much as its size, so risks are per example. -/
  | sized (cap : Nat)
  /-- Such clusters, of which any first few may be used. -/
  | sizedAnytime (stakes : List Stake) (cap : Nat)
  /-- Units that are dealt in turn into so many independent blocks. The test sees the blocks'
  means, which need not have one law. -/
  | blocks (count : Nat)

/-- How the sample is drawn, and how often a guarantee may fail. -/
structure Design where
  /-- How the examples are drawn. -/
  sampling : Sampling
  /-- The failure probability `δ`. -/
  delta : Decimal

/-- How far below one a limit must be, unless it is one. See `IID.atLeast_lt_pValue`. -/
def margin : Decimal := 1e-30

/-- `level - log share`, rounded up: the level for the part `share` of a failure probability. -/
def Decimal.raised (level share : Decimal) : Decimal :=
  ⟨Nat.add (up level) (logUp (10 ^ share.places) share.digits), 24⟩

/-- Whether a number is above zero and at most one. -/
def isShare (x : Decimal) : Bool := Nat.blt 0 x.digits && Nat.ble x.digits (10 ^ x.places)

/-- The stakes lie strictly between zero and one, and the shares add up to at most one. A cap
is positive. -/
def Sampling.valid : Sampling → Bool
  | .independent | .blocks _ => true
  | .weighted stakes _ => stakes.all (isStake ·.size) && Decimal.sum (stakes.map (·.share)) ≤? 1
  | .anytime stakes _ share =>
    stakes.all (isStake ·.size) && Decimal.sum (stakes.map (·.share)) + share ≤? 1
  | .sized cap => Nat.blt 0 cap
  | .sizedAnytime stakes cap =>
    stakes.all (isStake ·.size) && Decimal.sum (stakes.map (·.share)) ≤? 1 && Nat.blt 0 cap

/-- Whether a test of Gaffke's p-value confirms the limit. -/
def Limit.byDuel (limit : Limit) (level : Decimal) : Digest → Bool
  | [layer] =>
    Nat.blt 0 layer.examples && limit.test.passes level layer.examples limit.bound layer.summary
  | _ => false

/-- Whether the limit names one of these stakes, and that bet confirms it. -/
def Limit.byStake (limit : Limit) (level : Decimal) (digest : Digest) (stakes : List Stake)
    (heaviest : Nat) : Bool :=
  match limit.test with
  | .bet size => stakes.any fun stake => size ≤? stake.size && stake.size ≤? size &&
    isShare stake.share &&
    digest.betTest (up (level.raised stake.share)) heaviest stake.size limit.bound
  | _ => false

/-- Whether the test of a ratio confirms the limit. Its p-value is bounded by a bet, whose stake may
be picked after looking. -/
def Limit.byRatio (limit : Limit) (level : Decimal) (digest : Digest) (cap : Nat) : Bool :=
  match limit.test with
  | .bet stake => isStake stake && digest.betTest (up level) cap stake limit.bound
  | _ => false

namespace Design

variable (d : Design)

/-- `0 < δ < 1`, and the sampling is valid. -/
def valid : Bool := !(d.delta ≤? 0) && !(1 ≤? d.delta) && d.sampling.valid

/-- Whether `exp (-level)` is at most one of so many equal shares of `δ`. -/
def affords (shares : Nat) (level : Decimal) : Bool :=
  0 < shares && shares ≤? expDown 160 level * d.delta

/-- `log (shares / δ)`, rounded up. It is quicker than `affords`, and good to eight digits. -/
def level (shares : Nat) : Decimal := ⟨logUp (shares * 10 ^ d.delta.places) d.delta.digits, 24⟩

/-- Whether a statistic with this digest has this upper limit, at the level `exp (-level)`. -/
def confirms (level : Decimal) (digest : Digest) (limit : Limit) : Bool :=
  1 ≤? limit.bound || limit.bound + margin ≤? 1 && match d.sampling with
    | .independent | .blocks _ => limit.byDuel level digest
    | .weighted stakes heaviest => limit.byStake level digest stakes heaviest
    | .anytime stakes pool share => limit.byStake level digest stakes 1 ||
      Nat.beq digest.examples pool && isShare share && limit.byDuel (level.raised share) digest
    | .sized cap => limit.byRatio level digest cap
    | .sizedAnytime stakes cap => limit.byStake level digest stakes cap

/-- False if no sample of this size has the digest. Only at any time may it cover fewer. -/
def admits (examples : Nat) (digest : Digest) : Bool :=
  digest.possible && match d.sampling with
    | .anytime .. | .sizedAnytime .. => Nat.ble digest.examples examples
    | _ => Nat.beq digest.examples examples

end Design

/-- A long list can be checked in parts, each as a theorem of its own. -/
theorem all_of_parts {α : Type} {test : α → Bool} {parts : List (List α)}
    (each : parts.foldr (fun part rest => part.all test = true ∧ rest) True) :
    parts.flatten.all test := by
  induction parts with
  | nil => rfl
  | cons part parts ih => rw [List.flatten_cons, List.all_append, each.1, ih each.2]; rfl

end RiskProof
