"""Losses with a row for each block, and the blocks of a mean over groups."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.inputs.count.dealing import dealt
from riskproof.inputs.count.layers import Arrange
from riskproof.inputs.count.part import mean_bounds
from riskproof.inputs.count.reals import described, in_memory
from riskproof.inputs.count.scan import Scan
from riskproof.limits import BILLION, LOSS_PLACES, LossSum
from riskproof.losses import Losses
from riskproof.losses.pieces import Bounds, Ledger, Piece, Values
from riskproof.shards import Local

# Recounts of saved certificates depend on these four.
EXAMPLES_PER_GROUP = 60
"""Blocks beat fixed stakes if there are so many of them for each group."""
MAX_CELLS = 2**17
"""Groups times blocks. More blocks would narrow an interval by next to nothing."""
MAX_SUMS = 2**25
"""Candidates times groups times blocks. These sums are held in memory."""
MAX_DEALT = 2 * 10**7
"""The most examples in groups that are dealt. They are brought into one process for it."""


def blocks_for_groups(sizes: Sequence[int], candidates: int) -> int | None:
    """How many blocks groups of these sizes are dealt into, or None if stakes suit them better."""
    smallest, groups = min(sizes), len(sizes)
    blocks = smallest // math.ceil(smallest * groups / MAX_CELLS)
    is_worth_it = groups == 1 or blocks >= EXAMPLES_PER_GROUP * groups
    fits = sum(sizes) <= MAX_DEALT and candidates * groups * blocks <= MAX_SUMS
    return blocks if is_worth_it and fits else None


def with_group_blocks(grouped: Losses, scan: Scan, arrange: Arrange) -> Losses:
    """The same losses in groups, with each block's mean of its groups' means if the sizes suit."""
    names = list(grouped.layers)
    blocks = blocks_for_groups([grouped.layers[n].examples for n in names], grouped.candidates)
    if blocks is None:
        return grouped
    part = in_memory(scan)
    examples = described(scan, part)
    group = np.array([names.index(name) for name in examples.group_names])[examples.groups]
    cell = group * blocks + dealt(group, examples.ids, blocks)
    pieces = (piece.values() for piece in arrange(part))
    means = cell_means(pieces, cell, list(grouped.positions.values()))
    low, high = (ends.reshape(-1, len(names), blocks).sum(axis=1, dtype=np.int64) for ends in means)
    rows = of_blocks(grouped, mean_bounds(low, high, np.array(len(names))))
    return replace(grouped, sampling="group-blocks", blocks=rows)


def cell_means(pieces: Iterable[Values], cell: NDArray[Any], rows: Sequence[int]) -> Bounds:
    """The mean of these rows of the pieces in each cell. `cell` has that of each example."""
    sizes = np.bincount(cell)
    low, high = np.zeros((2, len(rows), len(sizes)), np.int64)
    ones, start = np.zeros_like(low), 0
    for values in pieces:
        if isinstance(values, tuple):
            parts = [(low, values[0]), (high, values[1])]
        else:
            parts = [(ones, values)]
        stop = start + parts[0][1].shape[1]
        for sums, cells in parts:
            for place, row in enumerate(rows):
                np.add.at(sums[place], cell[start:stop], cells[row].astype(np.int64))
        start = stop
    ones *= BILLION
    return mean_bounds(low + ones, high + ones, sizes)


def of_blocks(whole: Losses, values: Bounds) -> Losses:
    """The losses of the same candidates, in the same order, that have these values by block."""
    piece, positions = Piece.of(values), {name: row for row, name in enumerate(whole.errors)}
    fractional = not piece.binary
    rows = Losses.of_totals(
        piece.examples, positions, piece.totals, fractional, Local(Ledger([piece]))
    )
    return replace(rows, left_out=whole.left_out)


def with_observed(whole: Losses, observed: Mapping[str, tuple[Fraction, Fraction]]) -> Losses:
    """The same examples, with totals that give each candidate this least and most mean loss."""
    errors: dict[str, LossSum] = {}
    at_least: dict[str, LossSum] = {}
    for name, (least, most) in observed.items():
        low = math.floor(least * whole.examples * BILLION)
        high = math.ceil(most * whole.examples * BILLION)
        errors[name] = Decimal(f"{high}e-{LOSS_PLACES}")
        if low < high:
            at_least[name] = Decimal(f"{low}e-{LOSS_PLACES}")
    return replace(whole, errors=errors, errors_at_least=at_least, fractional=True)
