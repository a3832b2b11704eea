import Formal.Certificate.Sound

/-!
# A worked certificate

Two forecasters always say `true` and always say `false`, and twenty outcomes are all `true`. The
checker accepts the certificate of that sample, and the sample has the certificate's counts.
-/

namespace RiskProof.Example

variable {ℝ : Type} [RealField ℝ]

/-- The loss of the constant forecast `h` on the outcome `z`. -/
def miss (h z : Bool) : ℝ := if h = z then 0 else 1

/-- The first forecaster has risk at most 0.23 and is the better one. -/
def certificate : Certificate where
  intervals := .exact
  paired := true
  complete := true
  examples := 20
  tried := 2
  delta := 0.05
  eta := 0
  selected := 0
  excessRisk := 0
  candidates := [⟨0, 0, .self, 0, 0.23, true⟩, ⟨20, 20, .discordant 0 20 1, 0.77, 1, false⟩]

/-- Hints for the checker. -/
def witness : Witness :=
  { level := 5.08, pairLevel := 4.39, depth := 4, fewest := 0, bestUpper := 0.23,
    selectedErrors := 0, selectedUpper := 0.23 }

/-- The checker accepts it. -/
theorem certificate_accepted : Checker.check certificate witness := by decide +kernel

/-- Its plan admits the loss. -/
theorem certificate_admits (h : Bool) : certificate.Admits (miss h : Bool → ℝ) :=
  ⟨⟨fun _ _ => trivial, by grind [miss], by grind [miss]⟩, fun _ => by grind [miss]⟩

/-- A constant sample lies wholly inside an event or wholly outside it. -/
private theorem count_const (A : Bool → Prop) (m : Nat) :
    (A true → count A (fun _ : Fin m => true) = m) ∧
      (¬A true → count A (fun _ : Fin m => true) = 0) := by
  induction m <;> grind [count]

/-- The sample has its counts. -/
theorem certificate_counts :
    certificate.Counts (miss (ℝ := ℝ)) [true, false] (fun _ : Fin 20 => true) (· == 0) := by
  refine ⟨rfl, fun i _ => by cases i == 0 <;> simp, fun _ h _ => ?_, fun i hi => ?_, fun i hi => ?_⟩
  · cases h
    · exact ⟨1, by decide, rfl⟩
    · exact ⟨0, by decide, rfl⟩
  · obtain rfl | rfl : i = 0 ∨ i = 1 := by simp [certificate] at hi; omega
    all_goals simp [certificate, miss, sum_const, Decimal.toReal_ofNat]; grind only
  · obtain rfl | rfl : i = 0 ∨ i = 1 := by simp [certificate] at hi; omega
    · trivial
    · exact ⟨(count_const _ 20).2 (by simp [certificate, miss]; grind only),
        (count_const _ 20).1 (by simp [certificate, miss]; grind only)⟩

end RiskProof.Example
