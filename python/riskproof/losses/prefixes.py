"""Losses of candidates that were each scored on some first few of the same examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from riskproof.common.shards import Local
from riskproof.losses import Losses
from riskproof.losses.chunks import Chunk, ChunkStore, Values, joined, taken
from riskproof.losses.tallies import Tally


def of_prefixes(rows: Mapping[str, Values]) -> Losses:
    """Losses from a row of cells for each candidate. Equally long rows give plain losses."""
    chunks = list(map(Chunk.of, rows.values()))
    sizes = {name: chunk.examples for name, chunk in zip(rows, chunks, strict=True)}
    if len(set(sizes.values())) == 1:
        return _whole(list(rows), Chunk.stack(chunks))
    totals = np.concatenate([chunk.totals for chunk in chunks], axis=1)
    own = _whole(list(rows), Chunk(max(sizes.values()), np.empty(0), totals))
    binary = {name for name, chunk in zip(rows, chunks, strict=True) if chunk.binary}
    return Prefixes(
        own.examples,
        own.errors,
        own.errors_at_least,
        own.fractional,
        sizes=sizes,
        rows=rows,
        binary=binary,
    )


def _whole(names: Sequence[str], chunk: Chunk) -> Losses:
    """The losses of candidates that all have every example of one chunk."""
    positions = {name: k for k, name in enumerate(names)}
    fractional = bool(chunk.totals[2].any())
    stores = Local(ChunkStore([chunk]))
    return Losses.of_totals(chunk.examples, positions, chunk.totals, fractional, stores)


@dataclass(frozen=True)
class Prefixes(Losses):
    """Losses of candidates that each have only the first few examples.

    A total is over the candidate's own examples, and a difference over those that two share.
    """

    rows: Mapping[str, Values] = field(default_factory=dict)
    binary: set[str] = field(default_factory=set)

    @property
    def has_rows(self) -> bool:
        return True

    def binary_candidates(self) -> set[str]:
        return self.binary

    def tally(
        self, versus: str | None = None, names: Sequence[str] = (), width: int | None = None
    ) -> Tally:
        width = width or self._width()
        return Tally.stack(
            [self._shared(name, versus).tally(versus, [name], width) for name in names or self.rows]
        )

    def recounts(
        self, ranges: Mapping[str, Sequence[tuple[int, int]]], versus: str | None = None
    ) -> list[tuple[list[tuple[int, int]], int]]:
        return [
            self._shared(n, versus).recounts({n: each}, versus)[0] for n, each in ranges.items()
        ]

    def unknown_recounts(
        self, ranges: Mapping[str, Sequence[tuple[int, int]]], versus: str | None = None
    ) -> list[list[tuple[int, int, int]]]:
        return [
            self._shared(name, versus).unknown_recounts({name: each}, versus)[0]
            for name, each in ranges.items()
        ]

    def _shared(self, name: str, versus: str | None) -> Losses:
        """The losses of a candidate, and of any `versus`, on the examples that both have."""
        names = [name] if versus is None or versus == name else [name, versus]
        size = self.size(name, versus)
        rows = [taken(self.rows[n], slice(size)) for n in names]
        return _whole(names, Chunk.of(joined(rows, axis=0)))
