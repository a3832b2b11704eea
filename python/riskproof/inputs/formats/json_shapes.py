"""The ways in which one JSON document holds a table."""

import re
from collections.abc import Collection
from itertools import islice
from typing import Any

from riskproof.common.files import without_repeats
from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.formats.streams import JSON_LINES, NotATable, suffix
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import LABEL, Reading

_ROW_KEY = "Unnamed: 0"
_OF_COLUMNS = (Hint.ID, Hint.CANDIDATE, Hint.RIGHT, Hint.WRONG, Hint.SCORE, Hint.PREDICTION)


def records_of(document: Any, source: str, reading: Reading) -> list[Any]:
    if isinstance(document, list) and all(isinstance(row, dict) for row in document[:1]):
        return document
    if not isinstance(document, dict):
        raise _refusal(document, f"{source} is no list of objects, so its results have no ids")
    values = list(document.values())
    kinds = set(map(type, document.values()))
    if {"columns", "data"} <= document.keys() and kinds == {list}:
        return _split(document, source)
    lists = [
        rows for rows in values if rows and isinstance(rows, list) and isinstance(rows[0], dict)
    ]
    tables = [rows for rows in lists if _are_columns(rows[0], reading, [Hint.ID])]
    if len(tables) == 1 and not _has(document, Hint.ID):  # the rows, beside notes about the run
        sizes = {key: value for key, value in document.items() if names.hint(key) is Hint.SIZE}
        sizes = {key: value for key, value in sizes.items() if isinstance(value, int)}
        return [sizes | row if isinstance(row, dict) else row for row in tables[0]]
    if kinds == {list}:
        if len(set(map(len, values))) > 1:
            raise _refusal(document, f"{source}: its lists differ in length, so are not columns")
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if kinds == {dict}:
        return _keyed(document, source, reading)
    if suffix(source) in JSON_LINES or _are_columns(document, reading):
        return [document]
    if kinds.isdisjoint([list, dict]) and (
        reading.examples or _are_ids(document) or _are_flags(values)
    ):
        key = "name" if reading.examples and not _are_flags(values) else "id"
        return [{key: name, "value": cell} for name, cell in document.items()]
    raise NotATable(f"{source} holds no table: it is neither rows, nor columns, nor keyed by id")


def _refusal(document: Any, message: str) -> InputError:
    """What holds nothing but right and wrong is meant as results, so a folder does not skip it."""
    parts = document.values() if isinstance(document, dict) else [document]
    cells = [
        c
        for p in parts
        if isinstance(p, list | dict)
        for c in (p.values() if isinstance(p, dict) else p)
    ]
    return (InputError if _are_flags(cells) else NotATable)(message)


def _has(keys: Collection[str], *hints: Hint) -> bool:
    return any(names.hint(key) in hints for key in islice(keys, 1000))


def _are_columns(
    keys: Collection[str], reading: Reading, hints: Collection[Hint] = _OF_COLUMNS
) -> bool:
    given = {reading.label or LABEL, reading.value, *reading.id, *reading.candidate}
    return not given.isdisjoint(keys) or _has(keys, *hints)


def _are_ids(keys: Collection[str]) -> bool:
    return all(re.search(r"\d", key) for key in keys)


def _are_flags(cells: Collection[Any]) -> bool:
    return bool(cells) and all(cell in (0, 1, "0.0", "1.0", None) for cell in cells)


def _split(document: dict[str, Any], source: str) -> list[Any]:
    """What pandas writes with `orient="split"`."""
    columns = [_ROW_KEY, *map(str, document["columns"])]
    rows = document["data"]
    index = document.get("index", range(len(rows)))
    try:
        return [
            without_repeats([*zip(columns, [k, *row], strict=True)])
            for k, row in zip(index, rows, strict=True)
        ]
    except (TypeError, ValueError):
        raise InputError(f"{source}: its 'data' does not fit its 'index' and 'columns'") from None


def _keyed(outer: dict[str, Any], source: str, reading: Reading) -> list[Any]:
    """An object of objects has the examples either outside or, as pandas writes it, inside."""
    inner = dict.fromkeys(key for value in outer.values() for key in value)
    if len(inner) * len(outer) > 10**6 + 4 * sum(map(len, outer.values())):
        raise NotATable(f"{source}: its objects have few keys in common, so it is no table")

    def signs(rows: Collection[str], columns: Collection[str]) -> list[bool]:
        """That these keys are the examples, from the strongest down."""
        numbered = len(rows) >= len(columns) and all(map(str.isdigit, rows))
        only_ids = len(rows) > len(columns) and _are_ids(rows) and not _are_ids(columns)
        return [_are_columns(columns, reading), numbered, only_ids or len(rows) > 4 * len(columns)]

    outside = signs(outer, inner)
    if outside == (inside := signs(inner, outer)):
        advice = "save it as a list with an object for each row"
        raise _refusal(
            outer, f"{source}: the outer or the inner keys could be the examples; {advice}"
        )
    rows, fields = outer, inner
    if inside > outside:
        rows = {k: {name: cells.get(k) for name, cells in outer.items()} for k in inner}
        fields = outer
    key = "index" if list(rows) == list(map(str, range(len(rows)))) else "id"
    key = _ROW_KEY if key in fields or _has(fields, Hint.ID, Hint.CANDIDATE) else key
    return [{key: name} | row for name, row in rows.items()]
