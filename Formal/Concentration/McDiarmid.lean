import Formal.Concentration.Hoeffding
import Formal.Probability.Likely
import Formal.Probability.Product

/-!
# McDiarmid's inequality

A function of independent variables that no one of them can move far stays near its expectation.
Average out one variable at a time. Each time, Hoeffding's lemma bounds the price.

## References

* C. McDiarmid, *On the method of bounded differences*, 1989, Lemma 1.2.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat} {c : Fin m → ℝ}
  {f : (Fin m → Z) → ℝ}

/-- Changing the coordinate `i` alone moves `f` by at most `c i`. -/
def BoundedDifferences (c : Fin m → ℝ) (f : (Fin m → Z) → ℝ) : Prop :=
  ∀ i x y, (∀ j, j ≠ i → x j = y j) → f x - f y ≤ c i

/-- The negative of a function has the same differences. -/
theorem BoundedDifferences.neg (h : BoundedDifferences c f) :
    BoundedDifferences c fun x => -1 * f x :=
  fun i x y same => by algebra [h i y x fun j hj => (same j hj).symm]

variable [MeasurableSpace Ω] [MeasurableSpace Z]

/-- **Hoeffding's lemma** for a variable whose values differ by at most `c`. -/
theorem expect_exp_le_of_sub_le (P : Probability ℝ Z) {g : Z → ℝ} (hg : Measurable g) {c : ℝ}
    (spread : ∀ a b, g a - g b ≤ c) (t : ℝ) :
    expect P (fun a => exp (t * g a)) ≤ exp (t * expect P g + t ^ 2 * c ^ 2 / 8) := by
  obtain ⟨z⟩ := P.nonempty
  obtain pos | rfl := Std.le_iff_lt_or_eq.1 (show 0 ≤ c by algebra [spread z z])
  case inr =>
    obtain ⟨b, rfl⟩ : ∃ b, g = fun _ => b :=
      ⟨g z, funext fun a => by algebra [spread a z, spread z a]⟩
    simp only [expect_const, exp_le_exp]
    algebra
  obtain ⟨low, range⟩ : ∃ low, MeasurableIn low (low + c) g := by
    have above (b : Z) : ∀ y, (∃ a, g a = y) → y ≤ g b + c := fun _ ⟨a, ha⟩ => by
      algebra [spread a b, ha]
    exact ⟨sSup (∃ a, g a = ·) - c, hg, fun b => by algebra [sSup_le ⟨_, z, rfl⟩ (above b)],
      fun b => by algebra [le_sSup ⟨_, above b⟩ ⟨b, rfl⟩]⟩
  obtain ⟨u, unit, rfl⟩ : ∃ u, MeasurableIn 0 1 u ∧ g = fun a => c * u a + low :=
    ⟨_, range.normalize (by algebra [pos]), funext fun _ => by algebra [ne_of_gt pos]⟩
  calc expect P (fun a => exp (t * (c * u a + low)))
      = exp (t * low) * expect P fun a => exp (t * c * u a) := by
        rw [← expect_const_mul P _ (.exp (.mul (.const _) unit.bounded))]
        exact expect_congr P fun _ => by rw [← exp_add]; congr 1; algebra
    _ ≤ exp (t * low) * exp (expect P u * (t * c) + (t * c) ^ 2 / 8) :=
      mul_le_mul_of_nonneg_left (expect_exp_le unit _) (exp_nonneg _)
    _ = _ := by rw [← exp_add, expect_affine P _ _ unit.bounded]; congr 1; algebra

open ProbabilityMeasure in
/-- The moment generating function of a function with bounded differences. -/
theorem BoundedDifferences.expect_exp_le (h : BoundedDifferences c f) (hf : BoundedMeasurable f)
    (P : Fin m → ProbabilityMeasure ℝ Z) (t : ℝ) :
    expect (pi P).prob (fun x => exp (t * f x)) ≤
      exp (t * expect (pi P).prob f + t ^ 2 * (∑ i, c i ^ 2) / 8) := by
  induction m with
  | zero => simp only [expect_pi_zero, sum, exp_le_exp]; algebra
  | succ m ih =>
    let Rest := pi fun i : Fin m => P i.succ
    let given (a : Z) := expect Rest.prob fun x => f (vecCons a x)
    let price := t ^ 2 * (∑ (i : Fin m), c i.succ ^ 2) / 8
    have split := hf.comp .vecCons
    have hgiven : BoundedMeasurable given := Rest.expect_slice split
    have others (a : Z) : BoundedDifferences (fun i : Fin m => c i.succ) fun x => f (vecCons a x) :=
      fun i x y same => h i.succ _ _ <| Fin.cases (fun _ => rfl) fun j hj => same j (by grind)
    have first (a b : Z) : given a - given b ≤ c 0 := by
      rw [← expect_sub _ (split.slice a) (split.slice b), ← expect_const Rest.prob (c 0)]
      exact expect_mono _ ((split.slice a).sub (split.slice b)) (.const _) fun x =>
        h 0 _ _ <| Fin.cases (absurd rfl) fun _ _ => rfl
    calc expect (pi P).prob (fun x => exp (t * f x))
        = expect (P 0).prob fun a => expect Rest.prob fun x => exp (t * f (vecCons a x)) :=
          expect_pi_succ P (.exp (.mul (.const t) hf))
      _ ≤ expect (P 0).prob fun a => exp price * exp (t * given a) :=
          expect_mono _ (Rest.expect_slice (.exp (.mul (.const t) split)))
            (.mul (.const _) (.exp (.mul (.const t) hgiven))) fun a => by
              rw [← exp_add, add_comm]
              exact ih (others a) (split.slice a) _
      _ ≤ exp price * exp (t * expect (P 0).prob given + t ^ 2 * c 0 ^ 2 / 8) := by
          rw [expect_const_mul _ _ (.exp (.mul (.const t) hgiven))]
          exact mul_le_mul_of_nonneg_left (expect_exp_le_of_sub_le _ hgiven.measurable first t)
            (exp_nonneg _)
      _ = _ := by rw [← exp_add, expect_pi_succ P hf, sum]; congr 1; algebra

