import Formal.Concentration.Betting
import Formal.Certificate.Tests
import Formal.Certificate.FixedPointLemmas

/-!
# Soundness of the test of wealth

`wealthTest` bounds the gambler's wealth from below, from five sums over the sample.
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
  have q_pos : (0 : ℝ) < q := natCast_pos (by omega)
  ⟨div_nonneg natCast_nonneg q_pos, by
    rwa [div_lt_iff q_pos, one_mul, ← Std.not_le, natCast_le, Nat.not_le]⟩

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
  have ⟨n_pos, unit_pos⟩ : (0 : ℝ) < n ∧ (0 : ℝ) < unit := ⟨natCast_pos hn, unit_pos⟩
  have base : ((plus + n * unit - minus : Nat) : ℝ) ≤ n * unit * exp (t / n) := by
    obtain none | some := Nat.le_total (plus + n * unit) minus
    · rw [Nat.sub_eq_zero_of_le none, natCast_zero]
      exact le_of_lt (mul_pos (mul_pos n_pos unit_pos) (exp_pos _))
    refine le_trans ?_ (mul_le_mul_of_nonneg_left (one_add_le_exp _)
      (le_of_lt (mul_pos n_pos unit_pos)))
    rw [natCast_sub some, natCast_add, natCast_mul,
      show n * unit * (1 + t / n) = n * unit + t * unit by clear h some; grind only]
    clear some
    grind only
  have := Std.ne_of_lt n_pos
  have := Std.ne_of_lt unit_pos
  calc (growth n grain plus minus : ℝ)
      = (scaleDown grain (n * unit) (plus + n * unit - minus) : ℝ) ^ n := natCast_pow ..
    _ ≤ (grain / (n * unit : Nat) * (n * unit * exp (t / n))) ^ n :=
      pow_le_pow_left natCast_nonneg (scaleDown_le (Nat.mul_pos hn (by decide)) base) n
    _ = (grain * exp (t / n)) ^ n :=
      congrArg (· ^ n) (by rw [natCast_mul, ← div_div_left]; clear base h; grind only)
    _ = (grain ^ n : Nat) * exp t := by
      rw [Lean.Grind.CommSemiring.mul_pow, natCast_pow, exp_pow, mul_comm (n : ℝ),
        Lean.Grind.Field.div_mul_cancel (by grind only)]

