import Formal.Concentration.Duel.Basic

/-!
# How the duel depends on its entries

A new positive entry helps, and a new negative one harms. That is true of the duel, and of every
ratio of harmonic functions that ends as the duel does (`WinningRatio.mono`). Three facts follow:

* the duel rises with each entry (`duel_map_le`);
* beside an entry `c > 0`, it rises no faster than `1 / c` (`duel_map_le_add`);
* it obeys a union bound (`duel_map_add_le`).
-/

namespace RiskProof

open List (Perm)

universe u

variable {ℝ : Type} [RealField ℝ] {S : List ℝ} {c x y : ℝ}

/-! ### The ratio lemma -/

/-- `N / W` is a ratio of harmonic functions that is 1 when the duel is won and 0 when it is lost.
It is the chance of winning a duel whose rounds are reweighted by `W`. -/
structure WinningRatio (N W : List ℝ → ℝ) : Prop where
  /-- The numerator is harmonic. -/
  numerator : Harmonic N
  /-- So is the denominator. -/
  denominator : Harmonic W
  /-- The denominator is positive. -/
  pos : ∀ S, 0 < W S
  /-- The ratio is 1 if no entry is negative. -/
  won : ∀ S, (∀ y ∈ S, 0 ≤ y) → N S = W S
  /-- It is 0 if some entry is negative and none is positive. -/
  lost : ∀ S, (∀ y ∈ S, y ≤ 0) → ∀ x ∈ S, x < 0 → N S = 0

namespace WinningRatio

variable {N W : List ℝ → ℝ} (h : WinningRatio N W)
include h

/-- The ratio is not negative. -/
theorem nonneg (S : List ℝ) : 0 ≤ N S / W S :=
  div_nonneg (h.numerator.nonneg (fun S hS => h.won S hS ▸ le_of_lt (h.pos S))
    (fun S hS x hx neg => le_of_eq (h.lost S hS x hx neg).symm) S) (h.pos S)

/-- It is at most one. -/
theorem le_one (S : List ℝ) : N S / W S ≤ 1 :=
  div_le_one (h.pos S) <| sub_nonneg_iff.1 <| (h.denominator.sub h.numerator).nonneg
    (fun S hS => by algebra [h.won S hS])
    (fun S hS x hx neg => by algebra [h.lost S hS x hx neg, h.pos S]) S

/-- It is one when the duel is won. -/
theorem eq_one (hS : ∀ y ∈ S, 0 ≤ y) : N S / W S = 1 := by
  algebra [h.won S hS, ne_of_gt (h.pos S)]

/-- Before a round, the ratio lies between its two values after the round. -/
theorem between (hx : 0 < x) (hy : y < 0)
    (order : N (y :: S) / W (y :: S) ≤ N (x :: S) / W (x :: S)) :
    N (y :: S) / W (y :: S) ≤ N (x :: y :: S) / W (x :: y :: S) ∧
      N (x :: y :: S) / W (x :: y :: S) ≤ N (x :: S) / W (x :: S) := by
  have span : 0 < x - y := by algebra [hx, hy]
  simp only [div_le_div_iff (h.pos _) (h.pos _)] at order ⊢
  have apart := sub_nonneg_iff.2 order
  constructor
  · refine le_of_mul_sub_eq span (mul_nonneg (le_of_lt hx) apart) ?_
    algebra [h.numerator.exchange x y S, h.denominator.exchange x y S]
  · refine le_of_mul_sub_eq span (mul_nonneg (show 0 ≤ -y by algebra [hy]) apart) ?_
    algebra [h.numerator.exchange x y S, h.denominator.exchange x y S]

/-- The **ratio lemma**: a new positive entry raises the ratio, and a new negative one lowers it. -/
theorem mono (S : List ℝ) : (∀ x, 0 < x → N S / W S ≤ N (x :: S) / W (x :: S)) ∧
    ∀ y, y < 0 → N (y :: S) / W (y :: S) ≤ N S / W S := by
  have ratio_perm {S S' : List ℝ} (p : Perm S S') : N S / W S = N S' / W S' := by
    rw [h.numerator.perm p, h.denominator.perm p]
  -- The new entry meets an opponent from `S`, and the rest `R` is shorter.
  have meet {z : ℝ} (hz : z ∈ S) : ∃ R, Perm S (z :: R) ∧ ∀ x y, 0 < x → y < 0 →
      N (y :: R) / W (y :: R) ≤ N (x :: R) / W (x :: R) := by
    obtain ⟨before, after, split⟩ := List.append_of_mem hz
    have shorter := mono (before ++ after)
    exact ⟨_, split ▸ List.perm_middle, fun x y hx hy => le_trans (shorter.2 y hy) (shorter.1 x hx)⟩
  refine ⟨fun x hx => ?_, fun y hy => ?_⟩
  · by_cases opposed : ∃ y ∈ S, y < 0
    · obtain ⟨y, mem, hy⟩ := opposed
      obtain ⟨R, p, order⟩ := meet mem
      rw [ratio_perm p, ratio_perm (p.cons x)]
      exact (h.between hx hy (order x y hx hy)).1
    · exact h.eq_one (S := x :: S) (by grind) ▸ h.le_one S
  · by_cases opposed : ∃ x ∈ S, 0 < x
    · obtain ⟨x, mem, hx⟩ := opposed
      obtain ⟨R, p, order⟩ := meet mem
      rw [ratio_perm p, ratio_perm ((p.cons y).trans (.swap x y R))]
      exact (h.between hx hy (order x y hx hy)).2
    · rw [h.lost (y :: S) (by grind) y List.mem_cons_self hy, div_eq_mul_inv, zero_mul]
      exact h.nonneg S