variable {Pr : Probability ℝ Ω} {X : Fin m → Ω → Z} (additive : Pr.CountablyAdditive)
  (hX : Independent Pr X) (hf : BoundedMeasurable f)
include additive hX hf

/-- **McDiarmid's inequality**. -/
theorem BoundedDifferences.prob_le (h : BoundedDifferences c f) {t : ℝ} (ht : 0 ≤ t)
    (pos : 0 < ∑ i, c i ^ 2) :
    Pr (fun ω => t ≤ f (X · ω) - expect Pr fun ω => f (X · ω)) ≤
      exp (-2 * t ^ 2 / ∑ i, c i ^ 2) := by
  let laws (i : Fin m) := ProbabilityMeasure.map ⟨Pr, additive⟩ (hX.measurable i)
  have transfer {g : (Fin m → Z) → ℝ} (hg : BoundedMeasurable g) :=
    expect_eq_expect_pi (P := laws) additive hX.measurable hX.prob_forall hg
  have variable' := hf.comp (.pi hX.measurable)
  obtain ⟨rate, nonneg, best⟩ : ∃ rate, 0 ≤ rate ∧ rate = 4 * t / ∑ i, c i ^ 2 :=
    ⟨_, div_nonneg (by algebra [ht]) pos, rfl⟩
  generalize hμ : expect Pr (fun ω => f (X · ω)) = μ
  rw [← mul_le_mul_iff_left (exp_pos (rate * (μ + t))), ← exp_add]
  calc exp (rate * (μ + t)) * Pr (fun ω => t ≤ f (X · ω) - μ)
      ≤ expect Pr fun ω => exp (rate * f (X · ω)) :=
        mul_prob_le_expect Pr (.exp (.mul (.const _) variable'))
          (.le (.const t) (variable'.measurable.sub (.const μ))) (fun _ => exp_nonneg _)
          fun ω far => exp_le_exp.2 (mul_le_mul_of_nonneg_left (by algebra [far]) nonneg)
    _ ≤ exp (rate * μ + rate ^ 2 * (∑ i, c i ^ 2) / 8) := by
        rw [transfer (.exp (.mul (.const _) hf)), ← hμ, transfer hf]
        exact h.expect_exp_le hf laws rate
    _ = _ := by congr 1; algebra [best, ne_of_gt pos]

/-- A function that each of `m` variables moves by at most `1 / m` concentrates as a mean does. -/
theorem BoundedDifferences.atLeast_le (h : BoundedDifferences (fun _ => (1 / m : ℝ)) f)
    (hm : 0 < m) {δ : ℝ} (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω =>
      f (X · ω) ≤ expect Pr (fun ω => f (X · ω)) + sqrt (log (1 / δ) / (2 * m)) := by
  have m_pos : (0 : ℝ) < m := natCast_pos hm
  have squares : (∑ (_ : Fin m), (1 / m : ℝ) ^ 2) = 1 / m := by
    rw [sum_const]; algebra [ne_of_gt m_pos]
  have radicand : 0 ≤ log (1 / δ) / (2 * m) :=
    div_nonneg (le_of_lt (log_pos ((lt_div_iff hδ₀).2 (by algebra [hδ₁])))) (by algebra [m_pos])
  have rare := h.prob_le additive hX hf (sqrt_nonneg (log (1 / δ) / (2 * m)))
    (squares.symm ▸ div_pos (by algebra) m_pos)
  rw [squares, sq_sqrt radicand, show -2 * (log (1 / δ) / (2 * m)) / (1 / m) = log δ by
    algebra [log_one_div hδ₀, ne_of_gt m_pos], exp_log hδ₀] at rare
  exact .of_compl (.le (.const _) ((hf.measurable.comp (.pi hX.measurable)).sub (.const _))) rare
    fun _ near => by algebra [near]

end RiskProof
