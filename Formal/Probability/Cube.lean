import Formal.Real.Vector
import Formal.Probability.Borel

/-!
# Measurability of vectors and signs

The cube is a measurable set, inner products are measurable, and a union over all sign patterns is
finite, hence measurable.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {d : Nat}

/-- A union over all sign patterns is measurable. -/
theorem MeasurableSet.exists_signs {A : (Fin d → Bool) → Ω → Prop} (hA : ∀ s, MeasurableSet (A s)) :
    MeasurableSet fun ω => ∃ s, A s ω := by
  induction d with
  | zero =>
    exact (hA Fin.elim0).congr fun ω =>
      ⟨fun h => ⟨_, h⟩, fun ⟨s, h⟩ => (funext (·.elim0) : s = Fin.elim0) ▸ h⟩
  | succ d ih =>
    refine (MeasurableSet.exists_mem (l := [false, true]) fun b _ =>
      ih fun s => hA (vecCons b s)).congr fun ω => ⟨fun ⟨_, _, _, h⟩ => ⟨_, h⟩, fun ⟨s, h⟩ => ?_⟩
    exact ⟨s 0, by cases s 0 <;> simp, _, (vecCons_head_tail s).symm ▸ h⟩

/-- An event can be checked for measurability one value of a finite label at a time. -/
theorem MeasurableSet.of_fin {k : Nat} {y : Ω → Fin k} {A : Fin k → Ω → Prop} (hy : Measurable y)
    (hA : ∀ i, MeasurableSet (A i)) : MeasurableSet fun ω => A (y ω) ω :=
  (MeasurableSet.forall_fin fun i => (MeasurableSet.eq hy (.const i)).not.or (hA i)).congr
    fun ω => ⟨fun h => (h (y ω)).resolve_left (· rfl), by grind⟩

/-- An event can be checked for measurability one value of a sign at a time. -/
theorem MeasurableSet.of_bool {y : Ω → Bool} {A : Bool → Ω → Prop} (hy : Measurable y)
    (hA : ∀ b, MeasurableSet (A b)) : MeasurableSet fun ω => A (y ω) ω :=
  have positive := MeasurableSet.eq hy (.const true)
  ((positive.and (hA true)).or (positive.not.and (hA false))).congr
    fun ω => by cases y ω <;> simp

/-- The cube is measurable. -/
theorem MeasurableSet.onCube {x : Ω → Fin d → ℝ} (hx : Measurable x) :
    MeasurableSet fun ω => OnCube (x ω) :=
  .forall_fin fun j =>
    have size := ((Measurable.eval j).comp hx).abs
    ((MeasurableSet.le size (.const 1)).and (.le (.const 1) size)).congr (by grind [abs])

/-- An inner product with a fixed vector is measurable. -/
theorem Measurable.dot (v : Fin d → ℝ) {x : Ω → Fin d → ℝ} (hx : Measurable x) :
    Measurable fun ω => dot v (x ω) :=
  .sum fun j => (Measurable.const (v j)).mul ((Measurable.eval j).comp hx)

end RiskProof
