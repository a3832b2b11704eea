import Formal.Concentration.BinomialTail
import Formal.Concentration.Chernoff
import Formal.Certificate.Tests
import Formal.Certificate.FixedPointLemmas

/-!
# Soundness of the tests of one mean

`hoeffdingTest` and `klTest` accept only bounds that are far from the mean in divergence, and
`binomialTest` accepts only small tails (`atMost_le_of_binomialTest`).
-/

namespace RiskProof.FixedPoint

open Decimal

variable {ℝ : Type} [RealField ℝ] {level depth k m n a b : Nat} {L : ℝ} {total u : Decimal}

attribute [local simp] toReal_add toReal_mul toReal_natCast toReal_ofNat

/-- `u` is far enough above the mean `q` to bound its expectation: see `lt_of_not_tooLow`. -/
def FarAbove (m : Nat) (L q u : ℝ) : Prop :=
  q ≤ u ∧ 0 < u ∧ u ≤ 1 - margin.toReal ∧ L ≤ m * kl q u

/-- The margin is positive. -/
theorem margin_pos : (0 : ℝ) < margin.toReal := by
  simpa [Std.not_le] using mt (ble_iff ℝ (x := margin) (y := 0)).2 (by decide)

/-- What `leavesMargin` says. -/
theorem of_leavesMargin (h : leavesMargin u) : (u.toReal : ℝ) ≤ 1 - margin.toReal := by
  have small := mt (ble_iff ℝ (x := 1) (y := margin)).2 (by decide)
  rw [leavesMargin, ble_iff ℝ] at h
  rwa [(toReal_sub ℝ 1 margin).resolve_right fun h => small h.2, toReal_ofNat] at h

/-- Hoeffding's test is sound, by Pinsker's inequality. -/
theorem farAbove_of_hoeffdingTest {level : Decimal} (h : hoeffdingTest level total m u) (hm : 0 < m)
    (hL : L ≤ level.toReal) : FarAbove m L (total.toReal / m) u.toReal := by
  simp only [hoeffdingTest, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, ble_iff ℝ,
    toReal_mul, toReal_natCast, toReal_ofNat] at h
  obtain ⟨⟨room, apart⟩, far⟩ := h
  have exact := (toReal_sub ℝ (m * u) total).resolve_right fun h => apart (le_of_eq h.1)
  rw [exact, toReal_mul, toReal_natCast] at apart far
  clear exact
  have m_pos : (0 : ℝ) < m := natCast_pos hm
  have room := of_leavesMargin (ℝ := ℝ) room
  have nonneg := div_nonneg (toReal_nonneg (ℝ := ℝ) total) m_pos
  have below : (total.toReal : ℝ) / m < u.toReal := (div_lt_iff m_pos).2 (by clear far; grind only)
  have lt_one : (u.toReal : ℝ) < 1 := by clear far apart; grind only [margin_pos (ℝ := ℝ)]
  refine ⟨le_of_lt below, lt_of_le_of_lt nonneg below, room, le_trans hL (le_trans ?_
    (mul_le_mul_of_nonneg_left (two_mul_sq_le_kl nonneg (by clear far apart; grind only)
      (lt_of_le_of_lt nonneg below) lt_one) natCast_nonneg))⟩
  refine (mul_le_mul_iff_left m_pos).1 (le_trans far (le_of_eq ?_))
  have := Std.ne_of_lt m_pos
  clear far apart below nonneg
  grind only

/-- Chernoff's test is sound. -/
theorem farAbove_of_klTest (h : klTest level total m u) (hm : 0 < m) (hL : L * unit ≤ level) :
    FarAbove m L (total.toReal / m) u.toReal := by
  unfold klTest at h
  notate at h
  obtain ⟨⟨room, order⟩, far⟩ := h
  have scale : 0 < 10 ^ total.places := Nat.pow_pos (by decide)
  have ⟨_, below, pos, _⟩ := of_ordered (ℝ := ℝ) order (Nat.mul_pos hm scale)
  have far := le_trans (natCast_le.2 far) (divergence_le (ℝ := ℝ) order (Nat.mul_pos hm scale))
  rw [natCast_mul m, mul_comm (m : ℝ), ← div_div_left, ← toReal_eq_div,
    ← toReal_eq_div] at below far
  refine ⟨below, u.toReal_eq_div (ℝ := ℝ) ▸ pos, of_leavesMargin room, ?_⟩
  rw [natCast_mul, mul_comm (level : ℝ), mul_assoc, mul_assoc,
    mul_le_mul_iff_left (natCast_pos scale), ← mul_assoc] at far
  rw [← mul_le_mul_iff_left unit_pos, mul_comm _ L, mul_comm (unit : ℝ)]
  exact le_trans hL far

