"""Upper bounds on a mean, each with the kernel's test of it and the hints that the test needs."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, TypeAlias

import msgspec

from riskproof.bounds.summaries import Bins, Ternary
from riskproof.common import validation
from riskproof.common.validation import BILLION
from riskproof.errors import InputError

PLACES = 28
HALF = Decimal("0.5")
MAX_STEPS = 6_000
"""Of one exact test. The kernel's memory grows as the square."""
MAX_ALL_STEPS = 15_000
"""Of all the exact tests of a certificate."""
ROUNDS_PER_STEP = 16
"""The kernel does so many rounds of Gaffke's test of a histogram in the time of one step."""
STEPS_PER_BIN = 4
MAX_STRETCHES = 64


class _UpperBound(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="test"):
    """An upper confidence bound. Its class is the test by which the kernel checks it."""

    bound: Decimal

    def check(self, name: str) -> None:
        """Refuse numbers that are out of range. `name` says which bound this is."""
        validation.proportion(f"the bound of {name}", self.bound, PLACES)


class Trivial(_UpperBound, frozen=True, tag="none"):
    """The bound 1, which needs no test."""

    def check(self, name: str) -> None:
        super().check(name)
        if self.bound != 1:
            raise InputError(f"the bound of {name} must be 1, since it names no test")


class Hoeffding(_UpperBound, frozen=True, tag="hoeffding"):
    """Hoeffding's inequality, on the total."""


class Kl(_UpperBound, frozen=True, tag="kl"):
    """Chernoff's inequality, on the total."""


class Binomial(_UpperBound, frozen=True, tag="binomial"):
    """The binomial tail of a `Binary`, or with the bound 1/2 the sign test of a `Ternary`."""


class TwoLimits(_UpperBound, frozen=True, tag="two_limits"):
    """Binomial bounds on how often a `Ternary` is not 1/2, and on how often it is then 1."""

    rate: Decimal
    """The first of the two."""

    def check(self, name: str) -> None:
        super().check(name)
        validation.proportion(f"the rate of {name}", self.rate, PLACES)


class _Staked(_UpperBound, frozen=True):
    """A bound from a bet, with the stake that shows it."""

    stake: Decimal

    def check(self, name: str) -> None:
        super().check(name)
        if validation.proportion(f"the stake of {name}", self.stake, PLACES) in (0, 1):
            raise InputError(f"the stake of {name} must be above 0 and below 1")


class Bet(_Staked, frozen=True, tag="bet"):
    """The wealth from staking the same share on every example."""


class SharpenedBet(_Staked, frozen=True, tag="blocks"):
    """A bet, sharpened by counting the values at or beyond two points on the bins' scale."""

    above: int
    below: int

    def check(self, name: str) -> None:
        super().check(name)
        validation.whole(f"above in {name}", self.above, 1, 2 * BILLION)
        validation.whole(f"below in {name}", self.below, 0, self.above - 1)


class Exact(_UpperBound, frozen=True, tag="exact"):
    """Gaffke's test of a `Ternary`, summed term by term."""

    def steps(self, summary: Ternary) -> int:
        """How many terms the kernel sums."""
        return summary.ones + 1 if self.bound > HALF else summary.zeros


class WorstCase(_UpperBound, frozen=True, tag="worst_case"):
    """Gaffke's test of the worst sample that fits a histogram: see `bounds.worst_case`."""

    floor: int
    """No bin starts below this, on the bins' scale."""
    ceiling: int
    """The values of a bin that ends above this are rounded up."""

    def check(self, name: str) -> None:
        super().check(name)
        validation.whole(f"the floor of {name}", self.floor, 0, 2 * BILLION)
        validation.whole(f"the ceiling of {name}", self.ceiling, 0, 2 * BILLION)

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
        """The bound above which that sample is proved to be the worst."""
        if self.ceiling <= self.floor:
            return Fraction(0)
        runs = [*self.worst(summary), (self.ceiling, 2)]
        total = sum(value * count for value, count in runs) + summary.scale - self.floor
        return Fraction(total, sum(count for _, count in runs) * summary.scale)

    def steps(self, summary: Bins) -> int:
        """The kernel's time, in steps. Every value above the bound meets every one below it."""
        runs = self.worst(summary)
        point = Fraction(self.bound) * summary.scale
        at_most = math.floor(point)
        at_least = math.ceil(point)
        above = 1 + sum(count for value, count in runs if value > at_most)
        below = sum(count for value, count in runs if value < at_least)
        return above * below // ROUNDS_PER_STEP + above + below + STEPS_PER_BIN * len(summary.bins)


class Share(_UpperBound, frozen=True, tag="share"):
    """A bound on a rate, from the test of a mean, by way of the share of misses."""

    share: Decimal
    limit: "UpperBound"

    def check(self, name: str) -> None:
        super().check(name)
        validation.proportion(f"the share of {name}", self.share, PLACES)
        self.limit.check(name)


class Corrected(_UpperBound, frozen=True, tag="corrected"):
    """A bound on a risk that a judge helps to find: twice that on the blocks' mean, less a half."""

    limit: "UpperBound"

    def check(self, name: str) -> None:
        super().check(name)
        self.limit.check(name)


class Stretches(_UpperBound, frozen=True, tag="stretches"):
    """A bound on the gap between two rates, from a test on each stretch of the second rate."""

    upper: "UpperBound"
    """On the second rate."""
    lower: "UpperBound"
    """On one less that."""
    stretches: tuple["UpperBound", ...]

    FREE: ClassVar[int] = 8
    """So many cost the kernel little enough for every gap to have them."""
    STEPS: ClassVar[int] = 100
    """With more, each counts as this many steps of an exact test."""

    def check(self, name: str) -> None:
        super().check(name)
        validation.whole(
            f"the number of stretches of {name}", len(self.stretches), 1, MAX_STRETCHES
        )
        ends = (end.limit if isinstance(end, Share) else end for end in (self.upper, self.lower))
        if any(isinstance(each, Exact | WorstCase) for each in (*ends, *self.stretches)):
            raise InputError(f"the stretches of {name} may have no exact test, as that is slow")
        for upper_bound in (self.upper, self.lower, *self.stretches):
            upper_bound.check(name)


UpperBound: TypeAlias = (
    Trivial
    | Hoeffding
    | Kl
    | Binomial
    | TwoLimits
    | Bet
    | SharpenedBet
    | Exact
    | WorstCase
    | Share
    | Stretches
    | Corrected
)

TRIVIAL = Trivial(Decimal(1))
