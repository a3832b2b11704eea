import Formal.Robust.Risk

/-!
# Thresholding

`threshold c` replaces each coordinate by `+1` or `-1`, according to its side of the cut point
`c j`. It is constant on a ball exactly when no coordinate can cross its cut (`Stable`,
`forall_threshold_eq_iff`). For any `g` at all, the robust errors of `g ∘ threshold c` are
measurable, and lie between its errors and a surrogate that needs one evaluation of `g`.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {d : Nat} {Y : Type u} {ε : ℝ} {c x : Fin d → ℝ}
  {g : (Fin d → ℝ) → Y}

/-- `+1` where `x j ≥ c j`, and `-1` elsewhere. -/
noncomputable def threshold (c x : Fin d → ℝ) : Fin d → ℝ := fun j => if c j ≤ x j then 1 else -1

/-- No coordinate of `x` crosses its cut point when it moves by at most `ε`. -/
def Stable (c : Fin d → ℝ) (ε : ℝ) (x : Fin d → ℝ) : Prop :=
  ∀ j, ε ≤ x j - c j ∨ x j - c j < -ε

/-- The thresholded classifier errs on `z`, or some coordinate of `z` can cross its cut point. -/
def SurrogateError (c : Fin d → ℝ) (ε : ℝ) (g : (Fin d → ℝ) → Y) (z : (Fin d → ℝ) × Y) : Prop :=
  g (threshold c z.1) ≠ z.2 ∨ ¬Stable c ε z.1

/-- The zero-one loss of `SurrogateError`, an upper bound on the robust loss. -/
noncomputable def surrogateLoss (c : Fin d → ℝ) (ε : ℝ) (g : (Fin d → ℝ) → Y)
    (z : (Fin d → ℝ) × Y) : ℝ :=
  indicator (SurrogateError c ε g z)

/-- Thresholding lands on the cube. -/
theorem threshold_eq_signs (c x : Fin d → ℝ) : threshold c x = signs fun j => c j ≤ x j :=
  funext fun _ => by grind [threshold, signs, sign]

