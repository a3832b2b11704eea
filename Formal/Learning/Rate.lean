import Formal.Concentration.Excess

/-!
# Rates

Precision, recall, specificity and F1 all set a candidate's *misses* against its *hits*, and ignore
the other examples. One less each of them is a `Rate`: `a E miss / (a E miss + b E hit)`.

| Metric | A miss | A hit | `a`, `b` |
|---|---|---|---|
| Precision | false positive | true positive | 1, 1 |
| Recall | false negative | true positive | 1, 1 |
| Specificity | false positive | true negative | 1, 1 |
| F1 | either error | true positive | 1, 2 |

A rate is no mean, but it is the one `t` at which `a (1 - t) miss - b t hit` has mean zero
(`Rate.expect_entry`). That gives a statistic for a limit on one rate (`Rate.filled`), and one for
the difference of two (`Rate.contrast`).
-/

namespace RiskProof

universe v

variable {ℝ : Type} [RealField ℝ] {Z : Type v}

/-- The weighted share of misses among misses and hits. A cluster has a part of each. -/
structure Rate (ℝ : Type) (Z : Type v) where
  /-- How far a unit is a miss. -/
  miss : Z → ℝ
  /-- How far it is a hit. -/
  hit : Z → ℝ
  /-- What a miss weighs. -/
  missWeight : Nat
  /-- What a hit weighs. -/
  hitWeight : Nat

namespace Rate

variable (r r₁ r₂ : Rate ℝ Z)

/-- The rate of hits, which is one less that of misses. -/
def mirror : Rate ℝ Z := ⟨r.hit, r.miss, r.hitWeight, r.missWeight⟩

/-- What a unit adds to the evidence that the rate is above `t`. -/
def entry (t : ℝ) (z : Z) : ℝ := r.missWeight * (1 - t) * r.miss z - r.hitWeight * t * r.hit z

/-- The unit as a loss, in which whatever is neither a miss nor a hit counts as `u`. -/
def filled (u : ℝ) (z : Z) : ℝ := r.miss z + u * (1 - (r.miss z + r.hit z))

/-- At least the most by which one rate's entry at `t₁` can exceed another's at `t₂`. -/
noncomputable def reach (t₁ t₂ : ℝ) : ℝ := r.missWeight * (1 - min t₁ t₂) + r.hitWeight * t₂

/-- The difference of two entries, scaled so that it is at most 1 and that 0 becomes `3 / 4`. -/
noncomputable def contrast (t₁ t₂ : ℝ) (z : Z) : ℝ :=
  3 / 4 + (r₁.entry t₁ z - r₂.entry t₂ z) / (4 * r₂.reach t₁ t₂)

/-- The most that the contrast can be if the second rate is `t`, and the first at least `t + u`. -/
noncomputable def ceiling (u t : ℝ) (z : Z) : ℝ :=
  max (r₁.contrast r₂ (t + u) t z) (r₁.contrast r₂ (t + max u 0) t z)

/-- For two rates that count the same units, the one whose value is `(1 + R₁ - R₂) / 2`. -/
def versus : Rate ℝ Z :=
  ⟨fun z => (r₁.miss z + r₂.hit z) / 2, fun z => (r₁.hit z + r₂.miss z) / 2, 1, 1⟩

variable [MeasurableSpace Z] (P : Probability ℝ Z)

/-- The true rate. If there are no misses and no hits it means nothing, and is taken as `1 / 2`. -/
noncomputable def value : ℝ :=
  let misses := r.missWeight * expect P r.miss
  let both := misses + r.hitWeight * expect P r.hit
  if both ≤ 0 then 1 / 2 else misses / both