/-- The gains less the costs bound the logarithm of one stake's wealth. -/
theorem exists_log_wealth (bounds : x.Bounds f g) (range : ∀ i, -1 ≤ f i - g i ∧ f i - g i ≤ 1)
    (hpq : p < q) (hab : a ≤ b) (hb : 0 < b) : ∃ t : ℝ, gains m x p q a b - costs x p q ≤ t * unit ∧
      exp t ≤ (∏ i, (1 - p / q * (f i - g i))) / (1 - p / q * (a / b) : ℝ) ^ m := by
  have hq : 0 < q := by omega
  have left : p * a < q * b := Nat.mul_lt_mul_of_lt_of_le hpq hab hb
  have ⟨q_ne, b_ne⟩ : (q : ℝ) ≠ 0 ∧ (b : ℝ) ≠ 0 :=
    ⟨(Std.ne_of_lt (natCast_pos hq)).symm, (Std.ne_of_lt (natCast_pos hb)).symm⟩
  have odds : (1 - p / q * (a / b) : ℝ) = (q * b - p * a : Nat) / (q * b : Nat) := by
    rw [natCast_sub (Nat.le_of_lt left), natCast_mul, natCast_mul, ← div_div_left]
    clear left range
    grind only
  have ⟨num_pos, den_pos⟩ : (0 : ℝ) < (q * b - p * a : Nat) ∧ (0 : ℝ) < (q * b : Nat) :=
    ⟨natCast_pos (by omega), natCast_pos (by omega)⟩
  rw [odds, pow_eq_exp (div_pos num_pos den_pos), log_div num_pos den_pos]
  refine ⟨_, ?_, le_trans (le_of_eq (exp_sub _ _)) ((div_le_div_iff_right (exp_pos _)).2
    (exp_le_prod_one_sub_mul (div_mem hpq) range))⟩
  have power (n : Nat) := Nat.pow_pos (n := n) hq
  have thirds := Nat.mul_pos (show 0 < 3 by decide) (power 3)
  have plus := add_le_add (add_le_add (scaleDown_le (a := p) hq bounds.second)
    (scaleDown_le (a := p ^ 3) thirds (le_of_eq (natCast_mul m unit))))
    (mul_le_mul_of_nonneg_left (log_mem (ℝ := ℝ) (a := q * b) (b := q * b - p * a) (by omega)
      (Nat.sub_le ..)).1 (natCast_nonneg (a := m)))
  have minus := add_le_add (add_le_add (add_le_add (le_scaleUp (a := p) hq bounds.first)
    (le_scaleUp (a := p ^ 2) (Nat.mul_pos (show 0 < 2 by decide) (power 2)) bounds.squares))
    (le_scaleUp (a := p ^ 3) thirds bounds.cubes))
    (le_scaleUp (a := p ^ 4) (Nat.mul_pos (Nat.mul_pos (show 0 < 4 by decide) (power 3))
      (Nat.sub_pos_of_lt hpq)) bounds.fourths)
  rw [← natCast_mul m (logDown ..), ← natCast_add, ← natCast_add] at plus
  rw [← natCast_add, ← natCast_add, ← natCast_add] at minus
  refine le_trans ((show ∀ {w x y z : ℝ}, w ≤ x → y ≤ z → w - z ≤ x - y by intros; grind only)
    plus minus) (le_of_eq ?_)
  have difference : ∑ i, f i = ∑ i, (f i - g i) + ∑ i, g i := by
    simp only [← sum_add, Lean.Grind.AddCommGroup.sub_add_cancel]
  have last : ((p ^ 4 : Nat) / (4 * q ^ 3 * (q - p) : Nat) : ℝ) =
      (p / q) ^ 4 / (4 * (1 - p / q)) := by
    clear plus minus odds range left num_pos den_pos difference power thirds
    rw [show (1 - p / q : ℝ) = (q - p : Nat) / q by rw [natCast_sub (Nat.le_of_lt hpq)]; grind only]
    simp only [natCast_mul, natCast_pow, ← div_div_left, div_div_right]
    rw [div_eq_mul_inv _ ((q : ℝ) ^ 3), show ((q : ℝ) ^ 3)⁻¹ = (1 / q) ^ 3 by
      rw [div_pow]; grind only]
    generalize ((q - p : Nat) : ℝ) = r
    grind only
  have term (c n : Nat) : ((p ^ n : Nat) / (c * q ^ n : Nat) : ℝ) = (p / q) ^ n / c := by
    rw [natCast_mul, natCast_pow, natCast_pow, mul_comm, ← div_div_left, div_pow]
  rw [difference, last, term, term]
  clear plus minus odds range left num_pos den_pos difference power thirds last term
  generalize (p / q : ℝ) = c
  generalize c ^ 4 / (4 * (1 - c)) = κ, log ((q * b : Nat) : ℝ) = y,
    log ((q * b - p * a : Nat) : ℝ) = z
  grind only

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
      one_mul,
      mul_comm]
  rw [natCast_total]
  refine sum_le_sum fun i => ?_
  obtain ⟨t, below, above⟩ := exists_log_wealth bounds range (stake_lt i) hab hb
  refine le_trans (growth_le (t := -L + t) hn ?_) ?_
  · rw [natCast_add]
    generalize (gains .. : ℝ) = plus, (costs .. : ℝ) = minus at below
    clear above test scale range
    grind only
  · rw [exp_add, ← mul_assoc]
    exact mul_le_mul_of_nonneg_left above (le_of_lt scale)

end RiskProof.FixedPoint
