import Formal.Concentration.Duel.Density
import Formal.Concentration.Duel.PValue

/-!
# Majorization

Well above the sample's mean, the p-value rises when two values move apart and keep their sum
(`Majorized.pValue_le`). So of all the samples that fit a bin of a histogram, the worst has every
value but one at the bin's ends (`majorized_by_ends`). Rounding each value up to the top of its bin
would move the mean. This only adds a little variance.
-/

namespace RiskProof

open List (Perm replicate)

variable {ℝ : Type} [RealField ℝ] {x x' z z' : List ℝ} {floor ceiling low high u : ℝ}

/-- The second sample comes from the first by raising values, and by moving pairs of them apart
between `floor` and `ceiling`. That is weak majorization, and it *spreads* the sample. -/
inductive Majorized (floor ceiling : ℝ) : List ℝ → List ℝ → Prop
  /-- The order does not matter. -/
  | perm {x x' : List ℝ} : Perm x x' → Majorized floor ceiling x x'
  /-- A value rises. -/
  | raise {a b : ℝ} (x : List ℝ) : a ≤ b → Majorized floor ceiling (a :: x) (b :: x)
  /-- One value gives `t` to another, which ends above where the first began. -/
  | apart {a b t : ℝ} (x : List ℝ) : 0 < t → a ≤ b + t → floor ≤ a - t → floor ≤ b →
    b + t ≤ ceiling → Majorized floor ceiling (a :: b :: x) ((a - t) :: (b + t) :: x)
  /-- One change follows another. -/
  | trans {x y z : List ℝ} : Majorized floor ceiling x y → Majorized floor ceiling y z →
    Majorized floor ceiling x z

namespace Majorized

/-- Nothing need change. -/
theorem refl (x : List ℝ) : Majorized floor ceiling x x := .perm (.refl x)

/-- Other values may stand by. -/
theorem append_right (h : Majorized floor ceiling x x') (z : List ℝ) :
    Majorized floor ceiling (x ++ z) (x' ++ z) := by
  induction h with
  | perm order => exact .perm (order.append_right z)
  | raise _ le => exact .raise _ le
  | apart _ pos wider first second top => exact .apart _ pos wider first second top
  | trans _ _ first second => exact first.trans second

/-- Two parts of a sample may be spread separately. -/
theorem append (hx : Majorized floor ceiling x x') (hz : Majorized floor ceiling z z') :
    Majorized floor ceiling (x ++ z) (x' ++ z') :=
  (hx.append_right z).trans <| (perm List.perm_append_comm).trans <|
    (hz.append_right x').trans (perm List.perm_append_comm)

/-- One value may stand by. -/
theorem cons (h : Majorized floor ceiling x x') (a : ℝ) :
    Majorized floor ceiling (a :: x) (a :: x') :=
  (refl [a]).append h

/-- All the values may rise to a common bound. -/
theorem of_le (h : ∀ y ∈ x, y ≤ high) : Majorized floor ceiling x (replicate x.length high) := by
  induction x with
  | nil => exact refl _
  | cons y x ih =>
    have ⟨hy, h⟩ := List.forall_mem_cons.1 h
    exact (raise x hy).trans ((ih h).cons high)

/-- The number of values stays. -/
theorem length_eq (h : Majorized floor ceiling x x') : x.length = x'.length := by
  induction h with
  | perm order => exact order.length_eq
  | raise | apart => rfl
  | trans _ _ first second => exact first.trans second

/-- Their sum does not fall. -/
theorem sum_le (h : Majorized floor ceiling x x') : x.sum ≤ x'.sum := by
  induction h with
  | perm order => exact le_of_eq (sum_perm order)
  | raise _ le => simp only [List.sum_cons]; algebra [le]
  | apart => simp only [List.sum_cons]; algebra
  | trans _ _ first second => exact le_trans first second

/-- None falls below the floor. -/
theorem floor_le (h : Majorized floor ceiling x x') (above : ∀ y ∈ x, floor ≤ y) :
    ∀ y ∈ x', floor ≤ y := by
  induction h with
  | perm order => exact fun y hy => above y (order.mem_iff.2 hy)
  | raise _ le =>
    rw [List.forall_mem_cons] at above ⊢
    exact above.imp_left (le_trans · le)
  | apart _ pos _ first second _ =>
    simp only [List.forall_mem_cons] at above ⊢
    exact ⟨first, by algebra [pos, second], above.2.2⟩
  | trans _ _ first second => exact second (first above)

end Majorized

/-- Moving two values apart raises the p-value, if `u` is far enough above the mean. -/
theorem pValue_le_apart {a b t : ℝ} (hu : u < 1) (ht : 0 ≤ t) (wider : a ≤ b + t)
    (above : ∀ y ∈ 1 :: a :: b :: (a - t) :: (b + t) :: x, floor ≤ y)
    (far : x.sum + 2 * (a + b) + 1 < floor + (x.length + 4) * u) :
    pValue (a :: b :: x) u ≤ pValue ((a - t) :: (b + t) :: x) u := by
  have falling : 0 ≤ decline ((1 :: a :: b :: (a - t) :: (b + t) :: x).map (· - u)) := by
    refine decline_nonneg (sub_pos_iff.2 hu) ?_
    show ∀ y ∈ (1 :: a :: b :: (a - t) :: (b + t) :: x).map (· - u),
      ((1 :: a :: b :: (a - t) :: (b + t) :: x).map (· - u)).sum < y
    refine List.forall_mem_map.2 fun y hy => ?_
    simp only [sum_map_sub_const, List.sum_cons, List.length_cons, natCast_succ]
    algebra [far, above y hy]
  have change := duel_apart_sub (a - u) (b - u) t ((1 - u) :: x.map (· - u))
  rw [show a - u - t = a - t - u by algebra, show b - u + t = b + t - u by algebra] at change
  have front {F : List ℝ → ℝ} (hF : Harmonic F) (l : List ℝ) :
      F ((1 :: (l ++ x)).map (· - u)) = F (l.map (· - u) ++ (1 - u) :: x.map (· - u)) := by
    rw [hF.perm List.perm_middle, List.map_cons, List.map_append]
  refine le_of_mul_sub_eq (c := 1) (by algebra)
    (mul_nonneg (mul_nonneg ht (show 0 ≤ b + t - u - (a - u) by algebra [wider])) falling) ?_
  rw [one_mul]
  exact (congr (congrArg _ (front harmonic_duel [_, _])) (front harmonic_duel [_, _])).trans <|
    change.trans (congrArg _ (front harmonic_decline [_, _, _, _]).symm)

/-- **Spreading raises the p-value**, if it only raises values, or `u` is far enough above the mean.
Far enough is `(1 + 2 ceiling - floor - 2 u) / m` for `m` values, which is at most `3 / m`. -/
theorem Majorized.pValue_le (h : Majorized floor ceiling x x') (hu : u < 1) (proper : floor ≤ 1)
    (above : ∀ y ∈ x, floor ≤ y)
    (far : ceiling ≤ floor ∨ x'.sum + 1 + 2 * ceiling < floor + (x'.length + 2) * u) :
    pValue x u ≤ pValue x' u := by
  induction h with
  | perm order => exact le_of_eq (pValue_perm order)
  | @raise a b x le =>
    simp only [pValue, List.map_cons, harmonic_duel.swap (1 - u)]
    exact duel_cons_le (sub_le_sub le (le_refl u)) _
  | @apart a b t x pos wider first second top =>
    have far := far.resolve_left (by algebra [pos, second, top])
    simp only [List.sum_cons, List.length_cons, natCast_succ] at far
    exact pValue_le_apart (floor := floor) hu (le_of_lt pos) wider (by grind)
      (by algebra [far, pos, wider, top])
  | trans before after first second =>
    refine le_trans (first above (far.imp_right fun far => ?_)) (second (before.floor_le above) far)
    rw [after.length_eq]
    algebra [far, after.sum_le]

/-! ### The worst sample in a bin -/

section Bin

variable (bottom : floor ≤ low) (top : high ≤ ceiling)
include bottom top

/-- The first value of a bin can take from the others, until it is at the top or they are all at
the bottom. -/
theorem exists_majorized_gathered {a : ℝ} (inside : ∀ y ∈ a :: x, low ≤ y ∧ y ≤ high) :
    ∃ a' x', Majorized floor ceiling (a :: x) (a' :: x') ∧ (∀ y ∈ a' :: x', low ≤ y ∧ y ≤ high) ∧
      a' + x'.sum = a + x.sum ∧ (a' = high ∨ x' = replicate x.length low) := by
  induction x generalizing a with
  | nil => exact ⟨a, [], .refl _, inside, rfl, .inr rfl⟩
  | cons b x ih =>
    obtain ⟨ha, hb, inside⟩ := by simpa only [List.forall_mem_cons] using inside
    have give {t : ℝ} (ht : 0 ≤ t) (wider : b ≤ a + t) (left : low ≤ b - t) (room : a + t ≤ high) :
        Majorized floor ceiling (a :: b :: x) ((b - t) :: (a + t) :: x) := by
      refine (Majorized.perm (.swap b a x)).trans ?_
      obtain pos | rfl := Std.le_iff_lt_or_eq.1 ht
      · exact .apart x pos wider (le_trans bottom left) (le_trans bottom ha.1) (le_trans room top)
      · rw [add_zero, show b - 0 = b by algebra]
        exact .refl _
    obtain fills | empties := Std.le_total (a := high - a) (b := b - low)
    · have given := give (t := high - a) (by algebra [ha]) (by algebra [hb]) (by algebra [fills])
        (by algebra)
      exact ⟨_, _, given.trans (.perm (.swap ..)), by grind,
        by simp only [List.sum_cons]; algebra, .inl (by algebra)⟩
    · have given := give (t := b - low) (by algebra [hb]) (by algebra [ha]) (by algebra)
        (by algebra [empties])
      rw [show b - (b - low) = low by algebra] at given
      obtain ⟨a', x', rest, inside', total, done⟩ := ih (a := a + (b - low))
        (List.forall_mem_cons.2 ⟨by algebra [ha, hb, empties], inside⟩)
      exact ⟨a', low :: x', given.trans ((rest.cons low).trans (.perm (.swap ..))), by grind,
        by simp only [List.sum_cons]; algebra [total], done.imp_right (congrArg _)⟩

/-- The values of a bin spread to `k` at its top, one in between and `j` at its bottom, if those
are as many and their sum is as great. -/
theorem majorized_by_ends {middle : ℝ} {k j : Nat} (inside : ∀ y ∈ x, low ≤ y ∧ y ≤ high)
    (between : low ≤ middle ∧ middle < high) (count : x.length = j + k + 1)
    (total : x.sum ≤ k * high + middle + j * low) :
    Majorized floor ceiling x (replicate k high ++ middle :: replicate j low) := by
  induction k generalizing x with
  | zero =>
    obtain ⟨a, x, rfl⟩ := List.exists_cons_of_length_eq_add_one count
    obtain ⟨a', x', gathered, inside, same, done⟩ := exists_majorized_gathered bottom top inside
    obtain rfl : x.length = j := Nat.succ.inj count
    have least := length_mul_le_sum fun y hy => (inside y (.tail _ hy)).1
    rw [← Nat.succ.inj gathered.length_eq] at least
    rw [List.sum_cons, natCast_zero] at total
    have small : a' ≤ middle := by algebra [least, total, same]
    obtain rfl := done.resolve_left (by algebra [small, between])
    exact gathered.trans (.raise _ small)
  | succ k ih =>
    obtain ⟨a, x, rfl⟩ := List.exists_cons_of_length_eq_add_one count
    obtain ⟨a', x', gathered, inside, same, done⟩ := exists_majorized_gathered bottom top inside
    have count : x.length = j + k + 1 := Nat.succ.inj count
    have ⟨ha, inside⟩ := List.forall_mem_cons.1 inside
    have rest : x'.sum ≤ k * high + middle + j * low := by
      obtain full | rfl := done
      · rw [List.sum_cons, natCast_succ] at total
        algebra [total, same, full]
      · rw [sum_replicate, count, natCast_succ, natCast_add]
        algebra [between,
          mul_le_mul_of_nonneg_left (le_trans ha.1 ha.2) (natCast_nonneg (R := ℝ) (a := k))]
    exact gathered.trans <| (Majorized.raise _ ha.2).trans <|
      (ih inside (Nat.succ.inj gathered.length_eq ▸ count) rest).cons high

end Bin

end RiskProof
