"""The confusion matrix at a threshold, and the metrics that follow from it."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Counts: TypeAlias = "NDArray[np.int64]"
Count = TypeVar("Count", int, Counts)


class Confusion(NamedTuple, Generic[Count]):
    """The four cells, for one threshold or for an array of them."""

    true_positives: Count
    false_positives: Count
    false_negatives: Count
    true_negatives: Count


def worst_between(lenient: Confusion[Count], strict: Confusion[Count]) -> Confusion[Count]:
    """Each cell at its worst over the thresholds between two. Every cell is monotone."""
    return Confusion(
        strict.true_positives,
        lenient.false_positives,
        strict.false_negatives,
        lenient.true_negatives,
    )


class Metric(NamedTuple):
    """The ratio `hit_weight * hits / (hit_weight * hits + misses)`, as `Metric` is in Lean."""

    name: str
    hit_cells: tuple[str, ...]
    miss_cells: tuple[str, ...]
    counted: str
    """What a report calls a hit or a miss."""
    hit_weight: int = 1
    is_monotone: bool = False
    """Whether it is monotone in the threshold, under every law."""
    walks_up: bool = False
    """Whether its tests go from the lenient thresholds to the strict."""

    def hits(self, confusion: Confusion[Count]) -> Count:
        """How many examples are hits."""
        return _total(confusion, self.hit_cells)

    def misses(self, confusion: Confusion[Count]) -> Count:
        """How many examples are misses."""
        return _total(confusion, self.miss_cells)

    def observed(self, confusion: Confusion[int]) -> Fraction | None:
        """Its value on the sample, or None if no example counts."""
        hits = self.hit_weight * self.hits(confusion)
        whole = hits + self.misses(confusion)
        return Fraction(hits, whole) if whole else None


def _total(confusion: Confusion[Count], cells: tuple[str, ...]) -> Count:
    """The sum of some cells of a confusion matrix."""
    first, *others = (getattr(confusion, cell) for cell in cells)
    total: Count = sum(others, first)
    return total


_TP, _FP, _FN, _TN = Confusion._fields
METRICS = {
    metric.name: metric
    for metric in (
        Metric("precision", (_TP,), (_FP,), "flagged example"),
        Metric("recall", (_TP,), (_FN,), "positive example", is_monotone=True, walks_up=True),
        Metric("specificity", (_TN,), (_FP,), "negative example", is_monotone=True),
        Metric("f1", (_TP,), (_FP, _FN), "flagged or positive example", hit_weight=2),
        Metric("accuracy", (_TP, _TN), (_FP, _FN), "example"),
    )
}
