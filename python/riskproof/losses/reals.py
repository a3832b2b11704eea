"""Results that are held in memory by example: numbers with no scale, and humans' grades."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.losses.chunks import Bounds, as_bounds, taken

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

    def of_examples(self, places: NDArray[np.intp]) -> "Reals":
        """The numbers, labels and ids of some of the examples."""
        values = {name: own[places] for name, own in self.values.items()}
        positive = None if self.positive is None else self.positive[places]
        return Reals(values, positive, None if self.ids is None else self.ids.take(places))

    def of_group(self, group: str) -> "Reals":
        """The numbers on the examples of one group."""
        inside = np.asarray(self.groups == self.group_names.index(group))
        places = np.flatnonzero(inside)
        repeats = {
            name: (numbers[inside[examples]], places.searchsorted(examples[inside[examples]]))
            for name, (numbers, examples) in self.repeats.items()
        }
        return Reals({name: own[inside] for name, own in self.values.items()}, repeats=repeats)

    def every_result(self, name: str, examples: int) -> tuple[Floats, NDArray[Any] | None]:
        """The results on so many examples and, if those are repeated, the example of each.

        An example that has no row gets one result, which is NaN.
        """
        if name not in self.repeats:
            own = self.values[name]
            return np.concatenate([own, np.full(examples - len(own), np.nan)]), None
        numbers, of_result = self.repeats[name]
        absent = np.flatnonzero(np.bincount(of_result, minlength=examples) == 0)
        padded = np.concatenate([numbers, np.full(len(absent), np.nan)])
        return padded, np.concatenate([of_result, absent])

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
        weights = 1 / np.bincount(examples).take(examples)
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


@dataclass(frozen=True)
class Labelled:
    """The losses that a judge gave and, on some examples, people. Arrays go by candidate, in the
    order of the losses' totals, and then by example."""

    judge: Bounds
    human: Bounds
    """From 0 to 1 where nobody gave a grade."""
    labelled: NDArray[np.bool_]
    ids: Any = None
    groups: NDArray[Any] | None = None
    """As `Reals` has them, with `ids`."""

    @property
    def graded(self) -> NDArray[np.bool_]:
        """Whether humans graded each example, for any candidate."""
        return np.asarray(self.labelled.any(axis=0))

    def of_examples(self, places: NDArray[np.intp]) -> "Labelled":
        """The grades and ids of some of the examples."""
        judge, human = (as_bounds(taken(each, places)) for each in (self.judge, self.human))
        ids = None if self.ids is None else self.ids.take(places)
        return Labelled(judge, human, self.labelled[:, places], ids)
