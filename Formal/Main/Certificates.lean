import Formal.Certificate.Kinds
import Formal.Certificate.Selection.Example

/-!
# Certificates

What the Lean file of a certificate proves, spelled out. The notation is that of `Formal.Main`, and
`toReal` is the value of a decimal.
-/

namespace RiskProof.Main

open Selection

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} {m : Nat} {ℓ : ι → Z → ℝ}
  {H : List ι} {listed : Nat → ι}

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

/-- `Counts`: the certificate's summaries are true of the sample `s`. Its `i`-th candidate stands
for `listed i`, one of the hypotheses `H` that were tried. -/
theorem counts_characterization (c : Certificate) (s : Fin m → Z) : c.Counts ℓ H s listed ↔
    c.examples = m ∧ (c.complete → ∀ h ∈ H, ∃ i, i < c.candidates.length ∧ listed i = h) ∧
    ∀ i (_ : i < c.candidates.length),
      let loss (j : Fin m) := ℓ (listed i) (s j)
      listed i ∈ H ∧
      (c.candidates[i].errorsAtLeast.toReal ≤ ∑ j, loss j ∧
        ∑ j, loss j ≤ c.candidates[i].errors.toReal) ∧
      c.candidates[i].losses.Describes (.ofFn loss) ∧
      c.candidates[i].versus.Describes
        (.ofFn fun j => (1 + (ℓ (listed c.selected) (s j) - loss j)) / 2) :=
  ⟨fun h => ⟨h.examples, h.complete, fun i hi =>
      ⟨h.mem i hi, h.errors i hi, h.losses i hi, h.versus i hi⟩⟩,
    fun ⟨examples, complete, each⟩ => ⟨examples, (each · · |>.1), complete, (each · · |>.2.1),
      (each · · |>.2.2.1), (each · · |>.2.2.2)⟩⟩

/-- `Claims`: the selection is right, every true risk `R` lies in its interval, the gap holds, and
the contenders include a best candidate. `x h` lists the losses of `h` on the sample. -/
theorem claims_characterization (c : Certificate) (R : ι → ℝ) (x : ι → List ℝ) :
    let n := c.candidates.length
    let rate (i : Nat) : ℝ := ((c.candidates.map Candidate.errors).getD i 0).toReal / c.examples
    let best (i : Nat) := ∀ j, j < n → R (listed i) ≤ R (listed j)
    let close (g : ι) := R (listed c.selected) - R g ≤ c.excessRisk.toReal
    c.Claims R x H listed ↔
      (∃ nonempty, select rate (c.eta.toReal : ℝ) (.range n) nonempty = c.selected) ∧
      (∀ i (_ : i < n), c.candidates[i].lower.toReal ≤ R (listed i) ∧
        R (listed i) ≤ c.candidates[i].upper.toReal) ∧
      (∀ i, i < n → close (listed i)) ∧
      (∀ summary, c.unlisted = some summary → ∀ g ∈ H, summary.Describes (x g) → close g) ∧
      (∃ i, ∃ _ : i < n, best i ∧ c.candidates[i].contender) ∧
      (¬c.paired → ∀ i (_ : i < n), best i → c.candidates[i].contender) :=
  ⟨fun h => ⟨h.1, h.2, h.3, h.4, h.5, h.6⟩, fun ⟨a, b, c, d, e, f⟩ => ⟨a, b, c, d, e, f⟩⟩

/-- `Guarantee`, which a saved Lean file proves of its certificate. The good event depends on the
plan alone, and not on anything that the certificate reports or claims. -/
theorem guarantee_characterization (c : Certificate) : Guarantee.{u, v, w} c ↔
    ∀ {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} {ι : Type w} [MeasurableSpace Ω]
      [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin c.examples → Ω → Z}
      {ℓ : ι → Z → ℝ} {H : List ι},
      c.sampling.Draws Pr S P → (∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) → H.length ≤ c.tried →
      Pr.AtLeast (1 - c.delta.toReal) (fun ω => c.toPlan.Good P (S · ω) ℓ H) ∧
        ∀ s : Fin c.examples → Z, c.toPlan.Good P s ℓ H → ∀ listed, c.Counts ℓ H s listed →
          c.Claims (risk ℓ P) (fun h => .ofFn fun j => ℓ h (s j)) H listed :=
  .rfl

variable [MeasurableSpace Ω] [MeasurableSpace Z] {Pr : Probability ℝ Ω} {P : Probability ℝ Z}
  {S : Fin m → Ω → Z}

/-- Independent sampling is an IID sample. -/
theorem draws_characterization : Sampling.independent.Draws Pr S P ↔ IID Pr S P := .rfl

/-- **Soundness of certificates**. A plan fixes the sampling, `m`, `K` and `δ`, and with them one
event of probability at least `1 - δ`, before any certificate is written. On it, every accepted
certificate of that plan that reports the sample's summaries makes only true claims. -/
theorem certificate_sound (plan : Plan) (draws : plan.sampling.Draws Pr S P) (valid : plan.valid)
    (unit : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h)) (hHK : H.length ≤ plan.tried) :
    Pr.AtLeast (1 - plan.delta.toReal) fun ω => ∀ c witness listed,
      check c witness → c.toPlan = plan → c.Counts ℓ H (S · ω) listed →
        c.Claims (risk ℓ P) (fun h => .ofFn fun j => ℓ h (S j ω)) H listed :=
  (plan.atLeast_good draws valid unit hHK).mono fun _ good _ _ listed accepted same =>
    holdsOn_of_check accepted unit (same ▸ good) listed

open Example in
/-- Its hypotheses can hold: an accepted certificate, a loss in `[0, 1]`, and a sample with its
summaries. -/
theorem worked_certificate : check certificate witness ∧
    (∀ h, MeasurableIn 0 1 (miss h : Bool → ℝ)) ∧
    certificate.Counts (miss (ℝ := ℝ)) [true, false] (fun _ : Fin 20 => true) (· == 0) :=
  ⟨certificate_accepted, miss_mem, certificate_counts⟩

end RiskProof.Main
