import Formal.Certificate.Arithmetic.FixedPoint

/-!
# Summaries

What a certificate says of one sample of values in `[0, 1]`, in a few numbers. A difference `D` of
two losses is summarized as `(1 + D) / 2`. `Formal.Certificate.Tests.Describes` gives the meaning.
-/

namespace RiskProof

open Decimal FixedPoint

/-- One bin of a histogram, in whole units. -/
structure Bin where
  /-- No value in it is below this. -/
  low : Nat
  /-- None is above this. -/
  high : Nat
  /-- How many values it has. -/
  count : Nat
  /-- Their sum is at least this. -/
  least : Nat
  /-- And at most this. -/
  most : Nat

/-- A summary of a sample. Its form may be picked after looking. -/
inductive Summary
  /-- The sum lies from `least` to `most`. -/
  | total (least most : Decimal)
  /-- Every value is 0 or 1, and the sum lies from `least` to `most`. -/
  | binary (least most : Nat)
  /-- So many values are 1, `1 / 2` and 0, as for a difference of right-or-wrong losses. -/
  | ternary (ones halves zeros : Nat)
  /-- A histogram, in units of `1 / scale`. -/
  | bins (scale : Nat) (bins : List Bin)
  /-- The range of the sum, and upper bounds on the sums of `D²`, `1 + D³` and `D⁴`. -/
  | moments (least most squares cubes fourths : Decimal)

section Bins

open Bare

/-- The sum of `f` over some bins. -/
def sumBins (f : Bin → Nat) : List Bin → Nat
  | [] => 0
  | bin :: bins => f bin + sumBins f bins

/-- The bin of `n` values that are all `v`. -/
def Bin.at (v n : Nat) : Bin := ⟨v, v, n, n * v, n * v⟩

/-- The bin of the values `scale - x`. -/
def Bin.mirror (scale : Nat) (b : Bin) : Bin :=
  ⟨scale - b.high, scale - b.low, b.count, b.count * scale - b.most, b.count * scale - b.least⟩

/-- Whether some values up to `scale` fit the bin. -/
def Bin.possible (scale : Nat) : Bin → Bool
  | ⟨low, high, count, least, most⟩ =>
    -- A difference stops at zero, and five of them cost the kernel less than five comparisons.
    Nat.beq 0 <|
      (low - high) + (high - scale) + (least - most) + (count * low - most) + (least - count * high)

end Bins

namespace Summary

/-- A lower bound on the sum. -/
def least : Summary → Decimal
  | total least _ | moments least .. => least
  | binary least _ => least
  | ternary ones halves _ => ones + 0.5 * halves
  | bins scale all => ⟨scaleDown (10 ^ 20) scale (sumBins (·.least) all), 20⟩

/-- An upper bound on the sum. -/
def most : Summary → Decimal
  | total _ most | moments _ most .. => most
  | binary _ most => most
  | ternary ones halves _ => ones + 0.5 * halves
  | bins scale all => ⟨scaleUp (10 ^ 20) scale (sumBins (·.most) all), 20⟩

/-- A summary of the `m` values `1 - x`. An upper limit for them is a lower limit for `x`. -/
def mirror (m : Nat) : Summary → Summary
  | total least most | moments least most .. => total (m - most) (m - least)
  | binary least most => binary (m - most) (m - least)
  | ternary ones halves zeros => ternary zeros halves ones
  | bins scale all => bins scale (all.map (·.mirror scale))

/-- False if no sample of `m` values has this summary. Soundness does not need the test, but
whatever followed from such a summary would be true of nothing. -/
def possible (m : Nat) : Summary → Bool
  | total least most => least ≤? most && least ≤? m
  | binary least most => least ≤ most && least ≤ m
  | ternary ones halves zeros => ones + halves + zeros == m
  | bins scale all => 0 < scale && sumBins (·.count) all == m && all.all (·.possible scale)
  | moments least most squares cubes fourths =>
    -- Jensen's inequality for the even powers, and two polynomials below `D³`.
    let shift := (2 * least - m) + (m - 2 * most)
    least ≤? most && shift * shift ≤? m * squares &&
      shift * shift * (shift * shift) ≤? m * (m * (m * fourths)) &&
      m ≤? cubes + squares && 3 * least ≤? 2 * cubes

/-- The scale and the bins of a histogram that is true of the same `m` values. -/
def asBins (m : Nat) : Summary → Nat × List Bin
  | bins scale all => (scale, all)
  | ternary ones halves zeros =>
    (2, [⟨2, 2, ones, 2 * ones, 2 * ones⟩, ⟨1, 1, halves, halves, halves⟩, ⟨0, 0, zeros, 0, 0⟩])
  | binary least most => (1, [⟨0, 1, m, least, most⟩])
  | _ => (1, [⟨0, 1, m, 0, m⟩])

end Summary

end RiskProof
