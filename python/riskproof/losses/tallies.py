"""The passes over stored losses that count them, or their differences from one candidate's."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.losses.chunks import Chunk, ChunkStore, as_bounds, ones
from riskproof.losses.unknown import Intervals, UnknownTally, recounted


class Tally:
    """For each candidate, the count and sum of the values in each cell of a grid, in billionths.

    Cell j starts at `bottom + j * width`. The values are cells rounded up, or their differences.
    Those that are unknown are kept apart.
    """

    _SUM_BITS = 47
    _CAPACITY = 2**16 - 1
    """One scatter adds to a count and a sum, packed in an integer that holds this many values."""

    def __init__(self, candidates: int, width: int, difference: bool) -> None:
        self.width = width
        self.bottom = -BILLION if difference else 0
        self.counts = np.zeros((candidates, (BILLION - self.bottom) // width + 1), np.int64)
        self.sums = np.zeros_like(self.counts)
        self.slack = np.zeros(candidates, np.uint8)
        """The most by which a true value differs from the one that was counted."""
        self.unknown = UnknownTally()

    def add(self, tiles: Iterable[NDArray[np.int32]]) -> None:
        """Count tiles of values, each of fewer than 2¹⁶ examples."""
        packed = np.zeros_like(self.counts)
        held = 0
        starts = np.arange(0, packed.size, packed.shape[1])[:, None] - self.bottom // self.width
        for tile in tiles:
            held = held + tile.shape[1]
            if held > self._CAPACITY:
                self._unpack(packed)
                held = tile.shape[1]
            cells = (tile // self.width).astype(np.intp)
            values = tile.astype(np.int64)
            cells += starts
            values += 2**self._SUM_BITS - self.bottom
            np.add.at(packed.reshape(-1), cells.ravel("K"), values.ravel("K"))
        self._unpack(packed)

    def add_copies(self, value: int, counts: NDArray[np.int64]) -> None:
        """Count one value so many more times for each candidate."""
        self.counts[:, (value - self.bottom) // self.width] += counts
        self.sums[:, (value - self.bottom) // self.width] += counts * value

    @staticmethod
    def stack(tallies: Sequence["Tally"]) -> "Tally":
        """The rows of several on one grid, one after another."""
        whole = copy(tallies[0])
        whole.counts = np.concatenate([tally.counts for tally in tallies])
        whole.sums = np.concatenate([tally.sums for tally in tallies])
        whole.slack = np.concatenate([tally.slack for tally in tallies])
        sizes = [len(tally.counts) for tally in tallies]
        whole.unknown = UnknownTally.stack([tally.unknown for tally in tallies], sizes)
        return whole

    def plus(self, other: "Tally") -> "Tally":
        """The tally of the values of both."""
        total = copy(self)
        total.counts = self.counts + other.counts
        total.sums = self.sums + other.sums
        total.slack = np.maximum(self.slack, other.slack)
        total.unknown = self.unknown.plus(other.unknown)
        return total

    def _unpack(self, packed: NDArray[np.int64]) -> None:
        """Move the counts and sums out of `packed`, which is left at zero."""
        counts = packed >> self._SUM_BITS
        self.counts += counts
        counts *= self.bottom - 2**self._SUM_BITS
        packed += counts
        self.sums += packed
        packed[:] = 0


def chunk_disagreements(rows: list[int], anchor: int, chunk: Chunk) -> NDArray[Any]:
    """On how many examples each of these rows differs from the anchor's."""
    if chunk.binary:
        return ones(chunk.cells[rows] ^ chunk.cells[anchor])
    return np.asarray(np.count_nonzero(chunk.cells[rows] != chunk.cells[anchor], axis=1))


