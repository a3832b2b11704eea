"""The sample logs of lm-evaluation-harness: MODEL/samples_TASK_TIME.jsonl, a line for each document
and filter."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from riskproof.errors import InputError
from riskproof.readers.naming import shortest_names
from riskproof.readers.streams import unpacked_name
from riskproof.tables import names
from riskproof.tables.arrays import as_text, strings
from riskproof.tables.names import Hint
from riskproof.tables.table import Table
from riskproof.text import quoted

_NAME = re.compile(r"samples_(?P<task>.+)_(?P<run>\d{4}-\d\d-\d\dT[\d.-]+)")
_BOOKKEEPING = ("target", "prompt_hash", "target_hash", "filtered_resps")


def adapt(tables: Sequence[Table]) -> list[Table]:
    """Name the logs among these tables by their models, and their examples by their hashes."""
    paths = [unpacked_name(os.path.abspath(table.source)) for table in tables]  # noqa: PTH100
    logs = {k: log for k, path in enumerate(paths) if (log := _NAME.fullmatch(path.stem))}
    runs = Counter((paths[k].parent, log["task"]) for k, log in logs.items())
    rerun = {folder for (folder, _), times in runs.items() if times > 1}
    again = {k: paths[k].parent in rerun for k in logs}  # a second run is another candidate
    folders = [paths[k].parent / (log["run"] if again[k] else "") for k, log in logs.items()]
    owners = dict(zip(logs, shortest_names(folders, [1 + again[k] for k in logs]), strict=True))
    adapted, hashes = [], dict[tuple[str, str], str]()
    for k, table in enumerate(tables):
        named = replace(table, owner=owners.get(k, table.owner))
        is_log = "doc_id" in table.names and (k in logs or "filtered_resps" in table.names)
        adapted.append(
            _log(named, logs[k]["task"] if k in logs else "", hashes) if is_log else named
        )
    return adapted


def _log(table: Table, task: str, hashes: dict[tuple[str, str], str]) -> Table:
    """`hashes` has the documents of the logs before this one."""
    hints = {p: Hint.METRIC for p, name in enumerate(table.names) if names.hint(name) is None}
    hints |= {p: Hint.DETAIL for p, name in enumerate(table.names) if name in _BOOKKEEPING}
    table, ids = replace(table, hints={**hints, **table.hints}), _texts(table, "doc_id")
    if "doc_hash" in table.names:
        documents = _texts(table, "doc_hash")
        for number, digest in zip(ids, documents, strict=True):
            if hashes.setdefault((task, number), digest) != digest:
                raise InputError(
                    f"{table.source}: document {quoted(number)} differs in column 'doc_hash' from "
                    "that of another log, so the models were not asked the same questions"
                )
        table = _with(table, "doc_hash", Hint.ID, documents)
    role = Hint.DETAIL if "doc_hash" in table.names else Hint.ID
    table = _with(table, "doc_id", role, [f"{task}/{number}" for number in ids])  # each starts at 0
    if "filter" not in table.names:  # before 0.4.7, filters only follow one another
        turns, filters = Counter[str](), []
        for number in ids:
            turns[number] += 1
            filters.append(str(turns[number]))
        table = _with(table, "filter", Hint.MEASURE, filters) if len(turns) < len(ids) else table
    return _with(table, "task", Hint.TASK, [task] * len(ids)) if task else table


def _texts(table: Table, name: str) -> list[str]:
    position = table.names.index(name)
    return [
        text for batch in table.batches() for text in as_text(batch.column(position)).to_pylist()
    ]


def _with(table: Table, name: str, hint: Hint, texts: Sequence[str]) -> Table:
    rows = np.concatenate([batch.rows for batch in table.batches()])
    cells = strings(texts)
    return table.with_column(
        name, hint, lambda b: cells.slice(rows.searchsorted(b.rows[0]), len(b))
    )
