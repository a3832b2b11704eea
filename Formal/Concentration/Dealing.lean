import Formal.Concentration.BlockMeans
import Formal.Probability.Grouping
import Formal.Probability.Product
import Formal.Real.Average

/-!
# Dealing strata into blocks

Independent rows lie in fixed strata, each with a law of its own. They are dealt into blocks in a
fixed way, so that each block has a row of every stratum. A statistic is a function of a *tuple*,
which has one row of each stratum, and a block's value is its average over the block's tuples.

The blocks' values are independent (`Dealing.independent_value`), and the expectation of each is
that of the statistic under the product of the strata's laws (`Dealing.expect_value`), however
unequal the blocks are. So the tuples are units in blocks (`Dealing.exists_inBlocks`).
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {W : Type v} {rows strata count : Nat}

/-- Where each row goes. None of this may depend on the rows' values. -/
structure Dealing (rows strata count : Nat) where
  /-- The stratum of each row. -/
  stratum : Fin rows → Fin strata
  /-- The block of each row. -/
  block : Fin rows → Fin count
  /-- Each block has a row of every stratum. -/
  filled : ∀ b g, ∃ i, block i = b ∧ stratum i = g

namespace Dealing

variable (d : Dealing rows strata count)

/-- The rows of stratum `g` in block `b`. -/
def cell (b : Fin count) (g : Fin strata) : List (Fin rows) :=
  (List.finRange rows).filter fun i => d.block i = b ∧ d.stratum i = g

/-- A row is in the cell of its block and its stratum. -/
theorem mem_cell {b : Fin count} {g : Fin strata} {i : Fin rows} :
    i ∈ d.cell b g ↔ d.block i = b ∧ d.stratum i = g := by simp [cell]

/-- No cell is empty. -/
theorem cell_ne_nil (b : Fin count) (g : Fin strata) : d.cell b g ≠ [] :=
  (d.filled b g).elim fun _ h => List.ne_nil_of_mem (d.mem_cell.2 h)

/-- The value of block `b` if the rows are `x`: the average of `f` over its tuples. -/
def value (f : (Fin strata → W) → ℝ) (x : Fin rows → W) (b : Fin count) : ℝ :=
  average (tuples (d.cell b)) fun tuple => f fun g => x (tuple g)

/-- The tuples can be listed so that the `j`-th is of block `j % count`. Those of the smaller blocks
are repeated, which changes no block's value. -/
theorem exists_listing : ∃ (m : Nat) (tuple : Fin m → Fin strata → Fin rows), count ≤ m ∧
    ∀ (F : (Fin strata → Fin rows) → ℝ) (b : Fin count),
      blockMean count (fun j => F (tuple j)) b = average (tuples (d.cell b)) F := by
  obtain rfl | blocks := Nat.eq_zero_or_pos count
  · exact ⟨0, nofun, Nat.le_refl 0, fun _ b => b.elim0⟩
  have filled (b : Fin count) := tuples_ne_nil (d.cell_ne_nil b)
  obtain ⟨n, pos, whole⟩ := common_multiple fun b => List.length_pos_iff.2 (filled b)
  let listed (j : Nat) := cycle _ (filled ⟨j % count, Nat.mod_lt _ blocks⟩) (j / count)
  refine ⟨count * n, (listed ·), Nat.le_mul_of_pos_right _ pos, fun F b => ?_⟩
  have inBlock (x : Nat → ℝ) :
      blockSum count (fun j : Fin (count * n) => x j) b = ∑ k : Fin n, x (count * k + b) := by
    rw [blockSum, sum_runs _ _ fun j => if j % count = b then x j else 0]
    refine sum_congr fun k => ?_
    simp only [Nat.mul_add_mod, Nat.mod_eq_of_lt (Fin.isLt _), Fin.val_inj]
    have single := sum_sub_sum_eq_single (g := fun _ => 0) b
      (f := fun i => if i = b then x (count * k + i) else 0) fun _ other => if_neg other
    rw [sum_const, if_pos rfl] at single
    algebra [single]
  have own (k : Nat) : listed (count * k + b) = cycle _ (filled b) k := by
    simp only [listed, Nat.mul_add_mod, Nat.mod_eq_of_lt b.isLt, Nat.mul_add_div blocks,
      Nat.div_eq_of_lt b.isLt, Nat.add_zero]
  rw [blockMean, inBlock fun j => F (listed j), inBlock fun _ => 1,
    ← mean_cycle (filled b) pos (whole b)]
  simp only [own, sum_const, mul_one, mean]
where
  /-- Finitely many positive numbers have a positive common multiple. -/
  common_multiple {k : Nat} {size : Fin k → Nat} (h : ∀ i, 0 < size i) :
      ∃ n, 0 < n ∧ ∀ i, size i ∣ n := by
    induction k with
    | zero => exact ⟨1, Nat.one_pos, nofun⟩
    | succ k ih =>
      obtain ⟨n, pos, whole⟩ := ih (h ·.succ)
      exact ⟨size 0 * n, Nat.mul_pos (h 0) pos,
        Fin.cases (Nat.dvd_mul_right _ _) fun i => Nat.dvd_mul_left_of_dvd (whole i) _⟩

