"""Finding the row of column names in a CSV file or a sheet, below any title."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.cells import meaning, tidy
from riskproof.inputs.reading import LABEL, Reading
from riskproof.messages.text import counted

ROWS_SEARCHED = 30


def find_header(source: str, rows: Sequence[Sequence[str]], reading: Reading) -> int:
    """The first well-filled row with a familiar name, or else the first well-filled row."""
    filled = [len(row) - list(map(str.strip, row)).count("") for row in rows]
    if not any(filled):
        raise InputError(f"{source} is empty")
    full = [index for index, count in enumerate(filled) if 2 * count >= max(filled)]
    # Below the first such row, a familiar word beside a number is only a cell.
    possible = chain(full[:1], (index for index in full[1:] if not has_numbers(rows[index])))
    header = next((index for index in possible if has_key_name(rows[index], reading)), full[0])
    low, high = reading.range or (0, 1)
    if all(value is not None and low <= value <= high for value in map(number_in, rows[header])):
        raise InputError(f"{source}: the first line looks like data; add a header of column names")
    return header


def column_names(row: Sequence[str]) -> list[str]:
    """A column with no name is called what pandas calls it."""
    return [tidy(cell) or f"Unnamed: {position}" for position, cell in enumerate(row)]


def title_notes(rows: Sequence[Sequence[str]]) -> list[str]:
    """What to say of the rows above the header."""
    titles = sum(1 for row in rows if "".join(row).strip())
    return [f"Skipped {counted(titles, 'row')} above the header."] if titles else []


def has_numbers(row: Sequence[str]) -> bool:
    return any(number_in(cell) is not None for cell in row)


def number_in(cell: str) -> Decimal | None:
    """The number that a cell holds, if any. `25%` is 0.25."""
    cell = cell.strip()
    value = meaning(cell.removesuffix("%"), True)
    if not isinstance(value, Decimal):
        return None
    return value.scaleb(-2) if cell.endswith("%") else value


def has_key_name(row: Sequence[str], reading: Reading) -> bool:
    """Whether a cell is the name of a column of labels, of ids or of candidates."""
    given = {
        names.plain(name) for name in (reading.label or LABEL, *reading.id, *reading.candidate)
    }
    return any(
        name in given or names.hint(name) in (names.Hint.ID, names.Hint.CANDIDATE)
        for name in (names.plain(cell) for cell in row if not cell.rstrip().endswith(":"))
    )