/-- Misses and hits are measurable parts of a unit, and both weigh something. -/
structure Proper : Prop where
  /-- A miss lies in `[0, 1]`. -/
  miss : MeasurableIn 0 1 r.miss
  /-- So does a hit. -/
  hit : MeasurableIn 0 1 r.hit
  /-- Together they are at most the unit. -/
  le_one : ∀ z, r.miss z + r.hit z ≤ 1
  /-- A miss weighs something. -/
  missWeight : 0 < r.missWeight
  /-- So does a hit. -/
  hitWeight : 0 < r.hitWeight

/-- Two rates weigh alike, and a hit is worth from one to two misses. -/
structure Alike : Prop where
  /-- Their misses weigh the same. -/
  missWeight : r₁.missWeight = r₂.missWeight
  /-- So do their hits. -/
  hitWeight : r₁.hitWeight = r₂.hitWeight
  /-- A hit is worth at least a miss. -/
  light : r₂.missWeight ≤ r₂.hitWeight
  /-- And at most two. -/
  heavy : r₂.hitWeight ≤ 2 * r₂.missWeight

/-- Two unweighted rates count the same units, as two recalls do. -/
structure SameUnits : Prop where
  /-- The first is unweighted. -/
  first : r₁.missWeight = 1 ∧ r₁.hitWeight = 1
  /-- So is the second. -/
  second : r₂.missWeight = 1 ∧ r₂.hitWeight = 1
  /-- Each unit counts as much for both. -/
  same : ∀ z, r₁.miss z + r₁.hit z = r₂.miss z + r₂.hit z

variable {r r₁ r₂ P} {t t₁ t₂ u v : ℝ}

/-- The mirror's value is one less the rate. -/
theorem value_mirror : r.mirror.value P = 1 - r.value P := by
  simp only [value, Rate.mirror, add_comm (r.hitWeight * expect P r.hit)]
  split
  · algebra
  · algebra [ne_of_gt (Std.not_le.1 ‹_›)]

namespace Proper

variable (h : r.Proper)
include h

/-- The mirror is proper too. -/
theorem mirror : r.mirror.Proper :=
  ⟨h.hit, h.miss, fun z => add_comm (r.miss z) _ ▸ h.le_one z, h.hitWeight, h.missWeight⟩

/-- Weighted, misses and hits have means that are not negative. -/
private theorem means_nonneg :
    0 ≤ r.missWeight * expect P r.miss ∧ 0 ≤ r.hitWeight * expect P r.hit :=
  ⟨mul_nonneg natCast_nonneg (h.miss.expect_mem P).1,
    mul_nonneg natCast_nonneg (h.hit.expect_mem P).1⟩

/-- A rate lies in `[0, 1]`. -/
theorem value_mem : 0 ≤ r.value P ∧ r.value P ≤ 1 := by
  have ⟨misses, hits⟩ := h.means_nonneg (P := P)
  simp only [value]
  split
  · algebra
  · have pos := Std.not_le.1 ‹_›
    exact ⟨div_nonneg misses pos, div_le_one pos (by algebra [hits])⟩

/-- At the true rate, misses and hits are in balance. -/
theorem balance : r.missWeight * (1 - r.value P) * expect P r.miss =
    r.hitWeight * r.value P * expect P r.hit := by
  have ⟨misses, hits⟩ := h.means_nonneg (P := P)
  simp only [value]
  split
  · have none : r.missWeight * expect P r.miss = r.hitWeight * expect P r.hit := by
      algebra [misses, hits, ‹_ ≤ (0 : ℝ)›]
    algebra [none]
  · algebra [ne_of_gt (Std.not_le.1 ‹_›)]

/-- An entry is bounded and measurable. -/
theorem bounded_entry : BoundedMeasurable (r.entry t) :=
  .sub (.mul (.const _) h.miss.bounded) (.mul (.const _) h.hit.bounded)

/-- At the true rate, an entry has mean zero. -/
theorem expect_entry : expect P (r.entry (r.value P)) = 0 := by
  unfold entry
  rw [expect_sub P (.mul (.const _) h.miss.bounded) (.mul (.const _) h.hit.bounded),
    expect_const_mul P _ h.miss.bounded, expect_const_mul P _ h.hit.bounded, h.balance, sub_self]

