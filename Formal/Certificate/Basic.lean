import Formal.Learning.Risk
import Formal.Learning.Selector
import Formal.Certificate.DecimalLemmas

/-!
# Certificates and what they claim

A `Certificate` is data: error counts, and bounds said to follow from them. `Counts` says that the
counts are those of a sample, and `Claims` says that the bounds are true.

The class `H` holds everything that was tried and is fixed before the sample is drawn. The
certificate may list only some of it, and may pick those after looking: `listed i` is the member of
`H` that its `i`-th candidate stands for.
-/

namespace RiskProof

universe u v

/-- What a certificate says of one candidate. -/
structure Candidate where
  /-- Its total loss on the sample: for the zero-one loss, its number of errors. -/
  errors : Nat
  /-- A lower bound on its risk. -/
  lower : Decimal
  /-- An upper bound on its risk. -/
  upper : Decimal
  /-- Whether it may be the best of the listed candidates. -/
  contender : Bool

/-- The counts of an evaluation, and the bounds claimed from them. -/
structure Certificate where
  /-- The sample size `m`. -/
  examples : Nat
  /-- The number `K` of candidates that were tried on the sample. -/
  tried : Nat
  /-- The failure probability `δ`. -/
  delta : Decimal
  /-- The tolerance `η` of the selector. -/
  eta : Decimal
  /-- The position of the selected candidate, from zero. -/
  selected : Nat
  /-- A bound on the gap between the selected candidate's risk and the best. -/
  excessRisk : Decimal
  /-- The listed candidates, in order. -/
  candidates : List Candidate

namespace Certificate

variable {ℝ : Type} [RealField ℝ] {ι : Type u} {Z : Type v} {m : Nat} (c : Certificate)

/-- The certificate reports the true counts of members of `H` on the sample `s`. -/
structure Counts (ℓ : ι → Z → ℝ) (H : List ι) (s : Fin m → Z) (listed : Nat → ι) : Prop where
  /-- The sample has the stated size. -/
  examples : c.examples = m
  /-- Every listed candidate is among those tried. -/
  mem : ∀ i, i < c.candidates.length → listed i ∈ H
  /-- Every listed candidate has the stated total loss. -/
  errors : ∀ i (_ : i < c.candidates.length), ∑ j, ℓ (listed i) (s j) = c.candidates[i].errors

/-- All that the certificate claims, about the true risks `R` and the empirical risks `Rₛ`. -/
structure Claims (R Rₛ : ι → ℝ) (H : List ι) (listed : Nat → ι) : Prop where
  /-- The selected candidate is the one that the selector picks from the list. -/
  selection : ∃ nonempty,
    select (fun i => Rₛ (listed i)) c.eta.toReal (List.range c.candidates.length) nonempty =
      c.selected
  /-- Every risk lies in its interval. -/
  intervals : ∀ i (_ : i < c.candidates.length),
    c.candidates[i].lower.toReal ≤ R (listed i) ∧ R (listed i) ≤ c.candidates[i].upper.toReal
  /-- The selected candidate is within `excessRisk` of every listed candidate, and of every other
  one tried that did no better on the sample than the best listed. -/
  excess : ∀ g ∈ H, (∃ i, i < c.candidates.length ∧ Rₛ (listed i) ≤ Rₛ g) →
    R (listed c.selected) - R g ≤ c.excessRisk.toReal
  /-- Every listed candidate of least risk is a contender. -/
  contenders : ∀ i (_ : i < c.candidates.length),
    (∀ j, j < c.candidates.length → R (listed i) ≤ R (listed j)) → c.candidates[i].contender

/-- If the certificate reports the counts of the sample `s`, then its claims are true. -/
def HoldsOn [MeasurableSpace Z] (ℓ : ι → Z → ℝ) (P : Probability ℝ Z) (H : List ι) (s : Fin m → Z) :
    Prop :=
  ∀ listed, c.Counts ℓ H s listed → c.Claims (risk ℓ P) (empiricalRisk ℓ s) H listed

end Certificate

end RiskProof
