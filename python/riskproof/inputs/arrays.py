"""Between Arrow, NumPy and Python. Arrow's own conversions import pandas, which takes longer than
reading a small file."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Context
from fractions import Fraction
from itertools import accumulate, count
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array: TypeAlias = Any
"""An Arrow array, for which pyarrow ships no types."""
Coded: TypeAlias = tuple[NDArray[Any], Array]
"""For each cell a position, and the texts that the positions stand for."""

_TEXT = pa.large_string()


def to_numpy(array: Array, null: Any = None) -> NDArray[Any]:
    """Numbers or booleans as a NumPy array, with `null` where there is no value."""
    kind, types = array.type, pa.types
    if types.is_boolean(kind):
        values = _bits(array, 1)
    else:
        if types.is_floating(kind):
            letter = "f"
        elif types.is_signed_integer(kind):
            letter = "i"
        else:
            letter = "u"
        end = array.offset + len(array)
        dtype = f"{letter}{kind.byte_width}"
        values = np.frombuffer(array.buffers()[1] or b"", dtype, end)[array.offset :]
    return np.where(_bits(array, 0), values, null) if array.null_count else values


def _bits(array: Array, buffer: int) -> NDArray[np.bool_]:
    """One of an array's bitmaps, as flags."""
    first, skipped = divmod(array.offset, 8)
    content = np.frombuffer(array.buffers()[buffer] or b"", np.uint8)[first:]
    bits = np.unpackbits(content, count=skipped + len(array), bitorder="little")
    return bits[skipped:].view(bool)


def from_numpy(values: NDArray[Any]) -> Array:
    """An Arrow array of numbers or booleans, which must be in one dimension."""
    dtype = values.dtype.newbyteorder("=")
    kind = pa.from_numpy_dtype(dtype)
    if dtype.kind == "b":
        content = np.packbits(values, bitorder="little")
    else:
        content = np.ascontiguousarray(values, dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(content)])


def strings(texts: Sequence[str]) -> Array:
    """An Arrow array of these texts."""
    encoded = [text.encode("utf-8", "backslashreplace") for text in texts]
    ends = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64, len(encoded) + 1)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(_TEXT, len(encoded), buffers)


def unchunked(array: Array) -> Array:
    """The chunks of an array, joined into one.

    Arrow cannot join dictionaries that have nulls in them, so those become texts.
    """
    chunks = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
    if pa.types.is_dictionary(array.type) and any(chunk.dictionary.null_count for chunk in chunks):
        chunks = list(map(as_text, chunks))
    return end_to_end(chunks)


def repeated(text: str, times: int) -> Array:
    """An Arrow array of one text, so many times."""
    return pa.DictionaryArray.from_arrays(from_numpy(np.zeros(times, np.int8)), strings([text]))


def from_objects(values: Sequence[Any] | NDArray[Any]) -> Array:
    """An Arrow array of any Python values: numbers if they all are, and otherwise texts."""
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "biuf" and values.itemsize <= 8:
            return from_numpy(values)
        values = values.tolist()
    try:
        distinct = dict.fromkeys(values)
    except TypeError:  # lists, which cannot be keys
        return from_objects(list(map(_text_of, values)))
    if all(type(value) is int and abs(value) < 2**63 for value in distinct):
        return from_numpy(np.array(values, np.int64))
    index = dict(zip(distinct, count()))
    positions = np.fromiter(map(index.__getitem__, values), np.int32, len(values))
    return pa.DictionaryArray.from_arrays(from_numpy(positions), strings([*map(_text_of, index)]))


def _text_of(cell: object) -> str:
    """A Python value as a table would hold it in text."""
    if type(cell) is str:
        return cell
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, Fraction):  # it would print as 1/4
        return f"{Context(prec=40).divide(cell.numerator, cell.denominator):f}"
    return "" if cell is None else str(cell)


def is_by_row(matrix: NDArray[Any]) -> bool:
    """Whether the cells of a row lie closer together in memory than those of a column."""
    return abs(matrix.strides[0]) > abs(matrix.strides[1])


