import Formal.Learning.Paired

/-!
# Paired bounds

Here `K` counts the rivals of one hypothesis, so the class has up to `K + 1` members. The notation
is that of `Formal.Main` and `Formal.Main.Intervals`.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z} {ι : Type w}
  {ℓ : ι → Z → ℝ} {wrong : ι → Z → Prop} {H : List ι} {K : Nat} {δ : ℝ}

/-- An exact upper limit on a coin's bias, and the wealth of a gambler who bets against `d`. -/
theorem paired_def {G k : Nat} (α u : ℝ) (stakes : Fin G → ℝ) (d : Fin m → ℝ) :
    (IsUpperLimit α k m u ↔ 1 ≤ u ∨ 0 ≤ u ∧ atMost k m u ≤ α) ∧
    wealth stakes d u = mean fun g => (∏ i, (1 - stakes g * d i)) / (1 - stakes g * u) ^ m :=
  ⟨.rfl, rfl⟩

/-- The **paired bound**. A given best hypothesis passes the sign test against every rival, and each
rival's excess risk is at most `u · max 0 (2 v - 1)`, where `u` limits how often the two differ and
`v` how often the rival is then the wrong one. -/
theorem paired_excess (iid : IID Pr S P) (measurable : ∀ h ∈ H, MeasurableSet (wrong h)) {best : ι}
    (mem : best ∈ H) (optimal : ∀ h ∈ H, P (wrong best) ≤ P (wrong h)) (hK : 0 < K)
    (hHK : H.length ≤ K + 1) (hδ : 0 < δ) : Pr.AtLeast (1 - δ) fun ω => ∀ g ∈ H, g ≠ best →
      let b := countOnly (wrong g) (wrong best) (S · ω)
      let n := b + countOnly (wrong best) (wrong g) (S · ω)
      δ / (2 * K) < atMost b n (1 / 2) ∧
      ∀ u v w, IsUpperLimit (δ / (2 * K)) n m u → IsUpperLimit (δ / (2 * K)) b n v → 0 ≤ w →
        2 * v - 1 ≤ w → P (wrong g) - P (wrong best) ≤ u * w :=
  atLeast_paired iid mem hK hHK hδ measurable optimal

/-- The **paired bound by betting**, for any loss in `[0, 1]` and any fixed stakes. Any fixed member
of the class can stand for `best`. -/
theorem betting_excess (iid : IID Pr S P) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) {best : ι}
    (mem : best ∈ H) (hK : 0 < K) (hHK : H.length ≤ K + 1) (hδ : 0 < δ) {G : Nat}
    {stakes : Fin G → ℝ} (hG : 0 < G) (valid : ∀ g, 0 ≤ stakes g ∧ stakes g < 1) :
    Pr.AtLeast (1 - δ) fun ω => ∀ g ∈ H, g ≠ best → ∀ u,
      K / δ ≤ wealth stakes (fun i => ℓ g (S i ω) - ℓ best (S i ω)) u →
        risk ℓ P g - risk ℓ P best < u :=
  atLeast_betting iid mem hK hHK hδ unit hG valid

end RiskProof.Main
