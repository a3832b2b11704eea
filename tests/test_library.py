"""The Lean library builds, replays and passes its audit, and each of those checks can fail."""

import re
import shutil

import pytest

import riskproof
from riskproof.lean.toolchain import PROJECT
from statements.export import export
from statements.registry import unchecked


@pytest.fixture(scope="module", autouse=True)
def build(lake):
    return lake("build")


@pytest.fixture
def project_copy(tmp_path):
    for name in ("Formal", ".lake"):
        shutil.copytree(PROJECT / name, tmp_path / name)
    for name in ("Formal.lean", "lakefile.lean", "lake-manifest.json", "lean-toolchain"):
        shutil.copy(PROJECT / name, tmp_path)
    return tmp_path


def import_first(project, module):
    root = project / "Formal.lean"
    root.write_bytes(f"import {module}\n".encode() + root.read_bytes())


def test_the_library_builds_without_warnings_and_is_audited(build):
    assert build.returncode == 0, build.stdout
    assert "warning" not in build.stdout
    assert "audit passed" in build.stdout


def test_the_library_replays_in_leanchecker(lake):
    # Named one by one, since Lake leaves the compiled files of deleted modules in place.
    sources = (path.relative_to(PROJECT) for path in PROJECT.glob("Formal/**/*.lean"))
    replay = lake("env", "leanchecker", *(".".join(path.with_suffix("").parts) for path in sources))
    assert replay.returncode == 0, replay.stdout


def test_leanchecker_rejects_a_proof_that_skipped_the_kernel(lake, project_copy):
    (project_copy / "Formal/Forged.lean").write_text(
        "import Lean\n"
        "set_option debug.skipKernelTC true\n"
        "run_meta\n"
        "  let proof := .const ``trivial []\n"
        "  Lean.addDecl <| .thmDecl\n"
        "    { name := `forged, levelParams := [], type := .const ``False [], value := proof }\n"
    )
    assert lake("build", "+Formal.Forged", cwd=project_copy).returncode == 0
    replay = lake("env", "leanchecker", "Formal.Forged", cwd=project_copy)
    assert replay.returncode != 0
    assert "forged" in replay.stdout


def audit(lake, declarations):
    source = f"import Formal.Meta.Audit\n{declarations}\n#audit\n"
    return lake("env", "lean", "--stdin", input=source)


@pytest.mark.parametrize(
    ("declarations", "path"),
    [
        ("theorem bad : 1 = 2 := sorry", "bad → sorryAx"),
        ("axiom new : 1 = 2\ntheorem bad : 2 = 1 := new.symm", "new"),
        ("theorem bad : 2 + 2 = 4 := by native_decide", "native_decide"),
        (
            "noncomputable def bad (h : ∃ n : Nat, n > 0) := Classical.choose h",
            "bad → Classical.choose → Classical.indefiniteDescription → Classical.choice",
        ),
        ("private def bad := @Classical.axiomOfChoice.{1, 1}", "Classical.choice"),
    ],
    ids=["sorry", "axiom", "native_decide", "choose", "private"],
)
def test_the_audit_rejects(lake, declarations, path):
    result = audit(lake, declarations)
    assert result.returncode != 0
    assert any("forbidden axiom" in line and path in line for line in result.stdout.splitlines())


def test_the_audit_accepts_excluded_middle(lake):
    result = audit(lake, "theorem fine (p : Prop) : ¬¬p → p := Classical.byContradiction")
    assert result.returncode == 0, result.stdout


def test_lake_build_fails_on_a_new_file_that_uses_choice(lake, project_copy):
    (project_copy / "Formal/Extra.lean").write_text(
        "/-- Chosen. -/\nnoncomputable def extra : Nat := Classical.choice (Nonempty.intro 0)\n"
    )
    unimported = lake("build", cwd=project_copy)
    assert unimported.returncode != 0
    assert "Formal.Extra escapes the audit" in unimported.stdout
    assert "audit passed" not in unimported.stdout

    import_first(project_copy, "Formal.Extra")
    imported = lake("build", cwd=project_copy)
    assert imported.returncode != 0
    assert "extra → Classical.choice" in imported.stdout


def test_lake_build_fails_on_an_example_however_it_is_introduced(lake, project_copy):
    lines = [
        "/-! An example of /- a nested example -/ comment. -/",
        "set_option warn.sorry false -- for example",
        "/-- No example. -/ def example' := (\"example /-\", '\"')",
        "example : False := sorry",
        "/-- Documented. -/ example : False := sorry",
        "noncomputable example : Nat := Classical.choice ⟨0⟩",
        "open Nat in example : False := sorry",
        "set_option warn.sorry false in example : False := sorry",
    ]
    (project_copy / "Formal/Extra.lean").write_text("\n".join(lines), encoding="utf-8")
    import_first(project_copy, "Formal.Extra")
    result = lake("build", cwd=project_copy)
    assert result.returncode != 0
    assert re.findall(r"Extra.lean:(\d+): an example escapes", result.stdout) == list("45678")
    assert "audit passed" not in result.stdout


def test_a_saved_lean_file_checks_on_its_own(lake, tmp_path):
    riskproof.verify(riskproof.bound(examples=100, errors=3), lean=tmp_path / "saved.lean")
    result = lake("env", "lean", tmp_path / "saved.lean")
    assert result.returncode == 0, result.stdout
    assert "'guarantee' depends on axioms" in result.stdout


def test_lake_build_fails_without_a_docstring(lake, project_copy):
    (project_copy / "Formal/Extra.lean").write_text(
        "theorem bare : 1 = 1 := rfl\n"
        "instance bareInstance : Inhabited (Fin 1) := .mk 0\n"
        "private theorem hidden : 1 = 1 := rfl\n"
        "/-- Documented. -/\ntheorem fine : 1 = 1 := rfl\n"
    )
    import_first(project_copy, "Formal.Extra")
    result = lake("build", cwd=project_copy)
    assert result.returncode != 0
    reported = re.findall(r"(\S+) has no (?:module )?docstring", result.stdout)
    assert sorted(reported) == ["Formal.Extra", "bare", "bareInstance"]

    (project_copy / "Formal/Extra.lean").write_text("/-! A module. -/\ndef bare := 1\n")
    assert "missing doc string" in lake("build", cwd=project_copy).stdout


def test_the_export_follows_the_source_and_a_new_theorem_needs_a_check(toolchain, project_copy):
    with (project_copy / "Formal/Main.lean").open("a") as main:
        main.write(
            "/-- New. -/\ntheorem RiskProof.Main.new (n : Nat) : n < 2 * n + 1 := by omega\n"
        )
    (project_copy / "Formal/Main/Added.lean").write_text(
        "/-! # Added -/\n"
        "/-- Added. -/\ntheorem RiskProof.Main.added (n : Nat) : n < n + 1 := by omega\n"
    )
    import_first(project_copy, "Formal.Main.Added")
    assert unchecked(export(toolchain, project_copy)) == ["new", "added"]
