import Formal.Probability.Coin
import Formal.Probability.Discrete
import Formal.Concentration.Thinning.Paths

/-!
# Independent rounds, seen backwards

Each of `N` examples is given a round, independently, and is in by round `r` with probability `t r`.
Seen from the last round backwards, the examples that are in are *thinned*: each stays from round
`r + 1` to round `r` with probability `t r / t (r + 1)`, independently. So they are a walk down a
tree of draws (`Rounds.prob_exists_eq`), and Ville's inequality applies to them.
-/

namespace RiskProof.Thinning

open Lottery

universe u

variable {ℝ : Type} [RealField ℝ] {N R : Nat} {t : Nat → ℝ}

/-- The chances `t r` of being in by round `r` are positive, and do not fall. -/
structure Rising (t : Nat → ℝ) : Prop where
  /-- Every round may have an example. -/
  pos : ∀ r, 0 < t r
  /-- An example that is in stays in. -/
  le_succ : ∀ r, t r ≤ t (r + 1)

/-- Whether an example that is in by round `r + 1` was in by round `r`. -/
noncomputable def stays (t : Nat → ℝ) (r : Nat) : Lottery ℝ Bool :=
  coin (2 * (t r / t (r + 1)) - 1)

/-- It was with probability `t r / t (r + 1)`. -/
theorem avg_stays (ht : Rising t) (r : Nat) (f : Bool → ℝ) :
    𝔼 b ~ stays t r, f b = t r / t (r + 1) * f true + (1 - t r / t (r + 1)) * f false := by
  have low := div_pos (ht.pos r) (ht.pos (r + 1))
  have high := div_le_one (ht.pos (r + 1)) (ht.le_succ r)
  rw [stays]
  generalize t r / t (r + 1) = p at low high
  rw [avg_coin (abs_le.2 (by algebra [low, high]))]
  algebra

/-- A round, and which examples are in by then. -/
abbrev Stage (N : Nat) := Nat × (Fin N → Bool)

/-- The stage one round earlier. -/
noncomputable def thin (t : Nat → ℝ) : Stage N → Lottery ℝ (Stage N)
  | (0, S) => .pure (0, S)
  | (r + 1, S) => (pi fun _ => stays t r).bind fun b => .pure (r, fun i => S i && b i)

/-- The round `j` if the example stays, and otherwise the one after `r`. -/
def orNext {r : Nat} (stayed : Bool) (j : Fin (r + 1)) : Fin (r + 2) :=
  bif stayed then j.castSucc else Fin.last _

/-- The round of an example that is in by round `r`. -/
noncomputable def roundBy (t : Nat → ℝ) : (r : Nat) → Lottery ℝ (Fin (r + 1))
  | 0 => .pure 0
  | r + 1 => (stays t r).bind fun b => (roundBy t r).bind fun j => .pure (orNext b j)

/-- The rounds of many examples can be drawn in two steps: which stay, and then their rounds. -/
theorem avg_pi_roundBy_succ (r : Nat) (f : (Fin N → Fin (r + 2)) → ℝ) :
    𝔼 J ~ pi fun _ => roundBy t (r + 1), f J = 𝔼 b ~ pi fun _ => stays t r,
      𝔼 J ~ pi fun _ => roundBy t r, f fun i => orNext (b i) (J i) := by
  induction N with
  | zero => exact congrArg f (funext (·.elim0))
  | succ N ih =>
    have cons (b : Bool) (j : Fin (r + 1)) (bs : Fin N → Bool) (J : Fin N → Fin (r + 1)) :
        (fun i => orNext (vecCons b bs i) (vecCons j J i)) =
          vecCons (orNext b j) fun i => orNext (bs i) (J i) := funext (Fin.cases rfl fun _ => rfl)
    simp only [avg_pi_succ, ih, cons, avg_comm (pi _) (roundBy t r)]
    simp only [roundBy, avg_bind, avg]
    exact avg_comm ..

