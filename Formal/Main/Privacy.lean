import Formal.Learning.Privacy

/-!
# Private empirical risk minimization

The class has `K + 1` members, and `ℓ k` is the loss of the `k`-th.
The notation is that of `Formal.Main`.
-/

namespace RiskProof.Main

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z}
  {K : Nat} {δ : ℝ}

omit [MeasurableSpace Z] in
/-- The exponential mechanism draws `k` with probability proportional to `exp (-ε m R̂ₖ / 2)`. -/
theorem privateERM_def (ε : ℝ) (ℓ : Fin (K + 1) → Z → ℝ) (s : Fin m → Z) (B : Fin (K + 1) → Prop) :
    privateERM ε ℓ s B = (∑ k, exp (-(ε / 2) * ∑ i, ℓ k (s i)) * indicator (B k)) /
      ∑ k, exp (-(ε / 2) * ∑ i, ℓ k (s i)) := gibbs_apply B

omit [MeasurableSpace Z] in
/-- **Private ERM** is `ε`-differentially private under replacement of one example. -/
theorem private_erm_privacy {ℓ : Fin (K + 1) → Z → ℝ} (unit : ∀ k z, 0 ≤ ℓ k z ∧ ℓ k z ≤ 1) {ε : ℝ}
    (hε : 0 ≤ ε) {s s' : Fin m → Z} {j : Fin m} (neighbours : ∀ i, i ≠ j → s i = s' i)
    (B : Fin (K + 1) → Prop) : privateERM ε ℓ s B ≤ exp ε * privateERM ε ℓ s' B :=
  privateERM_le_exp_mul unit hε neighbours B

/-- The **excess risk of private ERM** is small with probability `1 - δ - β`, over the sample and
the draw. -/
theorem private_erm_excess (iid : IID Pr S P) {ℓ : Fin (K + 1) → Z → ℝ}
    (unit : ∀ k, MeasurableIn 0 1 (ℓ k)) (hm : 0 < m) {ε β : ℝ} (hε : 0 < ε) (hδ₀ : 0 < δ)
    (hδ₁ : δ < 1) (hβ : 0 < β) (best : Fin (K + 1)) :
    1 - δ - β ≤ expect Pr fun ω => privateERM ε ℓ (S · ω) fun k => risk ℓ P k - risk ℓ P best ≤
      2 * radius m (K + 1) δ + 2 * log ((K + 1 : Nat) / β) / (ε * m) :=
  le_expect_privateERM iid unit hm hε hδ₀ hδ₁ hβ best

end RiskProof.Main
