import Formal.Probability.Independence
import Formal.Probability.Likely

/-!
# A confidence bound by betting

A gambler stakes a fraction `c` of their wealth on each `D i ∈ [-1, 1]` being low, at odds that are
fair if its expectation is `u`. Great wealth is unlikely at fair odds, so it shows that the
expectation is below `u`. The less the `D i` vary, the sooner it does.

## References

* I. Waudby-Smith, A. Ramdas, *Estimating means of bounded random variables by betting*, 2024.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {m G : Nat} {stakes : Fin G → ℝ} {c x : ℝ}

/-- The final wealth, from one unit shared equally between the `stakes`. -/
def wealth (stakes : Fin G → ℝ) (d : Fin m → ℝ) (u : ℝ) : ℝ :=
  mean fun g => (∏ i, (1 - stakes g * d i)) / (1 - stakes g * u) ^ m

/-- A stake below one cannot be lost in full. -/
theorem one_sub_mul_pos (hc : 0 ≤ c ∧ c < 1) (hx : x ≤ 1) : 0 < 1 - c * x := by
  grind only [mul_le_mul_of_nonneg_left hx hc.1]

/-- Better odds give more wealth. -/
theorem wealth_mono (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) {d : Fin m → ℝ}
    (hd : ∀ i, d i ≤ 1) {u v : ℝ} (huv : u ≤ v) (hv : v ≤ 1) :
    wealth stakes d u ≤ wealth stakes d v := by
  refine mean_le_mean hG fun g => div_le_div_of_le_left
    (prod_nonneg fun i => le_of_lt (one_sub_mul_pos (valid g) (hd i)))
    (pow_pos (one_sub_mul_pos (valid g) hv) m) ?_
  exact pow_le_pow_left (le_of_lt (one_sub_mul_pos (valid g) hv))
    (sub_le_sub (le_refl 1) (mul_le_mul_of_nonneg_left huv (valid g).1)) m

/-- The gambler is never in debt. -/
theorem wealth_nonneg (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) {d : Fin m → ℝ}
    (hd : ∀ i, d i ≤ 1) {u : ℝ} (hu : u ≤ 1) : 0 ≤ wealth stakes d u :=
  mean_nonneg hG fun g => div_nonneg
    (prod_nonneg fun i => le_of_lt (one_sub_mul_pos (valid g) (hd i)))
    (pow_pos (one_sub_mul_pos (valid g) hu) m)

variable {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω}
  {P : Probability ℝ Z} {S : Fin m → Ω → Z} {D : Z → ℝ} {α : ℝ}

private theorem bounded_round (hD : BoundedMeasurable D) (c : ℝ) :
    BoundedMeasurable fun z => 1 - c * D z := by
  simpa only [sub_eq_add_neg, neg_mul] using (BoundedMeasurable.const 1).add (.mul (.const (-c)) hD)

private theorem bounded_rounds (hS : IID Pr S P) (hD : BoundedMeasurable D) (c : ℝ) :
    BoundedMeasurable fun ω => ∏ i, (1 - c * D (S i ω)) :=
  .prod fun i => (bounded_round hD c).comp (hS.measurable i)

/-- At fair odds the expected wealth is the one unit that was staked. -/
theorem IID.expect_wealth (hS : IID Pr S P) (hD : MeasurableIn (-1) 1 D) (hG : 0 < G)
    (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) :
    expect Pr (fun ω => wealth stakes (fun i => D (S i ω)) (expect P D)) = 1 := by
  have fair (g : Fin G) : expect Pr (fun ω =>
      (∏ i, (1 - stakes g * D (S i ω))) / (1 - stakes g * expect P D) ^ m) = 1 := by
    rw [expect_div_const Pr _ (bounded_rounds hS hD.bounded _),
      hS.expect_prod_eq_pow (bounded_round hD.bounded _),
      expect_one_sub P (.mul (.const _) hD.bounded), expect_const_mul P _ hD.bounded,
      div_eq_mul_inv]
    exact mul_inv_cancel (ne_of_gt (pow_pos (one_sub_mul_pos (valid g) (hD.expect_mem P).2) m))
  simp only [wealth, expect_mean Pr fun _ => (bounded_rounds hS hD.bounded _).div_const _, fair,
    mean_const hG]

/-- With probability `1 - α`, every `u` at which the wealth reaches `1 / α` is above the
expectation. -/
theorem IID.atLeast_lt_of_le_wealth (hS : IID Pr S P) (hD : MeasurableIn (-1) 1 D) (hG : 0 < G)
    (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) (hα : 0 < α) :
    Pr.AtLeast (1 - α) fun ω => ∀ u,
      1 / α ≤ wealth stakes (fun i => D (S i ω)) u → expect P D < u := by
  have top := (hD.expect_mem P).2
  let W (ω : Ω) := wealth stakes (fun i => D (S i ω)) (expect P D)
  have bounded : BoundedMeasurable W :=
    .div_const (.sum fun _ => (bounded_rounds hS hD.bounded _).div_const _) _
  have rich : MeasurableSet fun ω => 1 / α ≤ W ω := .le (.const _) bounded.measurable
  have markov := mul_prob_le_expect Pr bounded rich
    (fun _ => wealth_nonneg hG valid (fun _ => hD.upper _) top) fun _ => id
  rw [hS.expect_wealth hD hG valid, div_mul, div_le_iff hα, one_mul, one_mul] at markov
  exact .of_compl rich markov fun ω poor u large => Std.not_le.1 fun low =>
    poor (le_trans large (wealth_mono hG valid (fun _ => hD.upper _) low top))

/-- The betting bound of one pair holds with probability `1 - α`. -/
theorem IID.atLeast_sub_lt_of_le_wealth (hS : IID Pr S P) {f g : Z → ℝ} (hf : MeasurableIn 0 1 f)
    (hg : MeasurableIn 0 1 g) (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) (hα : 0 < α) :
    Pr.AtLeast (1 - α) fun ω => ∀ u,
      1 / α ≤ wealth stakes (fun i => f (S i ω) - g (S i ω)) u → expect P f - expect P g < u :=
  expect_sub P hf.bounded hg.bounded ▸ hS.atLeast_lt_of_le_wealth (hf.sub hg) hG valid hα

end RiskProof
