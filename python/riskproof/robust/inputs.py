"""Reading numbers and labels from a caller's arrays, without changing any of them."""

from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError

Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def reals(name: str, values: Any) -> Floats:
    """The values as float32 or float64. They are refused if that would round any of them."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO":
            raise TypeError
        array = given if given.dtype == np.float32 else given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a dense, rectangular array of real numbers") from None
    if np.ma.is_masked(values) or np.isnan(array).any():
        raise InputError(f"{name} has NaN or a missing value; fill it in")
    if given.dtype.kind in "iu":
        large = np.abs(array) >= 2**53
        rounded = given[large].tolist() != array[large].tolist()
    else:
        rounded = array is not given and bool((array != given).any())
    if rounded:
        raise InputError(f"{name} has a value that float64 cannot hold exactly; convert it first")
    return array


def finite(name: str, values: Any) -> Floats:
    """An array of real numbers, of which none may be infinite."""
    array = reals(name, values)
    if np.isinf(array).any():
        raise InputError(f"{name} has an infinite value")
    return array


def labels(name: str, values: Any, count: int) -> list[Hashable]:
    """`count` labels as Python values, so that 1, 1.0 and True are one label."""
    array = values if isinstance(values, np.ndarray) else np.asarray(values, dtype=object)
    if array.shape not in ((count,), (count, 1)):
        raise InputError(
            f"{name} must be a flat array of {count:,} labels, not one of shape {array.shape}"
        )
    found = [v.item() if isinstance(v, np.generic) else v for v in array.ravel().tolist()]
    if not all(isinstance(v, str | bytes | int | float) and v == v for v in found):
        raise InputError(f"{name} must be numbers or text, with none missing")
    return found