/-- An entry falls as `t` rises. -/
theorem entry_anti (le : t₁ ≤ t₂) (z : Z) : r.entry t₂ z ≤ r.entry t₁ z := by
  have slope : 0 ≤ r.missWeight * r.miss z + r.hitWeight * r.hit z :=
    add_nonneg (mul_nonneg natCast_nonneg (h.miss.lower z))
      (mul_nonneg natCast_nonneg (h.hit.lower z))
  simp only [entry]
  algebra [mul_le_mul_of_nonneg_right le slope]

/-- An entry lies between those of a whole hit and a whole miss. -/
theorem entry_mem (ht : 0 ≤ t ∧ t ≤ 1) (z : Z) :
    -(r.hitWeight * t) ≤ r.entry t z ∧ r.entry t z ≤ r.missWeight * (1 - t) := by
  have miss : (0 : ℝ) ≤ r.missWeight * (1 - t) := mul_nonneg natCast_nonneg (sub_nonneg_iff.2 ht.2)
  have hit : (0 : ℝ) ≤ r.hitWeight * t := mul_nonneg natCast_nonneg ht.1
  simp only [entry]
  algebra [mul_nonneg miss (h.miss.lower z), mul_le_mul_of_nonneg_left (h.miss.upper z) miss,
    mul_nonneg hit (h.hit.lower z), mul_le_mul_of_nonneg_left (h.hit.upper z) hit]

/-! ### One rate -/

/-- A miss is a part of the unit's misses and hits. -/
theorem partOf : PartOf r.miss fun z => r.miss z + r.hit z :=
  ⟨h.miss, ⟨h.miss.measurable.add h.hit.measurable,
    fun z => add_nonneg (h.miss.lower z) (h.hit.lower z), h.le_one⟩,
    fun z => by algebra [h.hit.lower z]⟩

/-- The share of misses that the true rate stands for, if they weigh as much as hits. -/
theorem exists_share : ∃ share : ℝ, 0 ≤ share ∧
    share * expect P (fun z => r.miss z + r.hit z) ≤ expect P r.miss ∧
    ∀ u, u * (r.missWeight * (1 - r.value P)) ≤ (1 - u) * (r.hitWeight * r.value P) →
      u ≤ share := by
  have ⟨low, high⟩ := h.value_mem (P := P)
  have balance := h.balance (P := P)
  have pos : 0 < r.missWeight * (1 - r.value P) + r.hitWeight * r.value P := by
    algebra [natCast_one (α := ℝ),
      mul_le_mul_of_nonneg_right (natCast_le (ℝ := ℝ).2 h.missWeight) (sub_nonneg_iff.2 high),
      mul_le_mul_of_nonneg_right (natCast_le (ℝ := ℝ).2 h.hitWeight) low]
  refine ⟨r.hitWeight * r.value P / _, div_nonneg (mul_nonneg natCast_nonneg low) pos, ?_,
    fun u odds => (le_div_iff pos).2 (by algebra [odds])⟩
  rw [expect_add P h.miss.bounded h.hit.bounded]
  exact le_of_eq (by algebra [balance, ne_of_gt pos])

/-- The greater `u` is, the smaller is the excess of the unit that is filled in with it. -/
theorem excess_filled_anti (huv : u ≤ v) (hv : v < 1) (z : Z) :
    excess v (r.filled v z) ≤ excess u (r.filled u z) := by
  have form {t : ℝ} (ht : t < 1) :
      excess t (r.filled t z) = r.miss z + r.hit z - r.hit z / (1 - t) := by
    rw [excess, filled]; algebra [ne_of_gt (sub_pos_iff.2 ht)]
  rw [form hv, form (lt_of_le_of_lt huv hv)]
  exact sub_le_sub (le_refl _) <|
    div_le_div_of_le_left (h.hit.lower z) (sub_pos_iff.2 hv) (sub_le_sub (le_refl 1) huv)

