"""Reading what the user's function gives for a batch."""

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from typing import Any

import numpy as np

from riskproof.errors import InputError
from riskproof.messages.text import counted
from riskproof.racing.batches import Batch
from riskproof.racing.results import Floats

NOT_A_NUMBER = -np.inf
"""Stands for a cell that is neither a number nor missing, such as text. No range holds it."""


def cells_of(given: Any, batch: Batch) -> Any:
    """What `evaluate` gave, as a list or an array with a cell for each example."""
    if not isinstance(given, Iterable) or isinstance(given, (str, bytes, Mapping, Set)):
        got = f"a value of type {type(given).__name__}"
    elif getattr(given, "ndim", 1) != 1:
        got = f"an array of shape {tuple(getattr(given, 'shape', ()))}"
    else:
        cells = given if isinstance(given, np.ndarray) else list(given)
        if len(cells) == len(batch):
            return cells
        got = counted(len(cells), "result")
    raise InputError(
        f"evaluate gave {got} for {batch}; it must give one number for each "
        "example of the batch, in order"
    )


def numbers_in(cells: Any) -> Floats:
    """The cells as floats, with NaN for a missing one. A narrow float is read as it prints."""
    if isinstance(cells, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(cells), np.nan, numbers_in(cells.data))
    kinds = set(map(type, cells)) if isinstance(cells, list) or cells.dtype == object else set()
    if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):  # NumPy would uncover them
        cells = [None if np.ma.is_masked(cell) else cell for cell in cells]
    with suppress(ValueError, TypeError):
        array = np.asarray(cells)
        if array.ndim == 1 and array.dtype.kind in "biuf":
            narrow = array.dtype.kind == "f" and array.itemsize < 8
            return (array.astype(str) if narrow else array).astype(np.float64)
    return np.array([_number(cell) for cell in cells], np.float64)


def _number(cell: Any) -> float:
    """One result as a float: NaN if it is missing, and `NOT_A_NUMBER` if it is no number."""
    if isinstance(cell, str | bytes):
        return NOT_A_NUMBER
    try:
        return float(cell)
    except (ValueError, TypeError, OverflowError):
        is_missing = isinstance(cell, Exception) or str(cell) in ("None", "<NA>")
        return np.nan if is_missing else NOT_A_NUMBER
