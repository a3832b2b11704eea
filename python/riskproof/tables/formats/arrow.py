"""Parquet files and Arrow arrays.

Arrays are viewed through their buffers: Arrow's `to_numpy` imports pandas, which takes longer than
reading a small file.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow
from numpy.typing import DTypeLike, NDArray

from riskproof.errors import InputError
from riskproof.tables.formats.columns import (
    CELLS_AT_ONCE,
    Coded,
    Column,
    ColumnBlock,
    column_of,
    text_of,
)
from riskproof.tables.table import Block, Table, Task
from riskproof.text import shorten

BLOCK_ROWS = 2**15


def read_parquet(content: Any, source: str) -> Table:
    """`content` is a file or a buffer that threads can share. Rows are numbered from 1."""
    import pyarrow.parquet

    first = _guarded(source, pyarrow.parquet.ParquetFile, content)
    metadata, names = first.metadata, _guarded(source, lambda: first.schema_arrow.names)
    local = threading.local()  # a reader serves one thread

    def read(groups: Sequence[int], columns: Sequence[int]) -> list[Column]:
        if not hasattr(local, "file"):
            local.file = pyarrow.parquet.ParquetFile(
                content,
                metadata=metadata,
                read_dictionary=range(metadata.num_columns),
                pre_buffer=False,
            )
        wanted = [names[position] for position in columns]
        table = local.file.read_row_groups(groups, wanted, use_threads=False)
        if len(table) != sum(metadata.row_group(group).num_rows for group in groups):
            raise ValueError("a column is damaged")
        return [column_of_arrow(table.column(name)) for name in wanted]

    def block(groups: Sequence[int], start: int, stop: int) -> Block:
        recent: dict[int, Column] = {}  # single columns, such as the label, are asked for again

        def fetch(columns: Sequence[int]) -> list[Column]:
            if len(columns) > 1:
                return list(_guarded(source, read, groups, columns))
            if (column := recent.get(columns[0])) is None:
                [column] = _guarded(source, read, groups, columns)
                if len(recent) < 8:
                    recent[columns[0]] = column
            return [column]

        at_once = max(2, CELLS_AT_ONCE // (stop - start))
        return ColumnBlock(fetch, np.arange(start + 1, stop + 1), at_once)

    def tasks() -> Iterator[Task]:
        groups, start, stop = [], 0, 0
        for group in range(metadata.num_row_groups):
            groups.append(group)
            stop += metadata.row_group(group).num_rows
            if stop > start and (
                stop - start >= BLOCK_ROWS or group + 1 == metadata.num_row_groups
            ):
                yield stop / max(stop, metadata.num_rows), partial(block, groups, start, stop)
                groups, start = [], stop

    return Table(source, names, tasks)


def _guarded(source: str, action: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return action(*arguments)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"cannot read {source} as Parquet: {shorten(str(error), 200)}") from None


def column_of_arrow(array: Any) -> Column:
    if isinstance(array, pyarrow.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    kind, types = array.type, pyarrow.types
    if types.is_floating(kind):
        numbers = _view(array, f"f{kind.byte_width}")
        return np.where(_bits(array, 0), numbers, np.nan) if array.null_count else numbers
    if types.is_integer(kind) and not array.null_count:
        return _integers(array)
    if types.is_boolean(kind) and not array.null_count:
        return _bits(array, 1)
    if types.is_nested(kind) or types.is_null(kind) or isinstance(kind, pyarrow.BaseExtensionType):
        return column_of(array.to_pylist())
    if not types.is_dictionary(kind):
        array = array.dictionary_encode()
    indices, texts = _integers(array.indices), list(map(text_of, array.dictionary.to_pylist()))
    if array.null_count:
        indices, texts = np.where(_bits(array, 0), indices, np.intp(len(texts))), [*texts, ""]
    if indices.view(f"u{indices.itemsize}").max(initial=0) >= len(texts):
        raise ValueError("a column is damaged")  # Arrow does not check this as it reads
    return Coded(indices, texts)


def parse_floats(
    content: bytes, starts: NDArray[np.intp], lengths: NDArray[np.intp], decimal_comma: bool
) -> NDArray[np.float64] | None:
    """The numbers at some places in a text, or None unless all are numbers or empty."""
    if (np.diff(starts) <= 0).any():
        return None
    # Every other string is what lies between two cells. It is marked null, so it is not parsed.
    offsets = np.stack([starts, starts + lengths], axis=1).astype(np.int32)
    filled = np.stack([lengths > 0, np.zeros(len(starts), bool)], axis=1)
    text = content.replace(b",", b".") if decimal_comma else content
    buffers = [np.packbits(filled, bitorder="little"), offsets, text]
    strings = pyarrow.Array.from_buffers(
        pyarrow.string(), offsets.size - 1, list(map(pyarrow.py_buffer, buffers))
    )
    try:
        return np.where(filled[:, 0], _view(strings.cast(pyarrow.float64()), "f8")[::2], np.nan)
    except pyarrow.ArrowInvalid:
        return None


def _integers(array: Any) -> NDArray[Any]:
    sign = "i" if pyarrow.types.is_signed_integer(array.type) else "u"
    return _view(array, f"{sign}{array.type.byte_width}")


def _view(array: Any, dtype: DTypeLike) -> NDArray[Any]:
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]


def _bits(array: Any, buffer: int) -> NDArray[np.bool_]:
    bits = np.unpackbits(np.frombuffer(array.buffers()[buffer], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)
