"""Inspect AI: a `.eval` or `.json` file for each run of a model on a task."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypedDict

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File
from riskproof.inputs.harnesses import inspect_archive, inspect_results
from riskproof.inputs.harnesses.fields import fields_of, named_fields
from riskproof.inputs.harnesses.inspect_folder import Attempt, completed
from riskproof.inputs.harnesses.runs import (
    Direction,
    Harness,
    Log,
    Question,
    Row,
    as_log,
    digest,
    usage_of,
)
from riskproof.inputs.harnesses.summaries import require_count
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import counted

MAX_PLANNED = 10**7
_GRADES = {"C": 1, "P": "0.5", "I": 0, "N": 0}
_WORDS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_OF_CONNECTION = ("max_connections", "max_retries", "timeout", "attempt_timeout")
_MEDIA = ("image", "audio", "video", "document", "data")
_ATTACHED = "attachment://"
_NOT_LOGGED = "<base64-data-removed>"
_TO_EVAL = "convert it with: inspect log convert LOG --to eval --output-dir FOLDER"

INSPECT = Harness(
    "Inspect",
    counter="epoch",
    has_own_grades=True,
    companions=r"(logs|listing|eval-set)\.json",
    complete=completed,
)


class _Sample(TypedDict, total=False):
    """The fields of a sample that are read. Most of its bytes are in its events."""

    id: Any
    epoch: Any
    input: Any
    attachments: Any
    choices: Any
    target: Any
    metadata: Any
    files: Any
    setup: Any
    sandbox: Any
    scores: Any
    error: Any
    invalidation: Any
    model_usage: Any
    total_time: Any


def read(file: File, reading: Reading) -> Log | None:
    with as_log(file.source, INSPECT):
        samples: Iterable[Any]
        if file.start.startswith(b"PK"):
            samples = inspect_archive.documents(file, _Sample)
            header = next(samples)
        else:
            _, header = next(json_text.values(file, _TO_EVAL))
            spec = header.get("eval") if isinstance(header, dict) else None
            if not isinstance(spec, dict) or not {"task", "model", "dataset"} <= spec.keys():
                return None
            samples = header.get("samples") or []
        return Log(INSPECT, [_run(file.source, header, samples, reading)])


def _run(source: str, header: Any, samples: Iterable[_Sample], reading: Reading) -> Attempt:
    spec = header["eval"]
    results = header.get("results") or {}
    config, dataset = spec["config"], spec["dataset"]
    succeeded = header.get("status") == "success"
    if dataset.get("sample_ids") is None and not succeeded and reading.examples is None:
        raise InputError(
            f"{source} is of a run that did not finish, and does not list its samples; "
            "say how many there are with --examples M --missing unknown"
        )
    logged = []
    scored = dict[str, Any]()
    errors = 0
    named = reading.describing
    for number, sample in enumerate(samples, 1):
        scores = dict(_scores(sample.get("scores") or {}))
        scored.update(scores)
        logged.append(_row(number, sample, scores, named, bool(config.get("score_on_error"))))
        errors += bool(sample.get("error") and scores and not logged[-1].void)
    if succeeded and len(logged) < results.get("completed_samples", 0):
        require_count(source, len(logged), results["completed_samples"], "sample")

    stops = (results.get("early_stopping") or {}).get("early_stops") or []
    rows = _as_planned(source, spec, logged, {(str(stop["id"]), stop["epoch"]) for stop in stops})
    # A scorer that gives a dictionary stands for its keys.
    metrics = [name for name in scored if not any(key.startswith(f"{name}.") for key in scored)]
    figures = inspect_results.figures(results, metrics)
    chosen_at_random = config.get("sample_id") is None and (
        dataset.get("shuffled") or config.get("sample_shuffle") not in (None, False)
    )
    notes = inspect_results.notes(results)
    if errors:
        notes.append(f"As Inspect did, counted the scores of {counted(errors, 'sample')} in error.")
    generation = spec.get("model_generate_config") or {}
    return Attempt(
        source,
        str(spec["model"]),
        str(spec["task"]),
        rows,
        metrics,
        headline=inspect_results.headline(results, metrics),
        directions=_directions(metrics, inspect_results.of_perplexity(results)),
        usage=usage_of(rows),
        figures=figures,
        drawn_from=0 if chosen_at_random else dataset.get("samples") or 0,
        stopped_early=bool(stops),
        label=str(spec["created"]),
        settings={
            **(spec.get("model_args") or {}),
            **{key: value for key, value in generation.items() if key not in _OF_CONNECTION},
            **(spec.get("solver_args") or {}),
            "solver": spec.get("solver"),
        },
        arguments=dict(spec.get("task_args") or {}),
        notes=notes,
        task_id=str(spec.get("task_id") or source),
        finished=succeeded and bool(metrics) and not header.get("invalidated"),
        shards=[str(shard["log"]) for shard in (spec.get("shards") or {}).get("ledger") or []],
    )


def _as_planned(
    source: str, spec: Any, logged: Sequence[Row], skipped: set[tuple[str, int]]
) -> list[Row]:
    """A row for each answer that was asked for, in the order of the data set. One that never came
    has no scores."""
    planned = map(str, spec["dataset"].get("sample_ids") or [])
    ids = dict.fromkeys([*planned, *(row.id for row in logged)])
    epochs = spec["config"].get("epochs") or 1
    if len(ids) * epochs > MAX_PLANNED:
        raise InputError(f"{source} is of a run of over {MAX_PLANNED:,} samples")
    answers = {(row.id, row.fields["epoch"]): row for row in logged}
    if len(answers) < len(logged):
        raise InputError(f"{source} has two samples with one id and epoch")
    asked = [id for id in ids if (id, 1) not in skipped]
    if asked != list(ids)[: len(asked)]:
        raise Refusal(
            Check.STOPPED_EARLY,
            f"{source}: early stopping passed over some samples and ran later ones, so those that "
            "it ran are no random sample; run the task without it",
        )
    rows = []
    for id in ids:
        for epoch in range(1, epochs + 1):
            if (id, epoch) in answers:
                rows.append(answers.pop((id, epoch)))
            elif (id, epoch) not in skipped:
                rows.append(Row(len(logged) + len(rows) + 1, id, {}, {"epoch": epoch}))
    return [*rows, *answers.values()]


def _directions(metrics: Sequence[str], of_perplexity: Sequence[str]) -> dict[str, Direction]:
    """Inspect's numbers are scores, unless their name is one that losses have."""
    directions = {}
    for name in metrics:
        if name in of_perplexity:
            directions[name] = Direction("losses", "negative log-likelihoods")
        elif names.hint(name) not in (Hint.WRONG, Hint.LOSS):
            directions[name] = Direction("scores")
    return directions


