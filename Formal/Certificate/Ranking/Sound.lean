import Formal.Certificate.Joint
import Formal.Certificate.Ranking.Ranks

/-!
# Soundness of ranks

On the good event the wins and the limits of an accepted certificate are true, and so are its ranks.
-/

namespace RiskProof.Ranking

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} [MeasurableSpace Z] {m : Nat}
  {c : Certificate} {w : Witness} {H : List ι} {listed : Nat → ι} {P : Probability ℝ Z}
  {ℓ : ι → Z → ℝ} {weight : Fin m → Z → Nat} {s : Fin m → Z}

/-- What `checkWin` says. -/
theorem of_checkWin {x : Candidate} {win : Win} (h : checkWin c w x win) :
    (win.rival ≠ x.index ∧ win.rival < w.listed ∧ win.shares ∈ w.rounds) ∧
      win.limit.bound ≤? 0.5 ∧ c.confirms (c.level win.shares) win.versus win.limit := by
  simp only [checkWin, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, Nat.beq_eq,
    Nat.blt_eq, List.any_eq_true] at h
  obtain ⟨⟨⟨⟨other, listed⟩, -⟩, half⟩, _, round, rfl, confirmed⟩ := h
  exact ⟨⟨other, listed, round⟩, half, confirmed⟩

section GoodEvent

variable (valid : c.valid) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (good : c.Good P weight s ℓ H)
  (counts : c.Counts ℓ H weight s listed)
include valid hℓ good counts

/-- On the good event, wins that pass their tests were tested soundly. -/
theorem winsHold (paired : c.paired) (all : c.candidates.length = w.listed)
    (wins : ∀ x ∈ c.candidates, ∀ win ∈ x.wins, checkWin c w x win) :
    c.WinsHold w (risk ℓ P) H listed := by
  refine ⟨fun x hx => (counts x hx).1, fun x hx y hy => ((counts x hx).2.2 y hy).1,
    fun x hx win mem => all ▸ (of_checkWin (wins x hx win mem)).1, ?_⟩
  intro x hx y hy win mem rival enough null
  have ⟨_, half, confirmed⟩ := of_checkWin (wins x hx win mem)
  have first := hℓ _ (counts x hx).1
  have second := hℓ _ (counts y hy).1
  have worse := of_decide_eq_true (List.mem_filter.1 null).2
  have some := List.length_pos_of_mem null
  simp only [Plan.Good, paired, cond_true] at good
  have below := (good _ (.head _) _ (List.mem_map_of_mem null)).expect_lt
    (Design.affordable_level (more := win.shares) valid (by simp only; omega) (by simp only; omega))
    (first.difference second) (((counts x hx).2.2 y hy).2 win mem rival) confirmed
  have half := (ble_iff ℝ).1 half
  simp only [toReal_half, risk] at half worse
  algebra [below, half, worse, expect_difference (P := P) first second]

/-- On the good event, a candidate's two limits enclose its risk. -/
theorem risk_mem {x : Candidate} (unpaired : c.paired = false) (pos : 0 < c.tried)
    (hx : x ∈ c.candidates) (checked : checkByIntervals c w x) :
    1 - x.success.bound.toReal ≤ risk ℓ P (listed x.index) ∧
      risk ℓ P (listed x.index) ≤ x.risk.bound.toReal := by
  simp only [Plan.Good, unpaired, cond_false] at good
  simp only [checkByIntervals, Bool.and_eq_true] at checked
  have affordable :=
    Design.affordable_level (ℝ := ℝ) valid (Nat.mul_pos Nat.two_pos pos) (Nat.le_refl _)
  have ⟨mem, described, _⟩ := counts x hx
  have described := described (by simp [unpaired])
  have loss := good _ (.head _) _ (List.mem_append_left _ (List.mem_map_of_mem mem))
  have success := good _ (.head _) _ (List.mem_append_right _ (List.mem_map_of_mem mem))
  exact ⟨success.le_expect affordable (hℓ _ mem) described checked.2,
    loss.expect_le affordable (hℓ _ mem) described checked.1.2⟩

