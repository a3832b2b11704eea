"""The options that say how to read an input."""

import argparse
from typing import Any, get_args

from riskproof.errors import InputError
from riskproof.inputs.reading import Match, Missing, Options, Unit
from riskproof.inputs.schema import MetricName
from riskproof.messages.text import quoted

FORMATS = (
    "a CSV, TSV, Parquet, Feather, JSON, JSONL, xlsx or .npy file, perhaps compressed, or - for "
    "standard input; several files, or a folder, with one candidate each; or the logs of Inspect, "
    "promptfoo, HELM, lm-evaluation-harness, terminal-bench or SWE-bench"
)

_REPEATABLE = [
    ("--id", "identifies the example"),
    ("--candidate", "names the candidate, in a long table or a leaderboard"),
    ("--ignore", "has no bearing on the results, and is no candidate"),
]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read an input."""
    _add_cells(parser)
    _add_metric(parser)
    _add_columns(parser)
    _add_units(parser)
    _add_part(parser)
    _add_declarations(parser)
    _add_leaderboards(parser)


def _add_cells(parser: argparse.ArgumentParser) -> None:
    what = parser.add_argument_group("what the cells are")
    cells = what.add_mutually_exclusive_group()
    cells.add_argument(
        "--label",
        metavar="COL",
        help="predictions, with the right answers in COL (a column named label needs no flag)",
    )
    cells.add_argument("--scores", action="store_true", help="from 0 to 1, and 1 is right")
    cells.add_argument("--losses", action="store_true", help="from 0 to 1, and 1 is wrong")
    what.add_argument(
        "--range",
        nargs=2,
        metavar=("LO", "HI"),
        help="the scale of scores or losses, fixed beforehand, if it is not 0 to 1",
    )


def _add_metric(parser: argparse.ArgumentParser) -> None:
    measured = parser.add_argument_group("what is measured of predictions")
    measured.add_argument(
        "--metric",
        choices=get_args(MetricName),
        help="brier takes probabilities of the positive class, and auc any scores that rise with "
        "it (default: accuracy)",
    )
    measured.add_argument(
        "--positive",
        metavar="CLASS",
        help="the class that is set against the rest (default: 1, if the labels are 0 and 1)",
    )


def _add_columns(parser: argparse.ArgumentParser) -> None:
    columns = parser.add_argument_group(
        "columns, if their names do not say (all but --value and --human repeat)"
    )
    for flag, purpose in _REPEATABLE:
        columns.add_argument(flag, metavar="COL", action="append", help=purpose)
    columns.add_argument(
        "--value", metavar="COL", help="holds the results, if only one column does; a log's metric"
    )

    columns.add_argument(
        "--human",
        metavar="COL",
        help="people's grades of a random sample of the rows, which correct a judge's in --value",
    )


def _add_units(parser: argparse.ArgumentParser) -> None:
    units = parser.add_argument_group("groups or clusters of examples")
    units.add_argument(
        "--by", metavar="COL", help="weigh each group equally; --by label groups by the true label"
    )
    units.add_argument(
        "--cluster",
        metavar="COL",
        help="examples that share a value of COL are one independent unit, and each unit weighs "
        "equally",
    )
    units.add_argument(
        "--cluster-size",
        metavar="N",
        type=int,
        help="weigh each example equally instead; no cluster that could be drawn has more than N, "
        "a cap fixed beforehand",
    )


def _add_part(parser: argparse.ArgumentParser) -> None:
    part = parser.add_argument_group("part of the input (candidates left out still count as tried)")
    for flag, purpose in [("--only", "keep only"), ("--exclude", "leave out")]:
        part.add_argument(
            flag,
            metavar="NAME",
            action="append",
            help=f"{purpose} this candidate, or pattern with *",
        )
    part.add_argument("--where", metavar="COL=VALUE", action="append", help="keep only these rows")
    part.add_argument(
        "--missing",
        choices=get_args(Missing),
        help="allow for whatever a missing result was, count it as an error, or exclude its "
        "candidate (default: refuse)",
    )
    part.add_argument("--sheet", metavar="NAME", help="the sheet of a spreadsheet")


def _add_declarations(parser: argparse.ArgumentParser) -> None:
    doubts = parser.add_argument_group("what the input cannot say itself")
    doubts.add_argument(
        "--examples", metavar="M", type=int, help="the examples that each candidate was scored on"
    )
    doubts.add_argument(
        "--repeats",
        metavar="{average,draws,pass@K,pass^K}",
        help="rows with one id are averaged, or each is an independent draw, or they estimate the "
        "chance that any, or all, of K attempts succeed",
    )
    doubts.add_argument(
        "--match",
        choices=get_args(Match),
        help="whether 007 differs from the label 7, or equals it",
    )
    doubts.add_argument(
        "--shuffled",
        action="store_true",
        default=None,
        help="a log of the first N items is a random sample, as the items were in random order",
    )
    doubts.add_argument("--encoding", metavar="NAME", help="of text that is not UTF-8, as cp1252")


def _add_leaderboards(parser: argparse.ArgumentParser) -> None:
    board = parser.add_argument_group("leaderboards: one row per candidate, with --examples")
    board.add_argument("--unit", choices=get_args(Unit), help="what the numbers are, if in doubt")
    board.add_argument(
        "--places", metavar="N", type=int, help="decimal places rounded to (default: as written)"
    )


def keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options, as the Python functions take them."""
    names = ("label", "scores", "losses", *Options.__annotations__)
    return {name: getattr(arguments, name) for name in names} | {"where": _where(arguments.where)}


def _where(conditions: list[str] | None) -> dict[str, str] | None:
    """The values of --where, by column."""
    where: dict[str, str] = {}
    for condition in conditions or []:
        column, equals, value = condition.partition("=")
        if not equals or column in where:
            raise InputError(
                f"--where takes COL=VALUE, once for each column, not {quoted(condition)}"
            )
        where[column] = value
    return where or None
