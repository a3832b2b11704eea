"""Running Lean's kernel on a certificate's Lean file."""

import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from riskproof.errors import CertificateRejected, LeanUnavailable
from riskproof.lean.process import running
from riskproof.lean.toolchain import built_library, find_toolchain
from riskproof.messages.progress import progress
from riskproof.messages.text import counted, shorten

TIME_LIMIT_SECONDS = 900
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
# The two ways in which `decide +kernel` says that the checker returned false.
REFUTED = re.compile(r"= true is false|\(kernel\) application type mismatch")


def check(source: str) -> None:
    """Return only if Lean proved the source's theorem `guarantee` from the standard axioms.

    The source imports one module. It prints "checked N" as it goes through the candidates, and
    then its axioms.
    """
    toolchain = find_toolchain(slim=True)
    [module] = re.findall(r"^import (\S+)", source, re.MULTILINE)
    library = built_library(toolchain, module)
    # Checking theorems in the background gains no time, and each one that waits holds a thread.
    command = [str(toolchain.folder / "lean"), "--stdin", "--threads=1", "-DElab.async=false"]
    environment = toolchain.environment() | {"LEAN_PATH": str(library / ".lake/build/lib/lean")}
    listed = int(re.findall(r"checked (\d+)", source)[-1])
    try:
        with progress(f"Checking {counted(listed, 'candidate')} in Lean") as report:
            status, output = _run(
                command, library, environment, source, lambda done: report(done / listed)
            )
    except OSError as error:
        raise LeanUnavailable(f"could not run Lean: {error}") from None

    axioms = re.fullmatch(r"'guarantee' depends on axioms: \[(.*)\]", output)
    if status == 0 and axioms and set(axioms[1].split(", ")) <= STANDARD_AXIOMS:
        return
    if REFUTED.search(output):
        raise CertificateRejected("certificate rejected: Lean's checker does not accept its claims")
    raise LeanUnavailable(
        f"Lean gave no verdict (exit status {status}): {shorten(output, 300)}; "
        f"it may have run out of memory, or if {library} is damaged, delete it and try again"
    )


def _run(
    command: list[str],
    folder: Path,
    environment: dict[str, str],
    source: str,
    checked: Callable[[int], None],
) -> tuple[int, str]:
    """Lean's exit status, and its words other than those on its progress."""
    words: list[str] = []
    with tempfile.TemporaryFile() as file:
        file.write(source.encode())
        file.seek(0)
        with running(
            command,
            cwd=folder,  # under elan, its lean-toolchain file picks the version
            env=environment,
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as lean:
            deadline = time.monotonic() + TIME_LIMIT_SECONDS
            timer = threading.Timer(TIME_LIMIT_SECONDS, lean.kill)
            timer.start()
            try:
                for line in lean.stdout or ():
                    done = re.fullmatch(r"checked (\d+)\n", line)
                    if done:
                        checked(int(done[1]))
                    else:
                        words += line.split()
                lean.wait()
            finally:
                timer.cancel()
    if time.monotonic() >= deadline:
        raise LeanUnavailable(f"Lean gave no verdict in {TIME_LIMIT_SECONDS} seconds")
    return lean.returncode, " ".join(words)
