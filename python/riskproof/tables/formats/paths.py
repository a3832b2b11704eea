"""Opening files, folders and standard input, and naming a candidate after its file."""

import os
import re
import stat
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from riskproof.errors import InputError
from riskproof.files import tables_in
from riskproof.reading import Reading
from riskproof.tables.formats.arrays import read_object
from riskproof.tables.table import Table
from riskproof.text import shorten

STANDARD_INPUT = "-"
MAX_PIPED_BYTES = 2**31
"""A pipe is copied to disk, which one that never ends would fill."""
_SAMPLE_LOG = re.compile(r"samples_(?P<task>.+)_(?P<run>\d{4}-\d\d-\d\dT[\d.-]+)")
"""lm-evaluation-harness writes MODEL/samples_TASK_TIME.jsonl."""


def expand(paths: Sequence[str]) -> list[str]:
    """Replace each folder by the tables in it, and refuse a file given twice."""
    files: dict[str, str] = {}
    for path in paths:
        is_folder = path != STANDARD_INPUT and Path(path).is_dir()
        found = list(map(str, tables_in(Path(path)))) if is_folder else [path]
        if not found:
            raise InputError(f"{path} is a folder with no CSV, JSONL, Parquet, xlsx or .npy file")
        for file in found:
            if (real := os.path.realpath(file)) in files:
                raise InputError(f"{file} is given twice")
            files[real] = file
    return list(files.values())


def candidates_and_tasks(paths: Sequence[str]) -> list[tuple[str, str]]:
    """For each file, the candidate that it holds, and for a sample log the task."""
    files = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100, as links keep their names
    logs = [_SAMPLE_LOG.fullmatch(file.stem) for file in files]
    if all(logs):
        runs = [
            (file.parent, log["task"], log["run"])
            for file, log in zip(files, logs, strict=True)
            if log
        ]
        rerun = {folder for (folder, _), n in Counter(run[:2] for run in runs).items() if n > 1}
        owners = [folder / run if folder in rerun else folder for folder, _, run in runs]
        names = _shortest_names(owners, [1 + (folder in rerun) for folder, _, _ in runs])
        return [(name, task) for name, (_, task, _) in zip(names, runs, strict=True)]
    stems = [file.with_suffix("") for file in files]
    owners = stems if len(set(stems)) == len(stems) else files
    return [(name, "") for name in _shortest_names(owners, [1] * len(files))]


def _shortest_names(paths: Sequence[Path], parts: Sequence[int]) -> list[str]:
    """The last `parts` of each path, and as many more as it takes to tell them apart."""
    names = ["/".join(path.parts[-count:]) for path, count in zip(paths, parts, strict=True)]
    if len(set(names)) < len(set(paths)):
        return _shortest_names(paths, [count + 1 for count in parts])
    return [os.fsencode(name).decode(errors="backslashreplace") for name in names]


@contextmanager
def opened(path: str, reading: Reading) -> Iterator[Table]:
    """A file's first bytes say what format it is in."""
    source = "standard input" if path == STANDARD_INPUT else path
    with ExitStack() as stack:
        try:
            file = _seekable(path, stack)
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
        try:
            yield _table(file, source, reading)
        except UnicodeDecodeError:
            raise InputError(f"{source} is not UTF-8 text; save it with UTF-8 encoding") from None


def _seekable(path: str, stack: ExitStack) -> IO[bytes]:
    """The file itself, or a temporary copy of what a pipe holds."""
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("- stands for standard input, but nothing is piped to it")
        stream: IO[bytes] = sys.stdin.buffer
    else:
        mode = Path(path).stat().st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISFIFO(mode)):
            raise InputError(f"cannot read {path}: it is neither a file nor a pipe")
        stream = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
        if stat.S_ISREG(mode):
            return stream
    copy = stack.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115
    while part := stream.read(2**20):
        if copy.tell() + len(part) > MAX_PIPED_BYTES:
            raise InputError(f"a pipe may hold {MAX_PIPED_BYTES >> 30} GB; save its data as a file")
        copy.write(part)
    copy.seek(0)
    return copy


def _table(file: IO[bytes], source: str, reading: Reading) -> Table:
    start = file.read(256)
    file.seek(0)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from riskproof.tables.formats.workbook import read_workbook

        return read_workbook(file, source, reading)
    if reading.sheet is not None:
        raise InputError(f"{source} is not a spreadsheet; leave out --sheet")
    if start.startswith(b"PAR1\x15"):
        from riskproof.tables.formats.arrow import read_parquet

        return read_parquet(file.name, source)
    if start.startswith(b"\x93NUMPY"):
        return read_arrays({Path(source).stem: file.name}, source)
    if re.match(rb"\x80[\x02-\x05]", start):
        raise InputError(f"{source} is a pickle, which could run code; save it as CSV or Parquet")
    if start.startswith(b"\x1f\x8b"):
        raise InputError(f"{source} is compressed; unpack it, or pipe it to - through zcat")
    if re.match(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"', start) or source.lower().endswith(
        (".jsonl", ".json")
    ):
        from riskproof.tables.formats.jsonl import read_jsonl

        return read_jsonl(file, source)
    from riskproof.tables.formats.csv_file import read_csv

    return read_csv(file, source, reading)


def read_arrays(
    files: Mapping[str, str], source: str, names: Sequence[str] | None = None, labels: Any = None
) -> Table:
    """One `.npy` file that holds a table, or files that each hold the column of that name."""
    arrays = {name: _load_array(f, f if len(files) > 1 else source) for name, f in files.items()}
    first, *others = arrays.values()
    is_table = not others and (first.ndim != 1 or first.dtype.names)
    return read_object(first if is_table else arrays, names, labels, source)


def _load_array(path: str, source: str) -> Any:
    try:
        return np.asarray(np.lib.format.open_memmap(path, mode="r"))  # never unpickles
    except Exception as error:  # a damaged header can fail in many ways
        raise InputError(
            f"cannot read {source} as an array of numbers or text: {shorten(str(error), 200)}"
        ) from None
