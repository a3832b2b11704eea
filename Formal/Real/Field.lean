import Formal.Real.Order
import Formal.Real.Tactic

/-!
# Real fields

`RealField ℝ` says that `ℝ` is a complete linearly ordered field. All such fields are isomorphic,
so every theorem of this library is stated for a variable `ℝ` with this instance.
`Formal.Real.Model` constructs one.

The supremum is an operation and not a mere existence statement, so that `exp`, `log` and
expectations can be defined from it without choice. A set of reals is a predicate `ℝ → Prop`.

Mathlib's counterpart is `ConditionallyCompleteLinearOrder` on an ordered field.
-/

namespace RiskProof

open Lean.Grind

/-- A complete linearly ordered field. -/
class RealField (ℝ : Type) extends
    Field ℝ, LE ℝ, LT ℝ, Std.IsLinearOrder ℝ, Std.LawfulOrderLT ℝ, OrderedRing ℝ where
  /-- The least upper bound. Nothing is assumed of it on an empty or unbounded set. -/
  sSup : (ℝ → Prop) → ℝ
  /-- The supremum of a set that is bounded above is an upper bound. -/
  le_sSup {s : ℝ → Prop} {x : ℝ} : (∃ b, ∀ y, s y → y ≤ b) → s x → x ≤ sSup s
  /-- The supremum of a nonempty set is below every upper bound. -/
  sSup_le {s : ℝ → Prop} {b : ℝ} : (∃ x, s x) → (∀ x, s x → x ≤ b) → sSup s ≤ b

export RealField (sSup le_sSup sSup_le)
export Semiring (add_zero add_comm add_assoc one_mul mul_one zero_mul mul_zero mul_assoc
  left_distrib right_distrib pow_zero pow_two pow_succ pow_add natCast_zero natCast_one natCast_succ
  natCast_add natCast_mul natCast_pow ofNat_eq_natCast)
export CommSemiring (mul_comm mul_pow)
export AddCommGroup (neg_zero neg_neg neg_add sub_self sub_add_cancel)
export Ring (sub_eq_add_neg neg_mul mul_neg intCast_zero intCast_one intCast_add intCast_neg
  intCast_sub intCast_mul intCast_pow intCast_natCast)
export Field (div_eq_mul_inv div_mul mul_div div_div_left div_div_right div_mul_cancel
  mul_inv_cancel)
export OrderedAdd (add_le_add add_le_right sub_nonneg_iff sub_pos_iff)
export OrderedRing (natCast_nonneg)

variable {ℝ : Type} [RealField ℝ]

/-- Natural numbers cast to reals. -/
scoped instance (priority := low) : NatCast ℝ := Semiring.natCast

/-- Integers cast to reals. -/
scoped instance (priority := low) intCastOfRealField : IntCast ℝ := Ring.intCast

/-- A literal such as `0.05` denotes a real, exactly. -/
scoped instance (priority := low) ofScientificOfRealField : OfScientific ℝ where
  ofScientific digits negative exponent :=
    if negative then (digits : ℝ) / 10 ^ exponent else (digits : ℝ) * 10 ^ exponent

/-- Lets `grind` and `algebra` read such literals. -/
scoped instance : LawfulOfScientific ℝ := ⟨rfl⟩

/-- Reals are compared by excluded middle. -/
noncomputable scoped instance (priority := low) : DecidableLE ℝ :=
  fun _ _ => Classical.propDecidable _

/-! ### Short cuts for instance search

Every order lemma and every call of `grind` asks for these, and each is a long search without them.
-/

/-- The reals are a preorder. -/
scoped instance : Std.IsPreorder ℝ := inferInstance

/-- The reals are a partial order. -/
scoped instance : Std.IsPartialOrder ℝ := inferInstance

/-- Any two reals compare. -/
scoped instance : Std.IsLinearPreorder ℝ := inferInstance

/-- Addition preserves the order. -/
scoped instance : OrderedAdd ℝ := inferInstance

/-- The reals have characteristic zero. -/
scoped instance : IsCharP ℝ 0 := inferInstance

/-! ### Casts -/

/-- The cast from `Nat` preserves and reflects the order. -/
theorem natCast_le {m n : Nat} : (m : ℝ) ≤ n ↔ m ≤ n :=
  ⟨OrderedRing.le_of_natCast_le_natCast m n, OrderedRing.natCast_le_natCast_of_le m n⟩

/-- The cast from `Nat` preserves and reflects the strict order. -/
theorem natCast_lt {m n : Nat} : (m : ℝ) < n ↔ m < n := by
  rw [← Std.not_le, natCast_le, Nat.not_le]

