import Formal.Learning.Confusion
import Formal.Certificate.Example

/-!
# A worked certificate of F1 scores

Of the two forecasters of `Formal.Certificate.Example`, the one who always says `true` has twenty
hits, and the other twenty misses. That puts the first ahead by F1 score, whatever the second's is.
-/

namespace RiskProof.Example

open Decimal

variable {ℝ : Type} [RealField ℝ]

/-- The F1 scores of the constant forecasts. -/
noncomputable def byF1 : Criterion ℝ Bool Bool := .ofRates false fun h => .f1 (fun _ => h) (·)

/-- The first's loss is below the second's. One stretch spans every value of the second. -/
def ahead : GapLimit :=
  ⟨0.5, ⟨1, 1, 2, 1, [], 1, .kl⟩, ⟨1, 2, 1, 1, [], 1, .kl⟩,
    [⟨0, 1, [⟨1, 20, .ternary 0 20 0⟩], 0.75, .bet 0.9⟩]⟩

/-- So the first ranks first, and the other second. -/
def rankingByF1 : GeneralRanking.Certificate :=
  { sampling := .independent, delta := 0.05, paired := true, tried := 2
    candidates := [⟨0, 1, 1, [⟨1, 2, .gap ahead⟩], .mean [] ⟨1, .kl⟩, .mean [] ⟨1, .kl⟩⟩,
      ⟨1, 2, 2, [], .mean [] ⟨1, .kl⟩, .mean [] ⟨1, .kl⟩⟩] }

/-- The checker accepts it. -/
theorem rankingByF1_accepted : GeneralRanking.check rankingByF1 ⟨2, [2], .leaf 1, .leaf 1, 0⟩ := by
  decide +kernel

/-- A hit against a miss has the contrast `1 / 2`, at any rate that they share. -/
private theorem ceiling_hit_miss {t : ℝ} (ht : 0 ≤ t) :
    (Rate.f1 (fun _ => True) (·) : Rate ℝ Bool).ceiling (.f1 (fun _ => False) (·)) 0 t true =
      1 / 2 := by
  have two : ((2 : Nat) : ℝ) = 2 := (ofNat_eq_natCast 2).symm
  simp [Rate.ceiling, Rate.contrast, Rate.entry, Rate.reach, Rate.f1, Rate.ofEvents, indicator,
    max_eq_ite, min_eq_ite, le_refl, two, natCast_one]
  algebra [ht]

/-- The evidence of the win is true of the sample. -/
private theorem ahead_reported : rankingByF1.Reports (fun _ _ => 1) outcomes (.gap ahead)
    ((byF1 (ℝ := ℝ)).difference true false) := by
  have halves : rankingByF1.Describes (fun _ _ => 1) outcomes [⟨1, 20, .ternary 0 20 0⟩]
      fun _ => (1 / 2 : ℝ) := describes (1 / 2) (.refl _) rfl
  have untested : ¬((1 : Decimal).toReal : ℝ) < 1 := by rw [toReal_ofNat]; exact Std.lt_irrefl
  have tie : 2 * (ahead.bound.toReal : ℝ) - 1 = 0 := by
    rw [show ahead.bound = 0.5 from rfl, toReal_half]; algebra
  refine ⟨(untested · |>.elim), (untested · |>.elim), List.forall_mem_singleton.2
    ⟨fun _ => 1, fun _ => 1 / 2, halves, fun _ => ⟨by algebra, .inl ?_, .inl rfl⟩⟩⟩
  simp only [tie, outcomes, Bool.false_eq_true, ceiling_hit_miss (toReal_nonneg _), max_eq_ite,
    ite_self, le_refl]

/-- So all the certificate's evidence is. -/
theorem rankingByF1_counts :
    rankingByF1.Counts (byF1 (ℝ := ℝ)) [true, false] (fun _ _ => 1) outcomes (· == 0) where
  mem := by decide
  distinct := by decide
  own unpaired := (unpaired rfl).elim
  wins := List.forall_mem_cons.2
    ⟨List.forall_mem_singleton.2 ahead_reported, List.forall_mem_singleton.2 nofun⟩

end RiskProof.Example
