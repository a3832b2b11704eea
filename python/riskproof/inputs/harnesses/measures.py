"""Choosing what is read of each task: one metric and, of filters or the like, one variant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.harnesses.runs import USAGE, Direction, Harness, Run, predates_schemas
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Cells
from riskproof.text import option, quoted, quoted_list

_HIGHER = re.compile(
    r"(.*_)?(acc|accuracy|exact_match|em|f1|mc[12]|pass|correct|equiv|rouge|bleu)([_@\d].*)?"
)
"""For logs that do not say which way is better."""


class Choice(NamedTuple):
    """What is read of a task, and what else it has."""

    taken: str
    others: tuple[str, ...]


def metrics(tasks: Mapping[str, Sequence[Run]], reading: Reading) -> dict[str, Choice]:
    """Each task's metric: the one that is named, or its headline, or its only one."""
    offered = {
        task: list(dict.fromkeys(name for run in runs for name in run.metrics))
        for task, runs in tasks.items()
    }
    for task, runs in tasks.items():
        if not offered[task]:
            raise InputError(f"{runs[0].source} has no score for any example; score the run first")
    if reading.value in USAGE:
        for task, runs in tasks.items():
            if reading.value not in offered[task] + usage(runs):
                raise InputError(f"{runs[0].source} does not record {quoted(reading.value)}")
        return {task: Choice(reading.value, ()) for task in tasks}
    wanted = _wanted(reading.value, offered, "metric")
    usual = {task: None if wanted else _headline(runs, reading) for task, runs in tasks.items()}
    chosen, undecided = _choices(offered, wanted, usual)
    if undecided:
        task = undecided[0]
        advice = option("--value", ",".join([*wanted, offered[task][0]]))
        raise _undecided(tasks[task][0], "metric", offered[task], advice)
    return chosen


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
    chosen, undecided = _choices(offered, wanted, usual)
    if undecided:
        task = undecided[0]
        advice = option("--where", f"{field}={','.join([*wanted, offered[task][0]])}")
        raise _undecided(tasks[task][0], field, offered[task], advice)
    for run, own in of_run.items():
        if chosen[run.task].taken not in own:
            raise InputError(
                f"{run.source} lacks the {field} {quoted(chosen[run.task].taken)}, which another "
                "run of the task has, so they were not scored alike"
            )
    return chosen


def usage(runs: Sequence[Run]) -> list[str]:
    """What some of the runs record of their cost, tokens and time."""
    return [name for name in USAGE if any(name in run.usage for run in runs)]


def direction(metric: str, runs: Sequence[Run]) -> Direction | None:
    """Which way is better, as far as the logs or the metric's name tell."""
    stated = {run.directions[metric] for run in runs if metric in run.directions}
    if stated:
        return stated.pop() if len(stated) == 1 else None
    if names.hint(metric) is Hint.WRONG or metric in USAGE:
        return Direction("losses")
    if names.hint(metric) is Hint.RIGHT or _HIGHER.fullmatch(metric):
        return Direction("scores")
    return None


def cells(metric: str, runs: Sequence[Run], reading: Reading) -> Cells:
    """Whether a metric is read as scores or losses. `--value` lets the options overrule the log."""
    stated, source = direction(metric, runs), runs[0].source
    if stated is None:
        if reading.cells is None:
            raise InputError(
                f"{source}: say whether {quoted(metric)} holds 1 for right (--scores) or 1 for "
                "wrong (--losses)"
            )
        return reading.cells
    if reading.cells in (None, stated.cells):
        return stated.cells
    if stated.quantity:
        raise InputError(
            f"{source}: {quoted(metric)} holds {stated.quantity}, which are {stated.cells}; "
            f"leave out --{reading.cells}"
        )
    if reading.value is None:
        raise InputError(
            f"{source}: {quoted(metric)} holds {stated.cells}, not {reading.cells}; give "
            f"--{stated.cells}, or name the metric with --value"
        )
    return reading.cells or stated.cells


def notes(chosen: Mapping[str, Choice], noun: str, flag: str) -> Iterator[str]:
    tasks = defaultdict[Choice, list[str]](list)
    for task, choice in chosen.items():
        tasks[choice].append(task)
    for (taken, others), own in tasks.items():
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
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(
            f"the logs have no {noun} {quoted(unknown[0])}; they have {quoted_list(known, 12)}"
        )
    return wanted


def _choices(
    offered: Mapping[str, Sequence[str]], wanted: Sequence[str], usual: Mapping[str, str | None]
) -> tuple[dict[str, Choice], list[str]]:
    """What is taken of each task, and the tasks for which nothing settles that."""
    chosen, undecided = {}, []
    for task, own in offered.items():
        found = [name for name in [*wanted, usual[task]] if name is not None and name in own]
        if found or len(own) == 1:
            taken = (found or own)[0]
            chosen[task] = Choice(taken, tuple(name for name in own if name != taken))
        else:
            undecided.append(task)
    return chosen, undecided


def _undecided(run: Run, noun: str, offered: Sequence[str], advice: str) -> InputError:
    return InputError(
        f"{run.source}: its task has the {noun}s {quoted_list(offered, 12)}; "
        f"give {advice} to read the first"
    )
