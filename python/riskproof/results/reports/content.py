"""A report as plain values. A kind of certificate fills it in, and the other files here draw it.

Names are raw wherever they appear, so whatever draws them must escape them. Most forms of report
show a few rows of thousands, so a row's figures are worked out only when they are asked for.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from riskproof.messages.text import printable, shorten

Emphasis: TypeAlias = Literal["strong", "plain", "adverse", "faint"]

LEAST_ROWS = 5


class Entry(NamedTuple):
    """One statement of a report."""

    heading: str
    text: str


class Row(NamedTuple):
    """One candidate, or one group, in a table."""

    name: str
    cells: Callable[[], Sequence[str]]
    emphasis: Emphasis


class Table(NamedTuple):
    """A table of candidates or groups. The rows that matter most come first."""

    title: str
    headings: Sequence[str]
    """Of the names, and then of each cell."""
    rows: Sequence[Row]


class Interval(NamedTuple):
    """What a plot draws of one row."""

    lower: float
    observed: float
    upper: float


class Panel(NamedTuple):
    """An interval for each row of a table."""

    axis: str
    interval: Callable[[int], Interval]
    """Takes the place of a row in the table."""
    signed: bool = False
    """Whether it matters on which side of zero they lie."""
    zoomed: bool = False
    """Whether faint rows that are far to the left may fall off the scale."""
    whole: bool = False
    """Whether they are ranges of whole numbers."""
    target: float | None = None
    """A value to mark with a line."""


class Section(NamedTuple):
    """A table, and the panels that stand side by side in its plot."""

    table: Table
    panels: Sequence[Panel]


class Curve(NamedTuple):
    """One metric's observed value at each of some thresholds."""

    name: str
    values: Sequence[float]
    target: float | None


class Curves(NamedTuple):
    """A plot of some metrics against a threshold."""

    axis: str
    thresholds: Sequence[float]
    lines: Sequence[Curve]
    passed: Sequence[tuple[float, float]]
    """The ranges of thresholds to shade."""
    selected: float | None


class Findings(NamedTuple):
    """What a certificate of one kind says."""

    verdict: str
    guarantees: Sequence[Entry]
    """These and the tables' ranges hold together, with the certificate's confidence."""
    sections: Sequence[Section]
    legend: Mapping[Emphasis, str]
    caption: str
    """How to read the plot."""
    remarks: Sequence[Entry]
    rows: str
    """Which rows of the input the guarantees are about, or nothing if they are about all."""
    title: str
    """The metric and its population, for the plot, or nothing if its axes say it all."""
    preamble: str | None = None
    """What is said of the guarantees and the ranges, if they do not hold together."""
    plotted: Sequence[Section] = ()
    """What the plot draws, if that is not `sections`."""
    sampled: tuple[str, str] | None = None
    """What the samples are and what is assumed of them, if there is more than one sampling."""
    curves: Curves | None = None
    """What the plot draws, if that is no intervals."""


class Gate(NamedTuple):
    """The verdict of a release gate."""

    passed: bool
    reason: str

    @property
    def text(self) -> str:
        """The verdict and its reason, as a report gives them."""
        return f"{'passed' if self.passed else 'FAILED'}: {self.reason}"


class Report(NamedTuple):
    """What every form of report says."""

    findings: Findings
    preamble: str
    grounds: Sequence[Entry]
    """What was measured, checked and assumed."""
    roles: Sequence[Entry]
    """Each role in the input's schema, and the columns that have it."""
    gate: Gate | None
    source: str | None
    """The name of the input."""
    verified: bool
    omission: str | None
    """What the report states that nothing checked, and how to check it."""
    from_table: bool
    """Whether `--data` could count the errors again."""

    @property
    def opening(self) -> list[Entry]:
        """The entries that come first: the verdict, and any gate."""
        gate = [Entry("Gate", self.gate.text)] if self.gate else []
        return [Entry("Verdict", self.findings.verdict), *gate]

    @property
    def closing(self) -> list[Entry]:
        """The entries that come last: the remarks, and the grounds."""
        return [*self.findings.remarks, *self.grounds]


def leading(table: Table, most: int) -> list[int]:
    """The places of the rows to show if only so many fit, in the table's order. The first strong
    row is always among them, and a faint row only if no other is left."""
    rows = table.rows
    strong = next((place for place, row in enumerate(rows) if row.emphasis == "strong"), None)
    order = sorted(range(len(rows)), key=lambda p: (p != strong, rows[p].emphasis == "faint"))
    return sorted(order[:most])


def brief(table: Table, most: int) -> list[Row]:
    """The rows to show: every one that is not faint, if so many fit. It never hides just one."""
    wanted = min(max(sum(row.emphasis != "faint" for row in table.rows), LEAST_ROWS), most)
    if len(table.rows) == wanted + 1:
        wanted += 1
    return [table.rows[place] for place in leading(table, wanted)]


def short_names(rows: Sequence[Row], width: int) -> list[str]:
    """The rows' printable names, cut to this width, or up to twice that to keep them distinct."""
    names = [printable(row.name) for row in rows]
    cuts = ([shorten(name, wider) for name in names] for wider in range(width, 2 * width + 1))
    return max(cuts, key=lambda cut: len(set(cut)))
