import Formal.Certificate.Tests.Describes
import Formal.Certificate.Tests.Exact

/-!
# Soundness of the exact test

All the arithmetic of `outlasting` is sums and products of nonnegative numbers. So if every step
rounds one way, the result is on that side of the true value (`rounds_outlasting`).
-/

namespace RiskProof.FixedPoint

variable {ℝ : Type} [RealField ℝ] {up : Bool} {a b k n z x y one level : Nat} {X Y L : ℝ}

/-- `x` is `X` rounded up, or else down. -/
def Rounds (up : Bool) (x : Nat) (X : ℝ) : Prop := 0 ≤ X ∧ bif up then X ≤ x else x ≤ X

namespace Rounds

/-- A whole number needs no rounding. -/
theorem refl (x : Nat) : Rounds up x (x : ℝ) := ⟨natCast_nonneg, by cases up <;> exact le_refl _⟩

/-- The real number may be rewritten. -/
theorem congr (h : Rounds up x X) (same : X = Y) : Rounds up x Y := same ▸ h

/-- Sums keep the direction. -/
theorem add (hx : Rounds up x X) (hy : Rounds up y Y) : Rounds up (x + y) (X + Y) :=
  ⟨add_nonneg hx.1 hy.1, by rw [natCast_add]; cases up <;> exact add_le_add hx.2 hy.2⟩

/-- So do products. -/
theorem mul (hx : Rounds up x X) (hy : Rounds up y Y) : Rounds up (x * y) (X * Y) := by
  refine ⟨mul_nonneg hx.1 hy.1, ?_⟩
  rw [natCast_mul]
  cases up
  · exact mul_le_mul hx.2 hy.2 natCast_nonneg natCast_nonneg
  · exact mul_le_mul hx.2 hy.2 hx.1 hy.1

/-- So does `scaleBy`. -/
theorem scale (hx : Rounds up x X) (a : Nat) (hb : 0 < b) :
    Rounds up (scaleBy up a b x) (a / b * X) := by
  refine ⟨mul_nonneg (div_nonneg natCast_nonneg (natCast_pos hb)) hx.1, ?_⟩
  cases up
  · exact scaleDown_le hb hx.2
  · exact le_scaleUp hb hx.2

/-- A product in fixed point. -/
theorem fixed (hx : Rounds up x (one * X)) (hy : Rounds up y (one * Y)) (pos : 0 < one) :
    Rounds up (scaleBy up 1 one (x * y)) (one * (X * Y)) :=
  ((hx.mul hy).scale 1 pos).congr
    (by rw [natCast_one]; algebra [ne_of_gt (natCast_pos (ℝ := ℝ) pos)])

end Rounds

/-- `strict` changes only the order of evaluation. -/
theorem strict_eq (n : Nat) (next : Nat → Nat) : strict n next = next n := by cases n <;> rfl

/-- `power` rounds the right way. -/
theorem rounds_power (pos : 0 < one) (hb : 0 < b) (squarings k : Nat) :
    Rounds up (power up one a b squarings k) (one * (a / b : ℝ) ^ k) := by
  induction squarings generalizing k with
  | zero =>
    exact ((Rounds.refl one).scale (a ^ k) (Nat.pow_pos hb)).congr
      (by rw [natCast_pow, natCast_pow, div_pow, mul_comm])
  | succ squarings ih =>
    rw [power, strict_eq]
    refine (((ih (k / 2)).fixed (ih (k / 2)) pos).scale (a ^ (k % 2))
      (Nat.pow_pos (n := k % 2) hb)).congr ?_
    rw [natCast_pow, natCast_pow, ← div_pow, mul_comm, mul_assoc, ← pow_add, ← pow_add,
      show k / 2 + k / 2 + k % 2 = k by omega]

/-- The ratio of two successive terms of a negative binomial law. -/
private theorem ratio_eq (hb : 0 < b) (hab : a ≤ b) (k i : Nat) :
    (((k + i) * (b - a) : Nat) / ((i + 1) * b : Nat) : ℝ) = (k + i) * (1 - a / b) / (i + 1) := by
  rw [one_sub_natCast_div hb hab, natCast_mul, natCast_mul, natCast_add, natCast_succ,
    ← div_div_left]
  algebra

