import Formal.Robust.Cube
import Formal.Concentration.SubGaussian

/-!
# The Bernoulli model

The label `Y` is a fair sign. Given `Y`, the coordinates of `X` are independent, and `X j` is
`Y θ j` with probability `1 / 2 + τ` and its opposite otherwise. `bernoulliDraw θ τ` is this
experiment and `bernoulli θ τ` its law; `bernoulli_rectangle` reads the description back from it.

Thresholding removes perturbations of size `ε < 1` (`robustRisk_bernoulli_binarize`), and nothing
removes those of size one (`half_le_robustRisk_bernoulli`).

## References

* L. Schmidt, S. Santurkar, D. Tsipras, K. Talwar, A. Madry, *Adversarially robust generalization
  requires more data*, arXiv:1804.11285.
-/

namespace RiskProof

open Lottery

variable {ℝ : Type} [RealField ℝ] {d : Nat} {μ : Fin d → ℝ} {τ ε : ℝ}

/-- A fair label `y`, with independent signs of means `y μ j` as its input. -/
noncomputable def noisySigns (μ : Fin d → ℝ) : Lottery ℝ ((Fin d → ℝ) × Bool) :=
  (coin 0).bind fun y => (coins fun j => sign y * μ j).bind fun s => .pure (signs s, y)

/-- One example of the Bernoulli model, for `|τ| ≤ 1 / 2`. -/
noncomputable def bernoulliDraw (θ : Fin d → Bool) (τ : ℝ) : Lottery ℝ ((Fin d → ℝ) × Bool) :=
  noisySigns fun j => sign (θ j) * (2 * τ)

/-- The **Bernoulli model** `P(θ, τ)`, for `|τ| ≤ 1 / 2`. -/
noncomputable def bernoulli (θ : Fin d → Bool) (τ : ℝ) : Probability ℝ ((Fin d → ℝ) × Bool) :=
  (bernoulliDraw θ τ).law

/-- The vector `y x` of a labelled example `(x, y)`. -/
def signed (z : (Fin d → ℝ) × Bool) : Fin d → ℝ := fun j => sign z.2 * z.1 j

/-- `y x` lies on the cube if `x` does. -/
theorem OnCube.signed {z : (Fin d → ℝ) × Bool} (hz : OnCube z.1) : OnCube (signed z) := fun j => by
  obtain h | h := hz j <;> simp only [RiskProof.signed, h] <;> cases z.2 <;> grind

/-- `y x` is a measurable function of the example. -/
theorem measurable_signed : Measurable (signed : (Fin d → ℝ) × Bool → _) :=
  .pi fun j => .mul (.comp (g := sign) (fun _ _ => trivial) .snd) ((Measurable.eval j).comp .fst)

/-- Average over the label, then over the input. -/
theorem avg_noisySigns (μ : Fin d → ℝ) (f : (Fin d → ℝ) × Bool → ℝ) :
    𝔼 z ~ noisySigns μ, f z = 𝔼 y ~ coin 0, 𝔼 s ~ coins fun j => sign y * μ j, f (signs s, y) := by
  simp only [noisySigns, avg_bind, avg]

/-- Only the cube matters to an average. -/
theorem avg_noisySigns_mono {f g : (Fin d → ℝ) × Bool → ℝ} (h : ∀ z, OnCube z.1 → f z ≤ g z) :
    𝔼 z ~ noisySigns μ, f z ≤ 𝔼 z ~ noisySigns μ, g z := by
  simp only [avg_noisySigns]
  exact avg_mono _ fun _ => avg_mono _ fun s => h _ (onCube_signs s)

/-- Events that agree on the cube are equally likely. -/
theorem bernoulli_congr (θ : Fin d → Bool) (τ : ℝ) {A B : (Fin d → ℝ) × Bool → Prop}
    (h : ∀ z, OnCube z.1 → (A z ↔ B z)) : bernoulli θ τ A = bernoulli θ τ B :=
  le_antisymm (avg_noisySigns_mono fun z hz => le_of_eq (by rw [h z hz]))
    (avg_noisySigns_mono fun z hz => le_of_eq (by rw [h z hz]))

/-- The Bernoulli model lives on the cube. -/
theorem bernoulli_onCube (θ : Fin d → Bool) (τ : ℝ) : bernoulli θ τ (fun z => OnCube z.1) = 1 :=
  (bernoulli_congr θ τ fun _ => iff_true_intro).trans (bernoulli θ τ).univ

/-- The means of the Bernoulli model lie in `[-1, 1]`. -/
theorem abs_sign_mul_two_mul_le (hτ : |τ| ≤ 1 / 2) (b : Bool) : |sign b * (2 * τ)| ≤ 1 := by
  rw [abs_sign_mul]
  grind [abs_le]

