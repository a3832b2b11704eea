"""What the report on thresholds says."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from riskproof.kinds.thresholds.confusion import METRICS, Metric
from riskproof.kinds.thresholds.goals import Goal
from riskproof.kinds.thresholds.record import Candidate, Certificate, Cut
from riskproof.messages.text import confidence, counted, on_rows, quoted
from riskproof.requirements.records import plain, shifted
from riskproof.requirements.tokens import written_name
from riskproof.results.reports.content import (
    Curve,
    Curves,
    Emphasis,
    Entry,
    Findings,
    Row,
    Section,
    Table,
)
from riskproof.samplings.sampling import DRAWS

NAMED_RANGES = 4
ALWAYS_PLOTTED = ("precision", "recall")
CAPTION = (
    "The curves are the observed metrics, a dashed line is a target, and the thresholds that "
    "passed are shaded. Only the shading is guaranteed."
)


def findings(certificate: Certificate) -> Findings:
    """What the report says."""
    shown = certificate.leader() or _nearest(certificate)
    classes = f"{counted(certificate.examples, 'example')}, {certificate.positives:,} positive"
    assumed = f"{DRAWS}, and the scores' model and the requirements were fixed before seeing them."
    return Findings(
        verdict=_verdict(certificate, shown),
        guarantees=list(_guarantees(certificate, shown)),
        sections=[Section(_scorers(certificate), []), Section(_metrics(certificate, shown), [])],
        legend={},
        caption=CAPTION,
        remarks=list(_remarks(certificate, shown)),
        rows=_rows(certificate),
        title=" ".join(filter(None, [f"Observed {_of_class(certificate)}", _rows(certificate)])),
        preamble=None if shown.passed else "Nothing is guaranteed of any threshold.",
        sampled=(classes, assumed),
        curves=_curves(certificate, shown),
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    """The columns of the result's frame."""
    points = [(c, cut) for c in certificate.candidates for cut in _points(c)]
    found: dict[str, Sequence[object]] = {
        "name": [candidate.name for candidate, _ in points],
        "threshold": [cut.threshold for _, cut in points],
    }
    for metric in METRICS.values():
        found[metric.name] = [_value(certificate, metric, cut) for _, cut in points]
    found["passed"] = [
        any(each.low <= cut.threshold <= each.high for each in candidate.passed)
        for candidate, cut in points
    ]
    return found


def _points(candidate: Candidate) -> list[Cut]:
    """The cuts of a candidate's curve and its best one, by rising threshold."""
    return sorted({*candidate.curve, candidate.best}, key=lambda cut: cut.threshold)


def _value(certificate: Certificate, metric: Metric, cut: Cut) -> float:
    """A metric's observed value at a cut, or NaN if it has none."""
    observed = metric.observed(certificate.confusion(cut))
    return math.nan if observed is None else float(observed)


def _observed(certificate: Certificate, metric: Metric, cut: Cut) -> str:
    """A metric's observed value at a cut, as text."""
    value = _value(certificate, metric, cut)
    places = 1 if certificate.examples < 10_000 else 2
    return "none" if math.isnan(value) else f"{value:.{places}%}"


def _target(goal: Goal) -> str:
    """A goal's target as a percentage."""
    return f"{plain(shifted(goal.target, 2))}%"


def _rule(certificate: Certificate, candidate: Candidate) -> str:
    """The comparison, with every digit of the threshold."""
    return f"{_score(certificate, candidate)} >= {candidate.best.threshold!r}"


def _score(certificate: Certificate, candidate: Candidate) -> str:
    """What the threshold is on: a column by its name, or else a candidate's score."""
    assert certificate.reading is not None
    column = certificate.reading.value
    if column is None:
        return f"the score from {candidate.name}"
    if certificate.tried == 1:
        return written_name(column)
    return f"the {written_name(column)} from {candidate.name}"


def _of_class(certificate: Certificate) -> str:
    """The words that name the positive class."""
    assert certificate.reading is not None
    return f"with {quoted(certificate.reading.positive)} as the positive class"


def _rows(certificate: Certificate) -> str:
    """The words that say which rows were read, if not all were."""
    assert certificate.reading is not None
    return on_rows(certificate.reading.where)


def _required(certificate: Certificate) -> str:
    """The requirements with their population, as a verdict names them."""
    goals = [f"a true {g.metric.name} of at least {_target(g)}" for g in certificate.goals()]
    required = " ".join(filter(None, [" and ".join(goals), _rows(certificate)]))
    return f"{required}, {_of_class(certificate)}"


def _verdict(certificate: Certificate, shown: Candidate) -> str:
    """The report's opening sentences."""
    if not shown.passed:
        return (
            f"NONE PASSED. These examples do not show that any threshold has "
            f"{_required(certificate)}."
        )
    return (
        f"Flag an example if {_rule(certificate, shown)}. With {confidence(certificate.delta)}, "
        f"that rule has {_required(certificate)}."
    )


def _guarantees(certificate: Certificate, shown: Candidate) -> Iterator[Entry]:
    """The ranges of thresholds that passed."""
    if not shown.passed:
        return
    ranges = [f"from {each.low!r} to {each.high!r}" for each in shown.passed[:NAMED_RANGES]]
    of_scorer = f" of {shown.name}" if len(certificate.candidates) > 1 else ""
    text = f"Every threshold{of_scorer} {', or '.join(ranges)} meets"
    yield Entry("Passed", f"{text} {' and '.join(certificate.requirements)}.")


