"""Parquet files, of which only the columns that are asked for are read."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from riskproof.inputs.arrays import Array, to_numpy, unchunked
from riskproof.inputs.formats.streams import File, as_format
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Batch, Table

BATCH_ROWS = 2**15


def read(file: File, reading: Reading) -> Table:
    """Rows are numbered from 1."""
    with as_format(file, "Parquet"), ParquetFile(file.path) as first:
        metadata = first.metadata
        schema = first.schema_arrow
        names = schema.names

    def fetch(local: Any, groups: list[int], rows: int, columns: Sequence[int]) -> list[Array]:
        wanted = [names[position] for position in columns]
        opened = partial(ParquetFile, metadata=metadata, pre_buffer=False)
        with as_format(file, "Parquet"):
            if not hasattr(local, "coded"):  # a reader serves one thread
                local.content = file.open_for_arrow()
                local.coded = opened(local.content, read_dictionary=range(metadata.num_columns))
            try:
                table = local.coded.read_row_groups(groups, wanted, use_threads=False)
            except OSError:  # Arrow cannot make a dictionary of delta-encoded strings
                local.coded = opened(local.content)
                table = local.coded.read_row_groups(groups, wanted, use_threads=False)
            arrays = [table.column(name) for name in wanted]
            if len(table) != rows or any(_has_stray_index(c) for a in arrays for c in a.chunks):
                raise ValueError("a column is damaged")
            return list(map(unchunked, arrays))

    def batches() -> Iterator[Batch]:
        local = threading.local()
        groups = []
        start = 0
        stop = 0
        for group in range(count := metadata.num_row_groups):
            groups.append(group)
            stop += metadata.row_group(group).num_rows
            if stop > start and (stop - start >= BATCH_ROWS or group + 1 == count):
                columns = partial(fetch, local, groups, stop - start)
                yield Batch(
                    columns, np.arange(start, stop) + 1, stop / max(stop, metadata.num_rows)
                )
                groups = []
                start = stop

    return Table(file.source, names, batches, types=schema.types)


def _has_stray_index(array: Array) -> bool:
    """Arrow does not check a dictionary's indices as it reads them."""
    if not pa.types.is_dictionary(array.type) or array.null_count == len(array):
        return False
    indices = to_numpy(array.indices, 0)
    return bool(indices.view(f"u{indices.itemsize}").max() >= len(array.dictionary))
