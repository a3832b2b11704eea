"""Reconciling runs with the harness's own summaries: a difference is explained, or refused."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from statistics import fmean
from typing import Any

from riskproof.errors import InputError
from riskproof.inputs.cells import meaning
from riskproof.inputs.harnesses.reducers import rate_of
from riskproof.inputs.harnesses.runs import Figure, Harness, Row, Run, predates_schemas
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.repeats import PassRate
from riskproof.messages.text import counted, quoted, quoted_list

_TOLERANCE = 1e-6
"""Some tasks add up their scores in single precision."""
_MOST_NOTES = 4


def require_count(source: str, found: int, stated: int, noun: str) -> None:
    """Refuse a log that has another number of answers than its summary says."""
    if found != stated:
        raise Refusal(
            Check.CUT_LOG,
            f"{source} has {counted(found, noun)}, but the run's own summary says {stated:,}, so "
            "it was cut, edited or written without its samples; pass the whole log",
        )


def figure_value(value: Any) -> float | None:
    """A number of a summary, unless it is absent or not finite."""
    number = None if value is None else meaning(str(value))
    return None if number is None or isinstance(number, str) else float(number)


def distinct_scores(run: Run, rows: Sequence[Row], scores: Sequence[Any], metric: str) -> set[Any]:
    """The different scores of some rows. Each must be a number, or be missing."""
    advice = "choose another metric with --value"
    try:
        distinct = set(scores)
    except TypeError:
        raise InputError(f"{run.source}: {quoted(metric)} holds lists; {advice}") from None
    words = [score for score in distinct - {None} if isinstance(meaning(str(score)), str)]
    if words:
        first = min(map(scores.index, words))
        raise InputError(
            f"{run.source}: row {rows[first].number} has {quoted(scores[first])} for "
            f"{quoted(metric)}, which is no number; {advice}"
        )
    return distinct


class Reconciliation:
    """How the runs that are read compare with the figures that their harness reported."""

    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._some_agree = False
        self._differences: list[str] = []
        self._unchecked: list[str] = []

    def add(
        self, run: Run, rows: Sequence[Row], figures: Sequence[Figure] | None, reading: Reading
    ) -> None:
        """Compare a run's rows with its figures, and refuse it if they differ for no known cause.
        `figures` is None if no harness sums up what is read."""
        if figures is None:
            return
        if not figures:
            self._unchecked.append(run.source)
            return
        causes = [(figure, self._cause(run, rows, figure, reading)) for figure in figures]
        self._some_agree |= not any(cause for _, cause in causes)
        for figure, cause in causes:
            if cause:
                model = quoted(run.model if isinstance(run.model, str) else run.model.name)
                task = f" on {quoted(run.task)}" if run.task else ""
                part = "".join(f", {name} {quoted(value)}" for name, value in figure.where if value)
                self._differences.append(
                    f"{self._harness.name} reports {figure.value:.4g} for {model}{task}{part}: "
                    f"it {cause}."
                )

    def notes(self) -> Iterator[str]:
        """What the report says of the summaries."""
        yield from self._differences[:_MOST_NOTES]
        if len(self._differences) > _MOST_NOTES:
            more = counted(len(self._differences) - _MOST_NOTES, "more figure")
            yield f"Causes of these kinds explain {more}."
        if self._unchecked:
            sources = quoted_list(list(dict.fromkeys(self._unchecked)))
            yield f"Found no summary to check the mean against for {sources}."
        if self._some_agree:
            which = "other run" if self._differences or self._unchecked else "run"
            yield f"Each {which} agrees with its own summary."

    def _cause(self, run: Run, rows: Sequence[Row], figure: Figure, reading: Reading) -> str:
        """What the harness did otherwise, in words that follow "it". Nothing if they agree."""
        for name, value in figure.where:
            rows = [row for row in rows if row.fields[name] == value]
        scores = [row.scores.get(figure.metric) for row in rows]
        values = {s: figure_value(s) for s in distinct_scores(run, rows, scores, figure.metric)}
        numbers = list(map(values.__getitem__, scores))
        if numbers.count(None) == len(numbers):
            return "has scores that the log lacks"
        rate = PassRate.named(reading.repeats)
        cause = self._explain(run, rows, numbers, figure, rate)
        if cause is not None:
            return cause
        as_losses = None
        if self._harness.has_own_grades:
            mirrored = figure._replace(value=1 - figure.value)
            as_losses = self._explain(run, rows, numbers, mirrored, rate)
        if as_losses is not None and reading.cells == "losses":
            return as_losses
        if figure.statistic and ((reading.value and reading.cells) or predates_schemas(reading)):
            return f"takes the {quoted(figure.statistic)} of the scores, and not their mean"
        mean = fmean(number for number in numbers if number is not None)
        raise self._refusal(run, figure, mean, reading, fits_losses=as_losses is not None)

    def _explain(
        self,
        run: Run,
        rows: Sequence[Row],
        numbers: Sequence[Any],
        figure: Figure,
        rate: PassRate | None,
    ) -> str | None:
        """The same, or None if nothing that a harness is known to do gives the figure."""
        counter = self._harness.counter
        if rate and rate == rate_of(run, figure) and set(numbers) <= {0, 1}:
            repeats = _by_example(rows, numbers)
            if min(map(len, repeats)) >= rate.attempts:
                mean = fmean(rate.estimate(len(own), int(sum(own))) for own in repeats)
                return "" if _agree(mean, figure.value) else None
        if figure.reducer:
            use = f"give {rate}" if rate else "are averaged"
            cause = f"takes the {quoted(figure.reducer)} of the {counter}s, which {use} here"
            return cause if _could_reduce_to(rows, numbers, figure.value) else None
        unscored = numbers.count(None)
        void = sum(number is not None for number in compress(numbers, [r.void for r in rows]))
        has_repeats = counter is not None and len({row.id for row in rows}) < len(rows)
        causes = []
        if unscored:
            causes.append(f"leaves out {counted(unscored, 'missing result')}")
        if void:
            causes.append(f"gives a score to {counted(void, 'missing result')}")
        if run.stopped_early and has_repeats:
            causes.append(f"averages the {counter}s that it did not skip")
        pooled = fmean([n for n in numbers if n is not None] if unscored else numbers)
        mean = fmean(map(fmean, _by_example(rows, numbers))) if has_repeats else pooled
        if _agree(mean, figure.value):
            return " and ".join(causes)
        if _agree(pooled, figure.value):
            return " and ".join([*causes, "weighs each example by its number of repeats"])
        return None

    def _refusal(
        self, run: Run, figure: Figure, mean: float, reading: Reading, fits_losses: bool
    ) -> Refusal:
        named = reading.value or figure.metric
        as_scores = {"value": named, "scores": True, "losses": False}
        as_losses = {"value": named, "scores": False, "losses": True}
        if figure.statistic:
            cause = f", which is their {quoted(figure.statistic)}, and only a mean can be bounded"
            proposals = [as_scores, as_losses]
        elif fits_losses:
            cause = ", so the task seems to count 0, or 'no', as right"
            proposals = [as_losses]
        else:
            cause = (
                "; the task has its own way to turn grades into numbers, or the log was edited, "
                "so save the scores as a table"
            )
            proposals = []
        return Refusal(
            Check.UNLIKE_SUMMARY,
            f"{run.source}: its scores for {quoted(figure.metric)} have the mean {mean:.6g}, but "
            f"{self._harness.name} reports {figure.value:.6g}{cause}",
            proposals=proposals,
        )


def _agree(mean: float, figure: float) -> bool:
    return math.isclose(mean, figure, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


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
