import Formal.Concentration.Ratio

/-!
# Tests see only excesses

A test of the hypothesis that a mean is at least `u` sees a value `y` only through its *excess*
`(y - u) / (1 - u)`, and greater excesses are weaker evidence against it. So a sample that rejects
one hypothesis rejects any other under which each of its units has a smaller excess. That is how a
statistic which depends on an unknown is tested: by one that covers it whatever the unknown is.
-/

namespace RiskProof

universe v

variable {ℝ : Type} [RealField ℝ] {ι : Type v} {m : Nat} {s u v x y : ℝ} {l : List ι} {f g : ι → ℝ}

/-- How far `y` is above `u`, as a part of the most that it could be. -/
def excess (u y : ℝ) : ℝ := (y - u) / (1 - u)

/-- The excess is one less the shortfall from one, on the same scale. -/
theorem excess_eq (hu : u < 1) : excess u y = 1 - (1 - y) / (1 - u) := by
  rw [excess]
  algebra [ne_of_gt (sub_pos_iff.2 hu)]

/-- The excess rises with the value. -/
theorem excess_mono (hu : u < 1) (h : x ≤ y) : excess u x ≤ excess u y :=
  (div_le_div_iff_right (sub_pos_iff.2 hu)).2 (sub_le_sub h (le_refl u))

/-- It falls as `u` rises. -/
theorem excess_anti (hy : y ≤ 1) (huv : u ≤ v) (hv : v < 1) : excess v y ≤ excess u y := by
  rw [excess_eq hv, excess_eq (lt_of_le_of_lt huv hv)]
  exact sub_le_sub (le_refl 1) <|
    div_le_div_of_le_left (sub_nonneg_iff.2 hy) (sub_pos_iff.2 hv) (sub_le_sub (le_refl 1) huv)

/-- Beside a fixed entry, the duel rises with every other. -/
theorem duel_cons_map_le (c : ℝ) (h : ∀ i ∈ l, f i ≤ g i) :
    duel (c :: l.map f) ≤ duel (c :: l.map g) := by
  simpa only [List.map_cons, List.map_map, Function.comp_def, Option.elim] using
    duel_map_le (l := none :: l.map some) (f := (·.elim c f)) (g := (·.elim c g))
      (List.forall_mem_cons.2 ⟨le_refl c, List.forall_mem_map.2 h⟩)

/-- A duel may be scaled so that its first entry is one. -/
theorem duel_cons_eq_div {c : ℝ} (hc : 0 < c) :
    duel (c :: l.map f) = duel (1 :: l.map fun i => f i / c) := by
  rw [← duel_map_mul hc (1 :: _), List.map_cons, List.map_map, mul_one]
  exact congrArg (fun entries => duel (c :: entries)) <| List.map_congr_left fun _ _ => by
    rw [Function.comp_apply]; algebra [ne_of_gt hc]

/-- Gaffke's p-value is the duel of the excesses. -/
theorem pValue_eq_duel_excess (hu : u < 1) :
    pValue (l.map f) u = duel (1 :: l.map fun i => excess u (f i)) := by
  rw [pValue, List.map_cons, List.map_map]
  exact duel_cons_eq_div (sub_pos_iff.2 hu)

/-- So it rises with each of them. -/
theorem pValue_le_of_excess (hv : v < 1) (hu : u < 1)
    (h : ∀ i ∈ l, excess v (f i) ≤ excess u (g i)) : pValue (l.map f) v ≤ pValue (l.map g) u := by
  rw [pValue_eq_duel_excess hv, pValue_eq_duel_excess hu]
  exact duel_cons_map_le 1 h

/-- So does the p-value of values that are weighed by `b`. -/
theorem ratioPValue_le_of_excess {b : ι → ℝ} (hv : v < 1) (hu : u < 1) (hb : ∀ i ∈ l, 0 ≤ b i)
    (h : ∀ i ∈ l, excess v (f i) ≤ excess u (g i)) :
    ratioPValue (l.map fun i => (b i * f i, b i)) v ≤
      ratioPValue (l.map fun i => (b i * g i, b i)) u := by
  have scaled (f : ι → ℝ) {t : ℝ} (ht : t < 1) : ratioPValue (l.map fun i => (b i * f i, b i)) t =
      duel (1 :: l.map fun i => b i * excess t (f i)) := by
    rw [ratioPValue, List.map_map, duel_cons_eq_div (sub_pos_iff.2 ht)]
    exact congrArg (fun entries => duel (1 :: entries)) <| List.map_congr_left fun _ _ => by
      rw [Function.comp_apply, excess]; algebra
  rw [scaled f hv, scaled g hu]
  exact duel_cons_map_le 1 fun i mem => mul_le_mul_of_nonneg_left (h i mem) (hb i mem)

/-- Values that equal `u` drop out of its test. -/
theorem pValue_filter {keep : ι → Bool} (h : ∀ i ∈ l, ¬keep i → f i = u) :
    pValue ((l.filter keep).map f) u = pValue (l.map f) u := by
  suffices beside : ∀ S, duel (S ++ ((l.filter keep).map f).map (· - u)) =
      duel (S ++ (l.map f).map (· - u)) from beside [1 - u]
  induction l with
  | nil => exact fun _ => rfl
  | cons i l ih =>
    intro S
    have ⟨first, rest⟩ := List.forall_mem_cons.1 h
    by_cases kept : keep i
    · simpa only [List.filter_cons_of_pos kept, List.map_cons, List.append_assoc,
        List.singleton_append] using ih rest (S ++ [f i - u])
    · rw [List.filter_cons_of_neg kept, ih rest S, List.map_cons, List.map_cons,
        duel_perm List.perm_middle, first kept, sub_self, duel_zero_cons]

/-- A gambler's wealth falls with each excess. -/
theorem stakedWealth_le_of_excess {stakes x y : Fin m → ℝ} (hs : ∀ i, 0 ≤ stakes i ∧ stakes i < 1)
    (hu : u < 1) (hy : ∀ i, y i ≤ 1) (h : ∀ i, excess v (x i) ≤ excess u (y i)) :
    stakedWealth stakes y u ≤ stakedWealth stakes x v := by
  have factor (s t z : ℝ) : payoff s t z = 1 - s * excess t z := by rw [payoff, excess]; algebra
  refine prod_le_prod (fun i => le_of_lt (payoff_pos (hs i) hu (hy i))) fun i => ?_
  rw [factor, factor]
  exact sub_le_sub (le_refl 1) (mul_le_mul_of_nonneg_left (h i) (hs i).1)

end RiskProof
