import Formal.Certificate.Ranking.Claims
import Formal.Certificate.Ranking.Order

/-!
# Holm's procedure

On the good event, a win is true if it was tested with a share for each pair that is not truly in
order (`lt_of_win`), and so is a chain of such wins (`lt_of_beats`). True wins are not among those
pairs, so each round shows that there are fewer of them (`length_unordered_le`).

## References

* S. Holm, *A simple sequentially rejective multiple test procedure*, 1979.
-/

namespace RiskProof.Ranking

open Decimal

universe v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} {m : Nat} {c : Certificate}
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

/-- What `checkWin` says. -/
theorem of_checkWin {win : Win} (h : checkWin c w x win) :
    win.rival ≠ x.index ∧ win.rival < c.candidates.length ∧ win.shares ∈ w.rounds ∧
      win.limit.bound ≤? 0.5 ∧ c.confirms (c.level win.shares) win.versus win.limit := by
  simp only [checkWin, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, Nat.beq_eq,
    Nat.blt_eq, List.any_eq_true] at h
  obtain ⟨⟨⟨⟨other, listed⟩, -⟩, half⟩, _, round, rfl, confirmed⟩ := h
  exact ⟨other, listed, round, half, confirmed⟩

variable [MeasurableSpace Z] {P : Probability ℝ Z} {ℓ : ι → Z → ℝ} {weight : Fin m → Z → Nat}
  {s : Fin m → Z} (valid : c.valid) (paired : c.paired) (hℓ : ∀ h ∈ H, MeasurableIn 0 1 (ℓ h))
  (good : c.Good P weight s ℓ H) (counts : c.Counts ℓ H weight s listed)
  (wins : ∀ x ∈ c.candidates, ∀ win ∈ x.wins, checkWin c w x win)
include valid paired hℓ good counts wins

/-- A win is true if it was tested with a share for each pair that is not in order. -/
theorem lt_of_win {win : Win} (hx : x ∈ c.candidates) (hy : y ∈ c.candidates) (mem : win ∈ x.wins)
    (rival : win.rival = y.index) (enough : (unordered (risk ℓ P) H).length ≤ win.shares) :
    risk ℓ P (listed x.index) < risk ℓ P (listed y.index) := by
  have ⟨first, _, each⟩ := counts x hx
  have ⟨distinct, described⟩ := each y hy
  have second := (counts y hy).1
  have ⟨other, _, _, half, confirmed⟩ := of_checkWin (wins x hx win mem)
  refine Std.not_le.1 fun worse => ?_
  have null : (listed x.index, listed y.index) ∈ unordered (risk ℓ P) H := List.mem_filter.2
    ⟨mem_orderedPairs first second fun same => other (rival.trans (distinct same.symm).symm),
      decide_eq_true worse⟩
  have some := List.length_pos_of_mem null
  simp only [Plan.Good, paired, cond_true] at good
  have below := (good _ (.head _) _ (List.mem_map_of_mem null)).expect_lt
    (Design.affordable_level (more := win.shares) valid (by simp only; omega) (by simp only; omega))
    ((hℓ _ first).difference (hℓ _ second)) (described win mem rival) confirmed
  have half := (ble_iff ℝ).1 half
  simp only [toReal_half, risk] at half worse
  algebra [below, half, worse, expect_difference (P := P) (hℓ _ first) (hℓ _ second)]

/-- A chain of such wins is true. -/
theorem lt_of_beats (indexed : c.Indexed)
    (enough : ∀ more ∈ w.rounds, shares ≤ more → (unordered (risk ℓ P) H).length ≤ more)
    (hy : y ∈ c.candidates) (h : beats c shares x y) :
    risk ℓ P (listed x.index) < risk ℓ P (listed y.index) := by
  refine rel_of_beats (r := fun i j => risk ℓ P (listed i) < risk ℓ P (listed j)) indexed
    Std.lt_trans (fun x hx win mem hard => ?_) hy h
  have ⟨_, inRange, round, _⟩ := of_checkWin (wins x hx win mem)
  have ⟨y, hy, rival⟩ := indexed.lt_length_iff.1 inRange
  exact ⟨inRange, rival ▸
    lt_of_win valid paired hℓ good counts wins hx hy mem rival.symm (enough _ round hard)⟩

/-- The wins of a round with enough shares are different pairs that are in order. -/
theorem length_unordered_add_le (hHK : H.length ≤ c.tried) (indexed : c.Indexed)
    (enough : (unordered (risk ℓ P) H).length ≤ shares) :
    (unordered (risk ℓ P) H).length + (c.candidates.map (victories c shares)).sum ≤ c.pairs := by
  let won := c.candidates.flatMap fun x =>
    (c.candidates.filter (beats c shares x)).map fun y => (listed x.index, listed y.index)
  have apart : c.candidates.Pairwise fun x y => listed x.index ≠ listed y.index :=
    indexed.pairwise_ne.imp_of_mem fun hx hy ne same => ne (((counts _ hx).2.2 _ hy).1 same)
  have different : won.Nodup := List.pairwise_flatMap.2
    ⟨fun _ _ => List.pairwise_map.2 ((apart.filter _).imp fun ne same => ne (congrArg (·.2) same)),
      apart.imp fun ne => List.forall_mem_map.2 fun _ _ => List.forall_mem_map.2 fun _ _ same =>
        ne (congrArg (·.1) same)⟩
  have ordered : won ⊆ (orderedPairs H).filter fun pair => ¬risk ℓ P pair.2 ≤ risk ℓ P pair.1 :=
    List.forall_mem_flatMap.2 fun x hx => List.forall_mem_map.2 fun y mem => by
      have ⟨hy, beaten⟩ := List.mem_filter.1 mem
      have better := lt_of_beats valid paired hℓ good counts wins indexed
        (fun _ _ => Nat.le_trans enough) hy beaten
      exact List.mem_filter.2 ⟨mem_orderedPairs (counts x hx).1 (counts y hy).1
        fun same => Std.lt_irrefl (same ▸ better), decide_eq_true (Std.not_le.2 better)⟩
  have count : won.length = (c.candidates.map (victories c shares)).sum := by
    simp only [won, List.length_flatMap, List.length_map, ← List.countP_eq_length_filter,
      ← victories_eq indexed]
  have parts := List.length_eq_countP_add_countP (l := orderedPairs H)
    fun pair => risk ℓ P pair.2 ≤ risk ℓ P pair.1
  simp only [List.countP_eq_length_filter, decide_eq_true_eq] at parts
  have few := different.length_le_of_subset ordered
  have all := length_orderedPairs hHK
  rw [unordered]
  omega

/-- Every round that `holm` accepts has enough shares. -/
theorem length_unordered_le (hHK : H.length ≤ c.tried) (indexed : c.Indexed) {rounds : List Nat}
    (h : holm c rounds) : ∀ shares ∈ rounds, (unordered (risk ℓ P) H).length ≤ shares := by
  fun_induction holm c rounds with
  | case1 => nofun
  | case2 shares =>
    exact List.forall_mem_singleton.2 <| Nat.le_trans (List.length_filter_le ..) <|
      Nat.le_trans (length_orderedPairs hHK) (of_decide_eq_true h)
  | case3 shares earlier rest ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    have fewer := length_unordered_add_le valid paired hℓ good counts wins hHK indexed
      (ih h.1 earlier (.head _))
    exact List.forall_mem_cons.2 ⟨by omega, ih h.1⟩

end RiskProof.Ranking
