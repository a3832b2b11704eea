"""The plain-text report."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from riskproof.messages.text import printable
from riskproof.results.reports.content import Entry, Report, Table, brief, short_names

WIDTH = 80
MARGIN = 13
TABLE_ROWS = 20
LEAST_NAME_WIDTH = 20


def render(report: Report) -> str:
    """The report, to fit a terminal."""
    findings = report.findings
    first, *others = (section.table for section in findings.sections)
    sections = [
        entries(report.opening),
        f"{entries([('', report.preamble)], 0)}\n{entries(findings.guarantees)}".rstrip(),
        "\n".join(table_lines(first)) if len(first.rows) > 1 else "",
        *("\n".join([printable(f"{table.title}:"), *table_lines(table)]) for table in others),
        entries(report.closing),
        _roles(report.roles),
    ]
    return "\n\n".join(filter(None, sections))


def _roles(roles: Sequence[Entry]) -> str:
    """The table of roles, under one heading."""
    rows = [(" " * MARGIN + role, columns) for role, columns in roles]
    return entries(rows, 2 * MARGIN).replace(" " * len("Input"), "Input", 1)


def entries(statements: Iterable[tuple[str, str]], margin: int = MARGIN) -> str:
    """Wrapped paragraphs, each with its heading in the margin."""
    return "\n".join(
        textwrap.fill(
            printable(text),
            WIDTH,
            initial_indent=heading.ljust(margin),
            subsequent_indent=" " * margin,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for heading, text in statements
    )


def table_lines(table: Table) -> Iterator[str]:
    """The lines of a table. The names get whatever width the figures leave."""
    shown = brief(table, TABLE_ROWS)
    headings = list(map(printable, table.headings))
    figures = [headings[1:], *(row.cells() for row in shown)]
    widths = [max(map(len, column)) for column in zip(*figures, strict=True)]
    room = max(WIDTH - 2 - sum(width + 2 for width in widths), LEAST_NAME_WIDTH)
    names = [headings[0], *short_names(shown, room)]
    longest = max(map(len, names))
    for name, cells in zip(names, figures, strict=True):
        line = "  ".join([name.ljust(longest), *map(str.rjust, cells, widths)])
        yield f"  {line}".rstrip()
    hidden = len(table.rows) - len(shown)
    if hidden:
        yield f"  and {hidden:,} more (--report and --json list them all)"
