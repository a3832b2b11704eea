import Formal.Probability.Dynkin
import Formal.Probability.Finite

/-!
# Countably additive probabilities

`ProbabilityMeasure` bundles a probability with its countable additivity, which products need.
Expectations under it pass to monotone limits. Every finitely supported law is countably additive.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} {Z : Type v} [MeasurableSpace Ω] [MeasurableSpace Z]

/-- A probability measure in the usual sense. -/
structure ProbabilityMeasure (ℝ : Type) [RealField ℝ] (Ω : Type u) [MeasurableSpace Ω] where
  /-- The probabilities of the events. -/
  prob : Probability ℝ Ω
  /-- They are countably additive. -/
  additive : prob.CountablyAdditive

/-- A probability measure is a probability. -/
instance : Coe (ProbabilityMeasure ℝ Ω) (Probability ℝ Ω) := ⟨ProbabilityMeasure.prob⟩

attribute [coe] ProbabilityMeasure.prob

/-- The law of a random variable. -/
def ProbabilityMeasure.map (P : ProbabilityMeasure ℝ Ω) {X : Ω → Z} (hX : Measurable X) :
    ProbabilityMeasure ℝ Z :=
  ⟨P.prob.map hX, fun _ p hA shrinking =>
    P.additive _ p (fun n => hX (hA n)) fun n _ => shrinking n _⟩

namespace Probability.CountablyAdditive

variable {P : Probability ℝ Ω} {A : Nat → Ω → Prop}

/-- Countable additivity concerns the measurable sets alone. -/
theorem congr (additive : P.CountablyAdditive) {Q : Probability ℝ Ω}
    (h : ∀ A, MeasurableSet A → P A = Q A) : Q.CountablyAdditive := fun A p hA shrinking likely =>
  h _ (.forall_nat hA) ▸ additive A p hA shrinking fun n => (h _ (hA n)).symm ▸ likely n

/-- The probability of the limit of shrinking events is the infimum of theirs. -/
theorem le_prob_forall_iff (additive : P.CountablyAdditive) (hA : ∀ n, MeasurableSet (A n))
    (shrinking : ∀ n ω, A (n + 1) ω → A n ω) {p : ℝ} :
    p ≤ P (fun ω => ∀ n, A n ω) ↔ ∀ n, p ≤ P (A n) :=
  ⟨fun h n => le_trans h (P.mono (.forall_nat hA) (hA n) fun _ all => all n),
    additive A p hA shrinking⟩

/-- Events that shrink to nothing become as rare as one likes. -/
theorem exists_prob_lt (additive : P.CountablyAdditive) (hA : ∀ n, MeasurableSet (A n))
    (shrinking : ∀ n ω, A (n + 1) ω → A n ω) (vanish : ∀ ω, ∃ n, ¬A n ω) {ε : ℝ} (hε : 0 < ε) :
    ∃ n, P (A n) < ε := Classical.byContradiction fun none => by
  have likely := additive A ε hA shrinking fun n => Std.not_lt.1 fun rare => none ⟨n, rare⟩
  rw [P.eq_zero fun ω all => (vanish ω).elim fun n hn => hn (all n)] at likely
  algebra [likely, hε]

