"""Grouping the examples: into a layer for each group or band of sizes, or into clusters' means."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof import limits
from riskproof.inputs.count.part import GRID_CELLS, GROUP, Part, mean_bounds
from riskproof.inputs.count.scan import Scan
from riskproof.losses import Losses
from riskproof.losses.pieces import Ledger, Piece, Values, as_bounds, taken
from riskproof.shards import Keyed, Shards
from riskproof.text import counted, quoted

Arrange: TypeAlias = Callable[[Part], Ledger]
_ALL = "all"
"""The key of the one ledger that the means of clusters have."""


def _band_starts() -> Iterator[int]:
    """A band runs from a size s to ⌊1.15 s⌋. Recounts of saved certificates depend on this."""
    start = 1
    while start <= limits.MAX_EXAMPLES:
        yield start
        start = start * 115 // 100 + 1


BAND_STARTS = list(_band_starts())


def by_group(whole: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses, with a layer for each group."""
    examples = sum(scan.parts.summaries(partial(_group_sizes, scan.draws)), Counter[str]())
    limits.layers(len(whole.errors), examples.values(), clustered=False)
    shards = scan.parts.map(partial(_group_ledgers, arrange, scan.draws))
    layers = _gathered(whole, shards, {name: examples[name] for name in sorted(examples)})
    note = _note(scan, counted(len(layers), "group"), examples.values())
    return replace(
        whole,
        sampling="groups",
        layers=layers,
        possible_layers=len(layers),
        notes=(*whole.notes, note),
    )


