"""The log of a race: a line of JSON for its course, and then one for each call that returned."""

import codecs
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, NamedTuple, TypeAlias

import msgspec
import numpy as np

from riskproof.common.files import StrPath, is_race_log
from riskproof.errors import InputError
from riskproof.inputs.reading import Missing, Reading, Recount
from riskproof.losses import Losses
from riskproof.messages.text import counted, quoted, quoted_list
from riskproof.racing.results import FAILED, Course, Floats, Integers, Results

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
    "benchmark": "a benchmark in place of a population, or the reverse",
}


class Line(msgspec.Struct, forbid_unknown_fields=True):
    """One line of a log: a candidate's results on a batch of examples."""

    candidate: str
    examples: list[int]
    """Their indexes in the caller's list."""
    results: list[float | None]
    """None stands for an evaluation that failed."""


class Contents(NamedTuple):
    """What a log holds."""

    results: Results
    failures: int
    """How many evaluations failed, whether or not the results have them."""
    end: int
    """Where its last whole line ends."""
    mended: bytes
    """A line for what could be saved of the rest."""


def read(path: StrPath, missing: Missing | None = None) -> Results:
    """The results in a log. Without `missing`, a failed evaluation is as one not yet made."""
    return _contents_of(path, missing).results


def recount(path: str, reading: Reading, anytime: bool) -> tuple[Losses, Reading]:
    """The losses in a log, and how it was read."""
    course = course_in(path)
    if course and course.benchmark:
        raise InputError(
            f"{path} is the log of a race on a benchmark, whose examples are no draws from a "
            "population; it serves only to resume that race, or to recount its certificate"
        )
    if not anytime:
        raise InputError(f"{path} is the log of a race, which looked as it went; give --anytime")
    contents = _contents_of(path, None if reading.missing == "exclude" else reading.missing)
    results = contents.results
    if contents.failures > results.failures and not isinstance(reading, Recount):
        raise InputError(
            f"{path} has {counted(contents.failures, 'failed evaluation')}; give --missing unknown "
            "if the result could have been anything, or --missing error to count the worst"
        )
    if not results.sizes().all():
        raise InputError(f"{path} has no results yet for some candidate; resume the race")
    own = results.reading()
    allowed = [
        Reading(cells, range=scale, missing=own.missing)
        for cells in (own.cells, None)
        for scale in (own.range, None)
    ]
    if isinstance(reading, Recount):
        allowed = [Recount.of(each, reading.format, reading.listed) for each in allowed]
    if reading not in allowed:
        raise InputError(
            f"{path} is the log of a race, and says itself how it is read; the options, or those "
            "of the certificate, say otherwise"
        )
    return results.losses(), own


def _contents_of(path: StrPath, missing: Missing | None) -> Contents:
    """What the log at a path holds."""
    with Path(path).open("rb") as file:
        contents = _read(file, path, missing)
    if contents is None:
        raise InputError(f"{path}: the first line, which describes the race, is damaged")
    return contents


def course_in(path: StrPath) -> Course | None:
    """The course that a file opens with, if it is the log of a race."""
    if not is_race_log(os.fspath(path)):
        return None
    with Path(path).open("rb") as file:
        return _course(next(text for text in file if text.strip()))


def _course(line: bytes) -> Course | None:
    """The description of a race in a log's first line, or None if it is damaged."""
    try:
        return msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=Course)
    except (ValueError, msgspec.DecodeError):
        return None


@contextmanager
def opened(
    path: StrPath | None, course: Course, missing: Missing | None
) -> Iterator[tuple[Results, Append]]:
    """The results in a log, and a way to add to it. A last line that was cut short is mended."""
    if path is None:
        yield Results(course, missing), lambda *_: None
        return
    if Path(path).exists() and not Path(path).is_file():
        raise InputError(f"cannot write the log {path}: it is not a regular file")
    with ExitStack() as stack:
        with _writing(path):
            file = stack.enter_context(Path(path).open("a+b", buffering=0))
            _lock(file, stack)
            results = _resume(file, path, course, missing)
        synced = time.monotonic()

        def sync() -> None:
            nonlocal synced
            with _writing(path):
                os.fsync(file.fileno())
            synced = time.monotonic()

        def append(candidate: str, examples: Integers, values: Floats) -> None:
            line = Line(candidate, examples.tolist(), values.tolist())  # `FAILED` becomes null
            with _writing(path):
                _write_whole(file, msgspec.json.encode(line) + b"\n")
            if time.monotonic() > synced + SYNC_SECONDS:
                sync()

        stack.callback(sync)
        yield results, append


@contextmanager
def _writing(path: StrPath) -> Iterator[None]:
    """Name the log in any error of the file system."""
    try:
        yield
    except BlockingIOError:
        raise InputError(
            f"another race is writing to {path}; wait for it to end, or close it"
        ) from None
    except OSError as error:
        raise InputError(
            f"cannot write the log {path}: {error.strerror}; once that is mended, the same call "
            "resumes from what the log has"
        ) from None