/-- The continued fraction bounds the ratio of successive moments, from each side in turn. -/
theorem fraction_bounds (h : ordered k n a b) (hn : 0 < n) (depth r : Nat) :
    let M := shortfall k n (a / b : ℝ)
    (depth % 2 = 0 → fraction k n a b depth r * M r ≤ b * M (r + 1)) ∧
    (depth % 2 = 1 → b * M (r + 1) ≤ fraction k n a b depth r * M r) := by
  intro M
  obtain ⟨⟨ha, hab, -, le⟩, -, pos, lt_one⟩ := of_ordered (ℝ := ℝ) h hn
  have nonneg : ∀ r, 0 ≤ M r := shortfall_nonneg (le_of_lt pos) (le_of_lt lt_one) k n
  induction depth generalizing r with
  | zero =>
    rw [fraction, natCast_zero, zero_mul]
    exact ⟨fun _ => mul_nonneg natCast_nonneg (nonneg _), by simp⟩
  | succ depth ih =>
    obtain ⟨N, D, hD, recurrence, eq⟩ : ∃ N D : Nat, 0 < D ∧
        b * (b * M (r + 2)) + D * (b * M (r + 1)) = N * M r ∧ fraction k n a b (depth + 1) r =
          N / (D + fraction k n a b depth (r + 1)) + (depth + 1) % 2 := by
      refine ⟨(r + 1) * (k - r) * ((b - a) * b), n * a - k * b + (r + 1) * (2 * b - a),
        Nat.add_pos_right _ (Nat.mul_pos r.succ_pos (by omega)), ?_, rfl⟩
      have three := shortfall_recurrence (k := k) (n := n) (p := (a / b : ℝ)) (r := r)
      have whole : (a : ℝ) = a / b * b :=
        (Lean.Grind.Field.div_mul_cancel (Std.ne_of_lt (natCast_pos (by omega))).symm).symm
      simp only [natCast_mul, natCast_add, natCast_sub le, natCast_sub (Nat.le_of_lt hab),
        natCast_sub (show a ≤ 2 * b by omega), M]
      clear ih nonneg pos lt_one le h M
      generalize (a / b : ℝ) = p, ((k - r : Nat) : ℝ) = c at *
      rw [whole]
      clear whole
      grind only
    have ⟨lower, upper⟩ := ih (r + 1)
    generalize fraction k n a b depth (r + 1) = next at *
    have sum_pos : (0 : ℝ) < (D + next : Nat) := natCast_pos (by omega)
    have ⟨floor, ceiling⟩ := natCast_div_mem (ℝ := ℝ) N (show 0 < D + next by omega)
    have spread : ((D + next : Nat) : ℝ) * (b * M (r + 1)) =
        b * (next * M (r + 1)) + D * (b * M (r + 1)) := by
      rw [natCast_add]; clear ih recurrence floor ceiling eq lower upper; grind only
    rw [eq]
    refine ⟨fun even => ?_, fun odd => ?_⟩
    · rw [even, Nat.add_zero]
      refine le_trans (mul_le_mul_of_nonneg_right floor (nonneg r)) ?_
      rw [Lean.Grind.Field.div_mul, div_le_iff sum_pos, mul_comm _ ((D + next : Nat) : ℝ), spread,
        ← recurrence]
      exact add_le_add (mul_le_mul_of_nonneg_left (upper (by omega)) natCast_nonneg) (le_refl _)
    · rw [odd, natCast_succ]
      refine le_trans ?_ (mul_le_mul_of_nonneg_right ceiling (nonneg r))
      rw [Lean.Grind.Field.div_mul, le_div_iff sum_pos, mul_comm _ ((D + next : Nat) : ℝ), spread,
        ← recurrence]
      exact add_le_add (mul_le_mul_of_nonneg_left (lower (by omega)) natCast_nonneg) (le_refl _)

/-- The tail, from its last term and the continued fraction. -/
theorem mul_atMost_le (h : ordered k n a b) (hn : 0 < n) (depth : Nat) :
    (n * a - k * b + fraction k n a b (2 * depth) 0 : Nat) * atMost k n (a / b : ℝ) ≤
      ((n - k) * a : Nat) * binomialMass k n (a / b : ℝ) := by
  obtain ⟨⟨ha, hab, hk, le⟩, -⟩ := of_ordered (ℝ := ℝ) h hn
  have first : fraction k n a b (2 * depth) 0 * atMost k n (a / b : ℝ) ≤
      b * shortfall k n (a / b : ℝ) 1 := (fraction_bounds h hn _ 0).1 (by omega)
  have moment := shortfall_one_add (k := k) (n := n) (p := (a / b : ℝ))
  have whole : (a : ℝ) = a / b * b :=
    (Lean.Grind.Field.div_mul_cancel (Std.ne_of_lt (natCast_pos (by omega))).symm).symm
  rw [natCast_add, Lean.Grind.Semiring.right_distrib]
  refine le_trans (add_le_right _ first) (le_of_eq ?_)
  simp only [natCast_sub le, natCast_mul, natCast_sub (Nat.le_of_lt hk)]
  generalize (a / b : ℝ) = p at *
  rw [whole]
  clear whole first le h
  grind only

