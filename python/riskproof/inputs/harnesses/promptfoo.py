"""promptfoo: the output of `eval` as JSON, JSONL or CSV, with a result for each prompt, provider
and test."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from riskproof.inputs.formats import csv_file, json_text
from riskproof.inputs.formats.streams import File, unpacked_name
from riskproof.inputs.harnesses import promptfoo_csv
from riskproof.inputs.harnesses.fields import fields_of, named_fields
from riskproof.inputs.harnesses.runs import (
    Direction,
    Figure,
    Harness,
    Log,
    Row,
    Run,
    as_log,
    canonical_bytes,
    metrics_of,
    usage_of,
)
from riskproof.inputs.harnesses.summaries import figure_value, require_count
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import counted

_ERROR = 2
"""The `failureReason` of a call that failed, as against an assertion."""
_AT_RUN_TIME = re.compile("__.*|_conversation|sessionId")
"""Variables that promptfoo adds, which would make each repeat look like a new test."""
_HIDDEN = re.compile(r'^\{\}$|\[(REDACTED|object Object|Circular Reference)\]|"\[\.\.\.\]\\?"')
"""What promptfoo writes in place of all the variables, of one, or of a part of one."""
_DESCRIBING = ("vars", "metadata", "description")
_COUNTS = ("testPassCount", "testFailCount", "testErrorCount")
_SUMS = {"success": "testPassCount", "score": "score"}
_UNMARKED = "The log does not mark a judge's failures, so any count as errors."


def _numbered(runs: Sequence[Run], others: Sequence[str], reading: Reading) -> list[Run]:
    """The runs with a number for each test in place of its variables, which no message may show."""
    numbers: dict[str, str] = {}
    numbered = []
    for run in runs:
        rows = [
            msgspec.structs.replace(row, id=numbers.setdefault(row.id, f"test {len(numbers) + 1}"))
            for row in run.rows
        ]
        numbered.append(replace(run, rows=rows))
    return numbered


PROMPTFOO = Harness("promptfoo", "candidate", "test", counter="repeat", complete=_numbered)


class _Test(NamedTuple):
    """One row of promptfoo's table. Each repeat of a test has its own."""

    variables: str
    repeats: int | None
    """How often the test was run, if the log says."""


def read(file: File, reading: Reading) -> Log | None:
    with as_log(file.source, PROMPTFOO):
        results: Iterator[tuple[int, Any]]
        document: Any = {}
        if not file.is_json:
            table = csv_file.read(file, reading)
            prompts = promptfoo_csv.prompt_columns(table, reading)
            if not prompts:
                return None
            results = promptfoo_csv.results(table, prompts)
        else:
            lines = json_text.values(file)
            number, first = next(lines)
            listed = first
            while isinstance(listed, dict) and "results" in listed:
                listed = listed["results"]
            if _is_result(first):
                results = chain([(number, first)], lines)
            elif isinstance(listed, list) and listed and _is_result(listed[0]):
                results = enumerate(listed, 1)
                document = first if first is not listed else {}
            elif listed == [] and "evalId" in first:
                results = iter(())
            else:
                return None
        return Log(PROMPTFOO, _runs(file, document, results, reading.describing))


def _is_result(value: Any) -> bool:
    return isinstance(value, dict) and {"provider", "prompt", "success", "promptIdx"} <= {*value}


def _runs(
    file: File, document: Any, results: Iterable[tuple[int, Any]], named: Sequence[str]
) -> list[Run]:
    """A run for each column. Two providers may have one name, so its number tells them apart."""
    source = file.source
    repeats = (document.get("runtimeOptions") or {}).get("repeat")
    columns = defaultdict[tuple[int, str], list[tuple[int, Row]]](list)
    tests: dict[int, _Test] = {}
    has_gradings = file.is_json
    for number, result in results:
        provider = result["provider"]
        test = result.get("testCase") or result
        index = int(result.get("testIdx", number))
        if index not in tests:
            own_repeats = (test.get("options") or {}).get("repeat", repeats)
            tests[index] = _Test(_variables(test), own_repeats)
        name = f"{provider.get('label') or provider['id']}/{result['prompt']['label']}"
        fields = fields_of(test, "vars") | fields_of(test, "metadata")
        fields |= named_fields(test, _DESCRIBING, named)
        row = Row(number, "", _scores(result), fields, None, _is_void(result, test), _usage(result))
        columns[int(result["promptIdx"]), " ".join(name.split())].append((index, row))
        if not (row.void or result.get("gradingResult")):
            has_gradings = False
    if not columns:
        raise Refusal(Check.NO_EXAMPLES, f"{source} has no examples")

    found = Counter[int]()
    for (position, _), answers in columns.items():
        found[position] += len(answers)
    figures = _figures(source, document, found)
    ids = _ids(source, tests)
    runs = []
    for (position, name), answers in sorted(columns.items()):
        rows = _rows(answers, ids)
        metrics = list(dict.fromkeys(["success", *metrics_of(rows)]))
        run = Run(
            source,
            name,
            "",
            rows,
            metrics,
            headline="success",
            directions=dict.fromkeys(metrics, Direction("scores")),
            usage=usage_of(rows),
            figures=figures.get(position, ()),
            drawn_from=_drawn_from(document, tests),
            label=unpacked_name(source).stem,
            notes=[] if has_gradings else [_UNMARKED],
        )
        runs.append(run)
    return runs


