"""What the README and docs show is what riskproof does."""

import re
import shlex
import shutil

import pytest

import riskproof
from riskproof.cli import main
from riskproof.lean.toolchain import PROJECT

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (PROJECT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_readme_shows_the_real_output(capsys):
    arguments = blocks("README.md", "sh")[0].rpartition("/riskproof ")[2]
    assert main(shlex.split(arguments)) == 0
    assert [capsys.readouterr().out] == blocks("README.md", "text")


def test_ci_runs_the_readmes_test_command():
    steps = blocks("README.md", "sh")[1].replace(" && ", "\n")
    assert steps in (PROJECT / ".ci/run").read_text()


def test_the_readme_quotes_the_theorem():
    [theorem] = blocks("README.md", "lean")
    assert f"{theorem.rstrip()} :=" in (PROJECT / "Formal/Main.lean").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["docs/usage.md", "docs/methods.md"])
def test_the_manuals_commands_run(page):
    commands = "".join(blocks(page, "sh")).splitlines()
    assert {main(shlex.split(command)[1:]) for command in commands} == {0}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor and target.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_manuals_program_runs(capsys):
    [program] = blocks("docs/usage.md", "python")
    exec(program, {})
    assert "20 errors in 1,200 examples" in " ".join(capsys.readouterr().out.split())


def test_the_documented_certificate_verifies(tmp_path):
    [certificate] = blocks("docs/certificate.md", "json")
    (tmp_path / "cert.json").write_text(certificate)
    assert riskproof.verify("cert.json").verified
