"""Ten times the rows, under caps on memory and time: `python benchmarks/growth.py FOLDER`.

Prints a Markdown table. The data is written to the folder, unless it is there already.
"""

import resource
import shlex
import sys
from pathlib import Path

from measure import RISKPROOF, once, ratio, sample, table

ROWS = (100_000, 1_000_000)
CANDIDATES = 5
CAPS = {resource.RLIMIT_AS: 4 * 2**30, resource.RLIMIT_CPU: 60}
GATE = "gate --baseline model0 --allow-undecided"
WORK = [
    ("release", f"{GATE} --require 'correct >= baseline - 0.02' --require 'p95(latency) <= 4'"),
    ("release", f"{GATE} --require 'correct >= baseline - 0.02' --by language"),
    ("release", "choose --require 'correct >= 0.7' --maximize correct"),
    ("chances", "choose --thresholds model0 --require 'precision >= 0.8' --maximize recall"),
    ("flags", "certify --metric f1"),
    ("flags", "rank --metric precision"),
    ("chances", "certify --metric auc"),
    ("chances", "compare --metric auc --baseline model0"),
    ("chances", "certify --metric brier"),
]


def cap() -> None:
    for limit, value in CAPS.items():
        resource.setrlimit(limit, (value, value))


def row(folder: Path, kind: str, work: str) -> list[object]:
    paths = [sample(folder, kind, rows, CANDIDATES) for rows in ROWS]
    small, large = (once([*RISKPROOF, *shlex.split(work), path], preexec_fn=cap) for path in paths)
    return [f"`{work}`", small, large, ratio(large, small)]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    heading = ["Work", *(f"{rows:,} x {CANDIDATES}" for rows in ROWS), "Times as long"]
    print(table(heading, (row(Path(sys.argv[1]), *each) for each in WORK)))
