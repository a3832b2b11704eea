"""The candidates and examples that a caller enters, in whatever form they come."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import asdict, is_dataclass
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from riskproof import limits
from riskproof.errors import InputError
from riskproof.text import quoted


def named(candidates: Any) -> dict[str, Any]:
    """A mapping's keys name its values. Anything else goes by its `__name__`, or as it prints."""
    if isinstance(candidates, str | bytes) or not isinstance(candidates, Iterable):
        raise InputError("the candidates must be a list, or a mapping from names to them")
    if isinstance(candidates, Mapping):
        pairs = [(str(name), candidate) for name, candidate in candidates.items()]
    else:
        pairs = [(str(getattr(c, "__name__", c)), c) for c in candidates]
    if isinstance(candidates, Set):  # whose order changes from run to run
        pairs.sort(key=lambda pair: pair[0])
    limits.whole("the number of candidates in a race", len(pairs), 2, limits.MAX_CANDIDATES)
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1 or " at 0x" in name:
            fault = "names two candidates" if times > 1 else "is no lasting name"
            raise InputError(f"{quoted(name)} {fault}; pass a mapping from names to candidates")
    return dict(pairs)


class Examples:
    """A batch of an array or a frame is one too. A batch of anything else is a list."""

    def __init__(self, examples: Any) -> None:
        indexed = hasattr(examples, "__len__") and hasattr(examples, "__getitem__")
        unfit = isinstance(examples, str | bytes | os.PathLike | Mapping | Set)
        if unfit or not (indexed or isinstance(examples, Iterable)):
            raise InputError("the examples must be a list, an array or a frame, with one a row")
        items = examples if indexed else list(examples)
        self._items = nw.from_native(items, eager_only=True, allow_series=True, pass_through=True)
        self.count = limits.examples(len(self._items))

    def batch(self, indexes: NDArray[np.int64]) -> Any:
        if isinstance(self._items, np.ndarray):
            return self._items[indexes]
        if isinstance(self._items, nw.DataFrame | nw.Series):
            return self._items[indexes.tolist()].to_native()
        return [self._items[index] for index in indexes.tolist()]

    def fingerprint(self) -> str:
        """The same in any process for the same examples in the same order."""
        items, digest = self._items, hashlib.blake2b(digest_size=16)
        if isinstance(items, nw.DataFrame):
            items = items.rows()
        for index in range(self.count):
            digest.update(ascii(_content(items[index])).encode() + b"\n")
        return digest.hexdigest()


def _content(value: Any) -> object:
    """What prints alike in every process. An object of an unknown kind goes by its type alone."""
    if value is None or isinstance(value, str | bytes | int | float):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, list | tuple):
        return list(map(_content, value))
    if isinstance(value, Mapping | Set):
        parts = value.items() if isinstance(value, Mapping) else value
        return sorted(ascii(_content(part)) for part in parts)
    if is_dataclass(value) and not isinstance(value, type):
        return _content(asdict(value))
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return _content(array.tolist()) if array.dtype == object else array.tobytes()
    return type(value).__name__ if " at 0x" in (text := str(value)) else text
