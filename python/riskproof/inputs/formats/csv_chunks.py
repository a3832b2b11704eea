"""From a chunk of CSV lines to cells. Arrow parses those that are not plain. It forgives more than
a count of examples can, so what it read is checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.csv

from riskproof.errors import InputError
from riskproof.inputs.arrays import Array, to_numpy
from riskproof.inputs.formats.csv_grid import Grid
from riskproof.inputs.table import Batch
from riskproof.messages.text import counted


@dataclass(frozen=True)
class _Stack:
    """The cells that Arrow read, one column after another."""

    cells: Array
    rows: int

    def columns(self, positions: Sequence[int]) -> list[Array]:
        return [self.cells.slice(position * self.rows, self.rows) for position in positions]

    def stacked(self, columns: range) -> Array:
        return self.cells.slice(columns.start * self.rows, len(columns) * self.rows)


@dataclass(frozen=True)
class Parsed:
    """A chunk, as it was read."""

    chunk: bytes
    rows: int
    """How many rows end in it."""
    cells: Grid | _Stack
    """Of the rows that have the header's width."""
    broken: list[tuple[int, int]]
    """The row and column of each cell that has several lines."""
    ragged: list[Any]
    """The other rows, each with its `number` from 1, `text` and `actual_columns`."""
    unfinished: bytes
    """The start of a last row, if the chunk ends inside its quotes."""


class Parser:
    """Serves any number of threads."""

    def __init__(self, source: str, separator: str, width: int) -> None:
        self.source = source
        self.separator = separator
        self.width = width
        fields = list(map(str, range(width)))
        self._reading = pyarrow.csv.ReadOptions(
            column_names=fields, use_threads=False, block_size=2**30
        )
        self._as_text = pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(fields, pyarrow.string()), check_utf8=False
        )
        # Put after a chunk, this closes any open quote and makes a row that is too wide. So Arrow
        # hands it back, together with the start of the row that the quote was in.
        self._end_mark = 'end"' + separator * width
        # Spaces between a cell's start and a quote, unless that quote is doubled inside a cell.
        edge = re.escape(separator) + r"\r\n"
        self._blank_row = re.compile(
            rf'(?:\A|[\r\n])[ "]*{re.escape(separator)}[{edge[:-4]} "]*[\r\n]'.encode()
        )
        self._padding = re.compile(rf' (?<![^{edge}] ) *(?!""[^{edge}])(?=")'.encode())

    def parse(self, chunk: bytes) -> Parsed:
        """Finds no fault with rows, as the chunk may turn out to have begun inside a cell."""
        if not chunk.isascii():
            chunk.decode()  # raises unless it is UTF-8
        grid = Grid.of(chunk, self.separator, self.width)
        if grid is not None:
            return Parsed(chunk, grid.rows, grid, broken=[], ragged=[], unfinished=b"")
        ragged: list[Any] = []

        def set_aside(row: Any) -> str:
            ragged.append(row)
            return "skip"

        parts = [self._unpadded(chunk), f"{self._end_mark}\n".encode()]
        content = pyarrow.allocate_buffer(sum(map(len, parts)))
        pyarrow.FixedSizeBufferWriter(content).writelines(parts)
        dialect = pyarrow.csv.ParseOptions(
            delimiter=self.separator, ignore_empty_lines=False, invalid_row_handler=set_aside
        )
        table = pyarrow.csv.read_csv(content, self._reading, dialect, self._as_text)
        batches = table.combine_chunks().to_batches()  # one, or none if there are no rows
        columns = batches[0].columns if batches else [pyarrow.nulls(0)] * self.width
        broken = _broken(columns) if batches and b'"' in chunk else []
        cells = pyarrow.concat_arrays(columns)  # thousands of small buffers are slow to hand over
        unfinished = ragged.pop().text.removesuffix(self._end_mark).encode()
        stack = _Stack(cells, len(table))
        return Parsed(chunk, len(table) + len(ragged), stack, broken, ragged, unfinished)

    def _unpadded(self, chunk: bytes) -> bytes:
        """Arrow takes a quote for text if spaces come before it, as in `1, "cat"`."""
        if b'"' not in chunk:
            return chunk
        data = np.frombuffer(chunk, np.uint8)  # NumPy looks for two bytes faster than `in` does
        padded = ((data[:-1] == ord(" ")) & (data[1:] == ord('"'))).any()
        return self._padding.sub(b"", chunk) if padded else chunk

    def batch(self, parsed: Parsed, first_row: int, done: float, trim: bool) -> Batch:
        """Empty lines are no rows. Rows of empty cells are, unless `trim` drops them at the end."""
        places = np.delete(np.arange(parsed.rows), [row.number - 1 for row in parsed.ragged])
        batch = Batch(parsed.cells.columns, first_row + places, done, stack=parsed.cells.stacked)
        if parsed.broken:
            self._check_quotes(batch, parsed)
        for row in parsed.ragged:
            if row.text.replace(self.separator, "").replace('""', "").strip():
                raise InputError(
                    f"{self.source}: row {first_row + row.number - 1} has "
                    f"{counted(row.actual_columns, 'cell')}, but the header has {self.width:,}; "
                    "look for a cut-off row, a stray quote or separator, or a note"
                )
        if len(batch) and (blank := batch.blank(iter(range(self.width)))).any():
            if self.width == 1 or self._blank_row.search(parsed.chunk):
                blank = np.logical_and.accumulate(blank[::-1])[::-1] & trim
            batch = batch.only(~blank)
        batch.blank_rows = parsed.rows - len(batch)
        return batch

    def _check_quotes(self, batch: Batch, parsed: Parsed) -> None:
        """Arrow would make one cell of all the rows between two stray quotes. A cell that is meant
        to have several lines stands in the file with quotes at its very ends."""
        content = self._unpadded(parsed.chunk).decode()
        place = 0
        for row, column in parsed.broken:
            written = '"' + str(batch.column(column)[row]).replace('"', '""') + '"'
            place = content.find(written, place)
            if place < 0:
                raise self.open_quote(batch.rows[row])

    def open_quote(self, row: int) -> InputError:
        return InputError(
            f"{self.source}: row {row} opens a quote and does not close it at the end of "
            'the cell; put the whole cell in quotes, and write a quote inside it as ""'
        )


def _broken(columns: list[Array]) -> list[tuple[int, int]]:
    found = []
    for position, column in enumerate(columns):
        if b"\n" in (cells := column.buffers()[2].to_pybytes()) or b"\r" in cells:
            rows = to_numpy(pyarrow.compute.match_substring_regex(column, r"[\r\n]"))
            found += [(row, position) for row in np.flatnonzero(rows).tolist()]
    return sorted(found)
