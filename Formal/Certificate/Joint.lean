import Formal.Certificate.Evidence

/-!
# Several certificates under one `δ`

A `Statement` is what a certificate of any kind says: a plan, its good event, and claims. Each kind
proves that the statement of an accepted certificate is `Sound`. Sound statements whose `δ`s add up
to at most `δ` hold together with probability `1 - δ` (`Statement.joint`). Each has a sample,
candidates and losses of its own, and the samples may overlap.
-/

namespace RiskProof

open Decimal

universe u v w

/-- What a certificate says, whatever its kind, of candidates from `ι` on units from `Z`. Its two
properties take the losses, the law, the candidates, the weights and the sample. -/
structure Statement (ℝ : Type) [RealField ℝ] (Z : Type v) [MeasurableSpace Z] (ι : Type w)
    extends Design where
  /-- The number of candidates that are tried on the sample. -/
  tried : Nat
  /-- The good event of its plan. -/
  Good {m : Nat} : (ι → Z → ℝ) → Probability ℝ Z → List ι → (Fin m → Z → Nat) → (Fin m → Z) → Prop
  /-- If it reports the sample's digests, its claims are true. -/
  HoldsOn {m : Nat} :
    (ι → Z → ℝ) → Probability ℝ Z → List ι → (Fin m → Z → Nat) → (Fin m → Z) → Prop

namespace Statement

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z]

/-- For every law and every class of at most `tried` hypotheses with losses in `[0, 1]`, the good
event has probability at least `1 - δ`, and the statement holds on it. -/
def Sound (c : Statement ℝ Z ι) (Pr : Probability ℝ Ω) : Prop :=
  ∀ {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z} {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ}
    {H : List ι},
    c.sampling.Draws Pr S weight P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.Good ℓ P H weight (S · ω)) ∧
      ∀ s, c.Good ℓ P H weight s → c.HoldsOn ℓ P H weight s

variable {Pr : Probability ℝ Ω} {n : Nat} {all : Fin n → Statement ℝ Z ι}
  {P : Fin n → Probability ℝ Z} {m : Fin n → Nat} {S : ∀ k, Fin (m k) → Ω → Z}
  {weight : ∀ k, Fin (m k) → Z → Nat} {ℓ : Fin n → ι → Z → ℝ} {H : Fin n → List ι} {δ : ℝ}

/-- One event of probability at least `1 - δ` is the good event of all the plans, and every
statement holds on it. -/
theorem joint (sound : ∀ k, (all k).Sound Pr) (budget : ∑ k, (all k).delta.toReal ≤ δ)
    (draws : ∀ k, (all k).sampling.Draws Pr (S k) (weight k) (P k))
    (unit : ∀ k, ∀ h ∈ H k, MeasurableIn 0 1 (ℓ k h)) (few : ∀ k, (H k).length ≤ (all k).tried) :
    Pr.AtLeast (1 - δ) (fun ω => ∀ k, (all k).Good (ℓ k) (P k) (H k) (weight k) (S k · ω)) ∧
      ∀ k s, (all k).Good (ℓ k) (P k) (H k) (weight k) s →
        (all k).HoldsOn (ℓ k) (P k) (H k) (weight k) s := by
  have each (k : Fin n) := sound k (draws k) (unit k) (few k)
  exact ⟨(Probability.AtLeast.forall_fin (each · |>.1)).of_le budget, (each · |>.2)⟩

end Statement

end RiskProof
