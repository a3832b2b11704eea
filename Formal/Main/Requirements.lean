import Formal.Certificate.Requirements.Example
import Formal.Certificate.Requirements.Quantiles

/-!
# Verdicts on requirements

What the Lean files of `gate`, and of `choose` among candidates, prove. The `j`-th requirement is
about `study j`: a law, a quantity of each candidate, and the size and weights of a sample `S j`.
Each has a sampling of its own, and the samples may be the same, or overlap.
-/

namespace RiskProof.Main

open Requirements (Study)

universe u v w

/-! ## Verdicts on requirements -/

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z] {Pr : Probability ℝ Ω} {study : Nat → Study ℝ Z ι}
  {S : ∀ j, Fin (study j).size → Ω → Z} {H : List ι}

/-- What is assumed: each requirement's sample is drawn as its sampling says, and the statistics of
its quantities are measurable and lie in `[0, 1]`. -/
theorem requirements_draws_def (plan : Requirements.Plan) : plan.Draws study Pr S H ↔
    ∀ j (_ : j < plan.requirements.length),
      plan.requirements[j].sampling.Draws Pr (S j) (study j).weight (study j).law ∧
        ∀ h ∈ H, ((study j).quantity h).Proper :=
  .rfl

/-- A candidate meets the requirements if each of its true values is at most the target. -/
theorem requirements_meets_def (plan : Requirements.Plan) (h : ι) : plan.Meets study h ↔
    ∀ j (_ : j < plan.requirements.length), ((study j).quantity h).value (study j).law ≤
      (plan.requirements[j].numerator / plan.requirements[j].denominator : ℝ) :=
  .rfl

/-- **Verdicts**. If the checker accepts, then on one event that the plan fixes, true evidence means
that every candidate that passed meets all the requirements, and none that failed does. The number
of requirements costs a pass nothing. -/
theorem requirements_sound {c : Requirements.Certificate} {witness : Requirements.Witness}
    (accepted : Requirements.check c witness) (draws : c.Draws study Pr S H)
    (few : H.length ≤ c.tried) :
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.Good study (S · · ω) H) ∧
    ∀ s, c.Good study s H → ∀ listed : Nat → ι, c.Counts study s H listed →
      ∀ i (_ : i < c.candidates.length),
        (c.candidates[i].verdict = .passed → c.Meets study (listed i)) ∧
          (c.candidates[i].verdict = .failed → ¬c.Meets study (listed i)) :=
  Requirements.guarantee_of_check accepted draws few

/-- On one event, every accepted certificate of a plan that reports true evidence has the right
verdicts. That covers every rule for picking among those that passed and, at any time, every rule
for stopping. It holds of Holm's procedure too. -/
theorem requirements_plan_sound (plan : Requirements.Plan) (draws : plan.Draws study Pr S H)
    (few : H.length ≤ plan.tried) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Requirements.check c witness → c.toPlan = plan →
      ∀ listed : Nat → ι, c.Counts study (S · · ω) H listed → ∀ i (_ : i < c.candidates.length),
        (c.candidates[i].verdict = .passed → c.Meets study (listed i)) ∧
          (c.candidates[i].verdict = .failed → ¬c.Meets study (listed i)) :=
  plan.atLeast_claims draws few

/-- **The upper limit beside a verdict** holds with probability `1 - δ`, on an event of its own for
each requirement. A later round of Holm's procedure, which has fewer shares, gives none. -/
theorem requirement_upper_sound (plan : Requirements.Plan) (draws : plan.Draws study Pr S H)
    (few : H.length ≤ plan.tried) {j : Nat} (hj : j < plan.requirements.length) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Requirements.check c witness → c.toPlan = plan → ∀ x ∈ c.candidates, ∀ h ∈ H,
      plan.Reports study (S · · ω) x.rows h → plan.tried ≤ x.shares → ∀ _ : j < x.rows.length,
        ((study j).quantity h).value (study j).law ≤ x.rows[j].upper.toReal :=
  plan.atLeast_le_upper draws few hj

/-- **The lower limit beside a verdict** does too, on yet another event. -/
theorem requirement_lower_sound (plan : Requirements.Plan) (draws : plan.Draws study Pr S H)
    (few : H.length ≤ plan.tried) {j : Nat} (hj : j < plan.requirements.length) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Requirements.check c witness → c.toPlan = plan → ∀ x ∈ c.candidates, ∀ h ∈ H,
      plan.Reports study (S · · ω) x.rows h → ∀ _ : j < x.rows.length,
        x.rows[j].lower.toReal ≤ ((study j).quantity h).value (study j).law :=
  plan.atLeast_lower_le draws few hj

