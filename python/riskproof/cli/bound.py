"""`riskproof bound`."""

import argparse

from riskproof.api import certifying
from riskproof.cli import outputs, settings

PURPOSE = "bound the risk of one candidate from its error count"
EXAMPLES = ["bound --examples 2000 --errors 138 --tried 30"]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.set_defaults(tried=1, method="exact")
    parser.add_argument("--examples", metavar="M", type=int, required=True, help="examples scored")
    parser.add_argument("--errors", metavar="E", type=int, required=True, help="examples it missed")
    settings.add_options(parser, default_tried="1")
    settings.add_method(parser)
    outputs.add_options(parser, gates=["max_risk"])


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    outputs.check(arguments)
    result = certifying.bound(
        examples=arguments.examples,
        errors=arguments.errors,
        tried=arguments.tried,
        delta=arguments.delta,
        method=arguments.method,
    )
    outputs.deliver(result, arguments)
