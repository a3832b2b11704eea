import Formal.Probability.Discrete

/-!
# Ville's inequality

A gambler starts with `α` and multiplies it by independent factors that are nonnegative and have
means of at most one. The chance that their wealth *ever* reaches one is at most `α`
(`Independent.prob_exists_one_le`). So they may stop whenever they like.

On lotteries it is an induction on the number of rounds. Rounding the factors up to finitely many
values carries it to any sample space.

## References

* J. Ville, *Étude critique de la notion de collectif*, 1939.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {m : Nat} {α : ℝ}

/-- The product of the first `t` factors. -/
def prodUpTo (t : Nat) (x : Fin m → ℝ) : ℝ := ∏ i, if i.val < t then x i else 1

/-- Before any round, the product is one. -/
theorem prodUpTo_zero (x : Fin m → ℝ) : prodUpTo 0 x = 1 := prod_eq_one fun _ => if_neg (by omega)

/-- The product splits into its first factor and the later ones. -/
theorem prodUpTo_succ (t : Nat) (x : Fin (m + 1) → ℝ) :
    prodUpTo (t + 1) x = x 0 * prodUpTo t fun i => x i.succ := by
  simp only [prodUpTo, prod, Fin.val_zero, Fin.val_succ, Nat.zero_lt_succ, if_true,
    Nat.add_lt_add_iff_right]

/-- Ville's inequality on lotteries, for factors whose means are at most `B ≥ 1`. -/
theorem avg_exists_one_le {ι : Type v} {value : ι → ℝ} {L : Fin m → Lottery ℝ ι} {B : ℝ}
    (nonneg : ∀ k, 0 ≤ value k) (hB : 1 ≤ B) (fair : ∀ i, 𝔼 k ~ L i, value k ≤ B) (hα : 0 ≤ α) :
    𝔼 x ~ .pi L, indicator (∃ t, 1 ≤ α * prodUpTo t fun i => value (x i)) ≤ α * B ^ m := by
  induction m generalizing α with
  | zero =>
    simp only [Lottery.avg_pi_zero, prodUpTo, prod, mul_one, pow_zero, indicator, exists_const]
    algebra [hα]
  | succ m ih =>
    by_cases rich : 1 ≤ α
    · exact Lottery.avg_le _ fun _ => le_trans (by unfold indicator; split <;> algebra)
        (mul_le_mul rich (one_le_pow hB _) (by algebra) (by algebra) : (1 * 1 : ℝ) ≤ _)
    -- The wealth has not yet reached one, so the gambler plays the first round.
    have later (k : ι) (x : Fin m → ι) : (∃ t, 1 ≤ α * prodUpTo t fun i => value (vecCons k x i)) ↔
        ∃ t, 1 ≤ α * value k * prodUpTo t fun i => value (x i) := by
      rw [← Nat.or_exists_add_one, prodUpTo_zero, mul_one, or_iff_right rich]
      simp only [prodUpTo_succ, vecCons_zero, vecCons_succ, mul_assoc]
    simp only [Lottery.avg_pi_succ, later]
    calc _ ≤ 𝔼 k ~ L 0, α * value k * B ^ m :=
          (L 0).avg_mono fun k => ih (fun i => fair i.succ) (mul_nonneg hα (nonneg k))
      _ = α * B ^ m * 𝔼 k ~ L 0, value k := by
          rw [Lottery.avg_mul_right, Lottery.avg_mul_left]; algebra
      _ ≤ α * B ^ (m + 1) := by
          rw [pow_succ, ← mul_assoc]
          exact mul_le_mul_of_nonneg_left (fair 0) (mul_nonneg hα (by algebra [one_le_pow hB m]))

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {X : Fin m → Ω → ℝ}

