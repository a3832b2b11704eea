"""The options for the statistical choices."""

import argparse

from riskproof.common.settings import METHODS


def add_delta(parser: argparse.ArgumentParser) -> None:
    """Add --delta."""
    parser.add_argument(
        "--delta", default="0.05", help="the probability that the guarantee fails (default: 0.05)"
    )


def add_options(parser: argparse.ArgumentParser, default_tried: str = "those in the input") -> None:
    """Add --delta and --tried."""
    add_delta(parser)
    parser.add_argument(
        "--tried",
        metavar="K",
        type=int,
        help=f"how many candidates were tried on these examples (default: {default_tried})",
    )


def add_anytime(parser: argparse.ArgumentParser) -> None:
    """Add --anytime."""
    parser.add_argument(
        "--anytime",
        action="store_true",
        help="make the result hold however often you rerun it on a growing input",
    )


def add_method(parser: argparse.ArgumentParser) -> None:
    """Add --method."""
    parser.add_argument(
        "--method",
        choices=METHODS,
        help="auto is exact, and also compares rows in pairs (default: %(default)s)",
    )
