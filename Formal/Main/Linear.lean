import Formal.Robust.SampleSize
import Formal.Robust.Linear

/-!
# Linear classifiers

Their exact robust loss, and how many examples they need without a threshold.
The notation is that of `Formal.Main`.
-/

namespace RiskProof.Main

universe w

variable {ℝ : Type} [RealField ℝ] {d n k : Nat} {Y : Type w} {τ ε : ℝ}

/-! ## Linear classifiers: the vocabulary -/

/-- A multi-class linear classifier answers the first class of largest score. -/
theorem linearArgmax_def (W : Fin (k + 1) → Fin d → ℝ) (b : Fin (k + 1) → ℝ) (x : Fin d → ℝ)
    (y : Fin (k + 1)) :
    linearArgmax W b x = y ↔ ∀ r, dot (W r) x + b r ≤ dot (W y) x + b y ∧
      (r < y → dot (W r) x + b r < dot (W y) x + b y) := firstMax_eq_iff

/-- With two classes and scores `(0, s)`, it answers class `1` only where `s > 0`. -/
theorem linearArgmax_two_spec (w x : Fin d → ℝ) (b : ℝ) :
    linearArgmax (fun r : Fin 2 => if r = 0 then fun _ => 0 else w) (if · = 0 then 0 else b) x = 1 ↔
      0 < dot w x + b := by simp [linearArgmax, firstMax_eq_one_iff, dot_zero_left, add_zero]

/-- `𝔼` is a finite weighted sum. `coin μ` is a sign with mean `μ`, and `Lottery.pi` makes
independent draws, one after the other. -/
theorem lottery_spec {μ : ℝ} (hμ : |μ| ≤ 1) (f : Bool → ℝ) (L : Fin (n + 1) → Lottery ℝ Y)
    (g : (Fin (n + 1) → Y) → ℝ) (L₀ : Fin 0 → Lottery ℝ Y) (g₀ : (Fin 0 → Y) → ℝ) :
    𝔼 b ~ coin μ, f b = (1 + μ) / 2 * f true + (1 - μ) / 2 * f false ∧
    𝔼 s ~ .pi L₀, g₀ s = g₀ Fin.elim0 ∧
    𝔼 s ~ .pi L, g s = 𝔼 a ~ L 0, 𝔼 s ~ .pi fun i => L i.succ, g (Fin.cases a s) :=
  ⟨avg_coin hμ f, rfl, Lottery.avg_pi_succ L g⟩

/-- It is the expectation under the law of the lottery, and independent draws are an IID sample. -/
theorem lottery_law_spec [MeasurableSpace Y] (L : Lottery ℝ Y) {f : Y → ℝ}
    (hf : BoundedMeasurable f) :
    expect L.law f = 𝔼 a ~ L, f a ∧
    IID (Lottery.pi fun _ : Fin n => L).law (fun i s => s i) L.law :=
  ⟨L.expect_law hf, L.iid_pi n⟩

/-- `bernoulliDraw` draws one example. The model is its law, and so measures every set. -/
theorem bernoulliDraw_def (θ : Fin d → Bool) (f : (Fin d → ℝ) × Bool → ℝ)
    (A : (Fin d → ℝ) × Bool → Prop) :
    𝔼 z ~ bernoulliDraw θ τ, f z =
      𝔼 y ~ coin 0, 𝔼 s ~ .pi fun j => coin (sign y * (sign (θ j) * (2 * τ))), f (signs s, y) ∧
    bernoulli θ τ A = 𝔼 z ~ bernoulliDraw θ τ, indicator (A z) := ⟨avg_noisySigns _ f, rfl⟩

/-- The expected robust risk of a rule: `θ` is uniform, the `n` examples are IID, and the rule,
which is any function, turns them into the weights of an unthresholded linear classifier. -/
theorem expectedRobustRisk_def (rule : (Fin n → (Fin d → ℝ) × Bool) → Fin d → ℝ) :
    expectedRobustRisk τ ε rule =
    𝔼 θ ~ .pi fun _ => coin 0, 𝔼 s ~ .pi fun _ => bernoulliDraw θ τ,
      robustRisk ε (bernoulli θ τ) (halfspace (rule s) 0) := rfl

/-! ## Without a threshold -/

/-- **Linear classifiers need many examples**, whatever the rule. This bound is derived here. -/
theorem linear_lower_bound (rule : (Fin n → (Fin d → ℝ) × Bool) → Fin d → ℝ) (hd : 0 < d)
    (hτ₀ : 0 ≤ τ) (hτ₁ : τ < 1 / 2) (hε : 0 < ε) :
    1 / 2 - 2 * τ ^ 2 / ε * (2 * τ * n + sqrt (2 * n * log (2 * d : ℝ))) ≤
      expectedRobustRisk τ ε rule :=
  half_sub_le_expectedRobustRisk hd hτ₀ hτ₁ hε rule

