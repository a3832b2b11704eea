"""From a classifier's scores to its share of misordered pairs: in all, and in each block."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.errors import InputError
from riskproof.inputs.count.blocks import MAX_BLOCKS, most_blocks, of_blocks, with_observed
from riskproof.inputs.count.dealing import Examples, Places, deal
from riskproof.inputs.reading import Reading
from riskproof.losses import Losses
from riskproof.losses.chunks import Bounds, mean_bounds
from riskproof.losses.reals import Floats, Reals

Ranks: TypeAlias = NDArray[np.int32]

EXACT_BLOCKS = 500
"""The kernel's test is exact on so many, which makes up for having as few as half the best."""


def blocks_for_auc(positives: int, negatives: int) -> int:
    """How many blocks classes of these sizes are dealt into. Recounts depend on this.

    Larger blocks compare more of the pairs, but Gaffke's test allows for one more block at its
    worst. For m examples, the two costs balance near m^(3/4) blocks.
    """
    balanced = math.isqrt(math.isqrt((positives + negatives) ** 3)) * 3 // 2
    limit = EXACT_BLOCKS if balanced <= 2 * EXACT_BLOCKS else MAX_BLOCKS
    return most_blocks(min(positives, negatives), min(balanced, limit))


def as_auc(whole: Losses, reading: Reading) -> Losses:
    """The losses whose mean is one less the AUC of the scores that these hold."""
    reals = whole.reals
    assert reals is not None
    assert reals.positive is not None
    positive = reals.positive
    sizes = {"positive": int(positive.sum()), "negative": int((~positive).sum())}
    for name, size in sizes.items():
        if not size:
            raise InputError(f"AUC needs examples of both classes, but none is {name}")
    worst, best = _ranks_of(reals, open_ended=reading.missing == "unknown")
    halves = 2 * math.prod(sizes.values())  # of all the pairs, as a tie counts a half
    most = [Fraction(_misordered(ranks, positive), halves) for ranks in worst]
    if best is worst:
        least = most
    else:
        least = [Fraction(_misordered(ranks, positive), halves) for ranks in best]
    whole = with_observed(whole, zip(least, most, strict=True))
    classes = (~positive).astype(np.intp)
    examples = Examples(classes, reals.ids, lambda places: worst[:, places], whole.errors.values())
    block, notes = deal(examples, blocks_for_auc(*sizes.values()))
    return replace(
        whole,
        sampling="class-blocks",
        dealt_sizes=sizes,
        blocks=of_blocks(whole, _values(best, worst, positive, block)),
        notes=(*whole.notes, *notes),
    )


def _ranks_of(reals: Reals, *, open_ended: bool) -> tuple[Ranks, Ranks]:
    """Each candidate's ranks with any missing scores at their worst and, if they are `open_ended`,
    at their best."""
    assert reals.positive is not None
    scores = list(reals.values.values())
    worst = np.stack([_ranks(own, missing_last=~reals.positive) for own in scores])
    if not (open_ended and any(np.isnan(own).any() for own in scores)):
        return worst, worst
    return worst, np.stack([_ranks(own, missing_last=reals.positive) for own in scores])


def _ranks(scores: Floats, missing_last: NDArray[np.bool_]) -> Ranks:
    """Whole numbers in the order of the scores. A missing score comes before them all, or after."""
    distinct, ranks = np.unique(scores, return_inverse=True)
    if_missing = np.where(missing_last, len(distinct) + 1, 0)
    return np.where(np.isnan(scores), if_missing, ranks + 1).astype(np.int32)


def _misordered(ranks: Ranks, positive: NDArray[np.bool_]) -> int:
    """Twice the pairs in which the negative example ranks higher, plus the ties."""
    negatives = np.bincount(ranks[~positive], minlength=int(ranks.max()) + 1)
    above = negatives.sum() - negatives.cumsum()
    return int((2 * above + negatives)[ranks[positive]].sum())


def _values(best: Ranks, worst: Ranks, positive: NDArray[np.bool_], block: Places) -> Bounds:
    """Each candidate's least and greatest share of misordered pairs in each block."""
    positives = np.flatnonzero(positive)
    negatives = np.flatnonzero(~positive)
    positive_sizes = np.bincount(block[positives])
    negative_sizes = np.bincount(block[negatives])
    starts = positive_sizes.cumsum() - positive_sizes
    ends = np.repeat(negative_sizes.cumsum(), positive_sizes)

    def misordered(ranks: Ranks) -> NDArray[np.int64]:
        # With the block in the high bits, one sorted list has each block's examples in order.
        keys = (block << 32) + ranks
        ours = np.sort(keys[positives])
        theirs = np.sort(keys[negatives])
        each = 2 * ends - theirs.searchsorted(ours, "left") - theirs.searchsorted(ours, "right")
        return np.add.reduceat(each, starts)

    most = np.stack([misordered(ranks) for ranks in worst])
    least = most if best is worst else np.stack([misordered(ranks) for ranks in best])
    return mean_bounds(least * BILLION, most * BILLION, 2 * positive_sizes * negative_sizes)
