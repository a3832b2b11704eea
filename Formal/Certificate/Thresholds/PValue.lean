import Formal.Concentration.Counting
import Formal.Concentration.Fallback
import Formal.Certificate.Tests.LimitSound
import Formal.Certificate.Thresholds.Checker

/-!
# The test of one threshold

Given how many examples count for a metric or against it, the number of misses is binomial. So its
tail is a p-value for the hypothesis that the threshold falls short of the target
(`Requirement.atLeast_lt_pValue`). Each cell of the confusion matrix is monotone in the threshold,
so the counts at the two ends of a stretch bound the p-values within it (`Stretch.pValue_le`).
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat}

/-- A smaller event has a smaller count. -/
theorem count_mono {A B : Z → Prop} (subset : ∀ z, A z → B z) (s : Fin m → Z) :
    count A s ≤ count B s := by
  induction m with
  | zero => exact Nat.le_refl 0
  | succ m ih => have := ih fun i => s i.succ; have := subset (s 0); simp only [count]; grind

/-- The binomial tail rises with the heads, and falls with the tails. -/
theorem atMost_le_atMost {heads tails heads' tails' : Nat} {u : ℝ} (hu₀ : 0 ≤ u) (hu₁ : u ≤ 1)
    (more : heads ≤ heads') (fewer : tails' ≤ tails) :
    atMost heads (heads + tails) u ≤ atMost heads' (heads' + tails') u := by
  have head (k n : Nat) : atMost k n u ≤ atMost (k + 1) (n + 1) u := by
    have := mul_le_mul_of_nonneg_left (atMost_mono (n := n) hu₀ hu₁ k.le_succ)
      (sub_nonneg_iff.2 hu₁)
    simp only [atMost, binomial, Nat.add_le_add_iff_right] at this ⊢
    algebra [this]
  have tail (k n : Nat) : atMost k (n + 1) u ≤ atMost k n u := by
    have := mul_le_mul_of_nonneg_left (binomial_mono (n := n) hu₀ hu₁
      (f := fun i => indicator (i + 1 ≤ k)) (g := fun i => indicator (i ≤ k))
      (by grind [indicator])) hu₀
    simp only [atMost, binomial]
    algebra [this]
  calc atMost heads (heads + tails) u ≤ atMost heads (heads + tails') u := by
        induction fewer with
        | refl => exact le_refl _
        | step _ ih => exact le_trans (tail ..) ih
    _ ≤ atMost heads' (heads' + tails') u := by
        induction more with
        | refl => exact le_refl _
        | step _ ih => exact le_trans ih (Nat.succ_add .. ▸ head ..)

/-- If misses are at least the share `u` of the misses and the hits, the binomial tail of their
counts is a p-value. That holds too if neither can happen. -/
theorem IID.atLeast_lt_atMost_of_le [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
    {P : Probability ℝ Z} {S : Fin m → Ω → Z} {miss hit : Z → Prop} {u α : ℝ} (hS : IID Pr S P)
    (hmiss : MeasurableSet miss) (hhit : MeasurableSet hit) (disjoint : ∀ z, miss z → ¬hit z)
    (hu₀ : 0 ≤ u) (hu₁ : u ≤ 1) (often : u * (P miss + P hit) ≤ P miss) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω =>
      α < atMost (count miss (S · ω)) (count miss (S · ω) + count hit (S · ω)) u := by
  obtain ⟨π, share, low, high⟩ : ∃ π, P miss = (P miss + P hit) * π ∧ u ≤ π ∧ π ≤ 1 := by
    by_cases pos : 0 < P miss + P hit
    · exact ⟨P miss / (P miss + P hit), by algebra [ne_of_gt pos], (le_div_iff pos).2 often,
        div_le_one pos (by algebra [P.nonneg hhit])⟩
    · exact ⟨1, by algebra [pos, P.nonneg hmiss, P.nonneg hhit], hu₁, le_refl 1⟩
  rw [← P.union hmiss hhit disjoint] at share
  refine (hS.atLeast_lt_atMost_given (hmiss.or hhit) hmiss (fun _ => .inl) share
    (le_trans hu₀ low) high hα).mono fun ω large => ?_
  rw [count_or disjoint] at large
  exact lt_of_lt_of_le large (atMost_anti (le_trans hu₀ low) high hu₀ low)

/-- **Recall needs no correction.** The misses only grow with the threshold, so its p-values do. -/
theorem IID.atLeast_recall [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
    {P : Probability ℝ Z} {S : Fin m → Ω → Z} {score : Z → Nat} {positive : Z → Bool} {u α : ℝ}
    (hS : IID Pr S P) (hscore : Measurable score) (hpositive : Measurable positive) (hu₀ : 0 ≤ u)
    (hu₁ : u ≤ 1) (hα : 0 ≤ α) (n : Nat) : Pr.AtLeast (1 - α) fun ω => ∀ t, t < n →
      atMost (count (fun z => score z < t ∧ positive z) (S · ω)) (count (positive ·) (S · ω)) u
        ≤ α → P (fun z => score z < t ∧ positive z) < u * P (positive ·) := by
  have grows (ω : Ω) {j k : Nat} (h : j ≤ k) : count (fun z => score z < j ∧ positive z) (S · ω) ≤
      count (fun z => score z < k ∧ positive z) (S · ω) := count_mono (by grind only) _
  refine Pr.atLeast_of_monotone (fun t often β hβ => ?_) hα
    (fun ω _ _ h => atMost_mono (n := count (positive ·) (S · ω)) hu₀ hu₁ (grows ω h)) n
  have low := hscore (B := (· < t)) trivial
  have miss := low.and (hpositive (B := (· = true)) trivial)
  have hit := low.not.and (hpositive (B := (· = true)) trivial)
  have disjoint (z : Z) : score z < t ∧ positive z → ¬(¬score z < t ∧ positive z) := by grind only
  have either : (fun z => score z < t ∧ positive z ∨ ¬score z < t ∧ positive z) =
      fun z => positive z = true := by grind only
  simpa only [← count_or disjoint, either] using hS.atLeast_lt_atMost_of_le miss hit disjoint hu₀
    hu₁ (by rwa [← P.union miss hit disjoint, either, ← Std.not_lt]) hβ

namespace Thresholds

open Decimal

variable (score : Z → Nat) (positive : Z → Bool)

/-- At the threshold `t`, the example counts against the metric. -/
def Metric.Miss (metric : Metric) (t : Nat) (z : Z) : Prop :=
  metric.isMiss (t ≤ score z) (positive z)

/-- At the threshold `t`, the example counts for the metric. -/
def Metric.Hit (metric : Metric) (t : Nat) (z : Z) : Prop :=
  metric.isHit (t ≤ score z) (positive z)

/-- The metric's true value at the threshold `t`. It is zero if no example can count. -/
def Metric.value [MeasurableSpace Z] (metric : Metric) (P : Probability ℝ Z) (t : Nat) : ℝ :=
  metric.hitWeight * P (metric.Hit score positive t) /
    (metric.hitWeight * P (metric.Hit score positive t) + P (metric.Miss score positive t))

/-- The p-value, from the sample `s`, for the hypothesis that the threshold `t` falls short. -/
noncomputable def Requirement.pValue (r : Requirement) (s : Fin m → Z) (t : Nat) : ℝ :=
  atMost (count (r.metric.Miss score positive t) s)
    (count (r.metric.Miss score positive t) s + count (r.metric.Hit score positive t) s)
    (r.allowed / r.outOf : ℝ)

/-- The cut has the confusion matrix of the sample `s`. -/
def Cut.Counts (cut : Cut) (s : Fin m → Z) : Prop :=
  count (fun z => cut.threshold ≤ score z ∧ positive z) s = cut.truePositives ∧
  count (fun z => cut.threshold ≤ score z ∧ ¬positive z) s = cut.falsePositives ∧
  count (fun z => score z < cut.threshold ∧ positive z) s = cut.falseNegatives ∧
  count (fun z => score z < cut.threshold ∧ ¬positive z) s = cut.trueNegatives

/-- Both ends of the stretch have the counts of the sample `s`. -/
def Stretch.Counts (x : Stretch) (s : Fin m → Z) : Prop :=
  x.low.Counts score positive s ∧ x.high.Counts score positive s

variable {score positive} {r : Requirement} {x : Stretch} {s : Fin m → Z} {t : Nat}

/-- The share of misses that a target allows lies in `[0, 1]`. -/
theorem Requirement.share_mem (target : isStake r.target) :
    0 ≤ (r.allowed / r.outOf : ℝ) ∧ (r.allowed / r.outOf : ℝ) ≤ 1 :=
  have pos : (0 : ℝ) < r.outOf := natCast_pos (Nat.add_pos_right _ (isStake_iff.1 target).1)
  ⟨div_nonneg natCast_nonneg pos, div_le_one pos (natCast_le.2 (Nat.le_add_right ..))⟩

/-- A metric that falls short of its target has at least that share of misses. -/
theorem Requirement.share_mul_le {miss hit : ℝ} (target : isStake r.target) (hmiss : 0 ≤ miss)
    (hhit : 0 ≤ hit)
    (short : r.metric.hitWeight * hit / (r.metric.hitWeight * hit + miss) < r.target.toReal) :
    (r.allowed / r.outOf : ℝ) * (miss + hit) ≤ miss := by
  have ⟨digits, below⟩ := isStake_iff.1 target
  have scale : (0 : ℝ) < (10 ^ r.target.places : Nat) := natCast_pos (Nat.zero_lt_of_lt below)
  have pos : (0 : ℝ) < r.outOf := natCast_pos (Nat.add_pos_right _ digits)
  have weighed : 0 ≤ r.metric.hitWeight * hit := mul_nonneg natCast_nonneg hhit
  have crossed : r.metric.hitWeight * hit * (10 ^ r.target.places : Nat) ≤
      r.target.digits * (r.metric.hitWeight * hit + miss) := by
    by_cases some : 0 < r.metric.hitWeight * hit + miss
    · exact (div_le_div_iff some scale).1 (toReal_eq_div (ℝ := ℝ) r.target ▸ le_of_lt short)
    · rw [show r.metric.hitWeight * hit = 0 by algebra [some, weighed, hmiss],
        show miss = 0 by algebra [some, weighed, hmiss]]
      algebra
  rw [Lean.Grind.Field.div_mul, div_le_iff pos, outOf, allowed, natCast_add, natCast_mul,
    natCast_sub (Nat.le_of_lt below)]
  algebra [crossed]

/-- **The test of a threshold is valid.** -/
theorem Requirement.atLeast_lt_pValue [MeasurableSpace Ω] [MeasurableSpace Z]
    {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin m → Ω → Z} {α : ℝ} (hS : IID Pr S P)
    (hscore : Measurable score) (hpositive : Measurable positive) (target : isStake r.target)
    (short : ¬r.target.toReal ≤ r.metric.value score positive P t) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω => α < r.pValue score positive (S · ω) t := by
  have event (cell : Bool → Bool → Bool) :
      MeasurableSet fun z => cell (t ≤ score z) (positive z) :=
    have given (label : Bool) := (hpositive (B := (· = label)) trivial).and
      (hscore (B := fun n => cell (t ≤ n) label) trivial)
    ((given true).or (given false)).congr fun z => by cases positive z <;> simp
  have miss := event (r.metric.isMiss · ·)
  have hit := event (r.metric.isHit · ·)
  have disjoint (z : Z) : r.metric.Miss score positive t z → ¬r.metric.Hit score positive t z := by
    cases r.metric <;> grind [Metric.Miss, Metric.Hit, Metric.isMiss, Metric.isHit]
  exact hS.atLeast_lt_atMost_of_le miss hit disjoint (share_mem target).1 (share_mem target).2
    (share_mul_le target (P.nonneg miss) (P.nonneg hit) (Std.not_le.1 short)) hα

namespace Stretch

variable (counts : x.Counts score positive s) (low : x.low.threshold ≤ t)
  (high : t ≤ x.high.threshold)
include counts low high

/-- No threshold of a stretch has more than its `misses`. -/
theorem count_le_misses (metric : Metric) :
    count (metric.Miss score positive t) s ≤ x.misses metric := by
  have ⟨⟨_, falsePositives, _⟩, _, _, falseNegatives, _⟩ := counts
  cases metric <;> rw [misses] <;> simp only [← falsePositives, ← falseNegatives]
  case accuracy | f1 =>
    rw [← count_or (by grind only)]
    exact count_mono (by grind only [Metric.Miss, Metric.isMiss]) s
  all_goals exact count_mono (by grind only [Metric.Miss, Metric.isMiss]) s

/-- No threshold of a stretch has fewer than its `hits`. -/
theorem hits_le_count (metric : Metric) :
    x.hits metric ≤ count (metric.Hit score positive t) s := by
  have ⟨⟨_, _, _, trueNegatives⟩, truePositives, _⟩ := counts
  cases metric <;> rw [hits] <;> simp only [← truePositives, ← trueNegatives]
  case accuracy =>
    rw [← count_or (by grind only)]
    exact count_mono (by grind only [Metric.Hit, Metric.isHit]) s
  all_goals exact count_mono (by grind only [Metric.Hit, Metric.isHit]) s

/-- **One test covers a stretch.** -/
theorem pValue_le (target : isStake r.target) : r.pValue score positive s t ≤
    atMost (x.misses r.metric) (x.misses r.metric + x.hits r.metric) (r.allowed / r.outOf : ℝ) :=
  atMost_le_atMost (Requirement.share_mem target).1 (Requirement.share_mem target).2
    (count_le_misses counts low high _) (hits_le_count counts low high _)

end Stretch

end Thresholds

end RiskProof
