import Formal.Probability.Independence

/-!
# Size-biased laws

Pick an example at random from a population of clusters, and a cluster is the more likely to be the
one that holds it, the larger it is. That is the *size-biased* law of the clusters. Under it, the
expectation of a cluster's mean loss is the risk per example: the expected total loss of a cluster
over its expected size.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]

/-- `P` is the law of the random cluster `X`, with each cluster counted as often as its size. -/
def SizeBiased (Pr : Probability ℝ Ω) (X : Ω → Z) (size : Z → Nat) (P : Probability ℝ Z) : Prop :=
  ∀ A, MeasurableSet A → expect Pr (fun ω => size (X ω) * indicator (A (X ω))) =
    expect Pr (fun ω => size (X ω)) * P A

variable {Pr : Probability ℝ Ω} {P Q : Probability ℝ Z} {X : Ω → Z} {size : Z → Nat} {cap : Nat}
  {f : Z → ℝ}

/-- A size that has a cap is a bounded random variable. -/
theorem MeasurableIn.natCast (measurable : Measurable size) (capped : ∀ z, size z ≤ cap) :
    MeasurableIn 0 (cap : ℝ) fun z => (size z : ℝ) :=
  ⟨Measurable.comp (g := fun n : Nat => (n : ℝ)) (fun _ _ => trivial) measurable,
    fun _ => natCast_nonneg, fun z => natCast_le.2 (capped z)⟩

/-- The expected total of a cluster is its expected size times the size-biased mean. -/
theorem SizeBiased.expect_mul (h : SizeBiased Pr X size P) (hX : Measurable X)
    (bounded : BoundedMeasurable fun z => (size z : ℝ)) (hf : BoundedMeasurable f) :
    expect Pr (fun ω => size (X ω) * f (X ω)) = expect Pr (fun ω => size (X ω)) * expect P f :=
  expect_mul_comp (bounded.comp hX) hX h hf

/-- So the size-biased mean is the expected total over the expected size. -/
theorem SizeBiased.expect_eq (h : SizeBiased Pr X size P) (hX : Measurable X)
    (bounded : BoundedMeasurable fun z => (size z : ℝ)) (hf : BoundedMeasurable f)
    (pos : 0 < expect Pr fun ω => size (X ω)) :
    expect P f = expect Pr (fun ω => size (X ω) * f (X ω)) / expect Pr fun ω => size (X ω) := by
  algebra [h.expect_mul hX bounded hf, ne_of_gt pos]

/-- Each cluster of an IID sample has the size-biased law of their common law. -/
theorem IID.sizeBiased {m : Nat} {S : Fin m → Ω → Z} (hS : IID Pr S Q)
    (bounded : BoundedMeasurable fun z => (size z : ℝ)) (h : SizeBiased Q id size P) (i : Fin m) :
    SizeBiased Pr (S i) size P := fun A hA => by
  rw [hS.expect_comp i (bounded.mul (.indicator hA)), hS.expect_comp i bounded]
  exact h A hA

/-- Unless the expected size is zero, there is a size-biased law. -/
theorem exists_sizeBiased (bounded : BoundedMeasurable fun z => (size z : ℝ))
    (pos : 0 < expect Q fun z => size z) : ∃ P, SizeBiased Q id size P := by
  let mass (A : Z → Prop) : ℝ := expect Q fun z => size z * indicator (A z)
  have within {A : Z → Prop} (hA : MeasurableSet A) := bounded.mul (.indicator hA)
  have nonneg {A : Z → Prop} (hA : MeasurableSet A) : 0 ≤ mass A :=
    expect_nonneg Q (within hA) fun z =>
      mul_nonneg natCast_nonneg ((MeasurableIn.indicator hA).lower z)
  have total : mass (fun _ => True) = expect Q fun z => size z :=
    expect_congr Q fun _ => by grind only [indicator]
  have additive {A B : Z → Prop} (hA : MeasurableSet A) (hB : MeasurableSet B)
      (disjoint : ∀ z, A z → ¬B z) : mass (fun z => A z ∨ B z) = mass A + mass B := by
    rw [← expect_add Q (within hA) (within hB)]
    exact expect_congr Q fun z => by grind only [indicator, disjoint z]
  generalize hc : (expect Q fun z => size z) = c at pos total
  let P : Probability ℝ Z := {
    toFun A := mass A / c
    nonneg hA := div_nonneg (nonneg hA) pos
    univ := by algebra [total, ne_of_gt pos]
    union hA hB disjoint := by algebra [additive hA hB disjoint] }
  refine ⟨P, fun A _ => ?_⟩
  show mass A = (expect Q fun z => size z) * (mass A / c)
  algebra [hc, ne_of_gt pos]

end RiskProof
