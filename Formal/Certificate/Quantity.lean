import Formal.Learning.Rate
import Formal.Certificate.Covering
import Formal.Certificate.Evidence
import Formal.Certificate.Support

/-!
# Quantities

A `Quantity` is a figure of the true law that a certificate can bound from above: a mean, a rate
such as one less precision, or the difference of two rates. Each has a good event that is fixed
before the sample is drawn (`Design.Spares`).

* Under every sampling, it fails with probability at most its share of `δ`
  (`Design.atLeast_spares`).
* On it, evidence that is true of the sample and passes the checker gives a true bound
  (`Design.Spares.value_le`).

The test of a difference depends on the second rate, which is unknown. So a small part of the share
goes to an interval for that rate, and the test must pass on all of it.

## References

* R. Berger, D. Boos, *P values maximized over a confidence set for the nuisance parameter*, 1994.
-/

namespace RiskProof

open Decimal

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat}

/-- A figure of the true law, in `[0, 1]`. -/
inductive Quantity (ℝ : Type) (Z : Type v)
  /-- The mean of a statistic. -/
  | mean (f : Z → ℝ)
  /-- A rate. -/
  | rate (r : Rate ℝ Z)
  /-- `(1 + R₁ - R₂) / 2`, for two rates. -/
  | gap (r₁ r₂ : Rate ℝ Z)
  /-- The mean of a loss plus a correction of up to a half either way, cut off at zero and one. The
  statistic `f` is that sum, scaled to `[0, 1]`. -/
  | corrected (f : Z → ℝ)

/-- One less the quantity. -/
def Quantity.mirror : Quantity ℝ Z → Quantity ℝ Z
  | mean f => mean fun z => 1 - f z
  | rate r => rate r.mirror
  | gap r₁ r₂ => gap r₂ r₁
  | corrected f => corrected fun z => 1 - f z

/-- Each quantity and its mirror, whose upper bounds are the ends of an interval. -/
def Quantity.ends (all : List (Quantity ℝ Z)) : List (Quantity ℝ Z) := all ++ all.map mirror

/-! ### What evidence says of a sample -/

namespace Design

variable (d : Design) (weight : Fin m → Z → Nat) (s : Fin m → Z)

/-- The digest covers the statistic `f` on the sample `s`, for a test of the mean `u`. -/
def Covers (digest : Digest) (u : ℝ) (f : Z → ℝ) : Prop :=
  d.sampling.Covers (fun i => weight i (s i)) digest u fun i => f (s i)

/-- Unless it claims nothing, the limit has the rate's weights, and covers its filled units. -/
def ReportsRate (limit : RateLimit) (r : Rate ℝ Z) : Prop :=
  (limit.bound.toReal : ℝ) < 1 → limit.missWeight = r.missWeight ∧ limit.hitWeight = r.hitWeight ∧
    d.Covers weight s limit.digest limit.share.toReal (r.filled limit.share.toReal)

/-- The limits are on the second rate, and each stretch covers the ceilings at both its ends. -/
def ReportsGap (limit : GapLimit) (r₁ r₂ : Rate ℝ Z) : Prop :=
  let ceiling := r₁.ceiling r₂ (2 * limit.bound.toReal - 1)
  d.ReportsRate weight s limit.upper r₂ ∧ d.ReportsRate weight s limit.lower r₂.mirror ∧
    ∀ stretch ∈ limit.stretches, d.Covers weight s stretch.digest (3 / 4) fun z =>
      max (ceiling stretch.low.toReal z) (ceiling stretch.high.toReal z)

-- A match on every constructor is one that the export of statements can read.
set_option backward.match.sparseCases false in
/-- The evidence is of this quantity, and its digests are true of the sample `s`. -/
def Reports : Evidence → Quantity ℝ Z → Prop
  | .mean digest _, .mean f | .corrected digest _, .corrected f => d.Describes weight s digest f
  | .rate limit, .rate r => d.ReportsRate weight s limit r
  | .gap limit, .gap r₁ r₂ => d.ReportsGap weight s limit r₁ r₂
  | _, _ => False

end Design

variable [MeasurableSpace Ω] [MeasurableSpace Z] {P : Probability ℝ Z}

/-! ### The true value -/

namespace Quantity

/-- Its value under the law `P`. -/
noncomputable def value (P : Probability ℝ Z) : Quantity ℝ Z → ℝ
  | mean f => expect P f
  | rate r => r.value P
  | gap r₁ r₂ => (1 + (r₁.value P - r₂.value P)) / 2
  | corrected f => max 0 (min (2 * expect P f - 1 / 2) 1)

