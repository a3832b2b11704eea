"""SWE-bench and its like: the ids that a run resolved. Every other instance is unresolved."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, repeat
from pathlib import Path
from typing import Any

import msgspec

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File, full_name, unpacked_name
from riskproof.inputs.harnesses.runs import (
    Direction,
    Figure,
    Harness,
    Log,
    Row,
    Run,
    as_log,
    predates_schemas,
)
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import counted

MAX_RESULTS = 10**7
_METRIC = "resolved"
_LISTS = ("resolved_ids", "resolved")
_FAILURES = ("unresolved_ids", "error_ids", "empty_patch_ids", "incomplete_ids", "unresolved")
_INSTANCE_LOG = "run_instance.log"
_INSTANCE = re.compile(r"\S+__\S+")
_FLOAT = re.compile(r"-?\d+\.\d+(e.*)?")
_NO_NAME = ("results", "report", "resolved", "per_instance_details")
"""A file or folder so called is named after the folder that it is in."""


@dataclass(frozen=True, eq=False, kw_only=True)
class _Report(Run):
    """A run's verdicts. It has no rows until the other reports tell which instances there are."""

    verdicts: Mapping[str, bool | None]
    """None if the environment failed, and not the patch."""
    resolved: int | None
    """How many instances the report says were resolved."""
    total: int | None
    """The size of the benchmark, if the file tells."""
    partial: bool = False
    """Whether it is RUN/INSTANCE/report.json, of one instance."""


def _completed(reports: Sequence[_Report], others: Sequence[str], reading: Reading) -> list[Run]:
    """A run for each report, or for each model's reports of instances, with a row for every id."""
    runs: dict[object, tuple[_Report, dict[str, bool | None]]] = {}
    for report in reports:
        _, own = runs.setdefault(report.model if report.partial else report, (report, {}))
        own.update(report.verdicts)
    if all(report.partial for report in reports) and not predates_schemas(reading):
        _require_reports(others, set(runs))
    ids = dict.fromkeys(chain.from_iterable(own for _, own in runs.values()))
    totals = {report.total for report in reports} - {None}
    least = max([len(ids), *filter(None, totals)])
    if reading.examples is None and totals != {least}:
        raise InputError(
            f"{reports[0].source} lists resolved instances, and those that no run resolved may be "
            "left out; say how many there are in all with --examples M"
        )
    size = reading.examples or least
    if size < least:
        raise InputError(f"the runs have {counted(least, 'instance')}, but --examples is {size:,}")
    if size * len(runs) > MAX_RESULTS:
        raise InputError(f"{size:,} instances for each run come to over {MAX_RESULTS:,} results")
    notes = ["An instance that a run does not list as resolved counts as an error."]
    unreported = size - len(ids)
    if unreported:
        notes.append(f"No run reports {unreported:,} of the {size:,} instances.")
    failures = dict.fromkeys([*ids, *(f"(unreported {n})" for n in range(unreported))], False)
    completed: list[Run] = []
    for run, own in runs.values():
        figures = [] if run.resolved is None else [Figure(_METRIC, run.resolved / size)]
        completed.append(replace(run, rows=_rows(failures | own), figures=figures, notes=notes))
    return completed


def _require_reports(others: Sequence[str], models: set[object]) -> None:
    """Refuse a model whose instances were run, but of which none has a report."""
    for other in others:
        if Path(other).name == _INSTANCE_LOG and full_name(other).parents[1] not in models:
            raise Refusal(
                Check.CUT_LOG,
                f"{Path(other).parents[1]} is a run with no report.json for any instance; pass "
                "the reports of the whole runs, or move it out of the folder and give --tried",
            )


SWE_BENCH = Harness(
    "SWE-bench or its like",
    "run",
    "instance",
    companions=r"run\.json|run_instance\.log|test_output\.txt|patch\.diff|eval\.sh",
    complete=_completed,
)


