"""The report as GitHub's Markdown, for a pull request or a job summary."""

import re
from collections.abc import Iterable, Iterator

from riskproof.messages.text import printable, shorten
from riskproof.results.reports.content import Entry, Report, Table, brief

TABLE_ROWS = 50

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
"""An underscore inside a word is plain text."""
_LINKS = re.compile(r"[@#:](?=\S)|www(?=\.)|\bGH(?=-\d)", re.IGNORECASE)
"""GitHub makes mentions, references, emoji and links of these even if they are escaped."""


def document(report: Report) -> str:
    """A whole report in Markdown."""
    findings = report.findings
    first, *others = (section.table for section in findings.sections)
    source = [Entry("Source", report.source)] if report.source else []
    blocks = [
        *(f"**{heading}:** {_escaped(text)}" for heading, text in report.opening),
        _escaped(report.preamble),
        _items(findings.guarantees),
        "\n".join(_lines(first)),
        *("\n".join([f"{_escaped(table.title)}:\n", *_lines(table)]) for table in others),
        _items([*report.closing, *source]),
        _roles(report.roles),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _escaped(text: str) -> str:
    """A text that Markdown shows as it is, with no markup or link."""
    return _LINKS.sub(r"\g<0><!-- -->", _MARKUP.sub(r"\\\g<0>", printable(text)))


def _items(entries: Iterable[Entry]) -> str:
    """Entries as a list with bold headings."""
    return "\n".join(f"- **{heading}:** {_escaped(text)}" for heading, text in entries)


def _roles(roles: Iterable[Entry]) -> str:
    """The table of the input's columns, by role."""
    rows = [f"| {role} | {_escaped(columns)} |" for role, columns in roles]
    return "\n".join(["| Input | columns |", "|:--|:--|", *rows]) if rows else ""


def _lines(table: Table) -> Iterator[str]:
    """The lines of a table, which is cut short if it is long."""
    yield f"| {' | '.join(map(_escaped, table.headings))} |"
    yield "|:--|" + "--:|" * (len(table.headings) - 1)
    shown = brief(table, TABLE_ROWS)
    for row in shown:
        yield f"| {' | '.join([_escaped(shorten(row.name, 100)), *row.cells()])} |"
    hidden = len(table.rows) - len(shown)
    if hidden:
        yield f"\nand {hidden:,} more"
