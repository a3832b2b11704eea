"""`riskproof rank`."""

import argparse

from riskproof.api import comparing
from riskproof.cli import inputs, outputs, settings

PURPOSE = "give every candidate's best and worst possible rank"
EXAMPLES = [
    "rank predictions.csv --report ranks.html",
    "rank long.parquet --scores --by task",
    "rank leaderboard.csv --examples 50000 --value top1",
]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("input", metavar="INPUT", nargs="+", help=inputs.FORMATS)
    inputs.add_options(parser)
    settings.add_options(parser)
    settings.add_anytime(parser)
    outputs.add_options(parser, gates=[])


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    outputs.check(arguments, arguments.input)
    result = comparing.rank(
        arguments.input,
        **inputs.keywords(arguments),
        delta=arguments.delta,
        tried=arguments.tried,
        anytime=arguments.anytime,
    )
    outputs.deliver(result, arguments, arguments.input)
