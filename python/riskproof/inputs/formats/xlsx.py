"""What calamine does not tell of an xlsx file: its size, its hidden rows and its percentages."""

import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from xml.etree import ElementTree

import numpy as np

from riskproof.errors import InputError
from riskproof.inputs.formats.streams import File
from riskproof.messages.text import quoted

MAX_CELLS = 2 * 10**7
"""From the first cell of a sheet to its last, as the library holds the empty ones between too."""
MAX_BYTES = 2**28
"""For a workbook's text, with each shared string counted wherever it is used."""
MAX_UNPACKED_BYTES = 2**30

_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]*?\br=.([A-Z]+)(\d+)[^>]*(?<!/)>")
_SHARED_CELL = re.compile(
    rb"\st=.s.(?:\s[^>]*)?>(?:<(?:\w+:)?f\b[^>]*>[^<]*(?:</[^>]*>)?)?\s*<(?:\w+:)?v>(\d+)"
)
_HIDDEN_ROW = re.compile(rb"<(?:\w+:)?row\s[^>]*\bhidden=.(?:1|true)")
_BUILT_IN_PERCENTAGES = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|\\.')
"""Text that a number format shows as it is."""
_PADDING = re.compile(r"[_*].")


@dataclass(frozen=True)
class Markup:
    """How a sheet shows its cells."""

    hidden_rows: int = 0
    has_merged_cells: bool = True
    """False if it is known to have none."""
    percentages: Mapping[tuple[int, int], int] = field(default_factory=dict)
    """By row and column from 0, the places by which a cell's point moves before its `%`."""


def survey(file: File, wanted: str | None) -> dict[str, Markup]:
    """Each sheet's markup. What would exhaust the memory is refused, before it is loaded."""
    markup = {}
    text = 0
    with zipfile.ZipFile(file.path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{file.source} unpacks to over 1 GB; save the table as CSV")
        parts = {PurePosixPath(path).name.lower(): path for path in archive.namelist()}
        if parts.keys().isdisjoint(["workbook.xml", "workbook.bin", "content.xml"]):
            raise InputError(f"{file.source} is a zip archive; unpack it, or use gzip or zstd")
        shared = archive.read(parts["sharedstrings.xml"]) if "sharedstrings.xml" in parts else b""
        lengths = np.array([*map(len, re.split(rb"<(?:\w+:)?si\b", shared)[1:]), 0])
        styles = parts.get("styles.xml")
        shifts = _percent_styles(archive.read(styles)) if styles else {}
        for name, part in _sheets(archive, parts):
            if wanted not in (None, name):
                continue
            sheet = archive.read(parts[part])
            far = _far_corner(sheet)
            if far is not None:
                raise InputError(
                    f"{file.source}: the sheet {quoted(name)} reaches to {far}, and the limit "
                    f"is {MAX_CELLS:,} cells; delete any stray cell, or save the table as CSV"
                )
            used = np.array([int(index[:9]) for index in _SHARED_CELL.findall(sheet)], np.intp)
            text = text + int(lengths.take(used, mode="clip").sum())
            if text > MAX_BYTES:
                raise InputError(
                    f"{file.source} has over {MAX_BYTES >> 20} MB of text in its cells; delete "
                    "the columns of long text, or save the table as CSV"
                )
            markup[name] = Markup(
                hidden_rows=len(_HIDDEN_ROW.findall(sheet)),
                has_merged_cells=b"mergeCell" in sheet,
                percentages=_percentages(sheet, shifts),
            )
    return markup


def _far_corner(sheet: bytes) -> str | None:
    """The corner of the cells that hold something, if it is past the limit."""
    rows = set()
    columns = set()
    for cell in _CELL.finditer(sheet):
        columns.add(cell[1])
        rows.add(cell[2])
    row = max(map(int, rows), default=0)
    column = max(columns, key=_column_number, default=b"")
    return f"{column.decode()}{row}" if row * _column_number(column) > MAX_CELLS else None


def _sheets(archive: zipfile.ZipFile, parts: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and that of its part. Only xlsx has them so."""
    if "workbook.xml" in parts:
        links = ElementTree.fromstring(archive.read(parts["workbook.xml.rels"]))
        targets = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
        book = ElementTree.fromstring(archive.read(parts["workbook.xml"]))
        for sheet in book.iterfind(".//{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            yield sheet.get("name", ""), targets[link].lower()


@cache
def _column_number(letters: bytes) -> int:
    """1 for `A`, and 27 for `AA`."""
    return sum((letter - ord("@")) * 26**k for k, letter in enumerate(reversed(letters[:9])))


def _percent_styles(styles: bytes) -> dict[bytes, int]:
    """The styles that show a percent sign, each with the places by which it moves the point."""
    root = ElementTree.fromstring(styles)
    formats = _BUILT_IN_PERCENTAGES | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    shifts = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = _PADDING.sub("", formats.get(style.get("numFmtId", ""), ""))
        if "%" in code:  # `0%` shows 0.25 as 25%, and `0"%"` shows 25 so
            shifts[b"%d" % number] = 2 if "%" in _LITERAL.sub("", code) else 0
    return shifts


def _percentages(sheet: bytes, shifts: Mapping[bytes, int]) -> dict[tuple[int, int], int]:
    """The cells that have one of these styles."""
    if not shifts:
        return {}
    styled = rb"<(?:\w+:)?c(?=[^>]*?\ss=.(%b)\D)[^>]*?\sr=.([A-Z]+)(\d+)[^>]*(?<!/)>"
    return {
        (int(row) - 1, _column_number(letters) - 1): shifts[style]
        for style, letters, row in re.findall(styled % b"|".join(shifts), sheet)
    }
