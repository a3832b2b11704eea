import Formal.Learning.Infinite.Thresholds
import Formal.Learning.PacBayes

/-!
# Infinite classes

These results need a countably additive sample space, as every probability measure is. Without that
they are false. The PAC-Bayes bound, at the end, does not need it.

A countable class is a sequence, which may repeat itself.
-/

namespace RiskProof.Main

universe u v w

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {Z : Type v} {δ : ℝ}

/-! ## Infinite classes: the vocabulary -/

/-- Countable additivity: the probabilities of shrinking events tend to that of their limit. -/
theorem countablyAdditive_def : Pr.CountablyAdditive ↔ ∀ (A : Nat → Ω → Prop) (p : ℝ),
    (∀ n, MeasurableSet (A n)) → (∀ n ω, A (n + 1) ω → A n ω) → (∀ n, p ≤ Pr (A n)) →
      p ≤ Pr fun ω => ∀ n, A n ω := .rfl

/-- The Rademacher complexity is the average, over fair signs, of the best agreement with them. -/
theorem rademacher_def (g : Nat → Z → ℝ) (s : Fin m → Z) : rademacher g s =
    𝔼 σ ~ .pi fun _ => coin 0, sSup fun y => ∃ k, (∑ i, sign (σ i) * g k (s i)) / m = y := rfl

/-- The VC dimension is at most `D` when no `D + 1` points can be labelled in every way. -/
theorem vcDimLE_def {ι : Type w} (H : ι → Z → Bool) (D : Nat) : VCDimLE H D ↔
    ∀ x : Fin (D + 1) → Z, ¬∀ y : Fin (D + 1) → Bool, ∃ k, ∀ i, H k (x i) = y i := .rfl

/-! ## Counting -/

/-- **Massart's lemma**, for a class that shows few patterns in `[0, 1]ᵐ` on the sample `s`. -/
theorem massart {g : Nat → Z → ℝ} {s : Fin m → Z} {patterns : List (Fin m → ℝ)}
    (unit : ∀ v ∈ patterns, ∀ i, 0 ≤ v i ∧ v i ≤ 1)
    (listed : ∀ k, (fun i => g k (s i)) ∈ patterns) (hm : 0 < m) :
    rademacher g s ≤ sqrt (log (patterns.length : ℝ) / (2 * m)) :=
  rademacher_le_of_patterns unit listed hm

/-- The **Sauer–Shelah lemma**, for a class of any size. -/
theorem sauer_shelah {ι : Type w} {H : ι → Z → Bool} {D : Nat} (dimension : VCDimLE H D)
    (x : Fin m → Z) : ∃ L : List (Fin m → Bool), (∀ k, (fun i => H k (x i)) ∈ L) ∧
      L.length ≤ ((List.range (D + 1)).map (choose m)).sum :=
  (dimension.exists_labellings x).imp fun _ ⟨few, listed⟩ => ⟨listed, smallSubsets_eq m _ ▸ few⟩

/-- The bound of Sauer and Shelah is a polynomial of degree `D`. -/
theorem sauer_shelah_polynomial {D : Nat} (hD : 0 < D) (hDm : D ≤ m) :
    (((List.range (D + 1)).map (choose m)).sum : Nat) ≤ (exp 1 * m / D : ℝ) ^ D :=
  smallSubsets_eq m _ ▸ smallSubsets_le hD hDm

/-! ## Countable additivity -/

variable [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z}

/-- Every finitely supported law is countably additive. -/
theorem finitely_supported_countably_additive (finite : FinitelySupported P) :
    P.CountablyAdditive := finite.countablyAdditive

/-- Every countably additive law has IID samples of every size, on a countably additive space. -/
theorem iid_exists_countably_additive (additive : P.CountablyAdditive) (m : Nat) :
    ∃ Pr : Probability ℝ (Fin m → Z), Pr.CountablyAdditive ∧ IID Pr (fun i s => s i) P :=
  ⟨_, (ProbabilityMeasure.pi _).additive, ProbabilityMeasure.iid_pi ⟨P, additive⟩ m⟩

