import Formal.Certificate.Requirements.Sound

/-!
# Limits on a quantile

A limit on a quantile is picked after looking, among finitely many values. That needs no correction.
Of the values that would be wrong limits, one is nearest to the quantile, and it is not random. Its
statistic is below those of all the others, so evidence for any of them is evidence for it too. Only
its test has to be right (`Design.atLeast_of_chain`).
-/

namespace RiskProof

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Z]

section Chain

variable {m shares : Nat} {d : Design} {P : Probability ℝ Z} {weight : Fin m → Z → Nat}
  {level : Decimal} {evidence : Evidence}

/-- If the sample does not reject the mean of `f`, a bound from any greater statistic is above it. -/
theorem Design.Plausible.expect_le_of_le {s : Fin m → Z} {f g : Z → ℝ}
    (good : d.Plausible P weight s shares f) (affordable : d.Affordable ℝ shares level)
    (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) (greater : ∀ z, f z ≤ g z)
    (reported : d.Reports weight s evidence (.mean g)) (supported : d.supports level evidence) :
    expect P f ≤ evidence.bound.toReal := by
  cases evidence <;> try contradiction
  rename_i digest limit
  refine Std.not_lt.1 fun (low : (limit.bound.toReal : ℝ) < _) => ?_
  have valid := (of_valid ℝ affordable.1).2.2
  have below := lt_of_lt_of_le low (hf.expect_mem P).2
  have confirmed : d.confirms level digest limit := (Bool.and_eq_true _ _ ▸ supported).2
  have room : (limit.bound.toReal : ℝ) ≤ 1 - margin.toReal := by
    simp only [confirms, Bool.or_eq_true, Bool.and_eq_true, ble_iff ℝ, toReal_add,
      toReal_ofNat] at confirmed
    algebra [(confirmed.resolve_left (Std.not_le.2 below)).1]
  have raised := Sampling.Plausible.anti good valid (le_trans (exp_nonneg _) affordable.2)
    (le_of_lt low) room below (fun i => hg.upper (s i)) fun i => excess_mono below (greater (s i))
  exact Std.not_le.2 (raised.lt affordable.2 (fun _ => ⟨hg.lower _, hg.upper _⟩) valid reported
    confirmed below) (le_refl _)

omit [MeasurableSpace Z] in
/-- If any two statistics are ordered, then of finitely many that are `wrong`, one is least. -/
private theorem exists_least {f : Nat → Z → ℝ}
    (chain : ∀ k l, (∀ z, f k z ≤ f l z) ∨ ∀ z, f l z ≤ f k z) (wrong : Nat → Prop) (n : Nat) :
    ∃ edge, ∀ k < n, wrong k → wrong edge ∧ ∀ z, f edge z ≤ f k z := by
  induction n with
  | zero => exact ⟨0, nofun⟩
  | succ n ih =>
    obtain ⟨edge, least⟩ := ih
    by_cases stays : wrong n → wrong edge ∧ ∀ z, f edge z ≤ f n z
    · exact ⟨edge, Nat.forall_lt_succ_right.2 ⟨least, stays⟩⟩
    have ⟨last, lower⟩ := Classical.not_imp.1 stays
    refine ⟨n, Nat.forall_lt_succ_right.2 ⟨fun k hk own => ?_, fun _ => ⟨last, fun _ => le_refl _⟩⟩⟩
    have ⟨before, below⟩ := least k hk own
    have under := (chain edge n).resolve_left fun above => lower ⟨before, above⟩
    exact ⟨last, fun z => le_trans (under z) (below z)⟩

