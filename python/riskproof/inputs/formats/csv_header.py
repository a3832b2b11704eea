"""The top of a CSV file: its separator, any title, and the names of its columns."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from riskproof.errors import InputError
from riskproof.inputs.formats import header, multi_index
from riskproof.inputs.reading import Reading

SEPARATORS = "\t;,|"
MAX_COLUMNS = 100_000
_QUOTED_CELL = re.compile(
    rf"""
    (?<![^{SEPARATORS}\r\n]) [ ]*        # at the start of a cell
    " (?: [^"]++ | "" )*+
    (?: " [ ]* (?=[{SEPARATORS}\r\n]) | "? \Z )  # to its end, or to that of the text
    """,
    re.VERBOSE,
)
"""A cell in quotes, whichever the separator is."""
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
    has_quotes: bool
    """Whether the first examples have any."""


def read_header(chunks: Iterable[bytes], source: str, reading: Reading) -> Header:
    """`chunks` hold whole lines. A title has fewer cells than the table, which Arrow refuses."""
    csv.field_size_limit(2**31 - 1)
    every_line = (line for chunk in chunks for line in chunk.splitlines(keepends=True))
    top = list(islice(every_line, header.ROWS_SEARCHED + 1))
    lines = [line.removeprefix(codecs.BOM_UTF8).decode() for line in top]
    hints = 1 if lines and _EXCEL_HINT.fullmatch(lines[0]) else 0  # Excel shows no row for it
    separator = _separator(lines[hints:], is_cut=len(top) > header.ROWS_SEARCHED)
    reader = csv.reader(lines[hints:], delimiter=separator, skipinitialspace=True)
    ends_and_rows = [(hints + reader.line_num, row) for row in reader]
    rows = [row for _, row in ends_and_rows]
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise InputError(f"{source} has over {MAX_COLUMNS:,} columns; give each example a row")
    above = header.find_header(source, rows, reading)
    multi_index.check(source, rows, above, reading, first_row=1)
    end = ends_and_rows[above][0]
    rules = 1 if end < len(lines) and _MARKDOWN_RULE.fullmatch(lines[end]) else 0
    return Header(
        header.column_names(rows[above]),
        separator,
        header.title_notes(rows[:above]),
        size=sum(map(len, top[: end + rules])),
        rows=above + 1 + rules,
        has_quotes=any('"' in line for line in lines[end:]),
    )


def _separator(lines: Sequence[str], is_cut: bool) -> str:
    """The separator that splits the most rows into equally many cells, or else the comma.

    What is in quotes does not count, and nor does a last row that may be cut short.
    """
    text = "".join(lines)
    if '"' in text:
        text = _QUOTED_CELL.sub("", text)
    rows = text.replace("\r", "\n").split("\n")
    if is_cut:
        rows.pop()

    def regularity(separator: str) -> tuple[int, bool]:
        widths = Counter(row.count(separator) for row in rows if separator in row)
        return max(widths.values(), default=0), not widths and separator == ","

    return max(SEPARATORS, key=regularity)
