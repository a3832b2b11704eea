import Formal.Learning.Infinite.Thresholds
import Formal.Learning.PacBayes
import Formal.Tactic.Numeric
import Formal.Tactic.Simp

/-!
# Worked instances of the bounds for infinite classes

Each theorem is applied to thresholds on the line, mostly with 10,000 examples and 95% confidence.
`exists_sample` shows that the hypotheses on the sample can hold, with the law `noisyStep`.
-/

namespace RiskProof.Example

universe u

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
  {P : Probability ℝ (ℝ × Bool)}

/-! ### A law and its samples -/

/-- Four equally likely points that are labelled by whether they reach one, the last wrongly. -/
noncomputable def noisyStep : Probability ℝ (ℝ × Bool) :=
  .finite (.uniform (n := 4) (by decide))
    fun | 0 => (0, false) | 1 => (1, true) | 2 => (1, true) | 3 => (1, false)

/-- It has IID samples of every size, on a countably additive space. -/
theorem exists_sample (m : Nat) : ∃ Pr : Probability ℝ (Fin m → ℝ × Bool),
    Pr.CountablyAdditive ∧ IID Pr (fun i s => s i) noisyStep :=
  ⟨_, (ProbabilityMeasure.pi _).additive,
    ProbabilityMeasure.iid_pi ⟨noisyStep, (finitelySupported_finite ..).countablyAdditive⟩ m⟩

/-- A threshold that parts the two inputs errs a quarter of the time, and any other half of it. -/
theorem trueError_noisyStep (t : ℝ) :
    trueError noisyStep (stump t) = (1 / 2 - indicator (0 < t ∧ t ≤ 1) / 4 : ℝ) := by
  show 1 / (4 : Nat) * indicator (stump t 0 ≠ false) + (1 / (4 : Nat) * indicator (stump t 1 ≠ true)
    + (1 / (4 : Nat) * indicator (stump t 1 ≠ true) +
      (1 / (4 : Nat) * indicator (stump t 1 ≠ false) + 0))) = (_ : ℝ)
  by_cases low : t ≤ 0 <;> by_cases high : t ≤ 1 <;>
    simp [stump, ← Std.not_le, low, high] <;> algebra [low, high]

/-! ### Sauer–Shelah -/

/-- Thresholds label `m` points in at most `m + 1` ways. -/
theorem stump_labellings_le {m : Nat} (x : Fin m → ℝ) :
    ∃ L : List (Fin m → Bool), L.length ≤ m + 1 ∧ ∀ t : ℝ, (stump t <| x ·) ∈ L := by
  have count (m : Nat) : smallSubsets m 2 = m + 1 := by
    induction m with
    | zero => rfl
    | succ m ih => rw [smallSubsets_succ, ih]; simp [smallSubsets, choose]
  exact count m ▸ (vcDimLE_stump fun t : ℝ => t).exists_labellings x

/-- On the points `0, …, m - 1` they attain that bound. -/
theorem le_stump_labellings {m : Nat} {L : List (Fin m → Bool)}
    (listed : ∀ t : ℝ, (fun i : Fin m => stump t (i : Nat)) ∈ L) : m + 1 ≤ L.length := by
  let labelling (k : Nat) (i : Fin m) := stump (k : ℝ) (i : Nat)
  have distinct : ((List.range (m + 1)).map labelling).Nodup :=
    List.pairwise_iff_getElem.2 fun j k _ hk hjk same => by
      simp only [List.length_map, List.length_range, List.getElem_map, List.getElem_range]
        at hk same
      have : k ≤ j := by simpa [labelling, stump] using congrFun same ⟨j, by omega⟩
      omega
  simpa using distinct.length_le_of_subset (List.forall_mem_map.2 fun k _ => listed k)

/-! ### The VC bound -/

/-- 10,000 examples estimate the errors of all real thresholds to within 0.06. -/
theorem all_stumps_close {S : Fin 10000 → Ω → ℝ × Bool} (additive : Pr.CountablyAdditive)
    (hS : IID Pr S P) : Pr.AtLeast (1 - 0.05) fun ω =>
      ∀ t, |trueError P (stump t) - sampleError (S · ω) (stump t)| ≤ 0.06 :=
  (atLeast_abs_sub_le_stump hS additive (by decide) (by numeric) (by numeric)).mono
    fun _ close t => le_trans (close t) (by numeric)

