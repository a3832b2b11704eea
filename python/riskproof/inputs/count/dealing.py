"""Dealing the examples of each stratum into blocks, in a way that no result decides.

Recounts of saved certificates depend on every step here, so none may change.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.inputs.arrays import Array

Hashes = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_IDS_AT_ONCE = 2**14


def dealt(strata: NDArray[Any], ids: Array | None, blocks: int) -> NDArray[np.intp]:
    """The block of each example, which is in the stratum of this number.

    A stratum is shuffled by a hash of its ids, or else of its examples' places in it, and then
    dealt round. So two blocks differ by at most one example of each stratum.
    """
    keys = None if ids is None else _of_ids(ids)
    block = np.empty(len(strata), np.intp)
    for number, members in enumerate(members_of(strata)):
        places = np.arange(len(members))
        own = places.astype(np.uint64) if keys is None else keys[members]
        # Each stratum has a shuffle of its own, or sorted strata would stay in step.
        salt = _mixed(np.array([number << 32 | len(members)], np.uint64))
        block[members[_shuffled(own + salt)]] = places % blocks
    return block


def members_of(strata: NDArray[Any]) -> list[NDArray[np.intp]]:
    """The places of each stratum's examples, in order."""
    order = strata.astype(np.uint16).argsort(kind="stable")
    return np.split(order, np.bincount(strata).cumsum()[:-1])


def _shuffled(keys: Hashes) -> NDArray[np.intp]:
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
    return mixed ^ mixed >> np.uint64(31)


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