/-- A corollary of that lower bound: Theorem 31 of Schmidt et al. -/
theorem linear_sample_size (rule : (Fin n → (Fin d → ℝ) × Bool) → Fin d → ℝ) {γ : ℝ} (hd : 0 < d)
    (hτ₀ : 0 < τ) (hτ₁ : τ ≤ 1 / 4) (hε₀ : 0 ≤ ε) (hε₁ : ε < 3 * τ) (hγ₀ : 0 < γ) (hγ₁ : γ < 1 / 2)
    (few : n ≤ ε ^ 2 * γ ^ 2 / (5000 * τ ^ 4 * log (4 * d / γ))) :
    1 / 2 - γ ≤ expectedRobustRisk τ ε rule :=
  half_sub_le_expectedRobustRisk_of_le (by grind) hd hτ₀ (by grind) hε₀ hε₁ hγ₀ hγ₁ few rule

/-- The same with 14 in place of 5000, and for every `τ < 1 / 2`. -/
theorem linear_sample_size_sharper (rule : (Fin n → (Fin d → ℝ) × Bool) → Fin d → ℝ) {γ : ℝ}
    (hd : 0 < d) (hτ₀ : 0 < τ) (hτ₁ : τ < 1 / 2) (hε₀ : 0 ≤ ε) (hε₁ : ε < 3 * τ) (hγ₀ : 0 < γ)
    (hγ₁ : γ < 1 / 2) (few : n ≤ ε ^ 2 * γ ^ 2 / (14 * τ ^ 4 * log (4 * d / γ))) :
    1 / 2 - γ ≤ expectedRobustRisk τ ε rule :=
  half_sub_le_expectedRobustRisk_of_le (le_refl _) hd hτ₀ hτ₁ hε₀ hε₁ hγ₀ hγ₁ few rule

/-! ## The exact robust loss of linear classifiers -/

/-- With a threshold and two labels: each term of the score takes the worse end of its interval. -/
theorem thresholded_binary_loss (w c x : Fin d → ℝ) (b : ℝ) (y : Bool) (hε : 0 ≤ ε) :
    let least (v : Fin d → ℝ) :=
      ∑ j, min (v j * threshold c (x · - ε) j) (v j * threshold c (x · + ε) j)
    RobustError ε (halfspace w b ∘ threshold c) (x, y) ↔
      if y then least w + b < 0 else least (-w ·) - b ≤ 0 := by
  simp only [robustError_halfspace_comp_iff (coordinatewiseMonotone_threshold c) hε,
    dot_threshold_attack hε]

/-- With a threshold and any number of classes: an earlier rival can tie, or a later one can win. -/
theorem thresholded_multiclass_loss (W : Fin (k + 1) → Fin d → ℝ) (b : Fin (k + 1) → ℝ)
    (c x : Fin d → ℝ) (y : Fin (k + 1)) (hε : 0 ≤ ε) :
    let margin (r : Fin (k + 1)) := ∑ j, min ((W y j - W r j) * threshold c (x · - ε) j)
      ((W y j - W r j) * threshold c (x · + ε) j) + (b y - b r)
    RobustError ε (linearArgmax W b ∘ threshold c) (x, y) ↔
      ∃ r, if r < y then margin r ≤ 0 else margin r < 0 := by
  simp only [robustError_linearArgmax_comp_iff (coordinatewiseMonotone_threshold c) hε,
    dot_threshold_attack hε]

/-- Without a threshold, the margin loses `ε ‖w‖₁`. -/
theorem binary_loss (w x : Fin d → ℝ) (b : ℝ) (y : Bool) (hε : 0 ≤ ε) :
    RobustError ε (halfspace w b) (x, y) ↔
      if y then dot w x + b - ε * norm₁ w < 0 else -(dot w x + b) - ε * norm₁ w ≤ 0 :=
  robustError_halfspace_iff hε w b x y

/-- Likewise the margin over each rival class. -/
theorem multiclass_loss (W : Fin (k + 1) → Fin d → ℝ) (b : Fin (k + 1) → ℝ) (x : Fin d → ℝ)
    (y : Fin (k + 1)) (hε : 0 ≤ ε) :
    let margin (r : Fin (k + 1)) :=
      dot (fun j => W y j - W r j) x - ε * norm₁ (fun j => W y j - W r j) + (b y - b r)
    RobustError ε (linearArgmax W b) (x, y) ↔ ∃ r, if r < y then margin r ≤ 0 else margin r < 0 :=
  robustError_linearArgmax_iff hε W b x y

/-- The bounds apply to the robust loss of an unthresholded binary linear classifier. -/
theorem binary_loss_certifiable (P : Probability ℝ ((Fin d → ℝ) × Bool)) (w : Fin d → ℝ) (b : ℝ)
    (hε : 0 ≤ ε) : MeasurableIn 0 1 (robustLoss ε (halfspace w b)) ∧
      risk (robustLoss ε) P (halfspace w b) = robustRisk ε P (halfspace w b) :=
  robustLoss_spec (measurableSet_robustError_halfspace hε w b) P

/-- The bounds apply to the robust loss of an unthresholded multi-class linear classifier. -/
theorem multiclass_loss_certifiable (P : Probability ℝ ((Fin d → ℝ) × Fin (k + 1)))
    (W : Fin (k + 1) → Fin d → ℝ) (b : Fin (k + 1) → ℝ) (hε : 0 ≤ ε) :
    MeasurableIn 0 1 (robustLoss ε (linearArgmax W b)) ∧
      risk (robustLoss ε) P (linearArgmax W b) = robustRisk ε P (linearArgmax W b) :=
  robustLoss_spec (measurableSet_robustError_linearArgmax hε W b) P

end RiskProof.Main
