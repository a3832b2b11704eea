import Formal.Certificate.BinomialTest
import Formal.Certificate.Checker
import Formal.Certificate.GoodEvent

/-!
# Soundness of the tests of one candidate

On the good event, each test that the checker makes of a candidate is a true statement about risks.
-/

namespace RiskProof.Checker

open Decimal FixedPoint

universe v

variable {ℝ : Type} [RealField ℝ] {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z}
  {c : Certificate} {w : Witness} {x : Candidate} {s : Fin c.examples → Z} {f g : Z → ℝ}
  {total t u level : Decimal}

/-- What `checkLevel` says. -/
theorem of_checkLevel {n : Nat} (h : checkLevel c level n) (valid : c.valid) (hn : 0 < n) :
    (0 : ℝ) < c.share n ∧ -log (c.share n : ℝ) ≤ level.toReal := by
  have hδ := (Plan.of_valid ℝ valid).delta_pos
  rw [checkLevel, ble_iff ℝ, toReal_mul, toReal_natCast, ← div_le_iff hδ] at h
  rw [Plan.share, neg_log_div hδ (natCast_pos hn), log_le_iff (div_pos (natCast_pos hn) hδ)]
  exact ⟨Plan.share_pos valid hn, le_trans h (toReal_expDown_le ..)⟩

/-- The binomial test at a checked level. -/
theorem atMost_le_share {n depth k m a b : Nat} (h : binomialTest (up level) depth k m a b)
    (checked : checkLevel c level n) (valid : c.valid) (hn : 0 < n) :
    atMost k m (a / b : ℝ) ≤ c.share n := by
  have ⟨pos, le⟩ := of_checkLevel (ℝ := ℝ) checked valid hn
  simpa only [neg_neg, exp_log pos] using
    atMost_le_of_binomialTest h (le_up le)

section Intervals

variable (valid : c.valid) (checked : checkLevel c w.level c.intervalShares) (hf : c.Admits f)
include valid checked hf

/-- `below` is sound. -/
theorem lt_of_below (h : below c w total u) (good : c.Plausible P s f)
    (counted : ∑ i, f (s i) ≤ total.toReal) : expect P f < u.toReal := by
  have ⟨hm, hK, _, _, _⟩ := Plan.of_valid ℝ valid
  have shares := Plan.intervalShares_pos hK
  have le := (of_checkLevel (ℝ := ℝ) checked valid shares).2
  have top := (hf.unit.expect_mem P).2
  have chernoff {L : ℝ} (good : ¬TooLow c.examples L margin.toReal (mean (f <| s ·)) (expect P f))
      (far : FarAbove c.examples L (total.toReal / c.examples) u.toReal) : expect P f < u.toReal :=
    lt_of_not_tooLow good top (hf.unit.mean_mem hm s).1
      ((div_le_div_iff_right (natCast_pos hm)).2 counted) far.1 far.2.1 far.2.2.1 far.2.2.2
  unfold below at h
  unfold Plan.Plausible at good
  cases kind : c.intervals <;> simp only [kind] at h good
  · exact chernoff good (farAbove_of_hoeffdingTest h hm le)
  · exact chernoff good (farAbove_of_klTest h hm (le_up le))
  · refine lt_of_atMost_le good top ?_ (toReal_nonneg u)
      (u.toReal_eq_div (ℝ := ℝ) ▸ atMost_le_share h checked valid shares)
    have scale : 0 < 10 ^ total.places := Nat.pow_pos (by decide)
    rw [Nat.le_div_iff_mul_le scale, ← natCast_le (ℝ := ℝ), natCast_mul,
      ← le_div_iff (natCast_pos scale), ← toReal_eq_div, natCast_count]
    simpa only [← hf.eq_indicator kind] using counted

/-- `isUpper` is sound. -/
theorem le_of_isUpper (h : isUpper c w total u) (good : c.Plausible P s f)
    (counted : ∑ i, f (s i) ≤ total.toReal) : expect P f ≤ u.toReal := by
  rw [isUpper, Bool.or_eq_true, ble_iff ℝ, toReal_ofNat] at h
  exact h.elim (le_trans (hf.unit.expect_mem P).2) fun h =>
    le_of_lt (lt_of_below valid checked hf h good counted)

/-- `above` is sound. -/
theorem lt_of_above (h : above c w x t) (good : c.Plausible P s fun z => 1 - f z)
    (counted : x.errorsAtLeast.toReal ≤ ∑ i, f (s i)) : t.toReal < expect P f := by
  have successes : ∑ i, (1 - f (s i)) ≤ (c.examples - x.errorsAtLeast : Decimal).toReal := by
    rw [sum_one_sub]
    algebra [toReal_sub ℝ c.examples x.errorsAtLeast, toReal_natCast (ℝ := ℝ) c.examples, counted]
  have rate := lt_of_below valid checked hf.one_sub h good successes
  rw [expect_one_sub P hf.unit.bounded] at rate
  have bound := toReal_sub ℝ 1 t
  rw [toReal_ofNat] at bound
  algebra [rate, bound, (hf.unit.expect_mem P).2]

/-- The lower end of a checked interval holds for anything with that many errors. -/
theorem lower_le_of_checkInterval (h : checkInterval c w x)
    (good : c.Plausible P s fun z => 1 - f z) (counted : x.errorsAtLeast.toReal ≤ ∑ i, f (s i)) :
    x.lower.toReal ≤ expect P f := by
  rw [checkInterval, Bool.and_eq_true, Bool.or_eq_true, ble_iff ℝ, toReal_ofNat] at h
  exact h.1.elim (le_trans · (hf.unit.expect_mem P).1) fun h =>
    le_of_lt (lt_of_above valid checked hf h good counted)