/-- The outcomes on which the wealth ever reaches one are a measurable set. -/
theorem measurableSet_exists_one_le (hX : ∀ i, BoundedMeasurable (X i)) (α : ℝ) :
    MeasurableSet fun ω => ∃ t, 1 ≤ α * prodUpTo t (X · ω) :=
  .exists_nat fun t => .le (.const 1) <| (Measurable.const α).mul <| BoundedMeasurable.measurable <|
    .prod fun i => by
      by_cases h : i.val < t <;> simp only [h, if_true, if_false, hX, BoundedMeasurable.const]

/-- Ville's inequality, for independent bounded factors on any sample space. -/
theorem Independent.prob_exists_one_le {top : ℝ} (hX : Independent Pr X)
    (bounded : ∀ i, MeasurableIn 0 top (X i)) (fair : ∀ i, expect Pr (X i) ≤ 1) (hα : 0 ≤ α) :
    Pr (fun ω => ∃ t, 1 ≤ α * prodUpTo t (X · ω)) ≤ α := by
  refine le_of_forall_le_add_div_two_pow (c := α * (2 ^ m - 1)) fun halvings => ?_
  have steps := pow_pos (a := (2 : ℝ)) (by algebra) halvings
  let ε : ℝ := 1 / 2 ^ halvings
  have hε : 0 < ε := div_pos (by algebra) steps
  have small : ε ≤ 1 := div_le_one steps (one_le_pow (by algebra) halvings)
  obtain ⟨n, cell, value, measurable, -, near⟩ := exists_rounding 0 top hε
  replace near (i : Fin m) (ω : Ω) : X i ω ≤ |value (cell (X i ω))| ∧
      |value (cell (X i ω))| ≤ 1 * X i ω + ε := by
    have near := near _ ((bounded i).lower ω) ((bounded i).upper ω)
    rw [abs_of_nonneg (le_trans ((bounded i).lower ω) near.1)]
    algebra [near]
  have cells : Independent Pr fun i ω => cell (X i ω) := hX.comp fun _ => measurable
  let reached (x : Fin m → Fin n) := ∃ t, 1 ≤ α * prodUpTo t fun i => |value (x i)|
  have nearlyFair (i : Fin m) : 𝔼 k ~ Pr.lottery (cells.measurable i), |value k| ≤ 1 + ε := by
    have rounded : MeasurableIn 0 (top + ε) fun ω => |value (cell (X i ω))| :=
      ⟨.comp (g := (|value ·|)) (fun _ _ => trivial) (cells.measurable i), fun _ => abs_nonneg _,
        fun ω => by algebra [near i ω, (bounded i).upper ω]⟩
    have raised := expect_mono Pr rounded.bounded
      (.add (.mul (.const 1) (bounded i).bounded) (.const ε)) (near i · |>.2)
    rw [expect_affine Pr _ _ (bounded i).bounded] at raised
    rw [Pr.avg_lottery]
    algebra [raised, fair i]
  calc Pr (fun ω => ∃ t, 1 ≤ α * prodUpTo t (X · ω))
      ≤ Pr fun ω => reached fun i => cell (X i ω) :=
        Pr.mono (measurableSet_exists_one_le (fun i => (bounded i).bounded) α)
          (measurableSet_of_finite cells.measurable reached) fun ω ⟨t, rich⟩ =>
            ⟨t, le_trans rich <| mul_le_mul_of_nonneg_left (prod_le_prod
              (fun i => by algebra [(bounded i).lower ω]) fun i => by algebra [near i ω]) hα⟩
    _ = _ := cells.prob_eq_avg reached
    _ ≤ α * (1 + ε) ^ m :=
        avg_exists_one_le (fun _ => abs_nonneg _) (by algebra [hε]) nearlyFair hα
    _ ≤ α * (1 + (2 ^ m - 1) * ε) :=
        mul_le_mul_of_nonneg_left (one_add_pow_le (le_of_lt hε) small m) hα
    _ = α + α * (2 ^ m - 1) / 2 ^ halvings := by simp only [ε, div_eq_mul_inv]; algebra

end RiskProof