def is_text(kind: Any) -> bool:
    """Whether an Arrow type is one of those for strings."""
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def as_numbers(array: Array) -> NDArray[Any] | None:
    """The cells, with NaN for no value, if they are numbers that NumPy holds exactly."""
    kind, types = array.type, pa.types
    if types.is_floating(kind):
        return to_numpy(array, np.nan)
    if types.is_integer(kind) or types.is_boolean(kind):
        if not array.null_count:
            return to_numpy(array)
        with suppress(pa.ArrowInvalid):
            return to_numpy(array.cast(pa.float64()), np.nan)
    return None


def as_text(array: Array) -> Array:
    """Each cell as it would be written, and an empty text for no value."""
    if pa.types.is_dictionary(array.type) or pa.types.is_floating(array.type):
        positions, texts = coded(array)
        return texts.take(from_numpy(positions))
    try:
        texts = array if array.type == _TEXT else array.cast(_TEXT)
    except pa.ArrowException:  # such as lists, or bytes that are not UTF-8
        return strings(list(map(_text_of, array.to_pylist())))
    return pc.coalesce(texts, strings([""])[0]) if texts.null_count else texts


def coded(array: Array) -> Coded:
    """The cells of an array, as positions among some texts.

    Texts may repeat, and some may stand for no cell.
    """
    if pa.types.is_floating(array.type):  # NumPy writes 90.0 as Python does, and Arrow as 90
        distinct, positions = np.unique(to_numpy(array, np.nan), return_inverse=True)
        return positions, strings(["" if number != number else str(number) for number in distinct])
    if not pa.types.is_dictionary(array.type):
        hashable = is_text(array.type) or pa.types.is_integer(array.type)
        array = (array if hashable else as_text(array)).dictionary_encode()
    texts = as_text(array.dictionary)
    positions = to_numpy(array.indices, np.intp(len(texts)))
    return positions, pa.concat_arrays([texts, strings([""])]) if array.null_count else texts


def end_to_end(arrays: Sequence[Array]) -> Array:
    """The arrays joined into one."""
    return arrays[0] if len(arrays) == 1 else pa.concat_arrays(arrays)


def coded_together(arrays: Sequence[Array], *known: Array) -> Coded:
    """Arrays of one type and length, end to end, with equal positions for equal texts.
    Where it costs nothing, `known` texts keep their positions."""
    if not pa.types.is_dictionary(arrays[0].type):
        cells = end_to_end(arrays)
        return _letters(cells) or coded(cells)
    parts = [array.dictionary for array in arrays]
    null = pa.nulls(int(any(array.null_count for array in arrays)), parts[0].type)
    shared = pa.concat_arrays(
        [*known, as_text(pa.concat_arrays([*parts, null]))]
    ).dictionary_encode()
    recoding = to_numpy(shared.indices).astype(np.min_scalar_type(len(shared.dictionary)))
    keys = np.empty((len(arrays), len(arrays[0])), recoding.dtype)
    start = sum(map(len, known))
    for row, array, part in zip(keys, arrays, parts, strict=True):
        positions = to_numpy(array.indices, np.intp(len(recoding)))  # clipped to the last, a null
        recoding[start:].take(positions, out=row, mode="clip")
        start += len(part)
    return keys.ravel(), shared.dictionary


def _letters(cells: Array) -> Coded | None:
    """Cells of one byte each, as positions among some texts, or None if they are longer.

    Scores of 0 or 1, and choices from A to D, are a byte each and need no hashing.
    """
    if cells.type != pa.string() or cells.null_count:
        return None
    _, ends, content = cells.buffers()
    ends = np.frombuffer(ends, np.int32, len(cells) + 1, 4 * cells.offset)
    if ends[-1] - ends[0] != len(cells) or (ends[1:] == ends[:-1]).any():
        return None
    codes = np.frombuffer(content, np.uint8, len(cells), int(ends[0]))
    first = int(codes.min())
    last = int(codes.max())
    return codes - first, strings(list(map(chr, range(first, last + 1))))
