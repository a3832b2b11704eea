import Formal.Learning.Brier
import Formal.Learning.PassRates

/-!
# Metrics that are means

Every certificate bounds the expectation of a loss in the unit interval. These theorems say that the
Brier score, pass@K and pass^K are such expectations. The notation is that of `Formal.Main`.
-/

namespace RiskProof.Main

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]
  {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {K n : Nat}

/-! ## The Brier score -/

/-- **The Brier score** is the risk of a loss in the unit interval: the squared error of the
probability that is forecast for the positive class. -/
theorem brier_score {forecast : Z → ℝ} {positive : Z → Prop} (unit : MeasurableIn 0 1 forecast)
    (event : MeasurableSet positive) : MeasurableIn 0 1 (brier forecast positive) ∧
      expect P (brier forecast positive) =
        expect P fun z => (forecast z - indicator (positive z)) ^ 2 :=
  ⟨unit.brier event, rfl⟩

/-- Of all constant forecasts `q`, the share of positives has the least Brier score. -/
theorem brier_of_constant {positive : Z → Prop} (event : MeasurableSet positive) (q : ℝ) :
    expect P (brier (fun _ => q) positive) =
      (q - P positive) ^ 2 + P positive * (1 - P positive) :=
  expect_brier_const P event q

/-! ## pass@K and pass^K -/

/-- Of the sets of `K` among `n` attempts with `c` successes, `passAll` is the share in which all
succeed, and `passAny` the share in which any does. -/
theorem pass_rates_def (c : Nat) : (passAll K n c : ℝ) = (choose c K : ℝ) / choose n K ∧
    (passAny K n c : ℝ) = 1 - (choose (n - c) K : ℝ) / choose n K := ⟨rfl, rfl⟩

/-- Both estimates lie in the unit interval, and rise with the number of successes. So attempts
whose results are unknown leave them between two known values. -/
theorem pass_rates_monotone {c d : Nat} (enough : K ≤ n) (fewer : c ≤ d) (possible : d ≤ n) :
    (0 ≤ (passAll K n c : ℝ) ∧ (passAll K n c : ℝ) ≤ passAll K n d ∧ (passAll K n d : ℝ) ≤ 1) ∧
    0 ≤ (passAny K n c : ℝ) ∧ (passAny K n c : ℝ) ≤ passAny K n d ∧ (passAny K n d : ℝ) ≤ 1 :=
  ⟨⟨(passAll_mem enough (Nat.le_trans fewer possible)).1, passAll_mono enough fewer,
    (passAll_mem enough possible).2⟩,
    (passAny_mem enough).1, passAny_mono enough fewer, (passAny_mem enough).2⟩

/-- **pass^K and pass@K of one example**. From `n ≥ K` IID attempts, the estimates are unbiased for
the chances that all of `K` fresh attempts succeed, and that any of them does. -/
theorem pass_rates_unbiased {S : Fin n → Ω → Z} {success : Z → Prop} (iid : IID Pr S P)
    (event : MeasurableSet success) (enough : K ≤ n) :
    expect Pr (fun ω => passAll K n (count success (S · ω))) = P success ^ K ∧
    expect Pr (fun ω => passAny K n (count success (S · ω))) = 1 - (1 - P success) ^ K :=
  ⟨(iid.expect_count event _).trans (binomial_passAll enough),
    (iid.expect_count event _).trans (binomial_passAny enough)⟩

/-- **pass^K and pass@K of a population**. Draw an example `z` from `P`, and then `n ≥ K` attempts
that each succeed with its own `chance z`, so that the number `C` of successes is a mixture of
binomials. The estimates are unbiased for the mean of those chances over the examples. -/
theorem pass_rates_of_population {chance : Z → ℝ} {C : Ω → Nat} (unit : MeasurableIn 0 1 chance)
    (measurable : Measurable C) (possible : ∀ ω, C ω ≤ n)
    (mixture : ∀ c, Pr (fun ω => C ω = c) = expect P fun z => binomialMass c n (chance z))
    (enough : K ≤ n) :
    expect Pr (fun ω => passAll K n (C ω)) = expect P (fun z => chance z ^ K) ∧
    expect Pr (fun ω => passAny K n (C ω)) = expect P fun z => 1 - (1 - chance z) ^ K := by
  simp only [expect_comp_eq_expect_binomial measurable possible unit.bounded mixture,
    binomial_passAll enough, binomial_passAny enough, and_self]

end RiskProof.Main
