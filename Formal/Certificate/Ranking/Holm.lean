import Formal.Certificate.Ranking.Claims
import Formal.Certificate.Ranking.Order

/-!
# Holm's procedure

A win is true if it was tested with a share for each pair that is not truly in order
(`Certificate.WinsHold`), and then so is a chain of such wins (`lt_of_beats`). True wins are not
among those pairs, so each round shows that there are fewer of them (`length_unordered_le`). Nothing
here asks what the risks are, or how a win was tested.

## References

* S. Holm, *A simple sequentially rejective multiple test procedure*, 1979.
-/

namespace RiskProof.Ranking

open Decimal

universe w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {R : ι → ℝ} {c : Certificate}
  {w : Witness} {H : List ι} {listed : Nat → ι} {x y : Candidate} {shares : Nat}

open Classical in
/-- Two different members are an ordered pair. -/
theorem mem_orderedPairs {g h : ι} (hg : g ∈ H) (hh : h ∈ H) (ne : h ≠ g) :
    (g, h) ∈ orderedPairs H :=
  List.mem_flatMap_of_mem hg (List.mem_map_of_mem ((List.mem_erase_of_ne ne).2 hh))

open Classical in
/-- Both members of an ordered pair are in the class. -/
theorem of_mem_orderedPairs {pair : ι × ι} (h : pair ∈ orderedPairs H) :
    pair.1 ∈ H ∧ pair.2 ∈ H := by
  obtain ⟨g, hg, mem⟩ := List.mem_flatMap.1 h
  obtain ⟨_, hh, rfl⟩ := List.mem_map.1 mem
  exact ⟨hg, List.mem_of_mem_erase hh⟩

