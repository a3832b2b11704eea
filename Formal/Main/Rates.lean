import Formal.Certificate.RateExample

/-!
# Precision, recall, specificity and F1

What the Lean files of `certify`, `compare` and `rank` prove under `--metric`. One less each metric
is a `Rate`, and a `Criterion` gives each candidate's risk and each difference of two. A bound on
either has `Evidence`, which `Design.Reports` ties to the sample. The notation is otherwise that of
`Formal.Main.Certificates`. Each theorem holds under every sampling.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
  {weight : Fin m → Z → Nat} {ℓ : Criterion ℝ Z ι} {H : List ι}

/-! ## Precision, recall, specificity and F1 -/

/-- The four rates are one less the usual metrics, wherever those exist. -/
theorem metrics_are_rates {flagged positive : Z → Prop} (hf : MeasurableSet flagged)
    (hp : MeasurableSet positive) :
    let TP := P fun z => flagged z ∧ positive z
    let FP := P fun z => flagged z ∧ ¬positive z
    let FN := P fun z => ¬flagged z ∧ positive z
    let TN := P fun z => ¬flagged z ∧ ¬positive z
    (0 < FP + TP → 1 - (Rate.precision flagged positive).value P = TP / (FP + TP)) ∧
    (0 < FN + TP → 1 - (Rate.recall flagged positive).value P = TP / (FN + TP)) ∧
    (0 < FP + TN → 1 - (Rate.specificity flagged positive).value P = TN / (FP + TN)) ∧
    (0 < FP + FN + TP →
      1 - (Rate.f1 flagged positive).value P = 2 * TP / (FP + FN + 2 * TP)) := by
  have plain {miss hit : Z → Prop} (hm : MeasurableSet miss) (hh : MeasurableSet hit) :=
    Rate.one_sub_value_ofEvents (P := P) (c := 1) hm hh
  have weighted := Rate.one_sub_value_ofEvents (P := P) (c := 2)
    ((hf.and hp.not).or (hf.not.and hp)) (hf.and hp)
  simp only [natCast_one, one_mul] at plain
  rw [← ofNat_eq_natCast 2, P.union (hf.and hp.not) (hf.not.and hp) (by grind)] at weighted
  exact ⟨plain (hf.and hp.not) (hf.and hp), plain (hf.not.and hp) (hf.and hp),
    plain (hf.and hp.not) (hf.not.and hp.not),
    fun some => weighted (by algebra [some, P.nonneg (hf.and hp)])⟩

/-- Each of them is a proper criterion for any measurable classifiers. Recalls count the same
examples, and so do specificities. -/
theorem metric_criteria_spec {flagged : ι → Z → Prop} {positive : Z → Prop}
    (hf : ∀ h ∈ H, MeasurableSet (flagged h)) (hp : MeasurableSet positive) :
    (Criterion.ofRates false fun h => .precision (flagged h) positive).Proper P H ∧
    (Criterion.ofRates true fun h => .recall (flagged h) positive).Proper P H ∧
    (Criterion.ofRates true fun h => .specificity (flagged h) positive).Proper P H ∧
    (Criterion.ofRates false fun h => .f1 (flagged h) positive).Proper P H := by
  have proper (h : ι) (mem : h ∈ H) := Rate.proper_metrics (ℝ := ℝ) (hf h mem) hp
  simp only [List.forall_mem_cons] at proper
  refine ⟨Criterion.proper_ofRates (proper · · |>.1) ?_ nofun,
    Criterion.proper_ofRates (proper · · |>.2.1) ?_ fun _ _ _ _ _ => Rate.sameUnits_recall,
    Criterion.proper_ofRates (proper · · |>.2.2.1) ?_ fun _ _ _ _ _ => Rate.sameUnits_specificity,
    Criterion.proper_ofRates (proper · · |>.2.2.2.1) ?_ nofun⟩
  all_goals exact fun _ _ _ _ => ⟨rfl, rfl, of_decide_eq_true rfl, of_decide_eq_true rfl⟩

