"""Reading a CSV file in chunks, so that memory does not grow with its cells.

The `csv` module defines what a file means. Chunks of plain rows, which are nearly all, take the
faster way of `plain_rows` to the same cells. Rows are numbered as a spreadsheet numbers them.
"""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import IO

import numpy as np

from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.tables.formats import header, plain_rows
from riskproof.tables.formats.columns import block_of_rows
from riskproof.tables.table import Block, Table, Task
from riskproof.text import counted, quoted

SEPARATORS = "\t;,|"
CHUNK_BYTES = 2**20
MAX_ROW_BYTES = 2**24


def read_csv(file: IO[bytes], source: str, reading: Reading) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    reader = _Reader(file, source, reading)
    return Table(source, reader.names, reader.tasks, reader.notes)


class _Reader:
    def __init__(self, file: IO[bytes], source: str, reading: Reading) -> None:
        self.file, self.source = file, source
        self.size = file.seek(0, os.SEEK_END)
        self.spellings: dict[int, str] = {}
        file.seek(0)
        start = 3 if file.read(3) == b"\xef\xbb\xbf" else 0
        lines = list(islice(self._lines(start), header.ROWS_SEARCHED))
        # A line such as `sep=;` is a hint for Excel, which shows no row for it.
        if lines and lines[0].startswith("sep=") and len(lines[0].strip()) <= 5:
            start += len(lines.pop(0).encode())
        self.separator = max(SEPARATORS, key=partial(_regularity, lines))
        rows = _leniently(lines, self.separator)
        above = header.find_header(source, rows, reading)
        self.notes = header.title_notes(rows[:above])
        self.start = start
        for row, end in islice(self._records(start, 1, strict=False), above + 1):
            self.names, self.start = header.column_names(row), end
        self.first_row = above + 2
        rule = next(self._lines(self.start), "")
        if re.fullmatch(r"(?=.*\|)(?=.*--)[-:| ]+\s*", rule):  # as Markdown draws under a header
            self.start, self.first_row = self.start + len(rule), self.first_row + 1

    def _chunk(self, start: int, size: int) -> bytes:
        """About `size` bytes, up to the end of a line."""
        self.file.seek(start)
        chunk = self.file.read(size)
        if len(chunk) < size:
            return chunk
        if end := chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1:
            return chunk[:end]
        if size >= MAX_ROW_BYTES:
            raise InputError(f"{self.source} has a line of over {MAX_ROW_BYTES >> 20} MB")
        return self._chunk(start, 4 * size)

    def _lines(self, start: int) -> Iterator[str]:
        while chunk := self._chunk(start, 2**16):
            start += len(chunk)
            yield from io.StringIO(chunk.decode(), newline="")

    def _records(
        self, start: int, first_row: int, *, strict: bool = True
    ) -> Iterator[tuple[list[str], int]]:
        """The rows from a place in the file, each with the place where it ends."""
        end, number = start, first_row

        def lines() -> Iterator[str]:
            nonlocal end
            for line in self._lines(start):
                end += len(line.encode())
                yield line

        try:
            for row in _parse(lines(), self.separator, strict):
                yield row, end
                number += 1
        except csv.Error:
            raise InputError(
                f"{self.source}: row {number} opens a quote and does not close it at the end of "
                'the cell; put the whole cell in quotes, and write a quote inside it as ""'
            ) from None

    def tasks(self) -> Iterator[Task]:
        start, row = self.start, self.first_row
        while chunk := self._chunk(start, CHUNK_BYTES):
            end, count = start + len(chunk), plain_rows.count_lines(chunk)
            if count is not None and b'"' not in chunk:
                make = partial(self._unquoted, chunk, row)
            elif count is not None and (block := self._plain(chunk, row)):
                make = partial(_itself, block)
            else:  # a row may span lines, and so run past the end of the chunk
                rows = []
                for cells, place in self._records(start, row):
                    rows.append(cells)
                    if place >= end:
                        end = place
                        break
                make, count = partial(self._block, rows, row), len(rows)
            yield end / max(end, self.size), make
            start, row = end, row + count

    def _plain(self, chunk: bytes, first_row: int) -> Block | None:
        return plain_rows.split(chunk, self.separator, len(self.names), first_row, self.spellings)

    def _unquoted(self, chunk: bytes, first_row: int) -> Block:
        if block := self._plain(chunk, first_row):
            return block
        lines = io.StringIO(chunk.decode(), newline="")
        return self._block(list(_parse(lines, self.separator, True)), first_row)

    def _block(self, rows: Sequence[list[str]], first_row: int) -> Block:
        filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
        for index in filled:
            if len(row := rows[index]) != len(self.names):
                raise InputError(
                    f"{self.source}: row {first_row + index} has {counted(len(row), 'cell')}, but "
                    f"the header has {len(self.names):,}: {quoted(self.separator.join(row))}; "
                    "look for a cut-off row, a stray quote or separator, or a note"
                )
        block = block_of_rows(
            [rows[index] for index in filled],
            np.array(filled, np.int64) + first_row,
            decimal_comma=self.separator == ";",
        )
        block.blank_rows = len(rows) - len(filled)
        return block


def _itself(block: Block) -> Block:
    return block


def _parse(lines: Iterator[str], separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _leniently(lines: Sequence[str], separator: str) -> list[list[str]]:
    return list(_parse(iter(lines), separator, strict=False))


def _regularity(lines: Sequence[str], separator: str) -> tuple[int, bool]:
    """How many rows a separator splits into equally many cells. With none, take the comma."""
    widths = Counter(len(row) for row in _leniently(lines, separator) if len(row) > 1)
    return max(widths.values(), default=0), not widths and separator == ","
