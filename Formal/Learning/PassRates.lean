import Formal.Concentration.Counting

/-!
# pass@K and pass^K

An example is attempted `n` times, and `c` of the attempts succeed. The share of the sets of `K`
attempts in which all succeed is an unbiased estimate of the chance that `K` fresh ones do, because
the `K`-th binomial moment of a binomial count is `choose n K * p ^ K`. The chance that any succeeds
is one less the chance that all fail.

The law of the count may be a mixture of binomials, so that each example has its own chance.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {K n c : Nat} {p : ℝ}

/-- The estimate of pass^K: the share of the sets of `K` among `n` attempts that lie within the `c`
successes. -/
def passAll (K n c : Nat) : ℝ := (choose c K : ℝ) / choose n K

/-- The estimate of pass@K: the share of the sets of `K` attempts that hold a success. -/
def passAny (K n c : Nat) : ℝ := 1 - passAll K n (n - c)

/-- More things give more ways to choose. -/
theorem choose_le_choose (h : c ≤ n) (K : Nat) : choose c K ≤ choose n K := by
  induction h with
  | refl => exact Nat.le_refl _
  | step _ ih => cases K with
    | zero => simp only [choose, Nat.le_refl]
    | succ K => exact Nat.le_trans ih (Nat.le_add_left ..)

/-- There is a way to choose no more things than there are. -/
theorem choose_pos (h : K ≤ n) : 0 < choose n K :=
  Nat.lt_of_lt_of_le (choose_self K ▸ Nat.one_pos) (choose_le_choose h K)

/-- The estimate of pass^K lies in the unit interval. -/
theorem passAll_mem (hK : K ≤ n) (hc : c ≤ n) : 0 ≤ (passAll K n c : ℝ) ∧ (passAll K n c : ℝ) ≤ 1 :=
  have sets : (0 : ℝ) < choose n K := natCast_pos (choose_pos hK)
  ⟨div_nonneg natCast_nonneg sets, div_le_one sets (natCast_le.2 (choose_le_choose hc K))⟩

/-- The estimate of pass@K lies in the unit interval. -/
theorem passAny_mem (hK : K ≤ n) : 0 ≤ (passAny K n c : ℝ) ∧ (passAny K n c : ℝ) ≤ 1 := by
  have failures := passAll_mem (ℝ := ℝ) hK (Nat.sub_le n c)
  unfold passAny
  algebra [failures]

/-- The estimate of pass^K rises with the successes. So unknown attempts put it between its values
for all of them failing and all of them succeeding. -/
theorem passAll_mono {d : Nat} (hK : K ≤ n) (h : c ≤ d) : (passAll K n c : ℝ) ≤ passAll K n d :=
  (div_le_div_iff_right (natCast_pos (choose_pos hK))).2 (natCast_le.2 (choose_le_choose h K))

/-- The estimate of pass@K rises with the successes. -/
theorem passAny_mono {d : Nat} (hK : K ≤ n) (h : c ≤ d) : (passAny K n c : ℝ) ≤ passAny K n d := by
  have failures := passAll_mono (ℝ := ℝ) hK (Nat.sub_le_sub_left h n)
  unfold passAny
  algebra [failures]

/-- The binomial moments of the binomial distribution. -/
theorem binomial_choose : binomial n p (fun c => choose c K) = choose n K * p ^ K := by
  induction n generalizing K with
  | zero => cases K <;> simp only [binomial, choose] <;> algebra
  | succ n ih => cases K with
    | zero => simp only [choose, binomial_const]; algebra
    | succ K => simp only [binomial, choose, natCast_add, binomial_add, ih]; algebra

/-- The estimate of pass^K is unbiased for a binomial count. -/
theorem binomial_passAll (hK : K ≤ n) : binomial n p (passAll K n) = p ^ K := by
  have sets : (0 : ℝ) < choose n K := natCast_pos (choose_pos hK)
  calc binomial n p (passAll K n)
      = binomial n p fun c => (choose n K : ℝ)⁻¹ * choose c K :=
        binomial_congr fun _ _ => by unfold passAll; algebra
    _ = p ^ K := by rw [binomial_mul, binomial_choose]; algebra [sets]

