"""One sheet of a spreadsheet."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from riskproof.errors import InputError
from riskproof.inputs.arrays import from_objects
from riskproof.inputs.formats import header
from riskproof.inputs.formats.streams import File
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Batch, Table
from riskproof.text import counted, quoted, quoted_list, shorten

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
_DAMAGE = (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, zlib.error, KeyError)


def read(file: File, reading: Reading) -> Table:
    try:
        hidden = _measure(file, reading.sheet) if file.start.startswith(b"PK") else {}
        with Path(file.path).open("rb") as content:
            book = CalamineWorkbook.from_filelike(content)
        wanted = [name for name in book.sheet_names if reading.sheet in (None, name)]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted}
    except _DAMAGE as error:
        cause = shorten(str(error), 200)
        raise InputError(f"cannot read {file.source} as a spreadsheet: {cause}") from None
    # The only sheet that holds more than a column of notes.
    found = [name for name, sheet in sheets.items() if min(sheet.height, sheet.width) > 1]
    found = found or [name for name, sheet in sheets.items() if sheet.height] or [*sheets][:1]
    if len(found) != 1:
        listing = quoted_list(book.sheet_names, 8)
        raise InputError(f"{file.source} has the sheets {listing}; choose one with --sheet NAME")
    [name] = found
    rows = sheets[name].to_python()
    while rows and not "".join(map(str, rows[-1])).strip():
        rows.pop()
    top = [list(map(_text, row)) for row in rows[: header.ROWS_SEARCHED]]
    above = header.find_header(file.source, top, reading)
    numbers = np.arange(above + 1, len(rows)) + (sheets[name].start or (0, 0))[0] + 1
    columns = [
        from_objects(list(map(_text, cells))) for cells in zip(*rows[above + 1 :], strict=True)
    ]
    notes = [f"Read the sheet {quoted(name)}."] * (len(book.sheet_names) > 1)
    if hidden.get(name):
        notes.append(f"Read {counted(hidden[name], 'hidden row')} too; --where chooses rows.")
    return Table(
        file.source,
        header.column_names(top[above]),
        lambda: iter([Batch.of(columns, numbers, 1)] if columns else []),
        notes + header.title_notes(top[:above]),
    )


def _measure(file: File, wanted: str | None) -> dict[str, int]:
    """Refuse what would exhaust the memory, before it is loaded. Gives each sheet's hidden rows."""
    hidden, text = {}, 0
    with zipfile.ZipFile(file.path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{file.source} unpacks to over 1 GB; save the table as CSV")
        parts = {PurePosixPath(path).name.lower(): path for path in archive.namelist()}
        if parts.keys().isdisjoint(["workbook.xml", "workbook.bin", "content.xml"]):
            raise InputError(f"{file.source} is a zip archive; unpack it, or use gzip or zstd")
        shared = archive.read(parts["sharedstrings.xml"]) if "sharedstrings.xml" in parts else b""
        lengths = np.array([*map(len, re.split(rb"<(?:\w+:)?si\b", shared)[1:]), 0])
        for name, part in _sheets(archive, parts):
            if wanted not in (None, name):
                continue
            sheet = archive.read(parts[part])
            if (far := _far_corner(sheet)) is not None:
                raise InputError(
                    f"{file.source}: the sheet {quoted(name)} reaches to {far}, and the limit "
                    f"is {MAX_CELLS:,} cells; delete any stray cell, or save the table as CSV"
                )
            used = np.array([int(index[:9]) for index in _SHARED_CELL.findall(sheet)], np.intp)
            if (text := text + int(lengths.take(used, mode="clip").sum())) > MAX_BYTES:
                raise InputError(
                    f"{file.source} has over {MAX_BYTES >> 20} MB of text in its cells; delete "
                    "the columns of long text, or save the table as CSV"
                )
            hidden[name] = len(_HIDDEN_ROW.findall(sheet))
    return hidden


def _far_corner(sheet: bytes) -> str | None:
    """The corner of the cells that hold something, if it is past the limit."""
    row, column = 0, b""
    for cell in _CELL.finditer(sheet):
        row, column = max(row, int(cell[2])), max(column, cell[1].rjust(3))
    width = sum((letter - ord("@")) * 26**k for k, letter in enumerate(column.strip()[::-1]))
    return f"{column.strip().decode()}{row}" if row * width > MAX_CELLS else None


def _sheets(archive: zipfile.ZipFile, parts: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and that of its part. Only xlsx has them so."""
    if "workbook.xml" in parts:
        links = ElementTree.fromstring(archive.read(parts["workbook.xml.rels"]))
        targets = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
        book = ElementTree.fromstring(archive.read(parts["workbook.xml"]))
        for sheet in book.iterfind(".//{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            yield sheet.get("name", ""), targets[link].lower()


def _text(cell: object) -> str:
    """A sheet holds every number as a float. It shows 15 digits of a fraction."""
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
