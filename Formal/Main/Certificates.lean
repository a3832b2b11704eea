import Formal.Certificate.Example

/-!
# Certificates

What the Lean file of a certificate proves, spelled out. The notation is that of `Formal.Main`, and
`toReal` is the value of a decimal.
-/

namespace RiskProof.Main

open Selection

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} {m : Nat} {ℓ : ι → Z → ℝ}
  {H : List ι} {listed : Nat → ι} {weight : Fin m → Z → Nat}

/-! ## Certificates -/

/-- What each form of summary says of a sample `x`. The last is that of older certificates. -/
theorem describes_characterization (x : List ℝ) (least most squares cubes fourths : Decimal)
    (i j k scale : Nat) (bins : List Bin) :
    let sumIn := (least.toReal : ℝ) ≤ x.sum ∧ x.sum ≤ most.toReal
    let power (n : Nat) : ℝ := (x.map fun y : ℝ => (2 * y - 1) ^ n).sum
    ((Summary.total least most).Describes x ↔ sumIn) ∧
    ((Summary.binary i j).Describes x ↔ (∀ y ∈ x, y = 0 ∨ y = 1) ∧ i ≤ x.sum ∧ x.sum ≤ j) ∧
    ((Summary.ternary i j k).Describes x ↔
      x.Perm (.replicate i 1 ++ (.replicate j (1 / 2) ++ .replicate k 0))) ∧
    ((Summary.bins scale bins).Describes x ↔ 0 < scale ∧ Binned scale bins x) ∧
    ((Summary.moments least most squares cubes fourths).Describes x ↔ sumIn ∧
      power 2 ≤ squares.toReal ∧ x.length + power 3 ≤ cubes.toReal ∧ power 4 ≤ fourths.toReal) :=
  ⟨.rfl, .rfl, .rfl, .rfl, .rfl⟩

/-- A histogram is true of a sample that can be dealt out to its bins. -/
theorem binned_characterization (x : List ℝ) (scale : Nat) (b : Bin) (bins : List Bin) :
    (Binned scale [] x ↔ x = []) ∧ (Binned scale (b :: bins) x ↔ ∃ first rest,
      x.Perm (first ++ rest) ∧ ((b.low ≤ b.high ∧ b.high ≤ scale) ∧ first.length = b.count ∧
        (∀ y ∈ first, b.low ≤ y * scale ∧ y * scale ≤ b.high) ∧
        b.least ≤ first.sum * scale ∧ first.sum * scale ≤ b.most) ∧ Binned scale bins rest) :=
  ⟨.rfl, exists_congr fun _ => exists_congr fun _ => and_congr_right' <| and_congr_left'
    ⟨fun h => ⟨h.1, h.2, h.3, h.4⟩, fun h => ⟨h.1, h.2.1, h.2.2.1, h.2.2.2⟩⟩⟩

/-- A digest is true of weighted values that can be dealt out to its layers. A layer's summary
counts each value as often as it weighs. A plain sample has weights of one, and one layer. -/
theorem layered_characterization (units : List (Nat × ℝ)) (layer : Layer) (digest : Digest) :
    (Layered [] units ↔ units = []) ∧ (Layered (layer :: digest) units ↔ ∃ first rest,
      let x := first.flatMap fun unit => .replicate unit.1 unit.2
      units.Perm (first ++ rest) ∧ ((∀ unit ∈ first, unit.1 ≤ layer.cap) ∧
        x.length = layer.examples ∧ layer.summary.Describes x) ∧ Layered digest rest) :=
  ⟨.rfl, .rfl⟩

/-- A digest of a statistic `f` describes the whole sample `s`. At any time, it describes the
first `n` examples, where `n` is the number that it counts. The `j`-th unit has the weight
`weight j (s j)`. `Formal.Main.Blocks` says what it describes in blocks. -/
theorem digest_characterization (d : Design) (s : Fin m → Z) (digest : Digest) (f : Z → ℝ)
    (stakes : List Stake) (n k : Nat) (share : Decimal) :
    let own (j : Fin m) := weight j (s j)
    (d.Describes weight s digest f ↔ Layered digest
      (.ofFn fun j => (d.sampling.weights own digest.examples j,
        d.sampling.values (fun j => f (s j)) j))) ∧
    ((∀ count, d.sampling ≠ .blocks count) → d.sampling.values (fun j => f (s j)) = (f <| s ·)) ∧
    Sampling.independent.weights own n = own ∧
    (Sampling.weighted stakes k).weights own n = own ∧
    (Sampling.sized k).weights own n = own ∧
    ((Sampling.anytime stakes k share).weights own n = fun j => if j.val < n then 1 else 0) ∧
    (Sampling.sizedAnytime stakes k).weights own n =
      fun j => if ((List.ofFn own).take (j.val + 1)).sum ≤ n then own j else 0 :=
  ⟨.rfl, by cases d.sampling <;> simp [Sampling.values], rfl, rfl, rfl, rfl, rfl⟩

