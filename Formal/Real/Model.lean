import Formal.Real.Field
import Formal.Real.Quotient

/-!
# A real field exists

`CauchyReal` is complete, so `RealField` is not an empty assumption.

The supremum of a set is the limit of its least upper bounds on finer and finer grids. Each is found
by searching the natural numbers in order, which takes excluded middle and no choice.
-/

namespace RiskProof

/-- A search through the natural numbers ends if there is something to find. -/
theorem wellFounded_search {p : Nat → Prop} (h : ∃ n, p n) :
    WellFounded fun next n => next = n + 1 ∧ ∀ k, k ≤ n → ¬p k := by
  obtain ⟨N, hN⟩ := h
  refine Subrelation.wf (fun {next n} ⟨step, missed⟩ => ?_) (measure (N - ·)).wf
  have : ¬N ≤ n := fun le => missed N le hN
  show N - next < N - n
  omega

open Classical in
/-- The least natural number with a property that some number has. -/
noncomputable def least (p : Nat → Prop) (h : ∃ n, p n) : { n // p n ∧ ∀ k, k < n → ¬p k } :=
  (wellFounded_search h).fix (C := fun n => (∀ k, k < n → ¬p k) → { n // p n ∧ ∀ k, k < n → ¬p k })
    (fun n search missed => if hn : p n then ⟨n, hn, missed⟩ else
      search (n + 1) ⟨rfl, by grind⟩ (by grind)) 0 (by omega)

namespace CauchyReal

open Cauchy

/-- The rationals are Archimedean. -/
theorem rat_exists_nat_gt (q : Rat) : ∃ n : Nat, q < n :=
  ⟨(q.floor + 1).toNat, lt_of_lt_of_le q.lt_floor_add_one
    (Rat.intCast_le_intCast.2 (Int.self_le_toNat _))⟩

/-- The spacing of the `n`-th grid. -/
def mesh (n : Nat) : Rat := 1 / (n + 1)

/-- The mesh tends to zero. -/
theorem eventually_mesh_le {ε : Rat} (hε : 0 < ε) : Eventually fun i _ => mesh i ≤ ε := by
  obtain ⟨N, hN⟩ := rat_exists_nat_gt (1 / ε)
  refine ⟨N, fun i _ hi _ => (div_le_iff (by grind [Rat.natCast_nonneg])).2 ?_⟩
  have : 1 / ε ≤ i + 1 := by grind [Rat.natCast_le_natCast.2 hi]
  grind [(div_le_iff hε).1 this]

/-- Every Cauchy real is at most some natural number. -/
theorem exists_le_natCast (x : CauchyReal) : ∃ n : Nat, x ≤ ofRat n := by
  cases x with | lim f hf =>
  obtain ⟨B, -, bound⟩ := hf.bounded
  obtain ⟨n, hn⟩ := rat_exists_nat_gt B
  exact ⟨n, fun ε hε => bound.mono (by grind [abs_le])⟩

/-- A limit is at most `x` if the terms eventually are, up to any slack. -/
theorem lim_le {f : Nat → Rat} {hf : Close f f} {x : CauchyReal}
    (h : ∀ ε, 0 < ε → Eventually fun i _ => ofRat (f i - ε) ≤ x) : lim f hf ≤ x := by
  cases x with | lim g hg =>
  intro ε hε
  obtain ⟨N, hN⟩ := (h (ε / 3) (by grind)).and (hf.1 (ε / 3) (by grind))
  obtain ⟨M, hM⟩ := (hN N N N.le_refl N.le_refl).1 (ε / 3) (by grind)
  refine ⟨M + N, fun i j hi hj => ?_⟩
  have := (hN i N (by omega) N.le_refl).2
  have := hM i j (by omega) (by omega)
  grind

/-- A lower bound on the terms bounds the limit. -/
theorem le_lim {f : Nat → Rat} {hf : Close f f} {x : CauchyReal} (h : ∀ i, x ≤ ofRat (f i)) :
    x ≤ lim f hf := by
  have : lim _ hf.neg ≤ -x := lim_le fun ε hε => ⟨0, fun i _ _ _ =>
    calc ofRat (-f i - ε) ≤ ofRat (-f i) := ofRat_le.2 (by grind)
      _ ≤ -x := show -ofRat (f i) ≤ -x by grind [h i]⟩
  change -lim f hf ≤ -x at this
  grind

variable {s : CauchyReal → Prop}

/-- The rational `q` is an upper bound of `s`. -/
def IsBound (s : CauchyReal → Prop) (q : Rat) : Prop := ∀ x, s x → x ≤ ofRat q

/-- Anything above an upper bound is an upper bound. -/
theorem IsBound.mono {p q : Rat} (hp : IsBound s p) (h : p ≤ q) : IsBound s q :=
  fun x hx => le_trans (hp x hx) (ofRat_le.2 h)

/-- A nonempty set is not bounded above by every negative integer. -/
theorem exists_not_isBound : (∃ x, s x) → ∃ n : Nat, ¬IsBound s (-n)
  | ⟨x, hx⟩ => (exists_le_natCast (1 - x)).imp fun n hn bound => by
    have : x ≤ -ofRat n := bound x hx
    grind

/-- Every grid holds an upper bound of a bounded set. -/
theorem exists_isBound_grid (bounded : ∃ b, ∀ x, s x → x ≤ b) (origin : Rat) (n : Nat) :
    ∃ k : Nat, IsBound s (origin + k * mesh n) := by
  obtain ⟨b, hb⟩ := bounded
  obtain ⟨N, hN⟩ := exists_le_natCast b
  obtain ⟨k, hk⟩ := rat_exists_nat_gt ((N - origin) / mesh n)
  have : 0 < mesh n := div_pos (by decide) (by grind [Rat.natCast_nonneg])
  exact ⟨k, IsBound.mono (fun x hx => le_trans (hb x hx) hN) (by grind [(div_lt_iff this).1 hk])⟩

/-- An upper bound of `s` that stops being one when lowered by `mesh n`. -/
noncomputable def gridBound (nonempty : ∃ x, s x) (bounded : ∃ b, ∀ x, s x → x ≤ b) (n : Nat) :
    { q // IsBound s q ∧ ¬IsBound s (q - mesh n) } :=
  let ⟨origin, below, _⟩ := least _ (exists_not_isBound nonempty)
  let ⟨k, above, minimal⟩ := least _ (exists_isBound_grid bounded (-origin) n)
  ⟨_, above, fun h => match k with
    | 0 => below (above.mono (by grind))
    | k + 1 => minimal k k.lt_succ_self (h.mono (by grind))⟩

/-- The least upper bound of a nonempty set that is bounded above. -/
noncomputable def lub (nonempty : ∃ x, s x) (bounded : ∃ b, ∀ x, s x → x ≤ b) : CauchyReal :=
  lim (fun n => (gridBound nonempty bounded n).1) <| and_self_iff.2 fun ε hε =>
    (eventually_mesh_le hε).mono fun i j _ => Std.not_lt.1 fun _ =>
      (gridBound nonempty bounded i).2.2 ((gridBound nonempty bounded j).2.1.mono (by grind))

/-- `lub` is an upper bound. -/
theorem le_lub (nonempty : ∃ x, s x) (bounded : ∃ b, ∀ x, s x → x ≤ b) {x : CauchyReal}
    (hx : s x) : x ≤ lub nonempty bounded :=
  le_lim fun i => (gridBound nonempty bounded i).2.1 x hx

/-- `lub` is the least upper bound. -/
theorem lub_le (nonempty : ∃ x, s x) {b : CauchyReal} (hb : ∀ x, s x → x ≤ b) :
    lub nonempty ⟨b, hb⟩ ≤ b :=
  lim_le fun ε hε => (eventually_mesh_le hε).mono fun i _ _ => Std.not_lt.1 fun lt =>
    (gridBound nonempty ⟨b, hb⟩ i).2.2 <|
      IsBound.mono (fun x hx => le_trans (hb x hx) (le_of_lt lt)) (by grind)

open Classical in
/-- The Cauchy reals are a complete ordered field. -/
noncomputable instance : RealField CauchyReal where
  sSup s := if h : (∃ x, s x) ∧ ∃ b, ∀ x, s x → x ≤ b then lub h.1 h.2 else 0
  le_sSup bounded hx := by rw [dif_pos ⟨⟨_, hx⟩, bounded⟩]; exact le_lub _ _ hx
  sSup_le nonempty hb := by rw [dif_pos ⟨nonempty, _, hb⟩]; exact lub_le nonempty hb

end CauchyReal

end RiskProof