/-- So under `noisyStep`, every threshold of least sample error parts the two inputs. -/
theorem erm_finds_step {S : Fin 10000 → Ω → ℝ × Bool} (additive : Pr.CountablyAdditive)
    (hS : IID Pr S noisyStep) : Pr.AtLeast (1 - 0.05) fun ω => ∀ t : ℝ,
      (∀ t' : ℝ, (sampleError (S · ω) (stump t) : ℝ) ≤ sampleError (S · ω) (stump t')) →
        0 < t ∧ t ≤ 1 :=
  (all_stumps_close additive hS).mono fun _ close t minimal => by
    have excess := sub_le_of_abs_sub_le close (k := t) (η := 0) (by simpa using minimal) 1
    simp only [trueError_noisyStep, indicator] at excess
    algebra [excess]

/-- By the VC sample size, 57,000 examples bring the excess risk over any sequence of thresholds
down to 0.1. -/
theorem stump_sample_size {S : Fin 57000 → Ω → ℝ × Bool} (additive : Pr.CountablyAdditive)
    (hS : IID Pr S P) (t : Nat → ℝ) : Pr.AtLeast (1 - 0.05) fun ω => ∀ k,
      (∀ j, (sampleError (S · ω) (stump (t k)) : ℝ) ≤ sampleError (S · ω) (stump (t j))) →
        ∀ j, trueError P (stump (t k)) - trueError P (stump (t j)) ≤ 0.1 := by
  have enough : vcRadius 57000 1 (0.05 : ℝ) ≤ 0.1 / 2 := by
    apply vcRadius_le_half (by decide) (by decide) <;> numeric
  refine ((vcDimLE_stump t).atLeast_abs_sub_le hS additive (fun _ => measurable_stump _)
    (by decide) (by decide) (by numeric) (by numeric)).mono fun _ close k minimal j => ?_
  algebra [sub_le_of_abs_sub_le close (k := k) (η := 0) (by simpa using minimal) j, enough]

/-! ### Rademacher complexity and McDiarmid's inequality -/

/-- The zero-one losses of a sequence of thresholds. -/
noncomputable def stumpLoss (t : Nat → ℝ) (k : Nat) : ℝ × Bool → ℝ := zeroOne (stump (t k))

private theorem unit (t : Nat → ℝ) (k : Nat) : MeasurableIn 0 1 (stumpLoss t k) :=
  measurableIn_zeroOne (measurable_stump _)

/-- By Massart's lemma, their complexity on any 10,000 examples is at most 0.023. -/
theorem rademacher_stump_le (t : Nat → ℝ) (s : Fin 10000 → ℝ × Bool) :
    rademacher (stumpLoss t) s ≤ 0.023 :=
  le_trans (((vcDimLE_stump t).fewPatterns (by decide) (by decide) s).rademacher_le (by decide))
    (by numeric)

variable {S : Fin 10000 → Ω → ℝ × Bool}

private theorem expect_rademacher_le (hS : IID Pr S P) (t : Nat → ℝ) :
    expect Pr (fun ω => rademacher (stumpLoss t) (S · ω)) ≤ 0.023 :=
  expect_const Pr 0.023 ▸ expect_mono Pr
    ((BoundedFamily.of_unit (unit t)).rademacher.comp (.pi hS.measurable)) (.const _)
    fun _ => rademacher_stump_le t _

/-- By symmetrization, the most flattered threshold is flattered by at most 0.046 on average. -/
theorem expect_optimism_stump_le (additive : Pr.CountablyAdditive) (hS : IID Pr S P) (t : Nat → ℝ) :
    expect Pr (fun ω => optimism P (stumpLoss t) (S · ω)) ≤ 0.046 := by
  algebra [hS.expect_optimism_le additive (.of_unit (unit t)) (by decide),
    expect_rademacher_le hS t]

