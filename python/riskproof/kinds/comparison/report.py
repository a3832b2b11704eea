"""What the report on a comparison says."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial

from riskproof.bounds.statistics import Difference
from riskproof.kinds.comparison.record import Candidate, Certificate
from riskproof.kinds.frames import gain_column, value_columns
from riskproof.kinds.missing import Observed, Unknown, without_value
from riskproof.kinds.shown import (
    best_first,
    metric_of,
    observed_difference,
    observed_risks,
    shared_columns,
)
from riskproof.messages.text import confidence, counted, quoted
from riskproof.metrics import Metric
from riskproof.metrics.units import Units
from riskproof.results.reports.content import (
    Emphasis,
    Entry,
    Findings,
    Gate,
    Interval,
    Panel,
    Row,
    Section,
    Table,
)
from riskproof.results.reports.outlook import examples_to_clear, outlook
from riskproof.samplings import Sampling, sampling_of

EMPHASES: Mapping[str, Emphasis] = {"better": "strong", "undecided": "plain", "worse": "adverse"}


def findings(certificate: Certificate) -> Findings:
    """What the report says."""
    sampling = sampling_of(certificate)
    baseline = certificate.baseline
    metric = metric_of(certificate, (baseline, *certificate.candidates))
    units = metric.units
    ranked = _highest_gain_first(sampling, certificate)
    places = units.gain_places(ranked[0].gain_lower, ranked[0].gain_upper)
    unknown = Unknown(sampling, (baseline, *certificate.candidates))

    def observed_gain(c: Candidate) -> Observed:
        return unknown.difference(baseline, c, c.differences)

    def cells(c: Candidate) -> Sequence[str]:
        return (
            units.observed_range(*unknown.risk(c)),
            units.gain_range(*observed_gain(c), places),
            units.gains(c.gain_lower, c.gain_upper, places),
            c.verdict,
        )

    def interval(place: int) -> Interval:
        c = ranked[place]
        return units.drawn_gain(c.gain_lower, observed_gain(c).least, c.gain_upper)

    rows = [Row(c.name, partial(cells, c), EMPHASES[c.verdict]) for c in ranked]
    axis = f"{units.difference_axis(f'gain in {metric.noun}')} (right of zero is better)"
    table = Table("Candidates", ("candidate", "observed", "gain", "true gain", "verdict"), rows)
    own, gain, true_gain, _ = cells(ranked[0])
    direction = "" if units.rising else ", and lower is better"
    leader = (
        f"{true_gain}{units.points} for {ranked[0].name} over {baseline.name} (observed {gain}: "
        f"{metric.noun} {own} against {units.observed_range(*unknown.risk(baseline))}{direction})"
    )
    caption = (
        "Each candidate is compared with the baseline on the same examples. A marker is the "
        "observed gain, and its line holds the true one."
    )
    if unknown:
        caption += " Unknown results count in the baseline's favour."
    return Findings(
        verdict=_verdict(certificate, metric, places),
        guarantees=[Entry("Top gain" if len(ranked) > 1 else "Gain", leader)],
        sections=[Section(table, [Panel(axis, interval, signed=True)])],
        legend={emphasis: verdict for verdict, emphasis in EMPHASES.items()},
        caption=caption,
        remarks=[
            *without_value(sampling, metric, [baseline, *ranked]),
            *_remarks(certificate, sampling, units, unknown),
        ],
        rows=metric.rows,
        title=metric.title,
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    """The columns of the result's frame."""
    sampling = sampling_of(certificate)
    candidates = certificate.candidates
    baseline = certificate.baseline
    unknown = Unknown(sampling, (baseline, *candidates))
    metric = metric_of(certificate, (baseline, *candidates))
    gains = [unknown.difference(baseline, c, c.differences) for c in candidates]
    return {
        **shared_columns(sampling, candidates),
        **unknown.columns(candidates),
        "gain": [math.nan if gain.figure is None else float(gain.figure) for gain in gains],
        "gain_lower": [float(c.gain_lower) for c in candidates],
        "gain_upper": [float(c.gain_upper) for c in candidates],
        "verdict": [c.verdict for c in candidates],
        **value_columns(metric, observed_risks(sampling, candidates)),
        "value_gain": gain_column(metric, [gain.figure for gain in gains]),
        "value_gain_lower": gain_column(metric, [c.gain_lower for c in candidates]),
        "value_gain_upper": gain_column(metric, [c.gain_upper for c in candidates]),
    }


