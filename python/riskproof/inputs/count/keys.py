"""The ids, names and descriptions by which rows are grouped. Arrow does the hashing."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.inputs.arrays import Array, as_text, coded, from_numpy, is_text, strings, to_numpy
from riskproof.inputs.cells import identity

MAX_KEY_BYTES = 200
"""A longer text is kept as its start and a hash."""
_MAX_DIGITS = 18
"""Any number with so many fits in 64 bits."""


def key_of(array: Array, *, few: bool = False, whole: bool = False) -> Array:
    """Cells in a form that is equal where their `identity` is.

    `few` says that they recur, and `whole` that long texts are not to be shortened.
    """
    if pa.types.is_signed_integer(array.type) and not array.null_count:
        return array
    if few or pa.types.is_dictionary(array.type) or pa.types.is_floating(array.type):
        positions, texts = coded(array)
        return pa.DictionaryArray.from_arrays(from_numpy(positions), _identities(texts, whole))
    texts = as_text(array)
    return texts.cast(pa.int64()) if _are_plain_integers(texts) else _identities(texts, whole)


class RecentKeys:
    """The last keys of each column. The files of one benchmark tend to have the same questions."""

    def __init__(self) -> None:
        self._last: dict[tuple[str, bool], tuple[Array, Array]] = {}

    def of(self, column: str, cells: Array, *, few: bool = False) -> Array:
        """The `key_of` some cells, which is kept in case the column's next cells are the same."""
        kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
        if not is_text(kind):  # equal floats may print differently
            return key_of(cells, few=few)
        last = self._last.get((column, few))
        if last is None or not last[0].equals(cells):
            last = cells, key_of(cells, few=few)
            self._last[column, few] = last
        return last[1]


def joint_key(arrays: Sequence[Array], separator: str, *, whole: bool = False) -> Array:
    """One key for each row, from its cells in several columns."""
    texts = [as_text(key_of(array, whole=whole)) for array in arrays]
    return pc.binary_join_element_wise(*texts, strings([separator])[0])


def _are_plain_integers(texts: Array) -> bool:
    """Whether each text is how its number prints. Numbers are far quicker to group than texts."""
    if not len(texts) or not str(texts[0]).isdigit():
        return False
    lengths = to_numpy(pc.binary_length(texts))
    if lengths.max() > _MAX_DIGITS or not to_numpy(pc.ascii_is_decimal(texts)).all():
        return False
    return not (to_numpy(pc.starts_with(texts, "0")) & (lengths > 1)).any()


def _identities(texts: Array, whole: bool) -> Array:
    """The `identity` of each text, shortened unless it is to be kept `whole`."""
    texts = pc.utf8_trim_whitespace(texts)
    odd = to_numpy(pc.ends_with(texts, ".0")) | ~to_numpy(pc.string_is_ascii(texts))
    odd |= to_numpy(pc.binary_length(texts)) > MAX_KEY_BYTES
    if not odd.any():
        return texts
    mask = from_numpy(odd)
    mended = map(identity, texts.filter(mask).to_pylist())
    return pc.replace_with_mask(texts, mask, strings([t if whole else _short(t) for t in mended]))


def _short(text: str) -> str:
    """A text, or its start and a hash if it is long."""
    content = text.encode()
    if len(content) <= MAX_KEY_BYTES:
        return text
    return f"{text[:40]}...{hashlib.blake2b(content, digest_size=16).hexdigest()}"


@dataclass(frozen=True)
class Groups:
    """Rows that agree in some key, numbered in order of appearance."""

    of_row: NDArray[Any]
    values: Array
    """The key of each group."""

    @classmethod
    def of_numbers(cls, numbers: NDArray[Any]) -> "Groups":
        """The groups of rows that have equal numbers."""
        least = int(numbers.min())
        span = int(numbers.max()) - least + 1
        if span < len(numbers):
            return cls._of_dense(numbers, least, span)
        if np.diff(np.sort(numbers)).all():  # sorting is far quicker than hashing
            return cls(np.arange(len(numbers)), from_numpy(numbers))
        found = from_numpy(numbers).dictionary_encode()
        return cls(to_numpy(found.indices), found.dictionary)

    @classmethod
    def _of_dense(cls, numbers: NDArray[Any], least: int, span: int) -> "Groups":
        """The groups of numbers in a narrow range. Each can have a slot, so none is hashed."""
        slots = np.subtract(numbers, least, dtype=np.intp)
        first_rows = np.full(span, len(numbers))
        np.minimum.at(first_rows, slots, np.arange(len(numbers)))
        first_rows = np.sort(first_rows[first_rows < len(numbers)])
        group_in_slot = np.empty(span, np.int32)
        group_in_slot[slots[first_rows]] = np.arange(len(first_rows))
        return cls(group_in_slot.take(slots), from_numpy(numbers[first_rows]))

    @classmethod
    def of_keys(cls, chunks: Sequence[Array]) -> "Groups":
        """The groups of rows that have equal keys. Each chunk comes from `key_of`."""
        if all(pa.types.is_integer(chunk.type) for chunk in chunks):
            return cls.of_numbers(np.concatenate(list(map(to_numpy, chunks))))
        is_coded = [pa.types.is_dictionary(chunk.type) for chunk in chunks]
        texts = [
            chunk.dictionary if has_codes else as_text(chunk)
            for chunk, has_codes in zip(chunks, is_coded, strict=True)
        ]
        shared = pa.chunked_array(texts).dictionary_encode().chunks
        by_chunk = []
        for recoded, chunk, has_codes in zip(shared, chunks, is_coded, strict=True):
            positions = to_numpy(recoded.indices)
            by_chunk.append(positions.take(to_numpy(chunk.indices)) if has_codes else positions)
        numbers = np.concatenate(by_chunk)
        if not any(is_coded):
            return cls(numbers, shared[-1].dictionary)
        used = cls.of_numbers(numbers)  # a dictionary may be in any order, and have texts to spare
        return cls(used.of_row, shared[-1].dictionary.take(used.values))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def first(self) -> NDArray[np.intp]:
        """Each group's first row."""
        if len(self) in (1, len(self.of_row)):
            return np.arange(len(self))
        return np.maximum.accumulate(self.of_row).searchsorted(
            np.arange(len(self), dtype=self.of_row.dtype)
        )

    @cached_property
    def texts(self) -> Array:
        """The key of each group, as text."""
        return as_text(self.values)

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """The groups whose key is not empty."""
        return to_numpy(pc.binary_length(self.texts)) > 0

    def text(self, row: int) -> str:
        """The key of one row, as text."""
        return str(as_text(self.values.slice(int(self.of_row[row]), 1))[0])

    def cells(self) -> list[str]:
        """The key of each row, as text."""
        return list(self.texts.take(from_numpy(self.of_row)).to_pylist())

    def crossed(self, other: "Groups") -> "Groups":
        """The groups of rows that agree in both keys."""
        return Groups.of_numbers(self.of_row.astype(np.int64) * len(other) + other.of_row)