variable [MeasurableSpace Ω] [MeasurableSpace W] {Pr : Probability ℝ Ω} {X : Fin rows → Ω → W}
  {Q : Fin strata → ProbabilityMeasure ℝ W} {f : (Fin strata → W) → ℝ}
  (hX : Independent Pr X) (additive : Pr.CountablyAdditive)
include hX additive

/-- The blocks' values are independent, as no two blocks share a row. -/
theorem independent_value (hf : Measurable f) : Independent Pr fun b ω => d.value f (X · ω) b :=
  hX.group additive (s := fun b i => d.block i = b) (F := fun b x => d.value f x b)
    (fun _ _ _ b c => b.symm.trans c) (fun _ => .mean fun _ => hf.comp (.pi fun _ => .eval _))
    fun _ _ _ same => average_congr fun _ mem => congrArg f <| funext fun g =>
      same _ (d.mem_cell.1 (mem_tuples.1 mem g)).1

variable (law : ∀ i A, MeasurableSet A → Pr (fun ω => A (X i ω)) = (Q (d.stratum i)).prob A)
include law

/-- Every block's value has the expectation of `f` under the product of the strata's laws. -/
theorem expect_value (hf : BoundedMeasurable f) (b : Fin count) :
    expect Pr (fun ω => d.value f (X · ω) b) = expect (ProbabilityMeasure.pi Q).prob f := by
  have each (tuple) (mem : tuple ∈ tuples (d.cell b)) :
      expect Pr (fun ω => f fun g => X (tuple g) ω) = expect (ProbabilityMeasure.pi Q).prob f := by
    have own (g : Fin strata) := (d.mem_cell.1 (mem_tuples.1 mem g)).2
    have entries := hX.group additive (s := fun g i => d.stratum i = g)
      (F := fun g x => x (tuple g)) (fun _ _ _ g h => g.symm.trans h) (fun _ => .eval _)
      fun g _ _ same => same _ (own g)
    refine expect_eq_expect_pi additive entries.measurable (fun A hA => ?_) hf
    simp only [entries.prob_forall A hA, law _ _ (hA _), own]
  calc expect Pr (fun ω => d.value f (X · ω) b)
      = average (tuples (d.cell b)) fun tuple => expect Pr fun ω => f fun g => X (tuple g) ω :=
        expect_mean Pr fun _ => hf.comp (.pi fun _ => hX.measurable _)
    _ = _ := (average_congr each).trans (average_const (tuples_ne_nil (d.cell_ne_nil b)) _)

/-- The tuples are units in blocks, and the blocks' means are their values. -/
theorem exists_inBlocks : ∃ (m : Nat) (tuple : Fin m → Fin strata → Fin rows),
    InBlocks Pr (fun j ω g => X (tuple j g) ω) count (ProbabilityMeasure.pi Q).prob ∧
    ∀ (f : (Fin strata → W) → ℝ) (x : Fin rows → W) (b : Fin count),
      blockMean count (fun j => f fun g => x (tuple j g)) b = d.value f x b := by
  obtain ⟨m, tuple, enough, listing⟩ := d.exists_listing (ℝ := ℝ)
  have same (f : (Fin strata → W) → ℝ) (x : Fin rows → W) (b : Fin count) :
      blockMean count (fun j => f fun g => x (tuple j g)) b = d.value f x b :=
    listing (fun tuple => f fun g => x (tuple g)) b
  refine ⟨m, tuple, ⟨enough, fun f hf => ?_⟩, same⟩
  simp only [fun ω => same f (X · ω)]
  exact ⟨d.independent_value hX additive hf.measurable, d.expect_value hX additive law hf.bounded⟩

/-- **Gaffke's limit from blocks**. With probability `1 - α`, every `u` at which the p-value of the
blocks' values is at most `α` is above the true mean. -/
theorem atLeast_expect_lt {α γ : ℝ} (hf : MeasurableIn 0 1 f) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ 1 - γ → pValue (.ofFn (d.value f (X · ω))) u ≤ α →
      expect (ProbabilityMeasure.pi Q).prob f < u := by
  have independent := d.independent_value hX additive hf.measurable
  have mem (b : Fin count) (ω : Ω) : 0 ≤ d.value f (X · ω) b ∧ d.value f (X · ω) b ≤ 1 :=
    hf.mean_mem (List.length_pos_iff.2 (tuples_ne_nil (d.cell_ne_nil b))) _
  exact (independent.atLeast_lt_pValue (fun b => ⟨independent.measurable b, (mem b · |>.1),
    (mem b · |>.2)⟩) (d.expect_value hX additive law hf.bounded) hα hγ).mono
      fun _ large u room small => Std.not_le.1 fun low => Std.not_le.2 (large u low room) small

end Dealing

end RiskProof
