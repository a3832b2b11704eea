import Formal.Concentration.Duel.Bets
import Formal.Concentration.Stakes

/-!
# The test of a ratio

A unit has a part `a` and a whole `b`, with `0 ≤ a ≤ b ≤ 1`, and the quantity of interest is
`ρ = E a / E b`. Precision is such a ratio, and so is the risk per example of clusters whose sizes
have a cap.

The entry `a - ρ b` has mean zero and is at most `1 - ρ`, and `a - u b` falls as `u` rises. So both
tests of a mean carry over: the duel (`Independent.atLeast_lt_ratioPValue`), and a constant stake on
every prefix (`Independent.atLeast_forall_ratioWealth_lt`). Each is the test of a mean on the values
`a + u (1 - b)`, in which what the unit lacks of a whole is filled in with `u`.

The units need not have one law, and nothing is divided, so `E b` may be zero.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {m : Nat} {x : List (ℝ × ℝ)} {s u v α γ ρ : ℝ}

/-- Gaffke's p-value, from the units `(a, b)`, for the hypothesis that `E a / E b` is at least `u`.
The unit `(1, 1)` stands for what the sample may have missed. -/
noncomputable def ratioPValue (x : List (ℝ × ℝ)) (u : ℝ) : ℝ :=
  duel ((1 - u) :: x.map fun unit => unit.1 - u * unit.2)

/-- It is the p-value of a mean, on the values `a + u (1 - b)`. -/
theorem ratioPValue_eq_pValue :
    ratioPValue x u = pValue (x.map fun unit => unit.1 + u * (1 - unit.2)) u := by
  rw [ratioPValue, pValue, List.map_cons, List.map_map]
  exact congrArg (fun entries => duel (_ :: entries)) <| List.map_congr_left fun _ _ => by
    rw [Function.comp_apply]; algebra

/-- The p-value falls as `u` rises. -/
theorem ratioPValue_anti (whole : ∀ unit ∈ x, 0 ≤ unit.2) (h : u ≤ v) :
    ratioPValue x v ≤ ratioPValue x u := by
  have whole : ∀ unit ∈ (1, 1) :: x, (0 : ℝ) ≤ unit.2 := List.forall_mem_cons.2 ⟨by algebra, whole⟩
  have falls (unit) (mem : unit ∈ (1, 1) :: x) : unit.1 - v * unit.2 ≤ unit.1 - u * unit.2 :=
    sub_le_sub (le_refl _) (mul_le_mul_of_nonneg_right h (whole unit mem))
  simpa only [ratioPValue, List.map_cons, mul_one] using duel_map_le falls

/-- If each unit is either empty or whole, the test is that of a mean on the whole ones. -/
theorem ratioPValue_of_binary (binary : ∀ unit ∈ x, unit.1 = 0 ∧ unit.2 = 0 ∨ unit.2 = 1) :
    ratioPValue x u = pValue ((x.filter fun unit => ¬unit.2 ≤ 0).map (·.1)) u := by
  suffices beside : ∀ S, duel (S ++ x.map fun unit => unit.1 - u * unit.2) =
      duel (S ++ ((x.filter fun unit => ¬unit.2 ≤ 0).map (·.1)).map (· - u)) from
    beside [1 - u]
  induction x with
  | nil => exact fun _ => rfl
  | cons unit x ih =>
    intro S
    have ⟨first, rest⟩ := List.forall_mem_cons.1 binary
    obtain empty | whole := first
    · rw [List.map_cons, duel_perm List.perm_middle,
        show unit.1 - u * unit.2 = 0 by algebra [empty], duel_zero_cons,
        List.filter_cons_of_neg (by simp only [decide_eq_true_eq]; algebra [empty])]
      exact ih rest S
    · rw [List.filter_cons_of_pos (by simp only [decide_eq_true_eq]; algebra [whole])]
      simpa only [List.map_cons, whole, mul_one, List.append_assoc, List.singleton_append] using
        ih rest (S ++ [unit.1 - u])

/-! ### Bets -/

