import Formal.Certificate.Tests.Bet
import Formal.Certificate.Tests.Describes

/-!
# Soundness of the bets

`odds` prices a real bet exactly (`prices_odds`), and `binCost` is a chord above its cost
(`Prices.cost_le`). So `betTest` accepts only small p-values, and by Taylor's polynomial so does
`momentTest`.
-/

namespace RiskProof.FixedPoint

open Decimal

variable {ℝ : Type} [RealField ℝ] {o : Odds} {x : List ℝ} {rate u L : ℝ} {a b level : Nat}
  {bins : List Bin}

/-- The offset stands for 100. -/
theorem natCast_offset : (offset : ℝ) = 100 * unit := by
  rw [ofNat_eq_natCast 100, ← natCast_mul, show offset = 100 * unit by decide]

/-- `negLog` rounds up. -/
theorem le_negLog (ha : 0 < a) (hb : 0 < b) :
    (100 - (log (a : ℝ) - log (b : ℝ))) * unit ≤ negLog a b := by
  -- The numbers are variables here, or the kernel would try to evaluate them.
  have signed {X : ℝ} (hundred down up : Nat) (whole : (hundred : ℝ) = 100 * unit)
      (below : b ≤ a → down ≤ X * unit) (above : a ≤ b → -X * unit ≤ up) :
      (100 - X) * unit ≤
        (bif Nat.ble b a then Nat.sub hundred down else Nat.add hundred up : Nat) := by
    cases order : Nat.ble b a
    · rw [cond_false, Nat.add_eq, natCast_add]
      algebra [above (Nat.le_of_not_le (by simp [← Nat.ble_eq, order])), whole]
    · exact le_trans (by algebra [below (Nat.le_of_ble_eq_true order), whole])
        (le_natCast_sub hundred down)
  rw [negLog]
  exact signed _ _ _ natCast_offset (fun h => (log_mem hb h).1)
    fun h => le_trans (le_of_eq (by algebra)) (log_mem ha h).2

/-- The odds are those of betting at this rate against `u`. -/
structure Odds.Prices (o : Odds) (rate u : ℝ) : Prop where
  /-- The bet cannot lose everything. -/
  safeBet : SafeBet rate u
  /-- The scale is positive. -/
  scale_pos : 0 < o.scale
  /-- So is the least payout. -/
  base_pos : 0 < o.base
  /-- So is the fair one. -/
  fair_pos : 0 < o.fair
  /-- The payouts are the factors of the wealth. -/
  factor : ∀ v, v ≤ o.scale → 1 - rate * (v / o.scale - u) = o.payout v / o.fair

