import Formal.Learning.Strata

/-!
# Five rows in two blocks

The first two rows are one stratum, and the other three another. Even rows go to the first block, so
it has three rows and the second has two.
-/

namespace RiskProof.Example

universe v

variable {ℝ : Type} [RealField ℝ]

/-- The dealing. -/
def dealing : Dealing 5 2 2 where
  stratum i := if i.val < 2 then 0 else 1
  block i := if i.val % 2 = 0 then 0 else 1
  filled := by decide

/-- Its cells. -/
theorem dealing_cells : dealing.cell 0 0 = [0] ∧ dealing.cell 0 1 = [2, 4] ∧
    dealing.cell 1 0 = [1] ∧ dealing.cell 1 1 = [3] := by decide

/-- One for the even rows but the last, and zero for the rest. -/
def mark (i : Fin 5) : ℝ := if i = 0 ∨ i = 2 then 1 else 0

private theorem average_one (a : Fin 5) (f : Fin 5 → ℝ) : average [a] f = f a :=
  (average_congr fun _ mem => congrArg f (List.mem_singleton.1 mem)).trans
    (average_const (List.cons_ne_nil _ _) _)

private theorem average_two (a b : Fin 5) (f : Fin 5 → ℝ) : average [a, b] f = (f a + f b) / 2 := by
  simp only [average_eq_div, List.map, List.sum_cons, List.sum_nil, List.length, natCast_succ,
    natCast_zero]
  algebra

/-- As losses in two groups, the marks give the blocks `3 / 4` and `0`. -/
theorem dealt_groups : dealing.value (groupLoss (mark (ℝ := ℝ))) id 0 = 3 / 4 ∧
    dealing.value (groupLoss (mark (ℝ := ℝ))) id 1 = 0 := by
  simp only [Dealing.value_groupLoss, mean, sum, Fin.succ_zero_eq_one, dealing_cells, average_one,
    average_two, natCast_succ, natCast_zero]
  simp [mark]
  algebra

/-- As scores, they tie one of the first block's two pairs, and the second block's only pair. -/
theorem dealt_pairs : dealing.value (pairLoss (mark (ℝ := ℝ))) id 0 = 1 / 4 ∧
    dealing.value (pairLoss (mark (ℝ := ℝ))) id 1 = 1 / 2 := by
  unfold pairLoss
  simp only [dealing.value_two id _ fun p n => misordered (mark (ℝ := ℝ) p) (mark n), dealing_cells,
    average_one, average_two]
  simp [mark]
  grind [misordered, indicator]

/-- As the losses of a human and of a judge who agrees, they give `5 / 8` and `1 / 4`. -/
theorem dealt_judged : dealing.value (judgedLoss (mark (ℝ := ℝ)) mark) id 0 = 5 / 8 ∧
    dealing.value (judgedLoss (mark (ℝ := ℝ)) mark) id 1 = 1 / 4 := by
  simp only [Dealing.value_judgedLoss, dealing_cells, average_one, average_two]
  simp [mark]
  algebra

/-- Independent rows of any laws exist. -/
theorem exists_rows {W : Type v} [MeasurableSpace W] {n : Nat}
    (Q : Fin n → ProbabilityMeasure ℝ W) :
    ∃ Pr : Probability ℝ (Fin n → W), Pr.CountablyAdditive ∧ Independent Pr (fun i x => x i) ∧
      ∀ i A, MeasurableSet A → Pr (fun x => A (x i)) = (Q i).prob A := by
  have law (i : Fin n) (A : W → Prop) (hA : MeasurableSet A) :
      (ProbabilityMeasure.pi Q).prob (fun x => A (x i)) = (Q i).prob A := by
    rw [← expect_indicator _ (Measurable.eval i hA), ← expect_indicator _ hA]
    exact ProbabilityMeasure.expect_pi_eval Q i (.indicator hA)
  exact ⟨_, (ProbabilityMeasure.pi Q).additive,
    ⟨.eval, fun A hA => by simp only [ProbabilityMeasure.pi_box Q hA, law _ _ (hA _)]⟩, law⟩

end RiskProof.Example
