"""The rule for pandas objects whose rows are to be matched by position."""

from collections.abc import Sequence
from typing import Any

from riskproof.errors import InputError
from riskproof.messages.text import quoted


def is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc")


def check_order(named: Sequence[tuple[Any, Any]]) -> None:
    """pandas would match rows by index. Where that differs from their order, neither is safe."""
    indexed = [(name, column.index) for name, column in named if is_pandas(column)]
    for name, index in indexed[1:]:
        first = indexed[0][1]
        if len(index) != len(first) or index.equals(first):
            continue
        # An index that only counts the rows says nothing, unless the other one reorders it.
        counting = any(list(each[:100]) == list(range(len(each))[:100]) for each in (index, first))
        if not counting or index.isin(first).all():
            raise InputError(
                f"{quoted(name)} and {quoted(indexed[0][0])} have different indexes; "
                "align them, or pass arrays to match rows by position"
            )
