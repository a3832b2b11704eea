import Formal.Certificate.Criterion
import Formal.Learning.StrataExample

/-!
# Blocks

The bounds behind means over groups, AUC, and a human's score that a judge helps to find. The
notation is that of `Formal.Main`, and `pValue` is that of `Formal.Main.Duel`.

The rows `X` are independent, and each has the law `Q g` of its stratum `g`. A dealing `d` fixes the
stratum and the block of each row beforehand. `d.cell b g` lists block `b`'s rows of stratum `g`.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {W : Type v} {rows strata count : Nat} {α γ : ℝ}

/-! ## Blocks -/

/-- The mean of `f` over a list. -/
theorem average_def (l : List W) (f : W → ℝ) : average l f = (∑ a ∈ l, f a) / l.length :=
  average_eq_div l f

/-- A cell has the rows of one block and one stratum, and is not empty. A block's tuples have one
row from each of its cells, and its value is the average over them. -/
theorem dealing_spec (d : Dealing rows strata count) (b : Fin count) (x : Fin rows → W)
    (f : (Fin strata → W) → ℝ) :
    (∀ g, d.cell b g ≠ [] ∧
      d.cell b g = (List.finRange rows).filter fun i => d.block i = b ∧ d.stratum i = g) ∧
    (∀ tuple, tuple ∈ tuples (d.cell b) ↔ ∀ g, tuple g ∈ d.cell b g) ∧
    d.value f x b = average (tuples (d.cell b)) fun tuple => f fun g => x (tuple g) :=
  ⟨fun g => ⟨d.cell_ne_nil b g, rfl⟩, fun _ => mem_tuples, rfl⟩

/-- The values that the three losses give a block. -/
theorem block_values_spec (d : Dealing rows strata count) (two : Dealing rows 2 count)
    (b : Fin count) (x : Fin rows → W) (ℓ score human judge : W → ℝ) :
    let over (g : Fin 2) (f : W → ℝ) := average (two.cell b g) fun i => f (x i)
    d.value (groupLoss ℓ) x b = (mean fun g => average (d.cell b g) fun i => ℓ (x i)) ∧
    two.value (pairLoss score) x b =
      (over 0 fun p => over 1 fun n => misordered (score p) (score n)) ∧
    two.value (judgedLoss human judge) x b =
      (over 0 human + (over 1 judge - over 0 judge) / 2 + 1 / 2) / 2 :=
  ⟨d.value_groupLoss x b, two.value_two x b fun p n => misordered (score p) (score n),
    two.value_judgedLoss x b⟩

/-- A pair is misordered if the positive row scores lower, and half so if they tie. -/
theorem misordered_def (positive negative : ℝ) : misordered positive negative =
    (indicator (positive < negative) + indicator (positive ≤ negative)) / 2 := rfl

variable [MeasurableSpace Ω] [MeasurableSpace W] {Pr : Probability ℝ Ω} {X : Fin rows → Ω → W}

/-- **Dealt rows are a sampling**, so the guarantee of every kind of certificate holds of them. Its
units are the blocks' tuples, and risks are means under the product of the strata's laws. A digest
describes the first `count` units, each with a weight of one and the value of its block. -/
theorem blocks_spec (d : Dealing rows strata count) {Q : Fin strata → ProbabilityMeasure ℝ W}
    (additive : Pr.CountablyAdditive) (independent : Independent Pr X)
    (law : ∀ i A, MeasurableSet A → Pr (fun ω => A (X i ω)) = (Q (d.stratum i)).prob A) :
    ∃ (m : Nat) (tuple : Fin m → Fin strata → Fin rows), count ≤ m ∧
      (Sampling.blocks count).Draws Pr (fun j ω g => X (tuple j g) ω) (fun _ _ => 1)
        (ProbabilityMeasure.pi Q).prob ∧
      (∀ weight n (j : Fin m),
        (Sampling.blocks count).weights weight n j = if j.val < count then 1 else 0) ∧
      ∀ (f : (Fin strata → W) → ℝ) x (j : Fin m) (first : j.val < count),
        (Sampling.blocks count).values (fun j => f fun g => x (tuple j g)) j =
          d.value f x ⟨j, first⟩ :=
  have ⟨m, tuple, draws, same⟩ := d.exists_inBlocks independent additive law
  ⟨m, tuple, draws.1, draws, fun _ _ _ => rfl, fun f x j first =>
    (congrArg _ (Nat.mod_eq_of_lt first)).trans (same f x ⟨j, first⟩)⟩

