import Formal.Real.Sum

/-!
# The exponential function

`exp x` is the supremum of `(1 + x / 2 ^ n) ^ 2 ^ n`. The construction need not be trusted:
`exp_add` and `one_add_le_exp` hold of no other function (`eq_exp`), and everything else is derived
from those two laws. Mathlib's counterpart is `Real.exp`.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {x y : ℝ}

/-- Interest at rate `x` compounded `2 ^ n` times: `max 0 (1 + x / 2 ^ n) ^ 2 ^ n`. -/
noncomputable def compound : Nat → ℝ → ℝ
  | 0, x => if 0 ≤ 1 + x then 1 + x else 0
  | n + 1, x => compound n (x / 2) ^ 2

/-- Compound growth is nonnegative. -/
theorem compound_nonneg (n : Nat) (x : ℝ) : 0 ≤ compound n x := by
  cases n with
  | zero => grind [compound]
  | succ n => exact sq_nonneg

/-- At rate zero nothing grows. -/
theorem compound_zero (n : Nat) : compound n (0 : ℝ) = 1 := by
  induction n with
  | zero => grind [compound]
  | succ n ih => rw [compound, show (0 : ℝ) / 2 = 0 by grind, ih]; grind

/-- The inequality of arithmetic and geometric means, squared `n` times. -/
theorem compound_mul_le (n : Nat) (x y : ℝ) :
    compound n x * compound n y ≤ compound (n + 1) (x + y) := by
  induction n generalizing x y with
  | zero =>
    have : 0 ≤ (x - y) ^ 2 := sq_nonneg
    have : 0 ≤ (1 + (x + y) / 2) ^ 2 := sq_nonneg
    simp only [compound]
    split <;> split <;> split <;> grind
  | succ n ih =>
    calc compound (n + 1) x * compound (n + 1) y
        = (compound n (x / 2) * compound n (y / 2)) ^ 2 := by simp only [compound]; grind
      _ ≤ compound (n + 1) (x / 2 + y / 2) ^ 2 :=
        sq_le_sq (mul_nonneg (compound_nonneg ..) (compound_nonneg ..)) (ih ..)
      _ = compound (n + 2) (x + y) := by rw [show x / 2 + y / 2 = (x + y) / 2 by grind]; rfl

/-- Compounding more often gives more. -/
theorem compound_mono {m n : Nat} (h : m ≤ n) (x : ℝ) : compound m x ≤ compound n x := by
  induction h with
  | refl => exact le_refl _
  | @step n _ ih =>
    have := compound_mul_le n x 0
    rw [compound_zero, add_zero] at this
    grind

/-- One half of the addition law, before the limit. -/
theorem compound_mul_le_compound_add (m n : Nat) (x y : ℝ) :
    compound m x * compound n y ≤ compound (m + n + 1) (x + y) :=
  calc compound m x * compound n y
      ≤ compound (m + n) x * compound (m + n) y :=
        mul_le_mul (compound_mono (by omega) x) (compound_mono (by omega) y)
          (compound_nonneg ..) (compound_nonneg ..)
    _ ≤ compound (m + n + 1) (x + y) := compound_mul_le ..

/-- Growth at rates `x` and `-x` nearly cancels, with an error that halves at each step. -/
theorem one_le_compound_mul_neg_add (n : Nat) (x : ℝ) :
    1 ≤ compound n x * compound n (-x) + x ^ 2 / 2 ^ n := by
  induction n generalizing x with
  | zero =>
    by_cases small : 0 ≤ 1 + x ∧ 0 ≤ 1 + -x
    · have exact : compound 0 x * compound 0 (-x) = 1 - x ^ 2 := by
        rw [compound, compound, if_pos small.1, if_pos small.2]; algebra
      algebra [exact]
    · have errorSuffices : 1 ≤ x ^ 2 := by
        algebra [small, sq_nonneg (a := x - 1), sq_nonneg (a := x + 1)]
      algebra [errorSuffices, mul_nonneg (compound_nonneg 0 x) (compound_nonneg 0 (-x))]
  | succ n ih =>
    let half := compound n (x / 2) * compound n (-(x / 2))
    have quartered : 1 ≤ half + (x / 2) ^ 2 / 2 ^ n := ih (x / 2)
    calc (1 : ℝ)
        ≤ 2 * half - 1 + x ^ 2 / 2 ^ (n + 1) := by
          rw [pow_succ 2, ← div_div_left]; algebra [quartered]
      -- A square lies above its tangent at one.
      _ ≤ half ^ 2 + x ^ 2 / 2 ^ (n + 1) := by algebra [sq_nonneg (a := half - 1)]
      _ = compound (n + 1) x * compound (n + 1) (-x) + x ^ 2 / 2 ^ (n + 1) := by
          rw [compound, compound, show -x / 2 = -(x / 2) by algebra, mul_pow]

