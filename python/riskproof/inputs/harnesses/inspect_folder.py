"""Logs of Inspect that lie together: which replace others, and which are of one task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from riskproof.inputs.harnesses.candidates import labels_of
from riskproof.inputs.harnesses.questions import differ
from riskproof.inputs.harnesses.runs import Question, Run, canonical_text, grouped
from riskproof.inputs.reading import Reading
from riskproof.messages.text import quoted, quoted_list


@dataclass(frozen=True, eq=False, kw_only=True)
class Attempt(Run):
    """The run in one log, which another log may continue or hold."""

    task_id: str
    """A retry has that of the attempt that it continues."""
    finished: bool
    shards: Sequence[str]
    """The names of the logs that were merged into this one."""


def completed(attempts: Sequence[Attempt], others: Sequence[str], reading: Reading) -> list[Run]:
    """The attempts that no other replaces, under the full names of their tasks."""
    in_order = sorted(attempts, key=lambda run: (run.finished, run.label))
    last = {run.task_id: run for run in in_order}
    merged = {name for run in attempts for name in run.shards}
    kept: list[Run] = [
        run
        for run in attempts
        if (run.finished or last[run.task_id] is run)
        and (run.shards or Path(run.source).name not in merged)
    ]
    notes = []
    replaced = [run.source for run in attempts if run not in kept]
    if replaced:
        notes.append(f"Skipped logs that another log continues or holds: {quoted_list(replaced)}.")
    tasks: dict[Run, str] = {}
    for runs in grouped(kept, lambda run: run.task):
        renamed = _tasks(runs)
        if renamed:
            tasks.update(renamed)
            notes.append(
                f"The arguments of {quoted(runs[0].task)} change its questions, so they make "
                "tasks. If they only reword them, read one with --where task=NAME."
            )
    return [replace(run, task=tasks.get(run, run.task), notes=[*run.notes, *notes]) for run in kept]


def _tasks(runs: Sequence[Run]) -> dict[Run, str]:
    """New names for the tasks of runs whose arguments give their ids other questions. Arguments
    that leave the questions alone, such as a prompt's wording, make candidates."""
    setups = grouped(runs, lambda run: canonical_text(run.arguments))
    if len(setups) == 1:
        return {}
    tasks: list[tuple[dict[str, Question], list[Run]]] = []
    for setup in setups:
        asked = {row.id: row.question for run in setup for row in run.rows if row.question}
        for known, members in tasks:
            if not any(differ(known[id], asked[id]) for id in known.keys() & asked.keys()):
                known.update(asked)
                members += setup
                break
        else:
            tasks.append((asked, list(setup)))
    labels = labels_of([_shared_arguments(members) for _, members in tasks])
    return {
        run: f"{run.task}:{label}"
        for (_, members), label in zip(tasks, labels, strict=True)
        for run in members
        if label
    }


def _shared_arguments(runs: Sequence[Run]) -> Mapping[str, object]:
    return {
        key: value
        for key, value in runs[0].arguments.items()
        if all(run.arguments.get(key) == value for run in runs)
    }
