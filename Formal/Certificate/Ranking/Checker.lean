import Formal.Certificate.Ranking.Data

/-!
# The checker of ranks

**With pairs.** Only the pairs that are *not* truly in order need a share of `δ`. At first all
`K (K - 1)` might be. Once `r` wins are confirmed, at most `K (K - 1) - r` are, and the next round
can test at that easier level. `holm` checks that count for each round.

**With intervals.** Comparing every pair would take `K²` steps. The witness instead gives a ceiling
on the risks of the first `k` candidates, and a floor under those of the rest.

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
  /-- At `k`, a limit on the success of every candidate from the `k`-th on. -/
  successes : Table

/-- The rivals that are beaten at `δ / shares` or a harder level, as the bits of a number. -/
def mask (shares : Nat) : List Win → Nat
  | [] => 0
  | win :: wins =>
    bif Nat.ble shares win.shares then Nat.lor (2 ^ win.rival) (mask shares wins)
    else mask shares wins

/-- Whether `x` beats `y` at `δ / shares` or a harder level. -/
def beats (shares : Nat) (x y : Candidate) : Bool := (mask shares x.wins).testBit y.index

variable (c : Certificate) (w : Witness) (x : Candidate)

/-- Each round has a share for every pair that the round before it has not put in order. -/
def holm : List Nat → Bool
  | [] => true
  | [shares] => c.pairs ≤ shares
  | shares :: earlier :: rest => holm (earlier :: rest) &&
    c.pairs ≤ shares + (c.candidates.map fun x => c.candidates.countP (beats earlier x)).sum

/-- The win is over another candidate, and passes its test. -/
def checkWin (win : Win) : Bool :=
  !Nat.beq win.rival x.index && w.rounds.any (Nat.ble · win.shares) &&
    c.admits c.examples win.versus &&
    (win.limit.bound ≤? 0.5 && c.confirms (c.level win.shares) win.versus win.limit)

/-- Its wins pass, and its ranks follow from the wins of all. -/
def checkByPairs : Bool :=
  x.bestRank ≤ 1 + c.candidates.countP (beats 0 · x) &&
    c.candidates.length ≤ x.worstRank + c.candidates.countP (beats 0 x) &&
    x.wins.all (checkWin c w x)

/-- Its limits pass and are in the tables, and its ranks follow from the tables. -/
def checkByIntervals : Bool :=
  let level := c.level (2 * c.tried)
  (x.risk.bound ≤? w.risks.at x.index && w.risks.at x.index ≤? w.risks.at (x.index + 1)) &&
    (x.success.bound ≤? w.successes.at x.index &&
      w.successes.at (x.index + 1) ≤? w.successes.at x.index) &&
    (x.bestRank ≤ 1 || x.bestRank ≤ x.index + 1 &&
      !(1 ≤? w.risks.at (x.bestRank - 2) + x.success.bound)) &&
    (w.listed ≤ x.worstRank || !(1 ≤? x.risk.bound + w.successes.at x.worstRank)) &&
    c.admits c.examples x.losses && c.confirms level x.losses x.risk &&
    c.confirms level x.losses.mirror x.success

/-- All the tests of one candidate. -/
def checkCandidate : Bool := bif c.paired then checkByPairs c w x else checkByIntervals c w x

/-- Everything but the candidates' own tests. -/
def checkHeader : Bool :=
  c.valid && 0 < c.tried && (c.candidates.length ≤ w.listed && w.listed ≤ c.tried) &&
    holm c w.rounds && c.candidates.map (·.index) == .range c.candidates.length

/-- Every claim of the certificate follows from its digests. -/
def check : Bool := checkHeader c w && c.candidates.all (checkCandidate c w)

/-- A long certificate can be checked in parts. -/
theorem check_of_parts {c : Certificate} {w : Witness} {parts : List (List Candidate)}
    (split : c.candidates = parts.flatten) (header : checkHeader c w)
    (each : parts.foldr (fun part rest => part.all (checkCandidate c w) = true ∧ rest) True) :
    check c w := by
  rw [check, header, split, all_of_parts each]; rfl

end RiskProof.Ranking
