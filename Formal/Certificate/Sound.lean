import Formal.Certificate.Accepted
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

variable {ℝ : Type} [RealField ℝ] {c : Certificate} {w : Witness} {ι : Type u} {Z : Type v}
  [MeasurableSpace Z] {ℓ : ι → Z → ℝ} {P : Probability ℝ Z} {H : List ι} {listed : Nat → ι}

/-! ### On the good event -/

section GoodEvent

variable {s : Fin c.examples → Z} {i : Nat}

/-- Some best candidate of those listed is an anchor. -/
theorem exists_anchor (counts : c.Counts ℓ H s listed) (nonempty : 0 < c.candidates.length) :
    ∃ i, i < c.candidates.length ∧ c.IsBest (risk ℓ P) listed i ∧
      listed i ∈ c.anchors (risk ℓ P) H := by
  obtain ⟨h, rest, rfl⟩ := List.exists_cons_of_ne_nil (List.ne_nil_of_mem (counts.mem 0 nonempty))
  unfold Plan.anchors
  cases complete : c.complete
  · let R (i : Nat) := risk ℓ P (listed i)
    have range := List.ne_nil_of_mem (List.mem_range.2 nonempty)
    have hi := List.mem_range.1 (List.minOn_mem (f := R) (h := range))
    exact ⟨_, hi, fun j hj => List.apply_minOn_le_of_mem (f := R) (List.mem_range.2 hj),
      counts.mem _ hi⟩
  · obtain ⟨i, hi, eq⟩ := counts.complete complete _
      (List.minOn_mem (f := risk ℓ P) (h := List.cons_ne_nil h rest))
    exact ⟨i, hi, fun j hj => eq ▸ List.apply_minOn_le_of_mem (counts.mem j hj),
      List.mem_singleton.2 eq⟩

variable (a : Accepted c w) (hℓ : ∀ h ∈ H, c.Admits (ℓ h)) (good : c.Good P s ℓ H)
  (counts : c.Counts ℓ H s listed)
include a hℓ good counts

/-- A checked upper bound holds for every listed candidate with at most that many errors. -/
theorem risk_le_of_isUpper {total u : Decimal} (h : isUpper c w total u)
    (hi : i < c.candidates.length) (few : (c.candidates[i].errors.toReal : ℝ) ≤ total.toReal) :
    risk ℓ P (listed i) ≤ u.toReal :=
  le_of_isUpper a.valid a.level (hℓ _ (counts.mem i hi)) h (good.plausible _ (counts.mem i hi)).1
    (le_trans (counts.errors i hi).2 few)

/-- Every risk lies in its interval. -/
theorem risk_mem (hi : i < c.candidates.length) :
    c.candidates[i].lower.toReal ≤ risk ℓ P (listed i) ∧
      risk ℓ P (listed i) ≤ c.candidates[i].upper.toReal :=
  ⟨lower_le_of_checkInterval a.valid a.level (hℓ _ (counts.mem i hi)) (a.interval i hi)
      (good.plausible _ (counts.mem i hi)).2 (counts.errors i hi).1,
    risk_le_of_isUpper a hℓ good counts (Bool.and_eq_true _ _ ▸ a.interval i hi).2 hi (le_refl _)⟩

/-- The witness bounds the risk of the selected candidate. -/
theorem risk_selected_le : risk ℓ P (listed c.selected) ≤ w.selectedUpper.toReal :=
  risk_le_of_isUpper a hℓ good counts a.selectedUpper a.listed ((ble_iff ℝ).1 a.selectedErrors)

/-- Intervals alone never rule out a best candidate. -/
theorem not_ruledOut (hi : i < c.candidates.length) (best : c.IsBest (risk ℓ P) listed i)
    (unbeaten : ¬beaten c w c.candidates[i]) : ¬ruledOut c w c.candidates[i] := fun out =>
  have ⟨j, hj, fewest⟩ := exists_le_fewest (ℝ := ℝ) a.selection
  Std.lt_irrefl <| calc risk ℓ P (listed i)
    _ ≤ risk ℓ P (listed j) := best j hj
    _ ≤ w.bestUpper.toReal := risk_le_of_isUpper a hℓ good counts a.bestUpper hj fewest
    _ < risk ℓ P (listed i) := lt_of_ruledOut a.valid a.level (hℓ _ (counts.mem i hi)) out unbeaten
      (a.interval i hi) (good.plausible _ (counts.mem i hi)).2 (counts.errors i hi).1

