"""Telling the user how far long work has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from riskproof.text import printable

QUIET_SECONDS = 2.0
LOG_SECONDS = 5.0


@contextmanager
def progress(activity: str) -> Iterator[Callable[[float], None]]:
    """A terminal gets one line that is redrawn and then erased; a log gets a line now and then."""
    terminal = sys.stderr is not None and sys.stderr.isatty()
    due = time.monotonic() + QUIET_SECONDS
    line = ""

    def report(fraction: float) -> None:
        nonlocal due, line
        if time.monotonic() >= due:
            due = time.monotonic() + (0.1 if terminal else LOG_SECONDS)
            line = f"{printable(activity)}: {fraction:.0%}"
            print(line, end="\r" if terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if terminal and line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
