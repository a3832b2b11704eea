import Formal.Learning.Example
import Formal.Robust.Bernoulli

/-!
# Worked instances with one feature

A Bernoulli model small enough to compute in. It shows the robust risk jump at radius one, and
robust ERM choose well.
-/

namespace RiskProof.Example

open Lottery

variable {ℝ : Type} [RealField ℝ]

/-- One feature that agrees with the label three times in four. -/
noncomputable def oneFeature (ℝ : Type) [RealField ℝ] : Probability ℝ ((Fin 1 → ℝ) × Bool) :=
  bernoulli (fun _ => true) (1 / 4)

/-- Answer the sign of the feature. -/
noncomputable def follow (x : Fin 1 → ℝ) : Bool := 0 ≤ x 0

/-- Answer its opposite. -/
noncomputable def oppose (x : Fin 1 → ℝ) : Bool := !follow x

/-- The risks of the two rules, at every radius below one. -/
theorem robustRisk_oneFeature {ε : ℝ} (hε₀ : 0 ≤ ε) (hε₁ : ε < 1) :
    robustRisk ε (oneFeature ℝ) (follow ∘ binarize) = 1 / 4 ∧
    robustRisk ε (oneFeature ℝ) (oppose ∘ binarize) = 3 / 4 := by
  have valid (y : Bool) : |(sign y * (sign true * (2 * (1 / 4))) : ℝ)| ≤ 1 := by
    rw [abs_sign_mul, abs_sign_mul]; grind [abs_le]
  have plus : (0 : ℝ) ≤ 1 := by grind
  have minus : ¬(0 : ℝ) ≤ -1 := by grind
  simp only [oneFeature, robustRisk_bernoulli_binarize _ _ hε₀ hε₁]
  simp only [trueError, bernoulli, bernoulliDraw, law_apply, avg_noisySigns, avg_coin_zero, coins,
    avg_pi_succ, avg_pi_zero, avg_coin (valid _)]
  simp [oppose, follow, signs, indicator, plus, minus]
  grind

/-- The robust risk of `follow` jumps from `1 / 4` at radius one. -/
theorem follow_jumps : robustRisk (99 / 100) (oneFeature ℝ) (follow ∘ binarize) = 1 / 4 ∧
    1 / 2 ≤ robustRisk 1 (oneFeature ℝ) (follow ∘ binarize) ∧
    robustRisk (101 / 100) (oneFeature ℝ) (follow ∘ binarize) = 1 :=
  ⟨(robustRisk_oneFeature (by grind) (by grind)).1, half_le_robustRisk_bernoulli _ _ (le_refl 1) _,
    robustRisk_bernoulli_eq_one _ _ (by grind) (onCube_signs fun _ => true)
      (onCube_signs fun _ => false) (by grind [follow, signs])⟩

/-- The worse rule's excess risk is more than twice the radius. -/
private theorem not_le_of_gap {least a : ℝ} (best : least ≤ 1 / 4) (small : a ≤ 1 / 5) :
    ¬3 / 4 - least ≤ 2 * a + 0 := by
  algebra [best, small]

/-- From 1000 examples, ERM finds the more robust rule with probability at least 95%. -/
theorem erm_selects_robust : ∃ Pr : Probability ℝ (Fin 1000 → (Fin 1 → ℝ) × Bool),
    IID Pr (fun i s => s i) (oneFeature ℝ) ∧ Pr.AtLeast (1 - 1 / 20) fun s =>
      select (sampleError s) (0 : ℝ) [oppose, follow] (List.cons_ne_nil _ _) = follow := by
  have iid : IID _ _ (oneFeature ℝ) := iid_pi _ 1000
  have ne := List.cons_ne_nil (oppose (ℝ := ℝ)) [follow]
  refine ⟨_, iid, (erm_robust iid (bernoulli_onCube _ _) ne (by decide) (by grind)
    (by grind)).mono fun s h => ?_⟩
  have excess := (h (1 / 2) (by grind) (by grind)).2.2 0 (le_refl 0)
  have ⟨good, bad⟩ := robustRisk_oneFeature (ε := (1 / 2 : ℝ)) (by grind) (by grind)
  have best := minOver_le (score := fun g => robustRisk (1 / 2) (oneFeature ℝ) (g ∘ binarize))
    (hH := ne) (g := follow) (by simp)
  have small : radius 1000 [oppose (ℝ := ℝ), follow].length (1 / 20 : ℝ) ≤ 1 / 5 := radius_le
  obtain worse | better := List.mem_cons.1
    (select_mem (score := sampleError s) (hH := ne) (le_refl (0 : ℝ)))
  · rw [worse, bad] at excess
    exact absurd excess (not_le_of_gap (good ▸ best) small)
  · exact List.mem_singleton.1 better

end RiskProof.Example
