import Formal.Probability.Lottery

/-!
# Random signs

`coin μ` is a random sign with mean `μ`, and `coins μ` a vector of independent ones. The main
result, `half_sub_le_avg_dot_lt`, says that no weighted vote of weakly biased signs wins by a clear
margin much more than half of the time.
-/

namespace RiskProof

open Lottery

variable {ℝ : Type} [RealField ℝ] {d : Nat}

/-- A random sign with mean `μ`. Nothing is claimed of it unless `|μ| ≤ 1`. -/
noncomputable def coin (μ : ℝ) : Lottery ℝ Bool :=
  if h : |μ| ≤ 1 then
    .draw (n := 2) ⟨fun k => if k = 0 then (1 + μ) / 2 else (1 - μ) / 2, by grind [abs],
      by simp [sum]; grind⟩ fun k => .pure (k = 0)
  else .pure true

/-- Independent random signs with means `μ j`. -/
noncomputable def coins (μ : Fin d → ℝ) : Lottery ℝ (Fin d → Bool) := pi fun j => coin (μ j)

/-- `coin μ` is `+1` with probability `(1 + μ) / 2`. -/
theorem avg_coin {μ : ℝ} (hμ : |μ| ≤ 1) (f : Bool → ℝ) :
    𝔼 b ~ coin μ, f b = (1 + μ) / 2 * f true + (1 - μ) / 2 * f false := by
  simp [coin, hμ, avg, sum, add_zero]

/-- `coin 0` is fair. -/
theorem avg_coin_zero (f : Bool → ℝ) : 𝔼 b ~ coin 0, f b = (f true + f false) / 2 := by
  rw [avg_coin (by grind [abs])]
  grind

/-- A coin whose mean is drawn at random is a coin with the average mean. -/
theorem avg_avg_coin {α : Type} (L : Lottery ℝ α) {ν : α → ℝ} (hν : ∀ a, |ν a| ≤ 1) (f : Bool → ℝ) :
    𝔼 a ~ L, 𝔼 b ~ coin (ν a), f b = 𝔼 b ~ coin (𝔼 a ~ L, ν a), f b := by
  have affine {μ : ℝ} (hμ : |μ| ≤ 1) :
      𝔼 b ~ coin μ, f b = (f true + f false) / 2 - (f false - f true) / 2 * μ := by
    rw [avg_coin hμ]
    grind
  rw [L.avg_congr fun a => affine (hν a), avg_sub_mul, affine]
  exact abs_le.2 ⟨L.le_avg fun a => (abs_le.1 (hν a)).1, L.avg_le fun a => (abs_le.1 (hν a)).2⟩

/-- A weighted sum of signs is symmetric if every sign that has weight is fair. -/
theorem avg_coins_neg_dot {μ v : Fin d → ℝ} (fair : ∀ j, v j = 0 ∨ μ j = 0) (f : ℝ → ℝ) :
    𝔼 s ~ coins μ, f (-dot v (signs s)) = 𝔼 s ~ coins μ, f (dot v (signs s)) := by
  induction d generalizing f with
  | zero => exact congrArg f (show -0 = 0 by grind)
  | succ d ih =>
    have tail (a : ℝ) := ih (fun j => fair j.succ) fun t => f (-a + t)
    simp only [coins, dot, signs] at tail
    simp only [coins, dot, signs, avg_pi_succ, sum, vecCons_zero, vecCons_succ, neg_add, tail]
    obtain h | h := fair 0
    · simp only [h, zero_mul, neg_zero]
    · rw [h, avg_coin_zero, avg_coin_zero, add_comm,
        show -(v 0 * sign false) = v 0 * sign true by grind,
        show -(v 0 * sign true) = v 0 * sign false by grind]

/-- Such a sum is nonpositive at least half of the time. -/
theorem half_le_avg_dot_nonpos {μ v : Fin d → ℝ} (fair : ∀ j, v j = 0 ∨ μ j = 0) :
    1 / 2 ≤ 𝔼 s ~ coins μ, indicator (dot v (signs s) ≤ 0) := by
  have : 1 ≤ 𝔼 s ~ coins μ, (indicator (-dot v (signs s) ≤ 0) + indicator (dot v (signs s) ≤ 0)) :=
    le_avg _ (by grind [indicator])
  rw [avg_add, avg_coins_neg_dot fair fun t => indicator (t ≤ 0)] at this
  grind

/-- The signs in `forced` add at most their weight to a weighted sum. -/
theorem dot_signs_le (v : Fin d → ℝ) (forced s : Fin d → Bool) :
    dot v (signs s) ≤
      dot (fun j => if forced j then 0 else v j) (signs s) + ∑ j, |v j| * indicator (forced j) := by
  rw [dot, dot, ← sum_add]
  refine sum_le_sum fun j => ?_
  have : v j * sign (s j) ≤ |v j| := by
    rw [mul_comm, ← abs_sign_mul (s j) (v j)]
    exact (abs_le.1 (le_refl _)).2
  cases forced j <;> simp [signs, indicator] <;> grind

