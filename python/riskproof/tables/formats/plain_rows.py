"""Comparing the cells of plain CSV rows where they lie, without making an object of each.

Rows are plain if every separator and line end is one, each row has the header's width, and none
is blank. A cell's key is its bytes, or past eight bytes a hash of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.tables import units
from riskproof.tables.cells import ODD, Cells
from riskproof.tables.formats.columns import as_index
from riskproof.tables.table import EVERY_ROW, Block, Rows

_LF, _CR, _QUOTE, _SPACE = b'\n\r" '
_WORD = 8
_PADDING = 2 * _WORD
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_WORD + 1)], np.uint64)
_HASHED = np.uint64(0xF8 << 56)
"""Marks a hash. No byte of UTF-8 text starts with five ones."""
_LONGEST_IN_WORDS = 64
_MAX_SPELLINGS = 2**16


def count_lines(chunk: bytes) -> int | None:
    """The number of lines, or None if some end in a bare carriage return."""
    data = np.frombuffer(chunk, np.uint8)
    line_ends = data == _LF
    if b"\r" in chunk and (chunk.endswith(b"\r") or ((data[:-1] == _CR) > line_ends[1:]).any()):
        return None
    return int(np.count_nonzero(line_ends)) + (not chunk.endswith(b"\n"))


def split(
    chunk: bytes, separator: str, width: int, first_row: int, spellings: dict[int, str]
) -> Block | None:
    """The chunk as a block, if its rows are plain. `spellings` remembers what hashes stand for."""
    if not chunk.isascii():
        chunk.decode()  # raises if it is not UTF-8
    text = b"".join([b"\n", chunk, b"" if chunk.endswith(b"\n") else b"\n", bytes(_PADDING)])
    data = np.frombuffer(text, np.uint8)
    breaks = data == _LF
    rows = int(np.count_nonzero(breaks)) - 1
    breaks |= data == ord(separator)

    # Where all rows have their breaks in the same places, the first row stands for them all.
    step = text.index(b"\n", 1)
    aligned = (
        len(text) == 1 + rows * step + _PADDING
        and (data[step:-_PADDING:step] == _LF).all()
        and np.array_equal(breaks[step:-_PADDING], breaks[: -_PADDING - step])
        and b'"' not in chunk
        and (b"\r" not in chunk or (data[step - 1 : -_PADDING - 1 : step] == _CR).all())
    )
    edges = np.flatnonzero(breaks[: step + 1] if aligned else breaks)
    if len(edges) != (1 if aligned else rows) * width + 1 or (data[edges[::width]] != _LF).any():
        return None
    lengths = np.diff(edges).reshape(-1, width)
    lengths -= 1
    edges += 1
    starts = edges[:-1].reshape(-1, width)
    lengths[:, -1] -= data[starts[:, -1] + lengths[:, -1] - 1] == _CR
    if b'"' in chunk:
        enclosed = (data[starts] == _QUOTE) & (data[starts + lengths - 1] == _QUOTE) & (lengths > 1)
        if np.count_nonzero(data == _QUOTE) != 2 * np.count_nonzero(enclosed):
            return None
        starts += enclosed
        lengths -= 2 * enclosed
    numbers = np.arange(first_row, first_row + rows)
    block = _Plain(
        text, starts, lengths, step if aligned else 0, numbers, separator == ";", spellings
    )
    return None if block.has_blank_row() else block


@dataclass
class _Plain(Block):
    content: bytes
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    """Both are indexed by row, then column. With a `step`, they have only the first row."""
    step: int
    """The length of every row, if they are aligned, or else 0."""
    row_numbers: NDArray[np.int64]
    decimal_comma: bool
    spellings: dict[int, str]

    def _places(self, columns: Any) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The starts and lengths of some columns' cells in every row."""
        starts, lengths = self.starts[:, columns], self.lengths[:, columns]
        if self.step:
            starts = np.add.outer(np.arange(len(self.row_numbers)) * self.step, starts[0])
        return starts, np.broadcast_to(lengths, starts.shape)

    def has_blank_row(self) -> bool:
        """Looks only at rows whose first and last cells start with nothing, a space or no ASCII."""
        data = np.frombuffer(self.content, np.int8)
        starts, lengths = self._places([0, self.starts.shape[1] // 2, -1])
        doubtful = np.flatnonzero(((lengths == 0) | (data[starts] <= _SPACE)).all(axis=1))
        for column in range(self.starts.shape[1]):
            if not len(doubtful):
                return False
            doubtful = doubtful[[not text.strip() for text in self.texts(column, doubtful)]]
        return len(doubtful) > 0

    def texts(self, column: int, rows: Rows = EVERY_ROW) -> list[str]:
        starts, lengths = self._places(column)
        return self._decode(starts[rows], lengths[rows])

    def _decode(self, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> list[str]:
        if not len(starts):
            return []
        stops = (lengths + 1).cumsum()
        places = np.repeat(starts + lengths + 1 - stops, lengths + 1) + np.arange(stops[-1])
        lines = np.frombuffer(self.content, np.uint8)[places]
        lines[stops - 1] = _LF
        texts: list[str] = lines.tobytes().decode().split("\n")
        return texts[:-1]

    def only(self, rows: NDArray[np.intp]) -> Block:
        starts, lengths = self._places(EVERY_ROW)
        numbers = self.row_numbers[rows]
        return replace(
            self, starts=starts[rows], lengths=lengths[rows], step=0, row_numbers=numbers
        )

    def cells(self, columns: Sequence[int], label: int | None = None) -> Cells:
        groups = [as_index(columns)] + ([] if label is None else [as_index([label])])
        if all((self.lengths[0, group] <= 1).all() for group in groups) and all(
            self.lengths[:, group].max() <= 1 for group in groups
        ):
            keys, spell = [self._characters(group) for group in groups], _spell_characters
            return Cells(keys[0].T, None if label is None else keys[1][:, 0], spell)
        words = [self._words(group) for group in groups]
        labels = None if label is None else words[1][:, 0]
        return Cells(words[0].T, labels, partial(self._spell, groups, words), self.decimal_comma)

    def _aligned(self, kind: str, columns: Any) -> NDArray[Any]:
        """The first bytes of each cell of aligned rows, as one number."""
        shape = (len(self.row_numbers), self.step + 1)
        rows = np.ndarray(shape, kind, self.content, 0, (self.step, 1))
        return np.array(rows[:, as_index(self.starts[0, columns])], order="C")

    def _words_at(self, starts: NDArray[np.intp]) -> NDArray[np.uint64]:
        """Eight bytes from each place. Two aligned loads are faster than one that is not."""
        words = np.frombuffer(self.content, "<u8", len(self.content) // _WORD)
        index = starts >> 3
        low, high = words.take(index, mode="clip"), words[1:].take(index, mode="clip")
        shift = np.left_shift(starts, 3, out=index).view(np.uint64)
        shift &= np.uint64(56)
        low >>= shift
        high <<= np.subtract(np.uint64(64), shift, out=shift)
        low |= high
        return low

    def _characters(self, columns: Any) -> NDArray[np.uint8]:
        data = np.frombuffer(self.content, np.uint8)
        keys = self._aligned("u1", columns) if self.step else data.take(self.starts[:, columns])
        if not (lengths := self.lengths[:, columns]).all():
            keys *= lengths.astype(np.uint8)
        return keys

    def _words(self, columns: Any) -> NDArray[np.uint64]:
        starts, lengths = (np.ascontiguousarray(a[:, columns]) for a in (self.starts, self.lengths))
        keys = self._aligned("<u8", columns) if self.step else self._words_at(starts)
        keys &= _MASKS.take(lengths, mode="clip")
        if (is_long := lengths > _WORD).any():
            if self.step:
                starts, lengths = self._places(columns)
            long = np.flatnonzero(np.broadcast_to(is_long, keys.shape))
            keys.reshape(-1)[long] = self._hash(
                keys.take(long), starts.take(long), lengths.take(long)
            )
        return keys

    def _hash(
        self, keys: NDArray[np.uint64], starts: NDArray[np.intp], lengths: NDArray[np.intp]
    ) -> NDArray[np.uint64]:
        """Fold the further words of long cells into their first."""
        longest = int(lengths.max())
        for offset in range(_WORD, min(longest, _LONGEST_IN_WORDS), _WORD):
            rows = EVERY_ROW if offset == _WORD else np.flatnonzero(lengths > offset)
            word = self._words_at(starts[rows] + offset)
            keys[rows] = _mix(keys[rows]) ^ (
                word & _MASKS.take(lengths[rows] - offset, mode="clip")
            )
        if longest > _LONGEST_IN_WORDS:
            rows = np.flatnonzero(lengths > _LONGEST_IN_WORDS)
            spans = zip(starts[rows].tolist(), (starts + lengths)[rows].tolist(), strict=True)
            keys[rows] = [hash(self.content[start:stop]) % 2**64 for start, stop in spans]
        return _mix(keys) | _HASHED

    def _spell(
        self, groups: Sequence[Any], words: Sequence[NDArray[np.uint64]], keys: NDArray[np.uint64]
    ) -> list[str]:
        """`keys` increase, so hashes come last."""
        first_hash = keys.searchsorted(_HASHED)
        texts = [word.decode() for word in keys[:first_hash].astype("<u8").view("S8").tolist()]
        hashes = keys[first_hash:].tolist()
        if all(key in self.spellings for key in hashes):
            return texts + [self.spellings[key] for key in hashes]
        found: dict[int, str] = {}
        for group, grid in zip(groups, words, strict=True):
            long = grid >= _HASHED
            distinct, first = np.unique(grid[long], return_index=True)
            starts, lengths = (places[long][first] for places in self._places(group))
            found.update(zip(distinct.tolist(), self._decode(starts, lengths), strict=True))
        if len(self.spellings) < _MAX_SPELLINGS:
            self.spellings.update(found)
        return texts + [found[key] for key in hashes]

    def values(self, columns: Sequence[int]) -> units.Values:
        """Long numerals seldom repeat, so it pays to parse them all rather than each kind once."""
        index = as_index(columns)
        lengths = self.lengths[:, index]
        if len(self.row_numbers) * len(columns) < 2**12 or lengths[:8].max() <= len("0.125"):
            return super().values(columns)
        from riskproof.tables.formats.arrow import parse_floats

        starts, lengths = (places.ravel() for places in self._places(index))
        numbers = parse_floats(self.content, starts, lengths, self.decimal_comma)
        if numbers is None:
            return super().values(columns)
        low, high = units.of_numbers(numbers)
        # A float keeps 15 digits, so a longer numeral may only seem to be exact, or in range.
        doubtful = np.flatnonzero((low == high) & ((lengths > 15) | (low <= 0) & (lengths > 3)))
        low[doubtful], high[doubtful] = units.of_texts(
            self._decode(starts[doubtful], lengths[doubtful])
        )
        return low.reshape(-1, len(columns)).T, high.reshape(-1, len(columns)).T


def _mix(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for shift in (32, 29):
        keys = keys * ODD
        keys ^= keys >> np.uint64(shift)
    return keys


def _spell_characters(keys: NDArray[np.uint8]) -> list[str]:
    return list(map(chr, keys.tolist()))
