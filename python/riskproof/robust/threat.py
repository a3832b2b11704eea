"""What a model may be shown once an input has been perturbed, and then thresholded."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from riskproof.common.validation import Number
from riskproof.robust.inputs import Flags, Floats
from riskproof.robust.record import LARGEST, real


def meanings(name: str, value: Number, least: Decimal = -LARGEST) -> list[Fraction]:
    """What a number may mean: the value that it holds, then the digits that it prints as."""
    printed = Fraction(real(name, value, least))
    held = Fraction(float(value)) if isinstance(value, float | np.floating) else printed
    return [held] if held == printed else [held, printed]


def at_least(x: Floats, edge: Fraction) -> Flags:
    """Where `x >= edge`, exactly: no float lies between the edge and the next one up."""
    nearest = float(edge)
    ceiling = nearest if nearest >= edge else math.nextafter(nearest, math.inf)
    return x.astype(np.float64, copy=False) >= ceiling


def signs(x: Floats, cut: Fraction) -> Floats:
    """T(x): +1 where `x >= cut` and -1 elsewhere, in the type of `x`."""
    return np.where(at_least(x, cut), x.dtype.type(1), x.dtype.type(-1))


@dataclass(frozen=True)
class Boxes:
    """For each row and each reach, a box with the corners `center ± reach * free`, all of which a
    perturbation can show the model."""

    center: Floats
    free: Floats
    """1 where a coordinate can change, and 0 elsewhere. A single row stands for every row."""
    reaches: Sequence[Fraction]
    extent: Floats
    """For each row, about the largest magnitude of a coordinate in its boxes, or more."""


class Threat:
    """A radius and a cut point, under each of their meanings."""

    def __init__(self, radius: Number, cut: Number | None) -> None:
        self.radii = meanings("radius", radius, Decimal(0))
        self.cuts = [] if cut is None else meanings("threshold", cut)

    def straddles(self, x: Floats) -> Flags:
        """The rows whose signs are not the same throughout the ball, under every meaning."""
        radius = max(self.radii)
        may_rise = at_least(x, min(self.cuts) - radius)
        stays_up = at_least(x, max(self.cuts) + radius)
        return np.asarray((may_rise != stays_up).reshape(len(x), -1).any(axis=1))

    def boxes(self, x: Floats) -> Iterator[Boxes]:
        """What a model may be shown, under each reading that makes a difference."""
        x = x.reshape(len(x), -1).astype(np.float64, copy=False)
        if not self.cuts:
            extent = np.abs(x).max(axis=1) + float(max(self.radii))
            yield Boxes(x, np.ones_like(x[:1]), self.radii, extent)
            return
        seen: list[Flags] = []
        for cut in self.cuts:
            for radius in self.radii:
                ends = np.stack([at_least(x, cut + radius), at_least(x, cut - radius)])
                if not any(np.array_equal(ends, other) for other in seen):
                    seen.append(ends)
                    low, high = ends.view(np.int8)
                    center, free = (a.astype(np.float64) for a in (low + high - 1, high - low))
                    yield Boxes(center, free, [Fraction(1)], np.ones(len(x)))
