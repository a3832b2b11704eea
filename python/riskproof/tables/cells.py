"""What cells mean, and which predictions differ from their labels."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

ABSENT = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"}
ABSENT |= {"#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"}  # a spreadsheet's failed formulas
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_MISSING = -1
_SLOT_BITS = 12
ODD = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by this spreads a number over all 64 bits."""

Meaning: TypeAlias = Decimal | str | None


def tidy(text: str) -> str:
    """Text without padding, and with accents composed."""
    return unicodedata.normalize("NFC", text.rstrip("\0").strip())


def identity(text: str) -> str:
    """An id or a name. `7.0` is `7`, as a float column writes it, but `1.10` is not `1.1`."""
    text = tidy(text)
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


@lru_cache(maxsize=2**14)
def meaning(text: str, decimal_comma: bool = False) -> Meaning:
    """What a cell stands for: `1`, `1.0`, ` 1` and `TRUE` are one value, and `NA` is none."""
    text = tidy(text).translate(_FULL_WIDTH)
    if text in ABSENT:
        return None
    numeral = text.replace(",", ".") if decimal_comma else text
    if _NUMBER.fullmatch(numeral):
        return Decimal(numeral)
    return _TRUTH.get(text.lower(), text)


@dataclass(frozen=True)
class Cells:
    """Some columns of a block, as numbers that are equal where the cells are spelled the same."""

    keys: NDArray[Any]
    """Indexed by column, then row."""
    labels: NDArray[Any] | None = None
    """The keys of the label column, if it was asked for."""
    spell: Callable[[NDArray[Any]], Sequence[str]] | None = None
    """The text of each key. None if the cells are numbers, which are their own keys."""
    decimal_comma: bool = False

    @property
    def stable(self) -> bool:
        """Whether a key stands for the same cell in every block."""
        return self.spell is None or not _dense(self.keys)


@dataclass(frozen=True)
class Comparison:
    """Predictions beside their labels."""

    wrong: NDArray[np.bool_]
    unlabelled: NDArray[np.bool_]
    """The rows whose label is missing."""
    headers: Sequence[int] = ()
    """The rows whose label is the name of the label column."""
    empty: int = 0
    near: int = 0
    """How many are wrong only in capitalization or a final period."""


def compare(cells: Cells, label_name: str) -> Comparison:
    """Compare spellings first. Meanings matter only where those differ, and seldom there."""
    keys, labels = cells.keys, cells.labels
    assert labels is not None
    wrong = keys != labels
    if cells.spell is None:
        empty = np.count_nonzero(np.isnan(keys)) if keys.dtype.kind == "f" else 0
        return Comparison(wrong, labels != labels, (), int(empty))

    by_row = not wrong.flags.c_contiguous
    flat_keys, flat_wrong = (array.ravel("F" if by_row else "C") for array in (keys, wrong))
    in_doubt = flat_keys if _dense(keys) else flat_keys.compress(flat_wrong)
    known = vocabulary(in_doubt, labels)
    meanings = [meaning(text, cells.decimal_comma) for text in cells.spell(known)]
    folded = [m.casefold().rstrip(".") if isinstance(m, str) else m for m in meanings]
    named = known[[m == label_name or m == f"\ufeff{label_name}" for m in meanings]]
    headers = np.flatnonzero(np.isin(labels, named)).tolist() if len(named) else []
    if len({None, *folded}) > len(known):  # each spelling has a meaning of its own
        return Comparison(wrong, np.zeros(len(labels), bool), headers)

    exact, caseless = _number(meanings), _number(folded)
    places = np.flatnonzero(flat_wrong)
    answers = positions(known, labels)
    guess = positions(known, flat_keys[places])
    answer = answers[places // len(keys) if by_row else places % len(labels)]
    flat_wrong[places] = differs = exact[guess] != exact[answer]
    return Comparison(
        flat_wrong.reshape(keys.shape, order="F" if by_row else "C"),
        exact[answers] == _MISSING,
        headers,
        int(np.count_nonzero(exact[guess] == _MISSING)),
        int(np.count_nonzero(differs & (caseless[guess] == caseless[answer]))),
    )


def vocabulary(*arrays: NDArray[Any]) -> NDArray[Any]:
    """In increasing order, every key in the arrays, and perhaps some keys between them."""
    if _dense(arrays[0]):
        low, high = min(a.min() for a in arrays), max(a.max() for a in arrays)
        return np.arange(int(low), int(high) + 1).astype(arrays[0].dtype)
    keys = np.concatenate([array.ravel("K") for array in arrays])
    # Keys mostly repeat, so first let each fall into a slot. Sort only the slots and the displaced.
    slots = ((keys * ODD) >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
    table = np.full(2**_SLOT_BITS, keys[0])
    table[slots] = keys
    ordered = np.sort(np.append(table, keys[table.take(slots) != keys]))
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


def positions(known: NDArray[Any], keys: NDArray[Any]) -> NDArray[Any]:
    """Where each key stands in its vocabulary."""
    found: NDArray[Any] = keys - known[0] if _dense(keys) else known.searchsorted(keys)
    return found


def _dense(keys: NDArray[Any]) -> bool:
    """Narrow keys index a list of texts. Keys of 64 bits are made from the text itself."""
    return keys.itemsize < 8


def _number(meanings: Iterable[Meaning]) -> NDArray[np.int32]:
    codes: dict[Meaning, int] = {None: _MISSING}
    return np.array([codes.setdefault(m, len(codes)) for m in meanings], np.int32)
