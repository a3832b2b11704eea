"""Child processes that end with the block that started them, however it ends."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from riskproof.messages.progress import step

# The leader of a new process group. It kills the group once its input closes, which the system
# sees to even if this process is killed outright. Killing lake alone would leave its workers.
GUARD = ["/bin/sh", "-c", "read line; kill -s KILL 0"]


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Start a command. Neither it nor any process that it starts outlives the block."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            guard = subprocess.Popen(GUARD, stdin=subprocess.PIPE, process_group=0)
            options["process_group"] = stack.enter_context(guard).pid
        options.setdefault("stdin", subprocess.DEVNULL)
        child = subprocess.Popen(command, encoding="utf-8", errors="replace", **options)
        stack.enter_context(child)
        stack.callback(child.kill)
        yield child


def run_step(activity: str, command: Sequence[str], **options: Any) -> tuple[int, str]:
    """A command's exit status and log. Its `[done/total]` counts are shown as progress."""
    log = []
    with (
        step(activity) as report,
        running(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as child,
    ):
        for line in child.stdout or ():
            count = re.search(r"\[(\d+)/([1-9]\d*)\]", line)
            if count:
                report(int(count[1]) / int(count[2]))
            if not count or count[0] != line.strip():
                log.append(line)
        return child.wait(), "".join(log)
