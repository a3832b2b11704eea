import Formal.Certificate.Thresholds.Sound

/-!
# A worked certificate of thresholds

An example is a score with a label. Twenty positive examples score 2, and twenty negative ones score
0. The checker accepts that the thresholds 1 and 2 have a precision and a recall of at least 0.8.
-/

namespace RiskProof.Thresholds.Example

/-- The sample. -/
def sample (i : Fin 40) : Nat × Bool := if i.val < 20 then (2, true) else (0, false)

/-- The threshold `t` flags just the positive examples. -/
def perfect (t : Nat) : Cut := ⟨t, 20, 0, 0, 20⟩

/-- Precision has two anchors, and its run starts at the stricter. Recall needs only one. -/
def certificate : Certificate where
  delta := 0.05
  tried := 1
  top := 2
  requirements := [⟨.precision, 0.8, [⟨2, 1⟩, ⟨1, 1⟩]⟩, ⟨.recall, 0.8, [⟨0, 1⟩]⟩]
  candidates := [⟨some 1, [⟨1, 2, [[⟨perfect 1, perfect 2⟩], [⟨⟨0, 20, 20, 0, 0⟩, perfect 2⟩]]⟩]⟩]

/-- The checker accepts it. -/
theorem certificate_accepted : check certificate ⟨4⟩ := by decide +kernel

/-- The count of a decidable event can be computed. -/
private theorem count_eq_countP {Z : Type} {m : Nat} (A : Z → Prop) [DecidablePred A]
    (s : Fin m → Z) : count A s = (List.ofFn s).countP (A ·) := by
  induction m with
  | zero => rfl
  | succ m ih => rw [count, ih, List.ofFn_succ, List.countP_cons]; grind

/-- The sample has its counts. -/
theorem certificate_counts : certificate.Counts [Prod.fst] Prod.snd sample fun _ => Prod.fst := by
  simp only [Certificate.Counts, Stretch.Counts, Cut.Counts, count_eq_countP, List.mem_singleton,
    true_and]
  decide +kernel

end RiskProof.Thresholds.Example
