"""Every candidate's loss on every example, kept compactly, and the counts that follow from it.

Arrays are indexed by candidate, then example.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.counts import Counts
from riskproof.tables.units import ONE, to_decimal


@dataclass(frozen=True)
class Mistakes:
    """The 0-1 losses on some examples, at a bit each."""

    examples: int
    words: NDArray[np.uint64]

    @classmethod
    def of(cls, wrong: NDArray[np.bool_]) -> "Mistakes":
        candidates, examples = wrong.shape
        packed = np.zeros((candidates, -(-examples // 64) * 8), np.uint8)
        packed[:, : -(-examples // 8)] = np.packbits(wrong, axis=1)
        return cls(examples, packed.view(np.uint64))

    def errors(self) -> NDArray[np.int64]:
        return _ones(self.words)

    def disagreements(self, candidate: int) -> NDArray[np.int64]:
        return _ones(self.words ^ self.words[candidate])

    def totals(self) -> NDArray[np.int64]:
        return np.stack([self.errors() * ONE] * 2)

    def losses(self) -> NDArray[np.float64]:
        return np.unpackbits(self.words.view(np.uint8), axis=1).astype(np.float64)


@dataclass(frozen=True)
class Fractions:
    """The losses in [0, 1] on some examples."""

    examples: int
    high: NDArray[np.int32]
    """In billionths, rounded up."""
    sums: NDArray[np.int64]

    @classmethod
    def of(cls, low: NDArray[Any], high: NDArray[Any]) -> "Fractions":
        sums = np.stack([bound.sum(axis=1, dtype=np.int64) for bound in (low, high)])
        return cls(high.shape[1], high.astype(np.int32, copy=False), sums)

    def totals(self) -> NDArray[np.int64]:
        """Each candidate's total in billionths, rounded down and rounded up."""
        return self.sums

    def losses(self) -> NDArray[np.float64]:
        return self.high / ONE


class Ledger:
    """The losses of a whole input, in pieces."""

    def __init__(self) -> None:
        self._pieces: list[Mistakes | Fractions] = []

    def add(self, piece: Mistakes | Fractions) -> None:
        self._pieces.append(piece)

    def counts(self, names: Sequence[str]) -> Counts:
        """There must be at least one piece."""
        examples = sum(piece.examples for piece in self._pieces)
        bits = [piece for piece in self._pieces if isinstance(piece, Mistakes)]
        if len(bits) == len(self._pieces):
            return Counts(
                examples,
                dict(zip(names, _add_up(piece.errors() for piece in bits), strict=True)),
                disagreements=lambda name: _add_up(
                    piece.disagreements(names.index(name)) for piece in bits
                ),
            )
        lows, highs = _add_up(piece.totals() for piece in self._pieces)
        return Counts(
            examples,
            {name: to_decimal(high) for name, high in zip(names, highs, strict=True)},
            {
                n: to_decimal(low)
                for n, low, high in zip(names, lows, highs, strict=True)
                if low < high
            },
            fractional=True,
            moments=lambda name: _add_up(
                _moments(piece.losses(), names.index(name)) for piece in self._pieces
            ),
        )


def _moments(losses: NDArray[np.float64], candidate: int) -> NDArray[np.float64]:
    gap = losses[candidate] - losses
    square = gap * gap
    return np.stack([square.sum(axis=1), np.vecdot(square, gap), np.vecdot(square, square)], axis=1)


def _ones(words: NDArray[np.uint64]) -> NDArray[np.int64]:
    ones: NDArray[np.int64] = np.bitwise_count(words).sum(axis=1, dtype=np.int64)
    return ones


def _add_up(arrays: Any) -> Any:
    return np.asarray(sum(arrays)).tolist()
