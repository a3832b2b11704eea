"""Checks that each row is an independent example, or a declared repeat of one.

They name rows and columns, but no cell of a column that is not counted.
"""

from riskproof.inputs import names
from riskproof.inputs.checks.cells import ENOUGH
from riskproof.inputs.count.key_stats import Pair
from riskproof.inputs.count.partition import EXAMPLE, GROUP
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan
from riskproof.inputs.count.scanner import IDENTIFYING, ROW_NUMBERS
from riskproof.inputs.names import Hint
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import quoted, quoted_list

_OF_THE_EXAMPLE = (Hint.EXAMPLE, Hint.GROUP, Hint.MEASURE, Hint.TRUTH)
"""An example has one value of these, whichever the candidate."""


def refuse_repeated_examples(scan: Scan) -> None:
    """Refuse several rows for one candidate and example.

    Rows are averaged only if the options, or a harness, say that they are repeats.
    """
    pair = scan.key_stats.pairs.get(("repeat", EXAMPLE))
    if pair and not (scan.reading.repeats or scan.schema.logged):
        same = quoted_list([*scan.schema.candidate, *scan.schema.ids])
        raise Refusal(
            Check.REPEATED_EXAMPLES,
            f"{_both(scan, pair)} have the same {same}, so they are repeats (--repeats), or else "
            "belong to different candidates (--candidate) or examples (--id)",
            [column for column in scan.keyed if ("within", column) in scan.key_stats.pairs],
        )


def refuse_averaged_scores(scan: Scan) -> None:
    """Refuse to average repeats where the mean would answer another question.

    A threshold or an AUC on the mean of an example's scores is about another classifier. And a
    person grades one answer, not the mean of several.
    """
    pair = scan.key_stats.pairs.get(("repeat", EXAMPLE))
    are_ranked = any(value.real and value.positive is not None for value in scan.schema.values)
    if pair and (are_ranked or scan.reading.human is not None) and not scan.draws:
        what = "this metric's scores" if are_ranked else "the grades of --human"
        raise Refusal(
            Check.REPEATED_EXAMPLES,
            f"{_both(scan, pair)} are repeats of one example, but {what} cannot be "
            "averaged; keep one for each example",
            proposals=[{"repeats": "draws"}],
        )


def refuse_unlike_repeats(scan: Scan) -> None:
    """Refuse rows that share an id, but seem not to be repeats of one example.

    With an id that the options name, rows may differ as those of a cluster do.
    """
    never = [Hint.SETTING, Hint.MEASURE]
    if not (scan.reading.id and scan.reading.repeats == "average"):
        never += [Hint.GROUP, Hint.SUBJECT, Hint.EXAMPLE, Hint.TRUTH]
    if scan.draws:
        never += [Hint.COUNTER, Hint.TASK]
    for column, hint in scan.keyed.items():
        pair = scan.key_stats.pairs.get(("within", column))
        sets_the_class = column == scan.schema.label and scan.schema.positive is not None
        if pair and (hint in never or sets_the_class):
            reason = "are not repeats"
            if hint in (Hint.COUNTER, Hint.TASK):
                reason = "are planned repeats, and not independent draws"
            raise Refusal(
                Check.UNLIKE_REPEATS,
                f"{_both(scan, pair)} have the same {quoted_list(scan.schema.ids)}, but differ in "
                f"{quoted(column)}, so they {reason}",
                [column],
            )


def refuse_unlike_examples(scan: Scan) -> None:
    """Refuse an id that stands for different examples in different candidates' rows."""
    pairs, schema = scan.key_stats.pairs, scan.schema
    fixed = [key for key, hint in scan.keyed.items() if hint in _OF_THE_EXAMPLE]
    for key in (GROUP, *(key for key in fixed if ("within", key) not in pairs)):
        pair = pairs.get(("across", key))
        if pair:
            column = key
            reason = "so the candidates were not scored on the same examples"
            if key == GROUP:
                noun = "cluster" if scan.reading.by is None else "group"
                column = str(schema.grouping)
                reason = f"and an example is in just one {noun}"
            raise Refusal(
                Check.UNLIKE_EXAMPLES,
                f"{_both(scan, pair)} have the same {quoted_list(schema.ids)}, but differ in "
                f"{quoted(column)}, {reason}",
                [column],
            )


