"""Several files as one input. A folder stands for every table in it, and the rest are named."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from riskproof.common.files import STANDARD_INPUT, StrPath
from riskproof.common.processes import worked_ahead
from riskproof.common.threads import WORKERS
from riskproof.errors import InputError
from riskproof.inputs import names, registry
from riskproof.inputs.arrays import Array, repeated
from riskproof.inputs.formats import json_text, npy
from riskproof.inputs.formats.streams import (
    JSON_LINES,
    File,
    NotATable,
    OpenFiles,
    suffix,
    unpacked_name,
)
from riskproof.inputs.harnesses.runs import Log
from riskproof.inputs.names import Hint
from riskproof.inputs.naming import shortest_names
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.table import Batch, Table
from riskproof.messages.text import counted, quoted_list

MAX_FILES = 100_000
BYTES_FOR_A_HELPER = 2**25
"""Less JSON is decoded by the time that another process has started."""
MAX_SHARED_DOCUMENT = 2**26
"""A document takes several times its size in memory, so larger ones are decoded one at a time."""
_INSPECT_PACKING = 4
"""About how many bytes of JSON one byte of an archive stands for."""
_OF_RESULTS = (Hint.ID, Hint.EXAMPLE, Hint.INDEX, Hint.TRUTH, Hint.RIGHT, Hint.WRONG, Hint.SCORE)
_Opener: TypeAlias = Callable[[str], tuple[File, registry.Format]]
T = TypeVar("T")
_Reader: TypeAlias = Callable[[str, bool, _Opener, Reading], T | None]
"""Takes a path, and whether the file may turn out to hold no results."""


def read_paths(
    paths: Sequence[str], reading: Reading, stack: OpenFiles, columns: Any, beside: Any
) -> list[Table]:
    """The tables in some files and folders.

    `columns` and `beside` are for arrays, which have neither names nor ids.
    """
    files = _expand(paths)
    opened = cache(partial(registry.open_file, reading=reading, stack=stack))
    logs = _read_each(_if_log, files, list(files), opened, reading)
    sure = {path: log for path, log in logs.items() if not (log.doubtful and files[path])}
    arrays = [
        path for path, optional in files.items() if path.lower().endswith(".npy") and not optional
    ]
    companions = _companions(logs, files)
    taken = files if sure else {*arrays, *logs, *companions}
    rest = {path: optional for path, optional in files.items() if path not in taken}
    # Of other formats, a table is read from its file later, so it cannot come from a helper.
    in_json = [path for path in rest if _json_size(path) and opened(path)[1] is registry.JSON]
    tables = _read_each(_table, rest, in_json, opened, reading)
    skipped = [path for path in files if path not in tables and path not in arrays]
    if arrays and not (tables or sure):
        found = [npy.read_columns(dict(zip(_owners(arrays), arrays, strict=True)), columns, beside)]
    elif beside or columns is not None:
        raise InputError(
            "a file names its own columns: give label, by and cluster as names, and no names"
        )
    elif logs and not tables:
        return _from_logs(sure or logs, files, companions, reading)
    elif not tables:
        raise InputError(
            f"{paths[0]} is a folder with no table that riskproof reads, and no log with the "
            "result of each example"
        )
    else:
        tables.update({path: registry.read_table(*opened(path), reading) for path in arrays})
        found = _named(tables)
    return _noting(found, skipped, "with no table")


def holds(folder: str, target: StrPath) -> bool:
    """Whether a file is one of those that the folder stands for."""
    for path in _walk(Path(folder), set()):
        if Path(path).exists() and Path(path).samefile(target):
            with OpenFiles() as stack, suppress(InputError):
                opened = partial(registry.open_file, reading=Reading(), stack=stack)
                return registry.is_table_name(path) or bool(
                    _if_log(path, True, opened, Reading()) or _if_table(path, opened, Reading())
                )
            return True
    return False


def _read_each(
    read: _Reader[T], files: dict[str, bool], shared: list[str], opened: _Opener, reading: Reading
) -> dict[str, T]:
    """What `read` finds in each file. Other processes help if the `shared` ones have much JSON."""
    sizes = {path: size for path in shared if (size := _json_size(path))}
    helpers = min(WORKERS - 1, len(sizes) - 1, sum(sizes.values()) // BYTES_FOR_A_HELPER)
    ahead = worked_ahead(partial(_read_alone, read, files, reading), list(sizes), helpers)
    found = {
        path: ahead[path] if path in ahead else read(path, optional, opened, reading)
        for path, optional in files.items()
    }
    return {path: each for path, each in found.items() if each is not None}


def _read_alone(read: _Reader[T], files: dict[str, bool], reading: Reading, path: str) -> T | None:
    with OpenFiles() as stack:
        opened = partial(registry.open_file, reading=reading, stack=stack)
        return read(path, files[path], opened, reading)


def _json_size(path: str) -> int:
    """About how many bytes of JSON a file has, or 0 if no helper should read it."""
    file = Path(path)
    size = file.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113, as it never raises
    if file.suffix == registry.INSPECT_SUFFIX:
        return size * _INSPECT_PACKING
    is_small_document = file.suffix == ".json" and size <= MAX_SHARED_DOCUMENT
    return size if is_small_document or file.suffix in JSON_LINES else 0


def _companions(logs: dict[str, Log], files: dict[str, bool]) -> set[str]:
    """The other files that the harnesses of these logs write."""
    pattern = "|".join({log.harness.companions for log in logs.values()})
    return {path for path in files if logs and re.fullmatch(pattern, Path(path).name)}


def _from_logs(
    logs: dict[str, Log], files: dict[str, bool], companions: set[str], reading: Reading
) -> list[Table]:
    """The tables of the logs. Harnesses keep data sets beside them, so no other table is read."""
    from riskproof.inputs.harnesses.joining import tables_of

    others = [path for path in files if path not in logs]
    foreign = [path for path in others if path not in companions]
    _refuse_cut_logs(logs, foreign)
    stray = next((path for path in foreign if not files[path]), None)
    if stray:
        raise InputError(
            f"{next(iter(logs))} is a harness's log, but {stray} is not, so their examples cannot "
            "be matched; pass only the logs"
        )
    return _noting(tables_of(list(logs.values()), others, reading), foreign, "beside the logs")


def _refuse_cut_logs(logs: Iterable[str], others: Sequence[str]) -> None:
    """Refuse broken JSON where a log could be. One that is cut early has none of a log's marks."""
    folders = {Path(log).parent for log in logs}
    named = {Path(log).name for log in logs}
    for path in map(Path, others):
        like_a_log = path.parent in folders or path.name in named
        if like_a_log and path.suffix in (".json", ".jsonl") and _is_broken(path):
            raise Refusal(
                Check.CUT_LOG,
                f"{path} is empty or is not valid JSON, so it may be the log of a run that was "
                "cut off; write it again, or move it out of the folder",
            )


