"""The one form that every input becomes: each candidate's loss on each example.

Arrays are indexed by candidate, then example. A cell is an interval that holds the loss. It is
*unknown* if it is wider than rounding could make it: a result behind it is missing.
"""

import math
import pickle
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from decimal import Context
from functools import partial, reduce
from itertools import islice
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.limits import BILLION, LossSum
from riskproof.shards import Local, Readable
from riskproof.unknown import Intervals, UnknownTally, recounted

MEMORY_BYTES = 2**27
"""Fractional losses beyond this go to a temporary file."""
MOMENT_ERROR = 1e-8
"""`Losses.moments` may be off by this much for each example."""
TALLY_CELLS = 4_000_000
"""The most cells per unit of loss that a tally has, over all candidates."""
GRIDS = sorted(2**twos * 5**fives for twos in range(10) for fives in range(10))
"""The divisors of `BILLION`."""
MAX_SLACK = 255
"""A cell that is more than so many billionths wide is unknown."""

Bounds: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32]]
"""Cells in billionths, rounded down and rounded up."""
Values: TypeAlias = NDArray[np.bool_] | Bounds
"""Cells that are all 0 or 1, or any cells."""

_CONTEXT = Context(prec=40)  # not the caller's, which may be too coarse


def taken(values: Values, examples: Any) -> Values:
    """The cells of some examples, which are given as a slice, a mask or positions."""
    if isinstance(values, tuple):
        return values[0][:, examples], values[1][:, examples]
    return np.asarray(values[:, examples])


def as_bounds(values: Values) -> Bounds:
    if isinstance(values, tuple):
        return values
    units = values * np.int32(BILLION)
    return units, units


@dataclass(frozen=True)
class Piece:
    """The losses on some examples."""

    examples: int
    cells: NDArray[Any]
    """For 0-1 losses, bytes of eight examples each. Otherwise billionths, rounded up."""
    totals: NDArray[np.int64]
    """Three rows: the sums rounded down, the sums rounded up, and how many cells are fractions."""
    slack: NDArray[Any] | None = None
    """How much less each cell is when it is rounded down: bytes, unless some cell is unknown."""

    @classmethod
    def of(cls, losses: Values) -> "Piece":
        if isinstance(losses, tuple):
            low, high = losses
            fractions = np.count_nonzero((high > 0) & (low < BILLION), axis=1)
            if not fractions.any():
                return cls.of(high > 0)
            totals = np.stack([*(b.sum(axis=1, dtype=np.int64) for b in losses), fractions])
            widths = high - low
            slack = widths.astype(np.uint8 if widths.max() <= MAX_SLACK else np.int32)
            return cls(high.shape[1], high.astype(np.int32, copy=False), totals, slack)
        bits = _pack(losses)
        return cls(losses.shape[1], bits, np.outer([BILLION, BILLION, 0], _ones(bits)))

    @classmethod
    def stack(cls, pieces: Sequence["Piece"]) -> "Piece":
        """Join the losses of different candidates on the same examples."""
        if len(pieces) == 1:
            return pieces[0]
        if len({piece.binary for piece in pieces}) > 1:
            return cls.of(joined([piece.values() for piece in pieces], axis=0))
        slacks = [piece.slack for piece in pieces if piece.slack is not None]
        return cls(
            pieces[0].examples,
            np.concatenate([piece.cells for piece in pieces]),
            np.concatenate([piece.totals for piece in pieces], axis=1),
            np.concatenate(slacks) if slacks else None,
        )

    @property
    def binary(self) -> bool:
        return self.slack is None

    @property
    def has_unknown(self) -> bool:
        return self.slack is not None and self.slack.dtype != np.uint8

    def values(self) -> Values:
        if self.slack is not None:
            return self.cells - self.slack, self.cells
        return np.unpackbits(self.cells, axis=1, count=self.examples, bitorder="little").view(bool)

    def units(self) -> NDArray[np.int32]:
        """The cells in billionths, rounded up."""
        return as_bounds(self.values())[1] if self.binary else self.cells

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