/-- `Counts`: the certificate's digests are true of the sample `s`. Its `i`-th candidate stands for
`listed i`, one of the hypotheses `H` that were tried. -/
theorem counts_characterization (c : Certificate) (s : Fin m → Z) : c.Counts ℓ H weight s listed ↔
    ∑ j, (c.sampling.weights (fun j => weight j (s j)) c.examples j : ℝ) = c.examples ∧
    (c.complete → ∀ h ∈ H, ∃ i, i < c.candidates.length ∧ listed i = h) ∧
    ∀ i (_ : i < c.candidates.length),
      let total := ∑ j, c.sampling.weights (fun j => weight j (s j)) c.examples j *
        ℓ (listed i) (s j)
      listed i ∈ H ∧
      (c.candidates[i].errorsAtLeast.toReal ≤ total ∧ total ≤ c.candidates[i].errors.toReal) ∧
      c.Describes weight s c.candidates[i].losses (ℓ (listed i)) ∧
      c.Describes weight s c.candidates[i].versus
        fun z => (1 + (ℓ (listed c.selected) z - ℓ (listed i) z)) / 2 :=
  ⟨fun h => ⟨h.examples, h.complete, fun i hi =>
      ⟨h.mem i hi, h.errors i hi, h.losses i hi, h.versus i hi⟩⟩,
    fun ⟨examples, complete, each⟩ => ⟨examples, (each · · |>.1), complete, (each · · |>.2.1),
      (each · · |>.2.2.1), (each · · |>.2.2.2)⟩⟩

/-- `Claims`: the selection is right, every true risk `R` lies in its interval, the gap holds, and
the contenders include a best candidate. `has digest g` says that `digest` is true of `g`. -/
theorem claims_characterization (c : Certificate) (R : ι → ℝ) (has : Digest → ι → Prop) :
    let n := c.candidates.length
    let rate (i : Nat) : ℝ := ((c.candidates.map Candidate.errors).getD i 0).toReal / c.examples
    let best (i : Nat) := ∀ j, j < n → R (listed i) ≤ R (listed j)
    let close (g : ι) := R (listed c.selected) - R g ≤ c.excessRisk.toReal
    c.Claims R has H listed ↔
      (∃ nonempty, select rate (c.eta.toReal : ℝ) (.range n) nonempty = c.selected) ∧
      (∀ i (_ : i < n), c.candidates[i].lower.toReal ≤ R (listed i) ∧
        R (listed i) ≤ c.candidates[i].upper.toReal) ∧
      (∀ i, i < n → close (listed i)) ∧
      (∀ digest, c.unlisted = some digest → ∀ g ∈ H, has digest g → close g) ∧
      (∃ i, ∃ _ : i < n, best i ∧ c.candidates[i].contender) ∧
      (¬c.paired → ∀ i (_ : i < n), best i → c.candidates[i].contender) :=
  ⟨fun h => ⟨h.1, h.2, h.3, h.4, h.5, h.6⟩, fun ⟨a, b, c, d, e, f⟩ => ⟨a, b, c, d, e, f⟩⟩

/-- `Guarantee`, which a saved Lean file proves of its certificate. The good event depends on the
plan alone, and not on anything that the certificate reports or claims. -/
theorem guarantee_characterization (c : Certificate) : Guarantee.{u, v, w} c ↔
    ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
      [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat}
      {S : Fin m → Ω → Z} {weight : Fin m → Z → Nat} {ℓ : ι → Z → ℝ} {H : List ι},
      c.sampling.Draws Pr S weight P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
      Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.toPlan.Good P weight (S · ω) ℓ H) ∧
        ∀ s, c.toPlan.Good P weight s ℓ H → ∀ listed, c.Counts ℓ H weight s listed →
          c.Claims (risk ℓ P) (fun digest g => c.Describes weight s digest (ℓ g)) H listed :=
  .rfl

variable [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z}
  {S : Fin m → Ω → Z}