/-- **Monotone convergence**: if `f n` decreases to `g` or below, `g` keeps the lower bounds on
their expectations. -/
theorem le_expect (additive : P.CountablyAdditive) {f : Nat → Ω → ℝ} {g : Ω → ℝ} {p : ℝ}
    (hf : ∀ n, MeasurableIn 0 1 (f n)) (hg : MeasurableIn 0 1 g)
    (decreasing : ∀ n ω, f (n + 1) ω ≤ f n ω) (limit : ∀ ω b, (∀ n, b ≤ f n ω) → b ≤ g ω)
    (large : ∀ n, p ≤ expect P (f n)) : p ≤ expect P g := le_of_forall_pos_le_add fun ε hε => by
  let Far (n : Nat) (ω : Ω) := g ω + ε / 2 ≤ f n ω
  have event (n : Nat) : MeasurableSet (Far n) :=
    .le (hg.measurable.add (.const _)) (hf n).measurable
  obtain ⟨n, rare⟩ : ∃ n, P (Far n) < ε / 2 :=
    additive.exists_prob_lt event (fun n ω far => le_trans far (decreasing n ω))
      (fun ω => Classical.not_forall.1 fun all => by algebra [limit ω _ all, hε]) (by algebra [hε])
  have shifted := hg.bounded.add (.const (ε / 2))
  calc p ≤ expect P (f n) := large n
    _ ≤ expect P fun ω => indicator (Far n ω) + (g ω + ε / 2) :=
      expect_mono P (hf n).bounded (.add (.indicator (event n)) shifted) fun ω => by
        grind [indicator, (hf n).upper ω, hg.lower ω]
    _ ≤ expect P g + ε := by
      rw [expect_add P (.indicator (event n)) shifted, expect_add P hg.bounded (.const _),
        expect_indicator P (event n), expect_const]
      algebra [rare]

end Probability.CountablyAdditive

/-- The law of a sample from a countably additive space is countably additive. -/
theorem IID.countablyAdditive {Pr : Probability ℝ Ω} {P : Probability ℝ Z} {m : Nat}
    {S : Fin m → Ω → Z} (hS : IID Pr S P) (additive : Pr.CountablyAdditive) (hm : 0 < m) :
    P.CountablyAdditive :=
  (ProbabilityMeasure.map ⟨Pr, additive⟩ (hS.measurable ⟨0, hm⟩)).additive.congr (hS.law _)

/-- A point mass is countably additive. -/
theorem Probability.countablyAdditive_dirac (z : Z) : (dirac (ℝ := ℝ) z).CountablyAdditive :=
  fun A p _ _ likely => show p ≤ indicator (∀ n, A n z) by
    by_cases all : ∀ n, A n z
    · exact propext ⟨fun _ => all, fun _ => all 0⟩ ▸ likely 0
    · obtain ⟨n, out⟩ := Classical.not_forall.1 all
      exact propext (iff_of_false out all) ▸ likely n

/-- What holds of each of finitely many things from some point on holds of all at once. -/
theorem exists_forall_fin {n : Nat} {p : Fin n → Nat → Prop} (stays : ∀ i k, p i k → p i (k + 1))
    (h : ∀ i, ∃ k, p i k) : ∃ k, ∀ i, p i k := by
  have later (i : Fin n) (k l : Nat) (hk : p i k) : p i (k + l) := l.rec hk fun _ => stays i _
  induction n with
  | zero => exact ⟨0, fun i => i.elim0⟩
  | succ n ih =>
    obtain ⟨k, first⟩ := h 0
    obtain ⟨l, rest⟩ :=
      ih (p := fun i => p i.succ) (fun _ => stays _) (fun _ => h _) fun _ => later _
    exact ⟨k + l, Fin.cases (later 0 k l first) fun i => Nat.add_comm l k ▸ later _ l k (rest i)⟩

/-- A finitely supported law is countably additive: shrinking events stop losing its points. -/
theorem FinitelySupported.countablyAdditive {P : Probability ℝ Z}
    (hP : FinitelySupported P) : P.CountablyAdditive := by
  obtain ⟨n, w, z, law⟩ := hP
  refine Probability.CountablyAdditive.congr (fun A p _ shrinking likely => ?_)
    fun A hA => (law A hA).symm
  obtain ⟨k, settled⟩ : ∃ k, ∀ i, A k (z i) → ∀ l, A l (z i) :=
    exists_forall_fin (fun i k h next => h (shrinking k _ next)) fun i => by
      by_cases all : ∀ l, A l (z i)
      · exact ⟨0, fun _ => all⟩
      · exact (Classical.not_forall.1 all).imp fun _ out => out.elim
  refine le_trans (likely k) (sum_le_sum fun i => mul_le_mul_of_nonneg_left ?_ (w.nonneg i))
  show indicator (A k (z i)) ≤ indicator (∀ l, A l (z i))
  rw [propext ⟨settled i, fun all => all k⟩]
  exact le_refl _

end RiskProof
