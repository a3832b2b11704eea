"""`riskproof setup`."""

import argparse

PURPOSE = "set up Lean now, and print the folder that holds lake"
EXAMPLES = ["setup"]


def add_options(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(arguments: argparse.Namespace) -> None:
    from riskproof.lean.toolchain import built_library, find_toolchain

    toolchain = find_toolchain()
    built_library(toolchain)
    print(toolchain.folder)
