"""The one form that every input becomes: each candidate's loss on each example."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context
from fractions import Fraction
from functools import partial, reduce
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskproof.common.shards import Local, Readable
from riskproof.common.validation import BILLION, LossSum
from riskproof.errors import InputError
from riskproof.losses.chunks import Chunk, ChunkStore
from riskproof.losses.joint import Joint, joint_of
from riskproof.losses.reals import Labelled, Reals
from riskproof.losses.scaling import Scaled
from riskproof.losses.tallies import (
    Tally,
    chunk_disagreements,
    chunk_moments,
    count_ranges,
    count_unknown,
    tally_of,
)
from riskproof.losses.unknown import Intervals, UnknownTally, recounted

MOMENT_ERROR = 1e-8
"""`Losses.moments` may be off by this much for each example."""
TALLY_CELLS = 4_000_000
"""The most cells per unit of loss that a tally has, over all candidates."""
FINE_CELLS = 5_000
FINE_EXAMPLES = 1_000
"""A sample of up to so many examples may have `FINE_CELLS` cells per unit for each candidate."""
GRIDS = sorted(2**twos * 5**fives for twos in range(10) for fives in range(10))
"""The divisors of `BILLION`."""
_CONTEXT = Context(prec=40)  # not the caller's, which may be too coarse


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
    stores: Readable[ChunkStore] | None = None
    """They leave out the padding: any examples for which no candidate has a result."""
    positions: Mapping[str, int] = field(default_factory=dict)
    """Where each candidate stands in the chunks."""
    left_out: Sequence[str] = ()
    """The other candidates that the input has."""
    notes: tuple[str, ...] = ()
    """What a reader should know about how the input was read."""
    sampling: str = "independent"
    """The name of the sampling that `strata` were counted for."""
    strata: Mapping[str, "Losses"] = field(default_factory=dict)
    """The examples again, with the same candidates. Groups go by name, in sorted order. Clusters of
    much the same size go by the largest, ascending, and each row has its cluster's mean loss."""
    clusters: int | None = None
    """How many there are, if the examples come in clusters."""
    cluster_means: "Losses | None" = None
    """In place of strata, if the clusters weigh equally: a row for each, with its mean loss."""
    blocks: "Losses | None" = None
    """If the examples were dealt into blocks: a row for each, with its value."""
    dealt_sizes: Mapping[str, int] = field(default_factory=dict)
    """The sizes of the parts that were dealt, unless they are the strata."""
    cluster_size: int | None = None
    """The cap on the clusters' sizes, if one was declared."""
    possible_strata: int = 0
    """The most strata that the sample could have had. A plan may depend on this, as it must not on
    the sizes that were drawn."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    """How many of the first examples each candidate has, if they do not all have them all."""
    padding_unknown: bool = False
    """Whether the losses on the padding are unknown. If not, they are 1."""
    hits: "Losses | None" = None
    """For a ratio metric, whose misses these losses are. They lie in the same stores."""
    reals: Reals | None = None
    """The cells themselves, if they have no scale and were asked for."""
    human: Labelled | None = None
    """If these losses are a judge's, and people graded some of the same results."""
    measures: Sequence["Losses"] = ()
    """If the reading names measures, the losses of each. These losses are the first's."""

    @classmethod
    def of_totals(
        cls,
        examples: int,
        positions: Mapping[str, int],
        totals: NDArray[np.int64],
        fractional: bool,
        stores: Readable[ChunkStore],
    ) -> "Losses":
        """Losses with these totals, which have the form of a `Chunk`'s."""
        lows, highs = totals[:2, list(positions.values())].tolist()
        fractional = fractional or lows != highs  # an unknown loss may be a fraction
        errors: dict[str, LossSum] = {}
        at_least: dict[str, LossSum] = {}
        for name, low, high in zip(positions, lows, highs, strict=True):
            errors[name] = _CONTEXT.divide(high, BILLION) if fractional else high // BILLION
            if low < high:
                at_least[name] = _CONTEXT.divide(low, BILLION)
        return cls(examples, errors, at_least, fractional, stores, positions)

    def with_hits(self, totals: NDArray[np.int64]) -> "Losses":
        """These misses with their hits, which have the second half of the rows of `totals`."""
        assert self.stores is not None
        half = totals.shape[1] // 2
        positions = {name: position + half for name, position in self.positions.items()}
        hits = self.of_totals(self.examples, positions, totals, self.fractional, self.stores)
        fractional = self.fractional or hits.fractional
        return replace(self, fractional=fractional, hits=replace(hits, left_out=self.left_out))

    @classmethod
    def of_mistakes(cls, names: Sequence[str], wrong: NDArray[np.bool_]) -> "Losses":
        """0-1 losses, from a flag for each candidate and example."""
        chunk = Chunk.of(wrong)
        positions = {name: k for k, name in enumerate(names)}
        return cls.of_totals(
            chunk.examples, positions, chunk.totals, False, Local(ChunkStore([chunk]))
        )

    @property
    def candidates(self) -> int:
        """How many candidates the input has, with those that were left out."""
        return len(self.errors) + len(self.left_out)

    @property
    def has_rows(self) -> bool:
        """Whether candidates can be compared example by example."""
        return self.stores is not None

    @property
    def reweighed(self) -> Sequence["Losses"]:
        """The losses that the tests see in place of these: the strata, and then any means of
        clusters or values of blocks."""
        return [*self.strata.values(), *filter(None, [self.cluster_means, self.blocks])]

    def size(self, name: str, versus: str | None = None) -> int:
        """How many examples a candidate has, or shares with another."""
        return min(self.sizes.get(n, self.examples) for n in (name, versus) if n is not None)

    def disagreements(self, versus: str, names: Sequence[str] = ()) -> Sequence[int]:
        """On how many examples each named candidate differs from `versus`. Losses must be 0-1."""
        return self._sum(chunk_disagreements, versus, names)

    def moments(self, name: str) -> Sequence[Sequence[float]]:
        """Each candidate's sums of D², D³ and D⁴, where D is the named one's loss less its own."""
        return self._sum(chunk_moments, name)

    def joint(self, names: Sequence[str]) -> Joint:
        """The examples, counted by these candidates' misses and hits of a ratio metric.

        `ends` is indexed by column, candidate, miss or hit, and rounding down or up.
        """
        assert self.stores is not None
        assert self.hits is not None
        rows = [row for name in names for row in (self.positions[name], self.hits.positions[name])]
        ends, counts = Joint.total(self.stores.summaries(partial(joint_of, rows)))
        return Joint(ends.reshape(len(ends), len(names), 2, 2), counts)

    def scaled(self, factors: Mapping[str, Fraction]) -> "Losses":
        """These losses, with some candidates' multiplied by factors from 0 to 1."""
        assert self.stores is not None
        if self.blocks:
            raise InputError(
                "no theorem covers a multiple of the baseline's AUC, or of its grade under "
                "--human; write a margin, such as 'baseline - 0.02'"
            )
        assert all(0 <= factor <= 1 for factor in factors.values())
        stores = Scaled(self.stores, {self.positions[n]: f for n, f in factors.items()})
        found = stores.summaries(lambda store: (store.examples, store.totals))
        if sum(examples for examples, _ in found) < self.examples:
            raise InputError("a multiple of the baseline needs a row for each of the --examples")
        totals = np.sum([totals for _, totals in found], axis=0)
        own = self.of_totals(self.examples, self.positions, totals, True, stores)
        return replace(
            self,
            errors=own.errors,
            errors_at_least=own.errors_at_least,
            fractional=True,
            stores=stores,
            strata={name: stratum.scaled(factors) for name, stratum in self.strata.items()},
            cluster_means=self.cluster_means and self.cluster_means.scaled(factors),
        )

    def binary_candidates(self) -> set[str]:
        """The candidates whose every loss is known to be exactly 0 or 1."""
        if not self.fractional or self.stores is None:
            return set() if self.fractional else set(self.errors)
        fractions = np.asarray(sum(self.stores.summaries(lambda store: store.totals)))[2]
        whole = {name for name, position in self.positions.items() if not fractions[position]}
        return whole - set(self.errors_at_least)  # the chunks do not show unknown padding

    def tally(
        self, versus: str | None = None, names: Sequence[str] = (), width: int | None = None
    ) -> Tally:
        """Each named candidate's loss, or `versus`'s loss less that, on a grid."""
        assert self.stores is not None
        rows = self._rows(names)
        anchor = self._anchor(versus)
        width = width or self._width(fine=versus is None)
        parts = self.stores.summaries(partial(tally_of, rows, anchor, width), Tally.plus)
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
        assert self.stores is not None
        rows = self._rows(list(ranges))
        anchor = self._anchor(versus)
        listed = [(k, *ends) for k, each in enumerate(ranges.values()) for ends in each]
        edges = np.array(listed, np.int64).reshape(-1, 3).T
        parts = self.stores.summaries(partial(count_ranges, rows, anchor, edges))
        found = sum(part[0] for part in parts)
        examples = sum(part[1] for part in parts)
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
        assert self.stores is not None
        rows = self._rows(list(ranges))
        anchor = self._anchor(versus)
        ends = list(ranges.values())
        parts = self.stores.summaries(partial(count_unknown, rows, anchor, ends))
        found = sum(sums for sums, _ in parts)
        examples = sum(counted for _, counted in parts)
        found += recounted(self._padding(rows, anchor, examples).unknown, ends)
        return [
            list(map(tuple, sums[: len(own)].tolist()))
            for sums, own in zip(found, ends, strict=True)
        ]

    def _padding(self, rows: list[int], anchor: int | None, counted: int) -> "_Padding":
        """What the examples beyond the `counted` ones of the stores add to these statistics."""
        value = BILLION if anchor is None else 0
        examples = self.examples - counted
        counts = np.full(len(rows), examples)
        if not (self.padding_unknown and examples):
            return _Padding(value, counts, [])
        others = np.flatnonzero([row != anchor for row in rows])
        counts[others] = 0
        lows = np.full(len(others), 0 if anchor is None else -BILLION)
        highs = np.full(len(others), BILLION)
        return _Padding(value, counts, [Intervals(others, lows, highs, examples)])

    def _width(self, *, fine: bool = False) -> int:
        """The width of a tally's cells, in billionths.

        There are about 2√m cells a unit: the variance within one then adds less than 1/m to a
        bound. A margin can be less where losses crowd at 0 or 1, so a small sample's `fine` grid
        has more.
        """
        wanted = min(2 * math.sqrt(self.examples), TALLY_CELLS / len(self.errors))
        if fine and self.examples <= FINE_EXAMPLES:
            wanted = max(wanted, min(FINE_CELLS, 10 * FINE_CELLS / len(self.errors)))
        return BILLION // int(max(cells for cells in GRIDS if cells <= max(wanted, 200)))

    def _rows(self, names: Sequence[str]) -> list[int]:
        """The rows of the named candidates, or else of all."""
        return [self.positions[name] for name in names or self.positions]

    def _anchor(self, versus: str | None) -> int | None:
        """The row of the candidate `versus`, if there is one."""
        return None if versus is None else self.positions[versus]

    def _sum(
        self,
        statistic: Callable[[list[int], int, Chunk], NDArray[Any]],
        versus: str,
        names: Sequence[str] = (),
    ) -> list[Any]:
        """A statistic of some candidates against `versus`, summed over all the chunks."""
        assert self.stores is not None
        of_chunk = partial(statistic, self._rows(names), self.positions[versus])
        sums = self.stores.summaries(lambda store: sum(map(of_chunk, store)))
        return list(np.asarray(sum(sums)).tolist())


class _Padding(NamedTuple):
    """The values of some statistics on the examples that have no row."""

    value: int
    counts: NDArray[np.int64]
    """How many times each statistic is known to have that value."""
    unknown: list[Intervals]
