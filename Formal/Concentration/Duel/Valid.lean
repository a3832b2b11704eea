import Formal.Probability.Discrete
import Formal.Concentration.Duel.Chain

/-!
# The duel is a p-value

Let `Y₁ … Yₘ` be independent, bounded, at most `top` and of nonnegative mean. Then
`duel (top, Y₁ … Yₘ) ≤ α` has probability at most `α` (`Independent.prob_duel_le`).

`Formal.Concentration.Duel.Chain` proves it for fair coins. Two steps remain.

1. **Coins are the worst case.** Fix all variables but one. If no fair coin in its place brings the
   probability above `α`, then the probability, as a function of its value, lies below a falling
   line through `(0, α)` (`exists_line`). So no law of nonnegative mean does either. Replace one
   variable at a time.
2. **Rounding costs nothing.** Rounding up by `ε` leaves finitely many values and moves the duel by
   at most `m ε / top`. So finite additivity is enough.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {m : Nat} {α top : ℝ}

/-- If every chord across zero passes below `(0, α)`, a falling line through it lies above `g`. -/
theorem exists_line {g : ℝ → ℝ} (htop : 0 < top) (right : ∀ c, 0 ≤ c → g c ≤ α)
    (chords : ∀ c d, 0 < c → c ≤ top → 0 < d → (c * g (-d) + d * g c) / (c + d) ≤ α) :
    ∃ slope, 0 ≤ slope ∧ ∀ y, y ≤ top → g y ≤ α - slope * y := by
  let needed (s : ℝ) := s = 0 ∨ ∃ d, 0 < d ∧ s = (g (-d) - α) / d
  have allowed {c : ℝ} (hc : 0 < c) (small : c ≤ top) : ∀ s, needed s → s ≤ (α - g c) / c := by
    rintro _ (rfl | ⟨d, hd, rfl⟩)
    · exact div_nonneg (sub_nonneg_iff.2 (right c (le_of_lt hc))) hc
    · rw [div_le_div_iff hd hc]
      algebra [(div_le_iff (by algebra [hc, hd])).1 (chords c d hc small hd)]
  have enough {s : ℝ} (h : needed s) : s ≤ sSup needed := le_sSup ⟨_, allowed htop (le_refl _)⟩ h
  refine ⟨sSup needed, enough (.inl rfl), fun y small => ?_⟩
  obtain neg | rfl | pos : 0 < -y ∨ y = 0 ∨ 0 < y := by algebra
  · have steep := (div_le_iff neg).1 (enough (.inr ⟨-y, neg, rfl⟩))
    rw [neg_neg] at steep
    algebra [steep]
  · algebra [right 0 (le_refl 0)]
  · algebra [(le_div_iff pos).1 (sSup_le ⟨0, .inl rfl⟩ (allowed pos small))]

