import Formal.Learning.SelectorLemmas
import Formal.Certificate.Benchmark.Checker
import Formal.Certificate.Benchmark.TestSound

/-!
# Soundness of certificates about a benchmark

The good event says that no candidate's losses, less those of the best, mislead in any round at any
rate. It depends on the plan and the losses alone. On it, an accepted certificate with true counts
has a true claim, whichever candidate it selects and whichever rounds it uses.
-/

namespace RiskProof.Benchmark

open Decimal FixedPoint Thinning

universe u

variable {ℝ : Type} [RealField ℝ] {N R : Nat}

/-- The chance of being in by round `r`, if the rounds `0, …, R` are equally likely. -/
def uniformly (R r : Nat) : ℝ := (r + 1 : Nat) / (R + 1 : Nat)

/-- Such chances are positive, and rise. -/
theorem rising_uniformly (R : Nat) : Rising (uniformly R : Nat → ℝ) :=
  have whole := natCast_pos (ℝ := ℝ) R.succ_pos
  ⟨fun r => div_pos (natCast_pos r.succ_pos) whole,
    fun _ => (div_le_div_iff_right whole).2 (natCast_le.2 (Nat.le_succ _))⟩

/-- The examples' rounds are independent and uniform. -/
structure Uniform {Ω : Type u} [MeasurableSpace Ω] (Pr : Probability ℝ Ω)
    (J : Fin N → Ω → Fin (R + 1)) : Prop where
  /-- The rounds are independent. -/
  independent : Independent Pr J
  /-- Each is uniform. -/
  law : ∀ i, ∀ r ≤ R, Pr (fun ω => (J i ω).val ≤ r) = uniformly R r

