import Formal.Learning.Example
import Formal.Learning.Intervals
import Formal.Learning.Paired
import Formal.Learning.Privacy
import Formal.Learning.SampleSize

/-!
# Worked instances of the sharper bounds

Each theorem is applied to an IID sample of `Example.law`, under which copying the bit has risk
`1 / 4` and flipping it has risk `3 / 4`. `FinitelySupported.exists_iid` gives such samples.
-/

namespace RiskProof.Example

universe u

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability CauchyReal Ω} {m : Nat}
  {S : Fin m → Ω → Bool × Bool}

/-- The examples that a rule gets wrong. -/
def wrong (h : Bool → Bool) (z : Bool × Bool) : Prop := h z.1 ≠ z.2

private theorem event (h : Bool → Bool) : MeasurableSet (wrong h) :=
  measurableSet_mistake fun _ _ => trivial

private theorem unit (h : Bool → Bool) : MeasurableIn (0 : CauchyReal) 1 (zeroOne h) :=
  measurableIn_zeroOne fun _ _ => trivial

private theorem risk_id : risk zeroOne law id = 1 / 4 :=
  (expect_indicator law (event id)).trans trueError_id

private theorem risk_not : risk zeroOne law not = 3 / 4 :=
  (expect_indicator law (event not)).trans trueError_not

private theorem id_mem : id ∈ rules := by simp [rules]

private theorem not_mem : not ∈ rules := by simp [rules]

private theorem not_ne_id : not ≠ id := fun h => nomatch congrFun h true

private theorem atMost_zero_four {ℝ : Type} [RealField ℝ] (p : ℝ) :
    atMost 0 4 p = (1 - p) ^ 4 := by
  simp [atMost, binomial, indicator]
  grind only

/-- By the exact intervals, four examples show that flipping makes errors. -/
theorem exact_finds_error (hS : IID Pr S law) (hm : m = 4) :
    Pr.AtLeast (1 - 1 / 20) fun ω => count (wrong not) (S · ω) ≠ 0 := by
  subst hm
  refine (atLeast_exact (H := rules) (K := 2) hS (fun h _ => event h) (by decide) (by decide)
    (by algebra)).mono fun ω tails none => Std.not_le.2 (tails not not_mem).1 ?_
  rw [none, show law (wrong not) = 3 / 4 from trueError_not, atMost_zero_four]
  numeric

/-- By the `kl` intervals, the error rate of copying is near `1 / 4`. -/
theorem kl_near_quarter (hS : IID Pr S law) (hm : 0 < m) : Pr.AtLeast (1 - 1 / 20) fun ω =>
    m * kl (sampleError (S · ω) id) (1 / 4 : CauchyReal) <
      log (2 * (2 : Nat) / (1 / 20) : CauchyReal) :=
  (atLeast_kl (H := rules) (K := 2) (γ := 1) hS (fun h _ => unit h) hm (by decide) (by decide)
    (by algebra) (by algebra) (by algebra)).mono fun _ near =>
      (risk_id ▸ (near id id_mem).1) (by algebra) (by algebra)

/-- By the paired bound, the sign test does not rule out copying. -/
theorem paired_keeps_id (hS : IID Pr S law) : Pr.AtLeast (1 - 1 / 20) fun ω =>
    let b := countOnly (wrong not) (wrong id) (S · ω)
    (1 / 20 / (2 * (1 : Nat)) : CauchyReal) <
      atMost b (b + countOnly (wrong id) (wrong not) (S · ω)) (1 / 2) := by
  refine (atLeast_paired (K := 1) hS id_mem (by decide) (by decide) (by algebra)
    (fun h _ => event h) fun h hh => ?_).mono fun _ limits => (limits not not_mem not_ne_id).1
  show trueError law id ≤ trueError law h
  obtain rfl | rfl : h = not ∨ h = id := by simpa [rules] using hh
  · rw [trueError_id, trueError_not]; grind only
  · exact le_refl _

