"""What a requirement tests: a figure in the user's units, and a quantity from 0 to 1 behind it."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Measure, Range
from riskproof.messages.text import quoted
from riskproof.metrics.units import Units
from riskproof.requirements import BUILT_IN_METRICS, Requirement, records
from riskproof.requirements.records import plain

UNIT_RANGE = (Decimal(0), Decimal(1))

_T = TypeVar("_T")


def to_count(named: records.Measure, *, rising: bool) -> Measure:
    """What a name in a requirement asks of the input. In quotes, `"recall"` is a column."""
    is_shadowed = named.name in BUILT_IN_METRICS and not named.built_in
    return Measure(named.name, "scores" if rising else "losses", column=is_shadowed)


def measure_for(requirement: Requirement, scales: Mapping[str, Range]) -> Measure:
    """What to count for a requirement. A loss of 1 is the end that the requirement is against."""
    measure = to_count(requirement.measure, rising=requirement.at_least)
    if is_quantile(requirement):
        return replace(measure, cut=requirement.offset, real=True)
    return replace(measure, range=scales.get(measure.name))


def position_of(wanted: Measure, reading: Reading) -> int:
    """Where a measure stands among those of a reading, whatever its scale is."""
    for position, measure in enumerate(reading.measures):
        if replace(measure, range=None) == replace(wanted, range=None):
            return position
    raise InputError(f"the reading lacks the measure {quoted(wanted.name)}")


@dataclass(frozen=True)
class Condition:
    """A requirement, as a bound on one figure.

    The figure is the measure itself, or the measure less a multiple of the baseline's. The
    requirement says that a quantity from 0 to 1 is at most `threshold`. For a quantile, that is the
    share of the results beyond the target. Any other figure is an affine function of it.
    """

    requirement: Requirement
    measure: int
    """The position of what it counts, among the measures of the reading."""
    scale: Range

    @classmethod
    def of(cls, requirement: Requirement, reading: Reading) -> "Condition":
        """The condition of a requirement on an input, if there is anything to test."""
        position = position_of(measure_for(requirement, {}), reading)
        scale = reading.of_measure(position).range or UNIT_RANGE
        condition = cls(requirement, position, UNIT_RANGE if is_quantile(requirement) else scale)
        condition._check()
        return condition

    def _check(self) -> None:
        requirement = self.requirement
        (low, high) = self.scale
        text = quoted(requirement)
        scale = f"{quoted(requirement.measure.name)} is on a scale from {low:f} to {high:f}"
        if requirement.percent and self.scale != UNIT_RANGE:
            raise InputError(f"{text} has a percentage, but {scale}; write the target in its units")
        if not 0 <= self.threshold < 1:
            outcome = "no candidate could meet" if self.threshold < 0 else "any candidate meets"
            raise InputError(
                f"{outcome} {text}, as {scale}; write the target in those units (2% is 0.02), or "
                "give the scale with --scale COL LO HI"
            )

    @property
    def is_scaled(self) -> bool:
        """Whether it sets the measure against a multiple of the baseline's, other than 1."""
        return self.requirement.factor not in (0, 1)

    @property
    def weights(self) -> tuple[Fraction, Fraction]:
        """The weights of a candidate's loss and the baseline's in their difference. One is 1."""
        factor = Fraction(self.requirement.factor)
        return 1 / max(factor, Fraction(1)), min(factor, Fraction(1))

    @cached_property
    def measure_units(self) -> Units:
        """What a mean loss is, in the units of what is counted."""
        low, high = map(Fraction, self.scale)
        if self.requirement.at_least and not is_quantile(self.requirement):
            return Units(best=high, worst=low)
        return Units(best=low, worst=high)

    @cached_property
    def units(self) -> Units:
        """What the quantity is as a figure. Against a baseline, it is (1 + difference) / 2."""
        own = self.measure_units
        if not self.requirement.uses_baseline:
            return own
        centre = own.best * (1 - Fraction(self.requirement.factor))
        radius = (own.worst - own.best) / self.weights[0]
        return Units(best=centre - radius, worst=centre + radius)

    @property
    def target(self) -> Decimal:
        """The value that the figure must reach, or must not exceed."""
        return self.requirement.offset

    @cached_property
    def threshold(self) -> Fraction:
        """The most that the quantity may be."""
        share = self.requirement.measure.quantile
        if share is None:
            return self.quantity(self.target)
        return Fraction(share) if self.requirement.at_least else 1 - Fraction(share)

    @property
    def sign(self) -> int:
        """The factor that makes the higher figures the worse."""
        return -1 if self.requirement.at_least else 1

    def signed(self, figure: Decimal) -> float:
        """A value of a quantile as its results are read, times `sign`."""
        return self.sign * float(figure)

    def limits(self, lower: _T, upper: _T) -> tuple[_T, _T]:
        """The limit that must meet the target, and the opposite one. It is its own inverse."""
        return (lower, upper) if self.requirement.at_least else (upper, lower)

    def quantity(self, figure: Decimal) -> Fraction:
        """The quantity at which the figure has this value."""
        return (Fraction(figure) - self.units.best) / (self.units.worst - self.units.best)

    @property
    def figure(self) -> str:
        """What the figure is called, such as "latency - 1.1 * baseline"."""
        requirement = self.requirement
        if self.is_scaled:
            return f"{requirement.measure} - {plain(requirement.factor)} * baseline"
        if requirement.uses_baseline:
            return f"{requirement.measure} - baseline"
        return str(requirement.measure)


def is_quantile(requirement: Requirement) -> bool:
    """Whether a requirement is on a quantile, and not on a mean or a rate."""
    return requirement.measure.quantile is not None
