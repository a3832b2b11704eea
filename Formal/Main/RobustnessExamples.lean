import Formal.Robust.Example.ManyFeatures
import Formal.Robust.Example.OneFeature
import Formal.Robust.Example.RealInputs

/-!
# Robustness: worked instances

They hold in every real field, so in the constructed one. The notation is that of `Formal.Main`,
`Formal.Main.Robustness` and `Formal.Main.Linear`.
-/

namespace RiskProof.Main

open Example

variable {ℝ : Type} [RealField ℝ] {d : Nat}

/-- One feature with `τ = 1 / 4`, a rule that follows it, one that opposes it, and pairs. -/
theorem worked_def (x : Fin 1 → ℝ) (a b : ℝ) : oneFeature ℝ = bernoulli (fun _ => true) (1 / 4) ∧
    follow x = decide (0 ≤ x 0) ∧ oppose x = (!follow x) ∧ pair a b 0 = a ∧ pair a b 1 = b :=
  ⟨rfl, rfl, rfl, rfl, rfl⟩

/-- The robust risk is the natural risk `1 / 4` just below radius one, and then jumps. -/
theorem worked_radius : robustRisk (99 / 100) (oneFeature ℝ) (follow ∘ binarize) = 1 / 4 ∧
    1 / 2 ≤ robustRisk 1 (oneFeature ℝ) (follow ∘ binarize) ∧
    robustRisk (101 / 100) (oneFeature ℝ) (follow ∘ binarize) = 1 := follow_jumps

/-- Robust ERM picks the rule of robust risk `1 / 4` over that of robust risk `3 / 4`. -/
theorem worked_robust_erm : ∃ Pr : Probability ℝ (Fin 1000 → (Fin 1 → ℝ) × Bool),
    IID Pr (fun i s => s i) (oneFeature ℝ) ∧ Pr.AtLeast (1 - 1 / 20) fun s =>
      select (sampleError s) (0 : ℝ) [oppose, follow] (List.cons_ne_nil _ _) = follow :=
  erm_selects_robust

/-- In one model and at one radius, one example gives robust risk 1% with a threshold, and 100
examples leave every linear classifier at 46% without it. -/
theorem worked_separation (hd : d = 10 ^ 10) :
    (∀ θ : Fin d → Bool, (bernoulli θ (1 / 100 : ℝ)).AtLeast (99 / 100) fun (x, y) =>
      robustRisk (1 / 2) (bernoulli θ (1 / 100)) (halfspace (fun j => sign y * x j) 0 ∘ binarize) ≤
        1 / 100) ∧
    ∀ rule : (Fin 100 → (Fin d → ℝ) × Bool) → Fin d → ℝ,
      46 / 100 ≤ expectedRobustRisk (1 / 100) (1 / 2) rule :=
  ⟨one_example_suffices hd, hundred_examples_fail hd⟩

/-- The hypotheses with the constant 5000 can hold for 300 examples. -/
theorem worked_sample_size (rule : (Fin 300 → (Fin 1000 → ℝ) × Bool) → Fin 1000 → ℝ) :
    1 / 2 - 1 / 4 ≤ expectedRobustRisk (1 / 10000) (2 / 10000) rule :=
  three_hundred_examples_fail rule

/-- At distance `ε` from the cut, the point above it is stable and the point below it is not. -/
theorem worked_stability : Stable (pair (1 / 2) (1 / 2)) (1 / 4 : ℝ) (pair 0 (3 / 4)) ∧
    ¬Stable (pair (1 / 2) (1 / 2)) (1 / 4 : ℝ) (pair 0 (1 / 4)) := stable_one_sided

/-- A point that the surrogate gives up on is robust at radius `1 / 4`, and not at `3 / 4`. -/
theorem worked_exact_loss :
    let c : Fin 2 → ℝ := pair (1 / 2) (1 / 2)
    let g := halfspace (pair (2 : ℝ) 1) 0
    let z := (pair (1 : ℝ) (1 / 2), true)
    SurrogateError c (1 / 4) g z ∧ ¬RobustError (1 / 4) (g ∘ threshold c) z ∧
      RobustError (3 / 4) (g ∘ threshold c) z := exact_beats_surrogate

/-- With a threshold, a tie within reach breaks the later class. -/
theorem worked_thresholded_tie :
    let h := linearArgmax (pair (fun _ => 0) (pair (1 : ℝ) 1)) (fun _ => 0) ∘
      threshold (pair (1 / 2) (1 / 2))
    ¬RobustError (1 / 4) h (pair 1 (3 / 4), 1) ∧ RobustError (1 / 3) h (pair 1 (3 / 4), 1) :=
  thresholded_tie

/-- Without one, the two tie rules part at the radius where the score can reach zero. -/
theorem worked_tie_rules :
    let w := pair (2 : ℝ) 1
    let x := pair (1 : ℝ) 1
    ¬RobustError 1 (halfspace w 0) (x, true) ∧
      RobustError 1 (linearArgmax (pair (fun _ => 0) w) fun _ => 0) (x, 1) ∧
      ¬RobustError (1 / 2) (linearArgmax (pair (fun _ => 0) w) fun _ => 0) (x, 1) :=
  tie_rules_differ

end RiskProof.Main
