import Formal.Robust.Bernoulli
import Formal.Robust.Cube
import Formal.Robust.Linear

/-!
# Robust risk

Thresholding at larger radii, and under other laws than the Bernoulli model.
The notation is that of `Formal.Main`.
-/

namespace RiskProof.Main

universe u w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {d k : Nat} {Y : Type w} {τ ε : ℝ}

/-! ## From radius one -/

/-- From `ε = 1` on, no classifier beats a coin, thresholded or not. -/
theorem robust_risk_from_one (θ : Fin d → Bool) (h : (Fin d → ℝ) → Bool) (hε : 1 ≤ ε) :
    1 / 2 ≤ robustRisk ε (bernoulli θ τ) h := half_le_robustRisk_bernoulli τ θ hε h

/-- For `ε > 1`, a thresholded `g` has robust risk one, or one half if it is constant. -/
theorem robust_risk_beyond_one (θ : Fin d → Bool) (g : (Fin d → ℝ) → Bool) (hε : 1 < ε) :
    (∀ s s', OnCube s → OnCube s' → g s ≠ g s' → robustRisk ε (bernoulli θ τ) (g ∘ binarize) = 1) ∧
    ∀ y, (∀ s, OnCube s → g s = y) → robustRisk ε (bernoulli θ τ) (g ∘ binarize) = 1 / 2 :=
  ⟨fun _ _ => robustRisk_bernoulli_eq_one τ θ hε,
    fun _ => robustRisk_bernoulli_eq_half τ θ (by grind)⟩

/-! ## Robust risk under any law

`MeasurableEq Y` says that equality of labels is measurable, as it is for `Bool`, `Nat` and
`Fin k`. -/

/-- The surrogate loss: an error, or a coordinate that can cross its cut point. -/
theorem surrogateLoss_def (g : (Fin d → ℝ) → Y) (c x : Fin d → ℝ) (y : Y) :
    (Stable c ε x ↔ ∀ j, ε ≤ x j - c j ∨ x j - c j < -ε) ∧
    (SurrogateError c ε g (x, y) ↔ g (threshold c x) ≠ y ∨ ¬Stable c ε x) ∧
    surrogateLoss c ε g (x, y) = indicator (SurrogateError c ε g (x, y)) := ⟨.rfl, .rfl, rfl⟩

variable [MeasurableSpace Y] [MeasurableEq Y] {P : Probability ℝ ((Fin d → ℝ) × Y)}

/-- Under any law on the cube, thresholded classifiers have equal robust and natural risks. -/
theorem robust_risk_on_cube (cube : P (fun z => OnCube z.1) = 1) (g : (Fin d → ℝ) → Y) (hε₀ : 0 ≤ ε)
    (hε₁ : ε < 1) : robustRisk ε P (g ∘ binarize) = trueError P (g ∘ binarize) ∧
      (Measurable g → trueError P (g ∘ binarize) = trueError P g) :=
  ⟨robustRisk_binarize cube hε₀ hε₁ g, trueError_binarize cube⟩

/-- **ERM is robust ERM** for thresholded classifiers on the cube, at every `ε < 1` at once. -/
theorem robust_erm {S : Fin m → Ω → (Fin d → ℝ) × Y} (iid : IID Pr S P)
    (cube : P (fun z => OnCube z.1) = 1) {H : List ((Fin d → ℝ) → Y)} (hH : H ≠ []) (hm : 0 < m)
    {δ : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    let a := sqrt ((log (H.length : ℝ) + log (2 / δ)) / (2 * m))
    Pr.AtLeast (1 - δ) fun ω => ∀ ε : ℝ, 0 ≤ ε → ε < 1 →
      (∀ g, empiricalRisk (robustLoss ε) (S · ω) (g ∘ binarize) = sampleError (S · ω) g) ∧
      (∀ g ∈ H, |robustRisk ε P (g ∘ binarize) - sampleError (S · ω) g| ≤ a) ∧
      ∀ η : ℝ, 0 ≤ η → robustRisk ε P (select (sampleError (S · ω)) η H hH ∘ binarize) -
        minOver (fun g => robustRisk ε P (g ∘ binarize)) H hH ≤ 2 * a + η :=
  erm_robust iid cube hH hm hδ₀ hδ₁

/-- On real inputs, the exact condition for thresholding to be constant on a ball. -/
theorem threshold_constant_iff (c x : Fin d → ℝ) (hε : 0 ≤ ε) :
    (∀ x' : Fin d → ℝ, (∀ j, |x' j - x j| ≤ ε) → threshold c x' = threshold c x) ↔
      ∀ j, ε ≤ x j - c j ∨ x j - c j < -ε := forall_threshold_eq_iff hε

/-- The robust risk of any thresholded `g` lies between its natural risk and its surrogate risk. -/
theorem robust_risk_sandwich (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) (hε : 0 ≤ ε) :
    trueError P (g ∘ threshold c) ≤ robustRisk ε P (g ∘ threshold c) ∧
    robustRisk ε P (g ∘ threshold c) ≤ risk (surrogateLoss c ε) P g ∧
    risk (surrogateLoss c ε) P g ≤ P fun z => g (threshold c z.1) ≠ z.2 ∨ ∃ j, |z.1 j - c j| ≤ ε :=
  ⟨trueError_le_robustRisk P hε, robustRisk_le_risk_surrogateLoss P hε, risk_surrogateLoss_le P⟩

/-- The robust errors of thresholded classifiers, and of linear ones, are measurable. -/
theorem robust_error_measurable (hε : 0 ≤ ε) :
    (∀ (g : (Fin d → ℝ) → Y) c, MeasurableSet (RobustError ε (g ∘ threshold c))) ∧
    (∀ (w : Fin d → ℝ) b, MeasurableSet (RobustError ε (halfspace w b))) ∧
    ∀ (W : Fin (k + 1) → Fin d → ℝ) b, MeasurableSet (RobustError ε (linearArgmax W b)) :=
  ⟨measurableSet_robustError_threshold hε, measurableSet_robustError_halfspace hε,
    measurableSet_robustError_linearArgmax hε⟩

/-- So the bounds for `[0, 1]`-valued losses apply to the robust loss of any thresholded `g`, linear
or not, and they speak of its robust risk. -/
theorem thresholded_loss_certifiable (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) (hε : 0 ≤ ε) :
    MeasurableIn 0 1 (robustLoss ε (g ∘ threshold c)) ∧
    risk (robustLoss ε) P (g ∘ threshold c) = robustRisk ε P (g ∘ threshold c) :=
  robustLoss_spec (measurableSet_robustError_threshold hε g c) P

/-- The bounds apply to the surrogate loss, whose upper bounds carry over to the robust risk. -/
theorem surrogate_loss_certifiable (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) (hε : 0 ≤ ε) :
    MeasurableIn 0 1 (surrogateLoss c ε g) ∧
    robustRisk ε P (g ∘ threshold c) ≤ risk (surrogateLoss c ε) P g :=
  ⟨.indicator (measurableSet_surrogateError c ε g), robustRisk_le_risk_surrogateLoss P hε⟩

end RiskProof.Main
