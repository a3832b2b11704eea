import Formal.Certificate.Selection.Sound

/-!
# A worked certificate

Two forecasters always say `true` and always say `false`, and twenty outcomes are all `true`. The
checker accepts the certificate of that sample, and the sample has the certificate's counts.
-/

namespace RiskProof.Example

open Selection

variable {ℝ : Type} [RealField ℝ]

/-- The loss of the constant forecast `h` on the outcome `z`. -/
def miss (h z : Bool) : ℝ := if h = z then 0 else 1

/-- The first forecaster has risk at most 0.23 and is the better one. -/
def certificate : Certificate where
  sampling := .independent
  examples := 20
  delta := 0.05
  paired := true
  complete := true
  tried := 2
  eta := 0
  selected := 0
  excessRisk := 0
  unlisted := none
  candidates := [
    { errorsAtLeast := 0, errors := 0, losses := .binary 0 0, versus := .ternary 0 20 0
      lower := 0, upper := 0.23, isSelected := true, contender := true
      risk := ⟨0.23, .binomial 4⟩, success := ⟨1, .kl⟩, lead := ⟨1, .kl⟩ },
    { errorsAtLeast := 20, errors := 20, losses := .binary 20 20, versus := .ternary 0 0 20
      lower := 0.77, upper := 1, isSelected := false, contender := false
      risk := ⟨1, .kl⟩, success := ⟨0.23, .binomial 4⟩, lead := ⟨0.17, .exact⟩ }]

/-- Hints for the checker. -/
def witness : Witness :=
  { level := 5.08, pairLevel := 3.69, fewest := 0, bestUpper := 0.23, selectedAtLeast := 0
    selectedErrors := 0, selectedUpper := 0.23, unlisted := ⟨1, .kl⟩ }

/-- The checker accepts it. -/
theorem certificate_accepted : check certificate witness := by decide +kernel

/-- The loss lies in `[0, 1]`. -/
theorem miss_mem (h : Bool) : MeasurableIn 0 1 (miss h : Bool → ℝ) :=
  ⟨fun _ _ => trivial, by grind [miss], by grind [miss]⟩

/-- The sample has its summaries. -/
theorem certificate_counts :
    certificate.Counts (miss (ℝ := ℝ)) [true, false] (fun _ : Fin 20 => true) (· == 0) := by
  have constant (f : Bool → ℝ) : values f (fun _ : Fin 20 => true) = .replicate 20 (f true) := rfl
  have two {i : Nat} (hi : i < certificate.candidates.length) : i = 0 ∨ i = 1 := by
    simp [certificate] at hi; omega
  refine ⟨rfl, fun i _ => by cases i == 0 <;> simp, fun _ h _ => ?_, fun i hi => ?_, fun i hi => ?_,
    fun i hi => ?_⟩
  · cases h
    · exact ⟨1, by decide, rfl⟩
    · exact ⟨0, by decide, rfl⟩
  · obtain rfl | rfl := two hi
    all_goals simp [certificate, miss, sum_const, Decimal.toReal_ofNat]; grind only
  · obtain rfl | rfl := two hi <;> rw [constant]
    all_goals
      refine ⟨by simp [miss], ?_⟩
      rw [sum_replicate]
      simp [miss]
      grind only
  · obtain rfl | rfl := two hi <;> rw [constant]
    · rw [show difference (miss _) (miss _) true = (1 / 2 : ℝ) by
        grind [difference, miss, certificate]]
      exact .refl _
    · rw [show difference (miss _) (miss _) true = (0 : ℝ) by grind [difference, miss, certificate]]
      exact .refl _

end RiskProof.Example
