import Formal.Real.Sum
import Formal.Concentration.Duel.Chain

/-!
# The density of the duel

In the picture of `Formal.Concentration.Duel.Basic`, `duel S` is the chance that `W = ∑ yᵢ Eᵢ` is
not negative. One more entry `c` raises that chance by `c` times the density of the new sum at zero.
So differences of duels give that `density`, and differences of densities give its `decline`, the
rate at which it falls.

The law of `W` has one peak, and without its least entry the peak lies before the mean. So if the
other entries have a negative sum, the density is falling at zero (`decline_nonneg`).
-/

namespace RiskProof

open List (Perm)

variable {ℝ : Type} [RealField ℝ] {S : List ℝ} {b c d x y : ℝ} {F : List ℝ → ℝ}

/-! ### Derivatives -/

open Classical in
/-- What an entry adds to `F`, for each unit of its size. Any nonzero entry gives the same. -/
noncomputable def derivative (F : List ℝ → ℝ) : List ℝ → ℝ
  | [] => 0
  | c :: S => if c = 0 then derivative F S else (F (c :: S) - F S) / c

/-- Zeros stand aside. -/
theorem derivative_zero_cons (S : List ℝ) : derivative F (0 :: S) = derivative F S := if_pos rfl

/-- The definition, without the division. -/
theorem mul_derivative (zero : ∀ S, F (0 :: S) = F S) (c : ℝ) (S : List ℝ) :
    c * derivative F (c :: S) = F (c :: S) - F S := by
  by_cases hc : c = 0
  · rw [hc, zero, zero_mul, sub_self]
  · rw [derivative, if_neg hc, mul_comm, div_mul_cancel hc]

