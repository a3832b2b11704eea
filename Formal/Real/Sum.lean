import Formal.Real.Field

/-!
# Finite sums, products and means

`∑ i, f i`, `∏ i, f i` and `mean f` for a family `f : Fin n → ℝ`, and `∑ a ∈ l, f a` for a list
`l`. A binder may state its type, as in `∑ i : Fin 3, f i`. The first two correspond to Mathlib's
`Finset.sum` and `Finset.prod` over `Finset.univ`.
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {n : Nat}

/-- The sum `∑ i, f i` of a finite family. -/
def sum : {n : Nat} → (Fin n → ℝ) → ℝ
  | 0, _ => 0
  | _ + 1, f => f 0 + sum fun i => f i.succ

/-- The product `∏ i, f i` of a finite family. -/
def prod : {n : Nat} → (Fin n → ℝ) → ℝ
  | 0, _ => 1
  | _ + 1, f => f 0 * prod fun i => f i.succ

@[inherit_doc] scoped notation "∑ " i ", " f:67 => sum fun i => f
@[inherit_doc] scoped notation "∏ " i ", " f:67 => prod fun i => f

@[inherit_doc sum] scoped macro "∑ " i:term:max " : " type:term ", " f:term:67 : term =>
  `(sum fun ($i : $type) => $f)
@[inherit_doc prod] scoped macro "∏ " i:term:max " : " type:term ", " f:term:67 : term =>
  `(prod fun ($i : $type) => $f)

