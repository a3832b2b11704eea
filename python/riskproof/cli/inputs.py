"""The options that say how to read an input."""

import argparse
from typing import Any


def add_options(parser: argparse.ArgumentParser) -> None:
    cells = parser.add_argument_group("what the cells are").add_mutually_exclusive_group()
    cells.add_argument(
        "--label",
        metavar="COL",
        help="predictions, with the right answers in COL (a column named label needs no flag)",
    )
    cells.add_argument("--scores", action="store_true", help="1 is right and 0 is wrong")
    cells.add_argument("--losses", action="store_true", help="1 is wrong and 0 is right")


def keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options, as the Python functions take them."""
    return {name: getattr(arguments, name) for name in ("label", "scores", "losses")}
