"""The one form that every input becomes: each candidate's loss on each example.

Arrays are indexed by candidate, then example.
"""

import pickle
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Context
from functools import partial
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.limits import LOSS_PLACES, Total
from riskproof.shards import Local, Shards

ONE: int = 10**LOSS_PLACES
"""A loss of 1. Fractional losses are whole numbers of billionths, so that their sums are exact."""
MEMORY_BYTES = 2**27
"""Fractional losses beyond this go to a temporary file."""

Bounds: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32]]
"""Cells in billionths, rounded down and rounded up."""
Values: TypeAlias = NDArray[np.bool_] | Bounds
"""Cells that are all 0 or 1, or any cells."""

_CONTEXT = Context(prec=40)  # not the caller's, which may be too coarse


def as_bounds(values: Values) -> Bounds:
    if isinstance(values, tuple):
        return values
    units = values * np.int32(ONE)
    return units, units


@dataclass(frozen=True)
class Piece:
    """The losses on some examples."""

    examples: int
    cells: NDArray[Any]
    """For 0-1 losses, bytes of eight examples each. Otherwise billionths, rounded up."""
    totals: NDArray[np.int64]
    """Three rows: the sums rounded down, the sums rounded up, and how many cells are fractions."""
    slack: NDArray[np.uint8] | None = None
    """How much less each cell is when it is rounded down."""

    @classmethod
    def of(cls, losses: Values) -> "Piece":
        if isinstance(losses, tuple):
            low, high = losses
            fractions = np.count_nonzero((high > 0) & (low < ONE), axis=1)
            if not fractions.any():
                return cls.of(high > 0)
            totals = np.stack([*(b.sum(axis=1, dtype=np.int64) for b in losses), fractions])
            slack = np.subtract(high, low, dtype=np.uint8, casting="unsafe")
            return cls(high.shape[1], high.astype(np.int32, copy=False), totals, slack)
        bits = _pack(losses)
        return cls(losses.shape[1], bits, np.outer([ONE, ONE, 0], _ones(bits)))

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

    def values(self) -> Values:
        if self.slack is not None:
            return self.cells - self.slack, self.cells
        return np.unpackbits(self.cells, axis=1, count=self.examples, bitorder="little").view(bool)

    def units(self) -> NDArray[np.int32]:
        """The cells in billionths, rounded up."""
        return as_bounds(self.values())[1] if self.binary else self.cells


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
        self.totals: Any = 0
        self.last = last
        """The row and the id of the last example, for messages."""
        self.extend(pieces)

    def extend(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            self.totals = self.totals + piece.totals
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


@dataclass(frozen=True)
class Losses:
    """Each candidate's total loss and, if the input has rows, its loss on each example."""

    examples: int
    errors: Mapping[str, Total]
    """In the input's order. Where a total is not known exactly, an upper bound on it."""
    errors_at_least: Mapping[str, Total] = field(default_factory=dict)
    """A lower bound on each total that is not known exactly."""
    fractional: bool = False
    """Whether a loss can lie strictly between 0 and 1. If not, the totals are integers."""
    ledgers: Shards[Ledger] | None = None
    """They leave out any examples on which every candidate has the loss 1 for want of a result."""
    positions: Mapping[str, int] = field(default_factory=dict)
    """Where each candidate stands in the pieces."""
    left_out: Sequence[str] = ()
    """The other candidates that the input has."""
    notes: tuple[str, ...] = ()
    """What a reader should know about how the input was read."""

    @classmethod
    def of_totals(
        cls,
        examples: int,
        positions: Mapping[str, int],
        totals: NDArray[np.int64],
        fractional: bool,
        ledgers: Shards[Ledger],
    ) -> "Losses":
        """`totals` are those of a `Piece`."""
        lows, highs = totals[:2, list(positions.values())].tolist()
        errors: dict[str, Total] = {}
        at_least: dict[str, Total] = {}
        for name, low, high in zip(positions, lows, highs, strict=True):
            errors[name] = _CONTEXT.divide(high, ONE) if fractional else high // ONE
            if low < high:
                at_least[name] = _CONTEXT.divide(low, ONE)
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

    def disagreements(self, name: str) -> Sequence[int]:
        """For 0-1 losses: on how many examples each candidate differs from the named one."""
        return self._sum(partial(_disagreements, self.positions[name]))

    def moments(self, name: str) -> Sequence[Sequence[float]]:
        """Each candidate's sums of D², D³ and D⁴, where D is the named one's loss less its own."""
        return self._sum(partial(_moments, self.positions[name]))

    def _sum(self, statistic: Callable[[Piece], NDArray[Any]]) -> list[Any]:
        assert self.ledgers is not None
        sums = self.ledgers.summaries(lambda ledger: sum(map(statistic, ledger)))
        return list(np.asarray(sum(sums))[list(self.positions.values())].tolist())


def _disagreements(candidate: int, piece: Piece) -> NDArray[Any]:
    if piece.binary:
        return _ones(piece.cells ^ piece.cells[candidate])
    return np.asarray(np.count_nonzero(piece.cells != piece.cells[candidate], axis=1))


def _moments(candidate: int, piece: Piece) -> NDArray[np.float64]:
    units = piece.units()
    sums = np.zeros((3, len(units)))
    step = max(16, 2**17 // len(units))  # what fits the processor's cache
    for start in range(0, piece.examples, step):
        part = units[:, start : start + step]
        gap = (part[candidate] - part) / ONE
        square = gap * gap
        for total, factors in zip(sums, [(gap, gap), (square, gap), (square, square)], strict=True):
            total += np.einsum("ij,ij->i", *factors)
    return sums.T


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
