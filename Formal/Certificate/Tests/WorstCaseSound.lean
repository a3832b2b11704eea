import Formal.Concentration.Duel.Majorization
import Formal.Certificate.Tests.Describes
import Formal.Certificate.Tests.WorstCase

/-!
# Soundness of the exact test of a histogram

Every sample that fits a histogram spreads to its `worst` values (`Binned.majorized`), and `fightUp`
follows the definition of their duel, rounding up (`le_fightUp`).
-/

namespace RiskProof.FixedPoint

open Decimal
open List (replicate)

variable {ℝ : Type} [RealField ℝ] {x : List ℝ} {u : Decimal} {L : ℝ}
  {one level scale floor ceiling : Nat} {runs : List Run} {bins : List Bin}

/-! ### The duel -/

/-- The row holds upper bounds on the chances of the team `A`. The opponents `before` it and its own
make up `B`, from the last to the first. -/
def Row.Bounds (one : Nat) (A B : List ℝ) : Row → (before : List ℝ) → Prop
  | .nil, before => before = B
  | .cons b chance rest, before =>
    0 < b ∧ one * fight A ((b : ℝ) :: before) ≤ chance ∧ rest.Bounds one A B ((b : ℝ) :: before)

namespace Row

variable {A B before : List ℝ} {row : Row}

/-- The first row is right. -/
theorem bounds_start {line : List Nat} (pos : ∀ b ∈ line, 0 < b) (before : List ℝ) :
    (start line).Bounds one [] (line.reverse.map Nat.cast ++ before) before := by
  induction line generalizing before with
  | nil => rfl
  | cons b line ih =>
    have ⟨hb, pos⟩ := List.forall_mem_cons.1 pos
    refine ⟨hb, by rw [fight, mul_zero]; exact natCast_nonneg, ?_⟩
    rw [List.reverse_cons, List.map_append, List.append_assoc]
    exact ih pos _

/-- Each row gives the next. -/
theorem Bounds.join (h : row.Bounds one A B before) {a won : Nat}
    (hwon : one * fight ((a : ℝ) :: A) before ≤ won) :
    (row.join a won).Bounds one ((a : ℝ) :: A) B before := by
  induction row generalizing before won with
  | nil => exact h
  | cons b lost rest ih =>
    have ⟨hb, hlost, h⟩ := h
    have total := Nat.add_pos_right a hb
    have round : one * fight ((a : ℝ) :: A) ((b : ℝ) :: before) ≤
        ((a * won + b * lost) / (a + b) + 1 : Nat) :=
      calc one * fight ((a : ℝ) :: A) ((b : ℝ) :: before)
          = (a * (one * fight ((a : ℝ) :: A) before) + b * (one * fight A ((b : ℝ) :: before))) /
              (a + b : Nat) := by rw [fight, natCast_add]; algebra
        _ ≤ (a * won + b * lost : Nat) / (a + b : Nat) := by
          rw [div_le_div_iff_right (natCast_pos total), natCast_add, natCast_mul, natCast_mul]
          exact add_le_add (mul_le_mul_of_nonneg_left hwon natCast_nonneg)
            (mul_le_mul_of_nonneg_left hlost natCast_nonneg)
        _ ≤ _ := le_trans (natCast_div_mem _ total).2 (le_of_eq (natCast_succ _).symm)
    exact ⟨hb, round, ih h round⟩

/-- The last chance is that against all the opponents. -/
theorem Bounds.le_last (h : row.Bounds one A B before) {won : Nat}
    (hwon : one * fight A before ≤ won) : one * fight A B ≤ row.last won := by
  induction row generalizing before won with
  | nil => exact (show before = B from h) ▸ hwon
  | cons b chance rest ih => exact ih h.2.2 h.2.1

end Row

/-- `fightUp` rounds up. -/
theorem le_fightUp (A : List Nat) {B : List Nat} (pos : ∀ b ∈ B, 0 < b) :
    one * fight (A.map Nat.cast) (B.map Nat.cast : List ℝ) ≤ fightUp one A B := by
  have unopposed (A : List ℝ) : one * fight A [] ≤ one := by rw [fight, mul_one]; exact le_refl _
  refine Row.Bounds.le_last ?_ (unopposed _)
  induction A with
  | nil =>
    simpa only [List.reverse_reverse, List.append_nil, List.map_nil, List.foldr_nil] using
      Row.bounds_start (one := one) (fun b hb => pos b (List.mem_reverse.1 hb)) ([] : List ℝ)
  | cons a A ih => exact ih.join (unopposed _)

/-- The values that some runs stand for, in units of `1 / scale`. -/
def values (scale : Nat) (runs : List Run) : List ℝ :=
  runs.flatMap fun run => replicate run.count (run.value / scale)

/-- Every member of a team has some strength. -/
theorem team_pos (strength : Nat → Nat) (runs : List Run) : ∀ a ∈ team strength runs, 0 < a :=
  List.forall_mem_flatMap.2 fun run _ a ha => by
    cases strong : Nat.blt 0 (strength run.value) <;> rw [strong] at ha
    · contradiction
    · exact List.eq_of_mem_replicate ha ▸ Nat.blt_eq ▸ strong

