"""Refusing to write an output over an input."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from riskproof.common.files import STANDARD_INPUT, StrPath, paths_in
from riskproof.errors import InputError


def refuse_to_overwrite(target: StrPath | None, *inputs: object) -> None:
    """Refuse an output that is an input file, standard input, or a table in an input folder."""
    if target is None or not os.path.exists(target):  # noqa: PTH110, as it raises nothing
        return
    for source in inputs:
        if any(_is_read(target, path) for path in paths_in(source)):
            raise InputError(f"{target} is an input; write to another file")


def _is_read(target: StrPath, path: str) -> bool:
    """Whether reading this input reads the target."""
    with suppress(OSError, ValueError, AttributeError):  # reading it will say what is wrong
        if path == STANDARD_INPUT:
            return os.path.samestat(os.fstat(sys.stdin.fileno()), Path(target).stat())
        if Path(path).is_dir():
            from riskproof.inputs.folders import holds

            return holds(path, target)
        return Path(path).samefile(target)
    return False
