"""lm-evaluation-harness: `samples_TASK_TIME.jsonl`, with a line for each document and filter,
beside `results_TIME.json`. Before 0.4.3: an array in `MODEL_TASK.jsonl`, beside `results.json`."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from riskproof.readers import json_file
from riskproof.readers.harnesses.runs import Harness, Log, Row, Run, as_log, digest, named_fields
from riskproof.readers.streams import File, unpacked_name
from riskproof.reading import FirstFormat, Reading
from riskproof.tables import names

_TIME = r"\d{4}-\d\d-\d\dT[\d.-]+"
LM_EVAL = Harness(
    "lm-evaluation-harness",
    id="doc_id",
    variant="filter",
    companions=rf"results\.json|.*_{_TIME}\.json",
)
_NAME = re.compile(rf"samples_(?P<task>.+)_(?P<time>{_TIME})")
_OF_SPEED = re.compile(r".*(batch_size|parallel).*|device|gpu_memory.*|num_concurrent|max_retries")
_DESCRIBING = ("doc", "target", "doc_hash", "prompt_hash", "target_hash")
_NO_METRICS = {*_DESCRIBING, "doc_id", "arguments", "resps", "filtered_resps", "filter", "metrics"}


def read(file: File, reading: Reading) -> Log | None:
    path = unpacked_name(os.path.abspath(file.source))  # noqa: PTH100, as links keep their names
    with as_log(file.source, LM_EVAL):
        number, first = next(lines := json_file.values(file))
        records = (
            enumerate(first, 1) if isinstance(first, list) else chain([(number, first)], lines)
        )
        first = first[0] if isinstance(first, list) and first else first
        if not isinstance(first, dict) or "doc_id" not in first:
            return None
        if "filtered_resps" not in first and not _NAME.fullmatch(path.stem):
            return None
        return Log(LM_EVAL, [_run(file.source, path, list(_rows(records, reading)), reading)])


def _run(source: str, path: Path, rows: list[Row], reading: Reading) -> Run:
    model: str | Path
    if named := _NAME.fullmatch(path.stem):
        model, task, time = path.parent, named["task"], named["time"]
        results = _results(path.parent.glob(f"*_{time}.json"))
    else:
        results, time = _results(path.parent.glob("results.json")), ""
        tasks = [task for task in results.get("configs", {}) if path.stem.endswith(f"_{task}")]
        task = max(tasks, key=len, default="")
        model = path.with_name(path.stem.removesuffix(f"_{task}") or path.stem)
    if isinstance(reading, FirstFormat):  # its candidates are named after folders and times
        results = {}
    if named and results.get("model_name"):
        model = str(results["model_name"])
    config = results.get("config") or {}
    if isinstance(settings := config.get("model_args") or {}, str):
        settings = dict(setting.partition("=")[::2] for setting in settings.split(","))
    if all(row.fields["filter"] == "1" for row in rows):  # the results name the only filter
        figures = (results.get("results") or {}).get(task) or {}
        only = next((key.partition(",")[2] for key in figures if "," in key), "none")
        rows = [row._replace(fields={**row.fields, "filter": only}) for row in rows]
    metrics = list(dict.fromkeys(name for row in rows for name in row.scores))
    accuracies = [name for name in metrics if names.hint(name) is names.Hint.RIGHT]
    directions = (results.get("higher_is_better") or {}).get(task) or {}
    return Run(
        source,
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


def _results(paths: Iterable[Path]) -> Any:
    return next(map(json_file.document, sorted(paths)), {})


def _rows(records: Iterable[tuple[int, Any]], reading: Reading) -> Iterator[Row]:
    turns = Counter[str]()  # before 0.4.7, filters have no names and only follow one another
    for number, record in records:
        turns[id := str(record["doc_id"])] += 1
        fields = named_fields({key: record.get(key) for key in _DESCRIBING}, reading)
        fields["filter"] = str(record.get("filter", turns[id]))
        scores = {  # a list is the input of a metric of the whole corpus, such as BLEU
            name: value
            for name, value in record.items()
            if name not in _NO_METRICS and not isinstance(value, list | dict)
        }
        question = record.get("doc_hash") or (digest(record["doc"]) if "doc" in record else None)
        yield Row(number, id, scores, fields, question and str(question))
