"""From the logs of one harness to tables: one for each run of each candidate."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from riskproof.errors import InputError
from riskproof.inputs.arrays import Array, from_objects, repeated
from riskproof.inputs.cells import matches_condition, meaning
from riskproof.inputs.harnesses import measures, questions, sampling, summaries
from riskproof.inputs.harnesses.candidates import candidates
from riskproof.inputs.harnesses.questions import full_id
from riskproof.inputs.harnesses.runs import USAGE, Figure, Harness, Log, Row, Run, grouped
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Cells, Schema, Value
from riskproof.inputs.table import Batch, Table
from riskproof.text import counted, quoted, quoted_list

_JUST_OVER_ONE = re.compile(r"1\.0{12}\d+")
"""What a sum of floats leaves of a full score."""


def tables_of(logs: Sequence[Log], others: Sequence[str], reading: Reading) -> list[Table]:
    """The tables of an input's logs. `others` are its other files."""
    harness, source = logs[0].harness, logs[0].runs[0].source
    if other := next((log for log in logs if log.harness is not harness), None):
        raise InputError(
            f"{source} and {other.runs[0].source} are logs of different harnesses, whose examples "
            "cannot be matched; pass those of one"
        )
    if reading.candidate or reading.cells == "predictions":
        raise InputError(
            f"{source} is a harness's log, which has its own candidates and scores; "
            "leave out --candidate and --label"
        )
    runs = harness.complete([run for log in logs for run in log.runs], others, reading)
    if (task := dict(reading.where).get("task")) is not None and any(run.task for run in runs):
        known = list(dict.fromkeys(run.task for run in runs))
        if not (runs := [run for run in runs if matches_condition(run.task, task)]):
            raise InputError(
                f"the logs have no task {quoted(task)}; they have {quoted_list(known, 12)}"
            )
    owners, on_candidates = candidates(runs, harness)
    joint = _Joint.of(harness, runs, reading)
    on_summaries = joint.reconcile(runs)
    rows = {run: joint.rows(run) for run in runs}
    on_parts = sampling.parts(owners.values(), harness, reading)
    tables = [
        joint.table(owner, run, rows[run])
        for owner, own in owners.items()
        for run in own
        if rows[run]
    ]
    if not tables:
        matching = " that match --where" if reading.where else ""
        raise InputError(f"{source} has no examples{matching}")
    notes = [*joint.notes(owners, rows), *on_summaries, *on_parts, *on_candidates]
    notes += [note for run in runs for note in run.notes]
    return [replace(tables[0], notes=notes), *tables[1:]]


