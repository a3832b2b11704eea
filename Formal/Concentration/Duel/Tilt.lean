import Formal.Concentration.Duel.Blocks
import Formal.Concentration.Duel.Monotone

/-!
# Tilting the duel

Two bounds on a duel whose work does not grow with its length. In the picture of
`Formal.Concentration.Duel.Basic`, let `W = ∑ yᵢ Eᵢ`, with every `yᵢ < 1`.

* `P (0 ≤ W) ≤ 𝔼 exp W`, which is `mgf S = ∏ 1 / (1 - yᵢ)`. That is Chernoff's bound
  (`duel_le_mgf`).
* What it gives away is a factor `𝔼 [exp (-W); 0 ≤ W]` under the tilted law, whose entries are
  `yᵢ / (1 - yᵢ)` (`duel_eq_mgf_mul`). That factor, `overshoot`, is at most the height of the
  density of `W`, and two blocks of large entries are enough to keep the density low
  (`overshoot_le`).
-/

namespace RiskProof

open List (Perm replicate)

variable {ℝ : Type} [RealField ℝ] {S R : List ℝ} {a b c x y B : ℝ} {k n : Nat}

/-- The product of the `1 / (1 - y)`, for entries below one. -/
noncomputable def mgf (S : List ℝ) : ℝ := exp (S.map fun y => -log (1 - y)).sum

/-- The empty product. -/
theorem mgf_nil : mgf ([] : List ℝ) = 1 := exp_zero

/-- One more factor. -/
theorem mul_mgf_cons (hy : y < 1) (S : List ℝ) : (1 - y) * mgf (y :: S) = mgf S := by
  rw [mgf, List.map_cons, List.sum_cons, exp_add, exp_neg, exp_log (sub_pos_iff.2 hy), mgf]
  algebra [ne_of_gt (sub_pos_iff.2 hy)]

/-- Two more factors, in any order. -/
private theorem mul_mgf_of_perm (h : Perm S (x :: y :: R)) (hx : x < 1) (hy : y < 1) :
    (1 - y) * mgf S = mgf (x :: R) ∧ (1 - x) * mgf S = mgf (y :: R) := by
  have same {S' : List ℝ} (h : Perm S S') : mgf S = mgf S' := congrArg exp (sum_perm (h.map _))
  exact ⟨same (h.trans (.swap ..)) ▸ mul_mgf_cons hy _, same h ▸ mul_mgf_cons hx _⟩

/-- **Chernoff's bound for the duel**. The entry `c` costs nothing. -/
theorem duel_le_mgf (hc₀ : 0 < c) (hc₁ : c ≤ 1) (small : ∀ y ∈ S, y < 1) :
    duel (c :: S) ≤ mgf S := by
  induction S using duel_induction with
  | won S h =>
    refine le_trans (duel_le_one _) ?_
    induction S with
    | nil => exact le_of_eq mgf_nil.symm
    | cons y S ih =>
      rw [List.forall_mem_cons] at h small
      algebra [ih h.2 small.2, mul_mgf_cons small.1 S, mul_nonneg h.1 (show 0 ≤ mgf (y :: S) from
        exp_nonneg _)]
  | lost S h _ mem _ =>
    clear mem
    induction S with
    | nil => exact mgf_nil (ℝ := ℝ) ▸ duel_le_one _
    | cons y S ih =>
      rw [List.forall_mem_cons] at h small
      -- The lone entry wins this round with probability `c / (c - y) ≤ 1 / (1 - y)`.
      have weaker := mul_nonneg (mul_nonneg (sub_nonneg_iff.2 hc₁) (show 0 ≤ -y by algebra [h.1]))
        (show 0 ≤ mgf (y :: S) from exp_nonneg _)
      refine le_of_mul_sub_eq (c := c - y) (by algebra [hc₀, h.1]) (add_nonneg weaker
        (mul_nonneg (le_of_lt hc₀) (sub_nonneg_iff.2 (ih h.2 small.2)))) ?_
      algebra [mul_duel_lone c h.1 h.2, mul_mgf_cons small.1 S]
  | round S x y R order hx hy left right =>
    have ⟨x_lt, y_lt, rest⟩ : x < 1 ∧ y < 1 ∧ ∀ z ∈ R, z < 1 := by
      simpa only [order.mem_iff, List.forall_mem_cons] using small
    have left := sub_nonneg_iff.2 (left (List.forall_mem_cons.2 ⟨x_lt, rest⟩))
    have right := sub_nonneg_iff.2 (right (List.forall_mem_cons.2 ⟨y_lt, rest⟩))
    refine le_of_mul_sub_eq (c := x - y) (by algebra [hx, hy]) (add_nonneg
      (mul_nonneg (le_of_lt hx) left) (mul_nonneg (show 0 ≤ -y by algebra [hy]) right)) ?_
    algebra [(harmonic_duel.cons c).round order, mul_mgf_of_perm order x_lt y_lt]

