"""From the bytes of a JSON file to its values. Floats stay as written, and so become strings."""

import codecs
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from riskproof.common.files import without_repeats
from riskproof.errors import InputError
from riskproof.inputs.formats.streams import File, as_utf8

CHUNK_BYTES = 2**17
"""The values of so many stay in the processor's cache until they are used."""
MAX_VALUE_BYTES = 2**28
_TO_JSONL = "save it as JSONL"

# msgspec is twice as fast, but only these read the NaN and the lone surrogates that Python writes.
_LENIENT = json.JSONDecoder(parse_float=str, strict=False)
_WITHOUT_REPEATS = json.JSONDecoder(
    parse_float=str, strict=False, object_pairs_hook=without_repeats
)
_NOT_SPACE = re.compile(r"\S")
_UNDECODED = (msgspec.DecodeError, ValueError, RecursionError)


@cache
def _decoder(shape: Any = Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(shape, float_hook=str)


def decode(content: bytes, shape: Any = Any) -> Any:
    """One value. Given a TypedDict as its `shape`, other fields may be left out, to save time."""
    with suppress(*_UNDECODED):
        content.decode()  # msgspec checks the syntax of what it skips, but not the encoding
        return _decoder(shape).decode(content)
    return _LENIENT.decode(content.decode())


def is_object(line: bytes) -> bool:
    with suppress(*_UNDECODED):
        return line.startswith(b"{") and bool(_decoder(msgspec.Raw).decode(line))
    return False


def values(file: File, advice: str = _TO_JSONL) -> Iterator[tuple[int, Any]]:
    """The value on each line of a harness's log, or its documents.

    `advice` is for a document that is too large. A harness writes each line from a dictionary, so
    no time is spent on seeking repeated keys in them.
    """
    with file.open() as content:
        for numbers, found in chunks(content, file.source, CHUNK_BYTES, advice, check_keys=False):
            yield from zip(numbers or range(1, len(found) + 1), found, strict=True)


def document(path: Path) -> Any:
    """A file that stands beside a log, and describes it."""
    with as_utf8(file := File(str(path), str(path))):
        found = [value for _, value in values(file, "move it out of the folder")]
    if len(found) != 1:
        raise InputError(f"{path} is not one JSON document")
    return found[0]


def chunks(
    content: IO[bytes], source: str, size: int, advice: str = _TO_JSONL, check_keys: bool = True
) -> Iterator[tuple[Sequence[int] | None, list[Any]]]:
    """Values with the numbers of their lines, about `size` bytes at a time. A file that is not
    JSONL gives all its documents at once, with no numbers. `check_keys` refuses a line that
    repeats a key, as a document that does so always is."""
    chunk = _next_lines(content, size) + content.readline(MAX_VALUE_BYTES)
    chunk = _with_newlines(chunk.removeprefix(codecs.BOM_UTF8))
    if not _is_lines(chunk):
        whole_size = content.seek(0, os.SEEK_END)
        if whole_size > MAX_VALUE_BYTES:
            limit = f"{MAX_VALUE_BYTES >> 20} MB"
            raise InputError(f"{source} is a JSON document of over {limit}; {advice}")
        content.seek(0)
        yield None, _documents(content.read(whole_size).removeprefix(codecs.BOM_UTF8), source)
        return
    first = 1
    while chunk:
        lines = BytesIO(chunk).readlines()  # far quicker than `split`, if lines are long
        numbers = [number for number, line in enumerate(lines, first) if not line.isspace()]
        filled = [lines[number - first] for number in numbers]
        found = _at_once(filled)
        if found is None or (check_keys and not _has_every_key(found, chunk)):
            found = _one_by_one(filled, numbers, source)
        yield numbers, found
        first += len(lines)
        chunk = _with_newlines(_next_lines(content, size))


def _next_lines(content: IO[bytes], size: int) -> bytes:
    return content.read(size) + content.readline(MAX_VALUE_BYTES)


def _with_newlines(chunk: bytes) -> bytes:
    return chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk


def _is_lines(chunk: bytes) -> bool:
    """Whether the first line looks like a whole object, and others follow."""
    found = re.match(rb"\s*+(\{.*+)\n\s*+[^,}]", chunk)
    return found is not None and found[1].rstrip().endswith(b"}")


def _at_once(lines: Sequence[bytes]) -> list[Any] | None:
    """The value on each line, or None if one is not valid. Repeated keys go unnoticed."""
    with suppress(*_UNDECODED):
        return list(map(_decoder().decode, lines))
    with suppress(*_UNDECODED):
        found = _LENIENT.decode(f"[{b','.join(lines).decode()}]")
        if len(found) == len(lines):
            return list(found)
    return None


def _one_by_one(lines: Sequence[bytes], numbers: Sequence[int], source: str) -> list[Any]:
    """The value on each line. This is slow, but names the line that is at fault."""
    found = []
    for number, line in zip(numbers, map(bytes.decode, lines), strict=True):
        with _as_json(source, number):
            found.append(_WITHOUT_REPEATS.decode(line.removesuffix("\n")))
    return found


def _documents(content: bytes, source: str) -> list[Any]:
    """One, or several in a row, as `jq` prints them. None may repeat a key."""
    with suppress(*_UNDECODED):
        only = [_decoder().decode(content)]
        if _has_every_key(only, content):
            return only
    text = _with_newlines(content).decode()
    end = 0
    found = []
    while start := _NOT_SPACE.search(text, end):
        with _as_json(source):
            value, end = _WITHOUT_REPEATS.raw_decode(text, start.start())
        found.append(value)
    return found


def _has_every_key(found: list[Any], content: bytes) -> bool:
    """Whether it is sure that no key of the content was dropped as a repeat.

    The values, if written again, would be short of a colon. Only an escaped colon could make up
    for that. Ordinary rows need not be written, as their keys are quickly counted.
    """
    data = np.frombuffer(content, np.uint8)
    colons = np.flatnonzero(data == ord(":"))
    most_keys = np.count_nonzero(data[colons - 1] <= ord('"'))  # after a quote or white space
    if _fewest_keys(found) == most_keys:
        return True
    try:
        written = np.frombuffer(msgspec.json.encode(found), np.uint8)
    except _UNDECODED:  # a lone surrogate
        return False
    if np.count_nonzero(written == ord(":")) != len(colons):
        return False
    return not (b"\\" in content and re.search(rb"\\u003[aA]", content))


def _fewest_keys(found: list[Any]) -> int:
    """A lower bound on the keys in these values: those of rows, and of a few objects in each."""
    if set(map(type, found)) != {dict}:
        return 0
    count = sum(map(len, found))
    nested = [key for key, value in found[0].items() if type(value) is dict]
    for key in nested[:8]:
        count += sum(len(value) for row in found if type(value := row.get(key)) is dict)
    return count


@contextmanager
def _as_json(source: str, line: int | None = None) -> Iterator[None]:
    """Say where a fault is, in one line of JSONL or else in a whole document."""
    try:
        yield
    except InputError as error:
        place = source if line is None else f"{source}: line {line}"
        raise InputError(f"{place}: {error}; keep one, or rename the other") from None
    except _UNDECODED as error:
        cause = getattr(error, "msg", "a value is too long or too deeply nested")
        raise InputError(
            f"{source}: line {line or getattr(error, 'lineno', 1)} is not valid JSON ({cause}); "
            "look for a cut-off line, a stray comma or a comment"
        ) from None
