import Formal.Real.Model
import Formal.Probability.Finite
import Formal.Learning.ERM
import Formal.Tactic.Numeric

/-!
# A worked instance

The hypotheses of `erm_classification` can all hold, and its conclusion then has content. Over the
constructed reals, a bit is labelled with itself three times in four. Given 1000 examples, exact ERM
prefers "copy the bit" to "flip the bit" with probability at least 95%.
-/

namespace RiskProof.Example

/-- Four equally likely labelled bits, of which the last is mislabelled. -/
noncomputable def law : Probability CauchyReal (Bool × Bool) :=
  .finite (.uniform (n := 4) (by decide))
    fun | 0 => (false, false) | 1 => (true, true) | 2 => (true, true) | 3 => (false, true)

/-- Flip the bit, or copy it. The worse rule comes first, so it wins ties. -/
def rules : List (Bool → Bool) := [not, id]

/-- There is a rule to select. -/
theorem rules_ne_nil : rules ≠ [] := List.cons_ne_nil _ _

/-- The error of a rule, as a sum over the four equally likely examples. -/
theorem trueError_law (h : Bool → Bool) : trueError law h =
    1 / 4 * indicator (h false ≠ false) + (1 / 4 * indicator (h true ≠ true) +
      (1 / 4 * indicator (h true ≠ true) + (1 / 4 * indicator (h false ≠ true) + 0))) := rfl

/-- Copying the input is wrong a quarter of the time. -/
theorem trueError_id : trueError law id = 1 / 4 := by grind [trueError_law, indicator]

/-- Negating the input is wrong three quarters of the time. -/
theorem trueError_not : trueError law not = 3 / 4 := by grind [trueError_law, indicator]

/-- A thousand examples pin two risks down to a fifth, with 95% confidence. -/
theorem radius_le {ℝ : Type} [RealField ℝ] : radius 1000 2 (1 / 20 : ℝ) ≤ 1 / 5 := by numeric

/-- ERM finds the better rule with probability at least 95%. -/
theorem erm_selects_id : ∃ Pr : Probability CauchyReal (Fin 1000 → Bool × Bool),
    IID Pr (fun i s => s i) law ∧
    Pr.AtLeast (1 - 1 / 20) fun s =>
      select (sampleError s) (0 : CauchyReal) rules rules_ne_nil = id := by
  have finite : FinitelySupported law := finitelySupported_finite ..
  obtain ⟨Pr, iid⟩ := finite.exists_iid 1000
  refine ⟨Pr, iid, (erm_classification_exact iid rules_ne_nil (fun _ _ _ _ => trivial) (by decide)
    (by grind) (by grind)).mono fun s excess => ?_⟩
  have best : minOver (trueError law) rules rules_ne_nil ≤ 1 / 4 :=
    trueError_id ▸ minOver_le (by simp [rules])
  have small : radius 1000 rules.length (1 / 20 : CauchyReal) ≤ 1 / 5 := radius_le
  obtain flip | copy := List.mem_cons.1
    (select_mem (score := sampleError s) (hH := rules_ne_nil) (le_refl (0 : CauchyReal)))
  · rw [flip, trueError_not] at excess
    grind
  · exact List.mem_singleton.1 copy

end RiskProof.Example
