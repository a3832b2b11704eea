import Formal.Real.Sum
import Formal.Probability.Basic

/-!
# Claims that are likely together

Every confidence statement of the library has the form `Pr.AtLeast (1 - α) claim`. These lemmas
combine such statements by the union bound, under which the chances of failure add. They spare the
user from proving that the claims themselves are measurable.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
  {A B : Ω → Prop} {α β : ℝ}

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
    Pr.AtLeast (1 - K * α) fun ω => ∀ i ∈ l, A i ω :=
  (forall_mem_sum h).of_le <| by
    rw [sum_map_eq_sum, sum_const]
    exact mul_le_mul_of_nonneg_right (natCast_le.2 hK) hα

/-- The union bound over all but one of at most `K + 1` claims. -/
theorem forall_mem_ne {ι : Type v} {l : List ι} {A : ι → Ω → Prop} {K : Nat} {j : ι} (hj : j ∈ l)
    (hK : l.length ≤ K + 1) (hα : 0 ≤ α) (h : ∀ i ∈ l, Pr.AtLeast (1 - α) (A i)) :
    Pr.AtLeast (1 - K * α) fun ω => ∀ i ∈ l, i ≠ j → A i ω := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem hj
  exact (forall_mem (l := before ++ after) (by grind) hα fun i hi => h i (by grind)).mono
    fun ω all i hi ne => all i (by grind)

end Probability.AtLeast

/-- Under countable additivity, events that shrink with a margin `γ` keep their lower bound as the
margin vanishes. -/
theorem Probability.CountablyAdditive.le_prob_forall_pos (additive : Pr.CountablyAdditive)
    {A : ℝ → Ω → Prop} {p : ℝ} (event : ∀ γ, MeasurableSet (A γ))
    (mono : ∀ {γ γ'}, γ ≤ γ' → ∀ ω, A γ ω → A γ' ω) (likely : ∀ γ, 0 < γ → p ≤ Pr (A γ)) :
    p ≤ Pr fun ω => ∀ γ, 0 < γ → A γ ω := by
  have two_pow (n : Nat) : (0 : ℝ) < 2 ^ n := pow_pos (by algebra) n
  have pos (n : Nat) : (0 : ℝ) < 1 / 2 ^ n := div_pos (by algebra) (two_pow n)
  have halves (n : Nat) : (1 / 2 ^ (n + 1) : ℝ) ≤ 1 / 2 ^ n :=
    div_le_div_of_le_left (by algebra) (two_pow n) (by rw [pow_succ]; algebra [two_pow n])
  calc p ≤ Pr fun ω => ∀ n : Nat, A (1 / 2 ^ n) ω :=
        additive _ p (fun _ => event _) (fun n => mono (halves n)) fun n => likely _ (pos n)
    _ = Pr fun ω => ∀ γ, 0 < γ → A γ ω := Pr.congr fun ω =>
        ⟨fun all γ hγ => (exists_div_two_pow_lt 1 hγ).elim fun n hn => mono (le_of_lt hn) ω (all n),
          fun all n => all _ (pos n)⟩

end RiskProof
