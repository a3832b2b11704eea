import Formal.Real.Vector

/-!
# Averages over lists

`average l f` is the mean of `f` over the list `l`. `tuples` lists every way to take one member from
each of some lists, and the average over those is an iterated one.
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ] {α : Type u} {l : List α} {n : Nat}

/-- The mean of `f` over a list. -/
def average (l : List α) (f : α → ℝ) : ℝ := mean fun i => f (l.get i)

/-- It is the sum over the length. -/
theorem average_eq_div (l : List α) (f : α → ℝ) : average l f = (∑ a ∈ l, f a) / l.length := by
  rw [sum_map_eq_sum]; rfl

/-- It depends only on the values at the list's members. -/
theorem average_congr {f g : α → ℝ} (h : ∀ a ∈ l, f a = g a) : average l f = average l g :=
  congrArg mean (funext fun i => h _ (l.get_mem i))

/-- The average of a constant. -/
theorem average_const (h : l ≠ []) (c : ℝ) : (average l fun _ => c) = c :=
  mean_const (List.length_pos_iff.2 h) c

/-- Averages commute with affine maps. -/
theorem average_affine (h : l ≠ []) (a b : ℝ) (f : α → ℝ) :
    (average l fun x => a * f x + b) = a * average l f + b :=
  mean_affine (List.length_pos_iff.2 h) a b

/-- Averages commute with finite sums. -/
theorem average_sum (f : Fin n → α → ℝ) :
    (average l fun a => ∑ i, f i a) = ∑ i, average l (f i) := by
  simp only [average, mean, sum_div]
  rw [sum_comm]

/-- Every way to take one member from each list. -/
def tuples : {n : Nat} → (Fin n → List α) → List (Fin n → α)
  | 0, _ => [Fin.elim0]
  | _ + 1, l => (l 0).flatMap fun a => (tuples fun i => l i.succ).map (vecCons a)

/-- A tuple is listed if each of its entries is. -/
theorem mem_tuples {l : Fin n → List α} {x : Fin n → α} : x ∈ tuples l ↔ ∀ i, x i ∈ l i := by
  induction n with
  | zero => exact iff_of_true (List.mem_singleton.2 (funext nofun)) nofun
  | succ n ih =>
    simp only [tuples, List.mem_flatMap, List.mem_map, ih, Fin.forall_fin_succ]
    exact ⟨fun ⟨_, head, _, tail, same⟩ => same ▸ ⟨head, tail⟩,
      fun ⟨head, tail⟩ => ⟨_, head, _, tail, vecCons_head_tail x⟩⟩

/-- Lists that are not empty have a tuple. -/
theorem tuples_ne_nil {l : Fin n → List α} (h : ∀ i, l i ≠ []) : tuples l ≠ [] :=
  List.ne_nil_of_mem (mem_tuples.2 fun i => List.head_mem (h i))

/-- The average over the one empty tuple. -/
theorem average_tuples_zero (l : Fin 0 → List α) (f : (Fin 0 → α) → ℝ) :
    average (tuples l) f = f Fin.elim0 :=
  (average_congr fun _ _ => congrArg f (funext nofun)).trans
    (average_const (List.cons_ne_nil _ _) _)

/-- An average over the first entry, and then over the others. -/
theorem average_tuples_succ (l : Fin (n + 1) → List α) (f : (Fin (n + 1) → α) → ℝ) :
    average (tuples l) f =
      average (l 0) fun a => average (tuples fun i => l i.succ) fun x => f (vecCons a x) := by
  rw [tuples]
  generalize l 0 = heads, tuples (fun i => l i.succ) = tails
  have total : ∑ x ∈ heads.flatMap (tails.map <| vecCons ·), f x =
        ∑ a ∈ heads, ∑ x ∈ tails, f (vecCons a x) ∧
      ((heads.flatMap (tails.map <| vecCons ·)).length : ℝ) = heads.length * tails.length := by
    induction heads with
    | nil => exact ⟨rfl, by simp only [List.flatMap_nil, List.length_nil, natCast_zero, zero_mul]⟩
    | cons a heads ih =>
      simp only [List.flatMap_cons, List.map_append, sum_append, List.map_map, List.map_cons,
        List.sum_cons, List.length_append, List.length_map, List.length_cons, natCast_add,
        natCast_one, ih, Function.comp_def, true_and]
      algebra
  simp only [average_eq_div, total]
  rw [sum_map_eq_sum heads, sum_map_eq_sum heads, sum_div]
  grind

/-- The average of a function of one entry is its average over that entry's list. -/
theorem average_tuples_eval {l : Fin n → List α} (h : ∀ i, l i ≠ []) (j : Fin n) (f : α → ℝ) :
    (average (tuples l) fun x => f (x j)) = average (l j) f := by
  induction n with
  | zero => exact j.elim0
  | succ n ih =>
    rw [average_tuples_succ]
    cases j using Fin.cases with
    | zero => simp only [vecCons_zero, average_const (tuples_ne_nil fun i => h i.succ)]
    | succ j => simp only [vecCons_succ, ih fun i => h i.succ, average_const (h 0)]

/-- A sum over `n * k` numbers, in `k` runs of `n`. -/
theorem sum_runs (n k : Nat) (f : Nat → ℝ) :
    ∑ j : Fin (n * k), f j = ∑ run : Fin k, ∑ i : Fin n, f (n * run + i) := by
  have append (a c : Nat) : ∑ j : Fin (a + c), f j = ∑ j : Fin a, f j + ∑ i : Fin c, f (a + i) := by
    induction c with
    | zero => exact (add_zero _).symm
    | succ c ih => rw [← Nat.add_assoc, sum_last, ih, sum_last fun i => f (a + i), add_assoc]
  induction k with
  | zero => rfl
  | succ k ih => rw [Nat.mul_succ, append, ih, sum_last fun run => ∑ i : Fin n, f (n * run + i)]

/-- The `k`-th member of a list that is repeated for ever. -/
def cycle (l : List α) (h : l ≠ []) (k : Nat) : α :=
  l.get ⟨k % l.length, Nat.mod_lt _ (List.length_pos_iff.2 h)⟩

/-- Going through a list a whole number of times does not change an average. -/
theorem mean_cycle (h : l ≠ []) (pos : 0 < n) (whole : l.length ∣ n) (f : α → ℝ) :
    (mean fun k : Fin n => f (cycle l h k)) = average l f := by
  obtain ⟨times, rfl⟩ := whole
  have again (run : Nat) (i : Fin l.length) : cycle l h (l.length * run + i) = l.get i := by
    simp only [cycle, Nat.mul_add_mod, Nat.mod_eq_of_lt i.isLt]
  rw [mean, sum_runs _ _ fun k => f (cycle l h k)]
  simp only [again, sum_const, average, mean, natCast_mul]
  algebra [ne_of_gt (natCast_pos (ℝ := ℝ) (Nat.pos_of_mul_pos_left pos)),
    ne_of_gt (natCast_pos (ℝ := ℝ) (Nat.pos_of_mul_pos_right pos))]

end RiskProof
