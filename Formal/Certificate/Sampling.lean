import Formal.Probability.SizeBias
import Formal.Concentration.BlockMeans
import Formal.Concentration.Ratio
import Formal.Certificate.Design
import Formal.Certificate.Tests.DigestSound

/-!
# What each sampling means

A statistic is a function of one unit, with values in `[0, 1]`. A unit's weight may depend on its
place in the sample, as in groups, or on the unit itself, as a cluster's size does. For each
sampling, this file says how the sample is drawn (`Sampling.Draws`), what a digest says of it
(`Sampling.Describes`), and when it does not reject a statistic's true mean (`Sampling.Plausible`).
Every kind of certificate needs two facts:

* the sample is plausible with probability `1 - α` (`Sampling.atLeast_plausible`);
* if it is, every confirmed limit is above the mean (`Sampling.Plausible.lt`).
-/

namespace RiskProof

open Decimal FixedPoint

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat}

/-- The weights of the first units, as far as they add up to at most `n`, and zero for the rest. -/
def firstWeights (weight : Fin m → Nat) (n : Nat) (i : Fin m) : Nat :=
  if ((List.ofFn weight).take (i.val + 1)).sum ≤ n then weight i else 0

/-- The units that `firstWeights` keeps are some first few. -/
theorem exists_firstWeights_eq (weight : Fin m → Nat) (n : Nat) :
    ∃ t, ∀ i, firstWeights weight n i = if i.val < t then weight i else 0 := by
  suffices fits : ∀ (l : List Nat) n, ∃ t, ∀ i < l.length, (l.take (i + 1)).sum ≤ n ↔ i < t from
    (fits (.ofFn weight) n).imp fun t h i => by
      simp only [firstWeights, h i (by simp only [List.length_ofFn, i.isLt])]
  intro l
  induction l with
  | nil => exact fun _ => ⟨0, nofun⟩
  | cons first l ih =>
    intro n
    obtain ⟨t, rest⟩ := ih (n - first)
    refine ⟨if first ≤ n then t + 1 else 0, fun i hi => ?_⟩
    rw [List.take_succ_cons, List.sum_cons]
    cases i with
    | zero => grind only [List.take_zero, List.sum_nil]
    | succ i => grind only [rest i (Nat.lt_of_succ_lt_succ hi)]

/-- The weights of the units when `n` examples are used. At any time, those are the first `n`, and
the later units weigh nothing. In blocks, the first unit of each block stands for it. -/
def Sampling.weights (weight : Fin m → Nat) (n : Nat) : Sampling → Fin m → Nat
  | .anytime .. => fun i => if i.val < n then 1 else 0
  | .sizedAnytime .. => firstWeights weight n
  | .blocks count => fun i => if i.val < count then 1 else 0
  | .independent | .weighted .. | .sized _ => weight

/-- What the test sees of the values `x`. In blocks, each unit has the mean of its block. -/
def Sampling.values (x : Fin m → ℝ) : Sampling → Fin m → ℝ
  | .blocks count => fun i => blockMean count x (i % count)
  | .independent | .weighted .. | .anytime .. | .sized _ | .sizedAnytime .. => x

namespace Sampling

variable (sampling : Sampling) {x y : Fin m → ℝ}

/-- What the test sees rises with the values. -/
theorem values_mono (h : ∀ i, x i ≤ y i) (i : Fin m) :
    sampling.values x i ≤ sampling.values y i := by
  cases sampling
  case blocks => exact blockMean_mono h i
  all_goals exact h i

/-- It is an affine function of them. -/
theorem values_affine (a c : ℝ) (x y : Fin m → ℝ) (i : Fin m) :
    sampling.values (fun j => a * x j + y j + c) i =
      a * sampling.values x i + sampling.values y i + c := by
  cases sampling
  case blocks => exact blockMean_affine a c x y i
  all_goals rfl

/-- It sees a constant as it is. -/
theorem values_const (c : ℝ) (i : Fin m) : sampling.values (fun _ => c) i = c := by
  cases sampling
  case blocks => exact blockMean_const c i
  all_goals rfl

/-- It sees the mirror image of the values as the mirror image of what it sees. -/
theorem values_one_sub (x : Fin m → ℝ) (i : Fin m) :
    sampling.values (fun j => 1 - x j) i = 1 - sampling.values x i := by
  have affine := sampling.values_affine (-1) 1 x (fun _ => 0) i
  simp only [show ∀ y : ℝ, -1 * y + 0 + 1 = 1 - y by algebra, values_const] at affine
  exact affine

