"""lm-evaluation-harness: `samples_TASK_TIME.jsonl`, with a line for each document and filter,
beside `results_TIME.json`. Before 0.4.3: an array in `MODEL_TASK.jsonl`, beside `results.json`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from riskproof.inputs import names
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File, full_name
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
from riskproof.inputs.reading import Reading, Recount

_TIME = r"\d{4}-\d\d-\d\dT[\d.-]+"
_NAME = re.compile(rf"samples_(?P<task>.+)_(?P<time>{_TIME})")
_OF_SPEED = re.compile(r".*(batch_size|parallel).*|device|gpu_memory.*|num_concurrent|max_retries")
_DESCRIBING = ("doc", "target", "doc_hash", "prompt_hash", "target_hash")
_NO_METRICS = {*_DESCRIBING, "doc_id", "arguments", "resps", "filtered_resps", "filter", "metrics"}


def _described(runs: Sequence[Run], reading: Reading) -> list[Run]:
    """A results file describes many tasks, and is read once for them all."""
    results, described = cache(_results), []
    for run in runs:
        with as_log(run.source, LM_EVAL):
            described.append(_with_results(run, results, reading))
    return described


LM_EVAL = Harness(
    "lm-evaluation-harness",
    id="doc_id",
    variant="filter",
    companions=rf"results\.json|.*_{_TIME}\.json",
    complete=_described,
)


def read(file: File, reading: Reading) -> Log | None:
    path = full_name(file.source)
    with as_log(file.source, LM_EVAL):
        number, first = next(lines := json_text.values(file))
        records = (
            enumerate(first, 1) if isinstance(first, list) else chain([(number, first)], lines)
        )
        first = first[0] if isinstance(first, list) and first else first
        if not isinstance(first, dict) or "doc_id" not in first:
            return None
        if "filtered_resps" not in first and not _NAME.fullmatch(path.stem):
            return None
        rows = list(_rows(records, reading.describing))
        return Log(LM_EVAL, [Run(file.source, path, "", rows, metrics_of(rows))])


def _with_results(run: Run, results_in: Callable[[Path, str], Any], reading: Reading) -> Run:
    path, rows, metrics = full_name(run.source), run.rows, run.metrics
    model: str | Path
    if named := _NAME.fullmatch(path.stem):
        model, task, time = path.parent, named["task"], named["time"]
        results = results_in(path.parent, f"*_{time}.json")
    else:
        results, time = results_in(path.parent, "results.json"), ""
        tasks = [task for task in results.get("configs", {}) if path.stem.endswith(f"_{task}")]
        task = max(tasks, key=len, default="")
        model = path.with_name(path.stem.removesuffix(f"_{task}") or path.stem)
    if isinstance(reading, Recount) and reading.format == 1:
        results = {}  # its candidates are named after folders and times
    if named and results.get("model_name"):
        model = str(results["model_name"])
    config = results.get("config") or {}
    if isinstance(settings := config.get("model_args") or {}, str):
        settings = dict(setting.partition("=")[::2] for setting in settings.split(","))
    if all(row.fields["filter"] == "1" for row in rows):  # the results name the only filter
        figures = (results.get("results") or {}).get(task) or {}
        only = next((key.partition(",")[2] for key in figures if "," in key), "none")
        rows = [msgspec.structs.replace(row, fields={**row.fields, "filter": only}) for row in rows]
    accuracies = [name for name in metrics if names.hint(name) is names.Hint.RIGHT]
    directions = (results.get("higher_is_better") or {}).get(task) or {}
    return Run(
        run.source,
        model,
        task,
        rows,
        metrics,
        next(chain(accuracies, metrics), None),
        {name: higher for name, higher in directions.items() if isinstance(higher, bool)},
        label=time,
        settings={
            **{key: value for key, value in settings.items() if not _OF_SPEED.fullmatch(key)},
            **{key: results.get(f"{key}_sha") for key in ("system_instruction", "chat_template")},
        },
        arguments={
            "num_fewshot": (results.get("n-shot") or {}).get(task),
            "gen_kwargs": config.get("gen_kwargs") or None,
        },
    )


def _results(folder: Path, pattern: str) -> Any:
    return next(map(json_text.document, sorted(folder.glob(pattern))), {})


def _rows(records: Iterable[tuple[int, Any]], describing: Sequence[str]) -> Iterator[Row]:
    turns: dict[str, int] = {}  # before 0.4.7, filters have no names and only follow one another
    for number, record in records:
        id = str(record["doc_id"])
        turns[id] = turn = turns.get(id, 0) + 1
        fields = named_fields(record, _DESCRIBING, describing)
        fields["filter"] = str(record.get("filter", turn))
        scores = {  # a list is the input of a metric of the whole corpus, such as BLEU
            name: value
            for name, value in record.items()
            if name not in _NO_METRICS and not isinstance(value, (list, dict))
        }
        question = record.get("doc_hash") or (digest(record["doc"]) if "doc" in record else None)
        yield Row(number, id, scores, fields, question and str(question))