@dataclass(frozen=True)
class _Joint:
    """What is settled for all the runs alike."""

    harness: Harness
    reading: Reading
    metrics: Mapping[str, measures.Choice]
    cells: Mapping[str, Cells]
    variants: Mapping[str, measures.Choice]
    examples: Mapping[str, str]
    fields: Sequence[str]
    """Those that options name, and some row has."""
    described: Mapping[str, Mapping[str, Any]]
    """By id, for a row of an answer that never came."""
    _id_columns: dict[tuple[str, ...], Array] = field(default_factory=dict)
    """By the task and its ids, which most runs share."""

    @classmethod
    def of(cls, harness: Harness, runs: Sequence[Run], reading: Reading) -> "_Joint":
        tasks = {own[0].task: own for own in grouped(runs, lambda run: run.task)}
        metrics, examples = measures.metrics(tasks, reading), questions.examples(runs)
        fields = [
            name
            for name in reading.describing
            if name not in (harness.counter, harness.variant)
            and any(name in row.fields for run in runs for row in run.rows)
        ]
        described = {
            full_id(run.task, row.id): row.fields
            for run in (runs if fields else ())
            for row in run.rows
            if row.scores or row.question
        }
        cells = {task: measures.cells(metrics[task].taken, tasks[task], reading) for task in tasks}
        variants = measures.variants(tasks, harness, reading)
        return cls(harness, reading, metrics, cells, variants, examples, fields, described)

    def reconcile(self, runs: Sequence[Run]) -> list[str]:
        """Check each run against its figures for what is read of it, and say how they compare."""
        if self.reading.value in USAGE:
            return []
        differences, unchecked = [], []
        for run in runs:
            figures = [each for each in run.figures if self._is_read(run, each)]
            if not figures:
                unchecked.append(run)
            for figure in figures:
                if difference := summaries.reconcile(run, figure, self.harness, self.reading):
                    differences.append(difference)
        return list(summaries.notes(self.harness, len(runs), differences, unchecked))

    def _is_read(self, run: Run, figure: Figure) -> bool:
        if figure.metric != self.metrics[run.task].taken:
            return False
        variant = self.harness.variant
        return variant is None or (variant, self.variants[run.task].taken) in figure.where

    def rows(self, run: Run) -> list[Row]:
        """Those that are read."""
        rows, harness = list(run.rows), self.harness
        if harness.variant:
            taken = self.variants[run.task].taken
            rows = [row for row in rows if row.fields[harness.variant] == taken]
        if run.stopped_early:  # whether a later repeat was made may depend on the first
            rows = [row for row in rows if row.fields[str(harness.counter)] == 1]
        if self.fields:
            rows = [row if row.scores else self._described(run, row) for row in rows]
        for name, value in self.reading.where:
            if name in (*self.fields, harness.counter):
                rows = [r for r in rows if matches_condition(str(r.fields.get(name, "")), value)]
        metric = self.metrics[run.task].taken
        if not self.reading.missing and any(map(_is_missing, _distinct(_scores(rows, metric)))):
            lacking = [row for row in rows if row.void or _is_missing(row.scores.get(metric))]
            raise InputError(
                f"{run.source}: {len(lacking):,} of {counted(len(rows), 'answer')} failed, never "
                f"came or got no {quoted(metric)} ({quoted(full_id(run.task, lacking[0].id))}, "
                "for one); give --missing error to count each as an error, or --missing exclude "
                "to leave out the candidate"
            )
        return rows

    def _described(self, run: Run, row: Row) -> Row:
        fields = {**self.described.get(id := full_id(run.task, row.id), {}), **row.fields}
        unknown = [name for name, _ in self.reading.where if name in {*self.fields} - {*fields}]
        if unknown and id not in self.described:
            raise InputError(
                f"{run.source}: no run got as far as {quoted(id)}, so its {quoted(unknown[0])} is "
                "not known; finish the run, or leave that out of --where"
            )
        return msgspec.structs.replace(row, fields=fields)

    def table(self, owner: str, run: Run, rows: Sequence[Row]) -> Table:
        harness, metric = self.harness, self.metrics[run.task].taken
        ids, where = [row.id for row in rows], dict(self.reading.where)

        def cells(name: str) -> Array:
            return from_objects([row.fields.get(name) for row in rows])

        columns = [
            (harness.example, Hint.ID, self._id_column(run.task, ids)),
            (
                metric,
                Hint.RIGHT if self.cells[run.task] == "scores" else Hint.WRONG,
                self._score_column(_scores(rows, metric)),
            ),
            *((name, Hint.DETAIL, cells(name)) for name in self.fields),
        ]
        if harness.id in self.reading.describing:
            full_ids = [full_id(run.task, id) for id in ids]
            columns.append((harness.id, Hint.DETAIL, from_objects(full_ids)))
        if run.task:
            columns.append(("task", Hint.TASK, repeated(run.task, len(rows))))
        if harness.counter:
            columns.append((harness.counter, Hint.COUNTER, cells(harness.counter)))
        if (variant := harness.variant) and variant in where:  # which these rows already satisfy
            columns.append((variant, Hint.MEASURE, repeated(where[variant], len(rows))))
        names, hints, arrays = zip(*columns, strict=True)
        numbers = np.array([row.number for row in rows], np.int64)
        return Table(
            run.source,
            names,
            lambda: iter([Batch.of(arrays, numbers, 1)]),
            hints=dict(enumerate(hints)),
            owner=owner,
            metric=metric,
            schema=Schema(
                "long",
                (Value((metric,), self.cells[run.task], self.reading.range),),
                ids=(harness.example,),
                aside=tuple(zip(names[2:], hints[2:], strict=True)),
                logged=True,
            ),
        )

    def _id_column(self, task: str, ids: Sequence[str]) -> Array:
        if (key := (task, *ids)) not in self._id_columns:
            full_ids = (full_id(task, id) for id in ids)
            self._id_columns[key] = from_objects([self.examples.get(id, id) for id in full_ids])
        return self._id_columns[key]

    def _score_column(self, scores: Sequence[Any]) -> Array:
        if any(self._cell(score) is not score for score in _distinct(scores)):
            scores = list(map(self._cell, scores))
        return from_objects(scores)

    def _cell(self, score: Any) -> Any:
        over = isinstance(score, str) and not self.reading.range and _JUST_OVER_ONE.fullmatch(score)
        return 1 if over else int(score) if isinstance(score, bool) else score

    def notes(
        self, owners: Mapping[str, Sequence[Run]], rows: Mapping[Run, Sequence[Row]]
    ) -> Iterator[str]:
        harness, of_task, times = self.harness, defaultdict[str, set[str]](set), set[int]()
        for runs in (own for each in owners.values() for own in grouped(each, lambda r: r.task)):
            answers = Counter([row.id for run in runs for row in rows[run]])
            of_task[runs[0].task].update(answers)
            times.update(answers.values())
        ids = {full_id(task, id) for task, own in of_task.items() for id in own}
        examples = len({self.examples.get(id, id) for id in ids})
        parts = [counted(len(owners), harness.candidate), counted(examples, harness.example)]
        if len(self.metrics) > 1:
            parts[-1] += f" in {counted(len(self.metrics), 'task')}"
        if max(times) > 1:
            least = f"{min(times)} to " * (len(times) > 1)
            parts.append(f"{least}{counted(max(times), harness.counter or 'repeat')} averaged")
        yield f"{harness.name}: {', '.join(parts)}."
        yield from measures.notes(self.metrics, "metric", "--value")
        if harness.variant:
            yield from measures.notes(
                self.variants, harness.variant, f"--where {harness.variant}=NAME"
            )
        if examples < len(ids) and not self.reading.id:
            yield (
                f"The logs have {len(ids):,} ids, but ids with the same question are one example."
            )


def _scores(rows: Sequence[Row], metric: str) -> list[Any]:
    return [None if row.void else row.scores.get(metric) for row in rows]


def _distinct(scores: Sequence[Any]) -> Iterable[Any]:
    try:
        return set(scores)
    except TypeError:  # a list, which is left for the scorer to refuse
        return scores


def _is_missing(score: Any) -> bool:
    return score is None or meaning(str(score)) is None
