import Formal.Learning.Deviation
import Formal.Learning.SelectorLemmas
import Formal.Certificate.HoeffdingChecker

/-!
# Soundness of the Hoeffding checker

The numbers `m`, `K` and `δ` fix one good event before any data is seen: the sample is
`radius m K δ`-representative. It has probability at least `1 - δ` (`le_prob_representative`), and
on it every accepted certificate with the sample's counts is true (`holdsOn_of_check`).

The weaker form "with probability `1 - δ`, if the counts are these then the claims hold" would say
nothing, since any one table of counts is improbable.
-/

namespace RiskProof.Hoeffding

open Decimal

universe u v w

variable {ℝ : Type} [RealField ℝ] {c : Certificate} {w : Witness} {x : Candidate}

attribute [local simp] toReal_add toReal_mul toReal_natCast toReal_ofNat

/-! ### What each test says about real numbers -/

/-- The error rate that a count stands for. -/
def rate (c : Certificate) (errors : Nat) : ℝ := errors / c.examples

theorem of_checkParameters (h : checkParameters c) :
    0 < c.examples ∧ 0 < c.tried ∧ (0 : ℝ) < c.delta.toReal ∧ (c.delta.toReal : ℝ) < 1 := by
  simp [checkParameters, ← Bool.not_eq_true, ble_iff ℝ, Std.not_le] at h
  grind

theorem radius_le_of_checkRadius (parameters : checkParameters c) (h : checkRadius c w) :
    radius c.examples c.tried (c.delta.toReal : ℝ) ≤ w.radius.toReal := by
  obtain ⟨hm, hK, hδ₀, hδ₁⟩ := of_checkParameters (ℝ := ℝ) parameters
  rw [checkRadius, ble_iff ℝ, toReal_mul (y := c.delta)] at h
  rw [radius_le_iff hm hK hδ₀ hδ₁ (toReal_nonneg _), pow_two]
  simpa using le_trans h (mul_le_mul_of_nonneg_right (toReal_expDown_le ..) (le_of_lt hδ₀))

variable (hm : 0 < c.examples)
include hm

theorem rate_le_rate {j k : Nat} : (rate c j : ℝ) ≤ rate c k ↔ j ≤ k := by
  rw [rate, rate, div_le_div_iff_right (natCast_pos hm), natCast_le]

/-- The checker compares counts, which is comparing rates after multiplying by `m`. -/
theorem rate_add_le_iff {j k : Nat} {a b : ℝ} :
    rate c j + a ≤ rate c k + b ↔ j + c.examples * a ≤ k + c.examples * b := by
  have m_pos : (0 : ℝ) < c.examples := natCast_pos hm
  have scale (j : Nat) (a : ℝ) : c.examples * (rate c j + a) = j + c.examples * a := by
    rw [rate]; grind
  rw [← mul_le_mul_iff_left m_pos, scale, scale]

theorem interval_of_checkInterval (h : checkInterval c w x) {R : ℝ} (unit : 0 ≤ R ∧ R ≤ 1)
    (close : |R - rate c x.errors| < w.radius.toReal) :
    x.lower.toReal ≤ R ∧ R ≤ x.upper.toReal := by
  have m_pos : (0 : ℝ) < c.examples := natCast_pos hm
  simp [checkInterval, ble_iff ℝ] at h
  have lower : (x.lower.toReal + w.radius.toReal : ℝ) ≤ rate c x.errors ↔ _ := le_div_iff m_pos
  have upper : (rate c x.errors : ℝ) ≤ x.upper.toReal - w.radius.toReal ↔ _ := div_le_iff m_pos
  rw [abs_lt] at close
  grind

theorem contender_of_checkContender (h : checkContender c w x)
    (near : (rate c x.errors : ℝ) < rate c w.fewest + 2 * w.radius.toReal) : x.contender := by
  simp [checkContender, ble_iff ℝ] at h
  have : (rate c w.fewest + 2 * w.radius.toReal : ℝ) ≤ rate c x.errors + 0 ↔ _ := rate_add_le_iff hm
  grind

/-- The tests on counts pick what the selector picks on rates. -/
theorem select_of_checkSelection (h : checkSelection c w) {score : Nat → ℝ}
    (hscore : ∀ i (_ : i < c.candidates.length), score i = rate c c.candidates[i].errors) :
    ∃ nonempty, minOver score (List.range c.candidates.length) nonempty = rate c w.fewest ∧
      select score c.eta.toReal (List.range c.candidates.length) nonempty = c.selected := by
  simp only [checkSelection, Bool.and_eq_true, List.any_eq_true, List.all_eq_true, beq_iff_eq,
    Nat.ble_eq, List.findIdx?_eq_some_iff_getElem] at h
  obtain ⟨⟨⟨_, mem, attained⟩, least⟩, inRange, accepted, first⟩ := h
  obtain ⟨best, hbest, rfl⟩ := List.getElem_of_mem mem
  have nonempty := List.ne_nil_of_mem (List.mem_range.2 hbest)
  have min : minOver score _ nonempty = rate c w.fewest := by
    rw [← attained, ← hscore]
    refine minOver_eq (List.mem_range.2 hbest) fun i hi => ?_
    rw [hscore best hbest, hscore i (List.mem_range.1 hi), rate_le_rate hm, attained]
    exact least _ (List.getElem_mem _)
  have test (i : Nat) (hi : i < c.candidates.length) : score i ≤ rate c w.fewest + c.eta.toReal ↔
      (c.candidates[i].errors ≤? w.fewest + c.examples * c.eta) := by
    rw [hscore i hi, ← add_zero (rate c c.candidates[i].errors : ℝ),
      rate_add_le_iff hm]
    simp [ble_iff ℝ, mul_zero, add_zero]
  refine ⟨nonempty, min, Option.some.inj ((find?_eq_select (toReal_nonneg _)).symm.trans ?_)⟩
  rw [min, List.find?_range_eq_some]
  exact ⟨decide_eq_true ((test _ inRange).2 accepted), List.mem_range.2 inRange, fun j hj => by
    simpa using mt (test j (Nat.lt_trans hj inRange)).1 (first j hj)⟩

