import Formal.Certificate.Example

/-!
# Worked verdicts

The two forecasters of `Formal.Certificate.Example` are judged on its twenty outcomes. Each must be
at most 14 points worse than the one who says `false`, and at a gate must also have a risk of at
most a quarter. Under each procedure the checker accepts a certificate that the sample bears out.
-/

namespace RiskProof.Example

open Requirements

universe u

variable {ℝ : Type} [RealField ℝ]

/-- The first requirement is on the difference from the baseline, and the second on the risk. -/
noncomputable def studies (P : Probability ℝ Bool) (j : Nat) : Study ℝ Bool Bool where
  law := P
  quantity h := .mean (if j = 0 then difference (miss h) (miss false) else miss h)
  size := 20
  weight _ _ := 1

/-- A row on twenty values, of which so many are `1`, `1/2` and `0`. -/
def row (verdict : Verdict) (ones halves zeros : Nat) (lower : Decimal) (above below : Limit) :
    Row where
  verdict := verdict
  lower := lower
  upper := above.bound
  above := .mean [⟨1, 20, .ternary ones halves zeros⟩] above
  below := .mean [⟨1, 20, .ternary zeros halves ones⟩] below

/-- Twenty zeros pass, with half of `δ`. -/
def clearPass : Row := row .passed 0 0 20 0 ⟨0.17, .exact⟩ ⟨1, .kl⟩

/-- At a gate, the first forecaster passes. The second fails on its risk, and with half of `δ` its
difference from itself is undecided. -/
def gate : Certificate where
  delta := 0.05
  tried := 2
  procedure := .gate
  requirements := [⟨.independent, 57, 100⟩, ⟨.independent, 1, 4⟩]
  candidates := [⟨.passed, 2, [clearPass, clearPass]⟩,
    ⟨.failed, 2, [row .undecided 0 20 0 0 ⟨0.59, .exact⟩ ⟨1, .kl⟩,
      row .failed 20 0 0 0.8 ⟨1, .kl⟩ ⟨0.2, .exact⟩]⟩]

/-- On the first requirement alone, Holm's procedure gives the second forecaster all of `δ` once the
first has passed. That is enough. -/
def holm : Certificate where
  delta := 0.05
  tried := 2
  procedure := .holm
  requirements := [⟨.independent, 57, 100⟩]
  candidates := [⟨.passed, 2, [clearPass]⟩,
    ⟨.passed, 1, [row .passed 0 20 0 0 ⟨0.57, .exact⟩ ⟨1, .kl⟩]⟩]

/-- The checker accepts both, but not that second round at a gate. -/
theorem verdicts_accepted : Requirements.check gate ⟨[2]⟩ ∧ Requirements.check holm ⟨[2, 1]⟩ ∧
    ¬Requirements.check { holm with procedure := .gate } ⟨[2, 1]⟩ := by
  decide +kernel

/-- A statistic is constant on the sample, so a row need only be true of twenty equal values. -/
private theorem reports {f : Bool → ℝ} {verdict : Verdict} {ones halves zeros : Nat}
    {lower : Decimal} {above below : Limit} (y : ℝ) (value : f true = y)
    (own : (Summary.ternary ones halves zeros).Describes (.replicate 20 y))
    (mirrored : (Summary.ternary zeros halves ones).Describes (.replicate 20 (1 - y))) :
    let d : Design := ⟨.independent, 0.05⟩
    let row := row verdict ones halves zeros lower above below
    d.Reports (fun _ _ => 1) outcomes row.above (.mean f) ∧
      d.Reports (fun _ _ => 1) outcomes row.below (Quantity.mean f).mirror :=
  ⟨describes (d := ⟨.independent, 0.05⟩) (weight := fun _ _ => 1) (cap := 1) y own value,
    describes (d := ⟨.independent, 0.05⟩) (weight := fun _ _ => 1) (cap := 1)
      (f := fun z => 1 - f z) (1 - y) mirrored (by rw [value])⟩

/-- The sample has their evidence. -/
theorem verdicts_counts (P : Probability ℝ Bool) :
    gate.Counts (studies P) (fun _ => outcomes) [true, false] (· == 0) ∧
      holm.Counts (studies P) (fun _ => outcomes) [true, false] (· == 0) := by
  have ⟨zero, half, one⟩ : (1 - 0 : ℝ) = 1 ∧ (1 - 1 / 2 : ℝ) = 1 / 2 ∧ (1 - 1 : ℝ) = 0 := by algebra
  refine ⟨⟨by unfold Certificate.Lists; decide, fun
      | 0, _, 0, _, _ => reports 0 ?_ (.refl _) (by rw [zero]; exact .refl _)
      | 0, _, 1, _, _ => reports 0 ?_ (.refl _) (by rw [zero]; exact .refl _)
      | 1, _, 0, _, _ => reports (1 / 2) ?_ (.refl _) (by rw [half]; exact .refl _)
      | 1, _, 1, _, _ => reports 1 ?_ (.refl _) (by rw [one]; exact .refl _)⟩,
    ⟨by unfold Certificate.Lists; decide, fun
      | 0, _, 0, _, _ => reports 0 ?_ (.refl _) (by rw [zero]; exact .refl _)
      | 1, _, 0, _, _ => reports (1 / 2) ?_ (.refl _) (by rw [half]; exact .refl _)⟩⟩
  all_goals grind [difference, miss]

/-- An IID sample meets the assumptions of both plans. -/
theorem verdicts_draws {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    {P : Probability ℝ Bool} {S : Fin 20 → Ω → Bool} (iid : IID Pr S P) :
    gate.Draws (studies P) Pr (fun _ => S) [true, false] ∧
      holm.Draws (studies P) Pr (fun _ => S) [true, false] := by
  have draws : Sampling.independent.Draws Pr S (fun _ _ => 1) P := ⟨iid, fun _ _ => rfl⟩
  have gap (h : Bool) := (miss_mem (ℝ := ℝ) h).difference (miss_mem false)
  exact ⟨fun | 0, _ => ⟨draws, fun h _ => gap h⟩ | 1, _ => ⟨draws, fun h _ => miss_mem h⟩,
    fun | 0, _ => ⟨draws, fun h _ => gap h⟩⟩

end RiskProof.Example
