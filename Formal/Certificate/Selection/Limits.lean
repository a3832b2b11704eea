import Formal.Certificate.Selection.Accepted
import Formal.Certificate.Selection.GoodEvent

/-!
# From limits to claims

If the limits of a certificate are true of the risks `R`, so are the claims that the checker draws
from them (`claims_of_limits`). Nothing here asks what the risks are, or how a limit was confirmed.
-/

namespace RiskProof.Selection

open Decimal

universe u

variable {ℝ : Type} [RealField ℝ] {c : Certificate} {w : Witness} {ι : Type u} {R : ι → ℝ}
  {H : List ι} {listed : Nat → ι} {i : Nat}

/-- The certificate lists members of `H`, and its limits are true of their risks. -/
structure Certificate.LimitsHold (c : Certificate) (R : ι → ℝ) (H : List ι) (listed : Nat → ι) :
    Prop where
  /-- Every listed candidate is among those tried. -/
  mem : ∀ i, i < c.candidates.length → listed i ∈ H
  /-- A complete certificate lists all that were tried. -/
  complete : c.complete → ∀ h ∈ H, ∃ i, i < c.candidates.length ∧ listed i = h
  /-- Every risk lies between its limits. -/
  risk_mem : ∀ i (_ : i < c.candidates.length), 1 - c.candidates[i].success.bound.toReal ≤
    R (listed i) ∧ R (listed i) ≤ c.candidates[i].risk.bound.toReal
  /-- An anchor's lead over the selected candidate is below its limit, unless that is one. -/
  lead_lt : c.paired → ∀ i (_ : i < c.candidates.length), listed i ∈ c.anchors R H →
    listed c.selected ≠ listed i →
      let lead := R (listed c.selected) - R (listed i)
      let limit : ℝ := c.candidates[i].lead.bound.toReal
      1 + lead ≤ 2 * limit ∧ (limit < 1 → 1 + lead < 2 * limit)

variable (hold : c.LimitsHold R H listed)
include hold

/-- Some best candidate of those listed is an anchor. -/
theorem exists_anchor (nonempty : 0 < c.candidates.length) :
    ∃ i, i < c.candidates.length ∧ c.IsBest R listed i ∧ listed i ∈ c.anchors R H := by
  obtain ⟨h, rest, rfl⟩ := List.exists_cons_of_ne_nil (List.ne_nil_of_mem (hold.mem 0 nonempty))
  unfold Plan.anchors
  cases complete : c.complete
  · let own (i : Nat) := R (listed i)
    have range := List.ne_nil_of_mem (List.mem_range.2 nonempty)
    have hi := List.mem_range.1 (List.minOn_mem (f := own) (h := range))
    exact ⟨_, hi, fun j hj => List.apply_minOn_le_of_mem (f := own) (List.mem_range.2 hj),
      hold.mem _ hi⟩
  · obtain ⟨i, hi, eq⟩ := hold.complete complete _
      (List.minOn_mem (f := R) (h := List.cons_ne_nil h rest))
    exact ⟨i, hi, fun j hj => eq ▸ List.apply_minOn_le_of_mem (hold.mem j hj),
      List.mem_singleton.2 eq⟩

variable (a : Follows c w)
include a

/-- A candidate with this limit on its success is within the gap, if the intervals say so. -/
theorem sub_le_of_near {success : Limit} {other : ℝ} (h : near c w success)
    (lower : 1 - success.bound.toReal ≤ other) :
    R (listed c.selected) - other ≤ c.excessRisk.toReal := by
  simp only [near, ble_iff ℝ, toReal_add, toReal_ofNat] at h
  algebra [h, lower, (hold.risk_mem _ a.listed).2, (ble_iff ℝ).1 a.selectedUpper]

/-- Intervals never rule out a best candidate. Unless it is beaten, it is a close contender. -/
theorem contender_of_isBest (hi : i < c.candidates.length) (best : c.IsBest R listed i)
    (unbeaten : ¬beaten c c.candidates[i]) :
    c.candidates[i].contender ∧ (c.candidates[i].isSelected ∨ close c w c.candidates[i]) := by
  have ⟨j, hj, bestUpper⟩ := a.bestUpper
  have stands : ¬outclassed w c.candidates[i] := by
    simp only [outclassed, Bool.not_eq_true', Bool.not_eq_false, ble_iff ℝ, toReal_add,
      toReal_ofNat]
    algebra [(hold.risk_mem i hi).1, best j hj, (hold.risk_mem j hj).2, (ble_iff ℝ).1 bestUpper]
  grind only [checkClaims, a.claims i hi]

/-- The selected candidate, or else the anchor, is a best candidate that is a close contender. -/
theorem exists_best_contender : ∃ b, ∃ _ : b < c.candidates.length,
    c.IsBest R listed b ∧ c.candidates[b].contender ∧
      R (listed c.selected) - R (listed b) ≤ c.excessRisk.toReal := by
  obtain ⟨b, hb, best, anchor⟩ := exists_anchor hold (Nat.zero_lt_of_lt a.listed)
  by_cases same : listed c.selected = listed b
  · have best : c.IsBest R listed c.selected := fun j hj => same ▸ best j hj
    have stands := contender_of_isBest hold a a.listed best (by simp [beaten, a.marked])
    exact ⟨_, a.listed, best, stands.1, by rw [sub_self]; exact toReal_nonneg _⟩
  have lead (paired : c.paired) := hold.lead_lt paired b hb anchor same
  have unbeaten : ¬beaten c c.candidates[b] := by
    simp only [beaten, Bool.and_eq_true, ble_iff ℝ, toReal_mul, toReal_ofNat]
    exact fun ⟨⟨paired, _⟩, behind⟩ => by algebra [(lead paired).2, behind, best _ a.listed]
  have ⟨contender, isClose⟩ := contender_of_isBest hold a hb best unbeaten
  have isClose := isClose.resolve_left (a.unmarked b hb fun eq => same (eq ▸ rfl))
  refine ⟨b, hb, best, contender, ?_⟩
  simp only [close, Bool.or_eq_true, Bool.and_eq_true, ble_iff ℝ, toReal_mul, toReal_add,
    toReal_ofNat] at isClose
  obtain byIntervals | ⟨paired, small⟩ := isClose
  · exact sub_le_of_near hold a byIntervals (hold.risk_mem b hb).1
  · algebra [(lead paired).1, small]

/-- True limits give true claims. -/
theorem claims_of_limits {has : Digest → ι → Prop}
    (unlisted : ∀ digest, c.unlisted = some digest → ∀ g ∈ H, has digest g →
      1 - w.unlisted.bound.toReal ≤ R g) : c.Claims R has H listed := by
  obtain ⟨b, hb, best, contender, gap⟩ := exists_best_contender hold a
  exact {
    selection := select_of_checkSelection a.nonempty a.selection
    intervals := fun i hi => by
      have claims := a.claims i hi
      simp only [checkClaims, Bool.and_eq_true, ble_iff ℝ, toReal_add, toReal_ofNat] at claims
      algebra [claims.1, hold.risk_mem i hi]
    excess := fun i hi => le_trans (sub_le_sub (le_refl _) (best i hi)) gap
    unlisted := fun digest stated g hg described =>
      sub_le_of_near hold a (a.unlisted digest stated).2 (unlisted digest stated g hg described)
    contender := ⟨b, hb, best, contender⟩
    ties := fun unpaired i hi best =>
      (contender_of_isBest hold a hi best (by simp [beaten, unpaired])).1 }

end RiskProof.Selection
