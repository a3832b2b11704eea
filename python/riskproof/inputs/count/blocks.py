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
from riskproof.losses.pieces import Bounds, Ledger, Piece, Values, as_bounds, joined
from riskproof.shards import Local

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
    names = list(grouped.layers)
    blocks = blocks_for_groups([grouped.layers[n].examples for n in names], grouped.candidates)
    if blocks is None:
        return grouped
    part = in_memory(scan)
    examples = described(scan, part)
    group = np.array([names.index(name) for name in examples.group_names])[examples.groups]
    cell = group * blocks + dealt(group, examples.ids, blocks)
    ledger, rows = arrange(part), list(grouped.positions.values())
    step, values = max(SUMS_AT_ONCE // (len(names) * blocks), 1), []
    for first in range(0, len(rows), step):
        pieces = (_rows_of(piece, rows[first : first + step]) for piece in ledger)
        low, high = (
            means.reshape(-1, len(names), blocks).sum(axis=1, dtype=np.int64)
            for means in cell_means(pieces, cell)
        )
        values.append(mean_bounds(low, high, np.array(len(names))))
    by_block = of_blocks(grouped, as_bounds(joined(values, axis=0)))
    return replace(grouped, sampling="group-blocks", blocks=by_block)


def _rows_of(piece: Piece, rows: Sequence[int]) -> Values:
    """The cells of some candidates."""
    slack = None if piece.slack is None else piece.slack[rows]
    return Piece(piece.examples, piece.cells[rows], piece.totals[:, rows], slack).values()


def cell_means(pieces: Iterable[Values], cell: NDArray[Any]) -> Bounds:
    """Each candidate's mean in each cell, rounded outward. `cell` has that of each example."""
    sizes, start = np.bincount(cell), 0
    sums: dict[str, NDArray[np.int64]] = {}
    for values in pieces:
        is_binary = not isinstance(values, tuple)
        parts = {"ones": values} if is_binary else {"low": values[0], "high": values[1]}
        for name, losses in parts.items():
            if name not in sums:
                sums[name] = np.zeros((len(losses), len(sizes)), np.int64)
            for totals, row in zip(sums[name], losses, strict=True):
                np.add.at(totals, cell[start : start + len(row)], row.astype(np.int64))
        start += len(row)
    whole = sums.get("ones", 0) * BILLION
    return mean_bounds(sums.get("low", 0) + whole, sums.get("high", 0) + whole, sizes)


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
