"""The one scorer: from a batch of rows to losses, keys, and whatever is wrong with them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.inputs.arrays import (
    Array,
    as_text,
    coded,
    from_numpy,
    is_by_row,
    repeated,
    strings,
    to_numpy,
)
from riskproof.inputs.cells import matches_condition, meaning
from riskproof.inputs.count import scale, units
from riskproof.inputs.count.keys import joint_key, key_of
from riskproof.inputs.count.labels import Labels, Matches, class_name
from riskproof.inputs.count.part import CANDIDATE, EXAMPLE, GROUP, LABELS, TOTALS, Part
from riskproof.inputs.count.roles import Roles
from riskproof.inputs.names import SUMMARY
from riskproof.inputs.reading import Reading
from riskproof.inputs.table import NO_ID, SEPARATOR, Batch, Fault
from riskproof.inputs.threads import in_parallel
from riskproof.limits import BILLION, MAX_GROUPS
from riskproof.losses import Piece, Values
from riskproof.shards import Additive
from riskproof.text import option, quoted

CELLS_AT_ONCE = 2**19
NO_VALUE = (
    "is a missing value; fill it in, or say what it means: --missing error counts it as an error, "
    "and --missing exclude leaves its candidate out"
)
_NO_LABEL = "is a missing label; fill it in, remove the row, or spell that class another way"
_HEADER = "repeats the header; remove the row"


@dataclass
class Contents(Additive):
    """What some rows held."""

    counts: Counter[str] = field(default_factory=Counter)
    """Of `rows` that were scored, and of `blank` ones."""
    cells: Counter[tuple[str, int]] = field(default_factory=Counter)
    """By column, of predictions that are `empty`, `near`, `respelled` or `wordy`."""
    missing: Counter[str] = field(default_factory=Counter)
    """Missing results, by candidate."""
    totals: Any = 0
    """The sum of the pieces' totals."""
    faults: dict[int, Fault] = field(default_factory=dict)
    """The first in each column."""
    summaries: set[Fault] = field(default_factory=set)
    """Rows of totals, which are faults if an example follows."""
    last_rows: set[int] = field(default_factory=set)
    groups: set[str] = field(default_factory=set)
    rows: list[NDArray[np.int64]] = field(default_factory=list)
    """If the table is growing, the numbers of the rows that were scored."""
    empty_rows: list[tuple[int, NDArray[np.int64]]] = field(default_factory=list)
    """If so, a column and some rows in which it has no result."""


