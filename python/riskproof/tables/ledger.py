"""Every candidate's loss on every example, kept compactly, and the counts that follow from it.

Arrays are indexed by candidate, then example.
"""

import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof import limits
from riskproof.counts import Counts
from riskproof.tables.units import ONE, Values, as_bounds, to_decimal

MEMORY_BYTES = 2**27
"""Fractional losses beyond this go to a temporary file."""


@dataclass(frozen=True)
class Piece:
    """The losses on some examples."""

    examples: int
    cells: NDArray[Any]
    """For 0-1 losses, bytes of eight examples each. Otherwise billionths, rounded up."""
    totals: NDArray[np.int64]
    """Each candidate's total in billionths: rounded down, and rounded up."""

    @classmethod
    def of(cls, losses: Values) -> "Piece":
        if isinstance(losses, tuple):
            totals = np.stack([bound.sum(axis=1, dtype=np.int64) for bound in losses])
            return cls(losses[1].shape[1], losses[1].astype(np.int32, copy=False), totals)
        bits = _pack(losses)
        return cls(losses.shape[1], bits, np.stack([_ones(bits) * ONE] * 2))

    @classmethod
    def stack(cls, pieces: Sequence["Piece"]) -> "Piece":
        """Join the losses of different candidates on the same examples."""
        if len(pieces) == 1:
            return pieces[0]
        binary = all(piece.binary for piece in pieces)
        return cls(
            pieces[0].examples,
            np.concatenate([piece.cells if binary else piece.units() for piece in pieces]),
            np.concatenate([piece.totals for piece in pieces], axis=1),
        )

    @property
    def binary(self) -> bool:
        return self.cells.dtype == np.uint8

    def units(self) -> NDArray[np.int32]:
        return _unpack(self.cells)[:, : self.examples] if self.binary else self.cells


class Ledger:
    """The losses of a whole input."""

    def __init__(self, candidates: int) -> None:
        self.examples = 0
        self._totals = np.zeros((2, candidates), np.int64)
        self._bits: list[NDArray[np.uint8]] = []
        self._fractions = tempfile.SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        self._fraction_pieces = 0
        weakref.finalize(self, self._fractions.close)

    def add(self, piece: Piece) -> None:
        self.examples = limits.examples(self.examples + piece.examples)
        self._totals += piece.totals
        if piece.binary:
            self._bits.append(piece.cells)
        else:
            np.save(self._fractions, piece.cells)
            self._fraction_pieces += 1

    def counts(self, names: Mapping[str, int]) -> Counts:
        """The counts of some of the candidates, given with their positions."""
        kept = list(names.values())
        lows, highs = self._totals[:, kept].tolist()
        if self._fraction_pieces:
            return Counts(
                self.examples,
                *fractional_totals(names, lows, highs),
                fractional=True,
                moments=lambda name: self._moments(names[name])[kept].tolist(),
            )
        return Counts(
            self.examples,
            {name: total // ONE for name, total in zip(names, highs, strict=True)},
            disagreements=lambda name: self._disagreements(names[name])[kept].tolist(),
        )

    def _disagreements(self, candidate: int) -> NDArray[np.int64]:
        return np.asarray(sum(_ones(bits ^ bits[candidate]) for bits in self._bits))

    def _moments(self, candidate: int) -> NDArray[np.float64]:
        sums = np.zeros((3, self._totals.shape[1]))
        for units in self._all_units():
            step = max(16, 2**17 // len(units))  # what fits the processor's cache
            for start in range(0, units.shape[1], step):
                part = units[:, start : start + step]
                gap = (part[candidate] - part) / ONE
                square = gap * gap
                for total, factors in zip(
                    sums, [(gap, gap), (square, gap), (square, square)], strict=True
                ):
                    total += np.einsum("ij,ij->i", *factors)
        return sums.T

    def _all_units(self) -> Iterator[NDArray[np.int32]]:
        yield from map(_unpack, self._bits)  # padding is a loss of 0 for all, so no gap
        self._fractions.seek(0)
        for _ in range(self._fraction_pieces):
            yield np.load(self._fractions)


def fractional_totals(
    names: Iterable[str], lows: Sequence[int], highs: Sequence[int]
) -> tuple[dict[str, Decimal], dict[str, Decimal]]:
    """`errors` and `errors_at_least`, from totals in billionths."""
    totals = list(zip(names, lows, highs, strict=True))
    return (
        {name: to_decimal(high) for name, _, high in totals},
        {name: to_decimal(low) for name, low, high in totals if low < high},
    )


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


def _unpack(bits: NDArray[np.uint8]) -> NDArray[np.int32]:
    return as_bounds(np.unpackbits(bits, axis=1, bitorder="little").view(bool))[1]


def _ones(bits: NDArray[np.uint8]) -> NDArray[np.int64]:
    narrowest = np.min_scalar_type(8 * bits.shape[1])
    return np.asarray(np.bitwise_count(bits).sum(axis=1, dtype=narrowest), np.int64)
