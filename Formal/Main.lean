import Formal.Learning.ExampleBounds
import Formal.Robust.Example.ManyFeatures
import Formal.Robust.Example.OneFeature
import Formal.Robust.Example.RealInputs
import Formal.Main.Duel
import Formal.Main.Stakes
import Formal.Main.Certificates
import Formal.Main.Questions
import Formal.Main.Infinite

/-!
# The main results

Each headline theorem, restated and proved in a line. The first section pins down the notions that
the learning theorems use, so that they can be checked against a textbook from this file alone.
The headlines on the duel, on fixed stakes and on certificates are in the folder `Formal/Main`.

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

/-- The ERM bound for `n` classes. -/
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

/-- The ERM bound for any loss with values in `[lo, hi]`. -/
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

/-! ## Sharper intervals -/

/-- The divergence between two coins. It is meant for `0 < p < 1`. -/
example (q p : ℝ) : kl q p = q * (log q - log p) + (1 - q) * (log (1 - q) - log (1 - p)) := rfl

/-- The binomial distribution: its masses, its lower tail and its upper tail. -/
example (k j : Nat) (p : ℝ) :
    binomialMass k (k + j) p * (factorial k * factorial j) =
      factorial (k + j) * (p ^ k * (1 - p) ^ j) ∧
    atMost 0 m p = binomialMass 0 m p ∧
      atMost (k + 1) m p = atMost k m p + binomialMass (k + 1) m p ∧
    (k ≤ m → atMost (m - k) m (1 - p) = atLeast k m p) :=
  ⟨binomialMass_mul_factorial k j, atMost_zero, atMost_succ, atMost_one_sub⟩

/-- Counts of examples: those in `A`, and those in `A` but not in `B`. -/
example (A B : Z → Prop) (s : Fin m → Z) : (count A s : ℝ) = ∑ i, indicator (A (s i)) ∧
    countOnly A B s = count (fun z => A z ∧ ¬B z) s := ⟨natCast_count A s, rfl⟩

/-- **Chernoff's bound** for the lower tail. For the upper tail, take `1 - f`. -/
theorem chernoff (iid : IID Pr S P) {f : Z → ℝ} (unit : MeasurableIn 0 1 f) (hm : 0 < m) {q : ℝ}
    (hq : 0 ≤ q) (hqp : q ≤ expect P f) (hp : expect P f < 1) :
    Pr (fun ω => (mean fun i => f (S i ω)) ≤ q) ≤ exp (-(m * kl q (expect P f))) :=
  prob_mean_le_le iid unit hm hq hqp hp

variable {ℓ : ι → Z → ℝ} {wrong : ι → Z → Prop} {H : List ι} {K : Nat} {δ : ℝ}

/-- **Simultaneous `kl` intervals**. The divergence from a risk of 0 or 1 is infinite. Finite
additivity then puts the error rate within any margin `γ` of the risk, but not on it. -/
theorem kl_intervals (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hm : 0 < m)
    (hK : 0 < K) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) {γ : ℝ} (hγ : 0 < γ) :
    Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H,
      (0 < risk ℓ P h → risk ℓ P h < 1 →
        m * kl (empiricalRisk ℓ (S · ω) h) (risk ℓ P h) < log (2 * K / δ)) ∧
      (risk ℓ P h = 0 ∨ risk ℓ P h = 1 → |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < γ) :=
  atLeast_kl iid unit hm hK hHK hδ₀ hδ₁ hγ

/-- Countable additivity, as continuity along shrinking events. Only the next theorem uses it. -/
example : Pr.CountablyAdditive ↔ ∀ (A : Nat → Ω → Prop) (p : ℝ), (∀ n, MeasurableSet (A n)) →
    (∀ n ω, A (n + 1) ω → A n ω) → (∀ n, p ≤ Pr (A n)) → p ≤ Pr fun ω => ∀ n, A n ω := .rfl

