import Formal.Real.Power
import Formal.Real.Vector

/-!
# The Sauer–Shelah lemma

A class that can label no `D + 1` points in every way labels `m` points in at most
`C(m, 0) + … + C(m, D) ≤ (e m / D) ^ D` ways. Drop the first point: the labellings of the others
count once if they occur, and once more if they occur with both labels of the first.
-/

namespace RiskProof

universe u v

variable {ℝ : Type} [RealField ℝ] {ι : Type u} {X : Type v} {m d D : Nat}

/-- The classifiers `H k` label the points `x` in every possible way. -/
def Shatters (H : ι → X → Bool) (x : Fin d → X) : Prop :=
  ∀ y : Fin d → Bool, ∃ k, ∀ i, H k (x i) = y i

/-- The VC dimension of `H` is at most `D`. -/
def VCDimLE (H : ι → X → Bool) (D : Nat) : Prop := ∀ x : Fin (D + 1) → X, ¬Shatters H x

/-- The number of subsets of `m` things that have fewer than `d` members. -/
def smallSubsets (m : Nat) : Nat → Nat
  | 0 => 0
  | d + 1 => smallSubsets m d + choose m d

/-- It is the sum of the first `d` binomial coefficients. -/
theorem smallSubsets_eq (m d : Nat) : smallSubsets m d = ((List.range d).map (choose m)).sum := by
  induction d <;> simp_all [smallSubsets, List.range_succ]

/-- Pascal's rule, summed. -/
theorem smallSubsets_succ (m d : Nat) :
    smallSubsets (m + 1) (d + 1) = smallSubsets m (d + 1) + smallSubsets m d := by
  induction d with
  | zero => simp [smallSubsets, choose]
  | succ d ih => rw [smallSubsets, ih]; simp only [smallSubsets, choose]; omega

/-- The empty set has one subset. -/
theorem smallSubsets_zero (d : Nat) : smallSubsets 0 (d + 1) = 1 := by
  induction d <;> simp_all [smallSubsets, choose]

/-- Sauer–Shelah for a set `F` of labellings that misses some labelling of every `d` places. -/
theorem exists_labellings (F : (Fin m → Bool) → Prop)
    (misses : ∀ places : Fin d → Fin m, ¬∀ y : Fin d → Bool, ∃ p, F p ∧ ∀ i, p (places i) = y i) :
    ∃ L : List (Fin m → Bool), L.length ≤ smallSubsets m d ∧ ∀ p, F p → p ∈ L := by
  classical
  induction m generalizing d with
  | zero =>
    obtain _ | d := d
    · exact ⟨[], Nat.le_refl 0, fun p hp => (misses Fin.elim0 fun _ => ⟨p, hp, (·.elim0)⟩).elim⟩
    · exact ⟨[Fin.elim0], Nat.le_of_eq (smallSubsets_zero d).symm,
        fun p _ => List.mem_singleton.2 (funext (·.elim0))⟩
  | succ m ih =>
    obtain _ | d := d
    · exact ⟨[], Nat.le_refl 0, fun p hp => (misses Fin.elim0 fun _ => ⟨p, hp, (·.elim0)⟩).elim⟩
    obtain ⟨once, few, occurs⟩ := ih (d := d + 1) (fun p => ∃ b, F (vecCons b p))
      fun places all => misses (fun i => (places i).succ) fun y =>
        have ⟨_, ⟨_, hp⟩, agrees⟩ := all y
        ⟨_, hp, agrees⟩
    obtain ⟨twice, fewer, both⟩ := ih (d := d) (fun p => ∀ b, F (vecCons b p))
      fun places all => misses (vecCons 0 fun i => (places i).succ) fun y =>
        have ⟨_, hp, agrees⟩ := all fun i => y i.succ
        ⟨_, hp (y 0), Fin.cases rfl agrees⟩
    refine ⟨once.map (fun p => vecCons (decide (F (vecCons true p))) p) ++
        twice.map (vecCons false),
      by simpa [smallSubsets_succ] using Nat.add_le_add few fewer, fun p hp => ?_⟩
    obtain ⟨b, p, rfl⟩ : ∃ b q, vecCons b q = p := ⟨_, _, vecCons_head_tail p⟩
    by_cases first : decide (F (vecCons true p)) = b
    · exact List.mem_append_left _ (List.mem_map.2 ⟨p, occurs p ⟨b, hp⟩, first ▸ rfl⟩)
    · obtain ⟨rfl, other⟩ : b = false ∧ F (vecCons true p) := by cases b <;> simp_all
      exact List.mem_append_right _ (List.mem_map_of_mem (both p (Bool.rec hp other)))