/-- What it sees of values in `[0, 1]` is in `[0, 1]`. -/
theorem values_mem (unit : ∀ i, 0 ≤ x i ∧ x i ≤ 1) (i : Fin m) :
    0 ≤ sampling.values x i ∧ sampling.values x i ≤ 1 :=
  ⟨sampling.values_const (0 : ℝ) i ▸ sampling.values_mono (unit · |>.1) i,
    sampling.values_const (1 : ℝ) i ▸ sampling.values_mono (unit · |>.2) i⟩

end Sampling

/-- The digest is true of the values `x`, whose units have these weights. -/
def Sampling.Describes (sampling : Sampling) (weight : Fin m → Nat) (digest : Digest)
    (x : Fin m → ℝ) : Prop :=
  Layered digest (.ofFn fun i => (sampling.weights weight digest.examples i, sampling.values x i))

/-- No `u` up to `μ` has a p-value as small as `α`. -/
def DuelHolds (α μ : ℝ) (weight : Fin m → Nat) (x : Fin m → ℝ) : Prop :=
  ∀ u, u ≤ μ → u ≤ 1 - margin.toReal → α < pValue (repeated (.ofFn fun i => (weight i, x i))) u

/-- No weight exceeds `heaviest`, and at every `u` up to `μ`, each stake's wealth stays below
`1 / (share * α)`. -/
def StakesHold (α μ : ℝ) (stakes : List Stake) (heaviest : Nat) (weight : Fin m → Nat)
    (x : Fin m → ℝ) : Prop :=
  (∀ i, weight i ≤ heaviest) ∧ ∀ stake ∈ stakes, ∀ u, u ≤ μ → u ≤ 1 - margin.toReal →
    stake.share.toReal * α *
      stakedWealth (fun i => (stake.size.toReal / heaviest * weight i : ℝ)) x u < 1

/-- No weight exceeds `cap`, and no `u` up to `μ` has a p-value as small as `α`, as the ratio of a
unit's weighted value to its weight. -/
def RatioHolds (α μ : ℝ) (cap : Nat) (weight : Fin m → Nat) (x : Fin m → ℝ) : Prop :=
  (∀ i, weight i ≤ cap) ∧ ∀ u, u ≤ μ → u ≤ 1 - margin.toReal →
    α < ratioPValue (.ofFn fun i => ((weight i / cap : ℝ) * x i, (weight i / cap : ℝ))) u

/-- The values `x` do not reject the mean `μ` at the level `α`. -/
def Sampling.Plausible (α μ : ℝ) (weight : Fin m → Nat) (x : Fin m → ℝ) : Sampling → Prop
  | .independent => DuelHolds α μ weight x
  | .weighted stakes heaviest => StakesHold α μ stakes heaviest weight x
  | .anytime stakes pool share =>
    (∀ n, StakesHold α μ stakes 1 (fun i => if i.val < n then 1 else 0) x) ∧
      (0 < pool → DuelHolds (share.toReal * α) μ (fun i => if i.val < pool then 1 else 0) x)
  | .sized cap => RatioHolds α μ cap weight x
  | .sizedAnytime stakes cap => ∀ n, StakesHold α μ stakes cap (firstWeights weight n) x
  | .blocks count =>
    DuelHolds α μ (fun i => if i.val < count then 1 else 0) ((Sampling.blocks count).values x)

/-- The margin is positive. -/
theorem margin_pos : (0 : ℝ) < margin.toReal := by
  simpa only [toReal_ofNat, Std.not_le] using mt (ble_iff ℝ (x := margin) (y := 0)).2 (by decide)

/-- A stake, scaled by a weight over the heaviest, stays in `[0, 1)`. -/
theorem scaled_stake_mem {s : Decimal} {c heaviest : Nat} (stake : isStake s)
    (light : c ≤ heaviest) :
    0 ≤ (s.toReal / heaviest * c : ℝ) ∧ (s.toReal / heaviest * c : ℝ) < 1 := by
  obtain rfl | pos := Nat.eq_zero_or_pos c
  · rw [natCast_zero, mul_zero]; algebra
  have top := natCast_pos (ℝ := ℝ) (Nat.lt_of_lt_of_le pos light)
  have rate := div_nonneg (toReal_nonneg s) top
  have small := (toReal_mem_of_isStake (ℝ := ℝ) stake).2
  exact ⟨mul_nonneg rate natCast_nonneg, lt_of_le_of_lt
    (mul_le_mul_of_nonneg_left (natCast_le.2 light) rate) (by rwa [div_mul_cancel (ne_of_gt top)])⟩

