"""The finite doubles, in order. They are the possible thresholds, and limits on a quantile."""

import struct
import sys

HIGHEST = sys.float_info.max
LOWEST = -HIGHEST
DOUBLE_DIGITS = 17


def rank(value: float) -> int:
    """A double's place among them all, from 0. This is the increasing map to Lean's scores.

    >>> rank(LOWEST), rank(5e-324) - rank(0.0), rank(0.0) - rank(-0.0)
    (0, 1, 0)
    """
    middle = _bits(HIGHEST)
    return middle - _bits(-value) if value < 0 else middle + _bits(abs(value))


def _bits(magnitude: float) -> int:
    """The bits of a float, as a whole number."""
    return int.from_bytes(struct.pack(">d", magnitude))


def short_between(below: float, highest: float) -> float:
    """A threshold above `below` and at most `highest`, with as few digits as may be.

    It keeps to the middle half, so that rounding a score at either end does not carry it across.

    >>> short_between(0.61207, 0.61293), short_between(3, 4)
    (0.6125, 3.5)
    """
    middle = below / 2 + highest / 2
    reach = highest / 4 - below / 4
    for digits in range(1, DOUBLE_DIGITS + 1):
        short = float(f"{middle:.{digits}g}")
        if abs(short - middle) <= reach and below < short <= highest:
            return short
    return highest
