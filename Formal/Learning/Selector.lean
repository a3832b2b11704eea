/-!
# The finite-list selector

The executable definition of empirical risk minimization with a tolerance. It runs on any scores
that can be added and compared, such as `Nat` or `Rat`. `Formal.Learning.SelectorLemmas` proves its
properties.
-/

namespace RiskProof

universe u v

variable {ι : Type u} {α : Type v} [LE α] [DecidableLE α]

/-- The least value of `score` on a nonempty list. -/
def minOver (score : ι → α) (H : List ι) (hH : H ≠ []) : α := score (H.minOn score hH)

/-- The first entry of `H` whose score is within `η` of the minimum. For `η ≥ 0` there always is
one, so the default is never used. -/
def select [Add α] (score : ι → α) (η : α) (H : List ι) (hH : H ≠ []) : ι :=
  let cutoff := minOver score H hH + η
  (H.find? fun h => score h ≤ cutoff).getD (H.head hH)

end RiskProof
