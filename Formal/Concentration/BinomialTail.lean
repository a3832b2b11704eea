import Formal.Real.Stirling
import Formal.Concentration.Binomial

/-!
# Binomial tails in a fixed number of steps

Summing a tail takes about `√n` terms. Here the tail is instead the mass of its last term, which
Stirling's formula gives (`binomialMass_eq_exp`), times a continued fraction whose convergence does
not depend on `n`.

The fraction comes from the factorial moments `shortfall k n p r` of the amount by which the number
of heads falls short of `k`. They are nonnegative and satisfy a three-term recurrence
(`shortfall_recurrence`). So a lower bound on the ratio of two of them gives an upper bound on the
ratio before it, and the other way round, down to the tail itself (`shortfall_one_add`).
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {n k r : Nat} {p ρ σ : ℝ}

/-- The falling power `(k - i) (k - i - 1) …` with `r` factors, or zero if `k < i`. -/
noncomputable def falling (k i : Nat) : Nat → ℝ
  | 0 => indicator (i ≤ k)
  | r + 1 => falling k i r * (k - i - r)

/-- The `r`-th factorial moment of the shortfall from `k` heads. The zeroth is `atMost k n p`. -/
noncomputable def shortfall (k n : Nat) (p : ℝ) (r : Nat) : ℝ := binomial n p (falling k · r)

/-- A falling power that passes zero is zero. -/
theorem falling_eq_zero {i : Nat} (h : k < i + r) : (falling k i r : ℝ) = 0 := by
  induction r with
  | zero => exact if_neg (by omega)
  | succ r ih =>
    obtain h | rfl : k < i + r ∨ k = i + r := by omega
    · rw [falling, ih h, zero_mul]
    · rw [falling, natCast_add]; grind only

/-- Falling powers are nonnegative. -/
theorem falling_nonneg (k i r : Nat) : (0 : ℝ) ≤ falling k i r := by
  induction r with
  | zero => grind [falling, indicator]
  | succ r ih =>
    by_cases h : k < i + (r + 1)
    · exact le_of_eq (falling_eq_zero h).symm
    · have : ((i + r : Nat) : ℝ) ≤ k := natCast_le.2 (by omega)
      exact mul_nonneg ih (by rw [natCast_add] at this; grind only)

/-- Taking out the first factor. -/
theorem falling_succ (k i r : Nat) : (falling k i (r + 1) : ℝ) = (k - i) * falling k (i + 1) r := by
  induction r with
  | zero => simp only [falling, indicator, natCast_zero]; split <;> split <;> grind
  | succ r ih => rw [falling, ih, falling, natCast_succ, natCast_succ]; grind only

/-- The first moment, from the tail and its last term. -/
theorem shortfall_one_add :
    shortfall k n p 1 + (n * p - k) * atMost k n p = (n - k) * p * binomialMass k n p := by
  have stein := binomial_stein (n := n) (p := p) (f := fun i => indicator (i ≤ k))
  have pointwise : binomial n p (fun i => falling k i 1 + (n * p - k) * indicator (i ≤ k) +
        i * (1 - p) * indicator (i ≤ k)) =
      binomial n p fun i => (n - k) * p * indicator (i = k) + (n - i) * p * indicator (i + 1 ≤ k) :=
    binomial_congr fun i _ => by
      simp only [falling, natCast_zero, indicator]
      obtain h | rfl | h := Nat.lt_trichotomy i k
      · rw [if_pos (by omega), if_neg (by omega), if_pos (by omega)]; grind only
      · rw [if_pos (by omega), if_pos rfl, if_neg (by omega)]; grind only
      · rw [if_neg (by omega), if_neg (by omega), if_neg (by omega)]; grind only
  simp only [binomial_add, binomial_mul, stein] at pointwise
  simp only [shortfall, atMost, binomialMass]
  algebra [pointwise]

