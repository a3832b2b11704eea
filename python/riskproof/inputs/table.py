"""The form in which every reader hands over its data: a table, read as batches of Arrow arrays."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.common.shards import Shards
from riskproof.inputs.arrays import Array, as_text, coded, from_numpy, is_text, to_numpy
from riskproof.inputs.names import Hint
from riskproof.inputs.schema import Schema

BATCH_ROWS = 2**16
SEPARATOR = "\x1f"
"""Stands between the parts of an id that takes several columns."""
ROW_BITS = 40
"""A row's number fits in these. Above them stands the number of its file or partition."""


@dataclass
class Batch:
    """Consecutive rows. Columns are fetched by position, so those of no interest cost nothing."""

    fetch: Callable[[Sequence[int]], Sequence[Array]]
    rows: NDArray[np.int64]
    """What each row is called in messages."""
    done: float = 0
    """How much of the table has been read."""
    blank_rows: int = 0
    """How many more rows were skipped as blank."""
    matrix: NDArray[Any] | None = None
    """The first columns again, if they are a matrix of numbers, which is slow to take apart."""
    stack: Callable[[range], Array] | None = None
    """Gives neighbouring columns one after another in one array, if that is quicker."""
    _kept: dict[int, Array] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, columns: Sequence[Array], rows: NDArray[np.int64], done: float = 0) -> "Batch":
        """A batch of columns that are already in memory."""
        return cls(lambda positions: [columns[p] for p in positions], rows, done)

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, position: int) -> Array:
        """One column, such as the label or the id, that will be asked for again."""
        if position not in self._kept:
            [self._kept[position]] = self.fetch([position])
        return self._kept[position]

    def runs(self, positions: Sequence[int]) -> Iterator[list[Array]]:
        """Neighbours of one type, which are worked on together. An array may hold several."""
        neighbours = range(positions[0], positions[0] + len(positions))
        if self.stack is not None and list(positions) == list(neighbours):
            return iter([[self.stack(neighbours)]])
        return (list(run) for _, run in groupby(self.fetch(positions), attrgetter("type")))

    def text(self, position: int, row: int) -> str:
        """One cell, as text."""
        return str(as_text(self.column(position)[row : row + 1])[0])

    def matching(self, position: int, test: Callable[[str], bool]) -> NDArray[np.bool_]:
        """The rows whose cell passes a test, which is run once for each different text."""
        positions, texts = coded(self.column(position))
        return np.asarray(np.array(list(map(test, texts.to_pylist())), bool)[positions])

    def with_columns(self, added: Container[int], make: Callable[[int], Array]) -> "Batch":
        """The same batch, but that the columns at the `added` positions come from `make`."""

        def fetch(positions: Sequence[int]) -> list[Array]:
            own = [position for position in positions if position not in added]
            arrays = iter(self.fetch(own) if own else ())
            return [make(p) if p in added else next(arrays) for p in positions]

        return replace(self, fetch=fetch, stack=None)

    def only(self, wanted: NDArray[np.bool_]) -> "Batch":
        """The batch of just the wanted rows."""
        if wanted.all():
            return self
        rows = from_numpy(np.flatnonzero(wanted))
        return replace(
            self,
            fetch=lambda positions: [_takeable(a).take(rows) for a in self.fetch(positions)],
            rows=self.rows[wanted],
            stack=None,
            matrix=None if self.matrix is None else self.matrix[wanted],
        )

    def blank(self, positions: Iterator[int]) -> NDArray[np.bool_]:
        """The rows with nothing in these columns. The first nearly always shows there are none."""
        first = next(positions)
        blank = _is_empty(self.column(first))
        if blank.any():
            others = self.only(blank.copy()).fetch(list({first, *positions}))
            blank[blank] = np.all(list(map(_is_empty, others)), axis=0)
        return blank


def _takeable(array: Array) -> Array:
    """An array from which Arrow can take rows, as it cannot from views."""
    return as_text(array) if array.type in (pa.string_view(), pa.binary_view()) else array


def _is_empty(array: Array) -> NDArray[np.bool_]:
    """Which cells are null, NaN or blank."""
    if pa.types.is_dictionary(array.type):
        positions, texts = coded(array)
        empty = _is_empty(texts)
        return empty[positions] if empty.any() else np.zeros(len(array), bool)
    if pa.types.is_integer(array.type) and not array.null_count:
        return np.zeros(len(array), bool)
    if not is_text(array.type):
        return to_numpy(array.is_null(nan_is_null=True))
    texts = as_text(array)
    return np.asarray(to_numpy(pc.utf8_is_space(texts)) | (to_numpy(pc.binary_length(texts)) == 0))


def batches_of(record_batches: Iterator[Any], first_row: int = 0) -> Iterator[Batch]:
    """Number the rows of Arrow's record batches."""
    start = first_row
    for whole in record_batches:
        for offset in range(0, len(whole), BATCH_ROWS):
            part = whole[offset : offset + BATCH_ROWS]
            numbers = np.arange(start, start + len(part))
            start += len(part)
            yield Batch.of(part.columns, numbers)


Executor: TypeAlias = Callable[[Callable[[Iterator[Batch]], Any]], Shards[Any]]
"""Has an engine's workers work on each partition. A row's number includes that of its partition."""


@dataclass(frozen=True)
class Table:
    """Named columns, which can be read more than once."""

    source: str
    """What it is called in messages."""
    names: Sequence[str]
    batches: Callable[[], Iterator[Batch]] = lambda: iter(())
    notes: Sequence[str] = ()
    hints: Mapping[int, Hint] = field(default_factory=dict)
    """What the reader knows of some columns, whatever their names suggest."""
    types: Sequence[Any] = ()
    """The Arrow types of the columns, as far as they are known."""
    owner: str = ""
    """The candidate, if the table holds one and no column names it."""
    schema: Schema | None = None
    """What a harness's reader declares. The options are then applied to it."""
    repeats: str | None = None
    """The pass rate that a log takes of its repeats, which stands in for `--repeats`."""
    decimal_comma: bool = False
    executor: Executor | None = None

    def with_column(self, name: str, hint: Hint, cells: Callable[[Batch], Array]) -> "Table":
        """Add a column, or replace the one of that name."""
        position = self.names.index(name) if name in self.names else len(self.names)

        def extended(batch: Batch) -> Batch:
            return batch.with_columns([position], lambda _: cells(batch))

        return replace(
            self,
            names=[*self.names[:position], name, *self.names[position + 1 :]],
            batches=lambda: map(extended, self.batches()),
            hints={**self.hints, position: hint},
        )


@dataclass(frozen=True)
class Places:
    """Says where a row is, among the files or partitions of an input."""

    sources: Sequence[str]
    partitioned: bool = False

    def __call__(self, row: int, beside: int = -1) -> str:
        """Where a row stands, in words. `beside` is a row whose place has just been given."""
        part, number = divmod(row, 2**ROW_BITS)
        if part == beside >> ROW_BITS:
            return f"row {number}"
        if self.partitioned:
            return f"{self.sources[0]}: partition {part}, row {number}"
        return f"{self.sources[part]}: row {number}"
