import Formal.Real.Slope

/-!
# Series for the logarithm

Partial sums of `artanh z = z + z³ / 3 + …` bound `log (1 + z) - log (1 - z)` on both sides, and
Taylor's polynomial bounds `log (1 - x)` from below. Each proof compares slopes.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {x z : ℝ}

/-- The first `n` terms of `z + z³ / 3 + z⁵ / 5 + …`. -/
def artanhSeries : Nat → ℝ → ℝ
  | 0, _ => 0
  | n + 1, z => artanhSeries n z + z ^ (2 * n + 1) / ((2 * n : Nat) + 1)

/-- The series vanishes at zero. -/
theorem artanhSeries_zero (n : Nat) : artanhSeries n (0 : ℝ) = 0 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [artanhSeries, ih, pow_succ]; grind

/-- The error of the series has slope `2 x²ⁿ / (1 - x²)`. -/
theorem hasSlope_log_sub_artanhSeries (hz : z ≤ 1 / 3) (n : Nat) :
    ∃ f', HasSlope 0 z (fun x => log (1 + x) - log (1 - x) - 2 * artanhSeries n x) f' ∧
      ∀ x, 0 ≤ x → x ≤ z → f' x * (1 - x ^ 2) = 2 * x ^ (2 * n) := by
  induction n with
  | zero =>
    have slope := (HasSlope.log_one_add_mul (a := 0) (b := z) 1 (ε := 1) (by grind) (by grind)).add
      ((HasSlope.log_one_add_mul (-1) (ε := 1 / 2) (by grind) (by grind)).const_mul (-1))
    refine ⟨_, Eq.subst (motive := (HasSlope 0 z · _)) (funext fun x => ?_) slope, fun x _ _ => ?_⟩
    · rw [artanhSeries, one_mul, show 1 + -1 * x = 1 - x by grind]; grind
    · have : 1 + 1 * x ≠ 0 ∧ 1 + -1 * x ≠ 0 := by grind
      grind
  | succ n ih =>
    obtain ⟨f', slope, value⟩ := ih
    have slope := slope.add ((HasSlope.pow_div (by grind) (by grind) (2 * n)).const_mul (-2))
    refine ⟨_, Eq.subst (motive := (HasSlope 0 z · _)) (funext fun x => ?_) slope, fun x h₀ h₁ =>
      ?_⟩
    · rw [artanhSeries]; grind
    · have := value x h₀ h₁
      rw [Nat.mul_succ, pow_add]
      grind

