"""Dealing the examples of each stratum into blocks.

The theorem is about a dealing that is unrelated to the results. A fixed shuffle of the ids is one,
if the ids are. If they follow the results, as the row numbers of a sorted file do, no fixed shuffle
is: it would put the same ranks together in every sample, and some such shuffles are biased. So the
totals then key the shuffle too, which gives each sample its own, as a random one would.

Recounts of saved certificates depend on every step here, so none may change.
"""

import math
import zlib
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import LossSum
from riskproof.inputs.arrays import Array, from_numpy

Hashes: TypeAlias = NDArray[np.uint64]
Places: TypeAlias = NDArray[np.intp]

PROBED = 1_000
"""So many examples of each stratum show whether it is sorted."""
CHANCE = 1e-4
"""About how often, at most, examples in a random order seem to be."""
SORTED = (
    "The {} follow the results, as in a sorted file, so the totals keyed the shuffle into blocks. "
    "The guarantee is that of a random shuffle, for which this one stands in."
)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_IDS_AT_ONCE = 2**14


class Examples(NamedTuple):
    """What is dealt."""

    strata: NDArray[Any]
    """The number of each one's stratum."""
    ids: Array | None
    results: Callable[[Places], NDArray[Any]]
    """Gives each candidate's losses, or the ranks of its scores, on the examples in some places."""
    totals: Iterable[LossSum]
    """Each candidate's total loss."""


class Dealt(NamedTuple):
    """The block of each example, and what a reader should know of that."""

    block: Places
    notes: tuple[str, ...]


def deal(examples: Examples, blocks: int) -> Dealt:
    """Shuffle each stratum by a hash of its ids, or else of its examples' places in it, and deal it
    round. So two blocks differ by at most one example of each stratum."""
    strata = members_of(examples.strata)
    if examples.ids is None:
        keys = [np.arange(len(members), dtype=np.uint64) for members in strata]
    else:
        of_ids = _of_ids(examples.ids)
        keys = [of_ids[members] for members in strata]

    def shuffles(key: int) -> list[Places]:
        # Each stratum has a shuffle of its own, or sorted strata would stay in step.
        salts = _mixed(np.arange(len(strata), dtype=np.uint64) + np.uint64(key << 32))
        parts = zip(strata, keys, salts, strict=True)
        return [members[_shuffled(own + salt)] for members, own, salt in parts]

    shuffled = shuffles(0)
    notes = tuple[str, ...]()
    if _follow_results(examples, [order[:PROBED] for order in shuffled]):
        totals = " ".join(str(Fraction(total)) for total in sorted(examples.totals))
        shuffled = shuffles(zlib.crc32(totals.encode()))
        notes = (SORTED.format("rows" if examples.ids is None else "ids"),)
    block = np.empty(len(examples.strata), np.intp)
    for order in shuffled:
        block[order] = np.arange(len(order)) % blocks
    return Dealt(block, notes)


def _follow_results(examples: Examples, probes: list[Places]) -> bool:
    """Whether, in some stratum, some candidate's results plainly rise or fall with the ids."""
    probes = [_in_order_of_ids(places, examples.ids) for places in probes]
    results = examples.results(np.concatenate(probes))
    squares = 2 * math.log(len(results) * len(probes) / CHANCE)
    for own in np.split(results, np.cumsum([len(places) for places in probes])[:-1], axis=1):
        centred = own - own.mean(axis=1, keepdims=True)
        trend = np.arange(own.shape[1]) - (own.shape[1] - 1) / 2
        variances = (centred**2).mean(axis=1) * (trend @ trend)
        if ((centred @ trend) ** 2 > squares * variances).any():
            return True
    return False


def _in_order_of_ids(places: Places, ids: Array | None) -> Places:
    """Shorter ids come first, so that numbers are in their order."""
    if ids is None:
        return np.sort(places)
    texts = ids.take(from_numpy(places)).to_pylist()
    return places[sorted(range(len(texts)), key=lambda k: (len(texts[k]), texts[k]))]


def members_of(strata: NDArray[Any]) -> list[Places]:
    """The places of each stratum's examples, in order."""
    order = strata.astype(np.uint16).argsort(kind="stable")
    return np.split(order, np.bincount(strata).cumsum()[:-1])


def _shuffled(keys: Hashes) -> Places:
    """The order of the keys' hashes. Draws that share an id are scattered like any others."""
    hashes = _mixed(keys)
    order = hashes.argsort()
    ordered = hashes[order]
    if (ordered[1:] != ordered[:-1]).all():
        return order
    order = hashes.argsort(kind="stable")
    turns = np.arange(len(keys)) - ordered.searchsorted(ordered)
    return order[_mixed(ordered + turns.astype(np.uint64)).argsort(kind="stable")]


def _mixed(keys: Hashes) -> Hashes:
    """SplitMix64: a one-to-one map under which neighbouring numbers look unrelated."""
    mixed = keys * _ODD + _ODD
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ mixed >> np.uint64(31))


def _of_ids(ids: Array) -> Hashes:
    """For each text, the sum of a hash of each of its bytes and that byte's place."""
    _, offsets, content = ids.buffers()
    ends = np.frombuffer(offsets, np.int64, ids.offset + len(ids) + 1)[ids.offset :]
    letters = np.frombuffer(content or b"", np.uint8)
    table = _mixed(np.arange(256 * int(np.diff(ends).max()), dtype=np.uint64))
    sums = []
    for first in range(0, len(ids), _IDS_AT_ONCE):
        own = ends[first : first + _IDS_AT_ONCE + 1]
        places = np.arange(own[0], own[-1]) - np.repeat(own[:-1], np.diff(own))
        running = np.zeros(len(places) + 1, np.uint64)
        np.cumsum(table[256 * places + letters[own[0] : own[-1]]], out=running[1:])
        sums.append(np.diff(running[own - own[0]]))
    return np.concatenate(sums)
