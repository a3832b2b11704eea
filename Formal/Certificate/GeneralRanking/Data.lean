import Formal.Certificate.Ranking.Checker
import Formal.Certificate.Support

/-!
# Ranks by any criterion, and their checker

Ranks by a risk that is no plain mean, such as one less the F1 score. They follow from wins or from
bounds as any ranks do (`Certificate.outline`). Only the evidence differs.
-/

namespace RiskProof.GeneralRanking

open Decimal

/-- The evidence that a candidate has a lower risk than a rival. -/
structure Win where
  /-- The rival's index. -/
  rival : Nat
  /-- It is tested at the level `δ / shares`. -/
  shares : Nat
  /-- For a bound of at most one half on `(1 + difference) / 2`. -/
  evidence : Evidence

/-- What a certificate says of one candidate. -/
structure Candidate where
  /-- Its position in the list. -/
  index : Nat
  /-- Its rank is no better than this, even if every tie goes its way. -/
  bestRank : Nat
  /-- It is no worse than this, even if every tie goes against it. -/
  worstRank : Nat
  /-- If the plan is paired, rivals that it beats. Those that they beat may be left out. -/
  wins : List Win
  /-- Otherwise, for a bound on its risk. -/
  risk : Evidence
  /-- And for one on one less its risk. -/
  success : Evidence

/-- The evidence from an evaluation, and the ranks claimed from it. -/
structure Certificate extends Ranking.Plan where
  /-- The listed candidates. Without pairs, they should come best first. -/
  candidates : List Candidate

/-- Its rival and round, without the evidence. -/
def Win.outline (win : Win) : Ranking.Win := ⟨win.rival, win.shares, [], win.evidence.outline⟩

/-- Its claims and bounds, without their evidence. -/
def Candidate.outline (x : Candidate) : Ranking.Candidate :=
  ⟨x.index, x.bestRank, x.worstRank, x.wins.map (·.outline), [], x.risk.outline, x.success.outline⟩

/-- Its plan, claims and bounds. -/
def Certificate.outline (c : Certificate) : Ranking.Certificate :=
  ⟨c.toPlan, 1, c.candidates.map (·.outline)⟩

export Ranking (Witness)

variable (c : Certificate) (w : Witness) (x : Candidate)

/-- The win is over another listed candidate, and is supported in one of the rounds. -/
def checkWin (win : Win) : Bool :=
  !Nat.beq win.rival x.index && Nat.blt win.rival w.listed &&
    win.evidence.bound ≤? 0.5 && w.rounds.any fun shares =>
      Nat.beq shares win.shares && c.supports (c.level shares) win.evidence

/-- It is placed, and its bounds are supported. -/
def checkByIntervals : Bool :=
  let level := c.level (2 * c.tried)
  Ranking.checkPlace w x.outline && (c.supports level x.risk && c.supports level x.success)

/-- All the tests of one candidate. -/
def checkCandidate : Bool :=
  bif c.paired then x.wins.all (checkWin c w x) else checkByIntervals c w x

/-- Everything but the candidates' own tests. -/
noncomputable def checkHeader : Bool := Ranking.checkHeader c.outline w

/-- Every claim of the certificate follows from its evidence. -/
noncomputable def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.GeneralRanking
