"""The exact robust loss of a linear classifier over a box of inputs.

With v and b the differences in weights and bias between the true class and a rival, the least
margin over a box is ⟨v, center⟩ + b - reach·⟨|v|, free⟩, and a corner attains it. Floating point
decides the sign of nearly every margin. The rows that it leaves in doubt are redone in integers.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.robust.inputs import Flags, Floats
from riskproof.robust.threat import Box

DIGITS = 53
"""The bits of a double."""
FINEST = -1074
"""Every double is a whole multiple of 2^FINEST."""
SMALLEST_NORMAL = 2.0**-1022


@dataclass(frozen=True)
class ArgMax:
    """Answers the first class whose score, in exact arithmetic, is highest."""

    weights: Floats
    bias: Floats
    classes: Mapping[Hashable, int]
    """Each class's row in the weights."""

    def losses(self, box: Box, label: Hashable) -> Flags:
        """The rows whose box holds a point where the answer is not `label`."""
        if label not in self.classes:
            return np.ones(len(box.center), bool)
        true = self.classes[label]
        rivals = np.delete(np.arange(len(self.classes)), true)
        margins, slack = self._rounded_margins(box, true, rivals)
        decided = np.isfinite(margins) & (np.abs(margins) > slack)
        lost = np.asarray((decided & (margins < 0)).any(axis=1))
        rows = np.flatnonzero(~lost & ~decided.all(axis=1))
        if len(rows):
            rivals = rivals[~decided[rows].all(axis=0)]
            exact = self._exact_margins(box, rows, true, rivals)
            lost[rows] = ((exact < 0) | ((exact == 0) & (rivals < true))).any(axis=1)
        return lost

    def _rounded_margins(self, box: Box, true: int, rivals: NDArray[Any]) -> tuple[Floats, Floats]:
        """The least margins, and a bound on their errors for any order of summation.

        Each term passes through at most d + 5 roundings of relative size 2^-53, and the bound is
        twice that. The small constants cover underflow. Overflow leaves a margin undecided.
        """
        with np.errstate(all="ignore"):
            gaps = (self.weights[true] - self.weights[rivals]).T
            offsets, sizes = self.bias[true] - self.bias[rivals], np.abs(gaps)
            margins = box.center @ gaps + offsets - float(box.reach) * (box.free @ sizes)
            total = np.outer(box.extent + SMALLEST_NORMAL, sizes.sum(axis=0)) + np.abs(offsets)
            return margins, (len(gaps) + 5) * (total * 2.0 ** (1 - DIGITS) + SMALLEST_NORMAL)

    def _exact_margins(
        self, box: Box, rows: NDArray[Any], true: int, rivals: NDArray[Any]
    ) -> NDArray[Any]:
        """The least margins as Python integers, all scaled by one positive factor."""
        own, others = self.weights[[true]], self.weights[rivals]
        side = np.where(own >= others, 1.0, -1.0)
        both = np.concatenate([[true], rivals])
        scores = _exact_products(box.center[rows], self.weights[both])
        scores += _exact_products(np.ones((1, 1)), self.bias[both, None])
        pulls = _exact_products(box.free[rows], np.concatenate([side * own, side * others]))
        lead = scores[:, :1] - scores[:, 1:]
        pull = pulls[:, : len(rivals)] - pulls[:, len(rivals) :]
        return np.asarray(lead * box.reach.denominator - pull * box.reach.numerator)


def _exact_products(left: Floats, right: Floats) -> NDArray[Any]:
    """`left @ right.T` without rounding, as Python integers in units of 2^(2·FINEST).

    Both are cut into slices of so few bits that floating point multiplies them exactly.
    """
    bits = (DIGITS - left.shape[1].bit_length()) // 2
    total = np.zeros((len(left), len(right)), object)
    right_slices = list(_slices(right, bits))
    for a, a_power in _slices(left, bits):
        for b, b_power in right_slices:
            total += (a @ b.T).astype(np.int64).astype(object) << (a_power + b_power - 2 * FINEST)
    return total


def _slices(rest: Floats, bits: int) -> Iterator[tuple[Floats, int]]:
    """Arrays of whole numbers below 2^bits, with the powers of two that sum them to `rest`."""
    while largest := np.abs(rest).max():
        power = max(int(np.frexp(largest)[1]) - bits, FINEST)
        with np.errstate(under="ignore"):
            whole = np.trunc(rest / 2.0**power)
            rest = rest - whole * 2.0**power
        yield whole, power
