import Formal.Certificate.Joint
import Formal.Certificate.Thresholds.PValue

/-!
# Soundness of thresholds

The `scorers` are fixed before the sample is drawn. The good event is that no walk passes a
threshold that falls short. It mentions no stretch, so those may be picked after looking, and so may
any threshold among those that passed. `listed i` is the scorer of a certificate's `i`-th candidate.
-/

namespace RiskProof.Thresholds

open Decimal FixedPoint

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {m : Nat}

/-- The part of `δ` that a walk has at the anchors before the place `k`. -/
def Plan.spent (p : Plan) (r : Requirement) (k : Nat) : ℝ :=
  p.delta.toReal / p.shares * (r.weightBefore p.top k / r.weight)

/-- On the sample `s`, the walk for `r` passes the threshold `t`. -/
def Plan.Passes (ℝ : Type) [RealField ℝ] (p : Plan) (r : Requirement) (score : Z → Nat)
    (positive : Z → Bool) (s : Fin m → Z) (t : Nat) : Prop :=
  FallbackPasses (ℝ := ℝ) (p.spent r)
    (fun k => r.pValue score positive s (r.metric.place p.top k)) (r.metric.place p.top t)

/-- The good event: every threshold that a walk passes meets that walk's requirement. -/
def Plan.Good [MeasurableSpace Z] (p : Plan) (P : Probability ℝ Z) (scorers : List (Z → Nat))
    (positive : Z → Bool) (s : Fin m → Z) : Prop :=
  ∀ score ∈ scorers, ∀ r ∈ p.requirements, ∀ t, t ≤ p.top → p.Passes ℝ r score positive s t →
    r.target.toReal ≤ r.metric.value score positive P t

/-- The certificate reports true counts of some scorers on the sample `s`. -/
def Certificate.Counts (c : Certificate) (scorers : List (Z → Nat)) (positive : Z → Bool)
    (s : Fin m → Z) (listed : Nat → Z → Nat) : Prop :=
  ∀ i (_ : i < c.candidates.length), listed i ∈ scorers ∧
    ∀ range ∈ c.candidates[i].passed, ∀ run ∈ range.runs, ∀ x ∈ run, x.Counts (listed i) positive s

/-- Every threshold that is chosen, or said to have passed, meets every requirement. -/
def Certificate.Claims [MeasurableSpace Z] (c : Certificate) (P : Probability ℝ Z)
    (positive : Z → Bool) (listed : Nat → Z → Nat) : Prop :=
  ∀ i (_ : i < c.candidates.length), ∀ t,
    (c.candidates[i].chosen = some t ∨
      ∃ range ∈ c.candidates[i].passed, range.low ≤ t ∧ t ≤ range.high) →
      ∀ r ∈ c.requirements, r.target.toReal ≤ r.metric.value (listed i) positive P t

variable {p : Plan} {w : Witness} {r : Requirement} {score : Z → Nat} {positive : Z → Bool}
  {s : Fin m → Z}

/-! ### The weights -/

/-- A weaker test has more weight. -/
theorem weightOf_mono {test weaker : Nat → Bool} (h : ∀ t, test t → weaker t)
    (anchors : List Anchor) : weightOf test anchors ≤ weightOf weaker anchors := by
  induction anchors with
  | nil => exact Nat.le_refl 0
  | cons anchor _ ih => exact Nat.add_le_add (by grind) ih

/-- More anchors come before a later place. -/
theorem Requirement.weightBefore_mono (r : Requirement) (top : Nat) {j k : Nat} (h : j ≤ k) :
    r.weightBefore top j ≤ r.weightBefore top k :=
  weightOf_mono (fun _ before => Nat.ble_eq ▸ Nat.le_trans (Nat.ble_eq ▸ before) h) _

/-- They never weigh more than all the anchors. -/
theorem Requirement.weightBefore_le (r : Requirement) (top k : Nat) :
    r.weightBefore top k ≤ r.weight :=
  weightOf_mono (fun _ _ => rfl) _

/-- What `valid` says of a requirement. -/
theorem Requirement.valid_iff : r.valid ↔ isStake r.target ∧ 0 < r.weight := by
  simp only [valid, Bool.and_eq_true, Nat.blt_eq]

section Valid