/-- The wealth from the stakes `s i` on the units `(a i, b i)` having a ratio below `u`. -/
def ratioWealth (stakes a b : Fin m → ℝ) (u : ℝ) : ℝ :=
  stakedWealth stakes (fun i => a i + u * (1 - b i)) u

/-- If the part is the whole times a value, the whole scales the stake on that value. -/
theorem ratioWealth_mul (stakes b y : Fin m → ℝ) (u : ℝ) :
    ratioWealth stakes (fun i => b i * y i) b u = stakedWealth (fun i => stakes i * b i) y u :=
  congrArg prod <| funext fun i => by simp only [payoff, div_eq_mul_inv]; algebra

/-- A filled unit is at most one. -/
private theorem filled_le_one {a b : ℝ} (part : a ≤ b) (whole : b ≤ 1) (hu : u ≤ 1) :
    a + u * (1 - b) ≤ 1 := by
  algebra [part, mul_le_mul_of_nonneg_right hu (sub_nonneg_iff.2 whole)]

/-- The wealth rises with `u`. -/
theorem ratioWealth_mono {stakes a b : Fin m → ℝ} (hs : ∀ i, 0 ≤ stakes i ∧ stakes i < 1)
    (units : ∀ i, a i ≤ b i ∧ b i ≤ 1) (huv : u ≤ v) (hv : v < 1) :
    ratioWealth stakes a b u ≤ ratioWealth stakes a b v := by
  have hu := lt_of_le_of_lt huv hv
  have factor (i : Fin m) {t : ℝ} (ht : t < 1) : payoff (stakes i) t (a i + t * (1 - b i)) =
      1 - stakes i * b i + stakes i * (b i - a i) / (1 - t) := by
    rw [payoff]; algebra [ne_of_gt (sub_pos_iff.2 ht)]
  refine prod_le_prod (fun i => le_of_lt <| payoff_pos (hs i) hu <|
    filled_le_one (units i).1 (units i).2 (le_of_lt hu)) fun i => ?_
  rw [factor i hu, factor i hv]
  exact add_le_right _ <| div_le_div_of_le_left (mul_nonneg (hs i).1 (sub_nonneg_iff.2 (units i).1))
    (sub_pos_iff.2 hv) (sub_le_sub (le_refl 1) huv)

/-- The p-value is at most one over the wealth of any constant stake, even one picked after
looking. -/
theorem ratioPValue_le_of_ratioWealth {a b : Fin m → ℝ} {level : ℝ} (hs : 0 < s ∧ s < 1)
    (units : ∀ i, a i ≤ b i ∧ b i ≤ 1) (hu : u < 1)
    (rich : exp level ≤ ratioWealth (fun _ => s) a b u) :
    ratioPValue (.ofFn fun i => (a i, b i)) u ≤ exp (-level) := by
  let y (i : Fin m) := a i + u * (1 - b i)
  have small (i : Fin m) : y i ≤ 1 := filled_le_one (units i).1 (units i).2 (le_of_lt hu)
  have room := sub_pos_iff.2 hu
  have safe : SafeBet (s / (1 - u)) u :=
    ⟨div_pos hs.1 room, by rw [div_mul_cancel (ne_of_gt room)]; exact hs.2⟩
  have wealth : ratioWealth (fun _ => s) a b u = exp (-cost (s / (1 - u)) u (.ofFn y)) := by
    rw [cost, List.map_ofFn, sum_ofFn, ← sum_neg, exp_sum]
    refine congrArg prod <| funext fun i => ?_
    rw [← exp_log (payoff_pos ⟨le_of_lt hs.1, hs.2⟩ hu (small i)), Function.comp_apply, payoff]
    exact congrArg exp (by algebra)
  calc ratioPValue (.ofFn fun i => (a i, b i)) u
      = pValue (.ofFn y) u := by rw [ratioPValue_eq_pValue, List.map_ofFn]; rfl
    _ ≤ exp (cost (s / (1 - u)) u (.ofFn y)) :=
        pValue_le_exp_cost safe hu (List.forall_mem_ofFn small)
    _ ≤ exp (-level) := exp_le_exp.2 (by algebra [exp_le_exp.1 (wealth ▸ rich)])

/-! ### The tests are valid -/

variable {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}

