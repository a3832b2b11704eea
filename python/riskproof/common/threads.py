"""Working on several blocks at once. NumPy and Arrow release the interpreter while they compute."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import numpy as np

WORKERS = min(4, os.cpu_count() or 1)
_WORKER_NAME = "riskproof-worker"

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, holding only a few items at a time. A worker starts no workers of its own."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2 or threading.current_thread().name.startswith(_WORKER_NAME):
        yield from map(work, chain(first, items))
        return
    # Once glibc has freed a block this large, it reuses smaller ones instead of mapping fresh
    # pages for each temporary array, which would take as long as the work itself.
    np.empty(30 * 2**20, np.uint8)
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(WORKERS, _WORKER_NAME) as pool:
        for item in chain(first, items):
            pending.append(pool.submit(work, item))
            if len(pending) > WORKERS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
