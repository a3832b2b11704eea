import Formal.Certificate.Criterion
import Formal.Certificate.GeneralSelection.Data
import Formal.Certificate.Selection.Limits

/-!
# Soundness of selections by any criterion

As in `Formal.Certificate.Selection.Claims`, `listed i` is the member of `H` that the `i`-th
candidate stands for. A result by groups has a further certificate for the winner in each group, and
all share one `δ` (`jointGuarantee_of_check`).
-/

namespace RiskProof.GeneralSelection

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} {m : Nat}

/-- The certificate's evidence is of members of `H`, and is true of the sample `s`. -/
structure Certificate.Counts (c : Certificate) (ℓ : Criterion ℝ Z ι) (H : List ι)
    (weight : Fin m → Z → Nat) (s : Fin m → Z) (listed : Nat → ι) : Prop where
  /-- Every listed candidate is among those tried. -/
  mem : ∀ i, i < c.candidates.length → listed i ∈ H
  /-- A complete certificate lists all that were tried. -/
  complete : c.complete → ∀ h ∈ H, ∃ i, i < c.candidates.length ∧ listed i = h
  /-- The evidence on each candidate's own risk is true. -/
  own : ∀ i (_ : i < c.candidates.length),
    c.Reports weight s c.candidates[i].risk (ℓ.own (listed i)) ∧
      c.Reports weight s c.candidates[i].success (ℓ.own (listed i)).mirror
  /-- So is that on its lead. -/
  lead : ∀ i (_ : i < c.candidates.length), c.Reports weight s c.candidates[i].lead
    (ℓ.difference (listed c.selected) (listed i))

variable [MeasurableSpace Z] {Ω : Type u} [MeasurableSpace Ω]

open Classical in
/-- The good event: of both ends of each risk, and of each other's difference from a possible
best. -/
structure Good (p : Selection.Plan) (P : Probability ℝ Z) (weight : Fin m → Z → Nat) (s : Fin m → Z)
    (ℓ : Criterion ℝ Z ι) (H : List ι) : Prop where
  /-- Both ends of each risk are spared. -/
  own : ∀ q ∈ Quantity.ends (H.map ℓ.own), p.Spares P weight s p.intervalShares q
  /-- So are the differences, if the plan is paired. -/
  leads : p.paired → ∀ q ∈ (p.anchors (ℓ.risk P) H).flatMap fun best =>
    (H.erase best).map fun g => ℓ.difference g best,
      p.Spares P weight s p.pairShares q

/-- If the certificate's evidence is true of the sample `s`, then so are its claims. -/
def Certificate.HoldsOn (c : Certificate) (ℓ : Criterion ℝ Z ι) (P : Probability ℝ Z) (H : List ι)
    (weight : Fin m → Z → Nat) (s : Fin m → Z) : Prop :=
  ∀ listed, c.Counts ℓ H weight s listed →
    c.outline.Claims (ℓ.risk P) (fun _ _ => False) H listed

variable {c : Certificate} {w : Witness} {Pr : Probability ℝ Ω} {P : Probability ℝ Z}
  {S : Fin m → Ω → Z} {s : Fin m → Z} {weight : Fin m → Z → Nat} {ℓ : Criterion ℝ Z ι} {H : List ι}

