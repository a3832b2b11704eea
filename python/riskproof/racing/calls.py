"""Making several calls at once, in threads or in tasks.

After a failure no call starts, and those in flight are waited for, as their results are paid for.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from riskproof.errors import InputError
from riskproof.racing.batches import Batch


def in_threads(call: Callable[[Batch], None], batches: Sequence[Batch], workers: int) -> None:
    """Make a call for each batch. One worker is the caller's thread, as some libraries insist."""
    failed = threading.Event()

    def make(batch: Batch) -> None:
        if not failed.is_set():
            with _watched(batch, failed):
                call(batch)

    if workers == 1:
        for batch in batches:
            make(batch)
        return
    # The pool does not wait for a thread that Ctrl-C caught it starting, so all start together.
    start = threading.Event()
    with ThreadPoolExecutor(workers, initializer=start.wait) as pool:
        try:
            futures = [pool.submit(make, batch) for batch in batches]
            start.set()
            for future in futures:
                future.result()
        except BaseException:
            failed.set()
            start.set()
            raise


async def in_tasks(
    call: Callable[[Batch], Awaitable[None]], batches: Sequence[Batch], workers: int
) -> None:
    """Await a call for each batch. If this is cancelled, so are the calls in flight."""
    failed = threading.Event()
    waiting = iter(batches)

    async def work() -> None:
        for batch in waiting:
            if not failed.is_set():
                with _watched(batch, failed):
                    await call(batch)

    tasks = [work() for _ in batches[:workers]]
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
