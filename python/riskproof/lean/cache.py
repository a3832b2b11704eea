"""The user's cache, whose folders either exist complete or do not exist."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from riskproof.errors import LeanUnavailable
from riskproof.progress import say


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """The cache folder `name`, which `build` fills the first time.

    `build` works in a draft folder that is renamed when it is done, so an interrupted run leaves
    nothing that looks finished. A lock makes concurrent first runs share one build.
    """
    target = cache_folder() / name
    try:
        if not target.exists():
            _build_once(target, build)
    except OSError as error:
        raise LeanUnavailable(
            f"cannot set up {target}: {error.strerror or error}; "
            "set RISKPROOF_CACHE to a writable folder with room"
        ) from None
    return target


def cache_folder() -> Path:
    """Where riskproof keeps Lean and its built library."""
    chosen = os.environ.get("RISKPROOF_CACHE")
    return (
        Path(chosen).expanduser().absolute()
        if chosen
        else platformdirs.user_cache_path("riskproof")
    )


def _build_once(target: Path, build: Callable[[Path], None]) -> None:
    import filelock  # slow to import, and a warm cache needs no lock

    target.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{target}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        say(f"Waiting for another riskproof to set up {target}")
        lock.acquire()
    try:
        if target.exists():
            return
        for abandoned in target.parent.glob(f"{target.name}.draft-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(
            prefix=f"{target.name}.draft-", dir=target.parent, ignore_cleanup_errors=True
        ) as workspace:
            draft = Path(workspace, target.name)
            draft.mkdir()
            build(draft)
            draft.rename(target)
    finally:
        lock.release()