/-! ### A plausible sample makes confirmed limits true -/

section Confirmed

variable {α μ : ℝ} {weight : Fin m → Nat} {x : Fin m → ℝ} {level share : Decimal} {digest : Digest}
  {limit : Limit}

/-- If `level` is high enough for `α`, the raised level is high enough for `share * α`. -/
theorem exp_raised_le (h : isShare share) (small : exp (-level.toReal) ≤ α) :
    exp (-(level.raised share).toReal) ≤ share.toReal * α := by
  simp only [isShare, Bool.and_eq_true, Nat.blt_eq, Nat.ble_eq] at h
  have pos : (0 : ℝ) < share.toReal := share.toReal_eq_div (ℝ := ℝ) ▸
    div_pos (natCast_pos h.1) (natCast_pos (Nat.lt_of_lt_of_le h.1 h.2))
  have raised : level.toReal - log share.toReal ≤ ((level.raised share).toReal : ℝ) := by
    rw [Decimal.raised, toReal_eq_div ⟨_, 24⟩, log_toReal h.1]
    refine (le_div_iff unit_pos).2 (le_trans ?_ (le_of_eq (natCast_add ..).symm))
    algebra [le_up (le_refl (level.toReal : ℝ)), (log_mem (ℝ := ℝ) h.1 h.2).2]
  calc exp (-(level.raised share).toReal)
      ≤ exp (log share.toReal + -level.toReal) := exp_le_exp.2 (by algebra [raised])
    _ ≤ share.toReal * α := by
      rw [exp_add, exp_log pos]; exact mul_le_mul_of_nonneg_left small (le_of_lt pos)

variable (small : exp (-level.toReal) ≤ α) (unit : ∀ i, 0 ≤ x i ∧ x i ≤ 1)
  (room : (limit.bound.toReal : ℝ) ≤ 1 - margin.toReal)
include small unit room

/-- If the duel does not reject `μ`, a limit that it confirms is above `μ`. -/
theorem DuelHolds.lt (good : DuelHolds α μ weight x)
    (described : Layered digest (.ofFn fun i => (weight i, x i))) (h : limit.byDuel level digest) :
    μ < limit.bound.toReal := by
  unfold Limit.byDuel at h
  split at h
  · simp only [Bool.and_eq_true, Nat.blt_eq] at h
    have rare := described.pValue_le h.2 (List.forall_mem_ofFn unit) h.1
      (by algebra [room, margin_pos (ℝ := ℝ)])
    exact Std.not_le.1 fun low => Std.not_le.2 (good _ low room) (le_trans rare small)
  · contradiction

/-- If no stake rejects `μ`, a limit that one of them confirms is above `μ`. -/
theorem StakesHold.lt {stakes : List Stake} {heaviest : Nat}
    (good : StakesHold α μ stakes heaviest weight x) (valid : stakes.all (isStake ·.size))
    (described : Layered digest (.ofFn fun i => (weight i, x i)))
    (h : limit.byStake level digest stakes heaviest) : μ < limit.bound.toReal := by
  unfold Limit.byStake at h
  split at h
  case h_2 => contradiction
  simp only [List.any_eq_true, Bool.and_eq_true] at h
  obtain ⟨stake, mem, ⟨-, share⟩, test⟩ := h
  have size := List.all_eq_true.1 valid stake mem
  have rich := described.le_stakedWealth test size (fun i => scaled_stake_mem size (good.1 i)) unit
    (by algebra [room, margin_pos (ℝ := ℝ)]) (le_up (le_refl _))
  have product := mul_le_mul (exp_raised_le share small) rich (exp_nonneg _) (exp_nonneg _)
  rw [mul_comm (exp _), exp_mul_exp_neg] at product
  exact Std.not_le.1 fun low => Std.not_le.2 (good.2 stake mem _ low room) product

