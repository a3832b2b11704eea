import Formal.Concentration.BinomialTail
import Formal.Certificate.Arithmetic.FixedPointLemmas
import Formal.Certificate.Tests.Binomial

/-!
# Soundness of the binomial test

`binomialTest` accepts only small tails (`atMost_le_of_binomialTest`). A continued fraction bounds
the tail by a multiple of its last term (`mul_atMost_le`), and Stirling's formula bounds that term.
-/

namespace RiskProof.FixedPoint

open Decimal

variable {ℝ : Type} [RealField ℝ] {level depth j k n a b : Nat} {L : ℝ}

/-! ### The continued fraction -/

/-- `shortfall_recurrence` with its denominators cleared. The coefficients are natural numbers, the
ones that `fraction` uses. -/
theorem shortfall_recurrence_natCast (h : Ordered k n a b) (r : Nat) :
    let M := shortfall k n (a / b : ℝ)
    (n * a - k * b + (r + 1) * (2 * b - a) : Nat) * (b * M (r + 1)) + b * (b * M (r + 2)) =
      ((r + 1) * (k - r) * ((b - a) * b) : Nat) * M r := by
  have hab := Nat.le_of_lt h.num_lt
  simp only [natCast_mul, natCast_add, natCast_sub h.cross, natCast_sub hab,
    natCast_sub (show a ≤ 2 * b by omega)]
  have whole := (div_mul_natCast h.den_pos (a : ℝ)).symm
  generalize (a / b : ℝ) = p at whole
  rw [whole]
  algebra [shortfall_recurrence (k := k) (n := n) (p := p) (r := r)]

/-- One step of a continued fraction: if `D y + z = N x`, then an upper bound `q` on `z / y` gives a
lower bound on `y / x`. -/
private theorem floor_mul_le {N D q : Nat} {x y z : ℝ} (hD : 0 < D) (hx : 0 ≤ x)
    (recurrence : D * y + z = N * x) (h : z ≤ q * y) : (N / (D + q) : Nat) * x ≤ y := by
  have pos := Nat.add_pos_left hD q
  refine le_trans (mul_le_mul_of_nonneg_right (natCast_div_mem N pos).1 hx) ?_
  rw [div_mul, div_le_iff (natCast_pos pos), natCast_add, ← recurrence]
  algebra [h]

/-- The same step from a lower bound, which gives an upper bound. -/
private theorem le_ceiling_mul {N D q : Nat} {x y z : ℝ} (hD : 0 < D) (hx : 0 ≤ x)
    (recurrence : D * y + z = N * x) (h : q * y ≤ z) : y ≤ (N / (D + q) + 1 : Nat) * x := by
  have pos := Nat.add_pos_left hD q
  rw [natCast_succ]
  refine le_trans ?_ (mul_le_mul_of_nonneg_right (natCast_div_mem N pos).2 hx)
  rw [div_mul, le_div_iff (natCast_pos pos), natCast_add, ← recurrence]
  algebra [h]

/-- The continued fraction bounds the ratio of successive moments, from each side in turn. -/
theorem fraction_bounds (h : Ordered k n a b) (depth r : Nat) :
    let M := shortfall k n (a / b : ℝ)
    (depth % 2 = 0 → fraction k n a b depth r * M r ≤ b * M (r + 1)) ∧
    (depth % 2 = 1 → b * M (r + 1) ≤ fraction k n a b depth r * M r) := by
  intro M
  have nonneg : ∀ r, 0 ≤ M r := shortfall_nonneg (le_of_lt h.bias_pos) (le_of_lt h.bias_lt_one) k n
  induction depth generalizing r with
  | zero =>
    rw [fraction, natCast_zero, zero_mul]
    exact ⟨fun _ => mul_nonneg natCast_nonneg (nonneg _), nofun⟩
  | succ depth ih =>
    have pos : 0 < n * a - k * b + (r + 1) * (2 * b - a) :=
      Nat.add_pos_right _ (Nat.mul_pos r.succ_pos (by have := h.num_lt; omega))
    have recurrence := shortfall_recurrence_natCast (ℝ := ℝ) h r
    have ⟨lower, upper⟩ := ih (r + 1)
    rw [fraction, show Nat.mod (depth.add 1) 2 = (depth + 1) % 2 from rfl]
    refine ⟨fun even => ?_, fun odd => ?_⟩
    · rw [even]
      refine floor_mul_le pos (nonneg r) recurrence ?_
      algebra [mul_le_mul_of_nonneg_left (upper (by omega)) (natCast_nonneg (a := b))]
    · rw [odd]
      refine le_ceiling_mul pos (nonneg r) recurrence ?_
      algebra [mul_le_mul_of_nonneg_left (lower (by omega)) (natCast_nonneg (a := b))]

