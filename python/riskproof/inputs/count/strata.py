"""Grouping the examples: a stratum for each group or band of sizes, or the means of clusters."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.common import validation
from riskproof.common.shards import Keyed, Shards
from riskproof.inputs.count.partition import GRID_CELLS, GROUP, Partition
from riskproof.inputs.count.scan import Scan
from riskproof.losses import Losses
from riskproof.losses.chunks import Chunk, ChunkStore, Values, as_bounds, mean_bounds, taken
from riskproof.messages.text import counted, quoted

Arrange: TypeAlias = Callable[[Partition], ChunkStore]
_ALL = "all"
"""The key of the one store that the means of clusters have."""


def _band_starts() -> Iterator[int]:
    """A band runs from a size s to ⌊1.15 s⌋. Recounts of saved certificates depend on this."""
    start = 1
    while start <= validation.MAX_EXAMPLES:
        yield start
        start = start * 115 // 100 + 1


BAND_STARTS = list(_band_starts())


def by_group(whole: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses, with a stratum for each group."""
    examples = sum(scan.partitions.summaries(partial(_group_sizes, scan.draws)), Counter[str]())
    validation.strata(len(whole.errors), examples.values(), clustered=False)
    shards = scan.partitions.map(partial(_group_stores, arrange, scan.draws))
    strata = _gathered(whole, shards, {name: examples[name] for name in sorted(examples)})
    note = _note(scan, counted(len(strata), "group"), examples.values())
    return replace(
        whole,
        sampling="groups",
        strata=strata,
        possible_strata=len(strata),
        notes=(*whole.notes, note),
    )


