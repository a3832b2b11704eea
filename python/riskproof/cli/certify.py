"""`riskproof certify`."""

import argparse

from riskproof.api import certifying
from riskproof.cli import inputs, outputs, settings

PURPOSE = "select a candidate from a table and bound its risk"
EXAMPLES = [
    "certify predictions.csv --label answer --verify --out cert.json",
    "certify predictions.csv --verify --report report.html --max-risk 0.05",
    "certify scores.xlsx --scores --exclude 'baseline*'",
    "certify long.parquet --scores --where task=math --missing error",
    "certify runs/*.jsonl --value exact_match --where filter=strict-match",
    "certify leaderboard.csv --examples 50000 --value top1",
    "certify growing.csv --scores --anytime",
    "certify - --losses < losses.tsv",
]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.set_defaults(tried=None, method="auto")
    parser.add_argument("input", metavar="INPUT", nargs="+", help=inputs.FORMATS)
    inputs.add_options(parser)
    parser.add_argument(
        "--eta", default="0", help="select the first candidate within ETA of the lowest error rate"
    )
    settings.add_options(parser)
    settings.add_method(parser)
    settings.add_anytime(parser)
    outputs.add_options(parser, gates=["max_risk"])


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    outputs.check(arguments, arguments.input)
    result = certifying.certify(
        arguments.input,
        **inputs.keywords(arguments),
        delta=arguments.delta,
        eta=arguments.eta,
        tried=arguments.tried,
        method=arguments.method,
        anytime=arguments.anytime,
    )
    outputs.deliver(result, arguments, arguments.input)
