import Formal.Concentration.Betting
import Formal.Certificate.Tests
import Formal.Certificate.FixedPointLemmas

/-!
# Soundness of the test of wealth

`wealthTest` bounds the gambler's wealth from below, from five sums over the sample. For each stake,
`gains` less `costs` is at most the logarithm of the wealth (`exists_log_wealth`), and `growth` is
at most its exponential (`growth_le`).
-/

namespace RiskProof.FixedPoint

variable {ℝ : Type} [RealField ℝ] {level m p q a b : Nat} {L : ℝ} {x : PowerSums} {f g : Fin m → ℝ}

/-- The stakes `0.9 · 0.6 ^ g` that certificates use on `m` examples. -/
def stakes (m : Nat) (g : Fin (stakeCount m)) : ℝ := (9 * 6 ^ g.val : Nat) / (10 * 10 ^ g.val : Nat)

private theorem stake_lt (g : Nat) : 9 * 6 ^ g < 10 * 10 ^ g := by
  have := Nat.pow_le_pow_left (show 6 ≤ 10 by decide) g
  have := Nat.pow_pos (n := g) (show 0 < 10 by decide)
  omega

private theorem div_mem (h : p < q) : (0 : ℝ) ≤ p / q ∧ (p / q : ℝ) < 1 :=
  ⟨div_nonneg natCast_nonneg (natCast_pos (Nat.zero_lt_of_lt h)), natCast_div_lt_one h⟩

/-- Each stake is a proper fraction. -/
theorem stakes_mem (g : Fin (stakeCount m)) : (0 : ℝ) ≤ stakes m g ∧ (stakes m g : ℝ) < 1 :=
  div_mem (stake_lt g)

/-- `x` bounds the sums of the losses `f` and `g`. -/
structure PowerSums.Bounds (x : PowerSums) (f g : Fin m → ℝ) : Prop where
  /-- The sum of `f`. -/
  first : (∑ i, f i) * unit ≤ x.first
  /-- The sum of `g`. -/
  second : x.second ≤ (∑ i, g i) * unit
  /-- The squares. -/
  squares : (∑ i, (f i - g i) ^ 2) * unit ≤ x.squares
  /-- The cubes. -/
  cubes : (m + ∑ i, (f i - g i) ^ 3) * unit ≤ x.cubes
  /-- The fourth powers. -/
  fourths : (∑ i, (f i - g i) ^ 4) * unit ≤ x.fourths

/-- `growth` rounds down. -/
theorem growth_le {n grain plus minus : Nat} {t : ℝ} (hn : 0 < n) (h : plus - minus ≤ t * unit) :
    (growth n grain plus minus : ℝ) ≤ (grain ^ n : Nat) * exp t := by
  have n_pos : (0 : ℝ) < n := natCast_pos hn
  have scale : 0 < n * unit := Nat.mul_pos hn (by decide)
  have base : ((plus + n * unit - minus : Nat) : ℝ) ≤ (n * unit : Nat) * exp (t / n) := by
    refine natCast_sub_le (mul_nonneg natCast_nonneg (exp_nonneg _)) ?_
    calc ((plus + n * unit : Nat) - minus : ℝ)
        ≤ (n * unit : Nat) + t * unit := by rw [natCast_add]; algebra [h]
      _ = (n * unit : Nat) * (1 + t / n) := by rw [natCast_mul]; algebra [ne_of_gt n_pos]
      _ ≤ (n * unit : Nat) * exp (t / n) :=
        mul_le_mul_of_nonneg_left (one_add_le_exp _) natCast_nonneg
  calc (growth n grain plus minus : ℝ)
      = (scaleDown grain (n * unit) (plus + n * unit - minus) : ℝ) ^ n := natCast_pow ..
    _ ≤ (grain / (n * unit : Nat) * ((n * unit : Nat) * exp (t / n))) ^ n :=
      pow_le_pow_left natCast_nonneg (scaleDown_le scale base) n
    _ = (grain ^ n : Nat) * exp t := by
      rw [← mul_assoc, div_mul_natCast scale, mul_pow, natCast_pow, exp_pow, mul_comm (n : ℝ),
        div_mul_natCast hn]

