"""Time `certify` on the logs of harnesses: `python benchmarks/logs.py FOLDER`.

The logs are written to the folder, unless they are there already, and take 700 MB.
"""

import sys
from pathlib import Path

from measure import RISKPROOF, Cost, fastest, once, ratio, script, side_by_side, table

LOGS = {
    "lm_eval": ("lm-evaluation-harness", (3, 500), (10, 5_000)),
    "inspect_eval": ("Inspect `.eval`", (3, 200), (8, 1_500)),
    "inspect_json": ("Inspect `.json`", (3, 200), (6, 1_000)),
    "promptfoo": ("promptfoo", (3, 200), (8, 2_000)),
    "helm": ("HELM", (3, 200), (10, 1_000)),
    "swe_bench": ("SWE-bench", (5, 500), (100, 2_294)),
    "plain": ("A JSONL file for each model", (5, 200), (500, 200)),
}
"""A title, and a small and a large size in models and examples."""
ALSO_WITH_POLARS = ("lm_eval", "plain")
CALL = """
import sys, time, riskproof
riskproof.certify(sys.argv[1])  # imports all that these logs need
start = time.perf_counter()
riskproof.certify(sys.argv[2])
print(f"{time.perf_counter() - start:.2f}")
"""


def sample(folder: Path, kind: str, models: int, examples: int) -> Path:
    if not (path := folder / f"{kind}-{models}-{examples}").exists():
        once(script("log_samples", kind, models, examples, path))
    return path


def timed(kind: str, path: Path) -> tuple[Cost, Cost]:
    """riskproof's cost, and the faster script's."""
    print(path.name, file=sys.stderr)
    scripts = [kind, *[f"{kind}_polars"] * (kind in ALSO_WITH_POLARS)]
    ours, *peers = side_by_side(
        [*RISKPROOF, "certify", path],
        *(script("log_peers", name, path) for name in scripts),
    )
    return ours, fastest(peers, ours, path)


def row(folder: Path, kind: str) -> list[object]:
    title, *sizes = LOGS[kind]
    small, large = (sample(folder, kind, *size) for size in sizes)
    (quick, its_peer), (ours, peer) = timed(kind, small), timed(kind, large)
    call = once([sys.executable, "-c", CALL, small, large]).output.strip()
    megabytes = sum(file.stat().st_size for file in large.rglob("*") if file.is_file()) / 2**20
    few, many = (f"{examples:,} x {models}" for models, examples in sizes)
    on_large = f"{many}, {megabytes:.0f} MB", ours, call, peer, ratio(peer, ours)
    return [title, few, quick, ratio(its_peer, quick), *on_large]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    heading = ["Logs", "Small", "Command", "Speed-up"]
    heading += ["Large", "Command", "Python call", "Script", "Speed-up"]
    print(table(heading, (row(Path(sys.argv[1]), kind) for kind in LOGS)))
