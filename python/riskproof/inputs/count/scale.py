"""Scores and losses on a declared range, mapped exactly to billionths of it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

import numpy as np
import pyarrow as pa

from riskproof.common.validation import BILLION
from riskproof.inputs.arrays import Array, as_numbers, coded, end_to_end, from_numpy
from riskproof.inputs.cells import meaning
from riskproof.inputs.count.units import INVALID, MISSING
from riskproof.inputs.schema import Range
from riskproof.losses.chunks import Bounds

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def of_arrays(arrays: Sequence[Array], rows: int, decimal_comma: bool, ends: Range) -> Bounds:
    """Each cell's place in the range, in billionths, rounded down and rounded up.

    Floats settle the cells that are clearly between two billionths, and digits the rest.
    """
    if pa.types.is_dictionary(arrays[0].type) and len(arrays) > 1:
        lows, highs = zip(*(of_arrays([a], rows, decimal_comma, ends) for a in arrays), strict=True)
        return np.concatenate(lows), np.concatenate(highs)
    cells = end_to_end(arrays)
    low = np.zeros(len(cells), np.int32)
    doubtful = np.ones(len(cells), bool)
    numbers = as_numbers(widened(cells))
    if numbers is not None:
        width = float(Fraction(ends[1]) - Fraction(ends[0]))
        error = 2**-48 * BILLION * max(abs(float(end)) for end in ends) / width
        with np.errstate(invalid="ignore", over="ignore"):
            units = (numbers.astype(np.float64) - float(ends[0])) * (BILLION / width)
            doubtful = ~((np.abs(units - np.rint(units)) > error) & (units > 0) & (units < BILLION))
            low = units.astype(np.int32)
    high = low + 1
    if doubtful.any():
        keys, texts = coded(cells if doubtful.all() else cells.filter(from_numpy(doubtful)))
        exact = [_of_text(text, decimal_comma, ends) for text in texts.to_pylist()]
        low[doubtful], high[doubtful] = np.array(exact, np.int32)[keys].T
    return low.reshape(-1, rows), high.reshape(-1, rows)


def is_ambiguous(text: str, decimal_comma: bool, ends: Range) -> bool:
    """Whether a cell has two readings: `25%` may be 25 or 0.25, and `1,250` 1.25 or 1250."""
    text = text.strip()
    if not decimal_comma and _THOUSANDS.fullmatch(text):
        return ends[0] <= int(text.replace(",", "")) <= ends[1]
    return text.endswith("%")


def widened(cells: Array) -> Array:
    """Numerals and narrow floats, as the doubles nearest to their digits."""
    if cells.type in (pa.float32(), pa.string(), pa.large_string()):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.large_string()).cast(pa.float64())
    return pa.nulls(0) if cells.type == pa.float16() else cells


@lru_cache(maxsize=2**14)
def _of_text(text: str, decimal_comma: bool, ends: Range) -> tuple[int, int]:
    """A cell's place in the range, in billionths, rounded down and rounded up."""
    number = meaning(text, True)
    if number is None:
        return MISSING, MISSING
    if isinstance(number, str) or not ends[0] <= number <= ends[1]:
        return INVALID, INVALID
    if is_ambiguous(text, decimal_comma, ends):
        return INVALID, INVALID
    start, end = map(Fraction, ends)
    units, rest = divmod((Fraction(number) - start) * BILLION, end - start)
    return units, units + (rest > 0)
