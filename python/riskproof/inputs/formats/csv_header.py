"""The top of a CSV file: its separator, any title, and the names of its columns."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from riskproof.errors import InputError
from riskproof.inputs.formats import header
from riskproof.inputs.reading import Reading

SEPARATORS = "\t;,|"
MAX_COLUMNS = 100_000
_EXCEL_HINT = re.compile(r"sep=.?\s*")
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*--)[-:| ]+\s*")


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    notes: list[str]
    size: int
    """The bytes before the first example."""
    rows: int
    """The rows before the first example."""


def read_header(chunks: Iterable[bytes], source: str, reading: Reading) -> Header:
    """`chunks` hold whole lines. A title has fewer cells than the table, which Arrow refuses."""
    csv.field_size_limit(2**31 - 1)
    every_line = (line for chunk in chunks for line in chunk.splitlines(keepends=True))
    top = list(islice(every_line, header.ROWS_SEARCHED + 1))
    lines = [line.removeprefix(codecs.BOM_UTF8).decode() for line in top]
    hints = 1 if lines and _EXCEL_HINT.fullmatch(lines[0]) else 0  # Excel shows no row for it
    separator = max(SEPARATORS, key=partial(_regularity, lines[hints:]))
    reader = _reader(lines[hints:], separator)
    ends_and_rows = [(hints + reader.line_num, row) for row in reader]
    rows = [row for _, row in ends_and_rows]
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise InputError(f"{source} has over {MAX_COLUMNS:,} columns; give each example a row")
    above = header.find_header(source, rows, reading)
    end = ends_and_rows[above][0]
    rules = 1 if end < len(lines) and _MARKDOWN_RULE.fullmatch(lines[end]) else 0
    return Header(
        header.column_names(rows[above]),
        separator,
        header.title_notes(rows[:above]),
        size=sum(map(len, top[: end + rules])),
        rows=above + 1 + rules,
    )


def _reader(lines: Sequence[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _regularity(lines: Sequence[str], separator: str) -> tuple[int, bool]:
    """How many rows a separator splits into equally many cells. With none, take the comma."""
    widths = Counter(len(row) for row in _reader(lines, separator) if len(row) > 1)
    return max(widths.values(), default=0), not widths and separator == ","
