"""Telling the user how far long work has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

from riskproof.messages.text import printable

QUIET_SECONDS = 2.0
REDRAW_SECONDS = 0.1
LOG_SECONDS = 5.0

Progress: TypeAlias = Callable[[float | Callable[[], str]], None]
"""Takes the fraction that is done, or what to call for a description if one is due."""


def say(message: str, end: str = "\n") -> None:
    """Print to standard error. If that is closed or full, the work and its status go on."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(message, end=end, file=sys.stderr, flush=True)


@contextmanager
def progress(activity: str, *, at_once: bool = False) -> Iterator[Progress]:
    """A way to report how far some work has come, which shows only if that is slow.

    A terminal gets one line that is redrawn and then erased; a log gets a line now and then.
    """
    terminal = _on_terminal()
    due = time.monotonic() + (0 if at_once else QUIET_SECONDS)
    line = ""

    def report(state: float | Callable[[], str]) -> None:
        nonlocal due, line
        if time.monotonic() >= due:
            due = time.monotonic() + (REDRAW_SECONDS if terminal else LOG_SECONDS)
            text = state() if callable(state) else f"{state:.0%}"
            covered = len(line) if terminal else 0
            line = f"{printable(activity)}: {text}".ljust(covered)
            say(line, end="\r" if terminal else "\n")

    try:
        yield report
    finally:
        if terminal and line:
            say(" " * len(line), end="\r")


@contextmanager
def step(activity: str) -> Iterator[Callable[[float], None]]:
    """Progress of work that is known to be long. It shows at once, and a log gets one line."""
    if _on_terminal():
        with progress(activity, at_once=True) as report:
            report(0)
            yield report
    else:
        say(f"{activity}.")
        yield lambda fraction: None


def _on_terminal() -> bool:
    """Whether standard error is a terminal."""
    return sys.stderr is not None and sys.stderr.isatty()
