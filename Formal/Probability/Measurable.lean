/-!
# Measurable spaces

σ-algebras and measurable maps, as in Mathlib's `MeasurableSpace`. A subset of `α` is a predicate
`α → Prop`. `Bool`, `Nat` and `Fin n` are discrete, and products carry the product σ-algebra.
-/

namespace RiskProof

universe u v w

/-- A σ-algebra on `α`. -/
class MeasurableSpace (α : Type u) where
  /-- The set belongs to the σ-algebra. -/
  MeasurableSet : (α → Prop) → Prop
  /-- The empty set is measurable. -/
  empty : MeasurableSet fun _ => False
  /-- The complement of a measurable set is measurable. -/
  compl {A : α → Prop} : MeasurableSet A → MeasurableSet fun a => ¬A a
  /-- A countable union of measurable sets is measurable. -/
  iUnion {A : Nat → α → Prop} : (∀ n, MeasurableSet (A n)) → MeasurableSet fun a => ∃ n, A n a

variable {α : Type u} {β : Type v} {γ : Type w}

/-- Membership in the smallest σ-algebra that contains a family of sets. -/
inductive Generated (basic : (α → Prop) → Prop) : (α → Prop) → Prop
  /-- A set of the family. -/
  | basic {A} : basic A → Generated basic A
  /-- The empty set. -/
  | empty : Generated basic fun _ => False
  /-- A complement. -/
  | compl {A} : Generated basic A → Generated basic fun a => ¬A a
  /-- A countable union. -/
  | iUnion {A : Nat → α → Prop} : (∀ n, Generated basic (A n)) → Generated basic fun a => ∃ n, A n a

/-- The smallest σ-algebra that contains a family of sets. -/
abbrev MeasurableSpace.generateFrom (basic : (α → Prop) → Prop) : MeasurableSpace α :=
  ⟨Generated basic, .empty, .compl, .iUnion⟩

/-- The σ-algebra of all subsets. -/
abbrev MeasurableSpace.discrete : MeasurableSpace α :=
  ⟨fun _ => True, trivial, fun _ => trivial, fun _ => trivial⟩

/-- Every set of Booleans is measurable. -/
instance : MeasurableSpace Bool := .discrete

/-- Every set of natural numbers is measurable. -/
instance : MeasurableSpace Nat := .discrete

/-- Every subset of `Fin n` is measurable. -/
instance {n : Nat} : MeasurableSpace (Fin n) := .discrete

variable [MeasurableSpace α]

/-- The set belongs to the σ-algebra of `α`. -/
def MeasurableSet (A : α → Prop) : Prop := MeasurableSpace.MeasurableSet A

namespace MeasurableSet

variable {A B : α → Prop}

/-- A set with the same members as a measurable set is measurable. -/
theorem congr (hA : MeasurableSet A) (h : ∀ a, A a ↔ B a) : MeasurableSet B :=
  (funext fun a => propext (h a) : A = B) ▸ hA

/-- Measurable sets are closed under complement. -/
theorem not (hA : MeasurableSet A) : MeasurableSet fun a => ¬A a := MeasurableSpace.compl hA

/-- Measurable sets are closed under countable union. -/
theorem exists_nat {A : Nat → α → Prop} (hA : ∀ n, MeasurableSet (A n)) :
    MeasurableSet fun a => ∃ n, A n a :=
  MeasurableSpace.iUnion hA

/-- The empty set and the whole space are measurable. -/
theorem const (p : Prop) : MeasurableSet fun _ : α => p :=
  have empty : MeasurableSet fun _ : α => False := MeasurableSpace.empty
  (Classical.em p).elim (fun _ => empty.not.congr (by grind)) fun _ => empty.congr (by grind)

/-- Measurable sets are closed under countable intersection. -/
theorem forall_nat {A : Nat → α → Prop} (hA : ∀ n, MeasurableSet (A n)) :
    MeasurableSet fun a => ∀ n, A n a :=
  (exists_nat fun n => (hA n).not).not.congr (by simp)

