"""`riskproof gate`."""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

from riskproof.api.gating import gate
from riskproof.cli import inputs, outputs, settings
from riskproof.cli.commands import whole_command
from riskproof.errors import InputError
from riskproof.messages.text import printable, quoted

PURPOSE = "say whether each candidate meets all of some requirements"
EXAMPLES = [
    "gate logs --baseline prod --require 'correct >= baseline - 0.02' --require 'refused <= 2%'",
    "gate results.csv --require 'p95(latency) <= 4' --by language --markdown",
    "gate runs.csv --baseline prod --require 'cost <= 1.1 * baseline' --scale cost 0 0.5",
    "gate predictions.csv --require 'precision >= 0.9' --require 'recall >= 0.8'",
]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("input", metavar="INPUT", nargs="+", help=inputs.FORMATS)
    add_requirements(parser)
    parser.add_argument(
        "--allow-undecided",
        action="store_true",
        help="exit with status 0, and not 5, if no candidate failed but one is undecided",
    )
    inputs.add_options(parser)
    settings.add_options(parser)
    settings.add_anytime(parser)
    outputs.add_options(parser, gates=[])


def add_requirements(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    """Add the options that state requirements."""
    parser.add_argument(
        "--require",
        metavar="R",
        action="append",
        required=required,
        help="a requirement in the metric's own units, such as 'precision >= 0.9', 'refused <= "
        "2%%', 'correct >= baseline - 0.02' or 'p95(latency) <= 4'; repeat it for each, and with "
        "--by every group must meet each",
    )
    parser.add_argument(
        "--baseline", metavar="NAME", help="the candidate that 'baseline' stands for"
    )
    parser.add_argument(
        "--scale",
        metavar=("COL", "LO", "HI"),
        nargs=3,
        action="append",
        help="the range of a column that is not from 0 to 1, fixed beforehand; "
        "a quantile needs none",
    )


def requirement_keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that state requirements, as the Python functions take them."""
    scale: dict[str, tuple[str, str]] = {}
    for column, low, high in arguments.scale or []:
        if column in scale:
            raise InputError(f"--scale is given twice for {quoted(column)}")
        scale[column] = low, high
    return {"require": arguments.require, "baseline": arguments.baseline, "scale": scale or None}


def commands_for(
    readings: Sequence[tuple[str, dict[str, Any]]], refused: argparse.Namespace
) -> Iterator[str]:
    """The `gate` commands that stand in for a refused one, each after a line on what it means."""
    parser = argparse.ArgumentParser(prog="riskproof gate")
    add_options(parser)
    # A requirement names its own column, direction and scale. `verify` may have no input.
    values = vars(refused) | dict.fromkeys(("value", "scores", "losses", "range"))
    values.setdefault("input", values.get("data") or ["INPUT"])
    for words, keywords in readings:
        scale = [[column, *ends] for column, ends in keywords["scale"].items()]
        yield ""
        yield printable(f"To {words}:")
        yield whole_command(parser, values | keywords | {"scale": scale})


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    outputs.check(arguments, arguments.input)
    result = gate(
        arguments.input,
        **requirement_keywords(arguments),
        allow_undecided=arguments.allow_undecided,
        **inputs.keywords(arguments),
        delta=arguments.delta,
        tried=arguments.tried,
        anytime=arguments.anytime,
    )
    outputs.deliver(result, arguments, arguments.input)
    result.require()
