"""`riskproof verify`."""

import argparse

from riskproof.api import verifying
from riskproof.cli import inputs, outputs
from riskproof.kinds import kind_of, load

PURPOSE = "check a saved certificate of any kind with Lean's kernel"
EXAMPLES = ["verify cert.json --data predictions.csv", "verify cert.json --data runs/*.jsonl"]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("certificate", metavar="CERT.json", help="a certificate that --out saved")
    parser.add_argument(
        "--data",
        metavar="INPUT",
        nargs="+",
        help="also count the errors again, reading these files as the certificate says",
    )
    parser.add_argument("--lean", metavar="FILE.lean", help="save the Lean file that is checked")
    inputs.add_options(parser)
    outputs.add_options(parser, gates=list(outputs.GATES), new_certificate=False)


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    outputs.check(arguments, arguments.certificate, arguments.data)
    certificate = load(arguments.certificate)
    outputs.check_gate(arguments, kind_of(certificate).result, certificate.kind or "selection")
    result = verifying.verify(
        certificate,
        data=arguments.data,
        **inputs.keywords(arguments),
        lean=arguments.lean,
    )
    outputs.deliver(result, arguments, [arguments.certificate, *(arguments.data or ())])