/-- By the betting bound, nobody gets rich by betting that the gap is below its true value. -/
theorem betting_stays_poor (hS : IID Pr S law) : Pr.AtLeast (1 - 1 / 20) fun ω =>
    wealth (fun _ : Fin 1 => 1 / 2) (fun i => zeroOne not (S i ω) - zeroOne id (S i ω))
      (3 / 4 - 1 / 4) < ((1 : Nat) / (1 / 20) : CauchyReal) :=
  (atLeast_betting (K := 1) hS id_mem (by decide) (by decide) (by algebra) (fun h _ => unit h)
    Nat.one_pos fun _ => by grind only).mono fun _ bound => Std.not_le.1 fun rich =>
      Std.lt_irrefl (risk_id ▸ risk_not ▸ bound not not_mem not_ne_id _ rich)

/-- A thousand examples bring the excess risk to `2 / 5`, which is less than that of flipping. -/
theorem thousand_suffice (hS : IID Pr S law) (hm : m = 1000) : Pr.AtLeast (1 - 1 / 20) fun ω =>
    risk zeroOne law (select (sampleError (S · ω)) (0 : CauchyReal) rules rules_ne_nil) -
      minOver (risk zeroOne law) rules rules_ne_nil ≤ 2 / 5 + 0 :=
  (atLeast_excess_le_of_le (K := 2) hS (fun h _ => unit h) (by algebra) (by algebra) rules_ne_nil
    (by decide) (by algebra) (by numeric [hm])).mono fun _ excess => excess 0 (le_refl 0)

/-- By the realizable bound, flipping does not survive a hundred examples. -/
theorem hundred_expose (hS : IID Pr S law) (hm : m = 100) :
    Pr.AtLeast (1 - 1 / 20) fun ω => sampleError (S · ω) not ≠ (0 : CauchyReal) :=
  (atLeast_risk_le_of_le (H := rules) (K := 2) (ε := 1 / 2) hS (fun h _ => unit h) (by algebra)
    (by algebra) (by decide) (by decide) (by algebra) (by numeric [hm])).mono fun _ low flawless =>
      absurd (risk_not ▸ low not not_mem flawless) (by algebra)

/-- With nine tenths of the prior weight, copying gets almost the interval of a lone rule. -/
theorem weighted_near_quarter (hS : IID Pr S law) (hm : 0 < m) : Pr.AtLeast (1 - 1 / 20) fun ω =>
    |1 / 4 - sampleError (S · ω) id| <
      sqrt (log (2 / (9 / 10 * (1 / 20)) : CauchyReal) / (2 * m)) :=
  (atLeast_weighted (H := rules) (w := fun h => bif h true then 9 / 10 else 1 / 10) hS
    (fun h _ => unit h) (by algebra) (by algebra)
    (fun h _ => by cases h true <;> exact div_pos (by algebra) (by algebra))
    (show (1 / 10 + (9 / 10 + 0) : CauchyReal) ≤ 1 by grind only) hm).mono fun _ close =>
      risk_id ▸ close.1 id id_mem

/-- Private ERM at `ε = 1` between copying and flipping is nearly optimal nine times in ten. -/
theorem private_nearly_optimal (hS : IID Pr S law) (hm : 0 < m) :
    let ℓ (k : Fin 2) : Bool × Bool → CauchyReal := zeroOne (if k = 0 then id else not)
    1 - 1 / 20 - 1 / 20 ≤ expect Pr fun ω => privateERM 1 ℓ (S · ω) fun k =>
      risk ℓ law k - risk ℓ law 0 ≤
        2 * radius m 2 (1 / 20 : CauchyReal) +
          2 * log ((2 : Nat) / (1 / 20) : CauchyReal) / (1 * m) :=
  le_expect_privateERM hS (fun _ => unit _) hm (by algebra) (by algebra) (by algebra) (by algebra) 0

end RiskProof.Example
