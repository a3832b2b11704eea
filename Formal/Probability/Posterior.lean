import Formal.Real.LogOdds
import Formal.Probability.Coin

/-!
# Posterior laws

`IsPosterior` describes a posterior without dividing by probabilities: after the observation, the
parameter may be drawn again from the posterior, and the joint law does not change. Posteriors of
independent problems multiply (`IsPosterior.pi`), and those of repeated observations compose
(`IsPosterior.iterate`).
-/

namespace RiskProof

open Lottery

variable {ℝ : Type} [RealField ℝ] {Θ Z : Type} {d : Nat}

/-- If `θ` is drawn from `prior` and `z` from `K θ`, then given `z` the law of `θ` is `post z`. -/
def IsPosterior (prior : Lottery ℝ Θ) (K : Θ → Lottery ℝ Z) (post : Z → Lottery ℝ Θ) : Prop :=
  ∀ f : Θ → Z → ℝ, 𝔼 θ ~ prior, 𝔼 z ~ K θ, f θ z = 𝔼 θ ~ prior, 𝔼 z ~ K θ, 𝔼 θ' ~ post z, f θ' z

/-- Independent parameters, observed independently, stay independent. -/
theorem IsPosterior.pi {prior : Fin d → Lottery ℝ Θ} {K : Fin d → Θ → Lottery ℝ Z}
    {post : Fin d → Z → Lottery ℝ Θ} (h : ∀ j, IsPosterior (prior j) (K j) (post j)) :
    IsPosterior (pi prior) (fun θ => pi fun j => K j (θ j)) fun z => pi fun j => post j (z j) := by
  intro f
  induction d with
  | zero => rfl
  | succ d ih =>
    simp only [avg_pi_succ, vecCons_zero, vecCons_succ, avg_comm (Lottery.pi _) (K 0 _),
      avg_comm (Lottery.pi _) (post 0 _)]
    refine (h 0 _).trans (avg_congr _ fun _ => avg_congr _ fun z => avg_congr _ fun θ => ?_)
    exact ih (fun j => h j.succ) fun θs zs => f (vecCons θ θs) (vecCons z zs)

/-- If each observation `z` adds `evidence z` to the vector that describes the belief about `θ`,
then a sample adds the sum of its evidence. -/
theorem IsPosterior.iterate {belief : (Fin d → ℝ) → Lottery ℝ Θ} {K : Θ → Lottery ℝ Z}
    {evidence : Z → Fin d → ℝ}
    (step : ∀ u, IsPosterior (belief u) K fun z => belief fun j => u j + evidence z j)
    (n : Nat) (u : Fin d → ℝ) :
    IsPosterior (belief u) (fun θ => Lottery.pi fun _ : Fin n => K θ)
      fun s => belief fun j => u j + ∑ k, evidence (s k) j := by
  intro f
  induction n generalizing u with
  | zero => simp only [avg_pi_zero, sum, add_zero, avg_const]
  | succ n ih =>
    simp only [avg_pi_succ, sum, vecCons_zero, vecCons_succ, ← add_assoc]
    refine (step u _).trans (.trans ?_ (step u _).symm)
    exact avg_congr _ fun _ => avg_congr _ fun z => ih _ fun θ s => f θ (vecCons z s)

/-- **Bayes' rule** in log-odds: a copy of a sign that is right with log-odds `ℓ` adds `± ℓ` to the
log-odds of that sign. -/
theorem isPosterior_coin (u ℓ : ℝ) :
    IsPosterior (coin (bias u)) (fun θ => coin (sign θ * bias ℓ))
      fun z => coin (bias (u + sign z * ℓ)) := by
  intro f
  have valid (θ : Bool) : |sign θ * bias ℓ| ≤ 1 := abs_sign_mul θ (bias ℓ) ▸ abs_bias_le ℓ
  have up := bias_add u ℓ
  have down := bias_add u (-ℓ)
  rw [bias_neg] at down
  simp only [avg_coin (abs_bias_le _), avg_coin (valid _)]
  simp only [sign_true, sign_false, neg_mul, one_mul]
  grind

end RiskProof
