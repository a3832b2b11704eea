"""`riskproof plan`."""

import argparse

from riskproof.api.planning import plan
from riskproof.cli import gate, inputs, settings

PURPOSE = "say how many examples it takes to reach a gap to the best, or to pass a gate"
EXAMPLES = [
    "plan pilot.csv --gap 0.01",
    "plan pilot.csv --baseline prod --require 'correct >= baseline - 0.02'",
    "plan --tried 100 --gap 0.02",
    "plan --tried 100 --gap 0.01 --realizable",
]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "pilot",
        metavar="PILOT",
        nargs="*",
        help="results so far, as certify reads them, for an estimate; "
        "without them the answer is a guarantee for any candidates",
    )
    parser.add_argument(
        "--tried", metavar="K", type=int, help="candidates to try (default: those in the pilot)"
    )
    parser.add_argument("--gap", metavar="EPS", help="the gap in true risk to reach")
    gate.add_requirements(parser, required=False)
    settings.add_delta(parser)
    parser.add_argument(
        "--realizable",
        action="store_true",
        help="bound instead the true risk of any candidate that makes no error",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not the report")
    inputs.add_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    result = plan(
        arguments.pilot or None,
        **inputs.keywords(arguments),
        **gate.requirement_keywords(arguments),
        tried=arguments.tried,
        gap=arguments.gap,
        delta=arguments.delta,
        realizable=arguments.realizable,
    )
    print(result.to_json() if arguments.json else f"{result}\n", end="", flush=True)
