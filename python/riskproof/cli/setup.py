"""`riskproof setup`."""

import argparse

PURPOSE = "set up Lean now, and print the folder that holds lake"
EXAMPLES = ["setup"]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add nothing, as the command has no options."""


def run(arguments: argparse.Namespace) -> None:
    """Run the command."""
    from riskproof.lean.toolchain import built_library, find_toolchain

    toolchain = find_toolchain()
    built_library(toolchain)
    print(toolchain.folder)
