import Formal.Probability.Borel
import Formal.Learning.Selector

/-!
# Properties of the selector

`select` is an `η`-approximate minimizer (`score_select_le`), the first exact minimizer at `η = 0`
(`select_zero_first`), and measurable (`measurableSet_select`). If the scores are within `a` of the
true risks, its excess risk is at most `2 a + η` (`select_excess_le`).
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {ι : Type u} {score : ι → ℝ} {η : ℝ} {H : List ι} {hH : H ≠ []}
  {g h : ι}

/-- The minimum is a lower bound. -/
theorem minOver_le (hg : g ∈ H) : minOver score H hH ≤ score g := List.apply_minOn_le_of_mem hg

/-- The minimum is attained. -/
theorem exists_eq_minOver (score : ι → ℝ) (hH : H ≠ []) : ∃ g ∈ H, score g = minOver score H hH :=
  ⟨_, List.minOn_mem, rfl⟩

/-- An entry that no other beats attains the minimum. -/
theorem minOver_eq (hg : g ∈ H) (least : ∀ h ∈ H, score g ≤ score h) :
    minOver score H hH = score g :=
  le_antisymm (minOver_le hg) (least _ List.minOn_mem)

/-- The minimum depends only on the scores of the listed entries. -/
theorem minOver_congr {score' : ι → ℝ} (same : ∀ h ∈ H, score h = score' h) :
    minOver score H hH = minOver score' H hH := by
  obtain ⟨best, mem, eq⟩ := exists_eq_minOver score' hH
  rw [← eq, ← same best mem]
  exact minOver_eq mem fun h hh => by rw [same best mem, same h hh, eq]; exact minOver_le hh

/-- To be within `η` of the minimum is to be within `η` of every score. -/
theorem le_minOver_add {x : ℝ} : x ≤ minOver score H hH + η ↔ ∀ g ∈ H, x ≤ score g + η := by
  obtain ⟨best, mem, eq⟩ := exists_eq_minOver score hH
  exact ⟨fun _ g hg => by have := minOver_le (score := score) (hH := hH) hg; grind,
    fun h => eq ▸ h best mem⟩

/-- With a nonnegative tolerance the search succeeds, so the selector never uses its default. -/
theorem find?_eq_select (hη : 0 ≤ η) :
    (H.find? fun h => score h ≤ minOver score H hH + η) = some (select score η H hH) := by
  obtain ⟨best, mem, eq⟩ := exists_eq_minOver score hH
  rw [select]
  cases found : H.find? fun h => score h ≤ minOver score H hH + η with
  | some h => rfl
  | none => exact absurd (decide_eq_true (by grind)) (List.find?_eq_none.1 found best mem)

/-- The selector returns an entry of the list. -/
theorem select_mem (hη : 0 ≤ η) : select score η H hH ∈ H :=
  List.mem_of_find?_eq_some (find?_eq_select hη)

/-- The selector is an `η`-approximate minimizer. -/
theorem score_select_le (hη : 0 ≤ η) : score (select score η H hH) ≤ minOver score H hH + η := by
  simpa using List.find?_some (find?_eq_select (score := score) (hH := hH) hη)

/-- No earlier entry is within `η` of the minimum. -/
theorem select_first (hη : 0 ≤ η) : ∃ before after, H = before ++ select score η H hH :: after ∧
    ∀ g ∈ before, minOver score H hH + η < score g := by
  simpa [Std.not_le] using
    (List.find?_eq_some_iff_append.1 (find?_eq_select (score := score) (hH := hH) hη)).2

/-- At `η = 0` the selector attains the minimum. -/
theorem score_select_zero : score (select score 0 H hH) = minOver score H hH :=
  le_antisymm (by have := score_select_le (score := score) (hH := hH) (le_refl 0); grind)
    (minOver_le (select_mem (le_refl 0)))

/-- At `η = 0` the selector is the first exact minimizer. -/
theorem select_zero_first : ∃ before after, H = before ++ select score 0 H hH :: after ∧
    ∀ g ∈ before, score (select score 0 H hH) < score g := by
  simpa only [score_select_zero, add_zero] using
    select_first (score := score) (hH := hH) (le_refl 0)

/-- Selecting on scores within `a` of the true risks costs at most `2 a + η`. -/
theorem select_excess_le {risk : ι → ℝ} {a : ℝ} (hη : 0 ≤ η)
    (close : ∀ h ∈ H, |risk h - score h| ≤ a) :
    risk (select score η H hH) - minOver risk H hH ≤ 2 * a + η := by
  obtain ⟨best, mem, eq⟩ := exists_eq_minOver risk hH
  have chosen := abs_le.1 (close _ (select_mem (score := score) (hH := hH) hη))
  have optimal := abs_le.1 (close best mem)
  have approximate := le_minOver_add.1 (score_select_le (score := score) (hH := hH) hη) best mem
  grind

/-- Intervals bound the excess risk of any `g`, however it was selected. -/
theorem sub_minOver_le_of_intervals {R lower upper : ι → ℝ} {ε : ℝ}
    (intervals : ∀ h ∈ H, lower h ≤ R h ∧ R h ≤ upper h) (hg : g ∈ H) (hε : 0 ≤ ε)
    (gap : ∀ h ∈ H, h ≠ g → upper g - lower h ≤ ε) : R g - minOver R H hH ≤ ε := by
  obtain ⟨best, mem, eq⟩ := exists_eq_minOver R hH
  rw [← eq]
  by_cases same : best = g
  · rw [same]; grind only
  · grind only [intervals g hg, intervals best mem, gap best mem same]

/-- With measurable scores, the selector is measurable into the discrete σ-algebra: every event
about the selected entry is measurable. -/
theorem measurableSet_select {Ω : Type v} [MeasurableSpace Ω] {score : Ω → ι → ℝ}
    (measurable : ∀ h ∈ H, Measurable fun ω => score ω h) (B : ι → Prop) :
    MeasurableSet fun ω => B (select (score ω) η H hH) := by
  suffices ∀ l : List ι, l ⊆ H → MeasurableSet fun ω =>
      B ((l.find? fun h => score ω h ≤ minOver (score ω) H hH + η).getD (H.head hH)) from
    this H (List.Subset.refl H)
  intro l hl
  induction l with
  | nil => exact .const (B (H.head hH))
  | cons h l ih =>
    rw [List.cons_subset] at hl
    have accepted : MeasurableSet fun ω => score ω h ≤ minOver (score ω) H hH + η :=
      (MeasurableSet.forall_mem fun g hg =>
        .le (measurable h hl.1) ((measurable g hg).add (.const η))).congr
          fun _ => le_minOver_add.symm
    refine ((accepted.and (.const (B h))).or (accepted.not.and (ih hl.2))).congr fun ω => ?_
    by_cases hω : score ω h ≤ minOver (score ω) H hH + η <;> simp [hω]

end RiskProof
