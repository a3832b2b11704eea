"""Blocks whose cells are held column by column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.tables import units
from riskproof.tables.cells import Cells
from riskproof.tables.table import EVERY_ROW, Block, Rows, in_order_of_appearance

_COLUMNS_KEPT = 8


@dataclass(frozen=True)
class Coded:
    """A column of text, as positions in a list of its different texts."""

    indices: NDArray[Any]
    texts: Sequence[str]

    def __getitem__(self, rows: Rows) -> "Coded":
        return Coded(self.indices[rows], self.texts)


Column: TypeAlias = NDArray[Any] | Coded
"""An array holds numbers or booleans, with NaN for no value."""


def column_of(values: Sequence[Any] | NDArray[Any]) -> Column:
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "biuf":
            return values
        values = values.tolist()
    try:
        distinct = dict.fromkeys(values)
    except TypeError:  # lists, which cannot be keys
        return column_of(list(map(text_of, values)))
    index = dict(zip(distinct, count()))
    indices = np.fromiter(map(index.__getitem__, values), np.intp, len(values))
    return Coded(indices, list(map(text_of, distinct)))


def text_of(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if cell is None else str(cell)


def as_index(positions: Sequence[int] | NDArray[np.intp]) -> slice | NDArray[np.intp]:
    """A slice if the positions are evenly spaced, so that indexing with them copies nothing."""
    array = np.asarray(positions, np.intp)
    step = int(array[1] - array[0]) if len(array) > 1 else 1
    if step > 0 and (np.diff(array) == step).all():
        return slice(int(array[0]), int(array[-1]) + 1, step)
    return array


@dataclass
class ColumnBlock(Block):
    """Columns are fetched when they are asked for, so those of no interest cost nothing."""

    fetch: Callable[[Sequence[int]], Sequence[Column] | NDArray[Any]]
    """Some columns. A 2-D array serves as a sequence of them."""
    row_numbers: NDArray[np.int64]
    columns_at_once: int | None = None
    _kept: dict[int, Column] = field(default_factory=dict, init=False)

    def _column(self, position: int) -> Column:
        """Single columns, such as the label and the id, are asked for again and again."""
        if (column := self._kept.get(position)) is None:
            [column] = self.fetch([position])
            if len(self._kept) < _COLUMNS_KEPT:
                self._kept[position] = column
        return column

    def only(self, rows: NDArray[np.intp]) -> Block:
        return replace(
            self,
            fetch=lambda columns: [column[rows] for column in self.fetch(columns)],
            row_numbers=self.row_numbers[rows],
        )

    def texts(self, column: int, rows: Rows = EVERY_ROW) -> list[str]:
        cells = self._column(column)[rows]
        if isinstance(cells, Coded):
            return list(map(cells.texts.__getitem__, cells.indices.tolist()))
        return list(map(str, cells if cells.dtype.kind == "f" else cells.tolist()))

    def distinct(self, column: int) -> tuple[list[str], NDArray[Any]]:
        cells = self._column(column)
        first, which = in_order_of_appearance(cells.indices if isinstance(cells, Coded) else cells)
        return self.texts(column, first), which

    def fingerprints(self, column: int) -> NDArray[np.int64]:
        cells = self._column(column)
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu":
            return cells.astype(np.int64)
        return super().fingerprints(column)

    def cells(self, columns: Sequence[int], label: int | None = None) -> Cells:
        fetched = self.fetch(columns)
        labels = [] if label is None else [self._column(label)]
        if (cells := _as_numbers(fetched, labels)) is not None:
            return cells
        keys, texts = _share_texts([*fetched, *labels])
        return Cells(keys[: len(columns)], keys[-1] if labels else None, texts)

    def values(self, columns: Sequence[int]) -> units.Values:
        """Floats of different widths print differently, so they are never put in one array."""
        fetched = self.fetch(columns)
        if isinstance(fetched, np.ndarray):
            return units.of_cells(Cells(fetched))
        kinds = {None if isinstance(column, Coded) else column.dtype for column in fetched}
        whole = replace(self, fetch=lambda positions: [fetched[p] for p in positions])
        if len(kinds) == 1:
            return units.of_cells(whole.cells(range(len(fetched))))
        bounds = [units.as_bounds(whole.values([p])) for p in range(len(fetched))]
        lows, highs = zip(*bounds, strict=True)
        return np.concatenate(lows), np.concatenate(highs)


def _as_numbers(columns: Any, labels: Any) -> Cells | None:
    """The cells as their own keys, if they are all numbers and one type holds them exactly."""
    arrays = [*([columns] if isinstance(columns, np.ndarray) else columns), *labels]
    if any(isinstance(array, Coded) for array in arrays):
        return None
    common = np.result_type(*{array.dtype for array in arrays})
    if common.kind == "f" and any(
        array.dtype.kind in "iu" and max(int(array.max()), -int(array.min())) > 2**53
        for array in arrays
    ):
        return None
    keys = np.asarray(columns)
    if not labels:
        return Cells(keys)
    with np.errstate(invalid="ignore", over="ignore"):
        narrow = labels[0].astype(keys.dtype)  # or NumPy would widen every cell to the label's type
    return Cells(keys, narrow if (narrow == labels[0]).all() else labels[0])


def _share_texts(columns: Sequence[Column]) -> tuple[NDArray[Any], list[str]]:
    """Keys into one list of texts for all the columns."""
    coded = [column if isinstance(column, Coded) else _code(column) for column in columns]
    texts = list(dict.fromkeys(chain.from_iterable(column.texts for column in coded)))
    index = dict(zip(texts, count()))
    keys = np.empty((len(coded), len(coded[0].indices)), np.min_scalar_type(len(texts)))
    for row, column in zip(keys, coded, strict=True):
        recoding = np.fromiter(map(index.__getitem__, column.texts), keys.dtype)
        recoding.take(column.indices, out=row, mode="clip")
    return keys, texts


def _code(numbers: NDArray[Any]) -> Coded:
    distinct, indices = np.unique(numbers, return_inverse=True)
    return Coded(indices, list(map(str, distinct)))
