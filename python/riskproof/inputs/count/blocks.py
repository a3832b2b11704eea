"""Losses with a row for each block, and the blocks of a mean over groups."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.common.shards import Local
from riskproof.common.validation import BILLION, LOSS_PLACES, LossSum
from riskproof.errors import InputError
from riskproof.inputs.count.dealing import Examples, Places, deal, members_of
from riskproof.inputs.count.reals import described, in_memory
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.count.strata import Arrange
from riskproof.inputs.reading import Reading
from riskproof.losses import Losses
from riskproof.losses.chunks import (
    Bounds,
    Chunk,
    ChunkStore,
    Values,
    as_bounds,
    joined,
    mean_bounds,
    taken,
)
from riskproof.messages.text import quoted

# Recounts of saved certificates depend on these four.
BLOCKS_PER_GROUP = 120
"""With so many for each group after the first, blocks beat stakes on error rates from 2% up."""
MAX_BLOCKS = 2**16
"""More would narrow an interval by next to nothing."""
MAX_VALUES = 2**26
"""Candidates times blocks. They are held in memory."""
MAX_DEALT = 2 * 10**7
"""The most examples in groups that are dealt. They are brought into one process for it."""

SUMS_AT_ONCE = 2**22


def blocks_for_groups(sizes: Sequence[int], candidates: int) -> int | None:
    """How many blocks groups of these sizes are dealt into, or None if stakes suit them better."""
    blocks = most_blocks(min(sizes), MAX_BLOCKS)
    is_worth_it = blocks >= BLOCKS_PER_GROUP * (len(sizes) - 1)
    fits = sum(sizes) <= MAX_DEALT and candidates * blocks <= MAX_VALUES
    return blocks if is_worth_it and fits else None


def most_blocks(smallest: int, limit: int) -> int:
    """A number of blocks, up to a limit, that have all but equal shares of the smallest stratum."""
    return smallest // math.ceil(smallest / limit)


def with_group_blocks(grouped: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses in groups, with each block's mean of its groups' means if the sizes suit."""
    names = list(grouped.strata)
    blocks = blocks_for_groups([grouped.strata[n].examples for n in names], grouped.candidates)
    if blocks is None:
        return grouped
    partition = in_memory(scan)
    examples = described(scan, partition)
    group = np.array([names.index(name) for name in examples.group_names])[examples.groups]
    store = arrange(partition)
    rows = list(grouped.positions.values())
    results = partial(_losses_at, store, rows)
    block, notes = deal(Examples(group, examples.ids, results, grouped.errors.values()), blocks)
    cell = group * blocks + block
    step = max(SUMS_AT_ONCE // (len(names) * blocks), 1)
    values = []
    for first in range(0, len(rows), step):
        some = rows[first : first + step]
        chunks = (_rows_of(chunk, some) for chunk in store)
        low, high = (
            means.reshape(-1, len(names), blocks).sum(axis=1, dtype=np.int64)
            for means in cell_means(chunks, len(some), cell)
        )
        values.append(mean_bounds(low, high, np.array(len(names))))
    by_block = of_blocks(grouped, as_bounds(joined(values, axis=0)))
    return replace(
        grouped, sampling="group-blocks", blocks=by_block, notes=(*grouped.notes, *notes)
    )


def in_each_group(
    grouped: Losses, scan: Scan, dealt: Callable[[Losses, Reading], Losses]
) -> Losses:
    """The same losses, with the whole and each group dealt into blocks of its own."""
    examples = described(scan, in_memory(scan))
    strata = {}
    assert examples.groups is not None
    members = dict(zip(examples.group_names, members_of(examples.groups), strict=True))
    for name, stratum in grouped.strata.items():
        reals = grouped.reals and grouped.reals.of_examples(members[name])
        human = grouped.human and grouped.human.of_examples(members[name])
        try:
            strata[name] = dealt(replace(stratum, reals=reals, human=human), scan.reading)
        except InputError as error:
            raise InputError(f"in the group {quoted(name)}, {error}") from None
    return replace(dealt(replace(grouped, strata={}), scan.reading), strata=strata)


def _losses_at(store: ChunkStore, rows: Sequence[int], places: Places) -> NDArray[Any]:
    """Some candidates' losses on the examples in these places."""
    losses = np.empty((len(rows), len(places)), np.int32)
    start = 0
    for chunk in store:
        inside = (start <= places) & (places < start + chunk.examples)
        if inside.any():
            losses[:, inside] = as_bounds(taken(_rows_of(chunk, rows), places[inside] - start))[1]
        start += chunk.examples
    return losses


def _rows_of(chunk: Chunk, rows: Sequence[int]) -> Values:
    """The cells of some candidates."""
    slack = None if chunk.slack is None else chunk.slack[rows]
    return Chunk(chunk.examples, chunk.cells[rows], chunk.totals[:, rows], slack).values()


def cell_means(chunks: Iterable[Values], candidates: int, cell: NDArray[Any]) -> Bounds:
    """Each candidate's mean in each cell, rounded outward. `cell` has that of each example."""
    sizes = np.bincount(cell)
    start = 0
    low, high, ones = np.zeros((3, candidates, len(sizes)), np.int64)
    for values in chunks:
        parts: list[tuple[NDArray[np.int64], NDArray[Any]]]
        if isinstance(values, tuple):
            parts = [(low, values[0]), (high, values[1])]
        else:
            parts = [(ones, values)]
        own = cell[start : start + parts[0][1].shape[1]]
        for sums, losses in parts:
            for totals, row in zip(sums, losses, strict=True):
                np.add.at(totals, own, row.astype(np.int64))
        start += len(own)
    ones *= BILLION
    return mean_bounds(low + ones, high + ones, sizes)


def of_blocks(whole: Losses, values: Bounds) -> Losses:
    """The losses of the same candidates, in the same order, that have these values by block."""
    chunk = Chunk.of(values)
    positions = {name: row for row, name in enumerate(whole.errors)}
    fractional = not chunk.binary
    rows = Losses.of_totals(
        chunk.examples, positions, chunk.totals, fractional, Local(ChunkStore([chunk]))
    )
    return replace(rows, left_out=whole.left_out)


def with_observed(whole: Losses, observed: Iterable[tuple[Fraction, Fraction]]) -> Losses:
    """The same examples, with totals that give each candidate this least and most mean loss."""
    errors: dict[str, LossSum] = {}
    at_least: dict[str, LossSum] = {}
    for name, (least, most) in zip(whole.errors, observed, strict=True):
        low = math.floor(least * whole.examples * BILLION)
        high = math.ceil(most * whole.examples * BILLION)
        errors[name] = Decimal(f"{high}e-{LOSS_PLACES}")
        if low < high:
            at_least[name] = Decimal(f"{low}e-{LOSS_PLACES}")
    return replace(whole, errors=errors, errors_at_least=at_least, fractional=True)
