import Formal.Real.Vector

/-!
# Linear classifiers

`halfspace` is the binary linear classifier that sends ties to `+1`. `linearArgmax` is the
multi-class one, which predicts the first class of largest score, as NumPy's `argmax` does. With two
classes it sends ties to class `0` (`firstMax_eq_one_iff`).
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {d k : Nat}

/-- The classifier that answers `+1` where `⟨w, x⟩ + b ≥ 0`. -/
noncomputable def halfspace (w : Fin d → ℝ) (b : ℝ) (x : Fin d → ℝ) : Bool := 0 ≤ dot w x + b

/-- The first index of largest score. -/
noncomputable def firstMax : {k : Nat} → (Fin (k + 1) → ℝ) → Fin (k + 1)
  | 0, _ => 0
  | _ + 1, score =>
    let best := (firstMax fun r => score r.succ).succ
    if score best ≤ score 0 then 0 else best

/-- The classifier that answers the first class `r` of largest score `⟨W r, x⟩ + b r`. -/
noncomputable def linearArgmax (W : Fin (k + 1) → Fin d → ℝ) (b : Fin (k + 1) → ℝ)
    (x : Fin d → ℝ) : Fin (k + 1) :=
  firstMax fun r => dot (W r) x + b r

/-- No score exceeds that of `firstMax`, and no earlier one reaches it. -/
theorem firstMax_spec (score : Fin (k + 1) → ℝ) (r : Fin (k + 1)) :
    score r ≤ score (firstMax score) ∧ (r < firstMax score → score r < score (firstMax score)) := by
  induction k with
  | zero => rw [Fin.fin_one_eq_zero r, firstMax]; grind
  | succ k ih =>
    simp only [firstMax]
    cases r using Fin.cases with
    | zero => grind
    | succ r =>
      have := ih (fun r => score r.succ) r
      split
      · exact ⟨by grind, fun h => absurd h (Fin.not_lt_zero _)⟩
      · rwa [Fin.succ_lt_succ_iff]

/-- Those two properties determine `firstMax`. -/
theorem firstMax_eq_iff {score : Fin (k + 1) → ℝ} {y : Fin (k + 1)} :
    firstMax score = y ↔ ∀ r, score r ≤ score y ∧ (r < y → score r < score y) :=
  ⟨fun h => h ▸ firstMax_spec score, fun h => by
    have := h (firstMax score)
    have := firstMax_spec score y
    grind⟩

/-- A class loses when an earlier one ties with it or any other beats it. -/
theorem firstMax_ne_iff {score : Fin (k + 1) → ℝ} {y : Fin (k + 1)} : firstMax score ≠ y ↔
    ∃ r, if r < y then score y - score r ≤ 0 else score y - score r < 0 := by
  rw [Ne, firstMax_eq_iff, Classical.not_forall]
  exact exists_congr fun r => by grind

/-- Of two classes, the second wins only with a strictly larger score. -/
theorem firstMax_eq_one_iff (score : Fin 2 → ℝ) : firstMax score = 1 ↔ score 0 < score 1 := by
  simp [firstMax]
  grind

end RiskProof
