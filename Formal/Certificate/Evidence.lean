import Formal.Certificate.Design
import Formal.Certificate.Tests.LimitSound

/-!
# Evidence

A statistic is a function of one example, with values in `[0, 1]`. Before the sample is drawn, a
certificate's plan names some families of statistics and shares `δ` among them. That fixes one
*good event*: no statistic's sample makes its true mean look too high. The event mentions no
summary, no test and no bound.

* It has probability at least `1 - δ` (`Design.atLeast_good`). This is the only union bound that
  certificates use.
* On it, every confirmed limit is true (`Design.Plausible.expect_le`).
-/

namespace RiskProof

open Decimal

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat}

/-- The values of the statistic `f` on the sample `s`. -/
def values (f : Z → ℝ) (s : Fin m → Z) : List ℝ := List.ofFn fun i => f (s i)

/-- The statistic that stands for the difference of two losses. -/
def difference (f g : Z → ℝ) (z : Z) : ℝ := (1 + (f z - g z)) / 2

/-- Statistics of which each may fail with probability `δ / shares`. -/
structure Family (ℝ : Type) (Z : Type v) where
  /-- Into how many shares `δ` is cut. -/
  shares : Nat
  /-- The statistics. -/
  statistics : List (Z → ℝ)

variable [MeasurableSpace Ω] [MeasurableSpace Z]

/-- The sample `S` is drawn from the law `P` in this way. -/
def Sampling.Draws (Pr : Probability ℝ Ω) (S : Fin m → Ω → Z) (P : Probability ℝ Z) :
    Sampling → Prop
  | .independent => IID Pr S P

/-- The sample `s` does not reject the true mean of `f`, at one of so many shares of `δ`. -/
def Design.Plausible (d : Design) (P : Probability ℝ Z) (s : Fin m → Z) (shares : Nat) (f : Z → ℝ) :
    Prop :=
  match d.sampling with
  | .independent => ∀ u, u ≤ expect P f → u ≤ 1 - margin.toReal →
    d.delta.toReal / shares < pValue (values f s) u

/-- The **good event**. -/
def Design.Good (d : Design) (P : Probability ℝ Z) (families : List (Family ℝ Z)) (s : Fin m → Z) :
    Prop :=
  ∀ family ∈ families, ∀ f ∈ family.statistics, d.Plausible P s family.shares f

variable {d : Design} {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin m → Ω → Z} {f g : Z → ℝ}
  {shares : Nat}

/-- The values of a statistic lie in `[0, 1]`. -/
theorem MeasurableIn.values_mem (hf : MeasurableIn 0 1 f) (s : Fin m → Z) :
    ∀ y ∈ values f s, 0 ≤ y ∧ y ≤ 1 := fun _ mem =>
  let ⟨_, same⟩ := List.mem_ofFn.1 mem
  same ▸ ⟨hf.lower _, hf.upper _⟩

/-- A difference of losses is a statistic. -/
theorem MeasurableIn.difference (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) :
    MeasurableIn 0 1 (difference f g) := by
  have same : RiskProof.difference f g = fun z => (f z - g z - -1) / (1 - -1) :=
    funext fun z => by rw [RiskProof.difference]; algebra
  exact same ▸ (hf.sub hg).normalize (by algebra)

/-- Its mean stands for the difference of the risks. -/
theorem expect_difference (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) :
    2 * expect P (difference f g) = 1 + (expect P f - expect P g) := by
  rw [expect_congr P (g := fun z => 1 / 2 * (f z - g z) + 1 / 2)
      fun z => by rw [difference]; algebra,
    expect_affine P _ _ (hf.sub hg).bounded, expect_sub P hf.bounded hg.bounded]
  algebra

namespace Design

/-- The margin is positive. -/
theorem margin_pos : (0 : ℝ) < margin.toReal := by
  simpa only [toReal_ofNat, Std.not_le] using mt (ble_iff ℝ (x := margin) (y := 0)).2 (by decide)

/-- What `valid` says. -/
theorem of_valid (ℝ : Type) [RealField ℝ] (h : d.valid) :
    0 < d.examples ∧ (0 : ℝ) < d.delta.toReal ∧ (d.delta.toReal : ℝ) < 1 := by
  simpa [valid, ← Bool.not_eq_true, ble_iff ℝ, toReal_ofNat, Std.not_le, and_assoc] using h

