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

from .pages import MANUAL, PAGES, blocks, broken_links, code, read

WALKTHROUGH = "docs/how-to/gate-a-release.md"
ROBUSTNESS = "docs/how-to/certify-robustness.md"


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


def test_the_index_lists_every_page():
    listed = re.findall(r"\]\((.*?)\)", read("docs/README.md"))
    assert sorted(f"docs/{page}" for page in ["README.md", *listed]) == MANUAL


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(str(PROJECT / "docs/generate.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `python docs/generate.py`"


def test_the_readme_shows_the_real_output(capsys):
    assert run(code("README.md", "sh")[0].rpartition(" && ")[2]) == 0
    assert [capsys.readouterr().out] == code("README.md", "text")


def test_the_commands_for_the_readmes_questions_run():
    digits = Path("examples/digits.csv").read_text()
    Path("results.csv").write_text(digits.replace("tree_depth3", "old"))
    Path("costs.csv").write_text("id,correct,cost\n" + "".join(f"{n},1,2\n" for n in range(100)))
    Path("scores.csv").write_text("label,score\n" + "1,0.9\n0,0.1\n" * 100)
    riskproof.certify("results.csv").save("cert.json")
    commands = re.findall(r"\| `(riskproof \w+ [^`]*)`", read("README.md"))
    assert {command.split()[1] for command in commands} >= {"certify", "gate", "choose", "verify"}
    assert {run(command) for command in commands} == {0}


def test_ci_runs_the_readmes_test_command():
    assert code("README.md", "sh")[1].replace(" && ", "\n") in read(".ci/run")


def test_the_readme_quotes_the_theorem():
    [theorem] = code("README.md", "lean")
    assert f"{theorem.rstrip()} :=" in read("Formal/Main.lean")


def shows(shown, printed):
    """Whether a page shows what was printed. A line "..." stands for one line or more."""
    return re.fullmatch(r"(?:.*\n)+".join(map(re.escape, shown.split("...\n"))), printed)


def is_followed(page):
    """Whether a page has something to run, and no test of its own that runs it."""
    has_own_test = page in (WALKTHROUGH, ROBUSTNESS)
    return bool(code(page, "sh", "python", "console")) and not has_own_test


@pytest.mark.parametrize("page", [page for page in MANUAL if is_followed(page)])
def test_a_reader_can_follow_a_page(page, capsys):
    """Save its files and run its commands and programs, in order, and see the output it shows."""
    names = {}
    for block in blocks(page):
        printed = capsys.readouterr().out
        if block.file:
            Path(block.file).parent.mkdir(exist_ok=True)
            Path(block.file).write_text(block.text)
        elif block.language == "python":
            exec(block.text, names)
        elif block.language == "sh":
            assert {run(command) for command in block.text.splitlines()} == {0}
        elif block.language == "console":
            command, _, refusal = block.text.removeprefix("$ ").partition("\n")
            assert (run(command), capsys.readouterr().err) == (2, refusal)
        else:
            assert shows(block.text, printed), printed


def test_the_walkthrough_gives_the_output_that_it_shows():
    logs = "python/tests/data/logs"
    shutil.copytree(PROJECT / logs, logs)
    steps = [shell(script) for script in code(WALKTHROUGH, "sh")]
    assert [step.returncode for step in steps] == [4, 5, 0, 0, 0]
    for step, shown in zip(steps, code(WALKTHROUGH, "text"), strict=True):
        assert shows(shown, step.stdout), step.stdout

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
    [program] = code(ROBUSTNESS, "python")
    exec(program, {})
    capsys.readouterr()
    assert run("riskproof verify robust.json") == 0
    assert "The losses are exact." in " ".join(capsys.readouterr().out.split())


def test_the_example_on_robustness_draws_and_gives_the_quoted_figures(monkeypatch, capsys):
    example, _ = code(ROBUSTNESS, "sh")
    _, script, picture = shlex.split(example)
    Path(picture).parent.mkdir(parents=True)
    monkeypatch.setattr("sys.argv", [script, picture])
    runpy.run_path(script, run_name="__main__")
    assert imread(picture).shape == imread(PROJECT / picture).shape
    observed = re.findall(r"radius 0.100: observed ([\d.]+)", capsys.readouterr().out)
    prose = " ".join(read(ROBUSTNESS).split())
    [quoted] = re.findall(r"(\d+)% of those are robustly right with T, and (\d+)%", prose)
    assert [100 * float(x) for x in observed] == pytest.approx([*map(int, quoted)], abs=1)


def test_the_bernoulli_report_is_the_real_one(capsys):
    (_, command), [shown] = code(ROBUSTNESS, "sh"), code(ROBUSTNESS, "text")
    assert run(command) == 0
    assert shows(shown, capsys.readouterr().out)
