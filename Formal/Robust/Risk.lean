import Formal.Learning.ERM
import Formal.Probability.Cube

/-!
# Robust risk

An adversary may move each coordinate of a real input by at most `ε`. A classifier makes a robust
error on a labelled example if some such move makes it miss the label.

A robust error is an uncountable union of events, so it need not be measurable even for a measurable
classifier. `Formal.Robust.Threshold` and `Formal.Robust.Linear` prove it measurable for the
classifiers they treat.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {d : Nat} {Y : Type u} {ε : ℝ} {h : (Fin d → ℝ) → Y}

/-- `x'` lies in the closed `ℓ∞` ball of radius `ε` around `x`. -/
def InBall (ε : ℝ) (x x' : Fin d → ℝ) : Prop := ∀ j, |x' j - x j| ≤ ε

/-- Some input within `ε` of the example `z` gets another label than that of `z`. -/
def RobustError (ε : ℝ) (h : (Fin d → ℝ) → Y) (z : (Fin d → ℝ) × Y) : Prop :=
  ∃ x', InBall ε z.1 x' ∧ h x' ≠ z.2

/-- The robust zero-one loss. -/
noncomputable def robustLoss (ε : ℝ) (h : (Fin d → ℝ) → Y) (z : (Fin d → ℝ) × Y) : ℝ :=
  indicator (RobustError ε h z)

/-- The probability of a robust error on a fresh example. -/
def robustRisk [MeasurableSpace Y] (ε : ℝ) (P : Probability ℝ ((Fin d → ℝ) × Y))
    (h : (Fin d → ℝ) → Y) : ℝ :=
  P (RobustError ε h)

/-- A ball contains its centre. -/
theorem inBall_self (hε : 0 ≤ ε) (x : Fin d → ℝ) : InBall ε x x := fun _ => by grind [abs]

/-- A small perturbation stays in the ball. -/
theorem inBall_add {δ : Fin d → ℝ} (small : ∀ j, |δ j| ≤ ε) (x : Fin d → ℝ) :
    InBall ε x fun j => x j + δ j := fun j => by grind [abs_le, small j]

/-- A robust error, in terms of the perturbation `δ`. -/
theorem robustError_iff_exists_add {x : Fin d → ℝ} {y : Y} : RobustError ε h (x, y) ↔
    ∃ δ : Fin d → ℝ, (∀ j, |δ j| ≤ ε) ∧ h (fun j => x j + δ j) ≠ y :=
  ⟨fun ⟨x', near, wrong⟩ =>
      ⟨_, near, (show x' = fun j => x j + (x' j - x j) from funext (by grind)) ▸ wrong⟩,
    fun ⟨_, small, wrong⟩ => ⟨_, inBall_add small x, wrong⟩⟩

/-- An error is a robust error. -/
theorem robustError_of_ne (hε : 0 ≤ ε) {z : (Fin d → ℝ) × Y} (wrong : h z.1 ≠ z.2) :
    RobustError ε h z :=
  ⟨_, inBall_self hε _, wrong⟩

/-- Where the classifier is constant on the ball, a robust error is an error. -/
theorem robustError_iff_of_const (hε : 0 ≤ ε) {z : (Fin d → ℝ) × Y}
    (const : ∀ x', InBall ε z.1 x' → h x' = h z.1) : RobustError ε h z ↔ h z.1 ≠ z.2 :=
  ⟨fun ⟨x', near, wrong⟩ => const x' near ▸ wrong, robustError_of_ne hε⟩

/-- When robust errors are measurable, the robust loss is a `[0, 1]`-valued loss whose risk is the
robust risk. So every bound for such losses applies to it. -/
theorem robustLoss_spec [MeasurableSpace Y] (measurable : MeasurableSet (RobustError ε h))
    (P : Probability ℝ ((Fin d → ℝ) × Y)) :
    MeasurableIn 0 1 (robustLoss ε h) ∧ risk (robustLoss ε) P h = robustRisk ε P h :=
  ⟨.indicator measurable, expect_indicator P measurable⟩

end RiskProof
