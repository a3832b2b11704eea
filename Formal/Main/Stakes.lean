import Formal.Concentration.Stakes

/-!
# Fixed stakes

The bounds behind groups, clusters and looking again. The notation is that of `Formal.Main`, and
`Formal.Main.Questions` has worked instances.
-/

namespace RiskProof.Main

universe u

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {X : Fin m → Ω → ℝ} {α γ μ : ℝ}

/-! ## Fixed stakes -/

/-- The wealth of a gambler who stakes the fraction `s i` on the `i`-th value being below `u`. -/
theorem stakedWealth_characterization (s x : Fin m → ℝ) (u : ℝ) :
    stakedWealth s x u = ∏ i, (1 - s i / (1 - u) * (x i - u)) := rfl

/-- The **weighted bound**. For independent variables in `[0, 1]` of any laws, every `u` at which
the wealth reaches `1 / α` is above the mean `μ` that weighs each variable by its stake. -/
theorem weighted_upper_limit {s : Fin m → ℝ} (independent : Independent Pr X)
    (unit : ∀ i, MeasurableIn 0 1 (X i)) (stakes : ∀ i, 0 ≤ s i ∧ s i < 1)
    (mean : (∑ i, s i) * μ = ∑ i, s i * expect Pr (X i)) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ 1 - γ → 1 ≤ α * stakedWealth s (X · ω) u → μ < u :=
  (independent.atLeast_stakedWealth_lt unit stakes (le_of_eq mean) hα hγ).mono
    fun _ good u room rich => Std.not_le.1 fun low => Std.not_le.2 (good u low room) rich

/-- **Ville's inequality**: a product of independent nonnegative factors, whose means are at most
one, ever reaches `1 / α` with probability at most `α`. -/
theorem ville {top : ℝ} (independent : Independent Pr X) (bounded : ∀ i, MeasurableIn 0 top (X i))
    (fair : ∀ i, expect Pr (X i) ≤ 1) (hα : 0 ≤ α) :
    Pr (fun ω => ∃ t : Nat, 1 ≤ α * ∏ i, if i.val < t then X i ω else 1) ≤ α :=
  independent.prob_exists_one_le bounded fair hα

/-- A **confidence sequence**: on one event, for every `t`, every `u` at which a constant stake on
the first `t` values wins `1 / α` is above their mean. A difference `D` counts as `(1 + D) / 2`. -/
theorem confidence_sequence {s : ℝ} (independent : Independent Pr X)
    (unit : ∀ i, MeasurableIn 0 1 (X i)) (hs₀ : 0 ≤ s) (hs₁ : s < 1)
    (mean : ∀ i, expect Pr (X i) = μ) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ (t : Nat) u, u ≤ 1 - γ →
      1 ≤ α * stakedWealth (fun i => if i.val < t then s else 0) (X · ω) u → μ < u :=
  (independent.atLeast_forall_stakedWealth_lt unit ⟨hs₀, hs₁⟩ (fun i => le_of_eq (mean i).symm)
    hα hγ).mono fun _ good t u room rich =>
      Std.not_le.1 fun low => Std.not_le.2 (good t u low room) rich

end RiskProof.Main
