"""Which predictions differ from their labels.

Cells are compared as numbers or bytes first. Only the different texts are interpreted, and the
cells are looked at again only if one of those texts comes close to a label.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from riskproof.inputs.arrays import (
    Array,
    as_numbers,
    as_text,
    coded_together,
    end_to_end,
    from_numpy,
    to_numpy,
)
from riskproof.inputs.cells import meaning, spelling
from riskproof.inputs.count.profile import Profile, glance
from riskproof.inputs.reading import Match

_FIRST_ROWS = 4096
_FRACTION = {
    decimal_comma: rf"^\s*[+-]?(\d*[{marks}]\d*[1-9]\d*|[\d.]+[eE]-\d+)\s*$"
    for decimal_comma, marks in [(False, "."), (True, ".,")]
}
_WORD = re.compile(r"\w+")
_SENTENCE = re.compile(r"\s\S+\s|[:)*\]]")


class Matches(Struct, frozen=True):
    """Predictions beside their labels, by column and then row."""

    cells: NDArray[Any]
    """Numbers, or positions among the `texts`."""
    texts: Array | None
    wrong: NDArray[np.bool_]
    quantity: NDArray[np.bool_] | None = None
    """A wrong number that is not whole."""
    empty: NDArray[np.bool_] | None = None
    near: NDArray[np.bool_] | None = None
    """Wrong only in capitalization or a final period."""
    respelled: NDArray[np.bool_] | None = None
    """The label's number, written in another way."""
    wordy: NDArray[np.bool_] | None = None
    """The label among other words."""

    def profile(self, column: int, rows: Any) -> Profile:
        """The different predictions in some rows of one column."""
        cells = self.cells[column, rows]
        if self.texts is None:
            return Profile.of_numbers(cells)
        return Profile.of_codes(cells, self.texts)


