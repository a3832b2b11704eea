import Formal.Certificate.Example

/-!
# Comparisons and ranks

What the Lean files of `compare` and `rank` prove, spelled out. The notation is that of
`Formal.Main.Certificates`. Each holds under every sampling.
-/

namespace RiskProof.Main

universe u v w

/-! ## Comparisons and ranks -/

/-- **Gains over a baseline**. If the checker accepts, then on one event that the plan fixes, true
digests of the differences from the baseline put every listed rival's gain in its interval. -/
theorem comparison_sound {c : Comparison.Certificate} {witness : Comparison.Witness}
    (accepted : Comparison.check c witness) {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v}
    {ι : Type w} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
    {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z} {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ}
    {baseline : ι} {rivals : List ι} (draws : c.sampling.Draws Pr S weight P)
    (unit : ∀ h ∈ baseline :: rivals, MeasurableIn 0 1 (ℓ h)) (few : rivals.length < c.tried) :
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.toPlan.Good P weight (S · ω) ℓ baseline rivals) ∧
    ∀ s, c.toPlan.Good P weight s ℓ baseline rivals → ∀ listed : Nat → ι,
      (∀ i (_ : i < c.candidates.length), listed i ∈ rivals ∧ c.Describes weight s
        c.candidates[i].versus fun z => (1 + (ℓ baseline z - ℓ (listed i) z)) / 2) →
      ∀ i (_ : i < c.candidates.length),
        c.candidates[i].lower.toReal - 1 ≤ risk ℓ P baseline - risk ℓ P (listed i) ∧
        risk ℓ P baseline - risk ℓ P (listed i) ≤ c.candidates[i].upper.toReal - 1 :=
  Comparison.guarantee_of_check accepted draws unit few

/-- **Simultaneous ranks**, by Holm's procedure or by intervals. If the checker accepts, then on one
event that the plan fixes, true digests put every listed candidate's rank in its range, however ties
are broken. -/
theorem ranking_sound {c : Ranking.Certificate} {witness : Ranking.Witness}
    (accepted : Ranking.check c witness) {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v}
    {ι : Type w} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
    {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z} {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ}
    {H : List ι} (draws : c.sampling.Draws Pr S weight P)
    (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hHK : H.length ≤ c.tried) :
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.toPlan.Good P weight (S · ω) ℓ H) ∧
    ∀ s, c.toPlan.Good P weight s ℓ H → ∀ listed : Nat → ι,
      let R (x : Ranking.Candidate) := risk ℓ P (listed x.index)
      (∀ x ∈ c.candidates, listed x.index ∈ H ∧
        (¬c.paired → c.Describes weight s x.losses (ℓ (listed x.index))) ∧
        ∀ y ∈ c.candidates, (listed x.index = listed y.index → x.index = y.index) ∧
          ∀ win ∈ x.wins, win.rival = y.index → c.Describes weight s win.versus
            fun z => (1 + (ℓ (listed x.index) z - ℓ (listed y.index) z)) / 2) →
      ∀ x ∈ c.candidates, x.bestRank ≤ 1 + c.candidates.countP (fun y => ¬R x ≤ R y) ∧
        c.candidates.countP (fun y => R y ≤ R x) ≤ x.worstRank :=
  Ranking.guarantee_of_check accepted draws unit hHK

/-! ## One event for every certificate of a plan

The plan comes first here, and the certificate is inside the event. So the certificate may be
written after looking. If the sampling is `anytime`, the one event covers the certificates of every
prefix, and so every rule for stopping. -/

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
  {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ}

/-- On one event, every accepted comparison of a plan that reports true digests has true gains. -/
theorem comparison_plan_sound (plan : Comparison.Plan) {baseline : ι} {rivals : List ι}
    (draws : plan.sampling.Draws Pr S weight P)
    (unit : ∀ h ∈ baseline :: rivals, MeasurableIn 0 1 (ℓ h)) (few : rivals.length < plan.tried) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Comparison.check c witness → c.toPlan = plan → ∀ listed : Nat → ι,
      (∀ i (_ : i < c.candidates.length), listed i ∈ rivals ∧ c.Describes weight (S · ω)
        c.candidates[i].versus fun z => (1 + (ℓ baseline z - ℓ (listed i) z)) / 2) →
      ∀ i (_ : i < c.candidates.length),
        c.candidates[i].lower.toReal - 1 ≤ risk ℓ P baseline - risk ℓ P (listed i) ∧
        risk ℓ P baseline - risk ℓ P (listed i) ≤ c.candidates[i].upper.toReal - 1 :=
  plan.atLeast_claims draws unit few

