"""Numbering the ids and names by which results are joined."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.tables.cells import ABSENT, identity
from riskproof.tables.names import SUMMARIES
from riskproof.tables.table import Block, Table, in_order_of_appearance

NOT_IDS = ABSENT | SUMMARIES
NO_ID = "is no id or name; remove the row if it is a summary or a note, or else fill it in"
UNSEEN = -1


@dataclass(frozen=True)
class Key:
    """The ids or names that some columns of a block make together."""

    columns: Sequence[int]
    texts: list[str]
    which: NDArray[Any]
    """For each row, a position in `texts`."""

    @classmethod
    def of(cls, block: Block, columns: Sequence[int]) -> "Key":
        texts, which = block.distinct(columns[0])
        for column in columns[1:]:
            more, other = block.distinct(column)
            texts, more = list(map(identity, texts)), list(map(identity, more))
            first, joint = in_order_of_appearance(which.astype(np.int64) * len(more) + other)
            pairs = zip(which[first].tolist(), other[first].tolist(), strict=True)
            texts, which = [f"{texts[a]}/{more[b]}" for a, b in pairs], joint
        return cls(columns, texts, which)


class Numbering:
    """Numbers ids or names in order of appearance, across tables."""

    def __init__(self, refused: Set[str] = frozenset()) -> None:
        self._refused = refused
        self._numbers: dict[str, int] = {}
        self._spellings: dict[str, dict[str, int]] = {}
        """For each prefix, the numbers of cells as they were written."""

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def of_texts(self, texts: Iterable[str]) -> NDArray[np.int32]:
        numbers = self._numbers
        return np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int32)

    def of_rows(self, table: Table, block: Block, key: Key, prefix: str = "") -> NDArray[np.int32]:
        """Each row's number. Only spellings that have not been seen before are looked at."""
        spellings = self._spellings.setdefault(prefix, {})
        known = map(spellings.get, key.texts, repeat(UNSEEN))
        numbers = np.fromiter(known, np.int32, len(key.texts))
        new = np.flatnonzero(numbers == UNSEEN)
        written = [key.texts[position] for position in new.tolist()]
        texts = list(map(identity, written))
        if len(key.columns) == 1 and not self._refused.isdisjoint(texts):
            bad = new[[text in self._refused for text in texts]]
            raise table.refusal(block, key.columns[0], int(np.isin(key.which, bad).argmax()), NO_ID)
        numbers[new] = self.of_texts([prefix + text for text in texts])
        spellings.update(zip(written, numbers[new].tolist(), strict=True))
        return numbers.take(key.which)


class Guard:
    """One column's value for each example, in which all of that example's rows must agree."""

    def __init__(self) -> None:
        self.values = Numbering()
        self._of_example = np.empty(0, np.int32)

    def conflict(
        self, example: NDArray[np.int32], values: NDArray[np.int32]
    ) -> tuple[int, str] | None:
        """The first row that disagrees with an earlier one, and what that one had."""
        if (size := int(example.max()) + 1) > len(self._of_example):
            self._of_example = np.append(self._of_example, np.full(size, UNSEEN, np.int32))
        unseen = np.flatnonzero(self._of_example[example] == UNSEEN)
        new, first = np.unique(example[unseen], return_index=True)
        self._of_example[new] = values[unseen[first]]
        if not (differs := self._of_example[example] != values).any():
            return None
        row = int(differs.argmax())
        return row, list(self.values)[self._of_example[example[row]]]
