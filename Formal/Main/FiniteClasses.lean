import Formal.Learning.ExampleBounds

/-!
# Finite classes

The steps to the ERM bound, its other forms, and an instance of it.
The notation is that of `Formal.Main`.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z} {ι : Type w}

/-! ## Concentration -/

/-- **Hoeffding's inequality**, for independent `[0, 1]`-valued variables of any laws. -/
theorem hoeffding {X : Fin m → Ω → ℝ} (independent : Independent Pr X)
    (unit : ∀ i, MeasurableIn 0 1 (X i)) (hm : 0 < m) {s : ℝ} (hs : 0 ≤ s) :
    Pr (fun ω => s ≤ mean (X · ω) - mean fun i => expect Pr (X i)) ≤ exp (-2 * m * s ^ 2) ∧
    Pr (fun ω => mean (X · ω) - (mean fun i => expect Pr (X i)) ≤ -s) ≤ exp (-2 * m * s ^ 2) :=
  ⟨prob_le_deviation_le independent unit hm hs, prob_deviation_le_le independent unit hm hs⟩

/-- The **uniform deviation bound** for a finite class of `[0, 1]`-valued functions. -/
theorem uniform_deviation (iid : IID Pr S P) {G : List (Z → ℝ)} (unit : ∀ g ∈ G, MeasurableIn 0 1 g)
    (hm : 0 < m) {t : ℝ} (ht : 0 ≤ t) :
    Pr (fun ω => ∃ g ∈ G, t ≤ |expect P g - mean fun i => g (S i ω)|) ≤
      2 * G.length * exp (-2 * m * t ^ 2) :=
  prob_exists_deviates_le (ℓ := id) iid unit hm ht

/-! ## Other forms of the ERM bound -/

/-- Deviations of at most `a` give excess risk at most `2 a + η`. -/
theorem excess_of_deviation {R score : ι → ℝ} {H : List ι} (hH : H ≠ []) {a η : ℝ} (hη : 0 ≤ η)
    (close : ∀ h ∈ H, |R h - score h| ≤ a) : R (select score η H hH) - minOver R H hH ≤ 2 * a + η :=
  select_excess_le hη close

/-- The ERM bound for `n` classes. -/
theorem finite_class_erm_multiclass {X : Type v} [MeasurableSpace X] {n : Nat}
    {P : Probability ℝ (X × Fin n)} {S : Fin m → Ω → X × Fin n} (iid : IID Pr S P)
    {H : List (X → Fin n)} (hH : H ≠ []) (measurable : ∀ h ∈ H, Measurable h) (hm : 0 < m) {δ : ℝ}
    (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      (∀ h ∈ H, |trueError P h - sampleError (S · ω) h| ≤ radius m H.length δ) ∧
      ∀ η : ℝ, 0 ≤ η →
        trueError P (select (sampleError (S · ω)) η H hH) - minOver (trueError P) H hH ≤
          2 * radius m H.length δ + η :=
  erm_classification iid hH measurable hm hδ₀ hδ₁

/-- The ERM bound for any loss with values in `[lo, hi]`. -/
theorem finite_class_erm_bounded_loss (iid : IID Pr S P) {ℓ : ι → Z → ℝ} {H : List ι} (hH : H ≠ [])
    {lo hi : ℝ} (bounded : ∀ h ∈ H, MeasurableIn lo hi (ℓ h)) (range : lo < hi) (hm : 0 < m) {δ : ℝ}
    (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    let a := (hi - lo) * radius m H.length δ
    Pr.AtLeast (1 - δ) fun ω =>
      (∀ h ∈ H, |risk ℓ P h - empiricalRisk ℓ (S · ω) h| ≤ a) ∧
      ∀ η, 0 ≤ η →
        risk ℓ P (select (empiricalRisk ℓ (S · ω)) η H hH) - minOver (risk ℓ P) H hH ≤ 2 * a + η :=
  erm_bounded_loss iid hH bounded range hm hδ₀ hδ₁

/-! ## The hypotheses can hold -/

/-- A finitely supported law puts weights `w`, nonnegative and of sum one, on points `x`. -/
theorem finitelySupported_def (P : Probability ℝ Z) :
    FinitelySupported P ↔ ∃ (n : Nat) (w : Weights ℝ n) (x : Fin n → Z),
    ∀ A, MeasurableSet A → P A = ∑ k, w.weight k * indicator (A (x k)) := .rfl

/-- Every finitely supported law has IID samples of every size. -/
theorem iid_exists (finite : FinitelySupported P) (m : Nat) :
    ∃ Pr : Probability ℝ (Fin m → Z), IID Pr (fun i s => s i) P :=
  finite.exists_iid m

open Example in
/-- Over the constructed reals, with `a ≤ 1 / 5`, the theorem shows that ERM picks the rule of risk
`1 / 4` over the rule of risk `3 / 4`. -/
theorem worked_instance : radius 1000 rules.length (1 / 20 : CauchyReal) ≤ 1 / 5 ∧
    ∃ Pr : Probability CauchyReal (Fin 1000 → Bool × Bool), IID Pr (fun i s => s i) law ∧
      Pr.AtLeast (1 - 1 / 20) fun s =>
        select (sampleError s) (0 : CauchyReal) rules rules_ne_nil = id :=
  ⟨radius_le, erm_selects_id⟩

end RiskProof.Main
