"""What the README and docs show is what riskproof does."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from matplotlib.image import imread

import riskproof
from riskproof.cli import main
from riskproof.lean.toolchain import PROJECT

from .pages import PAGES, blocks, broken_links, code, read

WALKTHROUGH = "docs/how-to/gate-a-release.md"


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def run(command):
    return main(shlex.split(command)[1:])


def shell(script):
    """Run a script as CI does: in bash, stopping at the first failure."""
    command = f'riskproof() {{ {shlex.quote(sys.executable)} -m riskproof "$@"; }}'
    return subprocess.run(
        ["bash", "-ec", f"{command}\n{script}"],
        env=os.environ | {"PYTHONPATH": str(PROJECT / "python"), "GITHUB_STEP_SUMMARY": "summary"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_link_to_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`\n[1](#a-b) [2](page.md#c) [3](gone.md)\n```sh\n# c\n```\n")
    assert broken_links(page) == ["page.md#c", "gone.md"]


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", read("README.md"), re.MULTILINE)
    assert {"README.md", *listed} == set(PAGES)


def test_the_readme_shows_the_real_output(capsys):
    assert run(code("README.md", "sh")[0].rpartition(" && ")[2]) == 0
    assert [capsys.readouterr().out] == code("README.md", "text")


def test_ci_runs_the_readmes_test_command():
    assert code("README.md", "sh")[1].replace(" && ", "\n") in read(".ci/run")


def test_the_readme_quotes_the_theorem():
    [theorem] = code("README.md", "lean")
    assert f"{theorem.rstrip()} :=" in read("Formal/Main.lean")


@pytest.mark.parametrize(
    "page",
    [
        "docs/reference/reports.md",
        "docs/reference/inputs.md",
        "docs/explanation/methods.md",
        "docs/reference/requirements.md",
        "docs/how-to/plan-a-sample.md",
        "docs/how-to/race-prompts.md",
    ],
)
def test_a_pages_commands_run_on_its_files(page):
    for block in blocks(page):
        if block.file:
            Path(block.file).parent.mkdir(exist_ok=True)
            Path(block.file).write_text(block.text)
    assert {run(command) for command in "".join(code(page, "sh")).splitlines()} == {0}


def test_the_page_of_rules_shows_a_real_refusal(capsys):
    [table] = [block for block in blocks("docs/reference/checks.md") if block.file]
    Path(table.file).write_text(table.text)
    command, _, shown = (
        code("docs/reference/checks.md", "text")[0].removeprefix("$ ").partition("\n")
    )
    assert (run(command), capsys.readouterr().err) == (2, shown)


def test_the_walkthrough_gives_the_output_that_it_shows():
    logs = "python/tests/data/logs"
    shutil.copytree(PROJECT / logs, logs)
    steps = [shell(script) for script in code(WALKTHROUGH, "sh")]
    assert [step.returncode for step in steps] == [4, 5, 0, 0, 0]
    for step, shown in zip(steps, code(WALKTHROUGH, "text"), strict=True):
        pattern = r"(?:.*\n)+".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, step.stdout), step.stdout

    [workflow] = code(WALKTHROUGH, "yaml")
    script = workflow.partition("run: |\n")[2].partition("- uses:")[0]
    assert shell(textwrap.dedent(script)).returncode == 5
    assert "**Verdict:** UNDECIDED" in Path("summary").read_text(encoding="utf-8")
    assert riskproof.verify("cert.json", data="logs").verified


def test_the_walkthroughs_numbers_of_questions_are_just_enough():
    def passes(questions, percent, limit):
        wrong = questions * percent // 200
        old = [0] * wrong + [1] * (questions - wrong)
        table = {"old": old, "new": old[::-1]}
        require = f"score >= baseline - {limit}"
        return riskproof.gate(table, require=require, baseline="old").verdict == "passed"

    rows = re.findall(r"(\d+)% of the questions \| (\S+) \| (\S+) ", read(WALKTHROUGH))
    assert len(rows) == 2
    for percent, *sizes in rows:
        for limit, size in zip(("0.02", "0.01"), sizes, strict=True):
            questions = int(size.replace(",", ""))
            assert passes(questions, int(percent), limit)
            assert not passes(questions * 9 // 10, int(percent), limit)


def test_the_programs_on_results_and_data_run(capsys):
    results, data, searches = code("docs/how-to/pick-a-model.md", "python")
    exec(results, {})
    assert "20 errors in 1,200 examples" in " ".join(capsys.readouterr().out.split())
    exec(data, {})
    exec(searches, {})


def test_the_page_on_judges_shows_the_real_output(capsys):
    [program], (certify, gate) = (
        code("docs/how-to/correct-a-judge.md", "python"),
        code("docs/how-to/correct-a-judge.md", "sh"),
    )
    exec(program, {})
    assert (run(certify), [capsys.readouterr().out]) == (
        0,
        code("docs/how-to/correct-a-judge.md", "text"),
    )
    assert run(gate) == 0


def test_the_page_on_choosing_shows_the_real_output(capsys):
    tables, estimator = code("docs/how-to/choose-a-threshold.md", "python")
    exec(tables, {})
    for command, shown in zip(
        *(code("docs/how-to/choose-a-threshold.md", k) for k in ("sh", "text")), strict=True
    ):
        assert run(command) == 0
        pattern = r"(?:.*\n)+".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, capsys.readouterr().out)
    exec(estimator, {})


def test_the_program_on_gates_runs():
    [program] = code("docs/reference/requirements.md", "python")
    exec(program, {})


def test_the_programs_on_races_run():
    exec("".join(code("docs/how-to/race-prompts.md", "python")), names := {})
    assert names["race"].result().excess_risk <= 0.01


def test_the_example_races_and_draws(monkeypatch):
    monkeypatch.setattr("sys.argv", ["race_models.py", "race.png"])
    result = runpy.run_path("examples/race_models.py")["result"]
    assert result.excess_risk <= 0.01
    assert result.evaluations < 36_000 / 4
    assert Path("race.png").exists()


def test_the_documented_certificate_verifies():
    [certificate] = code("docs/reference/certificate.md", "json")
    Path("cert.json").write_text(certificate)
    assert riskproof.verify("cert.json").verified


def test_the_program_on_robustness_saves_a_certificate_that_verifies(capsys):
    [program] = code("docs/how-to/certify-robustness.md", "python")
    exec(program, {})
    capsys.readouterr()
    assert run(code("docs/how-to/certify-robustness.md", "sh")[0]) == 0
    assert "The losses are exact." in " ".join(capsys.readouterr().out.split())


def test_the_example_on_robustness_draws_and_gives_the_quoted_figures(monkeypatch, capsys):
    page = "docs/how-to/certify-robustness.md"
    _, script, picture = shlex.split(code(page, "sh")[1])
    Path(picture).parent.mkdir(parents=True)
    monkeypatch.setattr("sys.argv", [script, picture])
    runpy.run_path(script, run_name="__main__")
    assert imread(picture).shape == imread(PROJECT / picture).shape
    observed = re.findall(r"radius 0.100: observed ([\d.]+)", capsys.readouterr().out)
    prose = " ".join(read(page).split())
    [quoted] = re.findall(r"(\d+)% of those are robustly right with T, and (\d+)%", prose)
    assert [100 * float(x) for x in observed] == pytest.approx([*map(int, quoted)], abs=1)


def test_the_bernoulli_report_is_the_real_one(capsys):
    [command] = code("docs/reference/bernoulli.md", "sh")
    assert run(command) == 0
    assert [capsys.readouterr().out] == code("docs/reference/bernoulli.md", "text")
