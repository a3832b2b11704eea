"""What the report on a race on a benchmark says."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial

from riskproof.common.validation import BILLION
from riskproof.inputs.reading import Reading
from riskproof.kinds.benchmark.record import Candidate, Certificate
from riskproof.kinds.frames import value_columns
from riskproof.messages.text import confidence, counted, quoted
from riskproof.metrics import Measured, Metric, metric_for
from riskproof.metrics.units import percentage
from riskproof.results.reports.content import Entry, Findings, Interval, Panel, Row, Section, Table
from riskproof.samplings import sampling_of

OBSERVED = (
    "Each candidate's observed value is its mean on a random sample of its own, and is no bound. "
    "Evaluations beyond that sample went to the examples on which the leader did worst."
)


def findings(certificate: Certificate, wanted_gap: Decimal | None, replayed: bool) -> Findings:
    """What the report says."""
    metric = _metric(certificate)
    winner = certificate.winner
    units = metric.units
    ranked = sorted(certificate.candidates, key=lambda c: (c != winner, -_observed_lead(c)))

    def cells(c: Candidate) -> Sequence[str]:
        return f"{c.evaluations:,}", f"{c.examples:,}", units.observed(_observed(c))

    def interval(place: int) -> Interval:
        return Interval(0, ranked[place].evaluations, ranked[place].evaluations)

    rows = [Row(c.name, partial(cells, c), "strong" if c == winner else "plain") for c in ranked]
    table = Table("Candidates", ("candidate", "evaluations", "sample", "observed"), rows)
    axis = f"evaluations, of the {certificate.examples:,} that a full run makes"
    verdict = [_ending(certificate, metric, wanted_gap), _claim(certificate, metric, wanted_gap)]
    if replayed:
        verdict.append("Nothing was evaluated in this call: every result is from the log.")
    scope = (
        f"The claim is about these {counted(certificate.examples, 'example')}, and not about new "
        "ones. Another candidate may do better on those."
    )
    observed = OBSERVED
    if certificate.reading and certificate.reading.missing == "unknown":
        observed += " An unknown result is shown at its worst."
    return Findings(
        verdict=" ".join(verdict),
        guarantees=[Entry("Gap", _gap(certificate, metric, wanted_gap))],
        sections=[Section(table, [Panel(axis, interval)])],
        legend={"strong": "selected", "plain": "others"},
        caption="A line shows on how many of the examples a candidate was evaluated.",
        remarks=[Entry("Scope", scope), Entry("Observed", observed)],
        rows="",
        title="",
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    """The columns of the result's frame."""
    candidates = certificate.candidates
    return {
        "name": [c.name for c in candidates],
        "evaluations": [c.evaluations for c in candidates],
        "examples": [c.examples for c in candidates],
        "errors": [float(c.errors) for c in candidates],
        "observed": [float(_observed(c)) for c in candidates],
        "selected": [c.name == certificate.selected for c in candidates],
        **value_columns(_metric(certificate), [_observed(c) for c in candidates]),
    }


def _metric(certificate: Certificate) -> Metric:
    """The metric that the race measured."""
    sums = (total for c in certificate.candidates for total in (c.errors, c.lead))
    ends = (end for c in certificate.candidates for each in c.bins for end in each[:2])
    binary = all(total == int(total) for total in sums) and all(end % BILLION == 0 for end in ends)
    reading = certificate.reading or Reading()
    return metric_for(Measured(reading, sampling_of(certificate), binary, None))


def _observed(candidate: Candidate) -> Fraction:
    """A candidate's mean loss on its random sample."""
    return Fraction(candidate.errors) / candidate.examples


def _observed_lead(candidate: Candidate) -> float:
    """The mean of its differences, in billionths."""
    return sum(total for *_, total in candidate.bins) / max(candidate.shared, 1)


def _ending(certificate: Certificate, metric: Metric, wanted_gap: Decimal | None) -> str:
    """Whether the race reached its gap, and what it spent."""
    share = Fraction(certificate.evaluations, certificate.tried * certificate.examples)
    spent = f"{percentage(share)} of a full run"
    if wanted_gap is None:
        return f"The race took {spent}."
    gap = metric.units.allowed(wanted_gap)
    if certificate.excess_risk <= wanted_gap:
        return f"The race reached its gap of {gap}, with {spent}."
    return f"The race did not reach its gap of {gap}, after {spent}."


def _most_behind(certificate: Certificate, metric: Metric, wanted_gap: Decimal | None) -> str:
    """The gap. If it is the wanted one or less, it is not rounded beyond that."""
    units = metric.units
    places = units.gain_places(Decimal(0), certificate.excess_risk)
    if wanted_gap is not None:
        places = units.places_beside(certificate.excess_risk, wanted_gap, places)
    return units.at_most(certificate.excess_risk, places)


def _claim(certificate: Certificate, metric: Metric, wanted_gap: Decimal | None) -> str:
    """The verdict's sentence on the selected candidate."""
    opening = f"With {confidence(certificate.delta)}, {quoted(certificate.selected)}"
    if certificate.excess_risk == 0:
        return f"{opening} has the best {metric.phrase}, or ties for it."
    behind = _most_behind(certificate, metric, wanted_gap)
    return f"{opening} is {behind} behind the best in {metric.phrase}."


def _gap(certificate: Certificate, metric: Metric, wanted_gap: Decimal | None) -> str:
    """What a full run would show of the gap, in words."""
    full_run = (
        f"in a full run of {counted(certificate.tried, 'candidate')} on "
        f"{counted(certificate.examples, 'example')}"
    )
    if certificate.excess_risk == 0:
        return f"{full_run}, none would beat {certificate.selected} in {metric.noun}"
    behind = _most_behind(certificate, metric, wanted_gap)
    return f"{full_run}, the best would beat {certificate.selected} in {metric.noun} by {behind}"
