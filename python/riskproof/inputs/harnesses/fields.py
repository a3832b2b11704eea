"""The fields of an example that are read: those that options name, and those that checks need."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from riskproof.inputs import names
from riskproof.inputs.names import Hint

_CHECKED = (Hint.CLUSTER,)


def fields_of(
    record: Mapping[str, Any], keys: Sequence[str], named: Sequence[str]
) -> dict[str, Any]:
    """The fields that lie under the `keys` of a record, where `a.b` is the field `b` of `a`."""
    found = {}
    for key in keys:
        inner = record.get(key)
        if isinstance(inner, dict):
            for name in _checked(tuple(inner)):
                if isinstance(inner[name], str | int):
                    found[f"{key}.{name}"] = inner[name]
    for name in named:
        if name.partition(".")[0] not in keys:
            continue
        value: Any = record
        for key in name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            found[name] = value
    return found


def hint_of(field: str) -> Hint:
    """What the checks take a field for. One of the harness's own, such as `split`, is a detail."""
    hint = names.hint(field.partition(".")[2])
    return hint if hint in _CHECKED else Hint.DETAIL


@lru_cache(maxsize=2**8)
def _checked(fields: tuple[str, ...]) -> list[str]:
    return [name for name in fields if names.hint(name) in _CHECKED]
