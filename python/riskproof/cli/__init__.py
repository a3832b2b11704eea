"""The command line. Results go to standard output; progress and errors go to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from riskproof.cli import bernoulli, bound, certify, plan, setup, verify
from riskproof.errors import InputError, RiskproofError
from riskproof.text import printable

COMMANDS = (certify, verify, bound, plan, bernoulli, setup)
"""Each module has `PURPOSE`, `EXAMPLES`, `add_options` and `run`."""

EPILOG = """\
examples:
{examples}

exit status: 0 done, 1 certificate rejected, 2 bad input, 3 Lean could not be set up,
4 the bound does not meet --max-risk"""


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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="riskproof",
        description="Guarantees for the best of K candidates, checked by Lean's kernel.",
        epilog=EPILOG.format(examples=_listing([command.EXAMPLES[0] for command in COMMANDS])),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        subparser = commands.add_parser(
            command.__name__.rpartition(".")[2],
            help=command.PURPOSE,
            description=f"{command.PURPOSE[0].upper()}{command.PURPOSE[1:]}.",
            epilog=f"examples:\n{_listing(command.EXAMPLES)}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        subparser.set_defaults(run=command.run)
        command.add_options(subparser)
    return parser


def _listing(examples: Sequence[str]) -> str:
    return "\n".join(f"  riskproof {example}" for example in examples)
