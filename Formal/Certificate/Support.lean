import Formal.Certificate.Design

/-!
# Evidence for a bound

The data that support an upper bound on a mean, on a rate such as one less precision, or on the
difference of two rates, and their checker. `Formal.Certificate.Quantity` gives the meaning.
-/

namespace RiskProof

open Decimal

/-- Evidence that a rate is at most `bound`. -/
structure RateLimit where
  /-- The bound. One needs no test. -/
  bound : Decimal
  /-- What a miss weighs. -/
  missWeight : Nat
  /-- What a hit weighs. -/
  hitWeight : Nat
  /-- A bound on the share of misses, if they weighed as much as hits. -/
  share : Decimal
  /-- It covers the units, filled in with `share`. -/
  digest : Digest
  /-- A limit on their mean, of at most `share`. -/
  limit : Limit

/-- Some values that the second of two rates may have, and the test that covers them all. -/
structure Stretch where
  /-- The least of them. -/
  low : Decimal
  /-- The greatest. -/
  high : Decimal
  /-- It covers the contrasts at both ends. -/
  digest : Digest
  /-- A limit on their mean, of at most `3 / 4`. -/
  limit : Limit

/-- Evidence that `(1 + R₁ - R₂) / 2` is at most `bound`, for two rates. -/
structure GapLimit where
  /-- The bound. One needs no test. -/
  bound : Decimal
  /-- A limit on `R₂`. -/
  upper : RateLimit
  /-- A limit on `1 - R₂`. -/
  lower : RateLimit
  /-- They span what those two leave open, in rising order. -/
  stretches : List Stretch

/-- Evidence for an upper bound on a quantity in `[0, 1]`. -/
inductive Evidence
  /-- For the mean of a statistic with this digest. -/
  | mean (digest : Digest) (limit : Limit)
  /-- For a rate. -/
  | rate (limit : RateLimit)
  /-- For the difference of two rates. -/
  | gap (limit : GapLimit)
  /-- For twice the mean of a statistic with this digest, less a half. -/
  | corrected (digest : Digest) (limit : Limit)

/-- The bound that the evidence is for. -/
def Evidence.bound : Evidence → Decimal
  | mean _ limit | corrected _ limit => limit.bound
  | rate limit => limit.bound
  | gap limit => limit.bound

/-- The bound alone, as a limit whose test is never run. -/
def Evidence.outline (evidence : Evidence) : Limit := ⟨evidence.bound, .kl⟩

/-- The part of a gap's failure probability that goes to each limit on its second rate. -/
def GapLimit.endShare : Decimal := 0.02

/-- The rest goes to the contrast. -/
def GapLimit.contrastShare : Decimal := 0.96

/-- Whether every number from `low` to `high` is in one of the stretches. -/
def Stretch.span (low high : Decimal) : List Stretch → Bool
  | [] => false
  | first :: rest => first.low ≤? low && (high ≤? first.high || span first.high high rest)

namespace Design

variable (d : Design) (level : Decimal)

/-- Whether the limit shows that a statistic with this digest has a mean below `u`. -/
def refutes (u : Decimal) (digest : Digest) (limit : Limit) : Bool :=
  u + margin ≤? 1 && limit.bound ≤? u && digest.possible && d.confirms level digest limit

/-- Whether the share is confirmed, and the bound's odds are at least its own, once weighted. -/
def supportsRate (r : RateLimit) : Bool :=
  1 ≤? r.bound || d.refutes level r.share r.digest r.limit &&
    r.share * (r.missWeight * (1 - r.bound)) ≤? (1 - r.share) * (r.hitWeight * r.bound)

/-- Whether the second rate lies in the stretches, and each of them rules out a greater gap. -/
def supportsGap (limit : GapLimit) : Bool :=
  1 ≤? limit.bound ||
    d.supportsRate (level.raised GapLimit.endShare) limit.upper &&
    d.supportsRate (level.raised GapLimit.endShare) limit.lower &&
    Stretch.span (1 - limit.lower.bound) limit.upper.bound limit.stretches &&
    limit.stretches.all fun stretch =>
      d.refutes (level.raised GapLimit.contrastShare) 0.75 stretch.digest stretch.limit

/-- Whether the evidence supports its bound, at the level `exp (-level)`. -/
def supports : Evidence → Bool
  | .mean digest limit => digest.possible && d.confirms level digest limit
  | .rate limit => d.supportsRate level limit
  | .gap limit => d.supportsGap level limit
  | .corrected digest limit => digest.possible && (1 ≤? limit.bound ||
    !(limit.bound ≤? 0) && d.confirms level digest ⟨0.5 * (limit.bound + 0.5), limit.test⟩)

end Design

end RiskProof