variable (shares : 0 < p.shares) (valid : r.valid)
include shares valid

/-- A walk has more at a later place. -/
theorem Plan.spent_mono (j k : Nat) (h : j ≤ k) : (p.spent r j : ℝ) ≤ p.spent r k :=
  mul_le_mul_of_nonneg_left
    ((div_le_div_iff_right (natCast_pos (Requirement.valid_iff.1 valid).2)).2
      (natCast_le.2 (r.weightBefore_mono p.top h)))
    (div_nonneg (toReal_nonneg _) (natCast_pos shares))

/-- A walk has at most one share of `δ`. -/
theorem Plan.spent_sub_le (j k : Nat) :
    (p.spent r k - p.spent r j : ℝ) ≤ p.delta.toReal / p.shares := by
  have weight := natCast_pos (ℝ := ℝ) (Requirement.valid_iff.1 valid).2
  have share := div_nonneg (toReal_nonneg (ℝ := ℝ) p.delta) (natCast_pos shares)
  have most : (p.spent r k : ℝ) ≤ p.delta.toReal / p.shares * 1 :=
    mul_le_mul_of_nonneg_left (div_le_one weight (natCast_le.2 (r.weightBefore_le ..))) share
  have least : (0 : ℝ) ≤ p.spent r j := mul_nonneg share (div_nonneg natCast_nonneg weight)
  algebra [most, least]

/-! ### An accepted run passes -/

/-- The worst counts of an accepted stretch have a tail of at most what was carried to it. -/
theorem atMost_le_of_checkStretch {start next : Nat} {x : Stretch}
    (h : checkStretch p w r (r.weightBefore p.top next - r.weightBefore p.top start) x) :
    atMost (x.misses r.metric) (x.misses r.metric + x.hits r.metric) (r.allowed / r.outOf : ℝ) ≤
      p.spent r next - p.spent r start := by
  simp only [checkStretch, Bool.and_eq_true, Nat.blt_eq, Nat.ble_eq] at h
  obtain ⟨⟨pos, ordered⟩, test⟩ := h
  have carried := Nat.le_of_lt (Nat.lt_of_sub_pos (Nat.pos_of_mul_pos_left pos))
  refine le_trans (atMost_le_of_binomialTest test (log_mem pos ordered).2) (le_of_eq ?_)
  have whole := natCast_pos (ℝ := ℝ) (Nat.lt_of_lt_of_le pos ordered)
  rw [← log_div whole (natCast_pos pos), exp_neg, exp_log (div_pos whole (natCast_pos pos))]
  simp only [Plan.spent, toReal_eq_div, natCast_mul, natCast_sub carried]
  have scale := ne_of_gt (natCast_pos (ℝ := ℝ) (Nat.pow_pos (n := p.delta.places) (Nat.succ_pos 9)))
  generalize ((10 ^ p.delta.places : Nat) : ℝ) = ten at scale
  algebra [scale, ne_of_gt (natCast_pos (ℝ := ℝ) shares),
    ne_of_gt (natCast_pos (ℝ := ℝ) (Requirement.valid_iff.1 valid).2)]

/-- Along an accepted walk, each p-value is at most what was carried to its place. -/
theorem pValue_le_of_checkWalk {start last next k : Nat} {run : List Stretch}
    (h : checkWalk p w r start last next run) (counts : ∀ x ∈ run, x.Counts score positive s)
    (reached : next ≤ k) (within : k ≤ last) :
    (r.pValue score positive s (r.metric.place p.top k) : ℝ) ≤
      p.spent r (k + 1) - p.spent r start := by
  induction run generalizing next with
  | nil => rw [checkWalk, Nat.blt_eq] at h; omega
  | cons x rest ih =>
    simp only [checkWalk, Bool.and_eq_true, Nat.ble_eq] at h
    obtain ⟨⟨⟨⟨ordered, top⟩, entered⟩, passed⟩, onward⟩ := h
    have ⟨own, others⟩ := List.forall_mem_cons.1 counts
    obtain beyond | here :=
      Nat.lt_or_ge (r.metric.places p.top x.low.threshold x.high.threshold).2 k
    · exact ih onward others beyond
    have ⟨low, high⟩ : x.low.threshold ≤ r.metric.place p.top k ∧
        r.metric.place p.top k ≤ x.high.threshold := by
      generalize r.metric = metric at entered here
      cases metric <;>
        simp only [Metric.place, Nat.sub_eq, Metric.places] at entered here ⊢ <;> omega
    calc r.pValue score positive s (r.metric.place p.top k)
        ≤ atMost _ _ (r.allowed / r.outOf : ℝ) :=
          Stretch.pValue_le own low high (Requirement.valid_iff.1 valid).1
      _ ≤ p.spent r (next + 1) - p.spent r start := atMost_le_of_checkStretch shares valid passed
      _ ≤ p.spent r (k + 1) - p.spent r start :=
          sub_le_sub (p.spent_mono shares valid _ _ (Nat.succ_le_succ reached)) (le_refl _)