termination_by S.length
decreasing_by simp [split]

end WinningRatio

/-! ### Monotonicity -/

/-- A new entry moves the duel in the direction of its sign. -/
theorem duel_cons_mono (S : List ℝ) :
    (0 ≤ x → duel S ≤ duel (x :: S)) ∧ (x ≤ 0 → duel (x :: S) ≤ duel S) := by
  have ratio : WinningRatio duel fun _ : List ℝ => 1 :=
    ⟨harmonic_duel, .const 1, fun _ => by algebra, fun _ => duel_of_nonneg,
      fun _ h _ => duel_of_nonpos h⟩
  obtain hx | rfl | hx : x < 0 ∨ x = 0 ∨ 0 < x := by algebra
  · algebra [(ratio.mono S).2 x hx, hx]
  · simp only [duel_zero_cons, le_refl, imp_self, and_self]
  · algebra [(ratio.mono S).1 x hx, hx]

/-- The duel rises with its first entry. -/
theorem duel_cons_le (hxy : x ≤ y) (S : List ℝ) : duel (x :: S) ≤ duel (y :: S) := by
  have exchange := duel_exchange x y S
  have gap : 0 ≤ y - x := sub_nonneg_iff.2 hxy
  obtain hx | hy | ⟨hx, hy⟩ : 0 < x ∨ y < 0 ∨ x ≤ 0 ∧ 0 ≤ y := by algebra
  · refine (mul_le_mul_iff_left hx).1 ?_
    algebra [exchange, mul_le_mul_of_nonneg_left ((duel_cons_mono (y :: S)).1 (le_of_lt hx)) gap]
  · refine (mul_le_mul_iff_left (c := -y) (by algebra [hy])).1 ?_
    algebra [exchange, harmonic_duel.swap x y S,
      mul_le_mul_of_nonneg_left ((duel_cons_mono (x :: S)).2 (le_of_lt hy)) gap]
  · exact le_trans ((duel_cons_mono S).2 hx) ((duel_cons_mono S).1 hy)

/-- Beside an entry `c > 0`, it rises no faster than `1 / c`. -/
theorem duel_cons_le_add (hc : 0 < c) (hxy : x ≤ y) (S : List ℝ) :
    duel (c :: y :: S) ≤ duel (c :: x :: S) + (y - x) / c := by
  have slope : c * (duel (c :: y :: S) - duel (c :: x :: S)) =
      (y - x) * (duel (c :: x :: y :: S) - duel (x :: y :: S)) := by
    algebra [duel_exchange x y S, (harmonic_duel.cons c).exchange x y S, duel_exchange c x S,
      duel_exchange c y S]
  have small : duel (c :: x :: y :: S) - duel (x :: y :: S) ≤ 1 := by
    algebra [duel_le_one (c :: x :: y :: S), duel_nonneg (x :: y :: S)]
  exact le_of_mul_sub_eq hc (mul_nonneg (sub_nonneg_iff.2 hxy) (sub_nonneg_iff.2 small))
    (by algebra [slope, ne_of_gt hc])

variable {ι : Type u} {l : List ι} {f g : ι → ℝ}

/-- A bound on the effect of changing one entry bounds that of changing them all. -/
theorem Harmonic.map_le_add {F : List ℝ → ℝ} (hF : Harmonic F) {ε : ℝ}
    (h : ∀ i ∈ l, ∀ S, F (f i :: S) ≤ F (g i :: S) + ε) :
    F (l.map f) ≤ F (l.map g) + l.length * ε := by
  induction l generalizing F with
  | nil => simp only [List.map_nil, List.length_nil, natCast_zero]; algebra
  | cons i l ih =>
    have ⟨first, h⟩ := List.forall_mem_cons.1 h
    have rest := ih (hF.cons (g i)) fun j hj S => by
      simpa only [hF.swap (g i)] using h j hj (g i :: S)
    simp only [List.map_cons, List.length_cons, natCast_succ]
    algebra [first (l.map f), rest]

