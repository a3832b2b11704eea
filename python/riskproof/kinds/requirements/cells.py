"""One row of a certificate as a report shows it: in the requirement's units, rounded outward."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from riskproof.bounds.rounding import decimal
from riskproof.kinds.requirements.conditions import is_quantile
from riskproof.kinds.requirements.figures import outward, places_for
from riskproof.kinds.requirements.needs import examples_to_decide
from riskproof.kinds.requirements.record import Certificate, Row
from riskproof.kinds.requirements.trials import Trial
from riskproof.requirements.records import plain, shifted
from riskproof.results.reports.content import Interval
from riskproof.results.reports.outlook import MOST_TIMES

WIDTH_DIGITS = 2
"""Figures show so many significant digits of half the distance between their limits."""
QUANTILE_DIGITS = 4
"""A quantile shows so many of its own, if it has no limit at any distance."""
NO_FIGURE = "none"


@dataclass(frozen=True)
class Cells:
    """The texts of one candidate's row for one trial."""

    certificate: Certificate
    trial: Trial
    position: int
    row: Row

    @property
    def candidate(self) -> str:
        return self.trial.totals[self.position].name

    @property
    def observed(self) -> str:
        """The observed figure, as text.

        It is no bound, so it is rounded to nearest. Unknown results leave a range, but a quantile
        has them at their worst.
        """
        observed = self.trial.observed(self.position)
        if observed is None or self.row.observed is None:
            return NO_FIGURE
        if is_quantile(self.trial.condition.requirement):
            return self.nearest(self.row.observed)
        ends = sorted(map(self.trial.condition.units.value, observed))
        return " to ".join(dict.fromkeys(map(self.nearest, ends)))

    @property
    def target(self) -> str:
        """The row's target as text, with its comparison."""
        figure = self._text(Decimal(plain(self.row.target)), signed=False)
        return f"{'>=' if self._rising else '<='} {figure}"

    @property
    def limit(self) -> str:
        """The limit that must meet the target for a pass."""
        return self._limit(up=not self._rising)

    @property
    def opposite_limit(self) -> str:
        """The limit that must miss the target for a failure, such as "at least 3.1%"."""
        limit = self._limit(up=self._rising)
        if limit == NO_FIGURE:
            return "below its target" if self._rising else "above its target"
        return f"{'at most' if self._rising else 'at least'} {limit}"

    @cached_property
    def examples_needed(self) -> int | None:
        """About how many examples in all would decide an undecided row, if some number would."""
        if self.row.verdict != "undecided":
            return None
        needed = examples_to_decide(self.certificate, self.trial, self.position)
        return needed if needed and needed <= MOST_TIMES * self.trial.sample.examples else None

    @property
    def needs(self) -> str:
        """The text of the column 'needs'."""
        if self.row.verdict != "undecided":
            return ""
        return "?" if self.examples_needed is None else f"{self.examples_needed:,}"

    @property
    def interval(self) -> Interval:
        """The row's bounds and observed value, for the plot."""
        row = self.row
        times = 100 if self.trial.condition.requirement.percent else 1
        lower = -math.inf if row.lower is None else float(row.lower)
        observed = math.nan if row.observed is None else float(row.observed)
        upper = math.inf if row.upper is None else float(row.upper)
        return Interval(times * lower, times * observed, times * upper)

    def nearest(self, value: Fraction | Decimal, *, signed: bool = True) -> str:
        """A value with the row's decimal places."""
        return self._text(decimal(round(Fraction(value) * 10**self._places), self._places), signed)

    @property
    def _rising(self) -> bool:
        return self.trial.condition.requirement.at_least

    @cached_property
    def _places(self) -> int:
        """How many decimal places the row's figures get."""
        row = self.row
        if row.lower is None or row.upper is None or is_quantile(self.trial.condition.requirement):
            return self._quantile_places()
        half_width = abs(Fraction(row.upper) - Fraction(row.lower)) / 2
        least = 3 if self.trial.condition.measure_units.span == 1 else 0
        return max(places_for(half_width, WIDTH_DIGITS), least)

    def _quantile_places(self) -> int:
        """Enough to tell a quantile's figures apart, and no more than its results have.

        Its limits may be at very unequal distances, or tie with it.
        """
        row = self.row
        figures = sorted(
            {each for each in (row.lower, row.observed, row.upper) if each is not None}
        )
        if not figures:
            return 0
        wanted = QUANTILE_DIGITS - 1 - figures[0].adjusted()
        if figures[1:]:
            gap = min(Fraction(high) - Fraction(low) for low, high in pairwise(figures))
            wanted = places_for(gap / 2, WIDTH_DIGITS)
        written = max(-int(figure.as_tuple().exponent) for figure in figures)
        return max(min(wanted, written), 0)

    def _limit(self, *, up: bool) -> str:
        """The upper or the lower bound as text, rounded outward."""
        end = self.row.upper if up else self.row.lower
        if end is None:
            return NO_FIGURE
        return self._text(outward(Fraction(end), self.row.target, self._places, up=up))

    def _text(self, value: Decimal, signed: bool = True) -> str:
        if self.trial.condition.requirement.percent:
            return f"{shifted(value, 2):f}%"
        sign = "+" if signed and value and self.trial.condition.requirement.uses_baseline else ""
        return f"{value:{sign},f}"
