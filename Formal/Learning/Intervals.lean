import Formal.Concentration.Chernoff
import Formal.Concentration.Counting
import Formal.Learning.Radius
import Formal.Learning.SelectorLemmas

/-!
# Simultaneous intervals

Two families of confidence intervals that are narrower than Hoeffding's: the exact intervals of
Clopper and Pearson, for errors that are events, and the `kl` intervals, for any loss in `[0, 1]`.
Each spends `δ / (2 K)` on each tail. The exact interval lies in the `kl` one
(`mul_kl_le_of_le_tails`), which lies in Hoeffding's (`abs_sub_le_radius_of_mul_kl_le`).

## References

* C. Clopper, E. Pearson, *The use of confidence or fiducial limits illustrated in the case of the
  binomial*, 1934.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m K k : Nat} {S : Fin m → Ω → Z}
  {ℓ : ι → Z → ℝ} {H : List ι} {α δ γ p q : ℝ}

/-- The chance of failure that each of the `2 K` tails gets is positive. -/
theorem tailShare_pos (hK : 0 < K) (hδ : 0 < δ) : 0 < δ / (2 * K) :=
  div_pos hδ (mul_pos (by grind) (natCast_pos hK))

/-- The union bound over both tails of at most `K` hypotheses. -/
theorem atLeast_forall_tails {A B : ι → Ω → Prop} (hK : 0 < K) (hHK : H.length ≤ K) (hδ : 0 < δ)
    (hA : ∀ h ∈ H, Pr.AtLeast (1 - δ / (2 * K)) (A h))
    (hB : ∀ h ∈ H, Pr.AtLeast (1 - δ / (2 * K)) (B h)) :
    Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H, A h ω ∧ B h ω :=
  have : (0 : ℝ) < K := natCast_pos hK
  (Probability.AtLeast.forall_mem hHK (by grind only [tailShare_pos hK hδ])
    fun h hh => (hA h hh).and (hB h hh)).of_le (le_of_eq (by grind only))

/-- **Simultaneous Clopper–Pearson intervals**: no count of errors is in either far tail. -/
theorem atLeast_exact (hS : IID Pr S P) {wrong : ι → Z → Prop}
    (measurable : ∀ h ∈ H, MeasurableSet (wrong h)) (hK : 0 < K) (hHK : H.length ≤ K) (hδ : 0 < δ) :
    Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H,
      δ / (2 * K) < atMost (count (wrong h) (S · ω)) m (P (wrong h)) ∧
      δ / (2 * K) < atLeast (count (wrong h) (S · ω)) m (P (wrong h)) := by
  have hα := le_of_lt (tailShare_pos hK hδ)
  refine atLeast_forall_tails hK hHK hδ (fun h hh => hS.atLeast_lt_atMost (measurable h hh) hα)
    fun h hh => (hS.atLeast_lt_atMost (measurable h hh).not hα).mono fun ω right => ?_
  have total := count_add_count_not (wrong h) (S · ω)
  rwa [← atMost_one_sub (by omega), ← P.compl (measurable h hh),
    show m - count (wrong h) (S · ω) = count (¬wrong h ·) (S · ω) by omega]

/-- `atLeast_not_tooLow`, for a given chance of failure. -/
theorem atLeast_not_tooLow_log (hS : IID Pr S P) {f : Z → ℝ} (hf : MeasurableIn 0 1 f) (hm : 0 < m)
    (hα₀ : 0 < α) (hα₁ : α ≤ 1) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ¬TooLow m (-log α) γ (mean fun i => f (S i ω)) (expect P f) :=
  (atLeast_not_tooLow hS hf hm (by grind only [log_le_sub_one hα₀]) hγ).of_le <| by
    rw [Lean.Grind.AddCommGroup.neg_neg, exp_log hα₀]
    exact le_refl α

/-- The share of a tail is at most one. -/
theorem tailShare_le_one (hK : 0 < K) (hδ : δ < 1) : δ / (2 * K) ≤ 1 :=
  have : (1 : ℝ) ≤ K := one_le_natCast hK
  (div_le_iff (by grind only)).2 (by grind only)

