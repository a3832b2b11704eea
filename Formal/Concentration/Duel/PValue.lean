import Formal.Probability.Likely
import Formal.Concentration.Duel.Blocks
import Formal.Concentration.Duel.Valid

/-!
# Gaffke's test of a mean

For a sample `x` of values in `[0, 1]`, `pValue x u` is the duel of their distances from `u`, with
one more value of 1 for what the sample may have missed. It falls as `u` rises, and at the true mean
it is a p-value. So every `u` at which it is at most `α` is an upper confidence limit
(`IID.atLeast_lt_pValue`). For a lower limit, test `1 - x`.

On a sample of zeros and ones it is the binomial tail (`pValue_of_binary`). So Clopper and Pearson's
limits hold for any loss in `[0, 1]` whose sample happens to be 0 or 1.
-/

namespace RiskProof

open List (Perm replicate)

universe u v

variable {ℝ : Type} [RealField ℝ] {x x' : List ℝ} {u v α γ : ℝ} {j k m : Nat}

/-- Gaffke's p-value, from the sample `x`, for the hypothesis that the mean is at least `u`. -/
noncomputable def pValue (x : List ℝ) (u : ℝ) : ℝ := duel ((1 :: x).map (· - u))

/-- The order of the sample does not matter. -/
theorem pValue_perm (h : Perm x x') : pValue x u = pValue x' u := duel_perm ((h.cons 1).map _)

/-- The p-value falls as `u` rises. -/
theorem pValue_anti (h : u ≤ v) : pValue x v ≤ pValue x u :=
  duel_map_le fun _ _ => sub_le_sub (le_refl _) h

/-- For `k` ones and `j` zeros, the test is Clopper and Pearson's. -/
theorem pValue_of_binary (hu₀ : 0 ≤ u) (hu₁ : u ≤ 1) (k j : Nat) :
    pValue (replicate k 1 ++ replicate j 0) u = atMost k (k + j) u := by
  rw [← duel_two_blocks hu₀ hu₁, show -u = 0 - u by algebra]
  simp only [pValue, List.map_cons, List.map_append, List.map_replicate, List.replicate_succ,
    List.cons_append]

/-- If a sample of zeros and ones has at most `k` ones, the binomial tail bounds its p-value. -/
theorem pValue_le_atMost (binary : ∀ y ∈ x, y = 0 ∨ y = 1) (few : x.sum < k + 1) (hu₀ : 0 ≤ u)
    (hu₁ : u ≤ 1) : pValue x u ≤ atMost k x.length u := by
  obtain ⟨ones, zeros, order⟩ : ∃ ones zeros, Perm x (replicate ones 1 ++ replicate zeros 0) := by
    clear few
    induction x with
    | nil => exact ⟨0, 0, .nil⟩
    | cons y x ih =>
      obtain ⟨ones, zeros, order⟩ := ih fun y hy => binary y (.tail _ hy)
      obtain rfl | rfl := binary y (.head _)
      · exact ⟨ones, zeros + 1, (order.cons 0).trans List.perm_middle.symm⟩
      · exact ⟨ones + 1, zeros, order.cons 1⟩
  rw [sum_perm order, sum_append, sum_replicate, sum_replicate, mul_one, mul_zero, add_zero,
    ← natCast_succ, ← Std.not_le, natCast_le] at few
  rw [pValue_perm order, pValue_of_binary hu₀ hu₁, order.length_eq, List.length_append,
    List.length_replicate, List.length_replicate]
  exact atMost_mono hu₀ hu₁ (by omega)

variable {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
  {P : Probability ℝ Z} {S : Fin m → Ω → Z} {f : Z → ℝ}

/-- Gaffke's test needs only independent variables of one expectation `μ`. With probability `1 - α`,
no `u` up to `μ` has a p-value as small as `α`. A finitely additive law can have expectation one and
only values below one, so `u` keeps a margin `γ`. -/
theorem Independent.atLeast_lt_pValue {X : Fin m → Ω → ℝ} {μ α γ : ℝ} (hX : Independent Pr X)
    (unit : ∀ i, MeasurableIn 0 1 (X i)) (mean : ∀ i, expect Pr (X i) = μ) (hα : 0 ≤ α)
    (hγ : 0 < γ) : Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ μ → u ≤ 1 - γ →
      α < pValue (List.ofFn (X · ω)) u := by
  obtain ⟨ν, below, room, highest⟩ := exists_min μ (1 - γ)
  have independent := hX.comp fun _ => Measurable.id.sub_const ν
  have fair (i : Fin m) : 0 ≤ expect Pr fun ω => X i ω - ν := by
    rwa [expect_sub Pr (unit i).bounded (.const ν), expect_const, mean, sub_nonneg_iff]
  refine .of_compl (measurableSet_duel_le independent.measurable (1 - ν) α)
    (independent.prob_duel_le (by algebra [room, hγ]) (fun i => (unit i).sub_const ν) fair hα)
    fun ω large u low small => ?_
  refine lt_of_lt_of_le ?_ (pValue_anti (highest u low small))
  rwa [pValue, List.map_cons, List.map_ofFn, ← Std.not_le]

/-- So it holds for the expectation of any bounded statistic of an IID sample. -/
theorem IID.atLeast_lt_pValue (hS : IID Pr S P) (hf : MeasurableIn 0 1 f) (hα : 0 ≤ α)
    (hγ : 0 < γ) : Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ expect P f → u ≤ 1 - γ →
      α < pValue (List.ofFn fun i => f (S i ω)) u :=
  (hS.independent.comp fun _ => hf.measurable).atLeast_lt_pValue
    (fun i => hf.comp (hS.measurable i)) (fun i => hS.expect_comp i hf.bounded) hα hγ

end RiskProof
