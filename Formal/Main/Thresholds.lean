import Formal.Certificate.Thresholds.Example

/-!
# Thresholds

What the Lean file of `choose --thresholds` proves, and the procedure behind it. The notation is
that of `Formal.Main.Certificates`. `count A s` is the number of examples of `s` in `A`, and
`atMost k n u` is the chance of at most `k` heads in `n` tosses of bias `u`.
-/

namespace RiskProof.Main

open Thresholds

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]
  {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z} {score : Z → Nat}
  {scorers : List (Z → Nat)} {positive : Z → Bool}

/-! ## Thresholds -/

/-- **The fallback procedure**. Claims are tested in order, and `spent k` is the failure probability
that is set aside for those before the `k`-th. A claim passes if it ends a run in which each p-value
is at most what was set aside since the run's start. Then all that pass are true. -/
theorem fallback_procedure {claim : Nat → Prop} {p : Nat → Ω → ℝ} {spent : Nat → ℝ} (n : Nat)
    (valid : ∀ k, ¬claim k → ∀ α, 0 ≤ α → Pr.AtLeast (1 - α) fun ω => α < p k ω)
    (mono : ∀ j k, j ≤ k → spent j ≤ spent k) :
    Pr.AtLeast (1 - (spent n - spent 0)) fun ω => ∀ t, t < n →
      (∃ start, start ≤ t ∧ ∀ k, start ≤ k → k ≤ t → p k ω ≤ spent (k + 1) - spent start) →
        claim t :=
  Pr.atLeast_fallback valid mono n

/-- **Recall needs no correction**, however many thresholds there are. Every threshold whose misses
have a binomial tail of at most `α` misses less than the share `u` of the positive examples. -/
theorem recall_threshold {α u : ℝ} (n : Nat) (iid : IID Pr S P) (hscore : Measurable score)
    (hpositive : Measurable positive) (hu₀ : 0 ≤ u) (hu₁ : u ≤ 1) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω => ∀ t, t < n →
      atMost (count (fun z => score z < t ∧ positive z) (S · ω)) (count (positive ·) (S · ω)) u
        ≤ α → P (fun z => score z < t ∧ positive z) < u * P (positive ·) :=
  iid.atLeast_recall hscore hpositive hu₀ hu₁ hα n

/-- The metrics of the threshold `t`, from the chances of the cells of its confusion matrix. -/
theorem threshold_metric_def (t : Nat) :
    let truePositive := P fun z => t ≤ score z ∧ positive z
    let trueNegative := P fun z => score z < t ∧ ¬positive z
    let falsePositive := P fun z => t ≤ score z ∧ ¬positive z
    let falseNegative := P fun z => score z < t ∧ positive z
    let right := P fun z => t ≤ score z ↔ positive z
    let wrong := P fun z => ¬(t ≤ score z ↔ positive z)
    Thresholds.Metric.precision.value score positive P t =
      truePositive / (truePositive + falsePositive) ∧
    Thresholds.Metric.recall.value score positive P t =
      truePositive / (truePositive + falseNegative) ∧
    Thresholds.Metric.specificity.value score positive P t =
      trueNegative / (trueNegative + falsePositive) ∧
    Thresholds.Metric.accuracy.value score positive P t = right / (right + wrong) ∧
    Thresholds.Metric.f1.value score positive P t =
      2 * truePositive / (2 * truePositive + wrong) := by
  have agrees (z : Z) : decide (t ≤ score z) = positive z ↔ (t ≤ score z ↔ positive z) := by grind
  have two : ((2 : Nat) : ℝ) = 2 := (ofNat_eq_natCast 2).symm
  unfold Metric.value Metric.Hit Metric.Miss
  simp [Metric.hitWeight, Metric.isHit, Metric.isMiss, natCast_one, one_mul, two, agrees]

/-- **Thresholds that pass**. If the checker accepts, then on one event that the plan fixes, true
counts at the ends of the stretches make the chosen threshold, and every other that passed, meet
every requirement. -/
theorem thresholds_sound {c : Thresholds.Certificate} {witness : Thresholds.Witness}
    (accepted : Thresholds.check c witness) (iid : IID Pr S P)
    (hscorers : ∀ score ∈ scorers, Measurable score) (hpositive : Measurable positive)
    (few : scorers.length ≤ c.tried) :
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.toPlan.Good P scorers positive (S · ω)) ∧
    ∀ s : Fin m → Z, c.toPlan.Good P scorers positive s → ∀ listed : Nat → Z → Nat,
      (∀ i (_ : i < c.candidates.length), listed i ∈ scorers ∧
        ∀ range ∈ c.candidates[i].passed, ∀ run ∈ range.runs, ∀ x ∈ run,
          x.low.Counts (listed i) positive s ∧ x.high.Counts (listed i) positive s) →
      ∀ i (_ : i < c.candidates.length), ∀ t,
        (c.candidates[i].chosen = some t ∨
          ∃ range ∈ c.candidates[i].passed, range.low ≤ t ∧ t ≤ range.high) →
        ∀ r ∈ c.requirements, r.target.toReal ≤ r.metric.value (listed i) positive P t :=
  Thresholds.guarantee_of_check accepted iid hscorers hpositive few

/-- On one event, every accepted certificate of a plan that reports true counts has true claims. So
the stretches and the threshold may be picked after looking. -/
theorem thresholds_plan_sound (plan : Thresholds.Plan) (iid : IID Pr S P)
    (hscorers : ∀ score ∈ scorers, Measurable score) (hpositive : Measurable positive)
    (few : scorers.length ≤ plan.tried) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Thresholds.check c witness → c.toPlan = plan → ∀ listed : Nat → Z → Nat,
      c.Counts scorers positive (S · ω) listed → c.Claims P positive listed :=
  plan.atLeast_claims iid hscorers hpositive few

/-- An accepted certificate of thresholds is a sound `Statement`, so it can share a `δ`. -/
theorem thresholds_statement_spec {ι : Type w} {c : Thresholds.Certificate}
    {witness : Thresholds.Witness} {scores : ι → Z → Nat} (accepted : Thresholds.check c witness)
    (hscores : ∀ h, Measurable (scores h)) (hpositive : Measurable positive) :
    (c.statement scores positive : Statement ℝ Z ι).Sound Pr :=
  Thresholds.sound_of_check accepted hscores hpositive

/-- The hypotheses can hold. Twenty positive and twenty negative examples show a precision and a
recall of 0.8 at two thresholds. -/
theorem worked_thresholds : Thresholds.check Thresholds.Example.certificate ⟨4⟩ ∧
    Thresholds.Example.certificate.Counts [Prod.fst] Prod.snd Thresholds.Example.sample
      fun _ => Prod.fst :=
  ⟨Thresholds.Example.certificate_accepted, Thresholds.Example.certificate_counts⟩

end RiskProof.Main