def by_size(whole: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses, with a stratum for each band of sizes of clusters."""
    sizes = _cluster_sizes(scan)
    cap = scan.reading.cluster_size
    examples = Counter[str]()
    largest = dict[str, int]()
    for size in sorted(sizes):
        band = str(_band(size))
        examples[band] += size * sizes[size]
        largest[band] = size
    validation.strata(len(whole.errors), examples.values(), clustered=True)
    shards = scan.whole_clusters.map(partial(_band_stores, arrange, scan.draws))
    averaged = {band for band, size in largest.items() if size > 1}
    strata = _gathered(whole, shards, examples, averaged)
    return replace(
        _with_clusters(whole, scan, sizes),
        sampling="clusters" if cap is None else "capped-clusters",
        strata={str(largest[band]): stratum for band, stratum in strata.items()},
        cluster_size=cap,
        possible_strata=len(strata) if cap is None else int(_band(cap)),
    )


def of_cluster_means(whole: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses, with each cluster's mean."""
    sizes = _cluster_sizes(scan)
    shards = scan.whole_clusters.map(partial(_mean_stores, arrange, scan.draws))
    averaged = {_ALL} if max(sizes) > 1 else set()
    means = _gathered(whole, shards, {_ALL: sizes.total()}, averaged)[_ALL]
    return replace(
        _with_clusters(whole, scan, sizes), sampling="cluster-means", cluster_means=means
    )


def groups_of(partition: Partition, draws: bool) -> NDArray[Any]:
    """The group or cluster of each example."""
    return partition[GROUP].of_row[(partition.draws if draws else partition.examples).first]


def _gathered(
    whole: Losses,
    shards: Shards[dict[str, ChunkStore]],
    rows: Mapping[str, int],
    averaged: Container[str] = (),
) -> dict[str, Losses]:
    """The losses under each key of the shards, which have so many `rows`. Some may be means."""
    found = shards.summaries(_totals)
    strata = {}
    for key, number in rows.items():
        totals = np.sum([each[key] for each in found if key in each], axis=0)
        fractional = whole.fractional or key in averaged
        stores = Keyed[ChunkStore](shards, methodcaller("get", key))
        stratum = Losses.of_totals(number, whole.positions, totals, fractional, stores)
        stratum = replace(stratum, left_out=whole.left_out)
        strata[key] = stratum.with_hits(totals) if whole.hits else stratum
    return strata


def _with_clusters(whole: Losses, scan: Scan, sizes: Counter[int]) -> Losses:
    """The same losses, with the number of clusters and a note on them."""
    note = _note(scan, counted(sizes.total(), "cluster"), sizes)
    return replace(whole, clusters=sizes.total(), notes=(*whole.notes, note))


def _note(scan: Scan, number: str, sizes: Collection[int]) -> str:
    """A sentence on how many groups or clusters there are, and how large."""
    span = counted(max(sizes), "example")
    if min(sizes) < max(sizes):
        span = f"{min(sizes):,} to {span}"
    return f"{number} of {quoted(scan.schema.grouping)}, of {span} each."


def _band(sizes: Any) -> Any:
    """The band of each size of cluster."""
    return np.searchsorted(BAND_STARTS, sizes, side="right")


def _cluster_sizes(scan: Scan) -> Counter[int]:
    """How many clusters have each size."""
    return sum(scan.whole_clusters.summaries(partial(_sizes_in, scan.draws)), Counter[int]())


# The work on one partition


def _sizes_in(draws: bool, partition: Partition) -> Counter[int]:
    """How many clusters of each size a partition has."""
    return Counter(np.bincount(groups_of(partition, draws)).tolist())


def _group_sizes(draws: bool, partition: Partition) -> Counter[str]:
    """How many examples of each group a partition has."""
    counts = np.bincount(groups_of(partition, draws)).tolist()
    return Counter(dict(zip(partition[GROUP].texts.to_pylist(), counts, strict=True)))


def _group_stores(arrange: Arrange, draws: bool, partition: Partition) -> dict[str, ChunkStore]:
    """The losses of a partition, by group."""
    runs = _runs(arrange(partition), groups_of(partition, draws))
    return ChunkStore.by_key(_groups(runs, partition[GROUP].texts.to_pylist()))


def _band_stores(arrange: Arrange, draws: bool, partition: Partition) -> dict[str, ChunkStore]:
    """By band, a row for each example, with the mean losses of its cluster."""
    clusters = _Clusters(arrange(partition), groups_of(partition, draws))
    return ChunkStore.by_key(clusters.by_band())


def _mean_stores(arrange: Arrange, draws: bool, partition: Partition) -> dict[str, ChunkStore]:
    """A row for each cluster, with its mean losses."""
    clusters = _Clusters(arrange(partition), groups_of(partition, draws))
    return {_ALL: ChunkStore(clusters.means(np.arange(len(clusters.sizes))))}


def _totals(strata: dict[str, ChunkStore]) -> dict[str, Any]:
    """The totals of each stratum's losses."""
    return {key: store.totals for key, store in strata.items()}


_Runs = Iterator[tuple[Values, NDArray[Any], NDArray[Any]]]


def _runs(store: ChunkStore, groups: NDArray[Any]) -> _Runs:
    """For each chunk: its cells sorted by group, those groups, and where each starts."""
    start = 0
    for chunk in store:
        own = groups[start : start + chunk.examples]
        start += chunk.examples
        order = own.argsort(kind="stable")
        yield taken(chunk.values(), order), *np.unique(own[order], return_index=True)


def _groups(runs: _Runs, names: Sequence[str]) -> Iterator[tuple[str, Chunk]]:
    """The losses of each run of one group, with the group's name."""
    for values, groups, starts in runs:
        for group, start, stop in zip(groups, starts, [*starts[1:], None], strict=True):
            yield names[group], Chunk.of(taken(values, slice(start, stop)))


class _Clusters:
    """The sizes of some clusters, and each candidate's total loss in each."""

    def __init__(self, store: ChunkStore, of_example: NDArray[Any]) -> None:
        self.sizes = np.bincount(of_example)
        candidates = len(store[0].cells)
        self._sums = np.zeros((2, candidates, len(self.sizes)), np.int64)
        """Of the cells rounded down, and rounded up."""
        for values, clusters, starts in _runs(store, of_example):
            more = [np.add.reduceat(ends, starts, 1, np.int64) for ends in as_bounds(values)]
            self._sums[:, :, clusters] += np.stack(more)

    def means(self, rows: NDArray[Any]) -> Iterator[Chunk]:
        """The mean losses of these clusters, rounded outward. One may be named many times."""
        step = max(1, GRID_CELLS // self._sums.shape[1])
        for start in range(0, len(rows), step):
            clusters, places = np.unique(rows[start : start + step], return_inverse=True)
            low, high = self._sums[:, :, clusters]
            yield Chunk.of(taken(mean_bounds(low, high, self.sizes[clusters]), places))

    def by_band(self) -> Iterator[tuple[str, Chunk]]:
        """Each band's clusters' means, each as many times as the cluster has examples."""
        bands = _band(self.sizes)
        for band in np.unique(bands).tolist():
            inside = np.flatnonzero(bands == band)
            for chunk in self.means(np.repeat(inside, self.sizes[inside])):
                yield str(band), chunk
