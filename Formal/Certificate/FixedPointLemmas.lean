import Formal.Real.LogSeries
import Formal.Concentration.Divergence
import Formal.Certificate.FixedPoint
import Formal.Certificate.DecimalLemmas

/-!
# Fixed-point logarithms round the right way
-/

namespace RiskProof.FixedPoint

variable {ℝ : Type} [RealField ℝ] {a b k n x : Nat} {X : ℝ}

/-- The bare division of `Nat` is the usual one. -/
theorem div_eq (a b : Nat) : Nat.div a b = a / b := rfl

/-- Rewrite the bare operations of `Nat` in the usual notation. -/
scoped macro "notate" location:(Lean.Parser.Tactic.location)? : tactic =>
  `(tactic| simp only [Nat.add_eq, Nat.sub_eq, Nat.mul_eq, Nat.pow_eq, div_eq, Nat.ble_eq,
    Nat.blt_eq, Bool.and_eq_true, Bool.or_eq_true] $[$location]?)

/-- A difference of natural numbers that does not stop at zero. -/
theorem natCast_sub (h : b ≤ a) : ((a - b : Nat) : ℝ) = a - b := by
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le h
  rw [Nat.add_sub_cancel_left, natCast_add]
  grind only

/-- Division of natural numbers rounds down, by less than one. -/
theorem natCast_div_mem (a : Nat) (hb : 0 < b) :
    ((a / b : Nat) : ℝ) ≤ a / b ∧ (a / b : ℝ) ≤ (a / b : Nat) + 1 := by
  rw [le_div_iff (natCast_pos hb), div_le_iff (natCast_pos hb), ← natCast_succ, ← natCast_mul,
    ← natCast_mul, natCast_le, natCast_le, Nat.mul_comm (_ + 1)]
  exact ⟨Nat.div_mul_le_self a b, Nat.le_of_lt (Nat.lt_mul_div_succ a hb)⟩

/-- The unit is positive. -/
theorem unit_pos : (0 : ℝ) < unit := natCast_pos (by decide)

/-- `scaleDown` keeps a lower bound. -/
theorem scaleDown_le (hb : 0 < b) (h : x ≤ X) : (scaleDown a b x : ℝ) ≤ a / b * X :=
  calc (scaleDown a b x : ℝ) ≤ (a * x : Nat) / b := (natCast_div_mem _ hb).1
    _ = a / b * x := by rw [natCast_mul, Lean.Grind.Field.div_mul]
    _ ≤ a / b * X := mul_le_mul_of_nonneg_left h (div_nonneg natCast_nonneg (natCast_pos hb))

/-- `scaleUp` keeps an upper bound. -/
theorem le_scaleUp (hb : 0 < b) (h : X ≤ x) : a / b * X ≤ (scaleUp a b x : ℝ) :=
  calc a / b * X ≤ a / b * x :=
        mul_le_mul_of_nonneg_left h (div_nonneg natCast_nonneg (natCast_pos hb))
    _ = (a * x : Nat) / b := by rw [natCast_mul, Lean.Grind.Field.div_mul]
    _ ≤ scaleUp a b x := le_trans (natCast_div_mem _ hb).2 (le_of_eq (natCast_succ _).symm)

/-- `down` keeps a lower bound. -/
theorem down_le {x : Decimal} (h : x.toReal ≤ X) : (down x : ℝ) ≤ X * unit :=
  le_trans (x.toReal_eq_div (ℝ := ℝ) ▸ scaleDown_le (Nat.pow_pos (by decide)) (le_refl _))
    (mul_le_mul_of_nonneg_right h (le_of_lt unit_pos))

/-- `up` keeps an upper bound. -/
theorem le_up {x : Decimal} (h : X ≤ x.toReal) : X * unit ≤ (up x : ℝ) :=
  le_trans (mul_le_mul_of_nonneg_right h (le_of_lt unit_pos))
    (x.toReal_eq_div (ℝ := ℝ) ▸ le_scaleUp (Nat.pow_pos (by decide)) (le_refl _))

/-- `series` is the series, to within one. -/
theorem series_mem (d : Nat) {s : Nat} (hs : 0 < s) :
    (series d s : ℝ) ≤ 2 * artanhSeries 7 (d / s : ℝ) * unit ∧
    2 * artanhSeries 7 (d / s : ℝ) * unit ≤ (series d s + 1 : Nat) := by
  obtain ⟨a, b, hb, eq, value⟩ : ∃ a b : Nat, 0 < b ∧ series d s = scaleDown a b unit ∧
      (a / b : ℝ) = 2 * artanhSeries 7 (d / s : ℝ) := by
    refine ⟨_, _, Nat.mul_pos (by decide) (Nat.pow_pos hs), rfl, ?_⟩
    have s_pos : (0 : ℝ) < s := natCast_pos hs
    have hd : (d : ℝ) = d / s * s := by grind only
    have solve {x y z : ℝ} (hy : 0 < y) (h : x = z * y) : x / y = z := by grind only
    refine solve (natCast_pos (Nat.mul_pos (by decide) (Nat.pow_pos hs))) ?_
    generalize (d / s : ℝ) = z at hd
    notate
    simp only [natCast_mul, natCast_add, natCast_pow, hd]
    simp only [artanhSeries, Nat.reduceMul, Nat.reduceAdd]
    clear solve hd s_pos
    grind only
  rw [eq, ← value]
  exact ⟨scaleDown_le hb (le_refl _), le_scaleUp hb (le_refl _)⟩

/-- The logarithm of a ratio from one to two. -/
theorem near_mem (hb : 0 < b) (hba : b ≤ a) (hab : a ≤ 2 * b) :
    (nearDown a b : ℝ) ≤ (log (a : ℝ) - log (b : ℝ)) * unit ∧
    (log (a : ℝ) - log (b : ℝ)) * unit ≤ nearUp a b := by
  have sum_pos : 0 < a + b := by omega
  have ⟨below, above⟩ := series_mem (ℝ := ℝ) (a - b) sum_pos
  have rest := le_scaleUp (a := 3 * (a - b) ^ 15) (Nat.mul_pos (show 0 < 20 by decide)
    (Nat.pow_pos (n := 15) sum_pos)) (le_refl (unit : ℝ))
  have small : ((3 * (a - b) : Nat) : ℝ) ≤ (a + b : Nat) := natCast_le.2 (by omega)
  rw [natCast_mul, ← ofNat_eq_natCast 3] at small
  have ⟨lower, upper⟩ := log_sub_log_mem (z := ((a - b : Nat) / (a + b : Nat) : ℝ))
    (div_nonneg natCast_nonneg (natCast_pos sum_pos))
    ((div_le_div_iff (natCast_pos sum_pos) (by grind only)).2 (by grind only)) 7
  have same : log (1 + ((a - b : Nat) / (a + b : Nat) : ℝ)) -
      log (1 - ((a - b : Nat) / (a + b : Nat) : ℝ)) = log (a : ℝ) - log (b : ℝ) := by
    rw [natCast_sub hba, natCast_add, log_sub_log_eq (natCast_pos (by omega)) (natCast_pos hb)]
  rw [same] at lower upper
  refine ⟨le_trans below (mul_le_mul_of_nonneg_right lower (le_of_lt unit_pos)),
    le_trans (mul_le_mul_of_nonneg_right upper (le_of_lt unit_pos)) ?_⟩
  refine le_trans (le_of_eq ?_) (le_trans (add_le_add above rest) (le_of_eq (natCast_add ..).symm))
  simp only [natCast_mul, natCast_pow, Nat.reduceMul, Nat.reduceAdd, div_pow]
  generalize ((a - b : Nat) : ℝ) ^ 15 = x, ((a + b : Nat) : ℝ) ^ 15 = y
  clear same lower upper small rest below above
  rw [← div_div_left]
  grind only

/-- `logDown` and `logUp` enclose the logarithm. -/
theorem log_mem (hb : 0 < b) (hba : b ≤ a) :
    (logDown a b : ℝ) ≤ (log (a : ℝ) - log (b : ℝ)) * unit ∧
    (log (a : ℝ) - log (b : ℝ)) * unit ≤ logUp a b := by
  have low := (Nat.le_div_iff_mul_le hb).1 (Nat.log2_self_le (Nat.ne_of_gt (Nat.div_pos hba hb)))
  have high := (Nat.div_lt_iff_lt_mul hb).1 (Nat.lt_log2_self (n := a / b))
  unfold logDown logUp
  notate
  generalize (a / b).log2 = e at *
  have ⟨twoDown, twoUp⟩ := near_mem (ℝ := ℝ) (a := 2) (b := 1) (by decide) (by decide) (by decide)
  have ⟨restDown, restUp⟩ := near_mem (ℝ := ℝ) (Nat.mul_pos (Nat.two_pow_pos e) hb) low
    (by rw [Nat.pow_succ, Nat.mul_comm _ 2, Nat.mul_assoc] at high; omega)
  have split : (log (a : ℝ) - log (b : ℝ)) * unit =
      e * ((log ((2 : Nat) : ℝ) - log ((1 : Nat) : ℝ)) * unit) +
        (log (a : ℝ) - log ((2 ^ e * b : Nat) : ℝ)) * unit := by
    have two_pos : (0 : ℝ) < (2 : Nat) := natCast_pos (by decide)
    rw [natCast_mul, natCast_pow, log_mul (pow_pos two_pos e) (natCast_pos hb), log_pow two_pos,
      natCast_one, log_one]
    clear twoDown twoUp restDown restUp low high
    grind only
  rw [split, natCast_add, natCast_add, natCast_mul e, natCast_mul e]
  exact ⟨add_le_add (mul_le_mul_of_nonneg_left twoDown natCast_nonneg) restDown,
    add_le_add (mul_le_mul_of_nonneg_left twoUp natCast_nonneg) restUp⟩

/-- The logarithm of a product of positive natural numbers. -/
theorem log_natCast_mul (ha : 0 < a) (hb : 0 < b) :
    log ((a * b : Nat) : ℝ) = log (a : ℝ) + log (b : ℝ) := by
  rw [natCast_mul, log_mul (natCast_pos ha) (natCast_pos hb)]

/-- What `ordered` says. -/
theorem of_ordered (h : ordered k n a b) (hn : 0 < n) :
    (0 < a ∧ a < b ∧ k < n ∧ k * b ≤ n * a) ∧
    (k / n : ℝ) ≤ a / b ∧ (0 : ℝ) < a / b ∧ (a / b : ℝ) < 1 := by
  unfold ordered at h
  notate at h
  obtain ⟨⟨le, ha⟩, hab⟩ := h
  have b_pos : (0 : ℝ) < b := natCast_pos (by omega)
  refine ⟨⟨ha, hab, Nat.lt_of_mul_lt_mul_right (Nat.lt_of_le_of_lt le
    (Nat.mul_lt_mul_of_pos_left hab hn)), le⟩, ?_, div_pos (natCast_pos ha) b_pos, ?_⟩
  · rwa [div_le_div_iff (natCast_pos hn) b_pos, ← natCast_mul, ← natCast_mul, natCast_le,
      Nat.mul_comm a]
  · rwa [div_lt_iff b_pos, one_mul, ← Std.not_le, natCast_le, Nat.not_le]

/-- `divergence` rounds down. -/
theorem divergence_le (h : ordered k n a b) (hn : 0 < n) :
    (divergence k n a b : ℝ) ≤ n * kl (k / n : ℝ) (a / b) * unit := by
  obtain ⟨⟨ha, hab, hk, le⟩, below, pos, lt_one⟩ := of_ordered (ℝ := ℝ) h hn
  have hb : 0 < b := by omega
  have ⟨n_pos, b_pos⟩ : (0 : ℝ) < n ∧ (0 : ℝ) < b := ⟨natCast_pos hn, natCast_pos hb⟩
  unfold divergence
  notate
  obtain none | some := Nat.le_total ((n - k) * logDown ((n - k) * b) (n * (b - a)))
    (k * logUp (n * a) (k * b))
  · rw [Nat.sub_eq_zero_of_le none, natCast_zero]
    exact mul_nonneg (mul_nonneg natCast_nonneg (kl_nonneg (div_nonneg natCast_nonneg n_pos)
      (le_trans below (le_of_lt lt_one)) pos lt_one)) (le_of_lt unit_pos)
  have rest {x y : Nat} (h : x < y) : (1 - x / y : ℝ) = (y - x : Nat) / y := by
    have : (0 : ℝ) < y := natCast_pos (by omega)
    rw [natCast_sub (Nat.le_of_lt h)]
    clear some below pos lt_one
    grind only
  have tails : (((n - k) * logDown ((n - k) * b) (n * (b - a)) : Nat) : ℝ) ≤
      (n - k : Nat) * ((log (1 - k / n : ℝ) - log (1 - a / b : ℝ)) * unit) := by
    have ⟨hj, hc⟩ : 0 < n - k ∧ 0 < b - a := by omega
    rw [natCast_mul]
    refine mul_le_mul_of_nonneg_left (le_trans (log_mem (Nat.mul_pos hn hc) ?_).1 (le_of_eq ?_))
      natCast_nonneg
    · rw [Nat.mul_sub, Nat.sub_mul]; omega
    · rw [rest hk, rest hab, log_div (natCast_pos hj) n_pos, log_div (natCast_pos hc) b_pos,
        log_natCast_mul hj hb, log_natCast_mul hn hc]
      exact congrArg (· * _) (by clear some rest below pos lt_one le; grind only)
  have heads : k * ((log (a / b : ℝ) - log (k / n : ℝ)) * unit) ≤
      ((k * logUp (n * a) (k * b) : Nat) : ℝ) := by
    rw [natCast_mul]
    obtain rfl | hk := Nat.eq_zero_or_pos k
    · simp only [natCast_zero, zero_mul, le_refl]
    refine mul_le_mul_of_nonneg_left (le_trans (le_of_eq ?_) (log_mem (Nat.mul_pos hk hb) le).2)
      natCast_nonneg
    rw [log_div (natCast_pos ha) b_pos, log_div (natCast_pos hk) n_pos, log_natCast_mul hn ha,
      log_natCast_mul hk hb]
    exact congrArg (· * _) (by clear some rest tails below pos lt_one le; grind only)
  rw [natCast_sub some, show n * kl (k / n : ℝ) (a / b) * unit =
      (n - k : Nat) * ((log (1 - k / n : ℝ) - log (1 - a / b : ℝ)) * unit) -
        k * ((log (a / b : ℝ) - log (k / n : ℝ)) * unit) by
    have := Std.ne_of_lt n_pos
    rw [natCast_sub (Nat.le_of_lt hk), kl]
    clear some rest tails heads below pos lt_one le
    grind only]
  exact (show ∀ {w x y z : ℝ}, w ≤ x → y ≤ z → w - z ≤ x - y by intros; grind only) tails heads

end RiskProof.FixedPoint
