"""A report as plain values. A kind of certificate fills it in, and the other files here draw it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

Emphasis: TypeAlias = Literal["strong", "plain", "faint"]


class Entry(NamedTuple):
    """One statement of a report."""

    heading: str
    text: str


class Row(NamedTuple):
    """One candidate in a table."""

    name: str
    cells: Sequence[str]
    emphasis: Emphasis


class Table(NamedTuple):
    """The candidates, with the leaders first."""

    headings: Sequence[str]
    """Of the names, and then of each cell."""
    rows: Sequence[Row]


class Interval(NamedTuple):
    """One candidate in a plot."""

    name: str
    lower: float
    observed: float
    upper: float
    emphasis: Emphasis


class Intervals(NamedTuple):
    """What to plot, with the leaders first."""

    axis: str
    legend: Mapping[Emphasis, str]
    caption: Sequence[str]
    rows: Sequence[Interval]


class Checks(NamedTuple):
    """What a run did and did not check."""

    verified: bool
    omission: str | None
    """What the report states that nothing checked, and how to check it."""
    entries: Sequence[Entry]
    from_table: bool
    """Whether `--data` could count the errors again."""


class Report(NamedTuple):
    """What every form of report says. Names are raw, so whatever draws them must escape them."""

    subject: str
    headline: str
    summary: Sequence[Entry]
    preamble: str
    guarantees: Sequence[Entry]
    table: Table
    narrow_table: Table | None
    """For a terminal, which sets the first cell of a row to the right and the rest to the left."""
    intervals: Intervals
    remarks: Sequence[Entry]
    checks: Checks

    @property
    def caveats(self) -> list[Entry]:
        """The closing statements."""
        return [*self.remarks, *self.checks.entries]


_Line = TypeVar("_Line", Row, Interval)


def leading(rows: Sequence[_Line], most: int) -> list[_Line]:
    """The first rows. The first strong one is never cut off."""
    strong = next((place for place, row in enumerate(rows) if row.emphasis == "strong"), 0)
    return [rows[place] for place in (*range(most - 1), max(strong, most - 1)) if place < len(rows)]
