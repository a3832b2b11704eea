"""The log of a race: a line of JSON for its course, and then one for each call that returned."""

import codecs
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, TypeAlias

import msgspec
import numpy as np

from riskproof.errors import InputError
from riskproof.files import StrPath, is_race_log
from riskproof.inputs.reading import Reading, Recount
from riskproof.losses import Losses
from riskproof.racing.results import Course, Floats, Integers, Results
from riskproof.text import quoted, quoted_list

Append: TypeAlias = Callable[[str, Integers, Floats], None]
"""Takes a candidate, the indexes of some examples, and its results on them."""

FORMAT: Literal[2] = 2
SYNC_SECONDS = 1.0
"""Every line reaches the operating system at once, and the disk this often."""
_DIFFERENCES = {
    "candidates": "other candidates, or the same in another order",
    "examples": "another number of examples",
    "fingerprint": "other examples, or the same in another order",
    "seed": "another seed",
    "cells": "scores in place of losses, or the reverse",
    "range": "another range",
}


class Line(msgspec.Struct, forbid_unknown_fields=True):
    candidate: str
    examples: list[int]
    """Their indexes in the caller's list."""
    results: list[float]


def recount(path: str, reading: Reading, anytime: bool) -> tuple[Losses, Reading]:
    """The losses in a log, and how it was read."""
    if not anytime:
        raise InputError(f"{path} is the log of a race, which looked as it went; give --anytime")
    with Path(path).open("rb") as file:
        results = _read(file, path)[0]
    if results is None:
        raise InputError(f"{path}: the first line, which describes the race, is damaged")
    if not results.sizes().all():
        raise InputError(f"{path} has no results yet for some candidate; resume the race")
    own = Reading(results.course.cells, range=results.course.range)
    allowed: tuple[Reading, ...] = own, Reading(), Reading(own.cells), Reading(range=own.range)
    if isinstance(reading, Recount):
        allowed = tuple(Recount.of(each, reading.format, reading.listed) for each in allowed)
    if reading not in allowed:
        raise InputError(
            f"{path} is the log of a race, and says itself how it is read; the options, or those "
            "of the certificate, say otherwise"
        )
    return results.losses(), own


def course_in(path: StrPath) -> Course | None:
    """The course that a file opens with, if it is the log of a race."""
    if not is_race_log(os.fspath(path)):
        return None
    with Path(path).open("rb") as file:
        return _course(next(text for text in file if text.strip()))


def _course(line: bytes) -> Course | None:
    try:
        return msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=Course)
    except (ValueError, msgspec.DecodeError):
        return None


@contextmanager
def opened(path: StrPath | None, course: Course) -> Iterator[tuple[Results, Append]]:
    """The results in a log, and a way to add to it. A last line that was cut short is mended."""
    if path is None:
        yield Results(course), lambda *_: None
        return
    with ExitStack() as stack:
        try:
            file = stack.enter_context(Path(path).open("a+b"))
            _lock(file, stack)
            file.seek(0)
        except BlockingIOError:
            raise InputError(f"another race is writing to {path}; wait for it to end") from None
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        opening = msgspec.json.encode(course) + b"\n"
        results, end, mended = None, 0, b""
        if not opening.startswith(file.read(len(opening))) or file.tell() == len(opening):
            file.seek(0)
            results, end, mended = _read(file, path)
            _refuse_another(results, course, path)
        file.truncate(end)
        file.seek(max(end - 1, 0))
        file.write(opening if results is None else b"\n" * (file.read(1) != b"\n") + mended)
        file.flush()
        synced = time.monotonic()

        def append(candidate: str, examples: Integers, values: Floats) -> None:
            nonlocal synced
            line = Line(candidate, examples.tolist(), values.tolist())
            file.write(msgspec.json.encode(line) + b"\n")
            file.flush()
            if time.monotonic() > synced + SYNC_SECONDS:
                os.fsync(file.fileno())
                synced = time.monotonic()

        stack.callback(os.fsync, file.fileno())
        yield results or Results(course), append


def _lock(file: IO[bytes], stack: ExitStack) -> None:
    """Two races on one log would pay twice."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        stack.callback(fcntl.flock, file, fcntl.LOCK_UN)  # a forked child may keep the file open


def _refuse_another(results: Results | None, course: Course, path: StrPath) -> None:
    if results is None:
        raise InputError(f"{path} does not open as the log of a race does; give another path")
    for field, difference in _DIFFERENCES.items():
        if getattr(results.course, field) != getattr(course, field):
            raise InputError(
                f"{path} is the log of another race, with {difference}; repeat that call to resume "
                "it, or give another path"
            )
    logged, given = results.course.candidate_fingerprints, course.candidate_fingerprints
    changed = [name for name in given if name in logged and logged[name] != given[name]]
    if changed:
        raise InputError(
            f"{path} is the log of another race, with another version of {quoted_list(changed)}; "
            "give another path. If the change cannot affect a result, as with a counter or a "
            "cache, remove the name from candidate_fingerprints in the log's first line"
        )


def _read(file: IO[bytes], path: StrPath) -> tuple[Results | None, int, bytes]:
    """The results, unless the file opens with no course; where its last whole line ends; and a
    line for what could be saved of the rest."""
    lines = ((n, text) for n, text in enumerate(file, 1) if text.strip())
    _, text = next(lines, (0, b""))
    course = _course(text)
    if course is None:
        return None, 0, b""
    results, end = Results(course), file.tell()
    positions = {name: position for position, name in enumerate(course.candidates)}
    places, decode = results.order.argsort(), msgspec.json.Decoder(Line).decode
    for number, text in lines:
        try:
            _enter(decode(text), results, positions, places)
        except (ValueError, OverflowError, msgspec.DecodeError) as error:
            if text.endswith(b"\n") or text.rstrip().endswith(b"]}"):
                raise InputError(
                    f"{path}: line {number} is damaged ({error}); correct it or remove it"
                ) from None
            with suppress(ValueError, OverflowError, msgspec.DecodeError):
                line = decode(text.rpartition(b",")[0] + b"]}")  # the last number may be cut short
                del line.examples[len(line.results) :]
                _enter(line, results, positions, places)
                return results, end, msgspec.json.encode(line) + b"\n"
        else:
            end = file.tell()
    return results, end, b""


def _enter(line: Line, results: Results, positions: dict[str, int], places: Integers) -> None:
    indexes, values = np.array(line.examples, np.int64), np.array(line.results)
    if (candidate := positions.get(line.candidate)) is None:
        raise ValueError(f"{quoted(line.candidate)} is no candidate")
    if not (0 < len(indexes) == len(values) and 0 <= indexes.min() <= indexes.max() < len(places)):
        raise ValueError("its examples do not fit its results, or the race")
    if not results.course.allows(values).all():
        raise ValueError("a result is out of range")
    own = places[indexes]
    known = results.values(candidate, 0, int(own.max()) + 1)[own]
    if len(set(line.examples)) < len(own) or not np.isnan(known).all():
        raise ValueError("it repeats a result")
    results.add(candidate, own, values)
