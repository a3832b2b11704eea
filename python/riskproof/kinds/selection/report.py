"""What the report on a selection says. Each bound is given exactly as the certificate has it."""

from collections.abc import Iterator, Mapping
from decimal import ROUND_CEILING, Context, Decimal

from riskproof.kinds.selection.forecast import examples_to_halve_gap
from riskproof.kinds.selection.record import Candidate, Certificate
from riskproof.reports.content import (
    Checks,
    Emphasis,
    Entry,
    Interval,
    Intervals,
    Report,
    Row,
    Table,
)
from riskproof.text import confidence, counted

STANDINGS: Mapping[Emphasis, str] = {
    "strong": "selected",
    "plain": "contender",
    "faint": "not a contender",
}


def report_on(certificate: Certificate, checks: Checks) -> Report:
    """Everything that a reader is shown."""
    winner, sure = certificate.winner, confidence(certificate.delta)
    return Report(
        subject=winner.name,
        headline=f"With {sure}, {winner.name} has {_risk(certificate)} at most {winner.upper:f}",
        summary=list(_selection(certificate)),
        preamble=f"With {sure} ({certificate.method}), all of these hold:",
        guarantees=list(_guarantees(certificate)),
        table=_table(certificate),
        narrow_table=_narrow_table(certificate) if len(certificate.candidates) > 1 else None,
        intervals=_intervals(certificate),
        remarks=list(_remarks(certificate)),
        checks=checks,
    )


def _risk(certificate: Certificate) -> str:
    """What the bounds are bounds on."""
    return "robust risk" if certificate.robust else "true risk"


def _measure(certificate: Certificate) -> str:
    """What a risk is the expectation of."""
    whole = all(isinstance(c.errors, int) for c in certificate.candidates)
    return "error rate" if whole else "mean loss"


def _selection(certificate: Certificate) -> Iterator[Entry]:
    """Which candidate was selected, and on what."""
    winner = certificate.winner
    text = f"total loss {_total(winner)}"
    if isinstance(winner.errors, int):
        text = counted(winner.errors, "error") if winner.counted else f"{winner.total()} errors"
    text += f" in {counted(certificate.examples, 'example')}"
    text += f"; {counted(certificate.tried, 'candidate')} tried"
    if certificate.eta:
        text += f"; the first within {certificate.eta:f} of the lowest {_measure(certificate)}"
    yield Entry("Selected", winner.name)
    yield Entry("", text)
    if certificate.robust:
        yield Entry("Robustness", certificate.robust.describe())


def _guarantees(certificate: Certificate) -> Iterator[Entry]:
    """The winner's risk and, where there is anything to compare, its gap and the contenders."""
    winner, listed = certificate.winner, len(certificate.candidates)
    bounds = f"at most {winner.upper:f}, at least {winner.lower:f}"
    yield Entry(
        _risk(certificate).capitalize(), f"{bounds} ({_measure(certificate)} on new examples)"
    )
    gap = f"at most {certificate.excess_risk:f} above the {_risk(certificate)} of the best"
    if listed > 1:
        among = f" of the {listed:,} listed"
        yield Entry("Gap to best", gap + (among if certificate.tried > listed else ""))
        yield Entry(
            "Contenders", f"{len(certificate.contenders):,}{among}; a best one is among them"
        )
    elif certificate.covers_unlisted and not _leaves_out(certificate):
        yield Entry("Gap to best", f"{gap} tried, provided that none of them made fewer errors")


def _leaves_out(certificate: Certificate) -> bool:
    """Whether the input may have candidates that are not listed, and that made fewer errors."""
    reading = certificate.reading
    return bool(reading and (reading.only or reading.exclude or reading.missing == "exclude"))


def _remarks(certificate: Certificate) -> Iterator[Entry]:
    if certificate.delta > Decimal("0.5"):
        yield Entry("Confidence", "delta is the chance of failure: 0.05 gives 95% confidence")
    if examples := examples_to_halve_gap(certificate):
        roughly = int(Context(prec=2, rounding=ROUND_CEILING).plus(Decimal(examples)))
        yield Entry(
            "Estimate", f"about {roughly:,} fresh examples might halve the gap (no guarantee)"
        )


def _ranked(certificate: Certificate) -> Iterator[tuple[Candidate, Emphasis]]:
    """The candidates from the fewest errors up."""
    emphases: dict[str, Emphasis] = dict.fromkeys(certificate.contenders, "plain")
    emphases[certificate.selected] = "strong"
    for candidate in sorted(certificate.candidates, key=lambda candidate: candidate.errors):
        yield candidate, emphases.get(candidate.name, "faint")


def _table(certificate: Certificate) -> Table:
    lower = f"{_risk(certificate).capitalize()}, at least"
    rows = [
        Row(c.name, (_total(c), f"{c.lower:f}", f"{c.upper:f}", STANDINGS[emphasis]), emphasis)
        for c, emphasis in _ranked(certificate)
    ]
    return Table(("Candidate", "Errors", lower, "At most", "Standing"), rows)


def _narrow_table(certificate: Certificate) -> Table:
    contends = dict.fromkeys(certificate.contenders, "yes")
    rows = [
        Row(
            c.name, (_total(c), f"{c.lower:f} to {c.upper:f}", contends.get(c.name, "no")), emphasis
        )
        for c, emphasis in _ranked(certificate)
    ]
    return Table(("candidate", "errors", _risk(certificate), "contender"), rows)


def _intervals(certificate: Certificate) -> Intervals:
    caption = [f"Lower is better. A marker is the observed {_measure(certificate)}."]
    if certificate.paired:
        caption.append(
            "Candidates are also compared example by example, so one may not be a contender "
            "although its interval overlaps the selected one's."
        )
    examples = certificate.examples
    rows = [
        Interval(c.name, float(c.lower), float(c.errors) / examples, float(c.upper), emphasis)
        for c, emphasis in _ranked(certificate)
    ]
    axis = f"{_risk(certificate)}: all intervals hold with {confidence(certificate.delta)}"
    return Intervals(axis, STANDINGS, caption, rows)


def _total(candidate: Candidate) -> str:
    if isinstance(candidate.errors, int):
        return candidate.total()
    return f"{float(candidate.errors):,.2f}"  # no bound, so it is rounded to nearest
