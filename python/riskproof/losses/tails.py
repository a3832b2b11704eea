"""The losses of a requirement on a quantile, with any cut in place of its target."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.losses import Losses
from riskproof.losses.chunks import Bounds, Values, as_bounds, mean_bounds, taken
from riskproof.losses.prefixes import of_prefixes


class Tail:
    """One candidate's results in one sample, each times `sign`, so that the higher are worse.

    A result that is missing is beyond every cut or, if such results are `unknown`, may be.
    """

    def __init__(self, losses: Losses, name: str, sign: int, *, unknown: bool) -> None:
        assert losses.reals is not None
        results, self._examples = losses.reals.every_result(name, losses.examples)
        self._results = sign * results
        self._missing = np.isnan(results)
        self._has_unknown = unknown and bool(self._missing.any())
        self._name = name
        self._clusters = losses.reals.groups if losses.clusters else None
        self._strata = list(losses.strata)
        self.values = np.sort(self._results[~self._missing])
        """The known results, from the best."""

    def within(self, cut: float) -> int:
        """How many of the known results are at most the cut."""
        return int(self.values.searchsorted(cut, side="right"))

    def beyond(self, cut: float) -> Losses:
        """The losses that are each the share of an example's results above the cut."""
        surely = self._results[np.newaxis] > cut
        cells: Values = surely | self._missing
        if self._has_unknown:
            cells = as_bounds(surely)[0], as_bounds(cells)[1]
        if self._examples is not None:
            cells = _means(cells, self._examples)
        losses = self._as_losses(cells)
        if self._clusters is None:
            return losses
        means = _means(cells, self._clusters)
        if not self._strata:
            return replace(losses, cluster_means=self._as_losses(means))
        return replace(losses, strata=self._by_size(means, self._clusters))

    def _by_size(self, means: Bounds, clusters: NDArray[Any]) -> dict[str, Losses]:
        """The strata of clusters, in which each example has its cluster's mean loss."""
        largest = list(map(int, self._strata))
        places = np.searchsorted(largest, np.bincount(clusters))[clusters]
        return {
            stratum: self._as_losses(taken(means, clusters[places == place]))
            for place, stratum in enumerate(self._strata)
        }

    def _as_losses(self, cells: Values) -> Losses:
        return of_prefixes({self._name: cells})


def _means(cells: Values, units: NDArray[Any]) -> Bounds:
    """The mean of the cells of each unit, rounded outward."""
    sizes = np.bincount(units)
    low, high = np.zeros((2, 1, len(sizes)), np.int64)
    for sums, ends in zip((low, high), as_bounds(cells), strict=True):
        np.add.at(sums[0], units, ends[0].astype(np.int64))
    return mean_bounds(low, high, sizes)
