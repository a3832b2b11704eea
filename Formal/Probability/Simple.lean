import Formal.Probability.Basic
import Formal.Probability.Borel

/-!
# Simple functions

A simple function is a formal combination `c₁ 1[A₁] + … + cₙ 1[Aₙ]` of measurable sets, which may
overlap, and its integral is `c₁ P(A₁) + … + cₙ P(Aₙ)`. The integral is monotone in the function
that the combination denotes (`integral_mono`), and every bounded measurable function is a uniform
limit of simple ones (`exists_approx`).
-/

namespace RiskProof

universe u

/-- A finite linear combination of indicators of measurable sets. -/
inductive Simple (ℝ : Type) (Ω : Type u) [MeasurableSpace Ω]
  /-- The empty combination. -/
  | zero
  /-- The combination `c 1[A] + rest`. -/
  | cons (c : ℝ) (A : Ω → Prop) (hA : MeasurableSet A) (rest : Simple ℝ Ω)

namespace Simple

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω]

/-- The function that a combination denotes. -/
noncomputable def eval : Simple ℝ Ω → Ω → ℝ
  | zero, _ => 0
  | cons c A _ s, ω => c * indicator (A ω) + s.eval ω

/-- The integral of a combination against a set function `μ`. -/
def integral (μ : (Ω → Prop) → ℝ) : Simple ℝ Ω → ℝ
  | zero => 0
  | cons c A _ s => c * μ A + s.integral μ

/-- The combination `a s + t`. -/
def scaleAdd (a : ℝ) : Simple ℝ Ω → Simple ℝ Ω → Simple ℝ Ω
  | zero, t => t
  | cons c A hA s, t => cons (a * c) A hA (scaleAdd a s t)

/-- `scaleAdd a s t` is the function `a * s + t`. -/
theorem eval_scaleAdd (a : ℝ) (s t : Simple ℝ Ω) (ω : Ω) :
    (scaleAdd a s t).eval ω = a * s.eval ω + t.eval ω := by
  induction s <;> simp only [scaleAdd, eval] <;> grind

/-- The integral of simple functions is linear. -/
theorem integral_scaleAdd (μ : (Ω → Prop) → ℝ) (a : ℝ) (s t : Simple ℝ Ω) :
    (scaleAdd a s t).integral μ = a * s.integral μ + t.integral μ := by
  induction s <;> simp only [scaleAdd, integral] <;> grind

/-- Simple functions are bounded and measurable. -/
theorem boundedMeasurable (s : Simple ℝ Ω) : BoundedMeasurable s.eval := by
  induction s with
  | zero => exact .const 0
  | cons c A hA s ih => exact ((BoundedMeasurable.const c).mul (.indicator hA)).add ih

variable (P : Probability ℝ Ω)

/-- The integral of `s` over the set `B`. -/
def integralOn (B : Ω → Prop) (s : Simple ℝ Ω) : ℝ := s.integral fun A => P fun ω => B ω ∧ A ω

/-- An integral over `B` splits into the parts inside and outside `C`. -/
theorem integralOn_split {B C : Ω → Prop} (hB : MeasurableSet B) (hC : MeasurableSet C)
    (s : Simple ℝ Ω) : s.integralOn P B =
      s.integralOn P (fun ω => B ω ∧ C ω) + s.integralOn P fun ω => B ω ∧ ¬C ω := by
  unfold integralOn
  induction s with
  | zero => grind [integral]
  | cons c A hA s ih =>
    simp only [integral, ih, P.split (hB.and hA) hC, and_right_comm (b := A _)]
    grind

/-- Induction on the terms: cutting `B` along the first set makes the first term constant. -/
theorem mul_le_integralOn {B : Ω → Prop} (hB : MeasurableSet B) {b : ℝ} {s : Simple ℝ Ω}
    (h : ∀ ω, B ω → b ≤ s.eval ω) : b * P B ≤ s.integralOn P B := by
  induction s generalizing B b with
  | zero =>
    by_cases nonempty : ∃ ω, B ω
    · obtain ⟨ω, hω⟩ := nonempty
      exact le_trans (mul_le_mul_of_nonneg_right (h ω hω) (P.nonneg hB))
        (le_of_eq (zero_mul _))
    · exact P.eq_zero (not_exists.1 nonempty) ▸ le_of_eq (mul_zero b)
  | cons c A hA s ih =>
    have inside := ih (hB.and hA) (b := b - c) fun ω ⟨hB, hA⟩ => by
      have := h ω hB
      rw [eval, indicator, if_pos hA] at this
      grind
    have outside := ih (hB.and hA.not) (b := b) fun ω ⟨hB, hA⟩ => by
      have := h ω hB
      rw [eval, indicator, if_neg hA] at this
      grind
    show b * P B ≤ c * P (fun ω => B ω ∧ A ω) + s.integralOn P B
    rw [P.split hB hA, s.integralOn_split P hB hA]
    grind

/-- The integral of simple functions is monotone, here with a slack `ε`. -/
theorem integral_mono {s t : Simple ℝ Ω} {ε : ℝ} (h : ∀ ω, s.eval ω ≤ t.eval ω + ε) :
    s.integral P ≤ t.integral P + ε := by
  have := mul_le_integralOn P (.const True) (b := -ε) (s := scaleAdd (-1) s t) fun ω _ => by
    grind [eval_scaleAdd, h ω]
  simp only [integralOn, true_and, P.univ, integral_scaleAdd] at this
  change _ ≤ -1 * s.integral P + t.integral P at this
  grind

/-- Approximation from below by a staircase with steps of height `ε`. -/
theorem exists_approx {f : Ω → ℝ} (hf : BoundedMeasurable f) {ε : ℝ} (hε : 0 < ε) :
    ∃ s : Simple ℝ Ω, ∀ ω, |f ω - s.eval ω| ≤ ε := by
  obtain ⟨B, hB⟩ := hf.bounded
  simp only [abs_le] at hB ⊢
  have staircase (n : Nat) : ∃ s : Simple ℝ Ω, ∀ ω,
      (f ω ≤ n * ε - B → s.eval ω ≤ f ω ∧ f ω ≤ s.eval ω + ε) ∧
      (n * ε - B < f ω → s.eval ω = n * ε - B) := by
    induction n with
    | zero =>
      refine ⟨cons (-B) _ (.const True) zero, fun ω => ?_⟩
      simp only [eval, indicator, if_true, natCast_zero]
      grind [hB ω]
    | succ n ih =>
      obtain ⟨s, hs⟩ := ih
      refine ⟨cons ε _ (measurable_iff.1 hf.measurable (n * ε + ε - B)) s, fun ω => ?_⟩
      have := hs ω
      simp only [eval, indicator, natCast_succ]
      split <;> grind
  obtain ⟨n, hn⟩ := exists_lt_nat_mul (2 * B) hε
  exact (staircase n).imp fun s hs ω => by grind [hs ω, hB ω]

end Simple

end RiskProof
