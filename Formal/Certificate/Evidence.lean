import Formal.Certificate.Sampling

/-!
# Evidence

Before the sample is drawn, a certificate's plan names some families of statistics and shares `δ`
among them. That fixes one *good event*: the sample rejects no statistic's true mean. The event
mentions no digest, no test and no bound.

* It has probability at least `1 - δ` (`Design.atLeast_good`). Every kind of certificate gets its
  union bound from here.
* On it, every confirmed limit is true (`Design.Plausible.expect_le`).
-/

namespace RiskProof

open Decimal FixedPoint

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat}

/-- The statistic that stands for the difference of two losses. -/
def difference (f g : Z → ℝ) (z : Z) : ℝ := (1 + (f z - g z)) / 2

/-- Statistics of which each may fail with probability `δ / shares`. -/
structure Family (ℝ : Type) (Z : Type v) where
  /-- Into how many shares `δ` is cut. -/
  shares : Nat
  /-- The statistics. -/
  statistics : List (Z → ℝ)

/-- The digest is true of the statistic `f` on the sample `s`. -/
def Design.Describes (d : Design) (weight : Fin m → Z → Nat) (s : Fin m → Z) (digest : Digest)
    (f : Z → ℝ) : Prop :=
  d.sampling.Describes (fun i => weight i (s i)) digest fun i => f (s i)

variable [MeasurableSpace Ω] [MeasurableSpace Z]

/-- The sample `s` does not reject the true mean of `f`, at one of so many shares of `δ`. -/
def Design.Plausible (d : Design) (P : Probability ℝ Z) (weight : Fin m → Z → Nat) (s : Fin m → Z)
    (shares : Nat) (f : Z → ℝ) : Prop :=
  d.sampling.Plausible (d.delta.toReal / shares : ℝ) (expect P f) (fun i => weight i (s i))
    fun i => f (s i)

/-- The **good event**: the sample rejects the true mean of no statistic of any family. -/
def Design.Good (d : Design) (P : Probability ℝ Z) (weight : Fin m → Z → Nat) (s : Fin m → Z)
    (families : List (Family ℝ Z)) : Prop :=
  ∀ family ∈ families, ∀ f ∈ family.statistics, d.Plausible P weight s family.shares f

variable {d : Design} {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin m → Ω → Z} {f g : Z → ℝ}
  {weight : Fin m → Z → Nat} {shares : Nat}

/-- The union bound over `Fin n`. -/
theorem Probability.AtLeast.forall_fin {n : Nat} {A : Fin n → Ω → Prop} {α : Fin n → ℝ}
    (h : ∀ k, Pr.AtLeast (1 - α k) (A k)) : Pr.AtLeast (1 - ∑ k, α k) fun ω => ∀ k, A k ω := by
  have together := forall_mem_sum (l := .finRange n) fun k _ => h k
  rw [List.finRange, List.map_ofFn, sum_ofFn] at together
  exact together.mono fun _ all k => all k (List.mem_finRange k)

/-- A difference of losses is a statistic. -/
theorem MeasurableIn.difference (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) :
    MeasurableIn 0 1 (difference f g) := by
  have same : RiskProof.difference f g = fun z => (f z - g z - -1) / (1 - -1) :=
    funext fun z => by rw [RiskProof.difference]; algebra
  exact same ▸ (hf.sub hg).normalize (by algebra)

/-- The mean of `difference f g` determines the difference of the means. -/
theorem expect_difference (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) :
    2 * expect P (difference f g) = 1 + (expect P f - expect P g) := by
  have affine (z : Z) : difference f g z = 1 / 2 * (f z - g z) + 1 / 2 := by
    rw [difference]; algebra
  rw [expect_congr P affine, expect_affine P _ _ (hf.sub hg).bounded,
    expect_sub P hf.bounded hg.bounded]
  algebra

namespace Design

/-- A valid design has `0 < δ < 1` and a valid sampling. -/
theorem of_valid (ℝ : Type) [RealField ℝ] (h : d.valid) :
    (0 : ℝ) < d.delta.toReal ∧ (d.delta.toReal : ℝ) < 1 ∧ d.sampling.valid := by
  simpa [valid, ← Bool.not_eq_true, ble_iff ℝ, toReal_ofNat, Std.not_le, and_assoc] using h

/-- If the statistics take no more shares than there are, the good event has probability `1 - δ`. -/
theorem atLeast_good {families : List (Family ℝ Z)} (hS : d.sampling.Draws Pr S weight P)
    (valid : d.valid)
    (proper : ∀ family ∈ families, 0 < family.shares ∧ ∀ f ∈ family.statistics, MeasurableIn 0 1 f)
    (budget : (families.map fun family => (family.statistics.length / family.shares : ℝ)).sum ≤ 1) :
    Pr.AtLeast (1 - d.delta.toReal) fun ω => d.Good P weight (S · ω) families := by
  have each (family) (h : family ∈ families) :=
    have share := div_nonneg (toReal_nonneg (ℝ := ℝ) d.delta) (natCast_pos (proper family h).1)
    Probability.AtLeast.forall_mem (Nat.le_refl _) share fun f hf =>
      Sampling.atLeast_plausible hS (of_valid ℝ valid).2.2 ((proper family h).2 f hf) share
  refine (Probability.AtLeast.forall_mem_sum each).of_le ?_
  have spent := mul_le_mul_of_nonneg_right budget (toReal_nonneg d.delta)
  rw [← sum_map_mul_right, List.map_map, one_mul] at spent
  exact le_trans (le_of_eq (congrArg _ (List.map_congr_left fun _ _ => by
    rw [Function.comp_apply]; algebra))) spent