class Ledger:
    """The pieces that one process holds, in order."""

    def __init__(self, pieces: Iterable[Piece] = (), last: tuple[int, str] = (0, "")) -> None:
        self._entries: list[Piece | int] = []
        """A piece, or where it starts in the file."""
        self._file: IO[bytes] | None = None
        self._bytes = 0
        self._owner: Ledger | None = None
        """Keeps the file open, if that is another ledger's."""
        self.examples = 0
        self.totals: Any = 0
        self.has_unknown = False
        self.last = last
        """The row and the id of the last example, for messages."""
        self.extend(pieces)

    @classmethod
    def by_key(cls, pieces: Iterable[tuple[str, Piece]]) -> dict[str, "Ledger"]:
        """A ledger for each key. They share one allowance of memory, and one file."""
        owner, ledgers = cls(), defaultdict[str, Ledger](cls)
        for key, piece in pieces:
            owner.extend([piece])
            ledger = ledgers[key]
            ledger._owner, ledger._file = owner, owner._file
            ledger._entries.append(owner._entries[-1])
            ledger.examples += piece.examples
            ledger.totals = ledger.totals + piece.totals
            ledger.has_unknown |= piece.has_unknown
        return dict(ledgers)

    def extend(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            self.examples += piece.examples
            self.totals = self.totals + piece.totals
            self.has_unknown |= piece.has_unknown
            self._bytes += 0 if piece.binary else piece.cells.nbytes
            if piece.binary or self._bytes <= MEMORY_BYTES:
                self._entries.append(piece)
                continue
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._entries.append(self._file.seek(0, 2))
            pickle.dump(piece, self._file, pickle.HIGHEST_PROTOCOL)

    def __getitem__(self, index: int) -> Piece:
        if isinstance(entry := self._entries[index], Piece):
            return entry
        assert self._file is not None
        self._file.seek(entry)
        piece: Piece = pickle.load(self._file)
        return piece

    def __iter__(self) -> Iterator[Piece]:
        return map(self.__getitem__, range(len(self._entries)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Ledger, (list(self), self.last)


class Tally:
    """For each candidate, the count and sum of the values in each cell of a grid, in billionths.

    Cell j starts at `bottom + j * width`. The values are cells rounded up, or their differences.
    Those that are unknown are kept apart.
    """

    _SUM_BITS = 47
    _CAPACITY = 2**16 - 1
    """One scatter adds to a count and a sum, packed in an integer that holds this many values."""

    def __init__(self, candidates: int, width: int, difference: bool) -> None:
        self.width, self.bottom = width, -BILLION * difference
        self.counts = np.zeros((candidates, (BILLION - self.bottom) // width + 1), np.int64)
        self.sums = np.zeros_like(self.counts)
        self.slack = np.zeros(candidates, np.uint8)
        """The most by which a true value differs from the one that was counted."""
        self.unknown = UnknownTally()

    def add(self, blocks: Iterable[NDArray[np.int32]]) -> None:
        """Count blocks of values, each of fewer than 2¹⁶ examples."""
        packed, held = np.zeros_like(self.counts), 0
        starts = np.arange(0, packed.size, packed.shape[1])[:, None] - self.bottom // self.width
        for block in blocks:
            if (held := held + block.shape[1]) > self._CAPACITY:
                self._unpack(packed)
                held = block.shape[1]
            cells, values = (block // self.width).astype(np.intp), block.astype(np.int64)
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
        total = copy(self)
        total.counts, total.sums = self.counts + other.counts, self.sums + other.sums
        total.slack = np.maximum(self.slack, other.slack)
        total.unknown = self.unknown.plus(other.unknown)
        return total

    def _unpack(self, packed: NDArray[np.int64]) -> None:
        counts = packed >> self._SUM_BITS
        self.counts += counts
        counts *= self.bottom - 2**self._SUM_BITS
        packed += counts
        self.sums += packed
        packed[:] = 0


@dataclass(frozen=True)
class Losses:
    """Each candidate's total loss and, if the input has rows, its loss on each example."""

    examples: int
    errors: Mapping[str, LossSum]
    """In the input's order. Where a total is not known exactly, an upper bound on it."""
    errors_at_least: Mapping[str, LossSum] = field(default_factory=dict)
    """A lower bound on each total that is not known exactly."""
    fractional: bool = False
    """Whether a loss can lie strictly between 0 and 1. If not, the totals are integers."""
    ledgers: Readable[Ledger] | None = None
    """They leave out the padding: any examples for which no candidate has a result."""
    positions: Mapping[str, int] = field(default_factory=dict)
    """Where each candidate stands in the pieces."""
    left_out: Sequence[str] = ()
    """The other candidates that the input has."""
    notes: tuple[str, ...] = ()
    """What a reader should know about how the input was read."""
    sampling: str = "independent"
    """The name of the sampling that `layers` were counted for."""
    layers: Mapping[str, "Losses"] = field(default_factory=dict)
    """The examples again, with the same candidates. Groups go by name, in sorted order. Clusters of
    much the same size go by the largest, ascending, and each row has its cluster's mean loss."""
    clusters: int | None = None
    """How many there are, if the examples come in clusters."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    """How many of the first examples each candidate has, if they do not all have them all."""
    padding_unknown: bool = False
    """Whether the losses on the padding are unknown. If not, they are 1."""

    @classmethod
    def of_totals(
        cls,
        examples: int,
        positions: Mapping[str, int],
        totals: NDArray[np.int64],
        fractional: bool,
        ledgers: Readable[Ledger],
    ) -> "Losses":
        """`totals` are those of a `Piece`."""
        lows, highs = totals[:2, list(positions.values())].tolist()
        fractional = fractional or lows != highs  # an unknown loss may be a fraction
        errors: dict[str, LossSum] = {}
        at_least: dict[str, LossSum] = {}
        for name, low, high in zip(positions, lows, highs, strict=True):
            errors[name] = _CONTEXT.divide(high, BILLION) if fractional else high // BILLION
            if low < high:
                at_least[name] = _CONTEXT.divide(low, BILLION)
        return cls(examples, errors, at_least, fractional, ledgers, positions)

    @classmethod
    def of_mistakes(cls, names: Sequence[str], wrong: NDArray[np.bool_]) -> "Losses":
        piece, positions = Piece.of(wrong), {name: k for k, name in enumerate(names)}
        return cls.of_totals(piece.examples, positions, piece.totals, False, Local(Ledger([piece])))

    @property
    def candidates(self) -> int:
        """How many the input has, with those that were left out."""
        return len(self.errors) + len(self.left_out)

    @property
    def has_rows(self) -> bool:
        """Whether candidates can be compared example by example."""
        return self.ledgers is not None

    def size(self, name: str, versus: str | None = None) -> int:
        """How many examples a candidate has, or shares with another."""
        return min(self.sizes.get(n, self.examples) for n in (name, versus) if n is not None)

    def disagreements(self, versus: str, names: Sequence[str] = ()) -> Sequence[int]:
        """For 0-1 losses: on how many examples each named candidate differs from `versus`."""
        return self._sum(_disagreements, versus, names)

    def moments(self, name: str) -> Sequence[Sequence[float]]:
        """Each candidate's sums of D², D³ and D⁴, where D is the named one's loss less its own."""
        return self._sum(_moments, name)

    def binary_candidates(self) -> set[str]:
        """Those whose every loss is known to be exactly 0 or 1."""
        if not self.fractional or self.ledgers is None:
            return set() if self.fractional else set(self.errors)
        fractions = np.asarray(sum(self.ledgers.summaries(lambda ledger: ledger.totals)))[2]
        whole = {name for name, position in self.positions.items() if not fractions[position]}
        return whole - set(self.errors_at_least)  # the pieces do not show unknown padding

    def tally(
        self, versus: str | None = None, names: Sequence[str] = (), width: int | None = None
    ) -> Tally:
        """Each named candidate's loss, or `versus`'s loss less that, on a grid."""
        assert self.ledgers is not None
        rows, anchor, width = self._rows(names), self._anchor(versus), width or self._width()
        parts = self.ledgers.summaries(partial(_tally, rows, anchor, width), Tally.plus)
        tally = reduce(Tally.plus, parts)
        counted = tally.counts[0].sum() + tally.unknown.counts(len(rows))[0]
        padding = self._padding(rows, anchor, int(counted))
        tally.add_copies(padding.value, padding.counts)
        tally.unknown = tally.unknown.plus(UnknownTally.of(padding.unknown))
        return tally

    def recounts(
        self, ranges: Mapping[str, Sequence[tuple[int, int]]], versus: str | None = None
    ) -> list[tuple[list[tuple[int, int]], int]]:
        """For each candidate named, the count and sum of `tally`'s known values in each of its
        closed ranges, and their slack."""
        assert self.ledgers is not None
        rows, anchor = self._rows(list(ranges)), self._anchor(versus)
        listed = [(k, *ends) for k, each in enumerate(ranges.values()) for ends in each]
        edges = np.array(listed, np.int64).reshape(-1, 3).T
        parts = self.ledgers.summaries(partial(_recount, rows, anchor, edges))
        found, examples = sum(part[0] for part in parts), sum(part[1] for part in parts)
        value, counts, _ = self._padding(rows, anchor, examples)
        padding = counts[edges[0]] * ((edges[1] <= value) & (value <= edges[2]))
        pairs = zip(*(found + np.outer([1, value], padding)).tolist(), strict=True)
        slacks = np.max([part[2] for part in parts], axis=0).tolist()
        return [
            (list(islice(pairs, len(each))), slack)
            for each, slack in zip(ranges.values(), slacks, strict=True)
        ]

    def unknown_recounts(
        self, ranges: Mapping[str, Sequence[tuple[int, int]]], versus: str | None = None
    ) -> list[list[tuple[int, int, int]]]:
        """For each candidate named, the count, least sum and greatest sum of `tally`'s unknown
        values in each of its ranges. A value counts in the first that holds its whole interval."""
        assert self.ledgers is not None
        rows, anchor, ends = self._rows(list(ranges)), self._anchor(versus), list(ranges.values())
        parts = self.ledgers.summaries(partial(_recount_unknown, rows, anchor, ends))
        found, examples = (sum(part[k] for part in parts) for k in (0, 1))
        found += recounted(self._padding(rows, anchor, examples).unknown, ends)
        return [
            list(map(tuple, sums[: len(own)].tolist()))
            for sums, own in zip(found, ends, strict=True)
        ]

    def _padding(self, rows: list[int], anchor: int | None, counted: int) -> "_Padding":
        """What the examples beyond the `counted` ones of the ledgers add to these statistics."""
        value, examples = BILLION if anchor is None else 0, self.examples - counted
        counts = np.full(len(rows), examples)
        if not (self.padding_unknown and examples):
            return _Padding(value, counts, [])
        others = np.flatnonzero([row != anchor for row in rows])
        counts[others] = 0
        lows = np.full(len(others), 0 if anchor is None else -BILLION)
        highs = np.full(len(others), BILLION)
        return _Padding(value, counts, [Intervals(others, lows, highs, examples)])

    def _width(self) -> int:
        """About 2√m cells a unit: the variance within one then adds less than 1/m to a bound."""
        wanted = min(2 * math.sqrt(self.examples), TALLY_CELLS / len(self.errors))
        return BILLION // int(max(cells for cells in GRIDS if cells <= max(wanted, 200)))

    def _rows(self, names: Sequence[str]) -> list[int]:
        """Of the named candidates, or else of all."""
        return [self.positions[name] for name in names or self.positions]

    def _anchor(self, versus: str | None) -> int | None:
        return None if versus is None else self.positions[versus]

    def _sum(
        self,
        statistic: Callable[[list[int], int, Piece], NDArray[Any]],
        versus: str,
        names: Sequence[str] = (),
    ) -> list[Any]:
        assert self.ledgers is not None
        of_piece = partial(statistic, self._rows(names), self.positions[versus])
        sums = self.ledgers.summaries(lambda ledger: sum(map(of_piece, ledger)))
        return list(np.asarray(sum(sums)).tolist())


class _Padding(NamedTuple):
    """The values of some statistics on the examples that have no row."""

    value: int
    counts: NDArray[np.int64]
    """How many times each statistic is known to have that value."""
    unknown: list[Intervals]


def _disagreements(rows: list[int], anchor: int, piece: Piece) -> NDArray[Any]:
    if piece.binary:
        return _ones(piece.cells[rows] ^ piece.cells[anchor])
    return np.asarray(np.count_nonzero(piece.cells[rows] != piece.cells[anchor], axis=1))


def _moments(rows: list[int], anchor: int, piece: Piece) -> NDArray[np.float64]:
    units = piece.units()
    sums = np.zeros((3, len(units)))
    step = max(16, 2**17 // len(units))  # what fits the processor's cache
    for start in range(0, piece.examples, step):
        part = units[:, start : start + step]
        gap = (part[anchor] - part) / BILLION
        square = gap * gap
        for total, factors in zip(sums, [(gap, gap), (square, gap), (square, square)], strict=True):
            total += np.einsum("ij,ij->i", *factors)
    return sums.T[rows]


def _blocks(
    ledger: Ledger,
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
    for piece in ledger:
        if not piece.binary:
            most = piece.rounding()[chosen]
            slack[:] = np.maximum(slack, most if anchor is None else most[:-1].clip(min=most[-1]))
        for start in range(0, piece.examples, step):
            if piece.binary:
                bits = piece.cells[chosen, start // 8 : (start + step) // 8]
                count = min(step, piece.examples - start)
                flags = np.unpackbits(bits, axis=1, count=count, bitorder="little")
                block = flags * np.int32(BILLION)
            else:
                block = piece.cells[chosen, start : start + step]
            values = block if anchor is None else block[-1] - block[:-1]
            if piece.has_unknown:
                values[piece.unknown(rows, anchor, slice(start, start + step))] = blank
            yield values


def _unknown_blocks(ledger: Ledger, rows: list[int], anchor: int | None) -> Iterator[Intervals]:
    """The values that `_blocks` leaves blank."""
    if not ledger.has_unknown:
        return
    step = max(2**20 // len(rows), 1)
    for piece in ledger:
        if not piece.has_unknown:
            continue
        low, high = as_bounds(piece.values())
        for start in range(0, piece.examples, step):
            places, examples = np.nonzero(piece.unknown(rows, anchor, slice(start, start + step)))
            examples += start
            cells = np.take(rows, places), examples
            lows, highs = low[cells], high[cells]
            if anchor is not None:
                lows, highs = low[anchor, examples] - highs, high[anchor, examples] - lows
            yield Intervals(places, lows.astype(np.int64), highs.astype(np.int64))


def _tally(rows: list[int], anchor: int | None, width: int, ledger: Ledger) -> Tally:
    tally = Tally(len(rows), width, anchor is not None)
    tally.add(_blocks(ledger, rows, anchor, 2**15, tally.slack, blank=0))
    tally.unknown = UnknownTally.of(_unknown_blocks(ledger, rows, anchor))
    tally.add_copies(0, -tally.unknown.counts(len(rows)))  # take the blanks out again
    return tally


def _recount(
    rows: list[int], anchor: int | None, edges: NDArray[np.int64], ledger: Ledger
) -> tuple[Any, Any, NDArray[np.uint8]]:
    """The counts and sums in the ranges (row, low, high), the number of examples, and the slack."""
    found, examples = np.zeros((2, edges.shape[1]), np.int64), 0
    slack = np.zeros(len(rows), np.uint8)
    # With the row in the high bits, a block of sorted rows is one sorted list.
    keys = (edges[0] << 32) + edges[1:] + [[0], [1]]
    size, in_no_range = max(2**17, 16 * keys.size), -BILLION - 1
    for block in _blocks(ledger, rows, anchor, size, slack, blank=in_no_range):
        ordered = np.sort(np.ascontiguousarray(block), axis=1).astype(np.int64)
        sums = np.append(0, np.cumsum(ordered))
        ordered += np.arange(len(rows))[:, None] << 32
        starts, ends = np.searchsorted(ordered.ravel(), keys)
        found += [ends - starts, sums[ends] - sums[starts]]
        examples += block.shape[1]
    return found, examples, slack


def _recount_unknown(
    rows: list[int], anchor: int | None, ends: list[Sequence[tuple[int, int]]], ledger: Ledger
) -> tuple[Any, Any]:
    """The counts and sums of the unknown values in each row's bins, and the number of examples."""
    return recounted(_unknown_blocks(ledger, rows, anchor), ends), ledger.examples


def _pack(wrong: NDArray[np.bool_]) -> NDArray[np.uint8]:
    if wrong.flags.c_contiguous:
        return np.packbits(wrong, axis=1, bitorder="little")
    # `packbits` is slow across the grain, so weigh each run of eight rows instead.
    rows = wrong.T.view(np.uint8)
    packed = np.zeros((-(-len(rows) // 8), rows.shape[1]), np.uint8)
    for bit in range(8):
        eighth = rows[bit::8]
        packed[: len(eighth)] |= eighth * np.uint8(1 << bit)
    return packed.T


def _ones(bits: NDArray[np.uint8]) -> NDArray[np.int64]:
    narrowest = np.min_scalar_type(8 * bits.shape[1])
    return np.asarray(np.bitwise_count(bits).sum(axis=1, dtype=narrowest), np.int64)
