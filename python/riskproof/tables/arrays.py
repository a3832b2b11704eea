"""Reading columns that are already in memory."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskproof.errors import InputError
from riskproof.tables import units
from riskproof.tables.table import Block, encode, meaning
from riskproof.text import counted, quoted

Arrays: TypeAlias = Mapping[Any, ArrayLike] | ArrayLike

BLOCK_CELLS = 2**21


class ArrayTable:
    """A mapping or data frame of columns, or a 2-D array with one row per example."""

    source = "the data"
    blank_rows = 0

    def __init__(
        self, data: Arrays, names: Sequence[str] | None, extra: Mapping[str, ArrayLike]
    ) -> None:
        named = [*_named_columns(data, names), *extra.items()]
        self.names = [str(name) for name, _ in named]
        self._columns = [_array(column, f"column {quoted(name)}", 1) for name, column in named]
        for name, column in zip(self.names, self._columns, strict=True):
            if len(column) != len(self._columns[0]):
                raise InputError(
                    f"column {quoted(name)} has {counted(len(column), 'row')}, but column "
                    f"{quoted(self.names[0])} has {len(self._columns[0]):,}; "
                    "the data needs one row per example and one column per candidate"
                )

    def blocks(self, columns: Sequence[int], id_column: int | None) -> Iterator[Block]:
        rows, step = len(self._columns[0]), max(1024, BLOCK_CELLS // len(columns))
        for start in range(0, rows, step):
            span = slice(start, min(start + step, rows))
            ids = [] if id_column is None else self._columns[id_column][span].tolist()
            yield _block([self._columns[c][span] for c in columns], span, list(map(_text, ids)))


def _named_columns(data: Any, names: Sequence[str] | None) -> list[tuple[Hashable, ArrayLike]]:
    keys = data if isinstance(data, Mapping) else getattr(data, "columns", None)
    if keys is not None:
        if names is not None:
            raise InputError("names is for a 2-D array; this data names its own columns")
        return [(key, data[key]) for key in getattr(data, "column_names", keys)]
    matrix = _array(data, "an array with one row per example and one column per candidate", 2)
    if names is not None and len(names) != matrix.shape[1]:
        raise InputError(f"{counted(len(names), 'name')} for {counted(matrix.shape[1], 'column')}")
    return list(zip(range(matrix.shape[1]) if names is None else names, matrix.T, strict=True))


def _array(values: ArrayLike, description: str, dimensions: int) -> NDArray[Any]:
    try:
        # A masked value is missing, and `asarray` would uncover it.
        array = np.asarray(values.tolist() if isinstance(values, np.ma.MaskedArray) else values)
    except ValueError:
        raise InputError(f"{description} must have rows of equal length") from None
    if array.ndim != dimensions:
        raise InputError(f"{description} must be {dimensions}-D, not {array.ndim}-D")
    return array


def _block(columns: list[NDArray[Any]], span: slice, ids: list[str]) -> Block:
    if all(column.dtype.kind in "biuf" for column in columns) and _exact(
        stack := np.stack(columns)
    ):
        codes, missing, caseless = stack, np.isnan(stack) if stack.dtype.kind == "f" else None, None
        quantize = partial(_units, columns)
    else:
        seen: dict[str, int] = {}
        indices = np.array(
            [[seen.setdefault(_text(cell), len(seen)) for cell in c.tolist()] for c in columns]
        )
        meanings = [meaning(text) for text in seen]
        codes, missing, caseless = encode(meanings, indices)
        quantize = partial(units.of_meanings, meanings, indices)
    row_numbers = np.arange(span.start, span.stop)
    return Block(codes, missing, caseless, row_numbers, ids, lambda c, r: columns[c][r], quantize)


def _units(columns: list[NDArray[Any]]) -> units.Bounds:
    lows, highs = zip(*map(units.of_numbers, columns), strict=True)
    return np.stack(lows), np.stack(highs)


def _exact(stack: NDArray[Any]) -> bool:
    """Whether stacking kept distinct numbers distinct, which it may not for huge integers."""
    return stack.dtype != np.float64 or not (np.abs(stack) >= 2.0**53).any()


def _text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="surrogateescape")
    return "" if cell is None else str(cell)
