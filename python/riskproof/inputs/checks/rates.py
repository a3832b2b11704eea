"""Checks that the repeats of each example give an estimate of pass@K or pass^K."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from riskproof.inputs.count.partition import CANDIDATE, Partition
from riskproof.inputs.count.results import Results
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.repeats import PassRate
from riskproof.messages.text import counted, quoted_list


def refuse_partial_scores(results: Results) -> None:
    """Refuse pass@K or pass^K of scores that are not all 0 or 1.

    An attempt passes or fails. Where the line between them lies is not for a reader to say.
    """
    if results.rate and results.fractions:
        raise Refusal(
            Check.NO_PASS_RATE,
            f"{results.scan.source}: {quoted_list(list(results.fractions))} has partial scores, "
            f"but {results.rate} needs each repeat to pass or fail; round them by your own rule",
            proposals=[{"repeats": "average"}],
        )


def refuse_few_repeats(results: Results) -> None:
    """Refuse pass@K or pass^K where an example has too few attempts.

    With fewer than K repeats there is no unbiased estimate.
    """
    scan, rate = results.scan, results.rate
    if rate is None or rate.attempts == 1:
        return
    if not scan.schema.ids:
        message = f"{rate} needs an id that says which rows repeat one example; give --id COL"
        raise Refusal(Check.NO_PASS_RATE, f"{scan.source}: {message}")
    found = scan.partitions.summaries(partial(_fewest_repeats, list(results.padded.errors)))
    repeats, row = min((pair for each in found for pair in each), default=(rate.attempts, 0))
    if repeats < rate.attempts:
        smaller = [{"repeats": str(PassRate(repeats, rate.needs_all))}] if repeats > 1 else []
        raise Refusal(
            Check.NO_PASS_RATE,
            f"{scan.places(row)}: its example has {counted(repeats, 'result')} from this "
            f"candidate, but {rate} needs at least {rate.attempts:,} on each",
            proposals=[*smaller, {"repeats": "average"}],
        )


def _fewest_repeats(candidates: Sequence[str], partition: Partition) -> list[tuple[int, int]]:
    """The least number of rows that one of the candidates has of an example, and such a row."""
    times = np.ones(len(partition.rows), np.int64)
    if partition.results is not None:
        times = np.bincount(partition.results.of_row)[partition.results.of_row]
    rows = partition.rows
    if CANDIDATE in partition:
        chosen = partition.owners(candidates) >= 0
        times, rows = times[chosen], rows[chosen]
    return [(int(times.min()), int(rows[times.argmin()]))] if len(rows) else []
