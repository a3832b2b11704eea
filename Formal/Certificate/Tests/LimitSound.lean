import Formal.Certificate.Tests.BlockSound
import Formal.Certificate.Tests.ExactSound
import Formal.Certificate.Tests.Limit
import Formal.Certificate.Tests.MeanSound
import Formal.Certificate.Tests.WorstCaseSound

/-!
# Every test bounds the p-value

Whichever test passes, on whichever summary of the sample, Gaffke's p-value is at most
`exp (-level)` (`Test.pValue_le`).
-/

namespace RiskProof

open Decimal FixedPoint

variable {ℝ : Type} [RealField ℝ] {x : List ℝ} {summary : Summary} {u stake : Decimal} {L : ℝ}

/-- The test of a coin is sound. -/
theorem atMost_le_of_coinTest {level depth k n : Nat} (h : coinTest level depth k n u)
    (hL : L * unit ≤ level) : atMost k n u.toReal ≤ exp (-L) :=
  u.toReal_eq_div (ℝ := ℝ) ▸ atMost_le_of_binomialTest h hL

/-- The test by two limits is sound: each spends half. -/
theorem pValue_le_of_twoLimitsTest {level depth ones halves zeros : Nat} {rate : Decimal}
    (h : twoLimitsTest level depth ones halves zeros rate u) (hu : (u.toReal : ℝ) < 1)
    (hL : L * unit ≤ level) : pValue (ternary ones halves zeros) u.toReal ≤ exp (-L) := by
  have halved : (L + log 2) * unit ≤ (level + logUp 2 1 : Nat) := by
    have two := (log_mem (ℝ := ℝ) (a := 2) (b := 1) (by decide) (by decide)).2
    rw [natCast_one, log_one, ← ofNat_eq_natCast 2] at two
    rw [natCast_add]
    algebra [two, hL]
  have whole : exp (-(L + log 2)) + exp (-(L + log 2)) = exp (-L) := by
    rw [neg_add, exp_add, exp_neg (log 2), exp_log (by algebra)]
    algebra
  simp only [twoLimitsTest, Bool.and_eq_true, Bool.or_eq_true, ble_iff ℝ] at h
  obtain ⟨⟨half, often⟩, larger⟩ := h
  have ε_eq := toReal_sub_of_le half
  rw [toReal_mul, toReal_ofNat, toReal_ofNat] at ε_eq
  generalize 2 * u - 1 = ε at larger ε_eq
  have often :
      IsUpperLimit (exp (-(L + log 2))) (ones + zeros) (ones + zeros + halves) rate.toReal :=
    often.imp (toReal_ofNat (ℝ := ℝ) 1 ▸ ·) fun h =>
      ⟨toReal_nonneg _, atMost_le_of_coinTest h halved⟩
  rw [← whole]
  by_cases rare : (rate.toReal : ℝ) ≤ ε.toReal
  · exact pValue_le_of_limits (exp_nonneg _) often (.inl (le_refl 1)) (by algebra)
      (by algebra [rare, ε_eq]) hu
  have pos : (0 : ℝ) < rate.toReal := by algebra [rare, toReal_nonneg (ℝ := ℝ) ε]
  have ratio := div_nonneg (toReal_nonneg ε) pos
  have tail := atMost_le_of_binomialTest (larger.resolve_left rare) halved
  rw [shift_add_div pos] at tail
  exact pValue_le_of_limits (exp_nonneg _) often (.inr ⟨by algebra [ratio], tail⟩)
    (by algebra [ratio]) (le_of_eq (by algebra [ne_of_gt pos, ε_eq])) hu

/-- What `isStake` says. -/
theorem isStake_iff : isStake stake ↔ 0 < stake.digits ∧ stake.digits < 10 ^ stake.places := by
  simp only [isStake, Bool.and_eq_true, Nat.blt_eq]

/-- A stake lies strictly between zero and one. -/
theorem toReal_mem_of_isStake (h : isStake stake) :
    (0 : ℝ) < stake.toReal ∧ (stake.toReal : ℝ) < 1 := by
  have ⟨pos, small⟩ := isStake_iff.1 h
  rw [toReal_eq_div]
  exact ⟨div_pos (natCast_pos pos) (natCast_pos (Nat.zero_lt_of_lt small)),
    natCast_div_lt_one small⟩

/-- Whichever test passes, the p-value is at most `exp (-level)`. -/
theorem Test.pValue_le {test : Test} {level : Decimal} (h : test.passes level x.length u summary)
    (described : summary.Describes x) (small : ∀ y ∈ x, 0 ≤ y ∧ y ≤ 1) (nonempty : 0 < x.length)
    (hu : (u.toReal : ℝ) < 1) : pValue x u.toReal ≤ exp (-level.toReal) := by
  have hL : (level.toReal : ℝ) * unit ≤ up level := le_up (le_refl _)
  have top (y : ℝ) (hy : y ∈ x) := (small y hy).2
  have ⟨scale_pos, binned⟩ := described.asBins small
  have prices {stake : Decimal} (h : isStake stake) :=
    prices_odds scale_pos (isStake_iff.1 h).1 (isStake_iff.1 h).2 hu
  unfold passes at h
  split at h <;> try rw [Bool.and_eq_true] at h
  · -- Hoeffding's test
    exact (farAbove_of_hoeffdingTest h nonempty hu).pValue_le small nonempty described.sum_le
  · -- Chernoff's
    exact (farAbove_of_klTest h nonempty hL).pValue_le small nonempty described.sum_le
  · -- The binomial tail of zeros and ones
    have ⟨binary, _, few⟩ := described
    calc pValue x u.toReal ≤ atMost _ x.length u.toReal :=
          pValue_le_atMost binary (by algebra [few]) (toReal_nonneg u) (le_of_lt hu)
      _ ≤ exp (-level.toReal) := atMost_le_of_coinTest h hL
  · -- The sign test
    simp only [ble_iff ℝ, toReal_mul, toReal_ofNat] at h
    have ⟨half, tail⟩ := h
    calc pValue x u.toReal = pValue (ternary ..) u.toReal := pValue_perm described
      _ ≤ atMost _ _ u.toReal := pValue_ternary_le (by algebra [half]) (le_of_lt hu)
      _ ≤ exp (-level.toReal) := atMost_le_of_coinTest tail hL
  · -- Two binomial tails
    exact pValue_perm described ▸ pValue_le_of_twoLimitsTest h hu hL
  · -- The p-value itself
    rw [pValue_perm described, toReal_eq_div u]
    exact pValue_le_of_exactTest h (digits_lt_of_toReal_lt_one hu) hL
  · -- A bet, from moments
    have ⟨pos, below⟩ := toReal_mem_of_isStake (ℝ := ℝ) h.1
    exact pValue_le_of_momentTest h.2 described pos below hu small
  · -- A bet, from a histogram
    exact (prices h.1).pValue_le_of_betTest h.2 binned hL hu top
  · -- A bet with two blocks
    exact (prices h.1).pValue_le_of_blockTest h.2 binned hL top
  · -- The worst sample that fits a histogram
    exact pValue_le_of_worstCaseTest h binned scale_pos hu hL
  · contradiction

end RiskProof
