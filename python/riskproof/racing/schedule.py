"""The interface of a schedule, which decides what a race evaluates next and when it stops."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from riskproof.outcome import BaseResult
from riskproof.racing.results import Integers, Results
from riskproof.settings import Settings

Request: TypeAlias = tuple[int, Integers]
"""A candidate's position, and some places in the shuffled order."""

EVALUATIONS_PER_WORKER = 4
"""In a round, at least. Workers wait for each other at its end, which then costs little."""


class Goal(NamedTuple):
    """What the caller asks of a race. It may change when the race is resumed."""

    settings: Settings
    gap: Decimal
    budget: int | None
    min_batch: int
    workers: int


class Schedule(ABC):
    """The rounds of a race. They depend only on the goal and the results."""

    def __init__(self, results: Results, goal: Goal) -> None:
        self.results = results
        self.goal = goal

    @abstractmethod
    def requests(self) -> list[Request]:
        """The results that the next round lacks, or none if the race is over.

        It is called again only when they have all arrived.
        """

    @abstractmethod
    def result(self) -> BaseResult:
        """What the results so far certify, with notes on how the race went."""

    @abstractmethod
    def standing(self) -> tuple[int, float]:
        """How many candidates are left, and roughly the gap that could be certified now."""

    def warning(self) -> str | None:
        """A reason to think that going on is a waste, if there is one."""
        return None

    def affords(self, requests: Sequence[Request]) -> bool:
        """Whether the budget has room for these."""
        cost = sum(len(places) for _, places in requests)
        budget = self.goal.budget
        return cost == 0 or budget is None or self.results.count + cost <= budget

    def least_step(self, candidates: int) -> int:
        """The fewest examples that a round should ask of each of so many candidates."""
        to_occupy_workers = math.ceil(EVALUATIONS_PER_WORKER * self.goal.workers / candidates)
        return max(self.goal.min_batch, to_occupy_workers)
