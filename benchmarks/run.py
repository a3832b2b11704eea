"""Time riskproof beside the scripts that it replaces: `python benchmarks/run.py [SECTION ...]`.

Needs the `bench` extra and 5 GB of temporary space. Prints the results of docs/performance.md.
"""

import argparse
import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from measure import SHAPES, Command, Cost, once, side_by_side, table

HERE = Path(__file__).resolve().parent
RISKPROOF = [sys.executable, "-m", "riskproof"]
FILES = [(kind, *shape) for kind in ("digits", "words") for shape in SHAPES]
FILES += [("phrases", 200_000, 50), ("scores", 200_000, 50), ("long", 50_000, 40)]
QUESTIONS = [
    (verb, kind, *shape)
    for verb, shapes in [
        ("compare", [(2_000, 2), (200_000, 50)]),
        ("rank", [(2_000, 10), (10_000, 100)]),
    ]
    for kind in ("digits", "scores")
    for shape in shapes
]


def script(name: str, *arguments: object) -> Command:
    return [sys.executable, HERE / f"{name}.py", *arguments]


@dataclass(frozen=True)
class Race:
    """One file, read by each contestant."""

    kind: str
    rows: int
    candidates: int
    ours: Cost
    floor: Cost
    polars: Cost
    pandas: Cost

    def __str__(self) -> str:
        return f"{self.rows:,} x {self.candidates:,}, {self.kind}"

    def speedup(self, peer: Cost | None = None) -> float:
        """Over a peer, or else over the faster one."""
        seconds = peer.seconds if peer else min(self.polars.seconds, self.pandas.seconds)
        return seconds / self.ours.seconds

    @property
    def over_floor(self) -> float:
        return self.ours.seconds / self.floor.seconds

    @property
    def on_target(self) -> bool:
        floor_forbids = self.speedup() * self.over_floor < 2
        return self.speedup() >= 2 or (floor_forbids and self.over_floor <= 1.25)


