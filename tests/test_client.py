"""A Lean project that requires the library from git finds its notation, lemmas and tactics."""

import re
import shutil
import subprocess

import pytest

from riskproof.lean.toolchain import PROJECT

from .pages import code

HEADER = "import Formal\nopen RiskProof\nvariable {ℝ : Type} [RealField ℝ] (x y : ℝ)\n"

PROVED = [
    ("radius 10000 100 (0.05 : ℝ) ≤ 0.0204", "numeric"),
    ("vcRadius 10000 1 (0.05 : ℝ) ≤ 0.06", "numeric"),
    ("kl (0.1 : ℝ) 0.2 > 0.0366", "numeric"),
    ("2.718281 < exp (1 : ℝ) ∧ exp (1 : ℝ) < 2.718283", "constructor <;> numeric"),
    ("exp (-200 : ℝ) < 1e-86", "numeric"),
    ("log (0.5 : ℝ) < -0.693147", "numeric"),
    ("|(-3 : ℝ) ^ 3| / -2 ≤ min (-13.5) (max 1 ((-2 : Int) : ℝ))", "numeric"),
    ("(0.99 : ℝ) ^ 1000 < 2⁻¹ ^ 14", "numeric"),
    ("sqrt (choose 5 2 : ℝ) ≥ 3.1622", "numeric"),
    ("0.05 * x = x / 20", "algebra"),
    ("(x + 0) * exp 0 - log 1 = x / sqrt 1", "simp"),
    ("x ≤ max x y", "simp"),
    ("∑ _ : Fin 3, x = 3 * x", "simp; algebra"),
    ("∑ a ∈ [x, y], 2 * a = 2 * x + 2 * y", "simp"),
]

FALSE, OPEN = "the inequality is false", "expected `≤` or `<`"
REFUSED = [
    ("radius 10000 100 (0.05 : ℝ) ≤ 0.0203", FALSE),
    ("exp (1 : ℝ) ≤ 2.718281", FALSE),
    ("(0.5 : ℝ) < 1 / 2", FALSE),
    ("(1 / 0 : ℝ) ≤ 1", FALSE),
    ("log (-1 : ℝ) ≤ 100", FALSE),
    ("x ≤ 1", OPEN),
    ("(1 : ℝ) = 2", OPEN),
]


@pytest.fixture(scope="module", autouse=True)
def build(lake):
    result = lake("build", "Formal")
    assert result.returncode == 0, result.stdout


def commit_library(repository):
    """Commit the library as it stands in the checkout to a new repository."""
    shutil.copytree(PROJECT / "Formal", repository / "Formal")
    for name in ("Formal.lean", "lakefile.lean", "lake-manifest.json", "lean-toolchain"):
        shutil.copy(PROJECT / name, repository)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in ("init -b master", "add .", "commit --no-gpg-sign -m Library"):
        subprocess.run([*git, *command.split()], cwd=repository, check=True, capture_output=True)


def test_the_client_in_the_guide_builds_from_a_git_url(lake, tmp_path):
    [lakefile, source] = code("docs/contributing/extending.md", "toml", "lean")
    repository, client = tmp_path / "riskproof", tmp_path / "client"
    commit_library(repository)
    client.mkdir()
    shutil.copy(PROJECT / "lean-toolchain", client)
    (client / "lakefile.toml").write_text(
        lakefile.replace("file:///path/to/riskproof", repository.as_uri())
    )
    (client / "Client.lean").write_text(source, encoding="utf-8")

    clone = lake("update", cwd=client)
    assert clone.returncode == 0, clone.stdout
    shutil.copytree(PROJECT / ".lake/build", client / ".lake/packages/riskproof/.lake/build")
    result = lake("build", cwd=client)
    assert result.returncode == 0, result.stdout
    assert "Built Client" in result.stdout
    assert "warning" not in result.stdout


def prove(lake, claims):
    lines = (f"example : {claim} := by {tactic}\n" for claim, tactic in claims)
    return lake("env", "lean", "--stdin", input=HEADER + "".join(lines))


def test_everyday_claims_take_one_line(lake):
    result = prove(lake, PROVED)
    assert (result.returncode, result.stdout) == (0, "")


def test_numeric_says_why_it_fails(lake):
    result = prove(lake, [(claim, "numeric") for claim, _ in REFUSED])
    reasons = re.findall(f"error: numeric: ({FALSE}|{OPEN})", result.stdout)
    assert reasons == [reason for _, reason in REFUSED], result.stdout