def _remarks(certificate: Certificate, shown: Candidate) -> Iterator[Entry]:
    """Why this threshold was chosen or what the nearest lacks, and any doubt on the scale."""
    if shown.passed:
        objective = certificate.maximized()
        yield Entry(
            "Objective",
            f"Of the thresholds that passed, this has the highest observed {objective.name}, "
            f"{_observed(certificate, objective, shown.best)}. That figure is not guaranteed.",
        )
    else:
        lacks = " ".join(_lack(certificate, goal, shown.best) for goal in certificate.goals())
        advice = "To pass, a metric must clear its target by more than chance could explain."
        yield Entry("Nearest", f"It is {_rule(certificate, shown)}. {lacks} {advice}")
    if _is_off_scale(certificate, shown):
        yield Entry(
            "Scale",
            "The tests are sharpest for scores from 0 to 1, and most of these lie outside that. "
            "The result holds all the same. On a fresh sample, more thresholds may pass if you "
            "give the scores as probabilities, or declare their range with --scale.",
        )


def _lack(certificate: Certificate, goal: Goal, cut: Cut) -> str:
    """How a threshold that did not pass stands on one requirement."""
    metric = goal.metric
    confusion = certificate.confusion(cut)
    observed = metric.observed(confusion)
    if observed is None:
        return f"It has no {metric.name}, as there is no {metric.counted}."
    text = f"Its observed {metric.name} is {_observed(certificate, metric, cut)}"
    if observed <= Fraction(goal.target):
        return f"{text}, which is not above the target of {_target(goal)}."
    rows = counted(metric.hits(confusion) + metric.misses(confusion), metric.counted)
    return f"{text}, on {rows}, against a target of {_target(goal)}."


def _nearest(certificate: Certificate) -> Candidate:
    """The scorer whose nearest threshold does best on its weakest requirement."""
    goals = certificate.goals()

    def weakest(candidate: Candidate) -> Fraction:
        confusion = certificate.confusion(candidate.best)
        return min((g.metric.observed(confusion) or 0) - Fraction(g.target) for g in goals)

    return max(certificate.candidates, key=weakest)


def _is_off_scale(certificate: Certificate, shown: Candidate) -> bool:
    """Whether weights were placed for probabilities, and most scores are far from being such."""
    if certificate.scale is not None or all(g.metric.is_monotone for g in certificate.goals()):
        return False
    outside = [cut for cut in shown.curve if not 0 <= cut.threshold <= 1]
    return 2 * len(outside) > len(shown.curve)


def _metrics(certificate: Certificate, shown: Candidate) -> Table:
    """The table of every metric at the best threshold."""
    targets = {goal.metric.name: f">= {_target(goal)}" for goal in certificate.goals()}

    def cells(metric: Metric) -> list[str]:
        return [_observed(certificate, metric, shown.best), targets.get(metric.name, "")]

    rows = [Row(metric.name, partial(cells, metric), "plain") for metric in METRICS.values()]
    rule = _rule(certificate, shown)
    title = f"At {rule}" if shown.passed else f"At the nearest, {rule}"
    return Table(title, ("metric", "observed", "guaranteed" if shown.passed else "target"), rows)


def _scorers(certificate: Certificate) -> Table:
    """The table of candidates, each at its best threshold."""
    metrics = _plotted(certificate)
    objective = certificate.maximized()

    def cells(candidate: Candidate) -> list[str]:
        if not candidate.passed:
            return [candidate.verdict, "none", *("" for _ in metrics)]
        observed = [_observed(certificate, metric, candidate.best) for metric in metrics]
        return [candidate.verdict, repr(candidate.best.threshold), *observed]

    def merit(candidate: Candidate) -> tuple[bool, Fraction]:
        value = objective.observed(certificate.confusion(candidate.best))
        return bool(candidate.passed), value or Fraction(0)

    def emphasis(candidate: Candidate) -> Emphasis:
        if candidate.name == certificate.selected:
            return "strong"
        return "plain" if candidate.passed else "faint"

    ordered = sorted(certificate.candidates, key=merit, reverse=True)
    headings = ("candidate", "verdict", "threshold", *(f"observed {m.name}" for m in metrics))
    return Table(
        "Candidates", headings, [Row(c.name, partial(cells, c), emphasis(c)) for c in ordered]
    )


def _plotted(certificate: Certificate) -> list[Metric]:
    """Precision, recall, and any other metric that is asked about."""
    asked = [goal.metric.name for goal in certificate.goals()] + [certificate.maximized().name]
    return [metric for name, metric in METRICS.items() if name in (*ALWAYS_PLOTTED, *asked)]


def _curves(certificate: Certificate, shown: Candidate) -> Curves:
    """The plot of the metrics against the threshold."""
    points = _points(shown)
    targets = {goal.metric.name: float(goal.target) for goal in certificate.goals()}
    lines = [
        Curve(
            metric.name,
            [_value(certificate, metric, cut) for cut in points],
            targets.get(metric.name),
        )
        for metric in _plotted(certificate)
    ]
    return Curves(
        axis=f"threshold on {_score(certificate, shown)}",
        thresholds=[cut.threshold for cut in points],
        lines=lines,
        passed=[(each.low, each.high) for each in shown.passed],
        selected=certificate.threshold,
    )
