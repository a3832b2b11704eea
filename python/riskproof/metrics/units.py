"""Risks in the user's own units. Bounds are rounded outward in exact arithmetic."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from riskproof.results.reports.content import Interval

Exact: TypeAlias = Decimal | Fraction
NO_VALUE = "none"


class Units(NamedTuple):
    """What a risk from 0 to 1 means to the user."""

    best: Fraction
    """The value at risk 0."""
    worst: Fraction
    percent: bool = False

    @property
    def rising(self) -> bool:
        """Whether higher is better."""
        return self.best > self.worst

    @property
    def suffix(self) -> str:
        """What follows a value."""
        return "%" if self.percent else ""

    @property
    def points(self) -> str:
        """What follows a difference."""
        return " points" if self.percent else ""

    def axis(self, title: str) -> str:
        """The label of an axis of values."""
        unit = " in %" if self.percent else ""
        return f"{title}{unit} ({'higher' if self.rising else 'lower'} is better)"

    def difference_axis(self, title: str) -> str:
        """The title of an axis of differences."""
        return f"{title}, in points" if self.percent else title

    # Risks

    def value(self, risk: Exact) -> Fraction:
        """A risk, in the metric's units."""
        return self.best + (self.worst - self.best) * Fraction(risk)

    def places(self, lower: Exact, upper: Exact) -> int:
        """The decimal places that suit this interval of risks."""
        return _places_between(self.value(lower), self.value(upper), 4 if self.percent else 3)

    def observed(self, risk: Exact, places: int | None = None) -> str:
        """An observed risk as text. It is no bound, so it is rounded to nearest."""
        if places is None:
            if self.percent:
                digits = 5  # 98.50%
            elif self.span == 1:
                digits = 4  # 0.125
            else:
                digits = 3  # 7.79
            places = max(_places(self.span, digits), _places(self.size(risk), 2))
        return _digits(self.value(risk), places, round) + self.suffix

    def observed_range(self, least: Exact, most: Exact, places: int | None = None) -> str:
        """An observed risk, which unknown results may leave open. An empty range is none."""
        if least > most:
            return NO_VALUE
        if least == most:
            return self.observed(most, places)
        ends = (most, least) if self.rising else (least, most)
        return _range(*(self.observed(end, places) for end in ends))

    def interval(self, lower: Exact, upper: Exact, places: int) -> str:
        """An interval of risks as text in the metric's units, rounded outward."""
        low, high = sorted((self.value(lower), self.value(upper)))
        ends = _digits(low, places, math.floor), _digits(high, places, math.ceil)
        return " to ".join(end + self.suffix for end in ends)

    def at_worst(self, upper: Exact, places: int) -> str:
        """An upper bound on the risk in the metric's words, such as "at least 97.08%"."""
        words, outward = ("at least", math.floor) if self.rising else ("at most", math.ceil)
        return f"{words} {_digits(self.value(upper), places, outward)}{self.suffix}"

    def drawn(self, lower: Exact, observed: Exact, upper: Exact) -> Interval:
        """An interval of risks and the observed one, for the plot."""
        low, high = sorted((self.value(lower), self.value(upper)))
        return Interval(float(low), float(self.value(observed)), float(high))

    # Differences of risks, which keep their sign: a gain is positive on any scale

    @property
    def span(self) -> Fraction:
        """The length of the metric's range."""
        return abs(self.worst - self.best)

    def size(self, difference: Exact) -> Fraction:
        """A difference of risks, in the metric's units."""
        return self.span * Fraction(difference)

    def gap(self, most: Exact) -> str:
        """An upper bound on a difference."""
        size = self.size(most)
        return _digits(size, _places(size, 3), math.ceil) + self.points

    def gain_places(self, lower: Exact, upper: Exact) -> int:
        """How many decimal places an interval of gains needs."""
        return _places_between(self.size(lower), self.size(upper), 3)

    def gain(self, observed: Exact, places: int) -> str:
        """An observed gain as text, with its sign."""
        return _digits(self.size(observed), places, round, "+")

    def gain_range(self, least: Exact, most: Exact, places: int) -> str:
        """An observed gain, which unknown results may leave open. An empty range is none."""
        if least > most:
            return NO_VALUE
        return _range(self.gain(least, places), self.gain(most, places))

    def amount(self, difference: Exact) -> str:
        """A difference that is no bound, so it is rounded to nearest."""
        return _nearest(self.size(difference)) + self.points

    def part_of(self, part: Exact, whole: Exact) -> str:
        """Two differences that are no bounds, as in "4.00 of the 9.12 points"."""
        return f"{_nearest(self.size(part))} of the {self.amount(whole)}"

    def gains(self, lower: Exact, upper: Exact, places: int, sign: str = "+") -> str:
        """An interval of gains as text, rounded outward."""
        ends = self._end(lower, places, math.floor, sign), self._end(upper, places, math.ceil, sign)
        return " to ".join(ends)

    def up_to(self, difference: Exact, places: int) -> str:
        """An upper bound, with the digits that it has as an end in `gains`."""
        return self._end(difference, places, math.ceil, "") + self.points

    def at_most(self, difference: Exact, places: int) -> str:
        """An upper bound on a difference, in words."""
        return f"at most {self.up_to(difference, places)}"

    def _end(self, end: Exact, places: int, outward: Callable[[Fraction], int], sign: str) -> str:
        """One end of an interval of gains as text, rounded outward.

        An end near zero gets the places that show on which side of zero it lies.
        """
        size = self.size(end)
        return _digits(size, max(places, _places(abs(size), 1)), outward, sign)

    def drawn_gain(self, lower: Exact, observed: Exact, upper: Exact) -> Interval:
        """An interval of gains and the observed one, for the plot."""
        return Interval(*(float(self.size(each)) for each in (lower, observed, upper)))

    # Limits that the user set, which are decimals and keep every digit

    def required(self, risk: Decimal) -> str:
        """A limit on a risk, such as "at least 95%"."""
        return self.at_worst(risk, _all_places(self.value(risk)))

    def allowed(self, difference: Decimal) -> str:
        """A limit on a difference, such as "2 points"."""
        size = self.size(difference)
        unit = self.points.removesuffix("s") if size == 1 else self.points
        return _digits(size, _all_places(size), round) + unit

    def places_beside(self, bound: Exact, limit: Exact, places: int) -> int:
        """So many places, or more if a bound that meets a limit would be rounded beyond it."""
        size = self.size(bound)
        most = self.size(limit)
        while size <= most < Fraction(math.ceil(size * 10**places), 10**places):
            places += 1
        return places


