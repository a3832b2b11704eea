import Formal.Real.MinMax
import Formal.Tactic.Fraction

/-!
# Interval arithmetic

`Encloses I x` says that the real `x` lies between the two fractions of `I`. Each operation of a
field has a rule that encloses its result, and none of them rounds.
-/

namespace RiskProof.Numeric

open Fraction

variable {ℝ : Type} [RealField ℝ]

/-- A closed interval. -/
structure Interval where
  /-- The lower end. -/
  lo : Fraction
  /-- The upper end. -/
  hi : Fraction

namespace Interval

/-- The interval that holds `p` alone. -/
def point (p : Fraction) : Interval := ⟨p, p⟩

/-- The negatives of the members. -/
def neg (I : Interval) : Interval := ⟨-I.hi, -I.lo⟩

/-- The sums of the members. -/
def add (I J : Interval) : Interval := ⟨I.lo + J.lo, I.hi + J.hi⟩

/-- The least interval that holds both. -/
def hull (I J : Interval) : Interval :=
  ⟨if I.lo.ble J.lo then I.lo else J.lo, if I.hi.ble J.hi then J.hi else I.hi⟩

/-- The maxima of the members. -/
def max (I J : Interval) : Interval :=
  ⟨if I.lo.ble J.lo then J.lo else I.lo, if I.hi.ble J.hi then J.hi else I.hi⟩

/-- The multiples by `p` of the members. -/
def scale (p : Fraction) (I : Interval) : Interval :=
  if p.positive then ⟨p * I.lo, p * I.hi⟩ else ⟨p * I.hi, p * I.lo⟩

/-- The products of the members. -/
def mul (I J : Interval) : Interval := hull (J.scale I.lo) (J.scale I.hi)

/-- An interval that holds the powers of the members. -/
def pow (I : Interval) (n : Nat) : Interval :=
  if I.lo.positive then ⟨I.lo.pow n, I.hi.pow n⟩ else n.repeat (·.mul I) (point (ofInt 1))

/-- The reciprocals of the members, if they are positive. -/
def invPos (I : Interval) : Interval := ⟨I.hi.inv, I.lo.inv⟩

/-- The reciprocals of the members, if none is zero. -/
def inv (I : Interval) : Interval := if I.lo.positive then I.invPos else I.neg.invPos.neg

end Interval

/-- The real `x` lies in `I`. -/
structure Encloses (I : Interval) (x : ℝ) : Prop where
  /-- The lower end is at most `x`. -/
  lower : I.lo.toReal ≤ x
  /-- The upper end is at least `x`. -/
  upper : x ≤ I.hi.toReal

namespace Encloses

variable {I J : Interval} {x y z : ℝ}

/-! ### Comparisons -/

/-- Numbers compare as their intervals do. -/
theorem le (hx : Encloses I x) (hy : Encloses J y) (h : I.hi.ble J.lo) : x ≤ y :=
  le_trans hx.upper (le_trans ((ble_iff ℝ).1 h) hy.lower)

/-- Numbers in disjoint intervals compare strictly. -/
theorem lt (hx : Encloses I x) (hy : Encloses J y) (h : I.hi.blt J.lo) : x < y :=
  lt_of_le_of_lt hx.upper (lt_of_lt_of_le ((blt_iff ℝ).1 h) hy.lower)

/-- A number above a positive lower end is positive. -/
theorem pos (hx : Encloses I x) (h : I.lo.positive) : 0 < x :=
  lt_of_lt_of_le ((positive_iff ℝ).1 h) hx.lower

/-- The upper end is positive if the lower end is. -/
theorem hi_positive (hx : Encloses I x) (h : I.lo.positive) : I.hi.positive :=
  (positive_iff ℝ).2 (lt_of_lt_of_le (hx.pos h) hx.upper)

/-! ### Numerals -/

/-- A fraction encloses its own value. -/
theorem point {p : Fraction} (h : p.toReal = x) : Encloses (.point p) x :=
  ⟨le_of_eq h, le_of_eq h.symm⟩

/-- The rule for an integer. -/
theorem intCast (n : Int) : Encloses (.point (ofInt n)) (n : ℝ) := point (toReal_ofInt n)

/-- The rule for a natural number. -/
theorem natCast (n : Nat) : Encloses (.point (ofInt n)) (n : ℝ) :=
  intCast_natCast (α := ℝ) n ▸ intCast n

/-- The rule for a whole numeral. -/
theorem ofNat (n : Nat) : Encloses (.point (ofInt n)) (OfNat.ofNat n : ℝ) :=
  ofNat_eq_natCast (α := ℝ) n ▸ natCast n

/-- The rule for a numeral such as `0.05`. -/
theorem ofScientific (digits : Nat) (negative : Bool) (exponent : Nat) :
    Encloses (.point (ofDecimal (OfScientific.ofScientific digits negative exponent)))
      (OfScientific.ofScientific digits negative exponent : ℝ) := point <| by
  rw [toReal_ofDecimal]
  cases negative
  · exact (Decimal.toReal_natCast _).trans (Decimal.natCast_shift (x := ⟨digits, 0⟩) exponent)
  · rfl

/-! ### Operations -/

/-- The rule for `-x`. -/
theorem neg (hx : Encloses I x) : Encloses I.neg (-x) :=
  ⟨toReal_neg (ℝ := ℝ) ▸ neg_le_neg hx.upper, toReal_neg (ℝ := ℝ) ▸ neg_le_neg hx.lower⟩