/-- Thinning visits the stages that independent rounds give. -/
theorem avg_path_thin (A : Stage N → Prop) (r : Nat) (S : Fin N → Bool) :
    𝔼 p ~ path (thin t) r (r, S), indicator (∃ x ∈ p, A x) =
      𝔼 J ~ pi fun _ => roundBy t r, indicator (∃ q ≤ r, A (q, fun i => S i && (J i).val ≤ q)) := by
  have all {r : Nat} (S : Fin N → Bool) (J : Fin N → Fin (r + 1)) :
      (fun i => S i && (J i).val ≤ r) = S := funext fun i => by simp [Nat.le_of_lt_succ (J i).2]
  induction r generalizing S with
  | zero =>
    simp only [path, avg, List.mem_singleton, Nat.le_zero_eq, exists_eq_left, Fin.val_eq_zero,
      decide_true, Bool.and_true, avg_const]
  | succ r ih =>
    by_cases start : A (r + 1, S)
    · rw [avg_path_exists_of_start start, avg_congr _ (g := fun _ => 1), avg_const]
      exact fun J => if_pos ⟨r + 1, Nat.le_refl _, (all S J).symm ▸ start⟩
    have earlier (b : Fin N → Bool) (J : Fin N → Fin (r + 1)) {q : Nat} (hq : q ≤ r) :
        (fun i => S i && (orNext (b i) (J i)).val ≤ q) = fun i => S i && b i && (J i).val ≤ q :=
      funext fun i => by grind [orNext]
    rw [avg_path_exists_succ start, avg_pi_roundBy_succ]
    simp only [thin, avg_bind, avg, ih]
    refine avg_congr _ fun b => avg_congr _ fun J => congrArg indicator (propext ⟨?_, ?_⟩)
    · exact fun ⟨q, hq, visit⟩ => ⟨q, Nat.le_succ_of_le hq, (earlier b J hq).symm ▸ visit⟩
    · intro ⟨q, hq, visit⟩
      rcases Nat.le_or_eq_of_le_succ hq with hq | rfl
      · exact ⟨q, hq, earlier b J hq ▸ visit⟩
      · exact absurd (all S _ ▸ visit) start

/-- Independent draws from lotteries with the same laws have the same law. -/
private theorem avg_pi_congr {α : Type} {L M : Fin N → Lottery ℝ α}
    (same : ∀ i (f : α → ℝ), 𝔼 a ~ L i, f a = 𝔼 a ~ M i, f a) (f : (Fin N → α) → ℝ) :
    𝔼 x ~ pi L, f x = 𝔼 x ~ pi M, f x := by
  induction N with
  | zero => rfl
  | succ N ih => simp only [avg_pi_succ, same 0, ih fun i => same i.succ]

/-- A sum with its last term apart. -/
private theorem sum_castSucc {n : Nat} (f : Fin (n + 1) → ℝ) :
    ∑ j, f j = ∑ j : Fin n, f j.castSucc + f (Fin.last n) := by
  induction n with
  | zero => exact add_comm ..
  | succ n ih => exact (congrArg (f 0 + ·) (ih fun j => f j.succ)).trans (add_assoc ..).symm

/-- The chance of round `r` itself. -/
def mass (t : Nat → ℝ) : Nat → ℝ
  | 0 => t 0
  | r + 1 => t (r + 1) - t r

/-- `roundBy t r` is the law of a round, given that it is at most `r`. -/
theorem mul_avg_roundBy (ht : Rising t) (r : Nat) (f : Fin (r + 1) → ℝ) :
    t r * 𝔼 j ~ roundBy t r, f j = ∑ j, mass t j.val * f j := by
  induction r with
  | zero => exact (add_zero _).symm
  | succ r ih =>
    rw [sum_castSucc]
    simp only [Fin.val_castSucc, ← ih, roundBy, avg_bind, avg, avg_stays ht, orNext, cond_true,
      cond_false, avg_const, Fin.val_last]
    rw [mass]
    algebra [ne_of_gt (ht.pos (r + 1))]