/-- The order of the entries does not matter to a derivative. -/
private theorem derivative_perm (hF : Harmonic F) (zero : ∀ S, F (0 :: S) = F S) {S' : List ℝ}
    (h : Perm S S') : derivative F S = derivative F S' := by
  induction h with
  | nil => rfl
  | cons c h ih => rw [derivative, derivative, ih, hF.perm h, hF.perm (h.cons c)]
  | swap x y S =>
    have beside_zero (z : ℝ) : derivative F (z :: 0 :: S) = derivative F (0 :: z :: S) := by
      rw [derivative_zero_cons, derivative, derivative_zero_cons, hF.swap, zero, zero, derivative]
    by_cases hx : x = 0
    · rw [hx, beside_zero]
    by_cases hy : y = 0
    · rw [hy, beside_zero]
    algebra [mul_derivative zero x (y :: S), mul_derivative zero y (x :: S), hF.swap x y S,
      hF.exchange x y S, hx, hy]
  | trans _ _ first second => exact first.trans second

/-- What replacing one entry by another does to `F`. -/
theorem Harmonic.sub_mul_derivative (hF : Harmonic F) (zero : ∀ S, F (0 :: S) = F S) (x y : ℝ)
    (S : List ℝ) : (x - y) * derivative F (x :: y :: S) = F (x :: S) - F (y :: S) := by
  algebra [mul_derivative zero x (y :: S), mul_derivative zero y (x :: S), hF.swap x y S,
    derivative_perm hF zero (.swap x y S)]

/-- The derivative of a harmonic function is harmonic. -/
theorem Harmonic.derivative (hF : Harmonic F) (zero : ∀ S, F (0 :: S) = F S) :
    Harmonic (derivative F) where
  perm := derivative_perm hF zero
  exchange x y S := by
    algebra [hF.sub_mul_derivative zero x y S, mul_derivative zero x S, mul_derivative zero y S]

/-- The density of `∑ yᵢ Eᵢ` at zero. -/
noncomputable def density : List ℝ → ℝ := derivative duel

/-- The rate at which that density falls. -/
noncomputable def decline : List ℝ → ℝ := derivative density

/-- The density is harmonic. -/
theorem harmonic_density : Harmonic (density (ℝ := ℝ)) :=
  harmonic_duel.derivative fun _ => duel_zero_cons

/-- So is its decline. -/
theorem harmonic_decline : Harmonic (decline (ℝ := ℝ)) :=
  harmonic_density.derivative derivative_zero_cons

/-- What a new entry adds to the duel. -/
theorem mul_density (c : ℝ) (S : List ℝ) : c * density (c :: S) = duel (c :: S) - duel S :=
  mul_derivative (fun _ => duel_zero_cons) c S

/-- What a new entry adds to the density. -/
theorem mul_decline (c : ℝ) (S : List ℝ) : c * decline (c :: S) = density (c :: S) - density S :=
  mul_derivative derivative_zero_cons c S

/-- What replacing an entry does to the duel. -/
theorem sub_mul_density (x y : ℝ) (S : List ℝ) :
    (x - y) * density (x :: y :: S) = duel (x :: S) - duel (y :: S) :=
  harmonic_duel.sub_mul_derivative (fun _ => duel_zero_cons) x y S

/-- What replacing an entry does to the density. -/
theorem sub_mul_decline (x y : ℝ) (S : List ℝ) :
    (x - y) * decline (x :: y :: S) = density (x :: S) - density (y :: S) :=
  harmonic_density.sub_mul_derivative derivative_zero_cons x y S

/-! ### Euler's identity -/

/-- What `F` gains when an entry is doubled, summed over the entries in `l`. -/
private def gains (F : List ℝ → ℝ) (l S : List ℝ) : ℝ := (l.map fun y => F (y :: S) - F S).sum

private theorem gains_eq_zero {l : List ℝ} (h : ∀ y ∈ l, F (y :: S) = F S) : gains F l S = 0 := by
  rw [gains, List.map_congr_left (g := fun _ => 0) fun y hy => by rw [h y hy, sub_self],
    List.map_const', sum_replicate, mul_zero]

private theorem gains_exchange (hF : Harmonic F) (l : List ℝ) (x y : ℝ) (S : List ℝ) :
    (x - y) * gains F l (x :: y :: S) = x * gains F l (x :: S) - y * gains F l (y :: S) := by
  induction l with
  | nil => simp only [gains, List.map_nil, List.sum_nil]; algebra
  | cons z l ih =>
    simp only [gains, List.map_cons, List.sum_cons] at ih ⊢
    algebra [ih, hF.exchange x y S, (hF.cons z).exchange x y S]

/-- **Euler's identity**. The duel does not depend on the unit of its entries, so its derivatives
in their directions cancel. -/
theorem sum_mul_density (S : List ℝ) : (S.map fun y => y * density (y :: S)).sum = 0 := by
  simp only [mul_density]
  show gains duel S S = 0
  induction S using duel_induction with
  | won S h =>
    exact gains_eq_zero fun y hy => by
      rw [duel_of_nonneg h, duel_of_nonneg (List.forall_mem_cons.2 ⟨h y hy, h⟩)]
  | lost S h x hx neg =>
    exact gains_eq_zero fun y hy => by
      rw [duel_of_nonpos h hx neg,
        duel_of_nonpos (List.forall_mem_cons.2 ⟨h y hy, h⟩) (.tail _ hx) neg]
  | round S x y R order hx hy left right =>
    have sorted : gains duel S S = gains duel (x :: y :: R) (x :: y :: R) := by
      simp only [gains, sum_perm (order.map _), duel_perm order, duel_perm (order.cons _)]
    have others := gains_exchange harmonic_duel R x y R
    rw [sorted]
    simp only [gains, List.map_cons, List.sum_cons] at left right others ⊢
    refine le_antisymm ?_ ?_ <;>
    exact le_of_mul_sub_eq (c := x - y) (by algebra [hx, hy]) (le_refl 0) <| by
      algebra [left, right, others, duel_exchange x y R, (harmonic_duel.cons x).exchange x y R,
        (harmonic_duel.cons y).exchange x y R, harmonic_duel.swap x y R]

/-! ### The density has one peak -/

/-- Some entry is positive, and some is negative. -/
def Contested (S : List ℝ) : Prop := (∃ x ∈ S, 0 < x) ∧ ∃ y ∈ S, y < 0

namespace Contested

/-- A new entry leaves the duel contested. -/
theorem cons (h : Contested S) (x : ℝ) : Contested (x :: S) :=
  h.imp (.imp fun _ => .imp_left (.tail _)) (.imp fun _ => .imp_left (.tail _))

/-- Two opponents can be brought to the front. -/
theorem exists_perm (h : Contested S) : ∃ c d R, 0 < c ∧ 0 < d ∧ Perm S (c :: -d :: R) := by
  obtain ⟨⟨x, mem, hx⟩, y, mem', hy⟩ := h
  obtain ⟨R, order⟩ := exists_perm_cons_cons mem mem' (by algebra [hx, hy])
  exact ⟨x, -y, R, hx, by algebra [hy], (neg_neg y).symm ▸ order⟩

/-- The density is positive. -/
theorem density_pos (h : Contested S) : 0 < density S := by
  obtain ⟨c, d, R, hc, hd, order⟩ := h.exists_perm
  refine (mul_lt_mul_iff_left (c := c - -d) (by algebra [hc, hd])).1 ?_
  rw [harmonic_density.perm order, sub_mul_density, mul_zero]
  exact (winningRatio_lateness hc hd).pos R

/-- The sign of the decline, in terms of the ratio to which the ratio lemma applies. -/
private theorem decline_nonpos_iff (hc : 0 < c) (hd : 0 < d) (R : List ℝ) :
    decline (c :: -d :: R) ≤ 0 ↔
      d / (c + d) ≤ (duel R - duel (-d :: R)) / (duel (c :: R) - duel (-d :: R)) := by
  have span : 0 < c + d := by algebra [hc, hd]
  have cleared : c * d * (c + d) * decline (c :: -d :: R) =
      d * (duel (c :: R) - duel (-d :: R)) - (duel R - duel (-d :: R)) * (c + d) := by
    algebra [mul_decline c (-d :: R), sub_mul_density c (-d) R, mul_density (-d) R]
  rw [div_le_div_iff span ((winningRatio_lateness hc hd).pos R),
    ← mul_le_mul_iff_left (mul_pos (mul_pos hc hd) span), cleared, mul_zero]
  algebra

/-- A positive entry moves the peak up, and a negative one moves it down. -/
theorem decline_cons (h : Contested S) :
    (0 < x → decline S ≤ 0 → decline (x :: S) ≤ 0) ∧
      (x < 0 → decline (x :: S) ≤ 0 → decline S ≤ 0) := by
  obtain ⟨c, d, R, hc, hd, order⟩ := h.exists_perm
  have ⟨raises, lowers⟩ := (winningRatio_lateness hc hd).mono R
  rw [harmonic_decline.perm order,
    harmonic_decline.perm ((order.cons x).trans (List.perm_middle (l₁ := [c, -d])).symm)]
  simp only [List.cons_append, List.nil_append, decline_nonpos_iff hc hd]
  exact ⟨fun hx rising => le_trans rising (raises x hx),
    fun hx rising => le_trans rising (lowers x hx)⟩

/-- If the density rises beside a negative entry, it rises beside any larger entry. -/
theorem decline_nonpos (h : Contested S) (hb : b < 0) (hby : b ≤ y)
    (rising : decline (b :: S) ≤ 0) : decline (y :: S) ≤ 0 := by
  have alone := h.decline_cons.2 hb rising
  obtain hy | rfl | hy : y < 0 ∨ y = 0 ∨ 0 < y := by algebra
  · obtain both | both := Std.le_total (a := decline (b :: y :: S)) (b := 0)
    · exact (h.cons y).decline_cons.2 hb both
    · refine (mul_le_mul_iff_left (c := -y) (by algebra [hy])).1 ?_
      algebra [harmonic_decline.exchange b y S, mul_nonneg (sub_nonneg_iff.2 hby) both,
        mul_le_mul_of_nonneg_left rising (show 0 ≤ -b by algebra [hb])]
  · exact le_trans (le_of_eq (derivative_zero_cons S)) alone
  · exact h.decline_cons.1 hy alone

end Contested

/-- A list with a negative sum has a negative member. -/
private theorem exists_neg_of_sum_neg (h : S.sum < 0) : ∃ y ∈ S, y < 0 := by
  induction S with
  | nil => exact absurd h Std.lt_irrefl
  | cons y S ih =>
    obtain neg | rest : y < 0 ∨ S.sum < 0 := by rw [List.sum_cons] at h; algebra [h]
    · exact ⟨y, .head _, neg⟩
    · exact (ih rest).imp fun _ => .imp_left (.tail _)

/-- If `S` has a negative sum, then beside a least entry `b` its density is falling at zero. -/
theorem decline_cons_nonneg (hc : 0 < c) (mem : c ∈ S) (least : ∀ y ∈ S, b ≤ y) (neg : S.sum < 0) :
    0 ≤ decline (b :: S) := by
  have contested : Contested S := ⟨⟨c, mem, hc⟩, exists_neg_of_sum_neg neg⟩
  have hb : b < 0 := contested.2.elim fun y hy => Std.lt_of_le_of_lt (least y hy.1) hy.2
  refine (Std.le_total (a := 0) (b := decline (b :: S))).resolve_right fun rising => ?_
  -- Were it rising, doubling any entry would move the density against that entry's sign.
  have each (y : ℝ) (hy : y ∈ S) : y * density (y :: S) ≤ y * density S := by
    have rising := contested.decline_nonpos hb (least y hy) rising
    exact le_of_mul_sub_eq (c := 1) (by algebra)
      (mul_nonneg (sq_nonneg (a := y)) (show 0 ≤ -decline (y :: S) by algebra [rising]))
      (by algebra [mul_decline y S])
  refine Std.lt_irrefl (a := (0 : ℝ)) ?_
  calc (0 : ℝ) = (S.map fun y => y * density (y :: S)).sum := (sum_mul_density S).symm
    _ ≤ (S.map (· * density S)).sum := by
        rw [sum_map_eq_sum, sum_map_eq_sum]
        exact sum_le_sum fun i => each _ (S.get_mem i)
    _ = S.sum * density S := sum_map_mul_right ..
    _ < 0 := by algebra [mul_lt_mul_of_pos_left neg contested.density_pos]

/-- The least member of a list can be brought to its front. -/
private theorem exists_perm_least (x : ℝ) (S : List ℝ) :
    ∃ b R, Perm (x :: S) (b :: R) ∧ ∀ y ∈ R, b ≤ y := by
  induction S generalizing x with
  | nil => exact ⟨x, [], .refl _, nofun⟩
  | cons y S ih =>
    obtain ⟨b, R, order, least⟩ := ih y
    obtain hx | hx := Std.le_total (a := x) (b := b)
    · exact ⟨x, b :: R, order.cons x,
        List.forall_mem_cons.2 ⟨hx, fun z hz => le_trans hx (least z hz)⟩⟩
    · exact ⟨b, x :: R, (order.cons x).trans (.swap ..), List.forall_mem_cons.2 ⟨hx, least⟩⟩

/-- If the entries' sum is below each of them, and one is positive, the density falls at zero. -/
theorem decline_nonneg (hc : 0 < c) (low : ∀ y ∈ c :: S, (c :: S).sum < y) :
    0 ≤ decline (c :: S) := by
  obtain ⟨b, R, order, least⟩ := exists_perm_least c S
  have neg : R.sum < 0 := by
    have below := low b (order.mem_iff.2 (.head _))
    rw [sum_perm order, List.sum_cons] at below
    algebra [below]
  have mem : c ∈ R := by
    obtain ⟨y, hy, negative⟩ := exists_neg_of_sum_neg neg
    exact (List.mem_cons.1 (order.mem_iff.1 (.head _))).resolve_left
      (by algebra [least y hy, negative, hc])
  exact harmonic_decline.perm order ▸ decline_cons_nonneg hc mem least neg

/-- What moving two entries apart by `t` does to the duel. -/
theorem duel_apart_sub (x y t : ℝ) (S : List ℝ) :
    duel ((x - t) :: (y + t) :: S) - duel (x :: y :: S) =
      t * (y + t - x) * decline (x :: y :: (x - t) :: (y + t) :: S) := by
  have lowered := sub_mul_density x (x - t) ((y + t) :: S)
  have raised := sub_mul_density y (y + t) (x :: S)
  have change := sub_mul_decline y (x - t) (x :: (y + t) :: S)
  rw [harmonic_duel.swap y, harmonic_duel.swap (y + t), (harmonic_density.cons y).swap] at raised
  rw [harmonic_density.swap (x - t), (harmonic_decline.cons y).swap,
    harmonic_decline.swap] at change
  algebra [lowered, raised, change]

end RiskProof
