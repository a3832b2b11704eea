import Formal.Probability.Basic

/-!
# Dynkin's π-λ theorem

To prove something of every measurable set, prove it of a family that is closed under intersection
and generates the σ-algebra, and show that it passes to differences and to limits of shrinking sets.
So a countably additive probability is determined by such a family. Both closures are inductive
predicates, which is why no choice is needed. Mathlib's counterpart is `induction_on_inter`.
-/

namespace RiskProof

universe u v

variable {α : Type u}

/-- Membership in the smallest λ-system that contains a family of sets. -/
inductive Dynkin (basic : (α → Prop) → Prop) : (α → Prop) → Prop
  /-- A set of the family. -/
  | basic {A} : basic A → Dynkin basic A
  /-- The whole space. -/
  | univ : Dynkin basic fun _ => True
  /-- A set without a part of it. -/
  | diff {A B} : Dynkin basic A → Dynkin basic B → (∀ a, B a → A a) →
    Dynkin basic fun a => A a ∧ ¬B a
  /-- The limit of shrinking sets. -/
  | limit {A : Nat → α → Prop} : (∀ n, Dynkin basic (A n)) → (∀ n a, A (n + 1) a → A n a) →
    Dynkin basic fun a => ∀ n, A n a

variable {basic : (α → Prop) → Prop} {A B : α → Prop}

namespace Dynkin

/-- A set with the same members as one of the λ-system is in it. -/
theorem congr (hA : Dynkin basic A) (h : ∀ a, A a ↔ B a) : Dynkin basic B :=
  (funext fun a => propext (h a) : A = B) ▸ hA

/-- A λ-system is closed under complement. -/
theorem not (hA : Dynkin basic A) : Dynkin basic fun a => ¬A a :=
  (univ.diff hA fun _ _ => trivial).congr (by simp)

/-- The sets whose intersection with `B` is in a λ-system form a λ-system. -/
theorem and_of_basic (hA : Dynkin basic A) (hB : Dynkin basic B)
    (h : ∀ A, basic A → Dynkin basic fun a => A a ∧ B a) : Dynkin basic fun a => A a ∧ B a := by
  induction hA with
  | basic hA => exact h _ hA
  | univ => exact hB.congr (by simp)
  | diff _ _ subset whole part => exact (whole.diff part (by grind)).congr (by grind)
  | limit _ shrinking ih =>
    exact (limit ih fun n a => And.imp_left (shrinking n a)).congr fun _ =>
      ⟨fun all => ⟨fun n => (all n).1, (all 0).2⟩, fun ⟨all, hB⟩ n => ⟨all n, hB⟩⟩

variable (inter : ∀ A B, basic A → basic B → basic fun a => A a ∧ B a)
include inter

/-- The λ-system of a π-system is closed under intersection: extend one side at a time. -/
theorem and (hA : Dynkin basic A) (hB : Dynkin basic B) : Dynkin basic fun a => A a ∧ B a :=
  hA.and_of_basic hB fun A basicA =>
    (hB.and_of_basic (.basic basicA) fun B basicB => .basic (inter B A basicB basicA)).congr
      fun _ => and_comm

/-- The **π-λ theorem**: the λ-system of a π-system contains its σ-algebra. -/
theorem of_generated (hA : Generated basic A) : Dynkin basic A := by
  induction hA with
  | basic hA => exact .basic hA
  | empty => exact univ.not.congr (by simp)
  | compl _ ih => exact ih.not
  | @iUnion A _ ih =>
    have outsideFirst (n : Nat) : Dynkin basic fun a => ∀ k < n, ¬A k a := by
      induction n with
      | zero => exact univ.congr (by simp)
      | succ n first =>
        exact (and inter first (ih n).not).congr fun _ => Nat.forall_lt_succ_right.symm
    exact (limit outsideFirst (by grind)).not.congr fun a =>
      ⟨fun h => by grind, fun ⟨n, hn⟩ all => all (n + 1) n (Nat.lt_succ_self n) hn⟩

end Dynkin

variable [MeasurableSpace α]

/-- A family of measurable sets that is closed under intersection and generates the σ-algebra. -/
structure PiSystem (basic : (α → Prop) → Prop) : Prop where
  /-- Its sets are measurable. -/
  measurable : ∀ A, basic A → MeasurableSet A
  /-- It is closed under intersection. -/
  inter : ∀ A B, basic A → basic B → basic fun a => A a ∧ B a
  /-- It generates every measurable set. -/
  generates : ∀ A, MeasurableSet A → Generated basic A

