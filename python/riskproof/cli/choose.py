"""`riskproof choose`."""

import argparse

from riskproof.api.choosing import choose
from riskproof.cli import gate, inputs, outputs, settings

PURPOSE = "pick the best candidate, or threshold, that meets some requirements"
EXAMPLES = [
    "choose results.csv --require 'correct >= 0.8' --minimize cost",
    "choose scores.csv --thresholds score --require 'precision >= 0.9' --maximize recall",
    "choose scores.csv --thresholds risk --require 'recall >= 95%' --maximize precision",
]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("input", metavar="INPUT", nargs="+", help=inputs.FORMATS)
    gate.add_requirements(parser)
    objective = parser.add_mutually_exclusive_group(required=True)
    for flag, best in [("--maximize", "highest"), ("--minimize", "lowest")]:
        objective.add_argument(
            flag,
            metavar="METRIC",
            help=f"of those that pass, pick the one with the {best} observed value of this",
        )
    parser.add_argument(
        "--thresholds",
        metavar="COL",
        help="pick a threshold t for the rule COL >= t, by precision, recall, specificity, f1 or "
        "accuracy against the labels",
    )
    inputs.add_options(parser)
    settings.add_options(parser)
    settings.add_anytime(parser)
    outputs.add_options(parser, gates=[])


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    outputs.check(arguments, arguments.input)
    result = choose(
        arguments.input,
        **gate.requirement_keywords(arguments),
        maximize=arguments.maximize,
        minimize=arguments.minimize,
        thresholds=False if arguments.thresholds is None else arguments.thresholds,
        **inputs.keywords(arguments),
        delta=arguments.delta,
        tried=arguments.tried,
        anytime=arguments.anytime,
    )
    outputs.deliver(result, arguments, arguments.input)
    result.require()