/-- The good event of one family, with a share for each statistic, has probability `1 - δ`. -/
theorem atLeast_good_one {family : Family ℝ Z} (hS : d.sampling.Draws Pr S weight P)
    (valid : d.valid) (pos : 0 < family.shares) (unit : ∀ f ∈ family.statistics, MeasurableIn 0 1 f)
    (budget : family.statistics.length ≤ family.shares) :
    Pr.AtLeast (1 - d.delta.toReal) fun ω => d.Good P weight (S · ω) [family] :=
  atLeast_good hS valid (List.forall_mem_singleton.2 ⟨pos, unit⟩)
    (le_trans (le_of_eq (add_zero _)) (div_le_one (natCast_pos pos) (natCast_le.2 budget)))

/-- A level is high enough for one of so many shares of `δ`. -/
def Affordable (ℝ : Type) [RealField ℝ] (d : Design) (shares : Nat) (level : Decimal) : Prop :=
  d.valid ∧ exp (-level.toReal) ≤ (d.delta.toReal / shares : ℝ)

/-- A level that `affords` accepts is high enough. -/
theorem affordable_of_affords {level : Decimal} (valid : d.valid) (h : d.affords shares level) :
    d.Affordable ℝ shares level := by
  simp only [affords, Bool.and_eq_true, decide_eq_true_eq, ble_iff ℝ, toReal_mul,
    toReal_natCast] at h
  refine ⟨valid, ?_⟩
  rw [exp_neg, div_le_div_iff (exp_pos _) (natCast_pos h.1), one_mul, mul_comm]
  exact le_trans h.2 (mul_le_mul_of_nonneg_right (toReal_expDown_le ..) (toReal_nonneg _))

/-- `d.level more` is high enough for one of `shares` shares, if `shares ≤ more`. -/
theorem affordable_level {more : Nat} (valid : d.valid) (pos : 0 < shares) (h : shares ≤ more) :
    d.Affordable ℝ shares (d.level more) := by
  have ⟨positive, small, _⟩ := of_valid ℝ valid
  have hmore := Nat.lt_of_lt_of_le pos h
  have scale : 0 < 10 ^ d.delta.places := Nat.pow_pos (by decide)
  have digits := digits_pos positive
  have ordered : d.delta.digits ≤ more * 10 ^ d.delta.places :=
    Nat.le_trans (Nat.le_of_lt (digits_lt_of_toReal_lt_one small)) (Nat.le_mul_of_pos_left _ hmore)
  have high := (le_div_iff unit_pos).2 (log_mem (ℝ := ℝ) digits ordered).2
  refine ⟨valid, le_trans ?_
    (div_le_div_of_le_left (le_of_lt positive) (natCast_pos pos) (natCast_le.2 h))⟩
  rw [← le_log_iff (div_pos positive (natCast_pos hmore)), log_div positive (natCast_pos hmore),
    log_toReal digits, level, toReal_eq_div]
  rw [log_natCast_mul hmore scale] at high
  exact le_trans (neg_le_neg high) (by algebra)

namespace Plausible

variable {s : Fin m → Z} {level : Decimal} {digest : Digest} {limit : Limit}
  (affordable : d.Affordable ℝ shares level)
include affordable

/-- On the good event, a confirmed limit below one is above the mean. -/
theorem expect_lt (good : d.Plausible P weight s shares f) (hf : MeasurableIn 0 1 f)
    (described : d.Describes weight s digest f) (confirmed : d.confirms level digest limit)
    (below : (limit.bound.toReal : ℝ) < 1) : expect P f < limit.bound.toReal :=
  Sampling.Plausible.lt affordable.2 (fun _ => ⟨hf.lower _, hf.upper _⟩) good
    (of_valid ℝ affordable.1).2.2 described confirmed below

/-- On the good event, every confirmed limit is true. -/
theorem expect_le (good : d.Plausible P weight s shares f) (hf : MeasurableIn 0 1 f)
    (described : d.Describes weight s digest f) (confirmed : d.confirms level digest limit) :
    expect P f ≤ limit.bound.toReal := by
  algebra [good.expect_lt affordable hf described confirmed, (hf.expect_mem P).2]

/-- On the good event, an upper limit for `1 - f` gives a lower limit for `f`. -/
theorem le_expect (good : d.Plausible P weight s shares fun z => 1 - f z) (hf : MeasurableIn 0 1 f)
    (described : d.Describes weight s digest f) (confirmed : d.confirms level digest.mirror limit) :
    1 - limit.bound.toReal ≤ expect P f := by
  have mirrored := Layered.mirror described
    (List.forall_mem_ofFn (d.sampling.values_mem fun _ => ⟨hf.lower _, hf.upper _⟩))
  simp only [List.map_ofFn, Function.comp_def, ← Sampling.values_one_sub] at mirrored
  rw [← digest.examples_mirror] at mirrored
  algebra [good.expect_le affordable hf.one_sub mirrored confirmed, expect_one_sub P hf.bounded]

end Plausible

end Design

end RiskProof
