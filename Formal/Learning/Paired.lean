import Formal.Concentration.Counting
import Formal.Concentration.Betting
import Formal.Learning.Risk

/-!
# Paired bounds on the excess risk

Similar hypotheses err on the same examples, so their difference is known better than either risk.
For errors that are events, `P A - P B = s (2 π - 1)`, where `s` is the probability that exactly one
of them occurs and `π` is the probability that it is then `A`. Both have exact binomial limits.
For other losses, the bound is by betting.

The best hypothesis is not random, so only its `K - 1` pairs need a share of `δ`. The price is that
the results speak of *one* best hypothesis, and of no other pair.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} {m K N : Nat} {α δ : ℝ}

/-- `u` is an upper confidence limit, at level `α`, for the bias of a coin that gave `k` heads in
`n` tosses. -/
def IsUpperLimit (α : ℝ) (k n : Nat) (u : ℝ) : Prop := 1 ≤ u ∨ 0 ≤ u ∧ atMost k n u ≤ α

/-- An upper limit holds unless the count is in the far tail. -/
theorem IsUpperLimit.le {k n : Nat} {p u : ℝ} (h : IsUpperLimit α k n u)
    (plausible : α < atMost k n p) (hp : p ≤ 1) : p ≤ u :=
  h.elim (le_trans hp) fun h => le_of_lt (lt_of_atMost_le plausible hp (Nat.le_refl k) h.1 h.2)

/-- How many examples of the sample lie in `A` and not in `B`. -/
noncomputable def countOnly (A B : Z → Prop) (s : Fin m → Z) : Nat := count (fun z => A z ∧ ¬B z) s

variable [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z}
  {S : Fin m → Ω → Z} {A B : Z → Prop} {H : List ι}

/-- What it says of a difference `Δ` in risk that, of `m` examples, the first hypothesis alone got
`b` wrong and the second alone `c`. -/
structure PairedLimits (α : ℝ) (m b c : Nat) (Δ : ℝ) : Prop where
  /-- The sign test. -/
  neg : atMost b (b + c) (1 / 2) ≤ α → Δ < 0
  /-- The product of the limits `u` on `s` and `v` on `π`. -/
  le : ∀ u v w, IsUpperLimit α (b + c) m u → IsUpperLimit α b (b + c) v → 0 ≤ w → 2 * v - 1 ≤ w →
    Δ ≤ u * w

/-- The paired limits of one pair hold with probability `1 - 2 α`. -/
theorem IID.atLeast_pairedLimits (hS : IID Pr S P) (hA : MeasurableSet A) (hB : MeasurableSet B)
    (hα : 0 ≤ α) : Pr.AtLeast (1 - (α + α)) fun ω =>
      PairedLimits α m (countOnly A B (S · ω)) (countOnly B A (S · ω)) (P A - P B) := by
  have onlyA := hA.and hB.not
  have onlyB := hB.and hA.not
  have disjoint (z : Z) (h : A z ∧ ¬B z) : ¬(B z ∧ ¬A z) := fun h' => h.2 h'.1
  have differ := onlyA.or onlyB
  obtain ⟨π, hπ, hπ₀, hπ₁, degenerate⟩ : ∃ π, P (fun z => A z ∧ ¬B z) =
      P (fun z => A z ∧ ¬B z ∨ B z ∧ ¬A z) * π ∧ 0 ≤ π ∧ π ≤ 1 ∧
      (π < 1 / 2 → 0 < P fun z => A z ∧ ¬B z ∨ B z ∧ ¬A z) := by
    have total := P.union onlyA onlyB disjoint
    have hb := P.nonneg onlyA
    have hc := P.nonneg onlyB
    generalize P (fun z => A z ∧ ¬B z ∨ B z ∧ ¬A z) = s, P (fun z => A z ∧ ¬B z) = b at *
    clear differ onlyA onlyB
    by_cases pos : 0 < s
    · exact ⟨b / s, by grind only, div_nonneg hb pos, (div_le_iff pos).2 (by grind only), fun _ =>
        pos⟩
    · obtain ⟨rfl, rfl⟩ : s = 0 ∧ b = 0 := by grind only
      exact ⟨1 / 2, (zero_mul _).symm, by grind only, by grind only, by grind only⟩
  have difference : P A - P B = P (fun z => A z ∧ ¬B z ∨ B z ∧ ¬A z) * (2 * π - 1) := by
    have total := P.union onlyA onlyB disjoint
    rw [P.split hA hB, P.split hB hA, P.congr fun z => and_comm (a := B z) (b := A z)]
    grind only
  refine ((hS.atLeast_lt_atMost differ hα).and
    (hS.atLeast_lt_atMost_given differ onlyA (fun _ => .inl) hπ hπ₀ hπ₁ hα)).mono
      fun ω ⟨often, fair⟩ => ?_
  rw [count_or disjoint] at often fair
  rw [difference]
  refine ⟨fun lopsided => ?_, fun u v w hu hv hw hvw => ?_⟩
  · have small := lt_of_atMost_le fair hπ₁ (Nat.le_refl _) (by grind only) lopsided
    simpa only [mul_zero] using
      (mul_lt_mul_iff_left (a := 2 * π - 1) (b := 0) (degenerate small)).2 (by grind only)
  · have := hv.le fair hπ₁
    exact le_trans (mul_le_mul_of_nonneg_left (by grind only) (P.nonneg differ))
      (mul_le_mul_of_nonneg_right (hu.le often (P.le_one differ)) hw)

