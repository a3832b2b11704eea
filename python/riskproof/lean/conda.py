"""Install Lean from a conda channel: `conda.py VERSION DRAFT FINAL DOWNLOADS slim|full`.

It runs as a process of its own, because its caller may already be inside an event loop, as in a
notebook. The files are put in DRAFT, with their paths set for FINAL. The channel may hold a
password, so it comes from the environment, which other users cannot list.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler
from rattler.exceptions import SolverError
from rattler.install import InstallerReporter
from rattler.networking import Client, RetryMiddleware

RETRIES = 5


class Progress(InstallerReporter):
    """Prints the bytes received as `[done/total]`, which is how lake counts its jobs."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.received: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.received[download_idx] = progress
        os.write(1, f"[{sum(self.received.values())}/{self.total}]\n".encode())


def without_compiler(records: list[rattler.RepoDataRecord]) -> list[rattler.RepoDataRecord]:
    """Lean, and the packages that it needs other than through the C compiler."""
    unused = {record.name.normalized: record for record in records}
    unused.pop("c-compiler", None)
    needed = [unused.pop("lean4")]
    for record in needed:
        names = (dependency.split()[0] for dependency in record.depends)
        needed += [unused.pop(name) for name in names if name in unused]
    return needed


def prune(prefix: Path) -> None:
    """Delete the static libraries, and the Lean libraries other than `Init`."""
    for archive in prefix.glob("lib/lean/*.a"):
        archive.unlink()
    for library in ("Lake", "Lean", "Std"):
        shutil.rmtree(prefix / "lib/lean" / library)


async def install(version: str, draft: Path, final: Path, downloads: Path, slim: bool) -> None:
    client = Client([RetryMiddleware(RETRIES)])
    records = await rattler.solve(
        [os.environ.get("RISKPROOF_CONDA_CHANNEL") or "conda-forge"],
        [f"lean4 =={version}"],
        gateway=rattler.Gateway(cache_dir=draft.with_name("index"), client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    if slim:
        records = without_compiler(records)
    size = sum(record.size or 0 for record in records)
    await rattler.install(
        records,
        draft,
        cache_dir=downloads,
        client=client,
        reporter=Progress(size),  # type: ignore[abstract]  # the other callbacks do nothing
        alternative_target_prefix=final,
    )
    shutil.rmtree(draft / "conda-meta")  # it records the channel, password included
    if slim:
        prune(draft)


if __name__ == "__main__":
    version, *folders, size = sys.argv[1:]
    draft, final, downloads = map(Path, folders)
    status = 0
    try:
        asyncio.run(install(version, draft, final, downloads, slim=size == "slim"))
    except Exception as error:  # rattler's errors have no common base class
        print(error, flush=True)
        status = 3 if isinstance(error, SolverError) else 1  # 3 is `installation.NO_BUILD`
    # Not `sys.exit`: rattler's threads can crash the interpreter as it shuts down, which would
    # make a finished installation look failed.
    os._exit(status)
