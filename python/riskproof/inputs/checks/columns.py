"""Checks on columns that are not what their role takes them for."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from riskproof.inputs import names
from riskproof.inputs.cells import meaning
from riskproof.inputs.checks.cells import ENOUGH
from riskproof.inputs.count.profile import Profile
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.names import Hint
from riskproof.inputs.reading import GROUPINGS, Recount
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.selection import may_be_chosen
from riskproof.messages.text import option, quoted, quoted_list

PERFECT_ROWS = 100
"""A candidate that is right on so many rows, and never wrong, may be a copy of the label."""


def refuse_split_rows(scan: Scan) -> None:
    """Refuse an input that has both training and test rows.

    Training rows flatter a candidate, whatever the column that marks them is called.
    """
    findings = scan.findings
    never_right = {name: p for name, p in findings.predicted.items() if p.rows == findings.rows}
    for column, profile in (never_right | findings.profiles).items():
        hint = scan.aside.get(column) or names.hint(column)
        if hint in (Hint.TRUTH, Hint.FILE) or column == scan.schema.label:
            continue
        held_out = names.held_out(column, hint, profile.values)
        if held_out is not None:
            message = f"{scan.source}: {quoted(column)} marks training and test rows"
            raise Refusal(Check.SPLIT_ROWS, message, [column], [{"where": {column: held_out}}])
    pooled = scan.schema.candidate or scan.schema.layout == "wide"
    if pooled and Hint.FILE in scan.aside.values():
        parts = (part for path in scan.places.sources for part in PurePath(path).parts)
        splits = names.splits_among(parts)
        if splits:
            raise Refusal(
                Check.SPLIT_ROWS,
                f"{quoted_list(splits)} look like splits of the data; pass only the held-out "
                f"results, {quoted(splits[0])}, or give {option('--ignore', 'file')} to pool them",
            )


def refuse_unnamed_columns(scan: Scan) -> None:
    """Refuse a column of a wide table that has cells but no name.

    A trailing separator leaves an empty one, which does no harm.
    """
    if scan.schema.layout != "wide":
        return
    for column in _hinted(scan, Hint.UNNAMED):
        if scan.findings.profiles[column].counts != {}:
            message = f"{scan.source}: {quoted(column)} has cells but no name; name every column"
            raise Refusal(Check.UNNAMED_COLUMN, message)


def refuse_weights(scan: Scan) -> None:
    """Refuse a column that gives the rows different weights."""
    for column in _hinted(scan, Hint.WEIGHT):
        if scan.findings.profiles[column].varies:
            raise Refusal(
                Check.WEIGHTS,
                f"{scan.source}: {quoted(column)} gives the rows different weights, and no bound "
                "here covers a weighted mean; --by COL weighs groups equally",
                [column],
            )


def refuse_failed_calls(scan: Scan) -> None:
    """Refuse results in rows that are marked as failed.

    The zero that a failed judge leaves is a missing result, and not a wrong answer.
    """
    for column, rows in (+scan.findings.failures).items():
        raise Refusal(
            Check.FAILED_CALLS,
            f"{scan.source}: {quoted(column)} marks {rows:,} of the rows as failed, but they have "
            "results, which would count as real; empty those cells, and give --missing unknown",
            [column],
        )


def refuse_unlisted_columns(results: Results) -> None:
    """Refuse, in a recount, a column that is never right and that the certificate does not list.

    Certificates that have no schema took such columns for descriptions, rightly or not.
    """
    reading = results.scan.reading
    if not isinstance(reading, Recount) or reading.schema or not results.is_wide:
        return
    losses = results.padded
    never_right = (name for name, errors in losses.errors.items() if errors == losses.examples)
    unlisted = [name for name in never_right if name not in reading.listed]
    if unlisted:
        raise Refusal(
            Check.UNLISTED_COLUMN,
            f"{results.scan.source}: the certificate does not list {quoted_list(unlisted)}; if "
            "that is a candidate, the certificate rests on a misreading, so make a new one",
            proposals=[{"ignore": unlisted}],
        )


def refuse_splits_as_candidates(results: Results) -> None:
    """Refuse candidates that are named like the splits of a data set."""
    refuse_splits_among(results.candidates, results.scan)


def refuse_splits_among(candidates: Sequence[str], scan: Scan) -> None:
    """Refuse any of these candidates that are named like the splits of a data set.

    Files, rows or columns such as `train` and `test` differ in their examples, not a model.
    """
    splits = names.splits_among(candidates)
    if splits and not set(splits) <= scan.affirmed:
        raise Refusal(
            Check.SPLITS_AS_CANDIDATES,
            f"{quoted_list(splits)} look like splits of the data, and not like candidates; pass "
            f"only the held-out results, {quoted(splits[0])}",
            splits,
        )


def refuse_scores_beside_classes(results: Results) -> None:
    """Refuse fractional scores in a table that has a classifier's labels.

    Beside a classifier's labels, fractions are more likely its confidence than its grades.
    """
    scan = results.scan
    if results.value.cells == "predictions" or scan.reading.value or scan.schema.logged:
        return
    if scan.reading.measures and not results.is_wide:
        return
    if any(names.hint(column) in (Hint.RIGHT, Hint.WRONG) for column in results.value.columns):
        return
    for column in _hinted(scan, Hint.TRUTH):
        classes = scan.findings.profiles[column].classes
        if 0 < len(classes) <= scan.findings.rows / 4 and results.fractions:
            raise Refusal(
                Check.LABEL_BESIDE_SCORES,
                f"{scan.source}: {quoted_list(results.value.columns)} has fractions beside the "
                f"classes in {quoted(column)}, so it may be a confidence, and not a grade. If so, "
                "pass predictions, as from a threshold, or give --metric auc or --metric brier",
                [column],
            )


def refuse_grouping_by_results(results: Results) -> None:
    """Refuse a column of groups whose cells could be results.

    In a wide table, the column of groups would otherwise have been a candidate.
    """
    schema = results.scan.schema
    column = schema.grouping
    if not results.is_wide or column is None or column in GROUPINGS.values():
        return
    hint = names.hint(column)
    if column in (schema.label, *schema.ids, *schema.ignored) or hint is Hint.TRUTH:
        return
    if hint in names.MAY_NAME_A_CANDIDATE and _could_be_results(results, column, hint):
        raise Refusal(
            Check.CHOSEN_BY_RESULT,
            f"{results.scan.source}: {quoted(column)} looks like a candidate's results, and no "
            "bound holds for groups made by those",
            proposals=[{"ignore": [column]}],
        )


def refuse_set_aside_results(results: Results) -> None:
    """Refuse a column that was set aside, but whose cells could be results.

    A name such as `reasoning` sets a column aside, but it may be the best candidate.
    """
    scan = results.scan
    if results.is_wide:
        doubtful = [
            column
            for column, hint in scan.aside.items()
            if hint is not Hint.FILE
            and may_be_chosen(column, scan.reading)
            and _could_be_results(results, column, hint)
        ]
    else:
        doubtful = _results_taken_for_names(results)
    if doubtful:
        raise Refusal(
            Check.SET_ASIDE_RESULTS,
            f"{scan.source}: the cells of {quoted_list(doubtful, 8)} look like a candidate's "
            "results, but the name does not",
            doubtful,
        )


def _results_taken_for_names(results: Results) -> list[str]:
    """The columns that were taken to name the candidates, but could be results.

    A wide table may call a candidate `model`. Its cells would then name the candidates.
    """
    scan = results.scan
    [column] = results.value.columns
    is_named = scan.reading.candidate or scan.reading.value or scan.reading.measures
    if is_named or names.hint(column) is not Hint.UNKNOWN:
        return []
    cells: set[object] = {0, 1}
    if scan.schema.label is not None:
        cells = scan.findings.profiles[scan.schema.label].classes
    are_results = all(meaning(name) in cells for name in results.candidates)
    return list(scan.schema.candidate) if are_results else []


def _could_be_results(results: Results, column: str, hint: Hint) -> bool:
    """Whether the cells of a column that was set aside could be a candidate's results."""
    scan = results.scan
    profile = scan.findings.profiles[column]
    plausible = hint in names.MAY_NAME_A_CANDIDATE
    if scan.schema.label is not None and scan.schema.values[0].has_classes:
        return _could_be_predictions(profile, scan.findings.profiles[scan.schema.label], plausible)
    if not profile.could_be_scores:
        return False
    # Costs and confidences lie from 0 to 1 too, but not beside right-or-wrong candidates.
    return plausible or not profile.fractions or bool(results.fractions) or results.value.real


