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

/-- Candidates that are judged by corrected means, which these statistics stand for. -/
def Criterion.ofCorrected (f : ι → Z → ℝ) : Criterion ℝ Z ι :=
  ⟨fun h => .corrected (f h), fun g h => .corrected (RiskProof.difference (f g) (f h))⟩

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

/-- If the corrected means are risks `R` in `[0, 1]`, they are a proper criterion with those
risks. -/
theorem proper_ofCorrected {f : ι → Z → ℝ} {R : ι → ℝ} {P : Probability ℝ Z} {H : List ι}
    (unit : ∀ h ∈ H, MeasurableIn 0 1 (f h))
    (risks : ∀ h ∈ H, 2 * expect P (f h) - 1 / 2 = R h ∧ 0 ≤ R h ∧ R h ≤ 1) :
    (ofCorrected f).Proper P H ∧ ∀ h ∈ H, (ofCorrected f).risk P h = R h := by
  have own (h : ι) (mem : h ∈ H) : (ofCorrected f).risk P h = R h := by
    simp only [risk, ofCorrected, Quantity.value]
    grind [risks h mem, min_eq_ite, max_eq_ite]
  refine ⟨⟨unit, fun g hg h hh => (unit g hg).difference (unit h hh), fun g hg h hh => ?_⟩, own⟩
  rw [own g hg, own h hh]
  simp only [ofCorrected, Quantity.value, expect_difference (unit g hg) (unit h hh)]
  grind [risks g hg, risks h hh, min_eq_ite, max_eq_ite]

end Criterion

end RiskProof
