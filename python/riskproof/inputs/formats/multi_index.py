"""Refusing what pandas writes for a MultiIndex, and what merged cells leave in a CSV file.

The lower rows of such a header would be counted as examples.
"""

from collections.abc import Sequence

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.cells import meaning
from riskproof.inputs.formats.header import has_key_name, has_numbers, number_in
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.messages.text import quoted

UNMERGE = (
    "give each row its own cells; for a MultiIndex, pandas does so with to_excel(merge_cells=False)"
)
MAX_LEVELS = 4
"""The most rows that a header is expected to have."""

_Row = Sequence[str]


def check(source: str, rows: Sequence[_Row], header: int, reading: Reading, first_row: int) -> None:
    """Look for both in a table's first rows. `first_row` is what `rows[0]` is called."""
    columns = rows[header]
    below = [row for row in rows[header + 1 :] if len(row) == len(columns)]
    body = [row for row in below if any(map(str.strip, row))]
    if len(body) < 3:
        return
    if (
        _has_level_above(rows[header - 1] if header else [], columns, below)
        or _has_late_index(columns, body)
        or _has_words_over_numbers(body)
        or any(_names_the_ids(row, reading) for row in body[:MAX_LEVELS])
    ):
        raise InputError(
            f"{source}: the header near row {first_row + header} seems to have several rows, as "
            "when pandas saves a MultiIndex or units stand under the names; keep one row of names, "
            "as with df.droplevel(0, axis=1), and start the examples right below it"
        )
    if _has_merged_key(columns, body, reading):
        raise InputError(
            f"{source}: row {first_row + rows.index(body[1], header)} has nothing under "
            f"{quoted(columns[0])}, as when merged cells are saved; {UNMERGE}"
        )


def _filled(row: _Row) -> list[int]:
    """The positions of the cells that hold something."""
    return [position for position, cell in enumerate(row) if cell.strip()]


def _counts_from_zero(rows: Sequence[_Row]) -> bool:
    """Whether the first column is pandas' own index."""
    return len(rows) > 2 and all(row[0] == str(number) for number, row in enumerate(rows))


def _has_level_above(above: _Row, columns: _Row, below: Sequence[_Row]) -> bool:
    """Whether the row that was taken for a title is the header's first level.

    pandas then follows the header with a row for the index's name, unless a CSV file needs none.
    """
    if max(_filled(above), default=0) == 0 or names.hint(columns[0]) is Hint.ID:
        return False
    if _filled(below[0]) in ([], [0]):
        return not has_numbers(below[0])
    return names.hint(columns[0]) is Hint.CANDIDATE and _counts_from_zero(below)


def _has_late_index(columns: _Row, body: Sequence[_Row]) -> bool:
    """Whether the first column starts to identify the rows only below further levels."""
    is_unnamed = not columns[0].strip()
    hint = names.hint(columns[0])
    index = [row[0].strip() for row in body]
    for depth in range(1, min(MAX_LEVELS, len(body) - 1)):
        level_names, ids = index[:depth], index[depth:]
        if not all(ids) or has_numbers(level_names):
            continue
        if hint is Hint.ID:
            is_late = not any(level_names) and not has_numbers(body[0])
        elif is_unnamed:
            is_late = not any(level_names) or all(map(str.isdigit, ids))
        else:
            is_late = _counts_from_zero(body[depth:])
        if is_late:
            return True
    return False


def _has_words_over_numbers(body: Sequence[_Row]) -> bool:
    """Whether the first row has only words, in columns that go on with only numbers.

    Answers may be so by chance, so the numbers must be scores, or a word a column's usual name.
    """
    first = body[0]
    positions = [position for position in _filled(first) if position > 0]
    words = [first[position] for position in positions]
    if len(words) < 2 or has_numbers(first) or None in map(meaning, words):
        return False
    examples = body[MAX_LEVELS:] or body[-2:]
    numbers = []
    for cell in (row[position] for row in examples for position in positions):
        number = number_in(cell)
        if number is None:
            return False
        numbers.append(number)
    has_usual_name = any(names.hint(word) is not Hint.UNKNOWN for word in words)
    return has_usual_name or all(0 <= number <= 1 for number in numbers)


def _names_the_ids(row: _Row, reading: Reading) -> bool:
    """Whether a row holds only the names of the index, one of which is that of an id."""
    filled = _filled(row)
    if filled != list(range(len(filled))) or len(filled) == len(row) or has_numbers(row):
        return False
    return any(row[p] in reading.id or names.hint(row[p]) is Hint.ID for p in filled)


def _has_merged_key(columns: _Row, body: Sequence[_Row], reading: Reading) -> bool:
    """Whether the first column has an id or a name once, for several rows."""
    if not has_key_name(columns[:1], reading) or columns[0] in reading.ignore:
        return False
    is_filled = [bool(row[0].strip()) for row in body]
    return is_filled[:2] == [True, False] and is_filled.count(False) > 1