/-- **Fubini's theorem**, for bounded functions. -/
theorem fubini (additive : Pr.CountablyAdditive) (additive' : P.CountablyAdditive) {f : Ω × Z → ℝ}
    (hf : BoundedMeasurable f) :
    expect Pr (fun ω => expect P fun z => f (ω, z)) =
      expect P fun z => expect Pr fun ω => f (ω, z) :=
  ProbabilityMeasure.expect_comm ⟨Pr, additive⟩ ⟨P, additive'⟩ hf

/-- **McDiarmid's inequality**, for a function that its argument `i` moves by at most `c i`. -/
theorem mcdiarmid (additive : Pr.CountablyAdditive) (independent : Independent Pr S)
    {f : (Fin m → Z) → ℝ} (hf : BoundedMeasurable f) {c : Fin m → ℝ}
    (differences : ∀ i x y, (∀ j, j ≠ i → x j = y j) → f x - f y ≤ c i) (pos : 0 < ∑ i, c i ^ 2)
    {t : ℝ} (ht : 0 ≤ t) :
    Pr (fun ω => t ≤ f (S · ω) - expect Pr fun ω => f (S · ω)) ≤ exp (-2 * t ^ 2 / ∑ i, c i ^ 2) :=
  BoundedDifferences.prob_le additive independent hf differences ht pos

/-! ## Rademacher complexity -/

section Rademacher

variable (additive : Pr.CountablyAdditive) (iid : IID Pr S P) {g : Nat → Z → ℝ}
  (unit : ∀ k, MeasurableIn 0 1 (g k)) (hm : 0 < m)
include additive iid unit hm

/-- **Symmetrization**. -/
theorem symmetrization : expect Pr (fun ω => ⨆ k, expect P (g k) - mean fun i => g k (S i ω)) ≤
    2 * expect Pr fun ω => rademacher g (S · ω) :=
  iid.expect_optimism_le additive (.of_unit unit) hm

/-- The **Rademacher bound**. -/
theorem rademacher_bound (hδ₀ : 0 < δ) (hδ₁ : δ < 1) : Pr.AtLeast (1 - δ) fun ω => ∀ k,
    expect P (g k) - (mean fun i => g k (S i ω)) ≤
      2 * expect Pr (fun ω => rademacher g (S · ω)) + sqrt (log (1 / δ) / (2 * m)) :=
  atLeast_sub_le_rademacher unit iid additive hm hδ₀ hδ₁

/-- The Rademacher bound with the sample's own complexity. -/
theorem empirical_rademacher_bound (hδ₀ : 0 < δ) (hδ₁ : δ < 1) : Pr.AtLeast (1 - δ) fun ω => ∀ k,
    expect P (g k) - (mean fun i => g k (S i ω)) ≤
      2 * rademacher g (S · ω) + 3 * sqrt (log (2 / δ) / (2 * m)) :=
  atLeast_sub_le_empirical_rademacher unit iid additive hm hδ₀ hδ₁

end Rademacher

/-! ## Finite VC dimension -/

section VC

variable {P : Probability ℝ (Z × Bool)} {S : Fin m → Ω → Z × Bool} {H : Nat → Z → Bool} {D : Nat}
  (additive : Pr.CountablyAdditive) (iid : IID Pr S P) (measurable : ∀ k, Measurable (H k))
  (dimension : VCDimLE H D) (hD : 0 < D) (hDm : D ≤ m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1)
include additive iid measurable dimension hD hDm hδ₀ hδ₁

/-- The **agnostic ERM bound for finite VC dimension**. Any `H k` whose sample error is within `η`
of the least has a true error within `2 a + η` of every other. -/
theorem vc_erm :
    let a := sqrt (2 * (D * log (exp 1 * m / D : ℝ)) / m) + sqrt (log (2 / δ) / (2 * m))
    Pr.AtLeast (1 - δ) fun ω => (∀ k, |trueError P (H k) - sampleError (S · ω) (H k)| ≤ a) ∧
      ∀ k (η : ℝ), (∀ j, sampleError (S · ω) (H k) ≤ sampleError (S · ω) (H j) + η) →
        ∀ j, trueError P (H k) - trueError P (H j) ≤ 2 * a + η :=
  (dimension.atLeast_abs_sub_le iid additive measurable hD hDm hδ₀ hδ₁).mono fun _ close =>
    ⟨close, fun _ _ => sub_le_of_abs_sub_le close⟩

/-- A number of examples that is enough for an excess risk of `ε`. -/
theorem vc_sample_size {ε : ℝ} (hε : 0 < ε) (forClass : 64 * D * log (64 / ε ^ 2) / ε ^ 2 ≤ m)
    (forConfidence : 8 * log (2 / δ) / ε ^ 2 ≤ m) : Pr.AtLeast (1 - δ) fun ω =>
      ∀ k (η : ℝ), (∀ j, sampleError (S · ω) (H k) ≤ sampleError (S · ω) (H j) + η) →
        ∀ j, trueError P (H k) - trueError P (H j) ≤ ε + η :=
  (dimension.atLeast_abs_sub_le iid additive measurable hD hDm hδ₀ hδ₁).mono
    fun _ close _ _ minimal j => by
      algebra [sub_le_of_abs_sub_le close minimal j,
        vcRadius_le_half hD hDm hδ₀ hδ₁ hε forClass forConfidence]

end VC

/-- The VC bound for **all real thresholds** at once, of which there are uncountably many. -/
theorem all_thresholds {P : Probability ℝ (ℝ × Bool)} {S : Fin m → Ω → ℝ × Bool}
    (additive : Pr.CountablyAdditive) (iid : IID Pr S P) (hm : 0 < m) (hδ₀ : 0 < δ) (hδ₁ : δ < 1) :
    Pr.AtLeast (1 - δ) fun ω => ∀ t : ℝ,
      |trueError P (fun x => t ≤ x) - sampleError (S · ω) (fun x => t ≤ x)| ≤
        sqrt (2 * log (exp 1 * m : ℝ) / m) + sqrt (log (2 / δ) / (2 * m)) :=
  vcRadius_one m δ ▸ atLeast_abs_sub_le_stump iid additive hm hδ₀ hδ₁

/-! ## PAC-Bayes -/

/-- The **PAC-Bayes-kl bound**. It holds for all weights `ρ` at once, so they may depend on the
sample. It bounds the classifier that is drawn by those weights, not their vote. -/
theorem pac_bayes_kl {n : Nat} {P : Probability ℝ (Z × Bool)} {S : Fin m → Ω → Z × Bool}
    {H : Fin n → Z → Bool} (iid : IID Pr S P) (measurable : ∀ k, Measurable (H k))
    (π : Weights ℝ n) (pos : ∀ k, 0 < π.weight k) (hm : 0 < m) (hδ : 0 < δ) :
    Pr.AtLeast (1 - δ) fun ω => ∀ ρ : Weights ℝ n,
      m * kl (∑ k, ρ.weight k * sampleError (S · ω) (H k)) (∑ k, ρ.weight k * trueError P (H k)) ≤
        (∑ k, ρ.weight k * (log (ρ.weight k) - log (π.weight k))) + log ((m + 1) / δ) :=
  atLeast_mul_kl_le_divergence iid measurable π pos hm hδ

end RiskProof.Main
