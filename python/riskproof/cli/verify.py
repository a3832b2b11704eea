"""`riskproof verify`."""

import argparse

from riskproof import api
from riskproof.cli import inputs, outputs

PURPOSE = "check a saved certificate with Lean's kernel"
EXAMPLES = ["verify cert.json --data predictions.csv", "verify cert.json --data runs/*.jsonl"]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERT.json")
    parser.add_argument(
        "--data",
        metavar="INPUT",
        nargs="+",
        help="also count the errors again, reading these files as the certificate says",
    )
    parser.add_argument("--lean", metavar="FILE.lean", help="save the Lean file that is checked")
    inputs.add_options(parser)
    outputs.add_options(parser, new_certificate=False)


def run(arguments: argparse.Namespace) -> None:
    outputs.check(arguments, arguments.certificate, arguments.data)
    result = api.verify(
        arguments.certificate,
        data=arguments.data,
        **inputs.keywords(arguments),
        lean=arguments.lean,
    )
    outputs.deliver(result, arguments)
