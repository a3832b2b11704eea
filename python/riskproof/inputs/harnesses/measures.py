"""Choosing what is read of each task: one metric and, of filters or the like, one variant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.harnesses.runs import USAGE, Direction, Harness, Run, predates_schemas
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Keywords, Reading
from riskproof.inputs.refusal import Check, Refusal, UnknownMeasure
from riskproof.inputs.schema import Cells
from riskproof.messages.text import quoted, quoted_list

_HIGHER = re.compile(
    r"(.*_)?(acc|accuracy|exact_match|em|f1|mc[12]|pass|correct|equiv|rouge|bleu)([_@\d].*)?"
)
"""For logs that do not say which way is better."""
_MOST_PROPOSALS = 3


class Choice(NamedTuple):
    """What is read of a task, and what else it has."""

    taken: str
    others: tuple[str, ...]
    is_usage: bool = False
    """Whether it is what the answers took, and none of their scores."""


def metrics(tasks: Mapping[str, Sequence[Run]], reading: Reading) -> list[dict[str, Choice]]:
    """For each value that is read, each task's metric."""
    for runs in tasks.values():
        if not _metrics(runs):
            raise InputError(f"{runs[0].source} has no score for any example; score the run first")
    if not reading.measures:
        return [_only_value(tasks, reading)]
    return [
        {task: _measured(measure.name, runs) for task, runs in tasks.items()}
        for measure in reading.measures
    ]


def _measured(name: str, runs: Sequence[Run]) -> Choice:
    """The metric that a measure names."""
    known = list(dict.fromkeys([*_metrics(runs), *_usage(runs)]))
    position = names.find(known, name)
    if position is None:
        raise UnknownMeasure(runs[0].source, name, known)
    return _exactly(known[position], runs)


def _only_value(tasks: Mapping[str, Sequence[Run]], reading: Reading) -> dict[str, Choice]:
    """Each task's metric: the one that is named, or its headline, or its only one."""
    offered = {task: _metrics(runs) for task, runs in tasks.items()}
    if reading.schema:
        return {task: _exactly(_stored(task, reading), runs) for task, runs in tasks.items()}
    if reading.value in USAGE and not any(reading.value in own for own in offered.values()):
        return {task: _exactly(reading.value, runs) for task, runs in tasks.items()}
    wanted = _wanted(reading.value, offered, "metric")
    usual = {task: None if wanted else _headline(runs, reading) for task, runs in tasks.items()}
    return _choices(tasks, offered, wanted, usual, "metric")


def variants(
    tasks: Mapping[str, Sequence[Run]], harness: Harness, reading: Reading
) -> dict[str, Choice]:
    """Each task's variant: the one that `--where` names, or the usual one, or its only one."""
    field = harness.variant
    if field is None:
        return {}
    of_run = {
        run: dict.fromkeys([row.fields[field] for row in run.rows])
        for runs in tasks.values()
        for run in runs
    }
    offered = {
        task: list(dict.fromkeys(name for run in runs for name in of_run[run]))
        for task, runs in tasks.items()
    }
    wanted = _wanted(dict(reading.where).get(field), offered, field)
    usual = dict.fromkeys(tasks, None if wanted else harness.usual_variant)
    chosen = _choices(tasks, offered, wanted, usual, field)
    for run, own in of_run.items():
        if chosen[run.task].taken not in own:
            raise InputError(
                f"{run.source} lacks the {field} {quoted(chosen[run.task].taken)}, which another "
                "run of the task has, so they were not scored alike"
            )
    return chosen


def offered(runs: Sequence[Run]) -> tuple[tuple[str, Cells | None], ...]:
    """All that `--value` can name in a task, each with its direction if that is known."""
    directions = {name: _direction(name, runs) for name in [*_metrics(runs), *_usage(runs)]}
    return tuple((name, each.cells if each else None) for name, each in directions.items())


def _metrics(runs: Sequence[Run]) -> list[str]:
    return list(dict.fromkeys(name for run in runs for name in run.metrics))


def _usage(runs: Sequence[Run]) -> list[str]:
    return [name for name in USAGE if any(name in run.usage for run in runs)]


def _stored(task: str, reading: Reading) -> str:
    """The metric that a certificate's schema has for a task."""
    own = [schema for schema in reading.schema if task in schema.tasks]
    return (own or reading.schema)[0].counted[0]


def _exactly(name: str, runs: Sequence[Run]) -> Choice:
    """A metric for which no other may stand in."""
    metrics = _metrics(runs)
    if name not in (*metrics, *_usage(runs)):
        raise InputError(f"{runs[0].source} does not record {quoted(name)}")
    others = tuple(other for other in metrics if other != name)
    return Choice(name, others, is_usage=name not in metrics)


