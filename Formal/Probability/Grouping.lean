import Formal.Probability.Measure

/-!
# Groups of independent variables

Functions of disjoint groups of independent variables are independent (`Independent.group`). The
product rule passes from boxes to all events by the π-λ theorem, so it needs countable additivity.
Mathlib's counterpart is `iIndepFun.indepFun_finset`.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {W : Type v} {V : Type w} [MeasurableSpace Ω]
  [MeasurableSpace W] [MeasurableSpace V] {Pr : Probability ℝ Ω} {m n : Nat}

/-- An event that is independent of a π-system's events about `Y` is independent of all of them. -/
theorem PiSystem.prob_and {basic : (W → Prop) → Prop} (system : PiSystem basic)
    (additive : Pr.CountablyAdditive) {Y : Ω → W} (hY : Measurable Y) {E : Ω → Prop}
    (hE : MeasurableSet E)
    (product : ∀ A, basic A → Pr (fun ω => A (Y ω) ∧ E ω) = Pr (fun ω => A (Y ω)) * Pr E)
    {A : W → Prop} (hA : MeasurableSet A) :
    Pr (fun ω => A (Y ω) ∧ E ω) = Pr (fun ω => A (Y ω)) * Pr E := by
  obtain pos | null : 0 < Pr E ∨ Pr E = 0 := by algebra [Pr.nonneg hE]
  case inr =>
    rw [null, mul_zero]
    exact Std.le_antisymm (null ▸ Pr.mono ((hY hA).and hE) hE fun _ h => h.2)
      (Pr.nonneg ((hY hA).and hE))
  -- The law of `Y` given `E` agrees with its law on the π-system, and so everywhere.
  let given : Probability ℝ W := {
    toFun A := Pr (fun ω => A (Y ω) ∧ E ω) / Pr E
    nonneg hA := div_nonneg (Pr.nonneg ((hY hA).and hE)) pos
    univ := by simp only [true_and]; algebra [ne_of_gt pos]
    union hA hB disjoint := by
      simp only [or_and_right]
      rw [Pr.union ((hY hA).and hE) ((hY hB).and hE) fun _ a b => disjoint _ a.1 b.1]
      algebra }
  have givenAdditive : given.CountablyAdditive := fun A p hA shrinking likely => by
    refine (le_div_iff pos).2 (le_trans (additive _ _ (fun k => (hY (hA k)).and hE)
      (fun k _ => And.imp_left (shrinking k _)) fun k => (le_div_iff pos).1 (likely k)) ?_)
    exact le_of_eq (Pr.congr fun _ => ⟨fun h => ⟨(h · |>.1), (h 0).2⟩, fun h k => ⟨h.1 k, h.2⟩⟩)
  have same : Pr (fun ω => A (Y ω) ∧ E ω) / Pr E = Pr fun ω => A (Y ω) :=
    system.prob_eq givenAdditive (ProbabilityMeasure.map ⟨Pr, additive⟩ hY).additive (hA := hA)
      fun B hB => show _ / _ = Pr fun ω => B (Y ω) by rw [product B hB]; algebra [ne_of_gt pos]
  rw [← same, div_mul_cancel (ne_of_gt pos)]

/-- `F` looks only at the coordinates in `s`. -/
def DependsOn {α : Sort w} (F : (Fin m → W) → α) (s : Fin m → Prop) : Prop :=
  ∀ x y, (∀ i, s i → x i = y i) → F x = F y

variable {X : Fin m → Ω → W}