/-- One statistic fails with probability at most its share. -/
theorem atLeast_plausible (hS : d.sampling.Draws Pr S P) (hf : MeasurableIn 0 1 f)
    (pos : 0 < shares) :
    Pr.AtLeast (1 - d.delta.toReal / shares) fun ω => d.Plausible P (S · ω) shares f :=
  IID.atLeast_lt_pValue hS hf (div_nonneg (toReal_nonneg _) (natCast_pos pos)) margin_pos

/-- If the statistics take no more shares than there are, the good event has probability `1 - δ`. -/
theorem atLeast_good {families : List (Family ℝ Z)} (hS : d.sampling.Draws Pr S P)
    (proper : ∀ family ∈ families, 0 < family.shares ∧ ∀ f ∈ family.statistics, MeasurableIn 0 1 f)
    (budget : (families.map fun family => (family.statistics.length / family.shares : ℝ)).sum ≤ 1) :
    Pr.AtLeast (1 - d.delta.toReal) fun ω => d.Good P families (S · ω) := by
  have each (family) (h : family ∈ families) := Probability.AtLeast.forall_mem (Nat.le_refl _)
    (div_nonneg (toReal_nonneg d.delta) (natCast_pos (proper family h).1))
    fun f hf => atLeast_plausible hS ((proper family h).2 f hf) (proper family h).1
  refine (Probability.AtLeast.forall_mem_sum each).of_le ?_
  have spent := mul_le_mul_of_nonneg_right budget (toReal_nonneg d.delta)
  rw [← sum_map_mul_right, List.map_map, one_mul] at spent
  exact le_trans (le_of_eq (congrArg _ (List.map_congr_left fun _ _ => by
    rw [Function.comp_apply]; algebra))) spent

variable {s : Fin d.examples → Z} {level : Decimal} {summary : Summary} {limit : Limit}

/-- An affordable level is at most a share. -/
theorem exp_le_of_affords (h : d.affords shares level) :
    exp (-level.toReal) ≤ (d.delta.toReal / shares : ℝ) := by
  simp only [affords, Bool.and_eq_true, decide_eq_true_eq, ble_iff ℝ, toReal_mul,
    toReal_natCast] at h
  rw [exp_neg, div_le_div_iff (exp_pos _) (natCast_pos h.1), one_mul, mul_comm]
  exact le_trans h.2 (mul_le_mul_of_nonneg_right (toReal_expDown_le ..) (toReal_nonneg _))

namespace Plausible

variable (valid : d.valid) (affordable : d.affords shares level)
include valid affordable

/-- On the good event, a confirmed limit below one is above the mean. -/
theorem expect_lt (good : d.Plausible P s shares f) (hf : MeasurableIn 0 1 f)
    (described : summary.Describes (values f s)) (confirmed : d.confirms level summary limit)
    (proper : (limit.bound.toReal : ℝ) < 1) : expect P f < limit.bound.toReal := by
  simp only [confirms, Bool.or_eq_true, Bool.and_eq_true, ble_iff ℝ, toReal_add, toReal_ofNat]
    at confirmed
  have ⟨room, passed⟩ := confirmed.resolve_left (Std.not_le.2 proper)
  have length : (values f s).length = d.examples := List.length_ofFn
  have small := Test.pValue_le (test := limit.test) (level := level) (by rwa [length]) described
    (hf.values_mem s) (by rw [length]; exact (of_valid ℝ valid).1) proper
  exact Std.not_le.1 fun low => Std.not_le.2 (good _ low (by algebra [room]))
    (le_trans small (exp_le_of_affords affordable))

/-- On the good event, every confirmed limit is true. -/
theorem expect_le (good : d.Plausible P s shares f) (hf : MeasurableIn 0 1 f)
    (described : summary.Describes (values f s)) (confirmed : d.confirms level summary limit) :
    expect P f ≤ limit.bound.toReal := by
  algebra [good.expect_lt valid affordable hf described confirmed, (hf.expect_mem P).2]

/-- A limit for the mirror is a lower limit. -/
theorem le_expect (good : d.Plausible P s shares fun z => 1 - f z) (hf : MeasurableIn 0 1 f)
    (described : summary.Describes (values f s))
    (confirmed : d.confirms level (summary.mirror d.examples) limit) :
    1 - limit.bound.toReal ≤ expect P f := by
  have mirrored := described.mirror (hf.values_mem s)
  rw [values, List.length_ofFn, List.map_ofFn] at mirrored
  algebra [good.expect_le valid affordable hf.one_sub mirrored confirmed,
    expect_one_sub P hf.bounded]

end Plausible

end Design

end RiskProof