/-- Under a probability measure, the `kl` intervals need no margin. -/
theorem kl_intervals_of_countablyAdditive (additive : Pr.CountablyAdditive) (iid : IID Pr S P)
    (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hm : 0 < m) (hK : 0 < K) (hHK : H.length ≤ K)
    (hδ₀ : 0 < δ) (hδ₁ : δ < 1) : 1 - δ ≤ Pr fun ω => ∀ h ∈ H,
      (0 < risk ℓ P h → risk ℓ P h < 1 →
        m * kl (empiricalRisk ℓ (S · ω) h) (risk ℓ P h) < log (2 * K / δ)) ∧
      (risk ℓ P h = 0 ∨ risk ℓ P h = 1 → empiricalRisk ℓ (S · ω) h = risk ℓ P h) :=
  le_prob_kl additive iid unit hm hK hHK hδ₀ hδ₁

/-- **Simultaneous Clopper–Pearson intervals**, where `wrong h` is the event that `h` errs. -/
theorem exact_intervals (iid : IID Pr S P) (measurable : ∀ h ∈ H, MeasurableSet (wrong h))
    (hK : 0 < K) (hHK : H.length ≤ K) (hδ : 0 < δ) : Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H,
      δ / (2 * K) < atMost (count (wrong h) (S · ω)) m (P (wrong h)) ∧
      δ / (2 * K) < atLeast (count (wrong h) (S · ω)) m (P (wrong h)) :=
  atLeast_exact iid measurable hK hHK hδ

/-- So any `u` at which the count would be in the far tail is above the risk `p`. -/
theorem exact_upper_limit {k : Nat} {α p u : ℝ} (plausible : α < atMost k m p) (hp : p ≤ 1)
    (hu : 0 ≤ u) (unlikely : atMost k m u ≤ α) : p < u :=
  lt_of_atMost_le plausible hp (Nat.le_refl k) hu unlikely

/-- **Nesting**: the exact interval lies in the `kl` interval, at the ends of `[0, 1]` too. -/
theorem exact_within_kl {k : Nat} {α : ℝ} (hm : 0 < m) (hk : k ≤ m) (hα : 0 < α) :
    (∀ p, 0 < p → p < 1 → α ≤ atMost k m p → α ≤ atLeast k m p →
      m * kl (k / m : ℝ) p ≤ log (1 / α)) ∧
    (α ≤ atLeast k m (0 : ℝ) → k = 0) ∧ (α ≤ atMost k m (1 : ℝ) → k = m) :=
  ⟨fun _ hp₀ hp₁ => mul_kl_le_of_le_tails hm hk hp₀ hp₁ hα, eq_of_le_tails hk hα⟩

/-- The `kl` interval lies in Hoeffding's. -/
theorem kl_within_hoeffding {p q : ℝ} (hm : 0 < m) (hK : 0 < K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1)
    (hq₀ : 0 ≤ q) (hq₁ : q ≤ 1) (hp₀ : 0 < p) (hp₁ : p < 1) (near : m * kl q p ≤ log (2 * K / δ)) :
    |p - q| ≤ radius m K δ :=
  abs_sub_le_radius_of_mul_kl_le hm hK hδ₀ hδ₁ hq₀ hq₁ hp₀ hp₁ near

/-- Intervals bound the excess risk of any `g`, by the most that its upper end exceeds a rival's
lower end, or zero. -/
theorem excess_of_intervals {R lower upper : ι → ℝ} (hH : H ≠ []) {g : ι} {ε : ℝ}
    (intervals : ∀ h ∈ H, lower h ≤ R h ∧ R h ≤ upper h) (hg : g ∈ H) (hε : 0 ≤ ε)
    (gap : ∀ h ∈ H, h ≠ g → upper g - lower h ≤ ε) : R g - minOver R H hH ≤ ε :=
  sub_minOver_le_of_intervals intervals hg hε gap

/-- For the selector, intervals that nest in Hoeffding's make that bound at most `2 a + η`. -/
theorem gap_of_nested_intervals {score lower upper : ι → ℝ} (hH : H ≠ []) {a η : ℝ} (hη : 0 ≤ η)
    (nested : ∀ h ∈ H, score h - a ≤ lower h ∧ upper h ≤ score h + a) {h : ι} (hh : h ∈ H) :
    upper (select score η H hH) - lower h ≤ 2 * a + η := by
  grind only [nested h hh, nested _ (select_mem (score := score) (hH := hH) hη),
    le_minOver_add.1 (score_select_le (score := score) (hH := hH) hη) h hh]

