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

private theorem le_one_sub_sq (h₀ : 0 ≤ x) (h₁ : x ≤ 1 / 3) : 8 / 9 ≤ 1 - x ^ 2 := by
  algebra [mul_le_mul_of_nonneg_left h₁ h₀, h₁]

/-- The error of the series has slope `2 x²ⁿ / (1 - x²)`. -/
theorem hasSlope_log_sub_artanhSeries (hz : z ≤ 1 / 3) (n : Nat) :
    HasSlope 0 z (fun x => log (1 + x) - log (1 - x) - 2 * artanhSeries n x)
      fun x => 2 * x ^ (2 * n) / (1 - x ^ 2) := by
  have nonzero {x : ℝ} (h₀ : 0 ≤ x) (h₁ : x ≤ z) : 1 + x ≠ 0 ∧ 1 - x ≠ 0 ∧ 1 - x ^ 2 ≠ 0 := by
    algebra [h₀, h₁, hz, le_one_sub_sq h₀ (le_trans h₁ hz)]
  induction n with
  | zero =>
    exact ((HasSlope.log_one_add (le_refl 0)).sub (.log_one_sub (by algebra [hz]))).congr
      (fun x => by rw [artanhSeries]; algebra) fun x h₀ h₁ => by algebra [nonzero h₀ h₁]
  | succ n ih =>
    refine (ih.sub ((HasSlope.pow_div (by algebra) (by algebra [hz]) (2 * n)).const_mul 2)).congr
      (fun x => by rw [artanhSeries]; algebra) fun x h₀ h₁ => ?_
    rw [Nat.mul_succ, pow_add]
    algebra [(nonzero h₀ h₁).2.2]

/-- The series is below the logarithm. -/
theorem artanhSeries_le (h₀ : 0 ≤ z) (h₁ : z ≤ 1 / 3) (n : Nat) :
    2 * artanhSeries n z ≤ log (1 + z) - log (1 - z) := by
  have grows := (hasSlope_log_sub_artanhSeries h₁ n).le_of_nonneg h₀ fun x hx₀ hx₁ =>
    div_nonneg (mul_nonneg (by algebra) (pow_nonneg hx₀ _))
      (by algebra [le_one_sub_sq hx₀ (le_trans hx₁ h₁)])
  simp only [artanhSeries_zero, sub_eq_add_neg 1 (0 : ℝ), neg_zero, add_zero] at grows
  algebra [grows]

/-- The series and one more term, enlarged by an eighth, are above the logarithm. -/
theorem le_artanhSeries_add (h₀ : 0 ≤ z) (h₁ : z ≤ 1 / 3) (n : Nat) :
    log (1 + z) - log (1 - z) ≤
      2 * artanhSeries n z + 9 / 4 * (z ^ (2 * n + 1) / ((2 * n : Nat) + 1)) := by
  have term := (HasSlope.pow_div (a := 0) (b := z) (by algebra) (by algebra [h₁]) (2 * n))
  have grows := ((term.const_mul (9 / 4)).sub (hasSlope_log_sub_artanhSeries h₁ n)).le_of_nonneg h₀
    fun x hx₀ hx₁ => sub_nonneg_iff.2 <|
      calc 2 * x ^ (2 * n) / (1 - x ^ 2)
          ≤ 2 * x ^ (2 * n) / (8 / 9) :=
            div_le_div_of_le_left (mul_nonneg (by algebra) (pow_nonneg hx₀ _)) (by algebra)
              (le_one_sub_sq hx₀ (le_trans hx₁ h₁))
        _ = 9 / 4 * x ^ (2 * n) := by algebra
  simp only [artanhSeries_zero, sub_eq_add_neg 1 (0 : ℝ), neg_zero, add_zero, pow_succ (0 : ℝ),
    mul_zero, div_eq_mul_inv (0 : ℝ), zero_mul] at grows
  algebra [grows]

/-- The logarithm of a ratio, in the form that the series bounds. -/
theorem log_sub_log_eq {a b : ℝ} (ha : 0 < a) (hb : 0 < b) :
    log (1 + (a - b) / (a + b)) - log (1 - (a - b) / (a + b)) = log a - log b := by
  have mean_pos : 0 < (a + b) / 2 := by grind
  have : a + b ≠ 0 := by grind
  rw [show 1 + (a - b) / (a + b) = a / ((a + b) / 2) by grind,
    show 1 - (a - b) / (a + b) = b / ((a + b) / 2) by grind, log_div ha mean_pos,
    log_div hb mean_pos]
  grind

/-- The slope of the error in `quartic_le_log_one_sub` has the sign of `x`, up to `x = c`. -/
theorem hasSlope_log_one_sub_add_quartic {a b c : ℝ} (ha : -1 ≤ a) (hb : b ≤ c) (hc : c < 1) :
    HasSlope a b (fun x => log (1 - x) + (x + x ^ 2 / 2 + x ^ 3 / 3 + x ^ 4 / (4 * (1 - c))))
      fun x => x * (x ^ 2 * (c - x) / ((1 - c) * (1 - x))) := by
  have hb₁ := lt_of_le_of_lt hb hc
  have power := HasSlope.pow_div ha (le_of_lt hb₁)
  have quartic := (((power 0).add (power 1)).add (power 2)).add ((power 3).const_mul (1 / (1 - c)))
  refine ((HasSlope.log_one_sub hb₁).add quartic).congr (fun x => ?_) fun x _ hx => ?_
  · simp only [← ofNat_eq_natCast, ← div_div_left]
    algebra
  · algebra [ne_of_gt (sub_pos_iff.2 hc), ne_of_gt (sub_pos_iff.2 (lt_of_le_of_lt hx hb₁))]

/-- Taylor's cubic for `log (1 - x)`, with a remainder that holds up to `x = c`. -/
theorem quartic_le_log_one_sub {c : ℝ} (hc₀ : 0 ≤ c) (hc₁ : c < 1) (lower : -1 ≤ x)
    (upper : x ≤ c) :
    -(x + x ^ 2 / 2 + x ^ 3 / 3 + x ^ 4 / (4 * (1 - c))) ≤ log (1 - x) := by
  let error (x : ℝ) := log (1 - x) + (x + x ^ 2 / 2 + x ^ 3 / 3 + x ^ 4 / (4 * (1 - c)))
  have factor {y : ℝ} (hy : y ≤ c) : 0 ≤ y ^ 2 * (c - y) / ((1 - c) * (1 - y)) :=
    div_nonneg (mul_nonneg sq_nonneg (sub_nonneg_iff.2 hy))
      (mul_pos (sub_pos_iff.2 hc₁) (by algebra [hy, hc₁]))
  have zero : error 0 = 0 := by
    simp only [error, sub_eq_add_neg 1 (0 : ℝ), neg_zero, add_zero, log_one]
    algebra
  suffices least : error 0 ≤ error x by rw [zero] at least; algebra [least]
  obtain hx | hx := Std.le_total (a := 0) (b := x)
  · exact (hasSlope_log_one_sub_add_quartic (by algebra) upper hc₁).le_of_nonneg hx
      fun y hy₀ hy₁ => mul_nonneg hy₀ (factor (le_trans hy₁ upper))
  · exact (hasSlope_log_one_sub_add_quartic lower hc₀ hc₁).le_of_nonpos hx fun y _ hy =>
      le_trans (mul_le_mul_of_nonneg_right hy (factor (le_trans hy hc₀))) (le_of_eq (zero_mul _))

end RiskProof
