"""Lazy frames that run in this process. They are streamed."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from riskproof.inputs.formats.memory import SOURCE, exportable
from riskproof.inputs.table import BATCH_ROWS, Table, batches_of


def read(data: Any) -> Table | None:
    """None if the data is no lazy frame. Rows are numbered from 0."""
    package = type(data).__module__.partition(".")[0]
    if package in ("builtins", "numpy", "pandas", "pyarrow") or hasattr(data, "to_series"):
        return None
    import narwhals.stable.v2 as nw

    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.LazyFrame):
        return None
    native = exportable(frame.to_native())
    frame = nw.from_native(native)
    schema = frame.head(0).collect().to_arrow().schema

    def records() -> Iterator[Any]:
        if hasattr(native, "collect_batches"):
            for part in native.collect_batches(chunk_size=BATCH_ROWS):
                yield from pa.table(part).to_batches()
        elif hasattr(native, "to_arrow_reader"):
            yield from native.to_arrow_reader(BATCH_ROWS)
        elif hasattr(native, "__arrow_c_stream__"):
            yield from pa.RecordBatchReader.from_stream(native)
        else:
            yield from frame.collect().to_arrow().to_batches()

    return Table(
        SOURCE,
        frame.collect_schema().names(),
        lambda: batches_of(records()),
        types=schema.types,
    )
