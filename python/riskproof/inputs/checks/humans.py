"""Checks that the examples which humans graded could be one random sample of them all."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.inputs.count.results import Results
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import counted, quoted

CHANCE = 1e-6
"""At most so often is a random sample refused."""
CUTS = 19
"""The judge's grades are cut at so many of their quantiles."""


def refuse_unshared_grades(results: Results) -> None:
    """Refuse human grades that are of different examples for different candidates.

    Candidates are compared on the same examples, so humans must have graded the same.
    """
    grades = results.grades
    if grades is None or results.scan.reading.missing in ("unknown", "error"):
        return
    graded = int(grades.graded.sum())
    for name, own in zip(results.padded.errors, grades.labelled.sum(axis=1).tolist(), strict=True):
        if own < graded:
            raise Refusal(
                Check.UNSHARED_GRADES,
                f"{results.scan.source}: {counted(graded, 'example')} have a human's grade for "
                f"some candidate, but only {own:,} for {quoted(name)}; grade the same examples for "
                "all, or take one candidate at a time with --only",
                proposals=[{"only": name}, {"missing": "unknown"}],
            )


def refuse_chosen_grades(results: Results) -> None:
    """Refuse human grades that seem not to be of a random sample.

    If the graded examples are a random sample, the judge's grades of them are like the rest.
    """
    grades = results.grades
    if grades is None:
        return
    graded = grades.graded
    fewer = graded if 2 * graded.sum() <= len(graded) else ~graded
    if not fewer.any():
        return
    enough = math.log(2 * CUTS * len(grades.labelled) / CHANCE)
    for name, judge in zip(results.padded.errors, grades.judge[1], strict=True):
        if _surprise(judge, fewer) > enough:
            whose = f" for {quoted(name)}" if len(grades.labelled) > 1 else ""
            raise Refusal(
                Check.CHOSEN_GRADES,
                f"{results.scan.source}: the judge's grades{whose} on the "
                f"{counted(int(graded.sum()), 'example')} that humans graded plainly differ from "
                "the rest, so those are no random sample; draw the examples to grade at random",
            )


def _surprise(losses: NDArray[Any], sample: NDArray[np.bool_]) -> float:
    """The greatest exponent of Chernoff's bound on the sample's share of the losses up to a cut.
    That bound holds for draws without replacement too."""
    ordered = np.sort(losses)
    own = np.sort(losses[sample])
    below_top = max(int(ordered.searchsorted(ordered[-1])) - 1, 0)
    cuts = ordered[np.linspace(0, below_top, CUTS + 1).astype(int)[1:]]
    expected = ordered.searchsorted(cuts, "right") / len(ordered)
    seen = own.searchsorted(cuts, "right") / len(own)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = [seen * np.log(seen / expected), (1 - seen) * np.log((1 - seen) / (1 - expected))]
    return len(own) * float(np.nansum(terms, axis=0).max())
