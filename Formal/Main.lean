import Formal.Learning.Example
import Formal.Certificate.HoeffdingSound

/-!
# The main results

Each headline theorem, restated and proved in a line. The first section pins down the notions that
the learning theorems use, so that they can be checked against a textbook from this file alone.

Throughout, `ℝ` is any complete ordered field (`RealField`), and a set is a predicate.
`MeasurableSpace` is a σ-algebra; `X × Y` has the product σ-algebra and `Bool` the discrete one.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}

/-! ## The vocabulary -/

section Vocabulary

variable {X : Type v} {Y : Type w} [MeasurableSpace X] [MeasurableSpace Y]

/-- Completeness: a nonempty set that is bounded above has a least upper bound. -/
example {s : ℝ → Prop} {x b : ℝ} (hx : s x) (hb : ∀ y, s y → y ≤ b) : x ≤ sSup s ∧ sSup s ≤ b :=
  ⟨le_sSup ⟨b, hb⟩ hx, sSup_le ⟨x, hx⟩ hb⟩

/-- Complete ordered fields exist. -/
noncomputable example : RealField CauchyReal := inferInstance

/-- `exp` is the one function with `f (x + y) = f x * f y` and `1 + x ≤ f x`. -/
theorem exp_characterization (f : ℝ → ℝ) :
    f = exp ↔ (∀ x y, f (x + y) = f x * f y) ∧ ∀ x, 1 + x ≤ f x :=
  ⟨fun h => h ▸ ⟨exp_add, one_add_le_exp⟩, fun h => funext (eq_exp h.1 h.2)⟩

/-- `log` inverts `exp`, and `sqrt` is the nonnegative square root. -/
example (x : ℝ) (hx : 0 < x) : exp (log x) = x ∧ 0 ≤ sqrt x ∧ sqrt x ^ 2 = x :=
  ⟨exp_log hx, sqrt_nonneg x, sq_sqrt (le_of_lt hx)⟩

/-- Means and indicators. -/
example (f : Fin m → ℝ) : mean f = (∑ i, f i) / m ∧ indicator True = (1 : ℝ) ∧
    indicator False = (0 : ℝ) := ⟨rfl, if_pos trivial, if_neg id⟩

/-- A map is measurable when preimages of measurable sets are. `ℝ` has the Borel σ-algebra. -/
example (h : X → Y) (f : X → ℝ) :
    (Measurable h ↔ ∀ B, MeasurableSet B → MeasurableSet fun x => B (h x)) ∧
    (Measurable f ↔ ∀ t, MeasurableSet fun x => t < f x) := ⟨.rfl, measurable_iff⟩

/-- These three laws are all that a `Probability` is, so every probability measure is one. -/
example {A B : Ω → Prop} (hA : MeasurableSet A) (hB : MeasurableSet B) (h : ∀ ω, A ω → ¬B ω) :
    0 ≤ Pr A ∧ Pr (fun _ => True) = 1 ∧ Pr (fun ω => A ω ∨ B ω) = Pr A + Pr B :=
  ⟨Pr.nonneg hA, Pr.univ, Pr.union hA hB h⟩

/-- "With probability at least `p`" means on one measurable event. -/
example (p : ℝ) (claim : Ω → Prop) :
    Pr.AtLeast p claim ↔ ∃ G, MeasurableSet G ∧ p ≤ Pr G ∧ ∀ ω, G ω → claim ω := .rfl

/-- Expectation is linear and monotone, and extends the probability. -/
example {f g : Ω → ℝ} {A : Ω → Prop} (a : ℝ) (hf : BoundedMeasurable f) (hg : BoundedMeasurable g) :
    expect Pr (fun ω => a * f ω + g ω) = a * expect Pr f + expect Pr g ∧
    ((∀ ω, f ω ≤ g ω) → expect Pr f ≤ expect Pr g) ∧
    (MeasurableSet A → expect Pr (fun ω => indicator (A ω)) = Pr A) :=
  ⟨expect_mul_add Pr a hf hg, expect_mono Pr hf hg, expect_indicator Pr⟩

/-- Independence is the product rule. -/
example (S : Fin m → Ω → X) : Independent Pr S ↔ (∀ i, Measurable (S i)) ∧
    ∀ A : Fin m → X → Prop, (∀ i, MeasurableSet (A i)) →
      Pr (fun ω => ∀ i, A i (S i ω)) = ∏ i, Pr fun ω => A i (S i ω) :=
  ⟨fun h => ⟨h.1, h.2⟩, fun h => ⟨h.1, h.2⟩⟩

/-- An IID sample is independent, and each term has law `P`. -/
example (S : Fin m → Ω → X) (P : Probability ℝ X) : IID Pr S P ↔
    Independent Pr S ∧ ∀ i A, MeasurableSet A → Pr (fun ω => A (S i ω)) = P A := iid_iff

