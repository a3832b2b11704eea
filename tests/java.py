"""Java for the tests on Spark. As a script, it installs conda-forge's: `java.py DRAFT FINAL`."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from riskproof.lean.cache import cached
from riskproof.lean.installation import CHANNEL

LEAST_VERSION = 17
INSTALLED_VERSION = 21


def java_settings():
    """What the environment needs for Spark to find a Java, which is installed if there is none."""
    home = os.environ.get("JAVA_HOME")
    if version_of(Path(home, "bin/java") if home else "java") >= LEAST_VERSION:
        return {}
    return {"JAVA_HOME": str(cached(f"java-{INSTALLED_VERSION}", _install) / "lib/jvm")}


def version_of(java):
    """The major version of a `java` command, or 0 if it does not run."""
    try:
        answer = subprocess.run([java, "-version"], capture_output=True, text=True)
    except OSError:
        return 0
    found = re.search(r'version "(\d+)', answer.stderr)
    return int(found[1]) if found else 0


def _install(draft):
    """In a process of its own, as rattler's threads can crash the interpreter as it shuts down."""
    final = draft.parents[1] / draft.name
    subprocess.run([sys.executable, "-P", __file__, draft, final], check=True)


async def _download(draft, final):
    import rattler

    records = await rattler.solve(
        [os.environ.get(CHANNEL) or "conda-forge"],
        [f"openjdk {INSTALLED_VERSION}.*"],
        gateway=rattler.Gateway(cache_dir=draft.with_name("index")),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        draft,
        cache_dir=draft.with_name("downloads"),
        show_progress=False,
        alternative_target_prefix=final,
    )
    shutil.rmtree(draft / "conda-meta")  # it records the channel, password included


if __name__ == "__main__":
    asyncio.run(_download(*map(Path, sys.argv[1:])))
    os._exit(0)
