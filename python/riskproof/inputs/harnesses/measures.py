"""Choosing what is read of each task: one metric and, of filters or the like, one variant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.harnesses.runs import Harness, Run
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.text import option, quoted, quoted_list

_HIGHER = re.compile(
    r"(.*_)?(acc|accuracy|exact_match|em|f1|mc[12]|pass|correct|equiv|rouge|bleu)([_@\d].*)?"
)
"""For logs that do not say which way is better."""


class Choice(NamedTuple):
    taken: str
    others: tuple[str, ...]


def metrics(tasks: Mapping[str, Sequence[Run]], reading: Reading) -> dict[str, Choice]:
    offered = {
        task: list(dict.fromkeys(name for run in runs for name in run.metrics))
        for task, runs in tasks.items()
    }
    wanted, chosen = _wanted(reading.value, offered, "metric"), {}
    for task, runs in tasks.items():
        if not offered[task]:
            raise InputError(f"{runs[0].source} has no score for any example; score the run first")
        headlines = {run.headline for run in runs if run.metrics}
        usual = headlines.pop() if len(headlines) == 1 and not wanted else None
        if (choice := _choice(offered[task], wanted, usual)) is None:
            advice = option("--value", ",".join([*wanted, offered[task][0]]))
            raise _undecided(runs[0], "metric", offered[task], advice)
        chosen[task] = choice
    return chosen


def variants(
    tasks: Mapping[str, Sequence[Run]], harness: Harness, reading: Reading
) -> dict[str, Choice]:
    if (field := harness.variant) is None:
        return {}
    offered = {
        task: list(dict.fromkeys(row.fields[field] for run in runs for row in run.rows))
        for task, runs in tasks.items()
    }
    wanted, chosen = _wanted(dict(reading.where).get(field), offered, field), {}
    for task, runs in tasks.items():
        usual = None if wanted else harness.usual_variant
        if (choice := _choice(offered[task], wanted, usual)) is None:
            advice = option("--where", f"{field}={','.join([*wanted, offered[task][0]])}")
            raise _undecided(runs[0], field, offered[task], advice)
        for run in runs:
            if all(row.fields[field] != choice.taken for row in run.rows):
                raise InputError(
                    f"{run.source} lacks the {field} {quoted(choice.taken)}, which another run of "
                    "the task has, so they were not scored alike"
                )
        chosen[task] = choice
    return chosen


def direction(metric: str, runs: Sequence[Run]) -> Hint:
    stated = {run.higher_is_better[metric] for run in runs if metric in run.higher_is_better}
    if len(stated) == 1:
        return Hint.RIGHT if stated.pop() else Hint.WRONG
    if (hint := names.hint(metric)) is Hint.RIGHT or hint is Hint.WRONG:
        return hint
    return Hint.RIGHT if not stated and _HIGHER.fullmatch(metric) else Hint.METRIC


def notes(chosen: Mapping[str, Choice], noun: str, flag: str) -> Iterator[str]:
    tasks = defaultdict[Choice, list[str]](list)
    for task, choice in chosen.items():
        tasks[choice].append(task)
    for (taken, others), own in tasks.items():
        if others or len(tasks) > 1:
            where = f" for {quoted_list(own)}" * (len(tasks) > 1)
            rest = f", and not {quoted_list(others, 12)} ({flag} chooses)" * bool(others)
            yield f"Took the {noun} {quoted(taken)}{where}{rest}."


def _wanted(given: str | None, offered: Mapping[str, Sequence[str]], noun: str) -> list[str]:
    """One name, or several with commas between them, as tasks may differ in theirs."""
    known = list(dict.fromkeys(name for each in offered.values() for name in each))
    wanted = [] if given is None else [given] if given in known else given.split(",")
    if known and (unknown := [name for name in wanted if name not in known]):
        raise InputError(
            f"the logs have no {noun} {quoted(unknown[0])}; they have {quoted_list(known, 12)}"
        )
    return wanted


def _choice(offered: Sequence[str], wanted: Sequence[str], usual: str | None) -> Choice | None:
    found = [name for name in [*wanted, usual] if name is not None and name in offered]
    if not found and len(offered) > 1:
        return None
    taken = (found or offered)[0]
    return Choice(taken, tuple(name for name in offered if name != taken))


def _undecided(run: Run, noun: str, offered: Sequence[str], advice: str) -> InputError:
    return InputError(
        f"{run.source}: its task has the {noun}s {quoted_list(offered, 12)}; "
        f"give {advice} to read the first"
    )
