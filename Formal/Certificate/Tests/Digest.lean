import Formal.Certificate.Tests.Bet

/-!
# Digests

A sample's units may have weights: a cluster weighs as many as its examples, and a row of a group
weighs less the larger the group is. A `Digest` deals the units out to layers of similar weight, and
summarizes each layer. A plain sample has one layer. `DigestSound` gives the meaning.
-/

namespace RiskProof

open Decimal FixedPoint

/-- Some units of a sample, each counted as often as it weighs. -/
structure Layer where
  /-- None weighs more than this. -/
  cap : Nat
  /-- Their total weight. -/
  examples : Nat
  /-- A summary of their values. -/
  summary : Summary

/-- The layer of `n` units that have this summary and all weigh the same. -/
def Layer.each (weight n : Nat) (summary : Summary) : Layer :=
  ⟨weight, Nat.mul weight n, .bins (summary.asBins n).1 <| (summary.asBins n).2.map fun b =>
    ⟨b.low, b.high, Nat.mul weight b.count, Nat.mul weight b.least, Nat.mul weight b.most⟩⟩

/-- What a certificate says of one statistic on the sample. -/
abbrev Digest := List Layer

namespace Digest

/-- The sum of `f` over the layers. -/
def total (f : Layer → Nat) : Digest → Nat
  | [] => 0
  | layer :: rest => Nat.add (f layer) (total f rest)

/-- The total weight. -/
def examples (digest : Digest) : Nat := digest.total (·.examples)

/-- A digest of the values `1 - x`. -/
def mirror (digest : Digest) : Digest :=
  digest.map fun layer => ⟨layer.cap, layer.examples, layer.summary.mirror layer.examples⟩

/-- False if no sample has this digest. -/
def possible (digest : Digest) : Bool :=
  digest.all fun layer => layer.summary.possible layer.examples

/-- False if no sample whose weighted sum lies from `least` to `most` has this digest. -/
def meets : Digest → (least most : Decimal) → Bool
  | [layer], least, most => least ≤? layer.summary.most && layer.summary.least ≤? most
  | digest, least, most =>
    down least ≤ digest.total (up ·.summary.most) && digest.total (down ·.summary.least) ≤ up most

open Bare

/-- Whether betting against `u` multiplies the wealth by at least `exp level`, where `level` is in
fixed point and the stake on each unit is `s * weight / heaviest`. A unit counts as the fraction
`weight / cap` of one that weighs `cap`. -/
def betTest (digest : Digest) (level heaviest : Nat) (s u : Decimal) : Bool :=
  let cost (layer : Layer) :=
    let bins := layer.summary.asBins layer.examples
    sumBins (odds bins.1 (s.digits * layer.cap) (10 ^ s.places * heaviest) u).binCost bins.2
  digest.all (fun layer => Nat.blt 0 layer.cap && Nat.ble layer.cap heaviest) &&
    Nat.ble (level + digest.total fun layer => scaleUp 1 layer.cap (cost layer))
      (digest.total fun layer => scaleDown 1 layer.cap (layer.examples * offset))

end Digest

end RiskProof
