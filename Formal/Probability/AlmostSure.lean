import Formal.Probability.Independence

/-!
# Events of probability one

Such an event can be added to any other for free, and an IID sample stays inside it.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {P : Probability ℝ Ω}
  {A B C : Ω → Prop}

/-- Intersecting with an almost sure event changes no probability. -/
theorem Probability.and_almostSure (hA : MeasurableSet A) (hC : MeasurableSet C) (sure : P C = 1) :
    P (fun ω => A ω ∧ C ω) = P A := by
  have split := P.split hA hC
  have nonneg := P.nonneg (hA.and hC.not)
  have null := P.mono (hA.and hC.not) hC.not fun _ h => h.2
  rw [P.compl hC] at null
  grind

/-- Events that agree almost surely are equally likely. -/
theorem Probability.congr_almostSure (hA : MeasurableSet A) (hB : MeasurableSet B)
    (hC : MeasurableSet C) (sure : P C = 1) (h : ∀ ω, C ω → (A ω ↔ B ω)) : P A = P B := by
  rw [← and_almostSure hA hC sure, ← and_almostSure hB hC sure]
  exact P.congr (by grind)

/-- A likely claim may be joined with an almost sure one. -/
theorem Probability.AtLeast.and_almostSure {p : ℝ} (hA : P.AtLeast p A) (hC : MeasurableSet C)
    (sure : P C = 1) : P.AtLeast p fun ω => A ω ∧ C ω :=
  have ⟨_, hG, likely, holds⟩ := hA
  ⟨_, hG.and hC, (Probability.and_almostSure hG hC sure).symm ▸ likely,
    fun ω h => ⟨holds ω h.1, h.2⟩⟩

/-- All of an IID sample almost surely has a property that its law almost surely has. -/
theorem IID.forall_almostSure {Z : Type v} [MeasurableSpace Z] {Pr : Probability ℝ Z} {m : Nat}
    {S : Fin m → Z → Ω} (hS : IID Pr S P) (hC : MeasurableSet C) (sure : P C = 1) :
    Pr (fun z => ∀ i, C (S i z)) = 1 :=
  (hS.prob_forall (fun _ => C) fun _ => hC).trans (prod_eq_one fun _ => sure)

end RiskProof
