"""promptfoo: the output of `eval` as JSON, JSONL or CSV, with a result for each prompt, provider
and test."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from riskproof.errors import InputError
from riskproof.inputs.arrays import as_text
from riskproof.inputs.formats import csv_file, json_text
from riskproof.inputs.formats.streams import File, unpacked_name
from riskproof.inputs.harnesses.runs import (
    Harness,
    Log,
    Row,
    Run,
    as_log,
    canonical_text,
    metrics_of,
    named_fields,
)
from riskproof.inputs.names import find
from riskproof.inputs.reading import LABEL, Reading
from riskproof.inputs.table import Table
from riskproof.text import quoted, quoted_list

PROMPTFOO = Harness("promptfoo", "candidate", "test", counter="repeat")
_ERROR = 2
"""The `failureReason` of a call that failed, as against an assertion."""
_AT_RUN_TIME = re.compile("__.*|_conversation|sessionId")
"""Variables that promptfoo adds, which would make each repeat look like a new test."""
_STATUSES = {"PASS": True, "FAIL": False, "ERROR": None, "": None}
_PROMPT = re.compile(r"\[[^]]+\] ")
_VERDICT = ["Status", "Score", "Named Scores"]
_INLINE_VERDICT = re.compile(r"\[(PASS|FAIL)\] +\S")
_DESCRIBING = ("vars", "metadata", "description")
_as_id = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


def read(file: File, reading: Reading) -> Log | None:
    with as_log(file.source, PROMPTFOO):
        results: Iterator[tuple[int, Any]]
        if not file.is_json:
            if not (prompts := _prompt_columns(table := csv_file.read(file, reading), reading)):
                return None
            results = _from_csv(table, prompts)
        else:
            first = next(lines := json_text.values(file))
            listed = first[1]
            while isinstance(listed, dict) and "results" in listed:
                listed = listed["results"]
            if _is_result(first[1]):
                results = chain([first], lines)
            elif isinstance(listed, list) and listed and _is_result(listed[0]):
                results = enumerate(listed, 1)
            else:
                return None
        if not (runs := list(_runs(file.source, results, reading.describing))):
            raise InputError(f"{file.source} has no examples")
        return Log(PROMPTFOO, runs)


def _is_result(value: Any) -> bool:
    return isinstance(value, dict) and {"provider", "prompt", "success", "promptIdx"} <= {*value}


def _runs(
    source: str, results: Iterator[tuple[int, Any]], describing: Sequence[str]
) -> Iterator[Run]:
    """Two providers may have one name, so the number of the column tells them apart."""
    columns, turns = defaultdict[tuple[int, str], list[Row]](list), Counter[object]()
    for number, result in results:
        provider, test = result["provider"], result.get("testCase") or result
        name = f"{provider.get('label') or provider['id']}/{result['prompt']['label']}"
        column = int(result["promptIdx"]), " ".join(name.split())
        variables = {
            key: value if isinstance(value, str) else canonical_text(value)
            for key, value in (test.get("vars") or {}).items()
            if value != "" and not _AT_RUN_TIME.fullmatch(key)
        }
        id = _as_id(variables)
        turns[column, id] += 1
        fields = {**named_fields(test, _DESCRIBING, describing), "repeat": turns[column, id]}
        columns[column].append(Row(number, id, _scores(result), fields))
    label = unpacked_name(source).stem
    for (_, name), rows in sorted(columns.items()):
        metrics = list(dict.fromkeys(["success", *metrics_of(rows)]))
        higher = dict.fromkeys(metrics, True)
        yield Run(source, name, "", rows, metrics, "success", higher, label)


def _scores(result: Any) -> dict[str, Any]:
    """A test with no assertion passes whatever the answer, so it has no result."""
    grading = result.get("gradingResult") or {}
    failed = result.get("failureReason") == _ERROR or (result.get("error") and not grading)
    if failed or grading.get("reason") == "No assertions":
        return {}
    overall = {key: result[key] for key in ("success", "score") if key in result}
    return {**overall, **(result.get("namedScores") or {}), **overall}


def _lowered(names: Sequence[str]) -> list[str]:
    return [name.lower() for name in names]


def _prompt_columns(table: Table, reading: Reading) -> list[int]:
    """One with no verdict would pass for a variable, or for a column of predictions."""
    names = list(table.names)
    plain, verdict = _lowered(names), _lowered(_VERDICT)
    judged = [p for p in range(len(names)) if plain[p + 1 : p + 4] == verdict]
    if not judged and (reading.affirmed or reading.value):
        return []
    unjudged = [name for p, name in enumerate(names) if _PROMPT.match(name) and p not in judged]
    if not judged and not unjudged and find(names, reading.label or LABEL) is not None:
        unjudged = [name for name in _with_inline_verdicts(table) if name not in reading.describing]
    if unjudged:
        advice = "pass promptfoo's JSON" + ", or name the results with --only" * (not judged)
        raise InputError(
            f"{table.source} looks like promptfoo's, but {quoted(unjudged[0])} is not followed by "
            f"the columns {quoted_list(_VERDICT)}; {advice}"
        )
    return judged


def _with_inline_verdicts(table: Table) -> Iterator[str]:
    """Older versions write the verdict before the answer, which then equals no label."""
    for batch in islice(filter(len, table.batches()), 1):
        yield from (n for p, n in enumerate(table.names) if _INLINE_VERDICT.match(batch.text(p, 0)))


def _from_csv(table: Table, prompts: Sequence[int]) -> Iterator[tuple[int, Any]]:
    """Scores are rounded to two places there, so only the verdict is read."""
    names, plain = table.names, _lowered(table.names)
    first = int(plain[0] == "description")
    for batch in table.batches():
        cells = [as_text(column).to_pylist() for column in batch.fetch(range(len(names)))]
        for number, *row in zip(batch.rows.tolist(), *cells, strict=True):
            if not any(row):
                continue
            variables = dict(zip(names[first : prompts[0]], row[first:], strict=False))
            test = {"vars": variables, "description": row[0] if first else None}
            for position in prompts:
                if (status := row[position + 1].strip()) not in _STATUSES:
                    raise InputError(
                        f"{table.source}: row {number} has the status {quoted(status)}, "
                        "which is not PASS, FAIL or ERROR"
                    )
                provider, _, prompt = names[position].removeprefix("[").partition("] ")
                result = {
                    "provider": {"id": provider},
                    "prompt": {"label": prompt},
                    "promptIdx": position,
                    "testCase": test,
                    "success": _STATUSES[status],
                    "gradingResult": {"reason": row[plain.index("grader reason", position)]},
                }
                yield number, result
