import Formal.Real.Vector
import Formal.Probability.Independence

/-!
# Lotteries

A `Lottery` is a random experiment made of finitely many finite draws. Its average `𝔼 a ~ L, f a`
is a finite weighted sum, so it exists for every `f`, measurable or not, and averages commute
(`avg_comm`). `Lottery.law` is its `Probability`, whose expectation is that average (`expect_law`).
Mathlib's counterpart is a finitely supported `PMF`.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {α : Type u} {β : Type v} {n : Nat}

/-- A probability vector. -/
structure Weights (ℝ : Type) [RealField ℝ] (n : Nat) where
  /-- The weight of each index. -/
  weight : Fin n → ℝ
  /-- Weights are nonnegative. -/
  nonneg : ∀ k, 0 ≤ weight k
  /-- Weights sum to one. -/
  total : ∑ k, weight k = 1

/-- Equal weights. -/
def Weights.uniform (hn : 0 < n) : Weights ℝ n where
  weight _ := 1 / n
  nonneg _ := div_nonneg (by grind) (natCast_pos hn)
  total := by have : (0 : ℝ) < n := natCast_pos hn; rw [sum_const]; grind

/-- A random experiment with finitely many outcomes. -/
inductive Lottery (ℝ : Type) [RealField ℝ] (α : Type u)
  /-- The outcome is `a`. -/
  | pure (a : α)
  /-- Go on with `next k`, with probability `w.weight k`. -/
  | draw {n : Nat} (w : Weights ℝ n) (next : Fin n → Lottery ℝ α)

/-- The average `𝔼 a ~ L, f a` of a function over the outcomes of a lottery. -/
def Lottery.avg : Lottery ℝ α → (α → ℝ) → ℝ
  | .pure a, f => f a
  | .draw w next, f => ∑ k, w.weight k * (next k).avg f

@[inherit_doc Lottery.avg]
scoped notation "𝔼 " a " ~ " L ", " f:67 => Lottery.avg L fun a => f

namespace Lottery

variable (L : Lottery ℝ α) {f g : α → ℝ}

/-- Equal functions have equal averages. -/
theorem avg_congr (h : ∀ a, f a = g a) : 𝔼 a ~ L, f a = 𝔼 a ~ L, g a := congrArg _ (funext h)

/-- The average of a constant. -/
theorem avg_const (c : ℝ) : (𝔼 _ ~ L, c) = c := by
  induction L with
  | pure => rfl
  | draw w _ ih => simp only [avg, ih, sum_mul_right, w.total, one_mul]

/-- Averages add. -/
theorem avg_add : 𝔼 a ~ L, (f a + g a) = 𝔼 a ~ L, f a + 𝔼 a ~ L, g a := by
  induction L with
  | pure => rfl
  | draw _ _ ih => simp only [avg, ih, left_distrib, sum_add]

/-- A constant factor on the right leaves an average. -/
theorem avg_mul_right (c : ℝ) : 𝔼 a ~ L, f a * c = (𝔼 a ~ L, f a) * c := by
  induction L with
  | pure => rfl
  | draw _ _ ih => simp only [avg, ih, ← mul_assoc, sum_mul_right]

/-- A constant factor on the left leaves an average. -/
theorem avg_mul_left (c : ℝ) : 𝔼 a ~ L, c * f a = c * 𝔼 a ~ L, f a := by
  simp only [mul_comm c, avg_mul_right]

/-- Averages respect affine maps. -/
theorem avg_sub_mul (b c : ℝ) : 𝔼 a ~ L, (b - c * f a) = b - c * 𝔼 a ~ L, f a := by
  simp only [sub_eq_add_neg, ← neg_mul, avg_add, avg_const, avg_mul_left]

/-- Averages are monotone. -/
theorem avg_mono (h : ∀ a, f a ≤ g a) : 𝔼 a ~ L, f a ≤ 𝔼 a ~ L, g a := by
  induction L with
  | pure a => exact h a
  | draw w _ ih => exact sum_le_sum fun k => mul_le_mul_of_nonneg_left (ih k) (w.nonneg k)

/-- A lower bound of a function bounds its average. -/
theorem le_avg {c : ℝ} (h : ∀ a, c ≤ f a) : c ≤ 𝔼 a ~ L, f a := L.avg_const c ▸ L.avg_mono h

/-- An upper bound of a function bounds its average. -/
theorem avg_le {c : ℝ} (h : ∀ a, f a ≤ c) : 𝔼 a ~ L, f a ≤ c := L.avg_const c ▸ L.avg_mono h

/-- Averages commute with finite sums. -/
theorem avg_sum (f : Fin n → α → ℝ) : 𝔼 a ~ L, ∑ i, f i a = ∑ i, 𝔼 a ~ L, f i a := by
  induction n with
  | zero => exact L.avg_const 0
  | succ n ih => simp only [sum, avg_add, ih]

/-- **Fubini's theorem** for lotteries. -/
theorem avg_comm (M : Lottery ℝ β) (f : α → β → ℝ) :
    𝔼 a ~ L, 𝔼 b ~ M, f a b = 𝔼 b ~ M, 𝔼 a ~ L, f a b := by
  induction L with
  | pure => rfl
  | draw _ _ ih => simp only [avg, ih, avg_sum, avg_mul_left]

