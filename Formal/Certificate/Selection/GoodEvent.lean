import Formal.Learning.Risk
import Formal.Certificate.Evidence
import Formal.Certificate.Selection.Data

/-!
# The statistics of a plan

A plan tests each candidate's loss and its success. If it is paired, it also tests each rival's
difference from the best candidate. The best is unknown but not random, so only `K - 1` differences
need a share of `δ`. If the list may be picked after looking, any candidate could be the best on it.
-/

namespace RiskProof.Selection.Plan

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} {m : Nat} (p : Plan)

/-- The members of `H` that could be the best of those listed. -/
noncomputable def anchors (R : ι → ℝ) : List ι → List ι
  | [] => []
  | h :: rest => bif p.complete then [(h :: rest).minOn R (List.cons_ne_nil h rest)] else h :: rest

/-- Each candidate's loss and its success. -/
def intervals (ℓ : ι → Z → ℝ) (H : List ι) : Family ℝ Z :=
  ⟨p.intervalShares, H.map ℓ ++ H.map fun h z => 1 - ℓ h z⟩

open Classical in
/-- Each other candidate's difference from a possible best. -/
noncomputable def pairs (ℓ : ι → Z → ℝ) (R : ι → ℝ) (H : List ι) : Family ℝ Z :=
  ⟨p.pairShares,
    (p.anchors R H).flatMap fun best => (H.erase best).map fun g => difference (ℓ g) (ℓ best)⟩

variable [MeasurableSpace Ω] [MeasurableSpace Z]

/-- The good event of the plan's statistics. -/
def Good (P : Probability ℝ Z) (weight : Fin m → Z → Nat) (s : Fin m → Z) (ℓ : ι → Z → ℝ)
    (H : List ι) : Prop :=
  p.toDesign.Good P weight s
    (p.intervals ℓ H :: bif p.paired then [p.pairs ℓ (risk ℓ P) H] else [])

variable {p} {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin m → Ω → Z} {s : Fin m → Z}
  {ℓ : ι → Z → ℝ} {H : List ι} {g best : ι} {weight : Fin m → Z → Nat}

/-- On it, every candidate's loss is plausible. -/
theorem Good.loss (good : p.Good P weight s ℓ H) (hg : g ∈ H) :
    p.Plausible P weight s p.intervalShares (ℓ g) :=
  good _ (.head _) _ (List.mem_append_left _ (List.mem_map_of_mem hg))

/-- So is its success. -/
theorem Good.success (good : p.Good P weight s ℓ H) (hg : g ∈ H) :
    p.Plausible P weight s p.intervalShares fun z => 1 - ℓ g z :=
  good _ (.head _) _ (List.mem_append_right _ (List.mem_map_of_mem hg))

open Classical in
/-- So is its difference from a possible best. -/
theorem Good.lead (good : p.Good P weight s ℓ H) (paired : p.paired)
    (anchor : best ∈ p.anchors (risk ℓ P) H) (hg : g ∈ H) (other : g ≠ best) :
    p.Plausible P weight s p.pairShares (difference (ℓ g) (ℓ best)) :=
  good (p.pairs ℓ (risk ℓ P) H) (by simp [paired]) _
    (List.mem_flatMap_of_mem anchor (List.mem_map_of_mem ((List.mem_erase_of_ne other).2 hg)))

/-- The anchors are members of `H`, and there are no more than the plan pays for. -/
theorem anchors_spec (R : ι → ℝ) (hHK : H.length ≤ p.tried) :
    p.anchors R H ⊆ H ∧ (p.anchors R H).length ≤ p.anchorCount := by
  cases H with
  | nil => simp [anchors]
  | cons h rest =>
    unfold anchors anchorCount
    cases p.complete
    · exact ⟨List.Subset.refl _, hHK⟩
    · exact ⟨fun g hg => List.mem_singleton.1 hg ▸ List.minOn_mem, Nat.le_refl 1⟩

