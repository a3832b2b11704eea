import Formal.Probability.Measure

/-!
# Products and Fubini's theorem

The product of two probability measures gives a set the average probability of its slices. The π-λ
theorem shows that this is well defined, and that the order does not matter. Independent variables
on a countably additive space have the product of their laws as their joint law.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {α : Type u} {β : Type v} {Ω : Type w} [MeasurableSpace α]
  [MeasurableSpace β] [MeasurableSpace Ω] {n : Nat} {C : α × β → Prop} {f : α × β → ℝ}

/-- Each slice of a measurable set is measurable. -/
theorem MeasurableSet.slice (hC : MeasurableSet C) (a : α) : MeasurableSet fun b => C (a, b) :=
  (Measurable.const a).prodMk .id hC

/-- Each slice of a bounded measurable function is one. -/
theorem BoundedMeasurable.slice (hf : BoundedMeasurable f) (a : α) :
    BoundedMeasurable fun b => f (a, b) :=
  hf.comp ((Measurable.const a).prodMk .id)

/-- Exchanging the members of a pair is measurable. -/
theorem Measurable.swap : Measurable fun p : α × β => (p.2, p.1) := .prodMk .snd .fst

/-- Putting an entry before a tuple is measurable. -/
theorem Measurable.vecCons : Measurable fun p : α × (Fin n → α) => vecCons p.1 p.2 :=
  .pi (Fin.cases .fst fun i => (Measurable.eval i).comp .snd)

/-- Counting the whole numbers up to `y` rounds it down. -/
private theorem count_steps {y : ℝ} (hy : 0 ≤ y) (n : Nat) :
    let steps : ℝ := ∑ (k : Fin n), indicator ((k : Nat) + 1 ≤ y)
    steps ≤ y ∧ (n ≤ y → steps = n) ∧ (y ≤ n → y ≤ steps + 1) := by
  induction n with
  | zero => grind [sum]
  | succ n ih =>
    simp only [sum_last fun k => indicator ((k : ℝ) + 1 ≤ y), natCast_succ] at ih ⊢
    rw [indicator]
    split <;> grind

namespace ProbabilityMeasure

variable (P : ProbabilityMeasure ℝ α) (Q : ProbabilityMeasure ℝ β)

/-- The probability of a slice is a measurable function of where it is cut. -/
theorem measurableIn_slice (hC : MeasurableSet C) :
    MeasurableIn 0 1 fun a => Q.prob fun b => C (a, b) := by
  refine ⟨?_, fun a => Q.prob.nonneg (hC.slice a), fun a => Q.prob.le_one (hC.slice a)⟩
  refine piSystem_rectangle.induction (motive := fun C => Measurable fun a => Q.prob (C ⟨a, ·⟩))
    ?rectangle (.const _) (fun C D hC hD subset whole part => ?diff)
    (fun C hC shrinking each => ?limit) hC
  case rectangle =>
    rintro _ ⟨A, B, hA, _, rfl⟩
    have (a : α) : Q.prob (fun b => A a ∧ B b) = indicator (A a) * Q.prob B :=
      Q.prob.const_and (A a) B
    simpa only [this] using (Measurable.indicator hA).mul (.const (Q.prob B))
  case diff =>
    have (a : α) := Q.prob.diff (hC.slice a) (hD.slice a) fun _ => subset _
    simpa only [this] using whole.sub part
  case limit =>
    have above (a : α) (t : ℝ) : t ≤ Q.prob (∀ n, C n ⟨a, ·⟩) ↔ ∀ n, t ≤ Q.prob (C n ⟨a, ·⟩) :=
      Q.additive.le_prob_forall_iff (fun n => (hC n).slice a) fun n _ => shrinking n _
    exact .of_le fun t => (MeasurableSet.forall_nat fun n => .le (.const t) (each n)).congr
      fun a => (above a t).symm

