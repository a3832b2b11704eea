import Formal.Learning.Risk
import Formal.Certificate.Evidence
import Formal.Certificate.Ranking.Data

/-!
# What a certificate of ranks claims

The class `H` holds everything that was tried and is fixed before the sample is drawn. The
certificate may list only some of it, and may pick those after looking: `listed i` is the member of
`H` that the candidate of index `i` stands for. Ranks are among those listed.
-/

namespace RiskProof.Ranking

universe v w

variable {ℝ : Type} [RealField ℝ] {ι : Type w} {Z : Type v} {m : Nat}

/-- The certificate reports true digests of different members of `H` on the sample `s`. -/
def Certificate.Counts (c : Certificate) (ℓ : ι → Z → ℝ) (H : List ι) (weight : Fin m → Z → Nat)
    (s : Fin m → Z) (listed : Nat → ι) : Prop :=
  ∀ x ∈ c.candidates, listed x.index ∈ H ∧
    (¬c.paired → c.Describes weight s x.losses (ℓ (listed x.index))) ∧
    ∀ y ∈ c.candidates, (listed x.index = listed y.index → x.index = y.index) ∧
      ∀ win ∈ x.wins, win.rival = y.index →
        c.Describes weight s win.versus (difference (ℓ (listed x.index)) (ℓ (listed y.index)))

/-- Under the true risks `R`, each candidate's rank is in its range, however ties are broken. -/
def Certificate.Claims (c : Certificate) (R : ι → ℝ) (listed : Nat → ι) : Prop :=
  ∀ x ∈ c.candidates,
    x.bestRank ≤ 1 + c.candidates.countP (fun y => ¬R (listed x.index) ≤ R (listed y.index)) ∧
    c.candidates.countP (fun y => R (listed y.index) ≤ R (listed x.index)) ≤ x.worstRank

open Classical in
/-- The ordered pairs of different members of `H`. -/
noncomputable def orderedPairs (H : List ι) : List (ι × ι) :=
  H.flatMap fun g => (H.erase g).map (g, ·)

/-- The pairs whose first member is not truly better than the second. They are unknown, but not
random. -/
noncomputable def unordered (R : ι → ℝ) (H : List ι) : List (ι × ι) :=
  (orderedPairs H).filter fun pair => R pair.2 ≤ R pair.1

/-- The good event: of the differences in those pairs, or else of each loss and its success. -/
def Plan.Good [MeasurableSpace Z] (p : Plan) (P : Probability ℝ Z) (weight : Fin m → Z → Nat)
    (s : Fin m → Z) (ℓ : ι → Z → ℝ) (H : List ι) : Prop :=
  let nulls := unordered (risk ℓ P) H
  p.toDesign.Good P weight s [bif p.paired
    then ⟨max nulls.length 1, nulls.map fun pair => difference (ℓ pair.1) (ℓ pair.2)⟩
    else ⟨2 * p.tried, H.map ℓ ++ H.map fun h z => 1 - ℓ h z⟩]

end RiskProof.Ranking
