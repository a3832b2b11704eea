"""The commands: their output, exit status and files."""

import json
import os
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path

import pytest

from riskproof.cli import main
from riskproof.lean.toolchain import PROJECT

DIGITS = str(PROJECT / "examples/digits.csv")
REGRESSED = (str(Path(__file__).parents[1] / "data/cases/regressed.csv"), "--scores")
BOUND = ("bound", "--examples", "2000", "--errors", "138", "--method", "hoeffding")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(arguments), *capsys.readouterr())


@pytest.fixture
def without_lean(monkeypatch, tmp_path):
    """No lake on PATH, an empty cache and a channel with no packages."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("RISKPROOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("RISKPROOF_CONDA_CHANNEL", tmp_path.as_uri())


def test_certify_then_verify(run):
    status, report, _ = run("certify", DIGITS, "--verify", "--out", "c.json")
    assert status == 0
    assert "Proof        checked" in report
    assert len(report.splitlines()) <= 28
    assert max(map(len, report.splitlines())) <= 80

    status, report, _ = run("verify", "c.json", "--data", DIGITS, "--lean", "c.lean")
    assert status == 0
    assert "Proof        checked" in report
    assert "the counts match the data" in report
    assert "theorem guarantee" in Path("c.lean").read_text(encoding="utf-8")


def test_a_regression_fails_compare_and_max_risk_says_whom_it_tested(run):
    status, report, _ = run("certify", *REGRESSED, "--max-risk", "0.1")
    assert status == 0
    assert "passed: for the selected candidate, 'prod'" in report
    assert "'prod'" in run("certify", *REGRESSED, "--max-risk", "0.1", "--json")[2]

    gated = ("compare", *REGRESSED, "--baseline", "prod", "--max-regression")
    status, report, message = run(*gated, "0.01", "--out", "c.json", "--report", "r.html")
    assert (status, "FAILED: 'new'" in report, "the gate allows" in message) == (4, True, True)
    page = Path("r.html").read_text(encoding="utf-8")
    assert '<p class="gate"><strong>Gate</strong> FAILED' in page
    assert REGRESSED[0] in page
    [new] = json.loads(Path("c.json").read_text())["candidates"]
    exactly = -Decimal(new["gain_lower"])
    assert run(*gated, str(exactly))[0] == 0
    assert run(*gated, str(exactly - Decimal("1e-9")))[0] == 4
    assert run(*gated, "5")[0] == 2


@pytest.mark.parametrize(
    ("command", "own", "status", "remedy"),
    [
        (["certify"], "--max-risk", 4, "whose gate is --max-risk"),
        (["compare", "--baseline", "prod"], "--max-regression", 4, "gate is --max-regression"),
        (["rank"], None, None, "a ranking, which has no gate"),
    ],
)
def test_verify_takes_every_kind_with_its_own_gate(run, command, own, status, remedy):
    assert run(*command, *REGRESSED, "--anytime", "--out", "c.json")[0] == 0
    assert json.loads(Path("c.json").read_text())["sampling"] == "anytime"
    done, report, _ = run("verify", "c.json", "--data", REGRESSED[0], "--markdown")
    assert (done, "**Proof:** checked" in report, "**Source:** c.json" in report) == (0, True, True)
    for gate in ("--max-risk", "--max-regression"):
        done, report, message = run("verify", "c.json", gate, "0.001")
        assert (done, bool(report)) == ((status, True) if gate == own else (2, False))
        assert (remedy in message) == (gate != own)


def test_the_version_is_the_packages(run, capsys):
    with pytest.raises(SystemExit, match="0"):
        run("--version")
    assert capsys.readouterr().out == f"riskproof {version('riskproof')}\n"


def test_a_recount_reads_the_file_as_certify_did(run):
    Path("t.csv").write_text("gold,a\n1,1\n2,1\n")
    run("certify", "t.csv", "--label", "gold", "--out", "c.json")
    assert run("verify", "c.json", "--data", "t.csv")[0] == 0
    Path("t.csv").write_text("gold,a\n1,2\n2,1\n")
    assert run("verify", "c.json", "--data", "t.csv")[0] == 1


def test_an_edited_certificate_gets_status_1(run):
    _, certificate, _ = run(*BOUND, "--tried", "2", "--json")
    Path("c.json").write_text(certificate.replace("0.102099", "0.102098"))
    assert run("verify", "c.json") == (
        1,
        "",
        "riskproof: certificate rejected: the upper bound of 'candidate' is 0.102098, "
        "but the counts support only 0.102099\n",
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ("verify", DIGITS),
        ("verify", "missing.json"),
        ("verify", "."),
        ("certify", "missing.csv"),
        ("certify", "."),
        ("certify", DIGITS, "--delta", "95"),
        (*BOUND, "--out", "missing/c.json"),
        (*BOUND, "--out", "."),
        ("certify", DIGITS, "--out", "too long" * 100),
    ],
)
def test_bad_input_gets_status_2_and_one_line(run, arguments):
    status, output, message = run(*arguments)
    assert (status, output, message.count("\n")) == (2, "", 1)


def test_json_goes_to_stdout_and_notes_to_stderr(run):
    _, output, notes = run("certify", DIGITS, "--json")
    assert json.loads(output)["tried"] == 12
    assert "'id'" in notes


def test_bounds_need_no_lean(run, without_lean):
    status, report, _ = run("certify", DIGITS)
    assert status == 0
    assert "Proof        not checked" in report
    assert not Path("cache").exists()


def test_a_failed_setup_gets_status_3_and_loses_nothing(run, without_lean):
    status, report, message = run(*BOUND, "--verify", "--out", "c.json")
    assert status == 3
    assert "could not install Lean" in message
    assert "Proof        not checked" in report
    assert json.loads(Path("c.json").read_text())["examples"] == 2000


def test_an_unusable_cache_gets_status_3(run, without_lean):
    Path("cache").write_text("a file")
    status, _, message = run("setup")
    assert status == 3
    assert "RISKPROOF_CACHE" in message


def test_the_report_says_which_class_the_gap_refers_to(run):
    def gap(*arguments):
        return " ".join(run(*arguments)[1].split())

    assert "the best of the 12 listed" in gap("certify", DIGITS, "--tried", "40")
    assert "provided that none of them made fewer errors" in gap(*BOUND, "--tried", "40")
    assert "Gap" not in gap(*BOUND)


def test_confidence_is_never_rounded_up(run):
    assert "With 99.9999% confidence" in run(*BOUND, "--delta", "1e-6")[1]
    assert "With confidence 1 - 1e-30," in run(*BOUND, "--delta", "1e-30")[1]


def test_a_confidence_given_as_delta_gets_a_hint(run):
    assert "0.05 gives 95% confidence" in run(*BOUND, "--delta", "0.95")[1]
    assert "0.05 gives" not in run(*BOUND)[1]


def test_names_cannot_drive_the_terminal(run):
    Path("t.csv").write_text('label,"\x1b[2Ja\nKernel",b\n1,1,2\n')
    report = run("certify", "t.csv")[1]
    assert "\x1b" not in report
    assert r"\x1b[2Ja\nKernel" in report


def test_an_input_is_never_overwritten(run):
    Path("t.csv").write_text("label,a\n1,1\n")
    run("certify", "t.csv", "--out", "c.json")
    before = Path("t.csv").read_text(), Path("c.json").read_text()
    assert run("certify", "t.csv", "--out", "./t.csv")[0] == 2
    assert run("verify", "c.json", "--lean", "c.json")[0] == 2
    assert (Path("t.csv").read_text(), Path("c.json").read_text()) == before


def test_a_failed_write_leaves_the_old_file(run, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    Path("c.json").write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    status, _, message = run(*BOUND, "--out", "c.json")
    assert (status, "No space left" in message) == (2, True)
    assert [(p.name, p.read_text()) for p in Path().iterdir()] == [("c.json", "old")]


def test_standard_input_is_never_overwritten(run, monkeypatch):
    Path("t.csv").write_text("label,a\n1,1\n")
    with Path("t.csv").open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert run("certify", "-", "--out", "t.csv")[0] == 2
    assert Path("t.csv").read_text() == "label,a\n1,1\n"


@pytest.mark.parametrize("blank", [" ", "\u2800"])
def test_a_padded_name_cannot_forge_a_line(run, blank):
    Path("t.csv").write_text(f"label,x{blank * 66}Proof{blank * 8}checked\n1,1\n", "utf-8")
    report = run("certify", "t.csv")[1]
    assert f"Proof{blank * 8}checked" not in report
    assert sum(line.lstrip().startswith("Proof") for line in report.splitlines()) == 1


def test_an_unknown_option_cannot_drive_the_terminal(run, capsys):
    with pytest.raises(SystemExit, match="2"):
        run("certify", DIGITS, "--\x1b[2J")
    assert r"unrecognized arguments: --\x1b[2J" in capsys.readouterr().err


def test_an_unexpected_exception_is_no_rejection(run, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    monkeypatch.setattr("riskproof.inputs.formats.csv_file.CHUNK_BYTES", 1000)
    status, output, message = run("certify", DIGITS)
    assert (status, output, "too little memory" in message) == (2, "", True)