/-- For a function with values in `[0, 1]`, climb up to it by ever finer staircases. -/
private theorem measurable_expect_slice (hf : MeasurableIn 0 1 f) :
    Measurable fun a => expect Q.prob fun b => f (a, b) := by
  let Step (n : Nat) (k : Fin n) (p : α × β) := ((k : Nat) + 1 : ℝ) ≤ n * f p
  have step (n : Nat) (k : Fin n) : MeasurableSet (Step n k) :=
    .le (.const _) (.mul (.const _) hf.measurable)
  have close (n : Nat) (a : α) : let steps := ∑ k, Q.prob fun b => Step n k (a, b)
      steps ≤ n * expect Q.prob (f ⟨a, ·⟩) ∧ n * expect Q.prob (f ⟨a, ·⟩) ≤ steps + 1 := by
    have each (k : Fin n) := BoundedMeasurable.indicator (ℝ := ℝ) ((step n k).slice a)
    have scaled := (BoundedMeasurable.const (n : ℝ)).mul (hf.bounded.slice a)
    have rounds (b : β) := count_steps (mul_nonneg (natCast_nonneg (a := n)) (hf.lower (a, b))) n
    simp only [← expect_indicator Q.prob ((step n _).slice a), ← expect_sum Q.prob each,
      ← expect_const_mul Q.prob _ (hf.bounded.slice a)]
    rw [← expect_const Q.prob 1, ← expect_add Q.prob (.sum each) (.const 1)]
    exact ⟨expect_mono _ (.sum each) scaled fun b => (rounds b).1,
      expect_mono _ scaled (.add (.sum each) (.const 1)) fun b => (rounds b).2.2 <| by
        algebra [mul_le_mul_of_nonneg_left (hf.upper (a, b)) (natCast_nonneg (a := n))]⟩
  refine measurable_iff.2 fun t => (MeasurableSet.exists_nat fun n => .lt (.const (n * t))
    (.sum fun k => (Q.measurableIn_slice (step n k)).measurable)).congr fun a => ⟨?_, fun h => ?_⟩
  · exact fun ⟨n, h⟩ => Std.not_le.1 fun le => by
      algebra [h, (close n a).1, mul_le_mul_of_nonneg_left le (natCast_nonneg (a := n))]
  · exact (exists_lt_nat_mul 1 (sub_pos_iff.2 h)).imp fun n fine => by
      algebra [fine, (close n a).2]

/-- Averaging over one argument leaves a bounded measurable function of the other. -/
theorem expect_slice (hf : BoundedMeasurable f) :
    BoundedMeasurable fun a => expect Q.prob fun b => f (a, b) := by
  refine ⟨?_, hf.bounded.imp fun _ le a => abs_expect_le _ (hf.slice a).measurable fun _ => le _⟩
  obtain ⟨c, d, g, hg, rfl⟩ := hf.exists_eq_affine
  simp only [expect_affine Q.prob c d (hg.bounded.slice _)]
  exact .add (.mul (.const c) (Q.measurable_expect_slice hg)) (.const d)

/-- The product of two probability measures. -/
noncomputable def prod : ProbabilityMeasure ℝ (α × β) where
  prob.toFun C := expect P.prob fun a => Q.prob fun b => C (a, b)
  prob.nonneg hC := ((Q.measurableIn_slice hC).expect_mem _).1
  prob.univ := by simp only [Q.prob.univ, expect_const]
  prob.union hC hD disjoint := by
    rw [← expect_add _ (Q.measurableIn_slice hC).bounded (Q.measurableIn_slice hD).bounded]
    exact expect_congr _ fun a => Q.prob.union (hC.slice a) (hD.slice a) fun _ => disjoint _
  additive C _ hC shrinking :=
    P.additive.le_expect (fun n => Q.measurableIn_slice (hC n))
      (Q.measurableIn_slice (.forall_nat hC))
      (fun n a => Q.prob.mono ((hC _).slice a) ((hC n).slice a) fun _ => shrinking n _)
      fun a b => Q.additive _ b (fun n => (hC n).slice a) fun n _ => shrinking n _

/-- The probability of a rectangle is the product of those of its sides. -/
theorem prod_rectangle {A : α → Prop} (hA : MeasurableSet A) (B : β → Prop) :
    (P.prod Q).prob (fun p => A p.1 ∧ B p.2) = P.prob A * Q.prob B := by
  show expect P.prob (fun a => Q.prob fun b => A a ∧ B b) = _
  simp only [Q.prob.const_and, mul_comm _ (Q.prob B), expect_const_mul _ _ (.indicator hA),
    expect_indicator _ hA]

/-- **Fubini's theorem**: an expectation under a product is an iterated one. -/
theorem expect_prod (hf : BoundedMeasurable f) :
    expect (P.prod Q).prob f = expect P.prob fun a => expect Q.prob fun b => f (a, b) := by
  rw [← one_mul (expect _ f)]
  refine .symm <| eq_mul_expect _ (C := 1)
    (Λ := fun f => expect P.prob fun a => expect Q.prob fun b => f (a, b))
    (fun c f g hf hg => ?_) (fun f ε hf small => ?_) (fun C hC => ?_) hf
  · rw [← expect_mul_add _ c (Q.expect_slice hf) (Q.expect_slice hg)]
    exact expect_congr _ fun a => expect_mul_add _ c (hf.slice a) (hg.slice a)
  · have hf : BoundedMeasurable f := ⟨hf, ε, small⟩
    exact (one_mul ε).symm ▸ abs_expect_le _ (Q.expect_slice hf).measurable fun a =>
      abs_expect_le _ (hf.slice a).measurable fun _ => small _
  · exact (expect_congr _ fun a => expect_indicator _ (hC.slice a)).trans (one_mul _).symm