/-- The **Sauer–Shelah lemma**. -/
theorem VCDimLE.exists_labellings {H : ι → X → Bool} (h : VCDimLE H D) (x : Fin m → X) :
    ∃ L : List (Fin m → Bool), L.length ≤ smallSubsets m (D + 1) ∧ ∀ k, (H k <| x ·) ∈ L :=
  (RiskProof.exists_labellings (fun p => ∃ k, (H k <| x ·) = p) fun places all =>
    h (x <| places ·) fun y => have ⟨_, ⟨k, eq⟩, agrees⟩ := all y; ⟨k, by rwa [← eq] at agrees⟩).imp
    fun _ ⟨few, listed⟩ => ⟨few, fun k => listed _ ⟨k, rfl⟩⟩

/-- The small subsets are among the terms of `(1 + x) ^ m`, where they weigh at least `x ^ D`. -/
theorem smallSubsets_mul_pow_le {x : ℝ} (hx₀ : 0 ≤ x) (hx₁ : x ≤ 1) (m D : Nat) :
    smallSubsets m (D + 1) * x ^ D ≤ (1 + x) ^ m := by
  induction m generalizing D with
  | zero =>
    rw [smallSubsets_zero, natCast_one, one_mul, pow_zero]
    exact (abs_le.1 (abs_pow_le_one (by grind [abs]) D)).2
  | succ m ih =>
    have fewer : smallSubsets m D * x ^ D ≤ (1 + x) ^ m * x := by
      obtain _ | D := D
      · rw [smallSubsets, natCast_zero, zero_mul]
        exact mul_nonneg (pow_nonneg (by algebra [hx₀]) m) hx₀
      · rw [pow_succ, ← mul_assoc]
        exact mul_le_mul_of_nonneg_right (ih D) hx₀
    rw [smallSubsets_succ, natCast_add, right_distrib, pow_succ, left_distrib, mul_one]
    exact add_le_add (ih D) fewer

/-- The number of labellings grows as a polynomial of degree `D`. -/
theorem smallSubsets_le (hD : 0 < D) (hDm : D ≤ m) :
    (smallSubsets m (D + 1) : ℝ) ≤ (exp 1 * m / D) ^ D := by
  have hm : 0 < m := Nat.lt_of_lt_of_le hD hDm
  have share : (0 : ℝ) < D / m := div_pos (natCast_pos hD) (natCast_pos hm)
  rw [← mul_le_mul_iff_right (pow_pos share D)]
  calc smallSubsets m (D + 1) * (D / m : ℝ) ^ D
      ≤ (1 + D / m : ℝ) ^ m :=
        smallSubsets_mul_pow_le (le_of_lt share)
          (div_le_one (natCast_pos hm) (natCast_le.2 hDm)) m D
    _ ≤ exp (m * (D / m : ℝ)) := one_add_pow_le_exp (by algebra [share]) m
    _ = exp 1 ^ D := by rw [exp_pow, mul_comm, div_mul_natCast hm, mul_one]
    _ = _ := by
        rw [← mul_pow]
        congr 1
        algebra [ne_of_gt (natCast_pos (ℝ := ℝ) hD), ne_of_gt (natCast_pos (ℝ := ℝ) hm)]

end RiskProof
