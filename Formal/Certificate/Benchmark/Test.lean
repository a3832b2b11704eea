import Formal.Certificate.Tests.Bet

/-!
# The test of a thinned sample

It bounds the cost of a histogram in natural numbers that round against the claim. The work does not
grow with the sample. `Formal.Certificate.Benchmark.TestSound` proves that the bound holds.
-/

namespace RiskProof.Benchmark

open FixedPoint Bare

/-- The `n` in `(1 + y / n) ^ n ≤ exp y`. The kernel takes such a power in one step. -/
def compoundings : Nat := 1024

/-- The rate `p / q`, tested on examples that are in with probability `part / whole`. -/
structure Terms where
  /-- The numerator of the rate. -/
  p : Nat
  /-- Its denominator. -/
  q : Nat
  /-- The number of rounds that are in. -/
  part : Nat
  /-- The number of all rounds. -/
  whole : Nat
  /-- The value `v` stands for the difference `2 v / scale - 1`. -/
  scale : Nat

namespace Terms

variable (o : Terms)

/-- `exp (-rate * d)` for the value `v`, rounded down. -/
def growth (v : Nat) : Nat :=
  scaleDown (((compoundings * o.q - o.p) * o.scale + 2 * o.p * (o.scale - v)) ^ compoundings)
    ((compoundings * o.q * o.scale) ^ compoundings) unit

/-- The factor of the value `v`, times `part * unit`, rounded down. -/
def payout (v : Nat) : Nat := o.whole * o.growth v - (o.whole - o.part) * unit

/-- The cost of the value `v`, plus `offset`, rounded up. -/
def cost (v : Nat) : Nat := negLog (o.payout v) (o.part * unit)

/-- The same for a bin, by the chord between its ends. -/
def binCost (b : Bin) : Nat :=
  b.count * o.cost b.low +
    scaleUp (b.most - b.count * b.low) (b.high - b.low) (o.cost b.high - o.cost b.low)

/-- Whether the fractions are proper, and even the worst value has a positive factor. -/
def valid : Bool :=
  Nat.blt 0 o.q && Nat.ble o.p (compoundings * o.q) && Nat.blt 0 o.part && Nat.ble o.part o.whole &&
    Nat.blt 0 o.scale && Nat.blt 0 (o.payout o.scale)

/-- Whether the values in these bins cost at most `allowance - level`. -/
def test (level allowance : Nat) (bins : List Bin) : Bool :=
  o.valid && Nat.ble (level + sumBins o.binCost bins) (allowance + sumBins (·.count) bins * offset)

end Terms

end RiskProof.Benchmark
