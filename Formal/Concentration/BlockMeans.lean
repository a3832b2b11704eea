import Formal.Concentration.Duel.PValue

/-!
# Means of blocks

Units are dealt in turn into `count` blocks, so that the `j`-th is in block `j % count`. Those of
one block may depend on each other. If the blocks' means are independent and have one expectation,
Gaffke's test applies to them, whether or not they have one law.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {m count : Nat} {x y : Fin m → ℝ}

/-- The sum of the values in block `b`. -/
def blockSum (count : Nat) (x : Fin m → ℝ) (b : Nat) : ℝ :=
  ∑ j, if j.val % count = b then x j else 0

/-- The mean of the values in block `b`. -/
def blockMean (count : Nat) (x : Fin m → ℝ) (b : Nat) : ℝ :=
  blockSum count x b / blockSum count (fun _ : Fin m => 1) b

/-- The block of a unit is not empty. -/
private theorem size_pos (i : Fin m) :
    (0 : ℝ) < blockSum count (fun _ : Fin m => 1) (i % count) := by
  have own := term_le_sum (f := fun j : Fin m => if j.val % count = i % count then (1 : ℝ) else 0)
    (by grind) i
  rw [if_pos rfl] at own
  exact lt_of_lt_of_le (by algebra) own

/-- A block's mean rises with the values. -/
theorem blockMean_mono (h : ∀ j, x j ≤ y j) (i : Fin m) :
    blockMean count x (i % count) ≤ blockMean count y (i % count) :=
  (div_le_div_iff_right (size_pos i)).2 (sum_le_sum fun j => by grind [h j])

/-- A block's mean is an affine function of the values. -/
theorem blockMean_affine (a c : ℝ) (x y : Fin m → ℝ) (i : Fin m) :
    blockMean count (fun j => a * x j + y j + c) (i % count) =
      a * blockMean count x (i % count) + blockMean count y (i % count) + c := by
  have split (b : Nat) : blockSum count (fun j => a * x j + y j + c) b =
      a * blockSum count x b + blockSum count y b + c * blockSum count (fun _ : Fin m => 1) b := by
    simp only [blockSum, ← sum_mul_left, ← sum_add]
    exact sum_congr fun _ => by split <;> algebra
  simp only [blockMean, split]
  algebra [ne_of_gt (size_pos (ℝ := ℝ) (count := count) i)]

/-- The mean of a constant is that constant. -/
theorem blockMean_const (c : ℝ) (i : Fin m) :
    blockMean count (fun _ : Fin m => c) (i % count) = c := by
  have shifted := blockMean_affine (count := count) (-1) c (fun _ => 0) (fun _ => 0) i
  rw [show -1 * 0 + 0 + c = c by algebra] at shifted
  algebra [shifted]

variable {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}

/-- The units `S` fill `count` blocks. For every statistic, the blocks' means are independent, and
the expectation of each is the statistic's under `P`. -/
def InBlocks (Pr : Probability ℝ Ω) (S : Fin m → Ω → Z) (count : Nat) (P : Probability ℝ Z) :
    Prop :=
  count ≤ m ∧ ∀ f : Z → ℝ, MeasurableIn 0 1 f →
    let value (b : Fin count) (ω : Ω) := blockMean count (fun j => f (S j ω)) b
    Independent Pr value ∧ ∀ b, expect Pr (value b) = expect P f

end RiskProof