def _row(
    number: int,
    sample: _Sample,
    scores: Mapping[str, Any],
    named: Sequence[str],
    score_on_error: bool,
) -> Row:
    fields = fields_of(sample, "metadata") | named_fields(sample, ("metadata", "target"), named)
    fields["epoch"] = int(sample["epoch"])
    void = sample.get("invalidation") or (sample.get("error") and not score_on_error)
    id = str(sample["id"])
    return Row(number, id, scores, fields, _question(sample), bool(void), _usage(sample))


def _scores(scores: Any) -> Iterator[tuple[str, Any]]:
    for scorer, score in scores.items():
        value = score["value"]
        if isinstance(value, dict):
            yield from ((f"{scorer}.{key}", _number(part)) for key, part in value.items())
        else:
            yield scorer, _number(value)


def _number(value: Any) -> Any:
    """A grade's number. Any other word stays, and is refused if it is read."""
    return _GRADES.get(value, _WORDS.get(value.lower(), value)) if isinstance(value, str) else value


def _usage(sample: _Sample) -> dict[str, Any]:
    """What the sample took, over all the models that it called."""
    usage = {"seconds": sample.get("total_time")}
    models = (sample.get("model_usage") or {}).values()
    if models:
        usage["tokens"] = sum(model.get("total_tokens", 0) for model in models)
        costs = [model.get("total_cost") for model in models]
        usage["cost"] = None if None in costs else sum(map(float, costs))
    return usage


def _question(sample: _Sample) -> Question:
    texts = list[str]()
    media = list[Any]()
    _gather(sample["input"], sample.get("attachments") or {}, texts, media)
    # Choices may be shuffled for each run, and the letter of the target with them.
    text = digest(texts, sorted(sample.get("choices") or []) or sample["target"])
    # Of files the log has only the names, and a medium is there only as a data URI.
    if (
        sample.get("files")
        or not all(isinstance(each, str) and each.startswith("data:") for each in media)
        or any(each == _NOT_LOGGED or each.startswith(_ATTACHED) for each in texts)
    ):
        return Question(text, None)
    context = [sample.get("metadata"), sample.get("setup"), sample.get("sandbox")]
    return Question(
        text, digest(text, media) if media else text, digest(context) if any(context) else ""
    )


def _gather(content: Any, attachments: Any, texts: list[str], media: list[Any]) -> None:
    """Collect what an input says, without the ids that its messages get anew in each run."""
    if isinstance(content, str):
        texts.append(_attached(content, attachments))
    elif isinstance(content, list):
        for part in content:
            _gather(part, attachments, texts, media)
    elif isinstance(content, dict):
        _gather([content.get("content"), content.get("text")], attachments, texts, media)
        media += [_attached(content[key], attachments) for key in _MEDIA if key in content]


def _attached(content: Any, attachments: Any) -> Any:
    if isinstance(content, str) and content.startswith(_ATTACHED):
        return attachments.get(content.removeprefix(_ATTACHED), content)
    return content
