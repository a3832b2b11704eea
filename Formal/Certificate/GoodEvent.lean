import Formal.Concentration.Chernoff
import Formal.Certificate.Claims
import Formal.Certificate.MeanTests
import Formal.Certificate.WealthTest

/-!
# The good event

A `Plan` fixes one event before any data is seen: no mean is in a far tail and, if the plan is
paired, no comparison with a best candidate is. It mentions no count and no bound, and has
probability at least `1 - δ` (`Plan.atLeast_good`).

Hoeffding's intervals contain the `kl` intervals, so they hold on the same event.
-/

namespace RiskProof

open Decimal FixedPoint

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
  [MeasurableSpace Z] {m : Nat}

namespace Plan

section Definitions

variable (p : Plan) (P : Probability ℝ Z) (s : Fin m → Z)

/-- One of `n` equal shares of `δ`. -/
def share (n : Nat) : ℝ := p.delta.toReal / n

/-- The total of the loss `f` on `s` is not in its far lower tail. -/
def Plausible (f : Z → ℝ) : Prop :=
  match p.intervals with
  | .exact => p.share p.intervalShares < atMost (count (0 < f ·) s) m (expect P f)
  | _ => ¬TooLow m (-log (p.share p.intervalShares)) margin.toReal (mean (f <| s ·)) (expect P f)

/-- The paired bounds hold for the losses `f` and `g`. -/
def Comparable (f g : Z → ℝ) : Prop :=
  match p.intervals with
  | .exact => PairedLimits (p.share p.pairShares) m (countOnly (0 < f ·) (0 < g ·) s)
      (countOnly (0 < g ·) (0 < f ·) s) (expect P f - expect P g)
  | _ => ∀ u, 1 / p.share p.pairShares ≤ wealth (stakes m) (fun i => f (s i) - g (s i)) u →
      expect P f - expect P g < u

/-- The members of `H` that could be the best of those listed. -/
noncomputable def anchors (R : ι → ℝ) : List ι → List ι
  | [] => []
  | h :: rest => bif p.complete then [(h :: rest).minOn R (List.cons_ne_nil h rest)] else h :: rest

/-- The **good event**. -/
structure Good (ℓ : ι → Z → ℝ) (H : List ι) : Prop where
  /-- Neither the loss nor the success of any candidate is implausibly low. -/
  plausible : ∀ h ∈ H, p.Plausible P s (ℓ h) ∧ p.Plausible P s fun z => 1 - ℓ h z
  /-- Every comparison with a possible best holds. -/
  comparable : p.paired → ∀ best ∈ p.anchors (risk ℓ P) H, ∀ g ∈ H, g ≠ best →
    p.Comparable P s (ℓ g) (ℓ best)

end Definitions

variable {p : Plan} {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin m → Ω → Z} {f g : Z → ℝ}

/-- What `valid` says, between real numbers. -/
structure Valid (ℝ : Type) [RealField ℝ] (p : Plan) : Prop where
  /-- There is an example. -/
  examples_pos : 0 < p.examples
  /-- Some candidate was tried. -/
  tried_pos : 0 < p.tried
  /-- `δ` is positive. -/
  delta_pos : (0 : ℝ) < p.delta.toReal
  /-- `δ` is below one. -/
  delta_lt_one : (p.delta.toReal : ℝ) < 1
  /-- A paired plan has a pair. -/
  several : p.paired → 1 < p.tried

/-- The test `valid` is sound. -/
theorem of_valid (ℝ : Type) [RealField ℝ] (h : p.valid) : p.Valid ℝ := by
  simp [valid, ← Bool.not_eq_true, ble_iff ℝ, toReal_ofNat, Std.not_le] at h
  constructor <;> grind only

/-- Each share of a valid plan is positive. -/
theorem share_pos (valid : p.valid) {n : Nat} (hn : 0 < n) : (0 : ℝ) < p.share n :=
  div_pos (of_valid ℝ valid).delta_pos (natCast_pos hn)

/-- Without pairs, the `2 K` tails of the intervals spend all of `δ`. -/
theorem spent_of_unpaired (hK : 0 < p.tried) (unpaired : p.paired = false) :
    p.tried * (p.share p.intervalShares + p.share p.intervalShares) = (p.delta.toReal : ℝ) := by
  rw [share, intervalShares, unpaired, cond_false, natCast_mul, ← div_div_left]
  algebra [ne_of_gt (natCast_pos (ℝ := ℝ) hK)]

/-- A valid plan has intervals to pay for. -/
theorem intervalShares_pos (h : 0 < p.tried) : 0 < p.intervalShares :=
  Nat.mul_pos (by cases p.paired <;> decide) h

/-- A valid paired plan has comparisons to pay for. -/
theorem pairShares_pos (h : 1 < p.tried) : 0 < p.pairShares :=
  have anchors : 0 < p.anchorCount := by unfold anchorCount; cases p.complete <;> simp; omega
  have tails : 0 < p.pairTails := by unfold pairTails; split <;> decide
  Nat.mul_pos (by decide) (Nat.mul_pos anchors (Nat.mul_pos (by omega) tails))

/-- With pairs, the intervals spend half of `δ` and the comparisons the other half. -/
theorem spent_of_paired (hK : 1 < p.tried) (paired : p.paired) :
    p.tried * (p.share p.intervalShares + p.share p.intervalShares) +
      p.anchorCount * ((p.tried - 1 : Nat) * (p.pairTails * p.share p.pairShares)) =
        (p.delta.toReal : ℝ) := by
  have intervals : p.share p.intervalShares * p.intervalShares = (p.delta.toReal : ℝ) :=
    div_mul_natCast (intervalShares_pos (Nat.zero_lt_of_lt hK)) _
  have pairs : p.share p.pairShares * p.pairShares = (p.delta.toReal : ℝ) :=
    div_mul_natCast (pairShares_pos hK) _
  simp only [intervalShares, pairShares, paired, cond_true, natCast_mul] at intervals pairs ⊢
  algebra [intervals, pairs]

