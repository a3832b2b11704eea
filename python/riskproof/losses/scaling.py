"""Stored losses, with some candidates' multiplied by a factor of at most 1."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

import numpy as np

from riskproof.common.shards import Add, Readable
from riskproof.losses.chunks import Chunk, ChunkStore, as_bounds

R = TypeVar("R")
MAX_DENOMINATOR = 2**32
"""With a greater one, a factor's product with a cell would not fit an integer of an array."""


@dataclass(frozen=True)
class Scaled:
    """Stores that are multiplied each time that they are read, where they are."""

    stores: Readable[ChunkStore]
    factors: Mapping[int, Fraction]
    """By row. Any other row stays as it is."""

    def summaries(self, work: Callable[[ChunkStore], R], add: Add[R] = None) -> list[R]:
        factors = self.factors  # the stores themselves cannot be sent to a worker
        return self.stores.summaries(lambda store: work(ChunkStore(_scaled(store, factors))), add)


def _scaled(store: ChunkStore, factors: Mapping[int, Fraction]) -> Iterator[Chunk]:
    """The chunks of a store, multiplied by these factors and rounded outward."""
    for chunk in store:
        low, high = (ends.copy() for ends in as_bounds(chunk.values()))
        for row, factor in factors.items():
            numerator, denominator = factor.as_integer_ratio()
            kind = np.int64 if denominator <= MAX_DENOMINATOR else object
            low[row] = low[row].astype(kind) * numerator // denominator
            high[row] = -(-high[row].astype(kind) * numerator // denominator)
        yield Chunk.of((low, high))
