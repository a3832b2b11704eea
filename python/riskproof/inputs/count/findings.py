"""What a scan finds besides the losses: the evidence that the checks go by."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskproof.common.shards import Additive
from riskproof.inputs.count.profile import Profiles
from riskproof.inputs.table import SEPARATOR, Places
from riskproof.messages.text import quoted

NO_ID = "is no id or name; remove the row if it is a summary or a note, or else fill it in"


class Fault(NamedTuple):
    """What is wrong with one cell. Faults sort by row."""

    row: int
    column: str
    text: str | None
    """None if the column may be no part of the results, whose cells are never printed."""
    problem: str

    def message(self, places: Places) -> str:
        """The fault in words, with its place."""
        cell = "the cell" if self.text is None else quoted(self.text.replace(SEPARATOR, "/"))
        return f"{places(self.row)}, column {quoted(self.column)}: {cell} {self.problem}"


@dataclass
class Findings(Additive):
    """What a scan finds besides the losses.

    Those of any rows add up. A value goes by its place in the schema.
    """

    rows: int = 0
    """How many were counted."""
    blank_rows: int = 0
    last_rows: set[int] = field(default_factory=set)
    """The number of the last row of each batch."""
    total_rows: set[Fault] = field(default_factory=set)
    """Rows such as `Total`, which are skipped. They are faults if an example follows."""
    groups: set[str] = field(default_factory=set)
    totals: Any = 0
    """By value, the totals of a `Chunk` of all the rows."""

    faults: dict[str, Fault] = field(default_factory=dict)
    """The first cell of each column that cannot be counted."""
    respelled: dict[str, Fault] = field(default_factory=dict)
    """The first prediction of each column that is its label's number, written in another way."""
    predictions: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By column, how many are `near`, `wordy` or a `quantity`, as `Matches` has it."""
    positives: int = 0
    """How many rows have the positive class for their label."""
    strays: Profiles = field(default_factory=Profiles)
    """By column, the predictions that may be no class, if one class is set against the rest."""
    missing: Counter[tuple[int, str]] = field(default_factory=Counter)
    """By value and candidate, how many cells are empty."""
    first_missing: dict[tuple[int, str], Fault] = field(default_factory=dict)
    failures: Counter[str] = field(default_factory=Counter)
    """By column of flags, how many rows are marked as failed and have a result all the same."""

    profiles: Profiles = field(default_factory=Profiles)
    """Of the columns that are not counted."""
    predicted: Profiles = field(default_factory=Profiles)
    """By candidate, of its predictions in the batches in which it is never right on a class."""

    row_numbers: list[NDArray[np.int64]] = field(default_factory=list)
    """If results may be yet to come, the numbers of the rows that were counted."""
    empty_rows: list[tuple[str, NDArray[np.int64]]] = field(default_factory=list)
    """If so, a column and some rows in which it has no result."""