/-- The estimate of pass@K is unbiased for a binomial count. -/
theorem binomial_passAny (hK : K ≤ n) : binomial n p (passAny K n) = 1 - (1 - p) ^ K :=
  calc binomial n p (passAny K n)
      = binomial n p fun c => 1 + -1 * passAll K n (n - c) :=
        binomial_congr fun _ _ => by unfold passAny; algebra
    _ = 1 + -1 * binomial n (1 - p) (passAll K n) := by
        rw [binomial_add, binomial_const, binomial_mul, binomial_one_sub]
    _ = 1 - (1 - p) ^ K := by rw [binomial_passAll hK]; algebra

variable {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
  {P : Probability ℝ Z} {chance : Z → ℝ} {C : Ω → Nat}

/-- A binomial expectation is a bounded measurable function of the chance of heads. -/
theorem BoundedMeasurable.binomial (h : BoundedMeasurable chance) (n : Nat) (f : Nat → ℝ) :
    BoundedMeasurable fun z => binomial n (chance z) f := by
  induction n generalizing f with
  | zero => exact .const (f 0)
  | succ n ih => exact (((BoundedMeasurable.const 1).sub h).mul (ih f)).add (h.mul (ih _))

/-- If the law of a count is a mixture of binomials, so is every expectation of it. -/
theorem expect_comp_eq_expect_binomial (hC : Measurable C) (le : ∀ ω, C ω ≤ n)
    (bounded : BoundedMeasurable chance)
    (law : ∀ c, Pr (fun ω => C ω = c) = expect P fun z => binomialMass c n (chance z))
    (f : Nat → ℝ) : expect Pr (fun ω => f (C ω)) = expect P fun z => binomial n (chance z) f := by
  -- Cut `f` off at `N`, and let in one more value at a time.
  let cut (N c : Nat) : ℝ := if c < N then f c else 0
  have step (N : Nat) : cut (N + 1) = fun c => f N * indicator (c = N) + cut N c := by
    funext c
    grind [indicator]
  have partial_sums (N : Nat) : (BoundedMeasurable fun ω => cut N (C ω)) ∧
      expect Pr (fun ω => cut N (C ω)) = expect P fun z => binomial n (chance z) (cut N) := by
    induction N with
    | zero =>
      simp only [cut, Nat.not_lt_zero, if_false, binomial_const, expect_const, and_true]
      exact .const 0
    | succ N ih =>
      have event : MeasurableSet fun ω => C ω = N := hC (B := (· = N)) trivial
      simp only [step, binomial_add, binomial_mul]
      refine ⟨((BoundedMeasurable.const _).mul (.indicator event)).add ih.1, ?_⟩
      rw [expect_mul_add Pr _ (.indicator event) ih.1, expect_indicator Pr event, law, ih.2,
        expect_mul_add P _ (bounded.binomial ..) (bounded.binomial ..)]
      rfl
  have whole {c : Nat} (h : c ≤ n) : cut (n + 1) c = f c := if_pos (Nat.lt_succ_of_le h)
  calc expect Pr (fun ω => f (C ω))
      = expect Pr fun ω => cut (n + 1) (C ω) := expect_congr Pr fun ω => (whole (le ω)).symm
    _ = expect P fun z => binomial n (chance z) (cut (n + 1)) := (partial_sums _).2
    _ = _ := expect_congr P fun _ => binomial_congr fun _ => whole

/-- The expectation of a function of a count in an IID sample. -/
theorem IID.expect_count {S : Fin n → Ω → Z} {A : Z → Prop} (iid : IID Pr S P)
    (hA : MeasurableSet A) (f : Nat → ℝ) :
    expect Pr (fun ω => f (count A (S · ω))) = binomial n (P A) f := by
  have measurable : Measurable fun ω => count A (S · ω) := fun B _ =>
    measurableSet_count_count iid.measurable hA hA fun c _ => B c
  have le (ω : Ω) : count A (S · ω) ≤ n := Nat.le.intro (count_add_count_not A _)
  rw [expect_comp_eq_expect_binomial (P := P) measurable le (.const (P A)), expect_const]
  exact fun c => (iid.prob_count hA (· = c)).trans (expect_const P _).symm

end RiskProof
