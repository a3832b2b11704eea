import Formal.Concentration.Chernoff
import Formal.Learning.Deviation
import Formal.Learning.SelectorLemmas

/-!
# How many examples are enough

The agnostic and realizable sample complexity of a finite class, and the bound for a class whose
members have prior weights.

## References

* S. Shalev-Shwartz, S. Ben-David, *Understanding Machine Learning*, Corollaries 2.3 and 4.6, and
  Theorem 7.7.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m K : Nat} {S : Fin m → Ω → Z}
  {ℓ : ι → Z → ℝ} {H : List ι} {δ ε : ℝ}

private theorem log_div_pos {x : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) (hx : 1 ≤ x) : 0 < log (x / δ) :=
  log_pos ((lt_div_iff hδ₀).2 (by algebra [hδ₁, hx]))

/-- The sample size that brings the radius to `ε / 2`. -/
theorem radius_le_half (hm : 0 < m) (hK : 0 < K) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) (hε : 0 < ε)
    (enough : 2 * log (2 * K / δ) / ε ^ 2 ≤ m) : radius m K δ ≤ ε / 2 := by
  rw [div_le_iff (pow_pos hε 2)] at enough
  rw [radius_le_iff hm hK hδ₀ hδ₁ (by algebra [hε]), ← div_le_iff hδ₀,
    ← log_le_iff (div_pos (mul_pos (by algebra) (natCast_pos hK)) hδ₀),
    show 2 * m * (ε / 2) ^ 2 = m * ε ^ 2 / 2 by algebra]
  algebra [enough]

/-- Hoeffding's interval for a single hypothesis. -/
theorem atLeast_abs_sub_lt {h : ι} (hS : IID Pr S P) (hℓ : MeasurableIn 0 1 (ℓ h)) (hm : 0 < m)
    (hδ₀ : 0 < δ) (hδ₁ : δ < 1) : Pr.AtLeast (1 - δ) fun ω =>
      |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < sqrt (log (2 / δ) / (2 * m)) := by
  have alone := atLeast_representative (ℓ := ℓ) (H := [h]) hS (by simpa using hℓ) hm Nat.one_pos
    (Nat.le_refl 1) hδ₀ hδ₁
  rw [radius, natCast_one, log_one, add_comm, add_zero] at alone
  exact alone.mono fun _ close => close h List.mem_cons_self

variable (hS : IID Pr S P) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hδ₀ : 0 < δ) (hδ₁ : δ < 1)
include hS hℓ hδ₀ hδ₁

/-- **Agnostic sample complexity**: `2 log (2 K / δ) / ε²` examples bring the excess risk to `ε`. -/
theorem atLeast_excess_le_of_le (hH : H ≠ []) (hHK : H.length ≤ K) (hε : 0 < ε)
    (enough : 2 * log (2 * K / δ) / ε ^ 2 ≤ m) : Pr.AtLeast (1 - δ) fun ω => ∀ η, 0 ≤ η →
      risk ℓ P (select (empiricalRisk ℓ (S · ω)) η H hH) - minOver (risk ℓ P) H hH ≤ ε + η := by
  have hK : 0 < K := Nat.lt_of_lt_of_le (List.length_pos_iff.2 hH) hHK
  have level : 0 < log (2 * K / δ) := log_div_pos hδ₀ hδ₁ (by algebra [one_le_natCast (ℝ := ℝ) hK])
  have hm : 0 < m := pos_of_le_natCast (div_pos (by algebra [level]) (pow_pos hε 2)) enough
  refine (atLeast_representative hS hℓ hm hK hHK hδ₀ hδ₁).mono fun ω close η hη => ?_
  exact le_trans (select_excess_le hη fun h hh => le_of_lt (close h hh))
    (by algebra [radius_le_half hm hK hδ₀ hδ₁ hε enough])

