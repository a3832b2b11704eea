"""The schemas of an input's tables: made from their headers, or taken from a certificate."""

from collections.abc import Sequence

from msgspec.structs import replace

from riskproof.errors import CertificateRejected
from riskproof.inputs import names
from riskproof.inputs.measures import header_of
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.roles import GRADES, hints_of
from riskproof.inputs.schema import Schema
from riskproof.inputs.table import Table
from riskproof.messages.text import quoted_list


def schemas_of(tables: Sequence[Table], reading: Reading) -> list[Schema]:
    """The schema of each table. A harness's reader declares its own, in a recount too."""
    schemas = []
    for table in tables:
        if reading.schema and table.schema is None:
            schemas.append(_stored(table, reading.schema))
        else:
            schemas.append(header_of(table, reading).schema(alone=len(tables) == 1))
    first = schemas[0]
    for table, schema in zip(tables[1:], schemas[1:], strict=True):
        if not _are_alike(first, tables[0].owner, schema, table.owner):
            raise Refusal(
                Check.UNLIKE_FILES,
                f"{table.source} holds {_contents(schema)}, but {tables[0].source} holds "
                f"{_contents(first)}; give the columns the same names if they measure the same",
            )
    if first.layout == "wide":  # stacked files may have their columns in another order
        return [replace(schema, values=first.values) for schema in schemas]
    return schemas


def _stored(table: Table, schemas: Sequence[Schema]) -> Schema:
    """The certificate's schema for this header. Columns that it does not count may come or go."""
    hints = hints_of(table)
    schema = min(schemas, key=lambda schema: len(schema.columns ^ hints.keys()))
    known = schema.columns
    added = {column: hint for column, hint in hints.items() if column not in known}
    lacking = [column for column in schema.used if column not in hints]
    candidates = [column for column, hint in added.items() if hint is Hint.UNKNOWN]
    if lacking:
        problem = f"has no column {quoted_list(lacking)}, which its schema reads"
        problem += "; to read another layout, name its columns with --value, --id or --only"
    elif schema.logged:
        problem = "is not a harness's log, as its schema says; name its columns with --value"
    elif schema.layout == "wide" and candidates:
        problem = f"has candidates that it does not list: {quoted_list(candidates)}"
    else:
        kept = ((column, hint) for column, hint in schema.aside if column in hints)
        return replace(schema, aside=(*kept, *added.items()))
    raise CertificateRejected(f"certificate rejected: {table.source} {problem}")


def _are_alike(first: Schema, first_owner: str, other: Schema, other_owner: str) -> bool:
    """Whether two files measure the same thing in the same layout."""
    if first.layout != other.layout or _kinds(first) != _kinds(other):
        return False
    if first.layout == "wide":
        same_chosen = set(first.counted) == set(other.counted)
        return same_chosen and set(first.left_out) == set(other.left_out)
    pairs = [(a.columns[0], b.columns[0]) for a, b in zip(first.values, other.values, strict=True)]
    if first.logged or all(names.plain(a) == names.plain(b) for a, b in pairs):
        return True
    return _names_no_metric(first, first_owner) and _names_no_metric(other, other_owner)


def _kinds(schema: Schema) -> list[str]:
    """What sort of cells each of a schema's values has."""
    return [value.cells for value in schema.values]


def _names_no_metric(schema: Schema, owner: str) -> bool:
    """Whether the results go by a general word such as `correct`, or by the file's own name."""
    return all(
        names.hint(column) in (*GRADES, Hint.PREDICTION)
        or names.plain(column) in ("value", "result", names.plain(owner))
        for column in schema.counted
    )


def _contents(schema: Schema) -> str:
    """What a schema counts, in words."""
    return f"the {schema.values[0].cells} {quoted_list(schema.counted)}"