/-- The chance of winning a duel, but not if one more opponent of strength one joins it. -/
noncomputable def overshoot (S : List ℝ) : ℝ := duel S - duel (-1 :: S)

/-- It is harmonic. -/
theorem harmonic_overshoot : Harmonic (overshoot (ℝ := ℝ)) :=
  harmonic_duel.sub (harmonic_duel.cons _)

/-- What an entry becomes under the tilted law. -/
def tilt (y : ℝ) : ℝ := y / (1 - y)

/-- Tilting keeps the order. -/
theorem tilt_le_tilt (hxy : x ≤ y) (hy : y < 1) : tilt x ≤ tilt y :=
  (div_le_div_iff (by algebra [hxy, hy]) (sub_pos_iff.2 hy)).2 (by algebra [hxy])

/-- Tilting keeps the signs. -/
theorem tilt_sign (hy : y < 1) : (0 ≤ tilt y ↔ 0 ≤ y) ∧ (tilt y ≤ 0 ↔ y ≤ 0) := by
  simp only [tilt, le_div_iff (sub_pos_iff.2 hy), div_le_iff (sub_pos_iff.2 hy), zero_mul, and_self]

/-- The **tilting identity**: both sides obey the recursion, and they agree where it ends. -/
theorem duel_eq_mgf_mul (small : ∀ y ∈ S, y < 1) : duel S = mgf S * overshoot (S.map tilt) := by
  have cleared {y : ℝ} (hy : y < 1) : tilt y * (1 - y) = y :=
    div_mul_cancel (ne_of_gt (sub_pos_iff.2 hy))
  induction S using duel_induction with
  | won S h =>
    have tilted : ∀ z ∈ S.map tilt, 0 ≤ z :=
      List.forall_mem_map.2 fun y hy => (tilt_sign (small y hy)).1.2 (h y hy)
    rw [duel_of_nonneg h]
    induction S with
    | nil =>
      rw [mgf_nil, overshoot, duel_of_nonneg tilted, List.map_nil,
        duel_of_nonpos (S := [(-1 : ℝ)]) (by grind) (.head _) (by algebra)]
      algebra
    | cons y S ih =>
      rw [List.forall_mem_cons] at h small
      have rest := fun z hz => tilted z (.tail _ hz)
      have shorter := ih h.2 small.2 rest
      have round := duel_exchange (-1) (tilt y) (S.map tilt)
      rw [overshoot, duel_of_nonneg rest] at shorter
      rw [overshoot, duel_of_nonneg tilted, List.map_cons]
      algebra [shorter, round, duel_of_nonneg (S := tilt y :: S.map tilt) tilted, cleared small.1,
        mul_mgf_cons small.1 S]
  | lost S h x mem neg =>
    have tilted : ∀ z ∈ S.map tilt, z ≤ 0 :=
      List.forall_mem_map.2 fun y hy => (tilt_sign (small y hy)).2.2 (h y hy)
    rw [duel_of_nonpos h mem neg, overshoot,
      duel_of_nonpos tilted (List.mem_map_of_mem mem) (by algebra [tilt_sign (small x mem), neg]),
      duel_of_nonpos (List.forall_mem_cons.2 ⟨by algebra, tilted⟩) (.head _) (by algebra)]
    algebra
  | round S x y R order hx hy left right =>
    have ⟨x_lt, y_lt, rest⟩ : x < 1 ∧ y < 1 ∧ ∀ z ∈ R, z < 1 := by
      simpa only [order.mem_iff, List.forall_mem_cons] using small
    have left := left (List.forall_mem_cons.2 ⟨x_lt, rest⟩)
    have right := right (List.forall_mem_cons.2 ⟨y_lt, rest⟩)
    have ⟨withoutY, withoutX⟩ := mul_mgf_of_perm order x_lt y_lt
    have round : (x - y) * overshoot (S.map tilt) = x * (1 - y) * overshoot ((x :: R).map tilt) -
        y * (1 - x) * overshoot ((y :: R).map tilt) := by
      simp only [List.map_cons]
      algebra [harmonic_overshoot.round (x := tilt x) (y := tilt y) (R := R.map tilt)
        (order.map tilt), cleared x_lt, cleared y_lt]
    algebra [harmonic_duel.round order, left, right, withoutX, withoutY, round,
      show x - y ≠ 0 by algebra [hx, hy]]