/-- If the test of a ratio does not reject `μ`, a limit that it confirms is above `μ`. -/
theorem RatioHolds.lt {cap : Nat} (good : RatioHolds α μ cap weight x) (pos : 0 < cap)
    (described : Layered digest (.ofFn fun i => (weight i, x i)))
    (h : limit.byRatio level digest cap) : μ < limit.bound.toReal := by
  unfold Limit.byRatio at h
  split at h
  case h_2 => contradiction
  rename_i stake _
  have ⟨size, test⟩ := Bool.and_eq_true _ _ ▸ h
  have below : (limit.bound.toReal : ℝ) < 1 := by algebra [room, margin_pos (ℝ := ℝ)]
  let b (i : Fin m) : ℝ := weight i / cap
  have units (i : Fin m) : b i * x i ≤ b i ∧ b i ≤ 1 :=
    have nonneg : 0 ≤ b i := div_nonneg natCast_nonneg (natCast_pos pos)
    ⟨le_trans (mul_le_mul_of_nonneg_left (unit i).2 nonneg) (le_of_eq (mul_one _)),
      div_le_one (natCast_pos pos) (natCast_le.2 (good.1 i))⟩
  have rich : exp level.toReal ≤
      ratioWealth (fun _ => stake.toReal) (fun i => b i * x i) b limit.bound.toReal :=
    calc exp level.toReal
        ≤ stakedWealth (fun i => (stake.toReal / cap * weight i : ℝ)) x limit.bound.toReal :=
          described.le_stakedWealth test size (fun i => scaled_stake_mem size (good.1 i)) unit below
            (le_up (le_refl _))
      _ = _ := by
          rw [ratioWealth_mul]
          exact congrArg (stakedWealth · x _) (funext fun i => by simp only [b]; algebra)
  have rare := ratioPValue_le_of_ratioWealth (toReal_mem_of_isStake size) units below rich
  exact Std.not_le.1 fun low => Std.not_le.2 (good.2 _ low room) (le_trans rare small)

omit room in
/-- If the values are plausible, a confirmed limit below one is above the mean. -/
theorem Sampling.Plausible.lt {d : Design} (good : d.sampling.Plausible α μ weight x)
    (valid : d.sampling.valid) (described : d.sampling.Describes weight digest x)
    (confirmed : d.confirms level digest limit) (below : (limit.bound.toReal : ℝ) < 1) :
    μ < limit.bound.toReal := by
  simp only [Design.confirms, Bool.or_eq_true, Bool.and_eq_true, ble_iff ℝ, toReal_add,
    toReal_ofNat] at confirmed
  have ⟨far, passed⟩ := confirmed.resolve_left (Std.not_le.2 below)
  have room : (limit.bound.toReal : ℝ) ≤ 1 - margin.toReal := by algebra [far]
  clear confirmed
  generalize d.sampling = sampling at good valid described passed
  cases sampling with
  | independent => exact DuelHolds.lt small unit room good described passed
  | blocks => exact DuelHolds.lt small (values_mem _ unit) room good described passed
  | weighted =>
    exact StakesHold.lt small unit room good (Bool.and_eq_true _ _ ▸ valid).1 described passed
  | anytime stakes pool share =>
    simp only [Bool.or_eq_true, Bool.and_eq_true, Nat.beq_eq] at passed
    obtain bet | ⟨⟨rfl, part⟩, duel⟩ := passed
    · exact (good.1 _).lt small unit room (Bool.and_eq_true _ _ ▸ valid).1 described bet
    have nonempty : 0 < digest.examples := by
      unfold Limit.byDuel at duel
      split at duel
      · exact Nat.blt_eq ▸ (Bool.and_eq_true _ _ ▸ duel).1
      · contradiction
    exact (good.2 nonempty).lt (exp_raised_le part small) unit room described duel
  | sized cap => exact RatioHolds.lt small unit room good (Nat.blt_eq ▸ valid) described passed
  | sizedAnytime stakes cap =>
    simp only [Sampling.valid, Bool.and_eq_true] at valid
    exact (good _).lt small unit room valid.1.1 described passed

end Confirmed

/-! ### A sample is likely to be plausible -/

variable [MeasurableSpace Ω] [MeasurableSpace Z]

