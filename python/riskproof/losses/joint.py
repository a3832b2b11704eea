"""The pass over stored losses that counts the examples by their cells in several rows at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.losses.chunks import Chunk, ChunkStore, ones


class Joint(NamedTuple):
    """The different columns of some rows, in sorted order, and how many examples have each."""

    ends: NDArray[np.int64]
    """In billionths. The last axis has each cell rounded down, and rounded up."""
    counts: NDArray[np.int64]

    @classmethod
    def total(cls, parts: Sequence["Joint"]) -> "Joint":
        """The counts of all these parts, in which a column may be listed more than once."""
        ends = np.concatenate([part.ends for part in parts])
        counts = np.concatenate([part.counts for part in parts])
        columns = ends.reshape(len(ends), -1)
        order = np.lexsort(columns.T[::-1])
        columns = columns[order]
        starts = np.flatnonzero(np.append(True, (columns[1:] != columns[:-1]).any(axis=1)))
        return cls(ends[order[starts]], np.add.reduceat(counts[order], starts))


def joint_of(rows: list[int], store: ChunkStore) -> Joint:
    """The counts of these rows of a store."""
    return Joint.total([part for chunk in store for part in _of_chunk(rows, chunk)])


def _of_chunk(rows: list[int], chunk: Chunk) -> Iterator[Joint]:
    """The joint counts of some rows of a chunk."""
    if chunk.slack is None:
        yield _of_bits(chunk.cells[rows], chunk.examples)
        return
    high = chunk.cells[rows]
    low = high - chunk.slack[rows]
    # With a few unknown results, nearly every column is still one of zeros and ones.
    whole = ((high == 0) | (low == BILLION)).all(axis=0)
    if whole.any():
        bits = np.packbits(high[:, whole] > 0, axis=1, bitorder="little")
        yield _of_bits(bits, int(np.count_nonzero(whole)))
    if not whole.all():
        ends = np.stack([low[:, ~whole].T, high[:, ~whole].T], axis=-1).astype(np.int64)
        yield Joint.total([Joint(ends, np.ones(len(ends), np.int64))])


def _of_bits(bits: NDArray[Any], examples: int) -> Joint:
    """The joint counts of rows of 0-1 losses.

    Row by row, split each set of examples by its bit, and keep the sets that are not empty.
    """
    sets = np.packbits(np.ones((1, examples), bool), axis=1, bitorder="little")
    columns = np.zeros((1, 0), np.int64)
    for row in bits:
        sets = np.concatenate([sets & ~row, sets & row])
        cells = np.repeat([0, BILLION], len(columns))
        columns = np.column_stack([np.concatenate([columns, columns]), cells])
        filled = sets.any(axis=1)
        sets, columns = sets[filled], columns[filled]
    return Joint(np.stack([columns, columns], axis=-1), ones(sets))
