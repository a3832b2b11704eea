"""What a test is told about a rate, such as one less precision, or about the gap between two.

A rate is `a·misses / (a·misses + b·hits)`. `Formal/Learning/Rate.lean` has the same notions.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Cell, Total

MISS, HIT = 0, 1
"""The places of a rate's two values in a cell. A second rate's follow them."""


class Counts(NamedTuple):
    """The weighted sums of a rate's misses and of its hits."""

    misses: Total
    hits: Total

    def observed(self, miss_weight: int, hit_weight: int) -> Total | None:
        """The range of the observed rate, or None if there is neither a miss nor a hit."""
        misses, hits = self
        if not (misses.most or hits.most):
            return None
        fewest = miss_weight * misses.least
        most = miss_weight * misses.most
        return Total(
            Fraction(fewest, fewest + hit_weight * hits.most) if hits.most else 1,
            Fraction(most, most + hit_weight * hits.least) if hits.least else 1,
        )


@dataclass(frozen=True)
class Tabled(StratifiedSummary):
    """A sample's units, counted by their misses and hits. The strata give only the shape."""

    cells: tuple[tuple[Cell, ...], ...]
    """For each stratum."""
    scale: int
    """The value in a cell that stands for a whole unit."""
    miss_weight: int
    hit_weight: int
    may_drop_units: bool
    """Whether the sampling lets a test leave out the units that are neither a miss nor a hit."""

    def counts(self, first: int = MISS) -> Counts:
        """The sums for the rate whose values start at this place in a cell."""
        return Counts(self._sum(first + MISS), self._sum(first + HIT))

    def _sum(self, place: int) -> Total:
        """The range of the weighted sum of the values at one place in the cells."""
        least = most = 0
        for stratum, cells in zip(self.strata, self.cells, strict=True):
            least += stratum.times * sum(cell.units * cell.least[place] for cell in cells)
            most += stratum.times * sum(cell.units * cell.most[place] for cell in cells)
        return Total(Fraction(least, self.scale), Fraction(most, self.scale))

    def _with_places(self, *places: int) -> tuple[tuple[Cell, ...], ...]:
        """The same cells, with just the values at these places."""
        return tuple(tuple(cell.at(places) for cell in cells) for cells in self.cells)

    def total(self) -> Total:
        """The observed value times the weight. If there is none, it could be any."""
        observed = self.observed() or Total(0, 1)
        return Total(observed.least * self.weight, observed.most * self.weight)

    def possible(self) -> bool:
        return all(
            sum(cell.units for cell in cells) == stratum.examples
            for stratum, cells in zip(self.strata, self.cells, strict=True)
        )

    def _lead(self, coefficients: tuple[float, ...]) -> float:
        """About how many standard errors the mean of this sum of a unit's values is below 0."""
        total = square = 0.0
        for stratum, cells in zip(self.strata, self.cells, strict=True):
            for units, least, most in cells:
                terms = zip(coefficients, least, most, strict=True)
                value = stratum.times * sum(max(c * low, c * high) for c, low, high in terms)
                total += units * value
                square += units * stratum.cap / stratum.times * value**2
        return -total / math.sqrt(square) if square else 0.0


@dataclass(frozen=True)
class RateSummary(Tabled):
    """What a certificate says of one rate. A cell has a miss and a hit."""

    def mirror(self) -> Self:
        cells = self._with_places(HIT, MISS)
        return replace(self, cells=cells, miss_weight=self.hit_weight, hit_weight=self.miss_weight)

    def observed(self) -> Total | None:
        return self.counts().observed(self.miss_weight, self.hit_weight)

    def lead(self) -> float:
        return self._lead((self.miss_weight, -self.hit_weight))


@dataclass(frozen=True)
class GapSummary(Tabled):
    """What a certificate says of (1 + R₁ - R₂) / 2, for two rates.

    A cell has the first rate's values, and then the second's.
    """

    def mirror(self) -> Self:
        return replace(self, cells=self._with_places(2, 3, 0, 1))

    def rate(self, which: int) -> RateSummary:
        """The first rate alone, for 0, or the second, for 1."""
        cells = tuple(map(Cell.merged, self._with_places(2 * which + MISS, 2 * which + HIT)))
        return RateSummary(
            self.strata, cells, self.scale, self.miss_weight, self.hit_weight, self.may_drop_units
        )

    def of_same_units(self) -> RateSummary:
        """The gap as one rate, which it is if both rates count the same units."""

        def paired(values: tuple[int, ...]) -> tuple[int, ...]:
            first_miss, first_hit, second_miss, second_hit = values
            return first_miss + second_hit, first_hit + second_miss

        cells = tuple(
            Cell.merged(Cell(units, paired(least), paired(most)) for units, least, most in stratum)
            for stratum in self.cells
        )
        return RateSummary(self.strata, cells, 2 * self.scale, 1, 1, self.may_drop_units)

    def observed(self) -> Total | None:
        first, second = (
            self.counts(place).observed(self.miss_weight, self.hit_weight) for place in (0, 2)
        )
        if first is None or second is None:
            return None
        return Total(
            Fraction(1 + first.least - second.most, 2), Fraction(1 + first.most - second.least, 2)
        )

    def coefficients(self, first: Any, second: Any) -> tuple[Any, ...]:
        """The coefficients of a unit's values in its entry for the rate `first` less `second`."""
        miss, hit = self.miss_weight, self.hit_weight
        return miss * (1 - first), -hit * first, -miss * (1 - second), hit * second

    def lead(self) -> float:
        second = self.counts(2).observed(self.miss_weight, self.hit_weight)
        if second is None:
            return 0.0
        return self._lead(self.coefficients(float(second.most), float(second.most)))
