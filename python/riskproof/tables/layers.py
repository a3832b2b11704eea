"""Sorting the examples into layers: one for each group, or for each band of sizes of clusters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof import limits
from riskproof.losses import Ledger, Losses, Piece, Values, as_bounds
from riskproof.reading import Reading
from riskproof.shards import Keyed, Shards
from riskproof.tables.part import GRID_CELLS, GROUP, Part, mean_bounds, taken
from riskproof.text import counted, quoted


def _band_starts() -> Iterator[int]:
    """A band runs from a size s to ⌊1.15 s⌋. Recounts of saved certificates depend on this."""
    start = 1
    while start <= limits.MAX_EXAMPLES:
        yield start
        start = start * 115 // 100 + 1


BAND_STARTS = list(_band_starts())

_Layers = tuple[dict[str, Ledger], Counter[int]]
"""The layers of one part, and the sizes of its clusters."""


def layered(
    whole: Losses, parts: Shards[Part], candidates: Sequence[str], column: str, reading: Reading
) -> Losses:
    """`parts` each have all the rows of their examples, and `candidates` are those arranged."""
    if clustered := reading.cluster is not None:
        parts = parts.regroup(partial(Part.split, key=GROUP), Part.join)
    shards = parts.map(partial(_layers, candidates, reading.repeats == "draws", clustered))
    found = shards.summaries(_sums)
    examples = sum((each[0] for each in found), Counter[str]())
    sizes = sum((each[2] for each in found), Counter[int]())
    largest = {str(_band(size)): str(size) for size in sorted(sizes)}
    keys = largest or {key: key for key in sorted(examples)}
    layers = {}
    for key, name in keys.items():
        totals = np.sum([each[1][key] for each in found if key in each[1]], axis=0)
        fractional = whole.fractional or (clustered and name != "1")
        ledgers = Keyed(shards, partial(_ledger, key))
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


def _ledger(key: str, layers: _Layers) -> Ledger | None:
    return layers[0].get(key)


def _sums(layers: _Layers) -> tuple[Counter[str], dict[str, Any], Counter[int]]:
    """Each layer's number of examples and its totals, and the sizes of the clusters."""
    ledgers, sizes = layers
    examples = Counter({key: ledger.examples for key, ledger in ledgers.items()})
    return examples, {key: ledger.totals for key, ledger in ledgers.items()}, sizes


def _layers(candidates: Sequence[str], draws: bool, clustered: bool, part: Part) -> _Layers:
    groups = part[GROUP].of_row[(part.draws if draws else part.examples).first]
    runs = _runs(part.arranged(candidates, draws), groups)
    if not clustered:
        return Ledger.by_key(_groups(runs, part[GROUP].texts.to_pylist())), Counter()
    sizes = np.bincount(groups)
    return Ledger.by_key(_means(runs, sizes)), Counter(sizes.tolist())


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
    means, bands = mean_bounds(sums[0], sums[1], sizes), _band(sizes)
    step = max(1, GRID_CELLS // sums.shape[1])
    for band in np.unique(bands).tolist():
        rows = np.repeat(inside := np.flatnonzero(bands == band), sizes[inside])
        for start in range(0, len(rows), step):
            yield str(band), Piece.of(taken(means, rows[start : start + step]))
