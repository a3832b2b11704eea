"""Cells that have no scale, such as latencies or a classifier's scores, as floats."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.inputs.arrays import Array, as_numbers, as_text, coded, is_text, strings
from riskproof.inputs.cells import ABSENT, meaning
from riskproof.inputs.count.scale import widened
from riskproof.inputs.count.units import INVALID, MISSING
from riskproof.inputs.schema import Value
from riskproof.inputs.table import Batch
from riskproof.losses.chunks import Values, as_bounds


def of_columns(batch: Batch, positions: Sequence[int], decimal_comma: bool) -> NDArray[np.float64]:
    """The cells, by column and then row: NaN if one is missing, and infinite if it is invalid."""
    return np.stack([_of_array(array, decimal_comma) for array in batch.fetch(positions)])


def as_units(numbers: NDArray[np.float64], value: Value) -> Values:
    """The score or loss of each number: whether it is on the good side of the value's cut."""
    if value.cut is None:
        flags = np.full(numbers.shape, value.cells == "scores")
    elif value.cells == "scores":
        flags = numbers >= float(value.cut)
    else:
        flags = numbers > float(value.cut)
    finite = np.isfinite(numbers)
    if finite.all():
        return flags
    marks = np.where(np.isnan(numbers), np.int32(MISSING), np.int32(INVALID))
    units = np.where(finite, as_bounds(flags)[0], marks)
    return units, units


def _of_array(cells: Array, decimal_comma: bool) -> NDArray[np.float64]:
    """Cells as floats: NaN if one is empty, and infinite if it is no number."""
    if pa.types.is_dictionary(cells.type):
        positions, texts = coded(cells)
        return _of_array(texts, decimal_comma).take(positions)
    if pa.types.is_temporal(cells.type):  # as a number, it would be in a unit that nobody chose
        return np.full(len(cells), np.inf)
    numbers = as_numbers(widened(cells))
    if numbers is None and is_text(cells.type):
        numbers = as_numbers(widened(_tidied(as_text(cells), decimal_comma)))
    if numbers is not None:
        return numbers.astype(np.float64, copy=False)
    positions, texts = coded(cells)
    return np.array([_of_text(text, decimal_comma) for text in texts.to_pylist()]).take(positions)


def _tidied(texts: Array, decimal_comma: bool) -> Array:
    """Numerals in a form that Arrow parses, which is far quicker than to interpret each."""
    texts = pc.utf8_trim_whitespace(texts)
    if decimal_comma:
        texts = pc.replace_substring(texts, ",", ".")
    return pc.if_else(pc.is_in(texts, strings(sorted(ABSENT))), pa.nulls(1, texts.type)[0], texts)


def _of_text(text: str, decimal_comma: bool) -> float:
    """One cell as a float: NaN if it is empty, and infinite if it is no number."""
    number = meaning(text, decimal_comma)
    if number is None:
        return np.nan
    return np.inf if isinstance(number, str) else float(number)
