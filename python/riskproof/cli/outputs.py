"""The options that say what to do with a result, and doing it."""

import argparse
import os
from collections.abc import Sequence

from riskproof.api.overwriting import refuse_to_overwrite
from riskproof.api.proving import check_in_kernel
from riskproof.common import validation
from riskproof.common.files import STANDARD_INPUT
from riskproof.errors import InputError, LeanUnavailable, RiskTooHigh
from riskproof.messages.progress import say
from riskproof.messages.text import printable
from riskproof.results.outcome import (
    BaseResult,
    GatedResult,
    gate_at,
    plot_format,
    require_plotting,
)
from riskproof.results.reports.roles import roles, roles_note

GATES = {
    "max_risk": "the selected candidate's risk is shown to be at most R",
    "max_regression": "every candidate is shown to be at most R worse than the baseline",
}
NAMED_INPUTS = 6


def add_options(
    parser: argparse.ArgumentParser, *, gates: Sequence[str], new_certificate: bool = True
) -> None:
    """Add the options that say what to do with a result, and these gates."""
    parser.set_defaults(verify=False, json=False, out=None, **dict.fromkeys(GATES))
    group = parser.add_argument_group("what to do with the result")
    form = group.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="print the report as Markdown")
    if new_certificate:
        form.add_argument(
            "--json", action="store_true", help="print the certificate, not the report"
        )
        group.add_argument("--verify", action="store_true", help="check it with Lean's kernel")
        group.add_argument("--out", metavar="CERT.json", help="save the certificate")
    group.add_argument("--report", metavar="FILE.html", help="save a self-contained HTML report")
    group.add_argument("--plot", metavar="FILE", help="save the plot as .png, .svg or .pdf")
    for gate in gates:
        group.add_argument(
            _flag(gate),
            metavar="R",
            help=f"exit with status 4 unless {GATES[gate]}; R is on the loss scale from 0 to 1, "
            "so 0.01 is one point",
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
    for gate in GATES:
        limit = getattr(arguments, gate)
        if limit is not None and not getattr(arguments, "range", None):  # `deliver` refuses that
            validation.proportion(f"{_flag(gate)}, which is on the loss scale,", limit)


def check_gate(arguments: argparse.Namespace, result: type[BaseResult], kind: str) -> None:
    """Refuse the gate of another kind of certificate."""
    its_gate = result.GATE if issubclass(result, GatedResult) else None
    for gate in GATES:
        if gate != its_gate and getattr(arguments, gate) is not None:
            own = f"whose gate is {_flag(its_gate)}" if its_gate else "which has no gate"
            raise InputError(f"{_flag(gate)} does not apply: the certificate is a {kind}, {own}")


def deliver(result: BaseResult, arguments: argparse.Namespace, inputs: Sequence[str] = ()) -> None:
    """Save, check, show and gate a result. If Lean cannot be set up, it still shows, unchecked."""
    limit = getattr(arguments, result.GATE) if isinstance(result, GatedResult) else None
    gate = gate_at(result, limit)
    if arguments.out is not None:
        result.save(arguments.out)
    if arguments.verify:
        try:
            result = check_in_kernel(result)
        except LeanUnavailable:
            _show(result, arguments, limit, _source(inputs))
            raise
    _show(result, arguments, limit, _source(inputs))
    if gate is not None:
        if not gate.passed:
            raise RiskTooHigh(gate.reason)
        if arguments.json:
            say(printable(f"Gate {gate.text}"))


def _show(
    result: BaseResult, arguments: argparse.Namespace, limit: str | None, source: str | None
) -> None:
    """Print a result in the form asked for, and save its report and its plot."""
    try:
        if arguments.json:
            print(result.to_json(), end="", flush=True)
        elif arguments.markdown:
            print(result.to_markdown(gate=limit, source=source), end="", flush=True)
        else:
            print(f"{result.to_text(gate=limit)}\n", end="", flush=True)
    finally:  # a reader that leaves early, as `head` does, costs no file
        if arguments.report is not None:
            result.save_report(arguments.report, gate=limit, source=source)
        if arguments.plot is not None:
            result.save_plot(arguments.plot)
    if arguments.json:
        if roles(result.reading):
            say(printable(roles_note(result.reading)))
        for note in result.notes:
            say(printable(note))
        if result.verified:
            say("Checked by Lean's kernel.")


def _source(inputs: Sequence[str]) -> str | None:
    """The inputs as a report names them, or None if there are none."""
    names = ["standard input" if path == STANDARD_INPUT else path for path in inputs]
    listed = ", ".join(names[:NAMED_INPUTS])
    if len(names) > NAMED_INPUTS:
        listed += f" and {len(names) - NAMED_INPUTS:,} more"
    return listed or None


def _flag(gate: str) -> str:
    """The command line's flag for a gate's keyword."""
    return f"--{gate.replace('_', '-')}"
