"""The formats of files. A file's first bytes say which it is in.

Each has a module with a function `read(file, reading)`, which is imported only if it is needed.
"""

import re
from contextlib import ExitStack
from importlib import import_module
from typing import NamedTuple

from riskproof.errors import InputError
from riskproof.readers import streams
from riskproof.reading import Reading
from riskproof.tables.table import Table


class Format(NamedTuple):
    module: str
    start: bytes
    """A pattern for the first bytes."""
    suffixes: tuple[str, ...]
    """In a folder, a file so named must be a table."""


WORKBOOK = Format("workbook", rb"PK\x03\x04|\xd0\xcf\x11\xe0", (".xlsx", ".xlsm", ".xls", ".ods"))
BINARY = (
    WORKBOOK,
    Format("parquet", rb"PAR1\x15", (".parquet", ".pq")),
    Format("feather", rb"ARROW1\0|FEA1\0|\xff{4}", (".feather", ".arrow", ".arrows", ".ipc")),
    Format("npy", rb"\x93NUMPY", (".npy",)),
)
JSON = Format("json_file", rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"', (".jsonl", ".ndjson"))
CSV = Format("csv_file", b"", (".csv", ".tsv"))


def is_table_name(path: str) -> bool:
    return any(streams.suffix(path) in each.suffixes for each in (*BINARY, JSON, CSV))


def read_file(path: str, reading: Reading, stack: ExitStack) -> Table:
    """`stack` keeps any temporary copy for as long as the table is read."""
    file = streams.open_file(path, stack)
    if re.match(rb"\x80[\x02-\x05]", file.start):
        raise InputError(f"{file.source} is a pickle, which could run code; save it as Parquet")
    if (found := next((each for each in BINARY if re.match(each.start, file.start)), None)) is None:
        if reading.encoding is not None:
            file = streams.decoded(file, reading.encoding, stack)
        is_json = re.match(JSON.start, file.start) or streams.suffix(path) in (
            ".json",
            *JSON.suffixes,
        )
        found = JSON if is_json else CSV
    if reading.sheet is not None and found is not WORKBOOK:
        raise InputError(f"{file.source} is not a spreadsheet; leave out --sheet")
    with streams.as_utf8(file):
        table: Table = import_module(f"riskproof.readers.{found.module}").read(file, reading)
    return table
