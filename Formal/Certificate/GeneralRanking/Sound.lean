import Formal.Certificate.Criterion
import Formal.Certificate.Ranking.Ranks
import Formal.Certificate.GeneralRanking.Data

/-!
# Soundness of ranks by any criterion

As in `Formal.Certificate.Ranking.Claims`, `listed i` is the member of `H` that the candidate of
index `i` stands for.
-/

namespace RiskProof.GeneralRanking

open Decimal
open Ranking (unordered)

universe u v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} {m : Nat}

/-- The certificate's evidence is of different members of `H`, and is true of the sample `s`. -/
structure Certificate.Counts (c : Certificate) (ℓ : Criterion ℝ Z ι) (H : List ι)
    (weight : Fin m → Z → Nat) (s : Fin m → Z) (listed : Nat → ι) : Prop where
  /-- Every listed candidate is among those tried. -/
  mem : ∀ x ∈ c.candidates, listed x.index ∈ H
  /-- No member is listed twice. -/
  distinct : ∀ x ∈ c.candidates, ∀ y ∈ c.candidates,
    listed x.index = listed y.index → x.index = y.index
  /-- Without pairs, the evidence on each candidate's own risk is true. -/
  own : ¬c.paired → ∀ x ∈ c.candidates, c.Reports weight s x.risk (ℓ.own (listed x.index)) ∧
    c.Reports weight s x.success (ℓ.own (listed x.index)).mirror
  /-- So is that of each win. -/
  wins : ∀ x ∈ c.candidates, ∀ win ∈ x.wins, c.Reports weight s win.evidence
    (ℓ.difference (listed x.index) (listed win.rival))

variable [MeasurableSpace Z]

/-- The good event: of the differences in the pairs that are not truly in order, or else of both
ends of each risk. -/
def Good (p : Ranking.Plan) (P : Probability ℝ Z) (weight : Fin m → Z → Nat) (s : Fin m → Z)
    (ℓ : Criterion ℝ Z ι) (H : List ι) : Prop :=
  let nulls := unordered (ℓ.risk P) H
  bif p.paired
  then ∀ q ∈ nulls.map fun pair => ℓ.difference pair.1 pair.2,
    p.Spares P weight s (max nulls.length 1) q
  else ∀ q ∈ Quantity.ends (H.map ℓ.own), p.Spares P weight s (2 * p.tried) q

variable {c : Certificate} {w : Witness} {P : Probability ℝ Z} {s : Fin m → Z}
  {weight : Fin m → Z → Nat} {ℓ : Criterion ℝ Z ι} {H : List ι} {listed : Nat → ι}

/-- What `checkWin` says. -/
theorem of_checkWin {x : Candidate} {win : Win} (h : checkWin c w x win) :
    (win.rival ≠ x.index ∧ win.rival < w.listed ∧ win.shares ∈ w.rounds) ∧
      win.evidence.bound ≤? 0.5 ∧ c.supports (c.level win.shares) win.evidence := by
  simp only [checkWin, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, Nat.beq_eq,
    Nat.blt_eq, List.any_eq_true] at h
  obtain ⟨⟨⟨other, listed⟩, half⟩, _, round, rfl, supported⟩ := h
  exact ⟨⟨other, listed, round⟩, half, supported⟩

