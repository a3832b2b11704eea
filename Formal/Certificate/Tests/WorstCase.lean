import Formal.Certificate.Tests.Summary

/-!
# The exact test of a histogram

`worstCaseTest` moves the values of each bin to its ends, which gives the worst sample that fits the
histogram, and plays out that sample's duel. The work is the number of values above the bound times
the number below it. `WorstCaseSound` proves that it accepts only if the p-value is at most
`exp (-level)`.
-/

namespace RiskProof.FixedPoint

open Bare

/-- A line of opponents, each with one team's chance against it and all those before it. -/
inductive Row
  /-- The end of the line. -/
  | nil
  /-- One more opponent. -/
  | cons (strength chance : Nat) (rest : Row)

namespace Row

/-- The recursor, for compiled code. The definitions below use the recursor itself, on which the
kernel is three times as fast as on pattern matching. -/
def fold.{u} {motive : Row → Sort u} (nil : motive .nil)
    (cons : ∀ strength chance rest, motive rest → motive (.cons strength chance rest)) :
    ∀ row, motive row
  | .nil => nil
  | .cons strength chance rest => cons strength chance rest (fold nil cons rest)

/-- The two agree. -/
@[csimp] theorem rec_eq_fold : @Row.rec = @fold := by
  funext _ _ _ row
  induction row with
  | nil => rfl
  | cons _ _ _ ih => exact congrArg _ ih

/-- An empty team has no chance. -/
def start : List Nat → Row
  | [] => nil
  | b :: opponents => cons b 0 (start opponents)

/-- The chances, rounded up, once a member of strength `a` has joined the team. The last argument is
its chance against the opponents before the row. -/
def join (a : Nat) (row : Row) : Nat → Row :=
  row.rec (fun _ => nil) fun b lost _ next won =>
    let chance := Nat.succ ((a * won + b * lost) / (a + b))
    cons b chance (next chance)

/-- The chance against the whole line. The last argument is that against those before the row. -/
def last (row : Row) : Nat → Nat := row.rec id fun _ chance _ next _ => next chance

end Row

/-- `one` times the chance that a team removes all its opponents, rounded up. -/
def fightUp (one : Nat) (team opponents : List Nat) : Nat :=
  (team.foldr (fun a row => row.join a one) (Row.start opponents.reverse)).last one

/-- Some equal values. -/
structure Run where
  /-- The value, on the scale of a histogram. -/
  value : Nat
  /-- How often it occurs. -/
  count : Nat

/-- The worst values that fit a bin: all but one are at its ends. If it reaches above `ceiling`,
they are all rounded up. -/
def worst (ceiling : Nat) (b : Bin) : List Run :=
  let width := b.high - b.low
  let excess := b.most - b.count * b.low
  let raised := excess / width
  bif Nat.ble b.high ceiling && Nat.blt excess (b.count * width) then
    [⟨b.high, raised⟩, ⟨b.low + Nat.mod excess width, 1⟩, ⟨b.low, b.count - raised - 1⟩]
  else [⟨b.high, b.count⟩]

/-- The sum of the values. -/
def sumRuns : List Run → Nat
  | [] => 0
  | run :: runs => run.count * run.value + sumRuns runs

/-- The strengths of the values that have any. -/
def team (strength : Nat → Nat) (runs : List Run) : List Nat :=
  runs.flatMap fun run =>
    bif Nat.blt 0 (strength run.value) then .replicate run.count (strength run.value) else []

/-- Whether these values, in units of `1 / scale`, have a p-value of at most `exp (-level)` at `u`.
The chances have forty bits to spare beside that. -/
def runsTest (level scale : Nat) (runs : List Run) (u : Decimal) : Bool :=
  let one := 2 ^ (2 * (level / unit) + 42)
  let entries := ⟨scale, 1⟩ :: runs
  let tail := fightUp one (team (fun v => v * 10 ^ u.places - u.digits * scale) entries)
    (team (fun v => u.digits * scale - v * 10 ^ u.places) entries)
  Nat.blt 0 tail && Nat.ble tail one && Nat.ble level (logDown one tail)

/-- Whether the worst `m` values in these bins have a p-value of at most `exp (-level)` at `u`. They
are known to be the worst if none was moved down, or if `u` is far enough above their mean. -/
def worstCaseTest (level m scale : Nat) (bins : List Bin) (floor ceiling : Nat) (u : Decimal) :
    Bool :=
  let runs := bins.flatMap (worst ceiling)
  let far := Nat.blt ((sumRuns runs + scale + 2 * ceiling) * 10 ^ u.places)
    (floor * 10 ^ u.places + (m + 2) * u.digits * scale)
  Nat.ble floor scale && bins.all (fun b => Nat.ble floor b.low) &&
    (Nat.ble ceiling floor || far) && runsTest level scale runs u

end RiskProof.FixedPoint
