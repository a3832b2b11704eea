"""Finding the row of column names in a CSV file or a sheet, below any title."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.cells import meaning, tidy
from riskproof.inputs.reading import LABEL, Reading
from riskproof.text import counted

ROWS_SEARCHED = 30


def find_header(source: str, rows: Sequence[Sequence[str]], reading: Reading) -> int:
    """The first well-filled row with a familiar name, or else the first well-filled row."""
    filled = [len(row) - list(map(str.strip, row)).count("") for row in rows]
    if not any(filled):
        raise InputError(f"{source} is empty")
    full = [index for index, count in enumerate(filled) if 2 * count >= max(filled)]
    given = {
        names.plain(name) for name in (reading.label or LABEL, *reading.id, *reading.candidate)
    }
    # Below the first such row, a familiar word beside a number is only a cell.
    possible = chain(full[:1], (index for index in full[1:] if not _has_numbers(rows[index])))
    header = next((index for index in possible if _familiar(rows[index], given)), full[0])
    cells = (meaning(cell, True) for cell in rows[header])
    low, high = reading.range or (0, 1)
    if all(isinstance(cell, Decimal) and low <= cell <= high for cell in cells):
        raise InputError(f"{source}: the first line looks like data; add a header of column names")
    return header


def column_names(row: Sequence[str]) -> list[str]:
    """A column with no name is called what pandas calls it."""
    return [tidy(cell) or f"Unnamed: {position}" for position, cell in enumerate(row)]


def title_notes(rows: Sequence[Sequence[str]]) -> list[str]:
    """What to say of the rows above the header."""
    titles = sum(1 for row in rows if "".join(row).strip())
    return [f"Skipped {counted(titles, 'row')} above the header."] if titles else []


def _has_numbers(row: Sequence[str]) -> bool:
    return any(isinstance(meaning(cell, True), Decimal) for cell in row)


def _familiar(row: Sequence[str], given: set[str]) -> bool:
    return any(
        name in given or names.hint(name) in (names.Hint.ID, names.Hint.CANDIDATE)
        for name in (names.plain(cell) for cell in row if not cell.rstrip().endswith(":"))
    )