/-- Uniform rounds are rounds. -/
theorem Uniform.rounds {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    {J : Fin N → Ω → Fin (R + 1)} (hJ : Uniform Pr J) : Rounds Pr J (uniformly R) :=
  ⟨hJ.independent, rising_uniformly R,
    by rw [uniformly]; algebra [ne_of_gt (natCast_pos (ℝ := ℝ) (n := R + 1) R.succ_pos)], hJ.law⟩

/-- The grounds are true of the differences `d`, if the examples have the rounds `J`. A histogram
may count values that were rounded up, and so an unknown one at its worst. -/
def Grounds.Describes (d : Fin N → ℝ) (J : Fin N → Fin (R + 1)) : Grounds → Prop
  | .counted lead => ∑ i, d i ≤ lead.toReal
  | .sampled round _ scale bins => ∃ x : Fin N → ℝ, (∀ i, (1 + d i) / 2 ≤ x i ∧ x i ≤ 1) ∧
    Binned scale bins (((List.finRange N).filter fun i => (J i).val ≤ round).map x)

/-- The certificate's counts are true of the losses `ℓ k i` of candidate `k` on example `i`. -/
def Certificate.Counts (c : Certificate) (ℓ : Nat → Fin N → ℝ) (J : Fin N → Fin (R + 1)) : Prop :=
  ∀ k (_ : k < c.candidates.length),
    c.candidates[k].grounds.Describes (fun i => ℓ c.selected i - ℓ k i) J

/-- On the whole benchmark, no candidate is more than `gap` better than the selected one. -/
def Certificate.Claims (c : Certificate) (ℓ : Nat → Fin N → ℝ) : Prop :=
  ∀ k < c.tried, mean (ℓ c.selected) ≤ mean (ℓ k) + c.gap.toReal

/-- The differences `d` mislead in no round, at none of the plan's rates. -/
def Plan.Faithful (p : Plan) (d : Fin N → ℝ) (J : Fin N → Fin (R + 1)) : Prop :=
  ∀ rate ∈ p.rates, ∀ r ≤ R, 1 - exp (-rate.toReal) < (uniformly R r : ℝ) →
    p.delta.toReal / p.shares * exp (rate.toReal * ∑ i, d i) *
      wealth rate.toReal (uniformly R r) d (fun i => (J i).val ≤ r) < 1

/-- The good event: every difference from some best candidate is faithful. -/
def Plan.Good (p : Plan) (ℓ : Nat → Fin N → ℝ) (J : Fin N → Fin (R + 1)) : Prop :=
  ∀ k < p.tried, ∃ best < p.tried, (∀ j < p.tried, ∑ i, ℓ best i ≤ ∑ i, ℓ j i) ∧
    (k ≠ best → p.Faithful (fun i => ℓ k i - ℓ best i) J)

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {ℓ : Nat → Fin N → ℝ}

/-- The good event has probability at least `1 - δ`. -/
theorem Plan.atLeast_good (p : Plan) {J : Fin N → Ω → Fin (R + 1)} (hJ : Uniform Pr J)
    (unit : ∀ k < p.tried, ∀ i, 0 ≤ ℓ k i ∧ ℓ k i ≤ 1) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => p.Good ℓ (J · ω) := by
  by_cases none : p.tried = 0
  · exact .of_forall (toReal_nonneg _) fun _ k hk => by omega
  have nonempty : List.range p.tried ≠ [] := by simpa using none
  obtain ⟨best, mem, least⟩ := exists_eq_minOver (fun k => ∑ i, ℓ k i) nonempty
  have tried := List.mem_range.1 mem
  have ⟨share_nonneg, total⟩ : (0 : ℝ) ≤ p.delta.toReal / p.shares ∧
      (p.shares : ℝ) * (p.delta.toReal / p.shares) ≤ p.delta.toReal := by
    rcases p.shares.eq_zero_or_pos with zero | pos
    · rw [zero, natCast_zero]; algebra [toReal_nonneg (ℝ := ℝ) p.delta]
    · rw [mul_comm, div_mul_natCast pos]
      exact ⟨div_nonneg (toReal_nonneg _) (natCast_pos pos), le_refl _⟩
  have each (k : Nat) (hk : k ∈ List.range p.tried) :
      Pr.AtLeast (1 - p.rates.length * (p.delta.toReal / p.shares)) fun ω =>
        p.Faithful (fun i => ℓ k i - ℓ best i) (J · ω) :=
    .forall_mem (Nat.le_refl _) share_nonneg fun rate _ => hJ.rounds.atLeast_wealth_lt
      (fun i => by algebra [unit k (List.mem_range.1 hk) i, unit best tried i])
      (toReal_nonneg rate) share_nonneg
  have all := Probability.AtLeast.forall_mem_ne (K := max (p.tried - 1) 1) mem
    (by rw [List.length_range]; omega) (mul_nonneg natCast_nonneg share_nonneg) each
  rw [← mul_assoc, ← natCast_mul] at all
  exact (all.of_le total).mono fun ω faithful k hk => ⟨best, tried,
    fun j hj => least ▸ minOver_le (score := fun k => ∑ i, ℓ k i) (List.mem_range.2 hj),
    faithful k (List.mem_range.2 hk)⟩

/-- If faithful differences have grounds that the checker accepts, their sum is at most
`N * gap`. -/
theorem sum_le_of_checkCandidate {c : Certificate} {w : Witness} {x : Candidate} {d : Fin N → ℝ}
    {J : Fin N → Fin (c.lastRound + 1)}
    (affordable : (c.shares : ℝ) ≤ exp w.level.toReal * c.delta.toReal)
    (accepted : checkCandidate c w x) (described : x.grounds.Describes d J)
    (faithful : c.Faithful d J) : ∑ i, d i ≤ c.examples * c.gap.toReal := by
  obtain ⟨⟨lead⟩ | ⟨round, place, scale, bins⟩⟩ := x
  · simp only [checkCandidate, ble_iff ℝ, toReal_mul, toReal_natCast] at accepted
    exact le_trans described accepted
  obtain ⟨rate, mem, passed⟩ : ∃ rate ∈ c.rates,
      (c.terms rate round scale).test (up w.level) (down (rate * (c.examples * c.gap))) bins := by
    simp only [checkCandidate, Bool.and_eq_true, decide_eq_true_eq] at accepted
    exact ⟨_, by simp [accepted.1], accepted.2⟩
  obtain ⟨values, rounded, binned⟩ := described
  have valid := Terms.of_valid (Bool.and_eq_true _ _ ▸ passed).1
  have late : Late (rate.toReal : ℝ) (uniformly c.lastRound round) :=
    rate.toReal_eq_div (ℝ := ℝ) ▸ valid.late
  -- The test shows that the sample's wealth is large.
  have rich : exp (w.level.toReal - rate.toReal * (c.examples * c.gap.toReal) : ℝ) ≤
      wealth rate.toReal (uniformly c.lastRound round) d fun i => (J i).val ≤ round := by
    refine le_trans (exp_le_exp.2 ?_) (late.exp_neg_cost_le_wealth (upper := (2 * values · - 1))
      (fun i => by algebra [rounded i]) _)
    have cheap := Terms.cost_le_of_test passed binned
    have allowance : (down (rate * (c.examples * c.gap)) : ℝ) ≤
        (rate * (c.examples * c.gap) : Decimal).toReal * unit :=
      toReal_eq_div (ℝ := ℝ) _ ▸ scaleDown_le (Nat.pow_pos (by decide)) (le_refl _)
    simp only [toReal_mul, toReal_natCast] at allowance
    simp only [List.map_map, Function.comp_def, Terms.realCost, Plan.terms, ← toReal_eq_div]
      at cheap
    rw [← mul_le_mul_iff_right unit_pos, uniformly]
    algebra [cheap, allowance, le_up (le_refl (w.level.toReal : ℝ))]
  -- Were the sum above `N * gap`, that wealth would break the good event.
  refine le_of_lt <| Std.not_le.1 fun large => Std.not_le.2
    (faithful rate mem round (Nat.le_of_succ_le_succ valid.part_le) late.late) ?_
  have shares : (0 : ℝ) < c.shares :=
    natCast_pos (Nat.mul_pos (by omega) (List.length_pos_of_mem mem))
  have share := div_nonneg (toReal_nonneg c.delta) shares
  calc (1 : ℝ) ≤ c.delta.toReal / c.shares * exp w.level.toReal := by
        rwa [div_mul, le_div_iff shares, one_mul, mul_comm]
    _ ≤ c.delta.toReal / c.shares * (exp (rate.toReal * ∑ i, d i) *
          exp (w.level.toReal - rate.toReal * (c.examples * c.gap.toReal) : ℝ)) := by
        refine mul_le_mul_of_nonneg_left ?_ share
        rw [← exp_add, exp_le_exp]
        algebra [mul_le_mul_of_nonneg_left large (toReal_nonneg rate)]
    _ ≤ _ := by
        rw [← mul_assoc]
        exact mul_le_mul_of_nonneg_left rich (mul_nonneg share (exp_nonneg _))

/-- On the good event, an accepted certificate with true counts has a true claim. -/
theorem claims_of_check {c : Certificate} {w : Witness} (accepted : check c w)
    {ℓ : Nat → Fin c.examples → ℝ} {J : Fin c.examples → Fin (c.lastRound + 1)}
    (good : c.Good ℓ J) (counts : c.Counts ℓ J) : c.Claims ℓ := by
  simp only [check, checkHeader, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, beq_iff_eq,
    ble_iff ℝ, toReal_mul, toReal_natCast] at accepted
  obtain ⟨⟨⟨⟨examples, listed⟩, selected⟩, level⟩, each⟩ := accepted
  have affordable := le_trans level
    (mul_le_mul_of_nonneg_right (toReal_expDown_le ..) (toReal_nonneg _))
  obtain ⟨best, tried, least, faithful⟩ := good _ selected
  have near : ∑ i, ℓ c.selected i - ∑ i, ℓ best i ≤ c.examples * c.gap.toReal := by
    by_cases same : c.selected = best
    · rw [same, sub_self]
      exact mul_nonneg natCast_nonneg (toReal_nonneg _)
    · rw [← sum_sub]
      exact sum_le_of_checkCandidate affordable (each _ (List.getElem_mem _))
        (counts best (listed ▸ tried)) (faithful same)
  intro k hk
  have size := natCast_pos (ℝ := ℝ) examples
  rw [mean, mean, div_le_iff size, right_distrib, div_mul_natCast examples]
  algebra [near, least k hk]

/-- What an accepted certificate guarantees. For any losses in `[0, 1]`, the plan's good event has
probability at least `1 - δ`. On it, the claim is true if the counts are. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    {J : Fin c.examples → Ω → Fin (c.lastRound + 1)} {ℓ : Nat → Fin c.examples → ℝ},
    Uniform Pr J → (∀ k < c.tried, ∀ i, 0 ≤ ℓ k i ∧ ℓ k i ≤ 1) →
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.Good ℓ (J · ω)) ∧
    ∀ rounds : Fin c.examples → Fin (c.lastRound + 1),
      c.Good ℓ rounds → c.Counts ℓ rounds → c.Claims ℓ

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check {c : Certificate} {w : Witness} (accepted : check c w) :
    Guarantee.{u} c :=
  fun hJ unit => ⟨c.toPlan.atLeast_good hJ unit, fun _ => claims_of_check accepted⟩

/-- One event serves every accepted certificate of a plan, and so every rule for racing. -/
theorem Plan.atLeast_claims (p : Plan) {J : Fin p.examples → Ω → Fin (p.lastRound + 1)}
    {ℓ : Nat → Fin p.examples → ℝ} (hJ : Uniform Pr J)
    (unit : ∀ k < p.tried, ∀ i, 0 ≤ ℓ k i ∧ ℓ k i ≤ 1) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      c.Counts ℓ (J · ω) → c.Claims ℓ :=
  (p.atLeast_good hJ unit).mono fun _ good c _ accepted same => by
    subst same
    exact claims_of_check accepted good

end RiskProof.Benchmark
