"""Reading a CSV file in chunks, so that memory does not grow with its cells.

Chunks are parsed side by side. Rows are numbered as a spreadsheet numbers them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from riskproof.common.threads import in_parallel
from riskproof.errors import InputError
from riskproof.inputs.formats.csv_chunks import Parser
from riskproof.inputs.formats.csv_header import read_header
from riskproof.inputs.formats.streams import File, as_utf8
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Batch, Table

CHUNK_BYTES = 2**21
CHUNK_COLUMNS = 1000
"""Chunks grow with every so many columns, as each column of each has a fixed cost. It is far
greater in Arrow, which parses those that have quotes."""
MAX_ROW_BYTES = 2**24


def read(file: File, reading: Reading) -> Table:
    source = file.source
    file_size = Path(file.path).stat().st_size
    with file.open() as content:
        header = read_header(_chunks(content, source, 0, 2**16), source, reading)
    parser = Parser(source, header.separator, len(header.names))
    most_growth = 8 if header.has_quotes else 2
    size = CHUNK_BYTES * min(most_growth, 1 + len(header.names) // CHUNK_COLUMNS)

    def batches() -> Iterator[Batch]:
        position = header.size
        row = header.rows + 1
        unfinished = b""
        with file.open() as content, as_utf8(file):
            for parsed in in_parallel(parser.parse, _chunks(content, source, position, size)):
                position += len(parsed.chunk)
                if unfinished:  # the chunk began inside a cell, so it was misread
                    parsed = parser.parse(unfinished + parsed.chunk)
                done = position / max(position, file_size)
                yield parser.batch(parsed, row, done, trim=done == 1 and not reading.missing)
                row += parsed.rows
                unfinished = parsed.unfinished
                if len(unfinished) > MAX_ROW_BYTES:
                    break
        if unfinished:
            raise parser.open_quote(row)

    return Table(source, header.names, batches, header.notes, decimal_comma=header.separator == ";")


def _chunks(file: IO[bytes], source: str, start: int, size: int) -> Iterator[bytes]:
    """Whole lines, about `size` bytes at a time."""
    while True:
        file.seek(start)
        chunk = file.read(size)
        if len(chunk) < size:
            break
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if end:
            yield chunk[:end]
            start += end
        elif size < MAX_ROW_BYTES:
            size *= 2
        else:
            raise InputError(f"{source} has a line of over {MAX_ROW_BYTES >> 20} MB")
    if chunk:
        yield chunk if chunk.endswith((b"\n", b"\r")) else chunk + b"\n"
