import Formal.Probability.Likely
import Formal.Concentration.Hoeffding
import Formal.Concentration.Divergence

/-!
# Chernoff's bound

The mean of `m` IID variables in `[0, 1]` with expectation `p` is at most `q ≤ p` with probability
at most `exp (-m kl q p)`. Applied to `1 - f`, the same results bound the upper tail.

## References

* W. Hoeffding, *Probability inequalities for sums of bounded random variables*, 1963, Theorem 1.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]
  {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z} {f : Z → ℝ}
  {q t L γ : ℝ}

/-- That a sample mean is small is an event. -/
theorem IID.measurableSet_mean_le (hS : IID Pr S P) (hf : Measurable f) (q : ℝ) :
    MeasurableSet fun ω => (mean fun i => f (S i ω)) ≤ q :=
  .le (.mean fun i => hf.comp (hS.measurable i)) (.const q)

/-- That a random number in `[0, 1]` is near `p` in divergence is an event. -/
theorem measurableSet_mul_kl_lt {X : Ω → ℝ} {p c : ℝ} (hX : Measurable X)
    (unit : ∀ ω, 0 ≤ X ω ∧ X ω ≤ 1) (hp₀ : 0 < p) (hp₁ : p < 1) (hc : 0 < c) (L : ℝ) :
    MeasurableSet fun ω => c * kl (X ω) p < L := by
  have side {p : ℝ} (hp : p < 1) :
      MeasurableSet fun x : ℝ => ∃ r, x ≤ r ∧ 0 ≤ r ∧ r ≤ p ∧ L ≤ c * kl r p :=
    .of_downward (b := p) (fun _ _ le ⟨r, h, rest⟩ => ⟨r, le_trans le h, rest⟩)
      fun _ ⟨_, h, _, le, _⟩ => le_trans h le
  have far {x r p : ℝ} (hx : 0 ≤ x) (hp : p < 1) (h : x ≤ r ∧ 0 ≤ r ∧ r ≤ p ∧ L ≤ c * kl r p) :
      L ≤ c * kl x p :=
    le_trans h.2.2.2 ((mul_le_mul_iff_left hc).2 (kl_le_kl hx h.1 h.2.2.1 (le_refl p) hp))
  have hp' : 1 - p < 1 := by grind only
  refine ((hX (side hp₁)).or (hX.const_sub 1 (side hp'))).not.congr fun ω => ?_
  have ⟨h₀, h₁⟩ := unit ω
  have h₁ : 0 ≤ 1 - X ω := by clear far side; grind only
  rw [← Std.not_le]
  refine not_congr ⟨?_, fun h => (Std.le_total (a := X ω) (b := p)).imp
    (fun le => ⟨_, le_refl _, h₀, le, h⟩) fun le => ⟨_, le_refl _, h₁, ?_, kl_one_sub _ p ▸ h⟩⟩
  · rintro (⟨_, h⟩ | ⟨_, h⟩)
    · exact far h₀ hp₁ h
    · exact kl_one_sub _ p ▸ far h₁ hp' h
  · clear far side h; grind only

variable (hS : IID Pr S P) (hf : MeasurableIn 0 1 f) (hm : 0 < m)
include hS hf hm

/-- Chernoff's method for the lower tail, at any rate `t ≤ 0`. -/
theorem exp_mul_prob_mean_le_le (ht : t ≤ 0) :
    exp (m * (t * q)) * Pr (fun ω => (mean fun i => f (S i ω)) ≤ q) ≤
      (1 - expect P f + expect P f * exp t) ^ m := by
  have bounded : BoundedMeasurable fun z => exp (t * f z) := .exp (.mul (.const t) hf.bounded)
  refine le_trans (hS.mul_prob_le_pow bounded (fun _ => exp_nonneg _)
    (hS.measurableSet_mean_le hf.measurable q) fun ω small => ?_)
    (pow_le_pow_left (expect_nonneg P bounded fun _ => exp_nonneg _)
      (expect_exp_le_bernoulli hf t) m)
  rw [← exp_sum, exp_le_exp, sum_mul_left]
  have := mul_le_mul_of_nonneg_left ((div_le_iff (natCast_pos hm)).1 small) (show 0 ≤ -t by grind)
  grind only

/-- A sample has no loss at all with probability at most `(1 - p) ^ m`. -/
theorem prob_mean_le_zero_le :
    Pr (fun ω => (mean fun i => f (S i ω)) ≤ 0) ≤ (1 - expect P f) ^ m := by
  have none {n : Nat} (s : Fin n → Z) : 1 - ∑ i, f (s i) ≤ ∏ i, (1 - f (s i)) := by
    induction n with
    | zero => grind [sum, prod]
    | succ n ih =>
      have := mul_le_mul_of_nonneg_left (ih fun i => s i.succ) (hf.one_sub.lower (s 0))
      have := mul_nonneg (hf.lower (s 0)) (sum_nonneg fun i : Fin n => hf.lower (s i.succ))
      simp only [sum, prod]
      grind only
  rw [← expect_one_sub hf.bounded, ← one_mul (Pr _)]
  exact hS.mul_prob_le_pow hf.one_sub.bounded hf.one_sub.lower
    (hS.measurableSet_mean_le hf.measurable 0) fun ω small => by
      grind only [none (S · ω), (div_le_iff (natCast_pos hm)).1 small]

/-- **Chernoff's bound**. -/
theorem prob_mean_le_le (hq : 0 ≤ q) (hqp : q ≤ expect P f) (hp : expect P f < 1) :
    Pr (fun ω => (mean fun i => f (S i ω)) ≤ q) ≤ exp (-(m * kl q (expect P f))) := by
  obtain hq | rfl := Std.le_iff_lt_or_eq.1 hq
  · have bound := exp_mul_prob_mean_le_le (q := q) hS hf hm (logOdds_nonpos hq hqp hp)
    rwa [exp_neg_kl hq (by grind) (by grind) hp, ← exp_add, exp_pow, left_distrib, exp_add,
      mul_le_mul_iff_left (exp_pos _), Lean.Grind.Ring.mul_neg] at bound
  · refine le_trans (prob_mean_le_zero_le hS hf hm) (le_of_eq ?_)
    rw [pow_eq_exp (by grind), kl, show (1 - 0 : ℝ) = 1 by grind, log_one]
    exact congrArg exp (by grind)

omit hS hf hm in
/-- A mean `q` of `m` terms is too low to have come from the expectation `p`, at the level
`exp (-L)`. The divergence from `p = 1` is infinite, but a finitely additive law can have
expectation one and only values below one: so that case asks for a margin `γ`. -/
def TooLow (m : Nat) (L γ q p : ℝ) : Prop :=
  0 < p ∧ p < 1 ∧ q ≤ p ∧ L ≤ m * kl q p ∨ p = 1 ∧ q ≤ 1 - γ

/-- The mean is unlikely to be too low. -/
theorem atLeast_not_tooLow (hL : 0 ≤ L) (hγ : 0 < γ) :
    Pr.AtLeast (1 - exp (-L)) fun ω => ¬TooLow m L γ (mean fun i => f (S i ω)) (expect P f) := by
  have m_pos : (0 : ℝ) < m := natCast_pos hm
  have divided (x : ℝ) : L ≤ m * x ↔ L / m ≤ x := by rw [div_le_iff m_pos, mul_comm]
  obtain hp | hp := Std.le_iff_lt_or_eq.1 (hf.expect_mem P).2
  · by_cases some : ∃ q, 0 ≤ q ∧ q ≤ expect P f ∧ L / m ≤ kl q (expect P f)
    · obtain ⟨r, ⟨hr, hrp, far⟩, greatest⟩ := exists_greatest_le_kl hp some
      refine .of_compl (hS.measurableSet_mean_le hf.measurable r)
        (le_trans (prob_mean_le_le hS hf hm hr hrp hp) (exp_le_exp.2 ?_)) ?_
      · grind only [(divided _).2 far]
      · rintro ω large (⟨-, -, low, far⟩ | ⟨one, -⟩)
        · exact large (greatest _ ⟨(hf.mean_mem hm _).1, low, (divided _).1 far⟩)
        · grind only
    · refine .of_forall (exp_nonneg _) ?_
      rintro ω (⟨-, -, low, far⟩ | ⟨one, -⟩)
      · exact some ⟨_, (hf.mean_mem hm _).1, low, (divided _).1 far⟩
      · grind only
  · refine .of_compl (hS.measurableSet_mean_le hf.measurable (1 - γ)) ?_ (by grind only [TooLow])
    have bound := exp_mul_prob_mean_le_le (q := 1 - γ) (t := -(L / m / γ)) hS hf hm
      (by grind only [div_nonneg (div_nonneg hL m_pos) hγ])
    have : (m : ℝ) ≠ 0 ∧ γ ≠ 0 := by grind
    rwa [hp, show ∀ x : ℝ, 1 - 1 + 1 * x = x by grind, exp_pow,
      show m * -(L / m / γ) = m * (-(L / m / γ) * (1 - γ)) + -L by clear bound divided; grind,
      exp_add, mul_le_mul_iff_left (exp_pos _)] at bound

omit hS hf hm in
/-- If the mean is not too low, any `u` that is far enough above it bounds the expectation. -/
theorem lt_of_not_tooLow {p r u : ℝ} (h : ¬TooLow m L γ q p) (hp : p ≤ 1) (hq : 0 ≤ q) (hqr : q ≤ r)
    (hru : r ≤ u) (hu₀ : 0 < u) (hu₁ : u ≤ 1 - γ) (far : L ≤ m * kl r u) : p < u :=
  Std.not_le.1 fun hup => h <| (Std.le_iff_lt_or_eq.1 hp).imp
    (fun hp => ⟨by grind, hp, by grind,
      le_trans far (mul_le_mul_of_nonneg_left (kl_le_kl hq hqr hru hup hp) natCast_nonneg)⟩)
    fun hp => ⟨hp, by grind⟩

end RiskProof
