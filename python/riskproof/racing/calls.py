"""Calling the user's function, and keeping every result that it gives."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from riskproof.errors import InputError
from riskproof.racing.entries import Examples
from riskproof.racing.log import Append
from riskproof.racing.results import Floats, Integers, Results
from riskproof.text import counted, quoted

Evaluate: TypeAlias = Callable[[Any, Any], Any]
Request: TypeAlias = tuple[int, Integers]
"""A candidate's position, and some places in the shuffled order."""


@dataclass
class Calls:
    evaluate: Evaluate
    candidates: Sequence[Any]
    examples: Examples
    results: Results
    append: Append
    batch: int
    workers: int
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _failed: bool = False

    def make(self, requests: Sequence[Request], after_each: Callable[[], None]) -> None:
        """After a failure no call starts, and those in flight are waited for."""
        batches = list(self._batches(requests))
        if self.workers == 1:  # in the caller's thread, which some libraries insist on
            for request in batches:
                self._call(*request)
                after_each()
            return
        with ThreadPoolExecutor(self.workers) as pool:
            try:
                for future in as_completed([pool.submit(self._call, *each) for each in batches]):
                    future.result()
                    after_each()
            except BaseException:
                self._failed = True
                raise

    def _batches(self, requests: Sequence[Request]) -> Iterator[Request]:
        """Small enough to give each worker one."""
        size = min(self.batch, max(sum(len(places) for _, places in requests) // self.workers, 1))
        for candidate, places in requests:
            for start in range(0, len(places), size):
                yield candidate, places[start : start + size]

    def _call(self, candidate: int, places: Integers) -> None:
        if self._failed:
            return
        name, indexes = self.results.course.candidates[candidate], self.results.order[places]
        try:
            given = self.evaluate(self.candidates[candidate], self.examples.batch(indexes))
            self._keep(candidate, places, indexes, given)
        except BaseException as error:
            self._failed = True
            if not isinstance(error, InputError):
                error.add_note(f"In the race, while evaluating {_described(name, indexes)}.")
            raise

    def _keep(self, candidate: int, places: Integers, indexes: Integers, given: Any) -> None:
        """Good results are kept even beside a bad one."""
        course = self.results.course
        name = course.candidates[candidate]
        cells = _cells(given, name, indexes)
        good = course.allows(values := _numbers(cells))
        if kept := np.count_nonzero(good):
            with self._lock:
                self.append(name, indexes[good], values[good])
                self.results.add(candidate, places[good], values[good])
        if kept < len(good):
            bad, (low, high) = int(good.argmin()), course.range or (0, 1)
            advice = ", or declare its scale with range=(LO, HI)"
            if np.isnan(values[bad]):
                advice = ", as a race cannot go on without a result"
            raise InputError(
                f"evaluate gave {quoted(cells[bad])} for {quoted(name)} on "
                f"examples[{indexes[bad]}]; it must give a number from {low} to {high}{advice}"
            )


def _cells(given: Any, name: str, indexes: Integers) -> Any:
    """What `evaluate` gave, as a list or an array with a cell for each example."""
    if not isinstance(given, Iterable) or isinstance(given, (str, bytes, Mapping, Set)):
        got = f"a value of type {type(given).__name__}"
    elif getattr(given, "ndim", 1) != 1:
        got = f"an array of shape {tuple(getattr(given, 'shape', ()))}"
    else:
        cells = given if isinstance(given, np.ndarray) else list(given)
        if len(cells) == len(indexes):
            return cells
        got = counted(len(cells), "result")
    raise InputError(
        f"evaluate gave {got} for {_described(name, indexes)}; it must give one number for each "
        "example of the batch, in order"
    )


def _numbers(cells: Any) -> Floats:
    """The cells as floats, with NaN for a missing one. A narrow float is read as it prints."""
    if isinstance(cells, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(cells), np.nan, _numbers(cells.data))
    kinds = set(map(type, cells)) if isinstance(cells, list) or cells.dtype == object else set()
    if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):  # NumPy would uncover them
        cells = [None if np.ma.is_masked(cell) else cell for cell in cells]
    with suppress(ValueError, TypeError):
        array = np.asarray(cells)
        if array.ndim == 1 and array.dtype.kind in "biuf":
            narrow = array.dtype.kind == "f" and array.itemsize < 8
            return (array.astype(str) if narrow else array).astype(np.float64)
    values = np.full(len(cells), np.nan)
    for place, cell in enumerate(cells):
        with suppress(ValueError, TypeError, OverflowError):
            values[place] = np.nan if isinstance(cell, str | bytes) else float(cell)
    return values


def _described(name: str, indexes: Integers) -> str:
    others = f" and {counted(len(indexes) - 1, 'other')}" if len(indexes) > 1 else ""
    return f"{quoted(name)} on examples[{indexes[0]}]{others}"
