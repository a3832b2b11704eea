"""`riskproof bernoulli`."""

import argparse

from riskproof.robust.bernoulli import bernoulli

PURPOSE = "give the robust risk that one example guarantees in the Bernoulli model"
EXAMPLES = ["bernoulli --dim 784 --tau 0.25 --beta 0.01"]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("--dim", metavar="D", type=int, required=True, help="coordinates per input")
    parser.add_argument(
        "--tau",
        metavar="T",
        required=True,
        help="a coordinate agrees with the label with probability 1/2 + T",
    )
    parser.add_argument("--beta", metavar="B", help="a target for the robust risk")
    parser.add_argument("--json", action="store_true", help="print JSON, not the report")


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    result = bernoulli(dim=arguments.dim, tau=arguments.tau, beta=arguments.beta)
    print(result.to_json() if arguments.json else f"{result}\n", end="", flush=True)
