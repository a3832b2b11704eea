"""The interface of a schedule, which decides what a race evaluates next and when it stops."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from riskproof.common.settings import Settings
from riskproof.racing.results import Integers, Results
from riskproof.results.outcome import BaseResult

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

    def ending(
        self, *, reached: bool, over: bool, out_of_budget: bool, obstacle: str | None = None
    ) -> str:
        """Why the race stopped, and what it spent.

        `obstacle` is what keeps the gap wide, if more examples would not narrow it.
        """
        course = self.results.course
        every = len(course.candidates) * course.examples
        spent = f"{self.results.count:,} of {every:,} possible evaluations"
        gap = f"{self.goal.gap:f}"
        if reached:
            return f"The race reached the gap of {gap} with {spent}."
        if not over:
            return f"The race has not yet reached the gap of {gap}, after {spent}."
        if out_of_budget:
            return (
                f"The budget ran out before the gap reached {gap}, after {spent}. With its log "
                "and a larger budget, the race goes on from here."
            )
        if obstacle:
            return f"After {spent}, only {obstacle} keep the gap above {gap}."
        return f"The examples ran out before the gap reached {gap}, after {spent}."

    def least_step(self, candidates: int) -> int:
        """The fewest examples that a round should ask of each of so many candidates."""
        to_occupy_workers = math.ceil(EVALUATIONS_PER_WORKER * self.goal.workers / candidates)
        return max(self.goal.min_batch, to_occupy_workers)