def _could_be_predictions(profile: Profile, labels: Profile, plausible: bool) -> bool:
    """Whether a column could predict these labels. `plausible` is what its name suggests."""
    if not profile.rows:
        return False
    if not plausible:
        is_often_right = 2 * profile.like_label > profile.rows
        if profile.counts is None:
            return labels.counts is None and is_often_right
        return is_often_right or (bool(labels.classes) and profile.classes == labels.classes)
    counts = profile.counts or Counter()
    classes = labels.classes
    in_classes = sum(count for text, count in counts.items() if meaning(text, True) in classes)
    return 2 * in_classes > sum(counts.values()) or ENOUGH * profile.like_label > profile.rows


def refuse_copies_of_label(results: Results) -> None:
    """Refuse a candidate that seems to be a copy of the label.

    That is a flawless column among flawed ones, or a candidate of a long table called `y_true`.
    """
    scan = results.scan
    if results.value.cells != "predictions" or scan.reading.value or scan.reading.match:
        return
    if results.value.real or not (results.is_wide or scan.schema.candidate):
        return
    errors = results.padded.errors
    flawless = [name for name in errors if errors[name] <= results.empty[name]]
    stands_out = all(errors[name] >= ENOUGH for name in errors.keys() - flawless)
    for name in flawless:
        if name in scan.affirmed:
            continue
        answered = results.rows(name) - results.empty[name]
        if (stands_out and answered >= PERFECT_ROWS) or names.hint(name) is Hint.TRUTH:
            raise Refusal(
                Check.COPY_OF_LABEL,
                f"{scan.source}: {quoted(name)} equals the label on every row that it has, so it "
                "may be a copy of it",
                [name],
            )


def refuse_unlike_scores(results: Results) -> None:
    """Refuse columns of scores that seem to be different measures.

    Right or wrong in one column, and fractions in the next, are seldom two candidates.
    """
    scan = results.scan
    rows = scan.findings.rows
    if not (results.is_wide and results.value.is_plain) or results.value.range or rows < ENOUGH:
        return
    fractions = results.fractions
    graded = [name for name, count in fractions.items() if count > 0.9 * rows]
    if not graded:
        return
    errors = results.padded.errors
    binary = [name for name in errors if not fractions[name] and 0 < errors[name] < rows]
    odd = [name for name in min(graded, binary, key=len) if name not in scan.affirmed]
    if odd:
        raise Refusal(
            Check.UNLIKE_SCORES,
            f"{scan.source}: {quoted_list(graded)} has fractions, but {quoted_list(binary)} has "
            "only 0 and 1, so they may not measure the same thing",
            odd,
        )


def _hinted(scan: Scan, hint: Hint) -> list[str]:
    """The columns that were set aside for having this hint."""
    return [column for column, own in scan.aside.items() if own is hint]