def chunk_moments(rows: list[int], anchor: int, chunk: Chunk) -> NDArray[np.float64]:
    """Each row's sums of D², D³ and D⁴, where D is the anchor's loss less its own."""
    units = chunk.units()
    sums = np.zeros((3, len(units)))
    step = max(16, 2**17 // len(units))  # what fits the processor's cache
    for start in range(0, chunk.examples, step):
        part = units[:, start : start + step]
        gap = (part[anchor] - part) / BILLION
        square = gap * gap
        for total, factors in zip(sums, [(gap, gap), (square, gap), (square, square)], strict=True):
            total += np.einsum("ij,ij->i", *factors)
    return sums.T[rows]


def _tiles(
    store: ChunkStore,
    rows: list[int],
    anchor: int | None,
    size: int,
    slack: NDArray[np.uint8],
    blank: int,
) -> Iterator[NDArray[np.int32]]:
    """These rows in billionths, or the anchor's row less each, about `size` cells at a time.

    `slack` is raised to cover them. Both losses of a difference are rounded up, so the greater of
    their slacks does. `blank` stands in for each value that is unknown.
    """
    step = min(max(size // len(rows) // 8, 2), 2**12) * 8
    chosen = np.array(rows if anchor is None else [*rows, anchor])
    for chunk in store:
        if not chunk.binary:
            most = chunk.rounding[chosen]
            slack[:] = np.maximum(slack, most if anchor is None else most[:-1].clip(min=most[-1]))
        for start in range(0, chunk.examples, step):
            if chunk.binary:
                bits = chunk.cells[chosen, start // 8 : (start + step) // 8]
                count = min(step, chunk.examples - start)
                flags = np.unpackbits(bits, axis=1, count=count, bitorder="little")
                tile = flags * np.int32(BILLION)
            else:
                tile = chunk.cells[chosen, start : start + step]
            values = tile if anchor is None else tile[-1] - tile[:-1]
            if chunk.has_unknown:
                values[chunk.unknown(rows, anchor, slice(start, start + step))] = blank
            yield values


def _unknown_tiles(store: ChunkStore, rows: list[int], anchor: int | None) -> Iterator[Intervals]:
    """The values that `_tiles` leaves blank."""
    if not store.has_unknown:
        return
    step = max(2**20 // len(rows), 1)
    for chunk in store:
        if not chunk.has_unknown:
            continue
        low, high = as_bounds(chunk.values())
        for start in range(0, chunk.examples, step):
            places, examples = np.nonzero(chunk.unknown(rows, anchor, slice(start, start + step)))
            examples += start
            cells = np.take(rows, places), examples
            lows, highs = low[cells], high[cells]
            if anchor is not None:
                lows, highs = low[anchor, examples] - highs, high[anchor, examples] - lows
            yield Intervals(places, lows.astype(np.int64), highs.astype(np.int64))


def tally_of(rows: list[int], anchor: int | None, width: int, store: ChunkStore) -> Tally:
    """The tally of these rows of a store, or of the anchor's row less each."""
    tally = Tally(len(rows), width, anchor is not None)
    tally.add(_tiles(store, rows, anchor, 2**15, tally.slack, blank=0))
    tally.unknown = UnknownTally.of(_unknown_tiles(store, rows, anchor))
    tally.add_copies(0, -tally.unknown.counts(len(rows)))  # take the blanks out again
    return tally


def count_ranges(
    rows: list[int], anchor: int | None, edges: NDArray[np.int64], store: ChunkStore
) -> tuple[Any, Any, NDArray[np.uint8]]:
    """The counts and sums in the ranges (row, low, high), the number of examples, and the slack."""
    found = np.zeros((2, edges.shape[1]), np.int64)
    examples = 0
    slack = np.zeros(len(rows), np.uint8)
    # With the row in the high bits, a tile of sorted rows is one sorted list.
    keys = (edges[0] << 32) + edges[1:] + [[0], [1]]
    size = max(2**17, 16 * keys.size)
    in_no_range = -BILLION - 1
    for tile in _tiles(store, rows, anchor, size, slack, blank=in_no_range):
        ordered = np.sort(np.ascontiguousarray(tile), axis=1).astype(np.int64)
        sums = np.append(0, np.cumsum(ordered))
        ordered += np.arange(len(rows))[:, None] << 32
        starts, ends = np.searchsorted(ordered.ravel(), keys)
        found += [ends - starts, sums[ends] - sums[starts]]
        examples += tile.shape[1]
    return found, examples, slack


def count_unknown(
    rows: list[int], anchor: int | None, ends: list[Sequence[tuple[int, int]]], store: ChunkStore
) -> tuple[Any, Any]:
    """The counts and sums of the unknown values in each row's bins, and the number of examples."""
    return recounted(_unknown_tiles(store, rows, anchor), ends), store.examples