/-- Measurable sets are closed under union. -/
theorem or (hA : MeasurableSet A) (hB : MeasurableSet B) : MeasurableSet fun a => A a ∨ B a := by
  refine (exists_nat (A := fun | 0 => A | _ + 1 => B) fun | 0 => hA | _ + 1 => hB).congr fun a => ?_
  exact ⟨fun | ⟨0, h⟩ => .inl h | ⟨_ + 1, h⟩ => .inr h, fun | .inl h => ⟨0, h⟩ | .inr h => ⟨1, h⟩⟩

/-- Measurable sets are closed under intersection. -/
theorem and (hA : MeasurableSet A) (hB : MeasurableSet B) : MeasurableSet fun a => A a ∧ B a :=
  (hA.not.or hB.not).not.congr (by grind)

/-- The outcomes at which one event implies another form an event. -/
theorem imp (hA : MeasurableSet A) (hB : MeasurableSet B) : MeasurableSet fun a => A a → B a :=
  (hA.and hB.not).not.congr (by simp)

/-- An event under a condition that does not depend on the outcome. -/
theorem const_imp {p : Prop} (hA : p → MeasurableSet A) : MeasurableSet fun a => p → A a := by
  by_cases h : p
  · exact (hA h).congr (by simp [h])
  · exact (const True).congr (by simp [h])

/-- Measurable sets are closed under union over a list. -/
theorem exists_mem {l : List γ} {A : γ → α → Prop} (hA : ∀ i ∈ l, MeasurableSet (A i)) :
    MeasurableSet fun a => ∃ i ∈ l, A i a := by
  induction l with
  | nil => exact (const False).congr (by simp)
  | cons i l ih =>
    rw [List.forall_mem_cons] at hA
    exact (hA.1.or (ih hA.2)).congr (by simp)

/-- Measurable sets are closed under intersection over a list. -/
theorem forall_mem {l : List γ} {A : γ → α → Prop} (hA : ∀ i ∈ l, MeasurableSet (A i)) :
    MeasurableSet fun a => ∀ i ∈ l, A i a :=
  (exists_mem fun i hi => (hA i hi).not).not.congr (by simp)

/-- Measurable sets are closed under finite intersection. -/
theorem forall_fin {n : Nat} {A : Fin n → α → Prop} (hA : ∀ i, MeasurableSet (A i)) :
    MeasurableSet fun a => ∀ i, A i a := by
  induction n with
  | zero => exact (const True).congr (by simp)
  | succ n ih => exact ((hA 0).and (ih fun i => hA i.succ)).congr (by simp [Fin.forall_fin_succ])

/-- Measurable sets are closed under finite union. -/
theorem exists_fin {n : Nat} {A : Fin n → α → Prop} (hA : ∀ i, MeasurableSet (A i)) :
    MeasurableSet fun a => ∃ i, A i a :=
  (forall_fin fun i => (hA i).not).not.congr (by simp)

end MeasurableSet

/-- A map is measurable when the preimage of every measurable set is measurable. -/
def Measurable [MeasurableSpace β] (f : α → β) : Prop :=
  ∀ ⦃B : β → Prop⦄, MeasurableSet B → MeasurableSet fun a => B (f a)

/-- Measurability need only be checked on the sets that generate the σ-algebra. -/
theorem measurable_generateFrom {basic : (β → Prop) → Prop} {f : α → β}
    (h : ∀ B, basic B → MeasurableSet fun a => B (f a)) :
    @Measurable α β _ (.generateFrom basic) f := fun B (hB : Generated basic B) => by
  induction hB with
  | basic hB => exact h _ hB
  | empty => exact .const False
  | compl _ ih => exact ih.not
  | iUnion _ ih => exact .exists_nat ih

variable [MeasurableSpace β] [MeasurableSpace γ]

/-- The identity is measurable. -/
theorem Measurable.id : Measurable fun a : α => a := fun _ hB => hB

/-- Constant maps are measurable. -/
theorem Measurable.const (b : β) : Measurable fun _ : α => b := fun B _ => .const (B b)

/-- Measurable maps compose. -/
theorem Measurable.comp {g : β → γ} {f : α → β} (hg : Measurable g) (hf : Measurable f) :
    Measurable fun a => g (f a) :=
  fun _ hB => hf (hg hB)