def read(file: File, reading: Reading) -> Log | None:
    if reading.value not in (None, _METRIC) or reading.id or reading.candidate or reading.label:
        return None  # these are for a table
    with as_log(file.source, SWE_BENCH):
        lines = json_text.values(file)
        _, document = next(lines)
        if next(lines, None):
            return None
        place = full_name(file.source).with_suffix("")
        if isinstance(document, dict) and [*document] == [place.parent.name]:
            run = _stated(file.source, place.parent.parent, document)
            if run is None:
                return None
            return Log(SWE_BENCH, [replace(run, total=None, partial=True)], doubtful=True)
        while place.name in _NO_NAME and place.parent.name:
            place = place.parent
        run = _stated(file.source, place, document)
        if run:
            return Log(SWE_BENCH, [run])
        parts: Any = document if isinstance(document, dict) else {place: document}
        runs = [_stated(file.source, name, part) for name, part in parts.items()]
        if runs and all(runs):
            return Log(SWE_BENCH, list(filter(None, runs)))
        if not _are_bare_lists(parts, reading):
            return None
        runs = [_stated(file.source, name, {_METRIC: ids}) for name, ids in parts.items()]
        return Log(SWE_BENCH, list(filter(None, runs)), doubtful=True)


def _stated(source: str, model: str | Path, document: Any) -> _Report | None:
    """A run, if the document says in so many words what was resolved."""
    if not isinstance(document, dict) or not document:
        return None
    verdicts: dict[str, bool | None]
    key = next((key for key in _LISTS if _are_ids(document.get(key))), None)
    if key:
        if any(names.hint(k) is Hint.ID and isinstance(v, list) for k, v in document.items()):
            return None  # the columns of a table
        failed = [id for k in _FAILURES if _are_ids(document.get(k)) for id in document[k]]
        verdicts = dict.fromkeys(failed, False)
        verdicts |= dict.fromkeys(document.get("infra_failure_ids") or [])
        verdicts |= dict.fromkeys(document[key], True)
        if not {*failed}.isdisjoint(document[key]):
            raise InputError(f"{source} lists an instance both as resolved and as not")
        total = int(document["total_instances"]) if "total_instances" in document else None
    elif all(isinstance(v, dict) and type(v.get(_METRIC)) is bool for v in document.values()):
        verdicts = {id: report[_METRIC] for id, report in document.items()}
        total = None if all(verdicts.values()) else len(verdicts)
    else:
        return None
    resolved = document.get("resolved_instances")
    return _Report(
        source,
        model,
        "",
        [],
        [_METRIC],
        directions={_METRIC: Direction("scores")},
        label=unpacked_name(source).stem,
        verdicts=verdicts,
        resolved=resolved if isinstance(resolved, int) else None,
        total=total,
    )


def _are_ids(value: Any) -> bool:
    """Whether this is a list of ids. Floats are read as text, and are none."""
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        return False
    return not any(map(_FLOAT.fullmatch, [id for id in value if "." in id]))


def _are_bare_lists(parts: Mapping[Any, Any], reading: Reading) -> bool:
    """Whether these are lists of resolved ids. Lists of one length may be a table's columns."""
    if not parts or not all(map(_are_ids, parts.values())):
        return False
    if any(names.hint(key) in (Hint.ID, Hint.TRUTH) for key in parts if isinstance(key, str)):
        return False
    ids = [id for listed in parts.values() for id in listed]
    columns = len(parts) > 1 and len(set(map(len, parts.values()))) == 1
    shaped = bool(ids) and all(map(_INSTANCE.fullmatch, ids))
    return shaped or (reading.examples is not None and not columns)


def _rows(verdicts: Mapping[str, bool | None]) -> list[Row]:
    scores = {True: {_METRIC: 1}, False: {_METRIC: 0}, None: {_METRIC: 0}}
    own = map(scores.__getitem__, verdicts.values())
    rows = list(map(Row, count(1), verdicts, own, repeat({})))
    if None in verdicts.values():
        rows = [msgspec.structs.replace(row, void=verdicts[row.id] is None) for row in rows]
    return rows
