import Formal.Certificate.Selection.Sound

/-!
# Several selections under one `δ`

A result by groups has a certificate for the mean over the groups, and one for the winner in each
group. Each has a sample of its own, and the samples may overlap. If their `δ`s add up to at most
`δ`, all hold together with probability `1 - δ`. This is the case of `Statement.joint` in which all
are selections among the same candidates.
-/

namespace RiskProof.Selection

open Decimal

universe u v w

/-- For every choice of a sample and a law for each certificate, one event of probability at least
`1 - δ` is the good event of all their plans, and every certificate holds on it. -/
def JointGuarantee (delta : Decimal) (all : List Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Fin all.length → Probability ℝ Z}
    {m : Fin all.length → Nat} {S : ∀ k, Fin (m k) → Ω → Z} {weight : ∀ k, Fin (m k) → Z → Nat}
    {ℓ : ι → Z → ℝ} {H : List ι}, (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) →
    (∀ k : Fin all.length,
      all[k].sampling.Draws Pr (S k) (weight k) (P k) ∧ H.length ≤ all[k].tried) →
    let good (k : Fin all.length) (s : Fin (m k) → Z) := all[k].toPlan.Good (P k) (weight k) s ℓ H
    Pr.AtLeast (1 - delta.toReal) (fun ω => ∀ k, good k (S k · ω)) ∧
      ∀ k s, good k s → all[k].HoldsOn ℓ (P k) H (weight k) s

/-- The theorem that `riskproof verify` applies to a result by groups. -/
theorem jointGuarantee_of_check {c : Certificate} {w : Witness} {delta : Decimal}
    {groups : List (Certificate × Witness)} (accepted : check c w)
    (each : groups.all fun group => check group.1 group.2)
    (budget : Decimal.sum ((c :: groups.map (·.1)).map (·.delta)) ≤? delta) :
    JointGuarantee.{u, v, w} delta (c :: groups.map (·.1)) := by
  intro ℝ _ Ω Z ι _ _ Pr
  have sound : ∀ c' ∈ c :: groups.map (·.1), (c'.statement : Statement ℝ Z ι).Sound Pr :=
    List.forall_mem_cons.2 ⟨sound_of_check accepted,
      List.forall_mem_map.2 fun group mem => sound_of_check (List.all_eq_true.1 each group mem)⟩
  generalize c :: groups.map (·.1) = all at sound budget
  intro P m S weight ℓ H hℓ draws
  rw [ble_iff ℝ, toReal_sum, List.map_map, sum_map_eq_sum] at budget
  exact Statement.joint (all := fun k : Fin all.length => all[k].statement)
    (fun k => sound all[k] (all.getElem_mem _)) budget (draws · |>.1) (fun _ => hℓ) (draws · |>.2)

end RiskProof.Selection
