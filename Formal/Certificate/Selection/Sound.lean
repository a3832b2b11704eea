import Formal.Certificate.Joint
import Formal.Certificate.Selection.Accepted
import Formal.Certificate.Selection.GoodEvent

/-!
# Soundness of the checker

A plan fixes one good event before any data is seen. It has probability at least `1 - δ`
(`Plan.atLeast_good`), and on it every accepted certificate with the sample's digests is true
(`holdsOn_of_check`).

The weaker form "with probability `1 - δ`, if the digests are these then the claims hold" would
say nothing, since any one table of digests is improbable.
-/

namespace RiskProof.Selection

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {c : Certificate} {w : Witness} {ι : Type u} {Z : Type v}
  [MeasurableSpace Z] {ℓ : ι → Z → ℝ} {P : Probability ℝ Z} {H : List ι} {listed : Nat → ι}
  {m : Nat} {weight : Fin m → Z → Nat} {s : Fin m → Z}

/-! ### On the good event -/

section GoodEvent

variable {i : Nat}

/-- Some best candidate of those listed is an anchor. -/
theorem exists_anchor (counts : c.Counts ℓ H weight s listed) (nonempty : 0 < c.candidates.length) :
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

variable (a : Accepted c w) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (good : c.Good P weight s ℓ H)
  (counts : c.Counts ℓ H weight s listed)
include a hℓ good counts

/-- Every risk lies between its limits. -/
theorem risk_mem (hi : i < c.candidates.length) :
    1 - c.candidates[i].success.bound.toReal ≤ risk ℓ P (listed i) ∧
      risk ℓ P (listed i) ≤ c.candidates[i].risk.bound.toReal := by
  have confirmed := a.limits i hi
  simp only [checkLimits, Bool.and_eq_true] at confirmed
  have mem := counts.mem i hi
  have affordable := Design.affordable_of_affords (ℝ := ℝ) a.design a.level
  exact ⟨(good.success mem).le_expect affordable (hℓ _ mem) (counts.losses i hi) confirmed.1.2,
    (good.loss mem).expect_le affordable (hℓ _ mem) (counts.losses i hi) confirmed.1.1⟩

/-- An anchor's lead over the selected candidate is below its limit, unless that is one. -/
theorem lead_lt (paired : c.paired) (hi : i < c.candidates.length)
    (anchor : listed i ∈ c.anchors (risk ℓ P) H) (other : listed c.selected ≠ listed i) :
    let lead := risk ℓ P (listed c.selected) - risk ℓ P (listed i)
    let limit : ℝ := c.candidates[i].lead.bound.toReal
    1 + lead ≤ 2 * limit ∧ (limit < 1 → 1 + lead < 2 * limit) := by
  have confirmed := a.limits i hi
  simp only [checkLimits, paired, Bool.and_eq_true, Bool.not_true, Bool.false_or] at confirmed
  have hf := hℓ _ (counts.mem _ a.listed)
  have hg := hℓ _ (counts.mem i hi)
  have below := (good.lead paired anchor (counts.mem _ a.listed) other).expect_lt
    (Design.affordable_of_affords a.design (a.pairLevel paired))
    (hf.difference hg) (counts.versus i hi) confirmed.2
  simp only [risk, ← expect_difference hf hg]
  algebra [below, ((hf.difference hg).expect_mem P).2]

/-- A candidate with this limit on its success is within the gap, if the intervals say so. -/
theorem sub_le_of_near {success : Limit} {R : ℝ} (h : near c w success)
    (lower : 1 - success.bound.toReal ≤ R) :
    risk ℓ P (listed c.selected) - R ≤ c.excessRisk.toReal := by
  simp only [near, ble_iff ℝ, toReal_add, toReal_ofNat] at h
  algebra [h, lower, (risk_mem a hℓ good counts a.listed).2, (ble_iff ℝ).1 a.selectedUpper]

/-- Intervals never rule out a best candidate. Unless it is beaten, it is a close contender. -/
theorem contender_of_isBest (hi : i < c.candidates.length) (best : c.IsBest (risk ℓ P) listed i)
    (unbeaten : ¬beaten c c.candidates[i]) :
    c.candidates[i].contender ∧ (c.candidates[i].isSelected ∨ close c w c.candidates[i]) := by
  have ⟨j, hj, bestUpper⟩ := a.bestUpper
  have stands : ¬outclassed w c.candidates[i] := by
    simp only [outclassed, Bool.not_eq_true', Bool.not_eq_false, ble_iff ℝ, toReal_add,
      toReal_ofNat]
    algebra [(risk_mem a hℓ good counts hi).1, best j hj, (risk_mem a hℓ good counts hj).2,
      (ble_iff ℝ).1 bestUpper]
  grind only [checkClaims, a.claims i hi]

