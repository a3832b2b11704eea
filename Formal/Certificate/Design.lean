import Formal.Certificate.Tests.Limit

/-!
# Designs

What every kind of certificate fixes before the sample is seen, and the two tests that every kind
uses. A kind picks the statistics and draws claims from their limits. The sampling picks the test.
`Formal.Certificate.Evidence` proves that a confirmed limit holds.
-/

namespace RiskProof

open Decimal

/-- How the examples are drawn. -/
inductive Sampling
  /-- A fixed number of independent draws from one law. -/
  | independent

/-- How the sample is drawn, and how often a guarantee may fail. -/
structure Design where
  /-- How the examples are drawn. -/
  sampling : Sampling
  /-- The sample size `m`. -/
  examples : Nat
  /-- The failure probability `δ`. -/
  delta : Decimal

/-- How far below one a limit must be, unless it is one. See `IID.atLeast_lt_pValue`. -/
def margin : Decimal := 1e-30

namespace Design

variable (d : Design)

/-- `m ≥ 1` and `0 < δ < 1`. -/
def valid : Bool := 0 < d.examples && !(d.delta ≤? 0) && !(1 ≤? d.delta)

/-- Whether `exp (-level)` is at most one of so many equal shares of `δ`. -/
def affords (shares : Nat) (level : Decimal) : Bool :=
  0 < shares && shares ≤? expDown 160 level * d.delta

/-- Whether a statistic with this summary has this upper limit, at the level `exp (-level)`. -/
def confirms (level : Decimal) (summary : Summary) (limit : Limit) : Bool :=
  1 ≤? limit.bound || limit.bound + margin ≤? 1 && match d.sampling with
    | .independent => limit.test.passes level d.examples limit.bound summary

end Design

/-- A long list can be checked in parts, each as a theorem of its own. -/
theorem all_of_parts {α : Type} {test : α → Bool} {parts : List (List α)}
    (each : parts.foldr (fun part rest => part.all test = true ∧ rest) True) :
    parts.flatten.all test := by
  induction parts with
  | nil => rfl
  | cons part parts ih => rw [List.flatten_cons, List.all_append, each.1, ih each.2]; rfl

end RiskProof
