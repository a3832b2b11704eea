import Formal.Concentration.Duel.Bets
import Formal.Concentration.Duel.Example

/-!
# The duel

Gaffke's test of a bounded mean, behind the limits on a fixed IID sample. The notation is that of
`Formal.Main`. `Formal.Concentration.Duel.Basic` starts the proof.
-/

namespace RiskProof.Main

open List (Perm replicate)

universe u v

variable {ℝ : Type} [RealField ℝ] {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω} {m : Nat}
  {x : List ℝ} {α u : ℝ}

/-! ## The duel -/

/-- The positive entries fight the negative ones. When `a` meets `-b`, it removes `-b` with
probability `a / (a + b)`, and is otherwise removed. `duel` is the chance that no negative is
left. -/
theorem duel_characterization (S : List ℝ) :
    ((∀ y ∈ S, 0 ≤ y) → duel S = 1) ∧ ((∀ y ∈ S, y ≤ 0) → (∃ y ∈ S, y < 0) → duel S = 0) ∧
    ∀ a b R, 0 < a → 0 < b → Perm S (a :: -b :: R) →
      duel S = (a * duel (a :: R) + b * duel (-b :: R)) / (a + b) :=
  ⟨duel_of_nonneg, fun h ⟨_, mem, neg⟩ => duel_of_nonpos h mem neg, fun a b _ ha hb order => by
    algebra [harmonic_duel.round order, show a + b ≠ 0 by algebra [ha, hb]]⟩

/-- **Gaffke's test is valid**: for independent bounded variables of nonnegative mean, of any laws,
the duel beside their upper bound is a p-value. -/
theorem duel_valid {Y : Fin m → Ω → ℝ} {lo top : ℝ} (independent : Independent Pr Y)
    (bounded : ∀ i, MeasurableIn lo top (Y i)) (htop : 0 < top) (fair : ∀ i, 0 ≤ expect Pr (Y i))
    (hα : 0 ≤ α) : Pr (fun ω => duel (top :: List.ofFn (Y · ω)) ≤ α) ≤ α :=
  independent.prob_duel_le htop bounded fair hα

/-- The p-value of a sample from `[0, 1]`, for the hypothesis that its mean is at least `u`. -/
theorem pValue_characterization : pValue x u = duel ((1 - u) :: x.map (· - u)) := rfl

/-- Every `u` with a p-value of at most `α` is an upper confidence limit on the mean. Finite
additivity needs `u` to stay some margin `γ` below one. -/
theorem duel_upper_limit {Z : Type v} [MeasurableSpace Z] {P : Probability ℝ Z} {S : Fin m → Ω → Z}
    {f : Z → ℝ} {γ : ℝ} (iid : IID Pr S P) (unit : MeasurableIn 0 1 f) (hα : 0 ≤ α) (hγ : 0 < γ) :
    Pr.AtLeast (1 - α) fun ω => ∀ u, u ≤ 1 - γ → pValue (List.ofFn fun i => f (S i ω)) u ≤ α →
      expect P f < u :=
  (iid.atLeast_lt_pValue unit hα hγ).mono fun _ good u room small =>
    Std.not_le.1 fun low => Std.not_le.2 (good u low room) small

/-- On `k` ones and `j` zeros, the test is Clopper and Pearson's. -/
theorem duel_binomial (k j : Nat) (hu₀ : 0 ≤ u) (hu₁ : u ≤ 1) :
    pValue (replicate k 1 ++ replicate j 0) u = atMost k (k + j) u :=
  pValue_of_binary hu₀ hu₁ k j

/-- On a difference of right-or-wrong losses, tested for a mean of zero, it is the sign test. -/
theorem duel_sign_test (ones halves zeros : Nat) :
    pValue (replicate ones 1 ++ (replicate halves (1 / 2) ++ replicate zeros 0)) (1 / 2 : ℝ) =
      atMost ones (ones + zeros) (1 / 2) :=
  pValue_ternary_half

