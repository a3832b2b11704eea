"""`Race`, which evaluates candidates only until one is certified to be near the best."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import (
    Any,
    Generic,
    Literal,
    Self,
    TypeAlias,
    TypedDict,
    TypeVar,
    Unpack,
    cast,
    overload,
)

from msgspec import structs

from riskproof.api.proving import check_in_kernel
from riskproof.common import validation
from riskproof.common.files import StrPath
from riskproof.common.settings import Settings
from riskproof.common.validation import Number
from riskproof.errors import InputError
from riskproof.kinds.benchmark import BenchmarkResult
from riskproof.kinds.selection import Result
from riskproof.messages.progress import progress
from riskproof.racing.batches import Batch

Candidates: TypeAlias = Mapping[Any, Any] | Iterable[Any]

_ResultT_co = TypeVar("_ResultT_co", bound=Result | BenchmarkResult, covariant=True)


class RaceOptions(TypedDict, total=False):
    """The keywords of a race that have no bearing on the type of its result."""

    scores: bool
    losses: bool
    range: tuple[Number, Number] | None
    repeats: Literal["draws"] | None
    missing: Literal["unknown", "error"] | None
    seed: int
    budget: int | None
    log: StrPath | None
    batch: int
    min_batch: int
    workers: int
    delta: Number


class Race(Generic[_ResultT_co]):
    """A race that you drive: `ask` says what to evaluate, and `tell` takes the results.

    It asks only until one candidate is certified to be within `gap` of the best. Its log is locked
    until it ends or is closed, as it is at the end of a `with` block.

    Args:
        candidates: A list of them, or a mapping from names to them.
        examples: A list, an array or a frame, in any order.
        gap: How far the winner's risk may be above the best, on a scale from 0 to 1.
        benchmark: Find the best on these very examples, of which nothing is then assumed.
            Otherwise they must be independent draws from a population, and the claim is about that.
        scores: The results are scores, and higher is better.
        losses: The results are losses, and lower is better.
        range: The least and greatest results that there can be, if not 0 and 1.
        repeats: "draws" says that equal examples are independent draws that happen to be equal.
            Otherwise they are refused as copies, except in a benchmark.
        missing: What a failed evaluation counts as: "unknown", so that the claims hold whatever
            it would have given, or "error", the worst result. By default it stops the race.
        seed: Fixes the order of the examples. Choose it before you see any result.
        budget: The most evaluations to spend, with those in the log.
        log: A file to which results are added as they arrive. The same call resumes from it, and
            `verify` takes it as `data`. It is refused if the examples or the candidates have
            changed, or hold something that cannot be read, such as a connection.
        batch: The most examples in a batch.
        min_batch: The fewest examples in a batch, unless no more are left to ask for.
        workers: How many batches are evaluated at once. A round has enough for them all.
        delta: The chance that the claims may be false.

    Raises:
        InputError: An argument or the log is malformed, or the log is another race's.

    >>> with Race([2, 3, 20], range(10_000), gap=0.01, scores=True) as race:
    ...     while batches := race.ask():
    ...         for batch in batches:
    ...             race.tell(batch, [number % batch.candidate > 0 for number in batch.examples])
    >>> race.result().selected
    '20'
    """

    @overload
    def __init__(
        self: Race[Result],
        candidates: Candidates,
        examples: Any,
        gap: Number = ...,
        *,
        benchmark: Literal[False] = ...,
        **options: Unpack[RaceOptions],
    ) -> None: ...
    @overload
    def __init__(
        self: Race[BenchmarkResult],
        candidates: Candidates,
        examples: Any,
        gap: Number = ...,
        *,
        benchmark: Literal[True],
        **options: Unpack[RaceOptions],
    ) -> None: ...
    @overload
    def __init__(
        self: Race[Result | BenchmarkResult],
        candidates: Candidates,
        examples: Any,
        gap: Number = ...,
        *,
        benchmark: bool,
        **options: Unpack[RaceOptions],
    ) -> None: ...
    def __init__(
        self,
        candidates: Candidates,
        examples: Any,
        gap: Number = "0.01",
        *,
        benchmark: bool = False,
        scores: bool = False,
        losses: bool = False,
        range: tuple[Number, Number] | None = None,
        repeats: Literal["draws"] | None = None,
        missing: Literal["unknown", "error"] | None = None,
        seed: int = 0,
        budget: int | None = None,
        log: StrPath | None = None,
        batch: int = 100,
        min_batch: int = 1,
        workers: int = 1,
        delta: Number = "0.05",
    ) -> None:
        from riskproof.racing import entries, format_1
        from riskproof.racing.benchmark import BenchmarkSchedule
        from riskproof.racing.log import opened
        from riskproof.racing.population import PopulationSchedule
        from riskproof.racing.rounds import Rounds
        from riskproof.racing.schedule import Goal

        _check_choices(scores, losses, repeats, missing)
        named = entries.named(candidates)
        pool = entries.Examples(examples)
        if budget is not None:
            budget = validation.whole("budget", budget, len(named), sys.maxsize)
        batch = validation.whole("batch", batch, 1, validation.MAX_EXAMPLES)
        goal = Goal(
            settings=Settings.read("auto", delta, "0", None),
            gap=validation.proportion("gap", gap),
            budget=budget,
            min_batch=validation.whole("min_batch, which is at most batch,", min_batch, 1, batch),
            workers=validation.whole("workers", workers, 1, validation.MAX_WORKERS),
        )
        if goal.gap == 1:
            raise InputError("gap must be below 1, as every risk is from 0 to 1; one point is 0.01")
        if repeats is None and not benchmark:
            pool.refuse_copies()
        course = entries.course_of(
            named,
            pool,
            log,
            seed=seed,
            cells="scores" if scores else "losses",
            range=range,
            benchmark=bool(benchmark),
        )
        self._notes = []
        if repeats == "draws" and not benchmark:
            self._notes.append("Equal examples were taken as independent draws.")
        if course.riskproof_race == 1:
            self._notes.append(format_1.NOTE)
        self._has_warned = False
        self._is_closed = False
        with ExitStack() as resources:
            results, append = resources.enter_context(opened(log, course, missing))
            report = resources.enter_context(progress("Racing"))
            self._schedule: BenchmarkSchedule | PopulationSchedule = (
                BenchmarkSchedule(results, goal) if benchmark else PopulationSchedule(results, goal)
            )
            self._rounds = Rounds(self._schedule, list(named.values()), pool, batch, append, report)
            self._resources = resources.pop_all()

    def ask(self) -> list[Batch]:
        """The batches to evaluate now, in any order or all at once. There are none at the end.

        Each has a `candidate`, its `name`, some `examples` and their `indexes`. A batch is asked
        for again until it has been told, and the next round begins when all have been.
        """
        if self._rounds.is_over:
            return []
        self._refuse_if_closed()
        batches = self._rounds.open_batches()
        if not batches:
            self.close()
        elif not self._has_warned:
            warning = self._schedule.warning()
            if warning:
                self._has_warned = True
                warnings.warn(warning, stacklevel=2)
        return batches

    def tell(self, batch: Batch, results: Iterable[Any] | Exception) -> None:
        """Give a number for each example of a batch, or the exception that its evaluation raised.

        Any thread may call this. With `missing`, the examples of a batch that raised are asked for
        once more, each on its own. Without it, the exception is raised here.

        Args:
            batch: One of the batches that `ask` gave.
            results: A number for each of its examples, in their order, or the exception.

        Raises:
            InputError: A result is out of range, or missing without `missing`. The others are
                kept, and that one is asked for again.
        """
        self._refuse_if_closed()
        if not isinstance(batch, Batch):
            raise InputError("tell takes one of the batches that ask gave, and then its results")
        if isinstance(results, Exception):
            self._rounds.fail(batch, results)
        else:
            self._rounds.keep(batch, results)

    def result(self, *, verify: bool = False) -> _ResultT_co:
        """What the results so far certify: a `Result`, or with `benchmark` a `BenchmarkResult`.

        Unless the race has reached its gap, `excess_risk` is above `gap`, and the report says so.

        Args:
            verify: Also have Lean's kernel check the result.
        """
        result = self._schedule.result()
        result = structs.replace(
            result,
            notes=(*result.notes, *self._rounds.notes(), *self._notes),
            replayed=self._schedule.results.count == self._rounds.logged,
        )
        if verify:
            result = check_in_kernel(result)
        return cast(_ResultT_co, result)  # `benchmark` chose both the schedule and this type

    def close(self) -> None:
        """Release the log. `result` still works, and a new race may resume from the log."""
        self._is_closed = True
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise InputError("this race is closed; to go on, make a new one with the same log")


def _check_choices(scores: bool, losses: bool, repeats: object, missing: object) -> None:
    """Refuse a race's options if they do not say which way is better, or have unknown values."""
    if bool(scores) == bool(losses):
        raise InputError("give either scores=True if higher is better, or losses=True if lower is")
    if repeats not in (None, "draws"):
        raise InputError('repeats must be "draws" or None; average repeated runs within evaluate')
    if missing not in (None, "unknown", "error"):
        raise InputError('missing must be "unknown", "error" or None')
