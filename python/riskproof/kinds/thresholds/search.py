"""From scores and labels to the thresholds that pass, and the best of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from riskproof.bounds.tails import Floats
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Range
from riskproof.kinds.kernel import WRITING_MARGINS
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.sample import opening
from riskproof.kinds.thresholds.cells import Cells
from riskproof.kinds.thresholds.confusion import METRICS, Confusion, Counts, Metric
from riskproof.kinds.thresholds.goals import goals_of, maximized
from riskproof.kinds.thresholds.record import (
    Candidate,
    Certificate,
    Cut,
    Passed,
    Run,
    check_scorers,
)
from riskproof.kinds.thresholds.walk import Span, Tester, runs
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted
from riskproof.requirements import Requirement

CURVE_POINTS = 100
"""The curve has up to so many at even steps of the sample, and as many of the threshold."""


class Question(NamedTuple):
    """What is asked of the thresholds."""

    requirements: Sequence[Requirement]
    objective: Objective
    scale: Range | None


def strongest(
    losses: Losses, question: Question, settings: Settings, reading: Reading
) -> Certificate:
    """The certificate of every threshold that passes, for each scorer of the input."""
    assert losses.reals is not None and losses.reals.positive is not None
    positive = losses.reals.positive
    check_scorers(len(losses.errors))
    fields = opening("thresholds", losses, settings, reading)
    goals = goals_of(question.requirements, question.scale)
    objective = maximized(question.objective)
    shares = fields["tried"] * len(goals)
    testers = [Tester(goal, shares, settings.delta, WRITING_MARGINS) for goal in goals]
    anchors = [anchor for goal in goals for anchor in goal.anchors]
    candidates = []
    for name in losses.errors:
        cells = Cells(known_scores(losses, name), positive, anchors)
        candidates.append(_candidate(name, cells, testers, objective))
    certificate = Certificate(
        **fields,
        method="exact",
        requirements=tuple(map(str, question.requirements)),
        objective=str(question.objective),
        selected=None,
        threshold=None,
        positives=int(positive.sum()),
        candidates=tuple(candidates),
        scale=question.scale,
    )
    leader = certificate.leader()
    if leader is None:
        return certificate
    return structs.replace(certificate, selected=leader.name, threshold=leader.best.threshold)


def known_scores(losses: Losses, name: str) -> Floats:
    """A scorer's scores. No theorem says what a threshold does with one that is missing."""
    assert losses.reals is not None
    scores = losses.reals.values[name]
    missing = int(np.isnan(scores).sum())
    if missing:
        raise InputError(
            f"{quoted(name)} has no score for {counted(missing, 'example')}; give those the score "
            "that they would be treated as in use, such as 0 if they would never be flagged"
        )
    return scores


def _candidate(name: str, cells: Cells, testers: Sequence[Tester], objective: Metric) -> Candidate:
    """The thresholds that pass for one column of scores, and the best of them."""
    found = _common_spans(cells, testers)
    if not found:
        nearest = cells.cut(cells.short(_nearest(cells, testers)))
        return Candidate(name, "undecided", nearest, (), _curve(cells))
    passed = [
        Passed(
            cells.short(span.low),
            cells.short(span.high),
            tuple(_run_through(cells, span, run) for run in through),
        )
        for span, through in found
    ]
    best = _best(cells, [span for span, _ in found], objective)
    return Candidate(name, "passed", cells.cut(cells.short(best)), tuple(passed), _curve(cells))


def _common_spans(cells: Cells, testers: Sequence[Tester]) -> list[tuple[Span, list[list[Span]]]]:
    """The cells that pass every test, from lenient to strict, each span with its runs."""
    near = cells.near_scores
    common: list[tuple[Span, list[list[Span]]]] = [(Span(near.start, near.stop - 1), [])]
    for tester in testers:
        narrowed = []
        for run in runs(cells, tester):
            low, high = min(run).low, max(run).high
            for span, through in common:
                overlap = Span(max(span.low, low), min(span.high, high))
                if overlap.low <= overlap.high:
                    narrowed.append((overlap, [*through, run]))
        common = narrowed
    return sorted(common)


def _run_through(cells: Cells, span: Span, run: Sequence[Span]) -> Run:
    """A run's stretches, up to the last that meets a span."""
    meeting = [n for n, (low, high) in enumerate(run) if low <= span.high and span.low <= high]
    return tuple(
        (cells.cut(cells.lowest(low)), cells.cut(cells.highest(high)))
        for low, high in run[: meeting[-1] + 1]
    )


def _observed(metric: Metric, confusion: Confusion[Counts]) -> Floats:
    """A metric's values, with 0 where no example counts."""
    hits = metric.hit_weight * metric.hits(confusion)
    values: Floats = hits / np.maximum(hits + metric.misses(confusion), 1)
    return values


def _best(cells: Cells, spans: Sequence[Span], objective: Metric) -> int:
    """The cell with the best objective. Of equals, the one with the fewest errors."""
    tied = np.concatenate([np.arange(low, high + 1) for low, high in spans])
    for metric in (objective, METRICS["accuracy"]):
        values = _observed(metric, cells.confusion(tied))
        tied = tied[values == values.max()]
    return int(tied[len(tied) // 2])


def _nearest(cells: Cells, testers: Sequence[Tester]) -> int:
    """The cell that does best on its weakest requirement.

    A lead over a target counts in standard errors, and a shortfall in the metric's own units. A few
    lucky rows say little, so the cell has enough hits that it could have passed, if any cell has.
    """
    confusion = cells.confusion(cells.near_scores)
    weakest = np.full(len(confusion.true_positives), math.inf)
    has_enough: NDArray[np.bool_] = np.ones(len(weakest), dtype=bool)
    for tester in testers:
        metric = tester.goal.metric
        misses = metric.misses(confusion)
        hits = metric.hits(confusion)
        rows = misses + hits
        lead = (tester.odds * hits - misses) / np.sqrt(tester.odds * np.maximum(rows, 1))
        shortfall = float(tester.goal.target) - _observed(metric, confusion)
        weakest = np.minimum(weakest, np.where(lead > 0, lead, -shortfall))
        has_enough &= hits >= tester.fewest_hits
    if has_enough.any():
        weakest[~has_enough] = -math.inf
    return int(cells.near_scores.start + weakest.argmax())


def _curve(cells: Cells) -> tuple[Cut, ...]:
    """The cuts to plot: some evenly spaced in rank, and some in score."""
    first = cells.near_scores.start
    last = max(cells.near_scores.stop - 2, cells.near_scores.start)
    shares = np.linspace(0, 1, CURVE_POINTS)
    evenly = (1 - shares) * cells.highest(first) + shares * cells.highest(last)
    chosen = np.concatenate([first + shares * (last - first), cells.edges.searchsorted(evenly)])
    distinct = sorted(set(np.clip(chosen, first, last).astype(int).tolist()))
    return tuple(cells.cut(cells.highest(cell)) for cell in distinct)
