"""The options that say what to do with a result, and doing it."""

import argparse
import sys

from riskproof.errors import LeanUnavailable
from riskproof.result import Result
from riskproof.text import printable


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--verify", action="store_true", help="check the result with Lean's kernel")
    parser.add_argument("--json", action="store_true", help="print the certificate, not the report")
    parser.add_argument("--out", metavar="CERT.json", help="save the certificate")


def deliver(result: Result, arguments: argparse.Namespace) -> None:
    """Save, check and print a result. If Lean cannot be set up, it still prints, as unchecked."""
    if arguments.out is not None:
        result.save(arguments.out)
    if arguments.verify:
        from riskproof.lean.kernel import check

        try:
            check(result)
        except LeanUnavailable:
            show(result, arguments.json)
            raise
        result = Result.of(result, verified=True, counted=result.counted, notes=result.notes)
    show(result, arguments.json)


def show(result: Result, as_json: bool) -> None:
    if not as_json:
        print(result, flush=True)
        return
    print(result.to_json(), end="", flush=True)
    for note in (*result.notes, *(["Checked by Lean's kernel."] if result.verified else [])):
        print(printable(note), file=sys.stderr)