/-- A coefficient of Taylor's polynomial at the stake `p / q`. -/
private theorem coefficient_eq (c n : Nat) :
    ((p ^ n : Nat) / (c * q ^ n : Nat) : ℝ) = (p / q) ^ n / c := by
  rw [natCast_mul, natCast_pow, natCast_pow, mul_comm, ← div_div_left, div_pow]

/-- The coefficient of its remainder. -/
private theorem last_coefficient_eq (hpq : p < q) :
    ((p ^ 4 : Nat) / (4 * q ^ 3 * (q - p) : Nat) : ℝ) = (p / q) ^ 4 / (4 * (1 - p / q)) := by
  have hq := Nat.zero_lt_of_lt hpq
  rw [one_sub_natCast_div hq (Nat.le_of_lt hpq), div_pow, div_div_left]
  simp only [natCast_mul, natCast_pow]
  exact congrArg (_ / ·) (by algebra [ne_of_gt (natCast_pos (ℝ := ℝ) hq)])

/-- `gains` rounds down. -/
theorem gains_le (bounds : x.Bounds f g) (hpq : p < q) (hab : a ≤ b) (hb : 0 < b) :
    (gains m x p q a b : ℝ) ≤
      (p / q * ∑ i, g i + (p / q) ^ 3 / 3 * m - m * log (1 - p / q * (a / b) : ℝ)) * unit := by
  have hq := Nat.zero_lt_of_lt hpq
  have proper : p * a < q * b := Nat.mul_lt_mul_of_lt_of_le hpq hab hb
  have left := Nat.sub_pos_of_lt proper
  have odds : (1 - p / q * (a / b) : ℝ) = (q * b - p * a : Nat) / (q * b : Nat) := by
    rw [← one_sub_natCast_div (Nat.mul_pos hq hb) (Nat.le_of_lt proper), natCast_mul, natCast_mul,
      div_mul, mul_div, div_div_left, mul_comm (b : ℝ)]
  have first := scaleDown_le (a := p) hq bounds.second
  have third := scaleDown_le (ℝ := ℝ) (a := p ^ 3) (b := 3 * q ^ 3)
    (Nat.mul_pos (by decide) (Nat.pow_pos hq)) (le_of_eq (natCast_mul m unit))
  have fair := mul_le_mul_of_nonneg_left (log_mem (ℝ := ℝ) left (Nat.sub_le ..)).1
    (natCast_nonneg (a := m))
  rw [coefficient_eq] at third
  unfold gains
  notate
  rw [natCast_add, natCast_add, natCast_mul m (logDown ..), odds,
    log_div (natCast_pos left) (natCast_pos (Nat.mul_pos hq hb))]
  exact le_trans (add_le_add (add_le_add first third) fair) (le_of_eq (by algebra))

/-- `costs` rounds up. -/
theorem le_costs (bounds : x.Bounds f g) (hpq : p < q) :
    (p / q * ∑ i, f i + (p / q) ^ 2 / 2 * ∑ i, (f i - g i) ^ 2 +
      (p / q) ^ 3 / 3 * (m + ∑ i, (f i - g i) ^ 3) +
      (p / q) ^ 4 / (4 * (1 - p / q)) * ∑ i, (f i - g i) ^ 4) * unit ≤ costs x p q := by
  have hq := Nat.zero_lt_of_lt hpq
  have pos (c n : Nat) : 0 < (c + 1) * q ^ n := Nat.mul_pos c.succ_pos (Nat.pow_pos hq)
  have first := le_scaleUp (a := p) hq bounds.first
  have second := le_scaleUp (a := p ^ 2) (b := 2 * q ^ 2) (pos 1 2) bounds.squares
  have third := le_scaleUp (a := p ^ 3) (b := 3 * q ^ 3) (pos 2 3) bounds.cubes
  have fourth := le_scaleUp (a := p ^ 4) (b := 4 * q ^ 3 * (q - p))
    (Nat.mul_pos (pos 3 3) (Nat.sub_pos_of_lt hpq)) bounds.fourths
  rw [coefficient_eq, ← ofNat_eq_natCast 2] at second
  rw [coefficient_eq, ← ofNat_eq_natCast 3] at third
  rw [last_coefficient_eq hpq] at fourth
  unfold costs
  notate
  simp only [natCast_add, right_distrib, mul_assoc] at first second third fourth ⊢
  exact add_le_add (add_le_add (add_le_add first second) third) fourth

