"""The metrics that set a classifier's hits against its misses, and ignore the other examples.

`Formal/Learning/Rate.lean` has the same notion.
"""

from typing import NamedTuple


class Labels(NamedTuple):
    """Whether something holds for a negative label, and for a positive one."""

    negative: bool
    positive: bool


_NEGATIVE, _POSITIVE, _BOTH = Labels(True, False), Labels(False, True), Labels(True, True)


class Ratio(NamedTuple):
    """A metric that is the weighted share of hits among hits and misses."""

    noun: str
    miss_on: Labels
    """The labels on which a wrong prediction is a miss."""
    hit_on: Labels
    """Those on which a right prediction is a hit."""
    lacking: str
    """Why a candidate has no value, with a place for the positive class."""
    hit_weight: int = 1
    """How many misses a hit is worth."""

    @property
    def same_units(self) -> bool:
        """Whether the labels alone say which examples count, so that all candidates share them."""
        return self.miss_on == self.hit_on


RATIOS = {
    "precision": Ratio("precision", _NEGATIVE, _POSITIVE, "it never predicts {}"),
    "recall": Ratio("recall", _POSITIVE, _POSITIVE, "no label is {}"),
    "specificity": Ratio("specificity", _NEGATIVE, _NEGATIVE, "every label is {}"),
    "f1": Ratio("F1 score", _BOTH, _POSITIVE, "no label or prediction is {}", hit_weight=2),
}