/-- Its statistics are measurable, and lie in `[0, 1]`. -/
def Proper : Quantity ℝ Z → Prop
  | mean f | corrected f => MeasurableIn 0 1 f
  | rate r => r.Proper
  | gap r₁ r₂ => r₁.Proper ∧ r₂.Proper ∧ r₁.Alike r₂

variable {q : Quantity ℝ Z}

/-- A quantity lies in `[0, 1]`. -/
theorem Proper.value_mem (h : q.Proper) : 0 ≤ q.value P ∧ q.value P ≤ 1 := by
  cases q with
  | mean => exact MeasurableIn.expect_mem P h
  | rate => exact Rate.Proper.value_mem h
  | gap => rw [value]; algebra [h.1.value_mem (P := P), h.2.1.value_mem (P := P)]
  | corrected => grind [value, min_eq_ite, max_eq_ite]

/-- Its mirror is proper too. -/
theorem Proper.mirror (h : q.Proper) : q.mirror.Proper := by
  cases q with
  | mean | corrected => exact MeasurableIn.one_sub h
  | rate => exact Rate.Proper.mirror h
  | gap =>
    have ⟨first, second, miss, hit, light, heavy⟩ := h
    exact ⟨second, first, miss.symm, hit.symm, miss ▸ hit ▸ light, miss ▸ hit ▸ heavy⟩

/-- The mirror's value is one less its own. -/
theorem Proper.value_mirror (h : q.Proper) : q.mirror.value P = 1 - q.value P := by
  cases q with
  | mean => exact expect_one_sub P (MeasurableIn.bounded h)
  | rate => exact Rate.value_mirror
  | gap => simp only [Quantity.mirror, value]; algebra
  | corrected =>
    simp only [Quantity.mirror, value, expect_one_sub P (MeasurableIn.bounded h)]
    grind [min_eq_ite, max_eq_ite]

/-- The ends of proper quantities are proper. -/
theorem proper_ends {all : List (Quantity ℝ Z)} (h : ∀ q ∈ all, q.Proper) :
    ∀ q ∈ ends all, q.Proper :=
  List.forall_mem_append.2 ⟨h, List.forall_mem_map.2 fun q mem => (h q mem).mirror⟩

omit [MeasurableSpace Z] in
/-- Each quantity has two ends. -/
theorem length_ends (all : List (Quantity ℝ Z)) : (ends all).length = 2 * all.length := by
  rw [ends, List.length_append, List.length_map, Nat.two_mul]

end Quantity

/-! ### The good event -/

section GoodEvent

variable (sampling : Sampling) (α : ℝ) (P) (weight : Fin m → Z → Nat) (s : Fin m → Z)

/-- The sample rejects no share of misses whose odds, once weighted, are at most the true rate's. -/
def Rate.Spared (r : Rate ℝ Z) : Prop :=
  ∀ u, 0 ≤ u → u ≤ 1 - margin.toReal →
    u * (r.missWeight * (1 - r.value P)) ≤ (1 - u) * (r.hitWeight * r.value P) →
      sampling.Plausible α u (fun i => weight i (s i)) fun i => r.filled u (s i)

/-- The sample does not reject the quantity's true value, at the level `α`. -/
def Quantity.Spared : Quantity ℝ Z → Prop
  | .mean f | .corrected f =>
    sampling.Plausible α (expect P f) (fun i => weight i (s i)) fun i => f (s i)
  | .rate r => r.Spared P sampling α weight s
  | .gap r₁ r₂ => r₂.Spared P sampling (GapLimit.endShare.toReal * α) weight s ∧
    r₂.mirror.Spared P sampling (GapLimit.endShare.toReal * α) weight s ∧
    sampling.Plausible (GapLimit.contrastShare.toReal * α) (3 / 4) (fun i => weight i (s i))
      fun i => r₁.contrast r₂ (r₁.value P) (r₂.value P) (s i)

end GoodEvent

/-- The sample `s` does not reject the true value of `q`, at one of so many shares of `δ`. -/
def Design.Spares (d : Design) (P : Probability ℝ Z) (weight : Fin m → Z → Nat) (s : Fin m → Z)
    (shares : Nat) (q : Quantity ℝ Z) : Prop :=
  q.Spared P d.sampling (d.delta.toReal / shares : ℝ) weight s

