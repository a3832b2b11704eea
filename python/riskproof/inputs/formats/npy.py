"""NumPy's files. Nothing is ever unpickled."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from riskproof.errors import InputError
from riskproof.inputs.formats import memory
from riskproof.inputs.formats.streams import File
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import Table
from riskproof.messages.text import shorten


def read(file: File, reading: Reading) -> Table:
    return _table({Path(file.source).stem: _load(file)}, None, None, file.source)


def read_columns(paths: Mapping[str, str], names: Sequence[str] | None, beside: Any) -> Table:
    """Arrays have no ids, so several are the columns of one table, under these names."""
    arrays = {name: _load(File(path, path)) for name, path in paths.items()}
    source, *others = paths.values()
    return _table(arrays, names, beside, memory.SOURCE if others else source)


def _table(arrays: dict[str, Any], names: Sequence[str] | None, beside: Any, source: str) -> Table:
    first, *others = arrays.values()
    is_table = not others and (first.ndim != 1 or first.dtype.names)
    return memory.read(first if is_table else arrays, names, beside, source=source)


def _load(file: File) -> Any:
    try:
        if file.is_copy:  # a map would hold it open
            return np.load(file.path, allow_pickle=False)
        return np.asarray(np.lib.format.open_memmap(file.path, mode="r"))
    except Exception as error:  # a damaged header can fail in many ways
        cause = shorten(str(error), 200)
        raise InputError(
            f"cannot read {file.source} as an array of numbers or text: {cause}"
        ) from None
