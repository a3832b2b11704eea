"""Data that is already in memory. Rows are matched by position, and numbered from 0."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from numbers import Number
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.inputs import names as column_names
from riskproof.inputs.arrays import Array, from_objects, is_by_row, unchunked
from riskproof.inputs.formats.indexes import check_order, is_pandas
from riskproof.inputs.formats.nested import are_records
from riskproof.inputs.names import Hint
from riskproof.inputs.table import BATCH_ROWS, Batch, Table
from riskproof.messages.text import counted, quoted

SOURCE = "the data"
MATRIX_BYTES = 2**22
_MATRIX = "an array with one row per example and one column per candidate"


def read(
    data: Any,
    names: Sequence[str] | None = None,
    beside: Mapping[str, Any] | None = None,
    *,
    totals: bool = False,
    source: str = SOURCE,
) -> Table:
    """A mapping or frame of columns, a list of records, or a 2-D array, and columns `beside` it.
    With `totals`, a mapping may have just a number for each candidate."""
    extra = list((beside or {}).items())
    if totals and hasattr(data, "items") and all(np.isscalar(value) for _, value in data.items()):
        pairs = list(data.items())
        data = {"candidate": [str(k) for k, _ in pairs], "value": [str(v) for _, v in pairs]}
    named = _named_columns(data)
    if named is not None:
        if names is not None:
            raise InputError("names is for a 2-D array; this data names its own columns")
        check_order([*([(SOURCE, data)] if is_pandas(data) else named), *extra])
        index, hints = _index(data, named)
        return _table(source, [*index, *named, *extra], hints)
    matrix = _array(data, _MATRIX if source == SOURCE else source, 2)
    if names is not None and len(names) != matrix.shape[1]:
        raise InputError(f"{counted(len(names), 'name')} for {counted(matrix.shape[1], 'column')}")
    named = list(zip(range(matrix.shape[1]) if names is None else names, matrix.T, strict=True))
    return _table(source, [*named, *extra], {}, matrix if matrix.dtype.kind in "biuf" else None)


def _named_columns(data: Any) -> list[tuple[Any, Any]] | None:
    if isinstance(data, Mapping) or (is_pandas(data) and data.ndim == 2):
        return list(data.items())
    if isinstance(data, np.ndarray) and data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    if isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        return [(key, [row.get(key) for row in data]) for key in keys]
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
        # pyarrow 23 and 24 crash if they are made to export their own string views.
        table = data if isinstance(data, pa.Table | pa.RecordBatch) else pa.table(exportable(data))
        return list(zip(table.column_names, table.columns, strict=True))
    return None


def exportable(data: Any) -> Any:
    """polars hands its 128-bit integers over in a form that Arrow does not know."""
    if type(data).__module__.partition(".")[0] != "polars":
        return data
    import polars as pl

    if isinstance(data, pl.Series):
        return exportable(data.to_frame("cells")).to_series()
    schema = data.collect_schema()
    wide = {name: kind for name, kind in schema.items() if "Int128" in str(kind)}
    flat = {name: pl.String for name, kind in wide.items() if not kind.is_nested()}
    unread = [pl.lit(None, pl.List(pl.Int8)).alias(name) for name in wide.keys() - flat.keys()]
    return data.cast(flat).with_columns(unread) if wide else data


def _index(
    data: Any, named: Sequence[tuple[Any, Any]]
) -> tuple[list[tuple[Any, Any]], dict[int, Hint]]:
    """The levels of a pandas index, as columns, unless it only numbers the rows."""
    index = data.index if is_pandas(data) else None
    if index is None or (index.name is None and index.dtype.kind in "iu" and index.is_unique):
        return [], {}
    taken = {name for name, _ in named}
    columns = list[tuple[Any, Any]]()
    hints = {}
    for level, name in enumerate(index.names):
        if name is None or name not in taken:
            if name is None or column_names.hint(str(name)) is Hint.UNKNOWN:
                hints[len(columns)] = Hint.POSITION if name is None else Hint.INDEX
            unnamed = "index" if index.nlevels == 1 and "index" not in taken else f"level_{level}"
            columns.append((name or unnamed, index.get_level_values(level).to_series()))
    return columns, hints


def _table(
    source: str,
    named: Sequence[tuple[Any, Any]],
    hints: dict[int, Hint],
    matrix: NDArray[Any] | None = None,
) -> Table:
    """`matrix`, if given, holds the first columns."""
    names = [str(name) for name, _ in named]
    typed = [_typed(_column(column, name)) for name, column in named]
    columns = [column for column, _ in typed]
    types = [kind for _, kind in typed]
    rows = len(columns[0]) if columns else 0
    for name, column in zip(names, columns, strict=True):
        if len(column) != rows:
            raise InputError(
                f"column {quoted(name)} has {counted(len(column), 'row')}, but column "
                f"{quoted(names[0])} has {rows:,}; "
                "the data needs one row per example and one column per candidate"
            )
    most = BATCH_ROWS
    if matrix is not None and is_by_row(matrix):  # it is read in whole rows
        most = max(64, MATRIX_BYTES // (matrix.itemsize * len(names)))
    step = math.ceil(rows / math.ceil(rows / most)) if rows else 1  # equal, for threads to share

    def fetch(span: slice, wanted: Sequence[int]) -> list[Array]:
        parts = (columns[position][span] for position in wanted)
        return [from_objects(p) if isinstance(p, np.ndarray) else unchunked(p) for p in parts]

    def batches() -> Iterator[Batch]:
        for start in range(0, rows, step):
            span = slice(start, stop := min(start + step, rows))
            part = None if matrix is None else matrix[span]
            yield Batch(partial(fetch, span), np.arange(start, stop), stop / rows, matrix=part)

    return Table(source, names, batches, hints=hints, types=types)


def _typed(column: Any) -> tuple[Any, Any]:
    """A column and its Arrow type, if that is known. Dicts that are records become a struct."""
    if not isinstance(column, np.ndarray):
        return column, column.type
    first = column[0] if column.dtype.kind == "O" and len(column) else None
    with suppress(TypeError, pa.ArrowException):
        if isinstance(first, dict) and are_records([cell or {} for cell in column]):
            return (struct := pa.array(column)), struct.type
    return column, pa.list_(pa.null()) if isinstance(first, list | dict | np.ndarray) else None


def _column(values: Any, name: object) -> Any:
    """A NumPy or Arrow array, any stretch of which is converted when it is needed."""
    if isinstance(values, pa.Array | pa.ChunkedArray) or (
        type(values) is np.ndarray and values.ndim == 1
    ):
        return values
    if is_pandas(values) and values.ndim == 1:
        plain = values.values
        if isinstance(plain, np.ndarray):
            return plain
        if getattr(values.dtype, "storage", None) == "pyarrow":
            return pa.array(values)
        floats = values.dtype.kind == "f"
        return values.to_numpy(na_value=np.nan) if floats else values.to_numpy(object)
    if hasattr(values, "__arrow_c_stream__") and not hasattr(values, "columns"):
        return pa.chunked_array(exportable(values))
    return _array(values, f"column {quoted(name)}", 1)


def _array(values: Any, description: str, dimensions: int) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # a masked value is missing, and `asarray` would uncover it
    if isinstance(values, list | tuple) and dimensions == 1:
        kind, *others = {*map(type, values)} or {int}
        # NumPy would give each text the room of the longest, and round integers beside floats.
        if others or not issubclass(kind, Number | np.bool_):
            return np.fromiter(values, object, len(values))
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{description} must have rows of equal length") from None
    if array.ndim != dimensions:
        raise InputError(f"{description} must be {dimensions}-D, not {array.ndim}-D")
    return array
