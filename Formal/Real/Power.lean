import Formal.Real.Log

/-!
# Powers and factorials

Natural powers of nonnegative reals, how they relate to `exp`, `log` and products; `n!`, and
the binomial coefficients.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {x y : ℝ}

/-- Powers of a nonnegative number are nonnegative. -/
theorem pow_nonneg (hx : 0 ≤ x) (n : Nat) : 0 ≤ x ^ n := by
  induction n with
  | zero => grind
  | succ n ih => exact pow_succ x n ▸ mul_nonneg ih hx

/-- Powers are monotone on the nonnegative numbers. -/
theorem pow_le_pow_left (hx : 0 ≤ x) (hxy : x ≤ y) (n : Nat) : x ^ n ≤ y ^ n := by
  induction n with
  | zero => grind
  | succ n ih => rw [pow_succ, pow_succ]; exact mul_le_mul ih hxy (pow_nonneg hx n) hx

/-- Powers of a number that is at least one are at least one. -/
theorem one_le_pow (hx : 1 ≤ x) (n : Nat) : 1 ≤ x ^ n := by
  induction n with
  | zero => grind
  | succ n ih => simpa only [pow_succ, mul_one] using mul_le_mul ih hx (by algebra) (by algebra)

/-- The power of a quotient. -/
theorem div_pow (x y : ℝ) (n : Nat) : (x / y) ^ n = x ^ n / y ^ n := by
  induction n with
  | zero => simp only [pow_zero]; grind
  | succ n ih => simp only [pow_succ, ih]; grind

/-- Powers stay in `[-1, 1]`. -/
theorem abs_pow_le_one (hx : |x| ≤ 1) (n : Nat) : |x ^ n| ≤ 1 := by
  induction n with
  | zero => grind [abs_le]
  | succ n ih => simpa only [pow_succ, mul_one] using abs_mul_le ih hx

/-- A constant product is a power. -/
theorem prod_const (n : Nat) (x : ℝ) : (∏ (_ : Fin n), x) = x ^ n := by
  induction n with
  | zero => exact (pow_zero x).symm
  | succ n ih => rw [prod, ih, pow_succ, mul_comm]

/-- The power of an exponential. -/
theorem exp_pow (x : ℝ) (n : Nat) : exp x ^ n = exp (n * x) := by
  rw [← prod_const, ← exp_sum, sum_const]

/-- A power of a positive number, as an exponential. -/
theorem pow_eq_exp (hx : 0 < x) (n : Nat) : x ^ n = exp (n * log x) := by
  rw [← exp_pow, exp_log hx]

/-- The logarithm of a power. -/
theorem log_pow (hx : 0 < x) (n : Nat) : log (x ^ n) = n * log x := by
  rw [pow_eq_exp hx, log_exp]

/-- Compound interest is below continuous interest. -/
theorem one_add_pow_le_exp (hx : 0 ≤ 1 + x) (n : Nat) : (1 + x) ^ n ≤ exp (n * x) :=
  exp_pow x n ▸ pow_le_pow_left hx (one_add_le_exp x) n

/-- On `[0, 1]`, the function `(1 + ε) ^ n` lies below its chord. -/
theorem one_add_pow_le {ε : ℝ} (h₀ : 0 ≤ ε) (h₁ : ε ≤ 1) (n : Nat) :
    (1 + ε) ^ n ≤ 1 + (2 ^ n - 1) * ε := by
  induction n with
  | zero => simp only [pow_zero]; algebra
  | succ n ih =>
    have doubled := mul_le_mul_of_nonneg_right
      (pow_le_pow_left (x := 1 + ε) (y := 2) (by algebra [h₀]) (by algebra [h₁]) n) h₀
    simp only [pow_succ]
    algebra [ih, doubled]

/-- The factorial `n!`. -/
def factorial : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * factorial n

/-- Factorials are positive. -/
theorem factorial_pos (n : Nat) : 0 < factorial n := by
  induction n with
  | zero => decide
  | succ n ih => exact Nat.mul_pos n.succ_pos ih

/-- The binomial coefficient. -/
def choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => choose n k + choose n (k + 1)

/-- There is no way to choose more things than there are. -/
theorem choose_eq_zero : ∀ {n k : Nat}, n < k → choose n k = 0
  | 0, _ + 1, _ => rfl
  | n + 1, k + 1, h => by
    rw [choose, choose_eq_zero (Nat.lt_of_succ_lt_succ h), choose_eq_zero (Nat.lt_of_succ_lt h)]

/-- There is one way to choose everything. -/
theorem choose_self : ∀ n : Nat, choose n n = 1
  | 0 => rfl
  | n + 1 => by rw [choose, choose_self n, choose_eq_zero n.lt_succ_self]

/-- The binomial coefficient is `(a + b)! / (a! b!)`. -/
theorem choose_mul_factorial (a b : Nat) :
    choose (a + b) a * (factorial a * factorial b) = factorial (a + b) := by
  induction a generalizing b with
  | zero => simp only [choose, factorial, Nat.one_mul, Nat.zero_add]
  | succ a fewer =>
    induction b with
    | zero => simp only [Nat.add_zero, choose_self, factorial, Nat.one_mul, Nat.mul_one]
    | succ b ih =>
      have taken := fewer (b + 1)
      rw [← Nat.add_assoc, Nat.add_right_comm] at taken
      rw [← Nat.add_assoc, choose, factorial.eq_2 (a + 1 + b)]
      simp only [factorial.eq_2 a, factorial.eq_2 b] at taken ih ⊢
      algebra [taken, ih]

end RiskProof