def gate(certificate: Certificate, most: Decimal) -> Gate:
    """Whether every candidate is shown to be at most this much worse than the baseline, and why."""
    candidates = certificate.candidates
    baseline = quoted(certificate.baseline.name)
    metric = metric_of(certificate, (certificate.baseline, *candidates))
    units = metric.units
    top = _highest_gain_first(sampling_of(certificate), certificate)[0]
    failing = sum(c.gain_lower < most.copy_negate() for c in candidates)
    worst = min(candidates, key=lambda candidate: candidate.gain_lower)
    regression = -Fraction(worst.gain_lower)
    places = units.gain_places(top.gain_lower, top.gain_upper)
    amount = units.up_to(regression, units.places_beside(regression, most, places))
    if failing:
        finding = f"{quoted(worst.name)} may be {amount} worse"
    else:
        subject = "every candidate" if len(candidates) > 1 else quoted(worst.name)
        extent = f"at most {amount}" if regression > 0 else "no"
        finding = f"{subject} is {extent} worse"
    reason = (
        f"{finding} than {baseline} in {metric.phrase}, and the gate allows {units.allowed(most)}"
    )
    if failing > 1:
        reason += f"; {counted(failing - 1, 'other')} failed too"
    return Gate(not failing, reason)


def _highest_gain_first(sampling: Sampling, certificate: Certificate) -> list[Candidate]:
    """The candidates, from the highest observed gain.

    That is by observed risk, unless the candidates have different examples.
    """
    if not sampling.looks_again:
        return best_first(sampling, certificate.candidates)
    return sorted(
        certificate.candidates, key=lambda c: -observed_difference(sampling, c.differences)
    )


def _verdict(certificate: Certificate, metric: Metric, places: int) -> str:
    """The report's opening sentence."""
    sure = f"With {confidence(certificate.delta)},"
    baseline = certificate.baseline.name
    first, *others = certificate.candidates
    units = metric.units
    measure = f"in {metric.phrase}"
    if others:
        return _verdict_on_several(
            Counter(c.verdict for c in certificate.candidates), sure, f"{baseline} {measure}"
        )
    lower = Fraction(first.gain_lower)
    upper = Fraction(first.gain_upper)
    if first.verdict == "undecided":
        return (
            f"It is undecided whether {first.name} is better than {baseline}. {sure} it is "
            f"{units.at_most(-lower, places)} worse, and {units.at_most(upper, places)} better, "
            f"{measure}."
        )
    least, most = sorted((abs(lower), abs(upper)))
    by = units.gains(least, most, places, sign="")
    finding = f"{first.name} is {first.verdict} than {baseline}"
    return f"{sure} {finding}, by {by}{units.points} {measure}."


def _verdict_on_several(verdicts: Counter[str], sure: str, baseline: str) -> str:
    """The verdict on more than one candidate.

    It never says that none is better or worse, as an undecided one may be. `baseline` is its name,
    and the metric in which they are compared.
    """
    total = counted(verdicts.total(), "candidate")
    undecided = verdicts["undecided"]

    def are(verdict: str) -> str:
        return f"{'is' if verdicts[verdict] == 1 else 'are'} {verdict}"

    decided = [verdict for verdict in ("better", "worse") if verdicts[verdict]]
    if not decided:
        return f"It is undecided whether any of the {total} is better or worse than {baseline}."
    text = f"{sure} {verdicts[decided[0]]:,} of the {total} {are(decided[0])} than {baseline}"
    if len(decided) > 1:
        text += f", and {verdicts['worse']:,} {are('worse')}"
    return f"{text}. The other {undecided:,} {are('undecided')}." if undecided else f"{text}."


def _remarks(
    certificate: Certificate, sampling: Sampling, units: Units, unknown: Unknown
) -> Iterator[Entry]:
    """The remarks on unknown results, and on whether to go on."""
    if unknown:
        yield unknown.entry(_effect_of_unknown(certificate, units, unknown))
    if sampling.looks_again:
        undecided = (c for c in certificate.candidates if c.verdict == "undecided")
        needs = [_examples_to_decide(sampling, c) for c in undecided]
        matter = "a gain could have either sign"
        yield from outlook(matter, certificate.examples, needs, estimated=unknown.allows_estimates)


def _effect_of_unknown(certificate: Certificate, units: Units, unknown: Unknown) -> str:
    """A sentence on how much unknown results widen the gain that they widen most."""

    def widening(candidate: Candidate) -> Fraction:
        return unknown.difference(certificate.baseline, candidate, candidate.differences).width

    widest = max(certificate.candidates, key=widening)
    width = Fraction(widest.gain_upper) - Fraction(widest.gain_lower)
    effect = (
        f"They account for {units.part_of(widening(widest), width)} that the interval for the "
        f"gain of {widest.name} spans"
    )
    if len(certificate.candidates) > 1:
        effect += ", and widen no other gain more"
    return f"{effect}."


def _examples_to_decide(sampling: Sampling, candidate: Candidate) -> float:
    """About how many examples would show the sign of a candidate's gain."""
    gain = float(observed_difference(sampling, candidate.differences))
    share = Fraction(sampling.summarize(candidate.differences, Difference).weight, sampling.weight)
    shared = int(share * sampling.sample.examples)
    end = candidate.gain_lower if gain > 0 else candidate.gain_upper
    return examples_to_clear(shared, abs(gain), abs(gain - float(end)))
