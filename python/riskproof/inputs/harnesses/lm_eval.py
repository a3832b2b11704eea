"""lm-evaluation-harness: `samples_TASK_TIME.jsonl`, with a line for each document and filter,
beside `results_TIME.json`. Before 0.4.3: an array in `MODEL_TASK.jsonl`, beside `results.json`."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from riskproof.inputs import names
from riskproof.inputs.cells import matches_condition
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File, full_name
from riskproof.inputs.harnesses.fields import fields_of, named_fields
from riskproof.inputs.harnesses.runs import (
    Direction,
    Figure,
    Harness,
    Log,
    Question,
    Row,
    Run,
    as_log,
    canonical_bytes,
    digest,
    metrics_of,
    predates_schemas,
)
from riskproof.inputs.harnesses.summaries import figure_value, require_count
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import quoted_list

_TIME = r"\d{4}-\d\d-\d\dT[\d.-]+"
_NAME = re.compile(rf"samples_(?P<task>.+)_(?P<time>{_TIME})")
_RESULTS = rf"results\.json|.*_{_TIME}\.json"
_OF_SPEED = re.compile(r".*(batch_size|parallel).*|device|gpu_memory.*|num_concurrent|max_retries")
_DESCRIBING = ("doc", "target", "doc_hash", "prompt_hash", "target_hash")
_NO_METRICS = {*_DESCRIBING, "doc_id", "arguments", "resps", "filtered_resps", "filter", "metrics"}
_ADDRESS = re.compile(rb"0x[0-9A-Fa-f]{4,}>")
"""How an object such as an image is logged. It is another in each run, and so is the hash."""
_MEDIA_FILE = re.compile(rb'\.(?i:png|jpe?g|gif|webp|wav|mp3|flac|mp4|pdf)"')


def _completed(runs: Sequence[Run], others: Sequence[str], reading: Reading) -> list[Run]:
    """The runs with what their results files tell. One file describes many tasks."""
    document = cache(json_text.document)
    files_in = cache(lambda folder, pattern: sorted(folder.glob(pattern)))
    described = []
    logged = set[tuple[Path | None, str]]()
    for run in runs:
        path = full_name(run.source)
        named = _NAME.fullmatch(path.stem)
        files = files_in(path.parent, f"*_{named['time']}.json" if named else "results.json")
        with as_log(run.source, LM_EVAL):
            described.append(_described(run, document(files[0]) if files else {}, reading))
        logged.add((files[0] if files else None, described[-1].task))
    if not predates_schemas(reading):
        for other in others:
            if re.fullmatch(_RESULTS, Path(other).name):
                path = full_name(other)
                with as_log(other, LM_EVAL):
                    tasks = _tasks(document(path), dict(reading.where).get("task"))
                _require_samples(other, [task for task in tasks if (path, task) not in logged])
    return described


LM_EVAL = Harness(
    "lm-evaluation-harness", id="doc_id", variant="filter", companions=_RESULTS, complete=_completed
)


def read(file: File, reading: Reading) -> Log | None:
    path = full_name(file.source)
    with as_log(file.source, LM_EVAL):
        lines = json_text.values(file)
        number, first = next(lines)
        records = (
            enumerate(first, 1) if isinstance(first, list) else chain([(number, first)], lines)
        )
        first = first[0] if isinstance(first, list) and first else first
        if not isinstance(first, dict) or "doc_id" not in first:
            return None
        if "filtered_resps" not in first and not _NAME.fullmatch(path.stem):
            return None
        rows = list(_rows(records, reading.describing))
        metrics = sorted(metrics_of(rows), key=lambda name: names.hint(name) != names.Hint.RIGHT)
        return Log(LM_EVAL, [Run(file.source, path, "", rows, metrics)])


def _tasks(results: Any, wanted: str | None) -> list[str]:
    """The tasks that a results file reports, without their groups."""
    if not isinstance(results, dict) or "results" not in results:
        return []
    groups = {group for group, members in (results.get("group_subtasks") or {}).items() if members}
    tasks = [task for task in results.get("configs") or {} if task not in groups]
    return [task for task in tasks if wanted is None or matches_condition(task, wanted)]


def _require_samples(source: str, lacking: Sequence[str]) -> None:
    if lacking:
        raise Refusal(
            Check.CUT_LOG,
            f"{source} reports {quoted_list(lacking)}, but the input has no samples of that run "
            "for them; run it with --log_samples, or pass only the samples files that count and "
            "give --tried for any other candidate",
        )


def _described(run: Run, results: Any, reading: Reading) -> Run:
    path = full_name(run.source)
    rows = run.rows
    model: str | Path
    named = _NAME.fullmatch(path.stem)
    if named:
        model = path.parent
        task = named["task"]
        time = named["time"]
    else:
        tasks = [task for task in results.get("configs", {}) if path.stem.endswith(f"_{task}")]
        task = max(tasks, key=len, default="")
        time = ""
        model = path.with_name(path.stem.removesuffix(f"_{task}") or path.stem)
    if not reading.rules.reads_lm_eval_results:
        results = {}  # its candidates are named after folders and times
    if named and results.get("model_name"):
        model = str(results["model_name"])

    def of_task(key: str) -> Any:
        return (results.get(key) or {}).get(task)

    reported = of_task("results") or {}
    filters = list(dict.fromkeys(key.partition(",")[2] for key in reported if "," in key))
    documents = Counter([row.fields["filter"] for row in rows])
    if list(documents) == ["1"]:  # the results name the only filter
        only = filters[0] if filters else "none"
        rows = [msgspec.structs.replace(row, fields={**row.fields, "filter": only}) for row in rows]
        documents = Counter({only: len(rows)})
    numbered = "1" in documents and "1" not in filters
    in_samples = {name: str(k) if numbered else name for k, name in enumerate(filters, 1)}

    sizes = of_task("n-samples") or {}
    config = results.get("config") or {}
    if "effective" in sizes:
        for name in in_samples.values():
            if documents[name] < sizes["effective"]:
                require_count(run.source, documents[name], sizes["effective"], "document")
    aggregations = _aggregations(of_task("configs") or {}, run.metrics)
    settings = config.get("model_args") or {}
    if isinstance(settings, str):
        settings = dict(setting.partition("=")[::2] for setting in settings.split(","))
    return Run(
        run.source,
        model,
        task,
        rows,
        run.metrics,
        directions=_directions(of_task("higher_is_better") or {}, aggregations),
        figures=list(_figures(reported, aggregations, in_samples)),
        drawn_from=sizes.get("original") or _size_under(config.get("limit"), documents),
        label=time,
        settings={
            **{key: value for key, value in settings.items() if not _OF_SPEED.fullmatch(key)},
            **{key: results.get(f"{key}_sha") for key in ("system_instruction", "chat_template")},
        },
        arguments={
            "num_fewshot": of_task("n-shot"),
            "gen_kwargs": config.get("gen_kwargs") or None,
        },
    )


def _size_under(limit: Any, documents: Counter[str]) -> float:
    """The size of a task whose results give only the run's limit, as a number or a fraction."""
    return math.inf if limit is not None and float(limit) <= max(documents.values()) else 0