/-! ### Two blocks keep the overshoot small -/

/-- The overshoots of a shrinking block telescope. -/
theorem sum_mul_overshoot (x : ℝ) (R : List ℝ) (n : Nat) :
    ∑ (i : Fin n), x * overshoot (replicate (n - i) x ++ R) =
      duel (-1 :: (replicate n x ++ R)) - duel (-1 :: R) := by
  induction n with
  | zero => exact (sub_self _).symm
  | succ n ih =>
    simp only [sum, Fin.val_zero, Fin.val_succ, Nat.add_sub_add_right, ih, Nat.sub_zero,
      List.replicate_succ, List.cons_append]
    rw [overshoot]
    algebra [duel_exchange (-1) x (replicate n x ++ R)]

/-- `B` bounds the density of the difference of `n` exponential times of mean `a` and `k` of mean
`b`: no way of leaving the two blocks is likely. -/
structure Spread (n : Nat) (a : ℝ) (k : Nat) (b B : ℝ) : Prop where
  /-- The first block has positive entries. -/
  first_pos : 0 < a
  /-- The second has negative ones. -/
  second_pos : 0 < b
  /-- They are not both empty. -/
  some : 0 < n + k
  /-- The bound is not negative. -/
  nonneg : 0 ≤ B
  /-- The first is unlikely to outlast the second with any given losses. -/
  first : ∀ i, negBinomial (a / (a + b)) k i ≤ B * a
  /-- So is the second to outlast the first. -/
  second : ∀ i, negBinomial (b / (a + b)) n i ≤ B * b

/-- Two such blocks keep the overshoot below `B`, whatever stands beside them. -/
theorem Spread.overshoot_blocks_le (h : Spread n a k b B) (R : List ℝ) :
    overshoot (replicate n a ++ replicate k (-b) ++ R) ≤ B := by
  have nonneg (S : List ℝ) : 0 ≤ overshoot S :=
    sub_nonneg_iff.2 ((duel_cons_mono S).2 (by algebra))
  have comm (S : List ℝ) : overshoot (R ++ S) = overshoot (S ++ R) :=
    harmonic_overshoot.perm List.perm_append_comm
  calc overshoot (replicate n a ++ replicate k (-b) ++ R)
      = outlast (a / (a + b)) k n (fun i => overshoot (replicate i a ++ R)) +
          outlast (b / (a + b)) n k fun i => overshoot (replicate i (-b) ++ R) := by
        simpa only [comm] using (harmonic_overshoot.append R).blocks
          (by algebra [h.first_pos, h.second_pos]) h.some
    _ ≤ ∑ (i : Fin n), B * (a * overshoot (replicate (n - i) a ++ R)) +
          ∑ (i : Fin k), -B * (-b * overshoot (replicate (k - i) (-b) ++ R)) :=
        add_le_add
          (sum_le_sum fun i => le_trans (mul_le_mul_of_nonneg_right (h.first i) (nonneg _))
            (by algebra))
          (sum_le_sum fun i => le_trans (mul_le_mul_of_nonneg_right (h.second i) (nonneg _))
            (by algebra))
    _ = B * (duel (-1 :: (replicate n a ++ R)) - duel (-1 :: (replicate k (-b) ++ R))) := by
        rw [sum_mul_left B, sum_mul_left (-B), sum_mul_overshoot, sum_mul_overshoot]
        algebra
    _ ≤ B * 1 := mul_le_mul_of_nonneg_left (by
        algebra [duel_le_one (-1 :: (replicate n a ++ R)),
          duel_nonneg (-1 :: (replicate k (-b) ++ R))]) h.nonneg
    _ = B := mul_one B