/-- The tail, from its last term and the continued fraction. -/
theorem mul_atMost_le (h : Ordered k n a b) (depth : Nat) :
    (n * a - k * b + fraction k n a b (2 * depth) 0 : Nat) * atMost k n (a / b : ℝ) ≤
      ((n - k) * a : Nat) * binomialMass k n (a / b : ℝ) := by
  have first : fraction k n a b (2 * depth) 0 * atMost k n (a / b : ℝ) ≤
      b * shortfall k n (a / b : ℝ) 1 := (fraction_bounds h _ 0).1 (by omega)
  rw [natCast_add, right_distrib]
  refine le_trans (add_le_right _ first) (le_of_eq ?_)
  simp only [natCast_sub h.cross, natCast_mul, natCast_sub (Nat.le_of_lt h.heads_lt)]
  algebra [shortfall_one_add (k := k) (n := n) (p := (a / b : ℝ)),
    div_mul_natCast h.den_pos (a : ℝ)]

/-! ### The last term -/

/-- A bound on `stirling n` that the kernel can test: `c / d ≤ (n!)² exp x / n ^ (2 n + 1)`. -/
private theorem log_le_of_le_expDown {c d steps : Nat} {x : Decimal} (hc : 0 < c) (hd : 0 < d)
    (hn : 0 < n) (h : ((c * n ^ (2 * n + 1) : Nat) : Decimal) ≤?
      ((d * (factorial n * factorial n) : Nat) : Decimal) * expDown steps x) :
    log (c : ℝ) - log (d : ℝ) ≤ 2 * (stirling n - n) + x.toReal := by
  have pos := factorial_pos n
  have right : (0 : ℝ) < (d * (factorial n * factorial n) : Nat) :=
    natCast_pos (Nat.mul_pos hd (Nat.mul_pos pos pos))
  rw [ble_iff ℝ, toReal_mul, toReal_natCast, toReal_natCast] at h
  have logs := (log_le_log (natCast_pos (Nat.mul_pos hc (Nat.pow_pos hn)))
    (mul_pos right (exp_pos _))).2
      (le_trans h (mul_le_mul_of_nonneg_left (toReal_expDown_le ..) natCast_nonneg))
  rw [log_mul right (exp_pos _), log_exp, log_natCast_mul hc (Nat.pow_pos hn),
    log_natCast_mul hd (Nat.mul_pos pos pos), log_natCast_mul pos pos, natCast_pow,
    log_pow (natCast_pos hn), natCast_succ, natCast_mul, ← ofNat_eq_natCast 2] at logs
  rw [stirling]
  algebra [logs]

/-- The constant in Stirling's formula, read off at `n = 100`: `6.283183` is below `2 π`. -/
theorem log_le_stirlingAbove (hn : 0 < n) :
    log ((6283183 : Nat) : ℝ) - log ((1000000 : Nat) : ℝ) ≤ 2 * stirlingAbove n := by
  have computed := log_le_of_le_expDown (ℝ := ℝ) (c := 6283183) (d := 1000000) (n := 100)
    (steps := 60) (x := 199.9983333) (by decide) (by decide) (by decide) (by decide +kernel)
  have exponent : ((199.9983333 : Decimal).toReal : ℝ) = 1999983333 / 10000000 :=
    show ((1999983333 : Nat) : ℝ) / 10 ^ 7 = _ by algebra
  have limit := stirlingBelow_le_stirlingAbove (ℝ := ℝ) (m := 100) (by decide) hn
  rw [stirlingBelow, show (1 : ℝ) / (12 * (100 : Nat)) = 1 / 1200 by algebra] at limit
  rw [exponent, ← ofNat_eq_natCast 100] at computed
  algebra [computed, limit]

/-- `remainder` rounds down. -/
theorem remainder_le (n : Nat) :
    (remainder n : ℝ) ≤ 2 * (stirling n - stirlingAbove n) * unit := by
  refine le_trans (scaleDown_le (Nat.succ_pos _) (le_refl _)) (le_of_eq (congrArg (· * _) ?_))
  show ((10 * n : Nat) : ℝ) / (60 * n ^ 2 + 2 : Nat) = _
  simp only [stirlingAbove, natCast_add, natCast_mul, natCast_pow, ← ofNat_eq_natCast 10,
    ← ofNat_eq_natCast 60, ← ofNat_eq_natCast 2]
  algebra

/-- The upper estimate of Stirling's remainder, rounded up. -/
theorem le_scaleUp_remainder (hn : 0 < n) :
    2 * (stirling n - stirlingBelow n) * unit ≤ (scaleUp 1 (6 * n) unit : ℝ) := by
  refine le_trans (le_of_eq (congrArg (· * _) ?_))
    (le_scaleUp (Nat.mul_pos (by decide) hn) (le_refl _))
  rw [stirlingBelow, natCast_mul, ← div_div_left, ← div_div_left]
  algebra

