"""The command line. Results go to standard output; progress and errors go to standard error."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from riskproof.cli import (
    bernoulli,
    bound,
    certify,
    choose,
    compare,
    gate,
    plan,
    rank,
    setup,
    verify,
)
from riskproof.cli.commands import advice_lines
from riskproof.errors import InputError, RiskproofError
from riskproof.messages.progress import say
from riskproof.messages.text import printable, shorten

COMMANDS = (certify, compare, rank, gate, choose, verify, bound, plan, bernoulli, setup)
"""Each module has `PURPOSE`, `EXAMPLES`, `add_options` and `run`."""

EPILOG = """\
examples:
{examples}

exit status: 0 done, 1 certificate rejected, 2 bad input, 3 Lean could not be set up,
4 a gate failed (gate, choose, --max-risk or --max-regression), 5 gate is undecided"""


class _Terminated(BaseException):
    """A signal asked the process to end. Like Ctrl-C, it unwinds, so that drafts are removed."""


class _Once(argparse.Action):
    """Stores the value of an option that may be given only once."""

    def __call__(
        self, _: object, arguments: argparse.Namespace, value: object, flag: str | None = None
    ) -> None:
        given = vars(arguments).setdefault("given", set())
        if self.dest in given:
            raise InputError(f"{self.option_strings[0]} is given twice, but may be given only once")
        given.add(self.dest)
        setattr(arguments, self.dest, value)


class _Parser(argparse.ArgumentParser):
    """An argument parser that refuses a repeated option, and prints no escape codes.

    argparse would keep only the last of two values, and echo the escape codes in an option.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class _Version(argparse.Action):
    """Prints the version, which it looks up only when it is asked for.

    argparse's own would have every command wait for the package's metadata.
    """

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"riskproof {version('riskproof')}", flush=True)
        parser.exit()


def console() -> NoReturn:
    """The entry point of the command: run `main`, and exit at once with its status."""
    # No command multiplies large matrices, and OpenBLAS exits with 1 if its threads lack memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Seeking garbage among the imports, and taking them apart at exit, would take longer than
    # reading a small file. `main` has flushed its output and removed its drafts.
    gc.set_threshold(200_000)
    os._exit(main())


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = argparse.Namespace()
    try:
        with _unwinding_on_signals():
            arguments = _parser().parse_args(argv)
            arguments.run(arguments)
            print(end="", flush=True)
    except RiskproofError as error:
        status = _stop(error.in_shell, error.status)
        _say_more(error, arguments)
        return status
    except BrokenPipeError:  # the reader left, as `head` does
        return 141
    except OSError as error:
        return _stop(str(error), InputError.status)
    except MemoryError:
        return _stop("out of memory", InputError.status)
    except KeyboardInterrupt:
        return _stop("interrupted", 128 + signal.SIGINT)
    except _Terminated as request:
        return _stop("terminated", 128 + int(request.args[0]))
    except SystemExit:
        raise
    except BaseException as error:  # Python would exit with 1, which says that a check failed
        cause = f"{type(error).__name__}: {shorten(str(error), 300)}"
        return _stop(f"stopped by too little memory, or by a bug ({cause})", InputError.status)
    finally:
        _drop_unwritable_output()
    return 0


def _stop(message: str, status: int) -> int:
    """Say why the command stops, and return its exit status."""
    say(f"riskproof: {printable(message)}")
    return status


def _say_more(error: RiskproofError, arguments: argparse.Namespace) -> None:
    """Show any excerpt that an error has, and any commands to run in place of this one."""
    for line in getattr(error, "excerpt", ()):
        say(line)
    advice = getattr(error, "advice", ())
    if advice:
        say("\n".join(advice_lines(advice, arguments)))
    readings = getattr(error, "readings", ())
    if readings:
        say("\n".join(gate.commands_for(readings, arguments)))


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into an exception, so that clean-up runs."""

    def terminate(number: int, _: object) -> None:
        for other in fatal:  # `timeout` signals twice, and the second must not stop the clean-up
            signal.signal(other, lambda *_: None)
        raise _Terminated(number)

    # A signal that is already ignored, as under nohup, stays so.
    requests = (number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP"))
    fatal = [number for number in requests if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, terminate)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _drop_unwritable_output() -> None:
    """Discard any output that cannot be written.

    Or else Python would fail to flush it at exit, and replace the status with its own.
    """
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _parser() -> argparse.ArgumentParser:
    """The parser of the whole command line."""
    parser = _Parser(
        prog="riskproof",
        description="Select, compare and rank candidates, with guarantees that Lean checks.",
        epilog=EPILOG.format(examples=_listing([command.EXAMPLES[0] for command in COMMANDS])),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        subparser = commands.add_parser(
            command.__name__.rpartition(".")[2],
            help=command.PURPOSE,
            description=f"{command.PURPOSE[0].upper()}{command.PURPOSE[1:]}.",
            epilog=f"examples:\n{_listing(command.EXAMPLES)}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        subparser.set_defaults(run=command.run, parser=subparser)
        command.add_options(subparser)
    return parser


def _listing(examples: Sequence[str]) -> str:
    """Example commands, one on a line, for the help."""
    return "\n".join(f"  riskproof {example}" for example in examples)
