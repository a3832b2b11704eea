import Formal.Certificate.Requirements.Checker

/-!
# Holm's procedure on candidates

A pass is right if it was tested with a share of `δ` for each candidate that is unfit. The first
round has a share for every candidate. Those that pass in it are fit, so the next round has enough
shares without theirs, and so on.

## References

* S. Holm, *A simple sequentially rejective multiple test procedure*, 1979.
-/

namespace RiskProof.Requirements

universe w

variable {ι : Type w} {c : Certificate} {H : List ι} {listed : Nat → ι} {fit : ι → Prop}
  [DecidablePred fit]

/-- Different listed candidates stand for different members of `H`. -/
def Certificate.Lists (c : Certificate) (H : List ι) (listed : Nat → ι) : Prop :=
  ∀ i < c.candidates.length, listed i ∈ H ∧ ∀ k < c.candidates.length, listed i = listed k → i = k

/-- If the listed candidates that pass some test are fit, at least as many members of `H` are. -/
theorem countP_le_countP_fit {test : Candidate → Bool} (lists : c.Lists H listed)
    (right : ∀ i (_ : i < c.candidates.length), test c.candidates[i] → fit (listed i)) :
    c.candidates.countP test ≤ H.countP (fit ·) := by
  let places := (List.finRange c.candidates.length).filter fun i => test c.candidates[i]
  have different : (places.map fun i => listed i.val).Nodup :=
    List.pairwise_map.2 <| ((List.nodup_finRange _).filter _).imp fun {i k} ne same =>
      ne (Fin.ext ((lists i i.isLt).2 k k.isLt same))
  have among : (places.map fun i => listed i.val) ⊆ H.filter (fit ·) :=
    List.forall_mem_map.2 fun i mem => List.mem_filter.2
      ⟨(lists i i.isLt).1, decide_eq_true (right i i.isLt (List.mem_filter.1 mem).2)⟩
  have all : (List.finRange c.candidates.length).map (c.candidates[·]) = c.candidates :=
    List.ext_getElem (by simp) (by simp)
  calc c.candidates.countP test
      = places.length := by
        rw [← List.countP_eq_length_filter]
        exact (congrArg _ all.symm).trans List.countP_map
    _ ≤ H.countP (fit ·) := by
        simpa only [List.length_map, List.countP_eq_length_filter] using
          different.length_le_of_subset among

/-- **Holm's procedure**. If every pass that has a share for each unfit candidate is right, and each
round leaves out only those that passed before it, then every pass is right. -/
theorem fit_of_holm (lists : c.Lists H listed) (few : H.length ≤ c.tried)
    (rounds : ∀ x ∈ c.candidates,
      c.tried ≤ x.shares + c.candidates.countP (·.passedBefore x.shares))
    (right : ∀ i (_ : i < c.candidates.length), c.candidates[i].verdict = .passed →
      H.countP (¬fit ·) ≤ c.candidates[i].shares → fit (listed i))
    (i : Nat) (hi : i < c.candidates.length) (passed : c.candidates[i].verdict = .passed) :
    fit (listed i) := by
  refine right i hi passed (Nat.le_of_not_lt fun short => ?_)
  have earlier : c.candidates.countP (·.passedBefore c.candidates[i].shares) ≤ H.countP (fit ·) :=
    countP_le_countP_fit lists fun k hk before => by
      have ⟨won, _⟩ : c.candidates[k].verdict = .passed ∧
          c.candidates[i].shares < c.candidates[k].shares := by
        simpa [Candidate.passedBefore] using before
      exact fit_of_holm lists few rounds right k hk won
  have round := rounds _ (List.getElem_mem hi)
  have parts := List.length_eq_countP_add_countP (l := H) (fit ·)
  simp only [decide_eq_true_eq] at parts
  omega
termination_by H.countP (¬fit ·) - c.candidates[i].shares
decreasing_by omega

end RiskProof.Requirements
