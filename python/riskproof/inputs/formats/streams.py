"""Getting at a file's bytes. A pipe, or a compressed or encoded file, is copied to a plain one."""

import codecs
import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any
from weakref import WeakSet

import pyarrow as pa

from riskproof.common.files import STANDARD_INPUT
from riskproof.errors import InputError
from riskproof.messages.text import quoted, shorten

MAX_COPIED_BYTES = 2**31
"""A stream that never ends would fill the disk."""
JSON_LINES = (".jsonl", ".ndjson")
_JSON = rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"'
_CODECS = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY&SY",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "lz4": rb"\x04\x22\x4d\x18",
}


@dataclass(frozen=True)
class File:
    """A file on disk, which can be read more than once."""

    path: str
    source: str
    """What it is called in messages."""
    is_copy: bool = False
    """Whether it is a temporary file, which is removed once it has been read."""
    _handles: WeakSet[Any] = field(default_factory=WeakSet, compare=False, repr=False)

    def open(self) -> IO[bytes]:
        """A handle that `close` closes, if its reader has not."""
        handle = Path(self.path).open("rb")  # noqa: SIM115
        self._handles.add(handle)
        return handle

    def open_for_arrow(self) -> Any:
        """Like `open`, for Arrow's readers. Keep the handle for as long as one reads it."""
        handle = pa.OSFile(self.path)
        self._handles.add(handle)
        return handle

    def close(self) -> None:
        """Close the handles of readers that stopped half way. Windows removes no open file."""
        for handle in list(self._handles):
            handle.close()

    @cached_property
    def start(self) -> bytes:
        with self.open() as file:
            return file.read(256)

    @property
    def is_json(self) -> bool:
        return bool(re.match(_JSON, self.start)) or suffix(self.source) in (".json", *JSON_LINES)


def unpacked_name(path: str) -> Path:
    """`a.csv` for `a.csv.gz`."""
    return Path(re.sub(r"(?i)(?<=[^/])\.(gz|bz2|zst|zstd|lz4|xz|zip)$", "", path))


def full_name(path: str) -> Path:
    """The unpacked name with all its folders. A link keeps its own name."""
    return unpacked_name(os.path.abspath(path))  # noqa: PTH100


def suffix(path: str) -> str:
    return unpacked_name(path).suffix.lower()


class OpenFiles(ExitStack):
    """The files of one input. Closing this removes their temporary copies."""

    def __init__(self) -> None:
        super().__init__()
        self._files: dict[str, File] = {}

    def open(self, path: str) -> File:
        """The same file each time, as a pipe can be read only once."""
        if path not in self._files:
            self._files[path] = _open_file(path, self)
        return self._files[path]


def _open_file(path: str, stack: ExitStack) -> File:
    source = "standard input" if path == STANDARD_INPUT else path
    try:
        if path == STANDARD_INPUT:
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("- stands for standard input, but nothing is piped to it")
            file = _copy(sys.stdin.buffer, source, stack)
        elif stat.S_ISFIFO(mode := Path(path).stat().st_mode):
            with Path(path).open("rb") as pipe:
                file = _copy(pipe, source, stack)
        elif stat.S_ISREG(mode):
            file = File(path, source)
        else:
            raise InputError(f"cannot read {path}: it is neither a file nor a pipe")
        if file.start.startswith(b"\xfd7zXZ"):
            raise InputError(f"{source} is compressed with xz; unpack it, or use gzip or zstd")
        for codec in (codec for codec, start in _CODECS.items() if re.match(start, file.start)):
            with file.open() as packed:
                return _copy(pa.input_stream(packed, compression=codec), source, stack)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror or error}") from None
    return file


def decoded(file: File, encoding: str, stack: ExitStack) -> File:
    try:
        "a".encode(codecs.lookup(encoding).name)
        with file.open() as raw:
            text = pa.transcoding_input_stream(pa.input_stream(raw), encoding, "utf-8")
            return _copy(text, file.source, stack)
    except LookupError:
        raise InputError(f"{quoted(encoding)} is no encoding; name one such as cp1252") from None
    except UnicodeError:
        raise InputError(
            f"{file.source} is not {quoted(encoding)} text; check --encoding"
        ) from None


def _copy(stream: Any, source: str, stack: ExitStack) -> File:
    """A temporary file, which `stack` removes. It is closed, or Windows could not open it again."""
    with tempfile.NamedTemporaryFile(delete=False) as copy:
        stack.callback(Path(copy.name).unlink, missing_ok=True)
        while part := stream.read(2**20):
            if copy.tell() + len(part) > MAX_COPIED_BYTES:
                raise InputError(
                    f"{source} comes to over {MAX_COPIED_BYTES >> 30} GB; save its data as a file "
                    "that is neither compressed nor in need of --encoding"
                )
            copy.write(part)
    return stack.enter_context(closing(File(copy.name, source, is_copy=True)))


class NotATable(InputError):
    """The file is well formed, but holds something else, such as settings."""


@contextmanager
def as_utf8(file: File) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(
            f"{file.source} is not UTF-8 text; save it so, or name its encoding: --encoding NAME"
        ) from None


@contextmanager
def as_format(file: File, name: str) -> Iterator[None]:
    """Arrow reports a damaged file in several ways."""
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(
            f"cannot read {file.source} as {name}: {shorten(str(error), 200)}"
        ) from None
