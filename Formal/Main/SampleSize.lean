import Formal.Learning.SampleSize

/-!
# How many examples

Sample sizes that are enough for a finite class. The notation is that of `Formal.Main`.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z} {ι : Type w}
  {ℓ : ι → Z → ℝ} {H : List ι} {K : Nat} {δ : ℝ}

/-- **Agnostic sample complexity**: `2 log (2 K / δ) / ε²` examples bring the excess risk down to
`ε + η`. -/
theorem sample_size_agnostic (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hH : H ≠ []) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) {ε : ℝ} (hε : 0 < ε)
    (enough : 2 * log (2 * K / δ) / ε ^ 2 ≤ m) : Pr.AtLeast (1 - δ) fun ω => ∀ η, 0 ≤ η →
      risk ℓ P (select (empiricalRisk ℓ (S · ω)) η H hH) - minOver (risk ℓ P) H hH ≤ ε + η :=
  atLeast_excess_le_of_le iid unit hδ₀ hδ₁ hH hHK hε enough

/-- **Realizable sample complexity**: after `log (K / δ) / ε` examples, every hypothesis that has
made no error has risk at most `ε`. It says nothing of the others. -/
theorem sample_size_realizable (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hK : 0 < K) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) {ε : ℝ} (hε : 0 < ε)
    (enough : log (K / δ) / ε ≤ m) :
    Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H, empiricalRisk ℓ (S · ω) h = 0 → risk ℓ P h ≤ ε :=
  atLeast_risk_le_of_le iid unit hδ₀ hδ₁ hK hHK hε enough

/-- The **weighted union bound**, or Occam's razor, for prior weights `w`. -/
theorem weighted_union (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) {w : ι → ℝ}
    (pos : ∀ h ∈ H, 0 < w h) (total : (H.map w).sum ≤ 1) (hm : 0 < m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    let a (h : ι) := sqrt (log (2 / (w h * δ)) / (2 * m))
    Pr.AtLeast (1 - δ) fun ω => (∀ h ∈ H, |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < a h) ∧
      ∀ g ∈ H, ∀ h ∈ H, empiricalRisk ℓ (S · ω) g + a g ≤ empiricalRisk ℓ (S · ω) h + a h →
        risk ℓ P g ≤ risk ℓ P h + 2 * a h :=
  atLeast_weighted iid unit hδ₀ hδ₁ pos total hm

end RiskProof.Main
