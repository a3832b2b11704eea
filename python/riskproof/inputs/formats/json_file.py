"""JSON: an object on each line, or one document. `a.b` names a nested field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.inputs.arrays import Array, from_objects, repeated
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.json_shapes import records_of
from riskproof.inputs.formats.nested import are_records
from riskproof.inputs.formats.streams import File
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import LABEL, Reading
from riskproof.inputs.table import Batch, Table
from riskproof.messages.progress import progress
from riskproof.messages.text import shorten

BATCH_BYTES = 2**21
MAX_EMPTY_CELLS = 10 * BATCH_BYTES
"""In a batch, beyond three for each cell that is filled."""
_Chunk: TypeAlias = tuple[NDArray[np.int64], dict[str, Array | None]]
"""The numbers of some rows, and their columns. One that is not read is None."""


def read(file: File, reading: Reading) -> Table:
    """Any line may bring a new field, so the whole file is read first. Rows are numbered as lines,
    or from 1 in a document."""
    wanted = (reading.label or LABEL, reading.value, *reading.id, *reading.candidate, *reading.only)
    choosing = (reading.grouping, *(name for name, _ in reading.where))
    fields = _Fields(file.source, {*filter(None, (*wanted, *choosing))})
    chunks = []
    size = Path(file.path).stat().st_size
    with file.open() as content, progress(f"Reading {shorten(file.source)}") as report:
        for numbers, records in json_text.chunks(content, file.source, BATCH_BYTES):
            if numbers is None and len(records) == 1:
                records = records_of(records[0], file.source, reading)
            if not records:
                continue
            numbers = numbers or range(1, len(records) + 1)
            if set(map(type, records)) != {dict}:
                stray = [type(record) is dict for record in records].index(False)
                raise InputError(f"{file.source}: row {numbers[stray]} is not a JSON object")
            chunks.append((np.array(numbers, np.int64), dict(fields.columns(records))))
            report(content.tell() / size)
    if not chunks:
        raise InputError(f"{file.source} is empty")
    found = dict.fromkeys(name for _, columns in chunks for name in columns)
    unread = tuple(f"{name}." for name in fields.unread)
    kept = [name for name in found if name in fields.wanted or not name.startswith(unread)]
    filled = {name for _, columns in chunks for name, cells in columns.items() if cells is not None}
    nested = {p: Hint.NESTED for p, name in enumerate(kept) if name not in filled}
    return Table(file.source, kept, partial(_batches, chunks, kept), hints=nested)


def _batches(chunks: Sequence[_Chunk], names: Sequence[str]) -> Iterator[Batch]:
    for done, (numbers, columns) in enumerate(chunks, 1):
        cells = [columns.get(name) for name in names]
        cells = [repeated("", len(numbers)) if each is None else each for each in cells]
        yield Batch.of(cells, numbers, done / len(chunks))


@dataclass
class _Fields:
    """Turns records into columns. A list, or an object that is a mapping from data such as tokens
    and not a record, is left `unread` unless it is `wanted`."""

    source: str
    wanted: set[str]
    unread: set[str] = field(default_factory=set)

    def columns(self, records: list[Any], prefix: str = "") -> Iterator[tuple[str, Array | None]]:
        keys = dict.fromkeys(key for keys in dict.fromkeys(map(tuple, records)) for key in keys)
        if len(keys) * len(records) > MAX_EMPTY_CELLS + 4 * sum(map(len, records)):
            raise InputError(
                f"{self.source}: its rows have few fields in common, so it is no table"
            )
        listed = any(isinstance(records[0].get(name), list) for name in self.wanted)
        for key in keys:
            name = prefix + key
            values = [record.get(key) for record in records]
            kinds = set(map(type, values)) - {type(None)}
            if kinds != {dict} or name in self.wanted:
                yield name, None if kinds == {list} and not listed else from_objects(values)
                continue
            objects = [value or {} for value in values]
            inner = f"{name}."
            if name in self.unread or name.count(".") >= 8 or not are_records(objects):
                self.unread.add(name)
                named = {w[len(inner) :].split(".")[0] for w in self.wanted if w.startswith(inner)}
                objects = [{k: each[k] for k in named if k in each} for each in objects]
                yield name, None
            yield from self.columns(objects, inner)
