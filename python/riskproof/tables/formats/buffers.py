"""Between Arrow and NumPy. Arrow's own conversions import pandas, which takes longer than reading a
small file."""

from typing import Any

import numpy as np
import pyarrow
from numpy.typing import NDArray


def to_numpy(array: Any) -> NDArray[Any]:
    """An array of numbers or booleans. Where it is null, the result is arbitrary."""
    kind, types = array.type, pyarrow.types
    if types.is_boolean(kind):
        return _bits(array, 1)
    letter = "f" if types.is_floating(kind) else "i" if types.is_signed_integer(kind) else "u"
    dtype = f"{letter}{kind.byte_width}"
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]


def filled(array: Any, null: Any) -> NDArray[Any]:
    """An array of numbers, with some value for null."""
    numbers = to_numpy(array)
    return np.where(_bits(array, 0), numbers, null) if array.null_count else numbers


def indices(positions: NDArray[np.intp]) -> Any:
    content = pyarrow.py_buffer(np.ascontiguousarray(positions, np.int64))
    return pyarrow.Array.from_buffers(pyarrow.int64(), len(positions), [None, content])


def _bits(array: Any, buffer: int) -> NDArray[np.bool_]:
    bits = np.unpackbits(np.frombuffer(array.buffers()[buffer], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)