/-- The moments beyond the `k`-th vanish, so a coefficient `k - r` may stop at zero. -/
theorem natCast_sub_mul_shortfall :
    ((k - r : Nat) : ℝ) * shortfall k n p r = (k - r) * shortfall k n p r := by
  obtain h | h := Nat.lt_or_ge k r
  · rw [shortfall, binomial_eq_zero fun _ _ => falling_eq_zero (by omega), mul_zero, mul_zero]
  · rw [natCast_sub h]

/-- The three-term recurrence, with the natural number `k - r` as a coefficient. -/
theorem shortfall_recurrence :
    shortfall k n p (r + 2) + (n * p - k + (r + 1) * (2 - p)) * shortfall k n p (r + 1) =
      (r + 1) * (1 - p) * (k - r : Nat) * shortfall k n p r := by
  -- Stein's identity for this `f` cancels the last term on each side of `pointwise`.
  let f (i : Nat) : ℝ := falling k i r * (k - i + 1)
  have shift (i : Nat) : f (i + 1) = falling k i (r + 1) := by
    simp only [f, falling_succ, natCast_succ]
    algebra
  have pointwise : binomial n p (fun i => falling k i (r + 2) +
        (n * p - k + (r + 1) * (2 - p)) * falling k i (r + 1) + i * (1 - p) * f i) =
      binomial n p fun i => (r + 1) * (1 - p) * (k - r) * falling k i r + (n - i) * p * f (i + 1) :=
    binomial_congr fun i _ => by
      rw [shift]
      simp only [f, falling, natCast_succ]
      algebra
  simp only [binomial_add, binomial_mul, binomial_stein (f := f)] at pointwise
  rw [mul_assoc _ _ (shortfall k n p r), natCast_sub_mul_shortfall]
  simp only [shortfall]
  algebra [pointwise]

/-- Factorial moments are nonnegative. -/
theorem shortfall_nonneg (hp₀ : 0 ≤ p) (hp₁ : p ≤ 1) (k n r : Nat) : 0 ≤ shortfall k n p r :=
  binomial_nonneg hp₀ hp₁ fun _ => falling_nonneg ..

/-- The divergence of the observed rate, from the counts of heads and tails. -/
theorem mul_kl_natCast_div {j : Nat} (hk : 0 < k) (hj : 0 < j) :
    (k + j : Nat) * kl (k / (k + j : Nat) : ℝ) p =
      k * (log (k : ℝ) - log ((k + j : Nat) : ℝ) - log p) +
        j * (log (j : ℝ) - log ((k + j : Nat) : ℝ) - log (1 - p)) := by
  have hn := Nat.add_pos_left hk j
  rw [kl, one_sub_natCast_div hn (Nat.le_add_right k j), Nat.add_sub_cancel_left,
    log_div (natCast_pos hk) (natCast_pos hn), log_div (natCast_pos hj) (natCast_pos hn),
    mul_comm, right_distrib, div_mul, div_mul (x := (j : ℝ)), div_mul_natCast hn,
    div_mul_natCast hn]

/-- The mass of `k` heads and `j` tails, by Stirling's formula. -/
theorem binomialMass_eq_exp {j : Nat} (hk : 0 < k) (hj : 0 < j) (hp₀ : 0 < p) (hp₁ : p < 1) :
    binomialMass k (k + j) p = exp (-((k + j : Nat) * kl (k / (k + j : Nat) : ℝ) p) +
      (stirling (k + j) - stirling k - stirling j) +
      (log ((k + j : Nat) : ℝ) - log (k : ℝ) - log (j : ℝ)) / 2) := by
  have as_exp (n : Nat) : (factorial n : ℝ) = exp (log (factorial n : ℝ)) :=
    (exp_log (natCast_pos (factorial_pos n))).symm
  have mass := binomialMass_mul_factorial (p := p) k j
  rw [as_exp k, as_exp j, as_exp (k + j), pow_eq_exp hp₀, pow_eq_exp (sub_pos_iff.2 hp₁)] at mass
  simp only [← exp_add] at mass
  rw [eq_exp_sub mass, mul_kl_natCast_div hk hj]
  simp only [stirling, natCast_add]
  exact congrArg exp (by algebra)

end RiskProof
