import Formal.Probability.Lottery

/-!
# Finitely supported laws

Point masses and their finite mixtures. They have IID samples (`FinitelySupported.exists_iid`), so
theorems that assume one are not vacuous.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {Z : Type u} [MeasurableSpace Z] {n : Nat}

namespace Probability

/-- The point mass at `z`. -/
noncomputable def dirac (z : Z) : Probability ℝ Z where
  toFun A := indicator (A z)
  nonneg _ := by grind [indicator]
  univ := if_pos trivial
  union _ _ disjoint := by grind [indicator, disjoint z]

/-- The mixture that draws from `P k` with probability `w.weight k`. -/
def mix (w : Weights ℝ n) (P : Fin n → Probability ℝ Z) : Probability ℝ Z where
  toFun A := ∑ k, w.weight k * P k A
  nonneg hA := sum_nonneg fun k => mul_nonneg (w.nonneg k) ((P k).nonneg hA)
  univ := by simp only [univ, mul_one, w.total]
  union hA hB disjoint := by
    simp only [union _ hA hB disjoint, left_distrib, sum_add]

/-- The law that puts mass `w.weight k` on the point `z k`. -/
noncomputable def finite (w : Weights ℝ n) (z : Fin n → Z) : Probability ℝ Z :=
  mix w fun k => dirac (z k)

end Probability

/-- `P` is a finite mixture of point masses. -/
def FinitelySupported (P : Probability ℝ Z) : Prop :=
  ∃ (n : Nat) (w : Weights ℝ n) (z : Fin n → Z),
    ∀ A, MeasurableSet A → P A = Probability.finite w z A

/-- Weights on finitely many points give a finitely supported law. -/
theorem finitelySupported_finite (w : Weights ℝ n) (z : Fin n → Z) :
    FinitelySupported (Probability.finite w z) :=
  ⟨n, w, z, fun _ _ => rfl⟩

/-- Every finitely supported law has IID samples of every size. -/
theorem FinitelySupported.exists_iid {P : Probability ℝ Z} (hP : FinitelySupported P) (m : Nat) :
    ∃ Pr : Probability ℝ (Fin m → Z), IID Pr (fun i x => x i) P := by
  obtain ⟨n, w, z, same⟩ := hP
  have iid := (Lottery.draw w fun k => .pure (z k)).iid_pi m
  exact ⟨_, .eval, fun A hA => (iid.prob_forall A hA).trans
    (congrArg prod (funext fun i => (same _ (hA i)).symm))⟩

end RiskProof
