import Formal.Certificate.Requirements.GoodEvent

/-!
# What one row shows

If a row reports its sample, and the test behind one of its limits does not err, that limit is true,
and so is the verdict that is drawn from it.
-/

namespace RiskProof.Requirements

open Decimal

universe v w

variable {ℝ : Type} [RealField ℝ] {Z : Type v} {ι : Type w} [MeasurableSpace Z]

/-- The rows' evidence is true of the candidate `h` on the samples `s`. -/
def Plan.Reports (p : Plan) (study : Nat → Study ℝ Z ι) (s : ∀ j, Fin (study j).size → Z)
    (rows : List Row) (h : ι) : Prop :=
  ∀ j (_ : j < p.count) (_ : j < rows.length),
    let d := p.design p.requirements[j]
    d.Reports (study j).weight (s j) rows[j].above ((study j).quantity h) ∧
      d.Reports (study j).weight (s j) rows[j].below ((study j).quantity h).mirror

/-- What `isMet` says. -/
theorem Requirement.bound_le_target {r : Requirement} {above : Evidence} (pos : 0 < r.denominator)
    (met : r.isMet above) : above.bound.toReal ≤ (r.target : ℝ) := by
  simp only [isMet, ble_iff ℝ, toReal_mul, toReal_natCast] at met
  exact (le_div_iff (natCast_pos pos)).2 met

/-- What `isMissed` says. -/
theorem Requirement.target_lt_bound {r : Requirement} {below : Evidence} (pos : 0 < r.denominator)
    (missed : r.isMissed below) : (r.target : ℝ) < 1 - below.bound.toReal := by
  simp only [isMissed, Bool.not_eq_true', ← Bool.not_eq_true, ble_iff ℝ, toReal_add, toReal_mul,
    toReal_natCast] at missed
  refine Std.not_le.1 fun low => missed ?_
  algebra [(le_div_iff (natCast_pos pos)).1 low]

namespace Plan

variable {p : Plan} {study : Nat → Study ℝ Z ι} {s : ∀ j, Fin (study j).size → Z} {rows : List Row}
  {h : ι} {shares more : Nat} {j : Fin p.count} {listed : j < rows.length} (valid : p.valid)
  (proper : ((study j).quantity h).Proper) (reports : p.Reports study s rows h)
  (checked : p.checkRow more p.requirements[j] rows[j])
include valid proper reports checked

/-- The upper limit is true, and so is a pass, if it was tested with enough shares. -/
theorem le_of_spares (spares : p.Spares study s j shares ((study j).quantity h)) (pos : 0 < shares)
    (enough : shares ≤ more) : (study j).value h ≤ rows[j].upper.toReal ∧
      (rows[j].verdict = .passed → (study j).value h ≤ p.requirements[j].target) := by
  simp only [checkRow, Bool.and_eq_true, ble_iff ℝ] at checked
  obtain ⟨⟨⟨⟨⟨decides, upper⟩, -⟩, supported⟩, -⟩, -⟩ := checked
  have ⟨design, target⟩ := (of_valid valid).2.2 j
  have bound := Design.Spares.value_le spares (Design.affordable_level design pos enough) proper
    (reports j j.isLt listed).1 supported
  refine ⟨le_trans bound upper, fun passed => ?_⟩
  rw [Row.decides, passed] at decides
  exact le_trans bound (Requirement.bound_le_target target decides)

/-- The lower limit is true, and so is a failure. -/
theorem ge_of_spares
    (spares : p.Spares study s j (p.tried * p.count) ((study j).quantity h).mirror) :
    rows[j].lower.toReal ≤ (study j).value h ∧
      (rows[j].verdict = .failed → p.requirements[j].target < (study j).value h) := by
  simp only [checkRow, Bool.and_eq_true, ble_iff ℝ, toReal_add, toReal_ofNat] at checked
  obtain ⟨⟨⟨⟨⟨decides, -⟩, lower⟩, -⟩, supported⟩, -⟩ := checked
  have ⟨tried, count, each⟩ := of_valid valid
  have bound := Design.Spares.value_le spares
    (Design.affordable_level (each j).1 (Nat.mul_pos tried count) (Nat.le_refl _))
    proper.mirror (reports j j.isLt listed).2 supported
  rw [proper.value_mirror, ← Study.value, ← Fin.getElem_fin rows j] at bound
  refine ⟨by algebra [bound, lower], fun failed => ?_⟩
  rw [Row.decides, failed] at decides
  algebra [bound, Requirement.target_lt_bound (ℝ := ℝ) (each j).2 decides]

end Plan

end RiskProof.Requirements
