import Formal.Learning.SelectorLemmas
import Formal.Certificate.Selection.Checker
import Formal.Certificate.Selection.Claims

/-!
# What the checker has tested

`Accepted c w` takes the Boolean `check c w` apart into named facts. `Follows c w` has those that
draw the claims from the limits, whatever confirms these. The test of the selection is sound
whatever the sample (`select_of_checkSelection`), so it stands here too.
-/

namespace RiskProof.Selection

open Decimal

variable {ℝ : Type} [RealField ℝ] {c : Certificate} {w : Witness}

/-- The tests that draw a certificate's claims from its limits. -/
structure Follows (c : Certificate) (w : Witness) : Prop where
  /-- The plan is valid. -/
  valid : c.valid
  /-- There is an example. -/
  nonempty : 0 < c.examples
  /-- The level of the intervals is high enough. -/
  level : c.affords c.intervalShares w.level
  /-- So is that of the comparisons. -/
  pairLevel : c.paired → c.affords c.pairShares w.pairLevel
  /-- Some candidate's limit is the best upper bound. -/
  bestUpper : ∃ i, ∃ _ : i < c.candidates.length, c.candidates[i].risk.bound ≤? w.bestUpper
  /-- The selection is right. -/
  selection : checkSelection c w
  /-- The selected candidate is listed. -/
  listed : c.selected < c.candidates.length
  /-- It is marked as selected. -/
  marked : c.candidates[c.selected].isSelected
  /-- No other candidate is. -/
  unmarked : ∀ i (_ : i < c.candidates.length), i ≠ c.selected → ¬c.candidates[i].isSelected
  /-- The witness bounds its limit. -/
  selectedUpper : c.candidates[c.selected].risk.bound ≤? w.selectedUpper
  /-- The gap covers the unlisted candidates. -/
  unlisted : ∀ digest, c.unlisted = some digest →
    c.confirms w.level digest.mirror w.unlisted ∧ near c w w.unlisted
  /-- Every claim follows from the limits. -/
  claims : ∀ i (_ : i < c.candidates.length), checkClaims c w c.candidates[i]

/-- The tests that an accepted certificate has passed. -/
structure Accepted (c : Certificate) (w : Witness) : Prop extends Follows c w where
  /-- Every limit follows from its digest. -/
  limits : ∀ i (_ : i < c.candidates.length), checkLimits c w c.candidates[i]

/-- What `checkHeader` and `checkClaims` say. -/
theorem follows_of_check (h : checkHeader c w) (each : ∀ x ∈ c.candidates, checkClaims c w x) :
    Follows c w := by
  simp only [checkHeader, checkSelected, Bool.and_eq_true, Bool.or_eq_true, List.any_eq_true,
    Option.any_eq_true, Option.all_eq_true, List.getElem?_eq_some_iff, and_assoc] at h
  obtain ⟨valid, nonempty, -, level, pairLevel, ⟨_, mem, bestUpper⟩, selection, unique,
    ⟨_, ⟨listed, rfl⟩, marked, selectedUpper, -⟩, unlisted⟩ := h
  obtain ⟨best, hbest, rfl⟩ := List.getElem_of_mem mem
  exact {
    valid, level, selectedUpper, selection, listed, marked, unlisted
    nonempty := of_decide_eq_true nonempty
    bestUpper := ⟨best, hbest, bestUpper⟩
    pairLevel := fun paired => by simpa [paired] using pairLevel
    unmarked := fun i hi ne => List.any_eq_false.1 (Bool.not_eq_true' _ ▸ unique) _
      (List.mem_eraseIdx_iff_getElem.2 ⟨i, hi, ne, rfl⟩)
    claims := fun i hi => each _ (List.getElem_mem hi) }

/-- What `check` says. -/
theorem accepted_of_check (h : check c w) : Accepted c w := by
  simp only [check, checkCandidate, Bool.and_eq_true, List.all_eq_true] at h
  exact ⟨follows_of_check h.1 fun x mem => (h.2 x mem).1.2,
    fun i hi => (h.2 _ (List.getElem_mem hi)).2⟩

/-- The design of such a certificate is valid. -/
theorem Follows.design (a : Follows c w) : c.toDesign.valid := by
  grind only [Plan.valid, a.valid]

/-- Some candidate has the fewest errors that the witness names. -/
theorem exists_le_fewest (h : checkSelection c w) : ∃ i, ∃ _ : i < c.candidates.length,
    (c.candidates[i].errors.toReal : ℝ) ≤ w.fewest.toReal := by
  simp only [checkSelection, Bool.and_eq_true, List.any_eq_true, ble_iff ℝ] at h
  obtain ⟨_, mem, fewest⟩ := h.1.1
  obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem mem
  exact ⟨i, hi, fewest⟩

/-- The reported error rate of a listed candidate. -/
theorem rate_eq {i : Nat} (hi : i < c.candidates.length) :
    (c.rate i : ℝ) = c.candidates[i].errors.toReal / c.examples := by
  simp [Certificate.rate, hi]

/-- The fewest errors give the least rate. -/
theorem minOver_rate (hm : 0 < c.examples) (h : checkSelection c w)
    (nonempty : List.range c.candidates.length ≠ []) :
    minOver c.rate _ nonempty = (w.fewest.toReal / c.examples : ℝ) := by
  obtain ⟨best, hbest, attained⟩ := exists_le_fewest (ℝ := ℝ) h
  simp only [checkSelection, Bool.and_eq_true, List.all_eq_true, ble_iff ℝ] at h
  have least (i : Nat) (hi : i < c.candidates.length) := h.1.2 _ (List.getElem_mem hi)
  rw [le_antisymm (least best hbest) attained, ← rate_eq]
  refine minOver_eq (List.mem_range.2 hbest) fun i hi => ?_
  rw [rate_eq hbest, rate_eq (List.mem_range.1 hi), div_le_div_iff_right (natCast_pos hm)]
  exact le_trans attained (least ..)

/-- The tests on totals pick what the selector picks on rates. -/
theorem select_of_checkSelection (hm : 0 < c.examples) (h : checkSelection c w) : ∃ nonempty,
    select c.rate (c.eta.toReal : ℝ) (List.range c.candidates.length) nonempty = c.selected := by
  have least := minOver_rate (ℝ := ℝ) hm h
  simp only [checkSelection, Bool.and_eq_true, beq_iff_eq, List.findIdx?_eq_some_iff_getElem,
    ble_iff ℝ, toReal_add, toReal_mul, toReal_natCast] at h
  obtain ⟨-, listed, accepted, first⟩ := h
  have test (i : Nat) (hi : i < c.candidates.length) :
      (c.rate i : ℝ) ≤ w.fewest.toReal / c.examples + c.eta.toReal ↔
        (c.candidates[i].errors.toReal : ℝ) ≤ w.fewest.toReal + c.examples * c.eta.toReal := by
    rw [rate_eq hi, div_le_iff (natCast_pos hm), right_distrib, div_mul_natCast hm, mul_comm]
  refine ⟨List.ne_nil_of_mem (List.mem_range.2 listed), Option.some.inj ?_⟩
  rw [← find?_eq_select (toReal_nonneg _), least, List.find?_range_eq_some]
  exact ⟨decide_eq_true ((test _ listed).2 accepted), List.mem_range.2 listed, fun j hj => by
    simpa using mt (test j (Nat.lt_trans hj listed)).1 (first j hj)⟩

end RiskProof.Selection
