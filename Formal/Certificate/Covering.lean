import Formal.Concentration.Excess
import Formal.Certificate.Sampling
import Formal.Certificate.Support

/-!
# Digests that cover a statistic

A statistic that depends on the true law has no digest, as its values are unknown. A certificate
describes greater values in their place (`Sampling.Covers`). Under every sampling, a test that
rejects a mean on those would have rejected it on the true ones (`Sampling.Plausible.not_refutes`).
-/

namespace RiskProof

open Decimal

variable {ℝ : Type} [RealField ℝ] {m : Nat} {α μ u v : ℝ} {weight kept : Fin m → Nat}
  {x y : Fin m → ℝ} {sampling : Sampling} {digest : Digest}

/-- The digest is true of values in `[0, 1]` that are at least `x`, or else are 1. If the units are
independent draws, it may leave out any whose value is `u`, as they say nothing of that mean. -/
def Sampling.Covers (sampling : Sampling) (weight : Fin m → Nat) (digest : Digest) (u : ℝ)
    (x : Fin m → ℝ) : Prop :=
  ∃ (kept : Fin m → Nat) (y : Fin m → ℝ), sampling.Describes kept digest y ∧ ∀ i,
    (0 ≤ y i ∧ y i ≤ 1) ∧ (x i ≤ y i ∨ y i = 1) ∧
      (kept i = weight i ∨ sampling = .independent ∧ kept i = 0 ∧ y i = u)

/-- What covers some values covers any smaller ones. -/
theorem Sampling.Covers.of_le (h : sampling.Covers weight digest u y) (le : ∀ i, x i ≤ y i) :
    sampling.Covers weight digest u x :=
  h.imp fun _ => .imp fun _ => .imp_right fun each i =>
    (each i).imp_right (.imp_left (.imp_left (le_trans (le i))))

/-- The places of the units, each as many times as it weighs. -/
private def places (weight : Fin m → Nat) : List (Fin m) :=
  (List.finRange m).flatMap fun i => .replicate (weight i) i

omit [RealField ℝ] in
private theorem ofFn_eq_map {β : Type} (f : Fin m → β) : .ofFn f = (List.finRange m).map f := by
  rw [List.finRange, List.map_ofFn]; rfl

omit [RealField ℝ] in
private theorem repeated_eq_map :
    repeated (.ofFn fun i => (weight i, x i)) = (places weight).map x := by
  simp only [repeated, places, ofFn_eq_map, List.flatMap_map, List.map_flatMap, List.map_replicate]

/-- A number within the margin is below one. -/
theorem lt_one_of_margin (room : u ≤ 1 - margin.toReal) : u < 1 := by
  algebra [room, margin_pos (ℝ := ℝ)]

section Excess

variable (low : v ≤ μ) (room : v ≤ 1 - margin.toReal) (hy : ∀ i, y i ≤ 1)
  (greater : ∀ t, t ≤ u → t < 1 → ∀ i, excess v (x i) ≤ excess t (y i))
include low room greater

private theorem DuelHolds.anti (good : DuelHolds α μ weight x) : DuelHolds α u weight y := by
  intro t below small
  refine lt_of_lt_of_le (good v low room) ?_
  rw [repeated_eq_map, repeated_eq_map]
  exact pValue_le_of_excess (lt_one_of_margin room) (lt_one_of_margin small)
    fun i _ => greater t below (lt_one_of_margin small) i

private theorem RatioHolds.anti {cap : Nat} (good : RatioHolds α μ cap weight x) (pos : 0 < cap) :
    RatioHolds α u cap weight y := by
  refine ⟨good.1, fun t below small => lt_of_lt_of_le (good.2 v low room) ?_⟩
  rw [ofFn_eq_map, ofFn_eq_map]
  exact ratioPValue_le_of_excess (lt_one_of_margin room) (lt_one_of_margin small)
    (fun _ _ => div_nonneg natCast_nonneg (natCast_pos pos))
    fun i _ => greater t below (lt_one_of_margin small) i

include hy

private theorem StakesHold.anti {stakes : List Stake} {heaviest : Nat} (hα : 0 ≤ α)
    (good : StakesHold α μ stakes heaviest weight x) (valid : stakes.all (isStake ·.size)) :
    StakesHold α u stakes heaviest weight y := by
  refine ⟨good.1, fun stake mem t below small => lt_of_le_of_lt ?_ (good.2 stake mem v low room)⟩
  have ht := lt_one_of_margin small
  exact mul_le_mul_of_nonneg_left (stakedWealth_le_of_excess
    (fun i => scaled_stake_mem (List.all_eq_true.1 valid stake mem) (good.1 i)) ht hy
    (greater t below ht)) (mul_nonneg (toReal_nonneg _) hα)

end Excess

