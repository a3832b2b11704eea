"""The plain-text report."""

import textwrap
from collections.abc import Iterable, Iterator

from riskproof.reports.content import Report, Table, leading
from riskproof.text import printable, shorten

WIDTH = 80
MARGIN = 13
TABLE_ROWS = 4


def render(report: Report) -> str:
    """The report, to fit a terminal."""
    sections = [
        entries(report.summary),
        f"{report.preamble}\n{entries(report.guarantees)}",
        "\n".join(_lines(report.narrow_table)) if report.narrow_table else "",
        entries(report.caveats),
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


def _lines(table: Table) -> Iterator[str]:
    listed = len(table.rows)
    shown = leading(table.rows, listed if listed == TABLE_ROWS + 1 else TABLE_ROWS)
    rows = [table.headings, *((shorten(printable(row.name), 34), *row.cells) for row in shown)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = list(map(str.ljust, row, widths))
        cells[1] = row[1].rjust(widths[1])
        yield f"  {'  '.join(cells)}".rstrip()
    if len(shown) < listed:
        yield f"  and {listed - len(shown):,} more (--json lists them all)"