variable {Pr : Probability ℝ Ω} {S : Fin m → Ω → Z} {weight : Fin m → Z → Nat} {α : ℝ}
  {r r₁ r₂ : Rate ℝ Z} {q : Quantity ℝ Z} {d : Design} {shares : Nat}

section Likely

variable {sampling : Sampling} (hS : sampling.Draws Pr S weight P) (valid : sampling.valid)
include hS valid

/-- A rate is spared with probability `1 - α`: only the greatest such share has to be. -/
theorem Rate.Proper.atLeast_spared (h : r.Proper) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω => r.Spared P sampling α weight (S · ω) := by
  obtain ⟨share, nonneg, ratio, greatest⟩ := h.exists_share (P := P)
  obtain ⟨v, below, room, highest⟩ := exists_min share (1 - margin.toReal)
  have narrow : (margin.toReal : ℝ) ≤ 1 := toReal_ofNat (ℝ := ℝ) 1 ▸ (ble_iff ℝ).1 (by decide)
  have hv := lt_one_of_margin room
  have filled := h.partOf.filled (highest 0 nonneg (sub_nonneg_iff.2 narrow)) (le_of_lt hv)
  refine (Sampling.atLeast_plausible hS valid filled hα).mono fun ω good u low small odds => ?_
  have hu := lt_one_of_margin small
  exact good.anti valid hα (h.partOf.le_expect_filled ratio below) room hu
    (fun _ => (h.partOf.filled low (le_of_lt hu)).upper _)
    fun _ => h.excess_filled_anti (highest u (greatest u odds) small) hv _

/-- So is every quantity. -/
theorem Quantity.Proper.atLeast_spared (h : q.Proper) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω => q.Spared P sampling α weight (S · ω) := by
  cases q with
  | mean | corrected => exact Sampling.atLeast_plausible hS valid h hα
  | rate => exact Rate.Proper.atLeast_spared hS valid h hα
  | gap r₁ r₂ =>
    have ⟨h₁, h₂, alike⟩ := h
    have part (share : Decimal) : 0 ≤ share.toReal * α := mul_nonneg (toReal_nonneg _) hα
    have contrast := Sampling.atLeast_plausible hS valid
      (alike.contrast_mem h₁ h₂ (h₁.value_mem (P := P)) (h₂.value_mem (P := P)))
      (part GapLimit.contrastShare)
    rw [Rate.expect_contrast h₁ h₂] at contrast
    have budget : GapLimit.endShare + (GapLimit.endShare + GapLimit.contrastShare) ≤? 1 := by decide
    simp only [ble_iff ℝ, toReal_add, toReal_ofNat] at budget
    exact ((h₂.atLeast_spared hS valid (part GapLimit.endShare)).and
      ((h₂.mirror.atLeast_spared hS valid (part GapLimit.endShare)).and contrast)).of_le
        (by algebra [mul_le_mul_of_nonneg_right budget hα])

end Likely

/-- A quantity's good event fails with probability at most its share of `δ`. -/
theorem Design.atLeast_spares (hS : d.sampling.Draws Pr S weight P) (valid : d.valid)
    (pos : 0 < shares) (h : q.Proper) :
    Pr.AtLeast (1 - d.delta.toReal / shares) fun ω => d.Spares P weight (S · ω) shares q :=
  h.atLeast_spared hS (Design.of_valid ℝ valid).2.2 (div_nonneg (toReal_nonneg _) (natCast_pos pos))

/-- The good events of at most `n` quantities fail with probability at most `n` shares. -/
theorem Design.atLeast_spares_all {all : List (Quantity ℝ Z)} {n : Nat}
    (hS : d.sampling.Draws Pr S weight P) (valid : d.valid) (pos : 0 < shares)
    (proper : ∀ q ∈ all, q.Proper) (few : all.length ≤ n) :
    Pr.AtLeast (1 - n * (d.delta.toReal / shares)) fun ω =>
      ∀ q ∈ all, d.Spares P weight (S · ω) shares q :=
  .forall_mem few (div_nonneg (toReal_nonneg _) (natCast_pos pos))
    fun q mem => d.atLeast_spares hS valid pos (proper q mem)

/-- With a share for each quantity, they fail with probability at most `δ`. -/
theorem Design.atLeast_spares_each {all : List (Quantity ℝ Z)}
    (hS : d.sampling.Draws Pr S weight P) (valid : d.valid) (pos : 0 < shares)
    (proper : ∀ q ∈ all, q.Proper) (few : all.length ≤ shares) :
    Pr.AtLeast (1 - d.delta.toReal) fun ω => ∀ q ∈ all, d.Spares P weight (S · ω) shares q :=
  (d.atLeast_spares_all hS valid pos proper few).of_le
    (le_of_eq (by algebra [ne_of_gt (natCast_pos (ℝ := ℝ) pos)]))

