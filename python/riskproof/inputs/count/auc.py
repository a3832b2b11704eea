"""From a classifier's scores to its share of misordered pairs: in all, and in each block."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.inputs.count.blocks import MAX_BLOCKS, most_blocks, of_blocks, with_observed
from riskproof.inputs.count.dealing import dealt
from riskproof.inputs.reading import Reading
from riskproof.limits import BILLION
from riskproof.losses import Losses
from riskproof.losses.reals import Floats


def blocks_for_auc(positives: int, negatives: int) -> int:
    """How many blocks classes of these sizes are dealt into. Recounts depend on this.

    Larger blocks compare more of the pairs, but Gaffke's test allows for one more block at its
    worst. For m examples, the two costs balance near m^(3/4) blocks.
    """
    balanced = math.isqrt(math.isqrt((positives + negatives) ** 3))
    return most_blocks(min(positives, negatives), min(balanced * 3 // 2, MAX_BLOCKS))


def as_auc(whole: Losses, reading: Reading) -> Losses:
    """The losses whose mean is one less the AUC of the scores that these hold."""
    if reading.grouping is not None:
        raise InputError(f"no theorem covers AUC with {reading.grouping_flag}")
    assert whole.reals is not None
    assert whole.reals.positive is not None
    positive = whole.reals.positive
    sizes = {"positive": int(positive.sum()), "negative": int((~positive).sum())}
    for name, size in sizes.items():
        if not size:
            raise InputError(f"AUC needs examples of both classes, but none is {name}")
    blocks = blocks_for_auc(*sizes.values())
    block = dealt((~positive).astype(np.intp), whole.reals.ids, blocks)
    # Twice the number of pairs, as a tie counts a half.
    halves = 2 * np.bincount(block[positive]) * np.bincount(block[~positive])
    all_halves = 2 * math.prod(sizes.values())
    low, high = np.empty((2, len(whole.errors), blocks), np.int32)
    observed = {}
    for row, name in enumerate(whole.errors):
        scores = whole.reals.values[name]
        most = least = _misordered(_ranks(scores, missing_last=~positive), positive, block)
        if reading.missing == "unknown" and np.isnan(scores).any():
            least = _misordered(_ranks(scores, missing_last=positive), positive, block)
        low[row] = least[1] * BILLION // halves
        high[row] = -(-most[1] * BILLION // halves)
        observed[name] = Fraction(least[0], all_halves), Fraction(most[0], all_halves)
    return replace(
        with_observed(whole, observed),
        sampling="class-blocks",
        strata=sizes,
        blocks=of_blocks(whole, (low, high)),
    )


def _ranks(scores: Floats, missing_last: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Whole numbers in the order of the scores. A missing score comes before them all, or after."""
    distinct, ranks = np.unique(scores, return_inverse=True)
    return np.where(np.isnan(scores), missing_last * (len(distinct) + 1), ranks + 1)


def _misordered(
    ranks: NDArray[np.int64], positive: NDArray[np.bool_], block: NDArray[Any]
) -> tuple[int, NDArray[np.int64]]:
    """Twice the pairs in which the negative example ranks higher, plus the ties: of all pairs, and
    of those within each block."""
    span = int(ranks.max()) + 1
    negatives = np.bincount(ranks[~positive], minlength=span)
    above = negatives.sum() - negatives.cumsum()
    in_all = int((2 * above + negatives)[ranks[positive]].sum())
    # With the block in the high digits, one sorted list has each block's examples in order.
    keys = block * span + ranks
    ours, theirs = np.sort(keys[positive]), np.sort(keys[~positive])
    own_block = ours // span
    ends = np.bincount(block[~positive]).cumsum()[own_block]
    each = 2 * ends - theirs.searchsorted(ours, "left") - theirs.searchsorted(ours, "right")
    starts = np.flatnonzero(np.diff(own_block, prepend=-1))
    return in_all, np.add.reduceat(each, starts)
