import Formal.Certificate.FixedPointLemmas
import Formal.Certificate.Tests

/-!
# Soundness of the tests of a mean

`hoeffdingTest` and `klTest` accept only bounds that are `FarAbove` the mean in divergence. That is
what `lt_of_not_tooLow` needs to conclude that they bound the expectation.
-/

namespace RiskProof.FixedPoint

open Decimal

variable {ℝ : Type} [RealField ℝ] {level m : Nat} {L : ℝ} {total u : Decimal}

/-- `u` is far enough above the mean `q` to bound its expectation: see `lt_of_not_tooLow`. -/
def FarAbove (m : Nat) (L q u : ℝ) : Prop :=
  q ≤ u ∧ 0 < u ∧ u ≤ 1 - margin.toReal ∧ L ≤ m * kl q u

/-- The margin is positive. -/
theorem margin_pos : (0 : ℝ) < margin.toReal := by
  simpa only [toReal_ofNat, Std.not_le] using mt (ble_iff ℝ (x := margin) (y := 0)).2 (by decide)

/-- What `leavesMargin` says. -/
theorem of_leavesMargin (h : leavesMargin u) : (u.toReal : ℝ) ≤ 1 - margin.toReal := by
  have small := mt (ble_iff ℝ (x := 1) (y := margin)).2 (by decide)
  rw [leavesMargin, ble_iff ℝ] at h
  rwa [(toReal_sub ℝ 1 margin).resolve_right fun h => small h.2, toReal_ofNat] at h

/-- By Pinsker's inequality, a bound that is far above the mean in distance is so in divergence. -/
theorem farAbove_of_le_sq {q u : ℝ} (hq : 0 ≤ q) (hqu : q < u) (room : u ≤ 1 - margin.toReal)
    (far : L ≤ m * (2 * (u - q) ^ 2)) : FarAbove m L q u :=
  have hu₀ := lt_of_le_of_lt hq hqu
  have hu₁ : u < 1 := by algebra [room, margin_pos (ℝ := ℝ)]
  have pinsker := two_mul_sq_le_kl hq (le_of_lt (Std.lt_trans hqu hu₁)) hu₀ hu₁
  ⟨le_of_lt hqu, hu₀, room, le_trans far (mul_le_mul_of_nonneg_left pinsker natCast_nonneg)⟩

/-- Hoeffding's test is sound. -/
theorem farAbove_of_hoeffdingTest {level : Decimal} (h : hoeffdingTest level total m u) (hm : 0 < m)
    (hL : L ≤ level.toReal) : FarAbove m L (total.toReal / m) u.toReal := by
  simp only [hoeffdingTest, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, ble_iff ℝ,
    toReal_mul, toReal_natCast, toReal_ofNat] at h
  obtain ⟨⟨room, apart⟩, far⟩ := h
  have gap := (toReal_sub ℝ (m * u) total).resolve_right fun h => apart (le_of_eq h.1)
  rw [gap, toReal_mul, toReal_natCast] at apart far
  have m_pos : (0 : ℝ) < m := natCast_pos hm
  refine farAbove_of_le_sq (div_nonneg (toReal_nonneg total) m_pos)
    ((div_lt_iff m_pos).2 (by algebra [apart])) (of_leavesMargin room) (le_trans hL ?_)
  exact (mul_le_mul_iff_left m_pos).1 (le_trans far (le_of_eq (by algebra [ne_of_gt m_pos])))

/-- Chernoff's test is sound. -/
theorem farAbove_of_klTest (h : klTest level total m u) (hm : 0 < m) (hL : L * unit ≤ level) :
    FarAbove m L (total.toReal / m) u.toReal := by
  unfold klTest at h
  notate at h
  obtain ⟨⟨room, order⟩, test⟩ := h
  have scale : 0 < 10 ^ total.places := Nat.pow_pos (by decide)
  have order := of_ordered order (Nat.mul_pos hm scale)
  have rate : (total.toReal / m : ℝ) = total.digits / (m * 10 ^ total.places : Nat) := by
    rw [toReal_eq_div, div_div_left, natCast_mul, mul_comm]
  refine ⟨?_, ?_, of_leavesMargin room, ?_⟩ <;> rw [u.toReal_eq_div]
  · exact rate ▸ order.rate_le
  · exact order.bias_pos
  · have far := le_trans (natCast_le.2 test) (divergence_le (ℝ := ℝ) order)
    rw [← rate, natCast_mul, natCast_mul] at far
    rw [← mul_le_mul_iff_right unit_pos]
    exact le_trans hL ((mul_le_mul_iff_right (natCast_pos scale)).1
      (le_trans far (le_of_eq (by algebra))))

end RiskProof.FixedPoint