/-- An excess is affine, so the test sees the excess of what it sees. -/
private theorem Sampling.values_excess (i : Fin m) :
    sampling.values (fun j => excess u (x j)) i = excess u (sampling.values x i) := by
  have affine (y : ℝ) : excess u y = (1 - u)⁻¹ * y + 0 + -u * (1 - u)⁻¹ := by
    rw [excess, div_eq_mul_inv]; algebra
  simp only [affine]
  rw [sampling.values_affine _ _ x fun _ => 0, values_const]

/-- If some values do not reject the mean `v`, then values with greater excesses over `u` do not
reject `u`. -/
theorem Sampling.Plausible.anti (good : sampling.Plausible α μ weight x) (valid : sampling.valid)
    (hα : 0 ≤ α) (low : v ≤ μ) (room : v ≤ 1 - margin.toReal) (hu : u < 1) (hy : ∀ i, y i ≤ 1)
    (greater : ∀ i, excess v (x i) ≤ excess u (y i)) : sampling.Plausible α u weight y := by
  have greater (t : ℝ) (below : t ≤ u) (_ : t < 1) (i : Fin m) :=
    le_trans (greater i) (excess_anti (hy i) below hu)
  cases sampling with
  | independent => exact DuelHolds.anti low room greater good
  | blocks =>
    refine DuelHolds.anti low room (fun t below ht i => ?_) good
    rw [← values_excess, ← values_excess]
    exact values_mono _ (greater t below ht) i
  | weighted => exact StakesHold.anti low room hy greater hα good (Bool.and_eq_true _ _ ▸ valid).1
  | anytime =>
    exact ⟨fun n => (good.1 n).anti low room hy greater hα (Bool.and_eq_true _ _ ▸ valid).1,
      fun pos => (good.2 pos).anti low room greater⟩
  | sized => exact RatioHolds.anti low room greater good (Nat.blt_eq ▸ valid)
  | sizedAnytime =>
    simp only [Sampling.valid, Bool.and_eq_true] at valid
    exact fun n => (good n).anti low room hy greater hα valid.1.1

/-- Units whose value is `u` may be left out of the duel. -/
private theorem DuelHolds.thin (good : DuelHolds α u weight y) (room : u ≤ 1 - margin.toReal)
    (neutral : ∀ i, kept i = weight i ∨ kept i = 0 ∧ y i = u) : DuelHolds α u kept y := by
  have fewer : places kept = (places weight).filter fun i => kept i = weight i := by
    simp only [places, List.filter_flatMap, List.filter_replicate]
    exact congrArg (List.flatMap · _) (funext fun i => by grind [neutral i])
  intro t below _
  calc α < pValue ((places weight).map y) u := repeated_eq_map (x := y) ▸ good u (le_refl u) room
    _ = pValue ((places kept).map y) u := by
      rw [fewer, pValue_filter fun i _ dropped =>
        ((neutral i).resolve_left (by simpa using dropped)).2]
    _ ≤ _ := repeated_eq_map (x := y) ▸ pValue_anti below

variable {d : Design} {level u : Decimal} {limit : Limit}

/-- A mean that is refuted keeps the margin. -/
theorem Design.room_of_refutes (h : d.refutes level u digest limit) :
    (u.toReal : ℝ) ≤ 1 - margin.toReal := by
  simp only [Design.refutes, Bool.and_eq_true, ble_iff ℝ, toReal_add, toReal_ofNat] at h
  algebra [h.1.1.1]

/-- If some values do not reject the mean `u`, no digest that covers them refutes it. -/
theorem Sampling.Plausible.not_refutes (good : d.sampling.Plausible α u.toReal weight x)
    (valid : d.sampling.valid) (small : exp (-level.toReal) ≤ α) (hx : ∀ i, x i ≤ 1)
    (covers : d.sampling.Covers weight digest u.toReal x) : ¬d.refutes level u digest limit := by
  intro refuted
  obtain ⟨kept, y, described, each⟩ := covers
  have room := Design.room_of_refutes (ℝ := ℝ) refuted
  have below := lt_one_of_margin room
  simp only [Design.refutes, Bool.and_eq_true, ble_iff ℝ] at refuted
  have ⟨⟨⟨_, tighter⟩, _⟩, confirmed⟩ := refuted
  have raised : d.sampling.Plausible α u.toReal weight y :=
    good.anti valid (le_trans (exp_nonneg _) small) (le_refl _) room below (each · |>.1.2)
      fun i => excess_mono below ((each i).2.1.elim id (· ▸ hx i))
  have thinned : d.sampling.Plausible α u.toReal kept y := by
    by_cases rows : d.sampling = .independent
    · rw [rows] at raised ⊢
      exact DuelHolds.thin raised room fun i => (each i).2.2.imp_right (·.2)
    · rwa [show kept = weight from funext fun i => (each i).2.2.resolve_right (rows ·.1)]
  exact Std.not_le.2 (thinned.lt small (each · |>.1) valid described confirmed
    (lt_of_le_of_lt tighter below)) tighter

end RiskProof
