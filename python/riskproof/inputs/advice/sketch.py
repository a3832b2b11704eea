"""What advice knows of an input: the columns of its first table, and a profile of each."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from riskproof.errors import RiskproofError
from riskproof.inputs import names
from riskproof.inputs.count.profile import Profile, Profiles
from riskproof.inputs.count.survey import survey
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Keywords, Reading
from riskproof.inputs.roles import hints_of
from riskproof.inputs.schema import Range
from riskproof.inputs.table import Table

Proposals: TypeAlias = Iterator[Keywords]
"""Guesses at the keywords that would settle a refusal, likeliest first."""

LAST_RESORT: Keywords = {}
"""The proposals after this one are worth showing only if none before it works."""
OUTER_COLUMNS = 30
"""In a very wide table, what describes the rows is among so many first or last columns."""


class Sketch:
    """The profiles of a table's columns, from which advice guesses.

    Nothing is read until a proposal asks for it.
    """

    def __init__(
        self, table: Table | None, reading: Callable[[Keywords], Reading], comparing: bool
    ) -> None:
        """`table` is None if the input was refused while it was being opened."""
        self.table = table
        self.reading = reading
        """Gives the reading that some keywords make."""
        self.comparing = comparing
        """Whether candidates are compared with a baseline."""
        self._profiles: dict[Range | None, Profiles] = {}

    @cached_property
    def hints(self) -> dict[str, Hint]:
        """What each column's reader, or else its name, says of it."""
        if self.table is None:
            return {}
        declared = dict(self.table.schema.aside) if self.table.schema else {}
        return hints_of(self.table) | declared

    def profile(self, column: str, ends: Range | None = None) -> Profile:
        """What a column holds. The table is read when that is first asked, for each range."""
        if ends not in self._profiles:
            try:
                found = survey(self.table, self.outer, ends) if self.table else Profiles()
            except RiskproofError:  # the table is damaged further down
                found = Profiles()
            self._profiles[ends] = found
        return self._profiles[ends][column]

    @cached_property
    def outer(self) -> list[str]:
        """The columns that are looked at."""
        flat = [column for column, hint in self.hints.items() if hint is not Hint.NESTED]
        return list(dict.fromkeys([*flat[:OUTER_COLUMNS], *flat[-OUTER_COLUMNS:]]))


@dataclass(frozen=True)
class Doubt:
    """A refusal, with what there is to go by in settling it."""

    columns: Sequence[str]
    """Those that are in question."""
    reading: Reading
    """The one that was refused."""
    sketch: Sketch
    guessed: Collection[str]
    """The options of that reading which advice, and not the caller, has set."""

    def hint(self, column: str) -> Hint | None:
        """What a column is taken for, or None if the table has no such column."""
        return self.sketch.hints.get(column)

    def profile(self, column: str) -> Profile:
        """What a column holds, on the range of the refused reading."""
        return self.sketch.profile(column, self.reading.range)

    def free(self, *hints: Hint) -> list[str]:
        """The columns with these hints to which the options have given no role."""
        reading = self.reading
        named = (
            reading.label,
            reading.value,
            reading.human,
            *reading.describing,
            *reading.candidate,
        )
        taken = {names.plain(name) for name in (*named, *reading.only) if name is not None}
        hinted = (column for column in self.sketch.outer if self.hint(column) in hints)
        return [column for column in hinted if names.plain(column) not in taken]

    def naming(self, columns: Iterable[str]) -> list[str]:
        """The columns that could name the candidates of a long table, the likeliest first.

        Each of their few values is on several rows, and the more even those numbers, the better.
        """
        evenness = {}
        for column in columns:
            profile = self.profile(column)
            counts = list((profile.counts or Counter()).values())
            is_outcome = profile.could_be_scores and len(set(counts)) > 1
            if len(counts) > 1 and min(counts) > 1 and not is_outcome:
                evenness[column] = min(counts) / max(counts), -len(counts)
        even = [column for column in evenness if evenness[column][0] >= 1 / 3]
        return sorted(even, key=lambda column: evenness[column], reverse=True)

    def as_candidates(self, columns: Iterable[str]) -> Keywords:
        """The keywords which say that these are candidates, and choose the others as before."""
        return {"only": [*(self.reading.only or ["*"]), *columns]}
