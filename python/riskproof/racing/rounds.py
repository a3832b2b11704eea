"""The batches of a race that are out for evaluation, and keeping the results that come back."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.messages.progress import Progress
from riskproof.messages.text import counted, printable, quoted, shorten
from riskproof.racing.batches import Batch, cut
from riskproof.racing.cells import cells_of, numbers_in
from riskproof.racing.entries import Examples
from riskproof.racing.log import Append
from riskproof.racing.results import FAILED, Floats, Integers
from riskproof.racing.schedule import Schedule

_COUNTED_AS = {"error": "the worst result", "unknown": "unknown"}


class Rounds:
    """Hands out a schedule's rounds in batches. Results may come back from several threads."""

    def __init__(
        self,
        schedule: Schedule,
        candidates: Sequence[Any],
        examples: Examples,
        largest_batch: int,
        append: Append,
        report: Progress,
    ) -> None:
        self._schedule = schedule
        self._results = schedule.results
        self._candidates = candidates
        self._examples = examples
        self._largest_batch = largest_batch
        self._append = append
        self._report = report
        self._lock = threading.Lock()
        self._open: dict[Batch, tuple[int, Integers]] = {}
        """The candidate and the places of each batch whose results have not come."""
        self._second_tries: set[Batch] = set()
        self._first_error: Exception | None = None
        self.logged = self._results.count
        """How many results the race began with."""
        self.is_over = False

    def open_batches(self) -> list[Batch]:
        """The batches of this round that still lack results, or else those of the next."""
        with self._lock:
            if not self._open and not self.is_over:
                self._refuse_only_failures()
                self._start_round()
            return list(self._open)

    def keep(self, batch: Batch, given: Any) -> None:
        """Keep a batch's results. Good ones are kept even beside a bad one, which is refused."""
        cells = cells_of(given, batch)
        values = numbers_in(cells)
        good = self._results.course.allows(values)
        if self._results.missing:
            failed = np.isnan(values)
            values = np.where(failed, FAILED, values)
            good |= failed
        with self._lock:
            self._record(batch, values, good)
        if not good.all():
            bad = int(good.argmin())
            raise self._refusal(batch, bad, cells[bad], values[bad])

    def fail(self, batch: Batch, error: Exception) -> None:
        """Raise the error of a call, unless failures have a meaning.

        Then each example gets a second try on its own. Were a whole batch to fail for one example,
        the losses would not be independent.
        """
        if not self._results.missing:
            raise error
        with self._lock:
            self._first_error = self._first_error or error
            if batch in self._second_tries:
                self._record(batch, np.array([FAILED]), np.array([True]))
                return
            candidate, places = self._request_of(batch)
            del self._open[batch]
            for alone in places.reshape(-1, 1):
                self._second_tries.add(self._open_batch(candidate, alone))

    def notes(self) -> Iterator[str]:
        """What the log had, and what failed."""
        results = self._results
        if self.logged:
            yield f"The log already had {self.logged:,} of them."
        if results.missing and results.failures:
            failures = counted(results.failures, "evaluation")
            yield f"{failures} failed, and counted as {_COUNTED_AS[results.missing]}."
        if self._first_error:
            yield f"The first call that failed raised {_described(self._first_error)}."

    def _start_round(self) -> None:
        """Cut the schedule's next requests into batches."""
        goal = self._schedule.goal
        requests = self._schedule.requests()
        lengths = [len(places) for _, places in requests]
        for run, part in cut(lengths, goal.min_batch, self._largest_batch, goal.workers):
            candidate, places = requests[run]
            self._open_batch(candidate, places[part])
        self._second_tries.clear()
        self.is_over = not self._open

    def _open_batch(self, candidate: int, places: Integers) -> Batch:
        """Make a batch, and wait for its results."""
        name = self._results.course.candidates[candidate]
        indexes = self._results.order[places].tolist()
        batch = Batch(name, self._candidates[candidate], indexes, self._examples.batch)
        self._open[batch] = candidate, places
        return batch

    def _request_of(self, batch: Batch) -> tuple[int, Integers]:
        """The request behind a batch, which must still be open."""
        if batch not in self._open:
            raise InputError(
                f"this race is not waiting for {batch}; tell it of each batch once, and ask for "
                "those that are left"
            )
        return self._open[batch]

    def _record(self, batch: Batch, values: Floats, good: NDArray[np.bool_]) -> None:
        """Log and keep the good results. The rest of the batch stays open, as a new one."""
        candidate, places = self._request_of(batch)
        if not good.any():
            return
        self._append(batch.name, self._results.order[places[good]], values[good])
        self._results.add(candidate, places[good], values[good])
        del self._open[batch]
        if not good.all():
            self._open_batch(candidate, places[~good])
        self._report(self._state)

    def _refusal(self, batch: Batch, position: int, cell: Any, value: float) -> InputError:
        """The error for a result that the race cannot use."""
        low, high = self._results.course.range or (0, 1)
        advice = ""
        if np.isnan(value):
            advice = (
                ", as a race cannot go on without a result unless missing='unknown' or "
                "missing='error' says what that means"
            )
        elif np.isfinite(value):
            advice = ", or declare its scale with range=(LO, HI)"
        return InputError(
            f"evaluate gave {quoted(cell)} for {quoted(batch.name)} on "
            f"examples[{batch.indexes[position]}]; it must give a number from {low} to {high}"
            f"{advice}"
        )

    def _refuse_only_failures(self) -> None:
        """Stop a race in which every evaluation has failed.

        If nothing has worked for any candidate, the fault is not the candidates'.
        """
        if self._results.count and self._results.failures == self._results.count:
            cause = f", the first with {_described(self._first_error)}" if self._first_error else ""
            raise InputError(
                f"all {self._results.count:,} evaluations so far have failed{cause}; mend "
                "evaluate, and remove any log, which has no result"
            ) from self._first_error

    def _state(self) -> str:
        """How far the race has come, in words."""
        left, gap = self._schedule.standing()
        state = f"{counted(self._results.count, 'evaluation')}, "
        if self._results.failures:
            state += f"{self._results.failures:,} failed, "
        return f"{state}{counted(left, 'candidate')} left, gap {gap:.4f}"


def _described(error: Exception) -> str:
    """An exception in a few printable words."""
    return printable(shorten(repr(error), 120))
