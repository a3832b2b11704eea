/-
# The two main results

**Picking the best of K classifiers** (`finite_class_erm`). Draw `m` IID examples, and let

    a = √((log K + log (2 / δ)) / (2 m)).

With probability at least `1 - δ`, every classifier's true error is within `a` of its error on the
sample. On the same event, for every `η ≥ 0`, the first classifier `ĥ` whose sample error is within
`η` of the least has

    trueError ĥ - min_h trueError h ≤ 2 a + η.

**Thresholding removes sign perturbations** (`robust_risk_eq_natural_risk`). In the Bernoulli model,
each of `d` signs independently agrees with `y θⱼ` with probability `1 / 2 + τ`, where `y` is the
label. Let an adversary move every coordinate by up to `ε < 1`. Rounding back to signs undoes that,
so for every classifier `g`,

    robustRisk ε (g ∘ binarize) = trueError g.

Hence one example suffices (`one_sample_robust_target`). If `τ ≥ (log (1 / β) / (2 d)) ^ (1 / 4)`,
then with probability at least `1 - exp (-τ² d / 2)` over one example `(x, y)`, the classifier
`z ↦ sign ⟨y x, binarize z⟩` has robust risk at most `β` at every radius below one.
-/

import Formal.Learning.ExampleBounds
import Formal.Main.Benchmark
import Formal.Main.Blocks
import Formal.Main.Certificates
import Formal.Main.Duel
import Formal.Main.FiniteClasses
import Formal.Main.Infinite
import Formal.Main.Intervals
import Formal.Main.Linear
import Formal.Main.Metrics
import Formal.Main.Paired
import Formal.Main.Privacy
import Formal.Main.Questions
import Formal.Main.Rates
import Formal.Main.Ratios
import Formal.Main.Requirements
import Formal.Main.Robustness
import Formal.Main.RobustnessExamples
import Formal.Main.SampleSize
import Formal.Main.Stakes
import Formal.Main.Thresholds

/-!
# How to read this file

Each is stated below and proved in a line, after the notions that it uses, so that it can be checked
against a textbook from this file alone. The other headlines are in the folder `Formal/Main`, a file
a topic.

Throughout, `ℝ` is any complete ordered field (`RealField`), and a set is a predicate.
`MeasurableSpace` is a σ-algebra; `X × Y` has the product σ-algebra and `Bool` the discrete one.
A theorem whose name ends in `_def` spells out a definition, and one in `_spec` gives its laws.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}

/-! ## The vocabulary -/

section Vocabulary

variable {X : Type v} {Y ι : Type w} [MeasurableSpace X] [MeasurableSpace Y]

/-- Completeness: a nonempty set that is bounded above has a least upper bound. -/
theorem sSup_spec {s : ℝ → Prop} {x b : ℝ} (hx : s x) (hb : ∀ y, s y → y ≤ b) :
    x ≤ sSup s ∧ sSup s ≤ b :=
  ⟨le_sSup ⟨b, hb⟩ hx, sSup_le ⟨x, hx⟩ hb⟩

/-- Complete ordered fields exist. -/
theorem realField_spec : Nonempty (RealField CauchyReal) := ⟨inferInstance⟩

/-- `exp` is the one function with `f (x + y) = f x * f y` and `1 + x ≤ f x`. -/
theorem exp_characterization (f : ℝ → ℝ) :
    f = exp ↔ (∀ x y, f (x + y) = f x * f y) ∧ ∀ x, 1 + x ≤ f x :=
  ⟨fun h => h ▸ ⟨exp_add, one_add_le_exp⟩, fun h => funext (eq_exp h.1 h.2)⟩

/-- `log` inverts `exp`, and `sqrt` is the nonnegative square root. -/
theorem log_sqrt_spec (x : ℝ) (hx : 0 < x) : exp (log x) = x ∧ 0 ≤ sqrt x ∧ sqrt x ^ 2 = x :=
  ⟨exp_log hx, sqrt_nonneg x, sq_sqrt (le_of_lt hx)⟩

/-- Means and indicators. -/
theorem mean_def (f : Fin m → ℝ) : mean f = (∑ i, f i) / m ∧ indicator True = (1 : ℝ) ∧
    indicator False = (0 : ℝ) := ⟨rfl, if_pos trivial, if_neg id⟩

/-- A map is measurable when preimages of measurable sets are. `ℝ` has the Borel σ-algebra. -/
theorem measurable_def (h : X → Y) (f : X → ℝ) :
    (Measurable h ↔ ∀ B, MeasurableSet B → MeasurableSet fun x => B (h x)) ∧
    (Measurable f ↔ ∀ t, MeasurableSet fun x => t < f x) := ⟨.rfl, measurable_iff⟩