/-- The last comparison in `stirlingTest`, read between real numbers. -/
theorem le_of_stirlingTest {top bottom : Nat} (h : Ordered k n a b) (hL : L * unit ≤ level)
    (pos : 0 < bottom) (ratio : bottom ≤ top) (test : 2 * level + scaleUp 1 (6 * n) unit ≤
      2 * divergence k n a b + remainder k + remainder j + logDown top bottom) :
    2 * L + 2 * (stirling n - stirlingBelow n) ≤
      2 * (n * kl (k / n : ℝ) (a / b)) + 2 * (stirling k - stirlingAbove k) +
        2 * (stirling j - stirlingAbove j) + (log (top : ℝ) - log (bottom : ℝ)) := by
  rw [← natCast_le (ℝ := ℝ)] at test
  simp only [natCast_add, natCast_mul, ← ofNat_eq_natCast 2] at test
  rw [← mul_le_mul_iff_right unit_pos]
  algebra [test, hL, le_scaleUp_remainder (ℝ := ℝ) h.tosses_pos, divergence_le (ℝ := ℝ) h,
    remainder_le (ℝ := ℝ) k, remainder_le (ℝ := ℝ) j, (log_mem (ℝ := ℝ) pos ratio).1]

/-- The test by Stirling's formula is sound. -/
theorem atMost_le_of_stirlingTest (h : stirlingTest level depth k n a b) (order : Ordered k n a b)
    (hL : L * unit ≤ level) : atMost k n (a / b : ℝ) ≤ exp (-L) := by
  have ⟨hn, ha, _, _⟩ := order
  have tail := mul_atMost_le (ℝ := ℝ) order depth
  unfold stirlingTest at h
  notate at h
  obtain ⟨⟨hk, ratio⟩, test⟩ := h
  -- There are `j` tails, and the continued fraction comes to `D`.
  generalize n * a - k * b + fraction k n a b (2 * depth) 0 = D at tail ratio test
  obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_lt order.heads_lt)
  have hj : 0 < j := Nat.pos_of_lt_add_right order.heads_lt
  simp only [Nat.add_sub_cancel_left, Nat.pow_two] at tail ratio test
  have bottom : 0 < 1000000 * (k + j) * j * (a * a) :=
    Nat.mul_pos (Nat.mul_pos (Nat.mul_pos (by decide) hn) hj) (Nat.mul_pos ha ha)
  have hD : 0 < D := Nat.pos_of_ne_zero fun zero => by rw [zero] at ratio; omega
  have logs := le_of_stirlingTest order hL bottom ratio test
  simp (disch := repeat' first | assumption | decide | apply Nat.mul_pos) only [log_natCast_mul]
    at logs
  have lastTerm : (j * a : Nat) * binomialMass k (k + j) (a / b : ℝ) ≤ D * exp (-L) := by
    -- In logarithms, Stirling's formula leaves the test's inequality and two bounds on `2 π`.
    have twoPi := log_le_stirlingAbove (ℝ := ℝ) hk
    have sameLimit := stirlingBelow_le_stirlingAbove (ℝ := ℝ) hn hj
    rw [binomialMass_eq_exp hk hj order.bias_pos order.bias_lt_one,
      ← exp_log (natCast_pos (ℝ := ℝ) (Nat.mul_pos hj ha)), ← exp_log (natCast_pos (ℝ := ℝ) hD),
      ← exp_add, ← exp_add, exp_le_exp, log_natCast_mul hj ha]
    algebra [logs, twoPi, sameLimit]
  rw [← mul_le_mul_iff_left (natCast_pos hD)]
  calc D * atMost k (k + j) (a / b : ℝ)
      ≤ (j * a : Nat) * binomialMass k (k + j) (a / b : ℝ) := tail
    _ ≤ D * exp (-L) := lastTerm

/-- The binomial test is sound. -/
theorem atMost_le_of_binomialTest (h : binomialTest level depth k n a b) (hL : L * unit ≤ level) :
    atMost k n (a / b : ℝ) ≤ exp (-L) := by
  unfold binomialTest at h
  notate at h
  obtain ⟨⟨hn, order⟩, test⟩ := h
  have order := of_ordered order hn
  have scaled : (a / b : ℝ) = (a * 1000000000000 : Nat) / (b * 1000000000000 : Nat) := by
    rw [natCast_mul, natCast_mul, ← div_div_left]
    algebra
  rw [scaled]
  obtain chernoff | stirling := test
  · have far := (mul_le_mul_iff_right unit_pos).1
      (le_trans hL (le_trans (natCast_le.2 chernoff) (divergence_le order)))
    exact le_trans (atMost_le_exp hn order.rate_le order.bias_lt_one)
      (exp_le_exp.2 (neg_le_neg far))
  · exact atMost_le_of_stirlingTest stirling order hL

end RiskProof.FixedPoint
