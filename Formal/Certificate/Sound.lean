import Formal.Certificate.CandidateSound

/-!
# Soundness of the checker

A plan fixes one good event before any data is seen. It has probability at least `1 - δ`
(`Plan.atLeast_good`), and on it every accepted certificate with the sample's counts is true
(`holdsOn_of_check`).

The weaker form "with probability `1 - δ`, if the counts are these then the claims hold" would say
nothing, since any one table of counts is improbable.
-/

namespace RiskProof.Checker

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {c : Certificate} {w : Witness} {x : Candidate}

/-- The tests on totals pick what the selector picks on rates. -/
theorem select_of_checkSelection (hm : 0 < c.examples) (h : checkSelection c w) : ∃ nonempty,
    select c.rate (c.eta.toReal : ℝ) (List.range c.candidates.length) nonempty = c.selected := by
  simp only [checkSelection, Bool.and_eq_true, List.any_eq_true, List.all_eq_true, beq_iff_eq,
    List.findIdx?_eq_some_iff_getElem, ble_iff ℝ, toReal_add, toReal_mul, toReal_natCast] at h
  obtain ⟨⟨⟨_, mem, attained⟩, least⟩, inRange, accepted, first⟩ := h
  obtain ⟨best, hbest, rfl⟩ := List.getElem_of_mem mem
  have m_pos : (0 : ℝ) < c.examples := natCast_pos hm
  have nonempty := List.ne_nil_of_mem (List.mem_range.2 hbest)
  have rate (i : Nat) (hi : i < c.candidates.length) :
      (c.rate i : ℝ) = c.candidates[i].errors.toReal / c.examples := by simp [Certificate.rate, hi]
  have min : minOver c.rate _ nonempty = (w.fewest.toReal / c.examples : ℝ) := by
    rw [le_antisymm (least _ mem) attained, ← rate]
    refine minOver_eq (List.mem_range.2 hbest) fun i hi => ?_
    rw [rate best hbest, rate i (List.mem_range.1 hi), div_le_div_iff_right m_pos]
    exact le_trans attained (least _ (List.getElem_mem _))
  have test (i : Nat) (hi : i < c.candidates.length) :
      (c.rate i : ℝ) ≤ w.fewest.toReal / c.examples + c.eta.toReal ↔
        (c.candidates[i].errors.toReal : ℝ) ≤ w.fewest.toReal + c.examples * c.eta.toReal := by
    rw [rate i hi, div_le_iff m_pos, Lean.Grind.Semiring.right_distrib,
      Lean.Grind.Field.div_mul_cancel (Std.ne_of_lt m_pos).symm, mul_comm]
  refine ⟨nonempty, Option.some.inj ((find?_eq_select (toReal_nonneg _)).symm.trans ?_)⟩
  rw [min, List.find?_range_eq_some]
  exact ⟨decide_eq_true ((test _ inRange).2 accepted), List.mem_range.2 inRange, fun j hj => by
    simpa using mt (test j (Nat.lt_trans hj inRange)).1 (first j hj)⟩

/-- The selected candidate is not compared with itself. -/
theorem of_isSelected (h : isSelected x) : ¬beaten c w x ∧ ¬closeInPairs c w x := by
  unfold isSelected at h
  split at h
  next self => simp [beaten, closeInPairs, self]
  next => contradiction

variable {ι : Type u} {Z : Type v} [MeasurableSpace Z] {ℓ : ι → Z → ℝ} {P : Probability ℝ Z}
  {H : List ι} {m : Nat} {s : Fin m → Z} {listed : Nat → ι}

/-- Some best candidate of those listed is an anchor. -/
theorem exists_anchor (counts : c.Counts ℓ H s listed) (nonempty : 0 < c.candidates.length) :
    ∃ i, i < c.candidates.length ∧ c.IsBest (risk ℓ P) listed i ∧
      listed i ∈ c.anchors (risk ℓ P) H := by
  obtain ⟨h, rest, rfl⟩ := List.exists_cons_of_ne_nil (List.ne_nil_of_mem (counts.mem 0 nonempty))
  unfold Plan.anchors
  cases complete : c.complete
  · obtain ⟨i, hi, eq⟩ := exists_eq_minOver (fun i => risk ℓ P (listed i))
      (List.ne_nil_of_mem (List.mem_range.2 nonempty))
    exact ⟨i, List.mem_range.1 hi, fun j hj => le_trans (le_of_eq eq) (minOver_le
      (score := fun i => risk ℓ P (listed i)) (List.mem_range.2 hj)),
        counts.mem i (List.mem_range.1 hi)⟩
  · obtain ⟨i, hi, eq⟩ := counts.complete complete _
      (List.minOn_mem (f := risk ℓ P) (h := List.cons_ne_nil h rest))
    exact ⟨i, hi, fun j hj => eq ▸ List.apply_minOn_le_of_mem (counts.mem j hj),
      List.mem_singleton.2 eq⟩

