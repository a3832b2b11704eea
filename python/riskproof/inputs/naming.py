"""Naming candidates after their paths."""

import os
from collections.abc import Sequence
from pathlib import Path


def shortest_names(paths: Sequence[Path], parts: Sequence[int]) -> list[str]:
    """The last `parts` of each path, and as many more as it takes to tell them apart."""
    names = ["/".join(path.parts[-count:]) for path, count in zip(paths, parts, strict=True)]
    if len(set(names)) < len(set(paths)):
        return shortest_names(paths, [count + 1 for count in parts])
    return [os.fsencode(name).decode(errors="backslashreplace") for name in names]
