import Formal.Certificate.Quantity

/-!
# Criteria

A `Criterion` is what candidates are judged by, when that is no plain mean: a quantity for each
candidate's risk, and one for each difference of two risks. The general kinds of certificate hold
for any criterion. Rates, such as one less precision or F1, are one (`Criterion.proper_ofRates`).
-/

namespace RiskProof

universe v w

variable {ℝ : Type} [RealField ℝ] {Z : Type v} {ι : Type w}

/-- The quantities by which candidates from `ι` are judged. -/
structure Criterion (ℝ : Type) (Z : Type v) (ι : Type w) where
  /-- A candidate's risk. -/
  own : ι → Quantity ℝ Z
  /-- `(1 + R₁ - R₂) / 2`, for the risks of two. -/
  difference : ι → ι → Quantity ℝ Z

/-- Two rates' difference. If they count the same units, as recalls do, it is a rate too. -/
def Rate.difference (sameUnits : Bool) (r₁ r₂ : Rate ℝ Z) : Quantity ℝ Z :=
  bif sameUnits then .rate (r₁.versus r₂) else .gap r₁ r₂

/-- Candidates that are judged by these rates. -/
def Criterion.ofRates (sameUnits : Bool) (rate : ι → Rate ℝ Z) : Criterion ℝ Z ι :=
  ⟨fun h => .rate (rate h), fun g h => (rate g).difference sameUnits (rate h)⟩

variable [MeasurableSpace Z]

namespace Criterion

/-- A candidate's true risk under the law `P`. -/
noncomputable def risk (ℓ : Criterion ℝ Z ι) (P : Probability ℝ Z) (h : ι) : ℝ := (ℓ.own h).value P

/-- On the class `H` its quantities are proper, and the differences are those of the risks. -/
structure Proper (ℓ : Criterion ℝ Z ι) (P : Probability ℝ Z) (H : List ι) : Prop where
  /-- Each risk is proper. -/
  own : ∀ h ∈ H, (ℓ.own h).Proper
  /-- So is each difference. -/
  difference : ∀ g ∈ H, ∀ h ∈ H, (ℓ.difference g h).Proper
  /-- A difference has the value that its name says. -/
  value : ∀ g ∈ H, ∀ h ∈ H, (ℓ.difference g h).value P = (1 + (ℓ.risk P g - ℓ.risk P h)) / 2

/-- Proper rates that weigh alike are a proper criterion. If they are declared to count the same
units, they must. -/
theorem proper_ofRates {sameUnits : Bool} {rate : ι → Rate ℝ Z} {P : Probability ℝ Z} {H : List ι}
    (proper : ∀ h ∈ H, (rate h).Proper) (alike : ∀ g ∈ H, ∀ h ∈ H, (rate g).Alike (rate h))
    (same : sameUnits → ∀ g ∈ H, ∀ h ∈ H, (rate g).SameUnits (rate h)) :
    (ofRates sameUnits rate).Proper P H := by
  cases sameUnits
  · exact ⟨proper, fun g hg h hh => ⟨proper g hg, proper h hh, alike g hg h hh⟩, fun _ _ _ _ => rfl⟩
  · exact ⟨proper, fun g hg h hh => (same rfl g hg h hh).proper (proper g hg) (proper h hh),
      fun g hg h hh => (same rfl g hg h hh).value (proper g hg) (proper h hh)⟩

end Criterion

end RiskProof
