"""From whatever a caller passes to counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from riskproof.counts import Counts
from riskproof.errors import InputError
from riskproof.files import paths_in
from riskproof.reading import LABEL, Kind, Reading
from riskproof.tables.formats import arrays, estimators, paths
from riskproof.tables.layout import lay_out
from riskproof.tables.shapes.leaderboard import count_leaderboard
from riskproof.tables.shapes.long import Records
from riskproof.tables.shapes.selection import Found
from riskproof.tables.shapes.wide import count_wide
from riskproof.tables.table import Table


@dataclass(frozen=True)
class Loaded:
    """An input, counted."""

    counts: Counts
    candidates: int
    """How many it has, with those that were left out."""
    reading: Reading


def load(
    data: Any,
    reading: Reading,
    *,
    labels: Any = None,
    names: Sequence[str] | None = None,
    features: Any = None,
) -> Loaded:
    """`labels` are the right answers if they are not a column, and `features` is estimators' X."""
    found, cells = _count(data, reading, labels, names, features)
    label = (reading.label or LABEL) if cells == "predictions" else None
    reading = msgspec.structs.replace(reading, cells=cells, label=label)
    return Loaded(found.counts, found.candidates, reading)


def _count(
    data: Any, reading: Reading, labels: Any, names: Sequence[str] | None, features: Any
) -> tuple[Found, Kind]:
    if (models := estimators.named_estimators(data, names)) is not None:
        if features is None or labels is None:
            raise InputError("estimators need held-out data: pass X and y")
        data, names = estimators.predictions(models, features), None
    elif features is not None:
        raise InputError(
            "X is for fitted estimators, but the data is not one, nor a list or dict of them"
        )
    if files := paths_in(data):
        return _count_files(paths.expand(files), reading, labels, names)
    if _is_lazy(data):
        from riskproof.tables.lazy import frames

        if labels is not None or names is not None:
            raise InputError(
                "a lazy frame names its own columns: give label as a name, and no names"
            )
        if reading.examples is None:
            return frames.count_lazy(data, reading)
        data = frames.collected(data)
    if reading.examples is not None:
        data = arrays.as_leaderboard(data)
    return _count_table(arrays.read_object(data, names, labels), reading)


def _is_lazy(data: Any) -> bool:
    if type(data).__module__.partition(".")[0] in ("builtins", "numpy", "pandas", "pyarrow"):
        return False
    import narwhals

    return isinstance(narwhals.from_native(data, pass_through=True), narwhals.LazyFrame)


def _count_files(
    files: Sequence[str], reading: Reading, labels: Any, names: Sequence[str] | None
) -> tuple[Found, Kind]:
    owners = paths.candidates_and_tasks(files)
    if all(Path(file).suffix.lower() == ".npy" for file in files):
        # Arrays have no ids, so several are the columns of one table.
        columns = {name: file for file, (name, _) in zip(files, owners, strict=True)}
        source = arrays.SOURCE if len(files) > 1 else files[0]
        return _count_table(paths.read_arrays(columns, source, names, labels), reading)
    if labels is not None or names is not None:
        raise InputError("a file names its own columns: give label as a name, and no names")
    if len(files) == 1:
        with paths.opened(files[0], reading) as table:
            name = "" if files[0] == paths.STANDARD_INPUT else owners[0][0]
            return _count_table(table, reading, name)
    if reading.examples is not None:
        raise InputError("--examples is for a leaderboard, which is one file")
    return _join_files(files, owners, reading)


def _join_files(
    files: Sequence[str], owners: Sequence[tuple[str, str]], reading: Reading
) -> tuple[Found, Kind]:
    """`owners` has each file's candidate and task."""
    records = Records(reading)
    first_read: tuple[str, Kind] | None = None
    for file, (name, task) in zip(files, owners, strict=True):
        with paths.opened(file, reading) as table:
            layout = lay_out(table, reading, table.first_text, alone=False)
            first_read = first_read or (file, layout.cells)
            if layout.cells != first_read[1]:
                raise InputError(
                    f"{file} holds {layout.cells}, but {first_read[0]} holds {first_read[1]}"
                )
            records.add(table, layout, name, task)
    return records.count(), layout.cells


def _count_table(table: Table, reading: Reading, name: str = "") -> tuple[Found, Kind]:
    layout = lay_out(table, reading, table.first_text)
    if layout.shape == "long":
        records = Records(reading)
        records.add(table, layout, name)
        return records.count(), layout.cells
    count = count_wide if layout.shape == "wide" else count_leaderboard
    return count(table, layout, reading), layout.cells
