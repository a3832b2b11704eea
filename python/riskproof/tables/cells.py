"""What cells mean, and which predictions differ from their labels."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

ABSENT = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"}
ABSENT |= {"#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"}  # a spreadsheet's failed formulas
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?")
_AS_ASCII = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # full-width forms
_AS_ASCII |= dict.fromkeys(map(ord, "\u00a0\u202f\u3000"), ord(" "))  # no-break and wide spaces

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
    text = tidy(text).translate(_AS_ASCII)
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
    """The rows whose label looks like the name of the label column."""
    empty: int = 0
    near: int = 0
    """How many are wrong only in capitalization or a final period."""


def compare(cells: Cells, label_name: str) -> Comparison:
    """Compare spellings first. That is enough unless two of them have much the same meaning."""
    keys, labels = cells.keys, cells.labels
    assert labels is not None
    wrong = keys != labels
    if cells.texts is None:
        empty = np.count_nonzero(np.isnan(keys)) if keys.dtype.kind == "f" else 0
        return Comparison(wrong, labels != labels, (), int(empty))

    loose = list(map(_loose_meaning, cells.texts, repeat(cells.decimal_comma)))
    classes = set(loose)
    headers: list[int] = []
    if names := classes & {_loose_meaning(mark + label_name, False) for mark in ("", "\ufeff")}:
        headers = np.flatnonzero(np.array([m in names for m in loose]).take(labels)).tolist()
    absent = [key for key, m in enumerate(loose) if m is None] if None in classes else []
    empty = sum(int(np.count_nonzero(keys == key)) for key in absent)
    near = 0
    if len(classes - {None}) + len(absent) < len(loose):  # some class is spelled in two ways
        exact = _number(meaning(text, cells.decimal_comma) for text in cells.texts)
        alike = _number(loose)
        wrong = exact.take(keys) != exact.take(labels)
        near = int(np.count_nonzero(wrong & (alike.take(keys) == alike.take(labels))))
    return Comparison(wrong, np.isin(labels, absent), headers, empty, near)


@lru_cache(maxsize=2**14)
def _loose_meaning(text: str, decimal_comma: bool) -> Meaning:
    """The meaning, less capitalization and a final period."""
    exact = meaning(text, decimal_comma)
    return exact.casefold().rstrip(".") if isinstance(exact, str) else exact


def _number(meanings: Iterable[Meaning]) -> NDArray[Any]:
    codes: dict[Meaning, int] = {}
    numbers = [codes.setdefault(m, len(codes)) for m in meanings]
    return np.array(numbers, np.min_scalar_type(len(codes)))