/-- Choosing between measurable maps on a measurable set gives a measurable map. -/
theorem Measurable.ite {A : α → Prop} [DecidablePred A] {f g : α → β} (hA : MeasurableSet A)
    (hf : Measurable f) (hg : Measurable g) : Measurable fun a => if A a then f a else g a :=
  fun _ hB => ((hA.and (hf hB)).or (hA.not.and (hg hB))).congr (by grind)

/-! ### Products -/

/-- The product σ-algebra: the least that makes both projections measurable. -/
instance : MeasurableSpace (α × β) := .generateFrom fun C =>
  (∃ A, MeasurableSet A ∧ C = fun p => A p.1) ∨ ∃ B, MeasurableSet B ∧ C = fun p => B p.2

/-- The first projection is measurable. -/
theorem Measurable.fst : Measurable (Prod.fst : α × β → α) :=
  fun A hA => Generated.basic (.inl ⟨A, hA, rfl⟩)

/-- The second projection is measurable. -/
theorem Measurable.snd : Measurable (Prod.snd : α × β → β) :=
  fun B hB => Generated.basic (.inr ⟨B, hB, rfl⟩)

/-- A pair of measurable maps is measurable. -/
theorem Measurable.prodMk {f : α → β} {g : α → γ} (hf : Measurable f) (hg : Measurable g) :
    Measurable fun a => (f a, g a) :=
  measurable_generateFrom fun | _, .inl ⟨_, hB, rfl⟩ => hf hB | _, .inr ⟨_, hC, rfl⟩ => hg hC

/-- The σ-algebra on tuples: the least that makes every coordinate measurable. -/
instance {n : Nat} : MeasurableSpace (Fin n → α) :=
  .generateFrom fun C => ∃ i A, MeasurableSet A ∧ C = fun x => A (x i)

/-- Each coordinate of a tuple is measurable. -/
theorem Measurable.eval {n : Nat} (i : Fin n) : Measurable fun x : Fin n → α => x i :=
  fun A hA => Generated.basic ⟨i, A, hA, rfl⟩

/-- A map into tuples is measurable if its coordinates are. -/
theorem Measurable.pi {n : Nat} {f : α → Fin n → β} (hf : ∀ i, Measurable fun a => f a i) :
    Measurable f :=
  measurable_generateFrom fun | _, ⟨i, _, hB, rfl⟩ => hf i hB

/-! ### Spaces of labels -/

/-- Equality is a measurable relation, as it is on every countable discrete space. -/
class MeasurableEq (α : Type u) [MeasurableSpace α] : Prop where
  /-- The diagonal is measurable. -/
  diagonal : MeasurableSet fun p : α × α => p.1 = p.2

/-- The set where two measurable maps agree is measurable. -/
theorem MeasurableSet.eq [MeasurableEq β] {f g : α → β} (hf : Measurable f) (hg : Measurable g) :
    MeasurableSet fun a => f a = g a :=
  hf.prodMk hg MeasurableEq.diagonal

/-- Equality is measurable on a type that embeds measurably in `Nat`. -/
theorem MeasurableEq.of_injective {code : α → Nat} (measurable : Measurable code)
    (injective : ∀ a b, code a = code b → a = b) : MeasurableEq α where
  diagonal :=
    have fiber (n : Nat) : MeasurableSet fun a => code a = n := measurable (B := (· = n)) trivial
    have square (n : Nat) := (Measurable.fst (fiber n)).and (Measurable.snd (fiber n))
    (MeasurableSet.exists_nat square).congr
      fun _ => ⟨fun ⟨_, h₁, h₂⟩ => injective _ _ (h₁.trans h₂.symm), fun h => ⟨_, rfl, h ▸ rfl⟩⟩

/-- Equality of natural numbers is measurable. -/
instance : MeasurableEq Nat := .of_injective .id fun _ _ h => h

/-- Equality of Booleans is measurable. -/
instance : MeasurableEq Bool := .of_injective (code := Bool.toNat) (fun _ _ => trivial) (by decide)

/-- Equality in `Fin n` is measurable. -/
instance {n : Nat} : MeasurableEq (Fin n) :=
  .of_injective (code := Fin.val) (fun _ _ => trivial) fun _ _ => Fin.ext

end RiskProof