/-- The duel is a p-value for independent lotteries, with any fair coins beside them. -/
theorem avg_chance_le {ι : Type v} {value : ι → ℝ} {L : Fin m → Lottery ℝ ι} (hα : 0 ≤ α)
    (htop : 0 < top) (small : ∀ k, value k ≤ top) (fair : ∀ i, 0 ≤ 𝔼 k ~ L i, value k)
    {coins : List (ℝ × ℝ)} (sided : TwoSided coins) (low : ∀ q ∈ coins, q.1 ≤ top) :
    𝔼 x ~ .pi L, chance α coins (top :: List.ofFn fun i => value (x i)) ≤ α := by
  induction m generalizing coins with
  | zero => exact chance_le hα htop sided low
  | succ m ih =>
    let others := Lottery.pi fun i => L i.succ
    let g (y : ℝ) := 𝔼 x ~ others, chance α coins (y :: top :: List.ofFn fun i => value (x i))
    have right (c : ℝ) (hc : 0 ≤ c) : g c ≤ α := by
      refine le_trans (others.avg_mono fun _ => chance_le_chance sided fun R => ?_)
        (ih (fun i => fair i.succ) sided low)
      exact duel_perm (List.perm_middle (a := c)) ▸ (duel_cons_mono _).1 hc
    have chords (c d : ℝ) (hc : 0 < c) (below : c ≤ top) (hd : 0 < d) :
        (c * g (-d) + d * g c) / (c + d) ≤ α := by
      simpa only [chance, toss, div_eq_mul_inv, Lottery.avg_mul_right, Lottery.avg_add,
        Lottery.avg_mul_left] using ih (coins := (c, d) :: coins) (fun i => fair i.succ)
          (List.forall_mem_cons.2 ⟨⟨hc, hd⟩, sided⟩) (List.forall_mem_cons.2 ⟨below, low⟩)
    obtain ⟨slope, falling, line⟩ := exists_line htop right chords
    calc 𝔼 x ~ .pi L, chance α coins (top :: List.ofFn fun i => value (x i))
        = 𝔼 k ~ L 0, g (value k) := by
          simp only [Lottery.avg_pi_succ, List.ofFn_succ, vecCons_zero, vecCons_succ,
            chance_perm (.swap (value _) top _), g, others]
      _ ≤ 𝔼 k ~ L 0, (α - slope * value k) := (L 0).avg_mono fun k => line _ (small k)
      _ ≤ α := by rw [Lottery.avg_sub_mul]; algebra [mul_nonneg falling (fair 0)]

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {Y : Fin m → Ω → ℝ}

/-- A fight between random teams is a random variable. -/
private theorem measurable_fight (A B : List (Ω → ℝ))
    (h : ∀ f ∈ A ++ B, Measurable f ∧ ∀ ω, 0 < f ω) :
    Measurable fun ω => fight (A.map (· ω)) (B.map (· ω)) := by
  match A, B with
  | _, [] | [], _ :: _ => simp only [List.map_nil, List.map_cons, fight]; exact .const _
  | a :: A, b :: B =>
    have ⟨ha, a_pos⟩ := h a (by simp)
    have ⟨hb, b_pos⟩ := h b (by simp)
    simp only [List.map_cons, fight]
    exact ((ha.mul (measurable_fight (a :: A) B fun f _ => h f (by grind))).add
      (hb.mul (measurable_fight A (b :: B) fun f _ => h f (by grind)))).div (ha.add hb)
      fun ω => by algebra [a_pos ω, b_pos ω]

/-- The duel of random entries is a random variable. Each in turn joins the team of its sign. -/
theorem measurable_duel (hY : ∀ i, Measurable (Y i)) :
    Measurable fun ω => duel (List.ofFn (Y · ω)) := by
  suffices ∀ A B : List (Ω → ℝ), (∀ f ∈ A ++ B, Measurable f ∧ ∀ ω, 0 < f ω) → Measurable fun ω =>
      fight (A.map (· ω) ++ positives (List.ofFn (Y · ω)))
        (B.map (· ω) ++ positives ((List.ofFn (Y · ω)).map (-·))) from this [] [] nofun
  induction m with
  | zero => simpa [positives] using measurable_fight
  | succ m ih =>
    intro A B teams
    let strength (ω : Ω) := if |Y 0 ω| ≤ 0 then 1 else |Y 0 ω|
    have joins : Measurable strength ∧ ∀ ω, 0 < strength ω :=
      ⟨.ite (.le (hY 0).abs (.const 0)) (.const 1) (hY 0).abs, by grind⟩
    have rest := ih fun i => hY i.succ
    have ⟨hA, hB⟩ := List.forall_mem_append.1 teams
    have joined {T : List (Ω → ℝ)} (h : ∀ f ∈ T, Measurable f ∧ ∀ ω, 0 < f ω) :=
      List.forall_mem_append.2 ⟨h, List.forall_mem_singleton.2 joins⟩
    have cases := Measurable.ite (.le (hY 0) (.const 0))
      (.ite (.le (.const 0) (hY 0)) (rest A B teams)
        (rest A _ (List.forall_mem_append.2 ⟨hA, joined hB⟩)))
      (rest _ B (List.forall_mem_append.2 ⟨joined hA, hB⟩))
    refine cast (congrArg Measurable (funext fun ω => ?_)) cases
    simp only [List.ofFn_succ, List.map_cons, List.map_append, List.map_nil, List.append_assoc,
      List.singleton_append]
    grind [positives_cons_of_pos, positives_cons_of_nonpos, abs]

