"""Work for two processes, in a module that both can import."""

import os
import time


def slow_at_first(path):
    """The first item waits until another process has taken the second."""
    path.touch()
    deadline = time.monotonic() + 60
    while not path.with_name("second").exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    return os.getpid()
