import Formal.Real.Power
import Formal.Probability.Expectation

/-!
# Independence and IID samples

Both are defined by the product rule for events. The product rule for expectations
(`Independent.expect_prod`) and the change of variables (`IID.expect_comp`) follow, because a
bounded linear functional is determined by its values on indicators.
Mathlib's counterpart of `Independent` is `iIndepFun`.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {W : Type w}
  [MeasurableSpace Ω] [MeasurableSpace Z] [MeasurableSpace W] {m : Nat}

/-- The random variables `X i` are mutually independent. -/
structure Independent (Pr : Probability ℝ Ω) (X : Fin m → Ω → Z) : Prop where
  /-- Each `X i` is a random variable. -/
  measurable : ∀ i, Measurable (X i)
  /-- The product rule. -/
  prob_forall : ∀ A : Fin m → Z → Prop, (∀ i, MeasurableSet (A i)) →
    Pr (fun ω => ∀ i, A i (X i ω)) = ∏ i, Pr fun ω => A i (X i ω)

/-- The random variables `S i` are independent, and each has law `P`. -/
structure IID (Pr : Probability ℝ Ω) (S : Fin m → Ω → Z) (P : Probability ℝ Z) : Prop where
  /-- Each `S i` is a random variable. -/
  measurable : ∀ i, Measurable (S i)
  /-- The product rule. -/
  prob_forall : ∀ A : Fin m → Z → Prop, (∀ i, MeasurableSet (A i)) →
    Pr (fun ω => ∀ i, A i (S i ω)) = ∏ i, P (A i)