/-- The π-λ theorem as an induction principle for measurable sets. -/
theorem PiSystem.induction (system : PiSystem basic) {motive : (α → Prop) → Prop}
    (basic : ∀ A, basic A → motive A) (univ : motive fun _ => True)
    (diff : ∀ A B, MeasurableSet A → MeasurableSet B → (∀ a, B a → A a) → motive A → motive B →
      motive fun a => A a ∧ ¬B a)
    (limit : ∀ A : Nat → α → Prop, (∀ n, MeasurableSet (A n)) → (∀ n a, A (n + 1) a → A n a) →
      (∀ n, motive (A n)) → motive fun a => ∀ n, A n a)
    (hA : MeasurableSet A) : motive A := by
  suffices ∀ A, Dynkin _ A → MeasurableSet A ∧ motive A from
    (this A (.of_generated system.inter (system.generates A hA))).2
  intro A hA
  induction hA with
  | basic hA => exact ⟨system.measurable _ hA, basic _ hA⟩
  | univ => exact ⟨.const True, univ⟩
  | diff _ _ subset hA hB => exact ⟨hA.1.and hB.1.not, diff _ _ hA.1 hB.1 subset hA.2 hB.2⟩
  | limit _ shrinking ih =>
    exact ⟨.forall_nat fun n => (ih n).1, limit _ (fun n => (ih n).1) shrinking fun n => (ih n).2⟩

/-- **Uniqueness**: countably additive probabilities that agree on a π-system are equal. -/
theorem PiSystem.prob_eq {ℝ : Type} [RealField ℝ] (system : PiSystem basic) {P Q : Probability ℝ α}
    (hP : P.CountablyAdditive) (hQ : Q.CountablyAdditive) (agree : ∀ A, basic A → P A = Q A)
    (hA : MeasurableSet A) : P A = Q A := by
  refine system.induction (motive := fun A => P A = Q A) agree (P.univ.trans Q.univ.symm)
    (fun A B hA hB subset whole part => ?_) (fun A hA shrinking same => ?_) hA
  · rw [P.diff hA hB subset, Q.diff hA hB subset, whole, part]
  · have inside (R : Probability ℝ α) (n : Nat) : R (fun a => ∀ n, A n a) ≤ R (A n) :=
      R.mono (.forall_nat hA) (hA n) fun _ all => all n
    exact Std.le_antisymm (hQ A _ hA shrinking fun n => same n ▸ inside P n)
      (hP A _ hA shrinking fun n => (same n).symm ▸ inside Q n)

variable {β : Type v} [MeasurableSpace β]

/-- The products of two measurable sets. -/
def Rectangle (C : α × β → Prop) : Prop :=
  ∃ A B, MeasurableSet A ∧ MeasurableSet B ∧ C = fun p => A p.1 ∧ B p.2

/-- Rectangles determine the σ-algebra on pairs. -/
theorem piSystem_rectangle : PiSystem (Rectangle (α := α) (β := β)) where
  measurable := fun _ ⟨_, _, hA, hB, eq⟩ => eq ▸ (Measurable.fst hA).and (Measurable.snd hB)
  inter := fun _ _ ⟨_, _, hA, hB, eq⟩ ⟨_, _, hA', hB', eq'⟩ =>
    ⟨_, _, hA.and hA', hB.and hB', by subst eq eq'; exact funext fun _ => propext and_and_and_comm⟩
  generates := @measurable_generateFrom _ _ (.generateFrom Rectangle) _ id fun
    | _, .inl ⟨A, hA, eq⟩ => Generated.basic ⟨A, _, hA, .const True, by simp [eq]⟩
    | _, .inr ⟨B, hB, eq⟩ => Generated.basic ⟨_, B, .const True, hB, by simp [eq]⟩

/-- The products of `n` measurable sets. -/
def Box {n : Nat} (C : (Fin n → α) → Prop) : Prop :=
  ∃ A : Fin n → α → Prop, (∀ i, MeasurableSet (A i)) ∧ C = fun x => ∀ i, A i (x i)

/-- Boxes determine the σ-algebra on tuples. -/
theorem piSystem_box {n : Nat} : PiSystem (Box (α := α) (n := n)) where
  measurable := fun _ ⟨_, hA, eq⟩ => eq ▸ .forall_fin fun i => Measurable.eval i (hA i)
  inter := fun _ _ ⟨_, hA, eq⟩ ⟨_, hA', eq'⟩ =>
    ⟨_, fun i => (hA i).and (hA' i), by simp only [eq, eq', forall_and]⟩
  generates := @measurable_generateFrom _ _ (.generateFrom Box) _ id fun _ ⟨i, A, hA, eq⟩ =>
    Generated.basic ⟨fun j a => j = i → A a, fun _ => .const_imp fun _ => hA, by simp [eq]⟩

end RiskProof
