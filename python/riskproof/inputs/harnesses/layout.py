"""The layout that the tables of some runs share: which rows and columns are read of each task."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from riskproof.errors import InputError
from riskproof.inputs.arrays import Array, from_objects, repeated
from riskproof.inputs.cells import matches_condition, meaning
from riskproof.inputs.harnesses import fields, measures, questions, reducers
from riskproof.inputs.harnesses.questions import full_id
from riskproof.inputs.harnesses.runs import Figure, Harness, Row, Run, grouped
from riskproof.inputs.harnesses.summaries import distinct_scores
from riskproof.inputs.measures import value_of
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading, Recount
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.repeats import PassRate
from riskproof.inputs.schema import Schema, Value
from riskproof.inputs.selection import is_chosen
from riskproof.inputs.table import Batch, Table
from riskproof.messages.text import counted, quoted

_JUST_OVER_ONE = re.compile(r"1\.0{12}\d+")
"""What a sum of floats leaves of a full score."""


class Layout:
    """What is settled for all the runs alike."""

    def __init__(self, harness: Harness, runs: Sequence[Run], reading: Reading) -> None:
        self.harness = harness
        self.reading = reading
        self._runs = runs
        tasks = {own[0].task: own for own in grouped(runs, lambda run: run.task)}
        self.examples = questions.examples(tasks)
        self.metrics = measures.metrics(tasks, reading)
        """For each value that is read, by task."""
        self.variants = measures.variants(tasks, harness, reading)
        self._schemas = {task: self._schema(own) for task, own in tasks.items()}
        self.rate = PassRate.named(reading.repeats) if reading.repeats else self._own_rate()
        """What is made of the repeats, unless they are averaged."""
        self._named = [
            name
            for name in reading.describing
            if name not in (harness.counter, harness.variant)
            and any(name in row.fields for run in runs for row in run.rows)
        ]
        """The fields that options name, and some row has."""
        self._checked = fields.checked(tasks, self._named)
        self._id_columns: dict[tuple[str, ...], Array] = {}
        """By the task and its ids, which most runs share."""

    def _schema(self, runs: Sequence[Run]) -> Schema:
        """The schema of a task's tables, but for the columns that it sets aside."""
        reading = self.reading
        taken = [each[runs[0].task].taken for each in self.metrics]
        if reading.measures:
            pairs = zip(reading.measures, taken, strict=True)
            values = [value_of(measure, [metric], reading) for measure, metric in pairs]
        else:
            values = [Value((taken[0],), measures.cells(taken[0], runs, reading), reading.range)]
        alike = [task for task, choice in self.metrics[0].items() if choice.taken == taken[0]]
        return Schema(
            "long",
            tuple(values),
            ids=(self.harness.example,),
            logged=True,
            tasks=tuple(alike) if len(alike) < len(self.metrics[0]) else (),
            offered=measures.offered(runs),
            stopped_early=any(run.stopped_early for run in runs),
        )

    def _own_rate(self) -> PassRate | None:
        """The logs' own. A certificate says so if it took that, so a recount has no default."""
        if isinstance(self.reading, Recount) or any(run.stopped_early for run in self._runs):
            return None
        first_figures = []
        for run in self._runs:
            for value in self._schemas[run.task].values:
                if value.cells == "scores" and value.is_plain and value.range is None:
                    figures = self.figures(run, value.columns[0]) or []
                    first_figures += [(run, figure) for figure in figures[:1]]
        return reducers.shared_rate(first_figures)

    def read_of(self, task: str) -> dict[str, Reading]:
        """The metrics that are read of a task, each with the options that would read it alone."""
        reading = self.reading
        values = self._schemas[task].values
        if self.rate:
            reading = msgspec.structs.replace(reading, repeats=str(self.rate))
        if not reading.measures:
            return {values[0].columns[0]: reading}
        alone = {}
        for value in values:
            [metric] = value.columns
            repeats = reading.repeats if reading.pass_rate(value) else None
            alone[metric] = Reading(value.cells, value=metric, repeats=repeats)
        return alone

    def _is_usage(self, task: str, metric: str) -> bool:
        return any(each[task].taken == metric and each[task].is_usage for each in self.metrics)

    # The rows

    def of_variant(self, run: Run) -> Sequence[Row]:
        """A run's rows of the filter, or the like, that is read."""
        variant = self.harness.variant
        if variant is None or not self.variants[run.task].others:
            return run.rows
        return [row for row in run.rows if row.fields[variant] == self.variants[run.task].taken]

    def figures(self, run: Run, metric: str) -> list[Figure] | None:
        """The harness's figures for a metric of a run, or None if that is its cost or such."""
        if self._is_usage(run.task, metric):
            return None
        variant = self.variants[run.task].taken if self.variants else None
        return [each for each in run.figures if (each.metric, each.variant) == (metric, variant)]

    def chosen(self, run: Run, rows: Sequence[Row]) -> Sequence[Row]:
        """Those of the rows that are read."""
        counter = self.harness.counter
        if run.stopped_early:  # whether a later repeat was made may depend on the first
            rows = [row for row in rows if row.fields[str(counter)] == 1]
        if self._named:
            rows = [row if row.scores else self._with_fields(run, row) for row in rows]
        for name, value in self.reading.where:
            if name in (*self._named, counter):
                rows = [r for r in rows if matches_condition(str(r.fields.get(name, "")), value)]
        return rows

    def _with_fields(self, run: Run, row: Row) -> Row:
        """The row of an answer that never came, with the fields that another run has for it."""
        id = full_id(run.task, row.id)
        known = {**self._fields_by_id.get(id, {}), **row.fields}
        for name, _ in self.reading.where:
            if name in self._named and name not in known and id not in self._fields_by_id:
                raise InputError(
                    f"{run.source}: no run got as far as {quoted(id)}, so its {quoted(name)} is "
                    "not known; finish the run, or leave that out of --where"
                )
        return msgspec.structs.replace(row, fields=known)

    @cached_property
    def _fields_by_id(self) -> dict[str, Mapping[str, Any]]:
        return {
            full_id(run.task, row.id): row.fields
            for run in self._runs
            for row in run.rows
            if row.scores or row.question
        }

    # The columns

    def table(self, owner: str, run: Run, rows: Sequence[Row]) -> Table:
        """The table of some rows of one of a candidate's runs."""
        harness = self.harness
        ids = [row.id for row in rows]
        schema = self._schemas[run.task]
        aside = self._aside(run, rows)
        columns = [self._id_column(run.task, ids)]
        columns += [self._score_column(owner, run, rows, metric) for metric in schema.counted]
        columns += [cells for _, _, cells in aside]
        numbers = np.array([row.number for row in rows], np.int64)
        return Table(
            run.source,
            [harness.example, *schema.counted, *(name for name, _, _ in aside)],
            lambda: iter([Batch.of(columns, numbers, 1)]),
            owner=owner,
            schema=msgspec.structs.replace(schema, aside=tuple((n, hint) for n, hint, _ in aside)),
        )

    def _aside(self, run: Run, rows: Sequence[Row]) -> list[tuple[str, Hint, Array]]:
        """The columns that are not counted, each with its name and what the checks take it for."""
        harness = self.harness
        where = dict(self.reading.where)

        def cells(name: str) -> Array:
            return from_objects([row.fields.get(name) for row in rows])

        columns = [(name, Hint.DETAIL, cells(name)) for name in self._named]
        for name, hint in self._checked.items():
            columns.append((name, hint, from_objects(fields.checked_cells(name, run.task, rows))))
        if harness.id in self.reading.describing:
            full_ids = [full_id(run.task, row.id) for row in rows]
            columns.append((harness.id, Hint.DETAIL, from_objects(full_ids)))
        if run.task:
            columns.append(("task", Hint.TASK, repeated(run.task, len(rows))))
        if harness.counter:
            columns.append((harness.counter, Hint.COUNTER, cells(harness.counter)))
        if harness.variant in where:  # which these rows already satisfy
            condition = repeated(where[harness.variant], len(rows))
            columns.append((harness.variant, Hint.MEASURE, condition))
        return columns

    def _id_column(self, task: str, ids: Sequence[str]) -> Array:
        key = (task, *ids)
        if key not in self._id_columns:
            full_ids = (full_id(task, id) for id in ids)
            self._id_columns[key] = from_objects([self.examples.get(id, id) for id in full_ids])
        return self._id_columns[key]

    def _score_column(self, owner: str, run: Run, rows: Sequence[Row], metric: str) -> Array:
        if self._is_usage(run.task, metric):
            scores = [None if row.void else (row.usage or {}).get(metric) for row in rows]
        else:
            scores = [None if row.void else row.scores.get(metric) for row in rows]
        distinct = distinct_scores(run, rows, scores, metric)
        if not self.reading.missing and is_chosen(owner, self.reading):
            missing = {score for score in distinct if score is None or meaning(str(score)) is None}
            if missing:
                lacking = [row for row, score in zip(rows, scores, strict=True) if score in missing]
                raise Refusal(
                    Check.MISSING_RESULTS,
                    f"{run.source}: {len(lacking):,} of {counted(len(rows), 'answer')} failed, "
                    f"never came or got no {quoted(metric)} from their judge "
                    f"({quoted(full_id(run.task, lacking[0].id))}, for one)",
                )
        values = [value for value in self._schemas[run.task].values if metric in value.columns]
        up_to_one = any(not (value.range or value.is_unscaled) for value in values)
        if any(_cell(score, up_to_one) is not score for score in distinct):
            scores = [_cell(score, up_to_one) for score in scores]
        return from_objects(scores)


def _cell(score: Any, up_to_one: bool) -> Any:
    if isinstance(score, str) and up_to_one and _JUST_OVER_ONE.fullmatch(score):
        return 1
    return int(score) if isinstance(score, bool) else score
