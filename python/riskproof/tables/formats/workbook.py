"""One sheet of a spreadsheet."""

from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import python_calamine

from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.tables.formats import header
from riskproof.tables.formats.columns import ColumnBlock, column_of
from riskproof.tables.table import Table
from riskproof.text import quoted, quoted_list, shorten


def read_workbook(file: IO[bytes], source: str, reading: Reading) -> Table:
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(file)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except python_calamine.CalamineError as error:
        cause = shorten(str(error), 200)
        raise InputError(f"cannot read {source} as a spreadsheet: {cause}") from None
    name = _choose(sheets, source, reading.sheet)
    rows = [list(map(_text, row)) for row in sheets[name].to_python()]
    above = header.find_header(source, rows[: header.ROWS_SEARCHED], reading)
    filled = [index for index in range(above + 1, len(rows)) if any(map(str.strip, rows[index]))]
    top, _ = sheets[name].start or (0, 0)
    block = ColumnBlock(
        lambda wanted: [column_of([rows[index][p] for index in filled]) for p in wanted],
        np.array(filled, np.int64) + top + 1,
    )
    block.blank_rows = len(rows) - above - 1 - len(filled)
    notes = [f"Read the sheet {quoted(name)}."] if len(sheets) > 1 else []
    return Table(
        source,
        header.column_names(rows[above]),
        lambda: iter([(1.0, lambda: block)]),
        notes + header.title_notes(rows[:above]),
    )


def _choose(sheets: dict[str, Any], source: str, wanted: str | None) -> str:
    """The sheet asked for, or else the only one that holds more than a column of notes."""
    found: Sequence[str]
    if wanted is not None:
        found = [name for name in sheets if name == wanted]
    else:
        found = [name for name, sheet in sheets.items() if min(sheet.height, sheet.width) > 1]
        found = found or [name for name, sheet in sheets.items() if sheet.height] or [*sheets][:1]
    if len(found) != 1:
        raise InputError(
            f"{source} has the sheets {quoted_list(list(sheets), 8)}; choose one with --sheet NAME"
        )
    return found[0]


def _text(cell: object) -> str:
    """A sheet holds every number as a float, and shows 15 digits of it."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