/-- The constant in Stirling's formula, read off at `n = 100`. -/
theorem log_le_stirling : log ((6283183 : Nat) : ℝ) - log ((1000000 : Nat) : ℝ) ≤
    2 * (stirling 100 - 1 / (12 * ((100 : Nat) : ℝ))) := by
  have computed : ((6283183 * 100 ^ 201 : Nat) : Decimal) ≤?
      ((1000000 * (factorial 100 * factorial 100) : Nat) : Decimal) * expDown 60 199.9983333 := by
    decide +kernel
  have exponent : ((199.9983333 : Decimal).toReal : ℝ) = 1999983333 / 10000000 := by
    show ((1999983333 : Nat) : ℝ) / 10 ^ 7 = _
    grind only
  have pos := factorial_pos 100
  rw [stirling]
  generalize factorial 100 = F at computed pos
  have square := Nat.mul_pos pos pos
  have right : (0 : ℝ) < (1000000 * (F * F) : Nat) := natCast_pos (Nat.mul_pos (by decide) square)
  rw [ble_iff ℝ, toReal_mul, toReal_natCast, toReal_natCast] at computed
  have := le_trans computed (mul_le_mul_of_nonneg_left (toReal_expDown_le ..) natCast_nonneg)
  rw [← log_le_log (natCast_pos (Nat.mul_pos (by decide) (Nat.pow_pos (by decide))))
    (mul_pos right (exp_pos _)), log_mul right (exp_pos _), log_exp, exponent,
    log_natCast_mul (by decide) (Nat.pow_pos (by decide)), log_natCast_mul (by decide) square,
    log_natCast_mul pos pos, natCast_pow, log_pow (natCast_pos (by decide))] at this
  clear computed exponent right square
  generalize log ((100 : Nat) : ℝ) = x, log ((6283183 : Nat) : ℝ) = y,
    log ((1000000 : Nat) : ℝ) = z at *
  simp only [← ofNat_eq_natCast] at this ⊢
  rw [show (1 : ℝ) / (12 * 100) = 1 / 1200 by grind only]
  grind only

/-- `remainder` rounds down. -/
theorem remainder_le (n : Nat) :
    (remainder n : ℝ) ≤ 2 * (5 * n / (60 * (n : ℝ) ^ 2 + 2)) * unit := by
  refine le_trans (scaleDown_le (Nat.succ_pos _) (le_refl _)) (le_of_eq (congrArg (· * _) ?_))
  show ((10 * n : Nat) : ℝ) / (60 * n ^ 2 + 2 : Nat) = _
  simp only [natCast_add, natCast_mul, natCast_pow]
  grind only

