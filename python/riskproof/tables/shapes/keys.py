"""Numbering the ids and names by which results are joined."""

from collections.abc import Sequence, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.tables.cells import ABSENT, identity
from riskproof.tables.names import SUMMARIES
from riskproof.tables.table import Block, Table, in_order_of_appearance

NOT_IDS = ABSENT | SUMMARIES
NO_ID = "is no id or name; remove the row if it is a summary or a note, or else fill it in"
UNSEEN = -1

Shortcut: TypeAlias = tuple[object, NDArray[Any]] | None
"""Keys that stand for the same text in any block, after the kind of keys that they are."""


def spelled(
    table: Table, block: Block, columns: Sequence[int], refused: Set[str] = ABSENT
) -> tuple[list[str], NDArray[np.intp]]:
    """The ids or names that some columns make together, and which of them each row has."""
    texts, which = block.distinct(columns[0])
    texts = list(map(identity, texts))
    if len(columns) == 1 and not refused.isdisjoint(texts):
        row = int(np.array([text in refused for text in texts])[which].argmax())
        raise table.refusal(block, columns[0], row, NO_ID)
    for column in columns[1:]:
        more, other = block.distinct(column)
        more = list(map(identity, more))
        first, joint = in_order_of_appearance(which * len(more) + other)
        pairs = zip(which[first].tolist(), other[first].tolist(), strict=True)
        texts, which = [f"{texts[a]}/{more[b]}" for a, b in pairs], joint
    return texts, which


def shortcut(block: Block, columns: Sequence[int]) -> Shortcut:
    if len(columns) != 1:
        return None
    cells = block.cells(columns)
    if not cells.stable:
        return None
    return (cells.spell is None, cells.keys.dtype), cells.keys[0]


class Numbering(dict[str, int]):
    """Numbers texts in order of appearance, across tables."""

    def __init__(self, refused: Set[str] = frozenset()) -> None:
        self._refused = refused
        self._memos: dict[object, _Memo] = {}

    def __missing__(self, text: str) -> int:
        self[text] = number = len(self)
        return number

    def of_texts(self, texts: Sequence[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, texts), np.int32, len(texts))

    def of_rows(
        self, table: Table, block: Block, columns: Sequence[int], keys: Shortcut, prefix: str = ""
    ) -> NDArray[np.int32]:
        """Only rows whose keys have not been seen before are turned into text."""

        def by_text(rows: Block) -> NDArray[np.int32]:
            texts, which = spelled(table, rows, columns, self._refused)
            return self.of_texts([prefix + text for text in texts] if prefix else texts)[which]

        if keys is None:
            return by_text(block)
        kind, values = keys
        memo = self._memos.setdefault((kind, prefix), _Memo(values[:0]))
        numbers = memo.recall(values)
        if len(new := np.flatnonzero(numbers == UNSEEN)):
            first, which = in_order_of_appearance(values[new])
            found = by_text(block.only(new[first]))
            numbers[new] = found[which]
            memo.learn(values[new[first]], found)
        return numbers


class _Memo:
    """Keys and their numbers, sorted again whenever they have grown by a quarter."""

    def __init__(self, no_keys: NDArray[Any]) -> None:
        self._keys, self._numbers = no_keys, np.empty(0, np.int32)
        self._new: list[tuple[NDArray[Any], NDArray[np.int32]]] = []

    def recall(self, keys: NDArray[Any]) -> NDArray[np.int32]:
        if not len(self._keys):
            return np.full(len(keys), UNSEEN, np.int32)
        places = self._keys.searchsorted(keys)
        seen = self._keys.take(places, mode="clip") == keys
        return np.where(seen, self._numbers.take(places, mode="clip"), np.int32(UNSEEN))

    def learn(self, keys: NDArray[Any], numbers: NDArray[np.int32]) -> None:
        self._new.append((keys, numbers))
        if 4 * sum(len(keys) for keys, _ in self._new) >= len(self._keys):
            parts = zip((self._keys, self._numbers), *self._new, strict=True)
            keys, numbers = map(np.concatenate, parts)
            order = keys.argsort()
            self._keys, self._numbers, self._new = keys[order], numbers[order], []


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
