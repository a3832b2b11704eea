"""Fingerprints of Python values: the same in every process for the same content."""

import copyreg
import dis
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
COSTLY = 100
"""A value with more parts than this is read once, however many others refer to it."""


class Opaque(Exception):
    """A value holds something whose content cannot be read, such as a lock or a connection."""


def digest(parts: Iterable[str]) -> str:
    """A hash of some fingerprints, in their order."""
    return hashlib.blake2b(",".join(parts).encode(), digest_size=16).hexdigest()


class Fingerprints:
    """Takes the fingerprints of values that may share parts, and that do not change meanwhile."""

    def __init__(self) -> None:
        self._parts_read = 0
        self._depths: dict[int, int] = {}
        """By id, the values that are being read. One that is met again is a cycle."""
        self._known: dict[int, tuple[object, str]] = {}
        """By id. It holds each value, so that no other can take its id."""

    def of(self, value: Any) -> str:
        """The fingerprint of a value. It raises `Opaque` if any part cannot be read."""
        self._parts_read += 1
        if type(value) in ATOMS:
            return ascii(value)
        if isinstance(value, np.generic) and type(value.item()) in ATOMS:
            return ascii(value.item())
        key = id(value)
        if key in self._known:
            return self._known[key][1]
        if key in self._depths:
            return f"up {len(self._depths) - self._depths[key]}"
        self._depths[key] = len(self._depths)
        before = self._parts_read
        try:
            found = digest(self._parts(value))
        except Opaque:
            raise
        except Exception as error:  # an object's own methods may raise anything
            raise Opaque(type(value).__name__) from error
        finally:
            del self._depths[key]
        if self._parts_read - before > COSTLY or isinstance(value, type):
            self._known[key] = value, found
        return found

    def _parts(self, value: Any) -> list[str]:
        """A word for the sort of a value, and the fingerprints of what it is made of."""
        kind = type(value)
        if kind is list or kind is tuple:
            return ["list", *map(self.of, value)]
        if kind is dict or kind is MappingProxyType:
            return ["dict", *sorted([f"{self.of(k)}:{self.of(v)}" for k, v in value.items()])]
        if isinstance(value, set | frozenset):
            return ["set", *sorted(map(self.of, value))]
        if hasattr(kind, "__array__"):
            return ["array", *self._array(value)]
        return ["object", *map(self.of, _state(value))]

    def _array(self, value: Any) -> Iterable[str]:
        """The fingerprints of what an array or a tensor is made of."""
        if hasattr(value, "detach"):  # a tensor of PyTorch
            value = value.detach().cpu()
        array = np.asanyarray(value)
        if array.dtype.names:  # the padding between fields is arbitrary
            return [self.of({name: array[name] for name in array.dtype.names})]
        if array.dtype.kind not in "biufcmM" or np.ma.is_masked(array):
            return [self.of(array.tolist())]
        self._parts_read += array.size // COSTLY
        cells = hashlib.blake2b(array.tobytes(), digest_size=16).hexdigest()
        return array.dtype.str, str(array.shape), cells


def _state(value: Any) -> tuple[object, ...]:
    """The values that an object is made of."""
    if isinstance(value, type):
        return value.__qualname__, _class_constants(value)
    if isinstance(value, ModuleType):
        return (value.__name__,)
    if isinstance(value, os.PathLike):
        return (os.fspath(value),)
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, FunctionType):
        closure = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = value.__defaults__, value.__kwdefaults__
        return value.__code__, defaults, closure, _global_constants(value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if hasattr(type(value), "get_tree_stats"):  # scikit-learn's search trees count their queries
        return tuple(value.get_arrays())
    if type(value) is object:
        raise Opaque("object")
    return _pickled_state(value)


def _pickled_state(value: Any) -> tuple[object, ...]:
    """What `pickle` would save. Its bytes will not do, as they vary with the order of sets."""
    kind = type(value)
    reducer = copyreg.dispatch_table.get(kind)
    reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):  # a global, such as a function under `functools.cache`
        return reduced, getattr(value, "__wrapped__", None)
    _, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
    if isinstance(state, dict):
        state = {name: part for name, part in state.items() if not _is_cached(kind, name)}
        state = state or None
    return kind, arguments, state, list(items or ()), dict(pairs or ())


def _is_cached(kind: type, name: object) -> bool:
    """Whether an attribute of a class is a cached property."""
    return isinstance(getattr(kind, str(name), None), cached_property)


def _class_constants(kind: type) -> dict[str, object]:
    """The public plain data of a class and its bases."""
    members = {name: part for base in reversed(kind.__mro__) for name, part in vars(base).items()}
    return {name: part for name, part in members.items() if name[0] != "_" and _is_plain(part)}


def _global_constants(function: FunctionType) -> dict[str, object]:
    """The plain data, and the functions of its own module, that a function reads as globals."""
    read = set()
    written = set()
    for instruction in _instructions(function.__code__):
        if instruction.opname == "LOAD_GLOBAL":
            read.add(instruction.argval)
        elif instruction.opname == "STORE_GLOBAL":
            written.add(instruction.argval)
    found: dict[str, object] = {}
    for name in sorted((read - written) & function.__globals__.keys()):
        value = function.__globals__[name]
        if isinstance(value, FunctionType):
            is_constant = value.__globals__ is function.__globals__
        elif name.startswith("_"):  # a private container is usually a cache
            is_constant = type(value) in ATOMS
        else:
            is_constant = _is_plain(value)
        if is_constant:
            found[name] = value
    return found


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """The instructions of some code, and of the functions and comprehensions within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_plain(value: Any) -> bool:
    """Whether it is text, a number, or a built-in container of such."""
    with suppress(RecursionError):
        if type(value) is dict:
            return _is_plain(list(value.items()))
        if type(value) in (list, tuple, set, frozenset):
            return all(map(_is_plain, value))
    return type(value) in ATOMS
