"""Reading a CSV file in chunks, so that memory does not grow with its cells.

Arrow parses the chunks side by side. Rows are numbered as a spreadsheet numbers them.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.csv

from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.tables.formats.buffers import to_numpy
from riskproof.tables.formats.csv_header import read_header
from riskproof.tables.formats.texts import TextBlock
from riskproof.tables.table import Block, Table, Task
from riskproof.tables.threads import in_parallel
from riskproof.text import counted, quoted

CHUNK_BYTES = 2**21
CHUNK_COLUMNS = 2000
"""Chunks grow with every so many columns, as Arrow pays a fixed cost for each column of each."""
MAX_ROW_BYTES = 2**24


def read_csv(file: IO[bytes], source: str, reading: Reading) -> Table:
    reader = _Reader(file, source, reading)
    return Table(source, reader.header.names, reader.tasks, reader.header.notes)


@dataclass(frozen=True)
class _Parsed:
    """A chunk, as Arrow read it."""

    chunk: bytes
    strings: Any
    """The rows that have the header's width, one column after another."""
    rows: int
    """How many rows end in it, of any width."""
    ragged: list[Any]
    """The other rows, each with its `number` from 1, `text` and `actual_columns`."""
    unfinished: bytes
    """The start of a last row, if the chunk ends inside its quotes."""


class _Reader:
    def __init__(self, file: IO[bytes], source: str, reading: Reading) -> None:
        self.file, self.source = file, source
        self.size = file.seek(0, os.SEEK_END)
        self.header = read_header(self._chunks(0, 2**16), source, reading)
        separator = self.header.separator
        fields = list(map(str, range(len(self.header.names))))
        self._read_options = pyarrow.csv.ReadOptions(
            column_names=fields, use_threads=False, block_size=2**30
        )
        self._convert_options = pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(fields, pyarrow.string()), check_utf8=False
        )
        # Put after a chunk, this closes any open quote and makes a row that is too wide. So Arrow
        # hands it back, together with the start of the row that the quote was in.
        self._end_mark = 'end"' + separator * len(fields)
        # Arrow takes a quote for text if spaces come before it, as in `1, "cat"`.
        edge = re.escape(separator) + r"\r\n"
        self._spaces_before_quote = re.compile(rf' (?<=[{edge}] ) *(?!""[^{edge}])(?=")'.encode())

    def _chunks(self, start: int, size: int) -> Iterator[bytes]:
        """Whole lines, about `size` bytes at a time."""
        chunk = b""
        while True:
            self.file.seek(start)
            chunk = self.file.read(wanted := size + 2 * len(chunk))
            if len(chunk) < wanted:
                break
            if end := chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1:
                yield chunk[:end]
                start, chunk = start + end, b""
            elif wanted >= MAX_ROW_BYTES:
                raise InputError(f"{self.source} has a line of over {MAX_ROW_BYTES >> 20} MB")
        if chunk:
            yield chunk if chunk.endswith((b"\n", b"\r")) else chunk + b"\n"

    def tasks(self) -> Iterator[Task]:
        position, row, unfinished = self.header.size, self.header.rows + 1, b""
        size = CHUNK_BYTES * min(8, 1 + len(self.header.names) // CHUNK_COLUMNS)
        for parsed in in_parallel(self._parse, self._chunks(position, size)):
            position += len(parsed.chunk)
            if unfinished:  # the chunk began inside a cell, so it was misread
                parsed = self._parse(unfinished + parsed.chunk)
            yield position / max(position, self.size), partial(self._block, parsed, row)
            row += parsed.rows
            if len(unfinished := parsed.unfinished) > MAX_ROW_BYTES:
                break
        if unfinished:
            raise self._open_quote(row)

    def _unpadded(self, chunk: bytes) -> bytes:
        if b'"' not in chunk:
            return chunk
        data = np.frombuffer(chunk, np.uint8)  # NumPy looks for two bytes faster than `in` does
        padded = ((data[:-1] == ord(" ")) & (data[1:] == ord('"'))).any()
        return self._spaces_before_quote.sub(b"", chunk) if padded else chunk

    def _parse(self, chunk: bytes) -> _Parsed:
        if not chunk.isascii():
            chunk.decode()  # raises unless it is UTF-8
        ragged: list[Any] = []

        def set_aside(row: Any) -> str:
            ragged.append(row)
            return "skip"

        content = pyarrow.BufferOutputStream()
        content.writelines([self._unpadded(chunk), self._end_mark.encode(), b"\n"])
        options = pyarrow.csv.ParseOptions(
            delimiter=self.header.separator, ignore_empty_lines=False, invalid_row_handler=set_aside
        )
        table = pyarrow.csv.read_csv(
            content.getvalue(), self._read_options, options, self._convert_options
        )
        columns = table.to_batches()[0].columns if len(table) else table.column(0).chunks
        strings = pyarrow.concat_arrays(columns)
        unfinished = ragged.pop().text.removesuffix(self._end_mark).encode()
        return _Parsed(chunk, strings, len(table) + len(ragged), ragged, unfinished)

    def _block(self, parsed: _Parsed, first_row: int) -> Block:
        separator, width = self.header.separator, len(self.header.names)
        count = parsed.rows
        numbers = np.delete(np.arange(count) + first_row, [row.number - 1 for row in parsed.ragged])
        block = TextBlock(parsed.strings, numbers, decimal_comma=separator == ";")
        if b'"' in parsed.chunk and _count_lines(parsed.chunk) > count:
            self._check_quotes(block, self._unpadded(parsed.chunk).decode())
        for row in parsed.ragged:
            if row.text.replace(separator, "").replace('""', "").strip():
                raise InputError(
                    f"{self.source}: row {first_row + row.number - 1} has "
                    f"{counted(row.actual_columns, 'cell')}, but the header has {width:,}: "
                    f"{quoted(row.text)}; "
                    "look for a cut-off row, a stray quote or separator, or a note"
                )
        block = block.without_blank_rows()
        block.blank_rows = count - len(block.row_numbers)
        return block

    def _check_quotes(self, block: TextBlock, content: str) -> None:
        """Arrow would make one cell of all the rows between two stray quotes. A cell that is meant
        to have several lines stands in the file with quotes at its very ends."""
        broken = to_numpy(pyarrow.compute.match_substring_regex(block.strings, r"[\r\n]"))
        place = 0
        for row, column in np.argwhere(broken.reshape(len(self.header.names), -1).T).tolist():
            written = '"' + block.text(column, row).replace('"', '""') + '"'
            if (place := content.find(written, place)) < 0:
                raise self._open_quote(block.row_numbers[row])

    def _open_quote(self, row: int) -> InputError:
        return InputError(
            f"{self.source}: row {row} opens a quote and does not close it at the end of "
            'the cell; put the whole cell in quotes, and write a quote inside it as ""'
        )


def _count_lines(chunk: bytes) -> int:
    data = np.frombuffer(chunk, np.uint8)
    ends = data == ord("\n")
    ends[1:] |= data[:-1] == ord("\r")  # which coincides with a line feed that follows
    return int(np.count_nonzero(ends)) + chunk.endswith(b"\r")
