"""The plain-text report."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from riskproof.reports import wording
from riskproof.text import printable, shorten

if TYPE_CHECKING:
    from riskproof.result import Result

WIDTH = 80
MARGIN = 13
TABLE_ROWS = 4


def render(result: Result) -> str:
    """The report on a result."""
    sections = [
        entries(wording.selection(result)),
        f"{wording.preamble(result)}\n{entries(wording.guarantees(result))}",
        "\n".join(_table(result)),
        entries(wording.caveats(result)),
    ]
    return "\n\n".join(filter(None, sections))


def entries(statements: Iterable[tuple[str, str]]) -> str:
    """Wrapped paragraphs, each with its heading in the margin."""
    return "\n".join(
        textwrap.fill(
            printable(text),
            WIDTH,
            initial_indent=heading.ljust(MARGIN),
            subsequent_indent=" " * MARGIN,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for heading, text in statements
    )


def _table(result: Result) -> Iterator[str]:
    listed = len(result.candidates)
    if listed == 1:
        return
    shown = wording.rows(result, None if listed == TABLE_ROWS + 1 else TABLE_ROWS)
    rows = [("candidate", "errors", wording.risk(result), "contender")] + [
        (shorten(r.name, 34), r.errors, f"{r.lower} to {r.upper}", "yes" if r.contender else "no")
        for r in shown
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, errors, risk, contender in rows:
        yield f"  {name:<{widths[0]}}  {errors:>{widths[1]}}  {risk:<{widths[2]}}  {contender}"
    if len(shown) < listed:
        yield f"  and {listed - len(shown):,} more (--json lists them all)"
