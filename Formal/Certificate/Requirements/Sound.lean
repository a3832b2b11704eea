import Formal.Certificate.Joint
import Formal.Certificate.Requirements.Holm
import Formal.Certificate.Requirements.Rows

/-!
# Soundness of requirements

The candidates `H` are fixed before the samples are drawn. A certificate may list only some of them,
and may pick those after looking: `listed i` is the one that its `i`-th candidate stands for.

All the verdicts are right on one event (`Plan.atLeast_claims`). Each limit has an event of its own
(`Plan.atLeast_le_upper`, `Plan.atLeast_lower_le`), so the limits need not hold at once.
-/

namespace RiskProof.Requirements

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Z]

namespace Certificate

variable (c : Certificate) (study : Nat → Study ℝ Z ι)

/-- The certificate reports true evidence of some different members of `H` on the samples `s`. -/
def Counts (s : ∀ j, Fin (study j).size → Z) (H : List ι) (listed : Nat → ι) : Prop :=
  c.Lists H listed ∧
    ∀ i (_ : i < c.candidates.length), c.Reports study s c.candidates[i].rows (listed i)

/-- Every candidate that passed meets all the requirements, and none that failed does. -/
def Claims (listed : Nat → ι) : Prop :=
  ∀ i (_ : i < c.candidates.length),
    (c.candidates[i].verdict = .passed → c.Meets study (listed i)) ∧
      (c.candidates[i].verdict = .failed → ¬c.Meets study (listed i))

end Certificate

section Accepted

variable {c : Certificate} {w : Witness} {x : Candidate} {study : Nat → Study ℝ Z ι}
  {s : ∀ j, Fin (study j).size → Z} {h : ι} {H : List ι} {shares : Nat} (accepted : check c w)
include accepted

/-- The plan of an accepted certificate is valid. -/
theorem valid_of_check : c.valid := by grind only [check, checkHeader]

/-- What the checker asks of each candidate. -/
theorem of_check (mem : x ∈ c.candidates) :
    checkRound c x.shares ∧
    (∀ j : Fin c.count, ∃ _ : j < x.rows.length, c.checkRow x.shares c.requirements[j] x.rows[j]) ∧
    (x.verdict = .passed → ∀ row ∈ x.rows, row.verdict = .passed) ∧
    (x.verdict = .failed → c.procedure = .gate ∧
      ∃ (j : Fin c.count) (_ : j < x.rows.length), x.rows[j].verdict = .failed) := by
  simp only [check, checkHeader, checkCandidate, Bool.and_eq_true, List.all_eq_true,
    decide_eq_true_eq] at accepted
  obtain ⟨⟨⟨round, length⟩, rows⟩, verdict⟩ := accepted.2 x mem
  refine ⟨accepted.1.2 _ round, fun j => ⟨by omega, ?_⟩, fun passed => ?_, fun failed => ?_⟩
  · have checked := rows _ (List.getElem_mem (n := j) (by simp [length]))
    rwa [List.getElem_zip] at checked
  · simpa [passed] using verdict
  · simp only [failed, Bool.and_eq_true, decide_eq_true_eq, List.any_eq_true] at verdict
    obtain ⟨gate, row, mem, failed⟩ := verdict
    obtain ⟨j, listed, rfl⟩ := List.getElem_of_mem mem
    exact ⟨gate, ⟨j, length ▸ listed⟩, listed, failed⟩

variable (proper : ∀ j < c.count, ((study j).quantity h).Proper)
  (mem : x ∈ c.candidates) (reports : c.Reports study s x.rows h)
include proper mem reports

/-- A candidate that passed with enough shares has no first unmet requirement. -/
theorem meets_of_passed (blocks : c.Blocks study s shares h) (pos : 0 < shares)
    (enough : shares ≤ x.shares) (passed : x.verdict = .passed) : c.Meets study h := by
  refine Plan.firstUnmet_eq_none.1 (Option.eq_none_iff_forall_ne_some.2 fun j first => ?_)
  have ⟨_, rows, all, _⟩ := of_check accepted mem
  have ⟨listed, checked⟩ := rows j
  have met := (Plan.le_of_spares (valid_of_check accepted) (proper j j.isLt) reports checked
    (blocks j first) pos enough).2 (all passed _ (List.getElem_mem listed))
  exact Std.not_le.2 (Plan.lt_of_firstUnmet first) met

