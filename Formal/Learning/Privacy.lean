import Formal.Probability.Finite
import Formal.Probability.Likely
import Formal.Learning.Deviation

/-!
# Private empirical risk minimization

The exponential mechanism draws the `k`-th hypothesis with probability proportional to
`exp (-ε m R̂ₖ / 2)`. The index that it draws is `ε`-differentially private
(`privateERM_le_exp_mul`) and nearly optimal (`le_expect_privateERM`). Nothing else about the sample
is private, and sampling in floating point is not covered.

## References

* F. McSherry, K. Talwar, *Mechanism design via differential privacy*, 2007.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {K m : Nat} {x y : Fin (K + 1) → ℝ} {c t : ℝ}

/-! ### The Gibbs distribution -/

/-- The normalizing constant is positive. -/
theorem sum_exp_pos (x : Fin (K + 1) → ℝ) : 0 < ∑ k, exp (x k) :=
  lt_of_lt_of_le (exp_pos (x 0)) (term_le_sum (fun k => exp_nonneg (x k)) 0)

/-- The law that draws `k` with probability proportional to `exp (x k)`. -/
noncomputable def gibbs (x : Fin (K + 1) → ℝ) : Probability ℝ (Fin (K + 1)) :=
  .finite (z := id)
    { weight k := exp (x k) / ∑ j, exp (x j)
      nonneg _ := div_nonneg (exp_nonneg _) (sum_exp_pos x)
      total := by
        simp only [div_eq_mul_inv, sum_mul_right]
        exact Lean.Grind.Field.mul_inv_cancel (Std.ne_of_lt (sum_exp_pos x)).symm }

/-- The probability of a set of indices. -/
theorem gibbs_apply (B : Fin (K + 1) → Prop) :
    gibbs x B = (∑ k, exp (x k) * indicator (B k)) / ∑ k, exp (x k) := by
  rw [div_eq_mul_inv, ← sum_mul_right]
  exact congrArg sum (funext fun k => show exp (x k) / _ * indicator (B k) = _ by grind only)

/-- Moving each exponent by at most `c` changes each probability by at most `exp (2 c)`. -/
theorem gibbs_le_exp_mul (close : ∀ k, |x k - y k| ≤ c) (B : Fin (K + 1) → Prop) :
    gibbs x B ≤ exp (c + c) * gibbs y B := by
  have shift {a b : ℝ} (h : a - b ≤ c) : exp a ≤ exp c * exp b :=
    exp_add c b ▸ exp_le_exp.2 (by grind only)
  have nonneg (k : Fin (K + 1)) : (0 : ℝ) ≤ indicator (B k) := by grind [indicator]
  have numerator : ∑ k, exp (x k) * indicator (B k) ≤ exp c * ∑ k, exp (y k) * indicator (B k) := by
    simp only [← sum_mul_left, ← mul_assoc]
    exact sum_le_sum fun k => mul_le_mul_of_nonneg_right (shift (abs_le.1 (close k)).2) (nonneg k)
  have denominator : ∑ k, exp (y k) ≤ exp c * ∑ k, exp (x k) :=
    sum_mul_left (ℝ := ℝ) _ ▸ sum_le_sum fun k => shift (by grind only [abs_le.1 (close k)])
  rw [gibbs_apply, gibbs_apply, div_eq_mul_inv _ (∑ k, exp (y k)), ← mul_assoc, ← div_eq_mul_inv,
    div_le_div_iff (sum_exp_pos x) (sum_exp_pos y), exp_add]
  exact le_trans (mul_le_mul numerator denominator
    (sum_nonneg fun k => mul_nonneg (exp_nonneg _) (nonneg k)) (le_of_lt (sum_exp_pos y)))
    (le_of_eq (by grind only))

/-- Indices whose exponent is `t` below another's are rarely drawn. -/
theorem gibbs_le {B : Fin (K + 1) → Prop} (best : Fin (K + 1))
    (low : ∀ k, B k → x k ≤ -t + x best) :
    gibbs x B ≤ (K + 1 : Nat) * exp (-t) := by
  rw [gibbs_apply, div_le_iff (sum_exp_pos x), mul_assoc, ← sum_const]
  refine sum_le_sum fun k => le_trans ?_
    (mul_le_mul_of_nonneg_left (term_le_sum (fun k => exp_nonneg (x k)) best) (exp_nonneg _))
  rw [← exp_add, indicator]
  split
  next h => rw [mul_one]; exact exp_le_exp.2 (low k h)
  next => rw [mul_zero]; exact exp_nonneg _

/-! ### The mechanism -/

variable {Z : Type v} {ℓ : Fin (K + 1) → Z → ℝ} {ε δ β : ℝ}

/-- The **exponential mechanism**, for the losses `ℓ k` of `K + 1` hypotheses. -/
noncomputable def privateERM (ε : ℝ) (ℓ : Fin (K + 1) → Z → ℝ) (s : Fin m → Z) :
    Probability ℝ (Fin (K + 1)) :=
  gibbs fun k => -(ε / 2) * ∑ i, ℓ k (s i)

