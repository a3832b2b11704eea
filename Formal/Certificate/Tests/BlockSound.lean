import Formal.Certificate.Tests.BetSound
import Formal.Certificate.Tests.BinomialSound

/-!
# Soundness of the test by blocks

Stirling's formula bounds the peak of a negative binomial law by `1 / √spread`
(`negBinomial_le_of_spread`). That is what `pValue_le_of_spread` asks of the two blocks.
-/

namespace RiskProof.FixedPoint

variable {ℝ : Type} [RealField ℝ] {o : Odds} {x : List ℝ} {p rate u L : ℝ}
  {a b i j least level above below : Nat} {bins : List Bin}

/-- `√(10⁶ / least)`. -/
noncomputable def height (least : Nat) : ℝ :=
  exp (-((log (least : ℝ) - log ((1000000 : Nat) : ℝ)) / 2))

/-- No binomial mass is above `√((i + j) / (2 π i j))`, or above one. -/
theorem binomialMass_le_height (hp₀ : 0 < p) (hp₁ : p < 1) (pos : 0 < least)
    (h : least ≤ 1000000 ∨ 0 < i * j ∧ least * (i + j) ≤ 6283183 * (i * j)) :
    binomialMass j (j + i) p ≤ height least := by
  have logs {m n : Nat} (hm : 0 < m) (h : m ≤ n) : log (m : ℝ) ≤ log (n : ℝ) :=
    (log_le_log (natCast_pos hm) (natCast_pos (Nat.lt_of_lt_of_le hm h))).2 (natCast_le.2 h)
  obtain small | ⟨both, stirlings⟩ := h
  · calc binomialMass j (j + i) p
        ≤ binomial (j + i) p fun _ => 1 :=
          binomial_mono (le_of_lt hp₀) (le_of_lt hp₁) (by grind [indicator])
      _ = exp 0 := by rw [binomial_const, exp_zero]
      _ ≤ height least := exp_le_exp.2 (by algebra [logs pos small])
  have hi := Nat.pos_of_mul_pos_right both
  have hj := Nat.pos_of_mul_pos_left both
  have hn := Nat.add_pos_left hj i
  have product := logs (Nat.mul_pos pos hn) (Nat.add_comm i j ▸ stirlings)
  rw [log_natCast_mul pos hn, log_natCast_mul (by decide) both, log_natCast_mul hi hj] at product
  have gibbs : 0 ≤ (j + i : Nat) * kl (j / (j + i : Nat) : ℝ) p := mul_nonneg natCast_nonneg <|
    kl_nonneg (div_nonneg natCast_nonneg (natCast_pos hn))
      (le_of_lt (natCast_div_lt_one (by omega))) hp₀ hp₁
  have remainder : (stirlingAbove i : ℝ) ≤ stirling i := by
    have rest := le_trans natCast_nonneg (remainder_le (ℝ := ℝ) i)
    algebra [(mul_le_mul_iff_right unit_pos).1 (le_trans (le_of_eq (zero_mul _)) rest)]
  rw [binomialMass_eq_exp hj hi hp₀ hp₁, height, exp_le_exp]
  algebra [product, gibbs, remainder, stirling_anti (ℝ := ℝ) hj (Nat.le_add_right j i),
    log_le_stirlingAbove (ℝ := ℝ) hi]

/-- `spread` is at least its floor. -/
theorem le_spread (j a b : Nat) : 1000000 ≤ spread j a b := Nat.le_add_right ..

/-- `spread` bounds the whole negative binomial law at odds of `a` to `b`. -/
theorem negBinomial_le_of_spread (ha : 0 < a) (hb : 0 < b) (pos : 0 < least)
    (h : least ≤ spread j a b) (i : Nat) :
    negBinomial (a / (a + b : Nat) : ℝ) (j + 1) i ≤ a / (a + b : Nat) * height least := by
  have total := Nat.add_pos_left ha b
  have hp₀ : (0 : ℝ) < a / (a + b : Nat) := div_pos (natCast_pos ha) (natCast_pos total)
  have hp₁ : (a / (a + b : Nat) : ℝ) < 1 := natCast_div_lt_one (by omega)
  unfold spread at h
  notate at h
  have floor := natCast_div_mem (ℝ := ℝ) (j * b) ha
  rw [le_div_iff (natCast_pos ha), div_le_iff (natCast_pos ha), natCast_mul] at floor
  generalize j * b / a = peak at h floor
  refine le_trans (negBinomial_le_peak (peak := peak) (le_of_lt hp₀) (le_of_lt hp₁) ?low ?high i) ?_
  case low | high =>
    rw [one_sub_natCast_div total (by omega), Nat.add_sub_cancel_left, mul_div, mul_div,
      div_le_div_iff_right (natCast_pos total)]
    algebra [floor]
  rw [negBinomial_eq_binomialMass]
  refine mul_le_mul_of_nonneg_left (binomialMass_le_height hp₀ hp₁ pos ?_) (le_of_lt hp₀)
  refine (Nat.lt_or_ge 1000000 least).symm.imp_right fun large => ?_
  have fraction : least ≤ 6283183 * (peak * j) / (peak + j) := by omega
  exact ⟨Nat.pos_of_ne_zero fun zero => by simp [zero] at fraction; omega,
    Nat.mul_le_of_le_div _ _ _ fraction⟩

