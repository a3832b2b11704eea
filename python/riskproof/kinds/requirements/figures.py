"""Exact numbers as the decimals that a certificate stores and a report shows."""

import math
from decimal import Context, Decimal
from fractions import Fraction

from riskproof.bounds.rounding import decimal
from riskproof.requirements.records import plain

OBSERVED_DIGITS = 9


def rounded(value: Fraction | float) -> Decimal:
    """An observed value, to nine significant digits."""
    digits = Context(prec=OBSERVED_DIGITS).divide(*value.as_integer_ratio())
    return Decimal(plain(digits))


def places_for(size: Fraction, digits: int) -> int:
    """The decimal places that show so many significant digits of a positive number."""
    return max(digits - 1 - math.floor(math.log10(size)), 0) if size else 0


def outward(upper_bound: Fraction, target: Decimal, places: int, *, up: bool) -> Decimal:
    """A bound rounded up or down, with more places if it would reach or cross the target."""
    goal = Fraction(target)
    while True:
        digits = (math.ceil if up else math.floor)(upper_bound * 10**places)
        shown = Fraction(digits, 10**places)
        if (shown < goal, shown > goal) == (upper_bound < goal, upper_bound > goal):
            return decimal(digits, places)
        places += 1