/-- The test by Stirling's formula is sound. -/
theorem atMost_le_of_stirlingTest (h : stirlingTest level depth k n a b) (order : ordered k n a b)
    (hn : 0 < n) (hL : L * unit ≤ level) : atMost k n (a / b : ℝ) ≤ exp (-L) := by
  obtain ⟨⟨ha, -, hkn, -⟩, -, pos, lt_one⟩ := of_ordered (ℝ := ℝ) order hn
  have tail := mul_atMost_le (ℝ := ℝ) order hn depth
  have far := divergence_le (ℝ := ℝ) order hn
  unfold stirlingTest at h
  notate at h
  obtain ⟨⟨hk, ratio⟩, test⟩ := h
  generalize n * a - k * b + fraction k n a b (2 * depth) 0 = D at *
  obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_lt hkn)
  have hj : 0 < j := by omega
  simp only [Nat.add_sub_cancel_left, Nat.pow_two] at tail ratio test
  have bottom := Nat.mul_pos (Nat.mul_pos (Nat.mul_pos (show 0 < 1000000 by decide) hn) hj)
    (Nat.mul_pos ha ha)
  have hD : 0 < D := Nat.pos_of_ne_zero fun zero => by rw [zero] at ratio; omega
  -- The test, as an inequality between real numbers.
  have real : 2 * L + 2 * (1 / (12 * (k + j : Nat))) ≤
      2 * ((k + j : Nat) * kl (k / (k + j : Nat) : ℝ) (a / b)) +
        2 * (5 * k / (60 * (k : ℝ) ^ 2 + 2)) +
        2 * (5 * j / (60 * (j : ℝ) ^ 2 + 2)) + (log ((6283183 * k * (D * D) : Nat) : ℝ) -
          log ((1000000 * (k + j) * j * (a * a) : Nat) : ℝ)) := by
    have cost := le_scaleUp (a := 1) (Nat.mul_pos (show 0 < 6 by decide) hn) (le_refl (unit : ℝ))
    rw [show ((1 : Nat) / (6 * (k + j) : Nat) : ℝ) = 2 * (1 / (12 * (k + j : Nat))) by
      rw [natCast_mul, ← div_div_left,
        ← div_div_left]; clear tail far test ratio; grind only] at cost
    have test := (natCast_le (ℝ := ℝ)).2 test
    rw [natCast_add, natCast_add, natCast_add, natCast_add, natCast_mul, natCast_mul 2,
      ← ofNat_eq_natCast 2] at test
    refine (mul_le_mul_iff_left unit_pos).1 (combine hL cost test far (remainder_le k)
      (remainder_le j) (log_mem bottom ratio).1)
  have constant := log_le_stirling (ℝ := ℝ)
  have at_k := stirling_sub_le (ℝ := ℝ) (show 0 < 100 by decide) hk
  have at_j := stirling_sub_le (ℝ := ℝ) hn hj
  rw [← mul_le_mul_iff_left (natCast_pos hD)]
  refine le_trans tail ?_
  rw [binomialMass_eq_exp hk hj pos lt_one,
    ← exp_log (natCast_pos (Nat.mul_pos hj ha) : (0 : ℝ) < _),
    ← exp_log (natCast_pos hD : (0 : ℝ) < _), ← exp_add, ← exp_add, exp_le_exp,
    log_natCast_mul hj ha]
  rw [log_natCast_mul (Nat.mul_pos (by decide) hk) (Nat.mul_pos hD hD),
    log_natCast_mul (by decide) hk,
    log_natCast_mul hD hD, log_natCast_mul (Nat.mul_pos (Nat.mul_pos (by decide) hn) hj)
      (Nat.mul_pos ha ha), log_natCast_mul (Nat.mul_pos (by decide) hn) hj,
    log_natCast_mul (by decide) hn, log_natCast_mul ha ha] at real
  clear tail far test ratio bottom order hL pos lt_one hkn
  generalize (k + j : Nat) * kl (k / (k + j : Nat) : ℝ) (a / b) = divergence,
    5 * k / (60 * (k : ℝ) ^ 2 + 2) = restK, 5 * j / (60 * (j : ℝ) ^ 2 + 2) = restJ,
    (1 / (12 * (k + j : Nat)) : ℝ) = restN, 1 / (12 * ((100 : Nat) : ℝ)) = rest at *
  grind only
where
  /-- Scaled bounds on the terms of an inequality give the inequality. -/
  combine {S L c x y z w L' c' x' y' z' w' : ℝ} (hL : L * S ≤ L') (hc : c * S ≤ c')
      (test : 2 * L' + c' ≤ 2 * x' + y' + z' + w') (hx : x' ≤ x * S) (hy : y' ≤ y * S)
      (hz : z' ≤ z * S) (hw : w' ≤ w * S) : S * (2 * L + c) ≤ S * (2 * x + y + z + w) := by
    grind only

/-- The binomial test is sound. -/
theorem atMost_le_of_binomialTest (h : binomialTest level depth k n a b) (hL : L * unit ≤ level) :
    atMost k n (a / b : ℝ) ≤ exp (-L) := by
  unfold binomialTest at h
  notate at h
  obtain ⟨⟨hn, order⟩, test⟩ := h
  rw [show (a / b : ℝ) = (a * 1000000000000 : Nat) / (b * 1000000000000 : Nat) by
    rw [natCast_mul, natCast_mul, ← div_div_left]; clear order test; grind only]
  obtain chernoff | stirling := test
  · have ⟨_, below, _, lt_one⟩ := of_ordered (ℝ := ℝ) order hn
    have far := le_trans hL (le_trans (natCast_le.2 chernoff) (divergence_le order hn))
    rw [mul_comm L, mul_comm _ (unit : ℝ), mul_le_mul_iff_left unit_pos] at far
    exact le_trans (atMost_le_exp hn below lt_one)
      (exp_le_exp.2 (Lean.Grind.OrderedAdd.neg_le_iff.2 (by rwa [Lean.Grind.AddCommGroup.neg_neg])))
  · exact atMost_le_of_stirlingTest stirling order hn hL

end RiskProof.FixedPoint