/-- Events about some independent variables are independent of events about the others. -/
theorem Independent.prob_and (hX : Independent Pr X) (additive : Pr.CountablyAdditive)
    {s : Fin m → Prop} {A B : (Fin m → W) → Prop} (hA : MeasurableSet A) (hB : MeasurableSet B)
    (inside : DependsOn A s) (outside : DependsOn B (¬s ·)) :
    Pr (fun ω => A (X · ω) ∧ B (X · ω)) = Pr (fun ω => A (X · ω)) * Pr fun ω => B (X · ω) := by
  classical
  obtain ⟨ω₀⟩ := Pr.nonempty
  -- Freeze the variables outside `t`. Then a box is an event about those in `t` alone.
  let only (t : Fin m → Prop) (i : Fin m) (x : W) := if t i then x else X i ω₀
  have each (t : Fin m → Prop) (i : Fin m) : Measurable (only t i) := .ite (.const _) .id (.const _)
  have frozen (t : Fin m → Prop) : Measurable fun ω i => only t i (X i ω) :=
    .pi fun i => (each t i).comp (hX.measurable i)
  have boxes {C D : Fin m → W → Prop} (hC : ∀ i, MeasurableSet (C i))
      (hD : ∀ i, MeasurableSet (D i)) :
      Pr (fun ω => (∀ i, C i (only s i (X i ω))) ∧ ∀ i, D i (only (¬s ·) i (X i ω))) =
        Pr (fun ω => ∀ i, C i (only s i (X i ω))) *
          Pr fun ω => ∀ i, D i (only (¬s ·) i (X i ω)) := by
    have left (i : Fin m) := each s i (hC i)
    have right (i : Fin m) := each (¬s ·) i (hD i)
    simp only [← forall_and]
    rw [hX.prob_forall _ left, hX.prob_forall _ right,
      hX.prob_forall _ fun i => (left i).and (right i), ← prod_mul]
    refine congrArg prod (funext fun i => ?_)
    have constant (p : Prop) (E : Ω → Prop) : Pr (fun ω => p ∧ E ω) = Pr (fun _ => p) * Pr E := by
      rw [Pr.const_and, ← expect_indicator Pr (.const p), expect_const]
    by_cases mem : s i
    · simp only [only, mem, not_true, if_true, if_false, and_comm (a := C _ _), constant, mul_comm]
    · simp only [only, mem, not_false_iff, if_true, if_false, constant]
  have ofInside (ω : Ω) : A (X · ω) = A fun i => only s i (X i ω) :=
    inside _ _ fun _ mem => (if_pos mem).symm
  have ofOutside (ω : Ω) : B (X · ω) = B fun i => only (¬s ·) i (X i ω) :=
    outside _ _ fun _ mem => by simp only [only, mem, not_false_iff, if_true]
  simp only [ofInside, ofOutside]
  refine piSystem_box.prob_and additive (frozen s) (frozen _ hB) (fun C box => ?_) hA
  rw [Pr.congr fun _ => and_comm, mul_comm]
  refine piSystem_box.prob_and additive (frozen _) (frozen s (piSystem_box.measurable C box)) ?_ hB
  obtain ⟨C, hC, rfl⟩ := box
  rintro _ ⟨D, hD, rfl⟩
  rw [Pr.congr fun _ => and_comm, mul_comm]
  exact boxes hC hD
where
  /-- A product of products. -/
  prod_mul {n : Nat} {f g : Fin n → ℝ} : ∏ i, f i * g i = (∏ i, f i) * ∏ i, g i := by
    induction n <;> grind [prod]

/-- **Grouping**: functions of disjoint groups of independent variables are independent. -/
theorem Independent.group (hX : Independent Pr X) (additive : Pr.CountablyAdditive)
    {s : Fin n → Fin m → Prop} (disjoint : ∀ b c i, s b i → s c i → b = c)
    {F : Fin n → (Fin m → W) → V} (hF : ∀ b, Measurable (F b)) (own : ∀ b, DependsOn (F b) (s b)) :
    Independent Pr fun b ω => F b (X · ω) := by
  refine ⟨fun b => (hF b).comp (.pi hX.measurable), fun A hA => ?_⟩
  induction n with
  | zero => exact (Pr.congr fun _ => iff_true_intro nofun).trans Pr.univ
  | succ n ih =>
    have first : DependsOn (fun x => A 0 (F 0 x)) (s 0) :=
      fun x y same => congrArg _ (own 0 x y same)
    have others : DependsOn (fun x => ∀ b : Fin n, A b.succ (F b.succ x)) (¬s 0 ·) :=
      fun x y same => forall_congr fun b => congrArg _ <| own b.succ x y fun i mem =>
        same i fun both => b.succ_ne_zero (disjoint _ _ i mem both)
    rw [prod, ← ih (s := (s ·.succ)) (fun _ _ i b c => Fin.succ_inj.1 (disjoint _ _ i b c))
      (hF ·.succ) (own ·.succ) (A ·.succ) (hA ·.succ),
      ← hX.prob_and additive (hF 0 (hA 0)) (.forall_fin fun b => hF b.succ (hA _)) first others]
    exact Pr.congr fun _ => Fin.forall_fin_succ

end RiskProof
