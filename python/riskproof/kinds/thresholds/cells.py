"""One scorer's counts at every threshold. They change only at its scores."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds.tails import Floats
from riskproof.common.doubles import HIGHEST, LOWEST, short_between
from riskproof.kinds.thresholds.confusion import Confusion, Counts
from riskproof.kinds.thresholds.record import Cut


class Cells:
    """The thresholds, cut at each score and at some more edges.

    The cell `i` has those above `edges[i - 1]` and up to `edges[i]`. They all flag the same rows.
    """

    def __init__(self, scores: Floats, positive: NDArray[np.bool_], edges: Iterable[float]) -> None:
        positives = np.sort(scores[positive])
        negatives = np.sort(scores[~positive])
        self.positives = len(positives)
        self.negatives = len(negatives)
        # A stable sort merges the sorted parts in one pass.
        points = np.concatenate([positives, negatives, sorted([*edges, HIGHEST])])
        order = points.argsort(kind="stable")
        points = points[order]
        starts = np.flatnonzero(np.concatenate([[True], points[1:] != points[:-1]]))
        self.edges: Floats = points[starts]
        is_positive = order < self.positives
        is_negative = (order < len(scores)) & ~is_positive
        self._false_negatives = (is_positive.cumsum() - is_positive)[starts]
        self._true_negatives = (is_negative.cumsum() - is_negative)[starts]
        last = min(self.containing(scores.max()) + 1, len(self.edges) - 1)
        self.near_scores = slice(self.containing(scores.min()), last + 1)
        """From the last cell that flags every example to the first that flags none."""

    def __len__(self) -> int:
        return len(self.edges)

    def containing(self, threshold: float) -> int:
        """The cell of a threshold."""
        return int(self.edges.searchsorted(threshold))

    def confusion(self, cells: Counts | slice) -> Confusion[Counts]:
        """The confusion matrix at each of these cells."""
        false_negatives = self._false_negatives[cells]
        true_negatives = self._true_negatives[cells]
        return Confusion(
            self.positives - false_negatives,
            self.negatives - true_negatives,
            false_negatives,
            true_negatives,
        )

    def cut(self, threshold: float) -> Cut:
        """The counts at a threshold."""
        cell = self.containing(threshold)
        return Cut(
            threshold,
            self.positives - int(self._false_negatives[cell]),
            self.negatives - int(self._true_negatives[cell]),
        )

    def lowest(self, cell: int) -> float:
        """The most lenient threshold of a cell."""
        return math.nextafter(self.highest(cell - 1), math.inf) if cell else LOWEST

    def highest(self, cell: int) -> float:
        """The strictest threshold of a cell."""
        return float(self.edges[cell])

    def short(self, cell: int) -> float:
        """A threshold of a cell that is easy to copy.

        The two outer cells have no far end. They give 0 and 1 if they can, as suits probabilities.
        """
        below = self.highest(cell - 1) if cell else LOWEST
        highest = self.highest(cell)
        if below == LOWEST and highest >= 0:
            return 0.0
        if highest == HIGHEST and below < 1:
            return 1.0
        below = max(below, highest - abs(highest) - 1)
        highest = min(highest, below + abs(below) + 1)
        return short_between(below, highest)