/-- By McDiarmid's inequality, it passes that average by 0.02 less than once in 2,500 samples. -/
theorem optimism_stump_concentrates (additive : Pr.CountablyAdditive) (hS : IID Pr S P)
    (t : Nat → ℝ) : Pr (fun ω => 0.02 ≤ optimism P (stumpLoss t) (S · ω) -
      expect Pr fun ω => optimism P (stumpLoss t) (S · ω)) < 0.0004 :=
  lt_of_le_of_lt ((boundedDifferences_optimism (unit t)).prob_le additive hS.independent
    ((BoundedFamily.of_unit (unit t)).deviations P).iSup (by numeric) (by numeric [sum_const]))
    (by numeric [sum_const])

/-- By the Rademacher bound, no threshold is flattered by more than 0.059. -/
theorem stump_rademacher_bound (additive : Pr.CountablyAdditive) (hS : IID Pr S P) (t : Nat → ℝ) :
    Pr.AtLeast (1 - 0.05) fun ω => ∀ k,
      expect P (stumpLoss t k) - (mean fun i => stumpLoss t k (S i ω)) ≤ 0.059 :=
  (atLeast_sub_le_rademacher (unit t) hS additive (by decide) (by numeric) (by numeric)).mono
    fun _ bound k => by
      have confidence : sqrt (log (1 / 0.05 : ℝ) / (2 * (10000 : Nat))) ≤ 0.013 := by numeric
      algebra [bound k, expect_rademacher_le hS t, confidence]

/-- With the complexity of the sample itself, the bound is 0.087. -/
theorem stump_empirical_rademacher_bound (additive : Pr.CountablyAdditive) (hS : IID Pr S P)
    (t : Nat → ℝ) : Pr.AtLeast (1 - 0.05) fun ω => ∀ k,
      expect P (stumpLoss t k) - (mean fun i => stumpLoss t k (S i ω)) ≤ 0.087 :=
  (atLeast_sub_le_empirical_rademacher (unit t) hS additive (by decide) (by numeric)
    (by numeric)).mono fun ω bound k => by
      have confidence : 3 * sqrt (log (2 / 0.05 : ℝ) / (2 * (10000 : Nat))) ≤ 0.041 := by numeric
      algebra [bound k, rademacher_stump_le t (S · ω), confidence]

/-! ### PAC-Bayes -/

/-- Under `noisyStep`, every mixture of 100 thresholds has a sample error within 0.03 of its true
error. Pinsker's inequality turns the bound on `kl` into one on the distance. -/
theorem stump_mixtures_close (hS : IID Pr S noisyStep) (t : Fin 100 → ℝ) :
    Pr.AtLeast (1 - 0.05) fun ω => ∀ ρ : Weights ℝ 100,
      |ρ.avg (fun k => trueError noisyStep (stump (t k))) -
        ρ.avg fun k => sampleError (S · ω) (stump (t k))| ≤ 0.03 := by
  refine (atLeast_mul_kl_le_divergence hS (fun k => measurable_stump (t k)) (.uniform (by decide))
    (fun _ => by numeric [Weights.uniform]) (by decide) (by numeric)).mono fun ω bound ρ => ?_
  have observed := ρ.avg_mem (f := fun k => sampleError (S · ω) (stump (t k))) fun k =>
    (measurableIn_zeroOne (measurable_stump (t k))).mean_mem (by decide) (S · ω)
  have actual := ρ.avg_mem (c := 1 / 4) (d := 1 / 2)
    (f := fun k => trueError noisyStep (stump (t k))) fun k => by
      rw [trueError_noisyStep, indicator]; algebra
  have pinsker := two_mul_sq_le_kl observed.1 observed.2
    (lt_of_lt_of_le (by numeric) actual.1) (lt_of_le_of_lt actual.2 (by numeric))
  have price : log ((100 : Nat) : ℝ) + log (((10000 : Nat) + 1) / 0.05 : ℝ) ≤ 17 := by numeric
  rw [← sq_le_sq_iff (abs_nonneg _) (by numeric), sq_abs]
  algebra [pinsker, bound ρ, ρ.divergence_uniform_le (by decide), price]

end RiskProof.Example
