import Formal.Real.Power

/-!
# Slopes

Just enough calculus to compare logarithms with polynomials. `HasSlope a b f f'` says that `f'` is
the derivative of `f` on `[a, b]`, with a uniformly quadratic remainder. That uniformity makes the
mean value inequality (`HasSlope.le_of_nonneg`) a matter of bisection.
Mathlib's counterpart is `HasDerivWithinAt`, which asks for less.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {a b : ℝ} {f f' g g' : ℝ → ℝ}

/-- On `[a, b]`, `f` follows the lines of slope `f'` up to a quadratic error. -/
def HasSlope (a b : ℝ) (f f' : ℝ → ℝ) : Prop :=
  ∃ C, ∀ x y, a ≤ x → x ≤ y → y ≤ b → |f y - f x - f' x * (y - x)| ≤ C * (y - x) ^ 2

private theorem abs_le_of_eq_add {x y z A B C : ℝ} (hx : |x| ≤ A) (hy : |y| ≤ B) (hz : z = x + y)
    (hC : C = A + B) : |z| ≤ C := by
  grind [abs_le]

namespace HasSlope

/-- A function of nonnegative slope does not decrease. -/
theorem le_of_nonneg (hf : HasSlope a b f f') (hab : a ≤ b)
    (nonneg : ∀ x, a ≤ x → x ≤ b → 0 ≤ f' x) : f a ≤ f b := by
  obtain ⟨C, hC⟩ := hf
  refine le_of_forall_le_add_mul_sq (c := C) hab fun x y hax hxy hyb => ?_
  have := (abs_le.1 (hC x y hax hxy hyb)).1
  have : 0 ≤ f' x * (y - x) := mul_nonneg (nonneg x hax (le_trans hxy hyb)) (by grind)
  grind

/-- A constant has slope zero. -/
theorem const (c : ℝ) : HasSlope a b (fun _ => c) fun _ => 0 := ⟨0, by grind [abs_le]⟩

/-- Slopes add. -/
theorem add : HasSlope a b f f' → HasSlope a b g g' →
    HasSlope a b (fun x => f x + g x) fun x => f' x + g' x
  | ⟨C, hC⟩, ⟨D, hD⟩ => ⟨C + D, fun x y hax hxy hyb =>
    abs_le_of_eq_add (hC x y hax hxy hyb) (hD x y hax hxy hyb) (by grind only) (by grind only)⟩

/-- Slopes scale. -/
theorem const_mul (c : ℝ) : HasSlope a b f f' → HasSlope a b (fun x => c * f x) fun x => c * f' x
  | ⟨C, hC⟩ => ⟨|c| * C, fun x y hax hxy hyb => by
    rw [mul_assoc |c|]
    exact le_trans (le_of_eq (congrArg abs (by grind only)))
      (abs_mul_le (le_refl |c|) (hC x y hax hxy hyb))⟩

/-- The slope of `x ^ (n + 1) / (n + 1)`, within `[-1, 1]`. -/
theorem pow_div (ha : -1 ≤ a) (hb : b ≤ 1) (n : Nat) :
    HasSlope a b (fun x => x ^ (n + 1) / (n + 1)) fun x => x ^ n := by
  suffices power : HasSlope a b (fun x => x ^ (n + 1)) fun x => (n + 1) * x ^ n by
    have : (n : ℝ) + 1 ≠ 0 := by have : (0 : ℝ) ≤ n := natCast_nonneg; grind
    have scaled := power.const_mul (1 / (n + 1) : ℝ)
    rwa [funext fun x : ℝ => show 1 / (n + 1) * x ^ (n + 1) = x ^ (n + 1) / (n + 1) by grind,
      funext fun x : ℝ => show 1 / (n + 1) * ((n + 1) * x ^ n) = x ^ n by grind] at scaled
  induction n with
  | zero => exact ⟨0, fun x y _ _ _ => abs_le.2 (by simp only [natCast_zero]; grind)⟩
  | succ n ih =>
    obtain ⟨C, hC⟩ := ih
    refine ⟨C + |(n : ℝ) + 1|, fun x y hax hxy hyb => ?_⟩
    have ⟨hx, hy⟩ : |x| ≤ 1 ∧ |y| ≤ 1 := by clear hC; grind only [abs_le]
    have old := abs_mul_le hy (hC x y hax hxy hyb)
    have new := abs_mul_le (abs_mul_le (le_refl |(n : ℝ) + 1|) (abs_pow_le_one hx n))
      (le_of_eq (if_pos sq_nonneg) : |(y - x) ^ 2| ≤ (y - x) ^ 2)
    refine abs_le_of_eq_add old new ?_ (by clear old new hC; grind only)
    clear old new hC
    simp only [pow_succ _ (n + 1), pow_succ _ n, natCast_succ]
    grind only

/-- The slope of `log (1 + c x)`, where its argument stays away from zero. -/
theorem log_one_add_mul (c : ℝ) {ε : ℝ} (hε : 0 < ε) (away : ∀ x, a ≤ x → x ≤ b → ε ≤ 1 + c * x) :
    HasSlope a b (fun x => log (1 + c * x)) fun x => c / (1 + c * x) := by
  refine ⟨c ^ 2 / (ε * ε), fun x y hax hxy hyb => ?_⟩
  have hu := away x hax (le_trans hxy hyb)
  have hv := away y (le_trans hax hxy) hyb
  have step : c * (y - x) = (1 + c * y) - (1 + c * x) := by grind
  rw [show c / (1 + c * x) * (y - x) = c * (y - x) / (1 + c * x) by grind,
    show c ^ 2 / (ε * ε) * (y - x) ^ 2 = (c * (y - x)) ^ 2 / (ε * ε) by grind, step]
  show |log (1 + c * y) - log (1 + c * x) - _| ≤ _
  generalize 1 + c * x = u, 1 + c * y = v at hu hv
  have u_pos : 0 < u := by grind
  have v_pos : 0 < v := by grind
  have above := log_div v_pos u_pos ▸ log_le_sub_one (div_pos v_pos u_pos)
  have below := log_div u_pos v_pos ▸ log_le_sub_one (div_pos u_pos v_pos)
  have small : (v - u) ^ 2 / (u * v) ≤ (v - u) ^ 2 / (ε * ε) :=
    (div_le_div_iff (mul_pos u_pos v_pos) (mul_pos hε hε)).2 <|
      mul_le_mul_of_nonneg_left (mul_le_mul hu hv (le_of_lt hε) (le_of_lt hε)) sq_nonneg
  rw [show (v - u) ^ 2 / (u * v) = v / u + u / v - 2 by grind] at small
  rw [show (v - u) / u = v / u - 1 by grind, abs_le]
  generalize v / u = r, u / v = s, (v - u) ^ 2 / (ε * ε) = t at above below small
  grind only

end HasSlope

end RiskProof