/-- An accepted certificate whose requirements are all tested on one sample is a sound `Statement`,
so `joint_sound` lets it share a `δ` with certificates of any kind. -/
theorem requirements_statement_spec {c : Requirements.Certificate} {witness : Requirements.Witness}
    {sampling : Sampling} {quantity : Nat → ι → Quantity ℝ Z}
    (accepted : Requirements.check c witness) (same : ∀ r ∈ c.requirements, r.sampling = sampling)
    (proper : ∀ j h, (quantity j h).Proper) : (c.statement sampling quantity).Sound Pr :=
  Requirements.sound_of_check accepted same proper

/-! ## Limits on a quantile

The possible results are numbered from the best, up to `top`. `tail h k z` is the share of the
results of `h` on the unit `z` that are `k` or worse: for a single result, it is 0 or 1. A
requirement on a quantile lets some share lie beyond it, such as `1 / 20` for the 95th percentile.
-/

variable {tail : ι → Nat → Z → ℝ}

/-- What is assumed of a tail: its shares are measurable, lie in `[0, 1]`, and fall as `k` rises. -/
theorem quantile_tail_def (h : ι) : Requirements.IsTail (tail h) ↔
    (∀ k, MeasurableIn 0 1 (tail h k)) ∧ ∀ k l, k ≤ l → ∀ z, tail h l z ≤ tail h k z :=
  .rfl

/-- **The upper limit on a quantile** may be picked after looking, and needs no correction. With
probability `1 - δ`, no more than the allowed share of the results lie beyond it. -/
theorem quantile_upper_sound (plan : Requirements.Plan) (draws : plan.Draws study Pr S H)
    (few : H.length ≤ plan.tried) {j : Nat} (hj : j < plan.requirements.length)
    (tails : ∀ h ∈ H, Requirements.IsTail (tail h)) (top : Nat) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Requirements.check c witness → c.toPlan = plan → ∀ x ∈ c.candidates, ∀ h ∈ H,
      ∀ _ : j < x.rows.length, ∀ cut ∈ x.rows[j].upperCut, cut.value ≤ top →
      (plan.design plan.requirements[j]).Reports (study j).weight (S j · ω) cut.evidence
        (.mean (tail h (cut.value + 1))) →
      expect (study j).law (tail h (cut.value + 1)) ≤ plan.requirements[j].target :=
  plan.atLeast_upperCut draws few hj tails top

/-- **The lower limit on a quantile** holds on another event: more than the allowed share of the
results lie at or beyond it. -/
theorem quantile_lower_sound (plan : Requirements.Plan) (draws : plan.Draws study Pr S H)
    (few : H.length ≤ plan.tried) {j : Nat} (hj : j < plan.requirements.length)
    (tails : ∀ h ∈ H, Requirements.IsTail (tail h)) (top : Nat) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Requirements.check c witness → c.toPlan = plan → ∀ x ∈ c.candidates, ∀ h ∈ H,
      ∀ _ : j < x.rows.length, ∀ cut ∈ x.rows[j].lowerCut, cut.value ≤ top →
      (plan.design plan.requirements[j]).Reports (study j).weight (S j · ω) cut.evidence
        (.mean fun z => 1 - tail h cut.value z) →
      plan.requirements[j].target < expect (study j).law (tail h cut.value) :=
  plan.atLeast_lowerCut draws few hj tails top

/-! ## Verdicts: a worked instance -/

open Example

/-- The hypotheses can hold. On twenty outcomes, one forecaster passes a gate of two requirements
and the other fails it. On the first alone both pass, the second in a later round of Holm's
procedure, which a gate does not allow. -/
theorem worked_verdicts :
    (Requirements.check gate ⟨[2]⟩ ∧ Requirements.check holm ⟨[2, 1]⟩ ∧
      ¬Requirements.check { holm with procedure := .gate } ⟨[2, 1]⟩) ∧
    ∀ P : Probability ℝ Bool,
      (gate.Counts (studies P) (fun _ => outcomes) [true, false] (· == 0) ∧
        holm.Counts (studies P) (fun _ => outcomes) [true, false] (· == 0)) ∧
      ∀ Pr : Probability ℝ (Fin 20 → Bool), IID Pr (fun i s => s i) P →
        gate.Draws (studies P) Pr (fun _ i s => s i) [true, false] ∧
          holm.Draws (studies P) Pr (fun _ i s => s i) [true, false] :=
  ⟨verdicts_accepted, fun P => ⟨verdicts_counts P, fun _ => verdicts_draws⟩⟩

end RiskProof.Main
