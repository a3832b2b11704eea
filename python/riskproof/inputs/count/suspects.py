"""Results that add up, but by their pattern are not what they seem."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.count.census import Census
from riskproof.inputs.count.profile import ENOUGH
from riskproof.inputs.count.roles import Roles
from riskproof.inputs.count.scorer import Contents
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Range
from riskproof.inputs.selection import affirming
from riskproof.inputs.table import Places
from riskproof.limits import BILLION
from riskproof.losses import Ledger, Losses
from riskproof.shards import Shards
from riskproof.text import option, quoted, quoted_list

_TWO_PLACES = 0.0051 * BILLION
"""How far a mean can be from its rounding, as a spreadsheet shows it."""


def refuse_copies_of_label(
    roles: Roles, losses: Losses, contents: Contents, reading: Reading
) -> None:
    """A copy may have a few cells empty or, if its name says what it is, corrected."""
    wide, affirmed = roles.shape == "wide", set(reading.affirmed)
    for name, errors in losses.errors.items():
        column = roles.values[losses.positions[name] if wide else 0]
        hint = roles.hints[column] if wide else names.hint(name)
        if ENOUGH * errors > losses.examples or hint is Hint.RESULT or name in affirmed:
            continue
        copied = (
            errors == contents.cells["empty", column] * wide
            and not contents.cells["respelled", column]
        )
        if hint is Hint.TRUTH or (copied and losses.examples >= ENOUGH):
            raise InputError(
                f"{roles.source}: {quoted(name)} equals the label on {'nearly ' * bool(errors)}"
                f"every row; give {option('--ignore' if wide else '--exclude', name)} if it is a "
                f"copy of it, or {affirming([name], reading)} if it is a candidate"
            )


def refuse_splits_as_candidates(candidates: Sequence[str], reading: Reading) -> None:
    """Files, rows or columns such as `train` and `test` differ in their examples, not a model."""
    if (splits := names.splits_among(candidates)) and not {*splits} <= {*reading.affirmed}:
        raise InputError(
            f"{quoted_list(splits)} look like splits of the data; pass only the held-out results, "
            f"{quoted(splits[0])}, or give {affirming(splits, reading)} if each is a candidate"
        )


def refuse_one_sided(total_loss: int, census: Census, reading: Reading) -> None:
    """A log of nothing but failures, or successes, lacks the very examples that would tell."""
    ragged = min(census.covered.values()) < (reading.examples or census.examples)
    rows = census.rows.total()
    if total_loss == rows * BILLION and (ragged or (rows >= ENOUGH and reading.examples is None)):
        advice = f", or give --examples {census.examples} if there are none" * (not ragged)
        raise InputError(
            "every row is a failure, so the successes seem to be left out; add them, or certify "
            f"each candidate's number of errors as a leaderboard{advice}"
        )
    if not total_loss and ragged and reading.examples is None:
        raise InputError(
            "every row is a success, so the examples that no candidate solved are left out; "
            "say how many there are in all with --examples M --missing error"
        )


def refuse_row_of_means(
    ledgers: Shards[Ledger],
    columns: list[int],
    totals: NDArray[np.int64],
    examples: int,
    places: Places,
    ends: Range | None,
) -> None:
    """The last example, whatever it is called, if it is the mean of the others in every column and
    by more than chance: as the only fractions, as a word, or to many places."""
    lasts = ledgers.summaries(lambda ledger: (*ledger.last, ledger[-1].units()[columns, -1]))
    row, text, last = max(lasts, key=lambda end: end[0])
    alone = (totals[2, columns] == ((last > 0) & (last < BILLION))).all()
    width = 1 if ends is None else float(ends[1]) - float(ends[0])
    steps = last * float(width) / 10**4  # of the fifth place, as the cells were written
    many = (np.abs(steps - np.rint(steps)) > (0 if width == 1 else 2 * width / 10**4)).any()
    allowed = _TWO_PLACES if alone or text.isalpha() else 10 if many else -1
    means = (totals[1, columns] - last) / max(1, examples - 1)
    if examples <= ENOUGH or np.abs(means - last).max() > allowed:
        return
    if any(
        ledgers.summaries(lambda ledger: any((last != p.units()[columns].T).any() for p in ledger))
    ):
        raise InputError(f"{places(row)} holds the mean of the other rows; remove it")