/-- A candidate that failed does not meet the requirement that it failed. -/
theorem not_meets_of_failed (clears : c.Clears study s h) (failed : x.verdict = .failed) :
    ¬c.Meets study h := fun meets => by
  have ⟨_, rows, _, cause⟩ := of_check accepted mem
  have ⟨_, j, _, row⟩ := cause failed
  have unmet := (Plan.ge_of_spares (valid_of_check accepted) (proper j j.isLt) reports (rows j).2
    (clears meets j)).2 row
  exact Std.not_le.2 unmet (meets j j.isLt)

end Accepted

open Classical in
/-- On the good event, an accepted certificate that reports its samples has the right verdicts. -/
theorem claims_of_good {c : Certificate} {w : Witness} {study : Nat → Study ℝ Z ι}
    {s : ∀ j, Fin (study j).size → Z} {H : List ι} {listed : Nat → ι} (accepted : check c w)
    (proper : ∀ h ∈ H, ∀ j < c.count, ((study j).quantity h).Proper)
    (few : H.length ≤ c.tried) (good : c.Good study s H) (counts : c.Counts study s H listed) :
    c.Claims study listed := by
  obtain ⟨lists, reports⟩ := counts
  have rounds (x) (mem : x ∈ c.candidates) := (of_check accepted mem).1
  intro i hi
  have among := (lists i hi).1
  have mem := List.getElem_mem hi
  cases procedure : c.procedure <;>
    simp only [Plan.Good, checkRound, procedure, decide_eq_true_eq] at good rounds
  case gate =>
    have ⟨blocks, clears⟩ := good _ among
    exact ⟨meets_of_passed accepted (proper _ among) mem (reports i hi) blocks
        (Plan.of_valid (valid_of_check accepted)).1 (rounds _ mem),
      not_meets_of_failed accepted (proper _ among) mem (reports i hi) clears⟩
  case holm =>
    refine ⟨fit_of_holm lists few rounds (fun k hk passed enough => ?_) i hi,
      fun failed => nomatch procedure.symm.trans ((of_check accepted mem).2.2.2 failed).1⟩
    refine byContradiction fun unmet => ?_
    have unfit := Plan.mem_unfit.2 ⟨(lists k hk).1, unmet⟩
    exact unmet <| meets_of_passed accepted (proper _ (lists k hk).1) (List.getElem_mem hk)
      (reports k hk) (good _ unfit) (List.length_pos_of_mem unfit)
      (List.countP_eq_length_filter ▸ enough) passed

/-- What checking a certificate establishes. For all studies, and at most `c.tried` candidates, the
plan's good event has probability at least `1 - δ`. On it, if the certificate reports the samples,
its verdicts are right. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {study : Nat → Study ℝ Z ι}
    {S : ∀ j, Fin (study j).size → Ω → Z} {H : List ι},
    c.Draws study Pr S H → H.length ≤ c.tried →
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.Good study (S · · ω) H) ∧
      ∀ s, c.Good study s H → ∀ listed, c.Counts study s H listed → c.Claims study listed

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check {c : Certificate} {w : Witness} (accepted : check c w) :
    Guarantee.{u, v, w} c := fun draws few =>
  ⟨Plan.atLeast_good (valid_of_check accepted) draws few, fun _ good _ =>
    claims_of_good accepted (fun h mem j hj => (draws j hj).2 h mem) few good⟩

variable [MeasurableSpace Ω] {Pr : Probability ℝ Ω}

namespace Plan

variable (p : Plan) {study : Nat → Study ℝ Z ι} {S : ∀ j, Fin (study j).size → Ω → Z} {H : List ι}
  (draws : p.Draws study Pr S H) (few : H.length ≤ p.tried)

/-- An invalid plan has no accepted certificate, so a claim about those may assume a valid one. -/
theorem atLeast_of_valid {A : Certificate → Ω → Prop}
    (h : p.valid → Pr.AtLeast (1 - p.delta.toReal) fun ω =>
      ∀ c witness, check c witness → c.toPlan = p → A c ω) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω =>
      ∀ c witness, check c witness → c.toPlan = p → A c ω := by
  by_cases valid : p.valid
  · exact h valid
  · exact .of_forall (toReal_nonneg _)
      fun _ _ _ accepted same => (valid (same ▸ valid_of_check accepted)).elim