/-- **Realizable sample complexity**: after `log (K / δ) / ε` examples, every hypothesis that has
made no error has risk at most `ε`. -/
theorem atLeast_risk_le_of_le (hK : 0 < K) (hHK : H.length ≤ K) (hε : 0 < ε)
    (enough : log (K / δ) / ε ≤ m) : Pr.AtLeast (1 - δ) fun ω =>
      ∀ h ∈ H, empiricalRisk ℓ (S · ω) h = 0 → risk ℓ P h ≤ ε := by
  have K_pos : (0 : ℝ) < K := natCast_pos hK
  have hm : 0 < m := pos_of_le_natCast (div_pos (log_div_pos hδ₀ hδ₁ (one_le_natCast hK)) hε) enough
  have share := div_pos hδ₀ K_pos
  refine (Probability.AtLeast.forall_mem hHK (le_of_lt share) fun h hh => ?_).of_le
    (le_of_eq (by rw [mul_comm, div_mul_natCast hK]))
  by_cases good : risk ℓ P h ≤ ε
  · exact .of_forall (le_of_lt share) fun _ _ => good
  refine .of_compl (hS.measurableSet_mean_le (hℓ h hh).measurable 0) ?_
    fun ω errs flawless => absurd (le_of_eq flawless) errs
  calc Pr (fun ω => empiricalRisk ℓ (S · ω) h ≤ 0)
      ≤ (1 + -risk ℓ P h) ^ m :=
        sub_eq_add_neg 1 (risk ℓ P h) ▸ prob_mean_le_zero_le hS (hℓ h hh) hm
    _ ≤ exp (m * -risk ℓ P h) :=
      one_add_pow_le_exp (by grind only [risk, ((hℓ h hh).expect_mem P).2]) m
    _ ≤ δ / K := by
      have := mul_le_mul_of_nonneg_left (le_of_lt (Std.not_le.1 good)) (natCast_nonneg (a := m))
      rw [div_le_iff hε, log_div K_pos hδ₀] at enough
      rw [← le_log_iff share, log_div hδ₀ K_pos]
      grind only

/-- **Occam's razor**: a hypothesis of prior weight `w` gets the interval that `1 / w` hypotheses of
equal weight would. So one that minimizes the top of its interval is nearly optimal. -/
theorem atLeast_weighted {w : ι → ℝ} (pos : ∀ h ∈ H, 0 < w h) (total : (H.map w).sum ≤ 1)
    (hm : 0 < m) :
    let a (h : ι) := sqrt (log (2 / (w h * δ)) / (2 * m))
    Pr.AtLeast (1 - δ) fun ω => (∀ h ∈ H, |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < a h) ∧
      ∀ g ∈ H, ∀ h ∈ H, empiricalRisk ℓ (S · ω) g + a g ≤ empiricalRisk ℓ (S · ω) h + a h →
        risk ℓ P g ≤ risk ℓ P h + 2 * a h := by
  intro a
  have each (h : ι) (hh : h ∈ H) :
      Pr.AtLeast (1 - w h * δ) fun ω => |risk ℓ P h - empiricalRisk ℓ (S · ω) h| < a h :=
    have le_one : w h ≤ 1 := le_trans (le_sum_map (fun g hg => le_of_lt (pos g hg)) hh) total
    atLeast_abs_sub_lt hS (hℓ h hh) hm (mul_pos (pos h hh) hδ₀)
      (by algebra [mul_le_mul_of_nonneg_right le_one (le_of_lt hδ₀), hδ₁])
  have spent : (H.map (w · * δ)).sum ≤ δ := by
    rw [sum_map_eq_sum, sum_mul_right, ← sum_map_eq_sum]
    algebra [mul_le_mul_of_nonneg_right total (le_of_lt hδ₀)]
  refine ((Probability.AtLeast.forall_mem_sum each).of_le spent).mono fun ω close =>
    ⟨close, fun g hg h hh lower => ?_⟩
  grind only [abs_lt.1 (close g hg), abs_lt.1 (close h hh)]

end RiskProof
