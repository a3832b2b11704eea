"""Batches, which are what one call evaluates, and how a round is cut into them."""

import heapq
import math
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from riskproof.messages.text import counted, quoted

SLACK = 1.1
"""Batches are made smaller only while a round would take this many times its least time."""


class Batch:
    """A request to evaluate one candidate on some examples, as `Race.ask` gives it.

    Attributes:
        name: The candidate's name.
        candidate: The candidate itself.
        indexes: Where the examples are among those that the race was given.
    """

    def __init__(
        self, name: str, candidate: Any, indexes: list[int], load: Callable[[list[int]], Any]
    ) -> None:
        self.name = name
        self.candidate = candidate
        self.indexes = indexes
        self._load = load
        self._examples: Any = None

    @property
    def examples(self) -> Any:
        """The examples, loaded when first read: an array, a frame, or else a list."""
        if self._examples is None:
            self._examples = self._load(self.indexes)
        return self._examples

    def __len__(self) -> int:
        return len(self.indexes)

    def __repr__(self) -> str:
        others = f" and {counted(len(self) - 1, 'other')}" if len(self) > 1 else ""
        return f"{quoted(self.name)} on examples[{self.indexes[0]}]{others}"


def cut(lengths: Sequence[int], least: int, most: int, workers: int) -> list[tuple[int, slice]]:
    """Cut runs of these lengths into the largest batches that keep the workers evenly busy.

    A batch is the position of a run and a part of it. The longest come first.
    """
    least_time = max(math.ceil(sum(lengths) / workers), least)
    units = min(most, least_time) // least
    while True:
        batches = [
            (run, part)
            for run, length in enumerate(lengths)
            for part in _parts(length, units, least, most)
        ]
        batches.sort(key=lambda batch: batch[1].start - batch[1].stop)
        sizes = [part.stop - part.start for _, part in batches]
        if units == 1 or _time(sizes, workers) <= SLACK * least_time:
            return batches
        units = 3 * units // 4


def _parts(length: int, units: int, least: int, most: int) -> list[slice]:
    """Nearly equal parts of a run, each of at most so many `units` of `least` examples.

    What is left over joins the last part, if `most` allows.
    """
    whole_units, left_over = divmod(length, least)
    count = math.ceil(whole_units / units)
    sizes = [(whole_units + part) // count * least for part in reversed(range(count))]
    if sizes and sizes[-1] + left_over <= most:
        sizes[-1] += left_over
    elif left_over:
        sizes.append(left_over)
    return [slice(start, stop) for start, stop in pairwise([0, *accumulate(sizes)])]


def _time(sizes: Sequence[int], workers: int) -> int:
    """When the last batch ends, if each example takes 1, and each free worker takes the next."""
    ends = [0] * min(workers, len(sizes))
    for size in sizes:
        heapq.heapreplace(ends, ends[0] + size)
    return max(ends, default=0)