/-! ## Paired bounds

Here `K` counts the rivals of one hypothesis, so the class has up to `K + 1` members. -/

/-- An exact upper limit on a coin's bias, and the wealth of a gambler who bets against `d`. -/
example {G k : Nat} (α u : ℝ) (stakes : Fin G → ℝ) (d : Fin m → ℝ) :
    (IsUpperLimit α k m u ↔ 1 ≤ u ∨ 0 ≤ u ∧ atMost k m u ≤ α) ∧
    wealth stakes d u = mean fun g => (∏ i, (1 - stakes g * d i)) / (1 - stakes g * u) ^ m :=
  ⟨.rfl, rfl⟩

/-- The **paired bound**. A given best hypothesis passes the sign test against every rival, and each
rival's excess risk is at most `u · max 0 (2 v - 1)`, where `u` limits how often the two differ and
`v` how often the rival is then the wrong one. -/
theorem paired_excess (iid : IID Pr S P) (measurable : ∀ h ∈ H, MeasurableSet (wrong h)) {best : ι}
    (mem : best ∈ H) (optimal : ∀ h ∈ H, P (wrong best) ≤ P (wrong h)) (hK : 0 < K)
    (hHK : H.length ≤ K + 1) (hδ : 0 < δ) : Pr.AtLeast (1 - δ) fun ω => ∀ g ∈ H, g ≠ best →
      let b := countOnly (wrong g) (wrong best) (S · ω)
      let n := b + countOnly (wrong best) (wrong g) (S · ω)
      δ / (2 * K) < atMost b n (1 / 2) ∧
      ∀ u v w, IsUpperLimit (δ / (2 * K)) n m u → IsUpperLimit (δ / (2 * K)) b n v → 0 ≤ w →
        2 * v - 1 ≤ w → P (wrong g) - P (wrong best) ≤ u * w :=
  atLeast_paired iid mem hK hHK hδ measurable optimal

/-- The **paired bound by betting**, for any loss in `[0, 1]` and any fixed stakes. Any fixed member
of the class can stand for `best`. -/
theorem betting_excess (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) {best : ι}
    (mem : best ∈ H) (hK : 0 < K) (hHK : H.length ≤ K + 1) (hδ : 0 < δ) {G : Nat}
    {stakes : Fin G → ℝ} (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) :
    Pr.AtLeast (1 - δ) fun ω => ∀ g ∈ H, g ≠ best → ∀ u,
      K / δ ≤ wealth stakes (fun i => ℓ g (S i ω) - ℓ best (S i ω)) u →
        risk ℓ P g - risk ℓ P best < u :=
  atLeast_betting iid mem hK hHK hδ unit hG valid

/-! ## How many examples -/

/-- **Agnostic sample complexity**: `2 log (2 K / δ) / ε²` examples bring the excess risk down to
`ε + η`. -/
theorem sample_size_agnostic (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hH : H ≠ []) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) {ε : ℝ} (hε : 0 < ε)
    (enough : 2 * log (2 * K / δ) / ε ^ 2 ≤ m) : Pr.AtLeast (1 - δ) fun ω => ∀ η, 0 ≤ η →
      risk ℓ P (select (empiricalRisk ℓ (S · ω)) η H hH) - minOver (risk ℓ P) H hH ≤ ε + η :=
  atLeast_excess_le_of_le iid unit hδ₀ hδ₁ hH hHK hε enough

/-- **Realizable sample complexity**: after `log (K / δ) / ε` examples, every hypothesis that has
made no error has risk at most `ε`. It says nothing of the others. -/
theorem sample_size_realizable (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (hK : 0 < K) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) {ε : ℝ} (hε : 0 < ε)
    (enough : log (K / δ) / ε ≤ m) :
    Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H, empiricalRisk ℓ (S · ω) h = 0 → risk ℓ P h ≤ ε :=
  atLeast_risk_le_of_le iid unit hδ₀ hδ₁ hK hHK hε enough

