"""The form in which every format hands over its data: a table, read in blocks of rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.tables import units
from riskproof.tables.cells import Cells
from riskproof.text import quoted

Rows: TypeAlias = slice | NDArray[np.intp]
EVERY_ROW = slice(None)
CELLS_AT_ONCE = 2**19
"""About how many cells to work on together."""


class Block(ABC):
    """Consecutive rows of a table. Columns are given by position."""

    row_numbers: NDArray[np.int64]
    """What each row is called in messages."""
    blank_rows = 0
    """How many more rows were skipped as blank."""
    columns_at_once: int | None = None
    """How many columns to ask for together, if not all."""

    @abstractmethod
    def cells(self, columns: Sequence[int], label: int | None = None) -> Cells:
        """The cells of some columns, comparable with each other and with the label's."""

    @abstractmethod
    def texts(self, column: int, rows: Rows = EVERY_ROW) -> list[str]:
        """A column's cells, as they were written."""

    @abstractmethod
    def distinct(self, column: int) -> tuple[list[str], NDArray[Any]]:
        """A column's different texts in order of appearance, and which of them each row has."""

    @abstractmethod
    def only(self, rows: NDArray[np.intp]) -> "Block":
        """Some of the rows."""

    def text(self, column: int, row: int) -> str:
        return self.texts(column, slice(row, row + 1))[0]

    def values(self, columns: Sequence[int]) -> units.Values:
        """The cells of some columns, as scores or losses."""
        return units.of_cells(self.cells(columns))

    def fingerprints(self, column: int) -> NDArray[np.int64]:
        """Numbers that are equal where a column's cells are, in any block, and far smaller."""
        return fingerprints(self.texts(column))


def fingerprints(texts: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, map(str.strip, texts)), np.int64, len(texts))


def in_order_of_appearance(keys: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each different key first appears, and which of them each key is."""
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    order = first.argsort()
    return first[order], order.argsort()[which]


Task: TypeAlias = tuple[float, Callable[[], Block]]
"""How much of the table has been read, and a job that makes the next block on any thread."""


@dataclass(frozen=True)
class Heading:
    """What is known of a table before its rows are read."""

    source: str
    """What it is called in messages."""
    names: Sequence[str]


@dataclass(frozen=True)
class Table(Heading):
    """A source of blocks, which can be read more than once."""

    tasks: Callable[[], Iterator[Task]]
    notes: Sequence[str] = ()

    def first_text(self, column: int) -> str:
        blocks = (make() for _, make in self.tasks())
        return next((block.text(column, 0) for block in blocks if len(block.row_numbers)), "")

    def refusal(self, block: Block, column: int, row: int, problem: str) -> InputError:
        """An error that points at one cell."""
        name = quoted(self.names[column]) if self.names[column] else column + 1
        place = f"{self.source}: row {block.row_numbers[row]}, column {name}"
        return InputError(f"{place}: {quoted(block.text(column, row))} {problem}")
