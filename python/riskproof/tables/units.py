"""Scores and losses as whole numbers of billionths, rounded both ways so that sums are exact."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.counts import LOSS_PLACES

ONE: int = 10**LOSS_PLACES
INVALID = -1
"""Stands for a cell that is not a number from 0 to 1."""

Bounds: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32]]
"""Cells rounded down, and rounded up."""

_CONTEXT = Context(prec=40)  # not the caller's, which may be too coarse
_UNIT = Decimal(f"1e-{LOSS_PLACES}")


def of_numbers(numbers: NDArray[Any]) -> Bounds:
    """A float stands for the digits that it prints as, so 0.1 is exact."""
    valid = (numbers >= 0) & (numbers <= 1)
    values = _as_printed(np.where(valid, numbers, False))
    nearest = np.rint(values * ONE)
    # Division rounds as parsing does, so this compares the printed digits with `nearest`.
    parsed = nearest / ONE
    units = np.where(valid, nearest.astype(np.int32), np.int32(INVALID))
    return units - (values < parsed), units + (values > parsed)


def _as_printed(numbers: NDArray[Any]) -> NDArray[np.float64]:
    """Plain widening would turn the float32 that prints as 0.1 into 0.10000000149."""
    printed = wide = numbers.astype(np.float64, copy=False)
    if numbers.dtype.kind == "f" and numbers.itemsize < wide.itemsize:
        for places in range(LOSS_PLACES, -1, -1):
            short = wide.round(places)
            printed = np.where(short.astype(numbers.dtype) == numbers, short, printed)
    return printed


def of_meanings(meanings: Sequence[object], indices: NDArray[Any]) -> Bounds:
    """For cells given as indices into `meanings`."""
    low, high = (
        np.array([_round(meaning, direction) for meaning in meanings], np.int32).take(indices)
        for direction in (ROUND_FLOOR, ROUND_CEILING)
    )
    return low, high


def _round(meaning: object, direction: str) -> int:
    if not (isinstance(meaning, Decimal) and 0 <= meaning <= 1):
        return INVALID
    return int(meaning.quantize(_UNIT, direction, _CONTEXT).scaleb(LOSS_PLACES, _CONTEXT))


def to_decimal(units: int) -> Decimal:
    """A total, with no trailing zeros after the point."""
    return _CONTEXT.divide(units, ONE)
