import Formal.Concentration.Thinning.Martingale

/-!
# The wealth of a thinned sample, from a histogram

The *cost* of a value is minus the logarithm of its factor. It rises with the value and is convex.
So values may be rounded up (`Late.exp_neg_cost_le_wealth`), and those in a bin cost no more than
the chord between its ends says (`Late.exists_tangent`).
-/

namespace RiskProof.Thinning

variable {ℝ : Type} [RealField ℝ] {N : Nat} {rate t : ℝ}

/-- A rate, and a chance `t` of being in that is high enough for it. -/
structure Late (rate t : ℝ) : Prop where
  /-- The rate is nonnegative. -/
  nonneg : 0 ≤ rate
  /-- The chance is positive. -/
  pos : 0 < t
  /-- It is at most one. -/
  le_one : t ≤ 1
  /-- It keeps every factor positive. -/
  late : 1 - exp (-rate) < t

/-- The cost of the value `d`. -/
noncomputable def cost (rate t d : ℝ) : ℝ := -log (factor rate t d)

/-- `log (exp u - c)` is concave: it lies below its tangent at `v`. -/
theorem log_exp_sub_le {u v c : ℝ} (hc : 0 ≤ c) (hu : 0 < exp u - c) (hv : 0 < exp v - c) :
    log (exp u - c) ≤ log (exp v - c) + exp v / (exp v - c) * (u - v) := by
  have whole := exp_pos v
  have chord := exp_mul_le_chord (div_nonneg (le_of_lt hv) whole)
    (div_le_one whole (by algebra [hc])) (exp v / (exp v - c) * (u - v))
  rw [show exp v / (exp v - c) * (u - v) * ((exp v - c) / exp v) = u - v by
    algebra [ne_of_gt hv, ne_of_gt whole], exp_sub u v, div_le_iff whole] at chord
  rw [log_le_iff hu, exp_add, exp_log hv]
  generalize exp (exp v / (exp v - c) * (u - v)) = growth at chord
  rw [show (1 - (exp v - c) / exp v + (exp v - c) / exp v * growth) * exp v =
    c + (exp v - c) * growth by algebra [ne_of_gt whole]] at chord
  algebra [chord]

namespace Late

variable (h : Late rate t)
include h

/-- The factor as one fraction. -/
theorem factor_eq (d : ℝ) : factor rate t d = (exp (-(rate * d)) - (1 - t)) / t := by
  rw [factor]; algebra [ne_of_gt h.pos]

/-- The cost is convex: it has a tangent below it at every value. -/
theorem exists_tangent {y : ℝ} (hy : y ≤ 1) :
    ∃ slope, ∀ a ≤ 1, cost rate t y + slope * (a - y) ≤ cost rate t a := by
  have above {a : ℝ} (ha : a ≤ 1) : 0 < exp (-(rate * a)) - (1 - t) := by
    simpa only [h.factor_eq, lt_div_iff h.pos, zero_mul] using factor_pos h.nonneg h.pos h.late ha
  refine ⟨exp (-(rate * y)) / (exp (-(rate * y)) - (1 - t)) * rate, fun a ha => ?_⟩
  have tangent := log_exp_sub_le (sub_nonneg_iff.2 h.le_one) (above ha) (above hy)
  simp only [cost, h.factor_eq, log_div (above ha) h.pos, log_div (above hy) h.pos]
  generalize exp (-(rate * y)) / (exp (-(rate * y)) - (1 - t)) = steepness at tangent
  algebra [tangent]

/-- The costs of the values, rounded up, bound the wealth. -/
theorem exp_neg_cost_le_wealth {d upper : Fin N → ℝ} (rounded : ∀ i, d i ≤ upper i ∧ upper i ≤ 1)
    (S : Fin N → Bool) :
    exp (-∑ i ∈ (List.finRange N).filter S, cost rate t (upper i)) ≤ wealth rate t d S := by
  have filtered (f : Fin N → ℝ) (l : List (Fin N)) :
      ∑ i ∈ l.filter S, f i = ∑ i ∈ l, bif S i then f i else 0 := by
    induction l <;> grind
  rw [filtered, List.finRange, List.map_ofFn, sum_ofFn, ← sum_neg, exp_sum]
  refine prod_le_prod (fun _ => exp_nonneg _) fun i => ?_
  rw [Function.comp]
  cases S i
  · rw [cond_false, cond_false, neg_zero, exp_zero]; exact le_refl _
  · rw [cond_true, cond_true, cost, neg_neg,
      exp_log (factor_pos h.nonneg h.pos h.late (rounded i).2)]
    exact factor_le_factor h.nonneg h.pos (rounded i).1

end Late

end RiskProof.Thinning
