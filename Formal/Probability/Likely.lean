import Formal.Probability.Independence
import Formal.Real.Power

/-!
# Claims that are likely together

The union bound for `Probability.AtLeast`: the chances of failure add. Also Markov's inequality for
a product over an IID sample, from which the tail bounds start.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
  {A B : Ω → Prop} {α β : ℝ}

/-- Countable additivity, in the form that the probabilities of shrinking events keep their lower
bounds in the limit. Every probability measure has it. -/
def Probability.CountablyAdditive (Pr : Probability ℝ Ω) : Prop :=
  ∀ (A : Nat → Ω → Prop) (p : ℝ), (∀ n, MeasurableSet (A n)) → (∀ n ω, A (n + 1) ω → A n ω) →
    (∀ n, p ≤ Pr (A n)) → p ≤ Pr fun ω => ∀ n, A n ω

/-- An event under a condition that does not depend on the outcome. -/
theorem MeasurableSet.const_imp {p : Prop} (hA : p → MeasurableSet A) :
    MeasurableSet fun ω => p → A ω :=
  (Classical.em p).elim (fun h => (hA h).congr (by simp [h])) fun h =>
    (MeasurableSet.const True).congr (by simp [h])

/-- A set of reals that is closed downwards is a ray, and so is measurable. -/
theorem MeasurableSet.of_downward {C : ℝ → Prop} (down : ∀ x y, x ≤ y → C y → C x) {b : ℝ}
    (bounded : ∀ x, C x → x ≤ b) : MeasurableSet C := by
  by_cases nonempty : ∃ x, C x
  case neg => exact (MeasurableSet.const False).congr (by grind only)
  refine ((MeasurableSet.lt .id (.const (sSup C))).or
    ((MeasurableSet.le .id (.const (sSup C))).and (.const (C (sSup C))))).congr fun x =>
      ⟨?_, fun h => ?_⟩
  · rintro (lt | ⟨le, top⟩)
    · exact Classical.byContradiction fun out => Std.not_le.2 lt <| sSup_le nonempty fun y hy =>
        Std.le_of_not_ge fun le => out (down x y le hy)
    · exact down _ _ le top
  · have le : x ≤ sSup C := le_sSup ⟨b, bounded⟩ h
    exact (Std.le_iff_lt_or_eq.1 le).imp_right fun eq : x = sSup C => ⟨le, eq ▸ h⟩

namespace Probability.AtLeast

/-- A likely claim is likely at every lower level. -/
theorem of_le (hA : Pr.AtLeast (1 - α) A) (h : α ≤ β) : Pr.AtLeast (1 - β) A :=
  hA.imp fun _ ⟨measurable, likely, holds⟩ => ⟨measurable, by grind, holds⟩

/-- A claim is likely if it holds outside an unlikely event. -/
theorem of_compl (hB : MeasurableSet B) (rare : Pr B ≤ α) (h : ∀ ω, ¬B ω → A ω) :
    Pr.AtLeast (1 - α) A :=
  ⟨_, hB.not, by rw [Pr.compl hB]; grind, h⟩

/-- A claim that always holds is likely. -/
theorem of_forall (hα : 0 ≤ α) (h : ∀ ω, A ω) : Pr.AtLeast (1 - α) A :=
  ⟨_, .const True, by rw [Pr.univ]; grind, fun ω _ => h ω⟩

/-- A likely claim that is an event has that probability. -/
theorem le_prob {p : ℝ} (h : Pr.AtLeast p A) (hA : MeasurableSet A) : p ≤ Pr A :=
  let ⟨_, measurable, likely, holds⟩ := h
  le_trans likely (Pr.mono measurable hA holds)

/-- The **union bound** for two claims. -/
theorem and : Pr.AtLeast (1 - α) A → Pr.AtLeast (1 - β) B →
    Pr.AtLeast (1 - (α + β)) fun ω => A ω ∧ B ω
  | ⟨G, hG, likelyG, holdsG⟩, ⟨G', hG', likelyG', holdsG'⟩ =>
    of_compl (hG.not.or hG'.not)
      (le_trans (Pr.union_le hG.not hG'.not) (by rw [Pr.compl hG, Pr.compl hG']; grind))
      fun ω _ => ⟨holdsG ω (by grind), holdsG' ω (by grind)⟩

/-- The **union bound** with weights: each claim has a chance of failure of its own. -/
theorem forall_mem_sum {ι : Type v} {l : List ι} {A : ι → Ω → Prop} {α : ι → ℝ}
    (h : ∀ i ∈ l, Pr.AtLeast (1 - α i) (A i)) :
    Pr.AtLeast (1 - (l.map α).sum) fun ω => ∀ i ∈ l, A i ω := by
  induction l with
  | nil => exact of_forall (le_refl _) (by simp)
  | cons i l ih =>
    rw [List.forall_mem_cons] at h
    exact (h.1.and (ih h.2)).mono fun _ => by simp

