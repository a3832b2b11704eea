"""A second look at the roles once a table has been scored, as its totals show what names cannot."""

from dataclasses import replace

import numpy as np

from riskproof.errors import InputError
from riskproof.inputs import names
from riskproof.inputs.count.assign import with_sides
from riskproof.inputs.count.profile import ENOUGH, Head, Profile
from riskproof.inputs.count.roles import Roles
from riskproof.inputs.count.scorer import Contents
from riskproof.inputs.reading import Reading
from riskproof.inputs.selection import affirming, chosen
from riskproof.limits import BILLION
from riskproof.text import option, quoted, quoted_list


def review(roles: Roles, contents: Contents, reading: Reading, head: Head) -> Roles:
    """Other roles, if some columns turned out to hold no results. The table is then read again."""
    if contents.faults:
        return _without_faulty(roles, contents, reading, head) if roles.shape == "wide" else roles
    if contents.counts["rows"] < ENOUGH or roles.shape == "leaderboard":
        return roles
    if roles.label is not None:
        return _review_predictions(roles, roles.label, contents, reading, head)
    if roles.shape == "wide":
        _refuse_unlike(roles, contents, reading)
    return roles


def _open(roles: Roles, reading: Reading) -> set[int]:
    """The chosen candidates of a wide table that nothing vouches for."""
    kept = chosen(roles.named(roles.values), reading)
    return {p for k in kept if roles.hints[p := roles.values[k]] is not names.Hint.RESULT}


def _without_faulty(roles: Roles, contents: Contents, reading: Reading, head: Head) -> Roles:
    faulty = [position for position in roles.values if position in contents.faults]
    aside = [
        p
        for p in faulty
        if roles.hints[p] is not names.Hint.RESULT and roles.label is None and _describes(head[p])
    ]
    if 0 < len(aside) < len(roles.values):
        return with_sides(roles, aside, head)
    kept = chosen(roles.named(roles.values), reading)
    return replace(roles, unchosen=frozenset(roles.values) - {roles.values[k] for k in kept})


def _describes(cells: Profile) -> bool:
    """Whether cells that are no scores were never meant as results."""
    if not cells.is_text:
        return cells.is_numbering and cells.is_out_of_range
    # Two or three words may be verdicts, such as `pass` and `fail`.
    few = cells.holds != "dates" and len(cells.counts) in (2, 3)
    verdicts = few and not names.splits_among(map(str, cells.counts))
    return not verdicts and not any(map(cells.in_range, cells.numbers))


def _refuse_unlike(roles: Roles, contents: Contents, reading: Reading) -> None:
    """Right or wrong in one column and fractions in the next are seldom two candidates."""
    if not contents.totals[2].any():
        return
    fractions = dict(zip(roles.values, contents.totals[2].tolist(), strict=True))
    kept = [roles.values[k] for k in chosen(roles.named(roles.values), reading)]
    binary = [p for p in kept if not fractions[p]]
    graded = [p for p in kept if 2 * fractions[p] > contents.counts["rows"]]
    if binary and graded:
        odd, usual = sorted([graded, binary], key=len)
        if doubtful := roles.named(sorted(_open(roles, reading).intersection(odd))):
            low, high = reading.range or (0, 1)
            between = "values in between" if reading.range else "fractions"
            kinds = [between, f"only {low} and {high}"][:: 1 if odd is graded else -1]
            raise InputError(
                f"{roles.source}: there are {kinds[0]} in {quoted_list(doubtful)}, but {kinds[1]} "
                f"in {quoted(roles.names[usual[0]])}; give {option('--ignore', *doubtful)} if it "
                f"is no candidate, or {affirming(doubtful, reading)} if it is one"
            )


def _review_predictions(
    roles: Roles, label: int, contents: Contents, reading: Reading, head: Head
) -> Roles:
    """Look at the columns that are mostly wrong, or that often have the label in a sentence."""
    rows, wide = contents.counts["rows"], roles.shape == "wide"
    hits = rows - contents.totals[1] // BILLION
    right = {roles.values[k]: int(hits[k]) for k in np.flatnonzero(2 * hits < rows).tolist()}
    wordy = {
        p: n for (kind, p), n in contents.cells.items() if kind == "wordy" and ENOUGH * n >= rows
    }
    if not (suspects := [p for p in {*right, *wordy} if roles.hints[p] is not names.Hint.RESULT]):
        return roles
    doubtful, aside = _open(roles, reading) if wide else set(roles.values), []
    hopeless = ENOUGH * int(hits.max()) < rows
    for position in sorted(suspects):
        name, cells, never = roles.names[position], head[position], right.get(position) == 0
        # A review that holds the word `good` is an input, but most cells of an answer would.
        answers = position in wordy and (not never or 2 * wordy[position] > rows)
        quantities = _are_quantities(cells, head[label], hopeless)
        if position in doubtful and not reading.match and (answers or quantities):
            raise _in_sentences(roles, name) if answers else _not_classes(roles, name)
        if not wide or answers or _has_failed(cells) or cells.has_classes_of(head[label]):
            continue
        if never and position in doubtful and cells.foretells(head[label]):
            raise InputError(
                f"{roles.source}: {quoted(name)} follows the label but never equals it; write its "
                f"classes as the label's, or give {option('--ignore', name)} if it is no candidate"
            )
        by_chance = ENOUGH * right.get(position, rows) < rows and head[label].is_mixed
        if never or (by_chance and cells.is_numbering):
            aside.append(position)
    if len(aside) == len(roles.values):
        raise InputError(
            f"{roles.source}: no column holds the classes of {quoted(roles.names[label])}; write "
            "the predictions as the labels are written, or name other labels with --label"
        )
    return with_sides(roles, aside, head)


def _are_quantities(cells: Profile, labels: Profile, hopeless: bool) -> bool:
    """`hopeless` says that no column is often right, so that whole numbers are in doubt too."""
    if cells.holds == "integers":
        return hopeless and not labels.is_classes
    return cells.is_continuous or (cells.holds == "fractions" and labels.holds == "flags")


def _has_failed(cells: Profile) -> bool:
    """A candidate that gives no answer, or always the same wrong one, was tried all the same."""
    return len(cells.counts) < 2 and not any(names.split_of(str(cell)) for cell in cells.counts)


def _in_sentences(roles: Roles, name: str) -> InputError:
    return InputError(
        f"{roles.source}: many cells of {quoted(name)} have their label among other words; extract "
        "the answers, name a column of scores with --value, or give --match text to count these "
        "as errors"
    )


def _not_classes(roles: Roles, name: str) -> InputError:
    other = f"{option('--ignore', name)} if it is no candidate, or " * (len(roles.values) > 1)
    return InputError(
        f"{roles.source}: {quoted(name)} holds quantities, not classes; work out a loss from 0 to "
        "1 for each example, on a scale fixed beforehand, and certify those with --losses. Or "
        f"give {other}--match number if only the exact number is right"
    )
