"""The schedule of a race whose examples are independent draws from a population."""

import math
from dataclasses import replace

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from riskproof.bounds.alpha import log_inv_alpha
from riskproof.errors import InputError
from riskproof.kinds.selection import Result
from riskproof.kinds.selection.claims import Claims
from riskproof.kinds.selection.record import Certificate
from riskproof.kinds.selection.search import strongest
from riskproof.racing.results import Integers, Results
from riskproof.racing.schedule import Goal, Request, Schedule
from riskproof.racing.standings import Standings
from riskproof.samplings.testing import POOL_SHARE, stakes_at_any_time

LEAST_STEP = 16
GROWTH = 8
"""A round adds one example for each so many that a candidate has, which bounds the overshoot."""
LEAST_FOR_FORECAST = 48
LUCK = 1.0
"""A race is warned if it would miss its gap even with so many standard errors of luck."""


def checkpoints(examples: int, min_batch: int) -> Integers:
    """The numbers of examples at which a candidate may be looked at. The last is all of them."""
    sizes = [0]
    while sizes[-1] < examples:
        step = max(sizes[-1] // GROWTH, LEAST_STEP)
        whole_batches = math.ceil(step / min_batch)
        sizes.append(sizes[-1] + whole_batches * min_batch)
    return np.minimum(sizes[1:], examples)


class PopulationSchedule(Schedule):
    """Evaluates the leader, and each rival that could still beat it by more than the gap."""

    def __init__(self, results: Results, goal: Goal) -> None:
        super().__init__(results, goal)
        self._pool = results.course.examples
        self._settings = replace(goal.settings, anytime=True, pool=self._pool)
        rivals = len(results.course.candidates) - 1
        self._log_inv_alpha = log_inv_alpha(2 * rivals, goal.settings.delta)
        """Of the test of each rival."""
        self._checkpoints = checkpoints(self._pool, goal.min_batch)
        self._standings = self._first_standings()
        self._sizes = self._standings.sizes
        """How many results each candidate has at the end of the present round."""
        self._wanted = np.ones(len(results.course.candidates), bool)
        """The rivals that need more results, and have examples left."""
        self._is_over = False
        self._certified: tuple[int, Certificate] | None = None
        """The last certificate, after the number of results that it was made from."""

    def requests(self) -> list[Request]:
        while True:
            self._standings.advance(self._sizes)
            sizes = self._next_sizes()
            if sizes is None:
                self._is_over = True
                return []
            self._sizes = sizes
            requests = self._requests(sizes)
            if requests:
                return requests

    def result(self) -> Result:
        certificate = self._certificate()
        ending = self.ending(
            reached=certificate.excess_risk <= self.goal.gap,
            over=self._is_over,
            out_of_budget=bool(self._wanted.any()),
        )
        result = Result.of(certificate, counted=True, notes=(ending,))
        return structs.replace(result, wanted_gap=self.goal.gap)

    def standing(self) -> tuple[int, float]:
        return int(self._wanted.sum()) + 1, self._standings.gap()

    def warning(self) -> str | None:
        sizes = self._standings.sizes
        leader = self._standings.leader
        rivals = self._wanted & (sizes == sizes[leader])  # one that lags may yet take the lead
        if sizes[leader] < LEAST_FOR_FORECAST or not rivals.any():
            return None
        last_log_inv_alpha = float(self._log_inv_alpha) - math.log(POOL_SHARE)
        with_luck = self._standings.forecast(self._pool, last_log_inv_alpha, LUCK)[rivals].max()
        if with_luck <= self.goal.gap:
            return None
        likely = self._standings.forecast(self._pool, last_log_inv_alpha, 0)[rivals].max()
        return (
            f"The race's {self._pool:,} examples are unlikely to reach the gap of "
            f"{self.goal.gap:f}: after {self.results.count:,} evaluations, it is heading for about "
            f"{likely:.2g}. Ask for a larger gap, or add examples. To find the best on these very "
            "examples, pass benchmark=True."
        )

    def _first_standings(self) -> Standings:
        """The standings with which a race starts or resumes.

        A log that leaves no rival to evaluate is taken whole, whatever rounds it was made in. Any
        other is gone through again, so that an interruption changes nothing.
        """
        stakes = stakes_at_any_time(pooled=True)
        whole = Standings(self.results, stakes, self._log_inv_alpha)
        whole.advance(self.results.sizes())
        if (whole.beyond(float(self.goal.gap)) & (whole.shared < self._pool)).any():
            return Standings(self.results, stakes, self._log_inv_alpha)
        return whole

    def _next_sizes(self) -> Integers | None:
        """How many results each candidate should have after the next round, if there is one."""
        sizes = self._round(self._standings.beyond(float(self.goal.gap)))
        if sizes is not None:
            return sizes
        known = self.results.sizes()
        if (known > self._standings.sizes).any():  # a log had more than this race asked for
            return known
        if not known.all():
            raise InputError("the budget is spent, and some candidate has no result yet")
        # The certificate's histograms may be rougher than those of the standings.
        return self._round(self._unsettled(self._certificate()))

    def _round(self, rivals: NDArray[np.bool_]) -> Integers | None:
        """The sizes that take these rivals further, if the examples and the budget allow."""
        shared = self._standings.shared
        leader = self._standings.leader
        rivals = rivals & (shared < self._pool)
        self._wanted = rivals
        if not rivals.any():
            return None
        # Those that an earlier leader left behind wait, as this one may be overtaken too, unless
        # they would widen the gap if the race stopped now.
        abreast = rivals & (shared == shared[leader])
        if abreast.any():
            threats = self._standings.threats()
            rivals = abreast | (rivals & (threats > threats[abreast].max()))
        furthest = self._pool if abreast.any() else shared[leader]
        least = np.minimum(shared + self.least_step(int(rivals.sum() + abreast.any())), self._pool)
        steps = (self._checkpoints[self._checkpoints.searchsorted(least)] - shared) * rivals
        while steps.any():
            sizes: Integers = np.minimum(shared + steps, furthest)
            sizes[leader] = sizes.max()
            if self.affords(self._requests(sizes)):
                return sizes
            steps //= 2
        return None

    def _requests(self, sizes: Integers) -> list[Request]:
        """The results that the candidates lack, up to these numbers of examples."""
        counted = self._standings.sizes
        requests = []
        for candidate in np.flatnonzero(sizes > counted).tolist():
            places = self.results.unknown(candidate, counted[candidate], sizes[candidate])
            if len(places):
                requests.append((candidate, places))
        return requests

    def _certificate(self) -> Certificate:
        """The certificate of the results so far. It is kept until more arrive."""
        if self._certified is None or self._certified[0] != self.results.count:
            if not self.results.sizes().all():
                raise InputError("some candidate has no result yet, so nothing can be certified")
            certificate = strongest(self.results.losses(), self._settings, self.results.reading())
            self._certified = self.results.count, certificate
        return self._certified[1]

    def _unsettled(self, certificate: Certificate) -> NDArray[np.bool_]:
        """The rivals that keep its gap too wide, and its winner if that is not the leader."""
        assert certificate.witness is not None
        claims = Claims(certificate, certificate.witness)
        rounded = claims.rounding()
        found = np.zeros_like(self._wanted)
        for position, lead in claims.leads.items():
            found[position] = rounded.up(lead) > self.goal.gap
        found[certificate.candidates.index(certificate.winner)] = found.any()
        found[self._standings.leader] = False
        return found
