"""The plain-text report. Every bound is printed exactly as the certificate has it."""

import textwrap
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal

from riskproof.certificate import Candidate, Certificate
from riskproof.text import counted as plural
from riskproof.text import printable, shorten

WIDTH = 80
MARGIN = 13
TABLE_ROWS = 4


def render(certificate: Certificate, *, verified: bool, counted: bool, notes: Sequence[str]) -> str:
    """The report on a certificate."""
    winner = certificate.winner
    kernel = (
        "checked: Lean proved that these bounds follow from the counts"
        if verified
        else "not checked (--verify or verify=True asks for the check)"
    )
    assumptions = (
        "The examples are independent draws from the population of interest, and all candidates "
        f"were fixed before seeing them. Lean cannot check that, nor the counts"
        f"{'' if counted else ', which are taken as given'}."
    )
    measure = (
        "error rate"
        if all(isinstance(c.errors, int) for c in certificate.candidates)
        else "mean loss"
    )
    lines = [
        entry("Selected", winner.name),
        entry("", _selection(certificate)),
        *([entry("Robustness", certificate.robust.describe())] if certificate.robust else []),
        "",
        f"With {confidence(certificate.delta)} ({certificate.method}), all of these hold:",
        entry(
            _risk(certificate).capitalize(),
            f"at most {winner.upper:f}, at least {winner.lower:f} ({measure} on new examples)",
        ),
        *_comparison(certificate),
        "",
        *_estimate(certificate),
        entry("Kernel", kernel),
        entry("Assumes", assumptions),
    ]
    if notes:
        lines.append(entry("Input", " ".join(notes)))
    return "\n".join(lines)


def entry(heading: str, text: str) -> str:
    """A wrapped paragraph with its heading in the margin."""
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=heading.ljust(MARGIN),
        subsequent_indent=" " * MARGIN,
        break_long_words=False,
        break_on_hyphens=False,
    )


def confidence(delta: Decimal) -> str:
    """Such as "95% confidence"."""
    if int(delta.as_tuple().exponent) < -8:
        return f"confidence 1 - {delta:g}"
    exact = Context(prec=20)
    return f"{exact.normalize(exact.fma(delta, -100, 100)):f}% confidence"


def _risk(certificate: Certificate) -> str:
    return "robust risk" if certificate.robust else "true risk"


def _total(candidate: Candidate) -> str:
    if isinstance(candidate.errors, int):
        return candidate.total()
    return f"{float(candidate.errors):,.2f}"  # no bound, so it is rounded to nearest


def _estimate(certificate: Certificate) -> Iterator[str]:
    from riskproof.bounds.forecast import examples_to_halve_gap

    if not (certificate.robust and certificate.robust.upper_only) and (
        examples := examples_to_halve_gap(certificate)
    ):
        yield entry(
            "Estimate", f"about {examples:,} fresh examples might halve the gap (no guarantee)"
        )


def _selection(certificate: Certificate) -> str:
    winner = certificate.winner
    counts = (
        plural(int(winner.errors), "error") if winner.counted else f"total loss {_total(winner)}"
    )
    text = f"{counts} in {plural(certificate.examples, 'example')}"
    text += f"; {plural(certificate.tried, 'candidate')} tried"
    if certificate.eta:
        text += f"; the first within {certificate.eta:f} of the lowest error rate"
    return text


def _comparison(certificate: Certificate) -> Iterator[str]:
    """The gap, the contenders and the leading candidates, where there is anything to compare."""
    listed = len(certificate.candidates)
    if certificate.tried == 1:
        return
    gap = f"at most {certificate.excess_risk:f} above the {_risk(certificate)} of the best"
    if listed == 1:
        yield entry("Gap to best", f"{gap} tried, provided that none of them made fewer errors")
        return
    if certificate.tried > listed:
        gap += f" of the {listed:,} listed"
    yield entry("Gap to best", gap)
    contenders = len(certificate.contenders)
    yield entry("Contenders", f"{contenders:,} of the {listed:,} listed; a best one is among them")
    yield ""
    yield from _table(certificate)


def _table(certificate: Certificate) -> Iterator[str]:
    ranked = sorted(certificate.candidates, key=lambda candidate: candidate.errors)
    shown = ranked if len(ranked) <= TABLE_ROWS + 1 else ranked[:TABLE_ROWS]
    rows = [("candidate", "errors", _risk(certificate), "contender")] + [
        (
            shorten(printable(c.name), 34),
            _total(c),
            f"{c.lower:f} to {c.upper:f}",
            "yes" if c.name in certificate.contenders else "no",
        )
        for c in shown
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, errors, risk, contender in rows:
        yield f"  {name:<{widths[0]}}  {errors:>{widths[1]}}  {risk:<{widths[2]}}  {contender}"
    if len(shown) < len(ranked):
        yield f"  and {len(ranked) - len(shown):,} more (--json lists them all)"
