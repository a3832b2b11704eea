import Formal.Learning.Risk
import Formal.Certificate.Comparison.Checker
import Formal.Certificate.Joint

/-!
# Soundness of comparisons

The baseline and its `rivals` are fixed before the sample is drawn. A certificate may list only some
of the rivals, and may pick those after looking: `listed i` is the one that its `i`-th candidate
stands for.
-/

namespace RiskProof.Comparison

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} {m : Nat}

/-- The certificate reports true digests of some rivals on the sample `s`. -/
def Certificate.Counts (c : Certificate) (ℓ : ι → Z → ℝ) (baseline : ι) (rivals : List ι)
    (weight : Fin m → Z → Nat) (s : Fin m → Z) (listed : Nat → ι) : Prop :=
  ∀ i (_ : i < c.candidates.length), listed i ∈ rivals ∧
    c.Describes weight s c.candidates[i].versus (difference (ℓ baseline) (ℓ (listed i)))

/-- Every gain in the true risk `R` lies in its interval. -/
def Certificate.Claims (c : Certificate) (R : ι → ℝ) (baseline : ι) (listed : Nat → ι) : Prop :=
  ∀ i (_ : i < c.candidates.length),
    c.candidates[i].lower.toReal - 1 ≤ R baseline - R (listed i) ∧
      R baseline - R (listed i) ≤ c.candidates[i].upper.toReal - 1

/-- The good event: of each rival's difference from the baseline, and its opposite. -/
def Plan.Good [MeasurableSpace Z] (p : Plan) (P : Probability ℝ Z) (weight : Fin m → Z → Nat)
    (s : Fin m → Z) (ℓ : ι → Z → ℝ) (baseline : ι) (rivals : List ι) : Prop :=
  p.toDesign.Good P weight s [⟨p.shares, rivals.map (fun g => difference (ℓ baseline) (ℓ g)) ++
    rivals.map fun g z => 1 - difference (ℓ baseline) (ℓ g) z⟩]

/-- What checking a certificate establishes. For every law, baseline and fewer than `c.tried` rivals
with losses in `[0, 1]`, the plan's good event has probability at least `1 - δ`. On it, if the
certificate reports the sample's digests, its claims are true. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ} {baseline : ι} {rivals : List ι},
    c.sampling.Draws Pr S weight P → (∀ h ∈ baseline :: rivals, MeasurableIn 0 1 (ℓ h)) →
    rivals.length < c.tried →
    let good (s : Fin m → Z) := c.toPlan.Good P weight s ℓ baseline rivals
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧ ∀ s, good s → ∀ listed,
      c.Counts ℓ baseline rivals weight s listed → c.Claims (risk ℓ P) baseline listed

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check {c : Certificate} {w : Witness} (accepted : check c w) :
    Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ baseline rivals hS hℓ few
  simp only [check, checkHeader, checkCandidate, Bool.and_eq_true, List.all_eq_true, ble_iff ℝ,
    toReal_add, toReal_mul, toReal_ofNat] at accepted
  obtain ⟨⟨⟨valid, -⟩, level⟩, each⟩ := accepted
  have ⟨base, hℓ⟩ := List.forall_mem_cons.1 hℓ
  have affordable := Design.affordable_of_affords (ℝ := ℝ) valid level
  refine ⟨Design.atLeast_good_one hS valid (of_decide_eq_true (Bool.and_eq_true _ _ ▸ level).1)
    (List.forall_mem_append.2 ⟨List.forall_mem_map.2 fun g hg => base.difference (hℓ g hg),
      List.forall_mem_map.2 fun g hg => (base.difference (hℓ g hg)).one_sub⟩)
    (by simp only [List.length_append, List.length_map, Plan.shares]; omega), ?_⟩
  intro s good listed counts i hi
  have ⟨mem, described⟩ := counts i hi
  have ⟨⟨⟨⟨_, upper⟩, lower⟩, gain⟩, loss⟩ := each _ (List.getElem_mem hi)
  have unit := base.difference (hℓ _ mem)
  have above := (good _ (.head _) _ (List.mem_append_left _ (List.mem_map_of_mem mem))).expect_le
    affordable unit described gain
  have below := (good _ (.head _) _ (List.mem_append_right _ (List.mem_map_of_mem mem))).le_expect
    affordable unit described loss
  simp only [risk]
  algebra [above, below, upper, lower, expect_difference (P := P) base (hℓ _ mem)]

/-- One event serves every accepted certificate of a plan, since its good event is the plan's. -/
theorem Plan.atLeast_claims {Ω : Type u} [MeasurableSpace Ω] [MeasurableSpace Z]
    {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin m → Ω → Z} {weight : Fin m → Z → Nat}
    {ℓ : ι → Z → ℝ} {baseline : ι} {rivals : List ι} (p : Plan)
    (hS : p.sampling.Draws Pr S weight P) (hℓ : ∀ h ∈ baseline :: rivals, MeasurableIn 0 1 (ℓ h))
    (few : rivals.length < p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ listed, c.Counts ℓ baseline rivals weight (S · ω) listed →
        c.Claims (risk ℓ P) baseline listed := by
  by_cases used : ∃ c witness, check c witness ∧ c.toPlan = p
  · obtain ⟨_, _, first, rfl⟩ := used
    refine (guarantee_of_check first hS hℓ few).1.mono fun ω good c _ accepted same => ?_
    rw [← same] at hS few good
    exact (guarantee_of_check accepted hS hℓ few).2 _ good
  · exact .of_forall (toReal_nonneg _)
      fun _ c witness accepted same => (used ⟨c, witness, accepted, same⟩).elim

/-- What the certificate says, in the form that every kind shares. The first of the candidates that
were tried is the baseline. -/
def Certificate.statement [MeasurableSpace Z] (c : Certificate) : Statement ℝ Z ι where
  toDesign := c.toDesign
  tried := c.tried
  Good ℓ P H weight s := match H with
    | [] => True
    | baseline :: rivals => c.toPlan.Good P weight s ℓ baseline rivals
  HoldsOn ℓ P H weight s := match H with
    | [] => True
    | baseline :: rivals => ∀ listed,
      c.Counts ℓ baseline rivals weight s listed → c.Claims (risk ℓ P) baseline listed

/-- An accepted certificate may share a `δ` with others. -/
theorem sound_of_check {Ω : Type u} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
    {c : Certificate} {w : Witness} (accepted : check c w) :
    (c.statement : Statement ℝ Z ι).Sound Pr := by
  intro P m S weight ℓ H hS hℓ few
  cases H with
  | nil => exact ⟨.of_forall (toReal_nonneg _) fun _ => trivial, fun _ _ => trivial⟩
  | cons baseline rivals => exact guarantee_of_check accepted hS hℓ few

end RiskProof.Comparison