/-! ### On the good event -/

/-- The stretches hold every number that they span. -/
theorem Stretch.exists_of_span {low high : Decimal} {stretches : List Stretch} {t : ℝ}
    (h : span low high stretches) (above : low.toReal ≤ t) (below : t ≤ high.toReal) :
    ∃ stretch ∈ stretches, stretch.low.toReal ≤ t ∧ t ≤ stretch.high.toReal := by
  induction stretches generalizing low with
  | nil => contradiction
  | cons first rest ih =>
    simp only [span, Bool.and_eq_true, Bool.or_eq_true, ble_iff ℝ] at h
    by_cases inside : t ≤ first.high.toReal
    · exact ⟨first, .head _, le_trans h.1 above, inside⟩
    exact (ih (h.2.resolve_left (inside <| le_trans below ·)) (le_of_lt (Std.not_le.1 inside))).imp
      fun _ => .imp_left (.tail _)

section Supported

variable {s : Fin m → Z} {level : Decimal} (valid : d.sampling.valid)
  (small : exp (-level.toReal) ≤ α)
include valid small

/-- If a rate is spared, a supported bound below one is above it. -/
theorem Rate.Spared.value_lt {limit : RateLimit} (good : r.Spared P d.sampling α weight s)
    (h : r.Proper) (reported : d.ReportsRate weight s limit r)
    (supported : d.supportsRate level limit) (below : (limit.bound.toReal : ℝ) < 1) :
    r.value P < limit.bound.toReal := by
  have ⟨missWeight, hitWeight, covers⟩ := reported below
  simp only [Design.supportsRate, Bool.or_eq_true, Bool.and_eq_true, ble_iff ℝ,
    toReal_ofNat] at supported
  have ⟨refuted, odds⟩ := supported.resolve_left (Std.not_le.2 below)
  have room := Design.room_of_refutes (ℝ := ℝ) refuted
  have part := lt_one_of_margin room
  have rest {x : Decimal} (hx : (x.toReal : ℝ) < 1) : ((1 - x).toReal : ℝ) = 1 - x.toReal := by
    rw [toReal_sub_of_le (by rw [toReal_ofNat]; exact le_of_lt hx), toReal_ofNat]
  simp only [toReal_mul, toReal_natCast, rest below, rest part, missWeight, hitWeight] at odds
  have nonneg := toReal_nonneg (ℝ := ℝ) limit.share
  refine Std.not_le.1 fun worse => ?_
  have slope : (0 : ℝ) ≤ limit.share.toReal * r.missWeight +
      (1 - limit.share.toReal) * r.hitWeight :=
    add_nonneg (mul_nonneg nonneg natCast_nonneg)
      (mul_nonneg (sub_nonneg_iff.2 (le_of_lt part)) natCast_nonneg)
  have plausible := good _ nonneg room (by algebra [odds, mul_le_mul_of_nonneg_left worse slope])
  exact plausible.not_refutes valid small
    (fun _ => (h.partOf.filled nonneg (le_of_lt part)).upper _) covers refuted

/-- If a rate is spared, every supported bound is true. -/
theorem Rate.Spared.value_le {limit : RateLimit} (good : r.Spared P d.sampling α weight s)
    (h : r.Proper) (reported : d.ReportsRate weight s limit r)
    (supported : d.supportsRate level limit) : r.value P ≤ limit.bound.toReal := by
  algebra [good.value_lt valid small h reported supported, (h.value_mem (P := P)).2]