/-- The gains less the costs bound the logarithm of one stake's wealth. -/
theorem exists_log_wealth (bounds : x.Bounds f g) (range : ∀ i, -1 ≤ f i - g i ∧ f i - g i ≤ 1)
    (hpq : p < q) (hab : a ≤ b) (hb : 0 < b) : ∃ t : ℝ, gains m x p q a b - costs x p q ≤ t * unit ∧
      exp t ≤ (∏ i, (1 - p / q * (f i - g i))) / (1 - p / q * (a / b) : ℝ) ^ m := by
  have odds := one_sub_mul_pos (div_mem (ℝ := ℝ) hpq)
    (div_le_one (natCast_pos hb) (natCast_le.2 hab))
  have taylor := exp_le_prod_one_sub_mul (div_mem hpq) range
  rw [pow_eq_exp odds]
  refine ⟨_, ?_, le_trans (le_of_eq (exp_sub ..)) ((div_le_div_iff_right (exp_pos _)).2 taylor)⟩
  refine le_trans (sub_le_sub (gains_le bounds hpq hab hb) (le_costs bounds hpq)) (le_of_eq ?_)
  rw [sum_sub]
  algebra

/-- `total` is the sum. -/
theorem natCast_total (n : Nat) (f : Nat → Nat) : (total n f : ℝ) = ∑ (i : Fin n), (f i : ℝ) := by
  induction n generalizing f with
  | zero => exact natCast_zero
  | succ n ih => exact (natCast_add ..).trans (congrArg _ (ih _))

/-- The test of wealth is sound. -/
theorem le_wealth_of_wealthTest {n grain : Nat} (h : wealthTest level m x a b n grain) (hn : 0 < n)
    (grain_pos : 0 < grain) (hb : 0 < b) (bounds : x.Bounds f g)
    (range : ∀ i, -1 ≤ f i - g i ∧ f i - g i ≤ 1) (hL : L * unit ≤ level) :
    exp L ≤ wealth (stakes m) (fun i => f i - g i) (a / b : ℝ) := by
  unfold wealthTest at h
  notate at h
  obtain ⟨hab, test⟩ := h
  have scale : (0 : ℝ) < (grain ^ n : Nat) * exp (-L) :=
    mul_pos (natCast_pos (Nat.pow_pos grain_pos)) (exp_pos _)
  rw [wealth, mean, le_div_iff (natCast_pos (show 0 < stakeCount m from Nat.succ_pos _)),
    ← mul_le_mul_iff_left scale, ← sum_mul_left]
  refine le_trans (le_of_eq ?_) (le_trans ((natCast_le (ℝ := ℝ)).2 test) ?_)
  · rw [natCast_mul, mul_assoc, ← mul_assoc (exp (-L)), mul_comm (exp (-L)), exp_mul_exp_neg,
      one_mul, mul_comm]
  rw [natCast_total]
  refine sum_le_sum fun i => ?_
  obtain ⟨t, below, above⟩ := exists_log_wealth bounds range (stake_lt i) hab hb
  refine le_trans (growth_le (t := -L + t) hn ?_) ?_
  · rw [natCast_add]
    algebra [below, hL]
  · rw [exp_add, ← mul_assoc]
    exact mul_le_mul_of_nonneg_left above (le_of_lt scale)

end RiskProof.FixedPoint