end Proper

/-! ### Two rates -/

/-- An affine condition that holds at both ends of an interval holds within it. -/
private theorem mul_le_of_ends {slope offset low high : ℝ} (above : low ≤ t) (below : t ≤ high)
    (first : slope * low ≤ offset) (last : slope * high ≤ offset) : slope * t ≤ offset := by
  by_cases rises : 0 ≤ slope
  · exact le_trans (mul_le_mul_of_nonneg_left below rises) last
  · algebra [first, mul_le_mul_of_nonneg_left above (show 0 ≤ -slope by algebra [rises])]

omit [MeasurableSpace Z] in
/-- The reach is at least what a miss weighs. -/
theorem Alike.le_reach (alike : r₁.Alike r₂) (ht₂ : 0 ≤ t₂) : r₂.missWeight ≤ r₂.reach t₁ t₂ := by
  have least : min t₁ t₂ ≤ t₂ := by algebra [min_eq_ite (ℝ := ℝ)]
  rw [reach]
  algebra [mul_le_mul_of_nonneg_right (natCast_le (ℝ := ℝ).2 alike.light) ht₂,
    mul_le_mul_of_nonneg_left least (natCast_nonneg (a := r₂.missWeight))]

section Two

variable (h₁ : r₁.Proper) (h₂ : r₂.Proper)
include h₂

/-- That a contrast is at most `y`, without the division. -/
private theorem Alike.contrast_le_iff (alike : r₁.Alike r₂) (ht₂ : 0 ≤ t₂) (z : Z) (y : ℝ) :
    r₁.contrast r₂ t₁ t₂ z ≤ y ↔ r₁.entry t₁ z - r₂.entry t₂ z ≤ (4 * y - 3) * r₂.reach t₁ t₂ := by
  have pos : 0 < 4 * r₂.reach t₁ t₂ := by
    algebra [natCast_pos (ℝ := ℝ) h₂.missWeight, alike.le_reach (t₁ := t₁) ht₂]
  rw [contrast]
  algebra [div_le_iff (a := r₁.entry t₁ z - r₂.entry t₂ z) (b := y - 3 / 4) pos]

/-- If the rates stay `u` apart, a contrast is greatest at one end of an interval. -/
private theorem Alike.contrast_le_of_ends (alike : r₁.Alike r₂) {low high y : ℝ} {z : Z}
    (nonneg : 0 ≤ low) (above : low ≤ t) (below : t ≤ high)
    (first : r₁.contrast r₂ (low + u) low z ≤ y) (last : r₁.contrast r₂ (high + u) high z ≤ y) :
    r₁.contrast r₂ (t + u) t z ≤ y := by
  let slope := r₂.missWeight * r₂.miss z + r₂.hitWeight * r₂.hit z -
    (r₁.missWeight * r₁.miss z + r₁.hitWeight * r₁.hit z) -
    (4 * y - 3) * (r₂.hitWeight - r₂.missWeight)
  let offset := (4 * y - 3) * r₂.reach u 0 - (r₁.entry u z - r₂.entry 0 z)
  have affine {t : ℝ} (ht : 0 ≤ t) : r₁.contrast r₂ (t + u) t z ≤ y ↔ slope * t ≤ offset := by
    have least : min (t + u) t = t + min u 0 := by algebra [min_eq_ite (ℝ := ℝ)]
    simp only [alike.contrast_le_iff h₂ ht, slope, offset, entry, reach, least]
    algebra
  have ht := le_trans nonneg above
  exact (affine ht).2 <|
    mul_le_of_ends above below ((affine nonneg).1 first) ((affine (le_trans ht below)).1 last)

include h₁

