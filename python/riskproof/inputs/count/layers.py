"""Sorting the examples into layers: one for each group, or for each band of sizes of clusters."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof import limits
from riskproof.inputs.count.part import GRID_CELLS, GROUP, Part, mean_bounds
from riskproof.inputs.reading import Reading
from riskproof.losses import Losses
from riskproof.losses.pieces import Ledger, Piece, Values, as_bounds, taken
from riskproof.shards import Keyed, Shards
from riskproof.text import counted, quoted

Arrange: TypeAlias = Callable[[Part], Ledger]


def _band_starts() -> Iterator[int]:
    """A band runs from a size s to ⌊1.15 s⌋. Recounts of saved certificates depend on this."""
    start = 1
    while start <= limits.MAX_EXAMPLES:
        yield start
        start = start * 115 // 100 + 1


BAND_STARTS = list(_band_starts())


def layered(
    whole: Losses, parts: Shards[Part], arrange: Arrange, column: str, reading: Reading
) -> Losses:
    """The same losses with their layers. `parts` each have all the rows of their examples."""
    if clustered := reading.cluster is not None:
        parts = parts.regroup(partial(Part.split, key=GROUP), Part.join)
    draws = reading.repeats == "draws"
    census = parts.summaries(partial(_census, draws, clustered))
    examples = sum((each[0] for each in census), Counter[str]())
    sizes = sum((each[1] for each in census), Counter[int]())
    limits.layers(len(whole.errors), examples.values(), clustered=clustered)
    shards = parts.map(partial(_layers, arrange, draws, clustered))
    found = shards.summaries(_totals)
    largest = {str(_band(size)): str(size) for size in sorted(sizes)}
    keys = largest or {key: key for key in sorted(examples)}
    layers = {}
    for key, name in keys.items():
        totals = np.sum([each[key] for each in found if key in each], axis=0)
        fractional = whole.fractional or (clustered and name != "1")
        ledgers = Keyed[Ledger](shards, methodcaller("get", key))
        layer = Losses.of_totals(examples[key], whole.positions, totals, fractional, ledgers)
        layers[name] = replace(layer, left_out=whole.left_out)
    span = list(sizes or examples.values())
    number = counted(sizes.total(), "cluster") if clustered else counted(len(layers), "group")
    size = f"{min(span):,} to " * (min(span) < max(span)) + counted(max(span), "example")
    return replace(
        whole,
        sampling="clusters" if clustered else "groups",
        layers=layers,
        clusters=sizes.total() or None,
        notes=(*whole.notes, f"{number} of {quoted(column)}, of {size} each."),
    )


def _band(sizes: Any) -> Any:
    return np.searchsorted(BAND_STARTS, sizes, side="right")


def _groups_of(part: Part, draws: bool) -> NDArray[Any]:
    """The group or cluster of each example."""
    return part[GROUP].of_row[(part.draws if draws else part.examples).first]


def _census(draws: bool, clustered: bool, part: Part) -> tuple[Counter[str], Counter[int]]:
    """Each layer's number of examples, and how many clusters have each size."""
    counts = np.bincount(_groups_of(part, draws)).tolist()
    if not clustered:
        return Counter(dict(zip(part[GROUP].texts.to_pylist(), counts, strict=True))), Counter()
    examples, sizes = Counter[str](), Counter(counts)
    for size, clusters in sizes.items():
        examples[str(_band(size))] += size * clusters
    return examples, sizes


def _layers(arrange: Arrange, draws: bool, clustered: bool, part: Part) -> dict[str, Ledger]:
    runs = _runs(arrange(part), groups := _groups_of(part, draws))
    if clustered:
        return Ledger.by_key(_means(runs, np.bincount(groups)))
    return Ledger.by_key(_groups(runs, part[GROUP].texts.to_pylist()))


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


def _means(runs: _Runs, sizes: NDArray[Any]) -> Iterator[tuple[str, Piece]]:
    """By band, a row for each example, with the mean losses of its cluster."""
    sums = None
    for values, clusters, starts in runs:
        more = np.stack([np.add.reduceat(b, starts, 1, np.int64) for b in as_bounds(values)])
        if sums is None:
            sums = np.zeros((*more.shape[:2], len(sizes)), np.int64)
        sums[:, :, clusters] += more
    assert sums is not None
    bands, step = _band(sizes), max(1, GRID_CELLS // sums.shape[1])
    for band in np.unique(bands).tolist():
        rows = np.repeat(inside := np.flatnonzero(bands == band), sizes[inside])
        for start in range(0, len(rows), step):
            clusters, places = np.unique(rows[start : start + step], return_inverse=True)
            low, high = sums[:, :, clusters]
            yield str(band), Piece.of(taken(mean_bounds(low, high, sizes[clusters]), places))
