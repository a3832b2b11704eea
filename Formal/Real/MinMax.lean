import Formal.Real.Field

/-!
# The smaller and the larger of two reals

`min` and `max` are lawful in the sense of Lean core, so its lemmas apply.
-/

namespace RiskProof

export Std (le_min_iff max_le_iff min_le_left min_le_right left_le_max right_le_max)

variable {ℝ : Type} [RealField ℝ]

/-- The smaller of two reals. -/
noncomputable scoped instance (priority := low) minOfRealField : Min ℝ := minOfLe

/-- `min` picks the smaller argument. -/
theorem min_eq_ite (a b : ℝ) : min a b = if a ≤ b then a else b := rfl

/-- The larger of two reals. -/
noncomputable scoped instance (priority := low) maxOfRealField : Max ℝ := maxOfLe

/-- `max` picks the larger argument. -/
theorem max_eq_ite (a b : ℝ) : max a b = if a ≤ b then b else a := rfl

/-- `min` is the greatest lower bound. -/
scoped instance : Std.LawfulOrderMin ℝ where
  min_eq_or a b := by grind only [min_eq_ite]
  le_min_iff a b c := by grind only [min_eq_ite]

/-- `max` is the least upper bound. -/
scoped instance : Std.LawfulOrderMax ℝ where
  max_eq_or a b := by grind only [max_eq_ite]
  max_le_iff a b c := by grind only [max_eq_ite]

/-- Two numbers have a greatest lower bound. -/
theorem exists_min (a b : ℝ) : ∃ c, c ≤ a ∧ c ≤ b ∧ ∀ x, x ≤ a → x ≤ b → x ≤ c :=
  ⟨min a b, by grind [min_eq_ite]⟩

end RiskProof
