import Formal.Certificate.Arithmetic.FixedPointLemmas
import Formal.Tactic.Interval

/-!
# Intervals for `log`, `exp` and `sqrt`

The fixed-point logarithms of the certificates enclose `log`, to about seven places. An interval for
`exp` is guessed, and then confirmed by the logarithms of its ends. `sqrt x` is `exp (log x / 2)`.
-/

namespace RiskProof.Numeric

open Fraction FixedPoint

variable {ℝ : Type} [RealField ℝ]

namespace Interval

/-- An interval around `log (a / b)`, for `b ≤ a`. -/
def logRatio (a b : Nat) : Interval := ⟨ofDecimal ⟨logDown a b, 24⟩, ofDecimal ⟨logUp a b, 24⟩⟩

/-- An interval around the logarithm of a positive fraction. -/
def logAt (p : Fraction) : Interval :=
  if p.den ≤ p.num.toNat then logRatio p.num.toNat p.den else (logRatio p.den p.num.toNat).neg

/-- An interval that holds the logarithms of the members, if they are positive. -/
def log (I : Interval) : Interval := ⟨(logAt I.lo).lo, (logAt I.hi).hi⟩

/-- An approximation to `exp p`. Nothing is proved of it. -/
def guessExp (p : Fraction) : Fraction :=
  let large := ofDecimal (Decimal.expDown 50 ⟨scaleDown p.num.natAbs p.den unit, 24⟩)
  if p.positive then large else large.inv

/-- More than the error of `logAt` at `exp p`, which grows with the number of halvings. -/
def margin (p : Fraction) : Fraction := ofDecimal ⟨2 * (p.num.natAbs / p.den + 2), 8⟩

/-- A guess at an interval that holds the exponentials of the members. -/
def exp (I : Interval) : Interval :=
  ⟨guessExp (I.lo + -margin I.lo), guessExp (I.hi + margin I.hi)⟩

/-- The test that `J` holds the exponentials of the members of `I`. -/
def expWithin (I J : Interval) : Bool :=
  (J.lo.positive && (logAt J.lo).hi.ble I.lo) && (J.hi.positive && I.hi.ble (logAt J.hi).lo)

/-- An interval that holds the halves of the logarithms of the members. -/
def halfLog (I : Interval) : Interval := I.log.scale (ofDecimal 0.5)

end Interval

namespace Encloses

variable {I : Interval} {x : ℝ}

/-- `logRatio` restates the fixed-point bounds. -/
theorem logRatio {a b : Nat} (hb : 0 < b) (hba : b ≤ a) :
    Encloses (.logRatio a b) (log (a / b : ℝ)) := by
  rw [log_div (natCast_pos (Nat.lt_of_lt_of_le hb hba)) (natCast_pos hb)]
  constructor <;> simp only [Interval.logRatio, toReal_ofDecimal, Decimal.toReal_eq_div]
  · exact (div_le_iff unit_pos).2 (log_mem hb hba).1
  · exact (le_div_iff unit_pos).2 (log_mem hb hba).2

/-- A fraction below one is turned over. -/
theorem logAt {p : Fraction} (h : p.positive) : Encloses (.logAt p) (log (p.toReal : ℝ)) := by
  obtain ⟨pos, value⟩ := toReal_of_positive (ℝ := ℝ) h
  rw [value, Interval.logAt]
  split
  · exact logRatio p.den_pos ‹_›
  · rw [← neg_log_div (natCast_pos p.den_pos) (natCast_pos pos)]
    exact (logRatio pos (by omega)).neg

/-- The rule for `log x`. -/
protected theorem log (hx : Encloses I x) (h : I.lo.positive) : Encloses I.log (log x) :=
  have h' := hx.hi_positive h
  ⟨le_trans (logAt h).lower ((log_le_log ((positive_iff ℝ).1 h) (hx.pos h)).2 hx.lower),
    le_trans ((log_le_log (hx.pos h) ((positive_iff ℝ).1 h')).2 hx.upper) (logAt h').upper⟩

/-- The rule for `exp x`. -/
protected theorem exp (hx : Encloses I x) (h : I.expWithin I.exp) : Encloses I.exp (exp x) := by
  simp only [Interval.expWithin, Bool.and_eq_true] at h
  obtain ⟨⟨lo, below⟩, hi, above⟩ := h
  exact ⟨(log_le_iff ((positive_iff ℝ).1 lo)).1 ((logAt lo).le hx below),
    (le_log_iff ((positive_iff ℝ).1 hi)).1 (hx.le (logAt hi) above)⟩

/-- The rule for `sqrt x`. -/
protected theorem sqrt (hx : Encloses I x) (pos : I.lo.positive)
    (h : I.halfLog.expWithin I.halfLog.exp) : Encloses I.halfLog.exp (sqrt x) := by
  have half : log x / 2 = (ofDecimal 0.5).toReal * log x := by
    rw [toReal_ofDecimal, Decimal.toReal_half]
    algebra
  rw [sqrt_eq_exp (hx.pos pos), half]
  exact ((hx.log pos).scale _).exp h

end Encloses

end RiskProof.Numeric