/-- The rule for `x + y`. -/
theorem add (hx : Encloses I x) (hy : Encloses J y) : Encloses (I.add J) (x + y) :=
  ⟨toReal_add (ℝ := ℝ) ▸ add_le_add hx.lower hy.lower,
    toReal_add (ℝ := ℝ) ▸ add_le_add hx.upper hy.upper⟩

/-- The rule for `x - y`. -/
theorem sub (hx : Encloses I x) (hy : Encloses J y) : Encloses (I.add J.neg) (x - y) :=
  sub_eq_add_neg x y ▸ hx.add hy.neg

/-- The hull holds whatever lies between a member of each interval. -/
theorem hull (hx : Encloses I x) (hy : Encloses J y) (between : x ≤ z ∧ z ≤ y ∨ y ≤ z ∧ z ≤ x) :
    Encloses (I.hull J) z := by
  constructor <;> simp only [Interval.hull, ble_iff ℝ] <;> split
  all_goals algebra [‹_›, between, hx.lower, hx.upper, hy.lower, hy.upper]

/-- The rule for `max x y`. -/
protected theorem max (hx : Encloses I x) (hy : Encloses J y) : Encloses (I.max J) (max x y) := by
  constructor <;> simp only [Interval.max, ble_iff ℝ, max_eq_ite]
  · algebra [hx.lower, hy.lower]
  · algebra [hx.upper, hy.upper]

/-- The rule for `min x y`. -/
protected theorem min (hx : Encloses I x) (hy : Encloses J y) :
    Encloses (I.neg.max J.neg).neg (min x y) :=
  (by grind only [min_eq_ite, max_eq_ite] : -max (-x) (-y) = min x y) ▸ (hx.neg.max hy.neg).neg

/-- The rule for `|x|`. -/
protected theorem abs (hx : Encloses I x) : Encloses (I.max I.neg) |x| :=
  (by grind only [abs, max_eq_ite] : max x (-x) = |x|) ▸ hx.max hx.neg

private theorem mul_le_mul_of_not_pos (hz : ¬0 < z) (h : x ≤ y) : z * y ≤ z * x := by
  algebra [mul_le_mul_of_nonneg_left h (show 0 ≤ -z by algebra [hz])]

/-- A factor keeps the order of the ends if it is positive, and otherwise swaps them. -/
theorem scale (p : Fraction) (hx : Encloses I x) : Encloses (I.scale p) (p.toReal * x) := by
  unfold Interval.scale
  split <;> rename_i sign <;> rw [positive_iff ℝ] at sign <;> constructor <;> rw [toReal_mul]
  · exact mul_le_mul_of_nonneg_left hx.lower (le_of_lt sign)
  · exact mul_le_mul_of_nonneg_left hx.upper (le_of_lt sign)
  · exact mul_le_mul_of_not_pos sign hx.upper
  · exact mul_le_mul_of_not_pos sign hx.lower

/-- The rule for `x * y`, which lies between the multiples of `y` by the ends of `I`. -/
theorem mul (hx : Encloses I x) (hy : Encloses J y) : Encloses (I.mul J) (x * y) := by
  refine hull (hy.scale I.lo) (hy.scale I.hi) ?_
  simp only [mul_comm _ y]
  by_cases sign : 0 < y
  · exact .inl ⟨(mul_le_mul_iff_left sign).2 hx.lower, (mul_le_mul_iff_left sign).2 hx.upper⟩
  · exact .inr ⟨mul_le_mul_of_not_pos sign hx.upper, mul_le_mul_of_not_pos sign hx.lower⟩

/-- The rule for `x ^ n`. -/
theorem pow (n : Nat) (hx : Encloses I x) : Encloses (I.pow n) (x ^ n) := by
  unfold Interval.pow
  split <;> rename_i sign
  · constructor <;> rw [toReal_pow]
    · exact pow_le_pow_left (le_of_lt ((positive_iff ℝ).1 sign)) hx.lower n
    · exact pow_le_pow_left (le_of_lt (hx.pos sign)) hx.upper n
  · induction n with
    | zero => exact (pow_zero x).symm ▸ ofNat 1
    | succ n ih => exact pow_succ x n ▸ ih.mul hx

/-- The reciprocal reverses the order of positive numbers. -/
theorem invPos (hx : Encloses I x) (h : I.lo.positive) : Encloses I.invPos (1 / x) :=
  have one : (0 : ℝ) ≤ 1 := by algebra
  ⟨toReal_inv (ℝ := ℝ) (hx.hi_positive h) ▸ div_le_div_of_le_left one (hx.pos h) hx.upper,
    toReal_inv (ℝ := ℝ) h ▸ div_le_div_of_le_left one ((positive_iff ℝ).1 h) hx.lower⟩

/-- The rule for `x⁻¹`. -/
theorem inv (hx : Encloses I x) (nonzero : I.lo.positive || I.neg.lo.positive) :
    Encloses I.inv x⁻¹ := by
  unfold Interval.inv
  split <;> rename_i sign
  · simpa only [div_eq_mul_inv, one_mul] using hx.invPos sign
  · simpa only [div_eq_mul_inv, one_mul, Lean.Grind.Field.inv_neg, neg_neg] using
      (hx.neg.invPos (by simpa [sign] using nonzero)).neg

/-- The rule for `x / y`. -/
theorem div (hx : Encloses I x) (hy : Encloses J y) (nonzero : J.lo.positive || J.neg.lo.positive) :
    Encloses (I.mul J.inv) (x / y) :=
  div_eq_mul_inv x y ▸ hx.mul (hy.inv nonzero)

end Encloses

end RiskProof.Numeric