/-- A finitely supported law puts weights `w`, nonnegative and of sum one, on points `x`. -/
example (P : Probability ℝ X) : FinitelySupported P ↔ ∃ (n : Nat) (w : Weights ℝ n) (x : Fin n → X),
    ∀ A, MeasurableSet A → P A = ∑ k, w.weight k * indicator (A (x k)) := .rfl

/-- `MeasurableIn a b f` says that `f` is measurable with values in `[a, b]`. -/
example (a b : ℝ) (f : Ω → ℝ) :
    MeasurableIn a b f ↔ Measurable f ∧ (∀ ω, a ≤ f ω) ∧ ∀ ω, f ω ≤ b :=
  ⟨fun h => ⟨h.1, h.2, h.3⟩, fun h => ⟨h.1, h.2.1, h.2.2⟩⟩

/-- True and empirical risk, for a loss `ℓ`. -/
example (ℓ : Y → X → ℝ) (P : Probability ℝ X) (s : Fin m → X) (h : Y) :
    risk ℓ P h = expect P (ℓ h) ∧ empiricalRisk ℓ s h = (∑ i, ℓ h (s i)) / m := ⟨rfl, rfl⟩

/-- True and empirical risk, for a classifier `h`. -/
example (P : Probability ℝ (X × Y)) (s : Fin m → X × Y) (h : X → Y) :
    trueError P h = P (fun (x, y) => h x ≠ y) ∧
    (sampleError s h : ℝ) = (∑ i, indicator (h (s i).1 ≠ (s i).2)) / m := ⟨rfl, rfl⟩

/-- The radius of the intervals. -/
example (K : Nat) (δ : ℝ) : radius m K δ = sqrt ((log (K : ℝ) + log (2 / δ)) / (2 * m)) := rfl

/-- `minOver` is the minimum over a nonempty list. -/
example (score : Y → ℝ) (H : List Y) (hH : H ≠ []) :
    (∃ h ∈ H, score h = minOver score H hH) ∧ ∀ h ∈ H, minOver score H hH ≤ score h :=
  ⟨exists_eq_minOver score hH, fun _ => minOver_le⟩

end Vocabulary

/-! ## Concentration -/

/-- **Hoeffding's inequality**, for independent `[0, 1]`-valued variables of any laws. -/
theorem hoeffding {X : Fin m → Ω → ℝ} (independent : Independent Pr X)
    (unit : ∀ i, MeasurableIn 0 1 (X i)) (hm : 0 < m) {s : ℝ} (hs : 0 ≤ s) :
    Pr (fun ω => s ≤ mean (X · ω) - mean fun i => expect Pr (X i)) ≤ exp (-2 * m * s ^ 2) ∧
    Pr (fun ω => mean (X · ω) - (mean fun i => expect Pr (X i)) ≤ -s) ≤ exp (-2 * m * s ^ 2) :=
  ⟨prob_le_deviation_le independent unit hm hs, prob_deviation_le_le independent unit hm hs⟩

section Learning

variable {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z} {ι : Type w}

/-- The **uniform deviation bound** for a finite class of `[0, 1]`-valued functions. -/
theorem uniform_deviation (iid : IID Pr S P) {G : List (Z → ℝ)} (unit : ∀ g ∈ G, MeasurableIn 0 1 g)
    (hm : 0 < m) {t : ℝ} (ht : 0 ≤ t) :
    Pr (fun ω => ∃ g ∈ G, t ≤ |expect P g - mean fun i => g (S i ω)|) ≤
      2 * G.length * exp (-2 * m * t ^ 2) :=
  prob_exists_deviates_le (ℓ := id) iid unit hm ht

/-! ## The selector -/

/-- The selector returns the first entry whose score is within `η` of the minimum. -/
theorem selector_approximate (score : ι → ℝ) {H : List ι} (hH : H ≠ []) {η : ℝ} (hη : 0 ≤ η) :
    score (select score η H hH) ≤ minOver score H hH + η ∧
    ∃ before after, H = before ++ select score η H hH :: after ∧
      ∀ g ∈ before, minOver score H hH + η < score g :=
  ⟨score_select_le hη, select_first hη⟩

/-- At `η = 0` it returns the first exact minimizer. -/
theorem selector_exact (score : ι → ℝ) {H : List ι} (hH : H ≠ []) :
    score (select score 0 H hH) = minOver score H hH ∧
    ∃ before after, H = before ++ select score 0 H hH :: after ∧
      ∀ g ∈ before, score (select score 0 H hH) < score g :=
  ⟨score_select_zero, select_zero_first⟩

/-- It is a measurable function of the sample. -/
theorem selector_measurable {ℓ : ι → Z → ℝ} {H : List ι} (hH : H ≠ [])
    (measurable : ∀ h ∈ H, Measurable (ℓ h)) (η : ℝ) (B : ι → Prop) :
    MeasurableSet fun s : Fin m → Z => B (select (empiricalRisk ℓ s) η H hH) :=
  measurableSet_select (fun h hh => measurable_empiricalRisk .eval (measurable h hh)) B

