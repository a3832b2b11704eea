"""Blocks whose cells are all text, held by Arrow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow
import pyarrow.compute
from numpy.typing import NDArray

from riskproof.tables import units
from riskproof.tables.cells import Cells
from riskproof.tables.formats.buffers import filled, indices, to_numpy
from riskproof.tables.table import CELLS_AT_ONCE, EVERY_ROW, Block, Rows

_FLOAT_DIGITS = 15


@dataclass
class TextBlock(Block):
    strings: Any
    """The cells of one column after another, none of them null."""
    row_numbers: NDArray[np.int64]
    decimal_comma: bool = False

    def __post_init__(self) -> None:
        self.columns_at_once = 1 + 4 * CELLS_AT_ONCE // max(1, len(self.row_numbers))

    def _column(self, column: int) -> Any:
        return self.strings.slice(column * len(self.row_numbers), len(self.row_numbers))

    def _stacked(self, columns: Sequence[int] | NDArray[np.intp]) -> Any:
        """A copy of some columns, made a run of neighbours at a time."""
        height = len(self.row_numbers)
        runs = np.split(np.asarray(columns), np.flatnonzero(np.diff(columns) != 1) + 1)
        return pyarrow.concat_arrays(
            [self.strings.slice(run[0] * height, len(run) * height) for run in runs]
        )

    def texts(self, column: int, rows: Rows = EVERY_ROW) -> list[str]:
        cells = self._column(column)
        chosen = cells[rows] if isinstance(rows, slice) else cells.take(indices(rows))
        texts: list[str] = chosen.to_pylist()
        return texts

    def only(self, rows: NDArray[np.intp]) -> "TextBlock":
        tops = np.arange(0, len(self.strings), len(self.row_numbers))
        strings = self.strings.take(indices(np.add.outer(tops, rows).ravel()))
        return replace(self, strings=strings, row_numbers=self.row_numbers[rows])

    def without_blank_rows(self) -> "TextBlock":
        """The first column nearly always shows that there are none."""
        height = len(self.row_numbers)
        if not height or _has_text(self._column(0)).all():
            return self
        doubtful = self.only(rows := np.flatnonzero(~_has_text(self._column(0))))
        blank = rows[~_has_text(doubtful.strings).reshape(-1, len(rows)).any(axis=0)]
        return self.only(np.delete(np.arange(height), blank)) if len(blank) else self

    def distinct(self, column: int) -> tuple[list[str], NDArray[Any]]:
        coded = self._column(column).dictionary_encode()
        return coded.dictionary.to_pylist(), to_numpy(coded.indices)

    def cells(self, columns: Sequence[int], label: int | None = None) -> Cells:
        keys, texts = _encode(
            self._stacked(columns if label is None else np.append(columns, label))
        )
        keys = keys.reshape(-1, len(self.row_numbers))
        labels = None if label is None else keys[-1]
        return Cells(keys[: len(columns)], labels, texts, self.decimal_comma)

    def values(self, columns: Sequence[int]) -> units.Values:
        """Long numerals seldom repeat, so it pays to parse them all rather than each kind once."""
        cells, shape = self._stacked(columns), (len(columns), len(self.row_numbers))
        if cells.buffers()[2].size <= len("0.125") * len(cells):
            keys, texts = _encode(cells)
            return units.of_cells(Cells(keys.reshape(shape), None, texts))
        numerals = (
            pyarrow.compute.replace_substring(cells, ",", ".") if self.decimal_comma else cells
        )
        lengths = _lengths(cells)
        try:
            low, high = units.of_numbers(_floats(numerals, lengths))
        except pyarrow.ArrowInvalid:  # such as `25%` or `NA`
            return super().values(columns)
        # A longer numeral than a float keeps may only seem to be exact, or in range.
        doubtful = np.flatnonzero(
            (low == high) & ((lengths > _FLOAT_DIGITS) | (low <= 0) & (lengths > len("0.0")))
        )
        low[doubtful], high[doubtful] = units.of_texts(cells.take(indices(doubtful)).to_pylist())
        return low.reshape(shape), high.reshape(shape)


def _lengths(cells: Any) -> NDArray[np.int32]:
    return to_numpy(pyarrow.compute.binary_length(cells))


def _has_text(cells: Any) -> NDArray[np.bool_]:
    return _lengths(pyarrow.compute.utf8_ltrim_whitespace(cells)) > 0


def _floats(numerals: Any, lengths: NDArray[np.int32]) -> NDArray[np.float64]:
    """NaN stands for an empty cell."""
    present = pyarrow.py_buffer(np.packbits(lengths > 0, bitorder="little"))
    buffers = [present, *numerals.buffers()[1:]]
    nullable = pyarrow.Array.from_buffers(numerals.type, len(numerals), buffers)
    return filled(nullable.cast(pyarrow.float64()), np.nan)


def _encode(cells: Any) -> tuple[NDArray[Any], list[str]]:
    """Each cell's position in a list of texts."""
    content = cells.buffers()[2]
    if content.size == len(cells) and _lengths(cells).all():
        # Scores of 0 or 1, and choices from A to D, are a byte each and need no dictionary.
        codes = np.frombuffer(content, np.uint8)
        first, last = int(codes.min()), int(codes.max())
        return codes - first, list(map(chr, range(first, last + 1)))
    coded = cells.dictionary_encode()
    return to_numpy(coded.indices), coded.dictionary.to_pylist()
