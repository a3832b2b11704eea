import Formal.Concentration.Duel.Bets
import Formal.Concentration.Duel.Differences
import Formal.Certificate.Arithmetic.FixedPointLemmas
import Formal.Certificate.Tests.Summary

/-!
# What a summary says

`summary.Describes x` says that a summary is true of the sample `x`. Then it bounds the sum
(`Describes.sum_le`), and its mirror is true of `1 - x` (`Describes.mirror`).
-/

namespace RiskProof

open Decimal FixedPoint
open List (Perm)

variable {ℝ : Type} [RealField ℝ] {x : List ℝ} {scale : Nat} {bins : List Bin}

/-- The values `x` fill the bin, in units of `1 / scale`. -/
structure Bin.Holds (b : Bin) (scale : Nat) (x : List ℝ) : Prop where
  /-- The bin lies within `[0, 1]`. -/
  proper : b.low ≤ b.high ∧ b.high ≤ scale
  /-- They are as many as it says. -/
  count : x.length = b.count
  /-- Each lies between its ends. -/
  inside : ∀ y ∈ x, b.low ≤ y * scale ∧ y * scale ≤ b.high
  /-- Their sum is in its range. -/
  total : b.least ≤ x.sum * scale ∧ x.sum * scale ≤ b.most

/-- The sample can be dealt out to the bins. -/
def Binned (scale : Nat) : List Bin → List ℝ → Prop
  | [], x => x = []
  | b :: bins, x =>
    ∃ first rest, Perm x (first ++ rest) ∧ b.Holds scale first ∧ Binned scale bins rest

/-- The summary is true of the sample `x`. -/
def Summary.Describes (x : List ℝ) : Summary → Prop
  | .total least most => least.toReal ≤ x.sum ∧ x.sum ≤ most.toReal
  | .binary least most => (∀ y ∈ x, y = 0 ∨ y = 1) ∧ least ≤ x.sum ∧ x.sum ≤ most
  | .ternary ones halves zeros => Perm x (RiskProof.ternary ones halves zeros)
  | .bins scale all => 0 < scale ∧ Binned scale all x
  | .moments least most squares cubes fourths => (least.toReal ≤ x.sum ∧ x.sum ≤ most.toReal) ∧
    powerSum 2 x ≤ squares.toReal ∧ x.length + powerSum 3 x ≤ cubes.toReal ∧
    powerSum 4 x ≤ fourths.toReal

/-- A bound on an additive quantity in each bin is a bound on the whole sample. -/
theorem Binned.le_sumBins (h : Binned scale bins x) {F : List ℝ → ℝ} {f : Bin → Nat}
    (empty : F [] ≤ 0)
    (additive : ∀ x first rest, Perm x (first ++ rest) → F x = F first + F rest)
    (each : ∀ b x, b.Holds scale x → F x ≤ f b) : F x ≤ sumBins f bins := by
  induction bins generalizing x with
  | nil => rwa [show x = [] from h, sumBins, natCast_zero]
  | cons b bins ih =>
    obtain ⟨first, rest, order, holds, h⟩ := h
    rw [additive x first rest order, sumBins, Nat.add_eq, natCast_add]
    exact add_le_add (each b first holds) (ih h)

/-- If a property holds throughout some bins, it holds at least as often as they count. -/
theorem Binned.le_countP (h : Binned scale bins x) {chosen : Bin → Bool} {p : ℝ → Bool}
    (each : ∀ b x, b.Holds scale x → chosen b → ∀ y ∈ x, p y) :
    sumBins (fun b => bif chosen b then b.count else 0) bins ≤ x.countP p := by
  induction bins generalizing x with
  | nil => exact Nat.zero_le _
  | cons b bins ih =>
    obtain ⟨first, rest, order, holds, h⟩ := h
    rw [order.countP_eq, List.countP_append]
    refine Nat.add_le_add ?_ (ih h)
    cases yes : chosen b <;> simp only [yes, cond_true, cond_false, Nat.zero_le]
    rw [List.countP_eq_length.2 (each b first holds yes), holds.count]
    exact Nat.le_refl _