/-- Deviations of at most `a` give excess risk at most `2 a + η`. -/
theorem excess_of_deviation {R score : ι → ℝ} {H : List ι} (hH : H ≠ []) {a η : ℝ} (hη : 0 ≤ η)
    (close : ∀ h ∈ H, |R h - score h| ≤ a) : R (select score η H hH) - minOver R H hH ≤ 2 * a + η :=
  select_excess_le hη close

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

/-- The same bound for `n` classes. -/
theorem finite_class_erm_multiclass {X : Type v} [MeasurableSpace X] {n : Nat}
    {P : Probability ℝ (X × Fin n)} {S : Fin m → Ω → X × Fin n} (iid : IID Pr S P)
    {H : List (X → Fin n)} (hH : H ≠ []) (measurable : ∀ h ∈ H, Measurable h) (hm : 0 < m) {δ : ℝ}
    (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      (∀ h ∈ H, |trueError P h - sampleError (S · ω) h| ≤ radius m H.length δ) ∧
      ∀ η : ℝ, 0 ≤ η →
        trueError P (select (sampleError (S · ω)) η H hH) - minOver (trueError P) H hH ≤
          2 * radius m H.length δ + η :=
  erm_classification iid hH measurable hm hδ₀ hδ₁

/-- The same bound for any loss with values in `[lo, hi]`. -/
theorem finite_class_erm_bounded_loss (iid : IID Pr S P) {ℓ : ι → Z → ℝ} {H : List ι} (hH : H ≠ [])
    {lo hi : ℝ} (bounded : ∀ h ∈ H, MeasurableIn lo hi (ℓ h)) (range : lo < hi) (hm : 0 < m) {δ : ℝ}
    (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    let a := (hi - lo) * radius m H.length δ
    Pr.AtLeast (1 - δ) fun ω =>
      (∀ h ∈ H, |risk ℓ P h - empiricalRisk ℓ (S · ω) h| ≤ a) ∧
      ∀ η, 0 ≤ η →
        risk ℓ P (select (empiricalRisk ℓ (S · ω)) η H hH) - minOver (risk ℓ P) H hH ≤ 2 * a + η :=
  erm_bounded_loss iid hH bounded range hm hδ₀ hδ₁

/-! ## The hypotheses can hold -/

/-- Every finitely supported law has IID samples of every size. -/
theorem iid_exists (finite : FinitelySupported P) (m : Nat) :
    ∃ Pr : Probability ℝ (Fin m → Z), IID Pr (fun i s => s i) P :=
  finite.exists_iid m

open Example in
/-- Over the constructed reals, with `a ≤ 1 / 5`, the theorem shows that ERM picks the rule of risk
`1 / 4` over the rule of risk `3 / 4`. -/
theorem worked_instance : radius 1000 rules.length (1 / 20 : CauchyReal) ≤ 1 / 5 ∧
    ∃ Pr : Probability CauchyReal (Fin 1000 → Bool × Bool), IID Pr (fun i s => s i) law ∧
      Pr.AtLeast (1 - 1 / 20) fun s =>
        select (sampleError s) (0 : CauchyReal) rules rules_ne_nil = id :=
  ⟨radius_le, erm_selects_id⟩

/-! ## Certificates -/

/-- The checker accepts true certificates: here, 150 and 138 errors in 2000 examples. -/
example : Hoeffding.check
    { examples := 2000, tried := 2, delta := 0.05, eta := 0, selected := 1, excessRisk := 0.066197,
      candidates := [⟨150, 0.041901, 0.108099, true⟩, ⟨138, 0.035901, 0.102099, true⟩] }
    { radius := 0.03309844, fewest := 138 } := by decide +kernel

/-- **Soundness of certificates**. One event of probability at least `1 - δ` is fixed before any
certificate is written. On it, every accepted certificate that reports the sample's counts makes
only true claims. `Formal.Certificate.Basic` spells out `Counts` and `Claims`. -/
theorem certificate_sound (iid : IID Pr S P) {ℓ : ι → Z → ℝ} {H : List ι}
    (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) {K : Nat} (hm : 0 < m) (hK : 0 < K)
    (hHK : H.length ≤ K) {δ : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω => ∀ c witness listed,
      Hoeffding.check c witness → c.tried = K → c.delta.toReal = δ → c.Counts ℓ H (S · ω) listed →
        c.Claims (risk ℓ P) (empiricalRisk ℓ (S · ω)) H listed :=
  (atLeast_representative iid unit hm hK hHK hδ₀ hδ₁).mono fun _ good _ _ listed accepted hK hδ =>
    Hoeffding.holdsOn_of_check accepted unit (hK ▸ hδ ▸ good) listed

end Learning

end RiskProof.Main
