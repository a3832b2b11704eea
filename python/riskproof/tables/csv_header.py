"""Finding a CSV file's column names and separator."""

import csv
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from riskproof.errors import InputError
from riskproof.tables.table import meaning

SEPARATORS = ",;\t|"
MAX_LINE_CHARACTERS = 2**23


@dataclass(frozen=True)
class Header:
    """The first line that is not blank, split by the separator that it has most of."""

    names: list[str]
    separator: str
    lines: int
    """How many lines come before the data."""


def is_blank(line: str) -> bool:
    """Whether a line holds nothing but separators and spaces."""
    return not line.strip(SEPARATORS + string.whitespace)


def read_header(path: Path) -> Header:
    """Read the header, and make sure that the whole file is UTF-8."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot read {path}: it is not a regular file")
        with path.open(encoding="utf-8-sig", newline="") as file:
            header = _parse(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""))
            while file.read(2**16):
                pass
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV with UTF-8 encoding") from None
    except csv.Error as error:
        raise InputError(f"{path}: cannot read the header: {error}") from None
    if header is None:
        raise InputError(f"{path} is empty")
    if all(meaning(name) in (0, 1) for name in header.names):
        raise InputError(f"{path}: the first line looks like data; add a header of column names")
    return header


def _parse(lines: Iterator[str]) -> Header | None:
    for skipped, line in enumerate(lines):
        # A line such as `sep=;` above the header is a hint for Excel.
        if not is_blank(line.removeprefix("sep=")):
            separator = max(SEPARATORS, key=re.sub(r'"[^"]*"', "", line).count)
            reader = csv.reader(chain([line], lines), delimiter=separator, skipinitialspace=True)
            names = [name.strip() for name in next(reader)]
            return Header(names, separator, skipped + reader.line_num)
    return None
