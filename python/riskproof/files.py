"""Writing files so that a reader sees the old content or the new, never a part."""

import os
from pathlib import Path
from typing import TypeAlias

from riskproof.errors import InputError

StrPath: TypeAlias = str | os.PathLike[str]


def refuse_to_overwrite(target: StrPath | None, *inputs: object) -> None:
    """Refuse an output path that is one of the input files."""
    if target is None or not Path(target).exists():
        return
    paths = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    if any(path.exists() and path.samefile(target) for path in paths):
        raise InputError(f"{target} is an input; write to another file")


def write_atomically(path: StrPath, text: str) -> None:
    """Replace the file at `path`, keeping its permissions and any link that points to it."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".riskproof-{os.urandom(8).hex()}.tmp"
    try:
        if Path(path).exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        try:
            with draft.open("x", encoding="utf-8", newline="\n") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
