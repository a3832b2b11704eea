"""The exact robust loss of a linear classifier over a box of inputs.

With v and b the differences in weights and bias between the true class and a rival, the least
margin over a box is ⟨v, center⟩ + b - reach·⟨|v|, free⟩, and a corner attains it. Floating point
decides the sign of nearly every margin. The rows that it leaves in doubt are redone in integers.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.robust.inputs import Flags, Floats
from riskproof.robust.threat import Boxes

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

    def losses(self, boxes: Boxes, label: Hashable) -> Flags:
        """For each reach, the rows whose box holds a point where the answer is not `label`."""
        if label not in self.classes:
            return np.ones((len(boxes.reaches), len(boxes.center)), bool)
        true = self.classes[label]
        rivals = np.delete(np.arange(len(self.classes)), true)
        margins, error = self._rounded_margins(boxes, true, rivals)
        decided = np.isfinite(margins) & (np.abs(margins) > error)
        losses = np.asarray((decided & (margins < 0)).any(axis=2))
        for reach, lost, sure in zip(boxes.reaches, losses, decided, strict=True):
            rows = np.flatnonzero(~lost & ~sure.all(axis=1))
            if len(rows):
                close = rivals[~sure[rows].all(axis=0)]
                exact = self._exact_margins(boxes, reach, rows, true, close)
                lost[rows] = ((exact < 0) | ((exact == 0) & (close < true))).any(axis=1)
        return losses

    def _rounded_margins(
        self, boxes: Boxes, true: int, rivals: NDArray[Any]
    ) -> tuple[Floats, Floats]:
        """The least margins by reach, row and rival, and a bound on their errors for any order of
        summation.

        Each term passes through at most d + 5 roundings of relative size 2^-53, and the bound is
        twice that. The small constants cover underflow. Overflow leaves a margin undecided.
        """
        with np.errstate(all="ignore"):
            slopes = (self.weights[true] - self.weights[rivals]).T
            offsets = self.bias[true] - self.bias[rivals]
            sizes = np.abs(slopes)
            pulls = np.multiply.outer(list(map(float, boxes.reaches)), boxes.free @ sizes)
            margins = boxes.center @ slopes + offsets - pulls
            total = np.outer(boxes.extent + SMALLEST_NORMAL, sizes.sum(axis=0)) + np.abs(offsets)
            return margins, (len(slopes) + 5) * (total * 2.0 ** (1 - DIGITS) + SMALLEST_NORMAL)

    def _exact_margins(
        self, boxes: Boxes, reach: Fraction, rows: NDArray[Any], true: int, rivals: NDArray[Any]
    ) -> NDArray[Any]:
        """The least margins as Python integers, all scaled by one positive factor."""
        own = self.weights[[true]]
        others = self.weights[rivals]
        biases = self.bias[[true], None], self.bias[rivals, None]
        side = np.where(own >= others, 1.0, -1.0)
        free = boxes.free[rows] if len(boxes.free) > 1 else boxes.free
        terms = [
            (factor, *term)
            for factor, operands in [
                (reach.denominator, (boxes.center[rows], own, others)),
                (reach.denominator, (np.ones((1, 1)), *biases)),
                (-reach.numerator, (free, side * own, side * others)),
            ]
            for term in _exact_terms(*operands)
        ]
        finest = min((power for *_, power in terms), default=0)
        margins = np.zeros((len(rows), len(rivals)), object)
        for factor, whole, power in terms:
            margins += whole.astype(object) * (factor << (power - finest))
        return margins


def _exact_terms(x: Floats, first: Floats, second: Floats) -> Iterator[tuple[NDArray[Any], int]]:
    """Arrays of integers, with the powers of two that sum them to `x @ (first - second).T`.

    The factors are cut into slices of so few bits that floating point multiplies them exactly.
    """
    bits = (DIGITS - x.shape[1].bit_length()) // 2
    weight_slices = list(_slices(np.concatenate([first, second]), bits))
    for a, a_power in _slices(x, bits):
        for b, b_power in weight_slices:
            products = (a @ b.T).astype(np.int64)
            whole = products[:, : len(first)] - products[:, len(first) :]
            if whole.any():
                yield whole, a_power + b_power


def _slices(rest: Floats, bits: int) -> Iterator[tuple[Floats, int]]:
    """Arrays of whole numbers below 2^bits, with the powers of two that sum them to `rest`."""
    while largest := np.abs(rest).max():
        power = max(int(np.frexp(largest)[1]) - bits, FINEST)
        with np.errstate(under="ignore"):
            whole = np.trunc(rest / 2.0**power)
            rest = rest - whole * 2.0**power
        yield whole, power
