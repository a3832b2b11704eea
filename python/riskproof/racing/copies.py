"""Finding examples that are copies of each other, and so are not independent."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.racing.fingerprints import Fingerprints, Opaque

LONGEST_ENCODING = 4096
"""Longer examples may share a large part, which fingerprints read only once."""


class Copies:
    """The examples that have been seen so far, by their content."""

    def __init__(self) -> None:
        self._first: dict[object, int] = {}
        self._opaque: list[object] = []
        """Those that go by their identity are held, so that no other can take it."""

    def refuse(self, examples: Iterable[tuple[int, Any]]) -> None:
        """Refuse any of these examples, each with its index, that is a copy of another."""
        fingerprints = Fingerprints()
        for index, example in examples:
            try:
                key: object = fingerprints.of(example)
            except Opaque:
                key = id(example)
                self._opaque.append(example)
            first = self._first.setdefault(key, index)
            if first != index:
                raise InputError(
                    f"examples[{max(first, index)}] is a copy of examples[{min(first, index)}], "
                    "and a copy is no new evidence; keep one of each, and average any repeated "
                    'runs within evaluate. Pass repeats="draws" only if every example was drawn '
                    "independently from the population, so that some are equal by chance"
                )


def possible_copies(examples: Sequence[Any] | NDArray[Any]) -> list[int]:
    """The indexes of the examples that a quick hash does not tell from all the others."""
    try:
        hashes = np.fromiter(map(hash, _encodings(examples)), np.int64, len(examples))
    except (Opaque, TypeError, ValueError, OverflowError, RecursionError, msgspec.EncodeError):
        return list(range(len(examples)))
    ordered = np.sort(hashes)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    return np.flatnonzero(np.isin(hashes, repeated)).tolist()


def _encodings(examples: Sequence[Any] | NDArray[Any]) -> Iterable[bytes]:
    """Bytes that are equal for copies, and seldom for others."""
    if type(examples) is np.ndarray and examples.ndim > 1 and examples.dtype.kind in "biuf":
        return map(np.ndarray.tobytes, examples)
    encode = msgspec.msgpack.Encoder(enc_hook=_simplifier(), order="deterministic").encode
    if len(encode(examples[0])) > LONGEST_ENCODING:
        raise ValueError("the examples are too long to encode")
    return map(encode, examples)


def _simplifier() -> Callable[[Any], object]:
    """What stands for a value that MessagePack has no form for."""
    fingerprints = Fingerprints()

    @cache
    def is_its_attributes(kind: type) -> bool:
        """Whether a class leaves pickling to `object`, and keeps its state in a dictionary."""
        hooks = ("__reduce_ex__", "__reduce__", "__getstate__")
        by_default = all(getattr(kind, hook) is getattr(object, hook) for hook in hooks)
        return by_default and not hasattr(kind, "__slots__")

    def simplified(value: Any) -> object:
        kind: type = type(value)
        if kind is np.ndarray and value.dtype.kind in "biuf":
            return hash(value.tobytes())
        if isinstance(value, np.integer | np.float64 | np.float32 | np.bool_ | np.str_):
            return value.item()
        return vars(value) if is_its_attributes(kind) else fingerprints.of(value)

    return simplified