open Classical in
open Selection.Plan (shares_pos anchors_spec part_le_one length_pairs) in
/-- The good event has probability at least `1 - δ`. -/
theorem atLeast_good {p : Selection.Plan} (hS : p.sampling.Draws Pr S weight P) (valid : p.valid)
    (hℓ : ℓ.Proper P H) (hHK : H.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => Good p P weight (S · ω) ℓ H := by
  have design : p.toDesign.valid := by grind [Selection.Plan.valid]
  have ⟨intervalShares, pairShares⟩ := shares_pos valid
  have proper := Quantity.proper_ends (all := H.map ℓ.own)
    (List.forall_mem_map.2 hℓ.own)
  have ends := Quantity.length_ends (H.map ℓ.own)
  rw [List.length_map] at ends
  cases paired : p.paired
  · exact (Design.atLeast_spares_each hS design intervalShares proper
      (by simp only [Selection.Plan.intervalShares, paired, cond_false]; omega)).mono
        fun _ own => ⟨own, by simp [paired]⟩
  let lead (best g : ι) := ℓ.difference g best
  let R := ℓ.risk P
  have own := Design.atLeast_spares_all hS design intervalShares proper (Nat.le_of_eq ends)
  have leads := Design.atLeast_spares_all hS design (pairShares paired)
    (all := (p.anchors R H).flatMap fun best => (H.erase best).map (lead best))
    (List.forall_mem_flatMap.2 fun best anchor => List.forall_mem_map.2 fun g mem =>
      hℓ.difference g (List.mem_of_mem_erase mem) best ((anchors_spec R hHK).1 anchor))
    (Nat.le_refl _)
  have first := part_le_one (ℝ := ℝ) (k := 2) (n := 2 * H.length) intervalShares
    (by simp only [Selection.Plan.intervalShares, paired, cond_true]; omega)
  have second := part_le_one (ℝ := ℝ) (pairShares paired) (length_pairs lead R hHK)
  rw [← ofNat_eq_natCast 2] at first second
  have nonneg := toReal_nonneg (ℝ := ℝ) p.delta
  refine ((own.and leads).of_le ?_).mono fun _ both => ⟨both.1, fun _ => both.2⟩
  algebra [mul_le_mul_of_nonneg_right first nonneg, mul_le_mul_of_nonneg_right second nonneg]

/-- The claims of an accepted certificate follow from its bounds. -/
theorem follows_of_check (accepted : check c w) : Selection.Follows c.outline w := by
  simp only [check, checkCandidate, Bool.and_eq_true, List.all_eq_true] at accepted
  exact Selection.follows_of_check accepted.1
    (List.forall_mem_map.2 fun x mem => (accepted.2 x mem).1.1)

open Classical in
/-- **Soundness**: on the good event, an accepted certificate is true. -/
theorem holdsOn_of_check (accepted : check c w) (hℓ : ℓ.Proper P H)
    (good : Good c.toPlan P weight s ℓ H) : c.HoldsOn ℓ P H weight s := by
  intro listed counts
  have follows := follows_of_check accepted
  have length : c.outline.candidates.length = c.candidates.length := List.length_map _
  have outline (i : Nat) (hi : i < c.candidates.length) :
      c.outline.candidates[i]'(length ▸ hi) = c.candidates[i].outline := List.getElem_map _
  simp only [check, checkCandidate, Bool.and_eq_true, List.all_eq_true] at accepted
  have checked (i : Nat) (hi : i < c.candidates.length) := accepted.2 _ (List.getElem_mem hi)
  refine Selection.claims_of_limits ⟨length ▸ counts.mem, length ▸ counts.complete,
    fun i hi => ?_, fun paired i hi anchor other => ?_⟩ follows nofun
  all_goals replace hi := length ▸ hi; rw [outline i hi]
  · exact Design.value_mem_of_ends good.own
      (Design.affordable_of_affords follows.design follows.level)
      (List.mem_map_of_mem (counts.mem i hi)) (hℓ.own _ (counts.mem i hi)) (counts.own i hi)
      (checked i hi).1.2
  · have selected := counts.mem c.selected (length ▸ follows.listed)
    have proper := hℓ.difference _ selected _ (counts.mem i hi)
    have supported : c.supports w.pairLevel c.candidates[i].lead := by
      simpa [show c.paired from paired] using (checked i hi).2
    have below := (good.leads paired _ (List.mem_flatMap_of_mem anchor
      (List.mem_map_of_mem ((List.mem_erase_of_ne other).2 selected)))).value_lt
        (Design.affordable_of_affords follows.design (follows.pairLevel paired))
        proper (counts.lead i hi) supported
    have small := (proper.value_mem (P := P)).2
    simp only [Certificate.outline, Candidate.outline, Evidence.outline] at below ⊢
    algebra [below, small, hℓ.value _ selected _ (counts.mem i hi)]

/-- What checking a certificate establishes. For every law, and every class of at most `c.tried`
hypotheses under a proper criterion, the plan's good event has probability at least `1 - δ`, and the
certificate holds on it. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : Criterion ℝ Z ι} {H : List ι},
    c.sampling.Draws Pr S weight P → ℓ.Proper P H → H.length ≤ c.tried →
    let good (s : Fin m → Z) := Good c.toPlan P weight s ℓ H
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧
      ∀ s, good s → c.HoldsOn ℓ P H weight s

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ H hS hℓ hHK
  exact ⟨atLeast_good hS (follows_of_check accepted).valid hℓ hHK,
    fun _ => holdsOn_of_check accepted hℓ⟩

/-- For every choice of a sample and a law for each certificate, one event of probability at least
`1 - δ` is the good event of all their plans, and every certificate holds on it. -/
def JointGuarantee (delta : Decimal) (all : List Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Fin all.length → Probability ℝ Z}
    {m : Fin all.length → Nat} {S : ∀ k, Fin (m k) → Ω → Z} {weight : ∀ k, Fin (m k) → Z → Nat}
    {ℓ : Criterion ℝ Z ι} {H : List ι},
    (∀ k : Fin all.length, all[k].sampling.Draws Pr (S k) (weight k) (P k) ∧
      ℓ.Proper (P k) H ∧ H.length ≤ all[k].tried) →
    let good (k : Fin all.length) (s : Fin (m k) → Z) := Good all[k].toPlan (P k) (weight k) s ℓ H
    Pr.AtLeast (1 - delta.toReal) (fun ω => ∀ k, good k (S k · ω)) ∧
      ∀ k s, good k s → all[k].HoldsOn ℓ (P k) H (weight k) s

/-- The theorem that `riskproof verify` applies to a result by groups. -/
theorem jointGuarantee_of_check {delta : Decimal} {groups : List (Certificate × Witness)}
    (accepted : check c w) (each : groups.all fun group => check group.1 group.2)
    (budget : Decimal.sum ((c :: groups.map (·.1)).map (·.delta)) ≤? delta) :
    JointGuarantee.{u, v, w} delta (c :: groups.map (·.1)) := by
  have sound : ∀ c' ∈ c :: groups.map (·.1), Guarantee.{u, v, w} c' :=
    List.forall_mem_cons.2 ⟨guarantee_of_check accepted, List.forall_mem_map.2 fun group mem =>
      guarantee_of_check (List.all_eq_true.1 each group mem)⟩
  generalize c :: groups.map (·.1) = all at sound budget
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ H given
  rw [ble_iff ℝ, toReal_sum, List.map_map, sum_map_eq_sum] at budget
  have own (k : Fin all.length) :=
    sound all[k] (all.getElem_mem _) (given k).1 (given k).2.1 (given k).2.2
  exact ⟨(Probability.AtLeast.forall_fin (own · |>.1)).of_le budget, (own · |>.2)⟩

end RiskProof.GeneralSelection
