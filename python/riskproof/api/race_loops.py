"""The verbs `race` and `arace`, which drive a `Race` with the caller's function."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal, TypeAlias, Unpack, overload

from riskproof.api.docstrings import with_arguments_of
from riskproof.api.races import Candidates, Race, RaceOptions
from riskproof.common.files import StrPath
from riskproof.common.validation import Number
from riskproof.errors import InputError
from riskproof.kinds.benchmark import BenchmarkResult
from riskproof.kinds.selection import Result
from riskproof.racing.batches import Batch

Evaluate: TypeAlias = Callable[[Any, Any], Any]
AsyncEvaluate: TypeAlias = Callable[[Any, Any], Awaitable[Any]]


@overload
def race(
    evaluate: Evaluate,
    candidates: Candidates,
    examples: Any,
    gap: Number = ...,
    *,
    benchmark: Literal[False] = ...,
    verify: bool = ...,
    **options: Unpack[RaceOptions],
) -> Result: ...
@overload
def race(
    evaluate: Evaluate,
    candidates: Candidates,
    examples: Any,
    gap: Number = ...,
    *,
    benchmark: Literal[True],
    verify: bool = ...,
    **options: Unpack[RaceOptions],
) -> BenchmarkResult: ...
@overload
def race(
    evaluate: Evaluate,
    candidates: Candidates,
    examples: Any,
    gap: Number = ...,
    *,
    benchmark: bool,
    verify: bool = ...,
    **options: Unpack[RaceOptions],
) -> Result | BenchmarkResult: ...
@with_arguments_of(Race)
def race(
    evaluate: Evaluate,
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
    verify: bool = False,
) -> Result | BenchmarkResult:
    """Evaluate candidates only until one is certified to be within `gap` of the best.

    If the budget or the examples run out first, `excess_risk` is above `gap`, and the notes say so.
    The arguments that are shared with `Race` mean the same.

    Args:
        evaluate: Takes a candidate and a batch of examples, and gives a number for each example.
        workers: How many calls may run at once, each in a thread.
        verify: Also have Lean's kernel check the result.

    Returns:
        A `Result`, or with `benchmark` a `BenchmarkResult`.

    Raises:
        InputError: An argument, a result or the log is malformed, or the log is another race's.

    >>> def evaluate(divisor, numbers):
    ...     return [number % divisor > 0 for number in numbers]
    >>> result = race(evaluate, [2, 3, 20], range(10_000), gap=0.01, scores=True)
    >>> result.selected, result.excess_risk <= 0.01, result.evaluations < 500
    ('20', True, True)
    """
    from riskproof.racing.calls import in_threads

    if inspect.iscoroutinefunction(evaluate):
        raise InputError("evaluate is an async function, so await riskproof.arace(...) instead")
    contest = _new_race(locals())

    def call(batch: Batch) -> None:
        loaded = batch.examples  # an error in loading is no failure of the candidate's
        try:
            results = evaluate(batch.candidate, loaded)
        except Exception as error:
            results = error
        contest.tell(batch, results)

    with contest:
        in_threads(call, contest.ask, workers)
    return contest.result(verify=verify)


@overload
async def arace(
    evaluate: AsyncEvaluate,
    candidates: Candidates,
    examples: Any,
    gap: Number = ...,
    *,
    benchmark: Literal[False] = ...,
    verify: bool = ...,
    **options: Unpack[RaceOptions],
) -> Result: ...
@overload
async def arace(
    evaluate: AsyncEvaluate,
    candidates: Candidates,
    examples: Any,
    gap: Number = ...,
    *,
    benchmark: Literal[True],
    verify: bool = ...,
    **options: Unpack[RaceOptions],
) -> BenchmarkResult: ...
@overload
async def arace(
    evaluate: AsyncEvaluate,
    candidates: Candidates,
    examples: Any,
    gap: Number = ...,
    *,
    benchmark: bool,
    verify: bool = ...,
    **options: Unpack[RaceOptions],
) -> Result | BenchmarkResult: ...
@with_arguments_of(race)
async def arace(
    evaluate: AsyncEvaluate,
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
    verify: bool = False,
) -> Result | BenchmarkResult:
    """Run a `race` whose `evaluate` is an `async` function, on asyncio.

    Args:
        evaluate: Takes a candidate and a batch of examples, and is awaited for a number for each
            example.
        workers: How many calls may be awaited at once.

    Returns:
        A `Result`, or with `benchmark` a `BenchmarkResult`.

    Raises:
        InputError: An argument, a result or the log is malformed, or the log is another race's.

    >>> import asyncio
    >>> async def evaluate(divisor, numbers):
    ...     return [number % divisor > 0 for number in numbers]
    >>> asyncio.run(arace(evaluate, [2, 3, 20], range(10_000), scores=True, workers=8)).selected
    '20'
    """
    import asyncio

    from riskproof.racing.calls import in_tasks

    contest = _new_race(locals())

    async def call(batch: Batch) -> None:
        loaded = batch.examples  # an error in loading is no failure of the candidate's
        try:
            given = evaluate(batch.candidate, loaded)
            results = await given if inspect.isawaitable(given) else given
        except Exception as error:
            results = error
        contest.tell(batch, results)

    with contest:
        await in_tasks(call, contest.ask, workers)
    return await asyncio.to_thread(contest.result, verify=verify)


def _new_race(arguments: Mapping[str, Any]) -> Race[Result | BenchmarkResult]:
    """The race that a call asks for. `arguments` are the `locals()` of `race` or `arace`."""
    if not callable(arguments["evaluate"]):
        raise InputError("evaluate must be a function of a candidate and a batch of examples")
    return Race(**{name: arguments[name] for name in inspect.signature(Race).parameters})
