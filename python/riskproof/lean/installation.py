"""Installing conda-forge's Lean in the cache, and explaining a failure."""

import os
import platform
import re
import shutil
import sys
from pathlib import Path

from riskproof.errors import LeanUnavailable
from riskproof.lean.cache import cache_folder, cached
from riskproof.lean.process import run_step
from riskproof.messages.text import shorten

CHANNEL = "RISKPROOF_CONDA_CHANNEL"
NO_BUILD = 3
"""The status of `conda.py` when the channel answers, but has no Lean that suits this machine."""


def installed(version: str, *, slim: bool) -> Path:
    """The folder of a full installation, or of a slim one if that will do and there is no other."""
    final = cache_folder() / f"lean-{version}"
    slim = slim and not os.path.exists(final)  # noqa: PTH110  # Path's raises if unreadable
    if slim:
        final = final.with_name(f"{final.name}-slim")
    downloads = final.with_name(f"{final.name}.downloads")  # outlives a failed attempt

    def install(draft: Path) -> None:
        for unfinished in downloads.glob(".*/"):
            shutil.rmtree(unfinished, ignore_errors=True)
        script = Path(__file__).with_name("conda.py")
        arguments = script, version, draft, final, downloads, "slim" if slim else "full"
        status, log = run_step(
            f"Downloading Lean {version}, once", [sys.executable, "-P", *map(str, arguments)]
        )
        if status:
            raise LeanUnavailable(_explanation(version, status, _without_channel(log)))
        shutil.rmtree(downloads, ignore_errors=True)

    return cached(final.name, install)


def _explanation(version: str, status: int, log: str) -> str:
    source = f"the channel in {CHANNEL}" if os.environ.get(CHANNEL) else "conda-forge"
    reason = shorten(log or f"exit status {status}", 400)
    if status == NO_BUILD:
        return (
            f"{source} has no Lean {version} for this {platform.system()} on {platform.machine()}, "
            f"so elan is needed: install it from https://github.com/leanprover/elan ({reason})"
        )
    return (
        f"could not install Lean {version} from {source} ({reason}); check the network and the "
        "free space, and run the command again. Or install elan, so that lake is on PATH"
    )


def _without_channel(log: str) -> str:
    """The log on one line, less every word that repeats a part of the channel.

    Mirrors put tokens anywhere in an address, and errors quote it re-encoded or in pieces.
    """

    def parts(text: str) -> set[str]:
        return set(re.findall(r"[^\W_]+", text.casefold()))

    secret = parts(os.environ.get(CHANNEL, ""))
    return " ".join("***" if parts(word) & secret else word for word in log.split())
