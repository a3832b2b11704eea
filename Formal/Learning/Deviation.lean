import Formal.Concentration.Hoeffding
import Formal.Learning.Radius

/-!
# Uniform deviation over a finite class

Hoeffding's inequality and a union bound: an IID sample is representative of a finite class with
high probability.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m K : Nat} {S : Fin m → Ω → Z}
  {ℓ : ι → Z → ℝ} {H : List ι} {h : ι} {a b t δ : ℝ}

/-- The empirical risk is a random variable. -/
theorem measurable_empiricalRisk (hS : ∀ i, Measurable (S i)) (hℓ : Measurable (ℓ h)) :
    Measurable fun ω => empiricalRisk ℓ (S · ω) h :=
  .mean fun i => hℓ.comp (hS i)

/-- That a hypothesis deviates by at least `t` is an event. -/
theorem measurableSet_deviates (hS : ∀ i, Measurable (S i)) (hℓ : Measurable (ℓ h)) :
    MeasurableSet fun ω => t ≤ |risk ℓ P h - empiricalRisk ℓ (S · ω) h| :=
  .le (.const t) ((measurable_empiricalRisk hS hℓ).const_sub _).abs

/-- That the sample is representative is an event. -/
theorem measurableSet_representative (hS : ∀ i, Measurable (S i))
    (hℓ : ∀ h ∈ H, Measurable (ℓ h)) : MeasurableSet fun ω => Representative ℓ P H t (S · ω) :=
  .forall_mem fun h hh => (measurableSet_deviates hS (hℓ h hh)).not.congr fun _ => Std.not_le

/-- Hoeffding's inequality for the risk of one hypothesis. -/
theorem prob_deviates_le (hS : IID Pr S P) (hℓ : MeasurableIn 0 1 (ℓ h)) (hm : 0 < m) (ht : 0 ≤ t) :
    Pr (fun ω => t ≤ |risk ℓ P h - empiricalRisk ℓ (S · ω) h|) ≤ 2 * exp (-2 * m * t ^ 2) := by
  have := prob_le_abs_deviation_le (hS.independent.comp fun _ => hℓ.measurable)
    (fun i => hℓ.comp (hS.measurable i)) hm ht
  simpa only [deviation, hS.expect_comp _ hℓ.bounded, mean_const hm, abs_sub_comm (mean _), risk,
    empiricalRisk] using this

/-- The **uniform deviation bound** for a finite class. -/
theorem prob_exists_deviates_le (hS : IID Pr S P) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hm : 0 < m) (ht : 0 ≤ t) :
    Pr (fun ω => ∃ h ∈ H, t ≤ |risk ℓ P h - empiricalRisk ℓ (S · ω) h|) ≤
      2 * H.length * exp (-2 * m * t ^ 2) :=
  le_trans
    (Pr.exists_mem_le (fun h hh => measurableSet_deviates hS.measurable (hℓ h hh).measurable)
      fun h hh => prob_deviates_le hS (hℓ h hh) hm ht)
    (le_of_eq (by grind))

/-- A sample is representative of at most `K` hypotheses with probability at least `1 - δ`. -/
theorem le_prob_representative (hS : IID Pr S P) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hm : 0 < m) (hK : 0 < K) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    1 - δ ≤ Pr fun ω => Representative ℓ P H (radius m K δ) (S · ω) := by
  apply Pr.one_sub_le (measurableSet_representative hS.measurable fun h hh => (hℓ h hh).measurable)
  calc Pr (fun ω => ¬Representative ℓ P H (radius m K δ) (S · ω))
      = Pr fun ω => ∃ h ∈ H, radius m K δ ≤ |risk ℓ P h - empiricalRisk ℓ (S · ω) h| :=
        Pr.congr (by simp [Representative, Std.not_lt])
    _ ≤ 2 * H.length * exp (-2 * m * radius m K δ ^ 2) :=
        prob_exists_deviates_le hS hℓ hm (le_of_lt (radius_pos hm hK hδ₀ hδ₁))
    _ ≤ 2 * K * exp (-2 * m * radius m K δ ^ 2) :=
        mul_le_mul_of_nonneg_right (mul_le_mul_of_nonneg_left (natCast_le.2 hHK) (by grind))
          (exp_nonneg _)
    _ = δ := tails_at_radius hm hK hδ₀ hδ₁

/-- With probability at least `1 - δ`, every empirical risk is within the radius of its risk. -/
theorem atLeast_representative (hS : IID Pr S P) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hm : 0 < m) (hK : 0 < K) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω => Representative ℓ P H (radius m K δ) (S · ω) :=
  ⟨_, measurableSet_representative hS.measurable fun h hh => (hℓ h hh).measurable,
    le_prob_representative hS hℓ hm hK hHK hδ₀ hδ₁, fun _ => id⟩

/-- Rescaling the loss rescales the deviations. -/
theorem representative_affine (hℓ : ∀ h ∈ H, BoundedMeasurable (ℓ h)) (hm : 0 < m) (ha : 0 < a)
    {s : Fin m → Z} :
    Representative (fun h z => a * ℓ h z + b) P H (a * t) s ↔ Representative ℓ P H t s :=
  forall_congr' fun h => imp_congr_right fun hh => by
    have : risk (fun h z => a * ℓ h z + b) P h - empiricalRisk (fun h z => a * ℓ h z + b) s h =
        a * (risk ℓ P h - empiricalRisk ℓ s h) := by
      simp only [risk, empiricalRisk, expect_affine P a b (hℓ h hh), mean_affine hm]
      grind
    rw [this, abs_mul_of_nonneg (le_of_lt ha), mul_lt_mul_iff_left ha]

/-- `atLeast_representative` for a loss with values in `[a, b]`. -/
theorem atLeast_representative_of_bounded (hS : IID Pr S P) (hℓ : ∀ h ∈ H, MeasurableIn a b (ℓ h))
    (hab : a < b) (hm : 0 < m) (hK : 0 < K) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω => Representative ℓ P H ((b - a) * radius m K δ) (S · ω) := by
  have width : 0 < b - a := by grind
  let unit (h : ι) (z : Z) := (ℓ h z - a) / (b - a)
  have hunit (h : ι) (hh : h ∈ H) : MeasurableIn 0 1 (unit h) := (hℓ h hh).normalize hab
  have restore : ℓ = fun h z => (b - a) * unit h z + a := by funext h z; grind
  exact restore ▸ (atLeast_representative hS hunit hm hK hHK hδ₀ hδ₁).mono fun _ =>
    (representative_affine (fun h hh => (hunit h hh).bounded) hm width).2

end RiskProof