/-- The difference of two losses in `[0, 1]`. -/
theorem MeasurableIn.sub {f g : Z → ℝ} (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) :
    MeasurableIn (-1) 1 fun z => f z - g z :=
  ⟨hf.measurable.sub hg.measurable, fun z => by grind only [hf.lower z, hg.upper z],
    fun z => by grind only [hf.upper z, hg.lower z]⟩

/-- The betting bound of one pair holds with probability `1 - α`. -/
theorem IID.atLeast_sub_lt_of_le_wealth (hS : IID Pr S P) {f g : Z → ℝ} (hf : MeasurableIn 0 1 f)
    (hg : MeasurableIn 0 1 g) {G : Nat} {stakes : Fin G → ℝ} (hG : 0 < G)
    (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) (hα : 0 < α) : Pr.AtLeast (1 - α) fun ω =>
      ∀ u, 1 / α ≤ wealth stakes (fun i => f (S i ω) - g (S i ω)) u →
        expect P f - expect P g < u := by
  have linear : expect P (fun z => f z - g z) = expect P f - expect P g := by
    rw [expect_congr P (g := fun z => -1 * g z + f z) (by grind),
      expect_mul_add P _ hg.bounded hf.bounded]
    grind
  exact linear ▸ hS.atLeast_lt_of_le_wealth (hf.sub hg) hG valid hα

/-- The union bound over the pairs that one hypothesis forms with the others. -/
theorem atLeast_forall_ne {claim : ι → Ω → Prop} {best : ι} (mem : best ∈ H)
    (hHK : H.length ≤ K + 1)
    (hα : 0 ≤ α) (h : ∀ g ∈ H, Pr.AtLeast (1 - α) (claim g)) :
    Pr.AtLeast (1 - K * α) fun ω => ∀ g ∈ H, g ≠ best → claim g ω := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
  exact (Probability.AtLeast.forall_mem (l := before ++ after) (by grind) hα
    fun g hg => h g (by grind)).mono fun ω all g hg ne => all g (by grind)

variable (hS : IID Pr S P) {best : ι} (mem : best ∈ H) (hK : 0 < K) (hHK : H.length ≤ K + 1)
  (hδ : 0 < δ)
include hS mem hK hHK hδ

/-- The **paired bound** for a best hypothesis with at most `K` rivals. No sign test rules it out,
and every rival's excess risk is at most the product of its limits. -/
theorem atLeast_paired {wrong : ι → Z → Prop} (measurable : ∀ h ∈ H, MeasurableSet (wrong h))
    (optimal : ∀ h ∈ H, P (wrong best) ≤ P (wrong h)) :
    Pr.AtLeast (1 - δ) fun ω => ∀ g ∈ H, g ≠ best →
      let b := countOnly (wrong g) (wrong best) (S · ω)
      let n := b + countOnly (wrong best) (wrong g) (S · ω)
      δ / (2 * K) < atMost b n (1 / 2) ∧
      ∀ u v w, IsUpperLimit (δ / (2 * K)) n m u → IsUpperLimit (δ / (2 * K)) b n v → 0 ≤ w →
        2 * v - 1 ≤ w → P (wrong g) - P (wrong best) ≤ u * w := by
  have K_pos : (0 : ℝ) < K := natCast_pos hK
  have hα : 0 < δ / (2 * K) := div_pos hδ (by grind only)
  refine ((atLeast_forall_ne mem hHK (by grind only) fun g hg => hS.atLeast_pairedLimits
    (measurable g hg) (measurable best mem) (le_of_lt hα)).of_le (le_of_eq (by grind only))).mono
      fun ω limits g hg ne => ⟨Std.not_le.1 fun lopsided => ?_, (limits g hg ne).le⟩
  grind only [(limits g hg ne).neg lopsided, optimal g hg]

/-- The **paired bound by betting**, for any loss in `[0, 1]`. -/
theorem atLeast_betting {ℓ : ι → Z → ℝ} (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) {G : Nat}
    {stakes : Fin G → ℝ} (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) :
    Pr.AtLeast (1 - δ) fun ω => ∀ g ∈ H, g ≠ best → ∀ u,
      K / δ ≤ wealth stakes (fun i => ℓ g (S i ω) - ℓ best (S i ω)) u →
        risk ℓ P g - risk ℓ P best < u := by
  have K_pos : (0 : ℝ) < K := natCast_pos hK
  have hα : 0 < δ / K := div_pos hδ K_pos
  rw [show K / δ = 1 / (δ / K) by rw [div_div_right, one_mul]]
  exact (atLeast_forall_ne mem hHK (le_of_lt hα) fun g hg => hS.atLeast_sub_lt_of_le_wealth
    (hℓ g hg) (hℓ best mem) hG valid hα).of_le (le_of_eq (by grind only))

end RiskProof
