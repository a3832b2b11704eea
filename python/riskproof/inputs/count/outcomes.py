"""The misses and hits of a ratio metric, from predictions that are right or wrong on one class."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from riskproof.inputs.count.part import Part
from riskproof.inputs.ratios import RATIOS
from riskproof.limits import BILLION
from riskproof.losses.pieces import Ledger, Piece, as_bounds


def misses_and_hits(
    mistakes: Callable[[Part], Ledger], metric: str, draws: bool, part: Part
) -> Ledger:
    """A row of misses for each candidate, and below those a row of hits for each."""
    return Ledger(_pieces(mistakes(part), part.positive(draws), metric))


def _pieces(mistakes: Ledger, positive: NDArray[np.bool_], metric: str) -> Iterator[Piece]:
    ratio, start = RATIOS[metric], 0
    for piece in mistakes:
        own = positive[start : start + piece.examples]
        start += piece.examples
        may_miss, may_hit = (
            np.where(own, on.positive, on.negative) for on in (ratio.miss_on, ratio.hit_on)
        )
        if piece.binary:
            misses = piece.cells & np.packbits(may_miss, bitorder="little")
            hits = ~piece.cells & np.packbits(may_hit, bitorder="little")
            yield Piece.of_bits(piece.examples, np.concatenate([misses, hits]))
        else:
            low, high = as_bounds(piece.values())
            least = np.concatenate([low * may_miss, (BILLION - high) * may_hit])
            most = np.concatenate([high * may_miss, (BILLION - low) * may_hit])
            yield Piece.of((least, most))
