import Formal.Probability.Lottery

/-!
# Ville's inequality for a tree of draws

A walk goes down a tree: at the node `s` it draws the next node from the lottery `step s`. A node
may record all that went before, so the draws may depend on each other in any way. If a nonnegative
wealth does not grow on average at any step, the chance that it ever reaches one is at most what it
starts at (`Lottery.avg_path_exists_one_le`).

## References

* J. Ville, *Étude critique de la notion de collectif*, 1939.
-/

namespace RiskProof.Lottery

universe u

variable {ℝ : Type} [RealField ℝ] {σ : Type u} {step : σ → Lottery ℝ σ}

/-- The nodes that a walk of `n` steps from `s` visits, in order. -/
def path (step : σ → Lottery ℝ σ) : Nat → σ → Lottery ℝ (List σ)
  | 0, s => .pure [s]
  | n + 1, s => (step s).bind fun next => (path step n next).bind fun rest => .pure (s :: rest)

/-- A walk that starts in `A` is sure to visit it. -/
theorem avg_path_exists_of_start {A : σ → Prop} {s : σ} (start : A s) (n : Nat) :
    𝔼 p ~ path step n s, indicator (∃ x ∈ p, A x) = 1 := by
  cases n <;> simp [path, avg, avg_bind, avg_const, indicator, start]

/-- A walk that starts outside `A` visits it only if the rest of the walk does. -/
theorem avg_path_exists_succ {A : σ → Prop} {s : σ} (outside : ¬A s) (n : Nat) :
    𝔼 p ~ path step (n + 1) s, indicator (∃ x ∈ p, A x) =
      𝔼 next ~ step s, 𝔼 p ~ path step n next, indicator (∃ x ∈ p, A x) := by
  simp only [path, avg, avg_bind, List.mem_cons, exists_eq_or_imp, outside, false_or]

/-- **Ville's inequality** for a tree of draws. -/
theorem avg_path_exists_one_le {wealth : σ → ℝ} (nonneg : ∀ s, 0 ≤ wealth s)
    (fair : ∀ s, 𝔼 next ~ step s, wealth next ≤ wealth s) (n : Nat) (s : σ) :
    𝔼 p ~ path step n s, indicator (∃ x ∈ p, 1 ≤ wealth x) ≤ wealth s := by
  induction n generalizing s with
  | zero =>
    simp only [path, avg, List.mem_singleton, exists_eq_left, indicator]
    algebra [nonneg s]
  | succ n ih =>
    by_cases rich : 1 ≤ wealth s
    · rwa [avg_path_exists_of_start (A := (1 ≤ wealth ·)) rich]
    · rw [avg_path_exists_succ (A := (1 ≤ wealth ·)) rich]
      exact le_trans ((step s).avg_mono ih) (fair s)

end RiskProof.Lottery
