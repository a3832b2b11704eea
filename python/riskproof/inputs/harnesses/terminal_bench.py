"""terminal-bench: a folder for each run, whose `results.json` has every attempt at every task.
`run_metadata.json` names the agent and the tasks, and `tb.lock` has the agent's arguments."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from riskproof.errors import InputError
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File, full_name
from riskproof.inputs.harnesses.runs import (
    Direction,
    Figure,
    Harness,
    Log,
    Question,
    Row,
    Run,
    as_log,
    canonical_text,
    digest,
    grouped,
    predates_schemas,
    usage_of,
)
from riskproof.inputs.harnesses.summaries import require_count
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import counted

MAX_PLANNED = 10**7
_METRIC = "resolved"
_METADATA = "run_metadata.json"


def _completed(runs: Sequence[Run], others: Sequence[str], reading: Reading) -> list[Run]:
    """The runs, with an agent's attempts at a task numbered from one run to the next."""
    folders = {full_name(run.source).parent for run in runs}
    for other in map(Path, others):
        if other.name == _METADATA and full_name(str(other)).parent not in folders:
            raise Refusal(
                Check.CUT_LOG,
                f"{other.parent} is a run of terminal-bench with no results in results.json; "
                "resume it, or move it out of the folder and give --tried for it",
            )
    numbered = []
    for own in grouped(runs, lambda run: (run.model, canonical_text(run.settings))):
        attempts = Counter[str]()
        for run in sorted(own, key=lambda run: run.label):
            rows = []
            for row in run.rows:
                attempts[row.id] += 1
                rows.append(msgspec.structs.replace(row, fields={"attempt": attempts[row.id]}))
            numbered.append(replace(run, rows=rows))
    return numbered


TERMINAL_BENCH = Harness(
    "terminal-bench",
    "agent",
    "task",
    counter="attempt",
    reruns_are_repeats=True,
    companions=r"(results|run_metadata|debug|response)\.json|tb\.lock|.*\.(txt|log|cast)",
    complete=_completed,
)


def read(file: File, reading: Reading) -> Log | None:
    if predates_schemas(reading):
        return None  # it was read as a list of resolved ids
    with as_log(file.source, TERMINAL_BENCH):
        _, document = next(json_text.values(file))
        trials = document.get("results") if isinstance(document, dict) else None
        if not (isinstance(trials, list) and trials and "n_resolved" in document):
            return None
        return Log(TERMINAL_BENCH, [_run(file.source, document)])


def _run(source: str, document: Any) -> Run:
    trials = document["results"]
    path = full_name(source)
    stated = int(document["n_resolved"]) + int(document["n_unresolved"])
    require_count(source, len(trials), stated, "attempt")
    metadata = _beside(path, _METADATA)
    lock = _beside(path, "tb.lock")
    model: str | Path = path.parent if path.stem == "results" else path.with_suffix("")
    if metadata:
        model = "/".join(filter(None, [metadata["agent_name"], metadata.get("model_name")]))

    rows = [_row(number, trial) for number, trial in enumerate(trials, 1)]
    made = Counter(row.id for row in rows)
    planned = metadata.get("task_ids") or []
    attempts = metadata.get("n_attempts", 1)
    if len(planned) * attempts > MAX_PLANNED:
        raise InputError(f"{source} is of a run of over {MAX_PLANNED:,} attempts")
    for id in planned:  # the file is written again after each attempt, so it may lack the last
        for _ in range(attempts - made[id]):
            rows.append(Row(len(rows) + 1, id, {}, {}))

    notes = []
    untested = sum(trial.get("is_resolved") is None for trial in trials)
    if untested:
        notes.append(
            f"As terminal-bench did, counted {counted(untested, 'attempt')} whose tests gave no "
            "verdict as unresolved."
        )
    limit = metadata.get("n_tasks")
    return Run(
        source,
        model,
        "",
        rows,
        [_METRIC],
        headline=_METRIC,
        directions={_METRIC: Direction("scores", "verdicts")},
        usage=usage_of(rows),
        figures=[Figure(_METRIC, float(document["accuracy"]))],
        drawn_from=math.inf if limit is not None and limit <= len(planned) else 0,
        label=str(metadata.get("start_time") or ""),
        settings=(lock.get("agent") or {}).get("extra_kwargs") or {},
        notes=notes,
    )


def _beside(path: Path, name: str) -> Any:
    return json_text.document(path.with_name(name)) if path.with_name(name).is_file() else {}


def _row(number: int, trial: Any) -> Row:
    scores = {_METRIC: int(trial.get("is_resolved") is True)}
    usage = dict[str, float]()
    tokens = [trial.get("total_input_tokens"), trial.get("total_output_tokens")]
    if None not in tokens:
        usage["tokens"] = sum(tokens)
    times = [trial.get("agent_started_at"), trial.get("agent_ended_at")]
    if all(times):
        start, end = map(datetime.fromisoformat, times)
        usage["seconds"] = (end - start).total_seconds()
    # The instruction is only a part of a task, beside its container and its tests.
    question = Question(digest(trial.get("instruction")), None)
    return Row(number, str(trial["task_id"]), scores, {}, question, usage=usage)