/-- The label is fair, and given it each coordinate independently agrees with `y θ j` with
probability `1 / 2 + τ`. -/
theorem bernoulli_rectangle (θ : Fin d → Bool) (hτ : |τ| ≤ 1 / 2) (y : Bool)
    (A : Fin d → ℝ → Prop) : bernoulli θ τ (fun z => z.2 = y ∧ ∀ j, A j (z.1 j)) =
      1 / 2 * ∏ j, ((1 / 2 + τ) * indicator (A j (sign y * sign (θ j))) +
        (1 / 2 - τ) * indicator (A j (-(sign y * sign (θ j))))) := by
  have coordinate (y : Bool) (j : Fin d) :
      𝔼 b ~ coin (sign y * (sign (θ j) * (2 * τ))), indicator (A j (sign b)) =
        (1 / 2 + τ) * indicator (A j (sign y * sign (θ j))) +
          (1 / 2 - τ) * indicator (A j (-(sign y * sign (θ j)))) := by
    rw [avg_coin (by rw [abs_sign_mul]; exact abs_sign_mul_two_mul_le hτ _)]
    cases y <;> cases θ j <;> simp only [sign_true, sign_false, neg_mul, one_mul, neg_neg] <;> grind
  simp only [bernoulli, bernoulliDraw, law_apply, avg_noisySigns, indicator_and, indicator_forall,
    avg_mul_left, coins, signs, avg_pi_prod _ fun j b => indicator (A j (sign b)), coordinate,
    avg_coin_zero]
  cases y <;> grind [indicator]

/-- A guess that ignores the example is wrong half of the time. -/
theorem avg_noisySigns_ne (μ : Fin d → ℝ) (y : Bool) :
    𝔼 z ~ noisySigns μ, indicator (y ≠ z.2) = 1 / 2 := by
  simp only [avg_noisySigns, avg_const, avg_coin_zero]
  cases y <;> grind [indicator]

/-! ### Concentration -/

/-- Each coordinate of `y x` is a sign with mean `μ j`. -/
theorem subGaussian_signed (hμ : ∀ j, |μ j| ≤ 1) (j : Fin d) :
    SubGaussian (noisySigns μ) (signed · j) (μ j) 1 := fun t => by
  rw [avg_noisySigns]
  refine avg_le _ fun y => ?_
  have := subGaussian_coin (abs_sign_mul y (μ j) ▸ hμ j) (abs_sign y) t
  rw [sign_mul_sign_mul] at this
  exact le_trans (le_of_eq (avg_pi_eval _ j fun b => exp (t * (sign y * sign b)))) this

/-- The margin `⟨w, y x⟩` of a sign vector `w` is a sum of `d` independent signs. -/
theorem subGaussian_dot_signed (hμ : ∀ j, |μ j| ≤ 1) {w : Fin d → ℝ} (hw : OnCube w) :
    SubGaussian (noisySigns μ) (fun z => dot w (signed z)) (dot w μ) d := fun t => by
  rw [avg_noisySigns]
  refine avg_le _ fun y => ?_
  have := SubGaussian.sum (fun j => subGaussian_coin (abs_sign_mul y (μ j) ▸ hμ j)
    (show |w j * sign y| = 1 by rw [mul_comm, abs_sign_mul]; grind [abs, hw j])) t
  simpa only [mul_assoc, sign_mul_sign_mul, dot, signed, signs, coins] using this

/-! ### The effect of thresholding -/

variable (θ : Fin d → Bool) (τ)

/-- For `ε < 1`, the robust risk of `g ∘ binarize` is the natural risk of `g`. -/
theorem robustRisk_bernoulli_binarize (hε₀ : 0 ≤ ε) (hε₁ : ε < 1) (g : (Fin d → ℝ) → Bool) :
    robustRisk ε (bernoulli θ τ) (g ∘ binarize) = trueError (bernoulli θ τ) g :=
  bernoulli_congr θ τ fun _ => robustError_binarize_iff hε₀ hε₁ g

/-- From radius one on, every ball contains the origin, so no classifier beats a coin. -/
theorem half_le_robustRisk_bernoulli (hε : 1 ≤ ε) (h : (Fin d → ℝ) → Bool) :
    1 / 2 ≤ robustRisk ε (bernoulli θ τ) h := by
  refine le_trans (le_of_eq (avg_noisySigns_ne _ (h fun _ => 0)).symm)
    (avg_noisySigns_mono fun z hz => ?_)
  have (wrong : h (fun _ => 0) ≠ z.2) : RobustError ε h z :=
    ⟨_, fun j => by grind [abs_le, hz j], wrong⟩
  grind [indicator]

/-- Beyond radius one, a classifier that takes both values on the cube is never robust. -/
theorem robustRisk_bernoulli_eq_one (hε : 1 < ε) {g : (Fin d → ℝ) → Bool} {s s' : Fin d → ℝ}
    (hs : OnCube s) (hs' : OnCube s') (differ : g s ≠ g s') :
    robustRisk ε (bernoulli θ τ) (g ∘ binarize) = 1 := by
  refine (bernoulli_congr θ τ fun z hz => iff_true_intro ?_).trans (bernoulli θ τ).univ
  obtain ⟨t, ht, wrong⟩ : ∃ t, OnCube t ∧ g t ≠ z.2 := by grind
  obtain ⟨x', near, rfl⟩ := hz.exists_binarize_eq hε ht
  exact ⟨x', near, wrong⟩

/-- A classifier that is constant on the cube has robust risk one half, at every radius. -/
theorem robustRisk_bernoulli_eq_half (hε : 0 ≤ ε) {g : (Fin d → ℝ) → Bool} {y : Bool}
    (const : ∀ s, OnCube s → g s = y) : robustRisk ε (bernoulli θ τ) (g ∘ binarize) = 1 / 2 := by
  have same : g ∘ binarize = fun _ => y :=
    funext fun x => const _ (by rw [binarize, threshold_eq_signs]; exact onCube_signs _)
  rw [same]
  exact ((bernoulli θ τ).congr fun _ => robustError_iff_of_const hε fun _ _ => rfl).trans
    (avg_noisySigns_ne _ y)

end RiskProof
