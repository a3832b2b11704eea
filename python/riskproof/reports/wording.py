"""What every form of report says. Each bound is given exactly as the certificate has it."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import ROUND_CEILING, Context, Decimal
from typing import TYPE_CHECKING, NamedTuple

from riskproof.certificate import Candidate, Certificate
from riskproof.text import counted, printable

if TYPE_CHECKING:
    from riskproof.result import Result


class Entry(NamedTuple):
    """One statement of a report."""

    heading: str
    text: str


class Row(NamedTuple):
    """One candidate in a table."""

    name: str
    errors: str
    lower: str
    upper: str
    contender: bool
    selected: bool


def confidence(delta: Decimal) -> str:
    """Such as "95% confidence"."""
    if int(delta.as_tuple().exponent) < -8:
        return f"confidence 1 - {delta:g}"
    exact = Context(prec=20)
    return f"{exact.normalize(exact.fma(delta, -100, 100)):f}% confidence"


def risk(certificate: Certificate) -> str:
    """What the bounds are bounds on."""
    return "robust risk" if certificate.robust else "true risk"


def measure(certificate: Certificate) -> str:
    """What a risk is the expectation of."""
    whole = all(isinstance(c.errors, int) for c in certificate.candidates)
    return "error rate" if whole else "mean loss"


def selection(certificate: Certificate) -> Iterator[Entry]:
    """Which candidate was selected, and on what."""
    winner = certificate.winner
    text = f"total loss {_total(winner)}"
    if isinstance(winner.errors, int):
        text = counted(winner.errors, "error") if winner.counted else f"{winner.total()} errors"
    text += f" in {counted(certificate.examples, 'example')}"
    text += f"; {counted(certificate.tried, 'candidate')} tried"
    if certificate.eta:
        text += f"; the first within {certificate.eta:f} of the lowest {measure(certificate)}"
    yield Entry("Selected", winner.name)
    yield Entry("", text)
    if certificate.robust:
        yield Entry("Robustness", certificate.robust.describe())


def preamble(certificate: Certificate) -> str:
    """The line above the guarantees."""
    return f"With {confidence(certificate.delta)} ({certificate.method}), all of these hold:"


def guarantees(certificate: Certificate) -> Iterator[Entry]:
    """The winner's risk and, where there is anything to compare, its gap and the contenders."""
    winner, listed = certificate.winner, len(certificate.candidates)
    bounds = f"at most {winner.upper:f}, at least {winner.lower:f}"
    yield Entry(
        risk(certificate).capitalize(), f"{bounds} ({measure(certificate)} on new examples)"
    )
    gap = f"at most {certificate.excess_risk:f} above the {risk(certificate)} of the best"
    if listed > 1:
        among = f" of the {listed:,} listed"
        yield Entry("Gap to best", gap + (among if certificate.tried > listed else ""))
        yield Entry(
            "Contenders", f"{len(certificate.contenders):,}{among}; a best one is among them"
        )
    elif certificate.tried > 1 and not _leaves_out(certificate):
        yield Entry("Gap to best", f"{gap} tried, provided that none of them made fewer errors")


def _leaves_out(certificate: Certificate) -> bool:
    """Whether the input may have candidates that are not listed, and that made fewer errors."""
    reading = certificate.reading
    return bool(reading and (reading.only or reading.exclude or reading.missing == "exclude"))


def caveats(result: Result) -> Iterator[Entry]:
    """What is estimated, what was checked, what is assumed, and how the input was read."""
    from riskproof.bounds.forecast import examples_to_halve_gap

    if result.delta > Decimal("0.5"):
        yield Entry("Confidence", "delta is the chance of failure: 0.05 gives 95% confidence")
    if examples := examples_to_halve_gap(result):
        roughly = int(Context(prec=2, rounding=ROUND_CEILING).plus(examples))
        yield Entry(
            "Estimate", f"about {roughly:,} fresh examples might halve the gap (no guarantee)"
        )
    yield Entry(
        "Kernel",
        "checked: Lean proved that these bounds follow from the counts"
        if result.verified
        else "not checked (--verify or verify=True asks for the check)",
    )
    yield Entry(
        "Assumes",
        "The examples are independent draws from the population of interest, and all candidates "
        "were fixed before seeing them. Lean cannot check that, nor the counts"
        f"{'' if result.counted else ', which are taken as given'}.",
    )
    if result.notes:
        yield Entry("Input", " ".join(result.notes))


def ranked(certificate: Certificate, most: int | None = None) -> list[Candidate]:
    """The candidates from the fewest errors up. The selected one is never cut off."""
    candidates = sorted(certificate.candidates, key=lambda candidate: candidate.errors)[:most]
    winner = certificate.winner
    return candidates if winner in candidates else [*candidates[:-1], winner]


def rows(certificate: Certificate, most: int | None = None) -> list[Row]:
    """The table of `ranked` candidates."""
    contenders = set(certificate.contenders)
    return [
        Row(
            printable(c.name),
            _total(c),
            f"{c.lower:f}",
            f"{c.upper:f}",
            c.name in contenders,
            c.name == certificate.selected,
        )
        for c in ranked(certificate, most)
    ]


def _total(candidate: Candidate) -> str:
    if isinstance(candidate.errors, int):
        return candidate.total()
    return f"{float(candidate.errors):,.2f}"  # no bound, so it is rounded to nearest
