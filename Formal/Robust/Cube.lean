import Formal.Probability.AlmostSure
import Formal.Robust.Threshold

/-!
# Thresholding removes sign perturbations

On inputs in `{-1, +1}ᵈ`, thresholding at zero undoes every perturbation of size `ε < 1`. So the
robust loss of a thresholded classifier is its natural loss, and empirical risk minimization is
robust empirical risk minimization, at all these radii at once.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {d : Nat} {Y : Type u} {ε : ℝ} {x : Fin d → ℝ}

/-- Thresholding at zero, with ties sent to `+1`. -/
noncomputable abbrev binarize : (Fin d → ℝ) → Fin d → ℝ := threshold fun _ => 0

/-- Thresholding recovers a point of the cube from any perturbation of size less than one. -/
theorem OnCube.binarize_of_inBall (hx : OnCube x) (hε : ε < 1) {x' : Fin d → ℝ}
    (near : InBall ε x x') : binarize x' = x :=
  funext fun j => by grind [threshold, abs_le.1 (near j), hx j]

/-- Thresholding fixes the cube. -/
theorem OnCube.binarize_eq (hx : OnCube x) : binarize x = x :=
  hx.binarize_of_inBall (by grind) (inBall_self (le_refl 0) x)

/-- On the cube, a robust error of `g ∘ binarize` is an error of `g`. -/
theorem robustError_binarize_iff (hε₀ : 0 ≤ ε) (hε₁ : ε < 1) (g : (Fin d → ℝ) → Y)
    {z : (Fin d → ℝ) × Y} (hz : OnCube z.1) : RobustError ε (g ∘ binarize) z ↔ g z.1 ≠ z.2 :=
  ⟨fun ⟨_, near, wrong⟩ => hz.binarize_of_inBall hε₁ near ▸ wrong,
    fun wrong => robustError_of_ne hε₀ (by rwa [Function.comp, hz.binarize_eq])⟩

/-- Beyond radius one, thresholding takes every value of the cube on every ball around it. -/
theorem OnCube.exists_binarize_eq (hx : OnCube x) (hε : 1 < ε) {s : Fin d → ℝ} (hs : OnCube s) :
    ∃ x', InBall ε x x' ∧ binarize x' = s :=
  ⟨fun j => if 0 ≤ s j then 0 else 1 - ε, fun j => by grind [abs_le, hx j],
    funext fun j => by grind [threshold, hs j]⟩

/-- On a sample from the cube, the empirical robust risk is the fraction of errors. -/
theorem empiricalRisk_robustLoss_binarize (hε₀ : 0 ≤ ε) (hε₁ : ε < 1) {m : Nat}
    {s : Fin m → (Fin d → ℝ) × Y} (hs : ∀ i, OnCube (s i).1) (g : (Fin d → ℝ) → Y) :
    empiricalRisk (robustLoss ε) s (g ∘ binarize) = sampleError s g := by
  simp only [empiricalRisk, sampleError, robustLoss, robustError_binarize_iff hε₀ hε₁ g (hs _)]

variable [MeasurableSpace Y] [MeasurableEq Y] {P : Probability ℝ ((Fin d → ℝ) × Y)}

/-- Under any law on the cube, the robust risk of a thresholded classifier is its natural risk. -/
theorem robustRisk_binarize (cube : P (fun z => OnCube z.1) = 1) (hε₀ : 0 ≤ ε) (hε₁ : ε < 1)
    (g : (Fin d → ℝ) → Y) : robustRisk ε P (g ∘ binarize) = trueError P (g ∘ binarize) :=
  P.congr_almostSure (measurableSet_robustError_threshold hε₀ g _)
    (measurableSet_mistake (measurable_comp_threshold g _)) (.onCube .fst) cube fun z hz => by
      rw [robustError_binarize_iff hε₀ hε₁ g hz, Function.comp, hz.binarize_eq]

/-- Under any law on the cube, thresholding does not change the natural risk. -/
theorem trueError_binarize (cube : P (fun z => OnCube z.1) = 1) {g : (Fin d → ℝ) → Y}
    (hg : Measurable g) : trueError P (g ∘ binarize) = trueError P g :=
  P.congr_almostSure (measurableSet_mistake (measurable_comp_threshold g _))
    (measurableSet_mistake hg) (.onCube .fst) cube fun z hz => by
      rw [Function.comp, hz.binarize_eq]

/-- **Robust ERM**. On the cube, the sample error is the empirical robust risk of the thresholded
classifier, and minimizing it nearly minimizes the robust risk. One event serves every `ε < 1`. -/
theorem erm_robust {Ω : Type v} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
    {S : Fin m → Ω → (Fin d → ℝ) × Y} (hS : IID Pr S P) (cube : P (fun z => OnCube z.1) = 1)
    {H : List ((Fin d → ℝ) → Y)} (hH : H ≠ []) (hm : 0 < m) {δ : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω => ∀ ε : ℝ, 0 ≤ ε → ε < 1 →
      (∀ g, empiricalRisk (robustLoss ε) (S · ω) (g ∘ binarize) = sampleError (S · ω) g) ∧
      (∀ g ∈ H, |robustRisk ε P (g ∘ binarize) - sampleError (S · ω) g| ≤ radius m H.length δ) ∧
      ∀ η : ℝ, 0 ≤ η →
        robustRisk ε P (select (sampleError (S · ω)) η H hH ∘ binarize) -
          minOver (fun g => robustRisk ε P (g ∘ binarize)) H hH ≤ 2 * radius m H.length δ + η := by
  have measurable (g : (Fin d → ℝ) → Y) := measurable_comp_threshold g fun _ => 0
  have onCube : MeasurableSet fun z : (Fin d → ℝ) × Y => OnCube z.1 := .onCube .fst
  have likely := atLeast_representative hS (ℓ := fun g => zeroOne (g ∘ binarize)) (H := H)
    (fun g _ => measurableIn_zeroOne (measurable g)) hm (List.length_pos_iff.2 hH) (le_refl _)
    hδ₀ hδ₁
  refine (likely.and_almostSure (.forall_fin fun i => hS.measurable i onCube)
    (hS.forall_almostSure onCube cube)).mono fun ω ⟨representative, sample⟩ ε hε₀ hε₁ => ?_
  have close (g) (hg : g ∈ H) :
      |robustRisk ε P (g ∘ binarize) - sampleError (S · ω) g| ≤ radius m H.length δ := by
    rw [robustRisk_binarize cube hε₀ hε₁, ← risk_zeroOne (measurable g)]
    simpa only [risk, empiricalRisk, sampleError, zeroOne, Function.comp, (sample _).binarize_eq]
      using le_of_lt (representative g hg)
  exact ⟨empiricalRisk_robustLoss_binarize hε₀ hε₁ sample, close,
    fun η hη => select_excess_le (risk := fun g => robustRisk ε P (g ∘ binarize)) hη close⟩

end RiskProof
