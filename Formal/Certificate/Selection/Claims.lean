import Formal.Learning.Risk
import Formal.Learning.Selector
import Formal.Certificate.Evidence
import Formal.Certificate.Selection.Data

/-!
# What a certificate claims

`Counts` says that a certificate's summaries are those of a sample, and `Claims` says that its
bounds are true.

The class `H` holds everything that was tried and is fixed before the sample is drawn. The
certificate may list only some of it, and may pick those after looking: `listed i` is the member of
`H` that its `i`-th candidate stands for.
-/

namespace RiskProof.Selection.Certificate

universe u v

variable {ℝ : Type} [RealField ℝ] {ι : Type u} {Z : Type v} {m : Nat} (c : Certificate)

/-- The certificate reports true digests of members of `H` on the sample `s`. -/
structure Counts (ℓ : ι → Z → ℝ) (H : List ι) (weight : Fin m → Z → Nat) (s : Fin m → Z)
    (listed : Nat → ι) : Prop where
  /-- The sample has the stated size. -/
  examples : ∑ j, (c.sampling.weights (fun j => weight j (s j)) c.examples j : ℝ) = c.examples
  /-- Every listed candidate is among those tried. -/
  mem : ∀ i, i < c.candidates.length → listed i ∈ H
  /-- A complete certificate lists all that were tried. -/
  complete : c.complete → ∀ h ∈ H, ∃ i, i < c.candidates.length ∧ listed i = h
  /-- Every listed candidate's total loss is as stated. -/
  errors : ∀ i (_ : i < c.candidates.length),
    let total := ∑ j, c.sampling.weights (fun j => weight j (s j)) c.examples j * ℓ (listed i) (s j)
    c.candidates[i].errorsAtLeast.toReal ≤ total ∧ total ≤ c.candidates[i].errors.toReal
  /-- So is the digest of its losses. -/
  losses : ∀ i (_ : i < c.candidates.length),
    c.Describes weight s c.candidates[i].losses (ℓ (listed i))
  /-- So is its comparison with the selected one. -/
  versus : ∀ i (_ : i < c.candidates.length),
    c.Describes weight s c.candidates[i].versus (difference (ℓ (listed c.selected)) (ℓ (listed i)))

/-- The error rate that the certificate reports for its `i`-th candidate. -/
def rate (i : Nat) : ℝ := ((c.candidates.map Candidate.errors).getD i 0).toReal / c.examples

/-- The `i`-th candidate has the least risk of those listed. -/
def IsBest (R : ι → ℝ) (listed : Nat → ι) (i : Nat) : Prop :=
  ∀ j, j < c.candidates.length → R (listed i) ≤ R (listed j)

/-- All that the certificate claims about the true risks `R`. `has digest g` says that the
losses of `g` on the sample have that digest. -/
structure Claims (R : ι → ℝ) (has : Digest → ι → Prop) (H : List ι) (listed : Nat → ι) :
    Prop where
  /-- The selected candidate is the one that the selector picks on the reported error rates. -/
  selection : ∃ nonempty,
    select c.rate (c.eta.toReal : ℝ) (List.range c.candidates.length) nonempty = c.selected
  /-- Every risk lies in its interval. -/
  intervals : ∀ i (_ : i < c.candidates.length),
    c.candidates[i].lower.toReal ≤ R (listed i) ∧ R (listed i) ≤ c.candidates[i].upper.toReal
  /-- The selected candidate is within `excessRisk` of every listed candidate. -/
  excess : ∀ i, i < c.candidates.length → R (listed c.selected) - R (listed i) ≤ c.excessRisk.toReal
  /-- It is that close to every other whose losses have the digest `unlisted`. -/
  unlisted : ∀ digest, c.unlisted = some digest → ∀ g ∈ H, has digest g →
    R (listed c.selected) - R g ≤ c.excessRisk.toReal
  /-- Some best candidate is a contender. -/
  contender : ∃ i, ∃ _ : i < c.candidates.length, c.IsBest R listed i ∧ c.candidates[i].contender
  /-- Unless the plan is paired, every best candidate is. -/
  ties : ¬c.paired → ∀ i (_ : i < c.candidates.length),
    c.IsBest R listed i → c.candidates[i].contender

/-- If the certificate reports the summaries of the sample `s`, then its claims are true. -/
def HoldsOn [MeasurableSpace Z] (ℓ : ι → Z → ℝ) (P : Probability ℝ Z) (H : List ι)
    (weight : Fin m → Z → Nat) (s : Fin m → Z) : Prop :=
  ∀ listed, c.Counts ℓ H weight s listed →
    c.Claims (risk ℓ P) (fun digest g => c.Describes weight s digest (ℓ g)) H listed

end RiskProof.Selection.Certificate
