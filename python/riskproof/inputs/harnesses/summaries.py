"""Reconciling a run with the harness's own summary of it: a difference is explained, or refused."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from riskproof.errors import InputError
from riskproof.inputs.cells import meaning
from riskproof.inputs.harnesses.runs import Figure, Harness, Row, Run, predates_schemas
from riskproof.inputs.reading import Reading
from riskproof.text import counted, quoted, quoted_list

_TOLERANCE = 1e-6
"""Some tasks add up their scores in single precision."""
_MOST_NOTES = 4


class Difference(NamedTuple):
    """Why the mean that is read is not the harness's figure."""

    run: Run
    figure: Figure
    cause: str
    """What the harness does, in words that follow "it"."""


def require_count(source: str, found: int, stated: int, noun: str) -> None:
    """Refuse a log that has another number of answers than its summary says."""
    if found != stated:
        raise InputError(
            f"{source} has {counted(found, noun)}, but the run's own summary says {stated:,}, so "
            "it was cut, edited or written without its samples; pass the whole log"
        )


def figure_value(value: Any) -> float | None:
    """A number of a summary, unless it is absent or not finite."""
    number = None if value is None else meaning(str(value))
    return None if number is None or isinstance(number, str) else float(number)


def reconcile(run: Run, figure: Figure, harness: Harness, reading: Reading) -> Difference | None:
    """The difference between a run's results and one of its figures, or None if they agree."""
    rows = run.rows
    for name, value in figure.where:
        rows = [row for row in rows if row.fields[name] == value]
    numbers = _numbers(run, rows, figure.metric)
    if numbers.count(None) == len(numbers):
        return None  # every result is missing, whatever the harness makes of that
    has_repeats = len({row.id for row in rows}) < len(rows)

    def cause_of(value: float) -> str | None:
        """Why the harness has this value: empty if it is the mean, and None if nothing tells."""
        if figure.reducer:
            cause = f"takes the {quoted(figure.reducer)} of the {harness.counter}s, averaged here"
            return cause if _could_reduce_to(rows, numbers, value) else None
        for mean, causes in _means(rows, numbers, has_repeats):
            if math.isclose(mean, value, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE):
                if run.stopped_early and has_repeats:
                    causes = [*causes, f"averages the {harness.counter}s that it did not skip"]
                return " and ".join(causes)
        return None

    cause = cause_of(figure.value)
    # A task may tell its harness that "no" is the right answer. Its scores are then losses.
    as_losses = cause_of(1 - figure.value) if cause is None else None
    if cause is None and reading.cells == "losses":
        cause = as_losses
    affirmed = (reading.value and reading.cells) or predates_schemas(reading)
    if cause is None and figure.statistic and affirmed:
        cause = f"takes the {quoted(figure.statistic)} of the scores, and not their mean"
    if cause is None:
        mean = fmean(number for number in numbers if number is not None)
        raise _disagreement(run, figure, harness, mean, as_losses is not None)
    return Difference(run, figure, cause) if cause else None


def notes(
    harness: Harness, runs: int, differences: Sequence[Difference], unchecked: Sequence[Run]
) -> Iterator[str]:
    """What the report says of the summaries. `unchecked` are the runs that have no figure."""
    for run, figure, cause in differences[:_MOST_NOTES]:
        model = run.model if isinstance(run.model, str) else run.model.name
        task = f" on {quoted(run.task)}" if run.task else ""
        yield f"{harness.name} reports {figure.value:.4g} for {quoted(model)}{task}: it {cause}."
    if len(differences) > _MOST_NOTES:
        more = counted(len(differences) - _MOST_NOTES, "more figure")
        yield f"Causes of the same kinds explain {more}."
    if unchecked:
        sources = list(dict.fromkeys(run.source for run in unchecked))
        yield f"Found no summary to check the mean against for {quoted_list(sources)}."
    if runs > len({*unchecked, *(each.run for each in differences)}):
        which = "other run" if differences or unchecked else "run"
        yield f"Each {which} agrees with its own summary."


def _numbers(run: Run, rows: Sequence[Row], metric: str) -> list[float | None]:
    """Each row's score, or None if it has none."""
    scores = [row.scores.get(metric) for row in rows]
    try:
        distinct = set(scores)
    except TypeError:
        raise InputError(
            f"{run.source}: {quoted(metric)} holds lists, and not one score for each answer; "
            "choose another metric with --value"
        ) from None
    numbers: dict[Any, float | None] = {None: None}
    for score in distinct - {None}:
        number = meaning(str(score))
        if isinstance(number, str):
            raise InputError(
                f"{run.source}: row {rows[scores.index(score)].number} has {quoted(score)} for "
                f"{quoted(metric)}, which is no number; choose another metric with --value"
            )
        numbers[score] = None if number is None else float(number)
    return list(map(numbers.__getitem__, scores))


def _means(
    rows: Sequence[Row], numbers: Sequence[Any], has_repeats: bool
) -> Iterator[tuple[float, list[str]]]:
    """The means that a harness may take, each with how it differs from the one that is read."""
    unscored = numbers.count(None)
    void = [k for k, row in enumerate(rows) if row.void and numbers[k] is not None]
    causes = []
    if unscored:
        causes.append(f"leaves out {counted(unscored, 'missing result')}")
    if void:
        causes.append(f"gives a score to {counted(len(void), 'missing result')}")
    if not has_repeats and not unscored:
        yield fmean(numbers), causes
        return
    repeats = _by_example(rows, numbers)
    yield fmean(map(fmean, repeats)), causes
    pooled = fmean(number for own in repeats for number in own)
    yield pooled, [*causes, "weighs each example by its number of repeats"]


def _could_reduce_to(rows: Sequence[Row], numbers: Sequence[float | None], value: float) -> bool:
    """Whether a reducer could give this mean. Of verdicts, it gives no more than their best, and
    no less than their worst."""
    if not set(numbers) <= {0, 1}:
        return True
    repeats = _by_example(rows, numbers)
    return fmean(map(min, repeats)) - _TOLERANCE <= value <= fmean(map(max, repeats)) + _TOLERANCE


def _by_example(rows: Sequence[Row], numbers: Sequence[float | None]) -> list[list[float]]:
    repeats = defaultdict[str, list[float]](list)
    for row, number in zip(rows, numbers, strict=True):
        if number is not None:
            repeats[row.id].append(number)
    return list(repeats.values())


def _disagreement(
    run: Run, figure: Figure, harness: Harness, mean: float, fits_losses: bool
) -> InputError:
    start = (
        f"{run.source}: its scores for {quoted(figure.metric)} have the mean {mean:.6g}, but "
        f"{harness.name} reports {figure.value:.6g}"
    )
    if figure.statistic:
        return InputError(
            f"{start}, which is their {quoted(figure.statistic)}; to bound their mean all the "
            "same, name the metric with --value, and give --scores or --losses"
        )
    if fits_losses:
        return InputError(
            f"{start}, so the task seems to count 0 or 'no' as right; if so, name the metric with "
            "--value, and give --losses"
        )
    return InputError(
        f"{start}; the task has its own way to turn grades into numbers, or the log was edited, "
        "so save the scores as a table"
    )
