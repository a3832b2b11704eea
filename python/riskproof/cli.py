"""The command line. Results go to standard output; progress and errors go to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from riskproof import api
from riskproof.errors import InputError, LeanUnavailable, RiskproofError
from riskproof.files import refuse_to_overwrite
from riskproof.result import Result
from riskproof.text import printable

EPILOG = """\
examples:
  riskproof certify predictions.csv --label answer --verify --out cert.json
  riskproof verify cert.json --data predictions.csv
  riskproof bound --examples 2000 --errors 138 --tried 30

exit status: 0 done, 1 certificate rejected, 2 bad input, 3 Lean could not be set up"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments.run(arguments)
    except RiskproofError as error:
        print(f"riskproof: {printable(str(error))}", file=sys.stderr)
        return error.status
    except BrokenPipeError:
        # The reader left, as `head` does. Python's flush at exit must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"riskproof: {printable(str(error))}", file=sys.stderr)
        return InputError.status
    except KeyboardInterrupt:
        print("riskproof: interrupted", file=sys.stderr)
        return 130
    return 0


def _certify(arguments: argparse.Namespace) -> None:
    refuse_to_overwrite(arguments.out, arguments.input)
    result = api.certify(
        arguments.input,
        label=arguments.label,
        scores=arguments.scores,
        losses=arguments.losses,
        delta=arguments.delta,
        eta=arguments.eta,
        tried=arguments.tried,
        method=arguments.method,
    )
    _deliver(result, arguments)


def _bound(arguments: argparse.Namespace) -> None:
    result = api.bound(
        examples=arguments.examples,
        errors=arguments.errors,
        tried=arguments.tried,
        delta=arguments.delta,
        method=arguments.method,
    )
    _deliver(result, arguments)


def _deliver(result: Result, arguments: argparse.Namespace) -> None:
    """Save, check and print a result. If Lean cannot be set up, it still prints, as unchecked."""
    if arguments.out is not None:
        result.save(arguments.out)
    if arguments.verify:
        from riskproof.lean.kernel import check

        try:
            check(result)
        except LeanUnavailable:
            _show(result, arguments.json)
            raise
        result = Result.of(result, verified=True, counted=result.counted, notes=result.notes)
    _show(result, arguments.json)


def _show(result: Result, as_json: bool) -> None:
    if not as_json:
        print(result, flush=True)
        return
    print(result.to_json(), end="", flush=True)
    for note in (*result.notes, *(["Checked by Lean's kernel."] if result.verified else [])):
        print(printable(note), file=sys.stderr)


def _verify(arguments: argparse.Namespace) -> None:
    result = api.verify(
        arguments.certificate,
        data=arguments.data,
        label=arguments.label,
        scores=arguments.scores,
        losses=arguments.losses,
        lean=arguments.lean,
    )
    _show(result, as_json=False)


def _setup(_: argparse.Namespace) -> None:
    from riskproof.lean.toolchain import built_library, find_toolchain

    toolchain = find_toolchain()
    built_library(toolchain)
    print(toolchain.folder)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="riskproof",
        description="Guarantees for the best of K candidates, checked by Lean's kernel.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
        )

    certify = command("certify", "select a candidate from a table and bound its risk")
    certify.set_defaults(run=_certify, tried=None, method="auto")
    certify.add_argument(
        "input", metavar="INPUT", help="a CSV file: one row per example, one column per candidate"
    )
    _add_reading_options(certify)
    certify.add_argument(
        "--eta", default="0", help="select the first candidate within ETA of the lowest error rate"
    )
    _add_bound_options(certify, default_tried="those in the file")

    verify = command("verify", "check a saved certificate with Lean's kernel")
    verify.set_defaults(run=_verify)
    verify.add_argument("certificate", metavar="CERT.json")
    verify.add_argument(
        "--data", metavar="INPUT", help="also count the errors again from this file"
    )
    verify.add_argument("--lean", metavar="FILE.lean", help="save the Lean file that is checked")
    _add_reading_options(verify)

    bound = command("bound", "bound the risk of one candidate from its error count")
    bound.set_defaults(run=_bound, tried=1, method="hoeffding")
    bound.add_argument("--examples", metavar="M", type=int, required=True, help="examples scored")
    bound.add_argument("--errors", metavar="E", type=int, required=True, help="examples it missed")
    _add_bound_options(bound, default_tried="1")

    setup = command("setup", "set up Lean now, and print the folder that holds lake")
    setup.set_defaults(run=_setup)
    return parser


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    cells = parser.add_argument_group("what the cells are").add_mutually_exclusive_group()
    cells.add_argument(
        "--label",
        metavar="COL",
        help="predictions, with the right answers in COL (a column named label needs no flag)",
    )
    cells.add_argument("--scores", action="store_true", help="1 is right and 0 is wrong")
    cells.add_argument("--losses", action="store_true", help="1 is wrong and 0 is right")


def _add_bound_options(parser: argparse.ArgumentParser, default_tried: str) -> None:
    parser.add_argument(
        "--delta", default="0.05", help="the probability that the guarantee fails (default: 0.05)"
    )
    parser.add_argument(
        "--tried",
        metavar="K",
        type=int,
        help=f"how many candidates were tried on these examples (default: {default_tried})",
    )
    parser.add_argument("--method", choices=api.METHODS, help="auto is the same as hoeffding")
    parser.add_argument("--verify", action="store_true", help="check the result with Lean's kernel")
    parser.add_argument("--json", action="store_true", help="print the certificate, not the report")
    parser.add_argument("--out", metavar="CERT.json", help="save the certificate")
