"""Parquet files and Arrow arrays."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow

from riskproof.errors import InputError
from riskproof.tables.formats.buffers import filled, to_numpy
from riskproof.tables.formats.columns import (
    Coded,
    Column,
    ColumnBlock,
    column_of,
    text_of,
)
from riskproof.tables.table import CELLS_AT_ONCE, Block, Table, Task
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
        at_once = max(2, CELLS_AT_ONCE // (stop - start))
        fetch = partial(_guarded, source, read, groups)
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
        return filled(array, np.nan)
    if (types.is_integer(kind) or types.is_boolean(kind)) and not array.null_count:
        return to_numpy(array)
    if types.is_nested(kind) or types.is_null(kind) or isinstance(kind, pyarrow.BaseExtensionType):
        return column_of(array.to_pylist())
    if not types.is_dictionary(kind):
        array = array.dictionary_encode()
    texts = array.dictionary.to_pylist()
    if set(map(type, texts)) != {str}:
        texts = list(map(text_of, texts))
    indices = filled(array.indices, np.intp(len(texts)))
    texts += [""] if array.null_count else []
    if indices.view(f"u{indices.itemsize}").max(initial=0) >= len(texts):
        raise ValueError("a column is damaged")  # Arrow does not check this as it reads
    return Coded(indices, texts)