/-- Both tests of a comparison are sound for an anchor other than the selected candidate. -/
theorem compare_anchor (hi : i < c.candidates.length) (anchor : listed i ∈ c.anchors (risk ℓ P) H)
    (other : listed c.selected ≠ listed i) :
    let gap := risk ℓ P (listed c.selected) - risk ℓ P (listed i)
    (beaten c w c.candidates[i] → gap < 0) ∧
      (closeInPairs c w c.candidates[i] → gap ≤ c.excessRisk.toReal) := by
  cases paired : c.paired
  · simp [beaten, closeInPairs, paired]
  have hf := hℓ _ (counts.mem _ a.listed)
  have hg := hℓ _ (counts.mem i hi)
  have comparable := good.comparable paired _ anchor _ (counts.mem _ a.listed) other
  have first := le_trans (counts.errors _ a.listed).2 ((ble_iff ℝ).1 a.selectedErrors)
  have second := (counts.errors i hi).1
  have level := a.pairLevel paired
  have versus := counts.versus i hi
  exact ⟨sub_neg_of_beaten a.valid level paired hf hg comparable first second versus,
    sub_le_of_closeInPairs a.valid level paired hf hg comparable first second versus⟩

/-- The selected candidate, or else the anchor, is a best candidate that is a close contender. -/
theorem exists_best_contender : ∃ b, ∃ _ : b < c.candidates.length,
    c.IsBest (risk ℓ P) listed b ∧ c.candidates[b].contender ∧
      risk ℓ P (listed c.selected) - risk ℓ P (listed b) ≤ c.excessRisk.toReal := by
  obtain ⟨b, hb, best, anchor⟩ := exists_anchor (P := P) counts (Nat.zero_lt_of_lt a.listed)
  by_cases same : listed c.selected = listed b
  · have best : c.IsBest (risk ℓ P) listed c.selected := fun j hj => same ▸ best j hj
    have stands := not_ruledOut a hℓ good counts a.listed best (of_isSelected a.marked).1
    exact ⟨_, a.listed, best, (a.verdict _ a.listed stands).1, by
      rw [sub_self]; exact toReal_nonneg _⟩
  have ⟨ofBeaten, ofClose⟩ := compare_anchor a hℓ good counts hb anchor same
  have stands := not_ruledOut a hℓ good counts hb best fun h =>
    Std.not_le.2 (ofBeaten h) (sub_nonneg_iff.2 (best _ a.listed))
  have ⟨contender, near⟩ := a.verdict b hb stands
  have near := near.resolve_left (a.unmarked b hb fun eq => same (eq ▸ rfl))
  exact ⟨b, hb, best, contender,
    sub_le_of_close a.valid a.level (hℓ _ (counts.mem b hb)) near (a.interval b hb)
      (good.plausible _ (counts.mem b hb)).2 (counts.errors b hb).1
      (risk_selected_le a hℓ good counts) ofClose⟩

/-- A candidate that is listed alone is close to every other that did no better on the sample. -/
theorem sub_le_of_alone (one : c.candidates.length = 1) (g : ι) (hg : g ∈ H)
    (noBetter : empiricalRisk ℓ s (listed c.selected) ≤ empiricalRisk ℓ s g) :
    risk ℓ P (listed c.selected) - risk ℓ P g ≤ c.excessRisk.toReal := by
  obtain complete | near := a.alone one
  · obtain ⟨i, hi, rfl⟩ := counts.complete complete g hg
    rw [show i = c.selected by have := a.listed; omega, sub_self]
    exact toReal_nonneg _
  · have m_pos : (0 : ℝ) < c.examples := natCast_pos (Plan.of_valid ℝ a.valid).examples_pos
    have errors := le_trans (counts.errors _ a.listed).1 ((div_le_div_iff_right m_pos).1 noBetter)
    exact sub_le_of_close a.valid a.level (hℓ g hg) near (a.interval _ a.listed)
      (good.plausible g hg).2 errors (risk_selected_le a hℓ good counts)
      (absurd · (of_isSelected a.marked).2)

end GoodEvent

/-- **Soundness**: on the good event, an accepted certificate is true. -/
theorem holdsOn_of_check {m : Nat} {s : Fin m → Z} (accepted : check c w)
    (hℓ : ∀ h ∈ H, c.Admits (ℓ h)) (good : c.Good P s ℓ H) : c.HoldsOn ℓ P H s := by
  intro listed counts
  obtain rfl := counts.examples
  have a := accepted_of_check accepted
  obtain ⟨b, hb, best, contender, gap⟩ := exists_best_contender a hℓ good counts
  exact {
    selection := select_of_checkSelection (Plan.of_valid ℝ a.valid).examples_pos a.selection
    intervals := fun _ => risk_mem a hℓ good counts
    excess := fun i hi => le_trans (sub_le_sub (le_refl _) (best i hi)) gap
    alone := sub_le_of_alone a hℓ good counts
    contender := ⟨b, hb, best, contender⟩
    ties := fun unpaired i hi best =>
      (a.verdict i hi (not_ruledOut a hℓ good counts hi best (by simp [beaten, unpaired]))).1 }

/-! ### The guarantee -/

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

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P S ℓ H hS hℓ hHK
  have valid := (accepted_of_check accepted).valid
  exact ⟨Plan.atLeast_good hS (Plan.of_valid ℝ valid).examples_pos valid hℓ hHK,
    fun _ => holdsOn_of_check accepted hℓ⟩

end RiskProof.Checker
