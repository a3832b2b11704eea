import Formal.Probability.Likely
import Formal.Concentration.Thinning.Rounds

/-!
# Bounding a fixed sum from a thinned sample

The numbers `d i ≤ 1` are fixed, and only the examples' rounds are random. At a rate `rate ≥ 0`, an
example that is in with probability `t` has the factor `1 - (1 - exp (-rate * d i)) / t`. Thinning
keeps the mean of each factor, so their product is a martingale backwards. In the last round it is
the constant `exp (-rate * ∑ d)`. By Ville's inequality it is never much larger than that, which
bounds `∑ d` in every round at once (`Rounds.atLeast_wealth_lt`).
-/

namespace RiskProof.Thinning

open Lottery

universe u

variable {ℝ : Type} [RealField ℝ] {N R : Nat} {t : Nat → ℝ} {d : Fin N → ℝ} {rate α : ℝ}

/-- The factor of an example with the value `d`, which is in with probability `t`. -/
noncomputable def factor (rate t d : ℝ) : ℝ := 1 - (1 - exp (-(rate * d))) / t

/-- The product of the factors of the examples `S`. -/
noncomputable def wealth (rate t : ℝ) (d : Fin N → ℝ) (S : Fin N → Bool) : ℝ :=
  ∏ i, bif S i then factor rate t (d i) else 1

/-- A factor falls as the value rises. -/
theorem factor_le_factor {t a b : ℝ} (hrate : 0 ≤ rate) (ht : 0 < t) (h : a ≤ b) :
    factor rate t b ≤ factor rate t a :=
  sub_le_sub (le_refl _) <| (div_le_div_iff_right ht).2 <| sub_le_sub (le_refl _) <|
    exp_le_exp.2 (neg_le_neg (mul_le_mul_of_nonneg_left h hrate))

/-- Factors are positive once the chance of being in is high enough for the rate. -/
theorem factor_pos {t a : ℝ} (hrate : 0 ≤ rate) (ht : 0 < t) (late : 1 - exp (-rate) < t)
    (ha : a ≤ 1) : 0 < factor rate t a := by
  refine lt_of_lt_of_le ?_ (factor_le_factor hrate ht ha)
  rwa [factor, mul_one, sub_pos_iff, div_lt_iff ht, one_mul]

/-- So is the wealth. -/
theorem wealth_pos {t : ℝ} (hrate : 0 ≤ rate) (ht : 0 < t) (late : 1 - exp (-rate) < t)
    (hd : ∀ i, d i ≤ 1) (S : Fin N → Bool) : 0 < wealth rate t d S := by
  induction N with
  | zero => rw [wealth, prod]; algebra
  | succ N ih =>
    refine mul_pos ?_ (ih (fun i => hd i.succ) _)
    dsimp only
    cases S 0
    · rw [cond_false]; algebra
    · exact factor_pos hrate ht late (hd 0)

/-- Once every example is in, the wealth depends on their sum alone. -/
theorem wealth_all : wealth rate 1 d (fun _ => true) = exp (-(rate * ∑ i, d i)) := by
  rw [← sum_mul_left, ← sum_neg, exp_sum]
  exact congrArg prod (funext fun i => by rw [cond_true, factor]; algebra)

/-- **The wealth is a martingale backwards**: thinning keeps its mean. -/
theorem avg_wealth (ht : Rising t) (r : Nat) (S : Fin N → Bool) :
    𝔼 b ~ pi fun _ => stays t r, wealth rate (t r) d (fun i => S i && b i) =
      wealth rate (t (r + 1)) d S := by
  refine (avg_pi_prod _ fun i b => bif S i && b then factor rate (t r) (d i) else 1).trans
    (congrArg prod (funext fun i => ?_))
  cases S i
  · exact avg_const _ 1
  · simp only [avg_stays ht, Bool.true_and, cond_true, cond_false, factor]
    algebra [ne_of_gt (ht.pos r), ne_of_gt (ht.pos (r + 1))]

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {J : Fin N → Ω → Fin (R + 1)}

