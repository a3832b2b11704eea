/-!
# The `algebra` tactic

`grind` reads every hypothesis in sight, which is slow in a long proof and hides what a step rests
on. `algebra [h₁, h₂]` proves the goal from the facts listed and no others, by the laws of an
ordered field. It stands where Mathlib has `ring`, `field_simp` or `linarith only [h₁, h₂]`.
-/

namespace RiskProof

/-- Prove the goal from the listed facts alone, by field identities and linear arithmetic. -/
scoped syntax "algebra" (" [" term,* "]")? : tactic

macro_rules
  | `(tactic| algebra) => `(tactic| ((repeat clear ‹(_ : Prop)›); intros; grind only))
  | `(tactic| algebra [$fact]) => `(tactic| (have fact := $fact; revert fact; algebra))
  | `(tactic| algebra [$fact, $rest,*]) =>
    `(tactic| (have fact := $fact; revert fact; algebra [$rest,*]))

end RiskProof