/-- The sign patterns that thresholding takes on a ball: each coordinate ranges, on its own, over
its values at the two ends. -/
theorem exists_threshold_eq_iff (hε : 0 ≤ ε) (s : Fin d → Bool) :
    (∃ x', InBall ε x x' ∧ threshold c x' = signs s) ↔
      ∀ j, if s j then c j ≤ x j + ε else x j - ε < c j := by
  constructor
  · intro ⟨x', near, same⟩ j
    have := congrFun same j
    have := abs_le.1 (near j)
    grind [threshold, signs, sign]
  · refine fun h => ⟨fun j => if s j then x j + ε else x j - ε, fun j => ?_, funext fun j => ?_⟩
    · grind [abs_le]
    · grind [threshold, signs, sign, h j]

/-- Thresholding is constant on the ball around `x` exactly when `x` is stable. -/
theorem forall_threshold_eq_iff (hε : 0 ≤ ε) :
    (∀ x', InBall ε x x' → threshold c x' = threshold c x) ↔ Stable c ε x := by
  constructor
  · intro const j
    have below := congrFun (const (fun j => x j - ε) fun _ => by grind [abs_le]) j
    have above := congrFun (const (fun j => x j + ε) fun _ => by grind [abs_le]) j
    grind [threshold]
  · exact fun stable x' near => funext fun j => by grind [threshold, abs_le.1 (near j), stable j]

/-- A robust error is a surrogate error. -/
theorem RobustError.surrogateError (hε : 0 ≤ ε) {z : (Fin d → ℝ) × Y}
    (h : RobustError ε (g ∘ threshold c) z) : SurrogateError c ε g z :=
  Classical.or_iff_not_imp_right.2 fun stable => (robustError_iff_of_const hε fun x' near =>
    congrArg g ((forall_threshold_eq_iff hε).2 (Classical.not_not.1 stable) x' near)).1 h

/-! ### Measurability -/

/-- The stable inputs form a measurable set. -/
theorem measurableSet_stable (c : Fin d → ℝ) (ε : ℝ) : MeasurableSet (Stable c ε) :=
  .forall_fin fun j =>
    have gap := (Measurable.eval j).sub (.const (c j))
    (MeasurableSet.le (.const ε) gap).or (.lt gap (.const _))

variable [MeasurableSpace Y]

/-- Every function of the thresholded input is measurable. -/
theorem measurable_comp_threshold (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) :
    Measurable (g ∘ threshold c) := fun B _ => by
  have side (j : Fin d) (b : Bool) : MeasurableSet fun x : Fin d → ℝ => decide (c j ≤ x j) = b := by
    have above := MeasurableSet.le (.const (c j)) (Measurable.eval j)
    cases b
    · exact above.not.congr (by simp)
    · exact above.congr (by simp)
  refine (MeasurableSet.exists_signs fun s =>
    (MeasurableSet.forall_fin fun j => side j (s j)).and (.const (B (g (signs s))))).congr
      fun x => ?_
  rw [Function.comp, threshold_eq_signs]
  exact ⟨fun ⟨_, same, h⟩ => funext same ▸ h, fun h => ⟨_, fun _ => rfl, h⟩⟩

variable [MeasurableEq Y]

/-- The robust errors of every thresholded classifier are measurable: they are a finite union over
the sign patterns within reach. -/
theorem measurableSet_robustError_threshold (hε : 0 ≤ ε) (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) :
    MeasurableSet (RobustError ε (g ∘ threshold c)) := by
  have reach (s : Fin d → Bool) :
      MeasurableSet fun x : Fin d → ℝ => ∃ x', InBall ε x x' ∧ threshold c x' = signs s := by
    simp only [exists_threshold_eq_iff hε]
    refine .forall_fin fun j => ?_
    cases s j
    · exact .lt ((Measurable.eval j).sub (.const ε)) (.const _)
    · exact .le (.const _) ((Measurable.eval j).add (.const ε))
  refine (MeasurableSet.exists_signs fun s =>
    (Measurable.fst (reach s)).and (MeasurableSet.eq (.const (g (signs s))) .snd).not).congr
      fun z => ⟨fun ⟨_, ⟨x', near, same⟩, wrong⟩ => ⟨x', near, ?_⟩, fun ⟨x', near, wrong⟩ => ?_⟩
  · rwa [← same] at wrong
  · exact ⟨_, ⟨x', near, threshold_eq_signs c x'⟩, threshold_eq_signs c x' ▸ wrong⟩

/-- Surrogate errors are measurable. -/
theorem measurableSet_surrogateError (c : Fin d → ℝ) (ε : ℝ) (g : (Fin d → ℝ) → Y) :
    MeasurableSet (SurrogateError c ε g) :=
  (measurableSet_mistake (measurable_comp_threshold g c)).or
    (Measurable.fst (measurableSet_stable c ε)).not

/-! ### Bounds on the robust risk -/

variable (P : Probability ℝ ((Fin d → ℝ) × Y))

/-- The risk of the surrogate loss is the probability of a surrogate error. -/
theorem risk_surrogateLoss : risk (surrogateLoss c ε) P g = P (SurrogateError c ε g) :=
  expect_indicator P (measurableSet_surrogateError c ε g)

/-- The robust risk is at least the natural risk. -/
theorem trueError_le_robustRisk (hε : 0 ≤ ε) :
    trueError P (g ∘ threshold c) ≤ robustRisk ε P (g ∘ threshold c) :=
  P.mono (measurableSet_mistake (measurable_comp_threshold g c))
    (measurableSet_robustError_threshold hε g c) fun _ => robustError_of_ne hε

/-- The robust risk is at most the surrogate risk. -/
theorem robustRisk_le_risk_surrogateLoss (hε : 0 ≤ ε) :
    robustRisk ε P (g ∘ threshold c) ≤ risk (surrogateLoss c ε) P g :=
  risk_surrogateLoss P ▸ P.mono (measurableSet_robustError_threshold hε g c)
    (measurableSet_surrogateError c ε g) fun _ h => h.surrogateError hε

/-- The surrogate risk is at most the probability of an error or a coordinate near its cut. -/
theorem risk_surrogateLoss_le : risk (surrogateLoss c ε) P g ≤
    P fun z => g (threshold c z.1) ≠ z.2 ∨ ∃ j, |z.1 j - c j| ≤ ε := by
  have near : MeasurableSet fun x : Fin d → ℝ => ∃ j, |x j - c j| ≤ ε :=
    (MeasurableSet.forall_fin fun j =>
      (MeasurableSet.le ((Measurable.eval j).sub (.const (c j))).abs (.const ε)).not).not.congr
        (by simp)
  rw [risk_surrogateLoss]
  refine P.mono (measurableSet_surrogateError c ε g)
    ((measurableSet_mistake (measurable_comp_threshold g c)).or (Measurable.fst near))
    fun z => Or.imp_right fun unstable => ?_
  obtain ⟨j, hj⟩ := Classical.not_forall.1 unstable
  exact ⟨j, by grind [abs_le]⟩

end RiskProof