/-- The walk passes every threshold of a range that has an accepted run. -/
theorem passes_of_checkRun {range : Range} {run : List Stretch} {t : Nat}
    (h : checkRun p w r range run) (counts : ∀ x ∈ run, x.Counts score positive s)
    (low : range.low ≤ t) (high : t ≤ range.high) : p.Passes ℝ r score positive s t := by
  have ⟨entered, left⟩ : (r.metric.places p.top range.low range.high).1 ≤ r.metric.place p.top t ∧
      r.metric.place p.top t ≤ (r.metric.places p.top range.low range.high).2 := by
    cases r.metric <;> simp only [Metric.place, Nat.sub_eq, Metric.places] <;> omega
  obtain _ | ⟨x, rest⟩ := run
  · contradiction
  simp only [checkRun, Bool.and_eq_true, Nat.ble_eq] at h
  exact ⟨_, Nat.le_trans h.1 entered, fun k reached within =>
    pValue_le_of_checkWalk shares valid h.2 counts reached (Nat.le_trans within left)⟩

end Valid

variable [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z}
  {S : Fin m → Ω → Z} {scorers : List (Z → Nat)}

/-- The good event has probability at least `1 - δ`. -/
theorem Plan.atLeast_good (shares : 0 < p.shares) (valid : ∀ r ∈ p.requirements, r.valid)
    (hS : IID Pr S P) (hscorers : ∀ score ∈ scorers, Measurable score)
    (hpositive : Measurable positive) (few : scorers.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => p.Good P scorers positive (S · ω) := by
  have share := div_nonneg (toReal_nonneg (ℝ := ℝ) p.delta) (natCast_pos shares)
  have walk (score) (listed : score ∈ scorers) (r) (asked : r ∈ p.requirements) :
      Pr.AtLeast (1 - p.delta.toReal / p.shares) fun ω => ∀ t, t ≤ p.top →
        p.Passes ℝ r score positive (S · ω) t →
          r.target.toReal ≤ r.metric.value score positive P t := by
    have likely := Pr.atLeast_fallback
      (claim := fun k => r.target.toReal ≤ r.metric.value score positive P (r.metric.place p.top k))
      (fun _ short _ => Requirement.atLeast_lt_pValue hS (hscorers score listed) hpositive
        (Requirement.valid_iff.1 (valid r asked)).1 short)
      (p.spent_mono shares (valid r asked)) (p.top + 1)
    refine (likely.of_le (p.spent_sub_le shares (valid r asked) ..)).mono
      fun _ sound t ht passes => ?_
    have ⟨within, back⟩ : r.metric.place p.top t < p.top + 1 ∧
        r.metric.place p.top (r.metric.place p.top t) = t := by
      cases r.metric <;> simp only [Metric.place, Nat.sub_eq, and_true] <;> omega
    exact back ▸ sound _ within passes
  refine (Probability.AtLeast.forall_mem few (mul_nonneg natCast_nonneg share) fun score listed =>
    Probability.AtLeast.forall_mem (Nat.le_refl _) share (walk score listed)).of_le (le_of_eq ?_)
  rw [← mul_assoc, ← natCast_mul, ← Plan.shares]
  algebra [ne_of_gt (natCast_pos (ℝ := ℝ) shares)]

/-- What checking a certificate establishes. For every law, and at most `c.tried` scorers, the
plan's good event has probability at least `1 - δ`. On it, if the certificate reports the sample's
counts, its claims are true. -/
def Guarantee (c : Certificate) : Prop :=
  ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]
    {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z}
    {scorers : List (Z → Nat)} {positive : Z → Bool},
    IID Pr S P → (∀ score ∈ scorers, Measurable score) → Measurable positive →
    scorers.length ≤ c.tried →
    Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.toPlan.Good P scorers positive (S · ω)) ∧
      ∀ s : Fin m → Z, c.toPlan.Good P scorers positive s → ∀ listed,
        c.Counts scorers positive s listed → c.Claims P positive listed