/-- Two blocks with entries `a / d` and `-b / d`. -/
theorem spread_of_le {n k d : Nat} (ha : 0 < a) (hb : 0 < b) (hd : 0 < d) (pos : 0 < least)
    (first : least ≤ spread k a b) (second : least ≤ spread n b a) :
    Spread (n + 1) (a / d : ℝ) (k + 1) (b / d) (height least * (d / (a + b : Nat))) := by
  have d_pos := natCast_pos (ℝ := ℝ) hd
  have total := natCast_pos (ℝ := ℝ) (Nat.add_pos_left ha b)
  have share (c : Nat) : (c / d / (a / d + b / d) : ℝ) = c / (a + b : Nat) := by
    rw [show (a / d + b / d : ℝ) = (a + b : Nat) / d by rw [natCast_add]; algebra, div_div_right,
      div_mul_cancel (ne_of_gt d_pos)]
  refine ⟨div_pos (natCast_pos ha) d_pos, div_pos (natCast_pos hb) d_pos, by omega,
    mul_nonneg (exp_nonneg _) (le_of_lt (div_pos d_pos total)),
    fun i => ?_, fun i => ?_⟩ <;> rw [share]
  · exact le_trans (negBinomial_le_of_spread ha hb pos first i)
      (le_of_eq (by algebra [ne_of_gt d_pos]))
  · exact le_trans (Nat.add_comm b a ▸ negBinomial_le_of_spread hb ha pos second i)
      (le_of_eq (by algebra [ne_of_gt d_pos]))

/-- The logarithm of the factor that two blocks earn, doubled and rounded up. -/
theorem log_height_mul_le {s d : Nat} (hs : 0 < s) (hd : 0 < d) (pos : 0 < least) :
    (100 + 2 * log (height least * (d / s) : ℝ)) * unit ≤
      negLog (s ^ 2 * least) (d ^ 2 * 1000000) := by
  have log_sq_mul {m n : Nat} (hm : 0 < m) (hn : 0 < n) :
      log ((m ^ 2 * n : Nat) : ℝ) = 2 * log (m : ℝ) + log (n : ℝ) := by
    rw [log_natCast_mul (Nat.pow_pos hm) hn, natCast_pow, log_pow (natCast_pos hm),
      ← ofNat_eq_natCast 2]
  have log_factor : log (height least * (d / s) : ℝ) =
      -((log (least : ℝ) - log ((1000000 : Nat) : ℝ)) / 2) + (log (d : ℝ) - log (s : ℝ)) := by
    rw [height, log_mul (exp_pos _) (div_pos (natCast_pos hd) (natCast_pos hs)), log_exp,
      log_div (natCast_pos hd) (natCast_pos hs)]
  calc (100 + 2 * log (height least * (d / s) : ℝ)) * unit
      = (100 - (log ((s ^ 2 * least : Nat) : ℝ) - log ((d ^ 2 * 1000000 : Nat) : ℝ))) * unit := by
        rw [log_factor, log_sq_mul hs pos, log_sq_mul hd (by decide)]
        algebra
    _ ≤ negLog (s ^ 2 * least) (d ^ 2 * 1000000) :=
        le_negLog (Nat.mul_pos (Nat.pow_pos hs) pos) (Nat.mul_pos (Nat.pow_pos hd) (by decide))

