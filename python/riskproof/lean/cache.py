"""The user's cache, whose folders either exist complete or do not exist."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from riskproof.errors import LeanUnavailable
from riskproof.messages.progress import say


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """The cache folder `name`, which `build` fills the first time.

    `build` works in a draft folder that is renamed when it is done, so an interrupted run leaves
    nothing that looks finished. A lock makes concurrent first runs share one build.
    """
    target = cache_folder() / name
    with _writing(target):
        if not target.exists():
            with _locked(target):
                if not target.exists():
                    _build_draft(target, build)
    return target


def extend(target: Path, is_done: Callable[[], bool], build: Callable[[], None]) -> None:
    """Add to a cache folder unless that is done. `build` must change nothing that is there."""
    with _writing(target):
        if not is_done():
            with _locked(target):
                if not is_done():
                    build()


def cache_folder() -> Path:
    """Where riskproof keeps Lean and its built library."""
    chosen = os.environ.get("RISKPROOF_CACHE")
    return (
        Path(chosen).expanduser().absolute()
        if chosen
        else platformdirs.user_cache_path("riskproof")
    )


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LeanUnavailable(
            f"cannot set up {target}: {error.strerror or error}; "
            "set RISKPROOF_CACHE to a writable folder with room"
        ) from None


@contextmanager
def _locked(target: Path) -> Iterator[None]:
    import filelock  # slow to import, and a warm cache needs no lock

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{target}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        say(f"Waiting for another riskproof to set up {target}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _build_draft(target: Path, build: Callable[[Path], None]) -> None:
    for abandoned in target.parent.glob(f"{target.name}.draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(
        prefix=f"{target.name}.draft-", dir=target.parent, ignore_cleanup_errors=True
    ) as workspace:
        draft = Path(workspace, target.name)
        draft.mkdir()
        build(draft)
        draft.rename(target)