/-- With probability `1 - α`, in every round that is late enough for the rate, the wealth is below
`1 / α` times its final value. -/
theorem Rounds.atLeast_wealth_lt (hJ : Rounds Pr J t) (hd : ∀ i, d i ≤ 1) (hrate : 0 ≤ rate)
    (hα : 0 ≤ α) : Pr.AtLeast (1 - α) fun ω => ∀ r ≤ R, 1 - exp (-rate) < t r →
      α * exp (rate * ∑ i, d i) * wealth rate (t r) d (fun i => (J i ω).val ≤ r) < 1 := by
  classical
  let stake := α * exp (rate * ∑ i, d i)
  -- The gambler gives up everything on reaching a round that is too early for the rate.
  let W (s : Stage N) := if 1 - exp (-rate) < t s.1 then stake * wealth rate (t s.1) d s.2 else 0
  have nonneg (s : Stage N) : 0 ≤ W s := by
    by_cases late : 1 - exp (-rate) < t s.1 <;> simp only [W, late, if_true, if_false, le_refl]
    exact mul_nonneg (mul_nonneg hα (exp_nonneg _))
      (le_of_lt (wealth_pos hrate (hJ.rising.pos _) late hd _))
  have fair : ∀ s, 𝔼 next ~ thin t s, W next ≤ W s
    | (0, _) => le_refl _
    | (r + 1, S) => by
      by_cases late : 1 - exp (-rate) < t r
      · simp only [thin, avg_bind, avg, W, late, lt_of_lt_of_le late (hJ.rising.le_succ r), if_true,
          avg_mul_left, avg_wealth hJ.rising, le_refl]
      · refine le_trans (le_of_eq ?_) (nonneg _)
        simp only [thin, avg_bind, avg, W, late, if_false, avg_const]
  have start : W (R, fun _ => true) = α := by
    have late : 1 - exp (-rate) < 1 := by algebra [exp_pos (-rate)]
    simp only [W, stake, hJ.last, late, if_true, wealth_all, mul_assoc, exp_mul_exp_neg, mul_one]
  let Rich (x : Fin N → Fin (R + 1)) := ∃ r ≤ R, 1 ≤ W (r, fun i => (x i).val ≤ r)
  have rare : Pr (fun ω => Rich (J · ω)) ≤ α :=
    calc _ = _ := hJ.prob_exists_eq (1 ≤ W ·)
      _ ≤ W (R, fun _ => true) := avg_path_exists_one_le nonneg fair ..
      _ = α := start
  exact .of_compl (measurableSet_of_finite hJ.independent.measurable Rich) rare
    fun ω poor r hr late => Std.not_le.1 fun rich => poor ⟨r, hr, by simpa only [W, late, if_true]⟩

/-- The same, as an upper limit on the mean. -/
theorem Rounds.atLeast_mean_lt (hJ : Rounds Pr J t) (hN : 0 < N) (hd : ∀ i, d i ≤ 1)
    (hrate : 0 < rate) (hα : 0 < α) : Pr.AtLeast (1 - α) fun ω => ∀ r ≤ R, 1 - exp (-rate) < t r →
      mean d < (log (1 / α) - log (wealth rate (t r) d fun i => (J i ω).val ≤ r)) / (rate * N) :=
  (hJ.atLeast_wealth_lt hd (le_of_lt hrate) (le_of_lt hα)).mono fun ω good r hr late => by
    have poor := good r hr late
    have pos := wealth_pos (le_of_lt hrate) (hJ.rising.pos r) late hd fun i => (J i ω).val ≤ r
    have stake := mul_pos hα (exp_pos (rate * ∑ i, d i))
    rw [← Std.not_le, ← log_le_log (by algebra) (mul_pos stake pos), log_one, log_mul stake pos,
      log_mul hα (exp_pos _), log_exp] at poor
    rw [lt_div_iff (mul_pos hrate (natCast_pos hN)), log_one_div hα, mean, mul_comm rate,
      ← mul_assoc, div_mul_natCast hN]
    algebra [poor]

end RiskProof.Thinning
