"""Scores and losses as whole numbers of billionths, rounded both ways so that sums are exact."""

from collections.abc import Sequence
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.counts import LOSS_PLACES
from riskproof.tables.cells import Cells, meaning

ONE: int = 10**LOSS_PLACES
INVALID, MISSING = -1, -2
"""These stand for a cell that is not a number from 0 to 1, and for one with no value."""

Bounds: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32]]
"""Cells rounded down, and rounded up."""
Values: TypeAlias = NDArray[np.bool_] | Bounds
"""Cells that are all 0 or 1, or any cells."""

_CONTEXT = Context(prec=40)  # not the caller's, which may be too coarse


def of_numbers(numbers: NDArray[Any]) -> Bounds:
    """A float stands for the digits that it prints as, so 0.1 is exact."""
    valid = (numbers >= 0) & (numbers <= 1)
    if not valid.all():
        low, high = of_numbers(np.where(valid, numbers, False))
        mark = np.where(numbers != numbers, np.int32(MISSING), np.int32(INVALID))
        return np.where(valid, low, mark), np.where(valid, high, mark)
    values = _as_printed(numbers)
    nearest = np.rint(values * ONE)
    # Division rounds as parsing does, so this compares the printed digits with `nearest`.
    parsed = nearest / ONE
    units = nearest.astype(np.int32)
    return units - (values < parsed), units + (values > parsed)


def _as_printed(numbers: NDArray[Any]) -> NDArray[np.float64]:
    """Plain widening would turn the float32 that prints as 0.1 into 0.10000000149."""
    printed = wide = numbers.astype(np.float64, copy=False)
    if numbers.dtype.kind == "f" and numbers.itemsize < wide.itemsize:
        for places in range(LOSS_PLACES, -1, -1):
            short = wide.round(places)
            printed = np.where(short.astype(numbers.dtype) == numbers, short, printed)
    return printed


def of_texts(texts: Sequence[str]) -> Bounds:
    """Within [0, 1], a comma can only be a decimal comma."""
    low, high = np.array(list(map(_of_text, texts)), np.int32).reshape(-1, 2).T
    return low, high


@lru_cache(maxsize=2**14)
def _of_text(text: str) -> tuple[int, int]:
    text = text.strip()
    number = meaning(text.removesuffix("%"), True)
    if number is None:
        return MISSING, MISSING
    places = LOSS_PLACES - 2 if text.endswith("%") else LOSS_PLACES
    if isinstance(number, str) or not 0 <= number <= ONE // 10**places:
        return INVALID, INVALID
    numerator, denominator = number.as_integer_ratio()
    units, rest = divmod(numerator * 10**places, denominator)
    return units, units + (rest > 0)


def of_cells(cells: Cells) -> Values:
    """Cells that are all 0 or 1 take a short cut."""
    keys = cells.keys
    if cells.texts is None:
        ones = keys if keys.dtype == bool else keys == 1
        binary = ones is keys or np.count_nonzero(ones) == np.count_nonzero(keys != 0)
        return ones if binary else of_numbers(keys)
    low, high = of_texts(cells.texts)
    if len(cells.texts) <= 2 and whole(low, high):
        ones = np.zeros_like(keys, bool)
        for key in np.flatnonzero(low).tolist():
            ones |= keys == key
        return ones
    return low.take(keys), high.take(keys)


def whole(low: NDArray[Any], high: NDArray[Any]) -> bool:
    """Whether every cell is exactly 0 or 1."""
    return bool(((high == 0) | (low == ONE)).all())


def as_bounds(values: Values) -> Bounds:
    if isinstance(values, tuple):
        return values
    units = values * np.int32(ONE)
    return units, units


def to_decimal(units: int) -> Decimal:
    """A total, with no trailing zeros after the point."""
    return _CONTEXT.divide(units, ONE)