variable {Ω : Type u} [MeasurableSpace Ω] {Pr : Probability ℝ Ω}

/-- The examples' rounds `J i` are independent, and each is at most `r` with probability `t r`. -/
structure Rounds (Pr : Probability ℝ Ω) (J : Fin N → Ω → Fin (R + 1)) (t : Nat → ℝ) : Prop where
  /-- The rounds are independent. -/
  independent : Independent Pr J
  /-- The chances are positive, and do not fall. -/
  rising : Rising t
  /-- Every example is in by the last round. -/
  last : t R = 1
  /-- The law of each round. -/
  law : ∀ i, ∀ r ≤ R, Pr (fun ω => (J i ω).val ≤ r) = t r

variable {J : Fin N → Ω → Fin (R + 1)}

/-- Independent rounds of any one law are such, if the first round is possible. -/
theorem Rounds.of_law (independent : Independent Pr J)
    (law : ∀ i, ∀ r ≤ R, Pr (fun ω => (J i ω).val ≤ r) = t r) (first : 0 < t 0) (hN : 0 < N) :
    Rounds Pr J fun r => t (min r R) := by
  have mono {q r : Nat} (h : q ≤ r) (hr : r ≤ R) : t q ≤ t r := by
    have event (r : Nat) := independent.measurable ⟨0, hN⟩ (B := (·.val ≤ r)) trivial
    rw [← law ⟨0, hN⟩ r hr, ← law ⟨0, hN⟩ q (by omega)]
    exact Pr.mono (event q) (event r) fun _ early => Nat.le_trans early h
  refine ⟨independent, ⟨fun r => lt_of_lt_of_le first (mono (by omega) (by omega)),
    fun r => mono (by omega) (by omega)⟩, ?_, fun i r hr => by rw [Nat.min_eq_left hr, law i r hr]⟩
  rw [Nat.min_self, ← law ⟨0, hN⟩ R (Nat.le_refl R), ← Pr.univ]
  exact Pr.congr fun ω => iff_true_intro (Nat.le_of_lt_succ (J _ ω).isLt)

/-- The chance of each round. -/
theorem Rounds.prob_eq (hJ : Rounds Pr J t) (i : Fin N) (j : Fin (R + 1)) :
    Pr (J i · = j) = mass t j.val := by
  have event (r : Nat) := hJ.independent.measurable i (B := (·.val ≤ r)) trivial
  match j with
  | ⟨0, _⟩ =>
    exact (Pr.congr fun ω => by rw [Fin.ext_iff, Nat.le_zero]).trans (hJ.law i 0 R.zero_le)
  | ⟨r + 1, _⟩ =>
    rw [mass, ← hJ.law i r (by omega), ← hJ.law i (r + 1) (by omega),
      ← Pr.diff (event _) (event _) fun _ => Nat.le_succ_of_le]
    exact Pr.congr fun ω => by simp only [Fin.ext_iff]; omega

/-- The stages of independent rounds are those of a walk that thins all the examples. -/
theorem Rounds.prob_exists_eq (hJ : Rounds Pr J t) (A : Stage N → Prop) :
    Pr (fun ω => ∃ r ≤ R, A (r, fun i => (J i ω).val ≤ r)) =
      𝔼 p ~ path (thin t) R (R, fun _ => true), indicator (∃ x ∈ p, A x) := by
  have same (i : Fin N) (f : Fin (R + 1) → ℝ) :
      𝔼 j ~ Pr.lottery (hJ.independent.measurable i), f j = 𝔼 j ~ roundBy t R, f j := by
    rw [← one_mul (avg (roundBy t R) _), ← hJ.last, mul_avg_roundBy hJ.rising]
    exact sum_congr fun j => congrArg (· * f j) (hJ.prob_eq i j)
  rw [hJ.independent.prob_eq_avg fun x => ∃ r ≤ R, A (r, fun i => (x i).val ≤ r), avg_path_thin]
  simp only [Bool.true_and]
  exact avg_pi_congr same _

end RiskProof.Thinning