/-- The theorem that `riskproof verify` applies. -/
theorem guarantee_of_check {c : Certificate} {w : Witness} (accepted : check c w) :
    Guarantee.{u, v} c := by
  intro ℝ _ Ω Z _ _ Pr P m S scorers positive hS hscorers hpositive few
  simp only [check, checkHeader, checkCandidate, checkRange, Bool.and_eq_true, List.all_eq_true,
    Option.all_eq_true, List.any_eq_true, Nat.blt_eq, Nat.ble_eq, Nat.beq_eq] at accepted
  obtain ⟨⟨⟨⟨-, shares⟩, valid⟩, -⟩, each⟩ := accepted
  refine ⟨Plan.atLeast_good shares valid hS hscorers hpositive few, ?_⟩
  intro s good listed counts i hi t claimed r asked
  have ⟨ranges, chosen⟩ := each _ (List.getElem_mem hi)
  have ⟨range, passed, low, high⟩ := claimed.elim (chosen t) id
  have ⟨tried, counted⟩ := counts i hi
  have ⟨⟨top, paired⟩, runs⟩ := ranges range passed
  obtain ⟨⟨r, run⟩, pair, rfl⟩ :=
    List.mem_map.1 ((List.map_fst_zip (Nat.le_of_eq paired)).symm ▸ asked)
  exact good _ tried r asked t (Nat.le_trans high top) <| passes_of_checkRun shares (valid r asked)
    (runs _ pair) (counted range passed run (List.of_mem_zip pair).2) low high

/-- One event serves every accepted certificate of a plan, since its good event is the plan's. -/
theorem Plan.atLeast_claims (p : Plan) (hS : IID Pr S P)
    (hscorers : ∀ score ∈ scorers, Measurable score) (hpositive : Measurable positive)
    (few : scorers.length ≤ p.tried) :
    Pr.AtLeast (1 - p.delta.toReal) fun ω => ∀ c witness, check c witness → c.toPlan = p →
      ∀ listed, c.Counts scorers positive (S · ω) listed → c.Claims P positive listed := by
  by_cases used : ∃ c witness, check c witness ∧ c.toPlan = p
  · obtain ⟨_, _, first, rfl⟩ := used
    refine (guarantee_of_check first hS hscorers hpositive few).1.mono
      fun ω good c _ accepted same => ?_
    rw [← same] at few good
    exact (guarantee_of_check accepted hS hscorers hpositive few).2 _ good
  · exact .of_forall (toReal_nonneg _)
      fun _ c witness accepted same => (used ⟨c, witness, accepted, same⟩).elim

/-- What the certificate says, in the form that every kind shares. A candidate `h` has the scores
`score h`, and its losses play no part. -/
def Certificate.statement {ι : Type w} (c : Certificate) (score : ι → Z → Nat)
    (positive : Z → Bool) : Statement ℝ Z ι where
  sampling := .independent
  delta := c.delta
  tried := c.tried
  Good _ P H _ s := c.toPlan.Good P (H.map score) positive s
  HoldsOn _ P H _ s :=
    ∀ listed, c.Counts (H.map score) positive s listed → c.Claims P positive listed

/-- An accepted certificate may share a `δ` with others. -/
theorem sound_of_check {ι : Type w} {c : Certificate} {score : ι → Z → Nat} (accepted : check c w)
    (hscore : ∀ h, Measurable (score h)) (hpositive : Measurable positive) :
    (c.statement score positive : Statement ℝ Z ι).Sound Pr :=
  fun draws _ few => guarantee_of_check accepted draws.1
    (List.forall_mem_map.2 fun h _ => hscore h) hpositive (List.length_map score ▸ few)

end RiskProof.Thresholds
