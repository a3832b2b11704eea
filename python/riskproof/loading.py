"""From the data and reading options that a verb is given to the losses that it works on."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from riskproof.errors import InputError
from riskproof.files import STANDARD_INPUT, StrPath, is_race_log, paths_in
from riskproof.inputs.reading import Options, Reading, arrays_in
from riskproof.settings import Settings

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from riskproof.losses import Losses


def load_sample(
    data: Any,
    settings: Settings,
    label: str | ArrayLike | None,
    scores: bool,
    losses: bool,
    names: Sequence[str] | None,
    X: Any,
    y: ArrayLike | None,
    options: Options,
) -> tuple[Losses, Settings, Reading]:
    """What a search starts from: the losses, the settings that they imply, and the reading."""
    label = label_or_y(label, y)
    reading = Reading().updated(label, scores, losses, options)
    found, reading = load_losses(data, reading, label, names, X, options, settings.anytime)
    return found, _with_left_out(settings, found), reading


def label_or_y(label: str | ArrayLike | None, y: ArrayLike | None) -> str | ArrayLike | None:
    if label is not None and y is not None:
        raise InputError("give only one of label and y")
    return y if label is None else label


def load_losses(
    data: Any,
    reading: Reading,
    label: str | ArrayLike | None = None,
    names: Sequence[str] | None = None,
    features: Any = None,
    options: Options | None = None,
    anytime: bool = False,
) -> tuple[Losses, Reading]:
    """The losses in an input, and how it was read. `label` and `options` may hold arrays."""
    from riskproof.inputs.count.counting import count
    from riskproof.inputs.opening import opened

    if len(paths := paths_in(data)) == 1 and is_race_log(paths[0]):
        from riskproof.racing.log import recount

        return recount(paths[0], reading, anytime)
    with opened(data, reading, arrays_in(label, options or {}), names, features) as tables:
        return count(tables, reading, anytime)


def refuse_to_overwrite(target: StrPath | None, *inputs: object) -> None:
    """Refuse an output that is an input file, standard input, or a table in an input folder."""
    if target is None or not os.path.exists(target):  # noqa: PTH110, as it raises nothing
        return
    for path in (path for source in inputs for path in paths_in(source)):
        same = False
        with suppress(OSError, ValueError, AttributeError):  # reading it will say what is wrong
            if path == STANDARD_INPUT:
                same = os.path.samestat(os.fstat(sys.stdin.fileno()), Path(target).stat())
            elif Path(path).is_dir():
                from riskproof.inputs.folders import holds

                same = holds(path, target)
            else:
                same = Path(path).samefile(target)
        if same:
            raise InputError(f"{target} is an input; write to another file")


def _with_left_out(settings: Settings, losses: Losses) -> Settings:
    """Candidates that were left out of the input were tried all the same."""
    if not losses.left_out:
        return settings
    if settings.tried is not None and settings.tried < losses.candidates:
        raise InputError(
            f"tried is {settings.tried}, but the input has {losses.candidates:,} candidates; "
            "it must count every candidate that was tried on these examples, even those left out"
        )
    return replace(settings, tried=settings.tried or losses.candidates)