class Labels:
    """The right answers of one batch."""

    def __init__(
        self, array: Array, decimal_comma: bool, match: Match | None, positive: str | None = None
    ) -> None:
        self._array = array
        self._comma = decimal_comma
        self._match = match
        self._positive = class_name(positive or "", decimal_comma, match)
        self._numbers = as_numbers(array)
        self.are_numbers = self._numbers is not None

    @cached_property
    def _coded(self) -> tuple[NDArray[Any], Array]:
        """The labels, as positions among their different texts."""
        return coded_together([self._array])

    @cached_property
    def _texts(self) -> list[str]:
        return list(self._coded[1].to_pylist())

    @cached_property
    def _classes(self) -> set[Decimal | str | None]:
        """What the labels stand for, less capitalization and a final period."""
        return {_loose(text, self._comma) for text in self._texts}

    @cached_property
    def _halves(self) -> list[NDArray[np.bool_]]:
        """The rows of each class if there are at most two, and otherwise all the rows together."""
        labels = self._numbers
        glanced = as_text(glance(self._array)).to_pylist()
        if len({meaning(text, self._comma) for text in glanced}) > 2:
            return [np.ones(len(self._array), bool)]
        if labels is None:
            labels = _numbered(meaning(text, self._comma) for text in self._texts)[self._coded[0]]
        first = labels == labels[0]
        is_binary = (first | (labels == labels[first.argmin()])).all()
        return [first, ~first] if is_binary else [np.ones_like(first)]

    @cached_property
    def _first_rows(self) -> list[NDArray[np.intp]]:
        """Some of each half, which nearly always show that a candidate is sometimes right on it."""
        return [np.flatnonzero(half[:_FIRST_ROWS])[:64] for half in self._halves]

    def miss_a_class(self, wrong: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which columns are never right on one of two classes, or are never right at all."""
        missing = np.zeros(len(wrong), bool)
        for half, first_rows in zip(self._halves, self._first_rows, strict=True):
            doubtful = np.flatnonzero(wrong[:, first_rows].all(axis=1) & ~missing)
            if len(doubtful):
                missing[doubtful] = (wrong[doubtful] | ~half).all(axis=1)
        return missing

    def owners_miss_a_class(self, wrong: NDArray[np.bool_], owners: NDArray[Any]) -> NDArray[Any]:
        """Which candidates of a long table miss a class. `owners` has each row's candidate."""
        size = int(owners.max()) + 1
        right = [np.bincount(owners[half & ~wrong], minlength=size) for half in self._halves]
        return np.asarray(np.min(right, axis=0) == 0)

    @cached_property
    def positive(self) -> NDArray[np.bool_]:
        """The rows whose label is the positive class."""
        if self._numbers is not None:
            return self.are_positive(self._numbers, None)
        return self.are_positive(*self._coded)

    def are_positive(self, cells: NDArray[Any], texts: Array | None) -> NDArray[np.bool_]:
        """Which cells are the positive class. They are numbers, or positions among the texts."""
        if texts is not None:
            classes = [class_name(text, self._comma, self._match) for text in texts.to_pylist()]
            return _among(cells, [name == self._positive for name in classes])
        number = meaning(self._positive)
        if not isinstance(number, Decimal):
            return np.zeros(cells.shape, bool)
        with np.errstate(over="ignore"):
            return np.asarray(cells == (int(number) if _is_whole(number) else float(number)))

    def strays(self, found: Matches) -> NDArray[np.bool_] | None:
        """The predictions that could spoil a count of one class against the rest: those that are
        neither of two labels or, among more, are much like the positive class. None if none is."""
        labels = self.profile()
        is_binary = labels.counts is not None and len(labels.classes) <= 2
        if found.texts is None:
            if not is_binary or self._numbers is None:
                return found.quantity
            stray = (found.cells != self._numbers.min()) & (found.cells != self._numbers.max())
            return np.asarray(stray if found.empty is None else stray & ~found.empty)
        known = {"", *(class_name(text, self._comma, self._match) for text in self._texts)}
        flags = [
            class_name(text, self._comma, self._match) not in known
            and (is_binary or is_much_like(text, self._positive))
            for text in found.texts.to_pylist()
        ]
        return _among(found.cells, flags) if any(flags) else None

    def profile(self) -> Profile:
        """The different labels."""
        if self._numbers is not None:
            return Profile.of_numbers(self._numbers)
        return Profile.of_codes(*self._coded)

    def text(self, row: int) -> str:
        """The label of one row, as text."""
        return str(as_text(self._array[row : row + 1])[0])

    def count_equal(self, cells: Array) -> int:
        """How many cells of another column are written as their labels are."""
        numbers = as_numbers(cells)
        if numbers is not None and self._numbers is not None:
            return int(np.count_nonzero(numbers == self._numbers))
        texts = (pc.utf8_trim_whitespace(as_text(array)) for array in (cells, self._array))
        return int(np.count_nonzero(to_numpy(pc.equal(*texts))))

    def missing(self) -> NDArray[np.bool_]:
        """The rows that have no label."""
        return (
            self.rows_like(None) if self._numbers is None else np.asarray(np.isnan(self._numbers))
        )

    def rows_like(self, text: str | None) -> NDArray[np.bool_]:
        """The rows whose label is much like this text."""
        wanted = text and _loose(text, self._comma)
        if wanted not in self._classes:
            return np.zeros(len(self._array), bool)
        alike = np.array([_loose(text, self._comma) == wanted for text in self._texts])
        return np.asarray(alike[self._coded[0]])

    def compare(self, arrays: Sequence[Array]) -> Matches:
        """Compare columns of one type with the labels."""
        if self._numbers is not None and pa.types.is_primitive(arrays[0].type):
            numbers = as_numbers(end_to_end(arrays))
            if numbers is not None:
                found = self.compare_numbers(numbers.reshape(-1, len(self._array)))
                if found is not None:
                    return found
        keys, texts = coded_together(arrays, self._coded[1])
        return self._compare_texts(keys.reshape(-1, len(self._array)), texts)

    def compare_numbers(self, cells: NDArray[Any]) -> Matches | None:
        """Compare a matrix of numbers with the labels.

        None unless the type of the cells holds every label, and prints it alike.
        """
        labels = self._numbers
        if labels is None:
            return None
        with np.errstate(invalid="ignore", over="ignore"):
            narrow = labels.astype(cells.dtype)  # or NumPy would widen every cell
            if labels.dtype != cells.dtype and not (
                (narrow == labels).all()
                and (narrow.astype(labels.dtype) == labels).all()
                and (labels.dtype.kind != "f" or (labels % 1 == 0).all())
            ):
                return None
        wrong = cells != narrow
        if cells.dtype.kind != "f":
            return Matches(cells, None, wrong)
        odd = cells != np.rint(cells)
        if not odd.any():
            return Matches(cells, None, wrong)
        empty = np.isnan(cells)
        return Matches(cells, None, wrong, odd & wrong & ~empty, empty)

    def _compare_texts(self, keys: NDArray[Any], texts: Array) -> Matches:
        """Compare cells, given as positions among some texts, with the labels."""
        label_keys, label_texts = self._coded
        places = to_numpy(pc.index_in(label_texts, texts), np.int32(len(texts)))
        if (places != np.arange(len(places))).any():
            label_keys = places.astype(np.min_scalar_type(len(texts))).take(label_keys)
        wrong = keys != label_keys
        known = places[(places < len(texts)) & (None not in self._classes)]
        foreign = np.delete(np.arange(len(texts)), known)
        others = texts.take(from_numpy(foreign)).to_pylist()
        absent = foreign[[spelling(text) is None for text in others]]
        empty = np.isin(keys, absent, kind="sort") if len(absent) else None
        found = Matches(keys, texts, wrong, empty=empty)
        if len(self._classes) < len(self._texts) or any(map(self._is_close, others)):
            found = self._interpret(found, texts.to_pylist())
        if not (others or self._has_fractions):
            return found
        fractions = self._are_fractions(texts)
        if not fractions.any():
            return found
        return replace(found, quantity=found.wrong & fractions.take(keys))

    @cached_property
    def _has_fractions(self) -> bool:
        return bool(self._are_fractions(self._coded[1]).any())

    def _are_fractions(self, texts: Array) -> NDArray[np.bool_]:
        return to_numpy(pc.match_substring_regex(texts, _FRACTION[self._comma]))

    def _is_close(self, text: str) -> bool:
        """Whether a text is much like some label, or is a sentence that starts or ends in one."""
        loose = _loose(text, self._comma)
        return loose in self._classes or not self._classes.isdisjoint(_words(loose))

    def _interpret(self, found: Matches, texts: list[str]) -> Matches:
        """The same matches, judged by what the texts stand for and not by their bytes."""
        keys = found.cells
        every = [*texts, *self._texts]
        labels = self._coded[0].astype(np.intp) + len(texts)
        exact = _numbered(spelling(text, self._comma) for text in every)
        loose = [_loose(text, self._comma) for text in every]
        alike = _numbered(loose)
        wrong = exact.take(keys) != exact.take(labels)
        close = wrong & (alike.take(keys) == alike.take(labels))
        numeric = np.array([isinstance(each, Decimal) for each in loose]).take(labels)
        words = [() if each in self._classes else _words(each) & self._classes for each in loose]
        wordy = wrong & ~close & np.array(list(map(bool, words))).take(keys)
        pairs = zip(keys[wordy].tolist(), labels[wordy.nonzero()[1]].tolist(), strict=True)
        wordy[wordy] = [loose[label] in words[key] for key, label in pairs]
        respelled = close & numeric
        return replace(
            found,
            wrong=wrong & ~respelled if self._match == "number" else wrong,
            near=close & ~numeric,
            respelled=respelled,
            wordy=wordy,
        )


def class_name(text: str, decimal_comma: bool, match: Match | None) -> str:
    """One text for all the labels that the same predictions are right for. Empty if it is none."""
    number = meaning(text, decimal_comma) if match == "number" else None
    if isinstance(number, Decimal):
        digits = f"{number:f}" if number else "0"
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits
    return spelling(text, decimal_comma) or ""


def is_much_like(text: str, other: str) -> bool:
    """Whether two classes differ at most in capitalization, a final period or a number's form."""
    return _loose(text, True) == _loose(other, True)


def _is_whole(number: Decimal) -> bool:
    """Whether a number is an integer that an array can hold."""
    return abs(number) < 2**63 and number == number.to_integral_value()


def _among(positions: NDArray[Any], flags: Sequence[bool]) -> NDArray[np.bool_]:
    """The flag at each position. One comparison is far quicker than looking each up."""
    if sum(flags) == 1:
        return np.asarray(positions == flags.index(True))
    return np.array(flags, bool).take(positions)


@lru_cache(maxsize=2**14)
def _loose(text: str, decimal_comma: bool) -> Decimal | str | None:
    """The meaning, less capitalization and a final period."""
    exact = meaning(text, decimal_comma)
    return exact.casefold().rstrip(".") if isinstance(exact, str) else exact


@lru_cache(maxsize=2**14)
def _words(loose: Decimal | str | None) -> frozenset[Decimal | str | None]:
    """The ends of a sentence, where an answer stands. `not spam` is too short to be one."""
    if not (isinstance(loose, str) and _SENTENCE.search(loose)):
        return frozenset()
    words = _WORD.findall(f"{loose[:40]} {loose[-40:]}")
    return frozenset(map(meaning, words[:1] + words[-1:])) - {None}


def _numbered(meanings: Iterable[Hashable]) -> NDArray[Any]:
    """A number for each meaning, which is the same for equal ones."""
    codes: dict[Hashable, int] = {}
    numbers = [codes.setdefault(each, len(codes)) for each in meanings]
    return np.array(numbers, np.min_scalar_type(len(codes)))