end GoodEvent

/-- What checking a certificate establishes. For every law, and every class of at most `c.tried`
hypotheses with losses in `[0, 1]`, the plan's good event has probability at least `1 - δ`. On it,
if the certificate reports the sample's digests, its claims are true. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ} {H : List ι},
    c.sampling.Draws Pr S weight P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
    let good (s : Fin m → Z) := c.toPlan.Good P weight s ℓ H
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧ ∀ s, good s → ∀ listed,
      c.Counts ℓ H weight s listed → c.Claims (risk ℓ P) listed

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ H hS hℓ hHK
  simp only [check, checkHeader, checkCandidate, Bool.and_eq_true, List.all_eq_true,
    decide_eq_true_eq, beq_iff_eq] at accepted
  obtain ⟨⟨⟨⟨⟨valid, pos⟩, all, -⟩, indexed⟩, order⟩, each⟩ := accepted
  refine ⟨?_, fun s good listed counts => ?_⟩ <;> cases paired : c.paired
  · simp only [Plan.Good, paired, cond_false]
    exact Design.atLeast_good_one hS valid (Nat.mul_pos Nat.two_pos pos) (List.forall_mem_append.2
      ⟨List.forall_mem_map.2 hℓ, List.forall_mem_map.2 fun h hh => (hℓ h hh).one_sub⟩)
      (by simp only [List.length_append, List.length_map]; omega)
  · simp only [Plan.Good, paired, cond_true]
    refine Design.atLeast_good_one hS valid (Nat.le_max_right ..)
      (List.forall_mem_map.2 fun pair mem => ?_) (by simp only [List.length_map]; omega)
    have ⟨first, second⟩ := of_mem_orderedPairs (List.mem_filter.1 mem).1
    exact (hℓ _ first).difference (hℓ _ second)
  · have checked (x) (hx : x ∈ c.candidates) : checkByIntervals c w x := by
      simpa [paired] using each x hx
    exact claims_of_intervals indexed (Nat.le_of_eq all)
      (fun x hx => placed_of_check (by grind only [checkByIntervals, checked x hx]))
      fun x hx => risk_mem valid hℓ good counts paired pos hx (checked x hx)
  · exact claims_of_pairs
      (winsHold valid hℓ good counts paired all (by simpa [paired] using each))
      indexed hHK (by simpa [paired] using order)

/-- One event serves every accepted certificate of a plan, since its good event is the plan's. -/
theorem Plan.atLeast_claims {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    {S : Fin m → Ω → Z} (p : Plan) (hS : p.sampling.Draws Pr S weight P)
    (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hHK : H.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ listed, c.Counts ℓ H weight (S · ω) listed → c.Claims (risk ℓ P) listed := by
  by_cases used : ∃ c witness, check c witness ∧ c.toPlan = p
  · obtain ⟨_, _, first, rfl⟩ := used
    refine (guarantee_of_check first hS hℓ hHK).1.mono fun ω good c _ accepted same => ?_
    rw [← same] at hS hHK good
    exact (guarantee_of_check accepted hS hℓ hHK).2 _ good
  · exact .of_forall (toReal_nonneg _)
      fun _ c witness accepted same => (used ⟨c, witness, accepted, same⟩).elim

/-- What the certificate says, in the form that every kind shares. -/
def Certificate.statement (c : Certificate) : Statement ℝ Z ι where
  toDesign := c.toDesign
  tried := c.tried
  Good ℓ P H weight s := c.toPlan.Good P weight s ℓ H
  HoldsOn ℓ P H weight s := ∀ listed, c.Counts ℓ H weight s listed → c.Claims (risk ℓ P) listed

/-- An accepted certificate may share a `δ` with others. -/
theorem sound_of_check {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    (accepted : check c w) : (c.statement : Statement ℝ Z ι).Sound Pr :=
  guarantee_of_check accepted

end RiskProof.Ranking
