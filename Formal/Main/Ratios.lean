import Formal.Concentration.RatioExample
import Formal.Certificate.Example

/-!
# Ratios

The test behind the risk per example of clusters. A unit has a part `a` and a whole `b`, with
`0 ≤ a ≤ b ≤ 1`, and the ratio is `E a / E b`. The notation is that of `Formal.Main.Duel`.
-/

namespace RiskProof.Main

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]
  {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat} {S : Fin m → Ω → Z} {a b : Z → ℝ}
  {x : List (ℝ × ℝ)} {α γ u : ℝ}

/-! ## Ratios -/

/-- The p-value of some units `(a, b)`, for the hypothesis that their ratio is at least `u`, is the
duel of the entries `a - u b`. That is the p-value of a mean, on the values `a + u (1 - b)`. -/
theorem ratioPValue_characterization :
    ratioPValue x u = duel ((1 - u) :: x.map fun unit => unit.1 - u * unit.2) ∧
    ratioPValue x u = pValue (x.map fun unit => unit.1 + u * (1 - unit.2)) u :=
  ⟨rfl, ratioPValue_eq_pValue⟩

/-- **The test of a ratio**. Every `u` with a p-value of at most `α` is an upper confidence limit on
`E a / E b`. For a lower limit, test `b - a`. -/
theorem ratio_upper_limit (iid : IID Pr S P) (part : MeasurableIn 0 1 a)
    (whole : MeasurableIn 0 1 b) (within : ∀ z, a z ≤ b z) (pos : 0 < expect P b) (hα : 0 ≤ α)
    (hγ : 0 < γ) : Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ 1 - γ →
      ratioPValue (List.ofFn fun i => (a (S i ω), b (S i ω))) u ≤ α →
        expect P a / expect P b < u :=
  (iid.independent.atLeast_lt_ratioPValue (fun _ => ⟨part, whole, within⟩)
    (iid.ratio_le part.bounded whole.bounded pos) hα hγ).mono fun _ good u room small =>
      Std.not_le.1 fun low => Std.not_le.2 (good u low room) small

/-- If every whole is 0 or 1, as for precision, it is the test of a mean on the units whose whole is
1, however many of them the sample has. -/
theorem ratio_of_rows (binary : ∀ unit ∈ x, unit.1 = 0 ∧ unit.2 = 0 ∨ unit.2 = 1) :
    ratioPValue x u = pValue ((x.filter fun unit => ¬unit.2 ≤ 0).map (·.1)) u :=
  ratioPValue_of_binary binary

/-- A **confidence sequence for a ratio**: on one event, for every `t`, every `u` at which a
constant stake on the first `t` values `a + u (1 - b)` wins `1 / α` is above the ratio. -/
theorem ratio_confidence_sequence {s : ℝ} (iid : IID Pr S P) (part : MeasurableIn 0 1 a)
    (whole : MeasurableIn 0 1 b) (within : ∀ z, a z ≤ b z) (pos : 0 < expect P b) (hs₀ : 0 ≤ s)
    (hs₁ : s < 1) (hα : 0 ≤ α) (hγ₀ : 0 < γ) (hγ₁ : γ ≤ 1) :
    Pr.AtLeast (1 - α) fun ω => ∀ (t : Nat) u, u ≤ 1 - γ →
      1 ≤ α * stakedWealth (fun i => if i.val < t then s else 0)
        (fun i => a (S i ω) + u * (1 - b (S i ω))) u → expect P a / expect P b < u :=
  (iid.independent.atLeast_forall_ratioWealth_lt (fun _ => ⟨part, whole, within⟩)
    (iid.ratio_le part.bounded whole.bounded pos) (div_nonneg (part.expect_mem P).1 pos) ⟨hs₀, hs₁⟩
    hα ⟨hγ₀, hγ₁⟩).mono fun _ good t u room rich =>
      Std.not_le.1 fun low => Std.not_le.2 (good t u low room) rich

/-- **Clusters of at most `cap` examples**. If they are IID with the law `Q`, they meet the
assumptions of the sampling `sized` with the size-biased law `P`. The risk under `P` of a cluster's
mean loss `f` is the risk per example: a cluster's expected total loss, over its expected size. -/
theorem clusters_risk_per_example {Q : Probability ℝ Z} {size : Z → Nat} {cap : Nat} {f : Z → ℝ}
    (iid : IID Pr S Q) (measurable : Measurable size) (capped : ∀ z, size z ≤ cap)
    (pos : 0 < expect Q fun z => size z) (unit : MeasurableIn 0 1 f)
    (biased : ∀ A, MeasurableSet A →
      expect Q (fun z => size z * indicator (A z)) = expect Q (fun z => size z) * P A) :
    (Sampling.sized cap).Draws Pr S (fun _ => size) P ∧
      expect P f = expect Q (fun z => size z * f z) / expect Q fun z => size z :=
  ⟨iid.draws_sized measurable capped biased, SizeBiased.expect_eq (X := id) biased .id
    (MeasurableIn.natCast measurable capped).bounded unit.bounded pos⟩

/-- Such clusters always have a size-biased law. -/
theorem sizeBiased_spec {Q : Probability ℝ Z} {size : Z → Nat} {cap : Nat}
    (measurable : Measurable size) (capped : ∀ z, size z ≤ cap)
    (pos : 0 < expect Q fun z => size z) : ∃ P : Probability ℝ Z, ∀ A, MeasurableSet A →
      expect Q (fun z => size z * indicator (A z)) = expect Q (fun z => size z) * P A :=
  exists_sizeBiased (MeasurableIn.natCast measurable capped).bounded pos

open Example

/-- The hypotheses of `ratio_upper_limit` can hold, and its bound is attained. Half of all clusters
have two errors in two examples, and half have none in one, so the ratio is 2/3. Two small clusters
give it a p-value of 1/4, and come with probability 1/4. -/
theorem worked_ratio : (MeasurableIn 0 1 (clusterErrors : Bool → ℝ) ∧
      MeasurableIn 0 1 (clusterSize : Bool → ℝ) ∧ ∀ z, (clusterErrors z : ℝ) ≤ clusterSize z) ∧
    ratioPValue [(0, 1 / 2), (0, 1 / 2)] (2 / 3 : ℝ) = 1 / 4 ∧
    ∃ (Pr : Probability ℝ (Fin 2 → Bool)) (P : Probability ℝ Bool), IID Pr (fun i s => s i) P ∧
      expect P clusterErrors / expect P clusterSize = 2 / 3 ∧
      Pr (fun s => s 0 = false ∧ s 1 = false) = 1 / 4 :=
  ⟨⟨cluster_partOf.part, cluster_partOf.whole, cluster_partOf.le⟩, ratioPValue_small,
    ratio_attained⟩

/-- A certificate of clusters is accepted, and a sample has its digests. Twenty clusters of two
examples show a gain of 0.62. Stopped after fifteen, they show 0.52. -/
theorem worked_clusters : [sizedGain, sizedAnytimeGain].all (Comparison.check · ⟨3.69⟩) ∧
    sizedGain.Counts (miss (ℝ := ℝ)) false [true] sizes outcomes (fun _ => true) ∧
    sizedAnytimeGain.Counts (miss (ℝ := ℝ)) false [true] sizes outcomes fun _ => true :=
  ⟨sized_accepted, sized_counts⟩

end RiskProof.Main
