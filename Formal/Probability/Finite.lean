import Formal.Probability.Independence

/-!
# Finitely supported laws

Point masses, their finite mixtures, and products of such mixtures. They show that IID samples exist
(`FinitelySupported.exists_iid`), so theorems that assume one are not vacuous.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {Z : Type u} [MeasurableSpace Z] {n : Nat}

/-- A probability vector. -/
structure Weights (ℝ : Type) [RealField ℝ] (n : Nat) where
  /-- The weight of each index. -/
  weight : Fin n → ℝ
  /-- Weights are nonnegative. -/
  nonneg : ∀ k, 0 ≤ weight k
  /-- Weights sum to one. -/
  total : ∑ k, weight k = 1

/-- Equal weights. -/
def Weights.uniform (hn : 0 < n) : Weights ℝ n where
  weight _ := 1 / n
  nonneg _ := div_nonneg (by grind) (natCast_pos hn)
  total := by have : (0 : ℝ) < n := natCast_pos hn; rw [sum_const]; grind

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

theorem finitelySupported_finite (w : Weights ℝ n) (z : Fin n → Z) :
    FinitelySupported (Probability.finite w z) :=
  ⟨n, w, z, fun _ _ => rfl⟩

theorem Measurable.cons (z : Z) :
    Measurable fun x : Fin n → Z => (Fin.cases z x : Fin (n + 1) → Z) :=
  .pi (Fin.cases (.const z) .eval)

/-- Finitely supported laws have a product. -/
theorem exists_product {m : Nat} {P : Fin m → Probability ℝ Z} (hP : ∀ i, FinitelySupported (P i)) :
    ∃ Pr : Probability ℝ (Fin m → Z), ∀ A : Fin m → Z → Prop, (∀ i, MeasurableSet (A i)) →
      Pr (fun x => ∀ i, A i (x i)) = ∏ i, P i (A i) := by
  induction m with
  | zero => exact ⟨.dirac Fin.elim0, fun _ _ => if_pos fun i => i.elim0⟩
  | succ m ih =>
    obtain ⟨rest, hrest⟩ := ih fun i => hP i.succ
    obtain ⟨n, w, z, first⟩ := hP 0
    refine ⟨.mix w fun k => rest.map (.cons (z k)), fun A hA => ?_⟩
    have slice (z : Z) : rest (fun x => ∀ i, A i (Fin.cases z x i)) =
        indicator (A 0 z) * ∏ i, P i.succ (A i.succ) := by
      rw [← hrest _ fun i => hA i.succ, indicator]
      split
      next h => rw [one_mul]; exact rest.congr (by simp [Fin.forall_fin_succ, h])
      next h => rw [zero_mul]; exact rest.eq_zero fun _ all => h (all 0)
    rw [prod, first _ (hA 0)]
    simp only [Probability.finite, Probability.mix, Probability.map, Probability.dirac, slice,
      ← mul_assoc, sum_mul_right]

/-- Every finitely supported law has IID samples of every size. -/
theorem FinitelySupported.exists_iid {P : Probability ℝ Z} (hP : FinitelySupported P) (m : Nat) :
    ∃ Pr : Probability ℝ (Fin m → Z), IID Pr (fun i x => x i) P :=
  (exists_product fun _ : Fin m => hP).imp fun _ product => ⟨.eval, product⟩

end RiskProof