/-- `close` is sound, if `closeInPairs` is. -/
theorem sub_le_of_close {R : ℝ} (h : close c w x) (interval : checkInterval c w x)
    (good : c.Plausible P s fun z => 1 - f z) (counted : x.errorsAtLeast.toReal ≤ ∑ i, f (s i))
    (selected : R ≤ w.selectedUpper.toReal)
    (pairs : closeInPairs c w x → R - expect P f ≤ c.excessRisk.toReal) :
    R - expect P f ≤ c.excessRisk.toReal := by
  simp only [close, Bool.or_eq_true, ble_iff ℝ, toReal_add] at h
  obtain (near | paired) | tested := h
  · algebra [lower_le_of_checkInterval valid checked hf interval good counted, near, selected]
  · exact pairs paired
  · algebra [lt_of_above valid checked hf tested good counted, selected,
      toReal_sub ℝ w.selectedUpper c.excessRisk]

/-- `ruledOut` is sound, unless it relies on `beaten`. -/
theorem lt_of_ruledOut (h : ruledOut c w x) (unbeaten : ¬beaten c w x)
    (interval : checkInterval c w x) (good : c.Plausible P s fun z => 1 - f z)
    (counted : x.errorsAtLeast.toReal ≤ ∑ i, f (s i)) : w.bestUpper.toReal < expect P f := by
  simp only [ruledOut, Bool.or_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, ble_iff ℝ,
    Std.not_le] at h
  obtain (apart | paired) | tested := h
  · exact lt_of_lt_of_le apart (lower_le_of_checkInterval valid checked hf interval good counted)
  · exact absurd paired unbeaten
  · exact lt_of_above valid checked hf tested good counted

end Intervals

/-! ### Comparisons -/

variable (valid : c.valid) (checked : checkLevel c w.pairLevel c.pairShares) (paired : c.paired)
  (hf : c.Admits f) (hg : c.Admits g) (good : c.Comparable P s f g)
  (first : ∑ i, f (s i) ≤ w.selectedErrors.toReal) (second : x.errorsAtLeast.toReal ≤ ∑ i, g (s i))
include valid checked paired hf hg good first second

/-- The test of wealth at a checked level. -/
theorem sub_lt_of_wealthTest {squares cubes fourths : Decimal} {a b : Nat}
    (h : wealthTest (up w.pairLevel) c.examples (powerSums w x squares cubes fourths) a b)
    (kind : c.intervals = .kl) (hb : 0 < b)
    (sums : (Comparison.moments squares cubes fourths).Describes f g s) :
    expect P f - expect P g < a / b := by
  have ⟨pos, le⟩ := of_checkLevel (ℝ := ℝ) checked valid
    (Plan.pairShares_pos ((Plan.of_valid ℝ valid).several paired))
  simp only [Plan.Comparable, kind] at good
  refine good _ ?_
  rw [← exp_log pos, ← exp_neg]
  exact le_wealth_of_wealthTest h (by decide) (by decide) hb
    ⟨le_up first, down_le second, le_up sums.1, le_up sums.2.1, le_up sums.2.2⟩
    (fun _ => ⟨(hf.unit.sub hg.unit).lower _, (hf.unit.sub hg.unit).upper _⟩) (le_up le)

variable (versus : x.versus.Describes f g s)
include versus

/-- `beaten` is sound. -/
theorem sub_neg_of_beaten (h : beaten c w x) : expect P f - expect P g < 0 := by
  have shares := Plan.pairShares_pos ((Plan.of_valid ℝ valid).several paired)
  rw [beaten, paired, Bool.true_and] at h
  split at h
  next kind counts =>
    rw [counts] at versus
    simp only [Plan.Comparable, kind, versus.1, versus.2] at good
    simpa only [← ofNat_eq_natCast] using good.neg (by
      rw [ofNat_eq_natCast 1, ofNat_eq_natCast 2]; exact atMost_le_share h checked valid shares)
  next kind sums =>
    simpa only [natCast_zero, div_eq_mul_inv, zero_mul] using sub_lt_of_wealthTest valid checked
      paired hf hg good first second h kind Nat.one_pos (sums ▸ versus)
  next => contradiction

/-- `closeInPairs` is sound. -/
theorem sub_le_of_closeInPairs (h : closeInPairs c w x) :
    expect P f - expect P g ≤ c.excessRisk.toReal := by
  have shares := Plan.pairShares_pos ((Plan.of_valid ℝ valid).several paired)
  simp only [closeInPairs, paired, Bool.true_and] at h
  split at h
  next better worse rate kind counts =>
    rw [counts] at versus
    simp only [Plan.Comparable, kind, versus.1, versus.2] at good
    simp only [Bool.and_eq_true, Bool.or_eq_true, ble_iff ℝ, toReal_ofNat] at h
    have often : IsUpperLimit (c.share c.pairShares : ℝ) (better + worse) c.examples rate.toReal :=
      h.1.imp_right fun h =>
        ⟨toReal_nonneg _, rate.toReal_eq_div (ℝ := ℝ) ▸ atMost_le_share h checked valid shares⟩
    refine good.le_of_atMost_le often (toReal_nonneg _) fun large => ?_
    rw [← shift_add_div (lt_of_le_of_lt (toReal_nonneg _) large)]
    exact atMost_le_share (h.2.resolve_left (Std.not_le.2 large)) checked valid shares
  next kind sums =>
    rw [toReal_eq_div]
    exact le_of_lt (sub_lt_of_wealthTest valid checked paired hf hg good first second h kind
      (Nat.pow_pos (by decide)) (sums ▸ versus))
  next => contradiction

end RiskProof.Checker
