import Formal.Learning.Infinite.VC
import Formal.Tactic.Elementary

/-!
# The `numeric` tactic

`numeric` proves an inequality between two closed real expressions, such as
`radius 10000 100 0.05 ≤ 0.0204`. It encloses each side in an interval, rule by rule, and has the
kernel compare the intervals.
-/

namespace RiskProof

namespace Numeric

/-- Reduce an inequality to Boolean tests on intervals, or fail. -/
scoped macro "enclose" : tactic => `(tactic| with_reducible
  ((first | apply Encloses.le | apply Encloses.lt)
   repeat' first
    | exact Encloses.ofNat _ | exact Encloses.ofScientific _ _ _
    | exact Encloses.natCast _ | exact Encloses.intCast _
    | apply Encloses.add | apply Encloses.sub | apply Encloses.neg
    | apply Encloses.mul | apply Encloses.div | apply Encloses.inv | apply Encloses.pow
    | apply Encloses.min | apply Encloses.max | apply Encloses.abs
    | apply Encloses.log | apply Encloses.exp | apply Encloses.sqrt
   all_goals show _ = true))

end Numeric

/-- Prove `a ≤ b` or `a < b`, where both sides are made of numerals, casts, field operations,
natural powers, `min`, `max`, `|·|`, `exp`, `log`, `sqrt`, `radius`, `vcRadius` and `kl`.
`numeric [f, h]` first unfolds the definition `f` and rewrites with `h`.

The arithmetic is exact, but `exp`, `log` and `sqrt` are known to about six significant digits.
The arguments of `log` and `sqrt` must be positive, and divisors must not be zero. The cost of
`exp x` grows with `|x|`: beyond a few thousand, bound the argument first by `exp_le_exp`. -/
scoped syntax "numeric" (" [" term,* "]")? : tactic

open Numeric in
macro_rules
  | `(tactic| numeric) => `(tactic| numeric [])
  | `(tactic| numeric [$facts,*]) => `(tactic|
    (simp -failIfUnchanged only [radius, vcRadius, kl, $[$facts:term],*]
     first
      | done
      | fail_if_success fail_if_success enclose
      | fail "numeric: expected `≤` or `<` between real expressions with no variables. \
          To unfold a definition or use an equation, write `numeric [name]`."
     first
      | done
      | enclose; all_goals decide +kernel
      | fail "numeric: the inequality is false, or its sides are too close to tell apart, or it \
          divides by zero or takes `log` or `sqrt` of a number that is not positive."))

end RiskProof