/-- The invariant of Horner's rule. The loop holds its numbers multiplied by `c (a / b) ^ k`. -/
theorem rounds_horner (hb : 0 < b) (hab : 2 * a ≤ b) {c T : ℝ} (i j : Nat) {term tail total : Nat} :
    let weight := c * (a / b) ^ k
    let G (left : Nat) := ∑ (t : Fin left), negBinomial ((2 * a : Nat) / b : ℝ) z t
    Rounds up term (weight * negBinomial ((2 * a : Nat) / b : ℝ) z j) →
    Rounds up tail (weight * G j) →
    Rounds up total (weight * T) → Rounds up (horner up k z a b i j term tail total)
      (c * (∑ (t : Fin i), negBinomial (a / b : ℝ) k t * G (j + i - t) +
        negBinomial (a / b : ℝ) k i * T)) := by
  intro weight G hterm htail htotal
  induction i generalizing j term tail total T with
  | zero => exact htotal.congr (by simp only [sum, negBinomial, weight]; algebra)
  | succ i ih =>
    have next : Rounds up (tail + term) (weight * G (j + 1)) :=
      (htail.add hterm).congr (by simp only [G, sum_last, left_distrib])
    have outer := next.add (htotal.scale ((k + i) * (b - a)) (Nat.mul_pos i.succ_pos hb))
    have inner := hterm.scale ((z + j) * (b - 2 * a)) (Nat.mul_pos j.succ_pos hb)
    rw [ratio_eq hb (by omega)] at outer inner
    simp only [horner, strict_eq]
    refine (ih (T := G (j + 1) + (k + i) * (1 - a / b) / (i + 1) * T) (j + 1)
      (inner.congr (by rw [negBinomial]; algebra)) next (outer.congr (by algebra))).congr ?_
    rw [sum_last fun t => negBinomial (a / b : ℝ) k t * G (j + (i + 1) - t), negBinomial,
      show j + (i + 1) - i = j + 1 by omega, show j + (i + 1) = j + 1 + i by omega]
    algebra

/-- `outlasting` rounds the right way. -/
theorem rounds_outlasting (pos : 0 < one) (hb : 0 < b) (hab : 2 * a ≤ b) :
    Rounds up (outlasting up one n k z a b) (one * outlast (a / b : ℝ) k n fun left =>
      ∑ (i : Fin left), negBinomial (2 * (a / b : ℝ)) z i) := by
  have zero (c : ℝ) : Rounds up 0 (c * 0) := (Rounds.refl 0).congr (by rw [natCast_zero, mul_zero])
  have start := (rounds_power (ℝ := ℝ) (up := up) (a := a) pos hb 30 k).fixed
    (rounds_power (a := 2 * a) pos hb 30 z) pos
  simp only [outlasting, strict_eq]
  refine (rounds_horner hb hab n 0 (start.congr (mul_assoc ..).symm) (zero _) (zero _)).congr ?_
  rw [outlast, mul_zero, add_zero, Nat.zero_add,
    show ((2 * a : Nat) / b : ℝ) = 2 * (a / b) by rw [natCast_mul]; algebra]

/-- The exact test is sound. -/
theorem pValue_le_of_exactTest {ones halves zeros : Nat} (h : exactTest level ones halves zeros a b)
    (hab : a < b) (hL : L * unit ≤ level) :
    pValue (ternary ones halves zeros) (a / b : ℝ) ≤ exp (-L) := by
  have hb := Nat.zero_lt_of_lt hab
  unfold exactTest at h
  extract_lets above one tail at h
  notate at h
  obtain ⟨⟨⟨⟨ha, side⟩, tail_pos⟩, proper⟩, test⟩ := h
  have pos : 0 < one := Nat.lt_of_lt_of_le tail_pos proper
  have halved {m n : Nat} (hn : 0 < n) (h : 2 * m < n) : (m / n : ℝ) < 1 / 2 := by
    have small := natCast_div_lt_one (ℝ := ℝ) h
    rw [natCast_mul, ← ofNat_eq_natCast 2] at small
    algebra [small]
  have bound : one * pValue (ternary ones halves zeros) (a / b : ℝ) ≤ tail := by
    cases high : above <;> simp only [tail, high, cond_true, cond_false]
    · have low : 2 * a < b := by simpa [high] using side
      have lost := (rounds_outlasting (ℝ := ℝ) (up := false) (n := zeros) (k := ones + 1)
        (z := halves) pos hb (Nat.le_of_lt low)).2
      rw [← one_sub_pValue_ternary (div_pos (natCast_pos ha) (natCast_pos hb)) (halved hb low),
        cond_false] at lost
      exact le_trans (by simp only [Nat.add_eq]; algebra [lost]) (le_natCast_sub ..)
    · have low : 2 * (b - a) < b := by have : b < 2 * a := Nat.blt_eq ▸ high; omega
      have rest := one_sub_natCast_div (ℝ := ℝ) hb (Nat.le_of_lt hab)
      rw [pValue_ternary (by algebra [halved hb low, rest]) (natCast_div_lt_one hab), rest]
      exact (rounds_outlasting (up := true) pos hb (Nat.le_of_lt low)).2
  exact le_exp_neg_of_logDown bound tail_pos proper test hL

end RiskProof.FixedPoint