/-- On the good event, wins that pass their tests were tested soundly. -/
theorem winsHold (valid : c.valid) (paired : c.paired) (hℓ : ℓ.Proper P H)
    (good : Good c.toPlan P weight s ℓ H) (counts : c.Counts ℓ H weight s listed)
    (all : c.outline.candidates.length = w.listed)
    (wins : ∀ x ∈ c.candidates, ∀ win ∈ x.wins, checkWin c w x win) :
    c.outline.WinsHold w (ℓ.risk P) H listed := by
  refine ⟨List.forall_mem_map.2 counts.mem,
    List.forall_mem_map.2 fun x hx => List.forall_mem_map.2 (counts.distinct x hx),
    List.forall_mem_map.2 fun x hx => List.forall_mem_map.2 fun win mem =>
      all ▸ (of_checkWin (wins x hx win mem)).1,
    List.forall_mem_map.2 fun x hx => List.forall_mem_map.2 fun y hy => List.forall_mem_map.2 ?_⟩
  intro win mem (rival : win.rival = y.index) (enough : _ ≤ win.shares) null
  have ⟨_, half, supported⟩ := of_checkWin (wins x hx win mem)
  have reported := rival ▸ counts.wins x hx win mem
  have worse := of_decide_eq_true (List.mem_filter.1 null).2
  have some := List.length_pos_of_mem null
  simp only [Good, paired, cond_true] at good
  have below := (good _ (List.mem_map_of_mem null)).value_lt
    (Design.affordable_level (more := win.shares) valid (by omega) (by omega))
    (hℓ.difference _ (counts.mem x hx) _ (counts.mem y hy)) reported supported
  have half := (ble_iff ℝ).1 half
  simp only [toReal_half, Candidate.outline] at half worse below
  algebra [below, half, worse, hℓ.value _ (counts.mem x hx) _ (counts.mem y hy)]

/-- What checking a certificate establishes. For every law, and every class of at most `c.tried`
hypotheses under a proper criterion, the plan's good event has probability at least `1 - δ`. On it,
if the certificate's evidence is true of the sample, so are its claims. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : Criterion ℝ Z ι} {H : List ι},
    c.sampling.Draws Pr S weight P → ℓ.Proper P H → H.length ≤ c.tried →
    let good (s : Fin m → Z) := Good c.toPlan P weight s ℓ H
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧ ∀ s, good s → ∀ listed,
      c.Counts ℓ H weight s listed → c.outline.Claims (ℓ.risk P) listed

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ H hS hℓ hHK
  simp only [check, checkHeader, Ranking.checkHeader, checkCandidate, Bool.and_eq_true,
    List.all_eq_true, decide_eq_true_eq, beq_iff_eq] at accepted
  obtain ⟨⟨⟨⟨⟨valid, pos⟩, all, -⟩, indexed⟩, order⟩, each⟩ := accepted
  have twice : 0 < 2 * c.tried := Nat.mul_pos Nat.two_pos pos
  refine ⟨?_, fun s good listed counts => ?_⟩ <;> cases paired : c.paired
  · simp only [Good, paired, cond_false]
    exact Design.atLeast_spares_each hS valid twice
      (Quantity.proper_ends (List.forall_mem_map.2 hℓ.own))
      (by simp only [Quantity.length_ends, List.length_map]; omega)
  · simp only [Good, paired, cond_true]
    refine Design.atLeast_spares_each hS valid (Nat.le_max_right ..)
      (List.forall_mem_map.2 fun pair mem => ?_) (by simp only [List.length_map]; omega)
    have ⟨first, second⟩ := Ranking.of_mem_orderedPairs (List.mem_filter.1 mem).1
    exact hℓ.difference _ first _ second
  · simp only [Good, paired, cond_false] at good
    simp only [paired, cond_false, checkByIntervals, Bool.and_eq_true] at each
    exact Ranking.claims_of_intervals indexed (Nat.le_of_eq all)
      (List.forall_mem_map.2 fun x hx => Ranking.placed_of_check (each x hx).1)
      (List.forall_mem_map.2 fun x hx => Design.value_mem_of_ends good
        (Design.affordable_level valid twice (Nat.le_refl _))
        (List.mem_map_of_mem (counts.mem x hx)) (hℓ.own _ (counts.mem x hx))
        (counts.own (by simp [paired]) x hx) (each x hx).2)
  · exact Ranking.claims_of_pairs
      (winsHold valid paired hℓ good counts all (by simpa [paired] using each)) indexed hHK
      (by simpa [show c.outline.paired from paired] using order)

end RiskProof.GeneralRanking
