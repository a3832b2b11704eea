import Formal.Certificate.Joint
import Formal.Certificate.Selection.Limits

/-!
# Soundness of the checker

A plan fixes one good event before any data is seen. It has probability at least `1 - δ`
(`Plan.atLeast_good`), and on it every accepted certificate with the sample's digests is true
(`holdsOn_of_check`).

The weaker form "with probability `1 - δ`, if the digests are these then the claims hold" would
say nothing, since any one table of digests is improbable.
-/

namespace RiskProof.Selection

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {c : Certificate} {w : Witness} {ι : Type u} {Z : Type v}
  [MeasurableSpace Z] {ℓ : ι → Z → ℝ} {P : Probability ℝ Z} {H : List ι} {listed : Nat → ι}
  {m : Nat} {weight : Fin m → Z → Nat} {s : Fin m → Z}

/-! ### On the good event -/

section GoodEvent

variable {i : Nat}

variable (a : Accepted c w) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (good : c.Good P weight s ℓ H)
  (counts : c.Counts ℓ H weight s listed)
include a hℓ good counts

/-- Every risk lies between its limits. -/
theorem risk_mem (hi : i < c.candidates.length) :
    1 - c.candidates[i].success.bound.toReal ≤ risk ℓ P (listed i) ∧
      risk ℓ P (listed i) ≤ c.candidates[i].risk.bound.toReal := by
  have confirmed := a.limits i hi
  simp only [checkLimits, Bool.and_eq_true] at confirmed
  have mem := counts.mem i hi
  have affordable := Design.affordable_of_affords (ℝ := ℝ) a.design a.level
  exact ⟨(good.success mem).le_expect affordable (hℓ _ mem) (counts.losses i hi) confirmed.1.2,
    (good.loss mem).expect_le affordable (hℓ _ mem) (counts.losses i hi) confirmed.1.1⟩

/-- An anchor's lead over the selected candidate is below its limit, unless that is one. -/
theorem lead_lt (paired : c.paired) (hi : i < c.candidates.length)
    (anchor : listed i ∈ c.anchors (risk ℓ P) H) (other : listed c.selected ≠ listed i) :
    let lead := risk ℓ P (listed c.selected) - risk ℓ P (listed i)
    let limit : ℝ := c.candidates[i].lead.bound.toReal
    1 + lead ≤ 2 * limit ∧ (limit < 1 → 1 + lead < 2 * limit) := by
  have confirmed := a.limits i hi
  simp only [checkLimits, paired, Bool.and_eq_true, Bool.not_true, Bool.false_or] at confirmed
  have hf := hℓ _ (counts.mem _ a.listed)
  have hg := hℓ _ (counts.mem i hi)
  have below := (good.lead paired anchor (counts.mem _ a.listed) other).expect_lt
    (Design.affordable_of_affords a.design (a.pairLevel paired))
    (hf.difference hg) (counts.versus i hi) confirmed.2
  simp only [risk, ← expect_difference hf hg]
  algebra [below, ((hf.difference hg).expect_mem P).2]

end GoodEvent

/-- **Soundness**: on the good event, an accepted certificate is true. -/
theorem holdsOn_of_check (accepted : check c w) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (good : c.Good P weight s ℓ H) : c.HoldsOn ℓ P H weight s := by
  intro listed counts
  have a := accepted_of_check accepted
  have hold : c.LimitsHold (risk ℓ P) H listed :=
    ⟨counts.mem, counts.complete, fun _ => risk_mem a hℓ good counts,
      fun paired _ => lead_lt a hℓ good counts paired⟩
  exact claims_of_limits hold a.toFollows fun digest stated g hg described =>
    (good.success hg).le_expect (Design.affordable_of_affords a.design a.level) (hℓ g hg)
      described (a.unlisted digest stated).1

/-! ### The guarantee -/

/-- What checking a certificate establishes. For every law, and every class of at most `c.tried`
hypotheses with losses in `[0, 1]`, the plan's good event has probability at least `1 - δ`, and the
certificate holds on it. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ} {H : List ι},
    c.sampling.Draws Pr S weight P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
    let good (s : Fin m → Z) := c.toPlan.Good P weight s ℓ H
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧
      ∀ s, good s → c.HoldsOn ℓ P H weight s

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ H hS hℓ hHK
  exact ⟨Plan.atLeast_good hS (accepted_of_check accepted).valid hℓ hHK,
    fun _ => holdsOn_of_check accepted hℓ⟩

/-- What the certificate says, in the form that every kind shares. -/
def Certificate.statement (c : Certificate) : Statement ℝ Z ι where
  toDesign := c.toDesign
  tried := c.tried
  Good ℓ P H weight s := c.toPlan.Good P weight s ℓ H
  HoldsOn ℓ P H weight s := c.HoldsOn ℓ P H weight s

/-- An accepted certificate may share a `δ` with others. -/
theorem sound_of_check {Ω : Type w} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}
    (accepted : check c w) : (c.statement : Statement ℝ Z ι).Sound Pr :=
  guarantee_of_check accepted

end RiskProof.Selection