RISING_PERCENT = Units(best=Fraction(100), worst=Fraction(0), percent=True)
FALLING_PERCENT = Units(best=Fraction(0), worst=Fraction(100), percent=True)


def percentage(share: Fraction) -> str:
    """A share as a percentage, to three significant digits."""
    return f"{_nearest(100 * share)}%"


def _nearest(size: Fraction) -> str:
    """A size as text, rounded to nearest."""
    return _digits(size, _places(size, 3), round)


def _range(low: str, high: str) -> str:
    """Two ends as text, or just one if they are the same."""
    return low if low == high else f"{low} to {high}"


def _places(size: Fraction, digits: int) -> int:
    """The decimal places that show so many significant digits of a number that is not negative."""
    places = 0
    while 0 < size * 10**places < 10 ** (digits - 1):
        places += 1
    return places


def _all_places(value: Fraction) -> int:
    """The decimal places that show a terminating decimal in full."""
    places = 0
    while (value * 10**places).denominator > 1:
        places += 1
    return places


def _places_between(first: Fraction, second: Fraction, most: int) -> int:
    """The decimal places for an interval.

    They show from three digits to `most`, and more only if the ends would otherwise run together.
    """
    size = max(abs(first), abs(second))
    width = abs(second - first)
    return max(_places(size, 3), min(_places(size, most), _places(width, 3)), _places(width, 2))


def _digits(value: Fraction, places: int, whole: Callable[[Fraction], int], sign: str = "") -> str:
    """A value to so many places, rounded by the function `whole`."""
    digits = whole(value * 10**places)
    rounded = Decimal(f"{digits}e-{places}")
    return f"{rounded:{sign},f}" if digits else f"{rounded:,f}"