/-- `team` lists the positive entries, if each entry is a difference of whole numbers. -/
theorem positives_map_values {entry : ℝ → ℝ} {plus minus : Nat → Nat}
    (h : ∀ v : Nat, entry (v / scale) = plus v - minus v) (runs : List Run) :
    positives ((values scale runs).map entry) =
      (team (fun v => plus v - minus v) runs).map Nat.cast := by
  simp only [positives, values, team, List.map_flatMap, List.filter_flatMap, List.map_replicate, h]
  refine congrArg (List.flatMap · runs) (funext fun run => ?_)
  obtain strong | weak := Nat.lt_or_ge (minus run.value) (plus run.value)
  · rw [Nat.blt_eq.mpr (Nat.sub_pos_of_lt strong), cond_true, List.map_replicate,
      natCast_sub (Nat.le_of_lt strong), List.filter_replicate_of_pos]
    exact decide_eq_true (by algebra [natCast_lt (ℝ := ℝ).2 strong])
  · rw [Nat.sub_eq_zero_of_le weak]
    exact List.filter_replicate_of_neg <| by
      rw [decide_eq_true_eq]; algebra [natCast_le (ℝ := ℝ).2 weak]

/-- The test of some values is sound. -/
theorem pValue_le_of_runsTest (test : runsTest level scale runs u) (scale_pos : 0 < scale)
    (hL : L * unit ≤ level) : pValue (values scale runs) u.toReal ≤ exp (-L) := by
  unfold runsTest at test
  extract_lets one entries tail at test
  notate at test
  obtain ⟨⟨tail_pos, proper⟩, test⟩ := test
  have scale_ne := ne_of_gt (natCast_pos (ℝ := ℝ) scale_pos)
  let size : ℝ := (scale * 10 ^ u.places : Nat)
  have entry (v : Nat) : size * (v / scale - u.toReal) =
      (v * 10 ^ u.places : Nat) - (u.digits * scale : Nat) := by
    simp only [size, natCast_mul, ← toReal_mul_pow (ℝ := ℝ)]
    algebra [scale_ne]
  have added : (1 : ℝ) :: values scale runs = values scale entries := by
    rw [show (1 : ℝ) = scale / scale by algebra [scale_ne]]
    rfl
  have bound : one * pValue (values scale runs) (u.toReal : ℝ) ≤ tail := by
    rw [pValue, added, ← duel_map_mul (c := size)
      (natCast_pos (Nat.mul_pos scale_pos (Nat.pow_pos (by decide)))), duel]
    simp only [List.map_map, Function.comp_def]
    rw [positives_map_values entry, positives_map_values (plus := fun _ => u.digits * scale)
      (minus := fun v => v * 10 ^ u.places) fun v => by algebra [entry v]]
    exact le_fightUp _ (team_pos _ _)
  exact le_exp_neg_of_logDown bound tail_pos proper test hL

/-! ### The worst sample -/

/-- `sumRuns` is the sum of the values. -/
theorem sum_values (runs : List Run) : (values scale runs : List ℝ).sum = sumRuns runs / scale := by
  induction runs with
  | nil => rw [sumRuns, natCast_zero, div_eq_mul_inv, zero_mul]; rfl
  | cons run runs ih =>
    rw [values, List.flatMap_cons, ← values, sum_append, sum_replicate, ih, sumRuns]
    notate
    rw [natCast_add, natCast_mul]
    algebra