/-- Compound growth is bounded, so the supremum that defines `exp` exists. -/
theorem compound_bounded (x : ℝ) : ∃ b, ∀ n, compound n x ≤ b := by
  obtain ⟨N, hN⟩ := exists_div_two_pow_lt (x ^ 2) (show (0 : ℝ) < 1 by grind)
  have pos : 0 < compound N (-x) := Std.lt_of_le_of_ne (compound_nonneg ..) fun zero => by
    have := one_le_compound_mul_neg_add N x
    rw [← zero] at this
    grind
  refine ⟨1 / compound N (-x), fun n => (le_div_iff pos).2 ?_⟩
  have := compound_mul_le_compound_add n N x (-x)
  rwa [show x + -x = 0 by grind, compound_zero] at this

/-- The exponential function. -/
noncomputable def exp (x : ℝ) : ℝ := sSup fun y => ∃ n, compound n x = y

/-- `exp` bounds compound growth. -/
theorem compound_le_exp (n : Nat) (x : ℝ) : compound n x ≤ exp x :=
  le_sSup ((compound_bounded x).imp fun _ hb _ ⟨n, hn⟩ => hn ▸ hb n) ⟨n, rfl⟩

/-- `exp` is the least bound on compound growth, here with a nonnegative factor. -/
theorem mul_exp_le {b c : ℝ} (hc : 0 ≤ c) (h : ∀ n, c * compound n x ≤ b) : c * exp x ≤ b :=
  mul_sSup_le hc ⟨_, 0, rfl⟩ fun _ ⟨n, hn⟩ => hn ▸ h n

/-- `exp` is the least bound on compound growth. -/
theorem exp_le {b : ℝ} (h : ∀ n, compound n x ≤ b) : exp x ≤ b :=
  sSup_le ⟨_, 0, rfl⟩ fun _ ⟨n, hn⟩ => hn ▸ h n

/-! ### The two laws -/

/-- The graph of `exp` lies above its tangent at zero. -/
theorem one_add_le_exp (x : ℝ) : 1 + x ≤ exp x :=
  le_trans (by grind [compound]) (compound_le_exp 0 x)

/-- `exp` is nonnegative. -/
theorem exp_nonneg (x : ℝ) : 0 ≤ exp x := le_trans (compound_nonneg 0 x) (compound_le_exp 0 x)

/-- `exp` sends zero to one. -/
theorem exp_zero : exp (0 : ℝ) = 1 :=
  le_antisymm (exp_le fun n => le_of_eq (compound_zero n)) (by grind [one_add_le_exp (0 : ℝ)])

/-- One half of the addition law. -/
theorem exp_mul_exp_le (x y : ℝ) : exp x * exp y ≤ exp (x + y) := by
  refine mul_exp_le (exp_nonneg x) fun n => ?_
  rw [mul_comm, add_comm]
  refine mul_exp_le (compound_nonneg n y) fun m => ?_
  exact le_trans (compound_mul_le_compound_add n m y x) (compound_le_exp ..)

/-- `exp x` and `exp (-x)` are inverses. -/
theorem exp_mul_exp_neg (x : ℝ) : exp x * exp (-x) = 1 := by
  apply le_antisymm
  · have := exp_mul_exp_le x (-x)
    rwa [show x + -x = 0 by grind, exp_zero] at this
  · refine le_of_forall_le_add_div_two_pow (c := x ^ 2) fun n => ?_
    have : compound n x * compound n (-x) ≤ exp x * exp (-x) :=
      mul_le_mul (compound_le_exp ..) (compound_le_exp ..) (compound_nonneg ..) (compound_nonneg ..)
    grind [one_le_compound_mul_neg_add n x]

/-- The functional equation of `exp`. -/
theorem exp_add (x y : ℝ) : exp (x + y) = exp x * exp y := by
  refine le_antisymm ?_ (exp_mul_exp_le x y)
  calc exp (x + y) = exp (x + y) * exp (-y) * exp y := by grind [exp_mul_exp_neg y]
    _ ≤ exp (x + y + -y) * exp y := mul_le_mul_of_nonneg_right (exp_mul_exp_le ..) (exp_nonneg y)
    _ = exp x * exp y := by rw [show x + y + -y = x by grind]

