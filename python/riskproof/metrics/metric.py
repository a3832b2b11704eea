"""The base class of the metrics, and what they are told of a certificate."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from riskproof.inputs import names
from riskproof.inputs.reading import Reading
from riskproof.messages.text import on_rows
from riskproof.metrics.units import Units
from riskproof.robust.record import Robustness
from riskproof.samplings import Sampling

HEADING_WIDTH = 28


class Measured(NamedTuple):
    """What a certificate records of how its losses came about."""

    reading: Reading
    sampling: Sampling
    binary: bool
    """Whether every loss that is known is 0 or 1, as far as the counts tell."""
    robust: Robustness | None

    @property
    def columns(self) -> list[str]:
        """The names of the value: a column, or a log's metric for each task.

        A wide table has none, as its columns are named after the candidates.
        """
        if not self.reading.schema:
            return [self.reading.value] if self.reading.value else []
        named = (schema for schema in self.reading.schema if schema.layout != "wide")
        return list(dict.fromkeys(column for schema in named for column in schema.counted))

    def is_named(self, pattern: str) -> bool:
        """Whether the value has a name, and each of its names has this pattern."""
        return bool(self.columns) and all(names.fits(name, pattern) for name in self.columns)


class Metric(ABC):
    """What a risk is to the user. Its words can hold the user's own, which a report must escape."""

    name: str
    """What it is called on one population, such as "accuracy" or "mean score"."""
    units: Units
    counts_errors: bool = False
    """Whether a loss of 1 is a wrong answer, so that a report may say how many there were."""
    lacking: str = ""
    """Why a candidate may have no observed value, if it may."""

    def __init__(self, measured: Measured) -> None:
        self.measured = measured

    @classmethod
    @abstractmethod
    def describes(cls, measured: Measured) -> bool:
        """Whether this is the metric, if none before it in `METRICS` is."""

    @property
    def noun(self) -> str:
        """What a candidate's risk is called. A mean over groups is no figure of the population."""
        sampling = self.measured.sampling
        if not sampling.reweighs:
            return self.name
        return f"mean per-{sampling.group_noun()} {self.name.removeprefix('mean ')}"

    @property
    def rows(self) -> str:
        """The words for which rows were read.

        Such as "on the rows where 'split' is 'test'", or nothing if every row was read.
        """
        return on_rows(self.measured.reading.where)

    @property
    def phrase(self) -> str:
        """The noun with the population that the theorem is about, as a verdict must give it."""
        return " ".join(filter(None, [self.noun, self.measured.sampling.population(), self.rows]))

    @property
    def heading(self) -> str:
        """What heads a column of candidates' values."""
        return _heading(self.noun)

    @property
    def group_heading(self) -> str:
        """The heading for a column of its values in single groups."""
        return _heading(self.name)

    @property
    def title(self) -> str:
        """What a plot says beside its axes, if they do not name the whole population."""
        return "" if self.phrase == self.noun else self.phrase


def _heading(noun: str) -> str:
    """A noun as a column's heading. One that is too long is left to the verdict above."""
    return noun if len(noun) <= HEADING_WIDTH else "value"