/-- The units `S`, of these weights, are drawn in this way, and risks are expectations under `P`.
The `i`-th unit weighs `weight i z` if it turns out to be `z`. -/
def Sampling.Draws (Pr : Probability ℝ Ω) (S : Fin m → Ω → Z) (weight : Fin m → Z → Nat)
    (P : Probability ℝ Z) : Sampling → Prop
  | .independent => IID Pr S P ∧ ∀ i z, weight i z = 1
  | .weighted _ heaviest => Independent Pr S ∧ ∀ z,
    (∀ i z', weight i z' = weight i z ∧ weight i z ≤ heaviest) ∧ ∀ A, MeasurableSet A →
      ∑ i, weight i z * Pr (fun ω => A (S i ω)) = (∑ i, (weight i z : ℝ)) * P A
  | .anytime _ pool _ => IID Pr S P ∧ (pool = 0 ∨ pool = m)
  | .sized cap | .sizedAnytime _ cap => Independent Pr S ∧
    ∀ i, Measurable (weight i) ∧ (∀ z, weight i z ≤ cap) ∧ SizeBiased Pr (S i) (weight i) P
  | .blocks count => InBlocks Pr S count P

variable {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin m → Ω → Z} {f : Z → ℝ} {α : ℝ}
  {weight : Fin m → Z → Nat}

/-- IID clusters whose sizes have a cap are drawn as `sized` says, with their size-biased law. -/
theorem IID.draws_sized {Q : Probability ℝ Z} {size : Z → Nat} {cap : Nat} (hS : IID Pr S Q)
    (measurable : Measurable size) (capped : ∀ z, size z ≤ cap) (biased : SizeBiased Q id size P) :
    (Sampling.sized cap).Draws Pr S (fun _ => size) P :=
  ⟨hS.independent, fun i => ⟨measurable, capped,
    hS.sizeBiased (MeasurableIn.natCast measurable capped).bounded biased i⟩⟩

/-- The union bound over the stakes. -/
private theorem atLeast_stakes {stakes : List Stake} {A : Stake → Ω → Prop}
    (h : ∀ stake ∈ stakes, Pr.AtLeast (1 - stake.share.toReal * α) (A stake)) :
    Pr.AtLeast (1 - (Decimal.sum (stakes.map (·.share))).toReal * α) fun ω =>
      ∀ stake ∈ stakes, A stake ω := by
  simpa only [toReal_sum, ← sum_map_mul_right, List.map_map, Function.comp_def] using
    Probability.AtLeast.forall_mem_sum h

section Sized

variable {cap : Nat} (hS : (Sampling.sized cap).Draws Pr S weight P) (pos : 0 < cap)
  (hf : MeasurableIn 0 1 f)
include hS pos hf

/-- Over the cap, a cluster's total is a part of its size, and their ratio is the true mean. -/
private theorem sized_ratio (i : Fin m) :
    PartOf (fun z => (weight i z / cap : ℝ) * f z) (fun z => weight i z / cap) ∧
      expect P f * expect Pr (fun ω => weight i (S i ω) / cap) ≤
        expect Pr fun ω => (weight i (S i ω) / cap : ℝ) * f (S i ω) := by
  have ⟨measurable, capped, biased⟩ := hS.2 i
  have size := MeasurableIn.natCast (ℝ := ℝ) measurable capped
  have drawn := size.bounded.comp (hS.1.measurable i)
  have whole : MeasurableIn 0 1 fun z => (weight i z / cap : ℝ) := by
    simpa only [show ∀ y : ℝ, y - 0 = y by algebra] using size.normalize (natCast_pos pos)
  refine ⟨.mul whole hf, le_of_eq ?_⟩
  calc expect P f * expect Pr (fun ω => weight i (S i ω) / cap)
      = expect Pr (fun ω => weight i (S i ω) * f (S i ω)) / cap := by
        rw [expect_div_const Pr _ drawn,
          biased.expect_mul (hS.1.measurable i) size.bounded hf.bounded]
        algebra
    _ = expect Pr fun ω => (weight i (S i ω) / cap : ℝ) * f (S i ω) := by
        rw [← expect_div_const Pr _ (drawn.mul (hf.bounded.comp (hS.1.measurable i)))]
        exact expect_congr Pr fun _ => by algebra