def _figures(source: str, document: Any, found: Counter[int]) -> dict[int, list[Figure]]:
    """Each column's means by promptfoo's own totals, which must count the results `found`."""
    summary = document.get("results")
    figures = {}
    prompts = summary.get("prompts") if isinstance(summary, dict) else None
    for position, prompt in enumerate(prompts or []):
        totals = prompt.get("metrics") or {}
        if totals:
            stated = sum(totals.get(key, 0) for key in _COUNTS)
            require_count(source, found[position], stated, "result")
        if not found[position]:
            message = f"{source} has no results for its prompt {position + 1}; resume the run"
            raise Refusal(Check.CUT_LOG, message)
        sums = {metric: figure_value(totals.get(key)) for metric, key in _SUMS.items()}
        figures[position] = [
            Figure(metric, total / found[position])
            for metric, total in sums.items()
            if total is not None
        ]
    return figures


def _drawn_from(document: Any, tests: dict[int, _Test]) -> int:
    """How many tests the configuration lists, if a filter or an interruption left some out."""
    configured = (document.get("config") or {}).get("tests")
    size = len(configured) if isinstance(configured, list) else 0
    run = round(sum(1 / (test.repeats or 1) for test in tests.values()))
    return size if run < size else 0


def _variables(test: Any) -> str:
    """A test's own variables as one text. A number is the same as its digits, as in a CSV."""
    variables = {
        key: value if isinstance(value, str) else canonical_bytes(value).decode()
        for key, value in (test.get("vars") or {}).items()
        if value != "" and not _AT_RUN_TIME.fullmatch(key)
    }
    return canonical_bytes(variables).decode()


def _ids(source: str, tests: dict[int, _Test]) -> dict[int, str]:
    """Each row's test. Rows with the same variables are repeats, unless the log hides some."""
    alike = defaultdict[str, list[int]](list)
    for index in sorted(tests):
        alike[tests[index].variables].append(index)
    ids = {}
    for variables, indexes in alike.items():
        repeats = {tests[index].repeats for index in indexes}
        if len(indexes) == 1 or repeats == {len(indexes)} or not _HIDDEN.search(variables):
            ids.update(dict.fromkeys(indexes, variables))
        elif repeats == {1}:
            ids.update({index: f"{variables} {k}" for k, index in enumerate(indexes)})
        else:
            raise Refusal(
                Check.HIDDEN_TESTS,
                f"{source} hides the variables of {counted(len(indexes), 'test')}, so nothing "
                "tells which of them are repeats; pass the JSON of a run that has none, or give "
                "each test a variable that promptfoo logs, such as an id",
            )
    return ids


def _rows(answers: Sequence[tuple[int, Row]], ids: dict[int, str]) -> list[Row]:
    """One column's rows, in the order of the tests and with the number of each repeat."""
    rows = []
    turns = Counter[str]()
    for index, row in sorted(answers, key=lambda answer: answer[0]):
        turns[ids[index]] += 1
        fields = {**row.fields, "repeat": turns[ids[index]]}
        rows.append(msgspec.structs.replace(row, id=ids[index], fields=fields))
    return rows


def _scores(result: Any) -> dict[str, Any]:
    """A result's metrics. An assertion's cannot replace the overall two."""
    overall = {key: result[key] for key in ("success", "score") if key in result}
    return {**overall, **(result.get("namedScores") or {}), **overall}


def _usage(result: Any) -> dict[str, Any]:
    latency = result.get("latencyMs")
    return {
        "cost": result.get("cost"),
        "tokens": (result.get("tokenUsage") or {}).get("total"),
        "seconds": None if latency is None else float(latency) / 1000,
    }


def _is_void(result: Any, test: Any) -> bool:
    """Whether the provider or a judge failed, or the test has no assertion and so always passes."""
    grading = result.get("gradingResult")
    if result.get("failureReason") == _ERROR:
        return True
    if grading:
        return grading.get("reason") == "No assertions" or _judge_failed(grading)
    if result.get("failureReason"):  # an assertion failed, and the grading was stripped
        return False
    return bool(result.get("error")) or not test.get("assert")


def _judge_failed(grading: Any) -> bool:
    if (grading.get("metadata") or {}).get("graderError"):
        return True
    return any(map(_judge_failed, filter(None, grading.get("componentResults") or [])))
