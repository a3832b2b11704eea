"""The plain-text report. Every bound is printed exactly as the certificate has it."""

import textwrap
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal

from riskproof.certificate import Certificate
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
    lines = [
        _entry("Selected", winner.name),
        _entry("", _selection(certificate)),
        *([_entry("Robustness", certificate.robust.describe())] if certificate.robust else []),
        "",
        f"With {_confidence(certificate.delta)} ({certificate.method}), all of these hold:",
        _entry(
            "Robust risk" if certificate.robust else "True risk",
            f"at most {winner.upper:f}, at least {winner.lower:f} (error rate on new examples)",
        ),
        *_comparison(certificate),
        "",
        _entry("Kernel", kernel),
        _entry("Assumes", assumptions),
    ]
    if notes:
        lines.append(_entry("Input", " ".join(notes)))
    return "\n".join(lines)


def _entry(heading: str, text: str) -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=heading.ljust(MARGIN),
        subsequent_indent=" " * MARGIN,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _confidence(delta: Decimal) -> str:
    if int(delta.as_tuple().exponent) < -8:
        return f"confidence 1 - {delta:g}"
    exact = Context(prec=20)
    return f"{exact.normalize(exact.fma(delta, -100, 100)):f}% confidence"


def _selection(certificate: Certificate) -> str:
    counts = plural(certificate.winner.errors, "error")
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
    gap = f"at most {certificate.excess_risk:f} above the true risk of the best"
    if listed == 1:
        yield _entry("Gap to best", f"{gap} tried, provided that none of them made fewer errors")
        return
    if certificate.tried > listed:
        gap += f" of the {listed:,} listed"
    yield _entry("Gap to best", gap)
    contenders = len(certificate.contenders)
    yield _entry("Contenders", f"{contenders:,} of the {listed:,} listed could be the best")
    yield ""
    yield from _table(certificate)


def _table(certificate: Certificate) -> Iterator[str]:
    ranked = sorted(certificate.candidates, key=lambda candidate: candidate.errors)
    shown = ranked if len(ranked) <= TABLE_ROWS + 1 else ranked[:TABLE_ROWS]
    rows = [("candidate", "errors", "true risk", "contender")] + [
        (
            shorten(printable(c.name), 34),
            f"{c.errors:,}",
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
