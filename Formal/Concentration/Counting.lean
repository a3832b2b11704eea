import Formal.Probability.Likely
import Formal.Concentration.Binomial

/-!
# Counts in an IID sample

The number of examples in an event `D` is binomial, and given that number, so is the number in a
smaller event `B` (`IID.prob_count_count`). So their tail probabilities are valid p-values.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat}

open Classical in
/-- How many examples of the sample `s` lie in `A`. -/
noncomputable def count (A : Z → Prop) : {m : Nat} → (Fin m → Z) → Nat
  | 0, _ => 0
  | _ + 1, s => count A (fun i => s i.succ) + if A (s 0) then 1 else 0

/-- A count is a sum of indicators. -/
theorem natCast_count (A : Z → Prop) (s : Fin m → Z) :
    (count A s : ℝ) = ∑ i, indicator (A (s i)) := by
  induction m with
  | zero => exact natCast_zero
  | succ m ih => rw [count, sum, natCast_add, ih, indicator]; split <;> grind

/-- Each example lies in `A` or outside it. -/
theorem count_add_count_not (A : Z → Prop) (s : Fin m → Z) : count A s + count (¬A ·) s = m := by
  induction m with
  | zero => rfl
  | succ m ih => have := ih fun i => s i.succ; simp only [count]; grind

/-- The counts of disjoint events add. -/
theorem count_or {A B : Z → Prop} (disjoint : ∀ z, A z → ¬B z) (s : Fin m → Z) :
    count (fun z => A z ∨ B z) s = count A s + count B s := by
  induction m with
  | zero => rfl
  | succ m ih => have := disjoint (s 0); simp only [count, ih]; grind

variable [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z}
  {S : Fin m → Ω → Z} {B D : Z → Prop} {π α : ℝ}

/-- Every statement about two counts is an event. -/
theorem measurableSet_count_count (hS : ∀ i, Measurable (S i)) (hD : MeasurableSet D)
    (hB : MeasurableSet B) (G : Nat → Nat → Prop) :
    MeasurableSet fun ω => G (count D (S · ω)) (count B (S · ω)) := by
  induction m generalizing G with
  | zero => exact .const (G 0 0)
  | succ m ih =>
    have rest (j k : Nat) := ih (fun i => hS i.succ) fun n b => G (n + j) (b + k)
    have inD := hS 0 hD
    have inB := hS 0 hB
    refine ((inD.and ((inB.and (rest 1 1)).or (inB.not.and (rest 1 0)))).or
      (inD.not.and ((inB.and (rest 0 1)).or (inB.not.and (rest 0 0))))).congr fun ω => ?_
    by_cases D (S 0 ω) <;> by_cases B (S 0 ω) <;> simp [count, *]

