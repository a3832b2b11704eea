import Formal.Concentration.McDiarmid
import Formal.Learning.Infinite.Symmetrization

/-!
# The Rademacher bounds

One example moves the optimism of a sample by at most `1 / m`, so by McDiarmid's inequality the
optimism is near its expectation, which symmetrization bounds. The same is true of the complexity,
so the sample's own will serve.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]
  {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z} {g : Nat → Z → ℝ}
  {c : Fin m → ℝ} {δ : ℝ}

/-- A supremum moves no more than its members do. -/
theorem BoundedDifferences.iSup {f : Nat → (Fin m → Z) → ℝ} (hf : BoundedFamily f)
    (h : ∀ k, BoundedDifferences c (f k)) : BoundedDifferences c fun s => ⨆ k, f k s :=
  fun i x y same => by
    have : ⨆ k, f k x ≤ (⨆ k, f k y) + c i :=
      iSup_le fun k => by algebra [h k i x y same, hf.le_iSup k y]
    algebra [this]

/-- One example moves a mean of signed `[0, 1]`-valued terms by at most `1 / m`. -/
theorem boundedDifferences_mean {f : Z → ℝ} (hf : MeasurableIn 0 1 f) (σ : Fin m → Bool) :
    BoundedDifferences (fun _ => (1 / m : ℝ)) fun s => mean fun i => sign (σ i) * f (s i) := by
  intro i x y same
  have one := sum_sub_sum_eq_single (f := fun i => sign (σ i) * f (x i))
    (g := fun i => sign (σ i) * f (y i)) i fun j hj => by rw [same j hj]
  have small : sign (σ i) * f (x i) - sign (σ i) * f (y i) ≤ 1 := by
    cases σ i <;> simp only [sign_true, sign_false, neg_mul, one_mul]
    · algebra [hf.lower (x i), hf.upper (y i)]
    · algebra [hf.upper (x i), hf.lower (y i)]
  simp only [mean]
  algebra [(div_le_div_iff_right (natCast_pos i.pos)).2 (one ▸ small)]

variable (unit : ∀ k, MeasurableIn 0 1 (g k))
include unit

/-- One example moves the optimism by at most `1 / m`. -/
theorem boundedDifferences_optimism :
    BoundedDifferences (fun _ => (1 / m : ℝ)) (optimism (m := m) P g) :=
  .iSup ((BoundedFamily.of_unit unit).deviations P) fun k i x y same => by
    have := boundedDifferences_mean (unit k) (fun _ => true) i y x fun j hj => (same j hj).symm
    simp only [sign_true, one_mul] at this
    algebra [this]

/-- One example moves the Rademacher complexity by at most `1 / m`. -/
theorem boundedDifferences_rademacher :
    BoundedDifferences (fun _ => (1 / m : ℝ)) (rademacher (m := m) g) := fun i x y same => by
  have each (σ : Fin m → Bool) := BoundedDifferences.iSup
    (((BoundedFamily.of_unit unit).signed σ).div_const m)
    (fun k => boundedDifferences_mean (unit k) σ) i x y same
  have : rademacher g x ≤ rademacher g y + 1 / m := by
    rw [rademacher, rademacher, ← (fairSigns m).avg_const (1 / m : ℝ), ← Lottery.avg_add]
    exact Lottery.avg_mono _ fun σ => by simp only [mean]; algebra [each σ]
  algebra [this]

variable (hS : IID Pr S P) (additive : Pr.CountablyAdditive) (hm : 0 < m) (hδ₀ : 0 < δ)
  (hδ₁ : δ < 1)
include hS additive hm hδ₀ hδ₁

/-- The **Rademacher bound**, with the expected complexity. -/
theorem atLeast_sub_le_rademacher : Pr.AtLeast (1 - δ) fun ω => ∀ k,
    expect P (g k) - (mean fun i => g k (S i ω)) ≤
      2 * expect Pr (fun ω => rademacher g (S · ω)) + sqrt (log (1 / δ) / (2 * m)) :=
  have deviations := (BoundedFamily.of_unit unit).deviations (m := m) P
  ((boundedDifferences_optimism unit).atLeast_le additive hS.independent deviations.iSup hm hδ₀
    hδ₁).mono fun ω concentrated k =>
      calc _ ≤ optimism P g (S · ω) := deviations.le_iSup k _
        _ ≤ expect Pr (fun ω => optimism P g (S · ω)) + _ := concentrated
        _ ≤ _ := add_le_add (hS.expect_optimism_le additive (.of_unit unit) hm) (le_refl _)

/-- The **Rademacher bound**, with the complexity of the sample itself. -/
theorem atLeast_sub_le_empirical_rademacher : Pr.AtLeast (1 - δ) fun ω => ∀ k,
    expect P (g k) - (mean fun i => g k (S i ω)) ≤
      2 * rademacher g (S · ω) + 3 * sqrt (log (2 / δ) / (2 * m)) := by
  have ⟨half₀, half₁⟩ : 0 < δ / 2 ∧ δ / 2 < 1 := by algebra [hδ₀, hδ₁]
  have complexity := (BoundedFamily.of_unit unit).rademacher (m := m)
  have bound := atLeast_sub_le_rademacher unit hS additive hm half₀ half₁
  have typical := (boundedDifferences_rademacher unit).neg.atLeast_le additive hS.independent
    (.mul (.const _) complexity) hm half₀ half₁
  rw [show 1 / (δ / 2) = 2 / δ by algebra [ne_of_gt hδ₀]] at bound typical
  rw [expect_const_mul Pr _ (complexity.comp (.pi hS.measurable))] at typical
  exact ((bound.and typical).of_le (by algebra)).mono fun _ ⟨bound, typical⟩ k => by
    algebra [bound k, typical]

end RiskProof