/-- On one event, every accepted ranking of a plan that reports true digests has true ranks. -/
theorem ranking_plan_sound (plan : Ranking.Plan) {H : List ι}
    (draws : plan.sampling.Draws Pr S weight P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hHK : H.length ≤ plan.tried) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness,
      Ranking.check c witness → c.toPlan = plan → ∀ listed : Nat → ι,
      let R (x : Ranking.Candidate) := risk ℓ P (listed x.index)
      (∀ x ∈ c.candidates, listed x.index ∈ H ∧
        (¬c.paired → c.Describes weight (S · ω) x.losses (ℓ (listed x.index))) ∧
        ∀ y ∈ c.candidates, (listed x.index = listed y.index → x.index = y.index) ∧
          ∀ win ∈ x.wins, win.rival = y.index → c.Describes weight (S · ω) win.versus
            fun z => (1 + (ℓ (listed x.index) z - ℓ (listed y.index) z)) / 2) →
      ∀ x ∈ c.candidates, x.bestRank ≤ 1 + c.candidates.countP (fun y => ¬R x ≤ R y) ∧
        c.candidates.countP (fun y => R y ≤ R x) ≤ x.worstRank :=
  plan.atLeast_claims draws unit hHK

/-! ## Certificates of any kind under one δ -/

/-- What an accepted certificate of each kind says is a sound `Statement`. Its good event and its
claims are those above, and a comparison's baseline is the first of the candidates. -/
theorem statement_spec :
    (∀ c witness, Selection.check c witness → (c.statement : Statement ℝ Z ι).Sound Pr) ∧
    (∀ c witness, Comparison.check c witness → (c.statement : Statement ℝ Z ι).Sound Pr) ∧
    (∀ c witness, Ranking.check c witness → (c.statement : Statement ℝ Z ι).Sound Pr) :=
  ⟨fun _ _ => Selection.sound_of_check, fun _ _ => Comparison.sound_of_check,
    fun _ _ => Ranking.sound_of_check⟩

/-- **Joint soundness**. Sound statements of any kinds, each with a sample, a law, candidates and
losses of its own, hold on one event of probability at least `1 - δ`, if their `δ`s add up to at
most that. The samples may overlap. -/
theorem joint_sound {n : Nat} {all : Fin n → Statement ℝ Z ι} {P : Fin n → Probability ℝ Z}
    {m : Fin n → Nat} {S : ∀ k, Fin (m k) → Ω → Z} {weight : ∀ k, Fin (m k) → Z → Nat}
    {ℓ : Fin n → ι → Z → ℝ} {H : Fin n → List ι} {δ : ℝ} (sound : ∀ k, (all k).Sound Pr)
    (budget : ∑ k, (all k).delta.toReal ≤ δ)
    (draws : ∀ k, (all k).sampling.Draws Pr (S k) (weight k) (P k))
    (unit : ∀ k, ∀ h ∈ H k, MeasurableIn 0 1 (ℓ k h)) (few : ∀ k, (H k).length ≤ (all k).tried) :
    Pr.AtLeast (1 - δ) (fun ω => ∀ k, (all k).Good (ℓ k) (P k) (H k) (weight k) (S k · ω)) ∧
      ∀ k s, (all k).Good (ℓ k) (P k) (H k) (weight k) s →
        (all k).HoldsOn (ℓ k) (P k) (H k) (weight k) s :=
  Statement.joint sound budget draws unit few

/-! ## Comparisons and ranks: worked instances -/

open Example

/-- Under each sampling, the hypotheses can hold. Twenty outcomes show a gain of 0.66. With unequal
weights, or stopped after fifteen, they show 0.52. -/
theorem worked_comparison : [plainGain, weightedGain, anytimeGain].all (Comparison.check · ⟨3.69⟩) ∧
    (plainGain.Counts (miss (ℝ := ℝ)) false [true] (fun _ _ => 1) outcomes (fun _ => true) ∧
      weightedGain.Counts (miss (ℝ := ℝ)) false [true] weights outcomes (fun _ => true) ∧
      anytimeGain.Counts (miss (ℝ := ℝ)) false [true] (fun _ _ => 1) outcomes fun _ => true) ∧
    ∀ (Pr : Probability ℝ (Fin 20 → Bool)) (P : Probability ℝ Bool), IID Pr (fun i s => s i) P →
      plainGain.sampling.Draws Pr (fun i s => s i) (fun _ _ => 1) P ∧
      weightedGain.sampling.Draws Pr (fun i s => s i) weights P ∧
      anytimeGain.sampling.Draws Pr (fun i s => s i) (fun _ _ => 1) P :=
  ⟨gains_accepted, gains_counts, fun _ _ => gains_draws⟩

/-- The same outcomes put the two forecasters in order. -/
theorem worked_ranking : Ranking.check ranking ⟨2, [2], .leaf 1, .leaf 1, 0⟩ ∧
    ranking.Counts (miss (ℝ := ℝ)) [true, false] (fun _ _ => 1) outcomes (· == 0) :=
  ⟨ranking_accepted, ranking_counts⟩

end RiskProof.Main