/-- These three laws are all that a `Probability` is, so every probability measure is one. -/
theorem probability_spec {A B : Ω → Prop} (hA : MeasurableSet A) (hB : MeasurableSet B)
    (h : ∀ ω, A ω → ¬B ω) :
    0 ≤ Pr A ∧ Pr (fun _ => True) = 1 ∧ Pr (fun ω => A ω ∨ B ω) = Pr A + Pr B :=
  ⟨Pr.nonneg hA, Pr.univ, Pr.union hA hB h⟩

/-- "With probability at least `p`" means on one measurable event. -/
theorem atLeast_def (p : ℝ) (claim : Ω → Prop) :
    Pr.AtLeast p claim ↔ ∃ G, MeasurableSet G ∧ p ≤ Pr G ∧ ∀ ω, G ω → claim ω := .rfl

/-- Expectation is linear and monotone, and extends the probability. -/
theorem expect_spec {f g : Ω → ℝ} {A : Ω → Prop} (a : ℝ) (hf : BoundedMeasurable f)
    (hg : BoundedMeasurable g) :
    expect Pr (fun ω => a * f ω + g ω) = a * expect Pr f + expect Pr g ∧
    ((∀ ω, f ω ≤ g ω) → expect Pr f ≤ expect Pr g) ∧
    (MeasurableSet A → expect Pr (fun ω => indicator (A ω)) = Pr A) :=
  ⟨expect_mul_add Pr a hf hg, expect_mono Pr hf hg, expect_indicator Pr⟩

/-- Independence is the product rule. -/
theorem independent_def (S : Fin m → Ω → X) : Independent Pr S ↔ (∀ i, Measurable (S i)) ∧
    ∀ A : Fin m → X → Prop, (∀ i, MeasurableSet (A i)) →
      Pr (fun ω => ∀ i, A i (S i ω)) = ∏ i, Pr fun ω => A i (S i ω) :=
  ⟨fun h => ⟨h.1, h.2⟩, fun h => ⟨h.1, h.2⟩⟩

/-- An IID sample is independent, and each term has law `P`. -/
theorem iid_def (S : Fin m → Ω → X) (P : Probability ℝ X) : IID Pr S P ↔
    Independent Pr S ∧ ∀ i A, MeasurableSet A → Pr (fun ω => A (S i ω)) = P A := iid_iff

/-- `MeasurableIn a b f` says that `f` is measurable with values in `[a, b]`. -/
theorem measurableIn_def (a b : ℝ) (f : Ω → ℝ) :
    MeasurableIn a b f ↔ Measurable f ∧ (∀ ω, a ≤ f ω) ∧ ∀ ω, f ω ≤ b :=
  ⟨fun h => ⟨h.1, h.2, h.3⟩, fun h => ⟨h.1, h.2.1, h.2.2⟩⟩

/-- True and empirical risk, for a loss `ℓ`. -/
theorem risk_def (ℓ : ι → X → ℝ) (P : Probability ℝ X) (s : Fin m → X) (h : ι) :
    risk ℓ P h = expect P (ℓ h) ∧ empiricalRisk ℓ s h = (∑ i, ℓ h (s i)) / m := ⟨rfl, rfl⟩

/-- True and empirical risk, for a classifier `h`. -/
theorem trueError_def (P : Probability ℝ (X × Y)) (s : Fin m → X × Y) (h : X → Y) :
    trueError P h = P (fun (x, y) => h x ≠ y) ∧
    (sampleError s h : ℝ) = (∑ i, indicator (h (s i).1 ≠ (s i).2)) / m := ⟨rfl, rfl⟩

/-- The radius of the intervals. -/
theorem radius_def (K : Nat) (δ : ℝ) :
    radius m K δ = sqrt ((log (K : ℝ) + log (2 / δ)) / (2 * m)) := rfl

/-- `minOver` is the minimum over a nonempty list. -/
theorem minOver_spec (score : ι → ℝ) (H : List ι) (hH : H ≠ []) :
    (∃ h ∈ H, score h = minOver score H hH) ∧ ∀ h ∈ H, minOver score H hH ≤ score h :=
  ⟨exists_eq_minOver score hH, fun _ => minOver_le⟩

end Vocabulary

/-! ## The selector -/

section Selector

variable {Z : Type v} [MeasurableSpace Z] {ι : Type w}

/-- The selector returns the first entry whose score is within `η` of the minimum. -/
theorem selector_approximate (score : ι → ℝ) {H : List ι} (hH : H ≠ []) {η : ℝ} (hη : 0 ≤ η) :
    score (select score η H hH) ≤ minOver score H hH + η ∧
    ∃ before after, H = before ++ select score η H hH :: after ∧
      ∀ g ∈ before, minOver score H hH + η < score g :=
  ⟨score_select_le hη, select_first hη⟩