include draws few

/-- One event serves every accepted certificate of a plan, since its good event is the plan's. -/
theorem atLeast_claims :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ listed, c.Counts study (S · · ω) H listed → c.Claims study listed := by
  refine p.atLeast_of_valid fun valid => (atLeast_good valid draws few).mono ?_
  rintro ω good c _ accepted rfl
  exact (guarantee_of_check accepted draws few).2 _ good

/-- The upper limits of one requirement hold together, where each has a share for every candidate.
Under the procedure `gate`, all have. -/
theorem atLeast_le_upper {j : Nat} (hj : j < p.count) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ x ∈ c.candidates, ∀ h ∈ H, p.Reports study (S · · ω) x.rows h → p.tried ≤ x.shares →
        ∀ _ : j < x.rows.length, (study j).value h ≤ x.rows[j].upper.toReal := by
  refine p.atLeast_of_valid fun valid => ?_
  have tried := (of_valid valid).1
  refine (atLeast_forall_mem tried few fun h mem =>
    atLeast_spares valid draws ⟨j, hj⟩ ((draws j hj).2 h mem) tried).mono ?_
  rintro ω spares c _ accepted rfl x listed h mem reports enough _
  exact (le_of_spares (j := ⟨j, hj⟩) valid ((draws j hj).2 h mem) reports
    ((of_check accepted listed).2.1 ⟨j, hj⟩).2 (spares h mem) tried enough).1

/-- So do its lower limits, on another event. -/
theorem atLeast_lower_le {j : Nat} (hj : j < p.count) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ x ∈ c.candidates, ∀ h ∈ H, p.Reports study (S · · ω) x.rows h →
        ∀ _ : j < x.rows.length, x.rows[j].lower.toReal ≤ (study j).value h := by
  refine p.atLeast_of_valid fun valid => ?_
  have ⟨tried, count, _⟩ := of_valid valid
  have both := Nat.mul_pos tried count
  refine (atLeast_forall_mem both (Nat.le_trans few (Nat.le_mul_of_pos_right _ count)) fun h mem =>
    atLeast_spares valid draws ⟨j, hj⟩ ((draws j hj).2 h mem).mirror both).mono ?_
  rintro ω spares c _ accepted rfl x listed h mem reports _
  exact (ge_of_spares (j := ⟨j, hj⟩) valid ((draws j hj).2 h mem) reports
    ((of_check accepted listed).2.1 ⟨j, hj⟩).2 (spares h mem)).1

end Plan

/-- What the certificate says, in the form that every kind shares, if all its requirements are
tested on one sample. `quantity j h` is what the `j`-th measures of `h`. -/
def Certificate.statement (c : Certificate) (sampling : Sampling)
    (quantity : Nat → ι → Quantity ℝ Z) : Statement ℝ Z ι where
  sampling := sampling
  delta := c.delta
  tried := c.tried
  Good {m} _ P H weight s := c.Good (fun j => ⟨P, quantity j, m, weight⟩) (fun _ => s) H
  HoldsOn {m} _ P H weight s :=
    let study (j : Nat) : Study ℝ Z ι := ⟨P, quantity j, m, weight⟩
    ∀ listed, c.Counts study (fun _ => s) H listed → c.Claims study listed

/-- An accepted certificate may share a `δ` with others. -/
theorem sound_of_check {c : Certificate} {w : Witness} {sampling : Sampling}
    {quantity : Nat → ι → Quantity ℝ Z} (accepted : check c w)
    (same : ∀ r ∈ c.requirements, r.sampling = sampling) (proper : ∀ j h, (quantity j h).Proper) :
    (c.statement sampling quantity).Sound Pr := by
  intro P m S weight _ H hS _ few
  have ⟨likely, claims⟩ := guarantee_of_check accepted (Pr := Pr) (S := fun _ => S)
    (study := fun j => ⟨P, quantity j, m, weight⟩)
    (fun j hj => ⟨same _ (List.getElem_mem hj) ▸ hS, fun h _ => proper j h⟩) few
  exact ⟨likely, fun _ => claims _⟩

end RiskProof.Requirements