/-- The upper block has the added value, and all those of the bins from `above` up. -/
theorem _root_.RiskProof.Binned.succ_le_countP_above {scale : Nat} (h : Binned scale bins x)
    (pos : 0 < scale) (proper : above ≤ scale) :
    sumBins (fun b => bif Nat.ble above b.low then b.count else 0) bins + 1 ≤
      (1 :: x).countP ((above / scale : ℝ) ≤ ·) := by
  have added : (above / scale : ℝ) ≤ 1 := div_le_one (natCast_pos pos) (natCast_le.2 proper)
  rw [List.countP_cons, if_pos (decide_eq_true added)]
  refine Nat.succ_le_succ (h.le_countP fun b _ holds high y hy => decide_eq_true ?_)
  rw [div_le_iff (natCast_pos pos)]
  exact le_trans (natCast_le.2 (Nat.le_of_ble_eq_true high)) (holds.inside y hy).1

/-- The lower block has all the values of the bins up to `below`. -/
theorem _root_.RiskProof.Binned.le_countP_below {scale : Nat} (h : Binned scale bins x)
    (pos : 0 < scale) : sumBins (fun b => bif Nat.ble b.high below then b.count else 0) bins ≤
      x.countP (· ≤ (below / scale : ℝ)) := by
  refine h.le_countP fun b _ holds low y hy => decide_eq_true ?_
  rw [le_div_iff (natCast_pos pos)]
  exact le_trans (holds.inside y hy).2 (natCast_le.2 (Nat.le_of_ble_eq_true low))

namespace Odds.Prices

variable (h : o.Prices rate u)
include h

/-- The tilted entry of the value `v`, over a denominator that the other block shares. -/
theorem tilt_eq {v other : Nat} (hv : v ≤ o.scale) (pos : 0 < other) :
    tilt (rate * (v / o.scale - u)) =
      (o.fair - o.payout v : ℝ) * other / (o.payout v * other : Nat) := by
  have factor := h.factor v hv
  rw [tilt, factor, show rate * (v / o.scale - u) = 1 - o.payout v / o.fair by algebra [factor],
    div_div_right, natCast_mul, ← div_div_left]
  algebra [ne_of_gt (natCast_pos (ℝ := ℝ) pos), ne_of_gt (natCast_pos (ℝ := ℝ) h.fair_pos)]

/-- The cost of a sample and of the added value, rounded up. -/
theorem cost_one_cons_le (binned : Binned o.scale bins x) :
    (RiskProof.cost rate u (1 :: x) + 100 * (x.length + 1)) * unit ≤
      sumBins o.binCost bins + o.cost o.scale := by
  have top : (o.scale / o.scale : ℝ) = 1 := by algebra [ne_of_gt (natCast_pos (ℝ := ℝ) h.scale_pos)]
  have added : (-log (1 - rate * (1 - u)) + 100) * unit ≤ o.cost o.scale :=
    (le_div_iff unit_pos).1 (by algebra [top ▸ h.le_cost (Nat.le_refl _)])
  calc (RiskProof.cost rate u (1 :: x) + 100 * (x.length + 1)) * unit
      = (RiskProof.cost rate u x + 100 * x.length) * unit +
          (-log (1 - rate * (1 - u)) + 100) * unit := by rw [cost_cons]; algebra
    _ ≤ sumBins o.binCost bins + o.cost o.scale := add_le_add (h.cost_le binned) added

/-- The last comparison of `blockTest` is this one, between logarithms. -/
theorem exp_cost_mul_le {d : Nat} (binned : Binned o.scale bins x) (hL : L * unit ≤ level)
    (ha : 0 < a) (hd : 0 < d) (pos : 0 < least)
    (test : 2 * (level + sumBins o.binCost bins + o.cost o.scale) +
      negLog ((a + b) ^ 2 * least) (d ^ 2 * 1000000) ≤ (2 * x.length + 3) * offset) :
    exp (RiskProof.cost rate u (1 :: x)) * (height least * (d / (a + b : Nat))) ≤ exp (-L) := by
  have total := Nat.add_pos_left ha b
  have factor_pos : (0 : ℝ) < height least * (d / (a + b : Nat)) :=
    mul_pos (exp_pos _) (div_pos (natCast_pos hd) (natCast_pos total))
  have bet := h.cost_one_cons_le binned
  have blocks := log_height_mul_le (ℝ := ℝ) total hd pos
  have compared : 2 * (level + sumBins o.binCost bins + o.cost o.scale : ℝ) +
      negLog ((a + b) ^ 2 * least) (d ^ 2 * 1000000) ≤ (2 * x.length + 3) * (100 * unit) := by
    simpa only [natCast_add, natCast_mul, natCast_offset, ← ofNat_eq_natCast 2,
      ← ofNat_eq_natCast 3] using (natCast_le (ℝ := ℝ)).2 test
  generalize (height least * (d / (a + b : Nat)) : ℝ) = factor at factor_pos blocks ⊢
  calc exp (RiskProof.cost rate u (1 :: x)) * factor
      = exp (RiskProof.cost rate u (1 :: x) + log factor) := by rw [exp_add, exp_log factor_pos]
    _ ≤ exp (-L) := by
      rw [exp_le_exp, ← mul_le_mul_iff_right unit_pos]
      algebra [bet, blocks, compared, hL]

