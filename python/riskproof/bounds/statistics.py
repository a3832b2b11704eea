"""Statistics: the bounded values, one for each example, whose mean a test bounds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from riskproof.bounds.summaries import Histogram, Summary
from riskproof.messages.text import quoted


class Statistic(ABC):
    """A value that each candidate has on each example.

    The class says how to read a histogram of the values, and an instance how to count one.
    """

    signed: ClassVar[bool]
    """Whether the values run from -1 to 1, so that a test sees (1 + value) / 2."""
    versus: str | None
    """The candidate whose loss each value is taken from, as `Losses` counts it."""

    @classmethod
    def summary(cls, histogram: Histogram) -> Summary:
        """What a histogram of the values tells a test."""
        return histogram.simplest(cls.signed)

    @classmethod
    def check(cls, histogram: Histogram, name: str, examples: int) -> None:
        """Refuse a malformed histogram. `name` says which one it is."""
        histogram.check(name, examples, cls.signed)

    @abstractmethod
    def mismatch(self, candidate: str) -> str:
        """The message for a candidate's histogram that is not true of the data."""


@dataclass(frozen=True)
class Loss(Statistic):
    """A candidate's own loss."""

    signed = False
    versus = None

    def mismatch(self, candidate: str) -> str:
        return f"the histogram of {quoted(candidate)} is not the data's"


@dataclass(frozen=True)
class Difference(Statistic):
    """The loss of `versus`, less a candidate's own."""

    signed = True
    versus: str

    def mismatch(self, candidate: str) -> str:
        both = f"{quoted(candidate)} from {quoted(self.versus)}"
        return f"the differences of {both} are not the data's"
