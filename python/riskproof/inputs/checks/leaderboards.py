"""Checks that every row of a leaderboard is one candidate's count on the same examples."""

from collections import Counter

from riskproof.inputs import names
from riskproof.inputs.cells import ABSENT, meaning
from riskproof.inputs.checks.cells import ENOUGH
from riskproof.inputs.checks.columns import refuse_splits_among
from riskproof.inputs.count.findings import NO_ID, Fault
from riskproof.inputs.count.leaderboard import Leaderboard
from riskproof.inputs.names import Hint
from riskproof.inputs.refusal import Check, Refusal
from riskproof.messages.text import option, quoted


def refuse_bad_names(board: Leaderboard) -> None:
    """Refuse a row that names no candidate."""
    for entry in board.entries:
        if entry.name in ABSENT:
            fault = Fault(entry.row, board.scan.schema.candidate[0], entry.name, NO_ID)
            raise Refusal(Check.BAD_ID, fault.message(board.scan.places))


def refuse_what_is_no_count(board: Leaderboard) -> None:
    """Refuse a column that is no count or share of the examples."""
    source = board.scan.source
    if names.fits(board.column, names.NO_SHARE):
        raise Refusal(
            Check.NOT_A_COUNT,
            f"{source}: {quoted(board.column)} is no share of examples that were right or wrong, "
            "so no bound follows from it; pass an accuracy, or the result on each example",
        )
    if len(board.entries) >= ENOUGH and all(entry.number in (0, 1) for entry in board.entries):
        raise Refusal(
            Check.NOT_A_COUNT,
            f"{source} is read as a leaderboard, but {quoted(board.column)} has only 0 and 1, as "
            "the results on single examples do; name their id with --id COL",
        )


def refuse_other_sizes(board: Leaderboard) -> None:
    """Refuse a column of sizes that contradicts --examples."""
    scan = board.scan
    allowed = {board.examples}
    if board.has_total:
        allowed.add(board.examples * len(board.entries))
    for column, hint in scan.aside.items():
        if hint is not Hint.SIZE:
            continue
        profile = scan.findings.profiles[column]
        sizes = {meaning(text.replace(",", "")) for text in profile.values}
        if profile.counts is None or not sizes <= allowed:
            raise Refusal(
                Check.WRONG_SIZE,
                f"{scan.source}: {quoted(column)} is not {board.examples:,} in every row, as "
                "--examples says; remove the rows that cannot be compared, or give "
                f"{option('--ignore', column)} if it is no sample size",
            )


def refuse_several_data_sets(board: Leaderboard) -> None:
    """Refuse rows that were scored on different data sets."""
    scan = board.scan
    varied = [column for column in scan.aside if scan.findings.profiles[column].varies]
    times = Counter(entry.name for entry in board.entries).values()
    for column in varied:
        hint = scan.aside[column]
        is_data_set = hint is Hint.MEASURE or names.fits(column, names.DATA_SET)
        if is_data_set or (hint in (Hint.GROUP, Hint.SUBJECT, Hint.TOPIC) and max(times) > 1):
            raise Refusal(
                Check.SEVERAL_DATA_SETS,
                f"{scan.source}: its rows differ in {quoted(column)}, so they were not scored on "
                "the same examples",
                [column],
            )
    if varied and min(times) > 1 and not scan.reading.candidate:
        raise Refusal(
            Check.SEVERAL_DATA_SETS,
            f"{scan.source}: every name has several rows, which may be for different data sets",
            varied,
        )


def refuse_splits_as_rows(board: Leaderboard) -> None:
    """Refuse rows that are named like the splits of a data set."""
    refuse_splits_among(list(board.listed), board.scan)
