import Formal.Concentration.Dealing

/-!
# Three losses on strata

Each is a loss of a tuple, which has one row of each stratum. For each, this file gives its true
mean under the product of the strata's laws, and the value of a block.

| Loss | Strata | Its mean is |
|---|---|---|
| `groupLoss` | the groups | the mean of the groups' risks |
| `pairLoss` | the positive class, then the negative | one less the AUC |
| `judgedLoss` | rows with a human's loss, then rows without | half the humans' risk, plus `1 / 4` |
-/

namespace RiskProof

open ProbabilityMeasure (pi)

universe v

variable {ℝ : Type} [RealField ℝ] {W : Type v} {rows strata count : Nat}
  {ℓ score human judge : W → ℝ}

/-- The mean loss of one row from each group. -/
def groupLoss (ℓ : W → ℝ) (z : Fin strata → W) : ℝ := mean fun g => ℓ (z g)

/-- One if a positive row's score is below a negative row's, and a half if they are equal. -/
noncomputable def misordered (positive negative : ℝ) : ℝ :=
  (indicator (positive < negative) + indicator (positive ≤ negative)) / 2

/-- Whether the scores put a positive row and a negative row in the wrong order. -/
noncomputable def pairLoss (score : W → ℝ) (z : Fin 2 → W) : ℝ :=
  misordered (score (z 0)) (score (z 1))

/-- A human's loss on one row, plus half of the judge's on another row less the judge's on that one.
This lies from `-1 / 2` to `3 / 2`, and is then scaled to `[0, 1]`. -/
def judgedLoss (human judge : W → ℝ) (z : Fin 2 → W) : ℝ :=
  (human (z 0) + (judge (z 1) - judge (z 0)) / 2 + 1 / 2) / 2

/-! ### The values of blocks -/

namespace Dealing

/-- A block's value is the mean of its groups' averages. -/
theorem value_groupLoss (d : Dealing rows strata count) (x : Fin rows → W) (b : Fin count) :
    d.value (groupLoss ℓ) x b = mean fun g => average (d.cell b g) fun i => ℓ (x i) := by
  simp only [value, groupLoss, mean, ← sum_div, average_sum]
  refine sum_congr fun g => ?_
  rw [← average_tuples_eval (d.cell_ne_nil b) g]
  simp only [average, mean, div_eq_mul_inv, sum_mul_right]
  algebra

variable (d : Dealing rows 2 count) (x : Fin rows → W) (b : Fin count)

/-- With two strata, a block's value is an average over its pairs. -/
theorem value_two (F : W → W → ℝ) : d.value (fun z => F (z 0) (z 1)) x b =
    average (d.cell b 0) fun i => average (d.cell b 1) fun j => F (x i) (x j) := by
  simp only [value, average_tuples_succ, average_tuples_zero]
  rfl

/-- A block's value corrects the humans' average by half of the judge's difference. -/
theorem value_judgedLoss : d.value (judgedLoss human judge) x b =
    ((average (d.cell b 0) fun i => human (x i)) + ((average (d.cell b 1) fun i => judge (x i)) -
      average (d.cell b 0) fun i => judge (x i)) / 2 + 1 / 2) / 2 := by
  have linear (z : Fin 2 → W) : judgedLoss human judge z =
      (1 / 2 * human (z 0) + 1 / 4) + ((-1 / 4 * judge (z 0) + 0) + (1 / 4 * judge (z 1) + 0)) := by
    rw [judgedLoss]; algebra
  have add {α : Type} (l : List α) (f g : α → ℝ) :
      (average l fun a => f a + g a) = average l f + average l g := mean_add
  have filled := d.cell_ne_nil b
  simp only [value, linear]
  rw [add _ (fun _ => _ + _), add _ (fun _ => _ + _) fun _ => _ + _]
  simp only [average_affine (tuples_ne_nil filled),
    average_tuples_eval filled _ fun i => human (x i),
    average_tuples_eval filled _ fun i => judge (x i)]
  algebra

end Dealing

/-! ### The true means -/

variable [MeasurableSpace W]

/-- Under a product, each coordinate has its own law. -/
theorem ProbabilityMeasure.expect_pi_eval (Q : Fin strata → ProbabilityMeasure ℝ W) (g : Fin strata)
    (hℓ : BoundedMeasurable ℓ) : expect (pi Q).prob (fun z => ℓ (z g)) = expect (Q g).prob ℓ := by
  refine expect_comp (.eval g) (fun A hA => ?_) hℓ
  have box := pi_box Q (A := fun i w => i = g → A w) fun _ => .const_imp fun _ => hA
  rw [prod_eq_single g fun i other => by simp only [other, false_imp_iff, Probability.univ]] at box
  simpa only [forall_eq, true_imp_iff] using box