/-! ### Lotteries in sequence, and side by side -/

/-- Draw `a` from the first lottery, then draw from `K a`. -/
def bind : Lottery ℝ α → (α → Lottery ℝ β) → Lottery ℝ β
  | .pure a, K => K a
  | .draw w next, K => .draw w fun k => (next k).bind K

/-- The average over two stages is the iterated average. -/
theorem avg_bind (K : α → Lottery ℝ β) (f : β → ℝ) :
    𝔼 b ~ L.bind K, f b = 𝔼 a ~ L, 𝔼 b ~ K a, f b := by
  induction L with
  | pure => rfl
  | draw _ _ ih => simp only [bind, avg, ih]

/-- One independent draw from each `L i`. -/
def pi : {n : Nat} → (Fin n → Lottery ℝ α) → Lottery ℝ (Fin n → α)
  | 0, _ => .pure Fin.elim0
  | _ + 1, L => (L 0).bind fun a => (pi fun i => L i.succ).bind fun x => .pure (vecCons a x)

/-- There is only one empty tuple. -/
theorem avg_pi_zero (L : Fin 0 → Lottery ℝ α) (f : (Fin 0 → α) → ℝ) :
    𝔼 x ~ pi L, f x = f Fin.elim0 := rfl

/-- Average over the first draw, then over the others. -/
theorem avg_pi_succ (L : Fin (n + 1) → Lottery ℝ α) (f : (Fin (n + 1) → α) → ℝ) :
    𝔼 x ~ pi L, f x = 𝔼 a ~ L 0, 𝔼 x ~ pi fun i => L i.succ, f (vecCons a x) := by
  simp only [pi, avg_bind, avg]

/-- The average of a product of independent factors is the product of their averages. -/
theorem avg_pi_prod (L : Fin n → Lottery ℝ α) (f : Fin n → α → ℝ) :
    𝔼 x ~ pi L, ∏ i, f i (x i) = ∏ i, 𝔼 a ~ L i, f i a := by
  induction n with
  | zero => rfl
  | succ n ih =>
    simp only [avg_pi_succ, prod, vecCons_zero, vecCons_succ, avg_mul_left, avg_mul_right,
      ih _ fun i => f i.succ]

/-- The marginals of independent draws. -/
theorem avg_pi_eval (L : Fin n → Lottery ℝ α) (j : Fin n) (f : α → ℝ) :
    𝔼 x ~ pi L, f (x j) = 𝔼 a ~ L j, f a := by
  induction n with
  | zero => exact j.elim0
  | succ n ih =>
    cases j using Fin.cases <;> simp only [avg_pi_succ, vecCons_zero, vecCons_succ, avg_const, ih]

/-- Two-stage draws that are independent across coordinates can be merged one by one. -/
theorem avg_pi_pi {L : Fin n → Lottery ℝ α} {K : Fin n → α → Lottery ℝ β} {M : Fin n → Lottery ℝ β}
    (h : ∀ i (f : β → ℝ), 𝔼 a ~ L i, 𝔼 b ~ K i a, f b = 𝔼 b ~ M i, f b) (f : (Fin n → β) → ℝ) :
    𝔼 x ~ pi L, 𝔼 y ~ pi fun i => K i (x i), f y = 𝔼 y ~ pi M, f y := by
  induction n with
  | zero => rfl
  | succ n ih =>
    simp only [avg_pi_succ, vecCons_zero, vecCons_succ, avg_comm (pi _) (K 0 _),
      ih fun i => h i.succ, h 0]

/-! ### The law of a lottery -/

variable [MeasurableSpace α]

/-- The law of the outcome. It is a finite sum, which makes sense on every set. -/
noncomputable def law : Probability ℝ α where
  toFun A := 𝔼 a ~ L, indicator (A a)
  nonneg _ := L.le_avg (by grind [indicator])
  univ := (L.avg_congr fun _ => if_pos trivial).trans (L.avg_const 1)
  union _ _ disjoint := (L.avg_congr fun a => by grind [indicator, disjoint a]).trans L.avg_add

/-- A probability is the average of an indicator. -/
theorem law_apply (A : α → Prop) : L.law A = 𝔼 a ~ L, indicator (A a) := rfl

/-- Expectation under the law of a lottery is its average. -/
theorem expect_law (hf : BoundedMeasurable f) : expect L.law f = 𝔼 a ~ L, f a := by
  refine ((eq_mul_expect L.law (Λ := L.avg) (c := 1) (C := 1) (fun _ _ _ _ _ => ?_)
    (fun _ _ _ small => ?_) (fun _ _ => (one_mul _).symm) hf).trans (one_mul _)).symm
  · rw [avg_add, avg_mul_left]
  · simp only [one_mul, abs_le] at small ⊢
    exact ⟨L.le_avg fun a => (small a).1, L.avg_le fun a => (small a).2⟩

/-- Independent draws from one lottery are an IID sample of its law. -/
theorem iid_pi (n : Nat) : IID (pi fun _ : Fin n => L).law (fun i x => x i) L.law :=
  ⟨.eval, fun A _ => by
    simp only [law_apply, indicator_forall, avg_pi_prod _ fun i a => indicator (A i a)]⟩

end Lottery

end RiskProof
