import Formal.Certificate.Ranking.Data

/-!
# The checker of ranks

**With pairs.** Only the pairs that are *not* truly in order need a share of `δ`. At first all
`K (K - 1)` might be. Once `r` wins are confirmed, at most `K (K - 1) - r` are, and the next round
can test at that easier level. `holm` checks that count for each round. What beats a candidate also
beats all that it beats, so only the wins that follow from no others need be listed and tested.

**With intervals.** Comparing every pair would take `K²` steps. The witness instead gives a ceiling
on the risks of the first `k` candidates, and a floor under those of the rest. The last few may be
left out of the floors, since one candidate of which nothing is known would sink them all.

`Formal.Certificate.Ranking.Sound` proves that the claims of an accepted certificate are true.
-/

namespace RiskProof.Ranking

open Decimal

/-- A decimal for each index, which the kernel can look up quickly. -/
inductive Table
  /-- The same for every index. -/
  | leaf (value : Decimal)
  /-- One table for the indices below `split`, and one for the others. -/
  | node (split : Nat) (low high : Table)

/-- The decimal at an index. -/
def Table.at (i : Nat) : Table → Decimal
  | leaf value => value
  | node split low high => bif Nat.blt i split then low.at i else high.at i

/-- Numbers that spare the checker a search. They are checked, and not trusted. -/
structure Witness where
  /-- The number of candidates. -/
  listed : Nat
  /-- The shares that each round of Holm's procedure tests at, from the last round back. -/
  rounds : List Nat
  /-- At `k`, a limit on the risk of every candidate up to the `k`-th. -/
  risks : Table
  /-- At `k`, a limit on the success of every candidate from the `k`-th on, but the unplaced. -/
  successes : Table
  /-- How many of the last candidates are unplaced: any of them may be ahead of any other. -/
  unplaced : Nat

/-! ### Who beats whom

A matrix of `K` candidates is one number, whose bit `K i + j` says that `i` beats `j`. -/

section Matrix

open FixedPoint.Bare

/-- Those that the candidate `i` beats, as the bits of a number. -/
def row (K matrix i : Nat) : Nat := Nat.mod (Nat.shiftRight matrix (K * i)) (2 ^ K)

/-- The rivals that are beaten at `δ / shares` or a harder level, and all that they beat. -/
def reached (K shares matrix : Nat) : List Win → Nat
  | [] => 0
  | win :: wins => bif Nat.ble shares win.shares
    then Nat.lor (Nat.lor (2 ^ win.rival) (row K matrix win.rival)) (reached K shares matrix wins)
    else reached K shares matrix wins

/-- The matrix of such wins, and of their chains that run down the list. -/
def closure (K shares : Nat) : List Candidate → Nat
  | [] => 0
  | x :: rest =>
    let matrix := closure K shares rest
    Nat.lor matrix (Nat.shiftLeft (reached K shares matrix x.wins) (K * x.index))

/-- How many of the `n` bits at `0, step, 2 step, …` are set. The kernel runs a bare recursor three
times as fast as a definition by cases. -/
noncomputable def countBits (bits step n : Nat) : Nat :=
  n.rec 0 fun k count => Nat.mod (Nat.shiftRight bits (step * k)) 2 + count

/-- How many candidates `x` beats at `δ / shares` or harder levels. -/
noncomputable def victories (c : Certificate) (shares : Nat) (x : Candidate) : Nat :=
  let K := c.candidates.length
  countBits (Nat.shiftRight (closure K shares c.candidates) (K * x.index)) 1 K

/-- How many beat `x`. -/
noncomputable def defeats (c : Certificate) (shares : Nat) (x : Candidate) : Nat :=
  let K := c.candidates.length
  countBits (Nat.shiftRight (closure K shares c.candidates) x.index) K K

end Matrix

/-! ### The checker -/

variable (c : Certificate) (w : Witness) (x : Candidate)

/-- Each round has a share for every pair that the round before it has not put in order. -/
noncomputable def holm : List Nat → Bool
  | [] => true
  | [shares] => c.pairs ≤ shares
  | shares :: earlier :: rest =>
    holm (earlier :: rest) && c.pairs ≤ shares + (c.candidates.map (victories c earlier)).sum

/-- The ranks follow from the wins of all. -/
noncomputable def checkOrder : Bool :=
  holm c w.rounds && c.candidates.all fun x =>
    x.bestRank ≤ 1 + defeats c 0 x && c.candidates.length ≤ x.worstRank + victories c 0 x

/-- The win is over another listed candidate, and passes its test in one of the rounds. The level is
taken from the round, so that the kernel meets the same term again and works it out once. -/
def checkWin (win : Win) : Bool :=
  !Nat.beq win.rival x.index && Nat.blt win.rival w.listed &&
    c.admits c.examples win.versus && win.limit.bound ≤? 0.5 && w.rounds.any fun shares =>
      Nat.beq shares win.shares && c.confirms (c.level shares) win.versus win.limit

/-- Its limits are in the tables, and its ranks follow from the tables. -/
def checkPlace : Bool :=
  (x.risk.bound ≤? w.risks.at x.index && w.risks.at x.index ≤? w.risks.at (x.index + 1)) &&
    ((w.listed ≤ x.index + w.unplaced || x.success.bound ≤? w.successes.at x.index) &&
      w.successes.at (x.index + 1) ≤? w.successes.at x.index) &&
    (x.bestRank ≤ 1 || x.bestRank ≤ x.index + 1 &&
      !(1 ≤? w.risks.at (x.bestRank - 2) + x.success.bound)) &&
    (w.listed ≤ x.worstRank || w.unplaced ≤ x.worstRank &&
      !(1 ≤? x.risk.bound + w.successes.at (x.worstRank - w.unplaced)))

/-- It is placed, and its limits pass. -/
def checkByIntervals : Bool :=
  let level := c.level (2 * c.tried)
  checkPlace w x && c.admits c.examples x.losses && c.confirms level x.losses x.risk &&
    c.confirms level x.losses.mirror x.success

/-- All the tests of one candidate. -/
def checkCandidate : Bool :=
  bif c.paired then x.wins.all (checkWin c w x) else checkByIntervals c w x

/-- Everything but the candidates' own tests. -/
noncomputable def checkHeader : Bool :=
  c.valid && 0 < c.tried && (c.candidates.length == w.listed && w.listed ≤ c.tried) &&
    c.candidates.map (·.index) == .range c.candidates.length && (!c.paired || checkOrder c w)

/-- Every claim of the certificate follows from its digests. -/
noncomputable def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.Ranking
