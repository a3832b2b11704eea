"""One sheet of a spreadsheet."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
)

from riskproof.errors import InputError
from riskproof.inputs.arrays import from_objects
from riskproof.inputs.formats import header, multi_index, xlsx
from riskproof.inputs.formats.streams import File
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.table import Batch, Table
from riskproof.messages.text import counted, quoted, quoted_list, shorten

_DAMAGE = (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, zlib.error, KeyError)


def read(file: File, reading: Reading) -> Table:
    sheets, markups, every_name = _load(file, reading.sheet)
    sheet = _chosen(file.source, sheets, every_name)
    markup = markups[sheet.name]
    rows: list[list[Any]] = sheet.to_python()
    while rows and not "".join(map(str, rows[-1])).strip():
        rows.pop()
    start = sheet.start or (0, 0)
    _show_percentages(rows, start, markup.percentages)

    top = _top(rows)
    above = header.find_header(file.source, top, reading)
    column_names = header.column_names(top[above])
    merged = _merged_ranges(sheet) if markup.has_merged_cells else []
    body = rows[above + 1 :]
    first_row = start[0] + above + 1
    _unmerge(file.source, body, (first_row, start[1]), merged, column_names, reading)
    multi_index.check(file.source, _top(rows), above, reading, first_row=start[0] + 1)

    numbers = np.arange(len(body)) + first_row + 1
    columns = [from_objects(list(map(_text, cells))) for cells in zip(*body, strict=True)]
    notes = []
    if len(every_name) > 1:
        notes.append(f"Read the sheet {quoted(sheet.name)}.")
    if markup.hidden_rows:
        notes.append(f"Read {counted(markup.hidden_rows, 'hidden row')} too; --where chooses rows.")
    return Table(
        file.source,
        column_names,
        lambda: iter([Batch.of(columns, numbers, 1)] if columns else []),
        notes + header.title_notes(top[:above]),
    )


def _load(
    file: File, wanted: str | None
) -> tuple[list[CalamineSheet], dict[str, xlsx.Markup], list[str]]:
    """The wanted sheet or else all, their markup, and the name of every sheet."""
    try:
        surveyed = xlsx.survey(file, wanted) if file.start.startswith(b"PK") else {}
        with file.open() as content:
            book = CalamineWorkbook.from_filelike(content)
        names = [name for name in book.sheet_names if wanted in (None, name)]
        markups = {name: surveyed.get(name, xlsx.Markup()) for name in names}
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=markup.has_merged_cells)
            for name, markup in markups.items()
        ]
    except _DAMAGE as error:
        cause = shorten(str(error), 200)
        raise InputError(f"cannot read {file.source} as a spreadsheet: {cause}") from None
    return sheets, markups, book.sheet_names


def _chosen(source: str, sheets: list[CalamineSheet], every_name: list[str]) -> CalamineSheet:
    """The only sheet that holds more than a column of notes."""
    found = [sheet for sheet in sheets if min(sheet.height, sheet.width) > 1]
    found = found or [sheet for sheet in sheets if sheet.height] or sheets[:1]
    if len(found) != 1:
        listing = quoted_list(every_name, 8)
        raise Refusal(
            Check.WHICH_SHEET,
            f"{source} has the sheets {listing}; choose one with --sheet NAME",
            proposals=[{"sheet": sheet.name} for sheet in found],
        )
    return found[0]


def _merged_ranges(sheet: CalamineSheet) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sorted(sheet.merged_cell_ranges)
    except MergedCellsNotSupported:  # OpenDocument
        return []


def _unmerge(
    source: str,
    body: list[list[Any]],
    start: tuple[int, int],
    merged: Sequence[tuple[tuple[int, int], tuple[int, int]]],
    column_names: Sequence[str],
    reading: Reading,
) -> None:
    """Copy a merged id or name to each of its rows. `start` is the body's place in the sheet.

    Any other merged cell could be one result or several, so it is refused.
    """
    are_keys = [header.has_key_name([name], reading) for name in column_names] if merged else []
    for (top, left), (bottom, _) in merged:
        row = top - start[0]
        column = left - start[1]
        if not (0 <= row < len(body) and 0 <= column < len(column_names)):
            continue
        value = body[row][column]
        if value == "":
            continue
        if column > 0 and not are_keys[column]:
            raise InputError(
                f"{source}: row {top + 1}, column {quoted(column_names[column])} is a merged "
                f"cell; {multi_index.UNMERGE}"
            )
        for cells in body[row + 1 : bottom + 1 - start[0]]:
            if cells.count("") < len(cells):  # or else it only makes the row above taller
                cells[column] = value


def _show_percentages(
    rows: list[list[Any]], start: tuple[int, int], shifts: Mapping[tuple[int, int], int]
) -> None:
    """Write the numbers that the sheet shows as percentages as a CSV file has them."""
    for (row, column), shift in shifts.items():
        row = row - start[0]
        column = column - start[1]
        cells = rows[row] if 0 <= row < len(rows) else []
        if 0 <= column < len(cells) and type(cells[column]) in (int, float):
            cells[column] = _percentage(cells[column], shift)


@lru_cache(maxsize=2**14)
def _percentage(number: float, shift: int) -> str:
    """It keeps the digits that the format hides."""
    return f"{Decimal(_text(number)).scaleb(shift):f}%"


def _top(rows: list[list[Any]]) -> list[list[str]]:
    return [list(map(_text, row)) for row in rows[: header.ROWS_SEARCHED]]


def _text(cell: object) -> str:
    """A sheet holds every number as a float. It shows 15 digits of a fraction."""
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
