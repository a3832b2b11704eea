"""The schedule of a race on a fixed benchmark.

A rival is out once it is shown to be at most the gap ahead of the leader on the whole benchmark.
There are two ways to show that, and each round takes the one that looks cheaper for each rival:

- Sampling evaluates both on more of the first examples of the random order.
- Counting needs all of the leader's results. It adds up the rival's losses until they reach the
  leader's total less the gap, and looks for them first where the leader did worst.

The theorem covers every way of choosing, so nothing here can make a claim false.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from msgspec import structs

from riskproof.bounds import thinning
from riskproof.common.validation import BILLION
from riskproof.common.versions import CURRENT
from riskproof.errors import InputError
from riskproof.kinds.benchmark import BenchmarkResult, Certificate
from riskproof.kinds.benchmark.claims import Lead, Leads, rounded_up
from riskproof.kinds.benchmark.record import Candidate
from riskproof.kinds.kernel import WRITING_MARGINS
from riskproof.racing import leads
from riskproof.racing.leads import Run
from riskproof.racing.results import Floats, Integers, Results
from riskproof.racing.schedule import Goal, Request, Schedule

FIRST_ROUND = 32
"""The examples on which every candidate is evaluated. Fewer would hardly put any out."""
LEAST_GROWTH, MOST_GROWTH = 1.1, 1.5
"""The factors by which a round may enlarge a rival's sample."""


class Rival(NamedTuple):
    """A candidate that is not yet out."""

    position: int
    run: Run
    counts: Candidate
    lead: Lead


class Search(NamedTuple):
    """The examples that a rival lacks, from the hardest for the leader."""

    places: Integers
    enough: int
    """How many of them are likely to put it out."""


class Standings(NamedTuple):
    """The race as its results now stand."""

    evaluations: int
    leader: int
    runs: list[Run]
    candidates: list[Candidate]
    rivals: list[Rival]
    gap: Fraction
    """The least that can be claimed."""


