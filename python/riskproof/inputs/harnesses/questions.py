"""Settling the examples of some runs. An id must stand for one question, and a question is one
example under however many ids it is asked."""

from collections import defaultdict
from collections.abc import Sequence

from riskproof.errors import InputError
from riskproof.inputs.harnesses.runs import Row, Run
from riskproof.text import quoted


def full_id(task: str, id: str) -> str:
    """Ids start again in each task."""
    return f"{task}/{id}" if task else id


def examples(runs: Sequence[Run]) -> dict[str, str]:
    """For each id whose question is known, the first id under which it was asked."""
    first: dict[str, tuple[Run, Row]] = {}
    for run in runs:
        for row in run.rows:
            if row.question is None:
                continue
            other, asked = first.setdefault(id := full_id(run.task, row.id), (run, row))
            if asked.question != row.question:
                raise InputError(
                    f"{run.source}: the question with the id {quoted(id)} differs, in its text or "
                    f"hash, from that in {other.source}, so the candidates were not asked the same "
                    "questions; run them on the same data, or pass these logs apart"
                )
    contexts = defaultdict[object, dict[str, int]](dict)
    found, earliest = {}, dict[object, str]()
    for id, (run, row) in first.items():
        known = contexts[run.task, row.question]
        found[id] = earliest.setdefault(
            (row.question, known.setdefault(row.context, len(known))), id
        )
    return found
