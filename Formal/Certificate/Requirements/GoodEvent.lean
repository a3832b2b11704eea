import Formal.Certificate.Quantity
import Formal.Certificate.Requirements.Checker

/-!
# The good event of requirements

Which tests matter depends on the truth, which is unknown but not random. If a candidate does not
meet some requirement, a wrong verdict is a pass, and that needs the test of the first such
requirement to err. If it meets them all, a wrong verdict is a failure, and that needs one of the
`R` reversed tests to err. Only one of the two cases arises, so each gets the candidate's whole
share of `δ`. Holm's procedure claims no failure, and so shares `δ` among the candidates of the
first case.
-/

namespace RiskProof.Requirements

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Z]

/-- What one requirement is about, and the shape of the sample on which it is tested. -/
structure Study (ℝ : Type) [RealField ℝ] (Z : Type v) [MeasurableSpace Z] (ι : Type w) where
  /-- The law of the population. -/
  law : Probability ℝ Z
  /-- What is measured of each candidate. -/
  quantity : ι → Quantity ℝ Z
  /-- The number of units in the sample. -/
  size : Nat
  /-- Their weights. -/
  weight : Fin size → Z → Nat

/-- The true value of a candidate's quantity. -/
noncomputable def Study.value (study : Study ℝ Z ι) (h : ι) : ℝ :=
  (study.quantity h).value study.law

/-- The most that the quantity may be. -/
def Requirement.target (r : Requirement) : ℝ := r.numerator / r.denominator

namespace Plan

variable (p : Plan) (study : Nat → Study ℝ Z ι)

/-- The candidate truly meets every requirement. `study j` is that of the `j`-th. -/
def Meets (h : ι) : Prop := ∀ j (_ : j < p.count), (study j).value h ≤ p.requirements[j].target

open Classical in
/-- The first requirement that a candidate does not meet, if there is one. -/
noncomputable def firstUnmet (h : ι) : Option (Fin p.count) :=
  (List.finRange p.count).find? fun j => p.requirements[j].target < (study j).value h

open Classical in
/-- The candidates that do not meet every requirement. -/
noncomputable def unfit (H : List ι) : List ι := H.filter fun h => ¬p.Meets study h

section Good

variable (s : ∀ j, Fin (study j).size → Z)

/-- The `j`-th sample does not reject the true value of `q`, at one of so many shares of `δ`. -/
def Spares (j : Fin p.count) (shares : Nat) (q : Quantity ℝ Z) : Prop :=
  (p.design p.requirements[j]).Spares (study j).law (study j).weight (s j) shares q

/-- The test of the first requirement that the candidate does not meet, if any, does not err. -/
def Blocks (shares : Nat) (h : ι) : Prop :=
  ∀ j ∈ p.firstUnmet study h, p.Spares study s j shares ((study j).quantity h)

/-- If the candidate meets every requirement, none of its reversed tests errs. -/
def Clears (h : ι) : Prop :=
  p.Meets study h → ∀ j, p.Spares study s j (p.tried * p.count) ((study j).quantity h).mirror

/-- The **good event**. `s j` is the sample of the `j`-th requirement. -/
def Good (H : List ι) : Prop :=
  match p.procedure with
  | .gate => ∀ h ∈ H, p.Blocks study s p.tried h ∧ p.Clears study s h
  | .holm => ∀ h ∈ p.unfit study H, p.Blocks study s (p.unfit study H).length h

end Good

/-- Each requirement's sample is drawn as its sampling says, and its quantities are well defined.
Nothing is assumed of how the samples relate: they may be the same, or overlap. -/
def Draws [MeasurableSpace Ω] (Pr : Probability ℝ Ω) (S : ∀ j, Fin (study j).size → Ω → Z)
    (H : List ι) : Prop :=
  ∀ j (_ : j < p.count), p.requirements[j].sampling.Draws Pr (S j) (study j).weight (study j).law ∧
    ∀ h ∈ H, ((study j).quantity h).Proper

variable {p study} {h : ι} {H : List ι} {shares : Nat}

