"""The options that say what to do with a result, and doing it."""

import argparse
import os

from riskproof import limits
from riskproof.api import check_in_kernel, refuse_to_overwrite
from riskproof.errors import InputError, LeanUnavailable
from riskproof.outcome import Outcome, plot_format, require_plotting
from riskproof.progress import say
from riskproof.text import printable


def add_options(parser: argparse.ArgumentParser, *, new_certificate: bool = True) -> None:
    group = parser.add_argument_group("what to do with the result")
    if new_certificate:
        group.add_argument("--verify", action="store_true", help="check it with Lean's kernel")
        group.add_argument(
            "--json", action="store_true", help="print the certificate, not the report"
        )
        group.add_argument("--out", metavar="CERT.json", help="save the certificate")
    else:
        parser.set_defaults(verify=False, json=False, out=None)
    group.add_argument("--report", metavar="FILE.html", help="save a self-contained HTML report")
    group.add_argument("--plot", metavar="FILE", help="save the forest plot as .png, .svg or .pdf")
    group.add_argument(
        "--max-risk",
        metavar="R",
        help="exit with status 4 unless the selected candidate's risk is shown to be at most R",
    )


def check(arguments: argparse.Namespace, *inputs: object) -> None:
    """Refuse, before any work is done, options that would fail or would overwrite something."""
    paths = (arguments.out, arguments.report, arguments.plot, getattr(arguments, "lean", None))
    targets = [path for path in paths if path is not None]
    for target in targets:
        refuse_to_overwrite(target, *inputs)
    if len(set(map(os.path.realpath, targets))) < len(targets):
        raise InputError("two outputs have the same name; give each a file of its own")
    if arguments.plot is not None:
        plot_format(arguments.plot)
    if arguments.plot is not None or arguments.report is not None:
        require_plotting()
    if arguments.max_risk is not None:
        limits.proportion("max-risk", arguments.max_risk)


def deliver(result: Outcome, arguments: argparse.Namespace) -> None:
    """Save, check, show and gate a result. If Lean cannot be set up, it still shows, unchecked."""
    if arguments.out is not None:
        result.save(arguments.out)
    if arguments.verify:
        try:
            result = check_in_kernel(result)
        except LeanUnavailable:
            _show(result, arguments)
            raise
    _show(result, arguments)
    if arguments.max_risk is not None:
        result.require(arguments.max_risk)


def _show(result: Outcome, arguments: argparse.Namespace) -> None:
    try:
        print(result.to_json() if arguments.json else f"{result}\n", end="", flush=True)
    finally:  # a reader that leaves early, as `head` does, costs no file
        if arguments.report is not None:
            result.save_report(arguments.report)
        if arguments.plot is not None:
            result.save_plot(arguments.plot)
    if arguments.json:
        for note in (*result.notes, *(["Checked by Lean's kernel."] if result.verified else [])):
            say(printable(note))