/-- A positive natural number casts to a positive real. -/
theorem natCast_pos {n : Nat} (hn : 0 < n) : (0 : ℝ) < n :=
  OrderedRing.pos_natCast_of_pos n hn

/-- A positive natural number casts to at least one. -/
theorem one_le_natCast {n : Nat} (hn : 0 < n) : (1 : ℝ) ≤ n :=
  natCast_one (α := ℝ) ▸ natCast_le.2 hn

/-- A natural number that is above a positive real is positive. -/
theorem pos_of_le_natCast {x : ℝ} {n : Nat} (hx : 0 < x) (h : x ≤ n) : 0 < n :=
  Nat.pos_of_ne_zero fun zero => by rw [zero, natCast_zero] at h; algebra [hx, h]

/-- The cast of a difference that does not stop at zero. -/
theorem natCast_sub {m n : Nat} (h : n ≤ m) : ((m - n : Nat) : ℝ) = m - n := by
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le h
  rw [Nat.add_sub_cancel_left, natCast_add]
  algebra

/-- A difference that may stop at zero is below every nonnegative bound on the true one. -/
theorem natCast_sub_le {m n : Nat} {x : ℝ} (hx : 0 ≤ x) (h : m - n ≤ x) : (m - n : Nat) ≤ x := by
  obtain hmn | hnm := Nat.le_total m n
  · rwa [Nat.sub_eq_zero_of_le hmn, natCast_zero]
  · rwa [natCast_sub hnm]

/-- It is no less than the true one. -/
theorem le_natCast_sub (m n : Nat) : (m - n : ℝ) ≤ (m - n : Nat) := by
  algebra [natCast_add (α := ℝ) (m - n) n ▸ natCast_le.2 (show m ≤ m - n + n by omega)]

/-- Division of natural numbers rounds down, by at most one. -/
theorem natCast_div_mem (m : Nat) {n : Nat} (hn : 0 < n) :
    ((m / n : Nat) : ℝ) ≤ m / n ∧ (m / n : ℝ) ≤ (m / n : Nat) + 1 := by
  rw [le_div_iff (natCast_pos hn), div_le_iff (natCast_pos hn), ← natCast_succ, ← natCast_mul,
    ← natCast_mul, natCast_le, natCast_le, Nat.mul_comm (_ + 1)]
  exact ⟨Nat.div_mul_le_self m n, Nat.le_of_lt (Nat.lt_mul_div_succ m hn)⟩

/-- A proper fraction is below one. -/
theorem natCast_div_lt_one {m n : Nat} (h : m < n) : (m / n : ℝ) < 1 := by
  rwa [div_lt_iff (natCast_pos (Nat.zero_lt_of_lt h)), one_mul, ← Std.not_le, natCast_le,
    Nat.not_le]

/-- The complement of a fraction. -/
theorem one_sub_natCast_div {m n : Nat} (hn : 0 < n) (h : m ≤ n) :
    (1 - m / n : ℝ) = (n - m : Nat) / n := by
  rw [natCast_sub h]
  algebra [ne_of_gt (natCast_pos (ℝ := ℝ) hn)]

/-- Multiplying by a positive natural number undoes dividing by it. -/
theorem div_mul_natCast {n : Nat} (hn : 0 < n) (x : ℝ) : x / n * n = x :=
  div_mul_cancel (ne_of_gt (natCast_pos hn))

/-- The cast from `Int` preserves and reflects the order. -/
theorem intCast_le {m n : Int} : (m : ℝ) ≤ n ↔ m ≤ n := by
  refine ⟨OrderedRing.le_of_intCast_le_intCast m n, fun h => ?_⟩
  rw [← sub_nonneg_iff, ← intCast_sub]
  exact OrderedRing.nonneg_intCast_of_nonneg _ (Int.sub_nonneg.2 h)

/-! ### Suprema -/

/-- A set has members above every number that is below its supremum. -/
theorem exists_lt_of_lt_sSup {s : ℝ → Prop} {b : ℝ} (hs : ∃ x, s x) (h : b < sSup s) :
    ∃ x, s x ∧ b < x :=
  Classical.byContradiction fun none =>
    Std.not_le.2 h (sSup_le hs fun x hx => Std.not_lt.1 fun lt => none ⟨x, hx, lt⟩)

/-- A bound on the nonnegative multiples of a set's members bounds that of its supremum. -/
theorem mul_sSup_le {s : ℝ → Prop} {b c : ℝ} (hc : 0 ≤ c) (hs : ∃ x, s x)
    (h : ∀ x, s x → c * x ≤ b) : c * sSup s ≤ b := by
  obtain hc | rfl := Std.le_iff_lt_or_eq.1 hc
  · rw [mul_comm, ← le_div_iff hc]
    exact sSup_le hs fun x hx => (le_div_iff hc).2 (by grind)
  · grind

