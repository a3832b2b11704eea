"""The Lean values that every kind of certificate is built from."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from riskproof.bounds import summaries
from statements.values import Data


def decimal(value: Any) -> Data:
    """A `Decimal`, from text or from any number that has finitely many places."""
    value = Fraction(Decimal(value) if isinstance(value, str) else value)
    places = next(n for n in range(100) if 10**n % value.denominator == 0)
    return Data("RiskProof.Decimal.mk", int(value * 10**places), places)


def design(examples: int, delta: Any, sampling: str = "independent") -> Data:
    """A `Design`."""
    drawn = Data(f"RiskProof.Sampling.{sampling}")
    return Data("RiskProof.Design.mk", drawn, examples, decimal(delta))


def bins(*rows: tuple[int, ...]) -> list[Data]:
    """A list of `Bin`s, from each one's low, high, count, least and most."""
    return [Data("RiskProof.Bin.mk", *row) for row in rows]


def summary(found: summaries.Summary) -> Data:
    """One of the package's summaries as a `Summary`. Only format 1 has moments."""
    match found:
        case summaries.Binary(least, most):
            return Data("RiskProof.Summary.binary", least, most)
        case summaries.Total(least, most):
            return Data("RiskProof.Summary.total", decimal(least), decimal(most))
        case summaries.Ternary(ones, halves, zeros):
            return Data("RiskProof.Summary.ternary", ones, halves, zeros)
        case summaries.Bins(scale, rows):
            return Data("RiskProof.Summary.bins", scale, bins(*rows))
    raise TypeError(f"no conversion for {found}")
