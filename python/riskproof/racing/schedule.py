"""Deciding which results to ask for next, and when to stop."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds.levels import level
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.kinds.selection.claims import Claims
from riskproof.kinds.selection.record import Certificate
from riskproof.kinds.selection.search import strongest
from riskproof.progress import progress
from riskproof.racing.calls import Calls, Request
from riskproof.racing.results import Integers
from riskproof.racing.standings import Standings
from riskproof.samplings.testing import stakes_at_any_time
from riskproof.settings import Settings
from riskproof.text import counted

LEAST_STEP = 4
GROWTH = 32
"""A round adds one example for each so many that a candidate has, which bounds the overshoot."""


class Race:
    """The rounds depend only on the results, so a resumed race goes through the same ones."""

    def __init__(self, calls: Calls, settings: Settings, gap: Decimal, budget: int | None) -> None:
        self._calls, self._results, self._course = calls, calls.results, calls.results.course
        self._gap, self._budget = gap, budget
        self._settings = replace(settings, anytime=True, pool=self._course.examples)
        pair_level = level(2 * (len(self._course.candidates) - 1), settings.delta)
        self._standings = Standings(self._results, stakes_at_any_time(pooled=True), pair_level)
        self._wanted = np.ones(len(self._course.candidates), bool)

    def run(self) -> tuple[Certificate, tuple[str, ...]]:
        """The certificate, and notes on how the race went."""
        standings, logged = self._standings, self._results.count
        reading = Reading(self._course.cells, range=self._course.range)
        with progress("Racing") as self._report:
            while True:
                while self._round(standings.beyond(float(self._gap))):
                    pass
                if ((sizes := self._results.sizes()) > standings.sizes).any():
                    standings.advance(sizes)  # a log had more than this race asked for
                    continue
                if not sizes.all():
                    raise InputError("the budget is spent, and some candidate has no result yet")
                certificate = strongest(self._results.losses(), self._settings, reading)
                # Its histograms may be rougher than those of the standings.
                if not self._round(self._unsettled(certificate)):
                    return certificate, tuple(self._notes(certificate, logged))

    def _round(self, rivals: NDArray[np.bool_]) -> bool:
        """Evaluate these rivals further, if the examples and the budget allow."""
        standings, pool = self._standings, self._course.examples
        shared, leader = standings.shared, standings.leader
        rivals = rivals & (shared < pool)
        self._wanted = rivals
        if not rivals.any():
            return False
        # Those that an earlier leader left behind wait, as this one may be overtaken too, unless
        # they would widen the gap if the race stopped now.
        if (abreast := rivals & (shared == shared[leader])).any():
            threats = standings.threats()
            rivals = abreast | rivals & (threats > threats[abreast].max())
        steps = np.maximum(shared // GROWTH, LEAST_STEP) * rivals
        while steps.any():
            sizes = np.minimum(shared + steps, pool if abreast.any() else shared[leader])
            sizes[leader] = sizes.max()
            requests = self._requests(sizes)
            cost = sum(len(places) for _, places in requests)
            if not cost or self._budget is None or self._results.count + cost <= self._budget:
                self._calls.make(requests, lambda: self._report(self._state))
                standings.advance(sizes)
                return True
            steps //= 2
        return False

    def _requests(self, sizes: Integers) -> list[Request]:
        spans = enumerate(zip(self._standings.sizes.tolist(), sizes.tolist(), strict=True))
        return [(k, self._results.unknown(k, old, new)) for k, (old, new) in spans if new > old]

    def _unsettled(self, certificate: Certificate) -> NDArray[np.bool_]:
        """The rivals that keep its gap too wide, and its winner if that is not the leader."""
        assert certificate.witness is not None
        claims, found = Claims(certificate, certificate.witness), np.zeros_like(self._wanted)
        rounded = claims.rounding()
        found[[p for p, lead in claims.leads.items() if rounded.up(lead) > self._gap]] = True
        found[certificate.candidates.index(certificate.winner)] = found.any()
        found[self._standings.leader] = False
        return found

    def _state(self) -> str:
        left = counted(int(self._wanted.sum()) + 1, "candidate")
        spent = counted(self._results.count, "evaluation")
        return f"{spent}, {left} left, gap {self._standings.gap():.4f}"

    def _notes(self, certificate: Certificate, logged: int) -> Iterator[str]:
        every = len(self._course.candidates) * self._course.examples
        spent, gap = f"{self._results.count:,} of {every:,} possible evaluations", self._gap
        if certificate.excess_risk <= gap:
            yield f"The race reached the gap of {gap:f} with {spent}."
        elif self._wanted.any():
            yield (
                f"The budget ran out before the gap reached {gap:f}, after {spent}. With its log "
                "and a larger budget, the race goes on from here."
            )
        else:
            yield f"The examples ran out before the gap reached {gap:f}, after {spent}."
        if logged:
            yield f"The log already had {logged:,} of them."
