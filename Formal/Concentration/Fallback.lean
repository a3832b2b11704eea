import Formal.Probability.Likely

/-!
# The fallback procedure

Claims `0, 1, 2, …` are tested in that order. Each is given a part of the failure probability
beforehand, and `spent k` is the sum of the parts before the `k`-th. A claim that passes hands on
all that it was tested at, and one that does not hands on nothing.

A false claim can be handed only the parts since the false claim before it, and those sums add up
to at most the whole (`Probability.atLeast_fallback`). So a part of zero costs nothing, however many
claims have one. If the p-values only rise along the way, the first claim may have the whole, and
there is no correction at all (`Probability.atLeast_of_monotone`).
-/

namespace RiskProof

universe u

variable {ℝ : Type} [RealField ℝ]

/-- The claim `t` ends a run in which each p-value is at most the parts since the run's start. -/
def FallbackPasses (spent p : Nat → ℝ) (t : Nat) : Prop :=
  ∃ start, start ≤ t ∧ ∀ k, start ≤ k → k ≤ t → p k ≤ spent (k + 1) - spent start

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {claim : Nat → Prop}
  {p : Nat → Ω → ℝ} {spent : Nat → ℝ}
  (valid : ∀ k, ¬claim k → ∀ α, 0 ≤ α → Pr.AtLeast (1 - α) fun ω => α < p k ω)
include valid

/-- The induction behind `atLeast_fallback`. Only the parts up to the last false claim are used,
and `fresh` is the place just after that one. -/
private theorem exists_atLeast_fallback (mono : ∀ j k, j ≤ k → spent j ≤ spent k) (n : Nat) :
    ∃ fresh, fresh ≤ n ∧ (∀ k, k + 1 = fresh → ¬claim k) ∧ (∀ k, fresh ≤ k → k < n → claim k) ∧
      Pr.AtLeast (1 - (spent fresh - spent 0)) fun ω =>
        ∀ t, t < fresh → FallbackPasses spent (p · ω) t → claim t := by
  induction n with
  | zero => exact ⟨0, Nat.le_refl 0, nofun, nofun, .of_forall (by algebra) nofun⟩
  | succ n ih =>
    obtain ⟨fresh, before, last, since, likely⟩ := ih
    by_cases holds : claim n
    · exact ⟨fresh, by omega, last, by grind only, likely⟩
    have stops := valid n holds _ (sub_nonneg_iff.2 (mono fresh (n + 1) (by omega)))
    refine ⟨n + 1, Nat.le_refl _, by grind only, by omega, ?_⟩
    refine ((likely.and stops).of_le (by algebra)).mono fun ω ⟨earlier, large⟩ t ht passes => ?_
    obtain early | middle | rfl : t < fresh ∨ fresh ≤ t ∧ t < n ∨ t = n := by omega
    · exact earlier t early passes
    · exact since t middle.1 middle.2
    obtain ⟨start, started, run⟩ := passes
    have late : fresh ≤ start := Nat.le_of_not_lt fun early =>
      last (fresh - 1) (by omega) <| earlier _ (by omega)
        ⟨start, by omega, fun k low _ => run k low (by omega)⟩
    algebra [run t started (Nat.le_refl t), mono fresh start late, large]

/-- **The fallback procedure is valid.** If each false claim has a valid p-value, then every claim
that passes is true, but with a probability of at most the sum of the parts. -/
theorem Probability.atLeast_fallback (mono : ∀ j k, j ≤ k → spent j ≤ spent k) (n : Nat) :
    Pr.AtLeast (1 - (spent n - spent 0)) fun ω =>
      ∀ t, t < n → FallbackPasses spent (p · ω) t → claim t := by
  obtain ⟨fresh, before, -, since, likely⟩ := exists_atLeast_fallback valid mono n
  refine (likely.of_le (by algebra [mono fresh n before])).mono fun _ earlier t ht passes => ?_
  exact (Nat.lt_or_ge t fresh).elim (earlier t · passes) (since t · ht)

/-- If the p-values only rise, **no correction is needed**: each may be compared with all of `α`. -/
theorem Probability.atLeast_of_monotone {α : ℝ} (hα : 0 ≤ α)
    (rising : ∀ ω j k, j ≤ k → p j ω ≤ p k ω) (n : Nat) :
    Pr.AtLeast (1 - α) fun ω => ∀ t, t < n → p t ω ≤ α → claim t := by
  have likely := Pr.atLeast_fallback (spent := fun k => if k = 0 then 0 else α) valid
    (by grind only) n
  refine (likely.of_le (by grind only)).mono fun ω sound t ht small =>
    sound t ht ⟨0, Nat.zero_le t, fun k _ hk => ?_⟩
  grind only [rising ω k t hk]

end RiskProof
