import Formal.Real.Order

/-!
# Cauchy sequences of rationals

The raw material of `Formal.Real.Model`. One relation does all the work: `Below f g` says that the
tail of `f` is below the tail of `g` up to any error. `Close f g` is `Below` in both directions, and
a sequence is Cauchy when it is close to itself. So a single lemma, such as `Close.mul`, shows both
that an operation preserves Cauchy sequences and that it respects their equivalence.
-/

namespace RiskProof.Cauchy

variable {f f' g g' h : Nat → Rat}

/-- `p i j` holds whenever both indices are large. -/
def Eventually (p : Nat → Nat → Prop) : Prop := ∃ N, ∀ i j, N ≤ i → N ≤ j → p i j

/-- A consequence of what eventually holds eventually holds. -/
theorem Eventually.mono {p q : Nat → Nat → Prop} (hp : Eventually p) (h : ∀ i j, p i j → q i j) :
    Eventually q :=
  hp.imp fun _ hN i j hi hj => h i j (hN i j hi hj)

/-- Two properties that eventually hold eventually hold together. -/
theorem Eventually.and {p q : Nat → Nat → Prop} :
    Eventually p → Eventually q → Eventually fun i j => p i j ∧ q i j
  | ⟨M, hM⟩, ⟨N, hN⟩ => ⟨M + N, fun i j _ _ =>
    ⟨hM i j (by omega) (by omega), hN i j (by omega) (by omega)⟩⟩

/-- The two indices can be exchanged. -/
theorem Eventually.swap {p : Nat → Nat → Prop} (hp : Eventually p) : Eventually fun i j => p j i :=
  hp.imp fun _ hN i j hi hj => hN j i hj hi

/-- The limit of `f` is at most the limit of `g`. -/
def Below (f g : Nat → Rat) : Prop := ∀ ε, 0 < ε → Eventually fun i j => f i ≤ g j + ε

/-- `f` and `g` are Cauchy sequences with the same limit. -/
def Close (f g : Nat → Rat) : Prop := Below f g ∧ Below g f

/-- On constant sequences, `Below` is the order of the rationals. -/
theorem below_const {a b : Rat} : Below (fun _ => a) (fun _ => b) ↔ a ≤ b :=
  ⟨fun h => le_of_forall_pos_le_add fun ε hε =>
    (h ε hε).elim fun N hN => hN N N N.le_refl N.le_refl,
   fun _ _ _ => ⟨0, by grind⟩⟩

/-- `Below` is transitive. -/
theorem Below.trans (hfg : Below f g) (hgh : Below g h) : Below f h := fun ε hε => by
  obtain ⟨N, hN⟩ := (hfg (ε / 2) (by grind)).and (hgh (ε / 2) (by grind))
  refine ⟨N, fun i j hi hj => ?_⟩
  grind [hN i N hi N.le_refl, hN N j N.le_refl hj]

/-- `Below` respects addition. -/
theorem Below.add (hf : Below f f') (hg : Below g g') :
    Below (fun i => f i + g i) (fun i => f' i + g' i) := fun ε hε =>
  ((hf (ε / 2) (by grind)).and (hg (ε / 2) (by grind))).mono (by grind)

/-- Negation reverses `Below`. -/
theorem Below.neg (hf : Below f g) : Below (fun i => -g i) (fun i => -f i) := fun ε hε =>
  (hf ε hε).swap.mono (by grind)

/-- Cauchy sequences that are not in order are eventually in the opposite order, by a margin. -/
theorem exists_margin (hf : Below f f) (hg : Below g g) (h : ¬Below f g) :
    ∃ ε, 0 < ε ∧ Eventually fun i j => g i + ε ≤ f j := by
  refine Classical.byContradiction fun noMargin => h fun ε hε => ?_
  obtain ⟨N, hN⟩ := (hf (ε / 3) (by grind)).and (hg (ε / 3) (by grind))
  refine ⟨N, fun i j hi hj => Std.not_lt.1 fun gap => ?_⟩
  refine noMargin ⟨ε / 3, by grind, N, fun k l hk hl => ?_⟩
  grind [hN i l hi hl, hN k j hk hj]

/-- Any two Cauchy sequences are comparable. -/
theorem Below.total (hf : Below f f) (hg : Below g g) : Below f g ∨ Below g f :=
  (Classical.em _).imp_right fun h _ _ =>
    (exists_margin hf hg h).elim fun _ ⟨_, margin⟩ => margin.mono (by grind)

/-- Two sequences are close when their late terms differ by as little as one likes. -/
theorem close_iff : Close f g ↔ ∀ ε, 0 < ε → Eventually fun i j => |f i - g j| ≤ ε := by
  simp only [abs_le]
  exact ⟨fun h ε hε => ((h.1 ε hε).and (h.2 ε hε).swap).mono (by grind),
    fun h => ⟨fun ε hε => (h ε hε).mono (by grind), fun ε hε => (h ε hε).swap.mono (by grind)⟩⟩

/-- Closeness is symmetric. -/
theorem Close.symm (hf : Close f g) : Close g f := And.symm hf

/-- Closeness is transitive. -/
theorem Close.trans (hfg : Close f g) (hgh : Close g h) : Close f h :=
  ⟨hfg.1.trans hgh.1, hgh.2.trans hfg.2⟩

/-- Constant sequences are Cauchy. -/
theorem Close.const (a : Rat) : Close (fun _ => a) (fun _ => a) :=
  and_self_iff.2 (below_const.2 (le_refl a))