/-- Each of the three losses lies in `[0, 1]`, and this is its risk under that sampling. -/
theorem block_risks_spec {ℓ score human judge : W → ℝ} (Q : Fin strata → ProbabilityMeasure ℝ W)
    (classes : Fin 2 → ProbabilityMeasure ℝ W) (P : ProbabilityMeasure ℝ W) :
    (0 < strata → MeasurableIn 0 1 ℓ → MeasurableIn 0 1 (groupLoss (strata := strata) ℓ) ∧
      expect (ProbabilityMeasure.pi Q).prob (groupLoss ℓ) = mean fun g => expect (Q g).prob ℓ) ∧
    (Measurable score → MeasurableIn 0 1 (pairLoss score) ∧
      expect (ProbabilityMeasure.pi classes).prob (pairLoss score) =
        expect (classes 0).prob fun p => expect (classes 1).prob fun n =>
          misordered (score p) (score n)) ∧
    (MeasurableIn 0 1 human → MeasurableIn 0 1 judge → MeasurableIn 0 1 (judgedLoss human judge) ∧
      2 * expect (ProbabilityMeasure.pi fun _ : Fin 2 => P).prob (judgedLoss human judge) - 1 / 2 =
        expect P.prob human) :=
  ⟨fun pos h => ⟨h.groupLoss pos, expect_groupLoss Q h.bounded⟩,
    fun h => ⟨h.pairLoss, expect_pairLoss classes h⟩,
    fun hh hj => ⟨hh.judgedLoss hj, expect_judgedLoss P hh.bounded hj.bounded⟩⟩

/-- Candidates whose losses a judge helps to find are a proper criterion, whose risks are the
humans'. So the general kinds of certificate, and requirements, hold of those risks. -/
theorem judged_criterion_spec {ι : Type w} {H : List ι} {human judge : ι → W → ℝ}
    (P : ProbabilityMeasure ℝ W)
    (unit : ∀ h ∈ H, MeasurableIn 0 1 (human h) ∧ MeasurableIn 0 1 (judge h)) :
    let pairs := (ProbabilityMeasure.pi fun _ : Fin 2 => P).prob
    let ℓ := Criterion.ofCorrected fun h => judgedLoss (human h) (judge h)
    ℓ.Proper pairs H ∧ ∀ h ∈ H, ℓ.risk pairs h = expect P.prob (human h) :=
  Criterion.proper_ofCorrected (fun h mem => (unit h mem).1.judgedLoss (unit h mem).2)
    fun h mem => ⟨expect_judgedLoss P (unit h mem).1.bounded (unit h mem).2.bounded,
      (unit h mem).1.expect_mem _⟩

/-- **The mean over groups**. With probability `1 - α`, every `u` that the blocks' means of their
groups' averages reject is above the mean of the groups' risks. -/
theorem groups_upper_limit (d : Dealing rows strata count) {Q : Fin strata → ProbabilityMeasure ℝ W}
    {ℓ : W → ℝ} (additive : Pr.CountablyAdditive) (independent : Independent Pr X)
    (law : ∀ i A, MeasurableSet A → Pr (fun ω => A (X i ω)) = (Q (d.stratum i)).prob A)
    (pos : 0 < strata) (unit : MeasurableIn 0 1 ℓ) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ 1 - γ →
      pValue (.ofFn fun b => mean fun g => average (d.cell b g) fun i => ℓ (X i ω)) u ≤ α →
        (mean fun g => expect (Q g).prob ℓ) < u := by
  simpa only [← d.value_groupLoss, expect_groupLoss Q unit.bounded] using
    d.atLeast_expect_lt independent additive law (unit.groupLoss pos) hα hγ