/-- A stake between zero and one, against a bound below one, is such a bet. -/
theorem prices_odds {scale p q : Nat} {u : Decimal} (hscale : 0 < scale) (hp : 0 < p) (hpq : p < q)
    (hu : (u.toReal : ℝ) < 1) :
    (odds scale p q u).Prices (p / q / (1 - u.toReal) : ℝ) u.toReal := by
  have hq := Nat.zero_lt_of_lt hpq
  have below := digits_lt_of_toReal_lt_one hu
  have room := Nat.mul_pos (Nat.sub_pos_of_lt below) hscale
  have fair := Nat.mul_pos hq room
  have room' := sub_pos_iff.2 hu
  refine ⟨⟨div_pos (div_pos (natCast_pos hp) (natCast_pos hq)) room', ?_⟩, hscale,
    Nat.mul_pos (Nat.sub_pos_of_lt hpq) room, fair, fun v (hv : v ≤ scale) => ?_⟩
  · rw [div_mul_cancel (ne_of_gt room')]
    exact natCast_div_lt_one hpq
  suffices (1 - p / q / (1 - u.toReal) * (v / scale - u.toReal) : ℝ) * (odds scale p q u).fair =
      (odds scale p q u).payout v by
    rw [← this, ← div_mul]; exact (div_mul_natCast fair _).symm
  simp only [odds, Odds.payout]
  notate
  simp only [natCast_add, natCast_mul, natCast_sub hv, natCast_sub (Nat.le_of_lt below),
    natCast_sub (Nat.le_of_lt hpq), ← toReal_mul_pow (ℝ := ℝ)]
  algebra [ne_of_gt room', ne_of_gt (natCast_pos (ℝ := ℝ) hscale),
    ne_of_gt (natCast_pos (ℝ := ℝ) hq)]

namespace Odds.Prices

variable (h : o.Prices rate u)
include h

/-- Every payout is positive. -/
theorem payout_pos (v : Nat) : 0 < o.payout v := Nat.add_pos_left h.base_pos _

/-- `cost` rounds up. -/
theorem le_cost {v : Nat} (hv : v ≤ o.scale) :
    -log (1 - rate * (v / o.scale - u)) ≤ o.cost v / unit - 100 := by
  rw [h.factor v hv, log_div (natCast_pos (h.payout_pos v)) (natCast_pos h.fair_pos), Odds.cost]
  algebra [(le_div_iff unit_pos).2 (le_negLog (ℝ := ℝ) (h.payout_pos v) h.fair_pos)]

/-- `binCost` rounds up. -/
theorem le_binCost {b : Bin} (holds : b.Holds o.scale x) :
    (RiskProof.cost rate u x + 100 * x.length) * unit ≤ o.binCost b := by
  have ⟨ordered, top⟩ := holds.proper
  have scale_pos := natCast_pos (ℝ := ℝ) h.scale_pos
  have chord {slope : ℝ} := cost_le_chord (low := b.low / o.scale) (high := b.high / o.scale)
    (slope := slope) (x := x) h.safeBet (div_le_one scale_pos (natCast_le.2 top))
    (h.le_cost (Nat.le_trans ordered top))
  have inside (y : ℝ) (hy : y ∈ x) : b.low / o.scale ≤ y ∧ y ≤ b.high / o.scale := by
    rw [div_le_iff scale_pos, le_div_iff scale_pos]
    exact holds.inside y hy
  rw [binCost]
  notate
  rw [natCast_add, natCast_mul, ← le_div_iff unit_pos, ← holds.count]
  obtain atom | wide := Nat.eq_or_lt_of_le ordered
  · -- Both ends cost the same.
    have flat := chord (slope := 0)
      (by rw [zero_mul, add_zero, ← atom]; exact h.le_cost (atom ▸ top)) inside
    refine le_trans ?_ ((div_le_div_iff_right unit_pos).2 (add_le_right _ natCast_nonneg))
    algebra [flat]
  have width := Nat.sub_pos_of_lt wide
  have width' := ne_of_gt (natCast_pos (ℝ := ℝ) width)
  generalize rise_eq : o.cost b.high - o.cost b.low = rise
  have rising : (o.cost b.high - o.cost b.low : ℝ) / unit ≤ rise / unit :=
    (div_le_div_iff_right unit_pos).2 (rise_eq ▸ le_natCast_sub ..)
  have line := chord (slope := rise / unit / (b.high - b.low : Nat) * o.scale) (by
    have run : (rise / unit / (b.high - b.low : Nat) * o.scale : ℝ) *
        (b.high / o.scale - b.low / o.scale) = rise / unit := by
      algebra [width', ne_of_gt scale_pos, natCast_sub (ℝ := ℝ) ordered]
    rw [run]
    algebra [h.le_cost top, rising]) inside
  have excess : x.sum * o.scale - x.length * b.low ≤ (b.most - x.length * b.low : Nat) :=
    le_trans (by rw [natCast_mul]; algebra [holds.total]) (le_natCast_sub ..)
  have rounded := (div_le_div_iff_right unit_pos).2 <| le_trans
    (mul_le_mul_of_nonneg_right ((div_le_div_iff_right (natCast_pos width)).2 excess)
      (natCast_nonneg (a := rise))) (le_scaleUp width (le_refl _))
  exact le_of_mul_sub_eq (c := 1) (by algebra)
    (add_nonneg (sub_nonneg_iff.2 line) (sub_nonneg_iff.2 rounded))
    (by algebra [ne_of_gt scale_pos])

/-- So does its sum over a histogram. -/
theorem cost_le (binned : Binned o.scale bins x) :
    (RiskProof.cost rate u x + 100 * x.length) * unit ≤ sumBins o.binCost bins :=
  binned.le_sumBins (F := fun x => (RiskProof.cost rate u x + 100 * x.length) * unit)
    (by
      simp only [RiskProof.cost, List.map_nil, List.sum_nil, List.length_nil, natCast_zero]
      algebra)
    (fun _ _ _ order => by
      rw [cost_of_perm order, order.length_eq, List.length_append, natCast_add]; algebra)
    fun _ _ => h.le_binCost

/-- The test of a bet on a histogram is sound. -/
theorem pValue_le_of_betTest (test : o.betTest level x.length bins) (binned : Binned o.scale bins x)
    (hL : L * unit ≤ level) (hu : u < 1) (small : ∀ y ∈ x, y ≤ 1) : pValue x u ≤ exp (-L) := by
  unfold betTest at test
  notate at test
  rw [← natCast_le (ℝ := ℝ), natCast_add, natCast_mul, natCast_offset] at test
  refine le_trans (pValue_le_exp_cost h.safeBet hu small) (exp_le_exp.2 ?_)
  exact (mul_le_mul_iff_right unit_pos).1 (by algebra [test, hL, h.cost_le binned])

end Odds.Prices

/-- The test of a bet on moments is sound. -/
theorem pValue_le_of_momentTest {level least most squares cubes fourths s u : Decimal}
    (test : momentTest level x.length most squares cubes fourths s u)
    (sums : (Summary.moments least most squares cubes fourths).Describes x)
    (hs₀ : (0 : ℝ) < s.toReal) (hs₁ : (s.toReal : ℝ) < 1) (hu : (u.toReal : ℝ) < 1)
    (small : ∀ y ∈ x, 0 ≤ y ∧ y ≤ 1) : pValue x u.toReal ≤ exp (-level.toReal) := by
  obtain ⟨⟨-, first⟩, second, third, fourth⟩ := sums
  simp only [momentTest, Bool.and_eq_true, ble_iff ℝ] at test
  obtain ⟨half, test⟩ := test
  have ε_eq := toReal_sub_of_le half
  have keep := toReal_sub_of_le (x := 1) (y := s) (ℝ := ℝ) (toReal_ofNat (ℝ := ℝ) 1 ▸ le_of_lt hs₁)
  simp only [toReal_mul, toReal_ofNat] at half ε_eq keep
  have range : 0 < 1 - s.toReal * (2 * u.toReal - 1 : ℝ) ∧ 0 ≤ s.toReal * (2 * u.toReal - 1 : ℝ) :=
    ⟨by algebra [mul_lt_mul_of_pos_left hu hs₀, hs₁],
      mul_nonneg (le_of_lt hs₀) (sub_nonneg_iff.2 half)⟩
  have fair_eq : (1 - s * (2 * u - 1)).toReal = 1 - s.toReal * (2 * u.toReal - 1 : ℝ) := by
    rw [toReal_sub_of_le] <;> rw [toReal_mul, ε_eq, toReal_ofNat]
    algebra [range]
  generalize 1 - s * (2 * u - 1) = fair at test fair_eq
  have gain := toReal_logDown_le (ℝ := ℝ) (x := fair) (fair_eq ▸ range.1)
    (by algebra [fair_eq, range])
  generalize (⟨logDown _ _, 24⟩ : Decimal) = gained at test gain
  simp only [toReal_mul, toReal_add, toReal_ofNat, toReal_natCast, keep] at test
  rw [fair_eq] at gain
  generalize (s.toReal : ℝ) = σ at *
  have left := sub_pos_iff.2 hs₁
  have bet : SafeBet (2 * σ / (1 - σ * (2 * u.toReal - 1))) u.toReal :=
    ⟨div_pos (by algebra [hs₀]) range.1, by rw [div_mul, div_lt_iff range.1]; algebra [hs₁]⟩
  refine le_trans (pValue_le_exp_cost bet hu fun y hy => (small y hy).2) (exp_le_exp.2 ?_)
  refine le_trans (cost_le_moments (le_of_lt hs₀) hs₁ (le_of_lt hu) small) ?_
  -- Each sum is replaced by its bound, and the rest is the test divided by `12 (1 - σ)`.
  have weight (n : Nat) {c : ℝ} (hc : 0 < c) := le_of_lt (div_pos (pow_pos hs₀ n) hc)
  calc σ * (2 * x.sum - x.length) + σ ^ 2 / 2 * powerSum 2 x + σ ^ 3 / 3 * powerSum 3 x +
        σ ^ 4 / (4 * (1 - σ)) * powerSum 4 x + x.length * log (1 - σ * (2 * u.toReal - 1))
      ≤ σ * (2 * most.toReal - x.length) + σ ^ 2 / 2 * squares.toReal +
        σ ^ 3 / 3 * (cubes.toReal - x.length) + σ ^ 4 / (4 * (1 - σ)) * fourths.toReal +
        x.length * -gained.toReal := by
        repeat' apply add_le_add
        · exact mul_le_mul_of_nonneg_left (by algebra [first]) (le_of_lt hs₀)
        · exact mul_le_mul_of_nonneg_left second (weight 2 (by algebra))
        · exact mul_le_mul_of_nonneg_left (by algebra [third]) (weight 3 (by algebra))
        · exact mul_le_mul_of_nonneg_left fourth (weight 4 (by algebra [left]))
        · exact mul_le_mul_of_nonneg_left (by algebra [gain]) natCast_nonneg
    _ ≤ -level.toReal := le_of_mul_sub_eq (c := 12 * (1 - σ)) (by algebra [left])
        (sub_nonneg_iff.2 test) (by rw [← div_div_left]; algebra [ne_of_gt left])

end RiskProof.FixedPoint