class Benchmark:
    """Each section returns a Markdown table, and notes how its targets fared."""

    def __init__(self, folder: Path, samples: Path) -> None:
        self.folder, self.samples = folder, samples
        samples.mkdir(parents=True, exist_ok=True)
        self.targets: list[tuple[str, str, str, str]] = []

    def target(self, work: str, goal: str, measured: str, met: bool) -> None:
        self.targets.append((work, goal, measured, "met" if met else "**missed**"))

    def at_most(self, work: str, goal: float, measured: float, unit: str = " s") -> None:
        shown = f"{measured:,.{2 if measured < 100 else 0}f}{unit}"
        self.target(work, f"at most {goal}{unit}", shown, measured <= goal)

    def sample(self, kind: str, rows: int, candidates: int, suffix: str = "csv") -> Path:
        path = self.samples / f"{kind}-{rows}-{candidates}.{suffix}"
        if not path.exists():
            once(script("samples", kind, rows, candidates, path))
        return path

    def race(self, kind: str, rows: int, candidates: int, suffix: str) -> Race:
        path = self.sample(kind, rows, candidates, suffix)
        print(path.name, file=sys.stderr)
        ours, floor, *peers = side_by_side(
            [*RISKPROOF, "certify", path, *["--scores"] * (kind == "scores")],
            script("floor", path),
            script("peers", "polars", kind, path),
            script("peers", "pandas", kind, path),
        )
        if len({re.search(r"model\d+", cost.output)[0] for cost in (ours, *peers)}) > 1:
            sys.exit(f"riskproof and its peers select different candidates in {path.name}")
        return Race(kind, rows, candidates, ours, floor, *peers)

    def against_fastest(self, name: str, races: Sequence[Race]) -> str:
        goal = "2x, or where the floor forbids that, 1.25 floors"
        for met in (True, False):
            if some := [race for race in races if race.on_target == met]:
                low, high = min(map(Race.speedup, some)), max(map(Race.speedup, some))
                work = f"{name} against the faster peer, {len(some)} of {len(races)} files"
                self.target(work, goal, f"{low:.1f}x to {high:.1f}x", met)
        heading = [name, "riskproof", "Floor", "polars", "pandas", "Speed-up", "Floors", "Target"]
        return table(
            heading,
            (
                [
                    *(race, race.ours, race.floor, race.polars, race.pandas),
                    *(f"{race.speedup():.2f}", f"{race.over_floor:.2f}"),
                    "met" if race.on_target else "missed",
                ]
                for race in races
            ),
        )

    def csv(self) -> str:
        """CSV files"""
        races = [self.race(*file, "csv") for file in FILES]
        results = self.against_fastest("CSV", races)
        for race in races[: 2 * len(SHAPES)]:
            goal = 2.5 if (race.rows, race.candidates) == SHAPES[0] else 3
            speedup = race.speedup(race.pandas)
            self.target(
                f"CSV against pandas, {race}", f"{goal}x", f"{speedup:.1f}x", speedup >= goal
            )
        tall = [race for race in races if (race.rows, race.candidates) == SHAPES[1]]
        peak = max(race.ours.megabytes for race in tall)
        self.at_most("Peak memory, 1,000,000 x 100 CSV", 400, peak, " MB")
        return results

    def parquet(self) -> str:
        """Parquet files"""
        return self.against_fastest("Parquet", [self.race(*file, "parquet") for file in FILES])

    def growth(self) -> str:
        """Ten times the rows"""
        rows, candidates = SHAPES[1]
        small, large = self.sample("digits", rows, candidates), self.folder / "tenfold.csv"
        with small.open("rb") as source, large.open("wb") as copy:
            copy.write(header := source.readline())
            for _ in range(10):
                source.seek(len(header))
                shutil.copyfileobj(source, copy)
        before, after = side_by_side(*([*RISKPROOF, "certify", path] for path in (small, large)))
        large.unlink()
        bits = (after.megabytes - before.megabytes) * 2**23 / (9 * rows * candidates)
        self.at_most("Time for ten times the rows", 11, after.seconds / before.seconds, "x")
        self.at_most("Memory for each further cell", 1.25, bits, " bits")
        sizes = [f"{n * rows:,} x {candidates}, digits" for n in (1, 10)]
        return table(["CSV", "riskproof"], zip(sizes, (before, after), strict=True))

    def questions(self) -> str:
        """Comparing and ranking"""
        rows, certificate = [], self.folder / "answer.json"
        for verb, kind, *shape in QUESTIONS:
            path = self.sample(kind, *shape)
            options = ["--scores"] * (kind == "scores") + ["--baseline=model0"] * (verb != "rank")
            command = [*RISKPROOF, verb, path, *options]
            ours, peer = side_by_side(command, script("peers", verb, kind, path))
            once([*command, "--out", certificate])
            kernel = once([*RISKPROOF, "verify", certificate])
            work = f"`{verb}`, {shape[0]:,} x {shape[1]:,}, {kind}"
            rows.append([work, ours, peer, f"{peer.seconds / ours.seconds:.2f}", kernel])
        return table(["Work", "riskproof", "t-tests", "Speed-up", "`verify`"], rows)

    def arrays(self) -> str:
        """Arrays and frames in memory"""
        return once(script("in_memory", "arrays")).output

    def robust(self) -> str:
        """`certify_robust`"""
        return once(script("in_memory", "robust")).output

    def commands(self) -> str:
        """Quick commands"""
        usage, bound, peer = side_by_side(
            [*RISKPROOF, "--help"],
            [*RISKPROOF, "bound", "--examples=2000", "--errors=138"],
            [sys.executable, "-c", "import peers; print(peers.bonferroni([138], 2000))"],
            cwd=HERE,
        )
        self.at_most("`riskproof --help`", 0.15, usage.seconds)
        speedup = f"{peer.seconds / bound.seconds:.1f}"
        rows = [["`--help`", usage, "", ""], ["`bound`", bound, peer, speedup]]
        return table(["Command", "riskproof", "statsmodels", "Speed-up"], rows)

    def lean(self) -> str:
        """Lean"""
        lake = Path(once([*RISKPROOF, "setup"]).output.strip(), "lake")
        # A copy with no build, and an empty cache, are what a new user has.
        unbuilt = shutil.ignore_patterns(".*")
        project = shutil.copytree(HERE.parent, self.folder / "project", ignore=unbuilt)
        fresh = os.environ | {
            "PATH": os.pathsep.join([str(lake.parent), *os.get_exec_path()]),
            "PYTHONPATH": str(project / "python"),
            "RISKPROOF_CACHE": str(self.folder / "cache"),
        }
        first = once(
            [*RISKPROOF, "certify", project / "examples/digits.csv", "--verify"], env=fresh
        )
        rows = [("First `--verify`, with Lean installed", 60, first)]
        certificate = self.folder / "certificate.json"
        for work, goal, arguments in [
            ("1 candidate, 10⁹ examples", 5, ["bound", f"--examples={10**9}", f"--errors={10**8}"]),
            *(
                (
                    f"{candidates:,} candidates, {rows:,} {unit}",
                    goal,
                    ["certify", self.sample(kind, rows, candidates), *options],
                )
                for kind, rows, unit, options in [
                    ("digits", 50_000, "examples", []),
                    ("scores", 10_000, "continuous scores", ["--scores"]),
                ]
                for candidates, goal in [(100, 5), (1_500, 30)]
            ),
        ]:
            once([*RISKPROOF, *arguments, "--out", certificate])
            [cost] = side_by_side([*RISKPROOF, "verify", certificate], env=fresh)
            rows.append((f"`verify`, {work}", goal, cost))
        build = once([lake, "build", "--no-ansi"], cwd=project, env=fresh)
        rows.append(("Cold `lake build`", 120, build))
        for work, goal, cost in rows:
            self.at_most(work, goal, cost.seconds)
        built = re.findall(r"Built (\S+) \(([\d.]+)(m?)s\)", build.output)
        slowest, module = max((float(time) / (1000 if m else 1), name) for name, time, m in built)
        self.at_most(f"Its slowest file, `{module}`", 10, slowest)
        return table(["Work", "Seconds / MB"], [(work, cost) for work, _, cost in rows])

    def tightness(self) -> str:
        """Tightness"""
        return once(script("tightness")).output

    def racing(self) -> str:
        """Evaluations that certify a gap"""
        return once(script("racing")).output


SECTIONS = ["csv", "parquet", "growth", "questions", "arrays", "robust", "commands", "lean"]
SECTIONS += ["tightness", "racing"]


def machine() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text() if cpus.exists() else "")
    libraries = (f"{name} {version(name)}" for name in ("numpy", "pyarrow", "polars", "pandas"))
    return (
        f"Measured on {os.cpu_count()} cores ({model[1] if model else platform.machine()}) "
        f"with Python {platform.python_version()},\n{', '.join(libraries)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the data for other runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark, parts = Benchmark(Path(scratch), arguments.keep or Path(scratch)), []
        for name in arguments.sections or SECTIONS:
            print(f"Running {name}", file=sys.stderr)
            section = getattr(benchmark, name)
            parts += [f"### {section.__doc__}", section().rstrip()]
    if benchmark.targets:
        parts[:0] = ["### Targets", table(["Work", "Target", "Measured", ""], benchmark.targets)]
    print("## Results", machine(), *parts, sep="\n\n")


if __name__ == "__main__":
    main()
