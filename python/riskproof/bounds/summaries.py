"""What a test is told about a sample of values in [0, 1]. A difference D counts as (1 + D) / 2.

Only upper bounds exist: a lower bound is one less the upper bound of the mirror, which describes
the values 1 - x.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, Self, TypeAlias

import msgspec

from riskproof.common import validation
from riskproof.common.validation import BILLION
from riskproof.errors import InputError

Rational: TypeAlias = int | Fraction

MAX_BINS = 64


def exact(total: validation.LossSum) -> Rational:
    """A total in a form whose arithmetic no decimal context can round."""
    return total if isinstance(total, int) else Fraction(total)


class Total(msgspec.Struct, frozen=True):
    """A summary that gives only a range for the sum of the values."""

    least: Rational
    most: Rational

    def mirror(self, examples: int) -> Self:
        """The summary of one less each value."""
        return type(self)(examples - self.most, examples - self.least)

    def total(self, examples: int) -> "Total":
        """The range of the sum of the values."""
        return Total(self.least, self.most)

    def possible(self, examples: int) -> bool:
        """False if no sample of so many values has this summary."""
        return max(self.least, 0) <= min(self.most, examples)


class Binary(Total, frozen=True):
    """A summary of values that are all 0 or 1: a range for the number of ones."""

    least: int
    most: int


class Ternary(msgspec.Struct, frozen=True):
    """How many values are 1, 1/2 and 0: a difference of two 0-1 losses."""

    ones: int
    halves: int
    zeros: int

    def mirror(self, examples: int) -> "Ternary":
        """The summary of one less each value."""
        return Ternary(self.zeros, self.halves, self.ones)

    def total(self, examples: int) -> Total:
        """The range of the sum of the values."""
        total = Fraction(2 * self.ones + self.halves, 2)
        return Total(total, total)

    def possible(self, examples: int) -> bool:
        """False if no sample of so many values has this summary."""
        counts = self.ones, self.halves, self.zeros
        return min(counts) >= 0 and sum(counts) == examples


class Moments(msgspec.Struct, frozen=True):
    """Upper bounds on the sums of D, D², D³ and D⁴, where D = 2x - 1."""

    sum: Rational
    squares: Rational
    cubes: Rational
    fourths: Rational
    least: Rational | None = None
    """A lower bound on the sum of D, if one is known."""

    def mirror(self, examples: int) -> Total:
        """The summary of one less each value."""
        return self.total(examples).mirror(examples)

    def total(self, examples: int) -> Total:
        """The range of the sum of the values."""
        least = 0 if self.least is None else Fraction(examples + self.least, 2)
        return Total(least, Fraction(examples + self.sum, 2))

    def possible(self, examples: int) -> bool:
        """False if no sample of so many values has this summary."""
        low = Fraction(2 * self.total(examples).least, examples) - 1
        high, squares, cubes, fourths = (
            Fraction(moment, examples)
            for moment in (self.sum, self.squares, self.cubes, self.fourths)
        )
        # Jensen's inequality ties the even moments to the mean, and D³ ≥ -D² and
        # D³ ≥ (3D - 1) / 4 hold on [-1, 1].
        mean = max(low, -high, Fraction(0))
        odd = low <= high and cubes >= max(-squares, (3 * low - 1) / 4)
        return odd and squares >= mean**2 and fourths >= mean**4


class Bins(msgspec.Struct, frozen=True):
    """A summary that is a histogram, with a range for the sum in each bin.

    For each bin (low, high, count, least, most): `count` values lie in [low, high] / scale, and
    their sum in [least, most] / scale.
    """

    scale: int
    bins: tuple[tuple[int, int, int, int, int], ...]

    def mirror(self, examples: int) -> "Bins":
        """The summary of one less each value."""
        top = self.scale
        mirrored = [
            (top - high, top - low, count, max(count * top - most, 0), count * top - least)
            for low, high, count, least, most in reversed(self.bins)
        ]
        return Bins(top, tuple(mirrored))

    def total(self, examples: int) -> Total:
        """The range of the sum of the values."""
        least = sum(least for _, _, _, least, _ in self.bins)
        most = sum(most for _, _, _, _, most in self.bins)
        return Total(Fraction(least, self.scale), Fraction(most, self.scale))

    def possible(self, examples: int) -> bool:
        """False if no sample of so many values has this summary."""
        return sum(b[2] for b in self.bins) == examples and all(
            0 <= low <= high <= self.scale
            and min(count, least) >= 0
            and max(least, count * low) <= most
            and least <= count * high
            for low, high, count, least, most in self.bins
        )


Summary: TypeAlias = Total | Binary | Ternary | Moments | Bins


def as_bins(summary: Summary, examples: int) -> Bins:
    """A histogram that is true of the same values, as `Summary.asBins` in Lean."""
    match summary:
        case Bins():
            return summary
        case Ternary(ones, halves, zeros):
            atoms = (2, ones), (1, halves), (0, zeros)
            return Bins(2, tuple((v, v, n, v * n, v * n) for v, n in atoms))
        case Binary(least, most):
            return Bins(1, ((0, 1, examples, least, most),))
    return Bins(1, ((0, 1, examples, 0, examples),))


class Cell(NamedTuple):
    """A count of units that have the same values, such as a miss and a hit, in billionths."""

    units: int
    least: tuple[int, ...]
    """The values rounded down, with an unknown one at its least."""
    most: tuple[int, ...]

    def at(self, places: Sequence[int]) -> "Cell":
        """The same units, with just the values at these places."""
        least, most = (tuple(ends[place] for place in places) for ends in (self.least, self.most))
        return Cell(self.units, least, most)

    @staticmethod
    def merged(cells: Iterable["Cell"]) -> tuple["Cell", ...]:
        """One cell for each different values, in their order."""
        counts = Counter[tuple[tuple[int, ...], tuple[int, ...]]]()
        for units, least, most in cells:
            counts[least, most] += units
        return tuple(Cell(units, *values) for values, units in sorted(counts.items()))


class Histogram(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Losses, or differences of losses, in billionths, as a certificate stores them."""

    bins: tuple[tuple[int, int, int, int], ...]
    """Ascending and disjoint (low, high, count, sum), exactly true of the cells rounded up."""
    slack: int = 0
    """The most by which a true value can differ from the one that was counted."""
    unknown: tuple[tuple[int, int, int, int, int], ...] = ()
    """Bins (low, high, count, least, most) of the values that rest on a missing result, which
    `bins` leaves out. They are true whatever those results were: see `riskproof.losses.unknown`."""
    cells: tuple[tuple[int, tuple[int, ...], tuple[int, ...]], ...] = ()
    """For a rate, in place of all the rest: a count, a miss and a hit for each candidate, and the
    least that those could be, which is left empty if they are exact."""
    unit: int = 1
    """How many billionths a 1 in a cell stands for."""

    @classmethod
    def of_cells(cls, table: Sequence[Cell]) -> "Histogram":
        """The histogram of a rate, or of two."""
        are_whole = all(value % BILLION == 0 for cell in table for value in cell.least + cell.most)
        unit = BILLION if are_whole else 1

        def stored(values: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(value // unit for value in values)

        cells = (
            (n, stored(most), () if least == most else stored(least)) for n, least, most in table
        )
        return cls((), cells=tuple(cells), unit=unit)

    def table(self) -> tuple[Cell, ...]:
        """Its cells, in billionths."""

        def billionths(values: tuple[int, ...]) -> tuple[int, ...]:
            return tuple([value * self.unit for value in values])

        return tuple(
            Cell(n, billionths(least or most), billionths(most)) for n, most, least in self.cells
        )

    @property
    def examples(self) -> int:
        """How many values it counts."""
        return sum(b[2] for b in (*self.bins, *self.unknown)) + sum(c[0] for c in self.cells)

    def loss(self) -> Total:
        """The range of the total of these losses, which were rounded up. A rate's are misses."""
        if self.cells:
            table = self.table()
            least = sum(cell.units * cell.least[0] for cell in table)
            most = sum(cell.units * cell.most[0] for cell in table)
            return Total(Fraction(least, BILLION), Fraction(most, BILLION))
        most = sum(total for *_, total in self.bins)
        least = max(most - self.slack * sum(count for _, _, count, _ in self.bins), 0)
        for _, _, _, unknown_least, unknown_most in self.unknown:
            least += unknown_least
            most += unknown_most
        return Total(Fraction(least, BILLION), Fraction(most, BILLION))

    def of_clusters(self, size: int) -> "Histogram | None":
        """The histogram with each cluster counted once, or None if no clusters of this size fit."""
        if any(number % size for b in (*self.bins, *self.unknown) for number in b[2:]):
            return None
        bins = [(low, high, n // size, total // size) for low, high, n, total in self.bins]
        unknown = [
            (low, high, n // size, least // size, most // size)
            for low, high, n, least, most in self.unknown
        ]
        return Histogram(tuple(bins), self.slack, tuple(unknown))

    def simplest(self, difference: bool) -> "Binary | Ternary | Bins":
        """The summary that it gives, in the form that has the tightest tests."""
        counts = {low: n for low, high, n, total in self.bins if (high, total) == (low, low * n)}
        graded = len(counts) < len(self.bins) or any(low % BILLION for low in counts)
        if graded or self.slack or self.unknown:
            return self.summary(difference)
        ones, halves, zeros = (counts.get(value, 0) for value in (BILLION, 0, -BILLION))
        return Ternary(ones, halves, zeros) if difference else Binary(ones, ones)

    def summary(self, difference: bool) -> Bins:
        """The summary that it gives of the true values, with each bin widened by the slack."""
        shift = BILLION if difference else 0
        slack = self.slack
        scale = BILLION + shift
        down = shift - slack
        up = shift + slack
        widened = [
            (
                max(low + down, 0),
                min(high + up, scale),
                count,
                max(total + count * down, 0),
                min(total + count * up, count * scale),
            )
            for low, high, count, total in self.bins
        ]
        unknown = [
            (low + shift, high + shift, count, least + count * shift, most + count * shift)
            for low, high, count, least, most in self.unknown
        ]
        return Bins(scale, (*widened, *unknown))

    def check(self, name: str, examples: int, difference: bool) -> None:
        """Refuse numbers that are out of range or order. `name` says which histogram this is."""
        if self.cells:
            self._check_cells(name, examples, values=4 if difference else 2)
            return
        validation.whole(f"the unit of {name}, which has no cells,", self.unit, 1, 1)
        fewest_bins = 0 if self.unknown else 1
        validation.whole(f"the number of bins in {name}", len(self.bins), fewest_bins, MAX_BINS)
        validation.whole(f"the number of unknown bins in {name}", len(self.unknown), 0, MAX_BINS)
        validation.whole(f"the slack of {name}", self.slack, 0, BILLION)
        bottom = -BILLION if difference else 0
        free = bottom  # the least value that no earlier bin holds
        for low, high, count, total in self.bins:
            if not free <= low <= high <= BILLION:
                raise InputError(
                    f"the bins of {name} must ascend from {bottom:,} to {BILLION:,} without overlap"
                )
            if not (0 <= count <= examples and count * bottom <= total <= count * BILLION):
                raise InputError(f"a bin of {name} has a count or a sum that is out of range")
            free = high + 1
        for low, high, count, least, most in self.unknown:
            ends_fit = bottom <= low < high <= BILLION
            sums_fit = count * low <= least <= most <= count * high
            if not (ends_fit and sums_fit and 0 <= count <= examples):
                raise InputError(f"an unknown bin of {name} has a number that is out of range")

    def _check_cells(self, name: str, examples: int, values: int) -> None:
        """Refuse a malformed histogram of a rate."""
        if self.bins or self.unknown or self.slack or self.unit not in (1, BILLION):
            raise InputError(f"{name} has cells, so it has no bins, and its unit is 1 or {BILLION}")
        for units, least, most in self.table():
            if not (len(least) == len(most) == values and 0 < units <= examples):
                raise InputError(f"a cell of {name} needs a count and {values} values")
            in_order = all(0 <= a <= b <= BILLION for a, b in zip(least, most, strict=True))
            wholes = [miss + hit for miss, hit in zip(least[::2], least[1::2], strict=True)]
            if not in_order or max(wholes) > BILLION:
                raise InputError(f"a cell of {name} has a miss or a hit that is out of range")