class BenchmarkSchedule(Schedule):
    """Evaluates the leader, and each rival that could still beat it by more than the gap."""

    def __init__(self, results: Results, goal: Goal) -> None:
        super().__init__(results, goal)
        course = results.course
        self._examples = course.examples
        self._gap = Fraction(goal.gap)
        self._rounds = thinning.draw(course.seed, course.examples).rounds
        self._leads = Leads(
            course.examples, len(course.candidates), goal.settings.delta, WRITING_MARGINS
        )
        self._latest: Standings | None = None
        self._is_over = False
        self._is_out_of_budget = False

    def requests(self) -> list[Request]:
        wanted = self._next_round() if self.results.sizes().all() else self._first_round()
        wanted = [(candidate, places) for candidate, places in wanted if len(places)]
        requests = self._within_budget(wanted)
        self._is_over = not requests
        self._is_out_of_budget = self._is_over and bool(wanted)
        return requests

    def result(self) -> BenchmarkResult:
        standings = self._standings()
        course = self.results.course
        excess_risk = rounded_up(standings.gap)
        certificate = Certificate(
            format=CURRENT.number,
            kind="benchmark",
            sampling="thinned",
            method="exact+paired",
            examples=course.examples,
            tried=len(course.candidates),
            delta=self.goal.settings.delta,
            seed=course.seed,
            selected=course.candidates[standings.leader],
            excess_risk=excess_risk if standings.rivals else min(excess_risk, self.goal.gap),
            candidates=tuple(standings.candidates),
            reading=self.results.reading(),
        )
        obstacle = "unknown results" if self.results.failures else "results with over nine decimals"
        ending = self.ending(
            reached=not standings.rivals,
            over=self._is_over,
            out_of_budget=self._is_out_of_budget,
            obstacle=obstacle,
        )
        result = BenchmarkResult.of(certificate, counted=True, notes=(ending,))
        return structs.replace(result, wanted_gap=self.goal.gap)

    def standing(self) -> tuple[int, float]:
        if self._latest is None:
            return len(self.results.course.candidates), 1.0
        return len(self._latest.rivals) + 1, float(self._latest.gap)

    def _standings(self) -> Standings:
        """The leader, the rivals that are left and the gap, on the results so far."""
        if self._latest is not None and self._latest.evaluations == self.results.count:
            return self._latest
        names = self.results.course.candidates
        runs = [Run.of(self.results, candidate) for candidate in range(len(names))]
        if not all(run.prefix for run in runs):
            raise InputError("some candidate has no result yet, so nothing can be certified")
        leader = _leader(runs)
        candidates = []
        rivals = []
        gap = Fraction(0)
        for position, (name, run) in enumerate(zip(names, runs, strict=True)):
            counts = leads.counts(name, run, runs[leader], self._rounds)
            lead = self._leads.of(counts)
            candidates.append(counts)
            gap = max(gap, lead.bound)
            if lead.bound > self._gap:
                rivals.append(Rival(position, run, counts, lead))
        self._latest = Standings(self.results.count, leader, runs, candidates, rivals, gap)
        return self._latest

    # What to evaluate

    def _first_round(self) -> list[Request]:
        """The requests that start every candidate."""
        everyone = range(len(self.results.course.candidates))
        size = max(FIRST_ROUND, self.least_step(len(everyone)))
        if self.goal.budget is not None:
            size = max(min(size, (self.goal.budget - self.results.count) // len(everyone)), 1)
        return [(k, self.results.unknown(k, 0, min(size, self._examples))) for k in everyone]

    def _next_round(self) -> list[Request]:
        """The requests that may narrow the gap, or none if no rival is left."""
        standings = self._standings()
        if not standings.rivals:
            return []
        leader = standings.runs[standings.leader]
        least = self.least_step(len(standings.rivals))
        requests = []
        furthest = 0
        for rival in standings.rivals:
            needed = self._needed_sample(rival)
            if leader.prefix == self._examples:
                hardest = self._hardest(rival, leader.high / BILLION)
                if hardest.enough < self._lacks(rival.position, needed):
                    step = max(min(hardest.enough, rival.counts.evaluations), least)
                    requests.append((rival.position, hardest.places[:step]))
                    continue
            shared = min(rival.run.prefix, leader.prefix)
            size = math.ceil(np.clip(needed, LEAST_GROWTH * shared, MOST_GROWTH * shared))
            size = min(max(size, shared + least), self._examples)
            requests.append(self._up_to(rival.position, size, least))
            furthest = max(furthest, size)
        if leader.prefix < self._examples and self._is_worth_finishing(standings):
            return [self._up_to(standings.leader, self._examples, least)]
        return [self._up_to(standings.leader, furthest, least), *requests]

    def _lacks(self, candidate: int, size: int) -> int:
        """How many of the first so many examples a candidate has no result for."""
        return len(self.results.unknown(candidate, 0, size))

    def _up_to(self, candidate: int, size: int, least: int) -> Request:
        """A request for the first so many examples, or for more if that would ask for too few."""
        places = self.results.unknown(candidate, 0, size)
        if 0 < len(places) < least:
            places = self.results.unknown(candidate, 0, self._examples)[:least]
        return candidate, places

    def _needed_sample(self, rival: Rival) -> int:
        """How many of the first examples would put a rival out, if it went on as it has."""
        counts = rival.counts
        upper_bound = rival.lead.sampled.bound
        if counts.round is None or math.isinf(upper_bound):
            return self._examples
        observed = sum(total for *_, total in counts.bins) / (counts.shared * BILLION)
        room = float(self._gap) - observed
        if room <= 0 or upper_bound <= self._gap:
            return self._examples
        # A narrow margin shrinks more slowly than this says. That is meant: a round that falls
        # short is followed by another, but one that goes too far is wasted.
        shrinkage = room / (upper_bound - observed)
        unseen_per_seen = (self._examples / counts.shared - 1) * shrinkage
        return math.ceil(self._examples / (1 + unseen_per_seen))

    def _hardest(self, rival: Rival, leader_losses: Floats) -> Search:
        """Where to look for the rival's losses, given the leader's on every example."""
        places = self.results.unknown(rival.position, 0, self._examples)
        places = places[np.argsort(-leader_losses[places], kind="stable")]
        seen = np.flatnonzero(rival.run.arrived)
        own = rival.run.low[seen] / BILLION
        theirs = leader_losses[seen]
        # Its mean loss where the leader fails and where it does not, with a little doubt.
        when_hard = (own @ theirs + 0.5) / (theirs.sum() + 1)
        when_easy = (own @ (1 - theirs) + 0.5) / ((1 - theirs).sum() + 1)
        expected = when_easy + (when_hard - when_easy) * leader_losses[places]
        lacking = leader_losses.sum() - own.sum() - float(self._gap) * self._examples
        return Search(places, int(expected.cumsum().searchsorted(lacking)) + 1)

    def _is_worth_finishing(self, standings: Standings) -> bool:
        """Whether counting looks likely to repay the rest of the leader's evaluations.

        An early leader is often overtaken, so the race must be well on its way.
        """
        leader = standings.runs[standings.leader]
        cost = self._lacks(standings.leader, self._examples)
        if cost > 2 * self.results.count:
            return False
        if self.goal.budget is not None and self.results.count + 2 * cost > self.goal.budget:
            return False
        # Its other losses are taken to be like those that are known.
        losses = np.resize(leader.high[: leader.prefix] / BILLION, self._examples)
        saved = 0
        left = 0
        furthest = 0
        for rival in standings.rivals:
            needed = self._needed_sample(rival)
            by_sampling = self._lacks(rival.position, needed)
            by_counting = self._hardest(rival, losses).enough
            saved += max(by_sampling - by_counting, 0)
            left += min(by_sampling, by_counting)
            furthest = max(furthest, needed)
        is_near_the_end = 2 * left <= self.results.count
        return is_near_the_end and saved + self._lacks(standings.leader, furthest) > cost

    def _within_budget(self, requests: list[Request]) -> list[Request]:
        """The same round, cut down in proportion if the budget has no room for it."""
        if self.goal.budget is None or self.affords(requests):
            return requests
        room = max(self.goal.budget - self.results.count, 0)
        cost = sum(len(places) for _, places in requests)
        cut = [(candidate, places[: len(places) * room // cost]) for candidate, places in requests]
        return [
            (candidate, places) for candidate, places in cut if len(places) >= self.goal.min_batch
        ]


def _leader(runs: list[Run]) -> int:
    """Of the candidates with the longest prefix, the first with the least loss on it."""
    longest = max(run.prefix for run in runs)
    abreast = [position for position, run in enumerate(runs) if run.prefix == longest]
    return min(abreast, key=lambda position: int(runs[position].high[:longest].sum()))
