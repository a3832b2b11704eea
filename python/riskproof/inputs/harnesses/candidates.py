"""Which runs make up each candidate, and what it is called."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from riskproof.errors import InputError
from riskproof.inputs.harnesses.runs import Harness, Run, canonical_text, grouped
from riskproof.inputs.names import numbered
from riskproof.inputs.naming import shortest_names
from riskproof.messages.text import quoted, quoted_list, shorten

_SECRET = re.compile(r"(?i)key|token(?![si])|secret|password|auth|header|url")


def candidates(runs: Sequence[Run], harness: Harness) -> tuple[dict[str, list[Run]], list[str]]:
    """Each candidate's runs, and notes. A model's tasks are one candidate, and a task that is run
    again makes another, since the better of two runs is also a choice."""
    places = [*dict.fromkeys(run.model for run in runs if isinstance(run.model, Path))]
    named: dict[object, str] = dict(
        zip(places, shortest_names(places, [1] * len(places)), strict=True)
    )
    found = list[tuple[str, list[Run]]]()
    notes = list[str]()
    for own in grouped(runs, lambda run: run.model):
        model = named.get(own[0].model, str(own[0].model))
        setups = grouped(own, lambda run: canonical_text(run.settings))
        if all(len(_turns(task)) == 1 for task in grouped(own, lambda run: run.task)):
            found.append((model, own))
            differing = _differing([setup[0].settings for setup in setups])
            if differing:
                notes.append(
                    f"Joined runs of {quoted(model)} that differ in {quoted_list(differing)}."
                )
            continue
        for setup, label in zip(setups, labels_of([s[0].settings for s in setups]), strict=True):
            name = f"{model}/{label}" if label else model
            found += [(name, setup)] if harness.reruns_are_repeats else _reruns(name, setup, notes)
    names = numbered(name for name, _ in found)
    return {name: own for name, (_, own) in zip(names, found, strict=True)}, notes


def _turns(runs: Sequence[Run]) -> list[list[Run]]:
    """The times that a task was run. Runs that share no id are parts of one."""
    turns: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: (_text(run.arguments), _folder(run), run.label)):
        fitting = (turn for turn in turns if all(run.ids.isdisjoint(each.ids) for each in turn))
        turn = next(fitting, None)
        if turn is None:
            turns.append(turn := [])
        turn.append(run)
    return turns


def _reruns(model: str, runs: Sequence[Run], notes: list[str]) -> Iterator[tuple[str, list[Run]]]:
    tasks = list(map(_turns, grouped(runs, lambda run: run.task)))
    most = max(tasks, key=len)
    if len(most) == 1:
        yield model, list(runs)
        return
    odd = next((turns for turns in tasks if 1 < len(turns) < len(most)), None)
    if odd:
        raise InputError(
            f"{quoted(model)} has {len(most)} runs of {quoted(most[0][0].task)} and {len(odd)} of "
            f"{quoted(odd[0][0].task)}, so it is not clear which belong together; pass one task's "
            "logs, or only the runs that count, and give --tried for the others"
        )
    once = [turns[0][0].task for turns in tasks if len(turns) == 1]
    shared = f" They share its one run of {quoted_list(once)}." if once else ""
    notes.append(f"Each of the {len(most)} runs of {quoted(model)} is a candidate.{shared}")
    for k, label in enumerate(_run_labels([turn[0] for turn in most])):
        name = f"{model}/{label}" if label else model
        yield name, [run for turns in tasks for run in turns[k % len(turns)]]


def _run_labels(runs: Sequence[Run]) -> Sequence[str]:
    """The first thing that tells the runs of a task apart: arguments, a folder or the time."""
    ways = (
        labels_of([run.arguments for run in runs]),
        *zip(*(_folder(run).parts for run in runs), strict=False),
        [run.label for run in runs],
    )
    return next((labels for labels in ways if len(set(labels)) == len(runs)), [""] * len(runs))


def _folder(run: Run) -> Path:
    return Path(run.source).parent.resolve()


def _differing(settings: Sequence[Mapping[str, Any]]) -> list[str]:
    keys = sorted({key for each in settings for key in each})
    return [key for key in keys if len({_text(each.get(key)) for each in settings}) > 1]


def labels_of(settings: Sequence[Mapping[str, Any]]) -> list[str]:
    """The settings that set each apart. A name is shared in a certificate, so it has no secret."""
    keys = [key for key in _differing(settings) if not _SECRET.search(key)]
    return [
        ",".join(f"{k}={shorten(_text(each[k]))}" for k in keys if each.get(k) is not None)
        for each in settings
    ]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else canonical_text(value)
