"""Upper limits on a mean, each with the kernel's test of it and the hints that the test needs."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, TypeAlias

import msgspec

from riskproof import limits
from riskproof.bounds.summaries import Bins, Ternary
from riskproof.errors import InputError
from riskproof.limits import BILLION

PLACES = 28
HALF = Decimal("0.5")
MAX_STEPS = 6_000
"""Of one exact test. The kernel's memory grows as the square."""
MAX_ALL_STEPS = 15_000
"""Of all the exact tests of a certificate."""
ROUNDS_PER_STEP = 16
"""The kernel plays so many rounds of a histogram's duel in the time of one step."""
STEPS_PER_BIN = 4
MAX_STRETCHES = 64


class _Limit(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="test"):
    bound: Decimal

    def check(self, name: str) -> None:
        """Refuse numbers that are out of range. `name` says which limit this is."""
        limits.proportion(f"the bound of {name}", self.bound, PLACES)


class Trivial(_Limit, frozen=True, tag="none"):
    """The bound 1, which needs no test."""

    def check(self, name: str) -> None:
        super().check(name)
        if self.bound != 1:
            raise InputError(f"the bound of {name} must be 1, since it names no test")


class Hoeffding(_Limit, frozen=True, tag="hoeffding"):
    """Hoeffding's inequality, on the total."""


class Kl(_Limit, frozen=True, tag="kl"):
    """Chernoff's inequality, on the total."""


class Binomial(_Limit, frozen=True, tag="binomial"):
    """The binomial tail of a `Binary`, or with the bound 1/2 the sign test of a `Ternary`."""


class TwoLimits(_Limit, frozen=True, tag="two_limits"):
    """Binomial limits on how often a `Ternary` is not 1/2, and on how often it is then 1."""

    rate: Decimal
    """The first of the two."""

    def check(self, name: str) -> None:
        super().check(name)
        limits.proportion(f"the rate of {name}", self.rate, PLACES)


class _Staked(_Limit, frozen=True):
    stake: Decimal

    def check(self, name: str) -> None:
        super().check(name)
        if limits.proportion(f"the stake of {name}", self.stake, PLACES) in (0, 1):
            raise InputError(f"the stake of {name} must be above 0 and below 1")


class Bet(_Staked, frozen=True, tag="bet"):
    """The wealth from staking the same share on every example."""


class Blocks(_Staked, frozen=True, tag="blocks"):
    """A bet, sharpened by counting the values at or beyond two points on the bins' scale."""

    above: int
    below: int

    def check(self, name: str) -> None:
        super().check(name)
        limits.whole(f"above in {name}", self.above, 1, 2 * BILLION)
        limits.whole(f"below in {name}", self.below, 0, self.above - 1)


class Exact(_Limit, frozen=True, tag="exact"):
    """The duel of a `Ternary`, summed term by term."""

    def steps(self, summary: Ternary) -> int:
        """How many terms the kernel sums."""
        return summary.ones + 1 if self.bound > HALF else summary.zeros


class WorstCase(_Limit, frozen=True, tag="worst_case"):
    """The duel of the worst sample that fits a histogram: see `riskproof.bounds.worst_case`."""

    floor: int
    """No bin starts below this, on the bins' scale."""
    ceiling: int
    """The values of a bin that ends above this are rounded up."""

    def check(self, name: str) -> None:
        super().check(name)
        limits.whole(f"the floor of {name}", self.floor, 0, 2 * BILLION)
        limits.whole(f"the ceiling of {name}", self.ceiling, 0, 2 * BILLION)

    def worst(self, summary: Bins) -> list[tuple[int, int]]:
        """The values of that sample, each with its count."""
        runs = []
        for low, high, count, _, most in summary.bins:
            excess = max(most - count * low, 0)
            if high <= self.ceiling and excess < count * (high - low):
                raised, rest = divmod(excess, high - low)
                runs += [(high, raised), (low + rest, 1), (low, count - raised - 1)]
            else:
                runs.append((high, count))
        return runs

    def least_bound(self, summary: Bins) -> Fraction:
        """That sample is proved to be the worst only for bounds above this."""
        if self.ceiling <= self.floor:
            return Fraction(0)
        runs = [*self.worst(summary), (self.ceiling, 2)]
        total = sum(value * count for value, count in runs) + summary.scale - self.floor
        return Fraction(total, sum(count for _, count in runs) * summary.scale)

    def steps(self, summary: Bins) -> int:
        """The kernel's time, in steps. Every value above the bound meets every one below it."""
        runs, point = self.worst(summary), Fraction(self.bound) * summary.scale
        at_most, at_least = math.floor(point), math.ceil(point)
        above = 1 + sum(count for value, count in runs if value > at_most)
        below = sum(count for value, count in runs if value < at_least)
        return above * below // ROUNDS_PER_STEP + above + below + STEPS_PER_BIN * len(summary.bins)


class Share(_Limit, frozen=True, tag="share"):
    """For a rate: a limit on the share of misses, from the test of a mean."""

    share: Decimal
    limit: "Limit"

    def check(self, name: str) -> None:
        super().check(name)
        limits.proportion(f"the share of {name}", self.share, PLACES)
        self.limit.check(name)


class Corrected(_Limit, frozen=True, tag="corrected"):
    """For a risk that a judge helps to find: twice a limit on the blocks' mean, less a half."""

    limit: "Limit"

    def check(self, name: str) -> None:
        super().check(name)
        self.limit.check(name)


class Stretches(_Limit, frozen=True, tag="stretches"):
    """For the gap between two rates: a test on each of some stretches of the second rate."""

    upper: "Limit"
    """On the second rate."""
    lower: "Limit"
    """On one less that."""
    stretches: tuple["Limit", ...]

    FREE: ClassVar[int] = 8
    """So many cost the kernel little enough for every gap to have them."""
    STEPS: ClassVar[int] = 100
    """With more, each counts as this many steps of an exact test."""

    def check(self, name: str) -> None:
        super().check(name)
        limits.whole(f"the number of stretches of {name}", len(self.stretches), 1, MAX_STRETCHES)
        ends = (end.limit if isinstance(end, Share) else end for end in (self.upper, self.lower))
        if any(isinstance(each, Exact | WorstCase) for each in (*ends, *self.stretches)):
            raise InputError(f"the stretches of {name} may have no exact test, as that is slow")
        for limit in (self.upper, self.lower, *self.stretches):
            limit.check(name)


Limit: TypeAlias = (
    Trivial
    | Hoeffding
    | Kl
    | Binomial
    | TwoLimits
    | Bet
    | Blocks
    | Exact
    | WorstCase
    | Share
    | Stretches
    | Corrected
)

TRIVIAL = Trivial(Decimal(1))