/-- The series and one more term, enlarged by an eighth, enclose the logarithm. -/
theorem log_sub_log_mem (h₀ : 0 ≤ z) (h₁ : z ≤ 1 / 3) (n : Nat) :
    2 * artanhSeries n z ≤ log (1 + z) - log (1 - z) ∧
    log (1 + z) - log (1 - z) ≤
      2 * artanhSeries n z + 9 / 4 * (z ^ (2 * n + 1) / ((2 * n : Nat) + 1)) := by
  obtain ⟨f', slope, value⟩ := hasSlope_log_sub_artanhSeries h₁ n
  have range (x : ℝ) (hx₀ : 0 ≤ x) (hx₁ : x ≤ z) : 0 ≤ f' x ∧ f' x ≤ 9 / 4 * x ^ (2 * n) := by
    have small : x ^ 2 ≤ (1 / 3) ^ 2 := sq_le_sq hx₀ (le_trans hx₁ h₁)
    rw [show (1 / 3 : ℝ) ^ 2 = 1 / 9 by grind] at small
    have nonneg : 0 ≤ f' x := by
      rw [← mul_le_mul_iff_left (show 0 < 1 - x ^ 2 by grind), mul_comm _ (f' x), value x hx₀ hx₁]
      grind [pow_nonneg hx₀ (2 * n)]
    have := mul_le_mul_of_nonneg_left (show 8 / 9 ≤ 1 - x ^ 2 by grind) nonneg
    rw [value x hx₀ hx₁] at this
    grind
  have lower := slope.le_of_nonneg h₀ fun x hx₀ hx₁ => (range x hx₀ hx₁).1
  have upper := (((HasSlope.pow_div (by grind) (by grind) (2 * n)).const_mul (9 / 4)).add
    (slope.const_mul (-1))).le_of_nonneg h₀ fun x hx₀ hx₁ => by grind only [range x hx₀ hx₁]
  simp only [artanhSeries_zero, add_zero, show (1 - 0 : ℝ) = 1 by grind, pow_succ (0 : ℝ), mul_zero,
    div_eq_mul_inv (0 : ℝ), zero_mul] at lower upper
  generalize z ^ (2 * n + 1) / ((2 * n : Nat) + 1) = term at *
  grind only

/-- The logarithm of a ratio, in the form that the series bounds. -/
theorem log_sub_log_eq {a b : ℝ} (ha : 0 < a) (hb : 0 < b) :
    log (1 + (a - b) / (a + b)) - log (1 - (a - b) / (a + b)) = log a - log b := by
  have mean_pos : 0 < (a + b) / 2 := by grind
  have : a + b ≠ 0 := by grind
  rw [show 1 + (a - b) / (a + b) = a / ((a + b) / 2) by grind,
    show 1 - (a - b) / (a + b) = b / ((a + b) / 2) by grind, log_div ha mean_pos,
    log_div hb mean_pos]
  grind

/-- Taylor's cubic for `log (1 - x)`, with a remainder that holds up to `x = c`. -/
theorem quartic_le_log_one_sub {c : ℝ} (hc₀ : 0 ≤ c) (hc₁ : c < 1) (lower : -1 ≤ x)
    (upper : x ≤ c) :
    -(x + x ^ 2 / 2 + x ^ 3 / 3 + x ^ 4 / (4 * (1 - c))) ≤ log (1 - x) := by
  let f (x : ℝ) := log (1 - x) + (x + x ^ 2 / 2 + x ^ 3 / 3 + x ^ 4 / (4 * (1 - c)))
  have slope {a b : ℝ} (ha : -1 ≤ a) (hb : b ≤ c) : ∃ f', HasSlope a b f f' ∧
      ∀ x, x ≤ c → f' x = x * (x ^ 2 * (c - x) / ((1 - c) * (1 - x))) := by
    have power := HasSlope.pow_div ha (show b ≤ 1 by grind)
    have sum := (HasSlope.log_one_add_mul (a := a) (b := b) (-1) (ε := 1 - c) (by grind)
      (by grind)).add ((((power 0).add (power 1)).add (power 2)).add
        ((power 3).const_mul (1 / (1 - c))))
    have : 1 - c ≠ 0 := by grind
    refine ⟨_, Eq.subst (motive := (HasSlope a b · _)) (funext fun x => ?_) sum, fun x hx => ?_⟩
    · simp only [f, show 1 + -1 * x = 1 - x by grind, ← ofNat_eq_natCast]; grind
    · have : 1 - x ≠ 0 := by grind
      rw [show 1 + -1 * x = 1 - x by grind]
      grind
  have factor (x : ℝ) (hx : x ≤ c) : 0 ≤ x ^ 2 * (c - x) / ((1 - c) * (1 - x)) :=
    div_nonneg (mul_nonneg sq_nonneg (by grind)) (mul_pos (by grind) (by grind))
  have zero : f 0 = 0 := by simp only [f, show (1 - 0 : ℝ) = 1 by grind, log_one]; grind
  suffices f 0 ≤ f x by rw [zero] at this; grind
  obtain hx | hx := Std.le_total (a := 0) (b := x)
  · obtain ⟨f', slope, value⟩ := slope (a := 0) (by grind) upper
    exact slope.le_of_nonneg hx fun y hy₀ hy₁ =>
      value y (by grind) ▸ mul_nonneg hy₀ (factor y (by grind))
  · obtain ⟨f', slope, value⟩ := slope lower hc₀
    have := (slope.const_mul (-1)).le_of_nonneg hx fun y _ hy => by
      rw [value y (by grind), ← mul_assoc]
      exact mul_nonneg (by grind) (factor y (by grind))
    grind only

end RiskProof
