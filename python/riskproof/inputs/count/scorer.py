"""The one scorer: from the cells of a value to losses, and to whatever is wrong with them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from riskproof.common.threads import in_parallel
from riskproof.common.validation import BILLION
from riskproof.inputs.arrays import Array, coded, is_by_row
from riskproof.inputs.cells import meaning
from riskproof.inputs.count import floats, scale, units
from riskproof.inputs.count.findings import Fault, Findings
from riskproof.inputs.count.labels import Labels, Matches
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Value
from riskproof.inputs.table import Batch
from riskproof.losses.chunks import Chunk, Values, as_bounds
from riskproof.messages.text import quoted

CELLS_AT_ONCE = 2**19
MAX_PROFILED = 100
"""With more candidates, their predicted classes are not gathered."""
REPEATS_HEADER = "repeats the header; remove the row"


class Scorer(Struct, frozen=True):
    """Scores one value on one batch. It refuses nothing, but records the faults that it finds."""

    batch: Batch
    names: Sequence[str]
    """Of the table's columns."""
    positions: Sequence[int]
    """Of the value's columns."""
    place: int
    """The value's place in the schema."""
    value: Value
    labels: Labels | None
    owners: Array | None
    """Each row's candidate, unless the table is wide."""
    reading: Reading
    decimal_comma: bool
    keeps_empty_rows: bool
    numbers: NDArray[np.float64] | None
    """The cells as floats, by column and then row, if they have no scale."""

    def score(self) -> tuple[Chunk, Findings]:
        """The losses, by column and then row. Groups of columns are worked on side by side."""
        batch, positions = self.batch, self.positions
        by_row = batch.matrix is not None and is_by_row(batch.matrix)
        at_once = by_row or self.numbers is not None
        step = len(positions) if at_once else max(1, CELLS_AT_ONCE // len(batch))
        groups = (positions[start : start + step] for start in range(0, len(positions), step))
        chunks = []
        findings = Findings()
        for some, found in in_parallel(self._score_columns, groups):
            chunks += some
            findings.add(found)
        return Chunk.stack(chunks), findings

    def _score_columns(self, columns: Sequence[int]) -> tuple[list[Chunk], Findings]:
        """The losses of some of the value's columns, and the findings in them."""
        chunks = []
        findings = Findings()
        start = 0
        for cells in self._interpreted(columns):
            if isinstance(cells, Matches):
                losses = self._mistakes(columns[start:], cells, findings)
            else:
                losses = self._losses(columns[start:], cells, findings)
            chunks.append(Chunk.of(losses))
            start += len(chunks[-1].cells)
        return chunks, findings

    def _interpreted(self, columns: Sequence[int]) -> Iterator[Matches | Values]:
        """The cells, a run of columns at a time."""
        batch = self.batch
        labels = self.labels
        comma = self.decimal_comma
        if self.numbers is not None:
            return iter([floats.as_units(self.numbers, self.value)])
        if labels and not self.value.has_classes:
            runs = batch.runs(columns)
            chances = (units.of_arrays(run, len(batch), comma, "losses") for run in runs)
            return (units.squared_errors(each, labels.positive) for each in chances)
        ends = self.value.range
        if ends:
            return (scale.of_arrays(run, len(batch), comma, ends) for run in batch.runs(columns))
        if batch.matrix is not None and columns[-1] < batch.matrix.shape[1]:
            together = columns[-1] - columns[0] == len(columns) - 1  # then nothing is copied
            cells = batch.matrix[:, slice(columns[0], columns[-1] + 1) if together else columns].T
            found = labels.compare_numbers(cells) if labels else units.of_matrix(cells)
            if found is not None:
                return iter([found])
        if labels:
            return map(labels.compare, batch.runs(columns))
        runs = batch.runs(columns)
        return (units.of_arrays(run, len(batch), comma, self.value.cells) for run in runs)

    # Predictions

    def _mistakes(self, columns: Sequence[int], found: Matches, findings: Findings) -> Values:
        """The losses of predictions. Whatever is odd in them goes into the findings."""
        for kind in ("near", "wordy", "quantity"):
            for k, flags in _flagged(getattr(found, kind)):
                findings.predictions[kind, self.names[columns[k]]] += int(np.count_nonzero(flags))
        for k, flags in _flagged(None if self.reading.match else found.respelled):
            assert self.labels is not None
            row = int(flags.argmax())
            label = self.labels.text(row)
            problem = f"is the same number as its label {quoted(label)}, but not the same text"
            findings.respelled[self.names[columns[k]]] = self._fault(columns[k], row, problem)
        for k, flags in _flagged(found.empty):
            self._note_missing(columns[k], flags, findings)
        self._note_classes(columns, found, findings)
        wrong = found.wrong
        if self.value.positive is not None:
            wrong = self._against_the_rest(columns, found, findings)
        if self.reading.missing == "unknown" and found.empty is not None and found.empty.any():
            return as_bounds(wrong & ~found.empty)[0], as_bounds(wrong)[1]
        return wrong

    def _against_the_rest(
        self, columns: Sequence[int], found: Matches, findings: Findings
    ) -> NDArray[np.bool_]:
        """The predictions that are empty, or wrong on whether the class is the positive one."""
        assert self.labels is not None
        for k, flags in _flagged(self.labels.strays(found)):
            findings.strays[self.names[columns[k]]] += found.profile(k, flags)
        wrong = self.labels.are_positive(found.cells, found.texts) != self.labels.positive
        return np.asarray(wrong if found.empty is None else wrong | found.empty)

    def _note_classes(self, columns: Sequence[int], found: Matches, findings: Findings) -> None:
        """Gather what a candidate predicts if it is never right on some class of this batch. If
        that is so of the whole table, then it is so of every batch."""
        assert self.labels is not None
        if self.owners is None:
            if len(self.positions) <= MAX_PROFILED:
                for k in np.flatnonzero(self.labels.miss_a_class(found.wrong)).tolist():
                    findings.predicted[self.names[columns[k]]] = found.profile(k, slice(None))
            return
        owners, names = coded(self.owners)
        present = np.flatnonzero(np.bincount(owners))
        if len(present) <= MAX_PROFILED:
            lacking = self.labels.owners_miss_a_class(found.wrong[0], owners)
            for owner in present[lacking[present]].tolist():
                findings.predicted[names[owner].as_py()] += found.profile(0, owners == owner)

    # Scores and losses

    def _losses(self, columns: Sequence[int], values: Values, findings: Findings) -> Values:
        """The losses of scores or losses. Bad and missing cells go into the findings."""
        scores = self.value.cells == "scores"
        if not isinstance(values, tuple):
            return ~values if scores else values
        low, high = values
        if low.min() >= 0:
            return (BILLION - high, BILLION - low) if scores else values
        for k, _ in _flagged(low == units.INVALID):
            findings.faults[self.names[columns[k]]] = self._bad_cell(columns[k], low[k])
        for k, flags in _flagged(low == units.MISSING):
            self._note_missing(columns[k], flags, findings)
        least, most = (BILLION - high, BILLION - low) if scores else values
        worst = np.int32(BILLION)
        best = np.int32(0) if self.reading.missing == "unknown" else worst
        return np.where(low < 0, best, least), np.where(low < 0, worst, most)

    def _bad_cell(self, column: int, low: NDArray[Any]) -> Fault:
        """What is wrong with the first invalid cell of a column."""
        row = int((low == units.INVALID).argmax())
        ends = self.value.range
        text = self.batch.text(column, row)
        number = meaning(text.strip().removesuffix("%"), True)
        is_word = isinstance(number, str) and number.lstrip("+-").lower() != "inf"
        flag = "--scale" if self.reading.measures else "--range"
        usage = "--scale COL" if self.reading.measures else "--range"
        if text.strip() == self.names[column]:
            problem = REPEATS_HEADER
        elif self.value.metric == "brier":
            problem = "is no probability from 0 to 1, which the Brier score needs"
        elif self.value.is_unscaled:
            problem = "is not a plain, finite number"
        elif is_word:
            problem = f"holds words, but {self.value.cells} must be numbers"
        elif ends and scale.is_ambiguous(text, self.decimal_comma, ends):
            problem = f"could be read in two ways under {flag}; write it as a plain number"
        elif ends:
            problem = f"is not from {ends[0]:f} to {ends[1]:f}, as {flag} says"
        else:
            problem = f"is not from 0 to 1; correct it, or declare the scale with {usage} LO HI"
        fault = self._fault(column, row, problem)
        # In a wide table, a column of words may be no candidate at all.
        has_results = 2 * np.count_nonzero(low >= 0) > len(low)
        is_private = is_word and self.owners is None and not has_results
        return fault._replace(text=None) if is_private else fault

    def _note_missing(self, column: int, missing: NDArray[np.bool_], findings: Findings) -> None:
        """Record how many results each candidate lacks in a column, and the first."""
        name = self.names[column]
        rows = np.flatnonzero(missing)
        if self.owners is None:
            found = [(name, int(rows[0]), len(rows))]
        else:
            owners, names = coded(self.owners)
            distinct, firsts, counts = np.unique(
                owners[rows], return_index=True, return_counts=True
            )
            texts = (names[owner].as_py() for owner in distinct.tolist())
            found = list(zip(texts, rows[firsts].tolist(), counts.tolist(), strict=True))
        for candidate, row, count in found:
            findings.missing[self.place, candidate] += count
            fault = Fault(int(self.batch.rows[row]), name, None, "has no result")
            findings.first_missing[self.place, candidate] = fault
        if self.keeps_empty_rows:
            findings.empty_rows.append((name, self.batch.rows[rows]))

    def _fault(self, column: int, row: int, problem: str) -> Fault:
        number = int(self.batch.rows[row])
        return Fault(number, self.names[column], self.batch.text(column, row), problem)


def _flagged(flags: NDArray[np.bool_] | None) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    """Each column that has a flag, with its flags."""
    if flags is not None:
        for column in np.flatnonzero(flags.any(axis=1)).tolist():
            yield column, flags[column]