/-- **Simultaneous `kl` intervals**. A risk of exactly 0 or 1 needs the margin `γ`: see `TooLow`. -/
theorem atLeast_kl (hS : IID Pr S P) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hm : 0 < m)
    (hK : 0 < K)
    (hHK : H.length ≤ K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) (hγ : 0 < γ) :
    Pr.AtLeast (1 - δ) fun ω => ∀ h ∈ H,
      (0 < risk ℓ P h → risk ℓ P h < 1 →
        m * kl (empiricalRisk ℓ (S · ω) h) (risk ℓ P h) < log (2 * K / δ)) ∧
      (risk ℓ P h = 0 ∨ risk ℓ P h = 1 → |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < γ) := by
  have side {f : Z → ℝ} (hf : MeasurableIn 0 1 f) :=
    atLeast_not_tooLow_log hS hf hm (tailShare_pos hK hδ₀) (tailShare_le_one hK hδ₁) hγ
  refine (atLeast_forall_tails hK hHK hδ₀ (fun h hh => side (hℓ h hh))
    fun h hh => side (hℓ h hh).one_sub).mono fun ω good h hh => ?_
  have tails : (0 : ℝ) < 2 * K := mul_pos (by grind) (natCast_pos hK)
  have ⟨low, high⟩ := good h hh
  have unit := (hℓ h hh).mean_mem hm (S · ω)
  simp only [TooLow, mean_one_sub hm, expect_one_sub (hℓ h hh).bounded, kl_one_sub,
    log_div hδ₀ tails] at low high
  simp only [risk, empiricalRisk, abs_lt, log_div tails hδ₀]
  clear good side
  generalize m * kl (mean fun i => ℓ h (S i ω)) (expect P (ℓ h)) = divergence at *
  grind only

/-- Under a countably additive probability the margin vanishes: a risk of 0 or 1 is met exactly. -/
theorem le_prob_kl (additive : Pr.CountablyAdditive) (hS : IID Pr S P)
    (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hm : 0 < m) (hK : 0 < K) (hHK : H.length ≤ K)
    (hδ₀ : 0 < δ) (hδ₁ : δ < 1) : 1 - δ ≤ Pr fun ω => ∀ h ∈ H,
      (0 < risk ℓ P h → risk ℓ P h < 1 →
        m * kl (empiricalRisk ℓ (S · ω) h) (risk ℓ P h) < log (2 * K / δ)) ∧
      (risk ℓ P h = 0 ∨ risk ℓ P h = 1 → empiricalRisk ℓ (S · ω) h = risk ℓ P h) := by
  have two_pow (n : Nat) : (0 : ℝ) < 2 ^ n := pow_pos (by grind) n
  have margin (n : Nat) : (0 : ℝ) < 1 / 2 ^ n := div_pos (by grind) (two_pow n)
  let near (n : Nat) (ω : Ω) := ∀ h ∈ H, (0 < risk ℓ P h → risk ℓ P h < 1 →
      m * kl (empiricalRisk ℓ (S · ω) h) (risk ℓ P h) < log (2 * K / δ)) ∧
    (risk ℓ P h = 0 ∨ risk ℓ P h = 1 → |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < 1 / 2 ^ n)
  have event (n : Nat) : MeasurableSet (near n) := .forall_mem fun h hh => by
    have rate : Measurable fun ω => empiricalRisk ℓ (S · ω) h :=
      .mean fun i => (hℓ h hh).measurable.comp (hS.measurable i)
    have unit (ω : Ω) := (hℓ h hh).mean_mem hm (S · ω)
    exact .and (.const_imp fun hp₀ => .const_imp fun hp₁ =>
        measurableSet_mul_kl_lt rate unit hp₀ hp₁ (natCast_pos hm) _)
      (.const_imp fun _ => .lt (rate.const_sub _).abs (.const _))
  refine le_trans (additive near _ event (fun n ω small h hh => ⟨(small h hh).1, fun edge => ?_⟩)
    fun n => (atLeast_kl hS hℓ hm hK hHK hδ₀ hδ₁ (margin n)).le_prob (event n))
    (le_of_eq (Pr.congr fun ω => ⟨fun all h hh => ⟨(all 0 h hh).1, fun edge => ?_⟩,
      fun exact n h hh => ⟨(exact h hh).1, fun edge => ?_⟩⟩))
  · exact lt_of_lt_of_le ((small h hh).2 edge) ((div_le_div_iff (two_pow _) (two_pow n)).2
      (by rw [pow_succ]; grind only [two_pow n]))
  · refine (eq_of_forall_abs_sub_le (c := 1) fun ε hε => ?_).symm
    obtain ⟨n, hn⟩ := exists_div_two_pow_lt 1 hε
    exact le_of_lt (Std.lt_trans ((all n h hh).2 edge) ((one_mul ε).symm ▸ hn))
  · rw [(exact h hh).2 edge, Lean.Grind.AddCommGroup.sub_self, abs, if_pos (le_refl _)]
    exact margin n

