"""From the rows of a table to losses, refusing those that would be miscounted."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.progress import progress
from riskproof.reading import Reading
from riskproof.tables import names, units
from riskproof.tables.cells import compare, identity, meaning
from riskproof.tables.layout import Layout
from riskproof.tables.table import Block, Table, Task, fingerprints
from riskproof.tables.threads import in_parallel
from riskproof.text import counted, quoted, shorten

R = TypeVar("R")

MISSING_HINT = (
    "--missing error counts it as an error, and --missing exclude leaves its candidate out"
)
NO_VALUE = f"is a missing value; fill it in, or say what it means: {MISSING_HINT}"
_SUMMARIES = fingerprints(sorted(names.SUMMARIES))


@dataclass(frozen=True)
class Scored:
    """The losses in some columns of a block."""

    losses: units.Values
    gaps: NDArray[np.bool_] | None = None
    """Where a score was missing, and so taken as a loss of 1."""
    empty: int = 0
    near: int = 0


@dataclass(frozen=True)
class _Step:
    """What a block held besides examples."""

    done: float
    blank_rows: int
    totals: Block | None
    last_example: int
    """A row's number, or -1."""


class Scorer:
    """Reads one table. `tally` counts what the report should mention."""

    def __init__(self, table: Table, layout: Layout, reading: Reading, tally: Counter[str]) -> None:
        self.table, self.layout, self.reading, self.tally = table, layout, reading, tally
        self._conditions = [(names.require(table, name), value) for name, value in reading.where]

    def scan(self, work: Callable[[Block], R]) -> Iterator[R]:
        """Work on each block's examples: its rows that are wanted, and are not totals."""
        first_totals, found = None, False
        with progress(f"Reading {shorten(self.table.source)}") as report:
            for step, results in in_parallel(partial(self._step, work), self.table.tasks()):
                self.tally.update(blank=step.blank_rows)
                if step.totals:
                    self.tally.update(totals=len(step.totals.row_numbers))
                    first_totals = first_totals or step.totals
                if first_totals and first_totals.row_numbers[0] < step.last_example:
                    problem = "looks like a summary, but examples follow; remove or rename it"
                    raise self.table.refusal(first_totals, self.layout.markers[0], 0, problem)
                found = found or bool(results)
                yield from results
                report(step.done)
        if not found:
            where = " that match --where" if self._conditions else ""
            raise InputError(f"{self.table.source} has no examples{where}")

    def _step(self, work: Callable[[Block], R], task: Task) -> tuple[_Step, list[R]]:
        """Make a block, and work on it if it has any examples."""
        done, make = task
        block = make()
        examples, totals = self._without_totals(self._wanted(block))
        step = _Step(done, block.blank_rows, totals, int(examples.row_numbers.max(initial=-1)))
        return step, [work(examples)] if len(examples.row_numbers) else []

    def _wanted(self, block: Block) -> Block:
        for column, value in self._conditions:
            if len(block.row_numbers):
                texts, which = block.distinct(column)
                matches = np.array([matches_condition(text, value) for text in texts])
                block = block.only(np.flatnonzero(matches[which]))
        return block

    def _without_totals(self, block: Block) -> tuple[Block, Block | None]:
        """Totals stand at the end, so a block that does not end in one is taken to have none."""
        if not (self.layout.markers and len(block.row_numbers)):
            return block, None
        marker = self.layout.markers[0]
        if block.text(marker, len(block.row_numbers) - 1).strip() not in names.SUMMARIES:
            return block, None
        totals = np.isin(block.fingerprints(marker), _SUMMARIES)
        return block.only(np.flatnonzero(~totals)), block.only(np.flatnonzero(totals))

    def score(self, block: Block, columns: Sequence[int]) -> Scored:
        label = self.layout.label
        return (
            self._values(block, columns) if label is None else self._mistakes(block, columns, label)
        )

    def _mistakes(self, block: Block, columns: Sequence[int], label: int) -> Scored:
        heading = self.table.names
        result = compare(block.cells(columns, label), heading[label])
        if result.unlabelled.any():
            problem = (
                "is a missing label; fill it in, remove the row, or spell that class another way"
            )
            raise self.table.refusal(block, label, int(result.unlabelled.argmax()), problem)
        for row in result.headers:
            found = [block.text(column, row).strip("\ufeff \t") for column in (label, columns[0])]
            if found == [heading[label], heading[columns[0]]]:
                place = f"{self.table.source}: row {block.row_numbers[row]}"
                raise InputError(f"{place} repeats the header; remove it")
        return Scored(result.wrong, None, result.empty, result.near)

    def _values(self, block: Block, columns: Sequence[int]) -> Scored:
        values, scores = block.values(columns), self.layout.cells == "scores"
        if not isinstance(values, tuple):
            return Scored(~values if scores else values)
        low, high = values
        gaps = None
        if low.min() < 0:
            self._refuse_values(block, columns, low)
            gaps = low == units.MISSING
            worst = np.int32(0 if scores else units.ONE)
            low, high = np.where(gaps, worst, low), np.where(gaps, worst, high)
        if scores:
            low, high = units.ONE - high, units.ONE - low
        return Scored(low > 0 if units.whole(low, high) else (low, high), gaps)

    def _refuse_values(self, block: Block, columns: Sequence[int], low: NDArray[np.int32]) -> None:
        bad = low == units.INVALID if self.reading.missing else low < 0
        if not bad.any():
            return
        row = int(bad.any(axis=0).argmax())
        column = int(bad[:, row].argmax())
        if low[column, row] == units.MISSING:
            problem = NO_VALUE
        else:
            problem = f"is not from 0 to 1, as {self.layout.cells} must be; correct it, "
            if not isinstance(meaning(block.text(columns[column], row), True), str):
                problem += "divide by the most that it could have been, "
            wide = self.layout.shape == "wide"
            problem += "or --ignore the column" if wide else "or choose another column with --value"
        raise self.table.refusal(block, columns[column], row, problem)

    def refuse_unnamed(self, block: Block) -> None:
        for column in self.layout.unnamed:
            texts, which = block.distinct(column)
            if (filled := np.array([meaning(text) is not None for text in texts])[which]).any():
                problem = "is under no name; the header must name every column"
                raise self.table.refusal(block, column, int(filled.argmax()), problem)


def matches_condition(text: str, value: str) -> bool:
    """`--where turn=1` also matches `1.0` and `TRUE`, but `version=1.1` does not match `1.10`."""
    return identity(text) == identity(value) or (
        meaning(text) in (0, 1) and meaning(text) == meaning(value)
    )


def tally_notes(tally: Counter[str], reading: Reading) -> Iterator[str]:
    if tally["empty"]:
        yield f"An empty prediction counts as an error ({tally['empty']:,} here)."
    if tally["near"]:
        yield (
            "A prediction that differs from its label only in capitalization or a final period "
            f"counts as an error ({tally['near']:,} here)."
        )
    if tally["gaps"] and reading.missing == "error":
        yield f"A missing result counts as an error ({tally['gaps']:,} here)."
    if reading.where:
        conditions = " and ".join(f"{quoted(c)} is {quoted(value)}" for c, value in reading.where)
        yield f"Read only the rows where {conditions}."
    if tally["blank"]:
        yield f"Skipped {counted(tally['blank'], 'blank row')}."
    if tally["totals"]:
        yield f"Skipped {counted(tally['totals'], 'summary row')} at the end."