/-- The selected candidate, or else the anchor, is a best candidate that is a close contender. -/
theorem exists_best_contender : ∃ b, ∃ _ : b < c.candidates.length,
    c.IsBest (risk ℓ P) listed b ∧ c.candidates[b].contender ∧
      risk ℓ P (listed c.selected) - risk ℓ P (listed b) ≤ c.excessRisk.toReal := by
  obtain ⟨b, hb, best, anchor⟩ := exists_anchor (P := P) counts (Nat.zero_lt_of_lt a.listed)
  by_cases same : listed c.selected = listed b
  · have best : c.IsBest (risk ℓ P) listed c.selected := fun j hj => same ▸ best j hj
    have stands := contender_of_isBest a hℓ good counts a.listed best (by simp [beaten, a.marked])
    exact ⟨_, a.listed, best, stands.1, by rw [sub_self]; exact toReal_nonneg _⟩
  have lead (paired : c.paired) := lead_lt a hℓ good counts paired hb anchor same
  have unbeaten : ¬beaten c c.candidates[b] := by
    simp only [beaten, Bool.and_eq_true, ble_iff ℝ, toReal_mul, toReal_ofNat]
    exact fun ⟨⟨paired, _⟩, behind⟩ => by algebra [(lead paired).2, behind, best _ a.listed]
  have ⟨contender, isClose⟩ := contender_of_isBest a hℓ good counts hb best unbeaten
  have isClose := isClose.resolve_left (a.unmarked b hb fun eq => same (eq ▸ rfl))
  refine ⟨b, hb, best, contender, ?_⟩
  simp only [close, Bool.or_eq_true, Bool.and_eq_true, ble_iff ℝ, toReal_mul, toReal_add,
    toReal_ofNat] at isClose
  obtain byIntervals | ⟨paired, small⟩ := isClose
  · exact sub_le_of_near a hℓ good counts byIntervals (risk_mem a hℓ good counts hb).1
  · algebra [(lead paired).1, small]

end GoodEvent

/-- **Soundness**: on the good event, an accepted certificate is true. -/
theorem holdsOn_of_check (accepted : check c w) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (good : c.Good P weight s ℓ H) : c.HoldsOn ℓ P H weight s := by
  intro listed counts
  have a := accepted_of_check accepted
  obtain ⟨b, hb, best, contender, gap⟩ := exists_best_contender a hℓ good counts
  exact {
    selection := select_of_checkSelection a.nonempty a.selection
    intervals := fun i hi => by
      have claims := a.claims i hi
      simp only [checkClaims, Bool.and_eq_true, ble_iff ℝ, toReal_add, toReal_ofNat] at claims
      algebra [claims.1, risk_mem a hℓ good counts hi]
    excess := fun i hi => le_trans (sub_le_sub (le_refl _) (best i hi)) gap
    unlisted := fun digest stated g hg described =>
      have ⟨confirmed, isNear⟩ := a.unlisted digest stated
      sub_le_of_near a hℓ good counts isNear
        ((good.success hg).le_expect (Design.affordable_of_affords a.design a.level) (hℓ g hg)
          described confirmed)
    contender := ⟨b, hb, best, contender⟩
    ties := fun unpaired i hi best =>
      (contender_of_isBest a hℓ good counts hi best (by simp [beaten, unpaired])).1 }

/-! ### The guarantee -/

/-- What checking a certificate establishes. For every law, and every class of at most `c.tried`
hypotheses with losses in `[0, 1]`, the plan's good event has probability at least `1 - δ`, and the
certificate holds on it. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ} {H : List ι},
    c.sampling.Draws Pr S weight P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
    let good (s : Fin m → Z) := c.toPlan.Good P weight s ℓ H
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧
      ∀ s, good s → c.HoldsOn ℓ P H weight s

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ H hS hℓ hHK
  exact ⟨Plan.atLeast_good hS (accepted_of_check accepted).valid hℓ hHK,
    fun _ => holdsOn_of_check accepted hℓ⟩

/-- What the certificate says, in the form that every kind shares. -/
def Certificate.statement (c : Certificate) : Statement ℝ Z ι where
  toDesign := c.toDesign
  tried := c.tried
  Good ℓ P H weight s := c.toPlan.Good P weight s ℓ H
  HoldsOn ℓ P H weight s := c.HoldsOn ℓ P H weight s

/-- An accepted certificate may share a `δ` with others. -/
theorem sound_of_check {Ω : Type w} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    (accepted : check c w) : (c.statement : Statement ℝ Z ι).Sound Pr :=
  guarantee_of_check accepted

end RiskProof.Selection