/-- A contrast lies in `[0, 1]`. -/
theorem Alike.contrast_mem (alike : r₁.Alike r₂) (ht₁ : 0 ≤ t₁ ∧ t₁ ≤ 1) (ht₂ : 0 ≤ t₂ ∧ t₂ ≤ 1) :
    MeasurableIn 0 1 (r₁.contrast r₂ t₁ t₂) := by
  have first (z : Z) := alike.missWeight ▸ alike.hitWeight ▸ h₁.entry_mem ht₁ z
  have miss {t : ℝ} (ht : 0 ≤ t) := mul_nonneg (natCast_nonneg (a := r₂.missWeight)) ht
  have hit {t : ℝ} (ht : 0 ≤ t) := mul_nonneg (natCast_nonneg (a := r₂.hitWeight)) ht
  have reach := alike.le_reach (t₁ := t₁) ht₂.1
  have heavy : (r₂.hitWeight : ℝ) ≤ 2 * r₂.missWeight := by
    rw [ofNat_eq_natCast 2, ← natCast_mul]; exact natCast_le.2 alike.heavy
  refine ⟨(Measurable.const _).add ((h₁.bounded_entry.sub h₂.bounded_entry).measurable.div_const _),
    fun z => ?_, fun z => (alike.contrast_le_iff h₂ ht₂.1 z 1).2 ?_⟩
  · have pos : 0 < 4 * r₂.reach t₁ t₂ := by algebra [natCast_pos (ℝ := ℝ) h₂.missWeight, reach]
    have low : -(3 / 4) ≤ (r₁.entry t₁ z - r₂.entry t₂ z) / _ := (le_div_iff pos).2 <| by
      algebra [(first z).1, (h₂.entry_mem ht₂ z).2, heavy, reach, miss ht₂.1,
        hit (sub_nonneg_iff.2 ht₁.2)]
    rw [contrast]; algebra [low]
  · have least : 0 ≤ t₁ - min t₁ t₂ := by algebra [min_eq_ite (ℝ := ℝ)]
    rw [Rate.reach]
    algebra [(first z).2, (h₂.entry_mem ht₂ z).1, miss least]

/-- At the true rates, a contrast has mean `3 / 4`. -/
theorem expect_contrast : expect P (r₁.contrast r₂ (r₁.value P) (r₂.value P)) = 3 / 4 := by
  have both := h₁.bounded_entry (t := r₁.value P) |>.sub (h₂.bounded_entry (t := r₂.value P))
  unfold contrast
  rw [expect_add P (.const _) (both.div_const _), expect_const, expect_div_const P _ both,
    expect_sub P h₁.bounded_entry h₂.bounded_entry, h₁.expect_entry, h₂.expect_entry]
  algebra

/-- If the first rate is at least `u` more than the second, the ceiling is above their contrast. -/
private theorem Alike.contrast_le_of_ceiling (alike : r₁.Alike r₂) {y : ℝ} {z : Z} (ht₂ : 0 ≤ t₂)
    (apart : t₂ + u ≤ t₁) (first : r₁.contrast r₂ (t₂ + u) t₂ z ≤ y)
    (last : r₁.contrast r₂ (t₂ + max u 0) t₂ z ≤ y) : r₁.contrast r₂ t₁ t₂ z ≤ y := by
  rw [alike.contrast_le_iff h₂ ht₂] at first last ⊢
  by_cases worse : t₂ ≤ t₁
  · -- Beyond the second rate the reach is constant, and the first entry falls.
    have ⟨corner, here, there⟩ :
        t₂ + max u 0 ≤ t₁ ∧ min t₁ t₂ = t₂ ∧ min (t₂ + max u 0) t₂ = t₂ := by
      algebra [worse, apart, min_eq_ite (ℝ := ℝ), max_eq_ite (ℝ := ℝ)]
    simp only [reach, here, there] at last ⊢
    algebra [last, h₁.entry_anti corner z]
  -- Below it, the condition is affine in the first rate.
  let slope := (4 * y - 3) * r₂.missWeight - (r₁.missWeight * r₁.miss z + r₁.hitWeight * r₁.hit z)
  let offset := (4 * y - 3) * (r₂.missWeight + r₂.hitWeight * t₂) - (r₁.entry 0 z - r₂.entry t₂ z)
  have affine {t : ℝ} (ht : t ≤ t₂) :
      r₁.entry t z - r₂.entry t₂ z ≤ (4 * y - 3) * r₂.reach t t₂ ↔ slope * t ≤ offset := by
    simp only [slope, offset, entry, reach, min_eq_ite, if_pos ht]
    algebra
  have better := le_of_lt (Std.not_le.1 worse)
  rw [show t₂ + max u 0 = t₂ by algebra [apart, better, max_eq_ite (ℝ := ℝ)]] at last
  exact (affine better).2 <| mul_le_of_ends apart better ((affine (le_trans apart better)).1 first)
    ((affine (le_refl t₂)).1 last)

