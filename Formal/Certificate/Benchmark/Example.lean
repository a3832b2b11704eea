import Formal.Certificate.Benchmark.Sound

/-!
# A worked certificate about a benchmark

Uniform rounds exist, so the guarantee is not vacuous. On a benchmark of twenty examples, the five
of the first round show which of two candidates is the better on all twenty.
-/

namespace RiskProof.Benchmark

variable {ℝ : Type} [RealField ℝ]

/-- Any number of examples can be given independent uniform rounds. -/
theorem exists_uniform (N R : Nat) :
    ∃ Pr : Probability ℝ (Fin N → Fin (R + 1)), Uniform Pr fun i J => J i := by
  have below (n m : Nat) : ∑ k : Fin n, (indicator (k.val < m) : ℝ) = (min n m : Nat) := by
    induction n with
    | zero => rw [Nat.zero_min, natCast_zero, sum]
    | succ n ih =>
      rw [sum_last fun k => indicator (k < m), ih, indicator]
      split
      · rw [← natCast_succ]; congr 1; omega
      · rw [add_zero]; congr 1; omega
  have iid := (Lottery.draw (.uniform (ℝ := ℝ) R.succ_pos) .pure).iid_pi N
  refine ⟨_, iid.independent, fun i r hr => (iid.law i (·.val ≤ r) trivial).trans ?_⟩
  simp only [Lottery.law_apply, Lottery.avg, Weights.uniform, sum_mul_left, below, uniformly,
    ← Nat.lt_succ_iff (n := r), Nat.min_eq_right (Nat.succ_le_succ hr), Nat.succ_eq_add_one]
  algebra

namespace Example

/-- Candidate 0 errs on every fourth example, and candidate 1 on the others. -/
def losses (k : Nat) (i : Fin 20) : ℝ := if (i.val % 4 = 3) = (k = 0) then 1 else 0

/-- One way in which the examples may fall into four rounds. -/
def rounds (i : Fin 20) : Fin 4 := Fin.ofNat 4 i.val

/-- On the five examples of the first round, only candidate 1 errs. -/
def certificate : Certificate where
  examples := 20
  tried := 2
  delta := 0.05
  lastRound := 3
  rates := [0.25]
  selected := 0
  gap := 0
  candidates := [⟨.counted 0⟩, ⟨.sampled 0 0 1 [⟨0, 0, 5, 0, 0⟩]⟩]

/-- The checker accepts it. -/
theorem accepted : check certificate ⟨3⟩ := by decide +kernel

/-- Its counts are true. -/
theorem counts : certificate.Counts (losses (ℝ := ℝ)) rounds
  | 0, _ => show ∑ i, (losses 0 i - losses 0 i : ℝ) ≤ Decimal.toReal 0 by
    simp only [sub_self, sum_const, mul_zero, Decimal.toReal_nonneg]
  | 1, _ => by
    refine ⟨losses 0, fun i => by simp only [losses, certificate]; grind, [0, 0, 0, 0, 0], [],
      .of_eq ?_, ⟨by decide, rfl, ?_, ?_⟩, rfl⟩
    · rw [show (List.finRange 20).filter (fun i => (rounds i).val ≤ 0) = [0, 4, 8, 12, 16] by
        decide]
      rfl
    all_goals simp [natCast_zero, zero_mul, add_zero]

end Example

end RiskProof.Benchmark
