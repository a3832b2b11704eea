"""The role that each column of a table has, and how the report says so."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from riskproof.inputs.count.profile import Holds
from riskproof.inputs.names import Hint
from riskproof.inputs.schema import Cells
from riskproof.text import option, quoted_list


@dataclass(frozen=True)
class Side:
    """A column that describes the rows. It is read for what it shows of repeats and splits."""

    name: str
    hint: Hint | None
    holds: Holds | None = None
    """Only where the name says little."""
    in_runs: bool = False

    def choosing(self, value: str) -> str:
        return option("--where", f"{self.name}={value}")


@dataclass(frozen=True)
class Roles:
    """The positions of a table's columns, by role."""

    source: str
    names: Sequence[str]
    hints: Sequence[Hint | None]
    shape: Literal["wide", "long", "leaderboard"]
    cells: Cells
    values: Sequence[int]
    """In a wide table, one for each candidate. Otherwise just one."""
    label: int | None
    ids: Sequence[int]
    candidate: Sequence[int]
    """Together these name a row's candidate. A long table without them is one candidate."""
    conditions: Sequence[tuple[int, str]]
    ignored: Sequence[int]
    sides: Mapping[int, Side] = field(default_factory=dict)
    unnamed: Sequence[int] = ()
    """Left by a trailing separator. They must be empty."""
    unchosen: frozenset[int] = frozenset()
    """Candidates that the user left out, so that their bad cells do not matter."""
    grouping: int | None = None
    """The column of groups or of clusters. It may also be an id, or the label."""
    by_label: bool = False
    logged: bool = False
    """Whether a harness wrote the rows."""

    @property
    def marker(self) -> int | None:
        """Where a row of totals would say that it is one."""
        numbers = (p for p, s in self.sides.items() if s.hint in (Hint.INDEX, Hint.POSITION))
        return self.ids[0] if self.ids else next(numbers, None)

    @property
    def in_file(self) -> Iterator[int]:
        """The columns that a blank row leaves empty."""
        return (p for p, hint in enumerate(self.hints) if hint not in (Hint.FILE, Hint.NESTED))

    @property
    def naming_rows(self) -> list[int]:
        """The columns in which every example has something."""
        given = (self.label, *self.candidate, *self.ids, self.grouping)
        return [p for p in given if p is not None and self.hints[p] is not Hint.FILE]

    def named(self, positions: Sequence[int]) -> list[str]:
        return [self.names[position] for position in positions]

    def describe(self, clustered: bool) -> str:
        given = {
            "example": self.ids,
            "candidate": self.candidate,
            "label": [] if self.label is None else [self.label],
            self.cells: self.values,
            "cluster" if clustered else "group": [] if self.grouping is None else [self.grouping],
            "rows chosen by": [position for position, _ in self.conditions],
            "description": [p for p, side in self.sides.items() if side.hint is not Hint.DETAIL],
            "ignored": self.ignored,
            "not used": range(len(self.names)),
        }
        seen, parts = set(self.unnamed), []
        for role, positions in given.items():
            if self.shape == "wide" and role == self.cells:
                role += f" of {len(positions):,} candidates" if len(positions) > 1 else ""
            silent = () if role == "candidate" else (Hint.FILE,)
            if new := [
                self.names[p] for p in positions if p not in seen and self.hints[p] not in silent
            ]:
                parts.append(f"{role} {quoted_list(new, 2 if positions is self.values else 12)}")
            seen.update(positions)
        return f"Columns: {'; '.join(parts)}."
