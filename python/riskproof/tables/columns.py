"""Deciding from its name what each column of a table is for."""

import re
from collections import Counter
from dataclasses import dataclass

from riskproof import limits
from riskproof.errors import InputError
from riskproof.reading import LABEL, Reading
from riskproof.tables.table import Table
from riskproof.text import quoted, quoted_list

_ID = re.compile(r"((example|sample|question|item|instance|image|doc|row)[ _-]?)?id|uu?id", re.I)
_INDEX = re.compile(r"index|idx|row|#|unnamed: 0(\.\d+)?", re.I)
_UNNAMED = re.compile(r"(unnamed: \d+)?", re.I)


@dataclass(frozen=True)
class Columns:
    """The positions of a table's columns, by role."""

    candidates: list[int]
    label: int | None
    bookkeeping: list[int]
    """Ids and row numbers, which are left out."""
    id: int | None
    """The column whose values must all differ."""
    unnamed: list[int]
    """Left by a trailing separator. They must be empty."""


def assign_roles(table: Table, reading: Reading) -> Columns:
    """Find the label, the candidates and the columns to leave out."""
    names = table.names
    for name, times in Counter(names).items():
        if name and times > 1:
            raise InputError(
                f"{table.source}: {times} columns are named {quoted(name)}; rename one"
            )
    label = _find_label(table, reading)
    candidates, ids, indexes, unnamed = list[int](), list[int](), list[int](), list[int]()
    for position, name in enumerate(names):
        if position == label:
            continue
        if _ID.fullmatch(name):
            ids.append(position)
        elif _INDEX.fullmatch(name) or (position == 0 and not name):
            indexes.append(position)
        elif _UNNAMED.fullmatch(name):
            unnamed.append(position)
        else:
            candidates.append(position)
    if not candidates:
        raise InputError(f"{table.source} has no column of a candidate")
    limits.candidates(len(candidates))
    # Of several ids, one may group the rows, so none is known to identify them.
    only_id = ids[0] if len(ids) == 1 else None
    return Columns(candidates, label, sorted(ids + indexes), only_id, unnamed)


def _find_label(table: Table, reading: Reading) -> int | None:
    """The column of exactly that name, or else the only one that differs in capitalization."""
    wanted = reading.label or LABEL
    exact = [p for p, name in enumerate(table.names) if name == wanted]
    found = exact or [p for p, name in enumerate(table.names) if name.lower() == wanted.lower()]
    if reading.cells != "predictions":
        if found:
            raise InputError(
                f"{table.source} has a column {quoted(table.names[found[0]])}, so its cells look "
                f"like predictions; leave out the {reading.cells} option, or remove that column"
            )
        return None
    if len(found) != 1:
        raise InputError(
            f"{table.source} has no column {quoted(wanted)}; its header has "
            f"{quoted_list(table.names)}. Say what the cells are: predictions (--label COL), "
            "1 for right (--scores) or 1 for wrong (--losses). The header must be the first line"
        )
    return found[0]
