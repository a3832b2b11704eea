"""Deciding, from the options and the names of its columns, how a table holds its results."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from riskproof.errors import InputError
from riskproof.reading import LABEL, Kind, Reading
from riskproof.tables import names
from riskproof.tables.cells import meaning
from riskproof.tables.table import Heading
from riskproof.text import quoted, quoted_list

_SAY_WHAT = "predictions (--label COL), 1 for right (--scores) or 1 for wrong (--losses)"


@dataclass(frozen=True)
class Layout:
    """The positions of a table's columns, by role."""

    shape: Literal["wide", "long", "leaderboard"]
    cells: Kind
    values: list[int]
    """In a wide table, one for each candidate. Otherwise just one."""
    label: int | None = None
    ids: list[int] = field(default_factory=list)
    candidate: list[int] = field(default_factory=list)
    """Together these name a row's candidate. A long table without them is one candidate."""
    guards: list[int] = field(default_factory=list)
    """Rows of one example must agree in these."""
    markers: list[int] = field(default_factory=list)
    """Where a row of totals would say that it is one."""
    unnamed: list[int] = field(default_factory=list)
    """Left by a trailing separator. They must be empty."""
    notes: tuple[str, ...] = ()


def lay_out(
    table: Heading, reading: Reading, first_text: Callable[[int], str], *, alone: bool = True
) -> Layout:
    """`alone` says that the table is the whole input."""
    columns = _Columns(table, reading)
    if reading.examples is not None:
        return columns.leaderboard(first_text)
    if reading.unit or reading.places is not None:
        raise InputError("--unit and --places describe a leaderboard, which needs --examples M")
    if not alone or reading.candidate or reading.value or columns.look_long(first_text):
        return columns.long()
    return columns.wide()