/-- The samplings. Weighted units are independent but may have any laws, their weights are fixed,
and `P` is the weighted mean of those laws. At any time, `m` is any size that the sample will not
exceed. Under `sized`, a unit is a cluster, its weight is its size, and `P` is its law with each
cluster counted as often as its size: `Formal.Main.Ratios` says more. -/
theorem draws_characterization (stakes : List Stake) (heaviest pool : Nat) (share : Decimal) :
    (Sampling.independent.Draws Pr S weight P ↔ IID Pr S P ∧ ∀ i z, weight i z = 1) ∧
    ((Sampling.weighted stakes heaviest).Draws Pr S weight P ↔ Independent Pr S ∧ ∀ z,
      (∀ i z', weight i z' = weight i z ∧ weight i z ≤ heaviest) ∧ ∀ A, MeasurableSet A →
        ∑ i, weight i z * Pr (fun ω => A (S i ω)) = (∑ i, (weight i z : ℝ)) * P A) ∧
    ((Sampling.anytime stakes pool share).Draws Pr S weight P ↔
      IID Pr S P ∧ (pool = 0 ∨ pool = m)) ∧
    ((Sampling.sized heaviest).Draws Pr S weight P ↔ Independent Pr S ∧
      ∀ i, Measurable (weight i) ∧ (∀ z, weight i z ≤ heaviest) ∧ ∀ A, MeasurableSet A →
        expect Pr (fun ω => weight i (S i ω) * indicator (A (S i ω))) =
          expect Pr (fun ω => weight i (S i ω)) * P A) ∧
    ((Sampling.sizedAnytime stakes heaviest).Draws Pr S weight P ↔
      (Sampling.sized heaviest).Draws Pr S weight P) :=
  ⟨.rfl, .rfl, .rfl, .rfl, .rfl⟩

/-- **Soundness of certificates**. A plan fixes the sampling, `K` and `δ`, and with them one event
of probability at least `1 - δ`, before any certificate is written. On it, every accepted
certificate of that plan that reports the sample's digests makes only true claims. If the sampling
is `anytime`, that covers the certificates of every prefix, and so every rule for stopping. -/
theorem certificate_sound (plan : Plan) (draws : plan.sampling.Draws Pr S weight P)
    (valid : plan.valid) (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hHK : H.length ≤ plan.tried) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness listed,
      check c witness → c.toPlan = plan → c.Counts ℓ H weight (S · ω) listed →
        c.Claims (risk ℓ P) (fun digest g => c.Describes weight (S · ω) digest (ℓ g)) H listed :=
  (plan.atLeast_good draws valid unit hHK).mono fun _ good _ _ listed accepted same =>
    holdsOn_of_check accepted unit (same ▸ good) listed

/-- What the Lean file of a selection by groups proves. Its certificates, for the mean over the
groups and for each group, have samples and laws of their own, and share one `δ`. -/
theorem jointGuarantee_characterization (delta : Decimal) (all : List Certificate) :
    JointGuarantee.{u, v, w} delta all ↔
    ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
      [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Fin all.length → Probability ℝ Z}
      {m : Fin all.length → Nat} {S : ∀ k, Fin (m k) → Ω → Z} {weight : ∀ k, Fin (m k) → Z → Nat}
      {ℓ : ι → Z → ℝ} {H : List ι}, (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) →
      (∀ k : Fin all.length,
        all[k].sampling.Draws Pr (S k) (weight k) (P k) ∧ H.length ≤ all[k].tried) →
      Pr.AtLeast (1 - delta.toReal)
        (fun ω => ∀ k : Fin all.length, all[k].toPlan.Good (P k) (weight k) (S k · ω) ℓ H) ∧
      ∀ (k : Fin all.length) s, all[k].toPlan.Good (P k) (weight k) s ℓ H →
        ∀ listed, all[k].Counts ℓ H (weight k) s listed → all[k].Claims (risk ℓ (P k))
          (fun digest g => all[k].Describes (weight k) s digest (ℓ g)) H listed :=
  .rfl

/-- **Soundness by groups**. Accepted certificates for the mean and for each group, whose `δ`s add
up to at most `delta`, have that joint guarantee. -/
theorem jointGuarantee_of_check {c : Certificate} {witness : Witness} {delta : Decimal}
    {groups : List (Certificate × Witness)} (accepted : check c witness)
    (each : ∀ group ∈ groups, check group.1 group.2)
    (budget : (Decimal.sum ((c :: groups.map (·.1)).map (·.delta))).ble delta) :
    JointGuarantee.{u, v, w} delta (c :: groups.map (·.1)) :=
  Selection.jointGuarantee_of_check accepted (List.all_eq_true.2 each) budget

open Example in
/-- The hypotheses can hold: an accepted certificate, a loss in `[0, 1]`, and a sample with its
digests. -/
theorem worked_certificate : check certificate witness ∧
    (∀ h, MeasurableIn 0 1 (miss h : Bool → ℝ)) ∧
    certificate.Counts (miss (ℝ := ℝ)) [true, false] (fun _ _ => 1) outcomes (· == 0) :=
  ⟨certificate_accepted, miss_mem, certificate_counts⟩

end RiskProof.Main