omit [MeasurableSpace Z] in
/-- The statistics that evidence must cover. One rate's unit is filled in with the share that is
tested. Two rates' contrast is the difference of their entries, whose means are zero at the true
rates. -/
theorem rate_statistics (r₁ r₂ : Rate ℝ Z) (u t₁ t₂ : ℝ) (z : Z) :
    r₁.filled u z = u + (1 - u) * r₁.miss z - u * r₁.hit z ∧
    r₁.contrast r₂ t₁ t₂ z = 3 / 4 +
      (r₁.missWeight * (1 - t₁) * r₁.miss z - r₁.hitWeight * t₁ * r₁.hit z -
        (r₂.missWeight * (1 - t₂) * r₂.miss z - r₂.hitWeight * t₂ * r₂.hit z)) /
      (4 * (r₂.missWeight * (1 - min t₁ t₂) + r₂.hitWeight * t₂)) ∧
    r₁.ceiling r₂ u t₂ z =
      max (r₁.contrast r₂ (t₂ + u) t₂ z) (r₁.contrast r₂ (t₂ + max u 0) t₂ z) :=
  ⟨by rw [Rate.filled]; algebra, rfl, rfl⟩

/-- **The best of `K` by any criterion**. If the checker accepts, then on one event that the plan
fixes, true evidence puts every listed risk in its interval, the selected one within `excessRisk` of
each, and a best one among the contenders. -/
theorem criterion_selection_sound {c : GeneralSelection.Certificate} {witness : Selection.Witness}
    (accepted : GeneralSelection.check c witness) (draws : c.sampling.Draws Pr S weight P)
    (proper : ℓ.Proper P H) (few : H.length ≤ c.tried) :
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => GeneralSelection.Good c.toPlan P weight (S · ω) ℓ H) ∧
    ∀ s, GeneralSelection.Good c.toPlan P weight s ℓ H → ∀ listed : Nat → ι,
      c.Counts ℓ H weight s listed → c.outline.Claims (ℓ.risk P) (fun _ _ => False) H listed :=
  GeneralSelection.guarantee_of_check accepted draws proper few

/-- **Gains over a baseline, by any criterion**. On one event that the plan fixes, true evidence
puts every listed rival's gain in its interval. -/
theorem criterion_comparison_sound {c : GeneralComparison.Certificate}
    {witness : Comparison.Witness} {baseline : ι} {rivals : List ι}
    (accepted : GeneralComparison.check c witness) (draws : c.sampling.Draws Pr S weight P)
    (proper : ℓ.Proper P (baseline :: rivals)) (few : rivals.length < c.tried) :
    Pr.AtLeast (1 - c.delta.toReal)
      (fun ω => GeneralComparison.Good c.toPlan P weight (S · ω) ℓ baseline rivals) ∧
    ∀ s, GeneralComparison.Good c.toPlan P weight s ℓ baseline rivals → ∀ listed : Nat → ι,
      c.Counts ℓ baseline rivals weight s listed → ∀ i (_ : i < c.candidates.length),
        c.candidates[i].lower.toReal - 1 ≤ ℓ.risk P baseline - ℓ.risk P (listed i) ∧
        ℓ.risk P baseline - ℓ.risk P (listed i) ≤ c.candidates[i].upper.toReal - 1 :=
  GeneralComparison.guarantee_of_check accepted draws proper few

/-- **Ranks by any criterion**. On one event that the plan fixes, true evidence puts every listed
candidate's rank in its range, however ties are broken. -/
theorem criterion_ranking_sound {c : GeneralRanking.Certificate} {witness : Ranking.Witness}
    (accepted : GeneralRanking.check c witness) (draws : c.sampling.Draws Pr S weight P)
    (proper : ℓ.Proper P H) (few : H.length ≤ c.tried) :
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => GeneralRanking.Good c.toPlan P weight (S · ω) ℓ H) ∧
    ∀ s, GeneralRanking.Good c.toPlan P weight s ℓ H → ∀ listed : Nat → ι,
      c.Counts ℓ H weight s listed → c.outline.Claims (ℓ.risk P) listed :=
  GeneralRanking.guarantee_of_check accepted draws proper few

open Example

/-- The hypotheses can hold. A certificate that ranks two forecasters by F1 score is accepted, and
its evidence is true of twenty outcomes. -/
theorem worked_f1 : GeneralRanking.check rankingByF1 ⟨2, [2], .leaf 1, .leaf 1, 0⟩ ∧
    rankingByF1.Counts (byF1 (ℝ := ℝ)) [true, false] (fun _ _ => 1) outcomes (· == 0) :=
  ⟨rankingByF1_accepted, rankingByF1_counts⟩

end RiskProof.Main