def _is_broken(path: Path) -> bool:
    """Whether a file does not start with a JSON value. A large one would have shown its marks."""
    if not path.is_file() or path.stat().st_size > registry.HEAD_BYTES:
        return False
    try:
        return next(json_text.values(File(str(path), str(path))), None) is None
    except (InputError, UnicodeDecodeError):
        return True


def _noting(tables: list[Table], skipped: Sequence[str], why: str) -> list[Table]:
    """The same tables, with a note on any files that were skipped."""
    if not skipped:
        return tables
    note = f"Skipped {counted(len(skipped), 'file')} {why}: {quoted_list(skipped, 12)}."
    return [replace(tables[0], notes=[*tables[0].notes, note]), *tables[1:]]


def _expand(paths: Sequence[str]) -> dict[str, bool]:
    """Each file, and whether a folder has it further down, or under a name that is no table's."""
    files: dict[str, bool] = {}
    seen: set[str] = set()
    for path in paths:
        is_folder = path != STANDARD_INPUT and Path(path).is_dir()
        for file in _walk(Path(path), set()) if is_folder else [path]:
            required = registry.is_table_name(file) and Path(file).parent == Path(path)
            optional = is_folder and not required
            real = os.path.realpath(file)
            if real in seen and not optional:
                raise InputError(f"{file} is given twice")
            seen.add(real)
            files[file] = optional
            if len(files) > MAX_FILES:
                raise InputError(f"{path} has over {MAX_FILES:,} files; name the tables")
    return files


def _walk(folder: Path, seen: set[Path]) -> Iterator[str]:
    """The files under a folder, in order. Hidden files and folders already seen are skipped."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if not path.is_dir():
            yield str(path)
        elif path.resolve() not in seen:
            yield from _walk(path, seen)


def _if_log(path: str, optional: bool, opened: _Opener, reading: Reading) -> Log | None:
    """The harness's log at a path, or None if it is not one."""
    named = registry.is_table_name(path) or suffix(path) == ".json"
    if optional and not (named and Path(path).is_file()):
        return None
    try:
        return registry.read_log(*opened(path), reading)
    except NotATable:
        if optional:
            return None
        raise


def _table(path: str, optional: bool, opened: _Opener, reading: Reading) -> Table | None:
    if optional:
        return _if_table(path, opened, reading)
    return registry.read_table(*opened(path), reading)


def _if_table(path: str, opened: _Opener, reading: Reading) -> Table | None:
    """Settings and notes stand beside results. A damaged table may be results, though."""
    is_json = suffix(path) == ".json"
    is_named = registry.is_table_name(path)
    try:
        table = registry.read_table(*opened(path), reading) if Path(path).is_file() else None
    except InputError as error:
        if is_named or (is_json and not isinstance(error, NotATable)):
            raise
        return None
    if table is None or (table.notes and not is_named):
        return None
    hints = {Hint.ID if name in reading.id else names.hint(name) for name in table.names}
    if is_json:
        return table if Hint.ID in hints or sum(map(len, table.batches())) > 1 else None
    return None if hints.isdisjoint(_OF_RESULTS if is_named else [Hint.ID]) else table


def _owners(paths: Sequence[str]) -> list[str]:
    """The candidate of each path, which is named after its file."""
    files = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100, as links keep their names
    stems = [unpacked_name(str(file)).with_suffix("") for file in files]
    return shortest_names(stems if len(set(stems)) == len(stems) else files, [1] * len(files))


def _named(files: dict[str, Table]) -> list[Table]:
    """The tables, each with its file's name. If there are several, that is a new column."""
    owners = dict(zip(files, _owners([*files]), strict=True)) | {STANDARD_INPUT: ""}
    tables = [replace(table, owner=owners[path]) for path, table in files.items()]
    if len(tables) == 1:
        return tables
    taken = {name for table in tables for name in table.names}
    column = next(name for name in ("file", "source file", "(file)") if name not in taken)
    return [table.with_column(column, Hint.FILE, partial(_owner, table)) for table in tables]


def _owner(table: Table, batch: Batch) -> Array:
    """A column that has the name of a table's file in every row."""
    return repeated(table.owner or STANDARD_INPUT, len(batch))
