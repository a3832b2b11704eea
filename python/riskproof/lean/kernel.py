"""Running Lean's kernel on a certificate's Lean file."""

import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from riskproof.common.threads import WORKERS
from riskproof.errors import CertificateRejected, LeanUnavailable
from riskproof.lean.process import running
from riskproof.lean.stages import Module, stages
from riskproof.lean.toolchain import Toolchain, built_library, find_toolchain
from riskproof.messages.progress import progress
from riskproof.messages.text import counted, shorten

TIME_LIMIT_SECONDS = 900
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
# The two ways in which `decide +kernel` says that the checker returned false.
REFUTED = re.compile(r"= true is false|\(kernel\) application type mismatch")
CHECKED = re.compile(r"checked (\d+)")


def check(source: str) -> None:
    """Return only if Lean proved the source's theorem `guarantee` from the standard axioms.

    The source imports one module. It prints "checked N" after each N candidates, and then its
    axioms.
    """
    toolchain = find_toolchain(slim=True)
    [module] = re.findall(r"^import (\S+)", source, re.MULTILINE)
    library = built_library(toolchain, module)
    listed = sum(map(int, CHECKED.findall(source)))
    try:
        with progress(f"Checking {counted(listed, 'candidate')} in Lean") as report:
            run = _Run(toolchain, library, lambda done: report(done / listed))
            status, output = run.through(stages(source, WORKERS))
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


@dataclass
class _Run:
    """The runs of Lean that check one certificate."""

    toolchain: Toolchain
    library: Path
    report: Callable[[int], None]
    """It is told how many candidates have been checked."""
    checked: int = 0
    saved: Path | None = None
    """The folder of the modules that later stages import. A single stage needs none."""

    def through(self, all_stages: Sequence[Sequence[Module]]) -> tuple[int, str]:
        """The exit status and the words of the first stage that fails, or else of the last."""
        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        with ExitStack() as stack:
            if len(all_stages) > 1:
                folder = tempfile.TemporaryDirectory(prefix="riskproof-")
                self.saved = Path(stack.enter_context(folder))
            for modules in all_stages:
                status, words = self._stage(modules, deadline)
                if time.monotonic() >= deadline:
                    raise LeanUnavailable(f"Lean gave no verdict in {TIME_LIMIT_SECONDS} seconds")
                if status:
                    break
        return status, words

    def _stage(self, modules: Sequence[Module], deadline: float) -> tuple[int, str]:
        """Check some modules at once. They all write to one pipe."""
        reading, writing = os.pipe()
        words: list[str] = []
        with ExitStack() as stack:
            lines = stack.enter_context(os.fdopen(reading, encoding="utf-8", errors="replace"))
            with os.fdopen(writing, "wb"):
                leans = [stack.enter_context(self._lean(each, writing)) for each in modules]
            for lean in leans:
                timer = threading.Timer(deadline - time.monotonic(), lean.kill)
                timer.start()
                stack.callback(timer.cancel)
            for line in lines:
                done = CHECKED.fullmatch(line.strip())
                if done:
                    self.checked += int(done[1])
                    self.report(self.checked)
                else:
                    words += line.split()
            statuses = [lean.wait() for lean in leans]
        return max(statuses, key=abs), " ".join(words)

    @contextmanager
    def _lean(self, module: Module, output: int) -> Iterator[subprocess.Popen[str]]:
        """Start Lean on a module."""
        # Checking theorems in the background gains no time, and each that waits holds a thread.
        command = [str(self.toolchain.folder / "lean"), "--threads=1", "-DElab.async=false"]
        path = str(self.library / ".lake/build/lib/lean")
        if self.saved:
            command.append(f"--o={self.saved / module.name}.olean")
            path = os.pathsep.join([path, str(self.saved)])
        with tempfile.TemporaryFile() as file:
            file.write(module.text.encode())
            file.seek(0)
            with running(
                [*command, "--stdin"],
                cwd=self.library,  # under elan, its lean-toolchain file picks the version
                env=self.toolchain.environment() | {"LEAN_PATH": path},
                stdin=file,
                stdout=output,
                stderr=subprocess.STDOUT,
            ) as lean:
                yield lean