/-- Addition respects closeness. -/
theorem Close.add (hf : Close f f') (hg : Close g g') :
    Close (fun i => f i + g i) (fun i => f' i + g' i) :=
  ⟨hf.1.add hg.1, hf.2.add hg.2⟩

/-- Negation respects closeness. -/
theorem Close.neg (hf : Close f f') : Close (fun i => -f i) (fun i => -f' i) :=
  ⟨hf.2.neg, hf.1.neg⟩

/-- A Cauchy sequence is eventually bounded. -/
theorem Close.bounded (hf : Close f g) : ∃ B, 0 < B ∧ Eventually fun i _ => |f i| ≤ B := by
  obtain ⟨N, hN⟩ := close_iff.1 hf 1 (by decide)
  refine ⟨|g N| + 1, by grind [abs], N, fun i _ hi _ => ?_⟩
  grind [abs, hN i N hi N.le_refl]

/-- Multiplication respects closeness. -/
theorem Close.mul (hf : Close f f') (hg : Close g g') :
    Close (fun i => f i * g i) (fun i => f' i * g' i) := close_iff.2 fun ε hε => by
  obtain ⟨A, hA, boundF⟩ := hf.bounded
  obtain ⟨B, hB, boundG⟩ := hg.symm.bounded
  have nearF := close_iff.1 hf (ε / 2 / B) (div_pos (by grind) hB)
  have nearG := close_iff.1 hg (ε / 2 / A) (div_pos (by grind) hA)
  refine ((boundF.and nearG).and (boundG.swap.and nearF)).mono fun i j ⟨h₁, h₂⟩ => ?_
  have h₁ : |f i * (g i - g' j)| ≤ ε / 2 := le_trans (abs_mul_le h₁.1 h₁.2) (le_of_eq (by grind))
  have h₂ : |g' j * (f i - f' j)| ≤ ε / 2 := le_trans (abs_mul_le h₂.1 h₂.2) (le_of_eq (by grind))
  rw [abs_le] at *
  grind

/-- A Cauchy sequence that does not tend to zero eventually keeps its distance from zero. -/
theorem Close.away_from_zero (hf : Close f g) (h : ¬Close f fun _ => 0) :
    ∃ c, 0 < c ∧ Eventually fun i _ => c ≤ |f i| := by
  have cauchy := hf.1.trans hf.2
  obtain h | h := Classical.not_and_iff_not_or_not.1 h
  · obtain ⟨c, hc, margin⟩ := exists_margin cauchy (Close.const 0).1 h
    exact ⟨c, hc, margin.swap.mono (by grind [le_abs])⟩
  · obtain ⟨c, hc, margin⟩ := exists_margin (Close.const 0).1 cauchy h
    exact ⟨c, hc, margin.mono (by grind [le_abs])⟩

/-- Inversion respects closeness, away from zero. -/
theorem Close.inv (hf : Close f g) (h : ¬Close f fun _ => 0) :
    Close (fun i => (f i)⁻¹) (fun i => (g i)⁻¹) := close_iff.2 fun ε hε => by
  obtain ⟨a, ha, awayF⟩ := hf.away_from_zero h
  obtain ⟨b, hb, awayG⟩ := hf.symm.away_from_zero (mt hf.trans h)
  have near := close_iff.1 hf (ε * a * b) (mul_pos (mul_pos hε ha) hb)
  refine (near.and (awayF.and awayG.swap)).mono fun i j ⟨near, hi, hj⟩ => ?_
  have : f i ≠ 0 ∧ g j ≠ 0 := by grind [le_abs]
  calc |(f i)⁻¹ - (g j)⁻¹|
      = |(f i - g j) * (f i)⁻¹ * (g j)⁻¹| := by rw [abs_sub_comm]; congr 1; grind
    _ ≤ ε * a * b * (1 / a) * (1 / b) :=
      abs_mul_le (abs_mul_le near (abs_inv_le ha hi)) (abs_inv_le hb hj)
    _ = ε := by grind

/-- Away from zero, a Cauchy sequence times its inverse tends to one. -/
theorem Close.mul_inv (hf : Close f f) (h : ¬Close f fun _ => 0) :
    Close (fun i => f i * (f i)⁻¹) fun _ => 1 := close_iff.2 fun ε hε => by
  obtain ⟨c, hc, away⟩ := hf.away_from_zero h
  refine away.mono fun i _ hi => ?_
  rw [Rat.mul_inv_cancel _ (by grind [le_abs]), abs_le]
  grind

/-- The product of two sequences with positive limits has a positive limit. -/
theorem not_below_mul (hf : Below f f) (hg : Below g g) (posF : ¬Below f fun _ => 0)
    (posG : ¬Below g fun _ => 0) : ¬Below (fun i => f i * g i) fun _ => 0 := fun h => by
  obtain ⟨a, ha, marginF⟩ := exists_margin hf (Close.const 0).1 posF
  obtain ⟨b, hb, marginG⟩ := exists_margin hg (Close.const 0).1 posG
  have hab := mul_pos ha hb
  obtain ⟨N, hN⟩ := (h (a * b / 2) (by grind)).and (marginF.and marginG)
  have := hN N N N.le_refl N.le_refl
  have : a * b ≤ f N * g N := mul_le_mul (by grind) (by grind) (le_of_lt ha) (le_of_lt hb)
  grind

end RiskProof.Cauchy