/-- What `valid` says. -/
theorem of_valid (valid : p.valid) : 0 < p.tried ∧ 0 < p.count ∧
    ∀ j : Fin p.count, (p.design p.requirements[j]).valid ∧ 0 < p.requirements[j].denominator := by
  simp only [Plan.valid, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at valid
  exact ⟨valid.1.1, valid.1.2, fun j => valid.2 _ (List.getElem_mem j.isLt)⟩

/-- A candidate meets every requirement exactly when none is the first that it does not meet. -/
theorem firstUnmet_eq_none : p.firstUnmet study h = none ↔ p.Meets study h := by
  simp [firstUnmet, Meets, Std.not_lt, Fin.forall_iff]

/-- The first unmet requirement is not met. -/
theorem lt_of_firstUnmet {j : Fin p.count} (first : j ∈ p.firstUnmet study h) :
    p.requirements[j].target < (study j).value h := by
  simpa using List.find?_some first

/-- Who is unfit. -/
theorem mem_unfit : h ∈ p.unfit study H ↔ h ∈ H ∧ ¬p.Meets study h := by simp [unfit]

variable [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {S : ∀ j, Fin (study j).size → Ω → Z}

/-- One share of `δ` each is `δ` in all. -/
theorem atLeast_forall_mem {l : List ι} {A : ι → Ω → Prop} (pos : 0 < shares)
    (few : l.length ≤ shares) (each : ∀ h ∈ l, Pr.AtLeast (1 - p.delta.toReal / shares) (A h)) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ h ∈ l, A h ω :=
  (Probability.AtLeast.forall_mem few (div_nonneg (toReal_nonneg _) (natCast_pos pos)) each).of_le
    (le_of_eq (by rw [mul_comm, div_mul_cancel (ne_of_gt (natCast_pos pos))]))

variable (valid : p.valid) (draws : p.Draws study Pr S H)
include valid draws

/-- A test errs with probability at most its share of `δ`. -/
theorem atLeast_spares (j : Fin p.count) {q : Quantity ℝ Z} (proper : q.Proper)
    (pos : 0 < shares) :
    Pr.AtLeast (1 - p.delta.toReal / shares) fun ω => p.Spares study (S · · ω) j shares q :=
  Design.atLeast_spares (d := p.design p.requirements[j]) (draws j j.isLt).1
    ((of_valid valid).2.2 j).1 pos proper

/-- To block a candidate takes at most one test. -/
theorem atLeast_blocks (mem : h ∈ H) (pos : 0 < shares) :
    Pr.AtLeast (1 - p.delta.toReal / shares) fun ω => p.Blocks study (S · · ω) shares h := by
  unfold Blocks
  cases p.firstUnmet study h with
  | none => exact .of_forall (div_nonneg (toReal_nonneg _) (natCast_pos pos)) nofun
  | some j =>
    exact (atLeast_spares valid draws j ((draws j j.isLt).2 h mem) pos).mono
      fun _ spares _ same => Option.some.inj same ▸ spares

/-- To block a candidate and to clear it take one share of `δ` between them. -/
theorem atLeast_blocks_and_clears (mem : h ∈ H) :
    Pr.AtLeast (1 - p.delta.toReal / p.tried) fun ω =>
      p.Blocks study (S · · ω) p.tried h ∧ p.Clears study (S · · ω) h := by
  have ⟨tried, count, _⟩ := of_valid valid
  by_cases meets : p.Meets study h
  case neg =>
    exact (atLeast_blocks valid draws mem tried).mono fun _ blocks => ⟨blocks, (absurd · meets)⟩
  have both := Nat.mul_pos tried count
  have reversed := Probability.AtLeast.forall_mem (K := p.count) (Nat.le_of_eq List.length_finRange)
    (div_nonneg (toReal_nonneg _) (natCast_pos both))
    fun j _ => atLeast_spares valid draws j ((draws j j.isLt).2 h mem).mirror both
  have spent : (p.count * (p.delta.toReal / (p.tried * p.count : Nat)) : ℝ) =
      p.delta.toReal / p.tried := by
    rw [natCast_mul]; algebra [natCast_pos (ℝ := ℝ) tried, natCast_pos (ℝ := ℝ) count]
  exact (spent ▸ reversed).mono fun _ spares =>
    ⟨by simp [Blocks, firstUnmet_eq_none.2 meets], fun _ j => spares j (List.mem_finRange j)⟩

/-- The good event has probability at least `1 - δ`. -/
theorem atLeast_good (few : H.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => p.Good study (S · · ω) H := by
  unfold Good
  cases p.procedure with
  | gate =>
    exact atLeast_forall_mem (of_valid valid).1 few fun _ => atLeast_blocks_and_clears valid draws
  | holm =>
    by_cases none : p.unfit study H = []
    · exact .of_forall (toReal_nonneg _) (by simp [none])
    have pos := List.length_pos_iff.2 none
    exact atLeast_forall_mem pos (Nat.le_refl _) fun _ unfit =>
      atLeast_blocks valid draws (mem_unfit.1 unfit).1 pos

end Plan

end RiskProof.Requirements