/-- The outcomes on which the duel beside `top` is at most `α` are a measurable set. -/
theorem measurableSet_duel_le (hY : ∀ i, Measurable (Y i)) (top α : ℝ) :
    MeasurableSet fun ω => duel (top :: List.ofFn (Y · ω)) ≤ α := by
  simpa only [List.ofFn_succ, vecCons_zero, vecCons_succ] using MeasurableSet.le
    (measurable_duel (Y := vecCons (fun _ => top) Y) (Fin.cases (.const top) hY)) (.const α)

/-- The duel is a p-value, for independent bounded variables on any sample space. -/
theorem Independent.prob_duel_le {lo : ℝ} (hY : Independent Pr Y) (htop : 0 < top)
    (bounded : ∀ i, MeasurableIn lo top (Y i)) (fair : ∀ i, 0 ≤ expect Pr (Y i)) (hα : 0 ≤ α) :
    Pr (fun ω => duel (top :: List.ofFn (Y · ω)) ≤ α) ≤ α := by
  refine le_of_forall_le_add_div_two_pow (c := m / top) fun halvings => ?_
  let ε : ℝ := 1 / 2 ^ halvings
  have hε : 0 < ε := div_pos (by algebra) (pow_pos (by algebra) _)
  let β := α + m * (ε / top)
  have hβ : 0 ≤ β := add_nonneg hα (mul_nonneg natCast_nonneg (le_of_lt (div_pos hε htop)))
  obtain ⟨n, cell, value, measurable, small, near⟩ := exists_rounding lo top hε
  replace near (i : Fin m) (ω : Ω) := near _ ((bounded i).lower ω) ((bounded i).upper ω)
  have cells : Independent Pr fun i ω => cell (Y i ω) := hY.comp fun _ => measurable
  let rejected (x : Fin m → Fin n) := duel (top :: List.ofFn fun i => value (x i)) ≤ β
  have stillFair (i : Fin m) : 0 ≤ 𝔼 k ~ Pr.lottery (cells.measurable i), value k := by
    have rounded : MeasurableIn lo top fun ω => value (cell (Y i ω)) :=
      ⟨.comp (fun _ _ => trivial) (cells.measurable i),
        fun ω => le_trans ((bounded i).lower ω) (near i ω).1, fun _ => small _⟩
    rw [Pr.avg_lottery]
    exact le_trans (fair i) (expect_mono Pr (bounded i).bounded rounded.bounded (near i · |>.1))
  calc Pr (fun ω => duel (top :: List.ofFn (Y · ω)) ≤ α)
      ≤ Pr fun ω => rejected fun i => cell (Y i ω) :=
        Pr.mono (measurableSet_duel_le hY.measurable top α)
          (measurableSet_of_finite cells.measurable rejected) fun ω low => by
            have moved := duel_map_le_add (l := List.finRange m) htop fun i _ => near i ω
            simp only [List.finRange, List.map_ofFn, List.length_ofFn] at moved
            exact le_trans moved (add_le_add low (le_refl _))
    _ = 𝔼 x ~ .pi fun i => Pr.lottery (cells.measurable i),
          chance β [] (top :: List.ofFn fun i => value (x i)) := cells.prob_eq_avg rejected
    _ ≤ β := avg_chance_le hβ htop small stillFair nofun nofun
    _ = α + m / top / 2 ^ halvings := by simp only [β, ε, div_eq_mul_inv]; algebra

end RiskProof