/-- **Soundness**: on the good event, an accepted certificate is true. -/
theorem holdsOn_of_check (accepted : check c w) (hℓ : ∀ h ∈ H, c.Admits (ℓ h))
    (good : c.Good P s ℓ H) : c.HoldsOn ℓ P H s := by
  intro listed counts
  obtain ⟨rfl, mem, complete, errors, versus⟩ := id counts
  simp only [check, checkHeader, checkSelected, checkCandidate, Bool.and_eq_true, List.all_eq_true,
    Option.any_eq_true, List.getElem?_eq_some_iff, ble_iff ℝ, and_assoc] at accepted
  obtain ⟨valid, -, level, pairLevel, bestUpper, selectedUpper, selection, unique,
    ⟨_, ⟨hsel, rfl⟩, marked, selectedErrors, alone⟩, candidates⟩ := accepted
  have interval (i : Nat) (hi : i < c.candidates.length) := (candidates _ (List.getElem_mem hi)).1
  have verdict (i : Nat) (hi : i < c.candidates.length) := (candidates _ (List.getElem_mem hi)).2
  simp only [Bool.or_eq_true, Bool.and_eq_true] at verdict
  have admits (i : Nat) (hi : i < c.candidates.length) := hℓ _ (mem i hi)
  have plausible (i : Nat) (hi : i < c.candidates.length) := good.plausible _ (mem i hi)
  have selectedTotal := le_trans (errors _ hsel).2 selectedErrors
  have selectedRisk := le_of_isUpper valid level (admits _ hsel) selectedUpper (plausible _ hsel).1
    selectedTotal
  -- Intervals alone never rule out a best candidate.
  have stands (i : Nat) (hi : i < c.candidates.length) (best : c.IsBest (risk ℓ P) listed i)
      (unbeaten : ¬beaten c w c.candidates[i]) : ¬ruledOut c w c.candidates[i] := fun out => by
    simp only [checkSelection, Bool.and_eq_true, List.any_eq_true, ble_iff ℝ] at selection
    obtain ⟨_, member, fewest⟩ := selection.1.1
    obtain ⟨j, hj, rfl⟩ := List.getElem_of_mem member
    exact Std.not_le.2 (lt_of_ruledOut valid level (admits i hi) out unbeaten (interval i hi)
      (plausible i hi).2 (errors i hi).1) (le_trans (best j hj) (le_of_isUpper valid level
        (admits j hj) bestUpper (plausible j hj).1 (le_trans (errors j hj).2 fewest)))
  have same : risk ℓ P (listed c.selected) - risk ℓ P (listed c.selected) ≤ c.excessRisk.toReal :=
    Lean.Grind.AddCommGroup.sub_self (risk ℓ P (listed c.selected)) ▸ toReal_nonneg _
  -- The selected candidate, or else the anchor, is a best candidate that is a close contender.
  obtain ⟨b, hb, best, contender, gap⟩ : ∃ b, ∃ _ : b < c.candidates.length,
      c.IsBest (risk ℓ P) listed b ∧ c.candidates[b].contender ∧
        risk ℓ P (listed c.selected) - risk ℓ P (listed b) ≤ c.excessRisk.toReal := by
    obtain ⟨b, hb, best, anchor⟩ := exists_anchor (P := P) counts (Nat.zero_lt_of_lt hsel)
    by_cases selected : listed c.selected = listed b
    · have best : c.IsBest (risk ℓ P) listed c.selected := fun j hj => selected ▸ best j hj
      exact ⟨_, hsel, best,
        ((verdict _ hsel).resolve_right (stands _ hsel best (of_isSelected marked).1)).1, same⟩
    have pairs (paired : c.paired) := And.intro
      (sub_neg_of_beaten valid (by simpa [paired] using pairLevel) paired (admits _ hsel)
        (admits b hb) (good.comparable paired _ anchor _ (mem _ hsel) selected) selectedTotal
        (errors b hb).1 (versus b hb))
      (sub_le_of_closeInPairs valid (by simpa [paired] using pairLevel) paired (admits _ hsel)
        (admits b hb) (good.comparable paired _ anchor _ (mem _ hsel) selected) selectedTotal
        (errors b hb).1 (versus b hb))
    have unbeaten : ¬beaten c w c.candidates[b] := fun h =>
      Std.not_le.2 ((pairs (Bool.and_eq_true _ _ ▸ h).1).1 h)
        (Lean.Grind.OrderedAdd.sub_nonneg_iff.2 (best _ hsel))
    have unmarked : ¬isSelected c.candidates[b] := fun h => by
      rw [List.any_eq_true.2 ⟨_, List.mem_eraseIdx_iff_getElem.2
        ⟨b, hb, fun eq => selected (eq ▸ rfl), rfl⟩, h⟩] at unique
      contradiction
    have ⟨contender, near⟩ := (verdict b hb).resolve_right (stands b hb best unbeaten)
    exact ⟨b, hb, best, contender, sub_le_of_close valid level (admits b hb)
      (near.resolve_left unmarked) (interval b hb) (plausible b hb).2 (errors b hb).1 selectedRisk
      fun h => (pairs (Bool.and_eq_true _ _ ▸ h).1).2 h⟩
  have hm := (Plan.of_valid ℝ valid).1
  refine ⟨select_of_checkSelection hm selection, fun i hi => ⟨?lower, ?upper⟩, fun i hi => ?excess,
    fun one g hg noBetter => ?alone, ⟨b, hb, best, contender⟩, fun unpaired i hi best => ?ties⟩
  case lower =>
    exact lower_le_of_checkInterval valid level (admits i hi) (interval i hi) (plausible i hi).2
      (errors i hi).1
  case upper =>
    exact le_of_isUpper valid level (admits i hi) (Bool.and_eq_true _ _ ▸ interval i hi).2
      (plausible i hi).1 (errors i hi).2
  case excess =>
    exact (show ∀ {x y z ε : ℝ},
      x - y ≤ ε → y ≤ z → x - z ≤ ε by intros; grind only) gap (best i hi)
  case alone =>
    simp only [one, bne_self_eq_false, Bool.or_false, Bool.or_eq_true] at alone
    obtain all | near := alone
    · obtain ⟨i, hi, rfl⟩ := complete all g hg
      rwa [show i = c.selected by omega]
    · exact sub_le_of_close valid level (hℓ g hg) near (interval _ hsel) (good.plausible g hg).2
        (le_trans (errors _ hsel).1 ((div_le_div_iff_right (natCast_pos hm)).1 noBetter))
        selectedRisk (absurd · (of_isSelected marked).2)
  case ties =>
    exact ((verdict i hi).resolve_right (stands i hi best (by simp [beaten, unpaired]))).1

/-- What checking a certificate establishes. For every law, and every class of at most `c.tried`
hypotheses with losses that the plan admits, the plan's good event has probability at least
`1 - δ`, and the certificate holds on it. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin c.examples → Ω → Z}
    {ℓ : ι → Z → ℝ} {H : List ι},
    IID Pr S P → (∀ h ∈ H, c.Admits (ℓ h)) → H.length ≤ c.tried →
    let good (s : Fin c.examples → Z) := c.toPlan.Good P s ℓ H
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧ ∀ s, good s → c.HoldsOn ℓ P H s

/-- An accepted certificate has a valid plan. -/
theorem valid_of_check (accepted : check c w) : c.valid := by
  simp only [check, checkHeader, Bool.and_eq_true, and_assoc] at accepted
  exact accepted.1

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P S ℓ H hS hℓ hHK
  have valid := valid_of_check accepted
  exact ⟨Plan.atLeast_good hS (Plan.of_valid ℝ valid).1 valid hℓ hHK,
    fun _ => holdsOn_of_check accepted hℓ⟩

end RiskProof.Checker
