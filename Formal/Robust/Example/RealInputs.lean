import Formal.Robust.Linear

/-!
# Worked instances on real inputs

Points of the plane at the edge of the stability condition and of the exact robust losses.
-/

namespace RiskProof.Example

variable {ℝ : Type} [RealField ℝ]

/-- The vector `(a, b)`. -/
def pair {α : Type} (a b : α) : Fin 2 → α := fun j => if j = 0 then a else b

/-- Stability is one-sided: at distance `ε` from the cut, the point above it is stable and the point
below it is not. -/
theorem stable_one_sided : Stable (pair (1 / 2) (1 / 2)) (1 / 4 : ℝ) (pair 0 (3 / 4)) ∧
    ¬Stable (pair (1 / 2) (1 / 2)) (1 / 4 : ℝ) (pair 0 (1 / 4)) := by
  simp [Stable, Fin.forall_fin_two, pair]
  grind

/-- The exact loss sees that a light coordinate may cross its cut; the surrogate does not. -/
theorem exact_beats_surrogate :
    let c : Fin 2 → ℝ := pair (1 / 2) (1 / 2)
    let g := halfspace (pair (2 : ℝ) 1) 0
    let z := (pair (1 : ℝ) (1 / 2), true)
    SurrogateError c (1 / 4) g z ∧ ¬RobustError (1 / 4) (g ∘ threshold c) z ∧
      RobustError (3 / 4) (g ∘ threshold c) z := by
  refine ⟨.inr fun h => by grind [pair, h 1], ?_, ?_⟩
  all_goals
    rw [robustError_halfspace_comp_iff (coordinatewiseMonotone_threshold _) (by grind)]
    simp [dot, sum, threshold, attack, pair]
    grind

/-- At the radius where the score can reach zero, `halfspace` holds the positive class and the
two-class `linearArgmax` loses it. -/
theorem tie_rules_differ :
    let w := pair (2 : ℝ) 1
    let x := pair (1 : ℝ) 1
    ¬RobustError 1 (halfspace w 0) (x, true) ∧
      RobustError 1 (linearArgmax (pair (fun _ => 0) w) fun _ => 0) (x, 1) ∧
      ¬RobustError (1 / 2) (linearArgmax (pair (fun _ => 0) w) fun _ => 0) (x, 1) := by
  simp (disch := grind) only [robustError_halfspace_iff, robustError_linearArgmax_iff]
  simp [Fin.exists_fin_two, dot, norm₁, sum, pair]
  grind [abs]

/-- With a threshold too, a tie within reach breaks the later class. -/
theorem thresholded_tie :
    let h := linearArgmax (pair (fun _ => 0) (pair (1 : ℝ) 1)) (fun _ => 0) ∘
      threshold (pair (1 / 2) (1 / 2))
    ¬RobustError (1 / 4) h (pair 1 (3 / 4), 1) ∧ RobustError (1 / 3) h (pair 1 (3 / 4), 1) := by
  constructor
  all_goals
    rw [robustError_linearArgmax_comp_iff (coordinatewiseMonotone_threshold _) (by grind)]
    simp [Fin.exists_fin_two, dot, sum, threshold, attack, pair]
    grind

end RiskProof.Example