def _direction(metric: str, runs: Sequence[Run]) -> Direction | None:
    """Which way is better, as far as the logs or the metric's name tell."""
    stated = {run.directions[metric] for run in runs if metric in run.directions}
    if stated:
        return stated.pop() if len(stated) == 1 else None
    if names.hint(metric) is Hint.WRONG or metric not in _metrics(runs):
        return Direction("losses")
    if names.hint(metric) is Hint.RIGHT or _HIGHER.fullmatch(metric):
        return Direction("scores")
    return None


def cells(metric: str, runs: Sequence[Run], reading: Reading) -> Cells:
    """Whether a metric is read as scores or losses. `--value` lets the options overrule the log."""
    stated = _direction(metric, runs)
    given = reading.cells
    start = f"{runs[0].source}: {quoted(metric)}"
    if stated is None:
        if given is None:
            raise Refusal(
                Check.WHICH_METRIC,
                f"{start} may hold 1 for right or 1 for wrong, and the log does not say which",
                ["direction"],
                [{"scores": True}, {"losses": True}],
            )
        return given
    if given is None or given == stated.cells:
        return stated.cells
    if reading.value is not None and not stated.quantity:
        return given
    proposals: list[Keywords] = [{given: False}]
    if stated.quantity:
        message = f"{start} holds {stated.quantity}, which are {stated.cells} and not {given}"
    else:
        message = f"{start} holds {stated.cells}, not {given}"
        proposals.append({"value": metric})
    raise Refusal(Check.WRONG_DIRECTION, message, proposals=proposals)


def notes(chosen: Mapping[str, Choice], noun: str, flag: str) -> Iterator[str]:
    tasks = defaultdict[Choice, list[str]](list)
    for task, choice in chosen.items():
        tasks[choice].append(task)
    for (taken, others, _), own in tasks.items():
        where = f" for {quoted_list(own)}" if len(tasks) > 1 else ""
        rest = f", and not {quoted_list(others, 12)} ({flag} chooses)" if others else ""
        if where or rest:
            yield f"Took the {noun} {quoted(taken)}{where}{rest}."


def _headline(runs: Sequence[Run], reading: Reading) -> str | None:
    """The metric that all the runs of a task put first, as far as they name one."""
    headlines = {run.headline for run in runs} - {None}
    if not headlines and predates_schemas(reading):  # its release took the likeliest
        return next(run.metrics[0] for run in runs if run.metrics)
    return headlines.pop() if len(headlines) == 1 else None


def _wanted(given: str | None, offered: Mapping[str, Sequence[str]], noun: str) -> list[str]:
    """The names in an option: one, or several with commas, as tasks may differ in theirs."""
    if given is None:
        return []
    known = list(dict.fromkeys(name for each in offered.values() for name in each))
    wanted = [given] if given in known else given.split(",")
    unknown = [name for name in wanted if name not in known]
    if unknown:
        raise InputError(
            f"the logs have no {noun} {quoted(unknown[0])}; they have {quoted_list(known, 12)}"
        )
    return wanted


def _choices(
    tasks: Mapping[str, Sequence[Run]],
    offered: Mapping[str, Sequence[str]],
    wanted: Sequence[str],
    usual: Mapping[str, str | None],
    noun: str,
) -> dict[str, Choice]:
    """What is taken of each task: the first that is wanted, or the usual, or its only one."""
    chosen = {}
    for task, own in offered.items():
        found = [name for name in [*wanted, usual[task]] if name is not None and name in own]
        if found or len(own) == 1:
            taken = (found or own)[0]
            chosen[task] = Choice(taken, tuple(name for name in own if name != taken))
    undecided = [task for task in offered if task not in chosen]
    if not undecided:
        return chosen
    proposals: list[Keywords] = []
    for name in offered[undecided[0]][:_MOST_PROPOSALS]:
        listed = [*wanted, name]
        for own in offered.values():
            if len(own) > 1 and set(own).isdisjoint(listed):
                listed.append(own[0])
        text = ",".join(listed)
        proposals.append({"value": text} if noun == "metric" else {"where": {noun: text}})
    flag = "--value" if noun == "metric" else f"--where {noun}=NAME"
    raise Refusal(
        Check.WHICH_METRIC,
        f"{tasks[undecided[0]][0].source}: its task has the {noun}s "
        f"{quoted_list(offered[undecided[0]], 12)}, and the logs put none first; choose with "
        f"{flag}, and not by the results",
        [noun],
        proposals,
    )
