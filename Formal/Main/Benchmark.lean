import Formal.Certificate.Benchmark.Example

/-!
# A fixed benchmark

Nothing is assumed of the examples here. The only randomness is in the round `J i` at which each one
is first evaluated. The notation is that of `Formal.Main`.
-/

namespace RiskProof.Main

universe u

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}

/-! ## A tree of draws -/

/-- A walk draws each node from the lottery of the one before, and lists those that it visits. -/
theorem path_def {σ : Type u} (step : σ → Lottery ℝ σ) (n : Nat) (s : σ) :
    Lottery.path step 0 s = .pure [s] ∧ Lottery.path step (n + 1) s =
      (step s).bind fun next => (Lottery.path step n next).bind fun rest => .pure (s :: rest) :=
  ⟨rfl, rfl⟩

/-- **Ville's inequality for a tree of draws**: a nonnegative wealth that no step raises on average
ever reaches one with probability at most its value at the start. -/
theorem ville_tree {σ : Type u} {step : σ → Lottery ℝ σ} {wealth : σ → ℝ}
    (nonneg : ∀ s, 0 ≤ wealth s) (fair : ∀ s, 𝔼 next ~ step s, wealth next ≤ wealth s) (n : Nat)
    (s : σ) : 𝔼 p ~ Lottery.path step n s, indicator (∃ x ∈ p, 1 ≤ wealth x) ≤ wealth s :=
  Lottery.avg_path_exists_one_le nonneg fair n s

/-! ## A thinned sample -/

/-- The **limit from a thinned sample**. The numbers `d i ≤ 1` are fixed, and each is in by round
`r` with probability `t r`, independently. On one event, those that are in bound the mean of them
all, in every round that is late enough for the rate. -/
theorem thinned_upper_limit {N R : Nat} {J : Fin N → Ω → Fin (R + 1)} {t : Nat → ℝ} {d : Fin N → ℝ}
    {rate α : ℝ} (independent : Independent Pr J)
    (law : ∀ i, ∀ r ≤ R, Pr (fun ω => (J i ω).val ≤ r) = t r) (first : 0 < t 0) (hN : 0 < N)
    (bounded : ∀ i, d i ≤ 1) (hrate : 0 < rate) (hα : 0 < α) :
    Pr.AtLeast (1 - α) fun ω => ∀ r ≤ R, 1 - exp (-rate) < t r → mean d < (log (1 / α) -
      log (∏ i, if (J i ω).val ≤ r then 1 - (1 - exp (-(rate * d i))) / t r else 1)) / (rate * N) :=
  ((Thinning.Rounds.of_law independent law first hN).atLeast_mean_lt hN bounded hrate hα).mono
    fun _ good r hr => by
      simpa only [Nat.min_eq_left hr, Thinning.wealth, Thinning.factor, Bool.cond_decide]
        using good r hr

/-! ## Certificates -/

open Benchmark

/-- A race's rounds are independent, and uniform on `0, …, R`. -/
theorem uniform_def {N R : Nat} {J : Fin N → Ω → Fin (R + 1)} : Uniform Pr J ↔ Independent Pr J ∧
    ∀ i, ∀ r ≤ R, Pr (fun ω => (J i ω).val ≤ r) = (r + 1 : Nat) / (R + 1 : Nat) :=
  ⟨fun h => ⟨h.independent, h.law⟩, fun h => ⟨h.1, h.2⟩⟩

/-- What a candidate's grounds say of the selected candidate's losses less its own, `d`: a bound on
their sum, or a histogram of those that are in by some round, which may be rounded up. -/
theorem grounds_def {N R : Nat} {d : Fin N → ℝ} {J : Fin N → Fin (R + 1)} {lead : Decimal}
    {round place scale : Nat} {bins : List Bin} :
    ((Grounds.counted lead).Describes d J ↔ ∑ i, d i ≤ lead.toReal) ∧
    ((Grounds.sampled round place scale bins).Describes d J ↔
      ∃ x : Fin N → ℝ, (∀ i, (1 + d i) / 2 ≤ x i ∧ x i ≤ 1) ∧
        Binned scale bins (((List.finRange N).filter fun i => (J i).val ≤ round).map x)) :=
  ⟨.rfl, .rfl⟩

/-- **The winner of a race on a benchmark.** Candidate `k` has the loss `ℓ k i` on example `i`. On
one event, every accepted certificate of the plan that has true grounds selects a candidate within
its gap of the best, on the whole benchmark. So any rule may choose what to evaluate, and when to
stop. -/
theorem benchmark_sound (plan : Plan) {J : Fin plan.examples → Ω → Fin (plan.lastRound + 1)}
    {ℓ : Nat → Fin plan.examples → ℝ} (uniform : Uniform Pr J)
    (unit : ∀ k < plan.tried, ∀ i, 0 ≤ ℓ k i ∧ ℓ k i ≤ 1) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = plan →
      (∀ k (_ : k < c.candidates.length),
        c.candidates[k].grounds.Describes (fun i => ℓ c.selected i - ℓ k i) (J · ω)) →
      ∀ k < c.tried, mean (ℓ c.selected) ≤ mean (ℓ k) + c.gap.toReal :=
  plan.atLeast_claims uniform unit

/-- The hypotheses can hold. Five examples of twenty show which of two candidates is the better. -/
theorem worked_benchmark : check Benchmark.Example.certificate ⟨3⟩ ∧
    Benchmark.Example.certificate.Counts (Benchmark.Example.losses (ℝ := ℝ))
      Benchmark.Example.rounds ∧
    ∀ N R, ∃ Pr : Probability ℝ (Fin N → Fin (R + 1)), Uniform Pr fun i J => J i :=
  ⟨Benchmark.Example.accepted, Benchmark.Example.counts, exists_uniform⟩

end RiskProof.Main