/-- Measurable functions with `0 ≤ a ≤ b ≤ 1`. -/
structure PartOf (a b : Z → ℝ) : Prop where
  /-- The part lies in `[0, 1]`. -/
  part : MeasurableIn 0 1 a
  /-- So does the whole. -/
  whole : MeasurableIn 0 1 b
  /-- The part is at most the whole. -/
  le : ∀ z, a z ≤ b z

namespace PartOf

variable {a b : Z → ℝ}

/-- A whole times a value in `[0, 1]` is a part of it. -/
theorem mul {f : Z → ℝ} (hb : MeasurableIn 0 1 b) (hf : MeasurableIn 0 1 f) :
    PartOf (fun z => b z * f z) b :=
  have le (z : Z) : b z * f z ≤ b z := by
    algebra [mul_le_mul_of_nonneg_left (hf.upper z) (hb.lower z)]
  ⟨⟨hb.measurable.mul hf.measurable, fun z => mul_nonneg (hb.lower z) (hf.lower z),
    fun z => le_trans (le z) (hb.upper z)⟩, hb, le⟩

/-- The rest of the whole is a part too, so an upper limit on its ratio gives a lower limit. -/
theorem compl (h : PartOf a b) : PartOf (fun z => b z - a z) b :=
  ⟨⟨h.whole.measurable.sub h.part.measurable, fun z => sub_nonneg_iff.2 (h.le z),
    fun z => by algebra [h.whole.upper z, h.part.lower z]⟩, h.whole,
    fun z => by algebra [h.part.lower z]⟩

/-- The same holds of a random unit. -/
theorem comp {X : Ω → Z} (h : PartOf a b) (hX : Measurable X) :
    PartOf (fun ω => a (X ω)) fun ω => b (X ω) :=
  ⟨h.part.comp hX, h.whole.comp hX, fun _ => h.le _⟩

/-- Filled in with a value from `[0, 1]`, the unit lies in `[0, 1]`. -/
theorem filled (h : PartOf a b) (hu₀ : 0 ≤ u) (hu₁ : u ≤ 1) :
    MeasurableIn 0 1 fun z => a z + u * (1 - b z) :=
  ⟨h.part.measurable.add ((Measurable.const u).mul h.whole.one_sub.measurable),
    fun z => add_nonneg (h.part.lower z) (mul_nonneg hu₀ (h.whole.one_sub.lower z)),
    fun z => filled_le_one (h.le z) (h.whole.upper z) hu₁⟩

/-- Filled in with a value `u` up to its ratio, the unit has a mean of at least `u`. -/
theorem le_expect_filled {P : Probability ℝ Z} (h : PartOf a b)
    (ratio : ρ * expect P b ≤ expect P a) (hu : u ≤ ρ) :
    u ≤ expect P fun z => a z + u * (1 - b z) := by
  have lack := h.whole.one_sub.bounded
  calc u ≤ expect P a + u * (1 - expect P b) := by
        algebra [ratio, mul_le_mul_of_nonneg_right hu (h.whole.expect_mem P).1]
    _ = expect P fun z => a z + u * (1 - b z) := by
        rw [expect_add P h.part.bounded (.mul (.const u) lack), expect_const_mul P u lack,
          expect_one_sub P h.whole.bounded]

end PartOf

/-- Each unit of an IID sample has the ratio of their common law. -/
theorem IID.ratio_le {P : Probability ℝ Z} {S : Fin m → Ω → Z} {a b : Z → ℝ} (hS : IID Pr S P)
    (ha : BoundedMeasurable a) (hb : BoundedMeasurable b) (pos : 0 < expect P b) (i : Fin m) :
    expect P a / expect P b * expect Pr (fun ω => b (S i ω)) ≤ expect Pr fun ω => a (S i ω) := by
  rw [hS.expect_comp i ha, hS.expect_comp i hb, div_mul_cancel (ne_of_gt pos)]
  exact le_refl _

variable {S : Fin m → Ω → Z} {a b : Fin m → Z → ℝ} (hS : Independent Pr S)
  (units : ∀ i, PartOf (a i) (b i))
  (ratio : ∀ i, ρ * expect Pr (fun ω => b i (S i ω)) ≤ expect Pr fun ω => a i (S i ω))