open Classical in
/-- There are at most `K (K - 1)` ordered pairs. -/
theorem length_orderedPairs (hHK : H.length ≤ c.tried) : (orderedPairs H).length ≤ c.pairs := by
  rw [orderedPairs, List.length_flatMap, List.map_congr_left (g := fun _ => H.length - 1)
    fun g hg => by rw [List.length_map, List.length_erase_of_mem hg]]
  simpa [List.map_const', Plan.pairs] using Nat.mul_le_mul hHK (Nat.sub_le_sub_right hHK 1)

/-- The certificate lists different members of `H`, and its wins were tested soundly. -/
structure Certificate.WinsHold (c : Certificate) (w : Witness) (R : ι → ℝ) (H : List ι)
    (listed : Nat → ι) : Prop where
  /-- Every listed candidate is among those tried. -/
  mem : ∀ x ∈ c.candidates, listed x.index ∈ H
  /-- No member is listed twice. -/
  distinct : ∀ x ∈ c.candidates, ∀ y ∈ c.candidates,
    listed x.index = listed y.index → x.index = y.index
  /-- Each win is over another listed candidate, in one of the rounds. -/
  tested : ∀ x ∈ c.candidates, ∀ win ∈ x.wins,
    win.rival ≠ x.index ∧ win.rival < c.candidates.length ∧ win.shares ∈ w.rounds
  /-- No pair that is not in order wins, if there was a share for each such pair. -/
  refuted : ∀ x ∈ c.candidates, ∀ y ∈ c.candidates, ∀ win ∈ x.wins, win.rival = y.index →
    (unordered R H).length ≤ win.shares → (listed x.index, listed y.index) ∉ unordered R H

/-- The pairs of members of which the first beats the second, at `δ / shares` or harder levels. -/
private def wonPairs (c : Certificate) (listed : Nat → ι) (shares : Nat) : List (ι × ι) :=
  c.candidates.flatMap fun x =>
    (c.candidates.filter (beats c shares x)).map fun y => (listed x.index, listed y.index)

variable (hold : c.WinsHold w R H listed)
include hold

/-- A win is true if it was tested with a share for each pair that is not in order. -/
theorem lt_of_win {win : Win} (hx : x ∈ c.candidates) (hy : y ∈ c.candidates) (mem : win ∈ x.wins)
    (rival : win.rival = y.index) (enough : (unordered R H).length ≤ win.shares) :
    R (listed x.index) < R (listed y.index) := by
  have other : listed y.index ≠ listed x.index := fun same =>
    (hold.tested x hx win mem).1 (rival.trans (hold.distinct y hy x hx same))
  exact Std.not_le.1 fun worse => hold.refuted x hx y hy win mem rival enough <|
    List.mem_filter.2 ⟨mem_orderedPairs (hold.mem x hx) (hold.mem y hy) other, decide_eq_true worse⟩

/-- A chain of such wins is true. -/
theorem lt_of_beats (indexed : c.Indexed)
    (enough : ∀ more ∈ w.rounds, shares ≤ more → (unordered R H).length ≤ more)
    (hy : y ∈ c.candidates) (h : beats c shares x y) : R (listed x.index) < R (listed y.index) := by
  refine rel_of_beats (r := fun i j => R (listed i) < R (listed j)) indexed
    Std.lt_trans (fun x hx win mem hard => ?_) hy h
  have ⟨_, inRange, round⟩ := hold.tested x hx win mem
  have ⟨y, hy, rival⟩ := indexed.lt_length_iff.1 inRange
  exact ⟨inRange, rival ▸ lt_of_win hold hx hy mem rival.symm (enough _ round hard)⟩

/-- No pair is won twice. -/
private theorem nodup_wonPairs (indexed : c.Indexed) : (wonPairs c listed shares).Nodup := by
  have apart : c.candidates.Pairwise fun x y => listed x.index ≠ listed y.index :=
    indexed.pairwise_ne.imp_of_mem fun hx hy ne same => ne (hold.distinct _ hx _ hy same)
  refine List.pairwise_flatMap.2 ⟨fun x _ => ?sameWinner, apart.imp fun ne => ?otherWinner⟩
  case sameWinner =>
    exact List.pairwise_map.2 ((apart.filter _).imp fun ne same => ne (congrArg (·.2) same))
  case otherWinner =>
    exact List.forall_mem_map.2 fun _ _ => List.forall_mem_map.2 fun _ _ same =>
      ne (congrArg (·.1) same)

/-- In a round with enough shares, every pair that is won is truly in order. -/
private theorem wonPairs_subset (indexed : c.Indexed) (enough : (unordered R H).length ≤ shares) :
    wonPairs c listed shares ⊆ (orderedPairs H).filter fun pair => ¬R pair.2 ≤ R pair.1 := by
  refine List.forall_mem_flatMap.2 fun x hx => List.forall_mem_map.2 fun y mem => ?_
  have ⟨hy, beaten⟩ := List.mem_filter.1 mem
  have better := lt_of_beats hold indexed (fun _ _ => Nat.le_trans enough) hy beaten
  have other : listed y.index ≠ listed x.index := fun same => Std.lt_irrefl (same ▸ better)
  exact List.mem_filter.2 ⟨mem_orderedPairs (hold.mem x hx) (hold.mem y hy) other,
    decide_eq_true (Std.not_le.2 better)⟩

/-- So the wins of such a round, and the pairs that are not in order, fit among all the pairs. -/
theorem length_unordered_add_le (hHK : H.length ≤ c.tried) (indexed : c.Indexed)
    (enough : (unordered R H).length ≤ shares) :
    (unordered R H).length + (c.candidates.map (victories c shares)).sum ≤ c.pairs :=
  calc (unordered R H).length + (c.candidates.map (victories c shares)).sum
      = (unordered R H).length + (wonPairs c listed shares).length := by
        simp only [wonPairs, List.length_flatMap, List.length_map, ← List.countP_eq_length_filter,
          ← victories_eq indexed]
    _ ≤ (unordered R H).length +
          ((orderedPairs H).filter fun pair => ¬R pair.2 ≤ R pair.1).length :=
        Nat.add_le_add_left ((nodup_wonPairs hold indexed).length_le_of_subset
          (wonPairs_subset hold indexed enough)) _
    _ = (orderedPairs H).length := by
        simp only [unordered, ← List.countP_eq_length_filter, decide_eq_true_eq,
          List.length_eq_countP_add_countP (l := orderedPairs H) fun pair => R pair.2 ≤ R pair.1]
    _ ≤ c.pairs := length_orderedPairs hHK

/-- Every round that `holm` accepts has enough shares. -/
theorem length_unordered_le (hHK : H.length ≤ c.tried) (indexed : c.Indexed) {rounds : List Nat}
    (h : holm c rounds) : ∀ shares ∈ rounds, (unordered R H).length ≤ shares := by
  fun_induction holm c rounds with
  | case1 => nofun
  | case2 shares =>
    exact List.forall_mem_singleton.2 <| Nat.le_trans (List.length_filter_le ..) <|
      Nat.le_trans (length_orderedPairs hHK) (of_decide_eq_true h)
  | case3 shares earlier rest ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    have fewer := length_unordered_add_le hold hHK indexed (ih h.1 earlier (.head _))
    exact List.forall_mem_cons.2 ⟨by omega, ih h.1⟩

end RiskProof.Ranking
