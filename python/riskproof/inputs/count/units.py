"""Scores and losses as whole numbers of billionths, rounded both ways."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.common.validation import BILLION, LOSS_PLACES
from riskproof.inputs.arrays import (
    Array,
    as_numbers,
    coded_together,
    end_to_end,
    from_numpy,
    to_numpy,
)
from riskproof.inputs.cells import meaning
from riskproof.inputs.schema import Cells
from riskproof.losses.chunks import Bounds, Values

INVALID, MISSING = -1, -2
"""These stand for a cell that is not a number from 0 to 1, and for one with no value."""

_FLOAT_DIGITS = 15
_YES_OR_NO = {"yes": BILLION, "no": 0}
_VERDICTS = {
    "scores": _YES_OR_NO | {"pass": BILLION, "passed": BILLION, "fail": 0, "failed": 0},
    "losses": _YES_OR_NO,
}
"""Words that stand for 1 and 0. `PASS` under `--losses` could be meant either way."""


def of_arrays(arrays: Sequence[Array], rows: int, decimal_comma: bool, cells: Cells) -> Values:
    """The cells of some columns, in billionths.

    The columns must have one type, as floats of two widths print differently.
    """
    if not pa.types.is_dictionary(arrays[0].type):
        joined = end_to_end(arrays)
        arrays = [joined]
        numbers = as_numbers(joined)
        if numbers is not None:
            return of_matrix(numbers.reshape(-1, rows))
        # Long numerals seldom repeat, so it pays to parse them all rather than each kind once.
        if joined.type == pa.string() and joined.nbytes > (4 + len("0.125")) * len(joined):
            with suppress(pa.ArrowInvalid):  # such as `25%` or `NA`
                low, high = _of_numerals(joined, decimal_comma)
                return low.reshape(-1, rows), high.reshape(-1, rows)
    keys, texts = coded_together(arrays)
    keys = keys.reshape(-1, rows)
    written = texts.to_pylist()
    low, high = of_texts(written)
    for k in np.flatnonzero(low == INVALID).tolist():
        low[k] = high[k] = _VERDICTS[cells].get(str(meaning(written[k])).lower(), INVALID)
    if sorted(low.tolist()) == sorted(high.tolist()) == [0, BILLION]:
        return np.asarray(keys == int(low.argmax()))
    return low.take(keys), high.take(keys)


def of_matrix(numbers: NDArray[Any]) -> Values:
    """A matrix of numbers in billionths, or as flags if they are all 0 or 1."""
    if numbers.dtype == bool:
        return numbers
    ones = numbers == 1
    binary = np.count_nonzero(ones) == np.count_nonzero(numbers != 0)
    return ones if binary else of_numbers(numbers)


def squared_errors(probabilities: Values, positive: NDArray[np.bool_]) -> Values:
    """The Brier loss of each probability of the positive class, rounded outward. The marks of
    cells that are missing or invalid stay."""
    if not isinstance(probabilities, tuple):
        return np.asarray(probabilities != positive)
    low, high = probabilities
    nearest = np.where(positive, BILLION - high, low).astype(np.int64)
    farthest = nearest + (high - low)
    least = (nearest * nearest // BILLION).astype(np.int32)
    most = ((farthest * farthest + (BILLION - 1)) // BILLION).astype(np.int32)
    if low.min() >= 0:
        return least, most
    return np.where(low < 0, low, least), np.where(low < 0, low, most)


def of_numbers(numbers: NDArray[Any]) -> Bounds:
    """Numbers in billionths, rounded down and rounded up.

    A float stands for the digits that it prints as, so 0.1 is exact.
    """
    valid = (numbers >= 0) & (numbers <= 1)
    if not valid.all():
        low, high = of_numbers(np.where(valid, numbers, False))
        mark = np.where(numbers != numbers, np.int32(MISSING), np.int32(INVALID))
        return np.where(valid, low, mark), np.where(valid, high, mark)
    values = _as_printed(numbers)
    nearest = np.rint(values * BILLION)
    # Division rounds as parsing does, so this compares the printed digits with `nearest`.
    parsed = nearest / BILLION
    units = nearest.astype(np.int32)
    return units - (values < parsed), units + (values > parsed)


def _as_printed(numbers: NDArray[Any]) -> NDArray[np.float64]:
    """Numbers as the doubles nearest to the digits that they print as.

    Plain widening would turn the float32 that prints as 0.1 into 0.10000000149.
    """
    printed = wide = numbers.astype(np.float64, copy=False)
    if numbers.dtype.kind == "f" and numbers.itemsize < wide.itemsize:
        # From 0 to 1, rounding to the type's precision finds every shorter numeral too.
        for places in range(LOSS_PLACES, np.finfo(numbers.dtype).precision - 1, -1):
            short = wide.round(places)
            printed = np.where(short.astype(numbers.dtype) == numbers, short, printed)
    return printed


def _of_numerals(cells: Array, decimal_comma: bool) -> Bounds:
    """Numerals in billionths. Arrow parses them, and raises an error if one is no number."""
    numerals = pc.replace_substring(cells, ",", ".") if decimal_comma else cells
    lengths = to_numpy(pc.binary_length(cells), 0)
    if not lengths.all():
        numerals = pc.if_else(from_numpy(lengths > 0), numerals, pa.nulls(1, cells.type)[0])
    low, high = of_numbers(to_numpy(numerals.cast(pa.float64()), np.nan))
    # A longer numeral than a float keeps may only seem to be exact, or in range.
    may_be_rounded = (lengths > _FLOAT_DIGITS) | ((low <= 0) & (lengths > len("0.0")))
    doubtful = np.flatnonzero((low == high) & may_be_rounded)
    low[doubtful], high[doubtful] = of_texts(cells.take(from_numpy(doubtful)).to_pylist())
    return low, high


def of_texts(texts: Sequence[str]) -> Bounds:
    """Texts in billionths, rounded down and rounded up.

    Within [0, 1], a comma can only be a decimal comma.
    """
    low, high = np.array(list(map(_of_text, texts)), np.int32).reshape(-1, 2).T
    return low, high


@lru_cache(maxsize=2**14)
def _of_text(text: str) -> tuple[int, int]:
    """One text in billionths, rounded down and rounded up."""
    text = text.strip()
    number = meaning(text.removesuffix("%"), True)
    if number is None:
        return MISSING, MISSING
    places = LOSS_PLACES - 2 if text.endswith("%") else LOSS_PLACES
    if isinstance(number, str) or not 0 <= number <= BILLION // 10**places:
        return INVALID, INVALID
    numerator, denominator = number.as_integer_ratio()
    units, rest = divmod(numerator * 10**places, denominator)
    return units, units + (rest > 0)