/-- **AUC**. The strata are the positive class and the negative. With probability `1 - α`, every `u`
that the blocks' shares of misordered pairs reject is above one less the true AUC. -/
theorem auc_upper_limit (d : Dealing rows 2 count) {Q : Fin 2 → ProbabilityMeasure ℝ W}
    {score : W → ℝ} (additive : Pr.CountablyAdditive) (independent : Independent Pr X)
    (law : ∀ i A, MeasurableSet A → Pr (fun ω => A (X i ω)) = (Q (d.stratum i)).prob A)
    (measurable : Measurable score) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ 1 - γ →
      pValue (.ofFn fun b => average (d.cell b 0) fun i => average (d.cell b 1) fun j =>
        misordered (score (X i ω)) (score (X j ω))) u ≤ α →
      (expect (Q 0).prob fun p => expect (Q 1).prob fun n =>
        misordered (score p) (score n)) < u := by
  simp only [← expect_pairLoss Q measurable,
    ← d.value_two _ _ fun p n => misordered (score p) (score n)]
  exact d.atLeast_expect_lt independent additive law measurable.pairLoss hα hγ

/-- **A human's loss, helped by a judge**. The rows are IID, and only those of the first stratum
need a human's loss. Nothing is assumed of the judge. With probability `1 - α`, every `u` that the
blocks reject puts the humans' risk below `2 u - 1 / 2`. -/
theorem judged_upper_limit (d : Dealing rows 2 count) {P : ProbabilityMeasure ℝ W}
    {human judge : W → ℝ} (additive : Pr.CountablyAdditive) (iid : IID Pr X P.prob)
    (hh : MeasurableIn 0 1 human) (hj : MeasurableIn 0 1 judge) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ 1 - γ →
      pValue (.ofFn fun b => ((average (d.cell b 0) fun i => human (X i ω)) +
        ((average (d.cell b 1) fun i => judge (X i ω)) -
          average (d.cell b 0) fun i => judge (X i ω)) / 2 + 1 / 2) / 2) u ≤ α →
      expect P.prob human < 2 * u - 1 / 2 := by
  simp only [← expect_judgedLoss P hh.bounded hj.bounded, ← d.value_judgedLoss]
  exact (d.atLeast_expect_lt (Q := fun _ => P) iid.independent additive iid.law (hh.judgedLoss hj)
    hα hγ).mono fun _ limit u room small => by algebra [limit u room small]

open Example

/-- The hypotheses can hold, for any dealing and any laws. -/
theorem dealt_rows_spec (d : Dealing rows strata count) (Q : Fin strata → ProbabilityMeasure ℝ W) :
    ∃ Pr : Probability ℝ (Fin rows → W), Pr.CountablyAdditive ∧ Independent Pr (fun i x => x i) ∧
      ∀ i A, MeasurableSet A → Pr (fun x => A (x i)) = (Q (d.stratum i)).prob A :=
  exists_rows fun i => Q (d.stratum i)

/-- Five rows, marked 1, 0 in one stratum and 1, 0, 0 in the other, are dealt into blocks of three
and two. These are the blocks' values if the marks are losses in groups, scores, or the losses of a
human and a judge. -/
theorem worked_blocks :
    (dealing.value (groupLoss (mark (ℝ := ℝ))) id 0 = 3 / 4 ∧
      dealing.value (groupLoss (mark (ℝ := ℝ))) id 1 = 0) ∧
    (dealing.value (pairLoss (mark (ℝ := ℝ))) id 0 = 1 / 4 ∧
      dealing.value (pairLoss (mark (ℝ := ℝ))) id 1 = 1 / 2) ∧
    dealing.value (judgedLoss (mark (ℝ := ℝ)) mark) id 0 = 5 / 8 ∧
      dealing.value (judgedLoss (mark (ℝ := ℝ)) mark) id 1 = 1 / 4 :=
  ⟨dealt_groups, dealt_pairs, dealt_judged⟩

end RiskProof.Main
