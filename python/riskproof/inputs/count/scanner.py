"""Scanning one table by its schema: its rows become losses, keys and findings."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, partial
from itertools import chain, islice

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from riskproof.common.threads import in_parallel
from riskproof.common.validation import MAX_GROUPS
from riskproof.inputs import names
from riskproof.inputs.arrays import Array, as_text, coded, from_numpy, repeated, strings, to_numpy
from riskproof.inputs.cells import marks_failure, matches_condition, meaning
from riskproof.inputs.count import floats
from riskproof.inputs.count.findings import NO_ID, Fault, Findings
from riskproof.inputs.count.keys import RecentKeys, joint_key, key_of
from riskproof.inputs.count.labels import Labels, class_name
from riskproof.inputs.count.partition import (
    CANDIDATE,
    EXAMPLE,
    FIRST_HUMAN,
    GROUP,
    POSITIVE,
    TOTALS,
    Partition,
)
from riskproof.inputs.count.profile import Profile
from riskproof.inputs.count.scorer import REPEATS_HEADER, Scorer
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Schema, Value
from riskproof.inputs.table import SEPARATOR, Batch
from riskproof.losses.chunks import Chunk

ROW_NUMBERS = (Hint.INDEX, Hint.POSITION)
IDENTIFYING = (Hint.ID, Hint.EXAMPLE, Hint.TEXT, Hint.CLUSTER)
BY_DESIGN = (Hint.GROUP, Hint.SUBJECT, Hint.MEASURE, Hint.SETTING, Hint.TRUTH, Hint.TASK)
"""Columns in which rows differ by design, and not by what came of them."""
_KEYED = (*ROW_NUMBERS, *IDENTIFYING, *BY_DESIGN, Hint.COUNTER)
_UNPROFILED = (*ROW_NUMBERS, Hint.ID, Hint.NESTED)
_NO_LABEL = "is a missing label; fill it in, remove the row, or spell that class another way"


def keyed_columns(schema: Schema, reading: Reading) -> dict[str, Hint]:
    """The columns whose every cell is kept, as the checks ask which rows share one."""
    keyed = {column: hint for column, hint in schema.aside if hint in _KEYED}
    if schema.ids:
        keyed = {column: hint for column, hint in keyed.items() if hint is not Hint.POSITION}
    numbered = any(hint in ROW_NUMBERS for hint in keyed.values())
    may_recur = schema.ids and (schema.layout == "long" or reading.repeats)
    if schema.label is not None and (numbered or may_recur):
        keyed[schema.label] = Hint.TRUTH
    return keyed


def _is_filled(text: str) -> bool:
    """Whether a cell has a value."""
    return meaning(text) is not None


@dataclass(frozen=True)
class Scanner:
    """Scans one table, on any thread or worker. It records faults, and refuses nothing."""

    schema: Schema
    names: Sequence[str]
    reading: Reading
    owner: str
    """The candidate of a long table in which no column names one."""
    file_column: str | None
    """The column that was added for the file's name."""
    decimal_comma: bool
    offset: int
    """Added to the numbers of rows, to tell files apart."""
    growing: bool
    """Whether a missing result may be yet to come."""
    recent_keys: RecentKeys
    """Shared with the scanners of the other tables."""
    _settled: set[str] = field(default_factory=set)
    """Columns of which no further cell could change what the checks say, so none is read."""

    def scan(
        self, batches: Iterator[Batch], report: Callable[[float], None] = lambda _: None
    ) -> tuple[Findings, Partition]:
        """The findings and the scored rows of some batches.

        A fault ends the scan, and so do too many groups.
        """
        findings = Findings()
        partition = Partition()
        for done, found, scored in in_parallel(self._scan_batch, batches):
            findings.add(found)
            partition.add(scored)
            report(done)
            if findings.faults or len(findings.groups) > MAX_GROUPS:
                break
        return findings, partition

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def _counted(self) -> list[list[int]]:
        """The positions of each value's columns."""
        return [[self._positions[c] for c in value.columns] for value in self.schema.values]

    def _cells(self, batch: Batch, column: str) -> Array:
        return batch.column(self._positions[column])

    def _scan_batch(self, whole: Batch) -> tuple[float, Findings, Partition]:
        """How much of the table is read with a batch, its findings, and its scored rows."""
        schema = self.schema
        findings = Findings()
        batch = self._examples(replace(whole, rows=whole.rows + self.offset), findings)
        if not len(batch):
            return whole.done, findings, Partition()
        findings.rows = len(batch)
        findings.last_rows = {int(batch.rows[-1])}
        if self.growing:
            findings.row_numbers = [batch.rows]
        keys = self._keys(batch, findings)
        labels = None if schema.label is None else self._labels(batch, schema.label, findings)
        self._profile(batch, keys, labels, findings)
        if schema.layout == "leaderboard":  # its numbers are read together, to find their unit
            keys[TOTALS] = as_text(batch.column(self._counted[0][0]))
            return whole.done, findings, Partition.of(batch.rows, keys, {}, {})
        return whole.done, findings, self._scored(batch, keys, labels, findings)

    def _scored(
        self, batch: Batch, keys: dict[str, Array], labels: Labels | None, findings: Findings
    ) -> Partition:
        """The rows of a batch, with the losses of every value."""
        schema = self.schema
        flags = [column for column, hint in schema.aside if hint is Hint.FAILURE]
        chunks = {}
        kept = {}
        for place, value in enumerate(schema.values):
            numbers = None
            if value.is_unscaled:
                numbers = floats.of_columns(batch, self._counted[place], self.decimal_comma)
                if value.real:
                    kept[place] = numbers
            chunks[place], found = Scorer(
                batch,
                self.names,
                self._counted[place],
                place,
                value,
                labels=labels if value.cells == "predictions" else None,
                owners=keys.get(CANDIDATE),
                reading=self.reading,
                decimal_comma=self.decimal_comma,
                keeps_empty_rows=self.growing or bool(flags),
                numbers=numbers,
            ).score()
            findings.add(found)
        findings.totals = np.stack([chunk.totals for chunk in chunks.values()])
        for place, value in enumerate(schema.values):
            if value.is_judged:
                chunks[FIRST_HUMAN - place] = self._humans(batch, value, findings)
        if labels is not None and schema.positive is not None:
            chunks[POSITIVE] = Chunk.of(labels.positive[None])
            findings.positives = int(np.count_nonzero(labels.positive))
        for column in flags:
            self._note_failures(batch, column, findings)
        if not self.growing:
            findings.empty_rows = []
        return Partition.of(batch.rows, keys, chunks, kept)

    def _humans(self, batch: Batch, value: Value, findings: Findings) -> Chunk:
        """The losses that people gave. They are unknown on the rows that nobody graded."""
        chunk, found = Scorer(
            batch,
            self.names,
            [self._positions[str(value.human)]],
            FIRST_HUMAN,
            value,
            labels=None,
            owners=None,
            reading=msgspec.structs.replace(self.reading, missing="unknown"),
            decimal_comma=self.decimal_comma,
            keeps_empty_rows=False,
            numbers=None,
        ).score()
        findings.add(Findings(faults=found.faults))
        return chunk

    def _examples(self, batch: Batch, findings: Findings) -> Batch:
        """The rows that are wanted, and are neither blank nor totals."""
        schema = self.schema
        findings.blank_rows = batch.blank_rows
        # In a table of nothing but results, a blank row is an example whose results are missing.
        if len(batch) and self._naming:
            blank = batch.blank(chain(self._naming, self._in_file))
            findings.blank_rows += int(blank.sum())
            batch = batch.only(~blank)
        for column, value in schema.where:
            wanted = partial(matches_condition, value=value)
            batch = batch.only(batch.matching(self._positions[column], wanted))
        if len(batch):
            for column in schema.graded_alone:
                batch = batch.only(batch.matching(self._positions[column], _is_filled))
        return self._without_totals(batch, findings)

    def _without_totals(self, batch: Batch, findings: Findings) -> Batch:
        """The rows other than those such as `Total`."""
        schema = self.schema
        row_numbers = (column for column, hint in schema.aside if hint in ROW_NUMBERS)
        marker = next(chain(schema.ids, row_numbers), None)
        if marker is None or not len(batch) or schema.layout == "leaderboard":
            return batch
        if not re.match(names.SUMMARY, batch.text(self._positions[marker], len(batch) - 1).strip()):
            return batch  # totals stand at the end
        texts = pc.utf8_trim_whitespace(as_text(self._cells(batch, marker)))
        totals = to_numpy(pc.match_substring_regex(texts, names.SUMMARY))
        rows = np.flatnonzero(totals).tolist()
        findings.total_rows = {self._fault(batch, marker, row, NO_ID) for row in rows}
        return batch.only(~totals)

    @cached_property
    def _in_file(self) -> list[int]:
        """The columns that a blank row leaves empty."""
        added = {c for c, hint in self.schema.aside if hint is Hint.NESTED} | {self.file_column}
        return [position for name, position in self._positions.items() if name not in added]

    @cached_property
    def _naming(self) -> list[int]:
        """The columns in which every example has something."""
        schema = self.schema
        given = (schema.label, *schema.candidate, *schema.ids, schema.grouping)
        return [self._positions[c] for c in given if c is not None and c != self.file_column]

    def _keys(self, batch: Batch, findings: Findings) -> dict[str, Array]:
        """The keys by which rows are grouped, by role or by column."""
        schema = self.schema
        keyed = keyed_columns(schema, self.reading)
        keys = {c: self.recent_keys.of(c, self._cells(batch, c), few=True) for c in keyed}
        ids = [self._cells(batch, column) for column in schema.ids]
        if len(ids) == 1:
            keys[EXAMPLE] = self.recent_keys.of(EXAMPLE, ids[0])
        elif ids:
            keys[EXAMPLE] = joint_key(ids, SEPARATOR)
        if schema.layout != "wide":
            naming = [self._cells(batch, column) for column in schema.candidate]
            if len(naming) > 1:
                naming = [joint_key(naming, "/", whole=True)]
            owners = naming[0] if naming else repeated(self.owner, len(batch))
            keys[CANDIDATE] = key_of(owners, few=True, whole=True)
        if schema.grouping is not None:
            keys[GROUP] = self._groups(self._cells(batch, schema.grouping), findings)
        return keys

    def _groups(self, cells: Array, findings: Findings) -> Array:
        """The key of each row's group or cluster.

        Clusters are told apart as ids are, and groups as classes are.
        """
        if self.reading.by is None:
            return key_of(cells)
        positions, texts = coded(cells)
        match = self.reading.match if self.schema.grouping == self.schema.label else None
        groups = [class_name(text, self.decimal_comma, match) for text in texts.to_pylist()]
        used = {groups[k] for k in np.flatnonzero(np.bincount(positions)).tolist()}
        findings.groups = set(islice(used - {""}, MAX_GROUPS + 1))
        return key_of(pa.DictionaryArray.from_arrays(from_numpy(positions), strings(groups)))

    def _labels(self, batch: Batch, column: str, findings: Findings) -> Labels:
        """The labels of a batch. One that is missing, a header or a summary is a fault."""
        cells = self._cells(batch, column)
        positive = self.schema.positive
        labels = Labels(cells, self.decimal_comma, self.reading.match, positive)
        self._note(batch, column, labels.missing(), _NO_LABEL, findings)
        if labels.are_numbers:
            return labels
        first = self.schema.values[0].columns[0]
        headers = labels.rows_like(column) | labels.rows_like(f"\ufeff{column}")
        if headers.any():
            texts = as_text(self._cells(batch, first)).filter(from_numpy(headers)).to_pylist()
            headers[headers] = [text.strip("\ufeff \t") == first for text in texts]
            self._note(batch, column, headers, REPEATS_HEADER, findings)
        # With no id, `Total` stands under the label. It is no class if a number stands beside it.
        last = len(batch) - 1
        if re.match(names.SUMMARY, labels.text(last).strip()):
            beside = meaning(batch.text(self._positions[first], last), True)
            summary = (batch.rows == batch.rows[last]) & isinstance(beside, Decimal)
            self._note(batch, column, summary, "looks like a summary; remove the row", findings)
        return labels

    def _profile(
        self, batch: Batch, keys: dict[str, Array], labels: Labels | None, findings: Findings
    ) -> None:
        """Summarize the columns that are not counted. Where they stand beside the candidates of a
        wide table, also see how far their cells are like results."""
        schema = self.schema
        profiled = {column: hint for column, hint in schema.aside if hint not in _UNPROFILED}
        if schema.grouping is not None:
            profiled[schema.grouping] = names.hint(schema.grouping)
        if labels is not None and schema.label is not None:
            profiled.pop(schema.label, None)
            findings.profiles[schema.label] = labels.profile()
        for column in (column for column in profiled if column not in self._settled):
            cells = keys[column] if column in keys else self._cells(batch, column)
            profile = Profile.of(cells)
            findings.profiles[column] = profile
            could_be_results = False
            if schema.layout == "wide" and not schema.values[0].has_classes:
                profile.grade(cells, schema.values[0].range, self.decimal_comma)
                could_be_results = not profile.not_scores
            elif schema.layout == "wide" and labels is not None and schema.label is not None:
                has_many_classes = findings.profiles[schema.label].counts is None
                is_plausible = profiled[column] in names.MAY_NAME_A_CANDIDATE
                could_be_results = profile.counts is not None or has_many_classes or is_plausible
                profile.like_label = labels.count_equal(cells) if could_be_results else 0
            if profile.counts is None and not could_be_results:
                self._settled.add(column)

    def _note_failures(self, batch: Batch, column: str, findings: Findings) -> None:
        """Count the rows that a column marks as failed, and that have their results."""
        is_status = names.plain(column) == "status"
        failed = batch.matching(self._positions[column], partial(marks_failure, status=is_status))
        for _, rows in findings.empty_rows:
            failed &= ~np.isin(batch.rows, rows)
        findings.failures[column] += int(np.count_nonzero(failed))

    def _note(
        self, batch: Batch, column: str, bad: NDArray[np.bool_], problem: str, findings: Findings
    ) -> None:
        """Record the first of the `bad` rows, if any, as a fault."""
        if bad.any():
            fault = self._fault(batch, column, int(bad.argmax()), problem)
            findings.add(Findings(faults={column: fault}))

    def _fault(self, batch: Batch, column: str, row: int, problem: str) -> Fault:
        text = batch.text(self._positions[column], row)
        return Fault(int(batch.rows[row]), column, text, problem)
