import Formal.Concentration.Betting
import Formal.Concentration.Discordant
import Formal.Learning.Risk

/-!
# Paired bounds on the excess risk

Similar hypotheses err on the same examples, so their difference is known better than either risk.
`atLeast_paired` bounds it by exact binomial limits, for errors that are events, and
`atLeast_betting` by betting, for any loss in `[0, 1]`.

The best hypothesis is not random, so only its `K - 1` pairs need a share of `δ`. The price is that
the results speak of *one* best hypothesis, and of no other pair.
-/

namespace RiskProof

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} {m K : Nat} {δ : ℝ}
  [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z}
  {S : Fin m → Ω → Z} {H : List ι} (hS : IID Pr S P) {best : ι} (mem : best ∈ H) (hK : 0 < K)
  (hHK : H.length ≤ K + 1) (hδ : 0 < δ)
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
  have hα : 0 < δ / (2 * K) := div_pos hδ (by algebra [K_pos])
  have all := Probability.AtLeast.forall_mem_ne mem hHK (by algebra [hα]) fun g hg =>
    hS.atLeast_pairedLimits (measurable g hg) (measurable best mem) (le_of_lt hα)
  refine (all.of_le (le_of_eq (by algebra [ne_of_gt K_pos]))).mono fun ω limits g hg ne =>
    ⟨Std.not_le.1 fun lopsided => ?_, (limits g hg ne).le⟩
  algebra [(limits g hg ne).neg lopsided, optimal g hg]

/-- The **paired bound by betting**, for any loss in `[0, 1]`. -/
theorem atLeast_betting {ℓ : ι → Z → ℝ} (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) {G : Nat}
    {stakes : Fin G → ℝ} (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) :
    Pr.AtLeast (1 - δ) fun ω => ∀ g ∈ H, g ≠ best → ∀ u,
      K / δ ≤ wealth stakes (fun i => ℓ g (S i ω) - ℓ best (S i ω)) u →
        risk ℓ P g - risk ℓ P best < u := by
  have hα : 0 < δ / K := div_pos hδ (natCast_pos hK)
  have all := Probability.AtLeast.forall_mem_ne mem hHK (le_of_lt hα) fun g hg =>
    hS.atLeast_sub_lt_of_le_wealth (hℓ g hg) (hℓ best mem) hG valid hα
  rwa [mul_comm, div_mul_natCast hK, div_div_right, one_mul] at all

end RiskProof