/-- Clusters pass the test of a ratio with probability `1 - α`. -/
private theorem atLeast_ratioHolds (hα : 0 ≤ α) : Pr.AtLeast (1 - α) fun ω =>
    RatioHolds α (expect P f) cap (fun i => weight i (S i ω)) fun i => f (S i ω) :=
  (hS.1.atLeast_lt_ratioPValue (sized_ratio hS pos hf · |>.1) (sized_ratio hS pos hf · |>.2) hα
    margin_pos).mono fun _ large => ⟨fun i => (hS.2 i).2.1 _, large⟩

/-- With probability `1 - α`, no stake wins its share on any first few clusters. -/
private theorem atLeast_forall_stakesHold {stakes : List Stake}
    (sizes : ∀ stake ∈ stakes, isStake stake.size)
    (shares : ((Decimal.sum (stakes.map (·.share))).toReal : ℝ) ≤ 1) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω => ∀ n, StakesHold α (expect P f) stakes cap
      (firstWeights (fun i => weight i (S i ω)) n) fun i => f (S i ω) := by
  have narrow : (margin.toReal : ℝ) ≤ 1 := toReal_ofNat (ℝ := ℝ) 1 ▸ (ble_iff ℝ).1 (by decide)
  have each (stake) (mem : stake ∈ stakes) :=
    hS.1.atLeast_forall_ratioWealth_lt (sized_ratio hS pos hf · |>.1) (sized_ratio hS pos hf · |>.2)
      (hf.expect_mem P).1 ⟨toReal_nonneg stake.size, (toReal_mem_of_isStake (sizes stake mem)).2⟩
      (mul_nonneg (toReal_nonneg stake.share) hα) ⟨margin_pos, narrow⟩
  refine ((atLeast_stakes each).of_le (by algebra [mul_le_mul_of_nonneg_right shares hα])).mono
    fun ω poor n => ?_
  obtain ⟨t, first⟩ := exists_firstWeights_eq (fun i => weight i (S i ω)) n
  have scaled (s : ℝ) (i : Fin m) : s / cap * firstWeights (fun i => weight i (S i ω)) n i =
      (if i.val < t then s else 0) * (weight i (S i ω) / cap) := by
    rw [first]
    split <;> algebra [natCast_zero (α := ℝ)]
  refine ⟨fun i => by grind only [first i, (hS.2 i).2.1 (S i ω)], fun stake mem => ?_⟩
  simpa only [scaled, ratioWealth_mul] using poor stake mem t

end Sized

omit [RealField ℝ] in
/-- If only the first few values have any weight, those are the sample. -/
private theorem repeated_first {n : Nat} (few : n ≤ m) (x : Nat → ℝ) :
    repeated (.ofFn fun i : Fin m => (if i.val < n then 1 else 0, x i)) =
      .ofFn fun i : Fin n => x i := by
  obtain ⟨rest, rfl⟩ := Nat.exists_eq_add_of_le few
  rw [List.ofFn_add, repeated, List.flatMap_append, ← repeated,
    repeated_ofFn _ fun i => by simp, List.flatMap_eq_nil_iff.2, List.append_nil]
  · rfl
  · exact List.forall_mem_ofFn fun i => by simp

/-- The means of blocks pass Gaffke's test with probability `1 - α`. -/
private theorem atLeast_blocks {count : Nat} (hS : InBlocks Pr S count P) (hf : MeasurableIn 0 1 f)
    (hα : 0 ≤ α) : Pr.AtLeast (1 - α) fun ω => DuelHolds α (expect P f)
      (fun i => if i.val < count then 1 else 0)
      ((Sampling.blocks count).values fun i => f (S i ω)) := by
  have ⟨independent, means⟩ := hS.2 f hf
  have own (b : Fin count) : b.val % count = b := Nat.mod_eq_of_lt b.isLt
  have mem (b : Fin count) (ω : Ω) := (Sampling.blocks count).values_mem
    (fun i => ⟨hf.lower (S i ω), hf.upper _⟩) (b.castLE hS.1)
  simp only [Sampling.values, Fin.val_castLE, own] at mem
  refine (independent.atLeast_lt_pValue (fun b => ⟨independent.measurable b, (mem b · |>.1),
    (mem b · |>.2)⟩) means hα margin_pos).mono fun ω large => ?_
  simpa only [DuelHolds, Sampling.values, own,
    repeated_first hS.1 fun i => blockMean count (fun j => f (S j ω)) (i % count)] using large

