"""Imports go one way. Those inside functions, and those only for types, count too."""

import ast
import re
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import riskproof
from riskproof.samplings import SAMPLINGS

ROOT = Path(riskproof.__file__).parent
PLUMBING = ("common", "errors", "messages", "requirements")
MAY_IMPORT = {
    **dict.fromkeys(PLUMBING, ()),
    "requirements": ("inputs.schema",),
    "losses": (),
    "bounds": ("losses.unknown",),
    "lean": ("bounds",),
    "inputs": ("losses",),
    "robust": ("inputs.formats", "losses"),
    "samplings": ("bounds", "inputs.ratios", "inputs.reading", "lean.rates", "lean.source"),
    "results": ("inputs.names", "inputs.reading", "inputs.schema", "robust.record", "samplings"),
    "metrics": (
        *("inputs.names", "inputs.ratios", "inputs.reading", "inputs.repeats", "inputs.schema"),
        *("results.reports", "robust.record", "samplings"),
    ),
    "kinds": (
        *("bounds", "inputs.ratios", "inputs.reading", "inputs.schema", "lean.source", "losses"),
        *("metrics", "results", "robust.record", "samplings"),
    ),
    "racing": ("bounds", "inputs", "kinds", "losses", "results.outcome", "samplings.testing"),
    "api": (
        *("inputs", "kinds", "lean.kernel", "losses", "racing", "results", "robust"),
        "samplings",
    ),
    "cli": (
        *("api", "inputs.reading", "inputs.refusal", "inputs.schema", "kinds.__init__"),
        *("lean.toolchain", "results.outcome", "results.reports", "robust.bernoulli"),
    ),
    "__init__": ("api", "kinds", "racing.batches", "results", "robust"),
    "__main__": ("cli",),
}
"""What each file or folder may import, besides itself and the plumbing."""


def imports(root):
    """Each pair of an importer and what it imports, as paths such as ("cli", "__init__")."""
    files = {path.relative_to(root).with_suffix("").parts: path for path in root.rglob("*.py")}
    for importer, path in files.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            origin = []
            if isinstance(node, ast.ImportFrom):
                origin = ["riskproof", *importer][: -node.level] if node.level else []
                origin += node.module.split(".") if node.module else []
            for alias in node.names:
                package, *name = *origin, *alias.name.split(".")
                meanings = [name, [*name, "__init__"], name[:-1], [*name[:-1], "__init__"]]
                if package == "riskproof":
                    yield importer, next(m for m in map(tuple, meanings) if m in files)


def cycle(root):
    """An import counts between the two files or folders at which the paths part."""
    graph = TopologicalSorter()
    for importer, imported in imports(root):
        depth = next(n for n in range(1, len(importer) + 1) if importer[:n] != imported[:n])
        graph.add(".".join(importer[:depth]), ".".join(imported[:depth]))
    try:
        graph.prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def breaches(root):
    return {
        (".".join(importer), ".".join(imported))
        for importer, imported in imports(root)
        if not {imported[0], ".".join(imported[:2])}
        & {importer[0], *PLUMBING, *MAY_IMPORT[importer[0]]}
    }


def test_no_loose_module_stands_beside_the_packages():
    assert {path.stem for path in ROOT.glob("*.py")} == {"__init__", "__main__", "errors"}


def test_no_files_or_folders_import_each_other():
    assert cycle(ROOT) == set()


def test_a_layer_imports_only_those_below_it():
    assert breaches(ROOT) == set()


def switches(root):
    """Each place outside `samplings` that tells the samplings apart by name or by class."""
    classes = {sampling.__name__ for sampling in SAMPLINGS.values()}
    for path in root.rglob("*.py"):
        if path.parent.name == "samplings":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_test = isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
            if isinstance(node, ast.Compare) or is_test:
                parts = list(ast.walk(node))
            elif isinstance(node, ast.Match):
                parts = [node.subject, *(n for c in node.cases for n in ast.walk(c.pattern))]
            else:
                continue
            texts = {part.value for part in parts if isinstance(part, ast.Constant)}
            names = {getattr(part, "id", None) or getattr(part, "attr", None) for part in parts}
            if names & classes or ("sampling" in names and texts & set(SAMPLINGS)):
                yield f"{path.relative_to(root)}:{node.lineno}"


def test_only_the_samplings_know_their_cases():
    assert list(switches(ROOT)) == []


@pytest.mark.parametrize(
    "switch",
    [
        'c.sampling == "groups"',
        'c.sampling in (None, "independent")',
        "isinstance(sampling, AnyTime)",
        'match c.sampling:\n case "clusters": pass',
    ],
)
def test_a_switch_on_the_sampling_is_found(tmp_path, switch):
    assert list(switches(written(tmp_path, {"kinds/a.py": switch}))) == ["kinds/a.py:1"]


def test_only_one_module_knows_the_older_formats():
    numbered = re.compile(r"\bformat (==|!=|<=?|>=?|in) [\d(]")
    assert [path for path in ROOT.rglob("*.py") if numbered.search(path.read_text("utf-8"))] == []


def written(root, sources):
    for name, source in sources.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(source)
    return root


@pytest.mark.parametrize(
    "back",
    [
        "import riskproof.lean.a",
        "from . import a",
        "def f():\n from riskproof.lean import a",
        "if TYPE_CHECKING:\n from riskproof.lean.a import A",
    ],
)
def test_a_cycle_of_files_is_found_however_it_is_written(tmp_path, back):
    root = written(tmp_path, {"lean/a.py": "from riskproof.lean.b import B", "lean/b.py": back})
    assert cycle(root) == {"lean.a", "lean.b"}


def test_a_cycle_of_folders_and_a_way_round_the_verbs_are_found(tmp_path):
    sources = {
        "cli/a.py": "from riskproof.lean import kernel",
        "cli/__init__.py": "",
        "lean/kernel.py": "",
        "lean/b.py": "from riskproof.cli import main",
    }
    assert cycle(written(tmp_path, sources)) == {"cli", "lean"}
    assert breaches(tmp_path) == {("cli.a", "lean.kernel"), ("lean.b", "cli.__init__")}


def test_help_does_not_wait_for_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "riskproof", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "riskproof.kinds" in imported
    assert "numpy" not in imported