/-- Once tilted, a value that loses and one that wins make two opposed blocks. -/
theorem spread_tilt {n k : Nat} (habove : above ≤ o.scale) (hbelow : below ≤ o.scale)
    (loses : o.payout above < o.fair) (wins : o.fair < o.payout below)
    (ha : a = (o.fair - o.payout above) * o.payout below)
    (hb : b = (o.payout below - o.fair) * o.payout above) (pos : 0 < least)
    (first : least ≤ spread k a b) (second : least ≤ spread n b a) :
    Spread (n + 1) (tilt (rate * (above / o.scale - u))) (k + 1)
      (-tilt (rate * (below / o.scale - u)))
      (height least * ((o.payout above * o.payout below : Nat) / (a + b : Nat))) := by
  have high : tilt (rate * (above / o.scale - u)) =
      a / (o.payout above * o.payout below : Nat) := by
    rw [h.tilt_eq habove (h.payout_pos below), ha, natCast_mul (_ - _),
      natCast_sub (Nat.le_of_lt loses)]
  have low : -tilt (rate * (below / o.scale - u)) =
      b / (o.payout above * o.payout below : Nat) := by
    rw [h.tilt_eq hbelow (h.payout_pos above), hb, Nat.mul_comm (o.payout above),
      natCast_mul (_ - _), natCast_sub (Nat.le_of_lt wins)]
    algebra
  rw [high, low]
  exact spread_of_le (ha ▸ Nat.mul_pos (Nat.sub_pos_of_lt loses) (h.payout_pos below))
    (hb ▸ Nat.mul_pos (Nat.sub_pos_of_lt wins) (h.payout_pos above))
    (Nat.mul_pos (h.payout_pos above) (h.payout_pos below)) pos first second

/-- The test by blocks is sound. -/
theorem pValue_le_of_blockTest (test : o.blockTest level x.length bins above below)
    (binned : Binned o.scale bins x) (hL : L * unit ≤ level) (small : ∀ y ∈ x, y ≤ 1) :
    pValue x u ≤ exp (-L) := by
  unfold blockTest at test
  extract_lets n k high low a b first least at test
  notate at test
  obtain ⟨⟨⟨⟨⟨habove, hbelow⟩, loses⟩, wins⟩, k_pos⟩, compared⟩ := test
  have least_eq : least = min (spread (k - 1) a b) (spread n b a) := Nat.sub_sub_eq_min ..
  have least_pos : 0 < least := Nat.lt_of_lt_of_le (by decide) <|
    least_eq ▸ Nat.le_min.2 ⟨le_spread .., le_spread ..⟩
  have blocks := h.spread_tilt (a := a) (b := b) habove hbelow loses wins rfl rfl least_pos
    (least_eq ▸ Nat.min_le_left ..) (least_eq ▸ Nat.min_le_right ..)
  have many : n + 1 ≤ (1 :: x).countP ((above / o.scale : ℝ) ≤ ·) :=
    binned.succ_le_countP_above h.scale_pos habove
  have few : k - 1 + 1 ≤ x.countP (· ≤ (below / o.scale : ℝ)) :=
    (Nat.sub_add_cancel k_pos).symm ▸ binned.le_countP_below h.scale_pos
  calc pValue x u
      ≤ exp (RiskProof.cost rate u (1 :: x)) *
          (height least * ((high * low : Nat) / (a + b : Nat))) :=
        pValue_le_of_spread h.safeBet small blocks
          (div_le_one (natCast_pos h.scale_pos) (natCast_le.2 hbelow)) many few
    _ ≤ exp (-L) :=
        h.exp_cost_mul_le binned hL (Nat.mul_pos (Nat.sub_pos_of_lt loses) (h.payout_pos below))
          (Nat.mul_pos (h.payout_pos above) (h.payout_pos below)) least_pos compared

end Odds.Prices

end RiskProof.FixedPoint
