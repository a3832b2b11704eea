"""Counting each candidate's errors, and refusing tables that would be miscounted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from riskproof import limits
from riskproof.counts import Counts, Total
from riskproof.errors import InputError
from riskproof.reading import Reading
from riskproof.tables.columns import assign_roles
from riskproof.tables.ledger import Fractions, Ledger, Mistakes
from riskproof.tables.table import Block, Table
from riskproof.tables.units import INVALID, ONE
from riskproof.text import counted, quoted, quoted_list

_NOT_IDS = {
    spelling
    for word in ("", "Total", "Totals", "Sum", "Mean", "Average", "Avg", "Overall", "Accuracy")
    for spelling in (word, word.lower(), word.upper())
}


def count(table: Table, reading: Reading) -> Counts:
    """Count the examples, and the errors of each candidate."""
    tally = _Tally(table, reading)
    for block in table.blocks(tally.read, tally.columns.id):
        tally.add(block)
    return tally.finish()


class _Tally:
    """Running counts. A block holds the candidates, then the label, then any unnamed columns."""

    def __init__(self, table: Table, reading: Reading) -> None:
        self.table, self.cells = table, reading.cells
        self.columns = columns = assign_roles(table, reading)
        label = [] if columns.label is None else [columns.label]
        self.read = columns.candidates + label + columns.unnamed
        self.size = len(columns.candidates)
        self.ledger = Ledger()
        self.examples = self.empty = self.miscapitalized = 0
        self.ids: list[NDArray[np.int64]] = []

    def add(self, block: Block) -> None:
        self._check_unnamed(block)
        self.ledger.add(
            Mistakes.of(self._mistakes(block))
            if self.cells == "predictions"
            else self._losses(block)
        )
        self.examples = limits.examples(self.examples + len(block.row_numbers))
        if self.columns.id is not None:
            self._remember_ids(block)

    def _remember_ids(self, block: Block) -> None:
        if strays := _NOT_IDS.intersection(block.ids):
            row = min(map(block.ids.index, strays))
            raise InputError(
                f"{self.table.source}: row {block.row_numbers[row]} has the id "
                f"{quoted(block.ids[row])}; remove the row if it is a summary or a note, "
                "or else give it an id"
            )
        hashes = np.fromiter(map(hash, block.ids), np.int64)  # far smaller than the ids
        self.ids.append(np.stack([hashes, block.row_numbers]))

    def _mistakes(self, block: Block) -> NDArray[np.bool_]:
        size = self.size
        if block.missing is not None:
            problem = (
                "is a missing label; fill it in, remove the row, or spell that class another way"
            )
            self._refuse(block, block.missing[size : size + 1], size, problem)
            self.empty += int(np.count_nonzero(block.missing[:size]))
        wrong: NDArray[np.bool_] = block.codes[:size] != block.codes[size]
        if block.caseless is not None:
            alike = block.caseless[:size] == block.caseless[size]
            self.miscapitalized += int(np.count_nonzero(wrong & alike))
        return wrong

    def _losses(self, block: Block) -> Mistakes | Fractions:
        zero, one = block.codes[: self.size] == 0, block.codes[: self.size] == 1
        if (zero | one).all():
            return Mistakes.of(zero if self.cells == "scores" else one)
        low, high = (bound[: self.size] for bound in block.units())
        problem = (
            f"is not from 0 to 1, as {self.cells} must be; correct it, or remove a stray column"
        )
        self._refuse(block, low == INVALID, 0, problem)
        return Fractions.of(*((ONE - high, ONE - low) if self.cells == "scores" else (low, high)))

    def _check_unnamed(self, block: Block) -> None:
        if self.columns.unnamed:
            first = len(self.read) - len(self.columns.unnamed)
            missing = np.zeros_like(block.codes, bool) if block.missing is None else block.missing
            problem = "is under no name; the first line must be a header that names every column"
            self._refuse(block, ~missing[first:], first, problem)

    def _refuse(
        self, block: Block, bad: NDArray[np.bool_], first_column: int, problem: str
    ) -> None:
        """Stop at the first bad cell, if any. `bad` starts at the block's `first_column`."""
        if not bad.any():
            return
        row = int(bad.any(axis=0).argmax())
        column = first_column + int(bad[:, row].argmax())
        position = self.read[column]
        name = self.table.names[position]
        raise InputError(
            f"{self.table.source}: row {block.row_numbers[row]}, column "
            f"{quoted(name) if name else position + 1}: {quoted(block.cell(column, row))} {problem}"
        )

    def finish(self) -> Counts:
        if self.examples == 0:
            raise InputError(f"{self.table.source} has no examples")
        self._check_ids()
        names = [self.table.names[position] for position in self.columns.candidates]
        counts = self.ledger.counts(names)
        return replace(counts, notes=tuple(self._notes(counts.errors)))

    def _check_ids(self) -> None:
        """A repeated example is not a new one: counting it twice would narrow the bounds."""
        if self.columns.id is None:
            return
        hashes, rows = np.concatenate(self.ids, axis=1)
        ordered = np.sort(hashes)
        if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
            first, second = rows[hashes == repeated[0]][:2]
            raise InputError(
                f"{self.table.source}: rows {first} and {second} have the same "
                f"{quoted(self.table.names[self.columns.id])}; keep one row per example, "
                "or remove that column if it does not identify examples"
            )

    def _notes(self, errors: Mapping[str, Total]) -> Iterator[str]:
        if left_out := [self.table.names[p] or "(unnamed)" for p in self.columns.bookkeeping]:
            yield f"Left out as not a candidate: {quoted_list(left_out)}."
        if self.empty:
            yield f"An empty prediction counts as an error ({self.empty:,} here)."
        if self.miscapitalized:
            yield (
                "A prediction that differs from its label only in capitalization counts as an "
                f"error ({self.miscapitalized:,} here)."
            )
        if never_right := [name for name, count in errors.items() if count == self.examples]:
            yield f"Never right, so perhaps not a candidate: {quoted_list(never_right)}."
        if self.table.blank_rows:
            yield f"Skipped {counted(self.table.blank_rows, 'blank row')}."
