"""The formats of files. A file's first bytes say which it is in."""

import re
from contextlib import ExitStack
from typing import Protocol

from riskproof.errors import InputError
from riskproof.readers import csv_file, feather, json_file, npy, parquet, streams, workbook
from riskproof.readers.streams import File
from riskproof.reading import Reading
from riskproof.tables.table import Table


class Format(Protocol):
    """What the module of a format has."""

    SUFFIXES: tuple[str, ...]
    """In a folder, a file so named must be a table."""

    def handles(self, file: File) -> bool: ...

    def read(self, file: File, reading: Reading) -> Table: ...


BINARY: tuple[Format, ...] = (workbook, parquet, feather, npy)
TEXT: tuple[Format, ...] = (json_file, csv_file)
_SUFFIXES = {suffix for each in (*BINARY, *TEXT) for suffix in each.SUFFIXES}


def is_table_name(path: str) -> bool:
    return streams.unpacked_name(path).suffix.lower() in _SUFFIXES


def read_file(path: str, reading: Reading, stack: ExitStack) -> Table:
    """`stack` keeps any temporary copy for as long as the table is read."""
    file = streams.open_file(path, stack)
    if (found := next((each for each in BINARY if each.handles(file)), None)) is None:
        if re.match(rb"\x80[\x02-\x05]", file.start):
            raise InputError(
                f"{file.source} is a pickle, which could run code; save it as CSV or Parquet"
            )
        if reading.encoding is not None:
            file = streams.decoded(file, reading.encoding, stack)
        found = next(each for each in TEXT if each.handles(file))
    if reading.sheet is not None and found is not BINARY[0]:
        raise InputError(f"{file.source} is not a spreadsheet; leave out --sheet")
    with streams.as_utf8(file):
        return found.read(file, reading)
