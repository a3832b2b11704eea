"""Columns of lists and structs. The fields of a struct `a` become the columns `a.b`, as in JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from riskproof.reading import LABEL, Reading
from riskproof.tables.arrays import Array
from riskproof.tables.names import Hint
from riskproof.tables.table import Batch, Table

MAX_FIELDS = 2000
"""A struct with more is a mapping from data such as tokens, and no record."""


def unfolded(table: Table, reading: Reading) -> Table:
    nested = {p: kind for p, kind in enumerate(table.types) if kind is not None and kind.num_fields}
    if not nested:
        return table
    hints, width = {**dict.fromkeys(nested, Hint.NESTED), **table.hints}, len(table.names)
    if any(table.names[position] == (reading.label or LABEL) for position in nested):
        return replace(table, hints=hints)  # whole structs are compared with it
    leaves = [leaf for p, kind in nested.items() for leaf in _leaves(table.names[p], [p], kind)]
    hints |= {width + k: Hint.NESTED for k, (_, _, kind) in enumerate(leaves) if kind.num_fields}

    def extended(batch: Batch) -> Batch:
        def column(position: int) -> Array:
            first, *path = leaves[position - width][1] if position >= width else [position]
            return pc.struct_field(batch.column(first), path) if path else batch.fetch([first])[0]

        return replace(batch, fetch=lambda positions: list(map(column, positions)))

    cluster = table.cluster
    return replace(
        table,
        names=[*table.names, *(name for name, _, _ in leaves)],
        hints=hints,
        batches=lambda: map(extended, table.batches()),
        cluster=cluster and (lambda work, head: cluster(lambda b: work(map(extended, b)), head)),
    )


def _leaves(name: str, path: Sequence[int], kind: Any) -> Iterator[tuple[str, Sequence[int], Any]]:
    if pa.types.is_struct(kind) and kind.num_fields <= MAX_FIELDS:
        for index, field in enumerate(kind):
            yield from _leaves(f"{name}.{field.name}", [*path, index], field.type)
    elif len(path) > 1:
        yield name, path, kind
