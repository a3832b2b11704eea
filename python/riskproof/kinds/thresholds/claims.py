"""Whether a certificate's claims follow from its counts, and its counts from the data."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from riskproof.kinds.sample import unlisted
from riskproof.kinds.thresholds.cells import Cells
from riskproof.kinds.thresholds.confusion import Confusion, worst_between
from riskproof.kinds.thresholds.record import Candidate, Certificate, Passed, Run
from riskproof.kinds.thresholds.search import known_scores
from riskproof.kinds.thresholds.walk import Tester
from riskproof.losses import Losses
from riskproof.messages.text import quoted


def overclaims(certificate: Certificate) -> Iterator[str]:
    """Describe each claim that its counts do not support. The kernel makes the same tests."""
    testers = [
        Tester(goal, certificate.shares, certificate.delta, margins=1)
        for goal in certificate.goals()
    ]
    for candidate in certificate.candidates:
        name = quoted(candidate.name)
        yield from _contradictions(candidate)
        for passed in candidate.passed:
            for text, tester, run in zip(
                certificate.requirements, testers, passed.runs, strict=True
            ):
                if not _leads_through(certificate, tester, run, passed):
                    yield (
                        f"its counts do not show that the thresholds of {name} from "
                        f"{passed.low!r} to {passed.high!r} meet {quoted(text)}"
                    )
    leader = certificate.leader()
    choice = (leader.name, leader.best.threshold) if leader else (None, None)
    if (certificate.selected, certificate.threshold) != choice:
        yield "the threshold that it selects is not the best of those that passed"


def _contradictions(candidate: Candidate) -> Iterator[str]:
    """Describe each way in which a candidate's verdict, ranges and counts disagree."""
    name = quoted(candidate.name)
    best = candidate.best.threshold
    if (candidate.verdict == "passed") != bool(candidate.passed):
        yield f"the verdict on {name} is not that of its thresholds"
    if candidate.passed and not any(each.low <= best <= each.high for each in candidate.passed):
        yield f"the threshold {best!r} of {name} is not among those that passed"
    for low, high in pairwise(sorted(set(candidate.cuts()), key=lambda cut: cut.threshold)):
        rises = (
            low.true_positives < high.true_positives or low.false_positives < high.false_positives
        )
        if rises or low.threshold == high.threshold:
            yield f"no sample has the counts of {name} at the threshold {high.threshold!r}"


def _leads_through(certificate: Certificate, tester: Tester, run: Run, passed: Passed) -> bool:
    """Whether a run passes from its start to the far end of a range, as `checkRun` asks in Lean."""
    # With this sign, thresholds rise along the walk.
    sign = 1 if tester.goal.metric.walks_up else -1
    start = min(sign * cut.threshold for cut in run[0])
    reached = start
    for low, high in run:
        entered, left = sorted([sign * low.threshold, sign * high.threshold])
        if reached < start or reached < entered:
            return False
        worst = worst_between(certificate.confusion(low), certificate.confusion(high))
        carried = tester.carried(sign * start, sign * reached)
        if not tester.passes(Confusion(*(np.array([count]) for count in worst)), carried)[0]:
            return False
        reached = math.nextafter(left, math.inf)
    near, far = sorted([sign * passed.low, sign * passed.high])
    return start <= near and far < reached


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference between its counts and those of the data."""
    if losses.reals is None or losses.reals.positive is None:
        yield "the data has no scores beside labels"
        return
    positive = losses.reals.positive
    if (certificate.examples, certificate.positives) != (len(positive), positive.sum()):
        yield (
            f"it claims {certificate.positives:,} positive examples among "
            f"{certificate.examples:,}, but the data has {positive.sum():,} among {len(positive):,}"
        )
    if losses.strata or losses.clusters:
        yield "its examples are independent, but the data is read in groups or clusters"
    for candidate in certificate.candidates:
        if candidate.name not in losses.errors:
            yield f"the data has no candidate {quoted(candidate.name)}"
            continue
        cells = Cells(known_scores(losses, candidate.name), positive, ())
        for claimed in candidate.cuts():
            found = cells.cut(claimed.threshold)
            if found != claimed:
                yield (
                    f"it claims that {quoted(candidate.name)} flags {claimed.true_positives:,} "
                    f"positive and {claimed.false_positives:,} negative examples at "
                    f"{claimed.threshold!r}, but the data has {found.true_positives:,} and "
                    f"{found.false_positives:,}"
                )
    yield from unlisted({candidate.name for candidate in certificate.candidates}, losses)