@dataclass(frozen=True)
class Scorer:
    """Serves any thread or worker. It raises no refusal, but records the faults that it finds."""

    roles: Roles
    reading: Reading
    owner: str = ""
    """The candidate of a long table in which no column names one."""
    decimal_comma: bool = False
    offset: int = 0
    """Added to the numbers of rows, to tell files apart."""
    growing: bool = False
    """Whether a missing result may be yet to come."""

    def scan(
        self, batches: Iterator[Batch], report: Callable[[float], None] = lambda _: None
    ) -> tuple[Contents, Part]:
        """A fault ends the scan, and so do too many groups."""
        contents, part = Contents(), Part()
        for done, more, scored in in_parallel(self._score, batches):
            contents.add(more)
            part.add(scored)
            report(done)
            if contents.faults or len(contents.groups) > MAX_GROUPS:
                break
        return contents, part

    def _examples(self, batch: Batch, contents: Contents) -> Batch:
        """The rows that are wanted, and are neither blank nor totals."""
        roles = self.roles
        contents.counts["blank"] += batch.blank_rows
        # In a table of nothing but results, a blank row is an example whose results are missing.
        if len(batch) and (naming := roles.naming_rows):
            blank = batch.blank(chain(naming, roles.in_file))
            contents.counts["blank"] += int(blank.sum())
            batch = batch.only(~blank)
        for column, value in roles.conditions:
            batch = batch.only(batch.matching(column, partial(matches_condition, value=value)))
        if (marker := roles.marker) is None or not len(batch) or roles.shape == "leaderboard":
            return batch
        if not re.match(SUMMARY, batch.text(marker, len(batch) - 1).strip()):
            return batch  # totals stand at the end
        texts = pc.utf8_trim_whitespace(as_text(batch.column(marker)))
        totals = to_numpy(pc.match_substring_regex(texts, SUMMARY))
        contents.summaries = {
            self._fault(batch, marker, r, NO_ID) for r in np.flatnonzero(totals).tolist()
        }
        return batch.only(~totals)

    def _score(self, whole: Batch) -> tuple[float, Contents, Part]:
        contents, roles = Contents(), self.roles
        if not len(batch := self._examples(whole, contents)):
            return whole.done, contents, Part()
        keys, rows = self._keys(batch), batch.rows + self.offset
        contents.counts["rows"], contents.last_rows = len(batch), {int(rows[-1])}
        contents.rows = [rows] * self.growing
        if roles.shape == "leaderboard":  # its numbers are read together, to find their unit
            keys[TOTALS] = as_text(batch.column(roles.values[0]))
            return whole.done, contents, Part.of(rows, keys)
        labels = None if roles.label is None else self._labels(batch, roles.label, contents)
        if roles.grouping is not None:
            keys[GROUP] = self._groups(batch, roles.grouping, contents)
        for column in roles.unnamed:
            filled = batch.matching(column, lambda text: meaning(text) is not None)
            self._note(contents, batch, column, filled, "is under no name; name every column")
        by_row = batch.matrix is not None and is_by_row(batch.matrix)
        step = len(roles.values) if by_row else max(1, CELLS_AT_ONCE // len(batch))
        groups = (roles.values[start : start + step] for start in range(0, len(roles.values), step))
        pieces = []
        for some, found in in_parallel(partial(self._columns, batch, labels, keys), groups):
            pieces += some
            contents.add(found)
        piece = Piece.stack(pieces)
        contents.totals = piece.totals
        return whole.done, contents, Part.of(rows, keys, [piece])

    def _keys(self, batch: Batch) -> dict[str, Array]:
        roles = self.roles
        keys = {side.name: key_of(batch.column(p), few=True) for p, side in roles.sides.items()}
        if len(ids := list(map(batch.column, roles.ids))) == 1:
            keys[EXAMPLE] = key_of(ids[0])
        elif ids:
            keys[EXAMPLE] = joint_key(ids, SEPARATOR)
        if len(naming := list(map(batch.column, roles.candidate))) > 1:
            naming = [joint_key(naming, "/", whole=True)]
        if roles.shape != "wide":
            naming = naming or [repeated(self.owner, len(batch))]
            keys[CANDIDATE] = key_of(naming[0], few=True, whole=True)
        if roles.label is not None and (roles.sides or roles.shape == "long" or self.reading.id):
            keys[LABELS] = key_of(batch.column(roles.label), few=True)
        return keys

    def _groups(self, batch: Batch, column: int, contents: Contents) -> Array:
        """Clusters are told apart as ids are, and groups as classes are."""
        if self.reading.by is None:
            return key_of(batch.column(column))
        positions, texts = coded(batch.column(column))
        match = self.reading.match if self.roles.by_label else None
        names = [class_name(text, self.decimal_comma, match) for text in texts.to_pylist()]
        used = {names[k] for k in np.flatnonzero(np.bincount(positions)).tolist()}
        contents.groups = set(islice(used - {""}, MAX_GROUPS + 1))
        return key_of(pa.DictionaryArray.from_arrays(from_numpy(positions), strings(names)))

    def _labels(self, batch: Batch, column: int, contents: Contents) -> Labels:
        labels = Labels(batch.column(column), self.decimal_comma, self.reading.match)
        self._note(contents, batch, column, labels.missing(), _NO_LABEL)
        if labels.are_numbers:
            return labels
        name, first = self.roles.names[column], self.roles.values[0]
        headers = labels.reading(name) | labels.reading(f"\ufeff{name}")
        if headers.any():
            texts = as_text(batch.column(first)).filter(from_numpy(headers)).to_pylist()
            headers[headers] = [
                text.strip("\ufeff \t") == self.roles.names[first] for text in texts
            ]
            self._note(contents, batch, column, headers, _HEADER)
        # With no id, `Total` stands under the label. It is no class if a number stands beside it.
        last = len(batch) - 1
        if re.match(SUMMARY, batch.text(column, last).strip()) and isinstance(
            meaning(batch.text(first, last), True), Decimal
        ):
            self._note(
                contents,
                batch,
                column,
                batch.rows == batch.rows[-1],
                "looks like a summary; remove the row",
            )
        return labels

    def _columns(
        self, batch: Batch, labels: Labels | None, keys: dict[str, Array], columns: Sequence[int]
    ) -> tuple[list[Piece], Contents]:
        contents, pieces, start = Contents(), [], 0
        for cells in self._interpreted(batch, labels, columns):
            count = len(cells.wrong if isinstance(cells, Matches) else _first(cells))
            some = columns[start : (start := start + count)]
            if isinstance(cells, Matches):
                pieces.append(Piece.of(self._mistakes(batch, some, cells, contents)))
            else:
                pieces.append(Piece.of(self._losses(batch, some, cells, keys, contents)))
        return pieces, contents

    def _interpreted(
        self, batch: Batch, labels: Labels | None, columns: Sequence[int]
    ) -> Sequence[Matches | Values]:
        """The cells, a run of columns at a time."""
        if ends := self.reading.range:
            runs = batch.runs(columns)
            return [scale.of_arrays(run, len(batch), self.decimal_comma, ends) for run in runs]
        if batch.matrix is not None and columns[-1] < batch.matrix.shape[1]:
            together = columns[-1] - columns[0] == len(columns) - 1  # then nothing is copied
            cells = batch.matrix[:, slice(columns[0], columns[-1] + 1) if together else columns].T
            found = labels.compare_numbers(cells) if labels else units.of_matrix(cells)
            if found is not None:
                return [found]
        work = (
            labels.compare
            if labels
            else partial(units.of_arrays, rows=len(batch), decimal_comma=self.decimal_comma)
        )
        return list(map(work, batch.runs(columns)))

    def _mistakes(
        self, batch: Batch, columns: Sequence[int], found: Matches, contents: Contents
    ) -> Values:
        for kind in ("empty", "near", "wordy", "respelled"):
            if (flags := getattr(found, kind)) is not None:
                for k in np.flatnonzero(flags.any(axis=1)).tolist():
                    contents.cells[kind, columns[k]] += int(np.count_nonzero(flags[k]))
                    if self.growing and kind == "empty" and self.roles.shape == "wide":
                        contents.empty_rows.append((columns[k], batch.rows[flags[k]] + self.offset))
        if found.respelled is not None and self.reading.match is None:
            for k in np.flatnonzero(found.respelled.any(axis=1)).tolist():
                assert self.roles.label is not None
                label = batch.text(self.roles.label, int(found.respelled[k].argmax()))
                problem = (
                    f"is the same number as its label {quoted(label)}, but not the same text; give "
                    "--match text if they are different answers, or --match number if they are one"
                )
                self._note(contents, batch, columns[k], found.respelled[k], problem)
        return found.wrong

    def _losses(
        self,
        batch: Batch,
        columns: Sequence[int],
        values: Values,
        keys: dict[str, Array],
        contents: Contents,
    ) -> Values:
        scores = self.roles.cells == "scores"
        if not isinstance(values, tuple):
            return ~values if scores else values
        low, high = values
        if low.min() < 0:
            for k in np.flatnonzero(low.min(axis=1) < 0).tolist():
                self._note_values(batch, columns[k], low[k], keys, contents)
            worst = np.int32(0 if scores else BILLION)
            low, high = np.where(low < 0, worst, low), np.where(low < 0, worst, high)
        return (BILLION - high, BILLION - low) if scores else (low, high)

    def _note_values(
        self,
        batch: Batch,
        column: int,
        low: NDArray[Any],
        keys: dict[str, Array],
        contents: Contents,
    ) -> None:
        name, missing = self.roles.names[column], low == units.MISSING
        if CANDIDATE in keys:
            contents.missing.update(
                as_text(keys[CANDIDATE].filter(from_numpy(missing))).to_pylist()
            )
        else:
            contents.missing[name] += int(missing.sum())
        if self.growing:
            contents.empty_rows.append((column, batch.rows[missing] + self.offset))
        bad = low == units.INVALID if self.reading.missing or self.growing else low < 0
        text = batch.text(column, row := int(bad.argmax()))
        problem = f"is not from 0 to 1, as {self.roles.cells} must be; correct it, "
        if (ends := self.reading.range) and scale.is_ambiguous(text, self.decimal_comma, ends):
            problem = "could be read in two ways under --range; write it as a plain number, "
        elif ends:
            problem = f"is not from {ends[0]:f} to {ends[1]:f}, as --range says; correct it, "
        elif not isinstance(meaning(text, True), str):
            problem += "declare the scale with --range LO HI, "
        if self.roles.shape == "wide":
            problem += f"or give {option('--ignore', name)} if the column is no candidate"
        else:
            problem += "or choose another column with --value"
        problem = NO_VALUE if missing[row] else _HEADER if text.strip() == name else problem
        self._note(contents, batch, column, bad, problem)

    def _note(
        self, contents: Contents, batch: Batch, column: int, bad: NDArray[np.bool_], problem: str
    ) -> None:
        if bad.any() and column not in self.roles.unchosen:
            fault = self._fault(batch, column, int(bad.argmax()), problem)
            contents.add(Contents(faults={column: fault}))

    def _fault(self, batch: Batch, column: int, row: int, problem: str) -> Fault:
        number = int(batch.rows[row]) + self.offset
        return Fault(number, self.roles.names[column], batch.text(column, row), problem)


def _first(values: Values) -> NDArray[Any]:
    return values[0] if isinstance(values, tuple) else values