/-- The p-value is at most one over the wealth of any constant bet, even one picked after
looking. -/
theorem duel_within_bet {rate : ℝ} (small : ∀ y ∈ x, y ≤ 1) (hu : u < 1) (pos : 0 < rate)
    (safe : rate * (1 - u) < 1) :
    pValue x u ≤ exp (x.map fun y => -log (1 - rate * (y - u))).sum :=
  pValue_le_exp_cost ⟨pos, safe⟩ hu small

/-- So its limits lie within the `kl` limits. -/
theorem duel_within_kl {q : ℝ} (unit : ∀ y ∈ x, 0 ≤ y ∧ y ≤ 1) (mean : x.sum ≤ x.length * q)
    (hq : 0 ≤ q) (hqu : q ≤ u) (hu : u < 1) : pValue x u ≤ exp (-(x.length * kl q u)) :=
  pValue_le_exp_kl unit mean hq hqu hu

/-! ## Evaluating a duel -/

/-- The negative binomial law: `i` failures before the `j + 1`-th success. -/
theorem negBinomial_characterization (p : ℝ) (i j : Nat) :
    negBinomial p (j + 1) i = p * binomialMass j (j + i) p :=
  negBinomial_eq_binomialMass

/-- One positive value against two negative ones: a sum with a term for each positive entry. -/
theorem duel_exact {a b c : ℝ} {n k j : Nat} (ha : 0 < a) (hb : 0 < b) (hc : 0 < c) (hn : 0 < n) :
    duel (replicate j (-c) ++ (replicate n a ++ replicate k (-b))) = ∑ (i : Fin n),
      negBinomial (a / (a + b)) k i * ∑ (t : Fin (n - i)), negBinomial (a / (a + c)) j t :=
  duel_three_blocks ha hb hc (Nat.add_pos_left hn k)

/-- The **constant-time bound**. If `n` of the tilted entries `y / (1 - y)` are at least `a` and `k`
are at most `-b`, Chernoff's bound on the duel improves by the factor `B`. -/
theorem duel_blocks {S : List ℝ} {a b B : ℝ} {n k : Nat} (small : ∀ y ∈ S, y < 1) (ha : 0 < a)
    (hb : 0 < b) (hn : 0 < n) (hB : 0 ≤ B) (high : n ≤ S.countP fun y => a ≤ y / (1 - y))
    (low : k ≤ S.countP fun y => y / (1 - y) ≤ -b)
    (first : ∀ i, negBinomial (a / (a + b)) k i ≤ B * a)
    (second : ∀ i, negBinomial (b / (a + b)) n i ≤ B * b) :
    duel S ≤ exp (S.map fun y => -log (1 - y)).sum * B :=
  duel_eq_mgf_mul small ▸ mul_le_mul_of_nonneg_left
    (Spread.overshoot_le ⟨ha, hb, Nat.add_pos_left hn k, hB, first, second⟩
      (List.countP_map.symm ▸ high) (List.countP_map.symm ▸ low)) (exp_nonneg _)

/-- The hypotheses of `duel_valid` can hold with equality in its conclusion. And twenty ratings of
one half put the mean below 0.57 with 95% confidence, where Hoeffding's bound is 0.77. -/
theorem worked_duel : (∃ (Pr : Probability ℝ (Fin 2 → Bool)) (Y : Fin 2 → (Fin 2 → Bool) → ℝ),
      Independent Pr Y ∧ (∀ i, MeasurableIn (-1) 1 (Y i) ∧ expect Pr (Y i) = 0) ∧
        Pr (fun ω => duel (1 :: List.ofFn (Y · ω)) ≤ 1 / 4) = 1 / 4) ∧
    pValue (replicate 20 (1 / 2 : ℝ)) (57 / 100) ≤ 1 / 20 :=
  ⟨Example.duel_attained, Example.pValue_halves⟩

end RiskProof.Main