/-- The duel rises with every entry. -/
theorem duel_map_le (h : ∀ i ∈ l, f i ≤ g i) : duel (l.map f) ≤ duel (l.map g) := by
  algebra [harmonic_duel.map_le_add (l := l) (f := f) (g := g) (ε := 0) fun i hi S =>
    by algebra [duel_cons_le (h i hi) S]]

/-- Beside an entry `c > 0`, raising each other entry by `ε` raises it by at most `ε / c`. -/
theorem duel_map_le_add {ε : ℝ} (hc : 0 < c) (h : ∀ i ∈ l, f i ≤ g i ∧ g i - f i ≤ ε) :
    duel (c :: l.map g) ≤ duel (c :: l.map f) + l.length * (ε / c) :=
  (harmonic_duel.cons c).map_le_add fun i hi S => le_trans (duel_cons_le_add hc (h i hi).1 S)
    (add_le_right _ ((div_le_div_iff_right hc).2 (h i hi).2))

/-! ### The union bound -/

/-- Two entries may be split at any weighted mean `w` of them. This law commutes with linear maps,
so it applies to several duels on the same examples at once. -/
theorem duel_split (t x y : ℝ) (S : List ℝ) : duel (x :: y :: S) =
    t * duel (x :: (x + t * (y - x)) :: S) + (1 - t) * duel (y :: (x + t * (y - x)) :: S) := by
  by_cases same : x = y
  · rw [same, show y + t * (y - y) = y by algebra]
    algebra
  · algebra [duel_exchange x y S, duel_exchange x (x + t * (y - x)) S,
      duel_exchange y (x + t * (y - x)) S, same]

/-- The union bound, beside entries `Z` that are zero in the first duel. A round of the first duel
splits two of its entries at zero, and so moves one into `Z`. -/
private theorem duel_add_le_beside (l : List (ℝ × ℝ)) (Z : List ℝ) :
    duel (l.map (fun p => p.1 + p.2) ++ Z) ≤ duel (l.map (·.1)) + duel (l.map (·.2) ++ Z) := by
  by_cases negative : ∃ q ∈ l, q.1 < 0
  case neg =>
    algebra [duel_of_nonneg (S := l.map (·.1)) (by grind),
      duel_le_one (l.map (fun p => p.1 + p.2) ++ Z), duel_nonneg (l.map (·.2) ++ Z)]
  by_cases positive : ∃ p ∈ l, 0 < p.1
  case neg =>
    have lower := duel_map_le (l := l ++ Z.map (0, ·)) (f := fun p => p.1 + p.2) (g := (·.2))
      (by grind)
    simp only [List.map_append, List.map_map, Function.comp_def, add_comm (0 : ℝ), add_zero,
      List.map_id'] at lower
    algebra [lower, duel_nonneg (l.map (·.1))]
  obtain ⟨q, mem, hq⟩ := negative
  obtain ⟨p, mem', hp⟩ := positive
  obtain ⟨R, order⟩ := exists_perm_cons_cons mem' mem (by grind)
  have := order.length_eq
  obtain ⟨t, ht₀, ht₁, zero⟩ : ∃ t, 0 ≤ t ∧ 0 ≤ 1 - t ∧ p.1 + t * (q.1 - p.1) = 0 :=
    have span : 0 < p.1 - q.1 := by algebra [hp, hq]
    ⟨p.1 / (p.1 - q.1), div_nonneg (le_of_lt hp) span,
      sub_nonneg_iff.2 (div_le_one span (by algebra [hq])), by algebra [ne_of_gt span]⟩
  let w := p.2 + t * (q.2 - p.2)
  have left := duel_add_le_beside (p :: R) (w :: Z)
  have right := duel_add_le_beside (q :: R) (w :: Z)
  rw [duel_perm ((order.map _).append_right Z), duel_perm (order.map _),
    duel_perm ((order.map _).append_right Z)]
  simp only [List.map_cons, List.cons_append, duel_perm (List.perm_middle.cons _)] at left right ⊢
  rw [duel_split t (p.1 + p.2), duel_split t p.1, duel_split t p.2, zero,
    show p.1 + p.2 + t * (q.1 + q.2 - (p.1 + p.2)) = w by algebra [zero]]
  simp only [harmonic_duel.swap _ (0 : ℝ), duel_zero_cons]
  algebra [mul_le_mul_of_nonneg_left left ht₀, mul_le_mul_of_nonneg_left right ht₁]
termination_by l.length
decreasing_by all_goals simp_all

/-- The union bound for duels: a sum can only be won if one of its terms is. -/
theorem duel_map_add_le (l : List ι) (f g : ι → ℝ) :
    duel (l.map fun i => f i + g i) ≤ duel (l.map f) + duel (l.map g) := by
  simpa only [List.append_nil, List.map_map, Function.comp_def] using
    duel_add_le_beside (l.map fun i => (f i, g i)) []

end RiskProof