/-- The sum of `f` over the members `a` of the list `l`. -/
scoped macro (priority := high) "∑ " a:term:max " ∈ " l:term ", " f:term:67 : term =>
  `(List.sum (List.map (fun $a => $f) $l))

/-- The arithmetic mean of a finite family. -/
def mean (f : Fin n → ℝ) : ℝ := (∑ i, f i) / n

variable {f g : Fin n → ℝ}

/-! ### Sums -/

/-- Sums with equal terms are equal. -/
theorem sum_congr (h : ∀ i, f i = g i) : ∑ i, f i = ∑ i, g i := congrArg sum (funext h)

/-- The sum of `n` equal terms. -/
theorem sum_const (c : ℝ) : (∑ (_ : Fin n), c) = n * c := by
  induction n <;> grind [sum]

/-- Sums are additive. -/
theorem sum_add : ∑ i, (f i + g i) = ∑ i, f i + ∑ i, g i := by
  induction n with
  | zero => grind [sum]
  | succ n ih => simp only [sum, ih]; grind

/-- Sums respect differences. -/
theorem sum_sub : ∑ i, (f i - g i) = ∑ i, f i - ∑ i, g i := by
  have whole := sum_add (f := fun i => f i - g i) (g := g)
  simp only [sub_add_cancel] at whole
  algebra [whole]

/-- The sum of the complements `1 - f i`. -/
theorem sum_one_sub (f : Fin n → ℝ) : ∑ i, (1 - f i) = n - ∑ i, f i := by
  rw [sum_sub, sum_const, mul_one]

/-- A sum over the numbers up to `n`, with its last term apart. -/
theorem sum_last (f : Nat → ℝ) : ∑ (i : Fin (n + 1)), f i = ∑ (i : Fin n), f i + f n := by
  induction n generalizing f with
  | zero => simp only [sum, Fin.val_zero]; algebra
  | succ n ih =>
    exact (congrArg (f 0 + ·) (ih fun i => f (i + 1))).trans (add_assoc ..).symm

/-- A constant left factor comes out of a sum. -/
theorem sum_mul_left (c : ℝ) : ∑ i, c * f i = c * ∑ i, f i := by
  induction n with
  | zero => grind [sum]
  | succ n ih => simp only [sum, ih]; grind

/-- A constant right factor comes out of a sum. -/
theorem sum_mul_right (c : ℝ) : ∑ i, f i * c = (∑ i, f i) * c := by
  simp only [mul_comm _ c, sum_mul_left]

/-- A constant divisor comes out of a sum. -/
theorem sum_div (c : ℝ) : ∑ i, f i / c = (∑ i, f i) / c := by
  simp only [div_eq_mul_inv, sum_mul_right]

/-- Sums respect negation. -/
theorem sum_neg : ∑ i, -f i = -∑ i, f i := by
  simpa only [neg_mul, one_mul] using sum_mul_left (f := f) (-1)

/-- The order of two sums does not matter. -/
theorem sum_comm {m : Nat} (f : Fin m → Fin n → ℝ) : ∑ i, ∑ j, f i j = ∑ j, ∑ i, f i j := by
  induction m with
  | zero => simp only [sum, sum_const, mul_zero]
  | succ m ih => simp only [sum, sum_add, ih]

/-- Sums are monotone. -/
theorem sum_le_sum (h : ∀ i, f i ≤ g i) : ∑ i, f i ≤ ∑ i, g i := by
  induction n with
  | zero => exact le_refl _
  | succ n ih => exact add_le_add (h 0) (ih fun i => h i.succ)

/-- The **triangle inequality** for a sum. -/
theorem abs_sum_le (f : Fin n → ℝ) : |∑ i, f i| ≤ ∑ i, |f i| :=
  have each (i : Fin n) := abs_le.1 (le_refl |f i|)
  abs_le.2 ⟨sum_neg (ℝ := ℝ) ▸ sum_le_sum fun i => (each i).1, sum_le_sum fun i => (each i).2⟩

/-- A sum of nonnegative terms is nonnegative. -/
theorem sum_nonneg (h : ∀ i, 0 ≤ f i) : 0 ≤ ∑ i, f i := by
  grind [sum_const (n := n) (0 : ℝ), sum_le_sum h]

/-- A sum of nonnegative terms is at least each of them. -/
theorem term_le_sum (h : ∀ i, 0 ≤ f i) (j : Fin n) : f j ≤ ∑ i, f i := by
  induction n with
  | zero => exact j.elim0
  | succ n ih =>
    rw [sum]
    cases j using Fin.cases with
    | zero => algebra [sum_nonneg fun i : Fin n => h i.succ]
    | succ j => algebra [ih (fun i => h i.succ) j, h 0]

/-- Sums that differ in one term differ by as much as that term does. -/
theorem sum_sub_sum_eq_single (j : Fin n) (h : ∀ i, i ≠ j → f i = g i) :
    ∑ i, f i - ∑ i, g i = f j - g j := by
  induction n with
  | zero => exact j.elim0
  | succ n ih =>
    rw [sum, sum]
    cases j using Fin.cases with
    | zero => algebra [sum_congr fun i : Fin n => h i.succ i.succ_ne_zero]
    | succ j =>
      algebra [h 0 j.succ_ne_zero.symm, ih j fun i hi => h i.succ (mt Fin.succ_inj.1 hi)]

/-! ### Products -/

/-- A product of nonnegative factors is nonnegative. -/
theorem prod_nonneg (h : ∀ i, 0 ≤ f i) : 0 ≤ ∏ i, f i := by
  induction n with
  | zero => grind [prod]
  | succ n ih => exact mul_nonneg (h 0) (ih fun i => h i.succ)

/-- Products of nonnegative factors are monotone. -/
theorem prod_le_prod (hf : ∀ i, 0 ≤ f i) (h : ∀ i, f i ≤ g i) : ∏ i, f i ≤ ∏ i, g i := by
  induction n with
  | zero => exact le_refl _
  | succ n ih =>
    exact mul_le_mul (h 0) (ih (fun i => hf i.succ) fun i => h i.succ) (hf 0)
      (prod_nonneg fun i => hf i.succ)

/-- A product of ones is one. -/
theorem prod_eq_one (h : ∀ i, f i = 1) : ∏ i, f i = 1 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [prod, h 0, ih fun i => h i.succ]; grind

/-- A product in which all factors but one are one equals that factor. -/
theorem prod_eq_single (j : Fin n) (h : ∀ i, i ≠ j → f i = 1) : ∏ i, f i = f j := by
  induction n with
  | zero => exact j.elim0
  | succ n ih =>
    cases j using Fin.cases with
    | zero => rw [prod, prod_eq_one fun i => h _ i.succ_ne_zero]; grind
    | succ j =>
      rw [prod, h 0 j.succ_ne_zero.symm, ih j fun i hi => h _ (mt Fin.succ_inj.1 hi)]
      grind

/-- **Weierstrass's product inequality**. -/
theorem one_sub_sum_le_prod (h₀ : ∀ i, 0 ≤ f i) (h₁ : ∀ i, f i ≤ 1) :
    1 - ∑ i, f i ≤ ∏ i, (1 - f i) := by
  induction n with
  | zero => rw [sum, prod]; algebra
  | succ n ih =>
    have rest := ih (fun i => h₀ i.succ) fun i => h₁ i.succ
    rw [sum, prod]
    algebra [mul_le_mul_of_nonneg_left rest (sub_nonneg_iff.2 (h₁ 0)),
      mul_nonneg (h₀ 0) (sum_nonneg fun i : Fin n => h₀ i.succ)]

/-! ### Means -/

/-- The mean of a constant. -/
theorem mean_const (hn : 0 < n) (c : ℝ) : (mean fun _ : Fin n => c) = c := by
  have : (0 : ℝ) < n := natCast_pos hn
  rw [mean, sum_const]
  grind

/-- Means are additive. -/
theorem mean_add : (mean fun i => f i + g i) = mean f + mean g := by
  simp only [mean, sum_add, div_eq_mul_inv, right_distrib]

/-- Means respect differences. -/
theorem mean_sub : (mean fun i => f i - g i) = mean f - mean g := by
  simp only [mean, ← sum_div, ← sum_sub]
  simp only [div_eq_mul_inv, sub_eq_add_neg, right_distrib, neg_mul]

/-- Means commute with affine maps. -/
theorem mean_affine (hn : 0 < n) (a b : ℝ) : (mean fun i => a * f i + b) = a * mean f + b := by
  have : (0 : ℝ) < n := natCast_pos hn
  rw [mean, mean, sum_add, sum_mul_left, sum_const]
  grind

/-- The mean of the complements `1 - f i`. -/
theorem mean_one_sub (hn : 0 < n) (f : Fin n → ℝ) : (mean fun i => 1 - f i) = 1 - mean f := by
  rw [mean, mean, sum_one_sub]
  algebra [ne_of_gt (natCast_pos (ℝ := ℝ) hn)]

/-- Means are monotone. -/
theorem mean_le_mean (hn : 0 < n) (h : ∀ i, f i ≤ g i) : mean f ≤ mean g :=
  (div_le_div_iff_right (natCast_pos hn)).2 (sum_le_sum h)

/-- A mean of nonnegative terms is nonnegative. -/
theorem mean_nonneg (hn : 0 < n) (h : ∀ i, 0 ≤ f i) : 0 ≤ mean f :=
  div_nonneg (sum_nonneg h) (natCast_pos hn)

/-! ### Sums over lists -/

universe u

variable {ι : Type u} {l : List ι} {w : ι → ℝ}

/-- A sum over a list is the sum over its positions. -/
theorem sum_map_eq_sum (l : List ι) (w : ι → ℝ) : (l.map w).sum = ∑ i, w (l.get i) := by
  induction l with
  | nil => rfl
  | cons a l ih => exact congrArg (w a + ·) ih

/-- What is true of each member of a family is true throughout its list. -/
theorem _root_.List.forall_mem_ofFn {p : ι → Prop} {f : Fin n → ι} (h : ∀ i, p (f i)) :
    ∀ a ∈ List.ofFn f, p a := fun _ mem =>
  let ⟨i, same⟩ := List.mem_ofFn.1 mem
  same ▸ h i

/-- The sum of a family, written as a list. -/
theorem sum_ofFn (f : Fin n → ℝ) : (List.ofFn f).sum = ∑ i, f i := by
  induction n with
  | zero => rfl
  | succ n ih => rw [List.ofFn_succ, List.sum_cons, ih, sum]

/-- The sum of two lists together. -/
theorem sum_append (x y : List ℝ) : (x ++ y).sum = x.sum + y.sum := by
  induction x <;> grind

/-- The order of the terms does not matter. -/
theorem sum_perm {x y : List ℝ} (h : x.Perm y) : x.sum = y.sum := by
  induction h <;> grind

/-- The sum of a list of equal terms. -/
theorem sum_replicate (n : Nat) (c : ℝ) : (List.replicate n c).sum = n * c := by
  induction n <;> grind

/-- The sum of the complements. -/
theorem sum_map_one_sub (x : List ℝ) : (x.map (1 - ·)).sum = x.length - x.sum := by
  induction x with
  | nil => simp only [List.map_nil, List.sum_nil, List.length_nil, natCast_zero]; algebra
  | cons y x ih =>
    simp only [List.map_cons, List.sum_cons, List.length_cons, natCast_succ]; algebra [ih]

/-- A constant factor comes out of the sum of a list. -/
theorem sum_map_mul_right (x : List ℝ) (c : ℝ) : (x.map (· * c)).sum = x.sum * c := by
  induction x with
  | nil => exact (zero_mul c).symm
  | cons y x ih => rw [List.map_cons, List.sum_cons, List.sum_cons, ih, right_distrib]

/-- A bound on the terms bounds the sum. -/
theorem sum_le_length_mul {x : List ℝ} {c : ℝ} (h : ∀ y ∈ x, y ≤ c) : x.sum ≤ x.length * c := by
  rw [← sum_const, ← congrArg List.sum x.map_id, sum_map_eq_sum]
  exact sum_le_sum fun i => h _ (x.get_mem i)

/-- A lower bound on the members of a list bounds their sum. -/
theorem length_mul_le_sum {x : List ℝ} {c : ℝ} (h : ∀ y ∈ x, c ≤ y) : x.length * c ≤ x.sum := by
  rw [← sum_const, ← congrArg List.sum x.map_id, sum_map_eq_sum]
  exact sum_le_sum fun i => h _ (x.get_mem i)

/-- The sum of the distances from a constant. -/
theorem sum_map_sub_const (x : List ℝ) (c : ℝ) : (x.map (· - c)).sum = x.sum - x.length * c := by
  rw [sum_map_eq_sum, sum_sub, sum_const, ← sum_map_eq_sum x fun y => y, List.map_id']

/-- A sum of nonnegative terms over a list is at least each of them. -/
theorem le_sum_map (h : ∀ a ∈ l, 0 ≤ w a) {a : ι} (ha : a ∈ l) : w a ≤ (l.map w).sum := by
  obtain ⟨j, rfl⟩ := List.get_of_mem ha
  rw [sum_map_eq_sum]
  exact term_le_sum (fun i => h _ (l.get_mem i)) j

end RiskProof