/-- The **weighted union bound**, or Occam's razor, for prior weights `w`. -/
theorem weighted_union (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) {w : ι → ℝ}
    (pos : ∀ h ∈ H, 0 < w h) (total : (H.map w).sum ≤ 1) (hm : 0 < m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    let a (h : ι) := sqrt (log (2 / (w h * δ)) / (2 * m))
    Pr.AtLeast (1 - δ) fun ω => (∀ h ∈ H, |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < a h) ∧
      ∀ g ∈ H, ∀ h ∈ H, empiricalRisk ℓ (S · ω) g + a g ≤ empiricalRisk ℓ (S · ω) h + a h →
        risk ℓ P g ≤ risk ℓ P h + 2 * a h :=
  atLeast_weighted iid unit hδ₀ hδ₁ pos total hm

/-! ## Private empirical risk minimization

The class has `K + 1` members, and `ℓ k` is the loss of the `k`-th. -/

/-- The exponential mechanism draws `k` with probability proportional to `exp (-ε m R̂ₖ / 2)`. -/
example (ε : ℝ) (ℓ : Fin (K + 1) → Z → ℝ) (s : Fin m → Z) (B : Fin (K + 1) → Prop) :
    privateERM ε ℓ s B = (∑ k, exp (-(ε / 2) * ∑ i, ℓ k (s i)) * indicator (B k)) /
      ∑ k, exp (-(ε / 2) * ∑ i, ℓ k (s i)) := gibbs_apply B

omit [MeasurableSpace Z] in
/-- **Private ERM** is `ε`-differentially private under replacement of one example. -/
theorem private_erm_privacy {ℓ : Fin (K + 1) → Z → ℝ} (unit : ∀ k z, 0 ≤ ℓ k z ∧ ℓ k z ≤ 1) {ε : ℝ}
    (hε : 0 ≤ ε) {s s' : Fin m → Z} {j : Fin m} (neighbours : ∀ i, i ≠ j → s i = s' i)
    (B : Fin (K + 1) → Prop) : privateERM ε ℓ s B ≤ exp ε * privateERM ε ℓ s' B :=
  privateERM_le_exp_mul unit hε neighbours B

/-- The **excess risk of private ERM** is small with probability `1 - δ - β`, over the sample and
the draw. -/
theorem private_erm_excess (iid : IID Pr S P) {ℓ : Fin (K + 1) → Z → ℝ}
    (unit : ∀ k, MeasurableIn 0 1 (ℓ k)) (hm : 0 < m) {ε β : ℝ} (hε : 0 < ε) (hδ₀ : 0 < δ)
    (hδ₁ : δ < 1) (hβ : 0 < β) (best : Fin (K + 1)) :
    1 - δ - β ≤ expect Pr fun ω => privateERM ε ℓ (S · ω) fun k => risk ℓ P k - risk ℓ P best ≤
      2 * radius m (K + 1) δ + 2 * log ((K + 1 : Nat) / β) / (ε * m) :=
  le_expect_privateERM iid unit hm hε hδ₀ hδ₁ hβ best

end Learning

/-! ## Robustness: the vocabulary

Inputs are real vectors `Fin d → ℝ`. A Boolean label is a sign, with `true` for `+1`. -/

section Robustness

variable {d n k : Nat} {Y : Type w} {τ ε : ℝ}

/-- Signs, the cube, inner products and the `ℓ₁` norm. -/
example (v x : Fin d → ℝ) (s : Fin d → Bool) (y : Bool) :
    (sign y : ℝ) = (if y then 1 else -1) ∧ (signs s : Fin d → ℝ) = (fun j => sign (s j)) ∧
    (OnCube x ↔ ∀ j, x j = 1 ∨ x j = -1) ∧ dot v x = ∑ j, v j * x j ∧ norm₁ v = ∑ j, |v j| ∧
    min ε τ = if ε ≤ τ then ε else τ := ⟨rfl, rfl, .rfl, rfl, rfl, rfl⟩

/-- Thresholding at cut points `c`, and at zero. Ties go to `+1`. -/
example (c x : Fin d → ℝ) (j : Fin d) : threshold c x j = (if c j ≤ x j then 1 else -1) ∧
    binarize x j = if 0 ≤ x j then 1 else -1 := ⟨rfl, rfl⟩

/-- A robust error: some perturbation in the closed `ℓ∞` ball makes `h` miss the label. -/
example (h : (Fin d → ℝ) → Y) (x : Fin d → ℝ) (y : Y) : RobustError ε h (x, y) ↔
    ∃ δ : Fin d → ℝ, (∀ j, |δ j| ≤ ε) ∧ h (fun j => x j + δ j) ≠ y := robustError_iff_exists_add

/-- Robust loss and robust risk. -/
example [MeasurableSpace Y] (h : (Fin d → ℝ) → Y) (P : Probability ℝ ((Fin d → ℝ) × Y)) :
    robustLoss ε h = (fun z => indicator (RobustError ε h z)) ∧
    robustRisk ε P h = P (RobustError ε h) := ⟨rfl, rfl⟩

/-- The surrogate loss: an error, or a coordinate that can cross its cut point. -/
example (g : (Fin d → ℝ) → Y) (c x : Fin d → ℝ) (y : Y) :
    (Stable c ε x ↔ ∀ j, ε ≤ x j - c j ∨ x j - c j < -ε) ∧
    (SurrogateError c ε g (x, y) ↔ g (threshold c x) ≠ y ∨ ¬Stable c ε x) ∧
    surrogateLoss c ε g (x, y) = indicator (SurrogateError c ε g (x, y)) := ⟨.rfl, .rfl, rfl⟩

/-- A binary linear classifier sends ties to `+1`. -/
example (w x : Fin d → ℝ) (b : ℝ) : halfspace w b x = true ↔ 0 ≤ dot w x + b := decide_eq_true_iff

/-- A multi-class linear classifier answers the first class of largest score. -/
example (W : Fin (k + 1) → Fin d → ℝ) (b : Fin (k + 1) → ℝ) (x : Fin d → ℝ) (y : Fin (k + 1)) :
    linearArgmax W b x = y ↔ ∀ r, dot (W r) x + b r ≤ dot (W y) x + b y ∧
      (r < y → dot (W r) x + b r < dot (W y) x + b y) := firstMax_eq_iff

/-- With two classes and scores `(0, s)`, it answers class `1` only where `s > 0`. -/
example (w x : Fin d → ℝ) (b : ℝ) :
    linearArgmax (fun r : Fin 2 => if r = 0 then fun _ => 0 else w) (if · = 0 then 0 else b) x = 1 ↔
      0 < dot w x + b := by simp [linearArgmax, firstMax_eq_one_iff, dot_zero_left, add_zero]

/-- The **Bernoulli model** lives on the cube. Its label is fair, and given the label `y` each
coordinate independently is `y θ j` with probability `1 / 2 + τ`, and otherwise its opposite. -/
theorem bernoulli_characterization (θ : Fin d → Bool) (hτ : |τ| ≤ 1 / 2) :
    bernoulli θ τ (fun z => OnCube z.1) = 1 ∧ ∀ (y : Bool) (A : Fin d → ℝ → Prop),
      bernoulli θ τ (fun z => z.2 = y ∧ ∀ j, A j (z.1 j)) =
        1 / 2 * ∏ j, ((1 / 2 + τ) * indicator (A j (sign y * sign (θ j))) +
          (1 / 2 - τ) * indicator (A j (-(sign y * sign (θ j))))) :=
  ⟨bernoulli_onCube θ τ, bernoulli_rectangle θ hτ⟩

/-- `𝔼` is a finite weighted sum. `coin μ` is a sign with mean `μ`, and `Lottery.pi` makes
independent draws, one after the other. -/
example {μ : ℝ} (hμ : |μ| ≤ 1) (f : Bool → ℝ) (L : Fin (n + 1) → Lottery ℝ Y)
    (g : (Fin (n + 1) → Y) → ℝ) (L₀ : Fin 0 → Lottery ℝ Y) (g₀ : (Fin 0 → Y) → ℝ) :
    𝔼 b ~ coin μ, f b = (1 + μ) / 2 * f true + (1 - μ) / 2 * f false ∧
    𝔼 s ~ .pi L₀, g₀ s = g₀ Fin.elim0 ∧
    𝔼 s ~ .pi L, g s = 𝔼 a ~ L 0, 𝔼 s ~ .pi fun i => L i.succ, g (Fin.cases a s) :=
  ⟨avg_coin hμ f, rfl, Lottery.avg_pi_succ L g⟩

/-- It is the expectation under the law of the lottery, and independent draws are an IID sample. -/
example [MeasurableSpace Y] (L : Lottery ℝ Y) {f : Y → ℝ} (hf : BoundedMeasurable f) :
    expect L.law f = 𝔼 a ~ L, f a ∧
    IID (Lottery.pi fun _ : Fin n => L).law (fun i s => s i) L.law :=
  ⟨L.expect_law hf, L.iid_pi n⟩

/-- `bernoulliDraw` draws one example. The model is its law, and so measures every set. -/
example (θ : Fin d → Bool) (f : (Fin d → ℝ) × Bool → ℝ) (A : (Fin d → ℝ) × Bool → Prop) :
    𝔼 z ~ bernoulliDraw θ τ, f z =
      𝔼 y ~ coin 0, 𝔼 s ~ .pi fun j => coin (sign y * (sign (θ j) * (2 * τ))), f (signs s, y) ∧
    bernoulli θ τ A = 𝔼 z ~ bernoulliDraw θ τ, indicator (A z) := ⟨avg_noisySigns _ f, rfl⟩

/-- The expected robust risk of a rule: `θ` is uniform, the `n` examples are IID, and the rule,
which is any function, turns them into the weights of an unthresholded linear classifier. -/
example (rule : (Fin n → (Fin d → ℝ) × Bool) → Fin d → ℝ) : expectedRobustRisk τ ε rule =
    𝔼 θ ~ .pi fun _ => coin 0, 𝔼 s ~ .pi fun _ => bernoulliDraw θ τ,
      robustRisk ε (bernoulli θ τ) (halfspace (rule s) 0) := rfl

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

/-- From `ε = 1` on, no classifier beats a coin, thresholded or not. -/
theorem robust_risk_from_one (θ : Fin d → Bool) (h : (Fin d → ℝ) → Bool) (hε : 1 ≤ ε) :
    1 / 2 ≤ robustRisk ε (bernoulli θ τ) h := half_le_robustRisk_bernoulli τ θ hε h

/-- For `ε > 1`, a thresholded `g` has robust risk one, or one half if it is constant. -/
theorem robust_risk_beyond_one (θ : Fin d → Bool) (g : (Fin d → ℝ) → Bool) (hε : 1 < ε) :
    (∀ s s', OnCube s → OnCube s' → g s ≠ g s' → robustRisk ε (bernoulli θ τ) (g ∘ binarize) = 1) ∧
    ∀ y, (∀ s, OnCube s → g s = y) → robustRisk ε (bernoulli θ τ) (g ∘ binarize) = 1 / 2 :=
  ⟨fun _ _ => robustRisk_bernoulli_eq_one τ θ hε,
    fun _ => robustRisk_bernoulli_eq_half τ θ (by grind)⟩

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

/-! ## Robust risk under any law

`MeasurableEq Y` says that equality of labels is measurable, as it is for `Bool`, `Nat` and
`Fin k`. -/

section AnyLaw

variable [MeasurableSpace Y] [MeasurableEq Y] {P : Probability ℝ ((Fin d → ℝ) × Y)}

/-- Under any law on the cube, thresholded classifiers have equal robust and natural risks. -/
theorem robust_risk_on_cube (cube : P (fun z => OnCube z.1) = 1) (g : (Fin d → ℝ) → Y) (hε₀ : 0 ≤ ε)
    (hε₁ : ε < 1) : robustRisk ε P (g ∘ binarize) = trueError P (g ∘ binarize) ∧
      (Measurable g → trueError P (g ∘ binarize) = trueError P g) :=
  ⟨robustRisk_binarize cube hε₀ hε₁ g, trueError_binarize cube⟩

/-- **ERM is robust ERM** for thresholded classifiers on the cube, at every `ε < 1` at once. -/
theorem robust_erm {S : Fin m → Ω → (Fin d → ℝ) × Y} (iid : IID Pr S P)
    (cube : P (fun z => OnCube z.1) = 1) {H : List ((Fin d → ℝ) → Y)} (hH : H ≠ []) (hm : 0 < m)
    {δ : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    let a := sqrt ((log (H.length : ℝ) + log (2 / δ)) / (2 * m))
    Pr.AtLeast (1 - δ) fun ω => ∀ ε : ℝ, 0 ≤ ε → ε < 1 →
      (∀ g, empiricalRisk (robustLoss ε) (S · ω) (g ∘ binarize) = sampleError (S · ω) g) ∧
      (∀ g ∈ H, |robustRisk ε P (g ∘ binarize) - sampleError (S · ω) g| ≤ a) ∧
      ∀ η : ℝ, 0 ≤ η → robustRisk ε P (select (sampleError (S · ω)) η H hH ∘ binarize) -
        minOver (fun g => robustRisk ε P (g ∘ binarize)) H hH ≤ 2 * a + η :=
  erm_robust iid cube hH hm hδ₀ hδ₁

/-- On real inputs, the exact condition for thresholding to be constant on a ball. -/
theorem threshold_constant_iff (c x : Fin d → ℝ) (hε : 0 ≤ ε) :
    (∀ x' : Fin d → ℝ, (∀ j, |x' j - x j| ≤ ε) → threshold c x' = threshold c x) ↔
      ∀ j, ε ≤ x j - c j ∨ x j - c j < -ε := forall_threshold_eq_iff hε

/-- The robust risk of any thresholded `g` lies between its natural risk and its surrogate risk. -/
theorem robust_risk_sandwich (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) (hε : 0 ≤ ε) :
    trueError P (g ∘ threshold c) ≤ robustRisk ε P (g ∘ threshold c) ∧
    robustRisk ε P (g ∘ threshold c) ≤ risk (surrogateLoss c ε) P g ∧
    risk (surrogateLoss c ε) P g ≤ P fun z => g (threshold c z.1) ≠ z.2 ∨ ∃ j, |z.1 j - c j| ≤ ε :=
  ⟨trueError_le_robustRisk P hε, robustRisk_le_risk_surrogateLoss P hε, risk_surrogateLoss_le P⟩

/-- The robust errors of thresholded classifiers, and of linear ones, are measurable. -/
theorem robust_error_measurable (hε : 0 ≤ ε) :
    (∀ (g : (Fin d → ℝ) → Y) c, MeasurableSet (RobustError ε (g ∘ threshold c))) ∧
    (∀ (w : Fin d → ℝ) b, MeasurableSet (RobustError ε (halfspace w b))) ∧
    ∀ (W : Fin (k + 1) → Fin d → ℝ) b, MeasurableSet (RobustError ε (linearArgmax W b)) :=
  ⟨measurableSet_robustError_threshold hε, measurableSet_robustError_halfspace hε,
    measurableSet_robustError_linearArgmax hε⟩

/-- So the bounds for `[0, 1]`-valued losses apply to the robust loss of any thresholded `g`, linear
or not, and they speak of its robust risk. -/
theorem thresholded_loss_certifiable (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) (hε : 0 ≤ ε) :
    MeasurableIn 0 1 (robustLoss ε (g ∘ threshold c)) ∧
    risk (robustLoss ε) P (g ∘ threshold c) = robustRisk ε P (g ∘ threshold c) :=
  robustLoss_spec (measurableSet_robustError_threshold hε g c) P

/-- The bounds apply to the surrogate loss, whose upper bounds carry over to the robust risk. -/
theorem surrogate_loss_certifiable (g : (Fin d → ℝ) → Y) (c : Fin d → ℝ) (hε : 0 ≤ ε) :
    MeasurableIn 0 1 (surrogateLoss c ε g) ∧
    robustRisk ε P (g ∘ threshold c) ≤ risk (surrogateLoss c ε) P g :=
  ⟨.indicator (measurableSet_surrogateError c ε g), robustRisk_le_risk_surrogateLoss P hε⟩

end AnyLaw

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

/-! ## Robustness: worked instances

They hold in every real field, so in the constructed one. -/

open Example

/-- One feature with `τ = 1 / 4`, a rule that follows it, one that opposes it, and pairs. -/
example (x : Fin 1 → ℝ) (a b : ℝ) : oneFeature ℝ = bernoulli (fun _ => true) (1 / 4) ∧
    follow x = decide (0 ≤ x 0) ∧ oppose x = (!follow x) ∧ pair a b 0 = a ∧ pair a b 1 = b :=
  ⟨rfl, rfl, rfl, rfl, rfl⟩

/-- The robust risk is the natural risk `1 / 4` just below radius one, and then jumps. -/
theorem worked_radius : robustRisk (99 / 100) (oneFeature ℝ) (follow ∘ binarize) = 1 / 4 ∧
    1 / 2 ≤ robustRisk 1 (oneFeature ℝ) (follow ∘ binarize) ∧
    robustRisk (101 / 100) (oneFeature ℝ) (follow ∘ binarize) = 1 := follow_jumps

/-- Robust ERM picks the rule of robust risk `1 / 4` over that of robust risk `3 / 4`. -/
theorem worked_robust_erm : ∃ Pr : Probability ℝ (Fin 1000 → (Fin 1 → ℝ) × Bool),
    IID Pr (fun i s => s i) (oneFeature ℝ) ∧ Pr.AtLeast (1 - 1 / 20) fun s =>
      select (sampleError s) (0 : ℝ) [oppose, follow] (List.cons_ne_nil _ _) = follow :=
  erm_selects_robust

/-- In one model and at one radius, one example gives robust risk 1% with a threshold, and 100
examples leave every linear classifier at 46% without it. -/
theorem worked_separation (hd : d = 10 ^ 10) :
    (∀ θ : Fin d → Bool, (bernoulli θ (1 / 100 : ℝ)).AtLeast (99 / 100) fun (x, y) =>
      robustRisk (1 / 2) (bernoulli θ (1 / 100)) (halfspace (fun j => sign y * x j) 0 ∘ binarize) ≤
        1 / 100) ∧
    ∀ rule : (Fin 100 → (Fin d → ℝ) × Bool) → Fin d → ℝ,
      46 / 100 ≤ expectedRobustRisk (1 / 100) (1 / 2) rule :=
  ⟨one_example_suffices hd, hundred_examples_fail hd⟩

/-- The hypotheses with the constant 5000 can hold for 300 examples. -/
theorem worked_sample_size (rule : (Fin 300 → (Fin 1000 → ℝ) × Bool) → Fin 1000 → ℝ) :
    1 / 2 - 1 / 4 ≤ expectedRobustRisk (1 / 10000) (2 / 10000) rule :=
  three_hundred_examples_fail rule

/-- At distance `ε` from the cut, the point above it is stable and the point below it is not. -/
theorem worked_stability : Stable (pair (1 / 2) (1 / 2)) (1 / 4 : ℝ) (pair 0 (3 / 4)) ∧
    ¬Stable (pair (1 / 2) (1 / 2)) (1 / 4 : ℝ) (pair 0 (1 / 4)) := stable_one_sided

/-- A point that the surrogate gives up on is robust at radius `1 / 4`, and not at `3 / 4`. -/
theorem worked_exact_loss :
    let c : Fin 2 → ℝ := pair (1 / 2) (1 / 2)
    let g := halfspace (pair (2 : ℝ) 1) 0
    let z := (pair (1 : ℝ) (1 / 2), true)
    SurrogateError c (1 / 4) g z ∧ ¬RobustError (1 / 4) (g ∘ threshold c) z ∧
      RobustError (3 / 4) (g ∘ threshold c) z := exact_beats_surrogate

/-- With a threshold, a tie within reach breaks the later class. -/
theorem worked_thresholded_tie :
    let h := linearArgmax (pair (fun _ => 0) (pair (1 : ℝ) 1)) (fun _ => 0) ∘
      threshold (pair (1 / 2) (1 / 2))
    ¬RobustError (1 / 4) h (pair 1 (3 / 4), 1) ∧ RobustError (1 / 3) h (pair 1 (3 / 4), 1) :=
  thresholded_tie

/-- Without one, the two tie rules part at the radius where the score can reach zero. -/
theorem worked_tie_rules :
    let w := pair (2 : ℝ) 1
    let x := pair (1 : ℝ) 1
    ¬RobustError 1 (halfspace w 0) (x, true) ∧
      RobustError 1 (linearArgmax (pair (fun _ => 0) w) fun _ => 0) (x, 1) ∧
      ¬RobustError (1 / 2) (linearArgmax (pair (fun _ => 0) w) fun _ => 0) (x, 1) :=
  tie_rules_differ

end Robustness

end RiskProof.Main
