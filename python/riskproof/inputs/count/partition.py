"""Scored rows that one process holds, and their arrangement by candidate and example."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.inputs.arrays import Array, as_text, from_numpy, repeated, strings
from riskproof.inputs.count.keys import Groups
from riskproof.inputs.repeats import PassRate
from riskproof.losses.chunks import (
    Chunk,
    ChunkStore,
    Values,
    as_bounds,
    joined,
    mean_bounds,
    taken,
)

EXAMPLE, CANDIDATE, GROUP, TOTALS = "\0example", "\0candidate", "\0group", "\0totals"
"""Keys by role. The others go by the names of their columns."""
POSITIVE = -1
"""Stands for a place in the schema, to hold one row of flags: whether each label is positive."""
FIRST_HUMAN = -2
"""The humans' grades for the value in each place stand so many places before this."""
GRID_CELLS = 2**23


class Partition:
    """Scored rows, in order: a whole input, or one worker's share of it."""

    def __init__(self) -> None:
        self.stores = defaultdict[int, ChunkStore](ChunkStore)
        """The losses, by the value's place in the schema."""
        self.numbers = defaultdict[int, list[NDArray[np.float64]]](list)
        """The cells of the values that are kept as floats, likewise."""
        self.last_row = -1
        self._keyed_rows: list[tuple[NDArray[np.int64], dict[str, Array]]] = []
        """The numbers of rows, and their keys. With no keys, neither is kept."""
        self._groups: dict[str, Groups] = {}

    @classmethod
    def of(
        cls,
        rows: NDArray[np.int64],
        keys: dict[str, Array],
        chunks: Mapping[int, Chunk],
        numbers: Mapping[int, NDArray[np.float64]],
    ) -> "Partition":
        """A partition of some rows, with each value's losses and any kept cells, by its place."""
        partition = cls()
        for place, chunk in chunks.items():
            partition.stores[place].extend([chunk])
        for place, cells in numbers.items():
            partition.numbers[place].append(cells)
        partition.last_row = int(rows[-1])
        partition._keyed_rows = [(rows, keys)] if keys else []
        return partition

    @classmethod
    def join(cls, partitions: list["Partition"]) -> "Partition":
        """One partition with the rows of several, in order."""
        whole = cls()
        for partition in sorted(partitions, key=lambda partition: partition.last_row):
            whole.add(partition)
        return whole

    def add(self, later: "Partition") -> None:
        """Append the rows of a later partition."""
        for place, store in later.stores.items():
            self.stores[place].extend(store)
        for place, chunks in later.numbers.items():
            self.numbers[place] += chunks
        self._keyed_rows += later._keyed_rows
        self.last_row = max(self.last_row, later.last_row)

    def split(self, count: int, key: str) -> Iterator[tuple[int, "Partition"]]:
        """Portions such that, in any partition, rows with one value of the key get one number."""
        texts = self[key].texts.to_pylist()
        numbers = np.array([zlib.crc32(text.encode()) % count for text in texts])[self[key].of_row]
        values = {place: self.values(place) for place in self.stores}
        floats = {place: self.floats(place) for place in self.numbers}
        keys = {name: self[name] for name in self._keyed_rows[0][1]}
        for number in np.unique(numbers).tolist():
            rows = np.flatnonzero(numbers == number)
            cells = {
                name: as_text(groups.values.take(from_numpy(groups.of_row[rows])))
                for name, groups in keys.items()
            }
            chunks = {place: Chunk.of(taken(each, rows)) for place, each in values.items()}
            kept = {place: each[:, rows] for place, each in floats.items()}
            yield number, Partition.of(self.rows[rows], cells, chunks, kept)

    def __contains__(self, key: str) -> bool:
        return any(key in keys for _, keys in self._keyed_rows)

    def __getitem__(self, key: str) -> Groups:
        """The rows by a key, which is empty in any file that lacks it."""
        if key not in self:
            return Groups(np.zeros(len(self.rows), np.int8), strings([""]))
        if key not in self._groups:
            chunks = [
                keys[key] if key in keys else repeated("", len(rows))
                for rows, keys in self._keyed_rows
            ]
            self._groups[key] = Groups.of_keys(chunks)
        return self._groups[key]

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """The number of each row in the input."""
        return np.concatenate([rows for rows, _ in self._keyed_rows])

    @cached_property
    def examples(self) -> Groups:
        """The rows, grouped by example. With no id, each row is an example."""
        if EXAMPLE in self:
            return self[EXAMPLE]
        return Groups(np.arange(len(self.rows)), from_numpy(self.rows))

    @cached_property
    def results(self) -> Groups | None:
        """The rows by candidate and example, or None if no two share both."""
        examples = self.examples
        if len(examples) == len(self.rows):
            return None
        if CANDIDATE not in self:
            return examples
        candidates = self[CANDIDATE]
        size = len(examples) * len(candidates)
        if size <= 16 * len(self.rows):
            seen = np.zeros(size, bool)  # far quicker than hashing
            seen[candidates.of_row.astype(np.int64) * len(examples) + examples.of_row] = True
            if np.count_nonzero(seen) == len(self.rows):
                return None
        found = examples.crossed(candidates)
        return found if len(found) < len(self.rows) else None

    @cached_property
    def draws(self) -> Groups:
        """The examples, if a candidate's second row with some id is a new one, and so on."""
        results = self.results
        if results is None:
            return self.examples
        order = results.of_row.argsort(kind="stable")
        times = np.bincount(results.of_row)
        turns = np.empty(len(order), np.int64)
        turns[order] = np.arange(len(order)) - np.repeat(times.cumsum() - times, times)
        return self.examples.crossed(Groups.of_numbers(turns))

    def values(self, place: int) -> Values:
        """The losses of one value, by column and then row."""
        return joined([chunk.values() for chunk in self.stores[place]], axis=1)

    def floats(self, place: int) -> NDArray[np.float64]:
        """The cells that are kept of one value, by column and then row."""
        return np.concatenate(self.numbers[place], axis=1)

    def positive(self, draws: bool) -> NDArray[np.bool_]:
        """Whether each example's label is the positive class."""
        flags: NDArray[np.bool_] = np.asarray(self.values(POSITIVE))[0]
        return flags[(self.draws if draws else self.examples).first] if EXAMPLE in self else flags

    def owners(self, candidates: Sequence[str]) -> NDArray[np.int32]:
        """Each row's place among the candidates of a long table, or -1 if it is left out."""
        numbers = {name: number for number, name in enumerate(candidates)}
        known = [numbers.get(name, -1) for name in self[CANDIDATE].texts.to_pylist()]
        return np.array(known, np.int32).take(self[CANDIDATE].of_row)

    def arranged(
        self,
        place: int,
        candidates: Sequence[str],
        draws: bool,
        unknown: bool,
        rate: PassRate | None = None,
    ) -> ChunkStore:
        """One loss for each candidate and example, in order. What has no row is a loss of 1 or, if
        missing results are `unknown`, any loss. Repeats give their mean, or a pass `rate`."""
        repeats = None if draws or EXAMPLE not in self else self.results
        if CANDIDATE not in self and repeats is None:
            return self.stores[place]
        values = self.values(place)
        if repeats is not None:
            values = _of_repeats(values, repeats, rate)
        if CANDIDATE not in self:
            return ChunkStore([Chunk.of(values)])
        examples = self.draws if draws else self.examples
        rows = repeats.first if repeats else ...
        candidate = self.owners(candidates)[rows]
        example = examples.of_row[rows]
        shape = len(candidates), len(examples)
        return ChunkStore(
            _grids(as_bounds(values) if unknown else values, candidate, example, shape, unknown)
        )