def refuse_counted_repeats(scan: Scan) -> None:
    """Refuse rows that a counter shows to be repeats.

    A counter that varies while no id recurs shows that the ids, if any, are the repeats' own. With
    ids, `attempt` or `seed` may only say how a row came about.
    """
    if scan.reading.cluster is not None or _has_shared_id(scan):
        return
    for column, hint in scan.keyed.items():
        if hint is not Hint.COUNTER:
            continue
        if scan.schema.ids and not names.fits(column, names.PLANNED_REPEAT):
            continue
        if ("across", column) in scan.key_stats.pairs or not scan.findings.profiles[column].varies:
            continue
        pair = scan.sharing(column).pairs.get(EXAMPLE)
        if pair:
            raise Refusal(
                Check.COUNTED_REPEATS,
                f"{_both(scan, pair)} have the same {quoted(column)}, which counts repeats, but no "
                "id says which rows repeat one example",
                [column],
            )


def _has_shared_id(scan: Scan) -> bool:
    """Whether some column ties examples together.

    Then that column says more than a counter does, and its own check refuses it.
    """
    return any(_ties_examples(scan, column, hint) for column, hint in scan.keyed.items())


def refuse_shared_ids(results: Results) -> None:
    """Refuse examples that share a second id, as they may not be independent."""
    scan = results.scan
    for column, hint in scan.keyed.items():
        if _ties_examples(scan, column, hint):
            pair = scan.sharing(column).pairs[EXAMPLE if scan.reading.cluster is None else GROUP]
            raise Refusal(
                Check.SHARED_ID,
                f"{_both(scan, pair)} have the same {quoted(column)}, so the examples may not be "
                "independent",
                [column],
            )


def _ties_examples(scan: Scan, column: str, hint: Hint) -> bool:
    """Whether examples that share a value of this column may be one, or hang together."""
    if hint not in (*IDENTIFYING, *ROW_NUMBERS, Hint.SUBJECT):
        return False
    if ("within", column) in scan.key_stats.pairs:
        return False  # it tells repeats apart
    if scan.draws and hint in (Hint.EXAMPLE, Hint.TEXT, *ROW_NUMBERS):
        return False  # one example can be drawn twice
    shared = scan.sharing(column)
    if EXAMPLE not in shared.pairs:
        return False
    if scan.reading.cluster is not None and GROUP not in shared.pairs:
        return False  # they are in one cluster
    if hint is Hint.SUBJECT:  # people and documents are numbered, and topics have names
        return shared.values >= ENOUGH and not shared.words
    if ("across", column) in scan.key_stats.pairs:
        # It describes the run, unless each run has many values.
        return hint in IDENTIFYING and shared.values > max(ENOUGH, len(scan.key_stats.rows))
    if hint in ROW_NUMBERS:  # these start again where tables were put together
        return scan.schema.label not in shared.pairs and not scan.is_stacked
    return shared.values > 1 or hint in (Hint.ID, Hint.EXAMPLE)


def refuse_rows_of_means(results: Results) -> None:
    """Refuse rows that may each sum up many examples.

    With no id, a row of fractions may be a mean over many examples.
    """
    scan, schema = results.scan, results.scan.schema
    if schema.ids or schema.label is not None or not results.fractions:
        return
    for column, hint in scan.keyed.items():
        sums_up = hint is Hint.COUNTER or names.fits(column, names.DATA_SET)
        if sums_up and scan.sharing(column).values == scan.findings.rows > 1:
            raise Refusal(
                Check.ROWS_OF_MEANS,
                f"{scan.source} has one row for each {quoted(column)}, so its cells look like "
                "means; pass the result on each example. If each row is one, give --id COL",
            )
    is_named = scan.reading.value or scan.reading.measures or scan.reading.human
    if scan.affirmed.intersection(schema.counted):
        return
    if not (results.is_wide or is_named or schema.grouping) and len(schema.columns) > 1:
        raise Refusal(
            Check.ROWS_OF_MEANS,
            f"{scan.source} has fractions and no id, so each row may be a candidate's mean; if so, "
            "give their number of examples with --examples M",
            schema.counted,
        )


def _both(scan: Scan, pair: Pair) -> str:
    """Where a pair of rows stands, in words."""
    return f"{scan.places(pair.earlier_row)} and {scan.places(pair.row, beside=pair.earlier_row)}"