def by_size(whole: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses, with a layer for each band of sizes of clusters."""
    sizes, cap = _cluster_sizes(scan), scan.reading.cluster_size
    examples, largest = Counter[str](), dict[str, int]()
    for size in sorted(sizes):
        band = str(_band(size))
        examples[band] += size * sizes[size]
        largest[band] = size
    limits.layers(len(whole.errors), examples.values(), clustered=True)
    shards = scan.whole_clusters.map(partial(_band_ledgers, arrange, scan.draws))
    averaged = {band for band, size in largest.items() if size > 1}
    layers = _gathered(whole, shards, examples, averaged)
    return replace(
        _with_clusters(whole, scan, sizes),
        sampling="clusters" if cap is None else "capped-clusters",
        layers={str(largest[band]): layer for band, layer in layers.items()},
        cluster_size=cap,
        possible_layers=len(layers) if cap is None else int(_band(cap)),
    )


def of_cluster_means(whole: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses, with each cluster's mean."""
    sizes = _cluster_sizes(scan)
    shards = scan.whole_clusters.map(partial(_mean_ledgers, arrange, scan.draws))
    averaged = {_ALL} if max(sizes) > 1 else set()
    means = _gathered(whole, shards, {_ALL: sizes.total()}, averaged)[_ALL]
    return replace(
        _with_clusters(whole, scan, sizes), sampling="cluster-means", cluster_means=means
    )


def groups_of(part: Part, draws: bool) -> NDArray[Any]:
    """The group or cluster of each example."""
    return part[GROUP].of_row[(part.draws if draws else part.examples).first]


def _gathered(
    whole: Losses,
    shards: Shards[dict[str, Ledger]],
    rows: Mapping[str, int],
    averaged: Container[str] = (),
) -> dict[str, Losses]:
    """The losses under each key of the shards, which have so many `rows`. Some may be means."""
    found, layers = shards.summaries(_totals), {}
    for key, number in rows.items():
        totals = np.sum([each[key] for each in found if key in each], axis=0)
        fractional = whole.fractional or key in averaged
        ledgers = Keyed[Ledger](shards, methodcaller("get", key))
        layer = Losses.of_totals(number, whole.positions, totals, fractional, ledgers)
        layer = replace(layer, left_out=whole.left_out)
        layers[key] = layer.with_hits(totals) if whole.hits else layer
    return layers


def _with_clusters(whole: Losses, scan: Scan, sizes: Counter[int]) -> Losses:
    note = _note(scan, counted(sizes.total(), "cluster"), sizes)
    return replace(whole, clusters=sizes.total(), notes=(*whole.notes, note))


def _note(scan: Scan, number: str, sizes: Collection[int]) -> str:
    span = counted(max(sizes), "example")
    if min(sizes) < max(sizes):
        span = f"{min(sizes):,} to {span}"
    return f"{number} of {quoted(scan.schema.grouping)}, of {span} each."


def _band(sizes: Any) -> Any:
    return np.searchsorted(BAND_STARTS, sizes, side="right")


def _cluster_sizes(scan: Scan) -> Counter[int]:
    """How many clusters have each size."""
    return sum(scan.whole_clusters.summaries(partial(_sizes_in, scan.draws)), Counter[int]())


# The work on one part


def _sizes_in(draws: bool, part: Part) -> Counter[int]:
    return Counter(np.bincount(groups_of(part, draws)).tolist())


def _group_sizes(draws: bool, part: Part) -> Counter[str]:
    counts = np.bincount(groups_of(part, draws)).tolist()
    return Counter(dict(zip(part[GROUP].texts.to_pylist(), counts, strict=True)))


def _group_ledgers(arrange: Arrange, draws: bool, part: Part) -> dict[str, Ledger]:
    runs = _runs(arrange(part), groups_of(part, draws))
    return Ledger.by_key(_groups(runs, part[GROUP].texts.to_pylist()))


def _band_ledgers(arrange: Arrange, draws: bool, part: Part) -> dict[str, Ledger]:
    """By band, a row for each example, with the mean losses of its cluster."""
    clusters = _Clusters(arrange(part), groups_of(part, draws))
    return Ledger.by_key(clusters.by_band())


def _mean_ledgers(arrange: Arrange, draws: bool, part: Part) -> dict[str, Ledger]:
    """A row for each cluster, with its mean losses."""
    clusters = _Clusters(arrange(part), groups_of(part, draws))
    return {_ALL: Ledger(clusters.means(np.arange(len(clusters.sizes))))}


def _totals(layers: dict[str, Ledger]) -> dict[str, Any]:
    return {key: ledger.totals for key, ledger in layers.items()}


_Runs = Iterator[tuple[Values, NDArray[Any], NDArray[Any]]]


def _runs(ledger: Ledger, groups: NDArray[Any]) -> _Runs:
    """For each piece: its cells sorted by group, those groups, and where each starts."""
    start = 0
    for piece in ledger:
        own = groups[start : (start := start + piece.examples)]
        order = own.argsort(kind="stable")
        yield taken(piece.values(), order), *np.unique(own[order], return_index=True)


def _groups(runs: _Runs, names: Sequence[str]) -> Iterator[tuple[str, Piece]]:
    for values, groups, starts in runs:
        for group, start, stop in zip(groups, starts, [*starts[1:], None], strict=True):
            yield names[group], Piece.of(taken(values, slice(start, stop)))


class _Clusters:
    """The sizes of some clusters, and each candidate's total loss in each."""

    def __init__(self, ledger: Ledger, of_example: NDArray[Any]) -> None:
        self.sizes = np.bincount(of_example)
        candidates = len(ledger[0].cells)
        self._sums = np.zeros((2, candidates, len(self.sizes)), np.int64)
        """Of the cells rounded down, and rounded up."""
        for values, clusters, starts in _runs(ledger, of_example):
            more = [np.add.reduceat(ends, starts, 1, np.int64) for ends in as_bounds(values)]
            self._sums[:, :, clusters] += np.stack(more)

    def means(self, rows: NDArray[Any]) -> Iterator[Piece]:
        """The mean losses of these clusters, rounded outward. One may be named many times."""
        step = max(1, GRID_CELLS // self._sums.shape[1])
        for start in range(0, len(rows), step):
            clusters, places = np.unique(rows[start : start + step], return_inverse=True)
            low, high = self._sums[:, :, clusters]
            yield Piece.of(taken(mean_bounds(low, high, self.sizes[clusters]), places))

    def by_band(self) -> Iterator[tuple[str, Piece]]:
        """Each band's clusters' means, each as many times as the cluster has examples."""
        bands = _band(self.sizes)
        for band in np.unique(bands).tolist():
            inside = np.flatnonzero(bands == band)
            for piece in self.means(np.repeat(inside, self.sizes[inside])):
                yield str(band), piece
