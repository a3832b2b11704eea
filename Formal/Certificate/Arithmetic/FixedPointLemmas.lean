import Formal.Real.LogSeries
import Formal.Concentration.Divergence
import Formal.Certificate.Arithmetic.FixedPoint
import Formal.Certificate.Arithmetic.DecimalLemmas

/-!
# Fixed-point logarithms round the right way

A natural number `x` is a lower bound on the real `X` if `x ≤ X * unit`, and an upper bound if
`X * unit ≤ x`. Each function of `Formal.Certificate.Arithmetic.FixedPoint` gives the bound that its
name promises. The last, `divergence_le`, is what the tests of a mean rest on.
-/

namespace RiskProof.FixedPoint

variable {ℝ : Type} [RealField ℝ] {a b k n x : Nat} {X : ℝ}

/-- The bare division of `Nat` is the usual one. -/
theorem div_eq (a b : Nat) : Nat.div a b = a / b := rfl

/-- Rewrite the bare operations of `Nat` in the usual notation. -/
scoped macro "notate" location:(Lean.Parser.Tactic.location)? : tactic =>
  `(tactic| simp only [Nat.add_eq, Nat.sub_eq, Nat.mul_eq, Nat.pow_eq, div_eq, Nat.ble_eq,
    Nat.blt_eq, Bool.and_eq_true, Bool.or_eq_true] $[$location]?)

/-- The unit is positive. -/
theorem unit_pos : (0 : ℝ) < unit := natCast_pos (by decide)

/-- `scaleDown` keeps a lower bound. -/
theorem scaleDown_le (hb : 0 < b) (h : x ≤ X) : (scaleDown a b x : ℝ) ≤ a / b * X :=
  calc (scaleDown a b x : ℝ) ≤ (a * x : Nat) / b := (natCast_div_mem _ hb).1
    _ = a / b * x := by rw [natCast_mul, div_mul]
    _ ≤ a / b * X := mul_le_mul_of_nonneg_left h (div_nonneg natCast_nonneg (natCast_pos hb))

/-- `scaleUp` keeps an upper bound. -/
theorem le_scaleUp (hb : 0 < b) (h : X ≤ x) : a / b * X ≤ (scaleUp a b x : ℝ) :=
  calc a / b * X ≤ a / b * x :=
        mul_le_mul_of_nonneg_left h (div_nonneg natCast_nonneg (natCast_pos hb))
    _ = (a * x : Nat) / b := by rw [natCast_mul, div_mul]
    _ ≤ scaleUp a b x := le_trans (natCast_div_mem _ hb).2 (le_of_eq (natCast_succ _).symm)

/-- `up` keeps an upper bound. -/
theorem le_up {x : Decimal} (h : X ≤ x.toReal) : X * unit ≤ (up x : ℝ) :=
  le_trans (mul_le_mul_of_nonneg_right h (le_of_lt unit_pos))
    (x.toReal_eq_div (ℝ := ℝ) ▸ le_scaleUp (Nat.pow_pos (by decide)) (le_refl _))

/-- The polynomial in `series` is the series of `artanh (d / s)` over a common denominator. -/
theorem exists_series_eq (d : Nat) {s : Nat} (hs : 0 < s) : ∃ a b : Nat,
    0 < b ∧ series d s = scaleDown a b unit ∧ a = 2 * artanhSeries 7 (d / s : ℝ) * b := by
  refine ⟨_, _, Nat.mul_pos (by decide) (Nat.pow_pos hs), rfl, ?_⟩
  have hd := (div_mul_natCast hs (d : ℝ)).symm
  generalize (d / s : ℝ) = z at hd
  notate
  simp only [natCast_mul, natCast_add, natCast_pow, hd]
  simp only [artanhSeries, Nat.reduceMul, Nat.reduceAdd]
  algebra

/-- `series` is the series, to within one. -/
theorem series_mem (d : Nat) {s : Nat} (hs : 0 < s) :
    (series d s : ℝ) ≤ 2 * artanhSeries 7 (d / s : ℝ) * unit ∧
    2 * artanhSeries 7 (d / s : ℝ) * unit ≤ (series d s + 1 : Nat) := by
  obtain ⟨a, b, hb, eq, value⟩ := exists_series_eq (ℝ := ℝ) d hs
  have quotient : (a / b : ℝ) = 2 * artanhSeries 7 (d / s : ℝ) := by
    rw [value, ← div_mul, div_mul_natCast hb]
  rw [eq, ← quotient]
  exact ⟨scaleDown_le hb (le_refl _), le_scaleUp hb (le_refl _)⟩

/-- The last term of `nearUp` covers what the series leaves out. -/
theorem rest_le_scaleUp (d : Nat) {s : Nat} (hs : 0 < s) :
    9 / 4 * ((d / s : ℝ) ^ 15 / ((14 : Nat) + 1)) * unit ≤
      scaleUp (3 * d ^ 15) (20 * s ^ 15) unit := by
  refine le_trans (le_of_eq (congrArg (· * _) ?_))
    (le_scaleUp (Nat.mul_pos (by decide) (Nat.pow_pos hs)) (le_refl _))
  rw [natCast_mul, natCast_mul, natCast_pow, natCast_pow, mul_comm _ ((s : ℝ) ^ 15),
    ← div_div_left, ← mul_div (z := (s : ℝ) ^ 15), ← div_pow]
  generalize (d / s : ℝ) = z
  algebra

/-- The logarithm of a ratio from one to two. -/
theorem near_mem (hb : 0 < b) (hba : b ≤ a) (hab : a ≤ 2 * b) :
    (nearDown a b : ℝ) ≤ (log (a : ℝ) - log (b : ℝ)) * unit ∧
    (log (a : ℝ) - log (b : ℝ)) * unit ≤ nearUp a b := by
  have sum_pos : 0 < a + b := by omega
  let z : ℝ := (a - b : Nat) / (a + b : Nat)
  have z_nonneg : 0 ≤ z := div_nonneg natCast_nonneg (natCast_pos sum_pos)
  have z_le : z ≤ 1 / 3 := by
    rw [div_le_div_iff (natCast_pos sum_pos) (by algebra), one_mul, ofNat_eq_natCast 3,
      ← natCast_mul, natCast_le]
    omega
  have ratio : log (1 + z) - log (1 - z) = log (a : ℝ) - log (b : ℝ) := by
    simp only [z, natCast_sub hba, natCast_add]
    exact log_sub_log_eq (natCast_pos (by omega)) (natCast_pos hb)
  have ⟨below, above⟩ := series_mem (ℝ := ℝ) (a - b) sum_pos
  rw [← ratio]
  constructor
  · exact le_trans below ((mul_le_mul_iff_right unit_pos).2 (artanhSeries_le z_nonneg z_le 7))
  · refine le_trans ((mul_le_mul_iff_right unit_pos).2 (le_artanhSeries_add z_nonneg z_le 7)) ?_
    rw [right_distrib]
    exact le_trans (add_le_add above (rest_le_scaleUp _ sum_pos)) (le_of_eq (natCast_add ..).symm)

/-- The short cut changes nothing. -/
theorem halvings_eq (hb : 0 < b) : halvings a b = (a / b).log2 := by
  rw [halvings]
  cases large : Nat.ble (Nat.mul 2 b) a
  · have small : a / b < 2 :=
      (Nat.div_lt_iff_lt_mul hb).2 (by simpa [← Nat.not_le, ← Nat.ble_eq] using large)
    rw [cond_false, Nat.log2_def, if_neg (Nat.not_le.2 small)]
  · rfl

/-- `logDown` and `logUp` enclose the logarithm. -/
theorem log_mem (hb : 0 < b) (hba : b ≤ a) :
    (logDown a b : ℝ) ≤ (log (a : ℝ) - log (b : ℝ)) * unit ∧
    (log (a : ℝ) - log (b : ℝ)) * unit ≤ logUp a b := by
  have low := (Nat.le_div_iff_mul_le hb).1 (Nat.log2_self_le (Nat.ne_of_gt (Nat.div_pos hba hb)))
  have high := (Nat.div_lt_iff_lt_mul hb).1 (Nat.lt_log2_self (n := a / b))
  unfold logDown logUp
  rw [halvings_eq hb]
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
    algebra
  rw [split, natCast_add, natCast_add, natCast_mul e, natCast_mul e]
  exact ⟨add_le_add (mul_le_mul_of_nonneg_left twoDown natCast_nonneg) restDown,
    add_le_add (mul_le_mul_of_nonneg_left twoUp natCast_nonneg) restUp⟩

/-- A probability of at most `tail / one` is at most `exp (-L)`, if `logDown` says so. -/
theorem le_exp_neg_of_logDown {one tail level : Nat} {L : ℝ} (bound : one * X ≤ tail)
    (tail_pos : 0 < tail) (proper : tail ≤ one) (test : level ≤ logDown one tail)
    (hL : L * unit ≤ level) : X ≤ exp (-L) := by
  have one_pos := natCast_pos (ℝ := ℝ) (Nat.lt_of_lt_of_le tail_pos proper)
  have logs := (mul_le_mul_iff_right unit_pos).1
    (le_trans hL (le_trans (natCast_le.2 test) (log_mem tail_pos proper).1))
  calc X ≤ tail / one := (le_div_iff one_pos).2 (mul_comm (one : ℝ) _ ▸ bound)
    _ ≤ exp (-L) := by
      rw [← log_le_iff (div_pos (natCast_pos tail_pos) one_pos),
        log_div (natCast_pos tail_pos) one_pos]
      algebra [logs]

/-- The logarithm of the reciprocal of a decimal, rounded down to a decimal. -/
theorem toReal_logDown_le {x : Decimal} (pos : (0 : ℝ) < x.toReal) (small : (x.toReal : ℝ) ≤ 1) :
    (Decimal.toReal ⟨logDown (10 ^ x.places) x.digits, 24⟩ : ℝ) ≤ -log x.toReal := by
  have scale : (0 : ℝ) < (10 ^ x.places : Nat) := natCast_pos (Nat.pow_pos (by decide))
  have digits := Decimal.digits_pos pos
  rw [x.toReal_eq_div, div_le_iff scale, one_mul, natCast_le] at small
  rw [Decimal.log_toReal digits, Decimal.toReal_eq_div]
  exact le_trans ((div_le_iff unit_pos).2 (log_mem digits small).1) (by algebra)

/-- Comparing two fractions by their logarithms, or by those of their cross products. -/
theorem log_cross (hk : 0 < k) (hn : 0 < n) (ha : 0 < a) (hb : 0 < b) :
    log ((n * a : Nat) : ℝ) - log ((k * b : Nat) : ℝ) = log (a / b : ℝ) - log (k / n : ℝ) := by
  rw [log_div (natCast_pos ha) (natCast_pos hb), log_div (natCast_pos hk) (natCast_pos hn),
    log_natCast_mul hn ha, log_natCast_mul hk hb]
  algebra

/-! ### The divergence -/

/-- A rate `k / n` of heads is at most a bias `a / b` that is strictly between zero and one. -/
structure Ordered (k n a b : Nat) : Prop where
  /-- There is a toss. -/
  tosses_pos : 0 < n
  /-- The bias is positive. -/
  num_pos : 0 < a
  /-- The bias is below one. -/
  num_lt : a < b
  /-- The rate is at most the bias. -/
  cross : k * b ≤ n * a

/-- What `ordered` says. -/
theorem of_ordered (h : ordered k n a b) (hn : 0 < n) : Ordered k n a b := by
  unfold ordered at h
  notate at h
  exact ⟨hn, h.1.2, h.2, h.1.1⟩

namespace Ordered

variable (h : Ordered k n a b)
include h

/-- The denominator of the bias is positive. -/
theorem den_pos : 0 < b := Nat.zero_lt_of_lt h.num_lt

/-- Some toss is a tail. -/
theorem heads_lt : k < n := Nat.lt_of_mul_lt_mul_right <|
  Nat.lt_of_le_of_lt h.cross (Nat.mul_lt_mul_of_pos_left h.num_lt h.tosses_pos)

/-- The rate is at most the bias. -/
theorem rate_le : (k / n : ℝ) ≤ a / b := by
  rw [div_le_div_iff (natCast_pos h.tosses_pos) (natCast_pos h.den_pos), ← natCast_mul,
    ← natCast_mul, natCast_le, Nat.mul_comm a]
  exact h.cross

/-- The bias is positive. -/
theorem bias_pos : (0 : ℝ) < a / b := div_pos (natCast_pos h.num_pos) (natCast_pos h.den_pos)

/-- The bias is below one. -/
theorem bias_lt_one : (a / b : ℝ) < 1 := natCast_div_lt_one h.num_lt

/-- The term that the tails add to the divergence, rounded down. -/
theorem tails_le : (((n - k) * logDown ((n - k) * b) (n * (b - a)) : Nat) : ℝ) ≤
    (n - k : Nat) * ((log (1 - k / n : ℝ) - log (1 - a / b : ℝ)) * unit) := by
  have tails := Nat.sub_pos_of_lt h.heads_lt
  have against := Nat.sub_pos_of_lt h.num_lt
  have cross : n * (b - a) ≤ (n - k) * b := by
    rw [Nat.mul_sub, Nat.sub_mul]
    exact Nat.sub_le_sub_left h.cross _
  rw [natCast_mul, one_sub_natCast_div h.tosses_pos (Nat.le_of_lt h.heads_lt),
    one_sub_natCast_div h.den_pos (Nat.le_of_lt h.num_lt),
    ← log_cross against h.den_pos tails h.tosses_pos, Nat.mul_comm b, Nat.mul_comm (b - a)]
  exact mul_le_mul_of_nonneg_left (log_mem (Nat.mul_pos h.tosses_pos against) cross).1
    natCast_nonneg

/-- The term that the heads take from the divergence, rounded up. -/
theorem le_heads : k * ((log (a / b : ℝ) - log (k / n : ℝ)) * unit) ≤
    ((k * logUp (n * a) (k * b) : Nat) : ℝ) := by
  rw [natCast_mul]
  obtain rfl | hk := Nat.eq_zero_or_pos k
  · simp only [natCast_zero, zero_mul, le_refl]
  rw [← log_cross hk h.tosses_pos h.num_pos h.den_pos]
  exact mul_le_mul_of_nonneg_left (log_mem (Nat.mul_pos hk h.den_pos) h.cross).2 natCast_nonneg

end Ordered

/-- `divergence` rounds down. -/
theorem divergence_le (h : Ordered k n a b) :
    (divergence k n a b : ℝ) ≤ n * kl (k / n : ℝ) (a / b) * unit := by
  have n_pos : (0 : ℝ) < n := natCast_pos h.tosses_pos
  have gibbs := kl_nonneg (div_nonneg natCast_nonneg n_pos)
    (le_of_lt (natCast_div_lt_one h.heads_lt)) h.bias_pos h.bias_lt_one
  refine natCast_sub_le (mul_nonneg (mul_nonneg natCast_nonneg gibbs) natCast_nonneg) ?_
  refine le_trans (sub_le_sub h.tails_le h.le_heads) (le_of_eq ?_)
  rw [natCast_sub (Nat.le_of_lt h.heads_lt), kl]
  algebra [ne_of_gt n_pos]

end RiskProof.FixedPoint
