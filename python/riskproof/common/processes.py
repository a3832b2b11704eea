"""Working ahead in other processes, for work that holds the interpreter, as decoding JSON does.

A helper is a new interpreter that imports only riskproof. Nothing is forked and the caller's script
is not run again, so this is safe in a notebook, on every system, and with no main guard. Helpers
only save time: what they fail at is left for the caller, who then sees any error for itself.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from riskproof.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_HELPER = "import sys; from riskproof.common.processes import _help; _help(*sys.argv[1:])"


def worked_ahead(work: Callable[[T], R], items: Sequence[T], helpers: int) -> dict[T, R]:
    """The results for those items that this process or a helper finished. All must be picklable."""
    if helpers < 1 or _is_embedded():
        return {}
    found: dict[T, R] = {}
    with suppress(InputError, OSError), ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        (folder / "job").write_bytes(pickle.dumps((work, items)))
        started = [_start(folder / f"results{number}", stack) for number in range(helpers)]
        for item in _claimed(items, folder):
            found[item] = work(item)
        for number, helper in enumerate(started):
            if len(found) < len(items) and helper.wait() == 0:
                found.update(_unpickled(folder / f"results{number}"))
    return found


def _is_embedded() -> bool:
    """Whether Python is part of another program, which must not be started in its place."""
    return not Path(sys.executable or "").name.lower().startswith("python")


def _start(results: Path, stack: ExitStack) -> "subprocess.Popen[bytes]":
    """A helper, which `stack` ends."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
        "OPENBLAS_NUM_THREADS": "1",
    }
    helper = subprocess.Popen(
        [sys.executable, "-P", "-c", _HELPER, results],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
    )
    stack.enter_context(helper)
    stack.callback(helper.kill)
    return helper


def _claimed(items: Sequence[T], folder: Path) -> Iterator[T]:
    """Each item for which this process is the first to make a file."""
    for number, item in enumerate(items):
        try:
            (folder / str(number)).touch(exist_ok=False)
        except FileExistsError:
            continue
        yield item


def _unpickled(path: Path) -> Iterator[tuple[T, R]]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def _help(results: str) -> None:
    """A helper's whole life. It spends no time on garbage, nor on taking itself apart."""
    gc.set_threshold(200_000)
    folder = Path(results).parent
    work, items = pickle.loads((folder / "job").read_bytes())
    with Path(results).open("wb") as file, suppress(InputError):
        for item in _claimed(items, folder):
            pickle.dump((item, work(item)), file, pickle.HIGHEST_PROTOCOL)
    os._exit(0)