/-- `exp` is the only function that satisfies its two laws. -/
theorem eq_exp {f : ℝ → ℝ} (map_add : ∀ x y, f (x + y) = f x * f y) (tangent : ∀ x, 1 + x ≤ f x)
    (x : ℝ) : f x = exp x := by
  have eq_sq (x : ℝ) : f x = f (x / 2) ^ 2 := by
    rw [pow_two, ← map_add, show x / 2 + x / 2 = x by grind]
  have nonneg (x : ℝ) : 0 ≤ f x := eq_sq x ▸ sq_nonneg
  have exp_le_f (x : ℝ) : exp x ≤ f x := exp_le fun n => by
    induction n generalizing x with
    | zero => rw [compound]; split <;> simp only [tangent, nonneg]
    | succ n ih => exact eq_sq x ▸ sq_le_sq (compound_nonneg ..) (ih _)
  have map_zero : f 0 = 1 := by
    have idempotent : f 0 = f 0 * f 0 := by rw [← map_add, add_zero]
    have : f 0 ≠ 0 := by grind only [tangent 0]
    grind only
  refine le_antisymm ?_ (exp_le_f x)
  calc f x = f x * exp x * exp (-x) := by rw [mul_assoc, exp_mul_exp_neg, mul_one]
    _ ≤ f x * exp x * f (-x) :=
      mul_le_mul_of_nonneg_left (exp_le_f _) (mul_nonneg (nonneg x) (exp_nonneg x))
    _ = exp x := by
      rw [mul_comm (f x), mul_assoc, ← map_add, show x + -x = 0 by grind, map_zero, mul_one]

/-! ### Consequences -/

/-- `exp` is positive. -/
theorem exp_pos (x : ℝ) : 0 < exp x :=
  Std.lt_of_le_of_ne (exp_nonneg x) (by have := exp_mul_exp_neg x; grind)

/-- `exp` turns negation into inversion. -/
theorem exp_neg (x : ℝ) : exp (-x) = 1 / exp x := by grind [exp_mul_exp_neg x]

/-- `exp` turns differences into quotients. -/
theorem exp_sub (x y : ℝ) : exp (x - y) = exp x / exp y := by
  rw [sub_eq_add_neg, exp_add, exp_neg]
  grind

/-- Solve an equation for the factor of an exponential. -/
theorem eq_exp_sub {c : ℝ} (h : c * exp y = exp x) : c = exp (x - y) := by
  rw [exp_sub, ← h]
  algebra [ne_of_gt (exp_pos y)]

/-- The graph of `exp` lies above each of its tangents. -/
theorem exp_mul_one_add_sub_le (x y : ℝ) : exp x * (1 + (y - x)) ≤ exp y :=
  calc exp x * (1 + (y - x))
      ≤ exp x * exp (y - x) := mul_le_mul_of_nonneg_left (one_add_le_exp _) (exp_nonneg x)
    _ = exp y := by rw [← exp_add, show x + (y - x) = y by grind]

/-- `exp` is strictly increasing. -/
theorem exp_lt_exp_of_lt (h : x < y) : exp x < exp y := by
  grind [exp_mul_one_add_sub_le x y, mul_pos (exp_pos x) (show 0 < y - x by grind)]

/-- `exp` preserves and reflects the order. -/
theorem exp_le_exp : exp x ≤ exp y ↔ x ≤ y := by
  have := exp_lt_exp_of_lt (x := x) (y := y)
  have := exp_lt_exp_of_lt (x := y) (y := x)
  grind

/-- `exp` is convex: between `0` and `t` it lies below its chord. -/
theorem exp_mul_le_chord (h₀ : 0 ≤ x) (h₁ : x ≤ 1) (t : ℝ) : exp (t * x) ≤ 1 - x + x * exp t := by
  have left := mul_le_mul_of_nonneg_left (c := 1 - x) (exp_mul_one_add_sub_le (t * x) 0) (by grind)
  have right := mul_le_mul_of_nonneg_left (exp_mul_one_add_sub_le (t * x) t) h₀
  rw [exp_zero] at left
  grind

/-- `exp` turns finite sums into products. -/
theorem exp_sum {n : Nat} (f : Fin n → ℝ) : exp (∑ i, f i) = ∏ i, exp (f i) := by
  induction n with
  | zero => exact exp_zero
  | succ n ih => rw [sum, prod, exp_add, ih]

end RiskProof
