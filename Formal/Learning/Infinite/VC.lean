import Formal.Learning.ERM
import Formal.Learning.Infinite.Massart
import Formal.Learning.Infinite.Rademacher
import Formal.Learning.Infinite.Sauer

/-!
# Empirical risk minimization over a class of finite VC dimension

Sauer–Shelah counts the patterns, Massart turns the count into a Rademacher complexity, and the
Rademacher bound turns that into a uniform deviation. The class is a sequence `H 0, H 1, …`.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
  {m D : Nat} {δ ε L : ℝ}

/-- On the sample `s`, the functions `g k` show at most `exp L` patterns, all in `[0, 1]ᵐ`. -/
def FewPatterns {Z : Type v} (g : Nat → Z → ℝ) (s : Fin m → Z) (L : ℝ) : Prop :=
  ∃ patterns : List (Fin m → ℝ), (patterns.length : ℝ) ≤ exp L ∧
    (∀ v ∈ patterns, ∀ i, 0 ≤ v i ∧ v i ≤ 1) ∧ ∀ k, (g k <| s ·) ∈ patterns

namespace FewPatterns

variable {Z : Type v} {g : Nat → Z → ℝ} {s : Fin m → Z}

/-- Mirroring the functions mirrors the patterns. -/
theorem one_sub : FewPatterns g s L → FewPatterns (fun k z => 1 - g k z) s L
  | ⟨patterns, few, unit, listed⟩ =>
    ⟨patterns.map fun v i => 1 - v i, by rwa [List.length_map],
      List.forall_mem_map.2 fun v hv i => by algebra [unit v hv i],
      fun k => List.mem_map_of_mem (f := fun v i => 1 - v i) (listed k)⟩

/-- Few patterns make the Rademacher complexity small. -/
theorem rademacher_le (hm : 0 < m) : FewPatterns g s L → rademacher g s ≤ sqrt (2 * L / m) / 2
  | ⟨patterns, few, unit, listed⟩ => by
    have m_pos : (0 : ℝ) < m := natCast_pos hm
    have some := List.length_pos_of_mem (listed 0)
    have log_le := (log_le_iff (natCast_pos some)).2 few
    have nonneg := log_natCast_nonneg (ℝ := ℝ) some
    refine le_trans (rademacher_le_of_patterns unit listed hm) ?_
    rw [sqrt_le_iff (div_nonneg nonneg (by algebra [m_pos])) (by algebra [sqrt_nonneg (2 * L / m)]),
      div_pow, sq_sqrt (div_nonneg (by algebra [log_le, nonneg]) m_pos),
      div_le_iff (by algebra [m_pos])]
    algebra [log_le, div_mul_natCast hm (2 * L)]

end FewPatterns

section Patterns

variable {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z}
  {g : Nat → Z → ℝ} (hS : IID Pr S P) (additive : Pr.CountablyAdditive)
  (unit : ∀ k, MeasurableIn 0 1 (g k)) (few : ∀ s : Fin m → Z, FewPatterns g s L) (hm : 0 < m)
  (hδ₀ : 0 < δ) (hδ₁ : δ < 1)
include hS additive unit few hm hδ₀ hδ₁

/-- The growth function bound, on one side. -/
theorem atLeast_sub_le_of_fewPatterns : Pr.AtLeast (1 - δ) fun ω => ∀ k,
    expect P (g k) - (mean fun i => g k (S i ω)) ≤
      sqrt (2 * L / m) + sqrt (log (1 / δ) / (2 * m)) := by
  have small := expect_mono Pr ((BoundedFamily.of_unit unit).rademacher.comp (.pi hS.measurable))
    (.const _) fun ω => (few (S · ω)).rademacher_le hm
  rw [expect_const] at small
  exact (atLeast_sub_le_rademacher unit hS additive hm hδ₀ hδ₁).mono fun _ bound k => by
    algebra [bound k, small]

/-- The growth function bound. Each side takes half of `δ`. -/
theorem atLeast_abs_sub_le_of_fewPatterns : Pr.AtLeast (1 - δ) fun ω => ∀ k,
    |expect P (g k) - mean fun i => g k (S i ω)| ≤
      sqrt (2 * L / m) + sqrt (log (2 / δ) / (2 * m)) := by
  have ⟨half₀, half₁⟩ : 0 < δ / 2 ∧ δ / 2 < 1 := by algebra [hδ₀, hδ₁]
  have above := atLeast_sub_le_of_fewPatterns hS additive unit few hm half₀ half₁
  have below := atLeast_sub_le_of_fewPatterns hS additive (fun k => (unit k).one_sub)
    (fun s => (few s).one_sub) hm half₀ half₁
  rw [show 1 / (δ / 2) = 2 / δ by algebra [ne_of_gt hδ₀]] at above below
  simp only [expect_one_sub P (unit _).bounded, mean_one_sub hm] at below
  exact ((above.and below).of_le (by algebra)).mono fun _ ⟨above, below⟩ k =>
    abs_le.2 (by algebra [above k, below k])

end Patterns

/-- The radius of simultaneous intervals for a class of VC dimension `D` on `m` examples. -/
noncomputable def vcRadius (m D : Nat) (δ : ℝ) : ℝ :=
  sqrt (2 * (D * log (exp 1 * m / D : ℝ)) / m) + sqrt (log (2 / δ) / (2 * m))

