"""The fingerprint in a log of format 1. It covers no candidate, and no plain object's content."""

import hashlib
from collections.abc import Iterable, Mapping, Set
from dataclasses import asdict, is_dataclass
from typing import Any

import numpy as np

NOTE = (
    "The log has format 1, which cannot tell whether a candidate has changed, or an example that "
    "is a plain object."
)


def fingerprint(examples: Iterable[Any]) -> str:
    """The hash of some examples, in their order."""
    digest = hashlib.blake2b(digest_size=16)
    for example in examples:
        digest.update(ascii(_content(example)).encode() + b"\n")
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
    text = str(value)
    return type(value).__name__ if " at 0x" in text else text
