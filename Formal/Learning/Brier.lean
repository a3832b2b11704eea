import Formal.Probability.Expectation

/-!
# The Brier score

The squared error of a forecast of the positive class is a loss in the unit interval, so every bound
on a mean loss is a bound on the Brier score.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {Z : Type u}

/-- The Brier loss of the probability `forecast z` that the example `z` is `positive`. -/
noncomputable def brier (forecast : Z → ℝ) (positive : Z → Prop) (z : Z) : ℝ :=
  (forecast z - indicator (positive z)) ^ 2

variable [MeasurableSpace Z] {forecast : Z → ℝ} {positive : Z → Prop}

/-- The Brier loss of a probability lies in the unit interval. -/
theorem MeasurableIn.brier (unit : MeasurableIn 0 1 forecast) (event : MeasurableSet positive) :
    MeasurableIn 0 1 (brier forecast positive) := by
  have error := unit.sub (.indicator event)
  refine ⟨(error.bounded.pow 2).measurable, fun _ => sq_nonneg, fun z => ?_⟩
  calc (forecast z - RiskProof.indicator (positive z)) ^ 2
      = |forecast z - RiskProof.indicator (positive z)| ^ 2 := (sq_abs _).symm
    _ ≤ 1 ^ 2 := sq_le_sq (abs_nonneg _) (abs_le.2 ⟨error.lower z, error.upper z⟩)
    _ = 1 := by algebra

/-- The Brier score of a constant forecast is its squared distance from the share of positives, plus
the variance of the label. -/
theorem expect_brier_const (P : Probability ℝ Z) (event : MeasurableSet positive) (q : ℝ) :
    expect P (brier (fun _ => q) positive) =
      (q - P positive) ^ 2 + P positive * (1 - P positive) :=
  calc expect P (brier (fun _ => q) positive)
      = expect P fun z => (1 - 2 * q) * indicator (positive z) + q ^ 2 :=
        expect_congr P fun z => by grind [brier, indicator]
    _ = _ := by rw [expect_affine P _ _ (.indicator event), expect_indicator P event]; algebra

end RiskProof