/-- The mean loss of one row from each group lies in `[0, 1]`. -/
theorem MeasurableIn.groupLoss (hℓ : MeasurableIn 0 1 ℓ) (pos : 0 < strata) :
    MeasurableIn 0 1 (groupLoss (strata := strata) ℓ) :=
  ⟨.mean fun g => hℓ.measurable.comp (.eval g), (hℓ.mean_mem pos · |>.1), (hℓ.mean_mem pos · |>.2)⟩

/-- Its true mean is the mean of the groups' risks. -/
theorem expect_groupLoss (Q : Fin strata → ProbabilityMeasure ℝ W) (hℓ : BoundedMeasurable ℓ) :
    expect (pi Q).prob (groupLoss ℓ) = mean fun g => expect (Q g).prob ℓ :=
  (expect_mean _ fun g => hℓ.comp (.eval g)).trans
    (congrArg mean (funext fun g => ProbabilityMeasure.expect_pi_eval Q g hℓ))

/-- The loss of a pair lies in `[0, 1]`, whatever the scale of the scores. -/
theorem Measurable.pairLoss (h : Measurable score) : MeasurableIn 0 1 (pairLoss score) := by
  have at_ (g : Fin 2) : Measurable fun z : Fin 2 → W => score (z g) := h.comp (.eval g)
  refine ⟨.div_const (.add (.indicator (.lt (at_ 0) (at_ 1))) (.indicator (.le (at_ 0) (at_ 1)))) 2,
    fun _ => ?_, fun _ => ?_⟩ <;> grind [RiskProof.pairLoss, misordered, RiskProof.indicator]

/-- Its true mean is the chance that a positive row and a negative row are misordered. -/
theorem expect_pairLoss (Q : Fin 2 → ProbabilityMeasure ℝ W) (h : Measurable score) :
    expect (pi Q).prob (pairLoss score) =
      expect (Q 0).prob fun p => expect (Q 1).prob fun n => misordered (score p) (score n) := by
  rw [ProbabilityMeasure.expect_pi_succ Q h.pairLoss.bounded]
  refine expect_congr _ fun p => ?_
  exact ProbabilityMeasure.expect_pi_eval (fun i => Q i.succ) 0
    (ℓ := fun n => misordered (score p) (score n))
    (.div_const (.add (.indicator (.lt (.const _) h)) (.indicator (.le (.const _) h))) 2)

/-- The corrected loss lies in `[0, 1]`. -/
theorem MeasurableIn.judgedLoss (hh : MeasurableIn 0 1 human) (hj : MeasurableIn 0 1 judge) :
    MeasurableIn 0 1 (judgedLoss human judge) where
  measurable := .div_const (.add (.add (hh.measurable.comp (.eval 0)) (.div_const
    (.sub (hj.measurable.comp (.eval 1)) (hj.measurable.comp (.eval 0))) 2)) (.const _)) 2
  lower z := by rw [RiskProof.judgedLoss]; algebra [hh.lower (z 0), hj.lower (z 1), hj.upper (z 0)]
  upper z := by rw [RiskProof.judgedLoss]; algebra [hh.upper (z 0), hj.upper (z 1), hj.lower (z 0)]

/-- If both strata have one law, the judge drops out of the true mean, whatever its bias. -/
theorem expect_judgedLoss (Q : ProbabilityMeasure ℝ W) (hh : BoundedMeasurable human)
    (hj : BoundedMeasurable judge) :
    2 * expect (pi fun _ : Fin 2 => Q).prob (judgedLoss human judge) - 1 / 2 =
      expect Q.prob human := by
  have first : BoundedMeasurable fun z : Fin 2 → W => human (z 0) := hh.comp (.eval 0)
  have judged (g : Fin 2) : BoundedMeasurable fun z : Fin 2 → W => judge (z g) := hj.comp (.eval g)
  have shift := (judged 1).sub (judged 0)
  unfold judgedLoss
  rw [expect_div_const _ _ ((first.add (shift.div_const 2)).add (.const _)),
    expect_add _ (first.add (shift.div_const 2)) (.const _), expect_add _ first (shift.div_const 2),
    expect_div_const _ _ shift, expect_sub _ (judged 1) (judged 0), expect_const]
  simp only [ProbabilityMeasure.expect_pi_eval _ _ hh, ProbabilityMeasure.expect_pi_eval _ _ hj]
  algebra

end RiskProof
