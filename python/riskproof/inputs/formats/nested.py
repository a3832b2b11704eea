"""Columns of lists and structs. The fields of a struct `a` become the columns `a.b`, as in JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from riskproof.inputs.arrays import Array
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import LABEL, Reading
from riskproof.inputs.table import Batch, Table

MAX_FIELDS = 2000
"""A struct with more is a mapping from data such as tokens, and no record."""


def are_records(objects: Sequence[Mapping[str, Any]]) -> bool:
    """Whether the objects have much the same few keys."""
    return len(set().union(*objects)) <= min(MAX_FIELDS, 2 * max(map(len, objects)) + 4)


def unfolded(table: Table, reading: Reading) -> Table:
    nested = {p: kind for p, kind in enumerate(table.types) if kind is not None and kind.num_fields}
    if not nested:
        return table
    hints = {**dict.fromkeys(nested, Hint.NESTED), **table.hints}
    width = len(table.names)
    if any(table.names[position] == (reading.label or LABEL) for position in nested):
        return replace(table, hints=hints)  # whole structs are compared with it
    leaves = [leaf for p, kind in nested.items() for leaf in _leaves(table.names[p], [p], kind)]
    hints |= {width + k: Hint.NESTED for k, (_, _, kind) in enumerate(leaves) if kind.num_fields}

    def extended(batch: Batch) -> Batch:
        def field(position: int) -> Array:
            first, *path = leaves[position - width][1]
            return pc.struct_field(batch.column(first), path)

        return batch.with_columns(range(width, width + len(leaves)), field)

    cluster = table.executor
    return replace(
        table,
        names=[*table.names, *(name for name, _, _ in leaves)],
        hints=hints,
        batches=lambda: map(extended, table.batches()),
        executor=cluster and (lambda work: cluster(lambda batches: work(map(extended, batches)))),
    )


def _leaves(name: str, path: Sequence[int], kind: Any) -> Iterator[tuple[str, Sequence[int], Any]]:
    if pa.types.is_struct(kind) and kind.num_fields <= MAX_FIELDS:
        for index, field in enumerate(kind):
            yield from _leaves(f"{name}.{field.name}", [*path, index], field.type)
    elif len(path) > 1:
        yield name, path, kind
