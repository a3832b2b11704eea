import Formal.Real.Field

/-!
# The duel

In a list of reals, the positive entries fight the negative ones, and zeros stand aside. When `a`
meets `-b`, it removes `-b` with probability `a / (a + b)`, and is otherwise removed itself.
`duel S` is the probability that the negative entries are all removed.

Think of an entry `y` as lasting for a time `|y| E`, with `E` exponential and so without memory.
Then `duel S` is the probability that `∑ yᵢ Eᵢ ≥ 0`. No proof uses that picture. They all rest on
two facts, which make a function `Harmonic`:

* the order of the entries does not matter;
* `(x - y) * duel (x :: y :: S) = x * duel (x :: S) - y * duel (y :: S)`, whatever the signs.

For opposite signs the second says that a value is a weighted mean of two values on shorter lists.
So a harmonic function is determined by the lists of one sign (`duel_induction`).

## References

* N. Gaffke, *Three test statistics for a nonparametric one-sided hypothesis on the mean of a
  nonnegative variable*, 2005.
-/

namespace RiskProof

open List (Perm)

variable {ℝ : Type} [RealField ℝ] {S S' : List ℝ} {a b c x y : ℝ}

/-- The chance that a team with the first strengths removes all of a team with the second. -/
def fight : List ℝ → List ℝ → ℝ
  | _, [] => 1
  | [], _ :: _ => 0
  | a :: A, b :: B => (a * fight (a :: A) B + b * fight A (b :: B)) / (a + b)

/-- The strengths of the positive entries. -/
noncomputable def positives (S : List ℝ) : List ℝ := S.filter fun y => ¬y ≤ 0

/-- The chance that the positive entries of `S` remove all the negative ones. -/
noncomputable def duel (S : List ℝ) : ℝ := fight (positives S) (positives (S.map (-·)))

/-! ### The two teams -/

/-- A positive entry joins the team. -/
theorem positives_cons_of_pos (h : 0 < x) : positives (x :: S) = x :: positives S :=
  List.filter_cons_of_pos (decide_eq_true (Std.not_le.2 h))

/-- Any other entry does not. -/
theorem positives_cons_of_nonpos (h : x ≤ 0) : positives (x :: S) = positives S :=
  List.filter_cons_of_neg (by simpa using h)

/-- The members of the team. -/
theorem mem_positives : x ∈ positives S ↔ x ∈ S ∧ 0 < x := by simp [positives, Std.not_le]

section Teams

variable {A A' B : List ℝ}

/-- One round, with the denominator cleared. -/
theorem mul_fight (ha : 0 < a) (hb : 0 < b) :
    (a + b) * fight (a :: A) (b :: B) = a * fight (a :: A) B + b * fight A (b :: B) := by
  rw [fight, mul_comm, div_mul_cancel (by algebra [ha, hb])]

/-- One team or the other wins. -/
theorem fight_add_fight (hA : ∀ a ∈ A, 0 < a) (hB : ∀ b ∈ B, 0 < b) (some : A ≠ [] ∨ B ≠ []) :
    fight A B + fight B A = 1 := by
  fun_induction fight A B with
  | case1 A => cases A <;> grind [fight]
  | case2 => grind [fight]
  | case3 a A b B won lost =>
    have ha := hA a (by simp)
    have hb := hB b (by simp)
    rw [fight]
    algebra [won hA (by grind) (by simp), lost (by grind) hB (by simp), show a + b ≠ 0 by grind]

/-- The exchange identity for two members of the first team. -/
theorem fight_exchange (hx : 0 < x) (hy : 0 < y) (hB : ∀ b ∈ B, 0 < b) :
    (x - y) * fight (x :: y :: A) B = x * fight (x :: A) B - y * fight (y :: A) B := by
  induction B with
  | nil => simp only [fight]; algebra
  | cons b B ih =>
    have ⟨hb, hB⟩ := List.forall_mem_cons.1 hB
    algebra [ih hB, mul_fight (A := y :: A) (B := B) hx hb, mul_fight (A := A) (B := B) hx hb,
      mul_fight (A := A) (B := B) hy hb, show x + b ≠ 0 by algebra [hx, hb]]

/-- The order of the first team does not matter. -/
theorem fight_perm (h : Perm A A') (hA : ∀ a ∈ A, 0 < a) (hB : ∀ b ∈ B, 0 < b) :
    fight A B = fight A' B := by
  induction h generalizing B with
  | nil => rfl
  | cons a _ rest =>
    induction B with
    | nil => simp only [fight]
    | cons b B ih => rw [fight, fight, ih (by grind), rest (by grind) hB]
  | swap x y A =>
    have ⟨hx, hy⟩ : 0 < x ∧ 0 < y := by grind
    by_cases same : x = y
    · rw [same]
    · algebra [fight_exchange (A := A) hx hy hB, fight_exchange (A := A) hy hx hB, same]
  | trans h _ first second => rw [first hA hB, second (fun a ha => hA a (h.mem_iff.2 ha)) hB]

end Teams

/-! ### The laws of the duel -/

private theorem team_pos (S : List ℝ) : ∀ a ∈ positives S, 0 < a := fun _ h => (mem_positives.1 h).2

/-- With no negative entry, the duel is won. -/
theorem duel_of_nonneg (h : ∀ y ∈ S, 0 ≤ y) : duel S = 1 := by
  have none : positives (S.map (-·)) = [] :=
    List.eq_nil_iff_forall_not_mem.2 (by grind [mem_positives])
  rw [duel, none, fight]

/-- Changing every sign exchanges winning and losing. -/
theorem duel_map_neg (hx : x ∈ S) (nonzero : x ≠ 0) : duel (S.map (-·)) = 1 - duel S := by
  have fights : x ∈ positives S ∨ -x ∈ positives (S.map (-·)) := by grind [mem_positives]
  have twice : (S.map (-·)).map (-·) = S := by simp [Function.comp_def, neg_neg]
  rw [duel, duel, twice]
  algebra [fight_add_fight (team_pos S) (team_pos _)
    (fights.imp List.ne_nil_of_mem List.ne_nil_of_mem)]

/-- With a negative entry and no positive one, the duel is lost. -/
theorem duel_of_nonpos (h : ∀ y ∈ S, y ≤ 0) (hx : x ∈ S) (neg : x < 0) : duel S = 0 := by
  algebra [duel_map_neg hx (Std.ne_of_lt neg), duel_of_nonneg (S := S.map (-·)) (by grind)]

/-- Zeros stand aside. -/
theorem duel_zero_cons : duel (0 :: S) = duel S := by
  simp only [duel, List.map_cons, neg_zero, positives_cons_of_nonpos (le_refl (0 : ℝ))]

/-- The order of the entries does not matter. -/
theorem duel_perm (h : Perm S S') : duel S = duel S' := by
  have first : Perm (positives S) (positives S') := h.filter _
  have second : Perm (positives (S.map (-·))) (positives (S'.map (-·))) := (h.map _).filter _
  rw [duel, duel, fight_perm first (team_pos _) (team_pos _)]
  by_cases empty : positives (S.map (-·)) = []
  · rw [empty] at second ⊢
    rw [second.nil_eq]
  · algebra [fight_add_fight (team_pos S') (team_pos _) (.inr empty),
      fight_add_fight (team_pos S') (team_pos (S'.map (-·)))
        (.inr fun nil => empty (nil ▸ second).eq_nil),
      fight_perm second (team_pos _) (team_pos S')]

/-- The exchange identity, if its first entry is positive. -/
private theorem exchange_of_pos (hx : 0 < x) (y : ℝ) (S : List ℝ) :
    (x - y) * duel (x :: y :: S) = x * duel (x :: S) - y * duel (y :: S) := by
  have hx' : -x ≤ 0 := by algebra [hx]
  obtain hy | rfl | hy : y < 0 ∨ y = 0 ∨ 0 < y := by algebra
  · have hy' : 0 < -y := by algebra [hy]
    simp only [duel, List.map_cons, positives_cons_of_pos hx, positives_cons_of_nonpos hx',
      positives_cons_of_pos hy', positives_cons_of_nonpos (le_of_lt hy)]
    algebra [mul_fight (A := positives S) (B := positives (S.map (-·))) hx hy']
  · rw [duel_perm (.swap 0 x S), duel_zero_cons]
    algebra
  · simp only [duel, List.map_cons, positives_cons_of_pos hx, positives_cons_of_nonpos hx',
      positives_cons_of_pos hy, positives_cons_of_nonpos (show -y ≤ 0 by algebra [hy])]
    exact fight_exchange hx hy (team_pos _)

/-- The **exchange identity**. For opposite signs it is one round of the duel. -/
theorem duel_exchange (x y : ℝ) (S : List ℝ) :
    (x - y) * duel (x :: y :: S) = x * duel (x :: S) - y * duel (y :: S) := by
  obtain hx | rfl | hx : x < 0 ∨ x = 0 ∨ 0 < x := by algebra
  · by_cases hy : y = 0
    · rw [hy, duel_perm (.swap 0 x S), duel_zero_cons]
      algebra
    have mirror : (-x - -y) * duel ((x :: y :: S).map (-·)) =
        -x * duel ((x :: S).map (-·)) - -y * duel ((y :: S).map (-·)) :=
      exchange_of_pos (by algebra [hx]) _ _
    rw [duel_map_neg List.mem_cons_self (Std.ne_of_lt hx),
      duel_map_neg List.mem_cons_self (Std.ne_of_lt hx),
      duel_map_neg List.mem_cons_self hy] at mirror
    algebra [mirror]
  · rw [duel_zero_cons]
    algebra
  · exact exchange_of_pos hx y S

/-- Two different members of a list can be brought to its front. -/
theorem exists_perm_cons_cons {α : Type} {l : List α} {x y : α} (hx : x ∈ l) (hy : y ∈ l)
    (ne : y ≠ x) : ∃ R, Perm l (x :: y :: R) := open Classical in
  ⟨(l.erase x).erase y, (List.perm_cons_erase hx).trans <| .cons x <|
    List.perm_cons_erase ((List.mem_erase_of_ne ne).2 hy)⟩

/-- Induction along the duel: from the lists of one sign, by one round at a time. -/
@[elab_as_elim]
theorem duel_induction {motive : List ℝ → Prop} (S : List ℝ)
    (won : ∀ S, (∀ y ∈ S, 0 ≤ y) → motive S)
    (lost : ∀ S, (∀ y ∈ S, y ≤ 0) → ∀ x ∈ S, x < 0 → motive S)
    (round : ∀ S x y R, Perm S (x :: y :: R) → 0 < x → y < 0 →
      motive (x :: R) → motive (y :: R) → motive S) : motive S := by
  by_cases negative : ∃ y ∈ S, y < 0
  · obtain ⟨y, mem, hy⟩ := negative
    by_cases positive : ∃ x ∈ S, 0 < x
    · obtain ⟨x, mem', hx⟩ := positive
      obtain ⟨R, order⟩ := exists_perm_cons_cons mem' mem (by algebra [hx, hy])
      have := order.length_eq
      exact round S x y R order hx hy (duel_induction _ won lost round)
        (duel_induction _ won lost round)
    · exact lost S (by grind) y mem hy
  · exact won S (by grind)
termination_by S.length
decreasing_by all_goals simp_all

/-! ### Harmonic functions -/

/-- `F` obeys the two laws of the duel, whatever its values on the lists of one sign. -/
structure Harmonic (F : List ℝ → ℝ) : Prop where
  /-- The order of the entries does not matter. -/
  perm {S S' : List ℝ} : Perm S S' → F S = F S'
  /-- The exchange identity. -/
  exchange (x y : ℝ) (S : List ℝ) : (x - y) * F (x :: y :: S) = x * F (x :: S) - y * F (y :: S)

/-- The duel is harmonic. -/
theorem harmonic_duel : Harmonic (duel (ℝ := ℝ)) := ⟨duel_perm, duel_exchange⟩

namespace Harmonic

variable {F G : List ℝ → ℝ}

/-- Constants are harmonic. -/
theorem const (c : ℝ) : Harmonic fun _ : List ℝ => c := ⟨fun _ => rfl, fun _ _ _ => by algebra⟩

/-- So are differences of harmonic functions. -/
theorem sub (hF : Harmonic F) (hG : Harmonic G) : Harmonic fun S => F S - G S :=
  ⟨fun h => by rw [hF.perm h, hG.perm h],
    fun x y S => by algebra [hF.exchange x y S, hG.exchange x y S]⟩

/-- The first two entries may change places. -/
theorem swap (hF : Harmonic F) (x y : ℝ) (S : List ℝ) : F (x :: y :: S) = F (y :: x :: S) :=
  hF.perm (.swap y x S)

/-- A function stays harmonic when some entries are fixed. -/
theorem append (hF : Harmonic F) (R : List ℝ) : Harmonic fun S => F (R ++ S) :=
  ⟨fun h => hF.perm (h.append_left R), fun x y S => by
    simp only [hF.perm (List.perm_append_comm (l₁ := R)), List.cons_append, hF.exchange]⟩

/-- A function stays harmonic when one entry is fixed. -/
theorem cons (hF : Harmonic F) (c : ℝ) : Harmonic fun S => F (c :: S) := hF.append [c]

/-- One round, between any two entries. -/
theorem round (hF : Harmonic F) {R : List ℝ} (h : Perm S (x :: y :: R)) :
    (x - y) * F S = x * F (x :: R) - y * F (y :: R) := hF.perm h ▸ hF.exchange x y R

/-- The minimum principle: a harmonic function that is not negative where the duel is over is not
negative anywhere. -/
theorem nonneg (hF : Harmonic F) (won : ∀ S, (∀ y ∈ S, 0 ≤ y) → 0 ≤ F S)
    (lost : ∀ S, (∀ y ∈ S, y ≤ 0) → ∀ x ∈ S, x < 0 → 0 ≤ F S) (S : List ℝ) : 0 ≤ F S :=
  duel_induction S won lost fun S x y R order hx hy left right =>
    (mul_le_mul_iff_left (c := x - y) (by algebra [hx, hy])).1 <| by
      algebra [hF.round order, mul_nonneg (le_of_lt hx) left,
        mul_nonneg (show 0 ≤ -y by algebra [hy]) right]

/-- The strict minimum principle. -/
theorem pos (hF : Harmonic F) (won : ∀ S, (∀ y ∈ S, 0 ≤ y) → 0 < F S)
    (lost : ∀ S, (∀ y ∈ S, y ≤ 0) → ∀ x ∈ S, x < 0 → 0 < F S) (S : List ℝ) : 0 < F S :=
  duel_induction S won lost fun S x y R order hx hy left right =>
    (mul_lt_mul_iff_left (c := x - y) (by algebra [hx, hy])).1 <| by
      algebra [hF.round order, mul_pos hx left, mul_pos (show 0 < -y by algebra [hy]) right]

end Harmonic

/-- The duel is a probability, so it is not negative. -/
theorem duel_nonneg (S : List ℝ) : 0 ≤ duel S :=
  harmonic_duel.nonneg (fun _ h => by algebra [duel_of_nonneg h])
    (fun _ h _ hx neg => by algebra [duel_of_nonpos h hx neg]) S

/-- Nor is it above one. -/
theorem duel_le_one (S : List ℝ) : duel S ≤ 1 :=
  sub_nonneg_iff.1 <| ((Harmonic.const 1).sub harmonic_duel).nonneg
    (fun _ h => by algebra [duel_of_nonneg h])
    (fun _ h _ hx neg => by algebra [duel_of_nonpos h hx neg]) S

/-- The unit in which the entries are measured does not matter. -/
theorem duel_map_mul (hc : 0 < c) (S : List ℝ) : duel (S.map (c * ·)) = duel S := by
  have sign (y : ℝ) : 0 ≤ c * y ↔ 0 ≤ y := by
    simpa only [mul_zero] using mul_le_mul_iff_left (a := 0) (b := y) hc
  induction S using duel_induction with
  | won S h => rw [duel_of_nonneg h, duel_of_nonneg (by grind)]
  | lost S h x hx neg =>
    rw [duel_of_nonpos h hx neg, duel_of_nonpos _ (List.mem_map_of_mem hx) (by grind [sign x])]
    exact List.forall_mem_map.2 fun y hy => by algebra [sign (-y), h y hy]
  | round S x y R order hx hy left right =>
    have scaled := harmonic_duel.round (order.map (c * ·))
    simp only [List.map_cons] at left right
    rw [left, right] at scaled
    algebra [scaled, harmonic_duel.round order, ne_of_gt hc, show x - y ≠ 0 by algebra [hx, hy]]

/-- A lone positive entry has to win every round. -/
theorem mul_duel_lone (c : ℝ) (hy : y ≤ 0) (h : ∀ y ∈ S, y ≤ 0) :
    (c - y) * duel (c :: y :: S) = c * duel (c :: S) := by
  obtain hy | rfl := Std.le_iff_lt_or_eq.1 hy
  · algebra [duel_exchange c y S, duel_of_nonpos (S := y :: S) (by grind) List.mem_cons_self hy]
  · algebra [duel_exchange c 0 S]

/-- A positive entry has some chance. -/
theorem duel_pos (hc : 0 < c) (S : List ℝ) : 0 < duel (c :: S) := by
  refine (harmonic_duel.cons c).pos (fun S h => ?_) (fun S h _ hx _ => ?_) S
  · algebra [duel_of_nonneg (S := c :: S) (by grind)]
  · clear hx
    induction S with
    | nil => algebra [duel_of_nonneg (S := [c]) (by grind)]
    | cons y S ih =>
      have ⟨hy, h⟩ := List.forall_mem_cons.1 h
      refine (mul_lt_mul_iff_left (c := c - y) (by algebra [hc, hy])).1 ?_
      algebra [mul_duel_lone c hy h, mul_pos hc (ih h)]

/-- So has a negative one. -/
theorem duel_lt_one (hc : c < 0) (S : List ℝ) : duel (c :: S) < 1 := by
  have mirror := duel_map_neg (List.mem_cons_self (l := S)) (Std.ne_of_lt hc)
  rw [List.map_cons] at mirror
  algebra [mirror, duel_pos (c := -c) (by algebra [hc]) (S.map (-·))]

end RiskProof