/-- At `η = 0` the selector returns the first exact minimizer. -/
theorem selector_exact (score : ι → ℝ) {H : List ι} (hH : H ≠ []) :
    score (select score 0 H hH) = minOver score H hH ∧
    ∃ before after, H = before ++ select score 0 H hH :: after ∧
      ∀ g ∈ before, score (select score 0 H hH) < score g :=
  ⟨score_select_zero, select_zero_first⟩

/-- The selector is a measurable function of the sample. -/
theorem selector_measurable {ℓ : ι → Z → ℝ} {H : List ι} (hH : H ≠ [])
    (measurable : ∀ h ∈ H, Measurable (ℓ h)) (η : ℝ) (B : ι → Prop) :
    MeasurableSet fun s : Fin m → Z => B (select (empiricalRisk ℓ s) η H hH) :=
  measurableSet_select (fun h hh => measurable_empiricalRisk .eval (measurable h hh)) B

end Selector

/-! ## Empirical risk minimization

The class is a list `H`. If it names each hypothesis once, `H.length` is the size of the class; the
theorems hold with repeats too. -/

/-- The **finite-class agnostic ERM bound**, for binary classifiers on any measurable space. -/
theorem finite_class_erm {X : Type v} [MeasurableSpace X] {P : Probability ℝ (X × Bool)}
    {S : Fin m → Ω → X × Bool} (iid : IID Pr S P) {H : List (X → Bool)} (hH : H ≠ [])
    (measurable : ∀ h ∈ H, Measurable h) (hm : 0 < m) {δ : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    let a := sqrt ((log (H.length : ℝ) + log (2 / δ)) / (2 * m))
    ∃ G, MeasurableSet G ∧ 1 - δ ≤ Pr G ∧ ∀ ω, G ω →
      (∀ h ∈ H, |trueError P h - sampleError (S · ω) h| ≤ a) ∧
      ∀ η : ℝ, 0 ≤ η →
        trueError P (select (sampleError (S · ω)) η H hH) - minOver (trueError P) H hH ≤
          2 * a + η :=
  erm_classification iid hH measurable hm hδ₀ hδ₁

/-- Exact ERM has excess risk at most `2 a`. -/
theorem finite_class_exact_erm {X : Type v} [MeasurableSpace X] {P : Probability ℝ (X × Bool)}
    {S : Fin m → Ω → X × Bool} (iid : IID Pr S P) {H : List (X → Bool)} (hH : H ≠ [])
    (measurable : ∀ h ∈ H, Measurable h) (hm : 0 < m) {δ : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      trueError P (select (sampleError (S · ω)) (0 : ℝ) H hH) - minOver (trueError P) H hH ≤
        2 * radius m H.length δ :=
  erm_classification_exact iid hH measurable hm hδ₀ hδ₁

/-! ## Robustness: the vocabulary

Inputs are real vectors `Fin d → ℝ`. A Boolean label is a sign, with `true` for `+1`. -/

variable {d : Nat} {Y : Type w} {τ ε : ℝ}

/-- Signs, the cube, inner products and the `ℓ₁` norm. -/
theorem cube_def (v x : Fin d → ℝ) (s : Fin d → Bool) (y : Bool) :
    (sign y : ℝ) = (if y then 1 else -1) ∧ (signs s : Fin d → ℝ) = (fun j => sign (s j)) ∧
    (OnCube x ↔ ∀ j, x j = 1 ∨ x j = -1) ∧ dot v x = ∑ j, v j * x j ∧ norm₁ v = ∑ j, |v j| ∧
    min ε τ = if ε ≤ τ then ε else τ := ⟨rfl, rfl, .rfl, rfl, rfl, rfl⟩

/-- Thresholding at cut points `c`, and at zero. Ties go to `+1`. -/
theorem threshold_def (c x : Fin d → ℝ) (j : Fin d) :
    threshold c x j = (if c j ≤ x j then 1 else -1) ∧
    binarize x j = if 0 ≤ x j then 1 else -1 := ⟨rfl, rfl⟩

/-- A robust error: some perturbation in the closed `ℓ∞` ball makes `h` miss the label. -/
theorem robustError_def (h : (Fin d → ℝ) → Y) (x : Fin d → ℝ) (y : Y) : RobustError ε h (x, y) ↔
    ∃ δ : Fin d → ℝ, (∀ j, |δ j| ≤ ε) ∧ h (fun j => x j + δ j) ≠ y := robustError_iff_exists_add

/-- Robust loss and robust risk. -/
theorem robustRisk_def [MeasurableSpace Y] (h : (Fin d → ℝ) → Y)
    (P : Probability ℝ ((Fin d → ℝ) × Y)) :
    robustLoss ε h = (fun z => indicator (RobustError ε h z)) ∧
    robustRisk ε P h = P (RobustError ε h) := ⟨rfl, rfl⟩

/-- A binary linear classifier sends ties to `+1`. -/
theorem halfspace_def (w x : Fin d → ℝ) (b : ℝ) :
    halfspace w b x = true ↔ 0 ≤ dot w x + b := decide_eq_true_iff

/-- The **Bernoulli model** lives on the cube. Its label is fair, and given the label `y` each
coordinate independently is `y θ j` with probability `1 / 2 + τ`, and otherwise its opposite. -/
theorem bernoulli_characterization (θ : Fin d → Bool) (hτ : |τ| ≤ 1 / 2) :
    bernoulli θ τ (fun z => OnCube z.1) = 1 ∧ ∀ (y : Bool) (A : Fin d → ℝ → Prop),
      bernoulli θ τ (fun z => z.2 = y ∧ ∀ j, A j (z.1 j)) =
        1 / 2 * ∏ j, ((1 / 2 + τ) * indicator (A j (sign y * sign (θ j))) +
          (1 / 2 - τ) * indicator (A j (-(sign y * sign (θ j))))) :=
  ⟨bernoulli_onCube θ τ, bernoulli_rectangle θ hτ⟩

/-! ## Thresholding on the cube -/

/-- Thresholding undoes every perturbation of a sign vector of size less than one. -/
theorem threshold_removes_perturbation {x δ : Fin d → ℝ} (hx : OnCube x) (hδ : ∀ j, |δ j| ≤ ε)
    (hε : ε < 1) : binarize (fun j => x j + δ j) = x :=
  hx.binarize_of_inBall hε (inBall_add hδ x)

/-- So on the cube, the robust loss of any thresholded `g` is the natural loss of `g`. -/
theorem robust_loss_eq_natural_loss (g : (Fin d → ℝ) → Y) {z : (Fin d → ℝ) × Y} (hz : OnCube z.1)
    (hε₀ : 0 ≤ ε) (hε₁ : ε < 1) : robustLoss ε (g ∘ binarize) z = indicator (g z.1 ≠ z.2) :=
  congrArg indicator (propext (robustError_binarize_iff hε₀ hε₁ g hz))

/-- **Thresholding removes sign perturbations**: in the Bernoulli model, the robust risk of any
thresholded `g` is the natural risk of `g`. -/
theorem robust_risk_eq_natural_risk (θ : Fin d → Bool) (g : (Fin d → ℝ) → Bool) (hε₀ : 0 ≤ ε)
    (hε₁ : ε < 1) : robustRisk ε (bernoulli θ τ) (g ∘ binarize) = trueError (bernoulli θ τ) g :=
  robustRisk_bernoulli_binarize τ θ hε₀ hε₁ g

/-- **One example suffices**. With probability at least `1 - exp (-τ² d / 2)` over the example
`(x, y)`, the thresholded classifier with weights `y x` is robust at every radius below one. -/
theorem one_sample_robust (θ : Fin d → Bool) (hτ₀ : 0 ≤ τ) (hτ₁ : τ ≤ 1 / 2) :
    (bernoulli θ τ).AtLeast (1 - exp (-τ ^ 2 * d / 2)) fun (x, y) => ∀ ε : ℝ, 0 ≤ ε → ε < 1 →
      robustRisk ε (bernoulli θ τ) (halfspace (fun j => sign y * x j) 0 ∘ binarize) ≤
        exp (-2 * τ ^ 4 * d) :=
  robustRisk_one_sample θ hτ₀ hτ₁

/-- Its robust risk is at most `β` once `τ ≥ (log (1 / β) / (2 d)) ^ (1 / 4)`. This is Theorem 10
and Corollary 28 of Schmidt et al., arXiv:1804.11285. -/
theorem one_sample_robust_target (θ : Fin d → Bool) {β : ℝ} (hd : 0 < d) (hβ₀ : 0 < β) (hβ₁ : β < 1)
    (hτ₀ : sqrt (sqrt (log (1 / β) / (2 * d))) ≤ τ) (hτ₁ : τ ≤ 1 / 2) :
    (bernoulli θ τ).AtLeast (1 - exp (-τ ^ 2 * d / 2)) fun (x, y) => ∀ ε : ℝ, 0 ≤ ε → ε < 1 →
      robustRisk ε (bernoulli θ τ) (halfspace (fun j => sign y * x j) 0 ∘ binarize) ≤ β :=
  robustRisk_one_sample_le θ hd hβ₀ hβ₁ hτ₀ hτ₁

end RiskProof.Main
