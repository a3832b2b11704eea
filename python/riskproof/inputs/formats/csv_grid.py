"""The cells of a chunk of plain CSV lines, which have no quotes and are all of one width.

Such lines need no parser. The separators are found once, and a column is copied only if it is read.
"""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from riskproof.inputs.arrays import Array, coded, from_numpy, strings

_BLOCK_BYTES = 2**18
_BLOCK_CELLS = 2**16
"""The temporary arrays of a block stay in the processor's cache."""
_WORD_BYTES = 8
_FILLERS = np.array([2**64 - 2 ** (8 * length) for length in range(_WORD_BYTES + 1)], np.uint64)
"""By a cell's length, the rest of its word. UTF-8 has no byte 0xFF, so it shows where text ends."""
_SAMPLE_CELLS = 1000
_MAX_COMMON_TEXTS = 200
_SLOT_BITS = 14
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Grid:
    """Where each cell lies in the bytes of a chunk."""

    content: NDArray[np.uint8]
    """The lines, and a word to spare."""
    starts: NDArray[np.int32]
    """Of the cells, row after row, and of what follows the last. Each cell ends a byte earlier
    than the next starts."""
    rows: int
    width: int

    @classmethod
    def of(cls, chunk: bytes, separator: str, width: int) -> "Grid | None":
        """None unless the lines are plain."""
        if b'"' in chunk or chunk.startswith(codecs.BOM_UTF8):
            return None
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n")
        if b"\r" in chunk or not chunk.endswith(b"\n"):
            return None
        content = np.frombuffer(chunk + bytes(_WORD_BYTES), np.uint8)
        rows = 0
        blocks = [np.zeros(1, np.int32)]
        for first in range(0, len(chunk), _BLOCK_BYTES):
            block = content[first : first + _BLOCK_BYTES]
            ends_cell = block == ord("\n")
            rows += int(np.count_nonzero(ends_cell))
            ends_cell |= block == ord(separator)
            blocks.append(np.flatnonzero(ends_cell).astype(np.int32) + (first + 1))
        starts = np.concatenate(blocks)
        if len(starts) != rows * width + 1:
            return None
        if (content[starts[width::width] - 1] != ord("\n")).any():
            return None
        return cls(content, starts, rows, width)

    def columns(self, positions: Sequence[int]) -> list[Array]:
        if not positions:
            return []
        texts = self._texts(positions)
        return [texts.slice(start, self.rows) for start in range(0, len(texts), self.rows)]

    def stacked(self, columns: range) -> Array:
        """Neighbouring columns, one after another."""
        wanted = np.s_[:, columns.start : columns.stop]
        starts = self.starts[:-1].reshape(self.rows, self.width)[wanted]
        lengths = self.starts[1:].reshape(self.rows, self.width)[wanted] - starts
        lengths -= 1
        if (lengths == 1).all():
            return self._letters(starts)
        common = self._common_words(starts, lengths)
        if common is None:
            return self._texts(columns)
        return self._dictionary(starts, lengths, common)

    def _texts(self, positions: Sequence[int]) -> Array:
        """Any columns, one after another."""
        wanted, order = np.unique(positions, return_inverse=True)
        starts = self.starts[:-1].reshape(self.rows, self.width).take(wanted, axis=1)
        following = self.starts[1:].reshape(self.rows, self.width).take(wanted, axis=1)
        by_column = order[:, None] + len(wanted) * np.arange(self.rows)
        return self._copied(starts.ravel(), following.ravel() - 1, by_column.ravel())

    def _copied(self, starts: NDArray[Any], ends: NDArray[Any], order: NDArray[Any]) -> Array:
        """Cells that are given as they lie in the chunk, in another order."""
        offsets = np.column_stack([starts, ends])
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self.content)]
        cells_and_gaps = pa.Array.from_buffers(pa.string(), offsets.size - 1, buffers)
        return cells_and_gaps.take(from_numpy(2 * order))

    def _letters(self, starts: NDArray[Any]) -> Array:
        """Neighbouring cells of one byte each."""
        windows = sliding_window_view(self.content, 2 * starts.shape[1])
        letters = windows[starts[:, 0]][:, ::2].T.flatten()
        offsets = np.arange(len(letters) + 1, dtype=np.int32)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(letters)]
        return pa.Array.from_buffers(pa.string(), len(letters), buffers)

    def _words(self, starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.uint64]:
        """The first bytes of each cell, as one number."""
        count = len(self.content) - _WORD_BYTES
        overlapping = np.ndarray(count, "<u8", self.content, strides=(1,))
        words: NDArray[np.uint64] = overlapping[starts.astype(np.intp)]
        words |= _FILLERS.take(lengths, mode="clip")
        return words

    def _common_words(self, starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[Any] | None:
        """The different short cells of a sample, if they are few and make up most of it."""
        sample = np.linspace(0, starts.size - 1, _SAMPLE_CELLS, dtype=np.intp)
        short = sample[lengths.flat[sample] <= _WORD_BYTES]
        common = set(self._words(starts.flat[short], lengths.flat[short]).tolist())
        if 2 * len(short) < len(sample) or len(common) > _MAX_COMMON_TEXTS:
            return None
        return np.array(sorted(common), np.uint64)

    def _dictionary(
        self, starts: NDArray[Any], lengths: NDArray[Any], common: NDArray[np.uint64]
    ) -> Array:
        """Cells are looked up among the common words. Arrow numbers those that are not found."""
        codes, is_found = self._looked_up(starts, lengths, common)
        texts = strings([_text_of(word) for word in common.tolist()])
        others = np.flatnonzero(~is_found)
        if len(others):
            firsts = starts.take(others)
            cells = self._copied(firsts, firsts + lengths.take(others), np.arange(len(others)))
            positions, other_texts = coded(cells)
            codes = codes.astype(np.min_scalar_type(len(texts) + len(other_texts)), copy=False)
            codes.put(others, len(texts) + positions)
            texts = pa.concat_arrays([texts, other_texts])
        return pa.DictionaryArray.from_arrays(from_numpy(codes.T.ravel()), texts, safe=False)

    def _looked_up(
        self, starts: NDArray[Any], lengths: NDArray[Any], common: NDArray[np.uint64]
    ) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """For each cell, the common word that it may be, and whether it is."""
        code_in_slot = np.zeros(2**_SLOT_BITS, np.uint8)
        code_in_slot[_slots(common)] = np.arange(len(common))
        word_in_slot = common[code_in_slot]
        codes = np.empty(starts.shape, np.uint8)
        is_found = lengths <= _WORD_BYTES
        step = max(1, _BLOCK_CELLS // starts.shape[1])
        for first in range(0, self.rows, step):
            rows = slice(first, first + step)
            words = self._words(starts[rows], lengths[rows])
            slots = _slots(words)
            codes[rows] = code_in_slot.take(slots)
            is_found[rows] &= word_in_slot.take(slots) == words
        return codes, is_found


def _slots(words: NDArray[np.uint64]) -> NDArray[np.int64]:
    """A hash of each word."""
    slots = words * _HASH_FACTOR
    slots >>= np.uint64(64 - _SLOT_BITS)
    return slots.view(np.int64)


def _text_of(word: int) -> str:
    return word.to_bytes(_WORD_BYTES, "little").rstrip(b"\xff").decode()