/-- The joint law of the counts of `B ⊆ D`, where `π` is the probability of `B` given `D`. -/
theorem IID.prob_count_count (hS : IID Pr S P) (hD : MeasurableSet D) (hB : MeasurableSet B)
    (subset : ∀ z, B z → D z) (hπ : P B = P D * π) (G : Nat → Nat → Prop) :
    Pr (fun ω => G (count D (S · ω)) (count B (S · ω))) =
      binomial m (P D) fun n => binomial n π fun b => indicator (G n b) := by
  -- The induction moves one example at a time into an event `V` that is independent of the rest.
  suffices ∀ (V : Ω → Prop) (c : ℝ), MeasurableSet V →
      (∀ A : Fin m → Z → Prop, (∀ i, MeasurableSet (A i)) →
        Pr (fun ω => V ω ∧ ∀ i, A i (S i ω)) = c * ∏ i, P (A i)) →
      Pr (fun ω => V ω ∧ G (count D (S · ω)) (count B (S · ω))) =
        c * binomial m (P D) fun n => binomial n π fun b => indicator (G n b) by
    have := this (fun _ => True) 1 (.const True)
    simp only [true_and, one_mul] at this
    exact this hS.prob_forall
  have measurable := hS.measurable
  clear hS
  induction m generalizing G with
  | zero =>
    intro V c _ product
    have := product Fin.elim0 fun i => i.elim0
    by_cases h : G 0 0
    · simpa [count, binomial, indicator, h, prod] using this
    · simp only [count, binomial, indicator, h, and_false, if_false, mul_zero]
      exact Pr.eq_zero fun _ => id
  | succ m ih =>
    intro V c hV product
    have cell (C : Z → Prop) (hC : MeasurableSet C) (j k : Nat) :=
      ih (fun n b => G (n + j) (b + k)) (fun i => measurable i.succ) (fun ω => V ω ∧ C (S 0 ω))
        (c * P C) (hV.and (measurable 0 hC)) fun A hA => by
          simpa only [Fin.forall_fin_succ, Fin.cases_zero, Fin.cases_succ, prod, and_assoc,
            mul_assoc] using product (Fin.cases C A) (Fin.cases hC hA)
    have event := hV.and (measurableSet_count_count measurable hD hB G)
    have only_D : P (fun z => D z ∧ ¬B z) = P D * (1 - π) := by
      have := P.split hD hB
      rw [P.congr (A := fun z => D z ∧ B z) (B := B) (by grind only), hπ] at this
      grind only
    rw [Pr.split event (measurable 0 hD), Pr.split (event.and (measurable 0 hD)) (measurable 0 hB),
      (Pr.congr ?inB).trans (cell B hB 1 1), (Pr.congr ?inD).trans (cell _ (hD.and hB.not) 1 0),
      (Pr.congr ?out).trans (cell _ hD.not 0 0), hπ, only_D, P.compl hD]
    · simp only [binomial, binomial_add, binomial_mul, Nat.add_zero]
      clear cell ih product only_D hπ
      grind only
    all_goals
      intro ω
      have := subset (S 0 ω)
      clear cell ih product only_D hπ event
      by_cases D (S 0 ω) <;> by_cases B (S 0 ω) <;> simp_all [count]

/-- A count is binomial. -/
theorem IID.prob_count (hS : IID Pr S P) (hD : MeasurableSet D) (G : Nat → Prop) :
    Pr (fun ω => G (count D (S · ω))) = binomial m (P D) fun n => indicator (G n) := by
  simpa only [binomial_const] using
    hS.prob_count_count hD hD (fun _ => id) (mul_one _).symm fun n _ => G n

/-- A count is unlikely to lie in the lower `α` of its distribution. -/
theorem IID.atLeast_lt_atMost (hS : IID Pr S P) (hD : MeasurableSet D) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω => α < atMost (count D (S · ω)) m (P D) :=
  .of_compl (measurableSet_count_count hS.measurable hD hD fun n _ => atMost n m (P D) ≤ α)
    (hS.prob_count hD (atMost · m (P D) ≤ α) ▸ binomial_atMost_le (P.nonneg hD) (P.le_one hD) hα)
    fun _ => Std.not_le.1

/-- The same for the count of `B` among the examples in `D`. -/
theorem IID.atLeast_lt_atMost_given (hS : IID Pr S P) (hD : MeasurableSet D) (hB : MeasurableSet B)
    (subset : ∀ z, B z → D z) (hπ : P B = P D * π) (hπ₀ : 0 ≤ π) (hπ₁ : π ≤ 1) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω => α < atMost (count B (S · ω)) (count D (S · ω)) π := by
  refine .of_compl (measurableSet_count_count hS.measurable hD hB fun n b => atMost b n π ≤ α) ?_
    fun _ => Std.not_le.1
  rw [hS.prob_count_count hD hB subset hπ fun n b => atMost b n π ≤ α]
  exact le_trans (binomial_mono (P.nonneg hD) (P.le_one hD) fun _ => binomial_atMost_le hπ₀ hπ₁ hα)
    (le_of_eq (binomial_const α))

/-- A bias at which so few heads would be unlikely is above the true bias. -/
theorem lt_of_atMost_le {j k n : Nat} {p u : ℝ} (plausible : α < atMost j n p) (hp : p ≤ 1)
    (hjk : j ≤ k) (hu : 0 ≤ u) (unlikely : atMost k n u ≤ α) : p < u :=
  Std.not_le.1 fun hup => Std.not_le.2 plausible <|
    calc atMost j n p ≤ atMost k n p := atMost_mono (le_trans hu hup) hp hjk
      _ ≤ atMost k n u := atMost_anti (le_trans hu hup) hp hu hup
      _ ≤ α := unlikely

end RiskProof
