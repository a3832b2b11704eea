"""Data that is already in memory. Rows are matched by position, and numbered from 0."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.reading import LABEL
from riskproof.tables.formats.columns import Column, ColumnBlock, as_index, column_of
from riskproof.tables.names import CANDIDATE, EXAMPLE, ID, plain
from riskproof.tables.table import CELLS_AT_ONCE, Block, Table, Task
from riskproof.text import counted, quoted

SOURCE = "the data"
BLOCK_ROWS = 2**16
_MATRIX = "an array with one row per example and one column per candidate"


def read_object(
    data: Any, names: Sequence[str] | None = None, labels: Any = None, source: str = SOURCE
) -> Table:
    """A mapping or frame of columns, a list of records, or a 2-D array, with any labels apart."""
    extra = [] if labels is None else [(LABEL, labels)]
    if (named := _named_columns(data)) is not None:
        if names is not None:
            raise InputError("names is for a 2-D array; this data names its own columns")
        _check_order([(SOURCE, data), *named, *extra])
        return _table(source, [*named, *extra])
    matrix = _array(data, _MATRIX if source == SOURCE else source, 2)
    if names is not None and len(names) != matrix.shape[1]:
        raise InputError(f"{counted(len(names), 'name')} for {counted(matrix.shape[1], 'column')}")
    named = list(zip(range(matrix.shape[1]) if names is None else names, matrix.T, strict=True))
    return _table(source, [*named, *extra], matrix if matrix.dtype.kind in "biuf" else None)


def as_leaderboard(data: Any) -> Any:
    """Give the names a column, where they are a mapping's keys or a frame's index."""
    if _is_pandas(data) and data.ndim == 2:
        return data if data.index.dtype.kind in "iu" else data.reset_index()
    if hasattr(data, "items") and all(np.isscalar(value) for _, value in data.items()):
        pairs = list(data.items())
        return {"candidate": [str(k) for k, _ in pairs], "value": [str(v) for _, v in pairs]}
    return data


def _is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc")


def _named_columns(data: Any) -> list[tuple[Any, Any]] | None:
    if isinstance(data, Mapping):
        return list(data.items())
    if _is_pandas(data) and data.ndim == 2:
        levels = [name for name in data.index.names if name and name not in data.columns]
        return list((data.reset_index(levels) if _is_key(levels) else data).items())
    if isinstance(data, np.ndarray) and data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    if isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        return [(key, [row.get(key) for row in data]) for key in keys]
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
        import pyarrow

        table = pyarrow.table(data)
        return list(zip(table.column_names, table.columns, strict=True))
    return None


def _is_key(levels: Sequence[Any]) -> bool:
    """Whether a frame's index holds ids or candidates, and so belongs among its columns."""
    return any(p.fullmatch(plain(str(name))) for name in levels for p in (ID, EXAMPLE, CANDIDATE))


def _check_order(named: Sequence[tuple[Any, Any]]) -> None:
    """pandas would match rows by index. Where that differs from their order, neither is safe."""
    indexed = [(name, column.index) for name, column in named if _is_pandas(column)]
    for name, index in indexed[1:]:
        first = indexed[0][1]
        if len(index) != len(first) or index.equals(first):
            continue
        # An index that only counts the rows says nothing, unless the other one reorders it.
        counting = any(list(each[:100]) == list(range(len(each))[:100]) for each in (index, first))
        if not counting or index.isin(first).all():
            raise InputError(
                f"{quoted(name)} and {quoted(indexed[0][0])} have different indexes; "
                "align them, or pass arrays to match rows by position"
            )


def _table(
    source: str, named: Sequence[tuple[Any, Any]], matrix: NDArray[Any] | None = None
) -> Table:
    """`matrix`, if given, holds the first columns."""
    names = [str(name) for name, _ in named]
    columns = [_sliceable(column, name) for name, column in named]
    rows = columns[0][0] if columns else 0
    for name, (length, _) in zip(names, columns, strict=True):
        if length != rows:
            raise InputError(
                f"column {quoted(name)} has {counted(length, 'row')}, but column "
                f"{quoted(names[0])} has {rows:,}; "
                "the data needs one row per example and one column per candidate"
            )
    by_row = matrix is not None and not matrix.flags.f_contiguous
    # A matrix that is stored by row is read in whole rows: a multiple of 64, so that bits pack.
    step = 64 * max(1, 4 * CELLS_AT_ONCE // (64 * len(names))) if by_row else BLOCK_ROWS

    def fetch(span: slice, wanted: Sequence[int]) -> Sequence[Column] | NDArray[Any]:
        if matrix is not None and max(wanted[0], wanted[-1]) < matrix.shape[1]:
            return matrix[span, as_index(wanted)].T
        return [columns[position][1](span) for position in wanted]

    def block(start: int, stop: int) -> Block:
        at_once = None if by_row else max(1, CELLS_AT_ONCE // (stop - start))
        return ColumnBlock(partial(fetch, slice(start, stop)), np.arange(start, stop), at_once)

    def tasks() -> Iterator[Task]:
        for start in range(0, rows, step):
            stop = min(start + step, rows)
            yield stop / rows, partial(block, start, stop)

    return Table(source, names, tasks)


def _sliceable(values: Any, name: object) -> tuple[int, Callable[[slice], Column]]:
    """A column's length, and a way to convert any stretch of it."""
    if type(values) is np.ndarray and values.ndim == 1:
        return len(values), lambda span: column_of(values[span])
    numpy_backed = isinstance(getattr(values, "dtype", None), np.dtype)
    series = _is_pandas(values) and values.ndim == 1
    if series and not numpy_backed and getattr(values.dtype, "storage", None) != "pyarrow":
        floats = values.dtype.kind == "f"
        values = values.to_numpy(na_value=np.nan) if floats else values.to_numpy(object)
    if hasattr(values, "__arrow_c_array__") or (
        hasattr(values, "__arrow_c_stream__")
        and not hasattr(values, "columns")
        and not numpy_backed
    ):
        import pyarrow

        from riskproof.tables.formats.arrow import column_of_arrow

        chunks = pyarrow.chunked_array([values] if isinstance(values, pyarrow.Array) else values)
        return len(chunks), lambda span: column_of_arrow(chunks[span])
    return _sliceable(_array(values, f"column {quoted(name)}", 1), name)


def _array(values: Any, description: str, dimensions: int) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # a masked value is missing, and `asarray` would uncover it
    listed = isinstance(values, list | tuple) and dimensions == 1
    # As NumPy's own strings, all cells would take the room of the longest.
    words = listed and not all(
        issubclass(kind, Number | np.bool_ | list) for kind in {*map(type, values)}
    )
    try:
        array = np.asarray(values, object if words else None)
    except ValueError:
        raise InputError(f"{description} must have rows of equal length") from None
    if array.ndim != dimensions:
        raise InputError(f"{description} must be {dimensions}-D, not {array.ndim}-D")
    return array
