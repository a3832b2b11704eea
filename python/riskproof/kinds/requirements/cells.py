"""One row of a certificate as a report shows it: in the requirement's units, rounded outward."""

from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property

from riskproof.bounds.rounding import decimal
from riskproof.kinds.requirements.conditions import Condition, is_quantile
from riskproof.kinds.requirements.figures import outward, places_for
from riskproof.kinds.requirements.needs import examples_to_decide
from riskproof.kinds.requirements.record import Certificate, Row
from riskproof.kinds.requirements.trials import Trial
from riskproof.requirements.records import plain, shifted
from riskproof.results.reports.content import Interval
from riskproof.results.reports.outlook import MOST_TIMES

QUANTILE_DIGITS = 4
WIDTH_DIGITS = 2
"""Figures show so many significant digits of half the distance between their limits."""


def is_percentage(condition: Condition) -> bool:
    """Whether a figure is shown in percent: it is a share of examples, or its target was."""
    return condition.requirement.percent or is_quantile(condition.requirement)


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

        It is no bound, so it is rounded to nearest. Unknown results leave a range.
        """
        observed = self.trial.observed(self.position)
        if observed is None:
            return "none"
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
        return f"{'at most' if self._rising else 'at least'} {self._limit(up=self._rising)}"

    @property
    def texts(self) -> list[str]:
        """The observed value, the limit and the target, as a table has them.

        A quantile is tested as a share of the values, so that stands beside it.
        """
        requirement = self.trial.condition.requirement
        if not is_quantile(requirement):
            return [self.observed, self.limit, self.target]
        beyond = "under" if requirement.at_least else "over"
        observed, limit, target = (
            f"{text} {beyond}" for text in (self.observed, self.limit, self.target)
        )
        if self.row.value is not None:
            observed = f"{plain(Context(prec=QUANTILE_DIGITS).plus(self.row.value))} ({observed})"
        return [observed, limit, target]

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
        times = 100 if is_percentage(self.trial.condition) else 1
        observed = float("nan") if row.observed is None else float(row.observed)
        return Interval(times * float(row.lower), times * observed, times * float(row.upper))

    def nearest(self, value: Fraction | Decimal, *, signed: bool = True) -> str:
        """A value with the row's decimal places."""
        return self._text(decimal(round(Fraction(value) * 10**self._places), self._places), signed)

    @property
    def _rising(self) -> bool:
        return self.trial.condition.units.rising

    @cached_property
    def _places(self) -> int:
        """How many decimal places the row's figures get."""
        half_width = abs(Fraction(self.row.upper) - Fraction(self.row.lower)) / 2
        least = 3 if self.trial.condition.measure_units.span == 1 else 0
        return max(places_for(half_width, WIDTH_DIGITS), least)

    def _limit(self, *, up: bool) -> str:
        """The upper or the lower bound as text, rounded outward."""
        end = Fraction(self.row.upper if up else self.row.lower)
        return self._text(outward(end, self.row.target, self._places, up=up))

    def _text(self, value: Decimal, signed: bool = True) -> str:
        if is_percentage(self.trial.condition):
            return f"{shifted(value, 2):f}%"
        sign = "+" if signed and value and self.trial.condition.requirement.uses_baseline else ""
        return f"{value:{sign},f}"
