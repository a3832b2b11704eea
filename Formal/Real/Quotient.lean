import Formal.Real.Cauchy

/-!
# The ordered field of Cauchy reals

`CauchyReal` is the type of Cauchy sequences of rationals up to closeness, as Mathlib's `Real` is.
The ring laws hold term by term. `Formal.Real.Model` adds the supremum.
-/

namespace RiskProof

open Lean.Grind Cauchy

/-- Cauchy sequences of rationals, identified when they are close. -/
def Cauchy.setoid : Setoid { f : Nat → Rat // Close f f } where
  r f g := Close f.1 g.1
  iseqv := ⟨fun f => f.2, Close.symm, Close.trans⟩

/-- The real numbers, constructed from Cauchy sequences of rationals. -/
def CauchyReal : Type := Quotient Cauchy.setoid

namespace CauchyReal

variable {f g : Nat → Rat}

/-- The limit of a Cauchy sequence. -/
def lim (f : Nat → Rat) (hf : Close f f) : CauchyReal := Quotient.mk _ ⟨f, hf⟩

/-- Every Cauchy real is the limit of a sequence. -/
@[elab_as_elim, cases_eliminator]
theorem ind {motive : CauchyReal → Prop} (lim : ∀ f hf, motive (lim f hf)) (x : CauchyReal) :
    motive x :=
  Quotient.inductionOn x fun f => lim f.1 f.2

/-- Two sequences have the same limit exactly when they are close. -/
theorem lim_eq_lim {hf : Close f f} {hg : Close g g} : lim f hf = lim g hg ↔ Close f g :=
  ⟨Quotient.exact, fun h => Quotient.sound h⟩

/-- Sequences with the same terms have the same limit. -/
theorem lim_congr {hf : Close f f} {hg : Close g g} (h : ∀ i, f i = g i) : lim f hf = lim g hg := by
  cases funext h
  rfl

/-- A rational number as a real. -/
def ofRat (q : Rat) : CauchyReal := lim (fun _ => q) (.const q)

/-! ### Arithmetic -/

/-- Extend a continuous operation from the rationals to the reals. -/
def extend (op : Rat → Rat → Rat)
    (continuous : ∀ {f f' g g'}, Close f f' → Close g g' →
      Close (fun i => op (f i) (g i)) fun i => op (f' i) (g' i)) :
    CauchyReal → CauchyReal → CauchyReal :=
  Quotient.lift₂ (fun f g => lim _ (continuous f.2 g.2))
    fun _ _ _ _ hf hg => lim_eq_lim.2 (continuous hf hg)

/-- Numerals are constant sequences. -/
instance (n : Nat) : OfNat CauchyReal n := ⟨ofRat n⟩

/-- Addition is termwise. -/
instance : Add CauchyReal := ⟨extend (· + ·) .add⟩

/-- Multiplication is termwise. -/
instance : Mul CauchyReal := ⟨extend (· * ·) .mul⟩

/-- Negation is termwise. -/
instance : Neg CauchyReal :=
  ⟨Quotient.lift (fun f => lim _ f.2.neg) fun _ _ h => lim_eq_lim.2 (Close.neg h)⟩

open Classical in
/-- Inversion is termwise, except that zero is its own inverse. -/
noncomputable instance : Inv CauchyReal where
  inv := Quotient.lift (fun f => if h : Close f.1 fun _ => 0 then 0 else lim _ (f.2.inv h))
    fun f g (hfg : Close f.1 g.1) => by
      by_cases h : Close f.1 fun _ => 0
      · rw [dif_pos h, dif_pos (hfg.symm.trans h)]
      · rw [dif_neg h, dif_neg (mt hfg.trans h)]
        exact lim_eq_lim.2 (hfg.inv h)

/-- Natural powers. -/
def npow (x : CauchyReal) : Nat → CauchyReal
  | 0 => 1
  | n + 1 => npow x n * x

/-- The ring laws hold term by term. -/
instance : CommRing CauchyReal where
  natCast := ⟨fun n => ofRat n⟩
  intCast := ⟨fun n => ofRat n⟩
  nsmul := ⟨fun n x => ofRat n * x⟩
  zsmul := ⟨fun n x => ofRat n * x⟩
  npow := ⟨npow⟩
  sub x y := x + -y
  add_zero x := by cases x; exact lim_congr fun _ => Rat.add_zero _
  add_comm x y := by cases x; cases y; exact lim_congr fun _ => Rat.add_comm ..
  add_assoc x y z := by cases x; cases y; cases z; exact lim_congr fun _ => Rat.add_assoc ..
  mul_comm x y := by cases x; cases y; exact lim_congr fun _ => Rat.mul_comm ..
  mul_assoc x y z := by cases x; cases y; cases z; exact lim_congr fun _ => Rat.mul_assoc ..
  mul_one x := by cases x; exact lim_congr fun _ => Rat.mul_one _
  one_mul x := by cases x; exact lim_congr fun _ => Rat.one_mul _
  zero_mul x := by cases x; exact lim_congr fun _ => Rat.zero_mul _
  mul_zero x := by cases x; exact lim_congr fun _ => Rat.mul_zero _
  left_distrib x y z := by cases x; cases y; cases z; exact lim_congr fun _ => Rat.mul_add ..
  right_distrib x y z := by cases x; cases y; cases z; exact lim_congr fun _ => Rat.add_mul ..
  neg_add_cancel x := by cases x; exact lim_congr fun _ => Rat.neg_add_cancel _
  neg_zsmul n x := by cases x; exact lim_congr fun _ => Rat.neg_mul n _
  sub_eq_add_neg _ _ := rfl
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  ofNat_succ n := lim_congr fun _ => Rat.natCast_add n 1

/-- Zero is its own inverse, by convention. -/
theorem inv_zero : (0 : CauchyReal)⁻¹ = 0 := dif_pos (Close.const 0)

/-- A nonzero Cauchy real times its inverse is one. -/
theorem mul_inv_cancel {x : CauchyReal} (hx : x ≠ 0) : x * x⁻¹ = 1 := by
  cases x with | lim f hf =>
  have nonzero : ¬Close f fun _ => 0 := mt lim_eq_lim.2 hx
  rw [show (lim f hf)⁻¹ = lim _ (hf.inv nonzero) from dif_neg nonzero]
  exact lim_eq_lim.2 (hf.mul_inv nonzero)

/-- The Cauchy reals are not trivial. -/
theorem zero_ne_one : (0 : CauchyReal) ≠ 1 := fun h =>
  absurd (below_const.1 (lim_eq_lim.1 h).2) (by decide)

/-- Inversion is an involution. -/
theorem inv_inv (x : CauchyReal) : x⁻¹⁻¹ = x := by
  by_cases hx : x = 0
  · rw [hx, inv_zero, inv_zero]
  · have h₁ := mul_inv_cancel hx
    have h₂ := mul_inv_cancel (x := x⁻¹) fun h => zero_ne_one (by grind)
    grind

/-- The Cauchy reals are a field. -/
noncomputable instance : Field CauchyReal where
  div x y := x * y⁻¹
  zpow := ⟨fun x n => match n with | .ofNat n => x ^ n | .negSucc n => (x ^ (n + 1))⁻¹⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := zero_ne_one
  inv_zero := inv_zero
  mul_inv_cancel := mul_inv_cancel
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg _
    | 0 => (mul_inv_cancel zero_ne_one.symm).symm.trans (Semiring.one_mul (1 : CauchyReal)⁻¹)
    | (_ + 1 : Nat) => rfl
    | .negSucc _ => (inv_inv _).symm

/-! ### Order -/

/-- Limits are ordered by `Below`. -/
instance : LE CauchyReal where
  le := Quotient.lift₂ (fun f g => Below f.1 g.1) fun _ _ _ _ hf hg =>
    propext ⟨fun h => (hf.2.trans h).trans hg.1, fun h => (hf.1.trans h).trans hg.2⟩

/-- The strict order that goes with `≤`. -/
instance : LT CauchyReal := ⟨fun x y => x ≤ y ∧ ¬y ≤ x⟩

/-- `<` agrees with `≤`, by definition. -/
instance : Std.LawfulOrderLT CauchyReal := ⟨fun _ _ => Iff.rfl⟩

/-- The order is linear. -/
instance : Std.IsLinearOrder CauchyReal where
  le_refl x := by cases x with | lim f hf => exact hf.1
  le_trans x y z := by cases x; cases y; cases z; exact Below.trans
  le_antisymm x y := by cases x; cases y; exact fun h h' => lim_eq_lim.2 ⟨h, h'⟩
  le_total x y := by
    cases x with | lim f hf => cases y with | lim g hg => exact hf.1.total hg.1

/-- Translation preserves the order. -/
theorem add_le_add_right {x y : CauchyReal} (z : CauchyReal) : x ≤ y → x + z ≤ y + z := by
  cases x; cases y; cases z with | lim _ hz => exact fun h => Below.add h hz.1

/-- The order is compatible with addition. -/
instance : OrderedAdd CauchyReal where
  add_le_left_iff z := ⟨add_le_add_right z, fun h => by
    have cancel (x : CauchyReal) : x + z + -z = x := by grind
    simpa only [cancel] using add_le_add_right (-z) h⟩

/-- A product of positive Cauchy reals is positive. -/
protected theorem mul_pos {x y : CauchyReal} : 0 < x → 0 < y → 0 < x * y := by
  simp only [← Std.not_le]
  cases x with | lim f hf => cases y with | lim g hg => exact not_below_mul hf.1 hg.1

/-- The embedding of the rationals preserves and reflects the order. -/
theorem ofRat_le {p q : Rat} : ofRat p ≤ ofRat q ↔ p ≤ q := below_const

/-- A positive factor preserves the strict order. -/
theorem mul_lt_mul_left {x y z : CauchyReal} (h : x < y) (hz : 0 < z) : z * x < z * y := by
  rw [← OrderedAdd.sub_pos_iff, show z * y - z * x = z * (y - x) by grind]
  exact CauchyReal.mul_pos hz (OrderedAdd.sub_pos_iff.2 h)

/-- The order is compatible with multiplication. -/
instance : OrderedRing CauchyReal where
  zero_lt_one := Std.not_le.1 (mt ofRat_le.1 (by decide))
  mul_lt_mul_of_pos_left := mul_lt_mul_left
  mul_lt_mul_of_pos_right {x y z} := by
    rw [CommSemiring.mul_comm x, CommSemiring.mul_comm y]
    exact mul_lt_mul_left

end CauchyReal

end RiskProof
