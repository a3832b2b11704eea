import Formal.Certificate.Arithmetic.FixedPoint

/-!
# The exact test of a difference

For a difference of right-or-wrong losses, the p-value is a sum with a term for each example on one
side. `exactTest` adds it up by Horner's rule, in binary fixed point with enough digits for its
smallest term. `ExactSound` proves that it accepts only if the p-value is at most `exp (-level)`.
-/

namespace RiskProof.FixedPoint

open Bare

/-- `next n`, with `n` evaluated first. The kernel is lazy, and would pile up a loop's
arithmetic. -/
def strict (n : Nat) (next : Nat → Nat) : Nat :=
  match n with
  | 0 => next 0
  | Nat.succ n => next (Nat.succ n)

/-- `(a / b) x`, rounded up or down. -/
def scaleBy (up : Bool) (a b x : Nat) : Nat := bif up then scaleUp a b x else scaleDown a b x

/-- `one (a / b) ^ k`, by repeated squaring. -/
def power (up : Bool) (one a b : Nat) : (squarings k : Nat) → Nat
  | 0, k => scaleBy up (a ^ k) (b ^ k) one
  | Nat.succ squarings, k => strict (power up one a b squarings (k / 2)) fun root =>
    scaleBy up (a ^ Nat.mod k 2) (b ^ Nat.mod k 2) (scaleBy up 1 one (root * root))

/-- Horner's rule for a sum of products. The negative binomial `(k, a / b)` runs down with `i`.
The one of `(z, 2 a / b)` runs up with `j`: `term` is its next term, and `tail` the sum so far. -/
def horner (up : Bool) (k z a b : Nat) : (i j term tail total : Nat) → Nat
  | 0, _, _, _, total => total
  | Nat.succ i, j, term, tail, total =>
    strict (tail + term) fun tail =>
    strict (tail + scaleBy up ((k + i) * (b - a)) ((i + 1) * b) total) fun total =>
    strict (scaleBy up ((z + j) * (b - 2 * a)) ((j + 1) * b) term) fun term =>
    strict (j + 1) fun j => horner up k z a b i j term tail total

/-- `one` times the chance that `n` entries outlast `k` opponents, beating each with probability
`a / b`, and then `z` more, with twice that probability. -/
def outlasting (up : Bool) (one n k z a b : Nat) : Nat :=
  strict a fun a => strict b fun b => strict k fun k => strict z fun z =>
    horner up k z a b n 0
      (scaleBy up 1 one (power up one a b 30 k * power up one (2 * a) b 30 z)) 0 0

/-- Whether the p-value at `a / b` is at most `exp (-level)`. It takes `ones + 1` steps above one
half, and `zeros` steps below. Where it passes narrowly, the first term is at least
`exp (-2 level) / 4 ^ steps`, which decides the number of digits. -/
def exactTest (level ones halves zeros a b : Nat) : Bool :=
  let above := Nat.blt b (2 * a)
  let one := 2 ^ (2 * (bif above then ones else zeros) + 3 * (level / unit) + 128)
  let tail := bif above then outlasting true one (ones + 1) zeros halves (b - a) b
    else one - outlasting false one zeros (ones + 1) halves a b
  Nat.blt 0 a && (above || Nat.blt (2 * a) b) && Nat.blt 0 tail && Nat.ble tail one &&
    Nat.ble level (logDown one tail)

end RiskProof.FixedPoint
