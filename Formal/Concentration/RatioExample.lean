import Formal.Probability.Coin
import Formal.Concentration.Ratio

/-!
# A worked ratio

Half of all clusters have two examples, both wrong, and the others have one, which is right. So the
mean over clusters is `1 / 2`, and the risk per example is `2 / 3`. The hypotheses of the test of a
ratio hold, and its bound is attained.
-/

namespace RiskProof.Example

variable {ℝ : Type} [RealField ℝ]

/-- A cluster's errors, over the cap of two. -/
def clusterErrors (large : Bool) : ℝ := if large then 1 else 0

/-- Its size, over the cap. -/
def clusterSize (large : Bool) : ℝ := if large then 1 else 1 / 2

/-- The errors are a part of the size. -/
theorem cluster_partOf : PartOf (clusterErrors : Bool → ℝ) clusterSize :=
  have chain (z : Bool) : (0 : ℝ) ≤ clusterErrors z ∧ (clusterErrors z : ℝ) ≤ clusterSize z ∧
      (clusterSize z : ℝ) ≤ 1 := by
    cases z <;> simp only [clusterErrors, clusterSize, if_true, Bool.false_eq_true, if_false] <;>
      algebra
  ⟨⟨fun _ _ => trivial, (chain · |>.1), fun z => by algebra [chain z]⟩,
    ⟨fun _ _ => trivial, fun z => by algebra [chain z], (chain · |>.2.2)⟩, (chain · |>.2.1)⟩

/-- Two small clusters give the true ratio a p-value of `1 / 4`. -/
theorem ratioPValue_small : ratioPValue [(0, 1 / 2), (0, 1 / 2)] (2 / 3 : ℝ) = 1 / 4 := by
  have one : duel [(1 / 3 : ℝ), -(1 / 3)] = 1 / 2 := by
    algebra [mul_duel_lone (S := []) (y := -(1 / 3)) (1 / 3 : ℝ) (by algebra) nofun,
      duel_of_nonneg (S := [(1 / 3 : ℝ)]) (List.forall_mem_singleton.2 (by algebra))]
  calc ratioPValue [(0, 1 / 2), (0, 1 / 2)] (2 / 3 : ℝ)
      = duel [(1 / 3 : ℝ), -(1 / 3), -(1 / 3)] := by
        simp only [ratioPValue, List.map_cons, List.map_nil,
          show (1 - 2 / 3 : ℝ) = 1 / 3 by algebra,
          show (0 - 2 / 3 * (1 / 2) : ℝ) = -(1 / 3) by algebra]
    _ = 1 / 4 := by
        algebra [mul_duel_lone (S := [-(1 / 3)]) (y := -(1 / 3)) (1 / 3 : ℝ) (by algebra)
          (by grind), one]

/-- Some IID pair of these clusters has the ratio `2 / 3`, and is two small ones with probability
`1 / 4`. -/
theorem ratio_attained : ∃ (Pr : Probability ℝ (Fin 2 → Bool)) (P : Probability ℝ Bool),
    IID Pr (fun i s => s i) P ∧ expect P clusterErrors / expect P clusterSize = 2 / 3 ∧
      Pr (fun s => s 0 = false ∧ s 1 = false) = 1 / 4 := by
  refine ⟨_, _, (coin (0 : ℝ)).iid_pi 2, ?_, ?_⟩
  · rw [Lottery.expect_law _ cluster_partOf.part.bounded,
      Lottery.expect_law _ cluster_partOf.whole.bounded, avg_coin_zero, avg_coin_zero]
    simp only [clusterErrors, clusterSize, if_true, Bool.false_eq_true, if_false]
    algebra
  · simp only [Lottery.law_apply, Lottery.avg_pi_succ, Lottery.avg_pi_zero, avg_coin_zero,
      show (1 : Fin 2) = Fin.succ 0 from rfl, vecCons_zero, vecCons_succ]
    grind only [indicator]

end RiskProof.Example
