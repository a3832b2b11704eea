"""The one form that every input becomes: all that the bounds need to know about the data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeAlias

Total: TypeAlias = int | Decimal

LOSS_PLACES = 9
"""Fractional losses are rounded to this many places: up for `errors`, down for the other total."""
MOMENT_ERROR = 1e-8
"""`moments` may be off by this much for each example."""


@dataclass(frozen=True)
class Counts:
    """Each candidate's total loss, and a way to compare candidates example by example."""

    examples: int
    errors: Mapping[str, Total]
    """In the input's order. Where a total is not known exactly, an upper bound on it."""
    errors_at_least: Mapping[str, Total] = field(default_factory=dict)
    """A lower bound on each total that is not known exactly."""
    fractional: bool = False
    """Whether a loss can lie strictly between 0 and 1. If not, the totals are integers."""
    disagreements: Callable[[str], Sequence[int]] | None = None
    """For 0-1 losses by row: on how many examples each candidate differs from the named one."""
    moments: Callable[[str], Sequence[Sequence[float]]] | None = None
    """For fractional losses by row: each candidate's sums of D², D³ and D⁴ over the examples,
    where D is the named candidate's loss less its own."""
    notes: tuple[str, ...] = ()
    """What a reader should know about how the input was read."""
