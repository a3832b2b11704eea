"""Stored losses, with some candidates' multiplied by a factor of at most 1."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

import numpy as np

from riskproof.losses.pieces import Ledger, Piece, as_bounds
from riskproof.shards import Add, Readable

R = TypeVar("R")
MAX_DENOMINATOR = 2**32
"""With a greater one, a factor's product with a cell would not fit an integer of an array."""


@dataclass(frozen=True)
class Scaled:
    """Ledgers that are multiplied each time that they are read, where they are."""

    ledgers: Readable[Ledger]
    factors: Mapping[int, Fraction]
    """By row. Any other row stays as it is."""

    def summaries(self, work: Callable[[Ledger], R], add: Add[R] = None) -> list[R]:
        factors = self.factors  # the ledgers themselves cannot be sent to a worker
        return self.ledgers.summaries(lambda ledger: work(Ledger(_scaled(ledger, factors))), add)


def _scaled(ledger: Ledger, factors: Mapping[int, Fraction]) -> Iterator[Piece]:
    """Each product is rounded outward."""
    for piece in ledger:
        low, high = (ends.copy() for ends in as_bounds(piece.values()))
        for row, factor in factors.items():
            numerator, denominator = factor.as_integer_ratio()
            kind = np.int64 if denominator <= MAX_DENOMINATOR else object
            low[row] = low[row].astype(kind) * numerator // denominator
            high[row] = -(-high[row].astype(kind) * numerator // denominator)
        yield Piece.of((low, high))