/-- The values in a bin spread to its worst ones. -/
theorem _root_.RiskProof.Bin.Holds.majorized {b : Bin} (h : b.Holds scale x) (scale_pos : 0 < scale)
    (bottom : floor ≤ b.low) :
    Majorized (floor / scale : ℝ) (ceiling / scale) x (values scale (worst ceiling b)) := by
  have pos := natCast_pos (ℝ := ℝ) scale_pos
  have scaled {v w : Nat} (le : v ≤ w) : (v / scale : ℝ) ≤ w / scale :=
    (div_le_div_iff_right pos).2 (natCast_le.2 le)
  have inside (y : ℝ) (hy : y ∈ x) : b.low / scale ≤ y ∧ y ≤ b.high / scale := by
    rw [div_le_iff pos, le_div_iff pos]
    exact h.inside y hy
  unfold worst
  extract_lets width excess raised
  cases moved : Nat.ble b.high ceiling && Nat.blt excess (Nat.mul b.count width) <;>
    simp only [cond_true, cond_false, values, List.flatMap_cons, List.flatMap_nil, List.append_nil]
  · exact h.count ▸ .of_le fun y hy => (inside y hy).2
  notate at moved
  obtain ⟨top, room⟩ := moved
  have high_eq : b.high = b.low + width := (Nat.add_sub_cancel' h.proper.1).symm
  have rest : excess % width < width := Nat.mod_lt _ (Nat.pos_of_lt_mul_left room)
  have fewer : raised < b.count := Nat.div_lt_of_lt_mul (Nat.mul_comm .. ▸ room)
  obtain ⟨lowered, count⟩ : ∃ lowered, b.count = lowered + raised + 1 :=
    ⟨b.count - raised - 1, by omega⟩
  have total : b.most ≤ raised * b.high + (b.low + excess % width) + lowered * b.low := by
    have split : width * raised + excess % width = b.most - b.count * b.low := Nat.div_add_mod ..
    have base : b.count * b.low = lowered * b.low + raised * b.low + b.low := by
      rw [count, Nat.succ_mul, Nat.add_mul]
    rw [high_eq, Nat.mul_add, Nat.mul_comm raised width]
    omega
  rw [show Nat.sub (Nat.sub b.count raised) 1 = lowered by notate; omega]
  refine majorized_by_ends (middle := (b.low + excess % width : Nat) / scale) (scaled bottom)
    (scaled top) inside ⟨scaled (Nat.le_add_right ..), ?_⟩ (h.count.trans count) ?_
  · rw [← Std.not_le, div_le_div_iff_right pos, natCast_le]
    omega
  · have most := (le_div_iff pos).2 (le_trans h.total.2 (natCast_le.2 total))
    rw [natCast_add, natCast_add (raised * _), natCast_mul, natCast_mul] at most
    algebra [most]

/-- So do those in a histogram. -/
theorem _root_.RiskProof.Binned.majorized (h : Binned scale bins x) (scale_pos : 0 < scale)
    (bottom : ∀ b ∈ bins, floor ≤ b.low) :
    Majorized (floor / scale : ℝ) (ceiling / scale) x
      (values scale (bins.flatMap (worst ceiling))) := by
  induction bins generalizing x with
  | nil => exact (show x = [] from h) ▸ .refl _
  | cons b bins ih =>
    obtain ⟨first, rest, order, holds, h⟩ := h
    have ⟨low, bottom⟩ := List.forall_mem_cons.1 bottom
    rw [List.flatMap_cons, values, List.flatMap_append]
    exact (Majorized.perm order).trans ((holds.majorized scale_pos low).append (ih h bottom))

/-- No value is below every bin. -/
theorem _root_.RiskProof.Binned.floor_le (h : Binned scale bins x)
    (bottom : ∀ b ∈ bins, floor ≤ b.low) : ∀ y ∈ x, floor ≤ y * scale := by
  induction bins generalizing x with
  | nil => exact (show x = [] from h) ▸ nofun
  | cons b bins ih =>
    obtain ⟨first, rest, order, holds, h⟩ := h
    have ⟨low, bottom⟩ := List.forall_mem_cons.1 bottom
    simp only [order.mem_iff, List.forall_mem_append]
    exact ⟨fun y hy => le_trans (natCast_le.2 low) (holds.inside y hy).1, ih h bottom⟩

/-- The exact test of a histogram is sound. -/
theorem pValue_le_of_worstCaseTest (test : worstCaseTest level x.length scale bins floor ceiling u)
    (binned : Binned scale bins x) (scale_pos : 0 < scale) (hu : (u.toReal : ℝ) < 1)
    (hL : L * unit ≤ level) : pValue x u.toReal ≤ exp (-L) := by
  have pos := natCast_pos (ℝ := ℝ) scale_pos
  unfold worstCaseTest at test
  extract_lets runs far at test
  simp only [far, List.all_eq_true, Bool.and_eq_true] at test
  notate at test
  obtain ⟨⟨⟨proper, bottom⟩, far⟩, test⟩ := test
  have majorized : Majorized _ _ x (values scale runs) :=
    binned.majorized (ceiling := ceiling) scale_pos bottom
  refine le_trans (majorized.pValue_le hu (div_le_one pos (natCast_le.2 proper))
    (fun y hy => (div_le_iff pos).2 (binned.floor_le bottom y hy)) (far.imp ?unmoved ?far))
    (pValue_le_of_runsTest test scale_pos hL)
  case unmoved => exact fun le => (div_le_div_iff_right pos).2 (natCast_le.2 le)
  case far =>
    intro far
    have places := natCast_pos (ℝ := ℝ) (Nat.pow_pos (a := 10) (n := u.places) (by decide))
    rw [← natCast_lt (ℝ := ℝ)] at far
    simp only [natCast_add, natCast_mul, ← ofNat_eq_natCast 2, ← toReal_mul_pow (ℝ := ℝ)] at far
    rw [sum_values, ← majorized.length_eq, ← mul_lt_mul_iff_left (mul_pos pos places)]
    generalize ((10 ^ u.places : Nat) : ℝ) = ten at far
    refine Std.lt_of_le_of_lt (le_of_eq ?_) (lt_of_lt_of_le far (le_of_eq ?_)) <;>
      algebra [ne_of_gt pos]

end RiskProof.FixedPoint