/-- The values of a statistic are plausible with probability `1 - α`. -/
theorem Sampling.atLeast_plausible {sampling : Sampling} (hS : sampling.Draws Pr S weight P)
    (valid : sampling.valid) (hf : MeasurableIn 0 1 f) (hα : 0 ≤ α) :
    Pr.AtLeast (1 - α) fun ω =>
      sampling.Plausible α (expect P f) (fun i => weight i (S i ω)) fun i => f (S i ω) := by
  have part (share : Decimal) : 0 ≤ share.toReal * α := mul_nonneg (toReal_nonneg _) hα
  have duel {β : ℝ} {weight : Fin m → Nat} (iid : IID Pr S P) (one : ∀ i, weight i = 1)
      (hβ : 0 ≤ β) :
      Pr.AtLeast (1 - β) fun ω => DuelHolds β (expect P f) weight fun i => f (S i ω) := by
    simpa only [DuelHolds, repeated_ofFn _ one] using iid.atLeast_lt_pValue hf hβ margin_pos
  cases sampling with
  | independent => simpa only [Plausible, hS.2] using duel hS.1 (fun _ => rfl) hα
  | blocks => exact atLeast_blocks hS hf hα
  | sized cap => exact atLeast_ratioHolds hS (Nat.blt_eq ▸ valid) hf hα
  | sizedAnytime stakes cap =>
    simp only [Sampling.valid, Bool.and_eq_true, List.all_eq_true, ble_iff ℝ, toReal_ofNat,
      Nat.blt_eq] at valid
    exact atLeast_forall_stakesHold hS valid.2 hf valid.1.1 valid.1.2 hα
  | weighted stakes heaviest =>
    obtain ⟨z⟩ := P.nonempty
    obtain ⟨independent, fixed, law⟩ := hS.imp_right (· z)
    have light (i : Fin m) := (fixed i z).2
    simp only [Sampling.valid, Bool.and_eq_true, List.all_eq_true, ble_iff ℝ, toReal_ofNat] at valid
    have each (stake) (mem : stake ∈ stakes) :=
      (independent.comp fun _ => hf.measurable).atLeast_stakedWealth_lt (μ := expect P f)
        (fun i => hf.comp (independent.measurable i))
        (fun i => scaled_stake_mem (valid.1 stake mem) (light i))
        (by simp only [mul_assoc, sum_mul_left, le_refl,
          sum_mul_expect_eq P independent.measurable hf.bounded law])
        (part stake.share) margin_pos
    exact ((atLeast_stakes each).of_le (by algebra [mul_le_mul_of_nonneg_right valid.2 hα])).mono
      fun ω h => (funext fun i => (fixed i (S i ω)).1) ▸ ⟨light, h⟩
  | anytime stakes pool share =>
    obtain ⟨iid, size⟩ := hS
    simp only [Sampling.valid, Bool.and_eq_true, List.all_eq_true, ble_iff ℝ, toReal_ofNat,
      toReal_add] at valid
    have scaled (s : ℝ) (p : Prop) [Decidable p] :
        s / (1 : Nat) * (if p then 1 else 0 : Nat) = if p then s else 0 := by
      split <;> simp only [natCast_one, natCast_zero] <;> algebra
    have each (stake) (mem : stake ∈ stakes) :=
      (iid.independent.comp fun _ => hf.measurable).atLeast_forall_stakedWealth_lt
        (s := stake.size.toReal) (fun i => hf.comp (iid.measurable i))
        (by algebra [scaled_stake_mem (ℝ := ℝ) (valid.1 stake mem) (Nat.le_refl 1),
          natCast_one (α := ℝ)])
        (fun i => le_of_eq (iid.expect_comp i hf.bounded).symm) (part stake.share) margin_pos
    have whole : Pr.AtLeast (1 - share.toReal * α) fun ω => 0 < pool → DuelHolds (share.toReal * α)
        (expect P f) (fun i => if i.val < pool then 1 else 0) fun i => f (S i ω) := by
      obtain rfl | rfl := size
      · exact .of_forall (part share) nofun
      · exact (duel iid (fun i => if_pos i.isLt) (part share)).mono fun _ h _ => h
    refine (((atLeast_stakes each).and whole).of_le
      (by algebra [mul_le_mul_of_nonneg_right valid.2 hα])).mono
        fun ω h => ⟨fun n => ⟨by grind only, fun stake mem => ?_⟩, h.2⟩
    simpa only [scaled] using h.1 stake mem n

end RiskProof
