import Formal.Probability.Coin
import Formal.Concentration.Duel.Differences

/-!
# Worked duels

The hypotheses of the theorem can hold, and its bound can be attained. On ratings that hardly vary,
the test gives what no bound from their sum alone can.
-/

namespace RiskProof.Example

variable {ℝ : Type} [RealField ℝ]

/-- Twenty ratings of one half show, with 95% confidence, that the mean is below `0.57`. -/
theorem pValue_halves : pValue (List.replicate 20 (1 / 2 : ℝ)) (57 / 100) ≤ 1 / 20 := by
  have exact := pValue_ternary (ones := 0) (halves := 20) (zeros := 0) (u := (57 / 100 : ℝ))
    (by algebra) (by algebra)
  rw [outlast_zero, sum, sum, Fin.val_zero, negBinomial,
    show 2 * (1 - 57 / 100 : ℝ) = 43 / 50 by algebra, div_pow, add_zero] at exact
  refine le_trans (le_of_eq exact) ((div_le_iff (pow_pos (by algebra) _)).2 ?_)
  algebra

/-- Two fair signs are independent and have mean zero. Their duel beside 1 is at most `1 / 4` with
probability exactly `1 / 4`. -/
theorem duel_attained : ∃ (Pr : Probability ℝ (Fin 2 → Bool)) (Y : Fin 2 → (Fin 2 → Bool) → ℝ),
    Independent Pr Y ∧ (∀ i, MeasurableIn (-1) 1 (Y i) ∧ expect Pr (Y i) = 0) ∧
      Pr (fun ω => duel (1 :: List.ofFn (Y · ω)) ≤ 1 / 4) = 1 / 4 := by
  let face (b : Bool) : ℝ := if b then 1 else -1
  have bounded : MeasurableIn (-1) 1 face := ⟨fun _ _ => trivial, by grind, by grind⟩
  have fair := avg_coin (μ := (0 : ℝ)) (by grind [abs])
  have iid := (coin (0 : ℝ)).iid_pi 2
  refine ⟨_, fun i ω => face (ω i), iid.independent.comp fun _ => bounded.measurable,
    fun i => ⟨bounded.comp (iid.measurable i), ?_⟩, ?_⟩
  · rw [iid.expect_comp i bounded.bounded, Lottery.expect_law _ bounded.bounded, fair]
    grind
  have none : duel [(1 : ℝ), 1, 1] = 1 := duel_of_nonneg (by grind)
  have first : duel [(1 : ℝ), -1] = 1 / 2 := by
    algebra [mul_duel_lone (S := []) (y := -1) (1 : ℝ) (by algebra) nofun,
      duel_of_nonneg (S := [(1 : ℝ)]) (by grind)]
  have both : duel [(1 : ℝ), -1, -1] = 1 / 4 := by
    algebra [mul_duel_lone (S := [-1]) (y := -1) (1 : ℝ) (by algebra) (by grind), first]
  have one : duel [(1 : ℝ), -1, 1] = 3 / 4 := by
    algebra [duel_exchange (1 : ℝ) (-1) [1], duel_of_nonneg (S := [(1 : ℝ), 1]) (by grind), first,
      harmonic_duel.swap (1 : ℝ) (-1) []]
  have other : duel [(1 : ℝ), 1, -1] = 3 / 4 := (duel_perm (.cons _ (.swap ..))).trans one
  simp only [Lottery.law_apply, Lottery.avg_pi_succ, Lottery.avg_pi_zero, fair, List.ofFn_succ,
    List.ofFn_zero, vecCons_zero, vecCons_succ, face, if_true, Bool.false_eq_true, if_false,
    none, both, one, other]
  grind only [indicator]

end RiskProof.Example
