"""Inspect AI: a `.eval` or `.json` file for each run of a model on a task."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypedDict

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File
from riskproof.inputs.harnesses import inspect_archive
from riskproof.inputs.harnesses.runs import (
    Harness,
    Log,
    Row,
    Run,
    as_log,
    digest,
    metrics_of,
    named_fields,
)
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.text import quoted, quoted_list

MAX_PLANNED = 10**7
_GRADES = {"C": 1, "P": "0.5", "I": 0, "N": 0}
_WORDS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_OF_CONNECTION = ("max_connections", "max_retries", "timeout", "attempt_timeout")
_TO_EVAL = "convert it with: inspect log convert LOG --to eval --output-dir FOLDER"


class _Sample(TypedDict, total=False):
    """All that is read of one. Most of its bytes are in its events."""

    id: Any
    epoch: Any
    input: Any
    attachments: Any
    choices: Any
    target: Any
    metadata: Any
    files: Any
    setup: Any
    scores: Any
    error: Any
    invalidation: Any


@dataclass(frozen=True, eq=False, kw_only=True)
class _Attempt(Run):
    task_id: str
    """A retry has that of the attempt that it continues."""
    finished: bool


def _last_attempts(runs: Sequence[_Attempt], _: Reading) -> list[Run]:
    best = {run.task_id: run for run in sorted(runs, key=lambda run: (run.finished, run.label))}
    kept: list[Run] = [run for run in runs if run.finished or best[run.task_id] is run]
    if earlier := [run.source for run in runs if run not in kept]:
        note = f"Skipped unfinished logs that another log continues: {quoted_list(earlier)}."
        kept[0] = replace(kept[0], notes=[*kept[0].notes, note])
    return kept


INSPECT = Harness(
    "Inspect",
    counter="epoch",
    companions=r"(logs|listing|eval-set)\.json",
    complete=_last_attempts,
)


def read(file: File, reading: Reading) -> Log | None:
    with as_log(file.source, INSPECT):
        samples: Iterable[Any]
        if file.start.startswith(b"PK"):
            header = next(samples := inspect_archive.documents(file, _Sample))
        else:
            _, header = next(json_text.values(file, _TO_EVAL))
            spec = header.get("eval") if isinstance(header, dict) else None
            if not isinstance(spec, dict) or not {"task", "model", "dataset"} <= spec.keys():
                return None
            samples = header.get("samples") or []
        describing = reading.describing
        rows = [_row(number, sample, describing) for number, sample in enumerate(samples, 1)]
        return Log(INSPECT, [_run(file.source, header, rows, reading)])


def _run(source: str, header: Any, rows: list[Row], reading: Reading) -> Run:
    spec, succeeded = header["eval"], header.get("status") == "success"
    planned, epochs = spec["dataset"].get("sample_ids"), spec["config"].get("epochs") or 1
    if planned is None and not succeeded and reading.examples is None:
        raise InputError(
            f"{source} is of a run that did not finish, and does not list its samples; "
            "say how many there are with --examples M --missing error"
        )
    ids = dict.fromkeys(map(str, planned or [row.id for row in rows]))
    if len(ids) * epochs > MAX_PLANNED:
        raise InputError(f"{source} is of a run of over {MAX_PLANNED:,} samples")
    logged = {(row.id, row.fields["epoch"]) for row in rows}
    absent = [key for key in product(ids, range(1, epochs + 1)) if key not in logged]
    rows += [
        Row(n, id, {}, {"epoch": epoch}) for n, (id, epoch) in enumerate(absent, len(rows) + 1)
    ]

    metrics, notes = _metrics(spec, rows), []
    if epochs > 1 and (reducers := spec["config"].get("epochs_reducer") or ["mean"])[0] != "mean":
        notes.append(f"Epochs are averaged here, where Inspect took their {quoted(reducers[0])}.")
    config = spec.get("model_generate_config") or {}
    return _Attempt(
        source,
        str(spec["model"]),
        str(spec["task"]),
        rows,
        metrics,
        _headline(spec.get("headline_metric") or {}, metrics),
        {name: True for name in metrics if names.hint(name) not in (Hint.WRONG, Hint.LOSS)},
        label=str(spec["created"]),
        settings={
            **(spec.get("model_args") or {}),
            **{key: value for key, value in config.items() if key not in _OF_CONNECTION},
            **(spec.get("solver_args") or {}),
            "solver": spec.get("solver"),
        },
        arguments=dict(spec.get("task_args") or {}),
        notes=notes,
        task_id=str(spec.get("task_id") or source),
        finished=succeeded and bool(metrics),
    )


def _metrics(spec: Any, rows: Sequence[Row]) -> list[str]:
    """In the order of the task's scorers. One that gives a dictionary stands for its keys."""
    found = metrics_of(rows)
    order = {scorer["name"].split("/")[-1]: k for k, scorer in enumerate(spec.get("scorers") or [])}
    leaves = [name for name in found if not any(key.startswith(f"{name}.") for key in found)]
    return sorted(leaves, key=lambda name: order.get(name.split(".")[0], len(order)))


def _headline(declared: Any, metrics: Sequence[str]) -> str | None:
    scorer, score = declared.get("scorer"), declared.get("score")
    fitting = (
        name
        for name in metrics
        if (not scorer or f"{name}.".startswith(f"{scorer}."))
        and (not score or f".{name}".endswith(f".{score}"))
    )
    return next(fitting, None)


def _row(number: int, sample: _Sample, describing: Sequence[str]) -> Row:
    spoiled = sample.get("error") or sample.get("invalidation")
    # Choices may be shuffled for each run, and the letter of the target with them.
    answers = sorted(sample.get("choices") or []) or sample["target"]
    return Row(
        number,
        str(sample["id"]),
        {} if spoiled else dict(_scores(sample.get("scores") or {})),
        {**named_fields(sample, ("metadata", "target"), describing), "epoch": int(sample["epoch"])},
        digest(list(_texts(sample["input"], sample.get("attachments") or {})), answers),
        digest(sample.get("metadata"), sample.get("files"), sample.get("setup")),
    )


def _scores(scores: Any) -> Iterator[tuple[str, Any]]:
    for scorer, score in scores.items():
        if isinstance(value := score["value"], dict):
            yield from ((f"{scorer}.{key}", _number(part)) for key, part in value.items())
        else:
            yield scorer, _number(value)


def _number(value: Any) -> Any:
    """Any other word is left for the scorer to refuse."""
    return _GRADES.get(value, _WORDS.get(value.lower(), value)) if isinstance(value, str) else value


def _texts(content: Any, attachments: Any) -> Iterator[str]:
    """What an input says, without the ids that its messages get anew in each run."""
    if isinstance(content, str):
        attached = re.fullmatch("attachment://(.+)", content)
        yield attachments.get(attached[1], content) if attached else content
    elif isinstance(content, list):
        for part in content:
            yield from _texts(part, attachments)
    elif isinstance(content, dict):
        for key in ("content", "text", "image", "audio", "video", "document"):
            yield from _texts(content.get(key), attachments)
