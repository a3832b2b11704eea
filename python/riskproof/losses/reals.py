"""Results that have no scale, such as latencies or a classifier's scores, held in memory."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Reals:
    """Each candidate's number on each example, and what else is known of the examples."""

    values: Mapping[str, Floats]
    """NaN where a result is missing, and the mean where an example is repeated."""
    positive: NDArray[np.bool_] | None = None
    """Whether each example's label is the positive class."""
    ids: Any = None
    """An Arrow array of texts, if some column identifies the examples."""
    groups: NDArray[Any] | None = None
    """Each example's group or cluster, as a position among `group_names`."""
    group_names: list[str] = field(default_factory=list)
    repeats: Mapping[str, tuple[Floats, NDArray[Any]]] = field(default_factory=dict)
    """If examples are repeated, each candidate's results, and the example of each."""

    def mean(self, name: str) -> float:
        """The mean over the examples on which it is known, in any order. NaN if there is none."""
        values = self.values[name]
        known = values[~np.isnan(values)]
        return float(np.sort(known).mean()) if len(known) else math.nan

    def results(self, name: str) -> tuple[Floats, Floats]:
        """The known results in ascending order, and their weights. An example's add up to 1."""
        if name not in self.repeats:
            numbers = np.sort(self.values[name][~np.isnan(self.values[name])])
            return numbers, np.ones(len(numbers))
        numbers, examples = self.repeats[name]
        weights = 1 / np.bincount(examples)[examples]
        order = np.lexsort((weights, numbers))[: np.count_nonzero(~np.isnan(numbers))]
        return numbers[order], weights[order]

    def quantile(self, name: str, share: Any) -> float:
        """The least result that this share of the known ones do not exceed, or else NaN."""
        numbers, weights = self.results(name)
        if not len(numbers):
            return math.nan
        totals = weights.cumsum()
        wanted = float(Fraction(str(share)) * Fraction(totals[-1]))
        return float(numbers[totals.searchsorted(wanted * (1 - 1e-12))])