def _write_whole(file: IO[bytes], text: bytes) -> None:
    """Add all of a text or none of it, so that a full disk leaves no broken line."""
    end = file.seek(0, os.SEEK_END)
    try:
        while text:
            text = text[file.write(text) :]
    except OSError:
        file.truncate(end)
        raise


def _resume(file: IO[bytes], path: StrPath, course: Course, missing: Missing | None) -> Results:
    """The results in an open log, which is left ready for the next line."""
    opening = msgspec.json.encode(course) + b"\n"
    with Path(path).open("rb") as reader:
        start = reader.read(len(opening))
        if start != opening and opening.startswith(start):  # empty, or cut within its first line
            file.truncate(0)
            _write_whole(file, opening)
            return Results(course, missing)
        reader.seek(0)
        contents = _read(reader, path, missing)
    if contents is None:
        raise InputError(f"{path} does not open as the log of a race does; give another path")
    _refuse_another(contents.results.course, course, path)
    file.truncate(contents.end)
    file.seek(contents.end - 1)
    line_break = b"" if file.read(1) == b"\n" else b"\n"
    _write_whole(file, line_break + contents.mended)
    return contents.results


def _lock(file: IO[bytes], stack: ExitStack) -> None:
    """Lock a log, as two races on one log would pay twice."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        stack.callback(fcntl.flock, file, fcntl.LOCK_UN)  # a forked child may keep the file open


def _refuse_another(in_log: Course, course: Course, path: StrPath) -> None:
    """Refuse to resume from the log of another race."""
    for field, difference in _DIFFERENCES.items():
        if getattr(in_log, field) != getattr(course, field):
            raise InputError(
                f"{path} is the log of another race, with {difference}; repeat that call to resume "
                "it, or give another path"
            )
    logged = in_log.candidate_fingerprints
    given = course.candidate_fingerprints
    changed = [name for name in given if name in logged and logged[name] != given[name]]
    if changed:
        raise InputError(
            f"{path} is the log of another race, with another version of {quoted_list(changed)}; "
            "give another path. If the change cannot affect a result, as with a counter or a "
            "cache, remove the name from candidate_fingerprints in the log's first line"
        )


def _read(file: IO[bytes], path: StrPath, missing: Missing | None) -> Contents | None:
    """What a log holds, unless the file opens with no course."""
    lines = ((n, text) for n, text in enumerate(file, 1) if text.strip())
    _, text = next(lines, (0, b""))
    course = _course(text)
    if course is None:
        return None
    entered = _Entered(Results(course, missing))
    end = file.tell()
    mended = b""
    decode = msgspec.json.Decoder(Line).decode
    for number, text in lines:
        try:
            entered.add(decode(text))
        except (ValueError, OverflowError, msgspec.DecodeError) as error:
            if text.endswith(b"\n") or text.rstrip().endswith(b"]}"):
                raise InputError(
                    f"{path}: line {number} is damaged ({error}); correct it or remove it"
                ) from None
            with suppress(ValueError, OverflowError, msgspec.DecodeError):
                line = decode(text.rpartition(b",")[0] + b"]}")  # the last number may be cut short
                del line.examples[len(line.results) :]
                entered.add(line)
                mended = msgspec.json.encode(line) + b"\n"
        else:
            end = file.tell()
    failures = entered.finish()
    return Contents(entered.results, failures, end, mended)


class _Entered:
    """The lines of a log that have been read. A failure stands unless a later line has a result."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._positions = {name: k for k, name in enumerate(results.course.candidates)}
        self._places = results.order.argsort()
        self._failed: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, line: Line) -> None:
        """Enter a line, or raise `ValueError` and enter none of it."""
        indexes = np.array(line.examples, np.int64)
        values = np.array(line.results, np.float64)
        candidate = self._positions.get(line.candidate)
        if candidate is None:
            raise ValueError(f"{quoted(line.candidate)} is no candidate")
        fits = 0 < len(indexes) == len(values)
        if not (fits and 0 <= indexes.min() <= indexes.max() < len(self._places)):
            raise ValueError("its examples do not fit its results, or the race")
        failed = np.isnan(values)
        if not (failed | self.results.course.allows(values)).all():
            raise ValueError("a result is out of range")
        places = self._places[indexes]
        known = self.results.values(candidate, 0, int(places.max()) + 1)[places]
        if len(set(line.examples)) < len(places) or not np.isnan(known).all():
            raise ValueError("it repeats a result")
        if failed.any():
            self._failed[candidate] += places[failed].tolist()
        if not failed.all():
            self.results.add(candidate, places[~failed], values[~failed])

    def finish(self) -> int:
        """Count the failures that stand, and enter them if the results have a meaning for them."""
        count = 0
        for candidate, failed in self._failed.items():
            places = np.intersect1d(failed, self.results.unknown(candidate, 0, max(failed) + 1))
            count += len(places)
            if len(places) and self.results.missing:
                self.results.add(candidate, places, np.full(len(places), FAILED))
        return count