/-- The radius in dimension one. -/
theorem vcRadius_one (m : Nat) (δ : ℝ) :
    vcRadius m 1 δ = sqrt (2 * log (exp 1 * m : ℝ) / m) + sqrt (log (2 / δ) / (2 * m)) := by
  rw [vcRadius, natCast_one, one_mul, show exp 1 * m / 1 = exp 1 * (m : ℝ) by algebra]

variable {X : Type v} {H : Nat → X → Bool}

/-- A labelling of the inputs fixes the pattern of mistakes, so Sauer–Shelah counts those too. -/
theorem VCDimLE.fewPatterns (h : VCDimLE H D) (hD : 0 < D) (hDm : D ≤ m) (s : Fin m → X × Bool) :
    FewPatterns (fun k => zeroOne (H k)) s (D * log (exp 1 * m / D : ℝ)) := by
  obtain ⟨labellings, few, listed⟩ := h.exists_labellings fun i => (s i).1
  let mistakes (y : Fin m → Bool) (i : Fin m) : ℝ := indicator (y i ≠ (s i).2)
  refine ⟨labellings.map mistakes, ?_, List.forall_mem_map.2 fun _ _ _ => ?_,
    fun k => List.mem_map_of_mem (f := mistakes) (listed k)⟩
  · rw [List.length_map, ← pow_eq_exp
      (div_pos (mul_pos (exp_pos 1) (natCast_pos (Nat.lt_of_lt_of_le hD hDm))) (natCast_pos hD))]
    exact le_trans (natCast_le.2 few) (smallSubsets_le hD hDm)
  · simp only [mistakes, indicator]
    split <;> algebra

/-- The **VC bound**: every sample error is within the radius of its true error. -/
theorem VCDimLE.atLeast_abs_sub_le [MeasurableSpace X] {P : Probability ℝ (X × Bool)}
    {S : Fin m → Ω → X × Bool} (h : VCDimLE H D) (hS : IID Pr S P) (additive : Pr.CountablyAdditive)
    (measurable : ∀ k, Measurable (H k)) (hD : 0 < D) (hDm : D ≤ m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      ∀ k, |trueError P (H k) - sampleError (S · ω) (H k)| ≤ vcRadius m D δ :=
  (atLeast_abs_sub_le_of_fewPatterns hS additive (fun k => measurableIn_zeroOne (measurable k))
    (h.fewPatterns hD hDm) (Nat.lt_of_lt_of_le hD hDm) hδ₀ hδ₁).mono fun _ close k =>
      risk_zeroOne (P := P) (measurable k) ▸ close k

/-- Where every score is within `a` of its risk, an `η`-minimizer is within `2 a + η` of any
rival. -/
theorem sub_le_of_abs_sub_le {ι : Type v} {R score : ι → ℝ} {a η : ℝ}
    (close : ∀ k, |R k - score k| ≤ a) {k : ι} (minimal : ∀ j, score k ≤ score j + η) (j : ι) :
    R k - R j ≤ 2 * a + η := by
  algebra [abs_le.1 (close k), abs_le.1 (close j), minimal j]

/-- A sample size that brings the radius down to `ε / 2`, each of its terms to `ε / 4`. -/
theorem vcRadius_le_half (hD : 0 < D) (hDm : D ≤ m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) (hε : 0 < ε)
    (forClass : 64 * D * log (64 / ε ^ 2) / ε ^ 2 ≤ m)
    (forConfidence : 8 * log (2 / δ) / ε ^ 2 ≤ m) : vcRadius m D δ ≤ ε / 2 := by
  have m_pos : (0 : ℝ) < m := natCast_pos (Nat.lt_of_lt_of_le hD hDm)
  have D_pos : (0 : ℝ) < D := natCast_pos hD
  have square := pow_pos hε 2
  have quarter : 0 ≤ ε / 4 := by algebra [hε]
  rw [div_le_iff square] at forClass forConfidence
  have confidence : sqrt (log (2 / δ) / (2 * m)) ≤ ε / 4 := by
    have := log_pos ((lt_div_iff hδ₀).2 (show 1 * δ < 2 by algebra [hδ₁]))
    rw [sqrt_le_iff (div_nonneg (le_of_lt this) (by algebra [m_pos])) quarter,
      div_le_iff (by algebra [m_pos])]
    algebra [forConfidence]
  have split : log (exp 1 * m / D : ℝ) = 1 + log (m / D : ℝ) := by
    rw [← mul_div, log_mul (exp_pos 1) (div_pos m_pos D_pos), log_exp]
  have nonneg : 0 ≤ log (m / D : ℝ) := by
    rw [le_log_iff (div_pos m_pos D_pos), exp_zero, le_div_iff D_pos, one_mul]
    exact natCast_le.2 hDm
  -- The logarithm lies below its tangent at `64 / ε²`.
  have tangent := mul_le_mul_of_nonneg_left
    (log_sub_log_le (div_pos (show (0 : ℝ) < 64 by algebra) square) (div_pos m_pos D_pos))
    (le_of_lt D_pos)
  rw [show D * (m / D / (64 / ε ^ 2) - 1) = m * ε ^ 2 / 64 - D by
    rw [div_div_right]; algebra [ne_of_gt D_pos]] at tangent
  have growth : sqrt (2 * (D * log (exp 1 * m / D : ℝ)) / m) ≤ ε / 4 := by
    rw [split,
      sqrt_le_iff (div_nonneg (by algebra [mul_nonneg (le_of_lt D_pos) nonneg, D_pos]) m_pos)
      quarter, div_le_iff m_pos]
    algebra [tangent, forClass]
  rw [vcRadius]
  algebra [confidence, growth]

end RiskProof
