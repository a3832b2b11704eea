import Formal.Concentration.Discordant
import Formal.Learning.Intervals
import Formal.Learning.ERM

/-!
# Sharper intervals

Intervals for each risk that lie within Hoeffding's. The notation is that of `Formal.Main`.
`Formal.Main.Infinite` spells out `CountablyAdditive`.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z} {ι : Type w}
  {ℓ : ι → Z → ℝ} {wrong : ι → Z → Prop} {H : List ι} {K : Nat} {δ : ℝ}

/-- The divergence between two coins. It is meant for `0 < p < 1`. -/
theorem kl_def (q p : ℝ) :
    kl q p = q * (log q - log p) + (1 - q) * (log (1 - q) - log (1 - p)) := rfl

/-- The binomial distribution: its masses, its lower tail and its upper tail. -/
theorem binomial_spec (k j : Nat) (p : ℝ) :
    binomialMass k (k + j) p * (factorial k * factorial j) =
      factorial (k + j) * (p ^ k * (1 - p) ^ j) ∧
    atMost 0 m p = binomialMass 0 m p ∧
      atMost (k + 1) m p = atMost k m p + binomialMass (k + 1) m p ∧
    (k ≤ m → atMost (m - k) m (1 - p) = atLeast k m p) :=
  ⟨binomialMass_mul_factorial k j, atMost_zero, atMost_succ, atMost_one_sub⟩

omit [MeasurableSpace Z] in
/-- Counts of examples: those in `A`, and those in `A` but not in `B`. -/
theorem count_def (A B : Z → Prop) (s : Fin m → Z) : (count A s : ℝ) = ∑ i, indicator (A (s i)) ∧
    countOnly A B s = count (fun z => A z ∧ ¬B z) s := ⟨natCast_count A s, rfl⟩

/-- **Chernoff's bound** for the lower tail. For the upper tail, take `1 - f`. -/
theorem chernoff (iid : IID Pr S P) {f : Z → ℝ} (unit : MeasurableIn 0 1 f) (hm : 0 < m) {q : ℝ}
    (hq : 0 ≤ q) (hqp : q ≤ expect P f) (hp : expect P f < 1) :
    Pr (fun ω => (mean fun i => f (S i ω)) ≤ q) ≤ exp (-(m * kl q (expect P f))) :=
  prob_mean_le_le iid unit hm hq hqp hp

/-- **Simultaneous `kl` intervals**. The divergence from a risk of 0 or 1 is infinite. Finite
additivity then puts the error rate within any margin `γ` of the risk, but not on it. -/
theorem kl_intervals (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hm : 0 < m)
    (hK : 0 < K) (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) {γ : ℝ} (hγ : 0 < γ) :
    Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H,
      (0 < risk ℓ P h → risk ℓ P h < 1 →
        m * kl (empiricalRisk ℓ (S · ω) h) (risk ℓ P h) < log (2 * K / δ)) ∧
      (risk ℓ P h = 0 ∨ risk ℓ P h = 1 → |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < γ) :=
  atLeast_kl iid unit hm hK hHK hδ₀ hδ₁ hγ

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

end RiskProof.Main
