import Formal.Learning.Infinite.VC

/-!
# All thresholds on the line

Thresholds have VC dimension one, so the VC bound covers the rational ones. Any other has a rational
one just below it that labels the sample alike and errs almost as often.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {P : Probability ℝ (ℝ × Bool)} {δ : ℝ}

/-- The classifier that says yes from `t` upwards. -/
noncomputable def stump (t x : ℝ) : Bool := t ≤ x

/-- A threshold is measurable. -/
theorem measurable_stump (t : ℝ) : Measurable (stump t) := by
  rw [show stump t = fun x => if t ≤ x then true else false by funext; simp [stump]]
  exact .ite (.le (.const t) .id) (.const true) (.const false)

/-- Of two points, no threshold accepts the lower alone. -/
theorem vcDimLE_stump {ι : Type u} (t : ι → ℝ) : VCDimLE (fun k => stump (t k)) 1 :=
  fun x shatters => by
    obtain ⟨k, first⟩ := shatters (· = 0)
    obtain ⟨l, second⟩ := shatters (· = 1)
    simp [stump, Fin.forall_fin_succ] at first second
    algebra [first, second]

/-- All pairs of natural numbers, diagonal by diagonal. -/
private def pairs : Nat → Nat × Nat
  | 0 => (0, 0)
  | n + 1 => match pairs n with
    | (0, b) => (b + 1, 0)
    | (a + 1, b) => (a, b + 1)

private theorem exists_pairs_eq : ∀ a b, ∃ n, pairs n = (a, b)
  | 0, 0 => ⟨0, rfl⟩
  | a + 1, 0 => (exists_pairs_eq 0 a).elim fun n h => ⟨n + 1, by simp [pairs, h]⟩
  | a, b + 1 => (exists_pairs_eq (a + 1) b).elim fun n h => ⟨n + 1, by simp [pairs, h]⟩
termination_by a b => (a + b, b)
decreasing_by all_goals rw [Prod.lex_def]; omega

/-- Some sequence enters every interval. -/
theorem exists_dense : ∃ q : Nat → ℝ, ∀ x y, x < y → ∃ k, x < q k ∧ q k < y := by
  refine ⟨fun k => ((pairs (pairs k).2).1 : ℝ) / (pairs (pairs k).2).2 - (pairs k).1,
    fun x y h => ?_⟩
  obtain ⟨shift, numerator, denominator, between⟩ := exists_rat_btwn h
  obtain ⟨fraction, inner⟩ := exists_pairs_eq numerator denominator
  obtain ⟨k, outer⟩ := exists_pairs_eq shift fraction
  exact ⟨k, by simpa only [outer, inner] using between⟩

/-- A threshold close enough below `t` has the same sample error, and nearly the same true error. -/
theorem exists_stump_close (additive : P.CountablyAdditive) (s : Fin m → ℝ × Bool) (t : ℝ)
    {ε : ℝ} (hε : 0 < ε) : ∃ low < t, ∀ q, low < q → q < t →
      (sampleError s (stump q) : ℝ) = sampleError s (stump t) ∧
      |trueError P (stump q) - trueError P (stump t)| ≤ ε := by
  let Near (n : Nat) (z : ℝ × Bool) := t - 1 / 2 ^ n < z.1 ∧ z.1 < t
  have width (n : Nat) : (0 : ℝ) < 1 / 2 ^ n := div_pos (by algebra) (pow_pos (by algebra) n)
  have event (n : Nat) : MeasurableSet (Near n) := .and (.lt (.const _) .fst) (.lt .fst (.const t))
  have shrinking (n : Nat) (z : ℝ × Bool) (near : Near (n + 1) z) : Near n z := by
    simp only [Near, pow_succ, ← div_div_left] at near ⊢
    algebra [near, width n]
  have vanish (z : ℝ × Bool) : ∃ n, ¬Near n z := by
    by_cases below : z.1 < t
    · exact (exists_div_two_pow_lt 1 (sub_pos_iff.2 below)).imp fun _ h near => by
        algebra [h, near.1]
    · exact ⟨0, fun near => below near.2⟩
  obtain ⟨n, fine⟩ := exists_forall_fin
    (p := Fin.cases (fun n => P (Near n) < ε) fun i n => ¬Near n (s i))
    (Fin.cases (fun n => lt_of_le_of_lt (P.mono (event _) (event n) (shrinking n)))
      fun _ n => mt (shrinking n _))
    (Fin.cases (additive.exists_prob_lt event shrinking vanish hε) fun _ => vanish _)
  refine ⟨t - 1 / 2 ^ n, by algebra [width n], fun q low high => ?_⟩
  have agree (z : ℝ × Bool) (far : ¬Near n z) : stump q z.1 = stump t z.1 := by
    simp only [stump, decide_eq_decide, Near] at far ⊢
    algebra [far, low, high]
  have almost (a b : ℝ) (h : ∀ z, ¬Near n z → stump a z.1 = stump b z.1) :
      trueError P (stump a) ≤ trueError P (stump b) + P (Near n) :=
    have mistake (t : ℝ) := measurableSet_mistake (measurable_stump t)
    le_trans (P.mono (mistake a) ((mistake b).or (event n)) fun z => by grind only [h z])
      (P.union_le (mistake b) (event n))
  have rare : P (Near n) < ε := fine 0
  exact ⟨congrArg mean (funext fun i => by rw [agree (s i) (fine i.succ)]),
    abs_le.2 (by algebra [almost q t agree, almost t q fun z far => (agree z far).symm, rare])⟩

/-- The VC bound for all real thresholds at once. -/
theorem atLeast_abs_sub_le_stump {S : Fin m → Ω → ℝ × Bool} (hS : IID Pr S P)
    (additive : Pr.CountablyAdditive) (hm : 0 < m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      ∀ t, |trueError P (stump t) - sampleError (S · ω) (stump t)| ≤ vcRadius m 1 δ := by
  obtain ⟨q, dense⟩ := exists_dense (ℝ := ℝ)
  refine ((vcDimLE_stump q).atLeast_abs_sub_le hS additive (fun _ => measurable_stump _)
    Nat.one_pos hm hδ₀ hδ₁).mono fun ω rational t => le_of_forall_pos_le_add fun ε hε => ?_
  obtain ⟨low, below, close⟩ := exists_stump_close (hS.countablyAdditive additive hm) (S · ω) t hε
  obtain ⟨k, lower, upper⟩ := dense low t below
  obtain ⟨same, near⟩ := close (q k) lower upper
  exact abs_le.2 (by algebra [abs_le.1 (rational k), abs_le.1 near, same])

end RiskProof