/-- If a gap is spared, a supported bound below one is above it. -/
private theorem gap_lt {limit : GapLimit}
    (good : (Quantity.gap r₁ r₂).Spared P d.sampling α weight s)
    (h : (Quantity.gap r₁ r₂).Proper) (reported : d.ReportsGap weight s limit r₁ r₂)
    (supported : d.supportsGap level limit) (below : (limit.bound.toReal : ℝ) < 1) :
    (Quantity.gap r₁ r₂).value P < limit.bound.toReal := by
  have ⟨h₁, h₂, alike⟩ := h
  simp only [Design.supportsGap, Bool.or_eq_true, Bool.and_eq_true, List.all_eq_true, ble_iff ℝ,
    toReal_ofNat] at supported
  have ⟨⟨⟨upper, lower⟩, spanned⟩, each⟩ := supported.resolve_left (Std.not_le.2 below)
  have atEnd := exp_raised_le (share := GapLimit.endShare) (by decide) small
  have high : r₂.value P ≤ limit.upper.bound.toReal :=
    good.1.value_le valid atEnd h₂ reported.1 upper
  have low : (1 - limit.lower.bound).toReal ≤ r₂.value P := by
    have mirrored := good.2.1.value_le valid atEnd h₂.mirror reported.2.1 lower
    rw [Rate.value_mirror] at mirrored
    have rest := toReal_sub ℝ 1 limit.lower.bound
    simp only [toReal_ofNat] at rest
    algebra [mirrored, rest, (h₂.value_mem (P := P)).1]
  obtain ⟨stretch, mem, above, under⟩ := Stretch.exists_of_span spanned low high
  refine Std.not_le.1 fun worse => ?_
  have apart : r₂.value P + (2 * limit.bound.toReal - 1) ≤ r₁.value P := by
    rw [Quantity.value] at worse; algebra [worse]
  have covers := (reported.2.2 stretch mem).of_le fun i =>
    alike.contrast_le_max h₁ h₂ (toReal_nonneg _) above under apart (s i)
  have middle : ((0.75 : Decimal).toReal : ℝ) = 3 / 4 := by
    show ((75 : Nat) : ℝ) / 10 ^ 2 = 3 / 4
    rw [← ofNat_eq_natCast]; algebra
  exact Sampling.Plausible.not_refutes (u := 0.75) (middle ▸ good.2.2) valid
    (exp_raised_le (by decide) small)
    (fun _ => (alike.contrast_mem h₁ h₂ h₁.value_mem h₂.value_mem).upper _)
    (middle ▸ covers) (each stretch mem)

end Supported

namespace Design.Spares

variable {s : Fin m → Z} {level : Decimal} {evidence : Evidence}
  (good : d.Spares P weight s shares q) (affordable : d.Affordable ℝ shares level) (h : q.Proper)
  (reported : d.Reports weight s evidence q) (supported : d.supports level evidence)
include good affordable h reported supported

/-- On the good event, a supported bound below one is above the quantity. -/
theorem value_lt (below : (evidence.bound.toReal : ℝ) < 1) : q.value P < evidence.bound.toReal := by
  have valid := (of_valid ℝ affordable.1).2.2
  cases q <;> cases evidence <;> try contradiction
  · exact Plausible.expect_lt affordable good h reported (Bool.and_eq_true _ _ ▸ supported).2 below
  · exact Rate.Spared.value_lt valid affordable.2 good h reported supported below
  · exact gap_lt valid affordable.2 good h reported supported below
  · simp only [supports, Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', ← Bool.not_eq_true,
      ble_iff ℝ, toReal_ofNat] at supported
    have ⟨positive, confirmed⟩ := supported.2.resolve_left (Std.not_le.2 below)
    have scaled := Plausible.expect_lt affordable good h reported confirmed
    simp only [toReal_mul, toReal_add, toReal_half, Evidence.bound, Quantity.value]
      at scaled below ⊢
    grind [min_eq_ite, max_eq_ite]

/-- On the good event, every supported bound is true. -/
theorem value_le : q.value P ≤ evidence.bound.toReal := by
  algebra [good.value_lt affordable h reported supported, (h.value_mem (P := P)).2]

end Design.Spares

/-- If both ends of a quantity are spared, supported bounds on it and its mirror enclose it. -/
theorem Design.value_mem_of_ends {all : List (Quantity ℝ Z)} {s : Fin m → Z} {level : Decimal}
    {upper lower : Evidence} (good : ∀ q ∈ Quantity.ends all, d.Spares P weight s shares q)
    (affordable : d.Affordable ℝ shares level) (mem : q ∈ all) (h : q.Proper)
    (reported : d.Reports weight s upper q ∧ d.Reports weight s lower q.mirror)
    (supported : d.supports level upper ∧ d.supports level lower) :
    1 - lower.bound.toReal ≤ q.value P ∧ q.value P ≤ upper.bound.toReal := by
  have above := (good q (List.mem_append_left _ mem)).value_le affordable h reported.1 supported.1
  have below := (good _ (List.mem_append_right _ (List.mem_map_of_mem mem))).value_le affordable
    h.mirror reported.2 supported.2
  algebra [above, below, h.value_mirror (P := P)]

end RiskProof