/-- If all signs are fair but those in `forced`, whose weight is `W`, the weighted sum stays below
`r` with probability at least `(1 - W / r) / 2`. -/
theorem half_sub_le_avg_dot_lt_of_fair {μ : Fin d → ℝ} {forced : Fin d → Bool}
    (fair : ∀ j, forced j = false → μ j = 0) (v : Fin d → ℝ) {r : ℝ} (hr : 0 < r) :
    1 / 2 - 1 / (2 * r) * ∑ j, |v j| * indicator (forced j) ≤
      𝔼 s ~ coins μ, indicator (dot v (signs s) < r) := by
  let W := ∑ j, |v j| * indicator (forced j)
  have scale : 0 ≤ 1 / (2 * r) := div_nonneg (by algebra) (by algebra [hr])
  by_cases light : W < r
  · -- The sum stays below `r` whenever its fair part is nonpositive.
    let free (j : Fin d) := if forced j then 0 else v j
    have nonneg : 0 ≤ W := sum_nonneg fun j => mul_nonneg (abs_nonneg _) (by grind [indicator])
    calc 1 / 2 - 1 / (2 * r) * W
        ≤ 1 / 2 - 0 := sub_le_sub (le_refl _) (mul_nonneg scale nonneg)
      _ = 1 / 2 := by algebra
      _ ≤ 𝔼 s ~ coins μ, indicator (dot free (signs s) ≤ 0) := half_le_avg_dot_nonpos (by grind)
      _ ≤ _ := avg_mono _ fun s => by grind [indicator, dot_signs_le v forced s]
  · calc 1 / 2 - 1 / (2 * r) * W
        ≤ 1 / 2 - 1 / (2 * r) * r :=
          sub_le_sub (le_refl _) (mul_le_mul_of_nonneg_left (Std.not_lt.1 light) scale)
      _ = 0 := by algebra [ne_of_gt hr]
      _ ≤ _ := le_avg _ (by grind [indicator])

/-- If no sign has a mean beyond `M`, a weighted sum stays below the fraction `ε` of its largest
value with probability at least `1 / 2 - M / (2 ε)`. -/
theorem half_sub_le_avg_dot_lt {μ v : Fin d → ℝ} {M ε : ℝ} (hμ : ∀ j, |μ j| ≤ 1)
    (hM : ∀ j, |μ j| ≤ M) (hv : 0 < norm₁ v) (hε : 0 < ε) :
    1 / 2 - M / (2 * ε) ≤ 𝔼 s ~ coins μ, indicator (dot v (signs s) < ε * norm₁ v) := by
  -- Sign `j` is forced to that of `μ j` with probability `|μ j|`, and is otherwise fair.
  let force (j : Fin d) := coin (2 * |μ j| - 1)
  let ν (j : Fin d) (forced : Bool) : ℝ := if forced then sign (0 ≤ μ j) else 0
  have valid (j : Fin d) : |2 * |μ j| - 1| ≤ 1 := by grind [abs_le, abs_nonneg (μ j), hμ j]
  have couple (j : Fin d) (f : Bool → ℝ) :
      𝔼 a ~ force j, 𝔼 b ~ coin (ν j a), f b = 𝔼 b ~ coin (μ j), f b := by
    rw [avg_avg_coin _ (by grind [abs, sign]), avg_coin (valid j)]
    congr 2
    by_cases h : 0 ≤ μ j <;> simp [ν, abs, h] <;> grind
  have weight : 𝔼 F ~ pi force, ∑ j, |v j| * indicator (F j) ≤ norm₁ v * M := by
    rw [avg_sum, norm₁, ← sum_mul_right]
    refine sum_le_sum fun j => ?_
    rw [avg_mul_left, avg_pi_eval force j fun b => indicator b, avg_coin (valid j)]
    exact mul_le_mul_of_nonneg_left (by simp [indicator]; grind [hM j]) (abs_nonneg _)
  have hr := mul_pos hε hv
  calc 1 / 2 - M / (2 * ε)
      = 1 / 2 - 1 / (2 * (ε * norm₁ v)) * (norm₁ v * M) := by grind
    _ ≤ 𝔼 F ~ pi force, (1 / 2 - 1 / (2 * (ε * norm₁ v)) * ∑ j, |v j| * indicator (F j)) := by
      rw [avg_sub_mul]
      exact sub_le_sub (le_refl _)
        (mul_le_mul_of_nonneg_left weight (div_nonneg (by algebra) (by algebra [hr])))
    _ ≤ 𝔼 F ~ pi force, 𝔼 s ~ coins fun j => ν j (F j),
          indicator (dot v (signs s) < ε * norm₁ v) :=
      avg_mono _ fun F => half_sub_le_avg_dot_lt_of_fair (by grind) v hr
    _ = _ := avg_pi_pi couple _

end RiskProof
