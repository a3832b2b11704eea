"""What the results of a race on a benchmark say of each candidate, beside one of them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds import thinning
from riskproof.bounds.rounding import decimal
from riskproof.common.validation import BILLION, LOSS_PLACES, LossSum
from riskproof.kinds.benchmark.record import Candidate, Certificate
from riskproof.messages.text import quoted
from riskproof.racing.results import Floats, Integers, Results


class Run(NamedTuple):
    """One candidate's results, by place, up to its last."""

    values: Floats
    low: Integers
    """The least that each loss can be, in billionths."""
    high: Integers
    arrived: NDArray[np.bool_]
    prefix: int
    """How many results it has before the first that it lacks."""

    @classmethod
    def of(cls, results: Results, candidate: int) -> "Run":
        """A candidate's run, as the results now stand."""
        low, high, arrived = results.bounds(candidate)
        values = results.values(candidate, 0, len(arrived)).copy()
        prefix = int(np.append(arrived, False).argmin())
        return cls(values, low.astype(np.int64), high.astype(np.int64), arrived, prefix)


def differences(leader: Run, rival: Run, stop: int) -> Integers:
    """The most that the leader's loss less the rival's can be, at each place before `stop`.

    Equal results differ by nothing, however their losses were rounded.
    """
    is_same = (leader.values[:stop] == rival.values[:stop]) & np.isfinite(rival.values[:stop])
    return np.where(is_same, 0, leader.high[:stop] - rival.low[:stop])


def counts(name: str, rival: Run, leader: Run, rounds: Integers) -> Candidate:
    """A candidate's record, if the leader is selected. `rounds` has the round at each place."""
    both = min(len(leader.values), len(rival.values))
    most = differences(leader, rival, both)
    # Beyond its last result the leader's loss could be 1, and the rival's 0.
    unseen = (len(rounds) - len(leader.values)) * BILLION
    lead = int(most.sum() + leader.high[both:].sum() - rival.low[both:].sum()) + unseen
    shared = min(leader.prefix, rival.prefix)
    if shared < len(rounds):  # a round counts only if all of its examples do
        shared = int(rounds.searchsorted(rounds[shared]))
    is_sampled = shared > 0 and rival is not leader
    return Candidate(
        name=name,
        evaluations=int(rival.arrived.sum()),
        examples=rival.prefix,
        errors=_total(int(rival.high[: rival.prefix].sum())),
        lead=0 if rival is leader else _total(lead),
        round=int(rounds[shared - 1]) if is_sampled else None,
        bins=thinning.histogram(most[:shared]) if is_sampled else (),
    )


def _total(billionths: int) -> LossSum:
    """A total in billionths, as a certificate stores it."""
    if billionths % BILLION == 0:
        return billionths // BILLION
    return decimal(billionths, LOSS_PLACES)


def miscounts(certificate: Certificate, results: Results) -> Iterator[str]:
    """Describe each difference between a certificate's counts and those of a log."""
    course = results.course
    names = tuple(candidate.name for candidate in certificate.candidates)
    if names != course.candidates:
        yield "its candidates are not those of the log, in the same order"
        return
    for key in "examples", "seed":
        stated = getattr(certificate, key)
        logged = getattr(course, key)
        if stated != logged:
            yield f"it has {stated:,} as its {key}, but the log has {logged:,}"
            return
    rounds = thinning.draw(course.seed, course.examples).rounds
    runs = [Run.of(results, candidate) for candidate in range(len(names))]
    leader = runs[names.index(certificate.selected)]
    for claimed, run in zip(certificate.candidates, runs, strict=True):
        found = counts(claimed.name, run, leader, rounds)
        wrong = [
            key for key in found.__struct_fields__ if getattr(found, key) != getattr(claimed, key)
        ]
        if wrong:
            yield f"the log does not give the {', '.join(wrong)} of {quoted(claimed.name)}"
