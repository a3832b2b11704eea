"""Making several calls at once, in threads or in tasks.

After a failure no call starts, and those in flight are waited for, as their results are paid for.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeAlias

from riskproof.errors import InputError
from riskproof.racing.batches import Batch

Ask: TypeAlias = Callable[[], Sequence[Batch]]
"""Gives the batches of the next round, and none at the end."""


def in_threads(call: Callable[[Batch], None], ask: Ask, workers: int) -> None:
    """Make a call for each batch. One worker is the caller's thread, as some libraries insist."""
    failed = threading.Event()
    if workers == 1:
        while batches := ask():
            for batch in batches:
                with _watched(batch, failed):
                    call(batch)
        return
    # The pool does not wait for a thread that Ctrl-C caught it starting, so no call may begin then.
    may_begin = threading.Event()

    def make(batch: Batch) -> None:
        may_begin.wait()
        if not failed.is_set():
            with _watched(batch, failed):
                call(batch)

    with ThreadPoolExecutor(workers) as pool:
        try:
            while batches := ask():
                may_begin.clear()
                futures = [pool.submit(make, batch) for batch in batches]
                may_begin.set()
                for future in futures:
                    future.result()
        except BaseException:
            failed.set()
            may_begin.set()
            raise


async def in_tasks(call: Callable[[Batch], Awaitable[None]], ask: Ask, workers: int) -> None:
    """Await a call for each batch. If this is cancelled, so are the calls in flight."""
    failed = threading.Event()

    async def work(waiting: Iterator[Batch]) -> None:
        for batch in waiting:
            if not failed.is_set():
                with _watched(batch, failed):
                    await call(batch)

    while batches := ask():
        waiting = iter(batches)
        tasks = [work(waiting) for _ in batches[:workers]]
        for error in await asyncio.gather(*tasks, return_exceptions=True):
            if error is not None:
                raise error


@contextmanager
def _watched(batch: Batch, failed: threading.Event) -> Iterator[None]:
    """Signal any error, and add to it what was being evaluated."""
    try:
        yield
    except BaseException as error:
        failed.set()
        if not isinstance(error, InputError):
            error.add_note(f"In the race, while evaluating {batch}.")
        raise