/-- The **union bound** for at most `K` claims. -/
theorem forall_mem {ι : Type v} {l : List ι} {A : ι → Ω → Prop} {K : Nat} (hK : l.length ≤ K)
    (hα : 0 ≤ α) (h : ∀ i ∈ l, Pr.AtLeast (1 - α) (A i)) :
    Pr.AtLeast (1 - K * α) fun ω => ∀ i ∈ l, A i ω := by
  have total (l : List ι) : (l.map fun _ => α).sum = l.length * α := by
    induction l with
    | nil => rw [List.length_nil, natCast_zero, zero_mul]; rfl
    | cons i l ih => rw [List.map_cons, List.sum_cons, ih, List.length_cons, natCast_succ]; grind
  exact (forall_mem_sum h).of_le (total l ▸ mul_le_mul_of_nonneg_right (natCast_le.2 hK) hα)

end Probability.AtLeast

variable {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
  {f : Z → ℝ}

/-- The expectation of a product over an IID sample is a power. -/
theorem IID.expect_prod_eq_pow (hS : IID Pr S P) (hf : BoundedMeasurable f) :
    expect Pr (fun ω => ∏ i, f (S i ω)) = expect P f ^ m := by
  simp only [hS.independent.expect_prod_comp fun _ => hf, hS.expect_comp _ hf, prod_const]

/-- **Markov's inequality** for a product over an IID sample. -/
theorem IID.mul_prob_le_pow (hS : IID Pr S P) (hf : BoundedMeasurable f) (nonneg : ∀ z, 0 ≤ f z)
    (hA : MeasurableSet A) {t : ℝ} (large : ∀ ω, A ω → t ≤ ∏ i, f (S i ω)) :
    t * Pr A ≤ expect P f ^ m :=
  hS.expect_prod_eq_pow hf ▸ mul_prob_le_expect Pr (.prod fun i => hf.comp (hS.measurable i)) hA
    (fun _ => prod_nonneg fun _ => nonneg _) large

/-- One minus a `[0, 1]`-valued function is another. -/
theorem MeasurableIn.one_sub (hf : MeasurableIn 0 1 f) : MeasurableIn 0 1 fun z => 1 - f z :=
  ⟨hf.measurable.const_sub 1, fun z => by grind [hf.upper z], fun z => by grind [hf.lower z]⟩

/-- The expectation of a mean is the mean of the expectations. -/
theorem expect_mean {n : Nat} {f : Fin n → Z → ℝ} (hf : ∀ i, BoundedMeasurable (f i)) :
    expect P (fun z => mean fun i => f i z) = mean fun i => expect P (f i) := by
  simp only [mean, div_eq_mul_inv, mul_comm _ (n : ℝ)⁻¹, expect_const_mul P _ (.sum hf)]
  congr 1
  induction n with
  | zero => exact expect_const P 0
  | succ n ih =>
    simpa only [one_mul, sum, ih fun i => hf i.succ] using
      expect_mul_add P 1 (hf 0) (.sum fun i : Fin n => hf i.succ)

/-- The expectation of `1 - c f`. -/
theorem expect_one_sub_mul (c : ℝ) (hf : BoundedMeasurable f) :
    expect P (fun z => 1 - c * f z) = 1 - c * expect P f := by
  rw [expect_congr P (g := fun z => -c * f z + 1) (by grind), expect_affine P _ _ hf]
  grind

/-- The expectation of `1 - f`. -/
theorem expect_one_sub (hf : BoundedMeasurable f) :
    expect P (fun z => 1 - f z) = 1 - expect P f := by
  simpa only [one_mul] using expect_one_sub_mul (P := P) 1 hf

/-- The sum of `1 - g i`. -/
theorem sum_one_sub (g : Fin m → ℝ) : ∑ i, (1 - g i) = m - ∑ i, g i := by
  have := sum_add (f := fun i => 1 - g i) (g := g)
  simp only [show ∀ x : ℝ, 1 - x + x = 1 by grind, sum_const] at this
  grind

/-- The mean of `1 - g i`. -/
theorem mean_one_sub (hm : 0 < m) (g : Fin m → ℝ) : (mean fun i => 1 - g i) = 1 - mean g := by
  have : (0 : ℝ) < m := natCast_pos hm
  rw [mean, mean, sum_one_sub]
  grind

/-- The mean of numbers in `[0, 1]` is in `[0, 1]`. -/
theorem MeasurableIn.mean_mem (hf : MeasurableIn 0 1 f) (hm : 0 < m) (s : Fin m → Z) :
    (0 ≤ mean fun i => f (s i)) ∧ (mean fun i => f (s i)) ≤ 1 := by
  have nonneg {g : Z → ℝ} (hg : MeasurableIn 0 1 g) : 0 ≤ mean fun i => g (s i) :=
    div_nonneg (sum_nonneg fun _ => hg.lower _) (natCast_pos hm)
  exact ⟨nonneg hf, by have := nonneg hf.one_sub; rw [mean_one_sub hm] at this; grind⟩

end RiskProof
