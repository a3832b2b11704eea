"""What a requirement says. Each record prints as the canonical text that parses back to it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

from riskproof.inputs.schema import MetricName
from riskproof.requirements.tokens import written_name

BUILT_IN_METRICS: tuple[str, ...] = get_args(MetricName)
"""Without quotes, these names mean metrics that are computed from labels and predictions."""


@dataclass(frozen=True)
class Measure:
    """What is measured: a built-in metric, the mean of a column, or a quantile of a column."""

    name: str
    quantile: Decimal | None = None
    """A share between 0 and 1, such as 0.95 for `p95(latency)`."""
    built_in: bool = False
    """Whether the name is one of `BUILT_IN_METRICS`, and was not quoted."""

    def __str__(self) -> str:
        if self.quantile is not None:
            return f"p{plain(shifted(self.quantile, 2))}({written_name(self.name)})"
        is_shadowed = self.name in BUILT_IN_METRICS and not self.built_in
        return written_name(self.name, force_quotes=is_shadowed)


@dataclass(frozen=True)
class Requirement:
    """The claim that a measure is at least, or at most, `factor * baseline + offset`."""

    measure: Measure
    comparison: Literal[">=", "<="]
    offset: Decimal
    factor: Decimal = Decimal(0)
    """Zero for a fixed target, and positive for one that is set by the baseline."""
    percent: bool = False
    """Whether a fixed target was written as a percentage. The offset of `2%` is 0.02."""

    @property
    def at_least(self) -> bool:
        """Whether higher values meet the requirement."""
        return self.comparison == ">="

    @property
    def uses_baseline(self) -> bool:
        """Whether the target depends on the baseline's value."""
        return self.factor != 0

    @property
    def target(self) -> str:
        """The right side, such as `2%` or `baseline - 0.02`."""
        if self.percent:
            return f"{plain(shifted(self.offset, 2))}%"
        if not self.uses_baseline:
            return plain(self.offset)
        multiple = "baseline" if self.factor == 1 else f"{plain(self.factor)} * baseline"
        if self.offset == 0:
            return multiple
        sign = "+" if self.offset > 0 else "-"
        return f"{multiple} {sign} {plain(self.offset.copy_abs())}"

    def __str__(self) -> str:
        return f"{self.measure} {self.comparison} {self.target}"


def shifted(number: Decimal, places: int) -> Decimal:
    """A number times a power of ten. Unlike `Decimal.scaleb`, it never rounds."""
    sign, digits, exponent = number.as_tuple()
    return Decimal((sign, digits, int(exponent) + places))


def plain(number: Decimal) -> str:
    """A number's digits, with no exponent and no zeros at the end of its fraction."""
    if number == 0:
        return "0"
    digits = f"{number:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
