"""Losses on more examples than fit in memory."""

import numpy as np

from riskproof.common.validation import BILLION
from riskproof.losses import Losses
from riskproof.losses.chunks import Chunk, ChunkStore
from riskproof.losses.tallies import Tally


class Repeated:
    """Each shard is one row, which stands for many."""

    def __init__(self, cells, weights, rounded):
        rows = cells.T[:, :, None].astype(np.int32)
        self.stores = [ChunkStore([Chunk.of((x - (x % BILLION > 0) * rounded, x))]) for x in rows]
        self.weights = weights

    def summaries(self, work, add=None):
        return list(map(self.times, map(work, self.stores), self.weights))

    @staticmethod
    def times(summary, weight):
        if isinstance(summary, Tally):
            summary.counts *= weight
            summary.sums *= weight
            return summary
        if isinstance(summary, tuple):
            return summary[0] * weight, summary[1] * weight, summary[2]
        return summary.astype(np.int64) * weight


def repeated(cells, weights, fractional, rounded=False):
    """`cells` has billionths by candidate and row, and each row occurs `weights` times."""
    stores = Repeated(cells, weights, rounded)
    totals = sum(stores.summaries(lambda store: store.totals))
    positions = {str(k): k for k in range(len(cells))}
    return Losses.of_totals(int(weights.sum()), positions, totals, fractional, stores)
