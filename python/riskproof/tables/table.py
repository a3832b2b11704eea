"""The form in which every reader hands over its data: blocks of rows, with cells as numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

_ABSENT = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
_ABSENT |= {"#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"}  # a spreadsheet's failed formulas
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?")
_MISSING = -1


@dataclass(frozen=True)
class Block:
    """Consecutive rows of a table. Arrays are indexed by column, then row."""

    codes: NDArray[Any]
    """Equal where the cells mean the same. The values 0 and 1 are their own codes."""
    missing: NDArray[np.bool_] | None
    """Where the cells hold no value, if any does."""
    caseless: NDArray[Any] | None
    """Codes that ignore capitalization, if it makes a difference."""
    row_numbers: NDArray[np.int64]
    """What each row is called in messages."""
    ids: list[str]
    """The values of the identifying column, if one was asked for."""
    cell: Callable[[int, int], object]
    """The cell at a column and row of this block, as the user wrote it."""
    units: Callable[[], tuple[NDArray[np.int32], NDArray[np.int32]]]
    """The cells in billionths, rounded down and up."""


class Table(Protocol):
    """A source of blocks."""

    @property
    def source(self) -> str:
        """What the table is called in messages."""

    @property
    def names(self) -> Sequence[str]:
        """The column names."""

    @property
    def blank_rows(self) -> int:
        """How many blank rows the blocks so far have skipped."""

    def blocks(self, columns: Sequence[int], id_column: int | None) -> Iterator[Block]:
        """The given columns, in that order."""


def meaning(text: str, *, decimal_comma: bool = False) -> Decimal | str | None:
    """What a cell stands for: `1`, `1.0`, ` 1` and `TRUE` are one value, and `NA` is none."""
    text = unicodedata.normalize("NFC", text.strip())
    if not text or text in _ABSENT:
        return None
    numeral = text.replace(",", ".") if decimal_comma else text
    if _NUMBER.fullmatch(numeral):
        return Decimal(numeral)
    return _TRUTH.get(text.lower(), text)


def encode(
    meanings: Sequence[Decimal | str | None], indices: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[np.bool_] | None, NDArray[Any] | None]:
    """A block's `codes`, `missing` and `caseless`, from cells given as indices into `meanings`."""
    exact = _number(meanings)
    folded = _number(m.casefold() if isinstance(m, str) else m for m in meanings)
    codes = exact.take(indices)
    missing = codes == _MISSING if _MISSING in exact else None
    return codes, missing, folded.take(indices) if folded.max() < exact.max() else None


def _number(meanings: Iterable[Decimal | str | None]) -> NDArray[Any]:
    known: dict[Decimal | str | None, int] = {None: _MISSING, Decimal(0): 0, Decimal(1): 1}
    codes = [known.setdefault(m, len(known)) for m in meanings]
    return np.array(codes, dtype=np.min_scalar_type(-len(known)))