variable {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {X S : Fin m → Ω → Z} {f : Z → ℝ}
  {A : Ω → Prop}

/-- The law of a random variable. -/
def Probability.map (Pr : Probability ℝ Ω) {Y : Ω → Z} (hY : Measurable Y) : Probability ℝ Z where
  toFun A := Pr fun ω => A (Y ω)
  nonneg hA := Pr.nonneg (hY hA)
  univ := Pr.univ
  union hA hB disjoint := Pr.union (hY hA) (hY hB) fun _ => disjoint _

/-- A weight `V` that factors out against the indicators of `Y` factors out against every bounded
measurable function of `Y`. -/
theorem expect_mul_comp {V : Ω → ℝ} {Y : Ω → Z} {c : ℝ} (hV : BoundedMeasurable V)
    (hY : Measurable Y)
    (h : ∀ A, MeasurableSet A → expect Pr (fun ω => V ω * indicator (A (Y ω))) = c * P A)
    {f : Z → ℝ} (hf : BoundedMeasurable f) :
    expect Pr (fun ω => V ω * f (Y ω)) = c * expect P f := by
  obtain ⟨C, hC⟩ := hV.bounded
  refine eq_mul_expect P (Λ := fun f => expect Pr fun ω => V ω * f (Y ω)) (C := C)
    (fun a f g hf hg => ?_) (fun f ε hf small => ?_) h hf
  · rw [← expect_mul_add Pr a (hV.mul (hf.comp hY)) (hV.mul (hg.comp hY))]
    exact expect_congr Pr (by grind)
  · exact abs_expect_le Pr (hV.measurable.mul (hf.comp hY)) fun ω => abs_mul_le (hC ω) (small _)

/-- Change of variables. -/
theorem expect_comp {Y : Ω → Z} (hY : Measurable Y)
    (law : ∀ A, MeasurableSet A → Pr (fun ω => A (Y ω)) = P A) {f : Z → ℝ}
    (hf : BoundedMeasurable f) : expect Pr (fun ω => f (Y ω)) = expect P f := by
  have := expect_mul_comp (Pr := Pr) (P := P) (c := 1) (.const 1) hY (hf := hf)
  simp only [one_mul] at this
  exact this fun A hA => (expect_indicator Pr (hY hA)).trans (law A hA)

/-- `expect_mul_comp` for several variables. The induction moves one factor into the weight. -/
theorem expect_mul_prod {V : Ω → ℝ} {c : ℝ} {Q : Fin m → Probability ℝ Z}
    (hV : BoundedMeasurable V) (hX : ∀ i, Measurable (X i))
    (h : ∀ A : Fin m → Z → Prop, (∀ i, MeasurableSet (A i)) →
      expect Pr (fun ω => V ω * ∏ i, indicator (A i (X i ω))) = c * ∏ i, Q i (A i))
    {f : Fin m → Z → ℝ} (hf : ∀ i, BoundedMeasurable (f i)) :
    expect Pr (fun ω => V ω * ∏ i, f i (X i ω)) = c * ∏ i, expect (Q i) (f i) := by
  induction m generalizing V c with
  | zero => exact h Fin.elim0 fun i => i.elim0
  | succ m ih =>
    have swap (a b c : ℝ) : a * b * c = a * c * b := by algebra
    simp only [prod, ← mul_assoc] at h ⊢
    -- With the other factors still indicators, they are a weight for the first variable.
    have first (A : Fin m → Z → Prop) (hA : ∀ i, MeasurableSet (A i)) :
        expect Pr (fun ω => V ω * f 0 (X 0 ω) * ∏ i, indicator (A i (X i.succ ω))) =
          c * expect (Q 0) (f 0) * ∏ i, Q i.succ (A i) := by
      have weight := hV.mul (.prod fun i => .indicator (hX i.succ (hA i)))
      simp only [swap _ (f 0 _), swap _ (expect (Q 0) (f 0))]
      refine expect_mul_comp weight (hX 0) (fun B hB => ?_) (hf 0)
      simp only [swap _ (prod _)]
      exact h (Fin.cases B A) (Fin.cases hB hA)
    -- Then the first factor is part of the weight for the others.
    exact ih (hV.mul ((hf 0).comp (hX 0))) (fun i => hX i.succ) first fun i => hf i.succ

/-- The expectation of a product of functions of independent variables is a product. -/
theorem Independent.expect_prod_comp (hX : Independent Pr X) {f : Fin m → Z → ℝ}
    (hf : ∀ i, BoundedMeasurable (f i)) :
    expect Pr (fun ω => ∏ i, f i (X i ω)) = ∏ i, expect Pr fun ω => f i (X i ω) := by
  have := expect_mul_prod (Pr := Pr) (c := 1) (Q := fun i => Pr.map (hX.measurable i)) (.const 1)
    hX.measurable (hf := hf)
  simp only [one_mul, ← indicator_forall] at this
  rw [this fun A hA =>
    (expect_indicator Pr (.forall_fin fun i => hX.measurable i (hA i))).trans (hX.prob_forall A hA)]
  exact congrArg prod (funext fun i => (expect_comp (hX.measurable i) (fun _ _ => rfl) (hf i)).symm)

/-- The expectation of a product of independent variables is the product of their expectations. -/
theorem Independent.expect_prod {X : Fin m → Ω → ℝ} (hX : Independent Pr X)
    (bounded : ∀ i, BoundedMeasurable (X i)) :
    expect Pr (fun ω => ∏ i, X i ω) = ∏ i, expect Pr (X i) := by
  -- The identity is unbounded, so cut it off beyond a common bound of the variables.
  obtain ⟨B, hB⟩ := BoundedMeasurable.exists_common_bound bounded
  have same (i : Fin m) (ω : Ω) : truncate B (X i ω) = X i ω := if_pos (hB i ω)
  simpa only [same] using hX.expect_prod_comp fun _ => .truncate B

/-- Measurable functions of independent variables are independent. -/
theorem Independent.comp (hX : Independent Pr X) {f : Fin m → Z → W} (hf : ∀ i, Measurable (f i)) :
    Independent Pr fun i ω => f i (X i ω) :=
  ⟨fun i => (hf i).comp (hX.measurable i),
    fun A hA => hX.prob_forall (fun i z => A i (f i z)) fun i => hf i (hA i)⟩

/-- Each term of an IID sample has law `P`. -/
theorem IID.law (hS : IID Pr S P) (j : Fin m) (A : Z → Prop) (hA : MeasurableSet A) :
    Pr (fun ω => A (S j ω)) = P A := by
  have := hS.prob_forall (fun i z => i ≠ j ∨ A z) fun _ => .or (.const _) hA
  rw [prod_eq_single j fun i hi => (P.congr (by grind)).trans P.univ] at this
  exact (Pr.congr (by grind)).trans (this.trans (P.congr (by grind)))

/-- The terms of an IID sample are independent. -/
theorem IID.independent (hS : IID Pr S P) : Independent Pr S :=
  ⟨hS.measurable, fun A hA => by simp only [hS.prob_forall A hA, hS.law _ _ (hA _)]⟩

/-- `IID` is the textbook notion: independent and identically distributed. -/
theorem iid_iff : IID Pr S P ↔
    Independent Pr S ∧ ∀ i A, MeasurableSet A → Pr (fun ω => A (S i ω)) = P A :=
  ⟨fun hS => ⟨hS.independent, hS.law⟩, fun ⟨hS, law⟩ =>
    ⟨hS.measurable, fun A hA => by simp only [hS.prob_forall A hA, law _ _ (hA _)]⟩⟩

/-- An expectation over one term of an IID sample is an expectation under its law. -/
theorem IID.expect_comp (hS : IID Pr S P) (i : Fin m) {f : Z → ℝ} (hf : BoundedMeasurable f) :
    expect Pr (fun ω => f (S i ω)) = expect P f :=
  RiskProof.expect_comp (hS.measurable i) (hS.law i) hf

/-- The expectation of a product over an IID sample is a power. -/
theorem IID.expect_prod_eq_pow (hS : IID Pr S P) (hf : BoundedMeasurable f) :
    expect Pr (fun ω => ∏ i, f (S i ω)) = expect P f ^ m := by
  simp only [hS.independent.expect_prod_comp fun _ => hf, hS.expect_comp _ hf, prod_const]

/-- **Markov's inequality** for a product over an IID sample. -/
theorem IID.mul_prob_le_pow (hS : IID Pr S P) (hf : BoundedMeasurable f) (nonneg : ∀ z, 0 ≤ f z)
    (hA : MeasurableSet A) {t : ℝ} (large : ∀ ω, A ω → t ≤ ∏ i, f (S i ω)) :
    t * Pr A ≤ expect P f ^ m :=
  hS.expect_prod_eq_pow hf ▸ mul_prob_le_expect Pr (.prod fun i => hf.comp (hS.measurable i)) hA
    (fun _ => prod_nonneg fun _ => nonneg _) large

end RiskProof
