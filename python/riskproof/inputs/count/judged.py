"""From a judge's grades of every example, and humans' of some, to blocks whose mean is the humans'.

A block has a graded example and its share of the rest. Its value is the humans' loss, plus half of
the judge's mean loss on the rest less the judge's on the graded one. The correction has mean zero
however the judge is biased, and cancels noise as far as the judge agrees with the humans.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION
from riskproof.errors import InputError
from riskproof.inputs.count.blocks import (
    MAX_BLOCKS,
    cell_means,
    most_blocks,
    of_blocks,
    with_observed,
)
from riskproof.inputs.count.dealing import Examples, Places, deal
from riskproof.inputs.reading import Reading
from riskproof.losses import Losses
from riskproof.losses.chunks import Bounds, as_bounds, mean_bounds, taken
from riskproof.losses.reals import Labelled
from riskproof.messages.text import counted, quoted, quoted_list

NORMAL_QUANTILE = 1.96


def as_judged(whole: Losses, reading: Reading) -> Losses:
    """The losses whose mean is the humans', from the grades that these hold."""
    grades = whole.human
    assert grades is not None
    graded = grades.graded
    sizes = {"graded": int(graded.sum()), "ungraded": int((~graded).sum())}
    if not sizes["graded"]:
        raise InputError(f"no example has a grade in {quoted(reading.human)}")
    human = as_bounds(taken(grades.human, graded))
    if reading.missing == "error":
        human = np.where(grades.labelled[:, graded], human[0], np.int32(BILLION)), human[1]
    if sizes["ungraded"] < sizes["graded"]:
        note = (
            f"Humans graded most of the examples, so the judge is not used: only those "
            f"{sizes['graded']:,} are, which must be a random sample."
        )
        return replace(of_blocks(whole, human), notes=(*whole.notes, note))
    judge = as_bounds(taken(grades.judge, graded))
    others = as_bounds(taken(grades.judge, ~graded))
    names = list(whole.errors)
    whole = with_observed(
        whole, [_observed(row, human, judge, others) for row in range(len(names))]
    )

    def results(places: Places) -> NDArray[np.int32]:
        return np.concatenate([grades.judge[1][:, places], grades.human[1][:, places]])

    examples = Examples((~graded).astype(np.intp), grades.ids, results, whole.errors.values())
    block, notes = deal(examples, most_blocks(sizes["graded"], MAX_BLOCKS))
    values = _values(
        cell_means([human], len(names), block[graded]),
        cell_means([judge], len(names), block[graded]),
        cell_means([others], len(names), block[~graded]),
    )
    return replace(
        whole,
        sampling="judged-blocks",
        dealt_sizes=sizes,
        blocks=of_blocks(whole, values),
        notes=(
            *whole.notes,
            _note_on_agreement(grades),
            *_notes_on_widths(names, human[1], values[1]),
            *notes,
        ),
    )


def _values(human: Bounds, judge: Bounds, others: Bounds) -> Bounds:
    """The blocks' values, which lie from -1/2 to 3/2, scaled to lie from 0 to 1."""
    low = 2 * human[0].astype(np.int64) + others[0] - judge[1] + BILLION
    high = 2 * human[1].astype(np.int64) + others[1] - judge[0] + BILLION
    return mean_bounds(low, high, np.array(4))


def _observed(row: int, human: Bounds, judge: Bounds, others: Bounds) -> tuple[Fraction, Fraction]:
    """The least and the most that a candidate's corrected mean loss is, kept from 0 to 1."""

    def mean(cells: NDArray[np.int32]) -> Fraction:
        return Fraction(int(cells[row].sum(dtype=np.int64)), cells.shape[1] * BILLION)

    least = mean(human[0]) + (mean(others[0]) - mean(judge[1])) / 2
    most = mean(human[1]) + (mean(others[1]) - mean(judge[0])) / 2
    return min(max(least, Fraction(0)), Fraction(1)), min(max(most, Fraction(0)), Fraction(1))


def _note_on_agreement(grades: Labelled) -> str:
    """How often the judge's grade is nearest to the humans' own, of all that humans gave."""
    human = grades.human[1][grades.labelled]
    judge = grades.judge[1][grades.labelled]
    given = np.union1d(human, [0, BILLION])
    nearest = given[np.searchsorted((given[1:] + given[:-1]) / 2, judge)]
    lead = (human.mean() - judge.mean()) / BILLION
    return (
        f"The judge agrees with {np.mean(nearest == human):.1%} of the "
        f"{counted(len(human), 'human grade')}, and on average is "
        f"{'more lenient' if lead >= 0 else 'stricter'} by {abs(lead):.1%} of the scale."
    )


def _notes_on_widths(names: list[str], human: NDArray[Any], values: NDArray[Any]) -> Iterator[str]:
    """What the judge did to the intervals' widths. These are estimates."""
    worth = [
        (_width(own) / (2 * _width(each))) ** 2 for own, each in zip(human, values, strict=True)
    ]
    helped = sorted(f"{times:.1f}" for times in worth if times >= 1.05)
    if helped:
        span = " to ".join(dict.fromkeys([min(helped, key=float), max(helped, key=float)]))
        yield f"With it, the humans' grades are worth about {span} times as many (no guarantee)."
    unhelped = [name for name, times in zip(names, worth, strict=True) if times < 1.05]
    if unhelped:
        whom = f" for {quoted_list(unhelped)}" if helped else ""
        yield (
            f"The judge did not help{whom}: the humans' grades alone would give about as narrow an "
            "interval, or narrower. Leave it out of the next evaluation."
        )


def _width(cells: NDArray[Any]) -> float:
    """About how wide Gaffke's interval is at 95%. Each end allows for one more value there."""
    width = 0.0
    for end in (0, 1):
        values = np.append(cells / BILLION, end)
        spread = values.std() / math.sqrt(len(values) + 1)
        width += abs(values.mean() - cells.mean() / BILLION) + NORMAL_QUANTILE * spread
    return width
