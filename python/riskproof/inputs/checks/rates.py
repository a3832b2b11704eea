"""Checks that the repeats of each example give an estimate of pass@K or pass^K."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from riskproof.inputs.count.part import CANDIDATE, Part
from riskproof.inputs.count.results import Results
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.repeats import PassRate
from riskproof.text import counted, quoted_list


def refuse_partial_scores(results: Results) -> None:
    """An attempt passes or fails. Where the line between them lies is not for a reader to say."""
    if results.rate and results.fractions:
        raise Refusal(
            Check.NO_PASS_RATE,
            f"{results.scan.source}: {quoted_list(list(results.fractions))} has partial scores, "
            f"but {results.rate} needs each repeat to pass or fail; round them by your own rule",
            proposals=[{"repeats": "average"}],
        )


def refuse_few_repeats(results: Results) -> None:
    """With fewer than K repeats there is no unbiased estimate."""
    scan, rate = results.scan, results.rate
    if rate is None or rate.attempts == 1:
        return
    if not scan.schema.ids:
        message = f"{rate} needs an id that says which rows repeat one example; give --id COL"
        raise Refusal(Check.NO_PASS_RATE, f"{scan.source}: {message}")
    found = scan.parts.summaries(partial(_fewest_repeats, list(results.padded.errors)))
    repeats, row = min((pair for each in found for pair in each), default=(rate.attempts, 0))
    if repeats < rate.attempts:
        smaller = [{"repeats": str(PassRate(repeats, rate.needs_all))}] if repeats > 1 else []
        raise Refusal(
            Check.NO_PASS_RATE,
            f"{scan.places(row)}: its example has {counted(repeats, 'result')} from this "
            f"candidate, but {rate} needs at least {rate.attempts:,} on each",
            proposals=[*smaller, {"repeats": "average"}],
        )


def _fewest_repeats(candidates: Sequence[str], part: Part) -> list[tuple[int, int]]:
    """The least number of rows that one of the candidates has of an example, and such a row."""
    times = np.ones(len(part.rows), np.int64)
    if part.results is not None:
        times = np.bincount(part.results.of_row)[part.results.of_row]
    rows = part.rows
    if CANDIDATE in part:
        chosen = part.owners(candidates) >= 0
        times, rows = times[chosen], rows[chosen]
    return [(int(times.min()), int(rows[times.argmin()]))] if len(rows) else []
