"""The cells of losses as they are stored: in chunks, each of some examples.

Arrays are indexed by candidate, then example. A cell is an interval that holds the loss. It is
*unknown* if it is wider than rounding could make it: a result behind it is missing.
"""

import pickle
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION

MEMORY_BYTES = 2**27
"""Fractional losses beyond this go to a temporary file."""
MAX_SLACK = 255
"""A cell that is more than so many billionths wide is unknown."""
Bounds: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32]]
"""Cells in billionths, rounded down and rounded up."""
Values: TypeAlias = NDArray[np.bool_] | Bounds
"""Cells that are all 0 or 1, or any cells."""


def taken(values: Values, examples: Any) -> Values:
    """The cells of some examples, which are given as a slice, a mask or positions."""
    if isinstance(values, tuple):
        return values[0][:, examples], values[1][:, examples]
    return np.asarray(values[:, examples])


def as_bounds(values: Values) -> Bounds:
    """Any cells in billionths, rounded down and rounded up."""
    if isinstance(values, tuple):
        return values
    units = values * np.int32(BILLION)
    return units, units


def mean_bounds(low: NDArray[Any], high: NDArray[Any], times: NDArray[Any]) -> Bounds:
    """The means of these sums, rounded outward."""
    return (low // times).astype(np.int32), (-(-high // times)).astype(np.int32)


@dataclass(frozen=True)
class Chunk:
    """The losses on some examples."""

    examples: int
    cells: NDArray[Any]
    """For 0-1 losses, bytes of eight examples each. Otherwise billionths, rounded up."""
    totals: NDArray[np.int64]
    """Three rows: the sums rounded down, the sums rounded up, and how many cells are fractions."""
    slack: NDArray[Any] | None = None
    """How much less each cell is when it is rounded down: bytes, unless some cell is unknown."""

    @classmethod
    def of(cls, losses: Values) -> "Chunk":
        """A chunk of these losses. If they are all 0 or 1, they are packed as bits."""
        if isinstance(losses, tuple):
            low, high = losses
            fractions = np.count_nonzero((high > 0) & (low < BILLION), axis=1)
            if not fractions.any():
                return cls.of(high > 0)
            totals = np.stack([*(b.sum(axis=1, dtype=np.int64) for b in losses), fractions])
            widths = high - low
            slack = widths.astype(np.uint8 if widths.max() <= MAX_SLACK else np.int32)
            return cls(high.shape[1], high.astype(np.int32, copy=False), totals, slack)
        return cls.of_bits(losses.shape[1], _pack(losses))

    @classmethod
    def of_bits(cls, examples: int, bits: NDArray[np.uint8]) -> "Chunk":
        """0-1 losses that are already packed. The bits beyond the last example must be 0."""
        return cls(examples, bits, np.outer([BILLION, BILLION, 0], ones(bits)))

    @classmethod
    def stack(cls, chunks: Sequence["Chunk"]) -> "Chunk":
        """Join the losses of different candidates on the same examples."""
        if len(chunks) == 1:
            return chunks[0]
        if len({chunk.binary for chunk in chunks}) > 1:
            return cls.of(joined([chunk.values() for chunk in chunks], axis=0))
        slacks = [chunk.slack for chunk in chunks if chunk.slack is not None]
        return cls(
            chunks[0].examples,
            np.concatenate([chunk.cells for chunk in chunks]),
            np.concatenate([chunk.totals for chunk in chunks], axis=1),
            np.concatenate(slacks) if slacks else None,
        )

    @property
    def binary(self) -> bool:
        """Whether every loss is 0 or 1."""
        return self.slack is None

    @property
    def has_unknown(self) -> bool:
        """Whether some cell is unknown."""
        return self.slack is not None and self.slack.dtype != np.uint8

    def values(self) -> Values:
        """The cells, unpacked."""
        if self.slack is not None:
            return self.cells - self.slack, self.cells
        return np.unpackbits(self.cells, axis=1, count=self.examples, bitorder="little").view(bool)

    def units(self) -> NDArray[np.int32]:
        """The cells in billionths, rounded up."""
        return as_bounds(self.values())[1] if self.binary else self.cells

    @cached_property
    def rounding(self) -> NDArray[Any]:
        """Each candidate's greatest slack, over the cells that are known."""
        if self.slack is None:
            return np.zeros(len(self.cells), np.uint8)
        slack = np.where(self.slack > MAX_SLACK, 0, self.slack) if self.has_unknown else self.slack
        return np.asarray(slack.max(axis=1, initial=0))

    def unknown(self, rows: list[int], anchor: int | None, examples: slice) -> NDArray[np.bool_]:
        """Where these rows are unknown, or the anchor's row less each. A row less itself is 0."""
        assert self.slack is not None
        unknown = self.slack[rows, examples] > MAX_SLACK
        if anchor is not None:
            unknown |= self.slack[anchor, examples] > MAX_SLACK
            unknown[np.equal(rows, anchor)] = False
        return unknown


def joined(parts: Sequence[Values], axis: int) -> Values:
    """Put cells one after another: candidates along axis 0, and examples along axis 1."""
    if not any(isinstance(part, tuple) for part in parts):
        return np.concatenate(parts, axis)
    lows, highs = zip(*map(as_bounds, parts), strict=True)
    return np.concatenate(lows, axis), np.concatenate(highs, axis)


class ChunkStore:
    """The chunks that one process holds, in order."""

    def __init__(self, chunks: Iterable[Chunk] = ()) -> None:
        self._entries: list[Chunk | int] = []
        """A chunk, or where it starts in the file."""
        self._file: IO[bytes] | None = None
        self._bytes = 0
        self._owner: ChunkStore | None = None
        """Keeps the file open, if that is another store's."""
        self.examples = 0
        self.totals: Any = 0
        self.has_unknown = False
        self.extend(chunks)

    @classmethod
    def by_key(cls, chunks: Iterable[tuple[str, Chunk]]) -> dict[str, "ChunkStore"]:
        """A store for each key. They share one allowance of memory, and one file."""
        owner = cls()
        stores = defaultdict[str, ChunkStore](cls)
        for key, chunk in chunks:
            owner.extend([chunk])
            store = stores[key]
            store._owner = owner
            store._file = owner._file
            store._entries.append(owner._entries[-1])
            store.examples += chunk.examples
            store.totals = store.totals + chunk.totals
            store.has_unknown |= chunk.has_unknown
        return dict(stores)

    def extend(self, chunks: Iterable[Chunk]) -> None:
        """Append some chunks."""
        for chunk in chunks:
            self.examples += chunk.examples
            self.totals = self.totals + chunk.totals
            self.has_unknown |= chunk.has_unknown
            self._bytes += 0 if chunk.binary else chunk.cells.nbytes
            if chunk.binary or self._bytes <= MEMORY_BYTES:
                self._entries.append(chunk)
                continue
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._entries.append(self._file.seek(0, 2))
            pickle.dump(chunk, self._file, pickle.HIGHEST_PROTOCOL)

    def __getitem__(self, index: int) -> Chunk:
        entry = self._entries[index]
        if isinstance(entry, Chunk):
            return entry
        assert self._file is not None
        self._file.seek(entry)
        chunk: Chunk = pickle.load(self._file)
        return chunk

    def __iter__(self) -> Iterator[Chunk]:
        return map(self.__getitem__, range(len(self._entries)))

    def __reduce__(self) -> tuple[Any, ...]:
        return ChunkStore, (list(self),)


def _pack(wrong: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Flags as bytes of eight examples each."""
    if wrong.flags.c_contiguous:
        return np.packbits(wrong, axis=1, bitorder="little")
    # `packbits` is slow across the grain, so weigh each run of eight rows instead.
    rows = wrong.T.view(np.uint8)
    packed = np.zeros((-(-len(rows) // 8), rows.shape[1]), np.uint8)
    for bit in range(8):
        eighth = rows[bit::8]
        packed[: len(eighth)] |= eighth * np.uint8(1 << bit)
    return packed.T


def ones(bits: NDArray[np.uint8]) -> NDArray[np.int64]:
    """How many bits are set in each row."""
    narrowest = np.min_scalar_type(8 * bits.shape[1])
    return np.asarray(np.bitwise_count(bits).sum(axis=1, dtype=narrowest), np.int64)