/-! ### The Archimedean property -/

/-- The **Archimedean property**: the natural numbers are unbounded. -/
theorem exists_nat_gt (x : ℝ) : ∃ n : Nat, x < n := by
  refine Classical.byContradiction fun h => ?_
  let naturals (y : ℝ) := ∃ n : Nat, y = n
  have bounded : ∃ b, ∀ y, naturals y → y ≤ b := ⟨x, by grind⟩
  have : sSup naturals ≤ sSup naturals - 1 := sSup_le ⟨_, 0, rfl⟩ fun y ⟨n, hy⟩ => by
    have : (n : ℝ) + 1 ≤ sSup naturals := le_sSup bounded ⟨n + 1, (natCast_succ n).symm⟩
    grind
  grind

/-- The multiples of a positive number are unbounded. -/
theorem exists_lt_nat_mul (x : ℝ) {ε : ℝ} (hε : 0 < ε) : ∃ n : Nat, x < n * ε :=
  (exists_nat_gt (x / ε)).imp fun _ => (div_lt_iff hε).1

/-- Repeated halving takes any number below any positive one. -/
theorem exists_div_two_pow_lt (x : ℝ) {ε : ℝ} (hε : 0 < ε) : ∃ n : Nat, x / 2 ^ n < ε := by
  have le_two_pow (n : Nat) : (n : ℝ) + 1 ≤ 2 ^ n := by
    induction n with
    | zero => grind
    | succ n ih =>
      have : (0 : ℝ) ≤ n := natCast_nonneg
      rw [pow_succ]
      grind
  obtain ⟨n, hn⟩ := exists_lt_nat_mul x hε
  refine ⟨n, (div_lt_iff (pow_pos (by grind) n)).2 ?_⟩
  grind [mul_le_mul_of_nonneg_right (le_two_pow n) (le_of_lt hε)]

/-- An inequality that holds up to an error that keeps halving holds exactly. -/
theorem le_of_forall_le_add_div_two_pow {a b c : ℝ} (h : ∀ n : Nat, a ≤ b + c / 2 ^ n) : a ≤ b :=
  le_of_forall_pos_le_add fun ε hε => by
    obtain ⟨n, hn⟩ := exists_div_two_pow_lt c hε
    grind [h n]

/-- The rationals, enumerated as `k / n - j`, are dense. -/
theorem exists_rat_btwn {x y : ℝ} (h : x < y) :
    ∃ j k n : Nat, x < (k : ℝ) / n - j ∧ (k : ℝ) / n - j < y := by
  obtain ⟨j, hj⟩ := exists_nat_gt (-x)
  obtain ⟨n, hn⟩ := exists_lt_nat_mul 1 (show 0 < y - x by grind)
  have hn₀ : (0 : ℝ) < n := natCast_pos (by cases n <;> grind)
  -- Steps of length 1 from 0 cannot jump over the interval from `(x + j) n` to `(y + j) n`.
  suffices ∀ N : Nat, (x + j) * n < N → ∃ k : Nat, (x + j) * n < k ∧ k < (y + j) * n by
    obtain ⟨N, hN⟩ := exists_nat_gt ((x + j) * n)
    obtain ⟨k, hx, hy⟩ := this N hN
    rw [← lt_div_iff hn₀] at hx
    rw [← div_lt_iff hn₀] at hy
    exact ⟨j, k, n, by grind⟩
  intro N hN
  induction N with
  | zero => grind [mul_pos (show 0 < x + j by grind) hn₀]
  | succ N ih => exact (Classical.em _).elim ih fun _ => ⟨N + 1, hN, by grind⟩

/-- A function whose local decrease is at most quadratic does not decrease. This stands in for
"a function with nonnegative derivative is monotone". -/
theorem le_of_forall_le_add_mul_sq {f : ℝ → ℝ} {a b c : ℝ} (hab : a ≤ b)
    (h : ∀ x y, a ≤ x → x ≤ y → y ≤ b → f x ≤ f y + c * (y - x) ^ 2) : f a ≤ f b := by
  suffices ∀ (n : Nat) x y, a ≤ x → x ≤ y → y ≤ b → f x ≤ f y + c * (y - x) ^ 2 / 2 ^ n from
    le_of_forall_le_add_div_two_pow fun n => this n a b (le_refl a) hab (le_refl b)
  intro n
  induction n with
  | zero => grind
  | succ n ih =>
    intro x y hax hxy hyb
    have left := ih x ((x + y) / 2) hax (by grind) (by grind)
    have right := ih ((x + y) / 2) y (by grind) (by grind) hyb
    rw [pow_succ 2, ← div_div_left]
    grind

end RiskProof