open Classical in
/-- The differences take at most half of their shares. -/
theorem length_pairs {β : Type v} (f : ι → ι → β) (R : ι → ℝ) (hHK : H.length ≤ p.tried) :
    2 * ((p.anchors R H).flatMap fun best => (H.erase best).map (f best)).length ≤
      p.pairShares := by
  have ⟨subset, few⟩ := anchors_spec (p := p) R hHK
  refine Nat.mul_le_mul_left 2 (Nat.le_trans ?_ (Nat.mul_le_mul few (Nat.sub_le_sub_right hHK 1)))
  rw [List.length_flatMap,
    List.map_congr_left (g := fun _ => H.length - 1) fun best hbest => by
      rw [List.length_map, List.length_erase_of_mem (subset hbest)]]
  simp [List.map_const']

/-- A valid plan has shares for its intervals, and for its pairs if it is paired. -/
theorem shares_pos (valid : p.valid) : 0 < p.intervalShares ∧ (p.paired → 0 < p.pairShares) := by
  have ⟨hK, several⟩ : 0 < p.tried ∧ (p.paired → 1 < p.tried) := by grind [Plan.valid]
  exact ⟨Nat.mul_pos (by cases p.paired <;> decide) hK, fun paired =>
    Nat.mul_pos (by decide) (Nat.mul_pos (by grind [anchorCount]) (by grind))⟩

/-- If `k` times a number of statistics fit in the shares, they take a part `1 / k` of them. -/
theorem part_le_one {k n shares : Nat} (pos : 0 < shares) (h : k * n ≤ shares) :
    (k * (n / shares) : ℝ) ≤ 1 :=
  mul_div (x := (k : ℝ)) ▸ div_le_one (natCast_pos pos) (natCast_mul (α := ℝ) k n ▸ natCast_le.2 h)

/-- The good event has probability at least `1 - δ`. -/
theorem atLeast_good (hS : p.sampling.Draws Pr S weight P) (valid : p.valid)
    (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hHK : H.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => p.Good P weight (S · ω) ℓ H := by
  have design : p.toDesign.valid := by grind [Plan.valid]
  have intervals : 0 < p.intervalShares ∧ ∀ f ∈ (p.intervals ℓ H).statistics, MeasurableIn 0 1 f :=
    ⟨(shares_pos valid).1, List.forall_mem_append.2
      ⟨List.forall_mem_map.2 hℓ, List.forall_mem_map.2 fun h hh => (hℓ h hh).one_sub⟩⟩
  have ends : (p.intervals ℓ H).statistics.length = H.length + H.length := by simp [Plan.intervals]
  unfold Good
  cases paired : p.paired
  · have all := part_le_one (ℝ := ℝ) (k := 1) (n := (p.intervals ℓ H).statistics.length) intervals.1
      (by simp only [ends, intervalShares, paired, cond_false]; omega)
    rw [natCast_one, one_mul] at all
    exact Design.atLeast_good hS design (List.forall_mem_singleton.2 intervals)
      (le_trans (le_of_eq (add_zero _)) all)
  have pairs : 0 < p.pairShares ∧ ∀ f ∈ (p.pairs ℓ (risk ℓ P) H).statistics, MeasurableIn 0 1 f :=
    ⟨(shares_pos valid).2 paired,
      List.forall_mem_flatMap.2 fun best hbest => List.forall_mem_map.2 fun g hg =>
        (hℓ g (open Classical in List.mem_of_mem_erase hg)).difference
          (hℓ best ((anchors_spec _ hHK).1 hbest))⟩
  have first := part_le_one (ℝ := ℝ) (k := 2) (n := (p.intervals ℓ H).statistics.length) intervals.1
    (by simp only [ends, intervalShares, paired, cond_true]; omega)
  have second := part_le_one (ℝ := ℝ) (n := (p.pairs ℓ (risk ℓ P) H).statistics.length) pairs.1
    (length_pairs _ (risk ℓ P) hHK)
  rw [← ofNat_eq_natCast 2] at first second
  refine Design.atLeast_good hS design
    (List.forall_mem_cons.2 ⟨intervals, List.forall_mem_singleton.2 pairs⟩) ?_
  show (_ / p.intervalShares + (_ / p.pairShares + 0) : ℝ) ≤ 1
  algebra [first, second]

end RiskProof.Selection.Plan
