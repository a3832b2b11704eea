"""Install Lean from a conda channel: `conda.py CHANNEL VERSION DRAFT FINAL`.

It runs as a process of its own, because its caller may already be inside an event loop, as in a
notebook. The files are put in DRAFT, with their paths set for FINAL.
"""

import asyncio
import os
import sys
import time
from pathlib import Path

import rattler
from rattler.install import InstallerReporter


class Progress(InstallerReporter):
    """Prints a line every few seconds, which suits a terminal and a log alike."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.received: dict[int, int] = {}
        self.last_report = time.monotonic()

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.received[download_idx] = progress
        if time.monotonic() - self.last_report >= 3:
            self.last_report = time.monotonic()
            say(f"  {sum(self.received.values()) / 1e6:,.0f} of {self.total / 1e6:,.0f} MB")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


async def install(channel: str, version: str, draft: Path, final: Path) -> None:
    downloads = draft.with_name("downloads")
    say(f"Lean {version} is not on PATH. Looking for it on {channel}.")
    records = await rattler.solve(
        [channel],
        [f"lean4 =={version}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    size = sum(record.size or 0 for record in records)
    say(f"Downloading lean4 and the packages it needs ({size / 1e6:,.0f} MB), once, into {final}")
    await rattler.install(
        records,
        draft,
        cache_dir=downloads / "packages",
        reporter=Progress(size),  # type: ignore[abstract]  # the other callbacks do nothing
        alternative_target_prefix=final,
    )
    say(f"Installed Lean {version}.")


if __name__ == "__main__":
    channel, version, draft, final = sys.argv[1:]
    try:
        asyncio.run(install(channel, version, Path(draft), Path(final)))
    except Exception as error:  # rattler's errors have no common base class
        say(f"  {error}")
        os._exit(1)
    # Not `sys.exit`: rattler's threads can crash the interpreter as it shuts down, which would
    # make a finished installation look failed.
    os._exit(0)