/-- The mirrored bin holds the complements. -/
theorem Bin.Holds.mirror {b : Bin} (h : b.Holds scale x) :
    (b.mirror scale).Holds scale (x.map (1 - ·)) := by
  have ⟨ordered, top⟩ := h.proper
  have top' := natCast_le (ℝ := ℝ).2 top
  have full : x.sum * scale ≤ b.count * scale := by
    rw [← h.count, ← sum_map_mul_right]
    exact x.length_map (· * (scale : ℝ)) ▸ sum_le_length_mul
      (List.forall_mem_map.2 fun y hy => le_trans (h.inside y hy).2 top')
  unfold Bin.mirror
  notate
  refine ⟨by simp only; omega, (List.length_map _).trans h.count,
    List.forall_mem_map.2 fun y hy => ?_, ?_⟩
  · simp only [natCast_sub top, natCast_sub (Nat.le_trans ordered top)]
    algebra [h.inside y hy]
  · rw [sum_map_one_sub, h.count]
    exact ⟨natCast_sub_le (by algebra [full]) (by rw [natCast_mul]; algebra [h.total]),
      le_trans (by rw [natCast_mul]; algebra [h.total]) (le_natCast_sub ..)⟩

namespace Summary.Describes

variable {summary : Summary}

/-- A summary bounds the sum. -/
theorem sum_le (h : summary.Describes x) : x.sum ≤ summary.most.toReal := by
  cases summary with
  | total => exact h.2
  | moments => exact h.1.2
  | binary => exact (toReal_natCast (ℝ := ℝ) _).symm ▸ h.2.2
  | ternary ones halves zeros =>
    simp only [sum_perm h, RiskProof.ternary, sum_append, sum_replicate, most, toReal_add,
      toReal_mul, toReal_natCast, toReal_half]
    algebra
  | bins scale all =>
    have scaled := h.2.le_sumBins (F := fun x => x.sum * scale) (f := (·.most))
      (le_of_eq (zero_mul _)) (fun _ _ _ order => by rw [sum_perm order, sum_append, right_distrib])
      fun _ _ holds => holds.total.2
    rw [most, toReal_eq_div, le_div_iff (natCast_pos (Nat.pow_pos (by decide)))]
    refine le_trans (le_of_eq ?_) (le_scaleUp h.1 scaled)
    dsimp only
    generalize ((10 ^ 20 : Nat) : ℝ) = c
    algebra [ne_of_gt (natCast_pos (ℝ := ℝ) h.1)]

/-- Every summary gives a histogram. -/
theorem asBins (h : summary.Describes x) (unit : ∀ y ∈ x, 0 ≤ y ∧ y ≤ 1) :
    0 < (summary.asBins x.length).1 ∧
      Binned (summary.asBins x.length).1 (summary.asBins x.length).2 x := by
  have one {least most : Nat} (range : least ≤ x.sum ∧ x.sum ≤ most) :
      0 < 1 ∧ Binned 1 [⟨0, 1, x.length, least, most⟩] x := by
    refine ⟨Nat.one_pos, x, [], by rw [List.append_nil], ⟨by simp, rfl, ?_, ?_⟩, rfl⟩ <;>
      simpa only [natCast_zero, natCast_one, mul_one]
  have any : (0 : Nat) ≤ x.sum ∧ x.sum ≤ x.length := by
    have low := sum_nonneg fun i : Fin x.length => (unit _ (x.get_mem i)).1
    rw [← sum_map_eq_sum x fun y => y, List.map_id'] at low
    algebra [low, sum_le_length_mul (unit · · |>.2), natCast_zero (α := ℝ)]
  cases summary with
  | total | moments => exact one any
  | binary => exact one h.2
  | bins => exact h
  | ternary ones halves zeros =>
    have atom {v n total : Nat} {y : ℝ} (hv : v ≤ 2) (value : y * (2 : Nat) = v)
        (sum : total = v * n) : Bin.Holds ⟨v, v, n, total, total⟩ 2 (List.replicate n y) := by
      refine ⟨⟨Nat.le_refl v, hv⟩, List.length_replicate, by grind only [List.mem_replicate], ?_⟩
      simp only [sum_replicate, sum, natCast_mul, ← value]
      algebra
    show 0 < 2 ∧ Binned 2 [_, _, _] x
    exact ⟨by decide, _, _, h, atom (by decide) (by algebra) rfl,
      _, _, .refl _, atom (by decide) (by algebra) (Nat.one_mul _).symm,
      _, [], by rw [List.append_nil], atom (by decide) (by algebra) (Nat.zero_mul _).symm, rfl⟩

/-- The mirror describes the complements. -/
theorem mirror (h : summary.Describes x) (unit : ∀ y ∈ x, 0 ≤ y ∧ y ≤ 1) :
    (summary.mirror x.length).Describes (x.map (1 - ·)) := by
  have full : x.sum ≤ x.length := mul_one (x.length : ℝ) ▸ sum_le_length_mul (unit · · |>.2)
  have range {least most : Decimal} (h : least.toReal ≤ x.sum ∧ x.sum ≤ most.toReal) :
      (total (x.length - most) (x.length - least)).Describes (x.map (1 - ·)) := by
    simp only [Describes, sum_map_one_sub]
    algebra [h, full, toReal_sub ℝ x.length most, toReal_sub ℝ x.length least,
      toReal_natCast (ℝ := ℝ) x.length]
  cases summary with
  | total => exact range h
  | moments => exact range h.1
  | binary least most =>
    refine ⟨List.forall_mem_map.2 fun y hy => by algebra [h.1 y hy], ?_⟩
    rw [sum_map_one_sub]
    exact ⟨natCast_sub_le (sub_nonneg_iff.2 full) (by algebra [h.2]),
      le_trans (by algebra [h.2]) (le_natCast_sub ..)⟩
  | ternary ones halves zeros =>
    refine (Perm.map _ h).trans ?_
    simp only [RiskProof.ternary, List.map_append, List.map_replicate, sub_self,
      show (1 - 1 / 2 : ℝ) = 1 / 2 by algebra, show (1 - 0 : ℝ) = 1 by algebra]
    refine List.perm_append_comm.trans ?_
    rw [List.append_assoc]
    exact List.perm_append_comm_assoc ..
  | bins scale all =>
    refine ⟨h.1, ?_⟩
    have h := h.2
    clear range unit full ‹Describes x _›
    induction all generalizing x with
    | nil => exact congrArg (List.map _) h
    | cons b all ih =>
      obtain ⟨first, rest, order, holds, h⟩ := h
      exact ⟨_, _, List.map_append ▸ order.map _, holds.mirror, ih h⟩

end Summary.Describes

end RiskProof
