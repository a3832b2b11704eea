"""What a column holds, judged by a table's first rows, which are the same in every format."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from itertools import pairwise
from typing import Literal, TypeAlias, TypeVar

from riskproof.errors import InputError
from riskproof.inputs.arrays import as_text
from riskproof.inputs.cells import meaning
from riskproof.inputs.schema import Range
from riskproof.inputs.table import Batch, Table

R = TypeVar("R")

HEAD_ROWS = 1000
ENOUGH = 10
"""Fewer rows or values than this show no pattern: a real candidate is often right on them all."""

Holds: TypeAlias = Literal[
    "nothing",
    "flags",
    "fractions",
    "integers",
    "quantities",
    "dates",
    "words",
    "codes",
    "sentences",
]
_TEXTS: list[tuple[Holds, re.Pattern[str]]] = [
    ("dates", re.compile(r"^\d{1,4}([-/.])\d\d?\1\d{1,4}(?!\d)")),
    ("sentences", re.compile(r"(?s)^(.{41}|([^ ]* ){3})")),
    ("codes", re.compile(r"\d")),
    ("words", re.compile("")),
]


@dataclass(frozen=True)
class Profile:
    """The meanings of some cells of a column."""

    cells: Sequence[Decimal | str | None]
    ends: Range | None = None
    """The range that was declared for scores or losses."""

    @cached_property
    def counts(self) -> Counter[Decimal | str]:
        return Counter(cell for cell in self.cells if cell is not None)

    @cached_property
    def numbers(self) -> list[Decimal]:
        return [cell for cell in self.cells if isinstance(cell, Decimal)]

    @cached_property
    def holds(self) -> Holds:
        """A few stray cells, such as a row of totals, do not change it."""
        if not self.counts:
            return "nothing"
        if self._share(lambda cell: isinstance(cell, str)) > 1 / 2:
            return next(kind for kind, text in _TEXTS if self._share(partial(_has, text)) > 1 / 2)
        whole = self._share(lambda n: isinstance(n, Decimal) and n != n.to_integral_value()) <= 0.1
        if self._share(lambda n: isinstance(n, Decimal) and not 0 <= n <= 1) <= 0.1:
            return "flags" if whole else "fractions"
        return "integers" if whole else "quantities"

    def _share(self, test: Callable[[Decimal | str], bool]) -> float:
        """Of the cells that have a value."""
        return sum(n for cell, n in self.counts.items() if test(cell)) / (self.counts.total() or 1)

    @property
    def is_text(self) -> bool:
        return self.holds in ("dates", "words", "codes", "sentences")

    @property
    def is_result(self) -> bool:
        """Whether the cells could be scores or losses."""
        if self.ends is None or self.is_text or not self.counts:
            return self.holds in ("flags", "fractions")
        return self._share(lambda n: isinstance(n, Decimal) and not self.in_range(n)) <= 0.1

    @property
    def is_out_of_range(self) -> bool:
        return self.ends is None or self._share(self.in_range) < 1 / 2

    def in_range(self, cell: Decimal | str) -> bool:
        low, high = self.ends or (0, 1)
        return isinstance(cell, Decimal) and low <= cell <= high

    @property
    def is_continuous(self) -> bool:
        return self.holds in ("fractions", "quantities") and len(self.counts) >= ENOUGH

    @property
    def is_measurement(self) -> bool:
        """Whether the cells are times or the like, which differ from row to row by nature."""
        return self.holds == "dates" or (self.is_continuous and not self.is_classes)

    @property
    def is_classes(self) -> bool:
        return self.is_text or 2 * len(self.counts) <= len(self.cells)

    @property
    def has_repeats(self) -> bool:
        return len(self.counts) < self.counts.total()

    @property
    def _changes(self) -> int:
        return sum(a != b for a, b in pairwise(self.cells))

    @property
    def is_in_runs(self) -> bool:
        """Whether most cells are the same as the one above, as within a cluster."""
        return 2 * self._changes < len(self.cells)

    @property
    def is_mixed(self) -> bool:
        """Whether the rows are not sorted by this column, so that these show its usual values."""
        return self._changes > 2 * len(self.counts)

    @property
    def unit(self) -> str | None:
        """What a leaderboard would take the cells for."""
        if self.is_text or not self.numbers or min(self.numbers) < 0:
            return None
        if (most := max(self.numbers)) <= 1:
            return "fraction"
        return "count" if self.holds == "integers" else "percent" if most <= 100 else None

    @property
    def is_numbering(self) -> bool:
        """Whether the cells are many whole numbers with none left out between, as ids are."""
        if self.holds != "integers" or len(distinct := set(self.numbers)) <= ENOUGH + 1:
            return False
        return max(distinct) - min(distinct) < len(distinct)

    def has_classes_of(self, labels: "Profile") -> bool:
        return self._share(labels.counts.__contains__) > 1 / 2

    def foretells(self, labels: "Profile") -> bool:
        """Whether its few values go far to say what the label is, as recoded predictions do."""
        rows = labels.counts.total()
        if not rows or len(self.counts) > min(len(labels.counts) + 1, rows // 4):
            return False
        pairs = Counter(zip(self.cells, labels.cells, strict=True)).most_common()
        explained = sum({value: count for (value, _), count in reversed(pairs)}.values())
        return 4 * explained > rows + 3 * max(labels.counts.values())


def _meaning(text: str) -> Decimal | str | None:
    number = meaning(text.strip().removesuffix("%"), True)
    if not isinstance(number, Decimal):
        return meaning(text)
    return number / 100 if "%" in text else number


def _has(pattern: re.Pattern[str], cell: Decimal | str) -> bool:
    return isinstance(cell, str) and bool(pattern.search(cell))


class Head:
    """A table's first rows, which are read only if a column is asked for."""

    def __init__(self, table: Table, ends: Range | None) -> None:
        self.table, self._ends = table, ends
        self._profiles: dict[int, Profile] = {}

    @cached_property
    def _batches(self) -> list[Batch]:
        batches: list[Batch] = []
        for batch in self.table.batches():
            batches.append(batch)
            if sum(map(len, batches)) >= HEAD_ROWS:
                break
        return batches

    def __getitem__(self, position: int) -> Profile:
        if position not in self._profiles:
            arrays = (batch.fetch([position])[0][:HEAD_ROWS] for batch in self._batches)
            texts = [text for array in arrays for text in as_text(array).to_pylist()]
            meanings = {text: _meaning(text) for text in set(texts[:HEAD_ROWS])}
            self._profiles[position] = Profile([meanings[t] for t in texts[:HEAD_ROWS]], self._ends)
        return self._profiles[position]

    def study(self, work: Callable[["Head"], R]) -> R:
        """Work on the rows where they are, which may be on a cluster."""
        if self.table.cluster is None:
            return work(self)
        heading = replace(self.table, cluster=None, batches=lambda: iter(()))
        ends = self._ends

        def remotely(batches: Iterator[Batch]) -> R | InputError:
            kept = list(batches)
            try:
                return work(Head(replace(heading, batches=lambda: iter(kept)), ends))
            except InputError as refusal:  # an engine would bury it in an error of its own
                return refusal

        outcomes: list[R | InputError] = self.table.cluster(remotely, HEAD_ROWS).summaries(
            lambda x: x
        )
        if isinstance(outcomes[0], InputError):
            raise outcomes[0]
        return outcomes[0]