omit hm

/-! ### Soundness -/

/-- The claims follow once the empirical risks are the reported rates and are within `r` of the true
risks. No probability is involved. -/
theorem claims_of_check {ι : Type u} {R Rₛ : ι → ℝ} {H : List ι} {listed : Nat → ι}
    (accepted : check c w) (unit : ∀ h ∈ H, 0 ≤ R h ∧ R h ≤ 1)
    (close : ∀ h ∈ H, |R h - Rₛ h| < w.radius.toReal)
    (mem : ∀ i, i < c.candidates.length → listed i ∈ H)
    (rates : ∀ i (_ : i < c.candidates.length), Rₛ (listed i) = rate c c.candidates[i].errors) :
    c.Claims R Rₛ H listed := by
  simp only [check, Bool.and_eq_true, List.all_eq_true] at accepted
  obtain ⟨⟨⟨⟨⟨parameters, -⟩, selection⟩, excess⟩, intervals⟩, contenders⟩ := accepted
  have hm := (of_checkParameters (ℝ := ℝ) parameters).1
  obtain ⟨nonempty, min, selected⟩ := select_of_checkSelection hm selection rates
  refine ⟨⟨nonempty, selected⟩, fun i hi => ?interval, fun g hg ⟨i, hi, noBetter⟩ => ?excess,
    fun i hi optimal => ?contender⟩
  case interval =>
    exact interval_of_checkInterval hm (intervals _ (List.getElem_mem hi)) (unit _ (mem i hi))
      (rates i hi ▸ close _ (mem i hi))
  case excess =>
    have hη := toReal_nonneg (ℝ := ℝ) c.eta
    have chosen := mem _ (List.mem_range.1 (selected ▸ select_mem hη))
    have approximate : Rₛ (listed c.selected) ≤ Rₛ (listed i) + c.eta.toReal :=
      selected ▸ le_minOver_add.1 (score_select_le (score := fun i => Rₛ (listed i)) hη) i
        (List.mem_range.2 hi)
    simp [checkExcess, ble_iff ℝ] at excess
    grind only [abs_lt.1 (close _ chosen), abs_lt.1 (close g hg), unit _ chosen, unit g hg]
  case contender =>
    obtain ⟨j, hj, fewest⟩ := exists_eq_minOver (fun i => Rₛ (listed i)) nonempty
    rw [List.mem_range] at hj
    refine contender_of_checkContender (ℝ := ℝ) hm (contenders _ (List.getElem_mem hi)) ?_
    rw [← rates i hi, ← min, ← fewest]
    grind only [abs_lt.1 (close _ (mem i hi)), abs_lt.1 (close _ (mem j hj)), optimal j hj]

/-- **Soundness**: on a representative sample, an accepted certificate is true. -/
theorem holdsOn_of_check {ι : Type u} {Z : Type v} [MeasurableSpace Z] {ℓ : ι → Z → ℝ}
    {P : Probability ℝ Z} {H : List ι} {m : Nat} {s : Fin m → Z} (accepted : check c w)
    (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
    (good : Representative ℓ P H (radius m c.tried c.delta.toReal) s) : c.HoldsOn ℓ P H s := by
  rintro listed ⟨rfl, mem, errors⟩
  have bound := radius_le_of_checkRadius (ℝ := ℝ) (w := w) (c := c) (by grind [check])
    (by grind [check])
  exact claims_of_check accepted (fun h hh => (hℓ h hh).expect_mem P)
    (fun h hh => lt_of_lt_of_le (good h hh) bound) mem
    fun i hi => by rw [empiricalRisk, mean, errors i hi, rate]

/-- What checking a certificate establishes. For every law, every loss in `[0, 1]` and every class
of at most `c.tried` hypotheses, the good event has probability at least `1 - δ`, and the
certificate holds on it. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
    [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin c.examples → Ω → Z}
    {ℓ : ι → Z → ℝ} {H : List ι},
    IID Pr S P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
    let good (ω : Ω) := Representative ℓ P H (radius c.examples c.tried c.delta.toReal) (S · ω)
    MeasurableSet good ∧ 1 - c.delta.toReal ≤ Pr good ∧ ∀ ω, good ω → c.HoldsOn ℓ P H (S · ω)

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check (accepted : check c w) : Guarantee.{u, v, w} c := by
  intro ℝ _ Ω Z ι _ _ Pr P S ℓ H hS hℓ hHK
  obtain ⟨hm, hK, hδ₀, hδ₁⟩ := of_checkParameters (ℝ := ℝ) (c := c) (by grind [check])
  exact ⟨measurableSet_representative hS.measurable fun h hh => (hℓ h hh).measurable,
    le_prob_representative hS hℓ hm hK hHK hδ₀ hδ₁,
    fun _ => holdsOn_of_check accepted hℓ⟩

end RiskProof.Hoeffding
