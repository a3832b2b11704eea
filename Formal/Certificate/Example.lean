import Formal.Certificate.Kinds

/-!
# Worked certificates

Two forecasters always say `true` and always say `false`, and twenty outcomes are all `true`. For
each kind and each sampling, the checker accepts a certificate that says something, and the sample
has the certificate's digests.
-/

namespace RiskProof.Example

universe u v

variable {ℝ : Type} [RealField ℝ]

/-- The loss of the constant forecast `h` on the outcome `z`. -/
def miss (h z : Bool) : ℝ := if h = z then 0 else 1

/-- The loss lies in `[0, 1]`. -/
theorem miss_mem (h : Bool) : MeasurableIn 0 1 (miss h : Bool → ℝ) :=
  ⟨fun _ _ => trivial, by grind [miss], by grind [miss]⟩

/-- The sample. -/
def outcomes (_ : Fin 20) : Bool := true

/-- A statistic is constant on it, so its digest need only be true of `n` equal values. -/
theorem describes {d : Design} {weight : Fin 20 → Bool → Nat} {cap n : Nat}
    {summary : Summary} {f : Bool → ℝ} (y : ℝ) (h : summary.Describes (.replicate n y))
    (value : f true = y := by grind [difference, miss])
    (light : ∀ i, d.sampling.weights (weight · true) n i ≤ cap := by decide)
    (size : repeated (.ofFn fun i => (d.sampling.weights (weight · true) n i, y)) =
      .replicate n y := by rfl) :
    d.Describes weight outcomes [⟨cap, n, summary⟩] f := by
  subst value
  exact ⟨.ofFn fun i => (d.sampling.weights (weight · true) n i, f true), [],
    by simp only [List.append_nil, outcomes, Sampling.values_const]; rfl,
    ⟨List.forall_mem_ofFn light, by rw [size, List.length_replicate], size ▸ h⟩, rfl⟩

/-! ### The best of two -/

/-- The first forecaster has risk at most 0.23 and is the better one. -/
def certificate : Selection.Certificate where
  sampling := .independent
  delta := 0.05
  paired := true
  complete := true
  tried := 2
  examples := 20
  eta := 0
  selected := 0
  excessRisk := 0
  unlisted := none
  candidates := [
    { errorsAtLeast := 0, errors := 0, lower := 0, upper := 0.23
      losses := [⟨1, 20, .binary 0 0⟩], versus := [⟨1, 20, .ternary 0 20 0⟩]
      isSelected := true, contender := true
      risk := ⟨0.23, .binomial 4⟩, success := ⟨1, .kl⟩, lead := ⟨1, .kl⟩ },
    { errorsAtLeast := 20, errors := 20, lower := 0.77, upper := 1
      losses := [⟨1, 20, .binary 20 20⟩], versus := [⟨1, 20, .ternary 0 0 20⟩]
      isSelected := false, contender := false
      risk := ⟨1, .kl⟩, success := ⟨0.23, .binomial 4⟩, lead := ⟨0.17, .exact⟩ }]

/-- Hints for the checker. -/
def witness : Selection.Witness :=
  { level := 5.08, pairLevel := 3.69, fewest := 0, bestUpper := 0.23, selectedAtLeast := 0
    selectedErrors := 0, selectedUpper := 0.23, unlisted := ⟨1, .kl⟩ }

/-- The checker accepts it. -/
theorem certificate_accepted : Selection.check certificate witness := by decide +kernel

/-- The sample has its digests. -/
theorem certificate_counts :
    certificate.Counts (miss (ℝ := ℝ)) [true, false] (fun _ _ => 1) outcomes (· == 0) := by
  have two {i : Nat} (hi : i < certificate.candidates.length) : i = 0 ∨ i = 1 := by
    simp [certificate] at hi; omega
  have binary {n : Nat} {y : ℝ} (hy : y = 0 ∨ y = 1) (total : (20 : Nat) * y = n) :
      (Summary.binary n n).Describes (.replicate 20 y) := by
    refine ⟨fun _ h => List.eq_of_mem_replicate h ▸ hy, ?_⟩
    simp only [sum_replicate, total, le_refl, and_self]
  refine ⟨?_, fun i _ => by cases i == 0 <;> simp, fun _ h _ => ?_, fun i hi => ?_, fun i hi => ?_,
    fun i hi => ?_⟩
  · simp only [certificate, Sampling.weights, sum_const, natCast_one, mul_one]
  · cases h
    · exact ⟨1, by decide, rfl⟩
    · exact ⟨0, by decide, rfl⟩
  · obtain rfl | rfl := two hi
    all_goals
      simp [certificate, Sampling.weights, outcomes, miss, sum_const, Decimal.toReal_ofNat]
      grind only
  · obtain rfl | rfl := two hi
    · exact describes 0 (binary (.inl rfl) (by algebra))
    · exact describes 1 (binary (.inr rfl) (by algebra))
  · obtain rfl | rfl := two hi
    · exact describes (1 / 2) (.refl _) (by grind [difference, certificate])
    · exact describes 0 (.refl _) (by grind [difference, miss, certificate])

/-! ### Against a baseline, under each sampling -/