/-- A bound that holds beside a block holds beside entries that are further from zero. For such an
entry `y`, the value at `y :: R` is a weighted mean of those at `x :: R` and `x :: y :: R`. -/
theorem Harmonic.le_of_larger {F : List ℝ → ℝ} (hF : Harmonic F) {A : List ℝ}
    (block : ∀ R, F (replicate n x ++ R) ≤ B) (enough : n ≤ A.length)
    (larger : ∀ y ∈ A, 0 < x ∧ x ≤ y ∨ x < 0 ∧ y ≤ x) (R : List ℝ) : F (A ++ R) ≤ B := by
  induction n generalizing F A R with
  | zero => exact block _
  | succ n ih =>
    obtain _ | ⟨y, A⟩ := A
    · contradiction
    have ⟨further, larger⟩ := List.forall_mem_cons.1 larger
    have rest := ih (hF.cons x) block (Nat.le_of_succ_le_succ enough) larger
    have alone := sub_nonneg_iff.2 (rest R)
    have both := sub_nonneg_iff.2 ((hF.cons x).perm (List.perm_middle (a := y)) ▸ rest (y :: R))
    rw [List.cons_append]
    obtain ⟨hx, hy⟩ | ⟨hx, hy⟩ := further
    · exact le_of_mul_sub_eq (lt_of_lt_of_le hx hy)
        (add_nonneg (mul_nonneg (le_of_lt hx) alone) (mul_nonneg (sub_nonneg_iff.2 hy) both))
        (by algebra [hF.exchange x y (A ++ R)])
    · exact le_of_mul_sub_eq (c := -y) (by algebra [hx, hy])
        (add_nonneg (mul_nonneg (show 0 ≤ -x by algebra [hx]) alone)
          (mul_nonneg (sub_nonneg_iff.2 hy) both))
        (by algebra [hF.exchange x y (A ++ R)])

/-- The overshoot is at most `B` if `n` entries are at least `a`, and `k` are at most `-b`. -/
theorem Spread.overshoot_le (h : Spread n a k b B) (high : n ≤ S.countP (a ≤ ·))
    (low : k ≤ S.countP (· ≤ -b)) : overshoot S ≤ B := by
  have ⟨ha, hb, _, _, _, _⟩ := h
  let others := S.filter fun y => !decide (a ≤ y)
  have low : k ≤ (others.filter (· ≤ -b)).length := by
    rw [← List.countP_eq_length_filter, List.countP_filter]
    exact Nat.le_trans low (List.countP_mono_left (by grind))
  rw [← harmonic_overshoot.perm (((List.filter_append_perm (· ≤ -b) others).append_left _).trans
    (List.filter_append_perm (a ≤ ·) S))]
  refine (harmonic_overshoot.append _).le_of_larger (x := -b) (fun R => ?_) low (by grind) _
  rw [harmonic_overshoot.perm (List.perm_append_comm_assoc ..)]
  refine (harmonic_overshoot.append _).le_of_larger (x := a) (fun R => ?_)
    (List.countP_eq_length_filter ▸ high) (by grind) R
  rw [harmonic_overshoot.perm (List.perm_append_comm_assoc ..), ← List.append_assoc]
  exact h.overshoot_blocks_le R

end RiskProof
