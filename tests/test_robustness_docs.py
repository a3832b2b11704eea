"""What the page on robustness shows is what riskproof does."""

import re
import runpy
import shlex

import pytest
from matplotlib.image import imread

from riskproof.cli import main
from riskproof.lean.toolchain import PROJECT

PAGE = (PROJECT / "docs/robustness.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


VERIFY, PLOT, BERNOULLI = (shlex.split(command)[1:] for command in blocks("sh"))


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_program_saves_a_certificate_that_verifies(capsys):
    [program] = blocks("python")
    exec(program, {})
    capsys.readouterr()
    assert main(VERIFY) == 0
    assert "The losses are exact." in " ".join(capsys.readouterr().out.split())


def test_the_example_draws_its_picture_and_gives_the_quoted_figures(tmp_path, monkeypatch, capsys):
    script, picture = PLOT
    (tmp_path / "docs").mkdir()
    monkeypatch.setattr("sys.argv", PLOT)
    runpy.run_path(str(PROJECT / script), run_name="__main__")
    assert imread(picture).shape == imread(PROJECT / picture).shape
    observed = re.findall(r"radius 0.100: observed ([\d.]+)", capsys.readouterr().out)
    [quoted] = re.findall(r"(\d+)% of those are robustly right with T, and (\d+)%", PAGE)
    assert [100 * float(x) for x in observed] == pytest.approx([*map(int, quoted)], abs=1)


def test_the_bernoulli_report_is_the_real_one(capsys):
    assert main(BERNOULLI) == 0
    assert [capsys.readouterr().out] == blocks("text")
