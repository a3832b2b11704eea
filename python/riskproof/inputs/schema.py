"""A schema: the role of every column of a table. A certificate stores it."""

from decimal import Decimal
from typing import Literal, TypeAlias

import msgspec

from riskproof.errors import InputError
from riskproof.inputs.names import Hint

Cells: TypeAlias = Literal["predictions", "scores", "losses"]
Range: TypeAlias = tuple[Decimal, Decimal]
Layout: TypeAlias = Literal["wide", "long", "leaderboard"]


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One measured quantity, such as correctness or latency, and the columns that hold it."""

    columns: tuple[str, ...]
    """In a wide table, one for each candidate. In any other, just one, which names the value."""
    cells: Cells
    range: Range | None = None
    """The scale of scores or losses, if it is not 0 to 1."""


class Schema(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The role of every column of a table."""

    layout: Layout
    values: tuple[Value, ...]
    """All are counted in one scan. `certify`, `compare` and `rank` read just one."""
    label: str | None = None
    """The right answers, if a value holds predictions."""
    ids: tuple[str, ...] = ()
    """Together they identify the example. With none, each row is an example."""
    candidate: tuple[str, ...] = ()
    """Together they name a row's candidate. A long table with none is one candidate's."""
    grouping: str | None = None
    """The groups of `--by`, or the clusters of `--cluster`. It may also be an id, or the label."""
    where: tuple[tuple[str, str], ...] = ()
    """Only rows with these values in these columns are read."""
    left_out: tuple[str, ...] = ()
    """In a wide table, candidates that are not read, but count as tried."""
    aside: tuple[tuple[str, Hint], ...] = ()
    """Columns that are not counted, and what each is taken for. The checks look at them."""
    ignored: tuple[str, ...] = ()
    """Columns that nothing looks at."""
    logged: bool = False
    """Whether a harness wrote the rows, so that those with one id are known to be repeats."""
    tasks: tuple[str, ...] = ()
    """The tasks of a log that this metric is read for, if others are read for another."""
    offered: tuple[tuple[str, Cells | None], ...] = ()
    """A log's metrics, cost, tokens and seconds, each with its direction if that is known."""
    stopped_early: bool = False
    """Whether a log says that its results decided when to stop."""

    @property
    def counted(self) -> list[str]:
        """The columns of every value."""
        return [column for value in self.values for column in value.columns]

    @property
    def used(self) -> list[str]:
        """The columns without which the table cannot be counted."""
        chosen_by = (column for column, _ in self.where)
        named = (*self.ids, *self.candidate, self.label, self.grouping, *chosen_by)
        return [*(column for column in named if column is not None), *self.counted]

    @property
    def columns(self) -> set[str]:
        """Every column of the table."""
        return {*self.used, *self.left_out, *dict(self.aside), *self.ignored}

    def check(self) -> None:
        """Refuse a stored schema that no table could have been given."""
        counted, others = self.counted, self.used[: -len(self.counted)]
        sizes = {len(value.columns) for value in self.values}
        if len(sizes) != 1 or 0 in sizes or (self.layout != "wide" and sizes != {1}):
            raise InputError("a schema needs a value, with one column unless the table is wide")
        if len(set(counted)) < len(counted) or not set(counted).isdisjoint(others):
            raise InputError("a schema gives a column of results a second role")
        if (self.label is not None) != any(value.cells == "predictions" for value in self.values):
            raise InputError("a schema has a label if, and only if, it has predictions")
