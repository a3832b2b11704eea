"""What cells mean, and which predictions differ from their labels."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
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
    texts: Sequence[str] | None = None
    """The text of each key. None if the cells are numbers, which are their own keys."""
    decimal_comma: bool = False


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
    if cells.texts is None:
        empty = np.count_nonzero(np.isnan(keys)) if keys.dtype.kind == "f" else 0
        return Comparison(wrong, labels != labels, (), int(empty))

    meanings = [meaning(text, cells.decimal_comma) for text in cells.texts]
    folded = [m.casefold().rstrip(".") if isinstance(m, str) else m for m in meanings]
    named = [key for key, m in enumerate(meanings) if m in (label_name, f"\ufeff{label_name}")]
    headers = np.flatnonzero(np.isin(labels, named)).tolist() if named else []
    if len({None, *folded}) > len(meanings):  # each spelling has a meaning of its own
        return Comparison(wrong, np.zeros(len(labels), bool), headers)

    exact, caseless = _number(meanings), _number(folded)
    places = np.flatnonzero(wrong)
    guess, answer = keys.take(places), labels.take(places % len(labels))
    differs = exact.take(guess) != exact.take(answer)
    wrong.put(places, differs)
    return Comparison(
        wrong,
        exact.take(labels) == _MISSING,
        headers,
        int(np.count_nonzero(exact.take(guess) == _MISSING)),
        int(np.count_nonzero(differs & (caseless.take(guess) == caseless.take(answer)))),
    )


def _number(meanings: Iterable[Meaning]) -> NDArray[np.int32]:
    codes: dict[Meaning, int] = {None: _MISSING}
    return np.array([codes.setdefault(m, len(codes)) for m in meanings], np.int32)