/-- Against the forecaster who says `false`, the other gains at least `lower - 1`. -/
def comparison (sampling : Sampling) (cap n : Nat) (lower : Decimal) (loss : Limit) :
    Comparison.Certificate :=
  { sampling, delta := 0.05, tried := 2, examples := n
    candidates := [⟨[⟨cap, n, .ternary n 0 0⟩], lower, 2, ⟨1, .kl⟩, loss⟩] }

/-- As independent draws, the outcomes show a gain of 0.66. -/
def plainGain := comparison .independent 1 20 1.66 ⟨0.17, .exact⟩

/-- Ten outcomes weigh one, and ten weigh two. -/
def weights {Z : Type v} (i : Fin 20) (_ : Z) : Nat := if i.val < 10 then 1 else 2

/-- With those weights, they show a gain of 0.52. -/
def weightedGain := comparison (.weighted [⟨0.9, 1⟩] 2) 2 30 1.52 ⟨0.24, .bet 0.9⟩

/-- So do the first fifteen, even if that number was picked after looking. -/
def anytimeGain := comparison (.anytime [⟨0.9, 1⟩] 0 0) 1 15 1.52 ⟨0.24, .bet 0.9⟩

/-- The checker accepts all three. -/
theorem gains_accepted :
    [plainGain, weightedGain, anytimeGain].all (Comparison.check · ⟨3.69⟩) := by
  decide +kernel

/-- The sample has their digests. -/
theorem gains_counts :
    plainGain.Counts (miss (ℝ := ℝ)) false [true] (fun _ _ => 1) outcomes (fun _ => true) ∧
    weightedGain.Counts (miss (ℝ := ℝ)) false [true] weights outcomes (fun _ => true) ∧
    anytimeGain.Counts (miss (ℝ := ℝ)) false [true] (fun _ _ => 1) outcomes fun _ => true := by
  refine ⟨fun | 0, _ => ?_, fun | 0, _ => ?_, fun | 0, _ => ?_⟩ <;>
    exact ⟨.head _, describes 1 (.refl _)⟩

/-- An IID sample meets the assumptions of each sampling. -/
theorem gains_draws {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]
    {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {S : Fin 20 → Ω → Z} (iid : IID Pr S P) :
    plainGain.sampling.Draws Pr S (fun _ _ => 1) P ∧ weightedGain.sampling.Draws Pr S weights P ∧
      anytimeGain.sampling.Draws Pr S (fun _ _ => 1) P :=
  ⟨⟨iid, fun _ _ => rfl⟩,
    ⟨iid.independent, fun _ => ⟨fun _ _ => by grind only [weights],
      fun A hA => by simp only [iid.law _ A hA, sum_mul_right]⟩⟩,
    iid, .inl rfl⟩

/-! ### Clusters of random sizes -/

/-- An outcome `true` is a cluster of two examples, and `false` is a cluster of one. -/
def sizes (_ : Fin 20) (z : Bool) : Nat := if z then 2 else 1

/-- As twenty clusters, the outcomes show a gain of 0.62 per example. -/
def sizedGain := comparison (.sized 2) 2 40 1.62 ⟨0.19, .bet 0.9⟩

/-- The first fifteen show 0.52, even if that number was picked after looking. -/
def sizedAnytimeGain := comparison (.sizedAnytime [⟨0.9, 1⟩] 2) 2 30 1.52 ⟨0.24, .bet 0.9⟩

/-- The checker accepts both. -/
theorem sized_accepted : [sizedGain, sizedAnytimeGain].all (Comparison.check · ⟨3.69⟩) := by
  decide +kernel

/-- The sample has their digests. -/
theorem sized_counts :
    sizedGain.Counts (miss (ℝ := ℝ)) false [true] sizes outcomes (fun _ => true) ∧
    sizedAnytimeGain.Counts (miss (ℝ := ℝ)) false [true] sizes outcomes fun _ => true := by
  refine ⟨fun | 0, _ => ?_, fun | 0, _ => ?_⟩ <;> exact ⟨.head _, describes 1 (.refl _)⟩

/-! ### Ranks -/

/-- The first forecaster ranks first, and the other second. -/
def ranking : Ranking.Certificate :=
  { sampling := .independent, delta := 0.05, paired := true, tried := 2, examples := 20
    candidates := [
      ⟨0, 1, 1, [⟨1, 2, [⟨1, 20, .ternary 0 0 20⟩], ⟨0.5, .binomial 4⟩⟩], [], ⟨1, .kl⟩, ⟨1, .kl⟩⟩,
      ⟨1, 2, 2, [], [], ⟨1, .kl⟩, ⟨1, .kl⟩⟩] }

/-- The checker accepts it. -/
theorem ranking_accepted : Ranking.check ranking ⟨2, [2], .leaf 1, .leaf 1, 0⟩ := by decide +kernel

/-- The sample has its digests. -/
theorem ranking_counts :
    ranking.Counts (miss (ℝ := ℝ)) [true, false] (fun _ _ => 1) outcomes (· == 0) := by
  have win : ranking.Describes (fun _ _ => 1) outcomes [⟨1, 20, .ternary 0 0 20⟩]
      (difference (miss true) (miss false) : Bool → ℝ) := describes 0 (.refl _)
  simpa [Ranking.Certificate.Counts, ranking] using win

end RiskProof.Example
