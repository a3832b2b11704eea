"""`riskproof compare`."""

import argparse

from riskproof.api import comparing
from riskproof.cli import inputs, outputs, settings

PURPOSE = "say whether each candidate is better or worse than a baseline"
EXAMPLES = [
    "compare scores.csv --scores --baseline prod --max-regression 0.01",
    "compare runs/*.jsonl --baseline old --markdown",
    "compare ratings.csv --scores --range 1 10 --baseline old --anytime",
]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("input", metavar="INPUT", nargs="+", help=inputs.FORMATS)
    parser.add_argument(
        "--baseline", metavar="NAME", required=True, help="the candidate to beat, chosen beforehand"
    )
    inputs.add_options(parser)
    settings.add_options(parser)
    settings.add_anytime(parser)
    outputs.add_options(parser, gates=["max_regression"])


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    outputs.check(arguments, arguments.input)
    result = comparing.compare(
        arguments.input,
        baseline=arguments.baseline,
        **inputs.keywords(arguments),
        delta=arguments.delta,
        tried=arguments.tried,
        anytime=arguments.anytime,
    )
    outputs.deliver(result, arguments, arguments.input)