/-- **Fubini's theorem**: the order of two expectations does not matter. -/
theorem expect_comm (hf : BoundedMeasurable f) :
    expect P.prob (fun a => expect Q.prob fun b => f (a, b)) =
      expect Q.prob fun b => expect P.prob fun a => f (a, b) := by
  rw [← P.expect_prod Q hf, ← Q.expect_prod P (hf.comp .swap)]
  refine .symm <| expect_comp .swap (fun C hC => ?_) hf
  refine piSystem_rectangle.prob_eq ((Q.prod P).map .swap).additive (P.prod Q).additive ?_ hC
  rintro _ ⟨A, B, hA, hB, rfl⟩
  rw [P.prod_rectangle Q hA, mul_comm, ← Q.prod_rectangle P hB]
  exact (Q.prod P).prob.congr (A := fun p => A p.2 ∧ B p.1) fun _ => and_comm

/-- The product of finitely many probability measures. -/
noncomputable def pi :
    {n : Nat} → (Fin n → ProbabilityMeasure ℝ α) → ProbabilityMeasure ℝ (Fin n → α)
  | 0, _ => ⟨.dirac Fin.elim0, Probability.countablyAdditive_dirac _⟩
  | _ + 1, P => ((P 0).prod (pi fun i => P i.succ)).map .vecCons

/-- An expectation over no coordinates. -/
theorem expect_pi_zero (P : Fin 0 → ProbabilityMeasure ℝ α) (f : (Fin 0 → α) → ℝ) :
    expect (pi P).prob f = f Fin.elim0 :=
  (expect_congr _ fun _ => congrArg f (funext fun i => i.elim0)).trans (expect_const _ _)

/-- An expectation over the first coordinate, and then over the others. -/
theorem expect_pi_succ (P : Fin (n + 1) → ProbabilityMeasure ℝ α) {f : (Fin (n + 1) → α) → ℝ}
    (hf : BoundedMeasurable f) : expect (pi P).prob f =
      expect (P 0).prob fun a => expect (pi fun i => P i.succ).prob fun x => f (vecCons a x) :=
  (expect_comp .vecCons (fun _ _ => rfl) hf).symm.trans (expect_prod _ _ (hf.comp .vecCons))

/-- The probability of a box is the product of those of its sides. -/
theorem pi_box (P : Fin n → ProbabilityMeasure ℝ α) {A : Fin n → α → Prop}
    (hA : ∀ i, MeasurableSet (A i)) :
    (pi P).prob (fun x => ∀ i, A i (x i)) = ∏ i, (P i).prob (A i) := by
  induction n with
  | zero => exact if_pos fun i => i.elim0
  | succ n ih =>
    rw [RiskProof.prod, ← ih _ fun i => hA i.succ, ← prod_rectangle _ _ (hA 0)]
    exact ((P 0).prod (pi fun i => P i.succ)).prob.congr
      (A := fun p => ∀ i, A i (vecCons p.1 p.2 i)) fun _ => Fin.forall_fin_succ

/-- IID samples of every size exist, for every probability measure. -/
theorem iid_pi (n : Nat) : IID (pi fun _ : Fin n => P).prob (fun i x => x i) P.prob :=
  ⟨.eval, fun _ => pi_box _⟩

end ProbabilityMeasure

/-- Variables that obey the product rule on boxes have the product as their joint law. -/
theorem expect_eq_expect_pi {Pr : Probability ℝ Ω} (additive : Pr.CountablyAdditive)
    {X : Fin n → Ω → α} (hX : ∀ i, Measurable (X i)) {P : Fin n → ProbabilityMeasure ℝ α}
    (product : ∀ A : Fin n → α → Prop, (∀ i, MeasurableSet (A i)) →
      Pr (fun ω => ∀ i, A i (X i ω)) = ∏ i, (P i).prob (A i))
    {f : (Fin n → α) → ℝ} (hf : BoundedMeasurable f) :
    expect Pr (fun ω => f (X · ω)) = expect (ProbabilityMeasure.pi P).prob f :=
  expect_comp (.pi hX) (hf := hf) fun _ => piSystem_box.prob_eq
    (ProbabilityMeasure.map ⟨Pr, additive⟩ (.pi hX)).additive (ProbabilityMeasure.pi P).additive
    fun _ ⟨A, hA, eq⟩ => eq ▸ (product A hA).trans (ProbabilityMeasure.pi_box P hA).symm

end RiskProof
