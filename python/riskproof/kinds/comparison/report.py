"""What the report on a comparison says."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from riskproof.kinds.comparison.record import Candidate, Certificate
from riskproof.kinds.design import Design
from riskproof.kinds.shown import observed_difference, units_of
from riskproof.reports.content import Emphasis, Entry, Findings, Panel, Row, Section, Table
from riskproof.reports.outlook import examples_to_clear, outlook
from riskproof.reports.units import Units
from riskproof.text import confidence

EMPHASES: Mapping[str, Emphasis] = {"better": "strong", "undecided": "plain", "worse": "adverse"}


def findings(certificate: Certificate) -> Findings:
    design, baseline = Design(certificate), certificate.baseline
    units = units_of(certificate, (baseline, *certificate.candidates))
    gains = {c.name: observed_difference(design, c.differences) for c in certificate.candidates}
    ranked = sorted(certificate.candidates, key=lambda c: gains[c.name], reverse=True)
    places = units.gain_places(ranked[0].gain_lower, ranked[0].gain_upper)
    rows = [
        Row(
            c.name,
            (
                units.observed(design.observed(c)),
                units.gain(gains[c.name], places),
                units.gains(c.gain_lower, c.gain_upper, places),
                c.verdict,
            ),
            EMPHASES[c.verdict],
        )
        for c in ranked
    ]
    lines = [units.drawn_gain(c.gain_lower, gains[c.name], c.gain_upper) for c in ranked]
    axis = f"gain in {units.noun}{', in' * units.percent}{units.points} (right of zero is better)"
    table = Table("Candidates", ("candidate", "observed", "gain", "true gain", "verdict"), rows)
    own, gain, interval, _ = rows[0].cells
    leader = (
        f"{interval}{units.points} for {ranked[0].name} over {baseline.name} (observed {gain}: "
        f"{units.noun} {own} against {units.observed(design.observed(baseline))}"
        f"{'' if units.rising else ', and lower is better'})"
    )
    return Findings(
        verdict=_verdict(certificate, units, places),
        guarantees=[Entry("Top gain" if ranked[1:] else "Gain", leader)],
        sections=[Section(table, [Panel(axis, lines, signed=True)])],
        legend={emphasis: verdict for verdict, emphasis in EMPHASES.items()},
        caption=(
            "Each candidate is compared with the baseline on the same examples. A marker is the "
            "observed gain, and its line holds the true one."
        ),
        remarks=list(_remarks(certificate, design, gains)),
    )


def columns(certificate: Certificate) -> dict[str, Sequence[object]]:
    design, candidates = Design(certificate), certificate.candidates
    return {
        "name": [c.name for c in candidates],
        "errors": [float(c.errors) for c in candidates],
        "observed": [float(design.observed(c)) for c in candidates],
        "gain": [float(observed_difference(design, c.differences)) for c in candidates],
        "gain_lower": [float(c.gain_lower) for c in candidates],
        "gain_upper": [float(c.gain_upper) for c in candidates],
        "verdict": [c.verdict for c in candidates],
    }


def _verdict(certificate: Certificate, units: Units, places: int) -> str:
    sure, baseline = f"With {confidence(certificate.delta)},", certificate.baseline.name
    first, *others = certificate.candidates
    if others:
        tally = Counter(c.verdict for c in certificate.candidates)
        better, worse, undecided = (
            f"{tally[verdict]:,} are {verdict}"
            if tally[verdict] > 1
            else f"{tally[verdict] or 'none'} is {verdict}"
            for verdict in ("better", "worse", "undecided")
        )
        total = f"{len(others) + 1:,} candidates"
        return f"{sure} of {total}, {better} than {baseline}, {worse} and {undecided}."
    lower, upper = Fraction(first.gain_lower), Fraction(first.gain_upper)
    if first.verdict == "undecided":
        return (
            f"It is undecided whether {first.name} is better than {baseline}. {sure} it is at "
            f"most {units.gap(-lower)} worse, and at most {units.gap(upper)} better."
        )
    least, most = sorted((abs(lower), abs(upper)))
    by = units.gains(least, most, places, sign="")
    return f"{sure} {first.name} is {first.verdict} than {baseline}, by {by}{units.points}."


def _remarks(
    certificate: Certificate, design: Design, gains: Mapping[str, Fraction]
) -> Iterator[Entry]:
    if certificate.sampling == "anytime":
        undecided = (c for c in certificate.candidates if c.verdict == "undecided")
        needs = [_examples_to_decide(design, c, float(gains[c.name])) for c in undecided]
        yield from outlook(
            "a gain could have either sign", certificate.examples, certificate.pool, needs
        )


def _examples_to_decide(design: Design, candidate: Candidate, gain: float) -> float:
    scored = design.digest(candidate.differences, difference=True).weight
    end = candidate.gain_lower if gain > 0 else candidate.gain_upper
    return examples_to_clear(scored, abs(gain), abs(gain - float(end)))
