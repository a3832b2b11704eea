"""What a search in floating point gives away, so that the kernel's integers agree with it."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from riskproof.bounds.rounding import decimal
from riskproof.bounds.tails import Floats
from riskproof.bounds.witnesses import PLACES, UpperBound

MARGIN = 2.5e-7
"""Relative to log(1/alpha). It covers the rounding of a binomial tail, which is under 1e-7."""
DIGITS = 11
"""The significant digits that a bound keeps of its distance from the mean."""


class Found(NamedTuple):
    """One test's bounds for some summaries. Only the best are worth writing as decimals."""

    distances: Floats
    """From the mean. Infinite where the test gives nothing."""
    upper_bound: Callable[[int], UpperBound]
    """Writes out the bound of the summary in some place."""


def with_margin(log_inv_alpha: float, margins: int) -> float:
    """The log(1/alpha) to search at, raised by so many margins for rounding."""
    return log_inv_alpha + margins * MARGIN * (1 + log_inv_alpha)


def log_error(logarithms: Floats) -> Floats:
    """A bound on the error of each logarithm, in floating point and in the kernel's series."""
    size = np.abs(logarithms)
    return size * (5e-8 * size + 1e-14)


def rounded_up(centre: int, scale: int, offset: float, distance: float) -> Decimal:
    """`centre / scale + offset`, where `distance` is how far that lies from the mean.

    A float cannot hold a bound that is very near a mean such as 1/2 or 1, but it can hold the
    offset from a fraction nearby.
    """
    places = min(DIGITS - 1 - math.floor(math.log10(max(distance, 1e-99))), PLACES)
    one = 10**places
    whole, part = divmod(centre * one, scale)
    return decimal(whole + math.ceil(part / scale + (offset + 1e-15 * abs(offset)) * one), places)


def blur(offsets: Floats, distances: Floats) -> Floats:
    """A bound on how far `rounded_up` and the error of a float can move each bound."""
    return 2 * 10.0 ** (1 - DIGITS) * distances + 1e-14 * np.abs(offsets) + 2 * 10.0**-PLACES
