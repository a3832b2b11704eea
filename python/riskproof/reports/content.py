"""A report as plain values. A kind of certificate fills it in, and the other files here draw it.

Names are raw wherever they appear, so whatever draws them must escape them.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

Emphasis: TypeAlias = Literal["strong", "plain", "adverse", "faint"]

LEAST_ROWS = 5


class Entry(NamedTuple):
    """One statement of a report."""

    heading: str
    text: str


class Row(NamedTuple):
    """One candidate, or one group, in a table."""

    name: str
    cells: Sequence[str]
    emphasis: Emphasis


class Table(NamedTuple):
    """The rows that matter most come first."""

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
    intervals: Sequence[Interval]
    signed: bool = False
    """Whether it matters on which side of zero they lie."""
    zoomed: bool = False
    """Whether faint rows that are far to the left may fall off the scale."""
    whole: bool = False
    """Whether they are ranges of whole numbers."""


class Section(NamedTuple):
    """A table, and the panels that stand side by side in its plot."""

    table: Table
    panels: Sequence[Panel]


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


class Gate(NamedTuple):
    """The verdict of a release gate."""

    passed: bool
    reason: str

    @property
    def text(self) -> str:
        return f"{'passed' if self.passed else 'FAILED'}: {self.reason}"


class Report(NamedTuple):
    """What every form of report says."""

    findings: Findings
    preamble: str
    grounds: Sequence[Entry]
    """What was measured, checked and assumed."""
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
        gate = [Entry("Gate", self.gate.text)] if self.gate else []
        return [Entry("Verdict", self.findings.verdict), *gate]

    @property
    def closing(self) -> list[Entry]:
        return [*self.findings.remarks, *self.grounds]


_Item = TypeVar("_Item")


def leading(items: Sequence[_Item], rows: Sequence[Row], most: int) -> list[_Item]:
    """The items of the first rows. Faint rows give way to the others, and all to the first
    strong one."""
    strong = next((place for place, row in enumerate(rows) if row.emphasis == "strong"), None)
    order = sorted(range(len(rows)), key=lambda p: (p != strong, rows[p].emphasis == "faint"))
    return [items[place] for place in sorted(order[:most])]


def brief(table: Table, most: int) -> list[Row]:
    """Every row that is not faint, if so many fit. It never hides just one row."""
    wanted = min(max(sum(row.emphasis != "faint" for row in table.rows), LEAST_ROWS), most)
    return leading(table.rows, table.rows, wanted + (len(table.rows) == wanted + 1))
