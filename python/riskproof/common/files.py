"""Paths of inputs, the keys of JSON files, and writing a file so that no reader sees a part."""

import codecs
import os
from collections import Counter
from pathlib import Path
from typing import Any, TypeAlias

from riskproof.errors import InputError
from riskproof.messages.text import quoted

StrPath: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"


def paths_in(data: Any) -> list[str]:
    """The paths, if the data is a path or a list of them."""
    items = data if isinstance(data, list | tuple) else [data]
    if all(isinstance(item, str | os.PathLike) for item in items):
        return [os.fspath(item) for item in items]
    return []


def is_race_log(path: str) -> bool:
    """Whether a file opens as the log of a race does. A pipe, which is read once, is left alone."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            start = file.read(2**16).removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")[0]
    except (OSError, ValueError):  # reading it as a table will say what is wrong
        return False
    return start.startswith(b"{") and b'"riskproof_race":' in start


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object, from its pairs.

    A repeated key is refused: a person and a parser could each believe a different one.
    """
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quoted(key)} appears twice")
    return fields


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Replace the file at `path`, keeping its permissions and any link that points to it."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".riskproof-{os.urandom(8).hex()}.tmp"
    try:
        if Path(path).exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
