"""Time riskproof beside the scripts that it replaces: `python benchmarks/run.py [SECTION ...]`.

Needs the `bench` extra and 6 GB of temporary space. Prints the tables of README.md beside it, and
with `--write` puts them there.
"""

import argparse
import compileall
import os
import platform
import re
import shutil
import sys
import tempfile
from importlib.metadata import version
from itertools import product
from pathlib import Path

from measure import (
    HERE,
    QUESTIONS,
    RISKPROOF,
    SHAPES,
    fastest,
    once,
    ratio,
    sample,
    script,
    side_by_side,
    table,
)

FILES = [(kind, *shape) for kind in ("digits", "words") for shape in SHAPES]
FILES += [("phrases", 200_000, 50), ("scores", 200_000, 50), ("long", 50_000, 40)]
FORMS = ("csv", "parquet")
SAMPLINGS = ["certify", "certify --by label", "certify --cluster document", "certify --anytime"]
SAMPLINGS += ["compare --baseline model0", "rank"]


class Benchmark:
    """Each section returns its results in Markdown."""

    def __init__(self, folder: Path, samples: Path) -> None:
        self.folder, self.samples = folder, samples
        samples.mkdir(parents=True, exist_ok=True)

    def read(self, kind: str, rows: int, candidates: int, suffix: str) -> list[object]:
        path = sample(self.samples, kind, rows, candidates, suffix)
        print(path.name, file=sys.stderr)
        ours, floor, *peers = side_by_side(
            [*RISKPROOF, "certify", path, *["--scores"] * (kind == "scores")],
            script("floor", path),
            script("peers", "polars", kind, path),
            script("peers", "pandas", kind, path),
        )
        peer = fastest(peers, ours, path)
        return [ours, peer, ratio(peer, ours), ratio(ours, floor)]

    def csv(self) -> str:
        """CSV files, and the same data as Parquet"""
        shared = ["Script", "Speed-up", "Floors"]
        rows = (
            [f"{rows:,} x {candidates:,}, {kind}"]
            + [cell for form in FORMS for cell in self.read(kind, rows, candidates, form)]
            for kind, rows, candidates in FILES
        )
        found = table(["Data", "CSV", *shared, "Parquet", *shared], rows)
        return f"{found}\n\n{self.tenfold()}"

    def tenfold(self) -> str:
        rows, candidates = SHAPES[1]
        small, large = sample(self.samples, "digits", rows, candidates), self.folder / "tenfold.csv"
        with small.open("rb") as source, large.open("wb") as copy:
            copy.write(header := source.readline())
            for _ in range(10):
                source.seek(len(header))
                shutil.copyfileobj(source, copy)
        before, after = side_by_side(*([*RISKPROOF, "certify", path] for path in (small, large)))
        large.unlink()
        return (
            f"A CSV file of {10 * rows:,} x {candidates} digits takes {after}, which is "
            f"{ratio(after, before)} times as long as a tenth of it."
        )

    def logs(self) -> str:
        """Evaluation logs"""
        return once(script("logs", self.samples)).output

    def questions(self) -> str:
        """Comparing and ranking"""
        rows, certificate = [], self.folder / "answer.json"
        for (verb, *shape), kind in product(QUESTIONS, ("digits", "scores")):
            path = sample(self.samples, kind, *shape)
            options = ["--scores"] * (kind == "scores") + ["--baseline=model0"] * (verb != "rank")
            command = [*RISKPROOF, verb, path, *options]
            ours, peer = side_by_side(command, script("peers", verb, kind, path))
            once([*command, "--out", certificate])
            kernel = once([*RISKPROOF, "verify", certificate])
            work = f"`{verb}`, {shape[0]:,} x {shape[1]:,}, {kind}"
            rows.append([work, ours, peer, ratio(peer, ours), kernel])
        return table(["Work", "riskproof", "t-tests", "Speed-up", "`verify`"], rows)

    def samplings(self) -> str:
        """Groups, clusters, looking again, and ten times the rows"""
        rows, certificate, sizes = [], self.folder / "answer.json", (50_000, 500_000)
        paths = [sample(self.samples, "documents", size, 20) for size in sizes]
        for work in SAMPLINGS:
            unrelated = ["--ignore=document"] * ("--cluster" not in work)
            command = [*RISKPROOF, *work.split(), *unrelated, "--out", certificate]
            costs = side_by_side(*([*command, path] for path in paths))
            rows.append([f"`{work}`", *costs, once([*RISKPROOF, "verify", certificate])])
        return table(["Work", *(f"{size:,} x 20" for size in sizes), "`verify`"], rows)

    def memory(self) -> str:
        """Data in memory"""
        return once(script("in_memory")).output

    def commands(self) -> str:
        """Quick commands"""
        usage, bound, peer = side_by_side(
            [*RISKPROOF, "--help"],
            [*RISKPROOF, "bound", "--examples=2000", "--errors=138"],
            [sys.executable, "-c", "import peers; print(peers.bonferroni([138], 2000))"],
            cwd=HERE,
        )
        rows = [["`--help`", usage, "", ""], ["`bound`", bound, peer, ratio(peer, bound)]]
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
        rows: list[tuple[str, object]] = [("First `--verify`, with Lean installed", first)]
        certificate = self.folder / "certificate.json"
        for work, arguments in [
            ("1 candidate, 10⁹ examples", ["bound", f"--examples={10**9}", f"--errors={10**8}"]),
            *(
                (
                    f"{candidates:,} candidates, {rows:,} {unit}",
                    ["certify", sample(self.samples, kind, rows, candidates), *options],
                )
                for kind, rows, unit, options in [
                    ("digits", 50_000, "examples", []),
                    ("scores", 10_000, "continuous scores", ["--scores"]),
                ]
                for candidates in (100, 1_500)
            ),
        ]:
            once([*RISKPROOF, *arguments, "--out", certificate])
            [cost] = side_by_side([*RISKPROOF, "verify", certificate], env=fresh)
            rows.append((f"`verify`, {work}", cost))
        build = once([lake, "build", "--no-ansi"], cwd=project, env=fresh)
        built = re.findall(r"Built (\S+) \(([\d.]+)(m?)s\)", build.output)
        slowest, module = max((float(time) / (1000 if m else 1), name) for name, time, m in built)
        rows += [("Cold `lake build`", build), (f"Its slowest file, `{module}`", slowest)]
        return table(["Work", "Seconds / MB"], rows)

    def gate(self) -> str:
        """Gates"""
        return once(script("gates", "speed")).output

    def choose(self) -> str:
        """Thresholds"""
        return once(script("thresholds", "speed")).output

    def ratios(self) -> str:
        """Precision, recall and F1"""
        return once(script("ratios", "speed", "kernel")).output

    def means(self) -> str:
        """The Brier score and pass@K"""
        return once(script("mean_metrics")).output

    def blocks(self) -> str:
        """AUC, judges and groups"""
        return once(script("blocks", "speed")).output

    def races(self) -> str:
        """Races"""
        return once(script("race_time")).output

    def growth(self) -> str:
        """Ten times the rows, under caps"""
        return once(script("growth", self.samples)).output


SECTIONS = ["csv", "logs", "questions", "samplings", "commands", "memory", "gate", "choose"]
SECTIONS += ["ratios", "means", "blocks", "growth", "races", "lean"]


def write(name: str, results: str) -> None:
    """Replace what stands between a section's marks in README.md."""
    page = HERE / "README.md"
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    before, rest = page.read_text("utf-8").split(start)
    _, after = rest.split(end)
    page.write_text(f"{before}{start}\n\n{results}\n\n{end}{after}", "utf-8")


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
    parser.add_argument("--write", action="store_true", help="put the results in README.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    # An install compiles the package, as it did the peers' libraries. A checkout may not have.
    compileall.compile_dir(HERE.parent / "python/riskproof", quiet=1)
    print(machine())
    if arguments.write:
        write("machine", machine())
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch), arguments.keep or Path(scratch))
        for name in arguments.sections or SECTIONS:
            section = getattr(benchmark, name)
            print(f"\n## {section.__doc__}\n", flush=True)
            results = section().rstrip()
            print(results, flush=True)
            if arguments.write:
                write(name, results)


if __name__ == "__main__":
    main()
