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

/-- Away from zero, `log` follows its tangents up to a quadratic error. -/
theorem abs_log_sub_tangent_le {u v ε : ℝ} (hε : 0 < ε) (hu : ε ≤ u) (hv : ε ≤ v) :
    |log v - log u - (v / u - 1)| ≤ (v - u) ^ 2 / (ε * ε) := by
  have u_pos := lt_of_lt_of_le hε hu
  have v_pos := lt_of_lt_of_le hε hv
  calc |log v - log u - (v / u - 1)|
      ≤ (v / u - 1) + (u / v - 1) :=
        abs_le.2 (by algebra [log_sub_log_le u_pos v_pos, log_sub_log_le v_pos u_pos])
    _ = (v - u) ^ 2 / (u * v) := by algebra [ne_of_gt u_pos, ne_of_gt v_pos]
    _ ≤ (v - u) ^ 2 / (ε * ε) := div_le_div_of_le_left sq_nonneg (mul_pos hε hε)
        (mul_le_mul hu hv (le_of_lt hε) (le_of_lt hε))

namespace HasSlope

/-- A function of nonnegative slope does not decrease. -/
theorem le_of_nonneg (hf : HasSlope a b f f') (hab : a ≤ b)
    (nonneg : ∀ x, a ≤ x → x ≤ b → 0 ≤ f' x) : f a ≤ f b := by
  obtain ⟨C, hC⟩ := hf
  refine le_of_forall_le_add_mul_sq (c := C) hab fun x y hax hxy hyb => ?_
  have := (abs_le.1 (hC x y hax hxy hyb)).1
  have : 0 ≤ f' x * (y - x) := mul_nonneg (nonneg x hax (le_trans hxy hyb)) (by grind)
  grind

/-- The function may be rewritten, and so may its slope on the interval. -/
theorem congr (hf : HasSlope a b f f') (same : ∀ x, f x = g x)
    (same' : ∀ x, a ≤ x → x ≤ b → f' x = g' x) : HasSlope a b g g' :=
  hf.imp fun _ hC x y hax hxy hyb => by
    rw [← same, ← same, ← same' x hax (le_trans hxy hyb)]
    exact hC x y hax hxy hyb

/-- Slopes add. -/
theorem add : HasSlope a b f f' → HasSlope a b g g' →
    HasSlope a b (fun x => f x + g x) fun x => f' x + g' x
  | ⟨C, hC⟩, ⟨D, hD⟩ => ⟨C + D, fun x y hax hxy hyb => by
    rw [right_distrib C]
    exact le_trans (le_of_eq (congrArg abs (by algebra)))
      (abs_add_le (hC x y hax hxy hyb) (hD x y hax hxy hyb))⟩

/-- Slopes scale. -/
theorem const_mul (c : ℝ) : HasSlope a b f f' → HasSlope a b (fun x => c * f x) fun x => c * f' x
  | ⟨C, hC⟩ => ⟨|c| * C, fun x y hax hxy hyb => by
    rw [mul_assoc |c|]
    exact le_trans (le_of_eq (congrArg abs (by algebra)))
      (abs_mul_le (le_refl |c|) (hC x y hax hxy hyb))⟩

/-- Slopes subtract. -/
theorem sub (hf : HasSlope a b f f') (hg : HasSlope a b g g') :
    HasSlope a b (fun x => f x - g x) fun x => f' x - g' x :=
  (hf.add (hg.const_mul (-1))).congr (fun _ => by algebra) fun _ _ _ => by algebra

/-- A function of nonpositive slope does not increase. -/
theorem le_of_nonpos (hf : HasSlope a b f f') (hab : a ≤ b)
    (nonpos : ∀ x, a ≤ x → x ≤ b → f' x ≤ 0) : f b ≤ f a := by
  algebra [(hf.const_mul (-1)).le_of_nonneg hab fun x hax hxb => by algebra [nonpos x hax hxb]]

/-- The slope of `x ^ (n + 1)`, within `[-1, 1]`. -/
theorem pow (ha : -1 ≤ a) (hb : b ≤ 1) (n : Nat) :
    HasSlope a b (fun x => x ^ (n + 1)) fun x => (n + 1) * x ^ n := by
  induction n with
  | zero => exact ⟨0, fun x y _ _ _ => abs_le.2 (by simp only [natCast_zero]; algebra)⟩
  | succ n ih =>
    obtain ⟨C, hC⟩ := ih
    refine ⟨C + |(n : ℝ) + 1|, fun x y hax hxy hyb => ?_⟩
    have hx : |x| ≤ 1 := abs_le.2 (by algebra [ha, hax, hxy, hyb, hb])
    have hy : |y| ≤ 1 := abs_le.2 (by algebra [ha, hax, hxy, hyb, hb])
    calc |y ^ (n + 1 + 1) - x ^ (n + 1 + 1) - ((n + 1 : Nat) + 1) * x ^ (n + 1) * (y - x)|
        = |y * (y ^ (n + 1) - x ^ (n + 1) - (n + 1) * x ^ n * (y - x)) +
            (n + 1) * x ^ n * (y - x) ^ 2| := by
          simp only [pow_succ _ (n + 1), pow_succ _ n, natCast_succ]
          exact congrArg abs (by algebra)
      _ ≤ 1 * (C * (y - x) ^ 2) + |(n : ℝ) + 1| * 1 * (y - x) ^ 2 :=
          abs_add_le (abs_mul_le hy (hC x y hax hxy hyb)) <|
            abs_mul_le (abs_mul_le (le_refl _) (abs_pow_le_one hx n))
              (le_of_eq (abs_of_nonneg sq_nonneg))
      _ = (C + |(n : ℝ) + 1|) * (y - x) ^ 2 := by algebra

/-- The slope of `x ^ (n + 1) / (n + 1)`, within `[-1, 1]`. -/
theorem pow_div (ha : -1 ≤ a) (hb : b ≤ 1) (n : Nat) :
    HasSlope a b (fun x => x ^ (n + 1) / (n + 1)) fun x => x ^ n :=
  have pos : (0 : ℝ) < n + 1 := natCast_succ (α := ℝ) n ▸ natCast_pos n.succ_pos
  ((pow ha hb n).const_mul (1 / (n + 1) : ℝ)).congr (fun _ => by algebra)
    fun _ _ _ => by algebra [ne_of_gt pos]

/-- The slope of `log (1 + c x)`, where its argument stays away from zero. -/
theorem log_one_add_mul (c : ℝ) {ε : ℝ} (hε : 0 < ε) (away : ∀ x, a ≤ x → x ≤ b → ε ≤ 1 + c * x) :
    HasSlope a b (fun x => log (1 + c * x)) fun x => c / (1 + c * x) := by
  refine ⟨c ^ 2 / (ε * ε), fun x y hax hxy hyb => ?_⟩
  have hx := away x hax (le_trans hxy hyb)
  have tangent : c / (1 + c * x) * (y - x) = (1 + c * y) / (1 + c * x) - 1 := by
    algebra [ne_of_gt (lt_of_lt_of_le hε hx)]
  rw [tangent]
  exact le_trans (abs_log_sub_tangent_le hε hx (away y (le_trans hax hxy) hyb))
    (le_of_eq (by algebra))

/-- The slope of `log (1 + x)`, for nonnegative `x`. -/
theorem log_one_add (ha : 0 ≤ a) : HasSlope a b (fun x => log (1 + x)) fun x => 1 / (1 + x) := by
  simpa only [one_mul] using
    log_one_add_mul (a := a) (b := b) 1 (ε := 1) (by algebra) fun _ hax _ => by algebra [ha, hax]

/-- The slope of `log (1 - x)`, below one. -/
theorem log_one_sub (hb : b < 1) : HasSlope a b (fun x => log (1 - x)) fun x => -1 / (1 - x) := by
  simpa only [neg_mul, one_mul, ← sub_eq_add_neg] using
    log_one_add_mul (a := a) (b := b) (-1) (sub_pos_iff.2 hb) fun _ _ hxb => by algebra [hxb]

end HasSlope

end RiskProof
