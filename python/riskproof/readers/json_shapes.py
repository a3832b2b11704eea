"""The ways in which one JSON document holds a table."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from riskproof.errors import InputError
from riskproof.readers.streams import NotATable, suffix
from riskproof.reading import Reading
from riskproof.tables import names
from riskproof.tables.cells import meaning
from riskproof.tables.names import Hint
from riskproof.text import quoted

_ROW_KEY = "Unnamed: 0"
_FAMILIAR = (
    Hint.ID,
    Hint.CANDIDATE,
    Hint.RIGHT,
    Hint.WRONG,
    Hint.SCORE,
    Hint.LOSS,
    Hint.PREDICTION,
)


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A parser would keep the last of two results under one id, and lose the other."""
    if len(fields := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quoted(key)} appears twice in one object")
    return fields


def records_of(documents: list[Any], source: str, reading: Reading) -> list[Any]:
    """The rows."""
    if len(documents) != 1:
        return documents
    [document] = documents
    if isinstance(document, list):
        if document and not isinstance(document[0], dict):
            raise NotATable(f"{source}: row 1 is not a JSON object")
        return document
    if not isinstance(document, dict) or not document:
        raise NotATable(f"{source} holds no table")
    values, kinds = list(document.values()), set(map(type, document.values()))
    if {"columns", "data"} <= document.keys() and kinds == {list}:  # pandas' "split"
        rows = [_record(document["columns"], row, source) for row in document["data"]]
        return [
            {_ROW_KEY: k} | row
            for k, row in zip(document.get("index", range(len(rows))), rows, strict=False)
        ]
    inner = [
        v
        for v in values
        if v
        and isinstance(v, list)
        and isinstance(v[0], dict)
        and _is_familiar(v[0], reading, Hint.ID)
    ]
    if len(inner) == 1 and not _has(document, Hint.ID):  # the rows, beside notes about the run
        return inner[0]
    if kinds == {list}:
        if len(set(map(len, values))) > 1:
            raise NotATable(f"{source}: its lists differ in length, so they are not columns")
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if kinds == {dict}:
        return _keyed(_by_row(document, source, reading))
    is_line = suffix(source) in (".jsonl", ".ndjson")
    if is_line or _is_familiar(document, reading, *_FAMILIAR):
        return [document]
    if kinds.isdisjoint([list, dict]) and (reading.examples or _are_ids(document)):
        rates = reading.examples and not {meaning(str(value)) for value in values} <= {0, 1, None}
        return [{"name" if rates else "id": key, "value": cell} for key, cell in document.items()]
    raise NotATable(f"{source} holds no table: it is neither rows, nor columns, nor keyed by id")


def _record(columns: list[Any], row: Any, source: str) -> dict[str, Any]:
    if not isinstance(row, list) or len(row) != len(columns):
        raise InputError(f"{source}: a row of 'data' does not have a cell for each of 'columns'")
    return without_repeats(list(zip(map(str, columns), row, strict=True)))


def _has(keys: Collection[str], *hints: Hint) -> bool:
    return any(names.hint(key) in hints for key in list(keys)[:1000])


def _is_familiar(keys: Collection[str], reading: Reading, *hints: Hint) -> bool:
    """Whether these are the names of columns."""
    given = {reading.label or "label", reading.value, *reading.id, *reading.candidate}
    return not given.isdisjoint(keys) or _has(keys, *hints)


def _are_ids(keys: Collection[str]) -> bool:
    return all(re.search(r"\d", key) for key in keys)


def _by_row(document: dict[str, Any], source: str, reading: Reading) -> dict[str, Any]:
    """An object of objects has the examples either outside or, as pandas writes it, inside."""
    inner = dict.fromkeys(key for value in document.values() for key in value)
    if len(inner) * len(document) > 10**6 + 4 * sum(map(len, document.values())):
        raise NotATable(f"{source}: its objects have few keys in common, so it is no table")
    # In order: the names of columns, the numbers of rows, and many more ids than there are columns.
    signs = [
        (_is_familiar(inner, reading, *_FAMILIAR), _is_familiar(document, reading, *_FAMILIAR)),
        (
            all(map(str.isdigit, document)) and len(document) >= len(inner),
            all(map(str.isdigit, inner)) and len(inner) >= len(document),
        ),
        (
            len(document) > 4 * len(inner)
            or (_are_ids(document) and len(document) > len(inner) and not _are_ids(inner)),
            len(inner) > 4 * len(document)
            or (_are_ids(inner) and len(inner) > len(document) and not _are_ids(document)),
        ),
    ]
    for outside, inside in signs:
        if outside != inside:
            return (
                document
                if outside
                else {k: {c: v.get(k) for c, v in document.items()} for k in inner}
            )
    raise NotATable(
        f"{source}: either the outer or the inner keys could be the examples; save it as a list "
        "with an object for each row"
    )


def _keyed(rows: dict[str, Any]) -> list[Any]:
    """The keys are the ids, unless the rows have their own."""
    fields = {name for row in rows.values() for name in row}
    column = _ROW_KEY if _has(fields, Hint.ID, Hint.CANDIDATE) else "id"
    return [{column: key} | row for key, row in rows.items()]