class _Columns:
    """The columns that have no role yet are `free`."""

    def __init__(self, table: Heading, reading: Reading) -> None:
        self.table, self.reading = table, reading
        for name, times in Counter(table.names).items():
            if name and times > 1:
                raise InputError(
                    f"{table.source}: {times} columns are named {quoted(name)}; rename one"
                )
        self.free = dict(enumerate(map(names.plain, table.names)))
        self.ignored = self._take(reading.ignore)
        self.measures = self._matching(names.MEASURE)
        self.groups = self._matching(names.GROUP)
        self._take([column for column, _ in reading.where])
        self.label = self._label()
        self.candidate = self._take(reading.candidate)
        self.value = self._take([] if reading.value is None else [reading.value])
        self.indexes = [p for p in self.free if p == 0 and not table.names[p]]
        self.indexes += self._matching(names.INDEX)
        self.ids = (
            self._take(reading.id) or self._matching(names.ID) or self._matching(names.EXAMPLE)
        )
        for position in self.ids + self.indexes:
            self.free.pop(position, None)

    def _take(self, wanted: Sequence[str]) -> list[int]:
        found = [names.require(self.table, name) for name in wanted]
        for position in found:
            self.free.pop(position, None)
        return found

    def _matching(self, pattern: re.Pattern[str]) -> list[int]:
        return [position for position, name in self.free.items() if pattern.fullmatch(name)]

    def _list(self, positions: Sequence[int]) -> str:
        return quoted_list([self.table.names[p] or "(unnamed)" for p in positions], 8)

    def _label(self) -> int | None:
        if self.reading.label not in (None, LABEL):
            return self._take([str(self.reading.label)])[0]
        label = names.find(self.table, LABEL)
        if label is None or label not in self.free:
            return None
        del self.free[label]
        return label

    def _known_values(self, kind: str | None = None) -> list[int]:
        kinds = [kind] if kind else names.VALUE
        return sorted({p for each in kinds for p in self._matching(names.VALUE[each])})

    def _others(self) -> list[int]:
        """The free columns that could hold results."""
        return [
            position
            for position, name in self.free.items()
            if not names.DESCRIPTIVE.fullmatch(name) and not self._unnamed(position)
        ]

    def _unnamed(self, position: int) -> bool:
        name = self.free[position]
        return bool(names.UNNAMED.fullmatch(name) if name else not self.table.names[position])

    def look_long(self, first_text: Callable[[int], str]) -> bool:
        if "filtered_resps" in self.table.names:  # a sample log of lm-evaluation-harness
            return True
        if candidate := self._matching(names.CANDIDATE):
            # A wide table may have a candidate called `model`, but its scores are not words.
            return bool(self._known_values()) or (
                self.label is None and isinstance(meaning(first_text(candidate[0]), True), str)
            )
        others = self._others()
        return (
            bool(self.ids)
            and self.label is None
            and len(others) == 1
            and others == self._known_values()
        )

    def wide(self) -> Layout:
        cells = self.reading.cells or "predictions"
        if cells == "predictions" and self.label is None:
            raise self._no_label()
        if cells != "predictions" and self.label is not None:
            raise InputError(
                f"{self.table.source} has a column {self._list([self.label])}, so its cells look "
                f"like predictions; leave out --{cells}, or --ignore that column"
            )
        chosen = [p for p in self.free if self.table.names[p] in self.reading.only]
        if not (values := sorted({*self._others(), *chosen})):
            raise InputError(f"{self.table.source} has no column of a candidate")
        rest = sorted(self.free.keys() - values)
        unnamed = list(filter(self._unnamed, rest))
        left_out = sorted({*self.ids, *self.indexes, *self.ignored, *rest} - {*unnamed})
        notes = (f"Left out as not a candidate: {self._list(left_out)}.",) if left_out else ()
        return Layout(
            "wide",
            cells,
            values,
            self.label,
            self.ids,
            markers=(self.ids + self.indexes)[:1],
            unnamed=unnamed,
            notes=notes,
        )

    def long(self) -> Layout:
        candidate = self.candidate or self._take_candidate()
        ids = self.ids or [position for position in self.indexes if self.table.names[position]]
        if not ids:
            raise InputError(
                f"{self.table.source} has no column that identifies the example; name it with "
                "--id COL, or give --examples M if each row sums up one candidate"
            )
        if len(ids) > 1 and not self.reading.id:
            raise InputError(
                f"{self.table.source}: any of {self._list(ids)} could identify the example; "
                "say which with --id COL"
            )
        value, cells = self._value()
        label = self.label if cells == "predictions" else None
        guards = self.measures + ([] if self.reading.id else self.groups)
        guards += [] if label is None else [label]
        note = f"Read {self._list([value])} as {cells}, with {self._list(ids)} as the example"
        note += f" and {self._list(candidate)} as the candidate." if candidate else "."
        guards = [position for position in guards if position not in candidate]
        markers = ids[:1]
        return Layout("long", cells, [value], label, ids, candidate, guards, markers, notes=(note,))

    def leaderboard(self, first_text: Callable[[int], str]) -> Layout:
        candidate = self.candidate or self._take_candidate() or self._matching(re.compile("name"))
        if not candidate:
            row = (first_text(p).removesuffix("%") for p in range(len(self.table.names)))
            words = (p for p, cell in enumerate(row) if isinstance(meaning(cell, True), str))
            candidate = list(islice(words, 1))
        if not candidate:
            raise InputError(
                f"{self.table.source} has no column that names the candidates, as a leaderboard "
                "has; give --candidate COL, or leave out --examples if each row is an example"
            )
        self.free.pop(candidate[0], None)
        for size in self._matching(names.SIZE):
            del self.free[size]
        if self.reading.cells == "predictions" or self.label is not None:
            raise InputError(
                f"{self.table.source} has labels, so its rows are examples; leave out --examples, "
                "which is for a leaderboard"
            )
        value, cells = self._value()
        return Layout("leaderboard", cells, [value], ids=self.ids, candidate=candidate)

    def _take_candidate(self) -> list[int]:
        return self._take([self.table.names[p] for p in self._matching(names.CANDIDATE)])

    def _value(self) -> tuple[int, Kind]:
        """The one column of results, and what they are."""
        cells = self.reading.cells
        if cells is None and self.label is not None:
            predicted = self.value or self._known_values("predictions")
            cells = "predictions" if predicted or not self._known_values() else None
        if cells == "predictions" and self.label is None:
            raise self._no_label()
        known = self._known_values(cells) if cells else self._scores_and_losses()
        found = self.value or known or self._others()
        if len(found) != 1:
            choices = self._list(found or range(len(self.table.names)))
            raise InputError(
                f"{self.table.source} is read as holding one column of results; "
                f"say with --value COL which of {choices} that is"
            )
        stated = _direction(self.table.names[found[0]])
        if cells and stated and stated != cells and not self.value:
            raise InputError(
                f"{self.table.source}: the name {self._list(found)} says that it holds {stated}, "
                f"not {cells}; give --{stated}, or name the column with --value"
            )
        if (cells := cells or stated) is None:
            raise InputError(
                f"{self.table.source}: say whether {self._list(found)} holds {_SAY_WHAT}"
            )
        return found[0], cells

    def _scores_and_losses(self) -> list[int]:
        """An accuracy beside its error rate, as `top1` beside `top1_err`, is one result."""
        known = sorted(self._known_values("scores") + self._known_values("losses"))
        right = self._matching(names.RIGHT)
        return right if right and {*known} <= {*right, *self._matching(names.WRONG)} else known

    def _no_label(self) -> InputError:
        return InputError(
            f"{self.table.source} has no column {quoted(LABEL)}; it has "
            f"{quoted_list(self.table.names)}. Say what the cells are: {_SAY_WHAT}"
        )


def _direction(name: str) -> Kind | None:
    if names.RIGHT.fullmatch(names.plain(name)):
        return "scores"
    return "losses" if names.WRONG.fullmatch(names.plain(name)) else None