def _aggregations(config: Any, metrics: Sequence[str]) -> dict[str, str]:
    """How the task makes one figure of each metric's scores."""
    found = {name: "perplexity" if name == "perplexity" else "mean" for name in metrics}
    for entry in config.get("metric_list") or []:
        name = entry.get("metric")
        aggregation = str(entry.get("aggregation") or "")
        if name in found and aggregation:
            # A function of the task's own is logged as its source.
            found[name] = aggregation if aggregation.isidentifier() else "aggregation"
    return found


def _directions(higher_is_better: Any, aggregations: dict[str, str]) -> dict[str, Direction]:
    """The harness gives the direction of a figure, which for perplexity is not its scores'."""
    directions = {}
    for name, aggregation in aggregations.items():
        if aggregation == "perplexity":
            directions[name] = Direction("scores", "log-likelihoods")
        elif isinstance(higher_is_better.get(name), bool):
            directions[name] = Direction("scores" if higher_is_better[name] else "losses")
    return directions


def _figures(
    reported: Any, aggregations: dict[str, str], filters: dict[str, str]
) -> Iterator[Figure]:
    for name, aggregation in aggregations.items():
        for in_results, in_samples in filters.items():
            value = figure_value(reported.get(f"{name},{in_results}"))
            if value is None:
                continue
            if aggregation in ("mean", "nanmean"):
                yield Figure(name, value, in_samples)
            elif aggregation == "perplexity":
                yield Figure(name, -math.log(value), in_samples)
            else:
                yield Figure(name, value, in_samples, statistic=aggregation)


def _rows(records: Iterable[tuple[int, Any]], named: Sequence[str]) -> Iterator[Row]:
    turns: dict[str, int] = {}  # before 0.4.7, filters have no names and only follow one another
    plain: dict[str, dict[str, Any]] = {}  # rows with no field but their filter share one dict
    for number, record in records:
        id = str(record["doc_id"])
        turns[id] = turn = turns.get(id, 0) + 1
        name = str(record.get("filter", turn))
        fields = fields_of(record, "doc")
        if named:
            fields |= named_fields(record, _DESCRIBING, named)
        if fields:
            fields["filter"] = name
        else:
            fields = plain.get(name) or plain.setdefault(name, {"filter": name})
        scores = {}
        for metric in _metrics(tuple(record)):
            if not isinstance(record[metric], (list, dict)):  # the input of BLEU, or the like
                scores[metric] = record[metric]
        yield Row(number, id, scores, fields, _question(record))


@lru_cache(maxsize=2**4)
def _metrics(keys: tuple[str, ...]) -> list[str]:
    return [key for key in keys if key not in _NO_METRICS]


def _question(record: Any) -> Question | None:
    document = record.get("doc")
    text = record.get("doc_hash")
    if not (document or text):
        return None
    content = canonical_bytes(document)
    if _ADDRESS.search(content):
        return Question(digest(_ADDRESS.sub(b"", content).decode()), None)
    text = str(text or digest(document))
    return Question(text, None if _MEDIA_FILE.search(content) else text)
