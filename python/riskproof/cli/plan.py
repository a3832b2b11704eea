"""`riskproof plan`."""

import argparse

from riskproof.cli import settings
from riskproof.planning import plan

PURPOSE = "say how many examples guarantee a given gap to the best"
EXAMPLES = ["plan --tried 100 --gap 0.02", "plan --tried 100 --gap 0.01 --realizable"]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tried", metavar="K", type=int, required=True, help="candidates to try")
    parser.add_argument("--gap", metavar="EPS", required=True, help="the gap in true risk to reach")
    settings.add_delta(parser)
    parser.add_argument(
        "--realizable",
        action="store_true",
        help="bound instead the true risk of any candidate that makes no error",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not the report")


def run(arguments: argparse.Namespace) -> None:
    result = plan(
        tried=arguments.tried,
        gap=arguments.gap,
        delta=arguments.delta,
        realizable=arguments.realizable,
    )
    print(result.to_json() if arguments.json else f"{result}\n", end="", flush=True)