/-- Success is as admissible as loss. -/
theorem Admits.one_sub (hf : p.Admits f) : p.Admits fun z => 1 - f z :=
  ⟨hf.unit.one_sub, fun exact z => by grind only [hf.binary exact z]⟩

/-- That an admissible loss is positive is an event. -/
theorem Admits.measurableSet (hf : p.Admits f) : MeasurableSet (0 < f ·) :=
  measurable_iff.1 hf.unit.measurable 0

/-- A loss of 0 or 1 is an indicator. -/
theorem Admits.eq_indicator (hf : p.Admits f) (exact : p.intervals = .exact) (z : Z) :
    f z = indicator (0 < f z) := by
  grind only [indicator, hf.binary exact z]

/-- Its expectation is a probability. -/
theorem Admits.expect_eq (hf : p.Admits f) (exact : p.intervals = .exact) :
    expect P f = P (0 < f ·) :=
  (expect_congr P (hf.eq_indicator exact)).trans
    (expect_indicator P hf.measurableSet)

/-- One tail fails with probability at most its share. -/
theorem atLeast_plausible (hS : IID Pr S P) (hm : 0 < m) (valid : p.valid) (hf : p.Admits f) :
    Pr.AtLeast (1 - p.share p.intervalShares) fun ω => p.Plausible P (S · ω) f := by
  have shares := intervalShares_pos (of_valid ℝ valid).tried_pos
  have pos := share_pos (ℝ := ℝ) valid shares
  unfold Plausible
  split
  next exact =>
    rw [hf.expect_eq exact]
    exact hS.atLeast_lt_atMost hf.measurableSet (le_of_lt pos)
  next =>
    have le_one := div_le_one (natCast_pos shares)
      (le_trans (le_of_lt (of_valid ℝ valid).delta_lt_one) (one_le_natCast shares))
    exact atLeast_not_tooLow hS hf.unit hm pos le_one margin_pos

/-- One comparison fails with probability at most the share of its tails. -/
theorem atLeast_comparable (hS : IID Pr S P) (pos : (0 : ℝ) < p.share p.pairShares)
    (hf : p.Admits f) (hg : p.Admits g) :
    Pr.AtLeast (1 - p.pairTails * p.share p.pairShares) fun ω => p.Comparable P (S · ω) f g := by
  unfold Comparable pairTails
  cases exact : p.intervals
  case exact =>
    simp only [hf.expect_eq exact, hg.expect_eq exact]
    exact (hS.atLeast_pairedLimits hf.measurableSet hg.measurableSet (le_of_lt pos)).of_le
      (by algebra)
  all_goals
    simp only [natCast_one, one_mul]
    exact hS.atLeast_sub_lt_of_le_wealth hf.unit hg.unit (Nat.succ_pos _) stakes_mem pos

/-- The anchors are members of `H`, and there are no more than the plan pays for. -/
theorem anchors_spec (R : ι → ℝ) {H : List ι} (hHK : H.length ≤ p.tried) :
    p.anchors R H ⊆ H ∧ (p.anchors R H).length ≤ p.anchorCount := by
  cases H with
  | nil => simp [anchors]
  | cons h rest =>
    unfold anchors anchorCount
    cases p.complete
    · exact ⟨List.Subset.refl _, hHK⟩
    · exact ⟨fun g hg => List.mem_singleton.1 hg ▸ List.minOn_mem, Nat.le_refl 1⟩

/-- The good event has probability at least `1 - δ`. -/
theorem atLeast_good {ℓ : ι → Z → ℝ} {H : List ι} (hS : IID Pr S P) (hm : 0 < m) (valid : p.valid)
    (hℓ : ∀ h ∈ H, p.Admits (ℓ h)) (hHK : H.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => p.Good P (S · ω) ℓ H := by
  have ⟨_, hK, _, _, several⟩ := of_valid ℝ valid
  have intervals := Probability.AtLeast.forall_mem hHK
    (by algebra [share_pos (ℝ := ℝ) valid (intervalShares_pos hK)]) fun h hh =>
      (atLeast_plausible hS hm valid (hℓ h hh)).and
        (atLeast_plausible hS hm valid (hℓ h hh).one_sub)
  cases paired : p.paired
  · rw [spent_of_unpaired hK paired] at intervals
    exact intervals.mono fun _ plausible => ⟨plausible, by simp [paired]⟩
  have pos := share_pos (ℝ := ℝ) valid (pairShares_pos (several paired))
  have nonneg := mul_nonneg (natCast_nonneg (a := p.pairTails)) (le_of_lt pos)
  have ⟨subset, few⟩ := anchors_spec (p := p) (risk ℓ P) hHK
  have pairs := Probability.AtLeast.forall_mem few (mul_nonneg natCast_nonneg nonneg)
    fun best hbest => .forall_mem_ne (K := p.tried - 1) (subset hbest) (by omega) nonneg
      fun g hg => atLeast_comparable hS pos (hℓ g hg) (hℓ best (subset hbest))
  rw [← spent_of_paired (several paired) paired]
  exact (intervals.and pairs).mono fun _ h => ⟨h.1, fun _ => h.2⟩

end Plan

end RiskProof
