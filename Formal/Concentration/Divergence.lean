import Formal.Concentration.Pinsker
import Formal.Real.Power

/-!
# The shape of the divergence

`kl q p` is convex in `q`, and grows as `q` and `p` move apart. Chernoff's method, at its best rate
`logOdds q p`, gives exactly `kl q p` (`exp_neg_kl`).
-/

namespace RiskProof

variable {ℝ : Type} [RealField ℝ] {p q r u : ℝ}

/-- The logarithm of the odds ratio of `q` to `p`, which is the slope of `kl · p` at `q`. -/
def logOdds (q p : ℝ) : ℝ := (log q - log p) - (log (1 - q) - log (1 - p))

/-- The odds ratio grows with `q`. -/
theorem logOdds_le_logOdds (hq : 0 < q) (hqr : q ≤ r) (hr : r < 1) : logOdds q p ≤ logOdds r p := by
  have := (log_le_log hq (by grind)).2 hqr
  have := (log_le_log (x := 1 - r) (y := 1 - q) (by grind) (by grind)).2 (by grind)
  grind only [logOdds]

/-- The odds ratio is at most one below `p`. -/
theorem logOdds_nonpos (hq : 0 < q) (hqp : q ≤ p) (hp : p < 1) : logOdds q p ≤ 0 :=
  le_trans (logOdds_le_logOdds hq hqp hp) (by grind only [logOdds])

/-- **Gibbs' inequality**. -/
theorem kl_nonneg (hq₀ : 0 ≤ q) (hq₁ : q ≤ 1) (hp₀ : 0 < p) (hp₁ : p < 1) : 0 ≤ kl q p :=
  le_trans (mul_nonneg (by grind) sq_nonneg) (two_mul_sq_le_kl hq₀ hq₁ hp₀ hp₁)

/-- `kl · p` lies above each of its tangents. -/
theorem kl_add_mul_logOdds_le (hq₀ : 0 ≤ q) (hq₁ : q ≤ 1) (hr₀ : 0 < r) (hr₁ : r < 1) :
    kl r p + (q - r) * logOdds r p ≤ kl q p := by
  have : kl q p = kl q r + (kl r p + (q - r) * logOdds r p) := by simp only [kl, logOdds]; grind
  grind only [kl_nonneg hq₀ hq₁ hr₀ hr₁]

/-- The divergence grows as its arguments move apart. -/
theorem kl_le_kl (hq : 0 ≤ q) (hqr : q ≤ r) (hru : r ≤ u) (hup : u ≤ p) (hp : p < 1) :
    kl r u ≤ kl q p := by
  have second : kl r u ≤ kl r p := by
    have := kl_add_le_kl (le_trans hq hqr) hru hup hp
    have : 0 ≤ 4 * (u - r) * (p - u) := mul_nonneg (by grind) (by grind)
    grind only
  by_cases same : q = r
  · exact same ▸ second
  have tangent := kl_add_mul_logOdds_le (p := p) (r := r) hq (by grind) (by grind) (by grind)
  have : 0 ≤ (r - q) * -logOdds r p :=
    mul_nonneg (by grind) (by grind only [logOdds_nonpos (q := r) (by grind) (by grind) hp])
  grind only

/-- Chernoff's bound for a coin, at its best rate. -/
theorem exp_neg_kl (hq₀ : 0 < q) (hq₁ : q < 1) (hp₀ : 0 < p) (hp₁ : p < 1) :
    1 - p + p * exp (logOdds q p) = exp (logOdds q p * q) * exp (-kl q p) := by
  have hq' : 0 < 1 - q := by grind
  have hp' : 0 < 1 - p := by grind
  rw [← exp_add, show logOdds q p * q + -kl q p = log (1 - p) - log (1 - q) by
    simp only [kl, logOdds]; grind]
  simp only [logOdds, exp_sub, exp_log, hq₀, hp₀, hq', hp', div_div_right]
  have : p ≠ 0 ∧ 1 - q ≠ 0 := by grind
  grind

/-- The set of `q ≤ p` with `c ≤ kl q p` has a greatest element, if it has any. -/
theorem exists_greatest_le_kl {c : ℝ} (hp : p < 1) (h : ∃ q, 0 ≤ q ∧ q ≤ p ∧ c ≤ kl q p) :
    ∃ r, (0 ≤ r ∧ r ≤ p ∧ c ≤ kl r p) ∧ ∀ q, 0 ≤ q ∧ q ≤ p ∧ c ≤ kl q p → q ≤ r := by
  let far (q : ℝ) := 0 ≤ q ∧ q ≤ p ∧ c ≤ kl q p
  have le_sup (q : ℝ) (hq : far q) : q ≤ sSup far := le_sSup ⟨p, fun _ h => h.2.1⟩ hq
  have sup_le {b : ℝ} : (∀ q, far q → q ≤ b) → sSup far ≤ b := sSup_le h
  generalize sSup far = r at le_sup sup_le
  obtain ⟨q₀, hq₀⟩ := h
  have r_nonneg := le_trans hq₀.1 (le_sup q₀ hq₀)
  have r_le : r ≤ p := sup_le fun _ h => h.2.1
  refine ⟨r, ⟨r_nonneg, r_le, ?_⟩, le_sup⟩
  by_cases zero : r = 0
  · exact le_antisymm (le_sup q₀ hq₀) (zero ▸ hq₀.1) ▸ hq₀.2.2
  -- Above `r / 2` the slope is bounded, so points of the set near `r` bound `kl r p` from below.
  let steep := 1 - logOdds (r / 2) p
  have steep_pos : 0 < steep := by grind only [logOdds_nonpos (q := r / 2) (by grind) (by grind) hp]
  refine le_of_forall_pos_le_add fun ε hε => ?_
  have gap : 0 < ε / steep := div_pos hε steep_pos
  obtain ⟨q, hq, half, near⟩ : ∃ q, far q ∧ r / 2 < q ∧ r - q < ε / steep :=
    Classical.byContradiction fun none => by
      have := @sup_le (r / 2)
      have := @sup_le (r - ε / steep)
      generalize ε / steep = d at *
      grind
  have tangent := kl_add_mul_logOdds_le (p := p) (r := q) r_nonneg (by grind) (by grind) (by grind)
  have slope := mul_le_mul_of_nonneg_left
    (logOdds_le_logOdds (p := p) (by grind) (le_of_lt half) (by grind))
    (show 0 ≤ r - q by grind only [le_sup q hq])
  have near : (r - q) * (1 - logOdds (r / 2) p) < ε := (lt_div_iff steep_pos).1 near
  have := hq.2.2
  have := le_sup q hq
  clear gap steep_pos sup_le le_sup hq hq₀
  grind only

end RiskProof
