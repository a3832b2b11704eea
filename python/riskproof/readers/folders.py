"""Several files as one input. A folder stands for every table in it, and the rest are named."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from riskproof.errors import InputError
from riskproof.files import STANDARD_INPUT, StrPath
from riskproof.readers import lm_eval, npy, registry
from riskproof.readers.naming import shortest_names
from riskproof.readers.streams import NotATable, suffix, unpacked_name
from riskproof.reading import Reading
from riskproof.tables import names
from riskproof.tables.arrays import Array, repeated
from riskproof.tables.names import Hint
from riskproof.tables.table import Batch, Table
from riskproof.text import counted, quoted_list

MAX_FILES = 100_000
_OF_RESULTS = (Hint.ID, Hint.EXAMPLE, Hint.INDEX, Hint.TRUTH, Hint.RIGHT, Hint.WRONG, Hint.SCORE)


def read_paths(
    paths: Sequence[str], reading: Reading, stack: ExitStack, columns: Any, beside: Any
) -> list[Table]:
    """`columns` and `beside` are for arrays, which have neither names nor ids."""
    files = _expand(paths)
    arrays = [
        path for path, optional in files.items() if path.lower().endswith(".npy") and not optional
    ]
    read = {
        path: (_if_table if optional else registry.read_file)(path, reading, stack)
        for path, optional in files.items()
        if path not in arrays
    }
    tables = {path: table for path, table in read.items() if table}
    skipped = [path for path in read if path not in tables]
    if arrays and not tables:
        found = [npy.read_columns(dict(zip(_owners(arrays), arrays, strict=True)), columns, beside)]
    elif beside or columns is not None:
        raise InputError(
            "a file names its own columns: give label, by and cluster as names, and no names"
        )
    elif not tables:
        raise InputError(f"{paths[0]} is a folder with no table that riskproof reads")
    else:
        tables.update({path: registry.read_file(path, reading, stack) for path in arrays})
        found = _named(tables)
    note = f"Skipped {counted(len(skipped), 'file')} with no table: {quoted_list(skipped, 12)}."
    return [replace(found[0], notes=[*found[0].notes, *[note] * bool(skipped)]), *found[1:]]


def holds(folder: str, target: StrPath) -> bool:
    """Whether a file is one of those that the folder stands for."""
    for path in _walk(Path(folder), set()):
        if Path(path).exists() and Path(path).samefile(target):
            with ExitStack() as stack, suppress(InputError):
                return registry.is_table_name(path) or bool(_if_table(path, Reading(), stack))
            return True
    return False


def _expand(paths: Sequence[str]) -> dict[str, bool]:
    """Each file, and whether a folder has it further down, or under a name that is no table's."""
    files: dict[str, bool] = {}
    seen: set[str] = set()
    for path in paths:
        is_folder = path != STANDARD_INPUT and Path(path).is_dir()
        for file in _walk(Path(path), set()) if is_folder else [path]:
            required = registry.is_table_name(file) and Path(file).parent == Path(path)
            optional = is_folder and not required
            if (real := os.path.realpath(file)) in seen and not optional:
                raise InputError(f"{file} is given twice")
            seen.add(real)
            files[file] = optional
            if len(files) > MAX_FILES:
                raise InputError(f"{path} has over {MAX_FILES:,} files; name the tables")
    return files


def _walk(folder: Path, seen: set[Path]) -> Iterator[str]:
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if not path.is_dir():
            yield str(path)
        elif path.resolve() not in seen:
            yield from _walk(path, seen)


def _if_table(path: str, reading: Reading, stack: ExitStack) -> Table | None:
    """Settings and notes stand beside results. A damaged table may be results, though."""
    is_json, is_named = suffix(path) == ".json", registry.is_table_name(path)
    try:
        table = registry.read_file(path, reading, stack) if Path(path).is_file() else None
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
    """A candidate is named after its file."""
    files = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100, as links keep their names
    stems = [unpacked_name(str(file)).with_suffix("") for file in files]
    return shortest_names(stems if len(set(stems)) == len(stems) else files, [1] * len(files))


def _named(files: dict[str, Table]) -> list[Table]:
    owners = dict(zip(files, _owners([*files]), strict=True)) | {STANDARD_INPUT: ""}
    tables = lm_eval.adapt([replace(table, owner=owners[path]) for path, table in files.items()])
    if len(tables) == 1:
        return tables
    taken = {name for table in tables for name in table.names}
    column = next(name for name in ("file", "source file", "(file)") if name not in taken)
    return [table.with_column(column, Hint.FILE, partial(_owner, table)) for table in tables]


def _owner(table: Table, batch: Batch) -> Array:
    return repeated(table.owner or STANDARD_INPUT, len(batch))