/-- The exact interval lies in the `kl` interval. -/
theorem mul_kl_le_of_le_tails (hm : 0 < m) (hk : k ≤ m) (hp₀ : 0 < p) (hp₁ : p < 1) (hα : 0 < α)
    (low : α ≤ atMost k m p) (high : α ≤ atLeast k m p) : m * kl (k / m : ℝ) p ≤ log (1 / α) := by
  suffices α ≤ exp (-(m * kl (k / m : ℝ) p)) by
    rw [log_div (by grind) hα, log_one]
    grind only [(log_le_iff hα).2 this]
  obtain below | above := Std.le_total (a := (k / m : ℝ)) (b := p)
  · exact le_trans low (atMost_le_exp hm below hp₁)
  · have rest : ((m - k : Nat) / m : ℝ) = 1 - k / m := by
      have : (0 : ℝ) < m := natCast_pos hm
      have : ((m - k : Nat) : ℝ) + k = m := by rw [← natCast_add, Nat.sub_add_cancel hk]
      generalize ((m - k : Nat) : ℝ) = j at *
      grind only
    rw [← atMost_one_sub hk] at high
    rw [← kl_one_sub, ← rest]
    exact le_trans high (atMost_le_exp hm (by rw [rest]; grind only) (by grind only))

/-- The exact interval reaches 0 or 1 only if the error rate does, as the `kl` interval does. -/
theorem eq_of_le_tails (hk : k ≤ m) (hα : 0 < α) :
    (α ≤ atLeast k m (0 : ℝ) → k = 0) ∧ (α ≤ atMost k m (1 : ℝ) → k = m) := by
  have never (n : Nat) (f : Nat → ℝ) : binomial n 0 f = f 0 := by
    induction n generalizing f with
    | zero => rfl
    | succ n ih => rw [binomial, ih]; grind only
  rw [atLeast, atMost, show (1 : ℝ) = 1 - 0 by grind, binomial_one_sub, never, never]
  grind only [indicator]

/-- The `kl` interval lies in Hoeffding's. -/
theorem abs_sub_le_radius_of_mul_kl_le (hm : 0 < m) (hK : 0 < K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1)
    (hq₀ : 0 ≤ q) (hq₁ : q ≤ 1) (hp₀ : 0 < p) (hp₁ : p < 1) (near : m * kl q p ≤ log (2 * K / δ)) :
    |p - q| ≤ radius m K δ := by
  rw [← exp_radius hm hK hδ₀ hδ₁, log_exp, mul_comm 2, mul_assoc,
    mul_le_mul_iff_left (natCast_pos hm)] at near
  rw [← sq_le_sq_iff (abs_nonneg _) (le_of_lt (radius_pos hm hK hδ₀ hδ₁)), sq_abs,
    ← mul_le_mul_iff_left (c := 2) (by grind)]
  exact le_trans (two_mul_sq_le_kl hq₀ hq₁ hp₀ hp₁) near

/-- Intervals bound the excess risk of any `g`, however it was selected. -/
theorem sub_minOver_le_of_intervals {R lower upper : ι → ℝ} {hH : H ≠ []} {g : ι} {ε : ℝ}
    (intervals : ∀ h ∈ H, lower h ≤ R h ∧ R h ≤ upper h) (hg : g ∈ H) (hε : 0 ≤ ε)
    (gap : ∀ h ∈ H, h ≠ g → upper g - lower h ≤ ε) : R g - minOver R H hH ≤ ε := by
  obtain ⟨best, mem, eq⟩ := exists_eq_minOver R hH
  rw [← eq]
  by_cases same : best = g
  · rw [same]; grind only
  · grind only [intervals g hg, intervals best mem, gap best mem same]

end RiskProof
