import Formal.Learning.Rate

/-!
# The metrics of a binary classifier

Precision, recall, specificity and F1 as rates. `flagged` is the event that the classifier predicts
the positive class, and `positive` the event that the label is that class.
-/

namespace RiskProof.Rate

universe v

variable {ℝ : Type} [RealField ℝ] {Z : Type v}

/-- The rate whose misses and hits are events, and in which a hit is worth so many misses. -/
noncomputable def ofEvents (miss hit : Z → Prop) (hitWeight : Nat) : Rate ℝ Z :=
  ⟨fun z => indicator (miss z), fun z => indicator (hit z), 1, hitWeight⟩

section Metrics

variable (flagged positive : Z → Prop)

/-- One less precision: false positives against true positives. -/
noncomputable def precision : Rate ℝ Z :=
  ofEvents (fun z => flagged z ∧ ¬positive z) (fun z => flagged z ∧ positive z) 1

/-- One less recall: false negatives against true positives. -/
noncomputable def recall : Rate ℝ Z :=
  ofEvents (fun z => ¬flagged z ∧ positive z) (fun z => flagged z ∧ positive z) 1

/-- One less specificity: false positives against true negatives. -/
noncomputable def specificity : Rate ℝ Z :=
  ofEvents (fun z => flagged z ∧ ¬positive z) (fun z => ¬flagged z ∧ ¬positive z) 1

/-- One less the F1 score: both errors against true positives, which count twice. -/
noncomputable def f1 : Rate ℝ Z :=
  ofEvents (fun z => flagged z ∧ ¬positive z ∨ ¬flagged z ∧ positive z)
    (fun z => flagged z ∧ positive z) 2

end Metrics

variable {miss hit flagged other positive : Z → Prop} {c : Nat}

/-- Two recalls count the same examples. -/
theorem sameUnits_recall : (recall flagged positive : Rate ℝ Z).SameUnits (recall other positive) :=
  ⟨⟨rfl, rfl⟩, ⟨rfl, rfl⟩, fun _ => by simp only [recall, ofEvents, indicator]; grind⟩

/-- So do two specificities. -/
theorem sameUnits_specificity :
    (specificity flagged positive : Rate ℝ Z).SameUnits (specificity other positive) :=
  ⟨⟨rfl, rfl⟩, ⟨rfl, rfl⟩, fun _ => by simp only [specificity, ofEvents, indicator]; grind⟩

variable [MeasurableSpace Z] {P : Probability ℝ Z}

/-- Disjoint events make a proper rate. -/
theorem proper_ofEvents (hm : MeasurableSet miss) (hh : MeasurableSet hit)
    (disjoint : ∀ z, ¬(miss z ∧ hit z)) (pos : 0 < c) : (ofEvents miss hit c : Rate ℝ Z).Proper :=
  ⟨.indicator hm, .indicator hh, fun z => by simp only [ofEvents, indicator]; grind [disjoint z],
    Nat.one_pos, pos⟩

/-- One less its value is the weighted share of hits. -/
theorem one_sub_value_ofEvents (hm : MeasurableSet miss) (hh : MeasurableSet hit)
    (pos : 0 < P miss + c * P hit) :
    1 - (ofEvents miss hit c).value P = c * P hit / (P miss + c * P hit) := by
  simp only [value, ofEvents, expect_indicator P hm, expect_indicator P hh, natCast_one, one_mul,
    if_neg (Std.not_le.2 pos)]
  algebra [ne_of_gt pos]

/-- The four metrics of a measurable classifier are proper. -/
theorem proper_metrics (hf : MeasurableSet flagged) (hp : MeasurableSet positive) :
    ∀ metric ∈ [precision, recall, specificity, f1],
      (metric flagged positive : Rate ℝ Z).Proper := by
  simp only [List.forall_mem_cons]
  exact ⟨proper_ofEvents (hf.and hp.not) (hf.and hp) (by grind) (by decide),
    proper_ofEvents (hf.not.and hp) (hf.and hp) (by grind) (by decide),
    proper_ofEvents (hf.and hp.not) (hf.not.and hp.not) (by grind) (by decide),
    proper_ofEvents ((hf.and hp.not).or (hf.not.and hp)) (hf.and hp) (by grind) (by decide), nofun⟩

end RiskProof.Rate
