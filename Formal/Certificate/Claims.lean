import Formal.Concentration.Discordant
import Formal.Learning.Risk
import Formal.Learning.Selector
import Formal.Certificate.Data
import Formal.Certificate.DecimalLemmas

/-!
# What a certificate claims

`Counts` says that a certificate's counts are those of a sample, and `Claims` says that its bounds
are true.

The class `H` holds everything that was tried and is fixed before the sample is drawn. The
certificate may list only some of it, and may pick those after looking: `listed i` is the member of
`H` that its `i`-th candidate stands for.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {ι : Type u} {Z : Type v} {m : Nat}

/-- The comparison is true of the selected candidate's loss `f` and another's loss `g` on `s`. -/
def Comparison.Describes (f g : Z → ℝ) (s : Fin m → Z) : Comparison → Prop
  | self | unknown => True
  | discordant better worse _ =>
    countOnly (0 < f ·) (0 < g ·) s = better ∧ countOnly (0 < g ·) (0 < f ·) s = worse
  | moments squares cubes fourths =>
    ∑ i, (f (s i) - g (s i)) ^ 2 ≤ squares.toReal ∧
    m + ∑ i, (f (s i) - g (s i)) ^ 3 ≤ cubes.toReal ∧
    ∑ i, (f (s i) - g (s i)) ^ 4 ≤ fourths.toReal

/-- The plan suits the loss `f`: its values lie in `[0, 1]`, and are 0 or 1 for exact intervals. -/
structure Plan.Admits [MeasurableSpace Z] (p : Plan) (f : Z → ℝ) : Prop where
  /-- The loss is measurable, with values in `[0, 1]`. -/
  unit : MeasurableIn 0 1 f
  /-- Exact intervals need a loss of 0 or 1. -/
  binary : p.intervals = .exact → ∀ z, f z = 0 ∨ f z = 1

namespace Certificate

variable (c : Certificate)

/-- The certificate reports the true counts of members of `H` on the sample `s`. -/
structure Counts (ℓ : ι → Z → ℝ) (H : List ι) (s : Fin m → Z) (listed : Nat → ι) : Prop where
  /-- The sample has the stated size. -/
  examples : c.examples = m
  /-- Every listed candidate is among those tried. -/
  mem : ∀ i, i < c.candidates.length → listed i ∈ H
  /-- A complete certificate lists all that were tried. -/
  complete : c.complete → ∀ h ∈ H, ∃ i, i < c.candidates.length ∧ listed i = h
  /-- Every listed candidate's total loss is as stated. -/
  errors : ∀ i (_ : i < c.candidates.length),
    c.candidates[i].errorsAtLeast.toReal ≤ ∑ j, ℓ (listed i) (s j) ∧
      ∑ j, ℓ (listed i) (s j) ≤ c.candidates[i].errors.toReal
  /-- So is its comparison with the selected one. -/
  versus : ∀ i (_ : i < c.candidates.length),
    c.candidates[i].versus.Describes (ℓ (listed c.selected)) (ℓ (listed i)) s

/-- The error rate that the certificate reports for its `i`-th candidate. -/
def rate (i : Nat) : ℝ := ((c.candidates.map Candidate.errors).getD i 0).toReal / c.examples

/-- The `i`-th candidate has the least risk of those listed. -/
def IsBest (R : ι → ℝ) (listed : Nat → ι) (i : Nat) : Prop :=
  ∀ j, j < c.candidates.length → R (listed i) ≤ R (listed j)

/-- All that the certificate claims, about the true risks `R` and the empirical risks `Rₛ`. -/
structure Claims (R Rₛ : ι → ℝ) (H : List ι) (listed : Nat → ι) : Prop where
  /-- The selected candidate is the one that the selector picks on the reported error rates. -/
  selection : ∃ nonempty,
    select c.rate (c.eta.toReal : ℝ) (List.range c.candidates.length) nonempty = c.selected
  /-- Every risk lies in its interval. -/
  intervals : ∀ i (_ : i < c.candidates.length),
    c.candidates[i].lower.toReal ≤ R (listed i) ∧ R (listed i) ≤ c.candidates[i].upper.toReal
  /-- The selected candidate is within `excessRisk` of every listed candidate. -/
  excess : ∀ i, i < c.candidates.length → R (listed c.selected) - R (listed i) ≤ c.excessRisk.toReal
  /-- If it is listed alone, it is that close to every other that did no better on the sample. -/
  alone : c.candidates.length = 1 → ∀ g ∈ H, Rₛ (listed c.selected) ≤ Rₛ g →
    R (listed c.selected) - R g ≤ c.excessRisk.toReal
  /-- Some best candidate is a contender. -/
  contender : ∃ i, ∃ _ : i < c.candidates.length, c.IsBest R listed i ∧ c.candidates[i].contender
  /-- Unless the plan is paired, every best candidate is. -/
  ties : ¬c.paired → ∀ i (_ : i < c.candidates.length),
    c.IsBest R listed i → c.candidates[i].contender

/-- If the certificate reports the counts of the sample `s`, then its claims are true. -/
def HoldsOn [MeasurableSpace Z] (ℓ : ι → Z → ℝ) (P : Probability ℝ Z) (H : List ι) (s : Fin m → Z) :
    Prop :=
  ∀ listed, c.Counts ℓ H s listed → c.Claims (risk ℓ P) (empiricalRisk ℓ s) H listed

end Certificate

end RiskProof
