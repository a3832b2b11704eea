"""The table of roles in a report: which columns were read as what."""

from collections.abc import Iterator, Sequence

from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Schema
from riskproof.messages.text import conditions, quoted_list
from riskproof.results.reports.content import Entry

SHOWN_RESULTS = 2
SHOWN_COLUMNS = 12


def roles(reading: Reading | None) -> list[Entry]:
    """A row for each role that some column of the input has."""
    columns: dict[str, dict[str, None]] = {}
    for schema in reading.schema if reading else ():
        for role, own in _roles(schema, clustered=reading is not None and reading.by is None):
            columns.setdefault(role, {}).update(dict.fromkeys(own))
    rows = []
    for role, found in columns.items():
        if found and role == "rows where":
            rows.append(Entry(role, " and ".join(found)))
        elif found:
            most = SHOWN_RESULTS if reading and role == reading.cells else SHOWN_COLUMNS
            rows.append(Entry(role, quoted_list(list(found), most)))
    return rows


def roles_note(reading: Reading | None) -> str:
    """The columns' roles in one sentence, for where there is no room for a table."""
    return f"Columns: {'; '.join(f'{role} {columns}' for role, columns in roles(reading))}."


def _roles(schema: Schema, clustered: bool) -> Iterator[tuple[str, Sequence[str]]]:
    """Each role, with the columns that a schema gives it."""
    yield "example", schema.ids
    yield "candidate", schema.candidate
    yield "label", [] if schema.label is None else [schema.label]
    yield from ((value.cells, value.columns) for value in schema.values)
    yield "human", [str(value.human) for value in schema.values if value.is_judged]
    yield "cluster" if clustered else "group", [] if schema.grouping is None else [schema.grouping]
    yield "rows where", conditions(schema.where)
    empty = (Hint.FILE, Hint.UNNAMED) if schema.layout == "wide" else (Hint.FILE,)
    yield "not used", [column for column, hint in schema.aside if hint not in empty]
    yield "ignored", [column for column in schema.ignored if column != schema.grouping]