/-- If the second rate is in `[low, high]` and the first is at least `u` more, their contrast is at
most the ceiling at one end of the interval. -/
theorem Alike.contrast_le_max (alike : r₁.Alike r₂) {low high : ℝ} (nonneg : 0 ≤ low)
    (above : low ≤ t₂) (below : t₂ ≤ high) (apart : t₂ + u ≤ t₁) (z : Z) :
    r₁.contrast r₂ t₁ t₂ z ≤ max (r₁.ceiling r₂ u low z) (r₁.ceiling r₂ u high z) := by
  refine alike.contrast_le_of_ceiling h₁ h₂ (le_trans nonneg above) apart ?_ ?_ <;>
    refine alike.contrast_le_of_ends h₂ nonneg above below ?_ ?_ <;>
    simp only [ceiling] <;> algebra [max_eq_ite (ℝ := ℝ)]

variable (same : r₁.SameUnits r₂)
include same

/-- Two rates that count the same units have a proper rate for their difference. -/
theorem SameUnits.proper : (r₁.versus r₂).Proper := by
  have half {f g : Z → ℝ} (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) :
      MeasurableIn 0 1 fun z => (f z + g z) / 2 :=
    ⟨(hf.measurable.add hg.measurable).div_const 2, fun z => by algebra [hf.lower z, hg.lower z],
      fun z => by algebra [hf.upper z, hg.upper z]⟩
  exact ⟨half h₁.miss h₂.hit, half h₁.hit h₂.miss,
    fun z => by simp only [versus]; algebra [h₁.le_one z, same.same z], Nat.one_pos, Nat.one_pos⟩

/-- Its value is `(1 + R₁ - R₂) / 2`. -/
theorem SameUnits.value : (r₁.versus r₂).value P = (1 + (r₁.value P - r₂.value P)) / 2 := by
  have counted : expect P r₂.miss + expect P r₂.hit = expect P r₁.miss + expect P r₁.hit := by
    rw [← expect_add P h₁.miss.bounded h₁.hit.bounded,
      ← expect_add P h₂.miss.bounded h₂.hit.bounded]
    exact expect_congr P fun z => (same.same z).symm
  have half {f g : Z → ℝ} (hf : MeasurableIn 0 1 f) (hg : MeasurableIn 0 1 g) :
      expect P (fun z => (f z + g z) / 2) = (expect P f + expect P g) / 2 := by
    rw [expect_div_const P _ (hf.bounded.add hg.bounded), expect_add P hf.bounded hg.bounded]
  have both : (expect P r₁.miss + expect P r₂.hit) / 2 + (expect P r₁.hit + expect P r₂.miss) / 2 =
      expect P r₁.miss + expect P r₁.hit := by algebra [counted]
  simp only [Rate.value, versus, same.first, same.second, natCast_one, one_mul,
    half h₁.miss h₂.hit, half h₁.hit h₂.miss, both, counted]
  split
  · algebra
  · algebra [counted, ne_of_gt (Std.not_le.1 ‹_›)]

end Two

end Rate

end RiskProof
