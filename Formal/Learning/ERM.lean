import Formal.Learning.Deviation
import Formal.Learning.SelectorLemmas

/-!
# Empirical risk minimization over a finite class

On a representative sample the selector is nearly optimal, and samples are representative with high
probability. `erm_bounded_loss` joins the two, and `erm_classification` specializes it to the
zero-one loss. One event serves every tolerance `η`, so `η` may depend on the sample.

## References

* M. Mohri, A. Rostamizadeh, A. Talwalkar, *Foundations of Machine Learning*, 2nd ed., Theorem 2.13.
* S. Shalev-Shwartz, S. Ben-David, *Understanding Machine Learning*, Corollary 4.6.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {δ : ℝ}

/-- The agnostic bound for a finite class and any loss with values in `[a, b]`. -/
theorem erm_bounded_loss {Z : Type v} {ι : Type w} [MeasurableSpace Z] {P : Probability ℝ Z}
    {S : Fin m → Ω → Z} {ℓ : ι → Z → ℝ} {H : List ι} {a b : ℝ} (hS : IID Pr S P) (hH : H ≠ [])
    (hℓ : ∀ h ∈ H, MeasurableIn a b (ℓ h)) (hab : a < b) (hm : 0 < m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      (∀ h ∈ H, |risk ℓ P h - empiricalRisk ℓ (S · ω) h| ≤ (b - a) * radius m H.length δ) ∧
      ∀ η, 0 ≤ η → risk ℓ P (select (empiricalRisk ℓ (S · ω)) η H hH) - minOver (risk ℓ P) H hH ≤
        2 * ((b - a) * radius m H.length δ) + η := by
  refine (atLeast_representative_of_bounded hS hℓ hab hm (List.length_pos_iff.2 hH) (le_refl _)
    hδ₀ hδ₁).mono fun ω representative => ?_
  have close (h : ι) (hh : h ∈ H) := le_of_lt (representative h hh)
  exact ⟨close, fun η hη => select_excess_le hη close⟩

variable {X : Type v} {Y : Type w} [MeasurableSpace X] [MeasurableSpace Y] [MeasurableEq Y]
  {P : Probability ℝ (X × Y)} {S : Fin m → Ω → X × Y} {H : List (X → Y)} {h : X → Y}

/-- The mistakes of a measurable classifier form a measurable set. -/
theorem measurableSet_mistake (hh : Measurable h) : MeasurableSet fun z : X × Y => h z.1 ≠ z.2 :=
  (MeasurableSet.eq (hh.comp .fst) .snd).not

/-- The zero-one loss of a measurable classifier is measurable, with values in `[0, 1]`. -/
theorem measurableIn_zeroOne (hh : Measurable h) : MeasurableIn (0 : ℝ) 1 (zeroOne h) :=
  .indicator (measurableSet_mistake hh)

/-- The risk under the zero-one loss is the probability of a mistake. -/
theorem risk_zeroOne (hh : Measurable h) : risk zeroOne P h = trueError P h :=
  expect_indicator P (measurableSet_mistake hh)

/-- The agnostic bound for a finite class of classifiers, with any number of labels. -/
theorem erm_classification (hS : IID Pr S P) (hH : H ≠ []) (measurable : ∀ h ∈ H, Measurable h)
    (hm : 0 < m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      (∀ h ∈ H, |trueError P h - sampleError (S · ω) h| ≤ radius m H.length δ) ∧
      ∀ η : ℝ, 0 ≤ η →
        trueError P (select (sampleError (S · ω)) η H hH) - minOver (trueError P) H hH ≤
          2 * radius m H.length δ + η := by
  refine (erm_bounded_loss hS hH (fun h hh => measurableIn_zeroOne (measurable h hh)) (by grind)
    hm hδ₀ hδ₁).mono fun ω ⟨close, excess⟩ => ?_
  have same (h : X → Y) (hh : h ∈ H) : risk zeroOne P h = trueError P h :=
    risk_zeroOne (measurable h hh)
  rw [show (1 - 0) * radius m H.length δ = radius m H.length δ by grind] at close excess
  refine ⟨fun h hh => same h hh ▸ close h hh, fun η hη => ?_⟩
  rw [← same _ (select_mem hη), ← minOver_congr same]
  exact excess η hη

/-- Exact empirical risk minimization has excess risk at most twice the radius. -/
theorem erm_classification_exact (hS : IID Pr S P) (hH : H ≠ [])
    (measurable : ∀ h ∈ H, Measurable h) (hm : 0 < m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      trueError P (select (sampleError (S · ω)) (0 : ℝ) H hH) - minOver (trueError P) H hH ≤
        2 * radius m H.length δ :=
  (erm_classification hS hH measurable hm hδ₀ hδ₁).mono fun _ ⟨_, excess⟩ =>
    add_zero (2 * radius m H.length δ) ▸ excess 0 (le_refl 0)

end RiskProof