/-- Replacing one example moves a total loss by at most one. -/
theorem abs_sum_sub_sum_le {f : Z → ℝ} (unit : ∀ z, 0 ≤ f z ∧ f z ≤ 1) {s s' : Fin m → Z}
    {j : Fin m}
    (same : ∀ i, i ≠ j → s i = s' i) : |∑ i, f (s i) - ∑ i, f (s' i)| ≤ 1 := by
  induction m with
  | zero => exact j.elim0
  | succ m ih =>
    simp only [sum]
    cases j using Fin.cases with
    | zero =>
      simp only [fun i : Fin m => same i.succ i.succ_ne_zero]
      grind only [abs_le, unit (s 0), unit (s' 0)]
    | succ j =>
      have := ih (j := j) fun i hi => same i.succ (mt Fin.succ_inj.1 hi)
      rw [same 0 j.succ_ne_zero.symm]
      grind only [abs_le]

/-- The mechanism is **`ε`-differentially private** under replacement of one example. -/
theorem privateERM_le_exp_mul (unit : ∀ k z, 0 ≤ ℓ k z ∧ ℓ k z ≤ 1) (hε : 0 ≤ ε) {s s' : Fin m → Z}
    {j : Fin m} (same : ∀ i, i ≠ j → s i = s' i) (B : Fin (K + 1) → Prop) :
    privateERM ε ℓ s B ≤ exp ε * privateERM ε ℓ s' B := by
  rw [show exp ε = exp (ε / 2 * 1 + ε / 2 * 1) from congrArg exp (by grind only)]
  refine gibbs_le_exp_mul (fun k => le_trans (le_of_eq (congrArg abs ?_))
    (abs_mul_le (a := -(ε / 2)) (by grind only [abs_le]) (abs_sum_sub_sum_le (unit k) same))) B
  grind only

variable {Ω : Type u} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
  {P : Probability ℝ Z} {S : Fin m → Ω → Z}

/-- The chance of drawing from a set is a measurable function of the sample. -/
theorem measurableIn_privateERM (hS : ∀ i, Measurable (S i)) (hℓ : ∀ k, Measurable (ℓ k))
    (B : Fin (K + 1) → Prop) : MeasurableIn 0 1 fun ω => privateERM ε ℓ (S · ω) B := by
  refine ⟨?_, fun _ => Probability.nonneg _ trivial, fun _ => Probability.le_one _ trivial⟩
  have weight (k : Fin (K + 1)) : Measurable fun ω => exp (-(ε / 2) * ∑ i, ℓ k (S i ω)) :=
    .exp (.mul (.const _) (.sum fun i => (hℓ k).comp (hS i)))
  simp only [privateERM, gibbs_apply]
  exact .div (.sum fun k => (weight k).mul (.const _)) (.sum weight) fun _ => sum_exp_pos _

/-- The **excess risk of private ERM**, over the sample and the mechanism together. -/
theorem le_expect_privateERM (hS : IID Pr S P) (hℓ : ∀ k, MeasurableIn 0 1 (ℓ k)) (hm : 0 < m)
    (hε : 0 < ε) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) (hβ₀ : 0 < β) (best : Fin (K + 1)) :
    1 - δ - β ≤ expect Pr fun ω => privateERM ε ℓ (S · ω) fun k =>
      risk ℓ P k - risk ℓ P best ≤
        2 * radius m (K + 1) δ + 2 * log ((K + 1 : Nat) / β) / (ε * m) := by
  have m_pos : (0 : ℝ) < m := natCast_pos hm
  have K_pos : (0 : ℝ) < (K + 1 : Nat) := natCast_pos K.succ_pos
  obtain ⟨G, event, likely, close⟩ :=
    atLeast_representative (H := List.ofFn id) hS (fun k _ => hℓ k)
    hm K.succ_pos (Nat.le_of_eq List.length_ofFn) hδ₀ hδ₁
  generalize ht : log ((K + 1 : Nat) / β) = t
  have rare : (K + 1 : Nat) * exp (-t) = β := by
    rw [← ht, exp_neg, exp_log (div_pos K_pos hβ₀), div_div_right]
    generalize ((K + 1 : Nat) : ℝ) = n at K_pos
    grind only
  refine le_trans ?_ (mul_prob_le_expect Pr (t := 1 - β)
    (measurableIn_privateERM hS.measurable (fun k => (hℓ k).measurable) _).bounded event
    (fun _ => Probability.nonneg _ trivial) fun ω hω => ?_)
  · have := mul_le_mul_of_nonneg_left (Pr.le_one event) (le_of_lt hβ₀)
    clear rare
    grind only
  suffices failure : privateERM ε ℓ (S · ω) (fun k =>
      ¬risk ℓ P k - risk ℓ P best ≤ 2 * radius m (K + 1) δ + 2 * t / (ε * m)) ≤ β by
    rw [Probability.compl _ (by trivial)] at failure
    clear rare
    grind only
  refine rare ▸ gibbs_le best fun k far => ?_
  have near (k : Fin (K + 1)) := abs_lt.1 (close ω hω k (List.mem_ofFn.2 ⟨k, rfl⟩))
  have gap : 2 * t / (ε * m) ≤ empiricalRisk ℓ (S · ω) k - empiricalRisk ℓ (S · ω) best := by
    generalize 2 * t / (ε * m) = slack at far
    grind only [near k, near best]
  rw [div_le_iff (mul_pos hε m_pos), show ∀ a b : ℝ,
    (a - b) * (ε * m) = ε * (a * m) - ε * (b * m) by
    grind only] at gap
  simp only [empiricalRisk, mean, Lean.Grind.Field.div_mul_cancel (Std.ne_of_lt m_pos).symm] at gap
  rw [show ∀ a : ℝ, -(ε / 2) * a = -(ε * a / 2) by grind only,
    show ∀ a : ℝ, -(ε / 2) * a = -(ε * a / 2) by grind only]
  clear rare far near close
  grind only

end RiskProof
