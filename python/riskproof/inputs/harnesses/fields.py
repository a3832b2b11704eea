"""The fields of an example that are read: those that options name, and those that checks need."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from riskproof.inputs import names
from riskproof.inputs.harnesses.questions import full_id
from riskproof.inputs.harnesses.runs import Row, Run
from riskproof.inputs.names import Hint

_CHECKED = {
    Hint.CLUSTER: Hint.CLUSTER,
    Hint.ID: Hint.CLUSTER,  # the harness has its own id, so this one can only tie examples together
    Hint.SUBJECT: Hint.SUBJECT,
    Hint.WEIGHT: Hint.WEIGHT,
    Hint.SPLIT: Hint.SPLIT,
}
_LONGEST_VALUE = 200
"""A longer value is content, such as the code in a field called `test`."""


def fields_of(record: Mapping[str, Any], key: str) -> dict[str, Any]:
    """The fields under a key of a record whose names suggest a cluster, a weight or a split."""
    inner = record.get(key)
    found = {}
    if isinstance(inner, dict):
        for name in _suggestive(tuple(inner)):
            value = inner[name]
            if isinstance(value, int) or (isinstance(value, str) and len(value) <= _LONGEST_VALUE):
                found[f"{key}.{name}"] = value
    return found


def named_fields(
    record: Mapping[str, Any], keys: Container[str], named: Sequence[str]
) -> dict[str, Any]:
    """Those of the named fields that lie under the keys, where `a.b` is the field `b` of `a`."""
    found = {}
    for name in named:
        path = name.split(".")
        value: Any = record if path[0] in keys else None
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            found[name] = value
    return found


def checked(tasks: Mapping[str, Sequence[Run]], named: Container[str]) -> dict[str, Hint]:
    """The fields that vary within some task and that no option names, with their hints."""
    found = {}
    for runs in tasks.values():
        every = [row.fields for run in runs for row in run.rows if row.fields]
        for name in dict.fromkeys(chain.from_iterable(every)):
            hint = _hint(name.partition(".")[2])
            if hint and name not in named and len({own.get(name) for own in every} - {None}) > 1:
                found[name] = hint
    return found


def checked_cells(name: str, task: str, rows: Sequence[Row]) -> list[Any]:
    """The cells of a field that is checked. A data set's own ids start again in each task."""
    cells = [row.fields.get(name) for row in rows]
    if names.hint(name.partition(".")[2]) is not Hint.ID:
        return cells
    return [None if cell is None else full_id(task, str(cell)) for cell in cells]


def _hint(name: str) -> Hint | None:
    return Hint.SPLIT if names.plain(name) == "split" else _CHECKED.get(names.hint(name))


@lru_cache(maxsize=2**8)
def _suggestive(fields: tuple[str, ...]) -> list[str]:
    return [name for name in fields if _hint(name)]