/-- Finitely many ordered statistics take one share of `δ` between them. If one has a `wrong` mean,
then every supported bound on it is at least some wrong mean. -/
theorem Design.atLeast_of_chain [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {S : Fin m → Ω → Z}
    {f : Nat → Z → ℝ} (hS : d.sampling.Draws Pr S weight P) (valid : d.valid) (pos : 0 < shares)
    (unit : ∀ k, MeasurableIn 0 1 (f k))
    (chain : ∀ k l, (∀ z, f k z ≤ f l z) ∨ ∀ z, f l z ≤ f k z) (wrong : ℝ → Prop) (top : Nat) :
    Pr.AtLeast (1 - d.delta.toReal / shares) fun ω => ∀ k ≤ top, wrong (expect P (f k)) →
      ∀ evidence, d.Reports weight (S · ω) evidence (.mean (f k)) →
        d.supports (d.level shares) evidence → ∃ μ, wrong μ ∧ μ ≤ evidence.bound.toReal := by
  obtain ⟨edge, least⟩ := exists_least chain (fun k => wrong (expect P (f k))) (top + 1)
  refine (d.atLeast_spares (q := .mean (f edge)) hS valid pos (unit edge)).mono
    fun ω spared k listed own evidence reported supported => ?_
  have ⟨nearest, below⟩ := least k (Nat.lt_succ_of_le listed) own
  exact ⟨_, nearest, Plausible.expect_le_of_le spared (affordable_level valid pos (Nat.le_refl _))
    (unit edge) (unit k) below reported supported⟩

end Chain

namespace Requirements

/-- `tail k z` can be the share of the results on the unit `z` that are at least `k`. -/
def IsTail (tail : Nat → Z → ℝ) : Prop :=
  (∀ k, MeasurableIn 0 1 (tail k)) ∧ ∀ k l, k ≤ l → ∀ z, tail l z ≤ tail k z

/-- Any two shares of a tail are ordered. -/
theorem IsTail.chain {tail : Nat → Z → ℝ} (h : IsTail tail) (k l : Nat) :
    (∀ z, tail k z ≤ tail l z) ∨ ∀ z, tail l z ≤ tail k z :=
  (Nat.le_total l k).imp (h.2 l k) (h.2 k l)

/-- What the checker asks of the limits on a quantile. -/
theorem cuts_of_check {c : Certificate} {w : Witness} {x : Candidate} {j : Nat}
    (accepted : check c w) (mem : x ∈ c.candidates) (hj : j < c.count) (_ : j < x.rows.length) :
    let r := c.requirements[j]
    let d := c.design r
    (∀ cut ∈ x.rows[j].upperCut, r.isMet cut.evidence ∧ d.supports (d.level c.tried) cut.evidence) ∧
      ∀ cut ∈ x.rows[j].lowerCut,
        r.isMissed cut.evidence ∧ d.supports (d.level (c.tried * c.count)) cut.evidence := by
  have checked := (Bool.and_eq_true _ _ ▸ ((of_check accepted mem).2.1 ⟨j, hj⟩).2).2
  simpa only [Plan.checkCuts, Bool.and_eq_true, Option.all_eq_true, Option.mem_def,
    Fin.getElem_fin] using checked

namespace Plan

variable [MeasurableSpace Ω] {Pr : Probability ℝ Ω} (p : Plan) {study : Nat → Study ℝ Z ι}
  {S : ∀ j, Fin (study j).size → Ω → Z} {H : List ι} {tail : ι → Nat → Z → ℝ} {j : Nat}
  (draws : p.Draws study Pr S H) (few : H.length ≤ p.tried) (hj : j < p.count)
  (tails : ∀ h ∈ H, IsTail (tail h)) (top : Nat)
include draws few tails

/-- The upper limits on the quantile of one requirement hold together. -/
theorem atLeast_upperCut :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ x ∈ c.candidates, ∀ h ∈ H, ∀ _ : j < x.rows.length, ∀ cut ∈ x.rows[j].upperCut,
        cut.value ≤ top → (p.design p.requirements[j]).Reports (study j).weight (S j · ω)
          cut.evidence (.mean (tail h (cut.value + 1))) →
        expect (study j).law (tail h (cut.value + 1)) ≤ p.requirements[j].target := by
  refine p.atLeast_of_valid fun valid => ?_
  have ⟨tried, _, each⟩ := of_valid valid
  have ⟨design, target⟩ := each ⟨j, hj⟩
  refine (atLeast_forall_mem tried few fun h mem =>
    (p.design p.requirements[j]).atLeast_of_chain (draws j hj).1 design tried (tails h mem).1
      (tails h mem).chain (p.requirements[j].target < ·) (top + 1)).mono ?_
  rintro ω good c _ accepted rfl x listed h mem row cut given small reported
  have ⟨met, supported⟩ := (cuts_of_check accepted listed hj row).1 cut given
  refine Std.not_lt.1 fun wrong => ?_
  have ⟨μ, high, bounded⟩ := good h mem _ (Nat.succ_le_succ small) wrong _ reported supported
  exact Std.not_le.2 high (le_trans bounded (Requirement.bound_le_target target met))

/-- So do the lower limits, on another event. -/
theorem atLeast_lowerCut :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ x ∈ c.candidates, ∀ h ∈ H, ∀ _ : j < x.rows.length, ∀ cut ∈ x.rows[j].lowerCut,
        cut.value ≤ top → (p.design p.requirements[j]).Reports (study j).weight (S j · ω)
          cut.evidence (.mean fun z => 1 - tail h cut.value z) →
        p.requirements[j].target < expect (study j).law (tail h cut.value) := by
  refine p.atLeast_of_valid fun valid => ?_
  have ⟨tried, count, each⟩ := of_valid valid
  have ⟨design, target⟩ := each ⟨j, hj⟩
  have both := Nat.mul_pos tried count
  have mirrored {a b : ℝ} (le : a ≤ b) : 1 - b ≤ 1 - a := by algebra [le]
  refine (atLeast_forall_mem both (Nat.le_trans few (Nat.le_mul_of_pos_right _ count)) fun h mem =>
    (p.design p.requirements[j]).atLeast_of_chain (f := fun k z => 1 - tail h k z) (draws j hj).1
      design both (fun k => ((tails h mem).1 k).one_sub)
      (fun k l => ((tails h mem).chain l k).imp (mirrored <| · ·) (mirrored <| · ·))
      (1 - p.requirements[j].target ≤ ·) top).mono ?_
  rintro ω good c _ accepted rfl x listed h mem row cut given small reported
  have ⟨missed, supported⟩ := (cuts_of_check accepted listed hj row).2 cut given
  refine Std.not_le.1 fun wrong => ?_
  have rest := expect_one_sub (study j).law ((tails h mem).1 cut.value).bounded
  have ⟨μ, high, bounded⟩ := good h mem _ small (rest ▸ mirrored wrong) _ reported supported
  algebra [high, bounded, Requirement.target_lt_bound (ℝ := ℝ) (r := c.requirements[j]) target missed]

end Plan

end Requirements

end RiskProof