include hS units ratio

/-- **The test of a ratio is valid.** If every unit's ratio is at least `ρ`, then with probability
`1 - α`, no `u` up to `ρ` has a p-value as small as `α`. As for a mean, `u` keeps a margin `γ`. -/
theorem Independent.atLeast_lt_ratioPValue (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ ρ → u ≤ 1 - γ →
      α < ratioPValue (.ofFn fun i => (a i (S i ω), b i (S i ω))) u := by
  obtain ⟨ν, below, room, highest⟩ := exists_min ρ (1 - γ)
  have hν : ν < 1 := by algebra [room, hγ]
  have entry (i : Fin m) : MeasurableIn (-1) (1 - ν) fun z => a i z - ν * b i z :=
    have ⟨part, whole, le⟩ := units i
    ⟨part.measurable.sub ((Measurable.const ν).mul whole.measurable),
      fun z => by algebra [part.lower z, whole.upper z,
        mul_le_mul_of_nonneg_right (le_of_lt hν) (whole.lower z)],
      fun z => by algebra [filled_le_one (le z) (whole.upper z) (le_of_lt hν)]⟩
  have independent := hS.comp fun i => (entry i).measurable
  have fair (i : Fin m) : 0 ≤ expect Pr fun ω => a i (S i ω) - ν * b i (S i ω) := by
    have ⟨part, whole, _⟩ := (units i).comp (hS.measurable i)
    rw [expect_sub Pr part.bounded (.mul (.const ν) whole.bounded),
      expect_const_mul Pr ν whole.bounded]
    algebra [ratio i, mul_le_mul_of_nonneg_right below (whole.expect_mem Pr).1]
  have rare := independent.prob_duel_le (sub_pos_iff.2 hν)
    (fun i => (entry i).comp (hS.measurable i)) fair hα
  refine .of_compl (measurableSet_duel_le independent.measurable (1 - ν) α) rare
    fun ω large u low small => ?_
  calc α < ratioPValue (.ofFn fun i => (a i (S i ω), b i (S i ω))) ν := by
        rwa [ratioPValue, List.map_ofFn, ← Std.not_le]
    _ ≤ ratioPValue (.ofFn fun i => (a i (S i ω), b i (S i ω))) u :=
        ratioPValue_anti (List.forall_mem_ofFn fun i => (units i).whole.lower _)
          (highest u low small)

/-- A **confidence sequence for a ratio**: with probability `1 - α`, the wealth from a constant
stake on the first `t` units stays below `1 / α`, for every `t` and every `u` up to `ρ`. -/
theorem Independent.atLeast_forall_ratioWealth_lt (hρ : 0 ≤ ρ) (hs : 0 ≤ s ∧ s < 1) (hα : 0 ≤ α)
    (hγ : 0 < γ ∧ γ ≤ 1) : Pr.AtLeast (1 - α) fun ω => ∀ t u, u ≤ ρ → u ≤ 1 - γ →
      α * ratioWealth (fun i => if i.val < t then s else 0) (fun i => a i (S i ω))
        (fun i => b i (S i ω)) u < 1 := by
  obtain ⟨ν, below, room, highest⟩ := exists_min ρ (1 - γ)
  have hν : ν < 1 := by algebra [room, hγ]
  have filled (i : Fin m) := (units i).filled (highest 0 hρ (sub_nonneg_iff.2 hγ.2)) (le_of_lt hν)
  have fair (i : Fin m) := ((units i).comp (hS.measurable i)).le_expect_filled (ratio i) below
  have poor := (hS.comp fun i => (filled i).measurable).atLeast_forall_stakedWealth_lt
    (fun i => (filled i).comp (hS.measurable i)) hs fair hα hγ.1
  refine poor.mono fun ω poor t u low small => lt_of_le_of_lt ?_ (poor t ν (le_refl ν) room)
  exact mul_le_mul_of_nonneg_left (ratioWealth_mono (fun _ => by algebra [hs])
    (fun i => ⟨(units i).le _, (units i).whole.upper _⟩) (highest u low small) hν) hα

end RiskProof
