import Formal.Concentration.Duel.Bets
import Formal.Certificate.Arithmetic.FixedPointLemmas
import Formal.Certificate.Tests.Mean

/-!
# Soundness of the tests from the sum alone

`hoeffdingTest` and `klTest` accept only bounds that are `FarAbove` the mean in divergence. Those
have a small p-value, by Chernoff's bound for the duel.
-/

namespace RiskProof.FixedPoint

open Decimal

variable {ℝ : Type} [RealField ℝ] {level m : Nat} {L : ℝ} {total u : Decimal}

/-- The bound `u` is above the mean `q` of `m` values by `L` in divergence. -/
def FarAbove (m : Nat) (L q u : ℝ) : Prop := q ≤ u ∧ u < 1 ∧ L ≤ m * kl q u

/-- Such a bound has a p-value of at most `exp (-L)`. -/
theorem FarAbove.pValue_le {x : List ℝ} {u : ℝ}
    (h : FarAbove x.length L (total.toReal / x.length) u)
    (small : ∀ y ∈ x, 0 ≤ y ∧ y ≤ 1) (nonempty : 0 < x.length) (sum : x.sum ≤ total.toReal) :
    pValue x u ≤ exp (-L) :=
  le_trans (pValue_le_exp_kl small (by rwa [mul_comm, div_mul_natCast nonempty])
    (div_nonneg (toReal_nonneg _) (natCast_pos nonempty)) h.1 h.2.1)
    (exp_le_exp.2 (neg_le_neg h.2.2))

/-- By Pinsker's inequality, a bound that is far above the mean in distance is so in divergence. -/
theorem farAbove_of_le_sq {q u : ℝ} (hq : 0 ≤ q) (hqu : q < u) (hu : u < 1)
    (far : L ≤ m * (2 * (u - q) ^ 2)) : FarAbove m L q u :=
  have pinsker := two_mul_sq_le_kl hq (le_of_lt (Std.lt_trans hqu hu)) (lt_of_le_of_lt hq hqu) hu
  ⟨le_of_lt hqu, hu, le_trans far (mul_le_mul_of_nonneg_left pinsker natCast_nonneg)⟩

/-- Hoeffding's test is sound. -/
theorem farAbove_of_hoeffdingTest {level : Decimal} (h : hoeffdingTest level total m u) (hm : 0 < m)
    (hu : (u.toReal : ℝ) < 1) : FarAbove m (level.toReal : ℝ) (total.toReal / m) u.toReal := by
  simp only [hoeffdingTest, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, ble_iff ℝ,
    toReal_mul, toReal_natCast, toReal_ofNat] at h
  obtain ⟨apart, far⟩ := h
  have gap := (toReal_sub ℝ (m * u) total).resolve_right fun h => apart (le_of_eq h.1)
  rw [gap, toReal_mul, toReal_natCast] at apart far
  have m_pos : (0 : ℝ) < m := natCast_pos hm
  refine farAbove_of_le_sq (div_nonneg (toReal_nonneg total) m_pos)
    ((div_lt_iff m_pos).2 (by algebra [apart])) hu ?_
  exact (mul_le_mul_iff_left m_pos).1 (le_trans far (le_of_eq (by algebra [ne_of_gt m_pos])))

/-- Chernoff's test is sound. -/
theorem farAbove_of_klTest (h : klTest level total m u) (hm : 0 < m) (hL : L * unit ≤ level) :
    FarAbove m L (total.toReal / m) u.toReal := by
  unfold klTest at h
  notate at h
  obtain ⟨order, test⟩ := h
  have scale : 0 < 10 ^ total.places := Nat.pow_pos (by decide)
  have order := of_ordered order (Nat.mul_pos hm scale)
  have rate : (total.toReal / m : ℝ) = total.digits / (m * 10 ^ total.places : Nat) := by
    rw [toReal_eq_div, div_div_left, natCast_mul, mul_comm]
  refine ⟨?_, ?_, ?_⟩ <;> rw [u.toReal_eq_div]
  · exact rate ▸ order.rate_le
  · exact order.bias_lt_one
  · have far := le_trans (natCast_le.2 test) (divergence_le (ℝ := ℝ) order)
    rw [← rate, natCast_mul, natCast_mul] at far
    rw [← mul_le_mul_iff_right unit_pos]
    exact le_trans hL ((mul_le_mul_iff_right (natCast_pos scale)).1
      (le_trans far (le_of_eq (by algebra))))

end RiskProof.FixedPoint
