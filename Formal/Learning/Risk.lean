import Formal.Probability.Expectation

/-!
# Risk

The definitions in which the learning theorems are stated. Hypotheses have any type `ι`, examples
have any measurable type `Z`, and `ℓ h z` is the loss of the hypothesis `h` on the example `z`.
A sample is a function `Fin m → Z`.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {m : Nat}

/-- The radius `√((log K + log (2 / δ)) / (2 m))` of simultaneous Hoeffding intervals for `K`
hypotheses on `m` examples. -/
noncomputable def radius (m K : Nat) (δ : ℝ) : ℝ := sqrt ((log (K : ℝ) + log (2 / δ)) / (2 * m))

section Loss

variable {ι : Type u} {Z : Type v}

/-- The mean loss of `h` on the sample `s`. -/
def empiricalRisk (ℓ : ι → Z → ℝ) (s : Fin m → Z) (h : ι) : ℝ := mean fun i => ℓ h (s i)

variable [MeasurableSpace Z]

/-- The expected loss of `h` on a fresh example of law `P`. -/
noncomputable def risk (ℓ : ι → Z → ℝ) (P : Probability ℝ Z) (h : ι) : ℝ := expect P (ℓ h)

/-- The sample `s` is `a`-representative: it estimates the risk of every `h ∈ H` to within `a`. -/
def Representative (ℓ : ι → Z → ℝ) (P : Probability ℝ Z) (H : List ι) (a : ℝ) (s : Fin m → Z) :
    Prop :=
  ∀ h ∈ H, |risk ℓ P h - empiricalRisk ℓ s h| < a

end Loss

section Classification

variable {X : Type u} {Y : Type v}

/-- The zero-one loss of a classifier on a labelled example. -/
noncomputable def zeroOne (h : X → Y) (z : X × Y) : ℝ := indicator (h z.1 ≠ z.2)

/-- The fraction of the sample `s` that `h` gets wrong. -/
noncomputable def sampleError (s : Fin m → X × Y) (h : X → Y) : ℝ :=
  mean fun i => indicator (h (s i).1 ≠ (s i).2)

/-- The probability that `h` gets a fresh example wrong. -/
def trueError [MeasurableSpace X] [MeasurableSpace Y] (P : Probability ℝ (X × Y)) (h : X → Y) : ℝ :=
  P fun z => h z.1 ≠ z.2

end Classification

end RiskProof
