import Formal.Real.Field
import Formal.Probability.Measurable

/-!
# Probability

A `Probability` is only asked to be finitely additive. Every probability measure in the usual,
countably additive sense is one, so each theorem about a `Probability` holds for all of them.
`P A` is the probability of the event `A : Ω → Prop`; nothing is assumed of it when `A` is not
measurable. Mathlib's counterpart is `Measure.real` of an `IsProbabilityMeasure`.
-/

namespace RiskProof

universe u v

/-- A finitely additive probability on a measurable space. -/
structure Probability (ℝ : Type) [RealField ℝ] (Ω : Type u) [MeasurableSpace Ω] where
  /-- The probability of an event. -/
  toFun : (Ω → Prop) → ℝ
  /-- Probabilities are nonnegative. -/
  nonneg {A : Ω → Prop} : MeasurableSet A → 0 ≤ toFun A
  /-- The sure event has probability one. -/
  univ : toFun (fun _ => True) = 1
  /-- The probabilities of disjoint events add. -/
  union {A B : Ω → Prop} : MeasurableSet A → MeasurableSet B → (∀ ω, A ω → ¬B ω) →
    toFun (fun ω => A ω ∨ B ω) = toFun A + toFun B

namespace Probability

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω]

/-- Write `P A` for the probability of `A`. -/
instance : CoeFun (Probability ℝ Ω) fun _ => (Ω → Prop) → ℝ := ⟨toFun⟩

attribute [coe] toFun

variable (P : Probability ℝ Ω) {A B : Ω → Prop}

/-- Equivalent events are equally likely. -/
theorem congr (h : ∀ ω, A ω ↔ B ω) : P A = P B := congrArg P (funext fun ω => propext (h ω))

/-- An event splits into its parts inside and outside another. -/
theorem split (hA : MeasurableSet A) (hB : MeasurableSet B) :
    P A = P (fun ω => A ω ∧ B ω) + P fun ω => A ω ∧ ¬B ω := by
  rw [← P.union (hA.and hB) (hA.and hB.not) (by grind)]
  exact P.congr (by grind)

/-- The probability of the complement. -/
theorem compl (hA : MeasurableSet A) : P (fun ω => ¬A ω) = 1 - P A := by
  have := P.split (.const True) hA
  simp only [true_and, P.univ] at this
  grind

/-- An event is likely if its complement is not. -/
theorem one_sub_le (hA : MeasurableSet A) {α : ℝ} (h : P (fun ω => ¬A ω) ≤ α) : 1 - α ≤ P A := by
  algebra [h, P.compl hA]

/-- The probability of an event without a part of it. -/
theorem diff (hA : MeasurableSet A) (hB : MeasurableSet B) (h : ∀ ω, B ω → A ω) :
    P (fun ω => A ω ∧ ¬B ω) = P A - P B := by
  algebra [P.split hA hB, P.congr fun ω => and_iff_right_of_imp (h ω)]

/-- An impossible event has probability zero. -/
theorem eq_zero (h : ∀ ω, ¬A ω) : P A = 0 := by
  rw [P.congr (B := fun _ => ¬True) (by grind), P.compl (.const True), P.univ]
  grind

/-- A larger event is at least as likely. -/
theorem mono (hA : MeasurableSet A) (hB : MeasurableSet B) (h : ∀ ω, A ω → B ω) : P A ≤ P B := by
  rw [P.split hB hA, P.congr (A := fun ω => B ω ∧ A ω) (B := A) (by grind)]
  grind [P.nonneg (hB.and hA.not)]

/-- No probability exceeds one. -/
theorem le_one (hA : MeasurableSet A) : P A ≤ 1 :=
  P.univ ▸ P.mono hA (.const True) fun _ _ => trivial

/-- The **union bound** for two events. -/
theorem union_le (hA : MeasurableSet A) (hB : MeasurableSet B) :
    P (fun ω => A ω ∨ B ω) ≤ P A + P B :=
  calc P (fun ω => A ω ∨ B ω)
      = P fun ω => A ω ∨ B ω ∧ ¬A ω := P.congr (by grind)
    _ = P A + P fun ω => B ω ∧ ¬A ω := P.union hA (hB.and hA.not) (by grind)
    _ ≤ P A + P B := add_le_right _ (P.mono (hB.and hA.not) hB fun _ h => h.1)

/-- The **union bound**. -/
theorem exists_mem_le {ι : Type v} {l : List ι} {A : ι → Ω → Prop} {p : ℝ}
    (hA : ∀ i ∈ l, MeasurableSet (A i)) (hp : ∀ i ∈ l, P (A i) ≤ p) :
    P (fun ω => ∃ i ∈ l, A i ω) ≤ l.length * p := by
  induction l with
  | nil => rw [P.eq_zero (by simp), List.length_nil, natCast_zero]; grind
  | cons i l ih =>
    rw [List.forall_mem_cons] at hA hp
    calc P (fun ω => ∃ j ∈ i :: l, A j ω)
        = P fun ω => A i ω ∨ ∃ j ∈ l, A j ω := P.congr (by simp)
      _ ≤ P (A i) + P fun ω => ∃ j ∈ l, A j ω := P.union_le hA.1 (.exists_mem hA.2)
      _ ≤ p + l.length * p := add_le_add hp.1 (ih hA.2 hp.2)
      _ = (i :: l).length * p := by rw [List.length_cons, natCast_succ]; grind

/-- A space that carries a probability has a point. -/
theorem nonempty (P : Probability ℝ Ω) : Nonempty Ω :=
  Classical.byContradiction fun empty => by
    algebra [P.univ, P.eq_zero (A := fun _ => True) fun ω _ => empty ⟨ω⟩]

/-- `claim` holds with probability at least `p`: throughout a measurable event that is so likely. -/
def AtLeast (p : ℝ) (claim : Ω → Prop) : Prop :=
  ∃ G, MeasurableSet G ∧ p ≤ P G ∧ ∀ ω, G ω → claim ω

/-- A consequence of a likely claim is as likely. -/
theorem AtLeast.mono {P : Probability ℝ Ω} {p : ℝ} (hA : P.AtLeast p A) (h : ∀ ω, A ω → B ω) :
    P.AtLeast p B :=
  hA.imp fun _ ⟨measurable, likely, holds⟩ => ⟨measurable, likely, fun ω hω => h ω (holds ω hω)⟩

/-- Countable additivity, in the form that the probabilities of shrinking events keep their lower
bounds in the limit. Every probability measure has it. -/
def CountablyAdditive (Pr : Probability ℝ Ω) : Prop :=
  ∀ (A : Nat → Ω → Prop) (p : ℝ), (∀ n, MeasurableSet (A n)) → (∀ n ω, A (n + 1) ω → A n ω) →
    (∀ n, p ≤ Pr (A n)) → p ≤ Pr fun ω => ∀ n, A n ω

end Probability

end RiskProof