def _of_repeats(values: Values, repeats: Groups, rate: PassRate | None) -> Values:
    """One loss for each group of repeats: their mean, or their estimate of `rate`."""
    times = np.bincount(repeats.of_row)
    ordered = as_bounds(taken(values, repeats.of_row.argsort(kind="stable")))
    low, high = (np.add.reduceat(b, times.cumsum() - times, 1, np.int64) for b in ordered)
    if rate is None:
        return mean_bounds(low, high, times)
    least = _failure_rates(rate, low, times, math.floor)
    most = _failure_rates(rate, high, times, math.ceil)
    return least, most


def _failure_rates(
    rate: PassRate, sums: NDArray[Any], times: NDArray[Any], rounded: Callable[[Fraction], int]
) -> NDArray[np.int32]:
    """One less the pass rate, in billionths, from the sums of so many 0-1 losses. It rises with the
    sum. Too few repeats, which only a candidate that is left out can have, give 1."""
    base = int(times.max()) + 1
    keys, places = np.unique(times * base + sums // BILLION, return_inverse=True)
    losses = np.full(len(keys), BILLION, np.int32)
    for k, key in enumerate(keys.tolist()):
        repeats, failures = divmod(key, base)
        if repeats >= rate.attempts:
            losses[k] = rounded(BILLION * (1 - rate.estimate(repeats, repeats - failures)))
    return losses[places].reshape(sums.shape)


def _grids(
    values: Values,
    candidate: NDArray[Any],
    example: NDArray[Any],
    shape: tuple[int, int],
    unknown: bool,
) -> Iterator[Chunk]:
    """Lay one row of values out by candidate and example. The candidate -1 is left out."""
    step = max(1, GRID_CELLS // shape[0])
    for start in range(0, shape[1], step):
        width = min(step, shape[1] - start)
        inside = (candidate >= 0) & (example >= start) & (example < start + width)
        rows = slice(None) if inside.all() else np.flatnonzero(inside)
        places = candidate[rows].astype(np.int64) * width + (example[rows] - start)
        fill = partial(_grid, places, rows, (shape[0], width))
        if isinstance(values, tuple):
            yield Chunk.of((fill(values[0], 0 if unknown else BILLION), fill(values[1], BILLION)))
        else:
            yield Chunk.of(fill(values, True))


def _grid(places: Any, rows: Any, shape: tuple[int, int], cells: Any, absent: int) -> NDArray[Any]:
    """The cells of some rows at their places in a grid, and `absent` elsewhere."""
    grid = np.full(shape[0] * shape[1], absent, cells.dtype)
    grid[places] = cells[0, rows]
    return grid.reshape(shape)
