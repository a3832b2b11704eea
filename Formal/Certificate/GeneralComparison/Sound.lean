import Formal.Certificate.Criterion
import Formal.Certificate.GeneralComparison.Data

/-!
# Soundness of comparisons by any criterion

As in `Formal.Certificate.Comparison.Sound`, `listed i` is the rival that the `i`-th candidate
stands for.
-/

namespace RiskProof.GeneralComparison

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} {m : Nat}

/-- The certificate's evidence is of some rivals, and is true of the sample `s`. -/
def Certificate.Counts (c : Certificate) (ℓ : Criterion ℝ Z ι) (baseline : ι) (rivals : List ι)
    (weight : Fin m → Z → Nat) (s : Fin m → Z) (listed : Nat → ι) : Prop :=
  ∀ i (_ : i < c.candidates.length), listed i ∈ rivals ∧
    let gain := ℓ.difference baseline (listed i)
    c.Reports weight s c.candidates[i].gain gain ∧
      c.Reports weight s c.candidates[i].loss gain.mirror

/-- Every gain in the true risk `R` lies in its interval. -/
def Certificate.Claims (c : Certificate) (R : ι → ℝ) (baseline : ι) (listed : Nat → ι) : Prop :=
  ∀ i (_ : i < c.candidates.length),
    c.candidates[i].lower.toReal - 1 ≤ R baseline - R (listed i) ∧
      R baseline - R (listed i) ≤ c.candidates[i].upper.toReal - 1

/-- The good event: of each rival's difference from the baseline, and its opposite. -/
def Good [MeasurableSpace Z] (p : Comparison.Plan) (P : Probability ℝ Z) (weight : Fin m → Z → Nat)
    (s : Fin m → Z) (ℓ : Criterion ℝ Z ι) (baseline : ι) (rivals : List ι) : Prop :=
  ∀ q ∈ Quantity.ends (rivals.map fun g => ℓ.difference baseline g),
    p.Spares P weight s p.shares q

/-- What checking a certificate establishes. For every law, baseline and fewer than `c.tried` rivals
under a proper criterion, the plan's good event has probability at least `1 - δ`. On it, if the
certificate's evidence is true of the sample, so are its claims. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {weight : Fin m → Z → Nat} {ℓ : Criterion ℝ Z ι} {baseline : ι} {rivals : List ι},
    c.sampling.Draws Pr S weight P → ℓ.Proper P (baseline :: rivals) →
    rivals.length < c.tried →
    let good (s : Fin m → Z) := Good c.toPlan P weight s ℓ baseline rivals
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => good (S · ω)) ∧ ∀ s, good s → ∀ listed,
      c.Counts ℓ baseline rivals weight s listed → c.Claims (ℓ.risk P) baseline listed

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check {c : Certificate} {w : Witness} (accepted : check c w) :
    Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P m S weight ℓ baseline rivals hS hℓ few
  simp only [check, checkHeader, checkCandidate, Bool.and_eq_true, List.all_eq_true, ble_iff ℝ,
    toReal_add, toReal_mul, toReal_ofNat] at accepted
  obtain ⟨⟨⟨valid, -⟩, level⟩, each⟩ := accepted
  have proper (g : ι) (mem : g ∈ rivals) := hℓ.difference baseline (.head _) g (.tail _ mem)
  refine ⟨Design.atLeast_spares_each hS valid (of_decide_eq_true (Bool.and_eq_true _ _ ▸ level).1)
    (Quantity.proper_ends (List.forall_mem_map.2 proper))
    (by simp only [Quantity.length_ends, List.length_map, Comparison.Plan.shares]; omega), ?_⟩
  intro s good listed counts i hi
  have ⟨mem, reported⟩ := counts i hi
  have ⟨claimed, supported⟩ := each _ (List.getElem_mem hi)
  have inside := Design.value_mem_of_ends good (Design.affordable_of_affords valid level)
    (List.mem_map_of_mem mem) (proper _ mem) reported supported
  algebra [inside, claimed, hℓ.value baseline (.head _) _ (.tail _ mem)]

end RiskProof.GeneralComparison
