"""What `gate` and `plan --require` print, and their exit statuses."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from release_tables import REQUIRE, long_table, ones, release

import riskproof
from riskproof.cli import main
from riskproof.lean.toolchain import PROJECT

CASES = Path(__file__).parents[1] / "data/cases"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for path in PROJECT / "examples/release.csv", CASES / "slower.csv":
        Path(path.name).write_bytes(path.read_bytes())

    def command(line):
        status = main(shlex.split(line.removeprefix("riskproof ")))
        return status, *capsys.readouterr()

    return command


def test_one_gate_stops_a_release_that_refuses_too_often(run):
    status, out, err = run(
        "gate release.csv --baseline prod --require 'correct >= baseline - 0.02' "
        "--require 'refused <= 2%'"
    )
    assert (status, err) == (4, "riskproof: 'new' failed 'refused <= 2%'\n")
    assert re.search(r"correct - baseline +\+0.016 +\+0.001 +>= -0.02 +passed", out)
    assert re.search(r"refused +5.0% +6.5% +<= 2% +failed", out)
    assert "refused is at least 3.5%" in out
    assert "on its own, but not together" in " ".join(out.split())
    assert "at once" not in " ".join(out.split())


@pytest.mark.parametrize(
    ("options", "status", "verdict"),
    [
        ("'refused <= 7%'", 0, "passed"),
        ("'refused <= 6%'", 5, "undecided"),
        ("'refused <= 6%' --allow-undecided", 0, "undecided"),
        ("'refused <= 2%' --allow-undecided", 4, "failed"),
    ],
)
def test_the_status_and_the_json_give_the_verdict(run, options, status, verdict):
    found, out, _ = run(f"gate release.csv --baseline prod --json --out c.json --require {options}")
    [candidate] = json.loads(out)["candidates"]
    assert (found, candidate["verdict"]) == (status, verdict)
    assert candidate["requirements"][0]["observed"] == "0.05"
    assert Path("c.json").read_text() == out


def test_a_gate_on_a_range_is_refused_with_a_gate_for_each_reading(run):
    status, out, err = run(
        "compare slower.csv --value latency --losses --range 0 60 --baseline prod "
        "--max-regression 0.1 --out c.json"
    )
    assert (status, out, Path("c.json").exists()) == (2, "", False)
    seconds, share = re.findall("^riskproof gate .*", err, re.MULTILINE)
    assert "'latency <= baseline + 0.1'" in seconds
    assert "'latency <= baseline + 6'" in share
    assert [run(seconds)[0], run(share)[0]] == [4, 5]

    result = riskproof.certify({"a": [8, 9] * 50, "b": [5, 9] * 50}, scores=True, range=(1, 10))
    with pytest.raises(riskproof.InputError, match=r"gate\(data, require='score >= 7.3', scale="):
        result.require(0.3)


def test_advice_keeps_the_requirements_and_their_scales(run):
    pd.DataFrame(release(60, document=np.arange(60) // 3)).to_csv("runs.csv", index=False)
    status, _, err = run("gate runs.csv --require 'latency <= 8' --scale latency 0 9")
    command = re.findall("^riskproof gate .*", err, re.MULTILINE)[0]
    assert (status, run(command)[0]) == (2, 0)


def test_a_shown_limit_lies_on_the_side_of_the_target_that_the_verdict_says():
    table = {"id": range(1000), "refused": ones(38, 1000)}
    for target in "4.97%", "4.951%", "4.949%":
        upper = riskproof.gate(table, require=f"refused <= {target}")
        [(limit, verdict)] = re.findall(r"3.8% +(\S+)% +<= \S+ +(\w+)", str(upper))
        assert float(limit) >= 100 * float(upper.candidates[0].requirements[0].upper)
        assert (float(limit) <= float(target[:-1])) == (verdict == "passed")


@pytest.mark.parametrize(("refused", "verdict"), [(4, "passed"), (6, "failed")])
def test_the_examples_that_a_row_needs_do_decide_it(refused, verdict):
    def gate(size):
        table = {"id": range(size), "refused": ones(size * refused // 100, size)}
        return riskproof.gate(table, require="refused <= 5%")

    [needs] = re.findall(r"undecided +([\d,]+)\n", str(gate(200)))
    size = int(needs.replace(",", ""))
    assert [gate(size * 8 // 10).verdict, gate(size).verdict] == ["undecided", verdict]


def test_the_verdict_says_what_the_names_in_it_mean():
    attempts = {"id": np.arange(120) // 3, "passed": ones(80, 120)}
    classes = {"label": ["spam", "ham"] * 20, "forest": ["spam", "ham"] * 20}
    users = {"id": range(120), "user": np.arange(120) // 3, "passed": ones(80, 120)}
    for data, options, words in (
        (attempts, {"repeats": "pass@2"}, "taking pass@2 in 'passed >= 0.2'"),
        (classes, {"require": "recall >= 0.2", "positive": "spam"}, "for the class 'spam'"),
        (users, {"cluster": "user"}, "each cluster weighing equally"),
        (users, {"where": {"user": 1}, "ignore": "user"}, "on the rows where 'user' is '1'"),
    ):
        result = riskproof.gate(data, **{"require": "passed >= 0.2", **options})
        assert words in result.to_markdown().partition("\n")[0].replace("<!-- -->", "").replace(
            "\\", ""
        )


def test_a_users_words_stay_text_in_every_report(tmp_path):
    name = "<b>$x$\x1b[2J ::error::"
    table = long_table(
        {name: {name: ones(3, 50)}, "b": {name: ones(9, 50)}}, topic=[name, "art"] * 25
    )
    for options in {}, {"by": "topic"}:
        result = riskproof.gate(table, require=f'"{name}" <= 30%', **options)
        result.save_report(tmp_path / "report.html")
        page, markdown = (tmp_path / "report.html").read_text(), result.to_markdown()
        for report in page, markdown, str(result):
            assert "\x1b" not in report
            assert not re.search(r"^\s*::error", report, re.MULTILINE)
        assert "<b>" not in page
        assert not re.search(r"(?<!\\)<b", markdown)


def test_the_plot_and_the_frame_have_each_requirement_in_its_units():
    result = riskproof.gate(release(), require=REQUIRE, baseline="prod")
    targets = [axes.lines[-1].get_xdata()[0] for axes in result.plot().axes]
    assert targets == pytest.approx([-0.05, 5, 4])
    frame = result.to_frame().set_index(["name", "requirement"])
    assert frame.loc[("bad", "refused <= 5%"), "observed"] == pytest.approx(86 / 600)


def test_a_plan_is_for_the_candidates_that_could_pass(run):
    old = 1 - ones(10, 200)
    columns = {"old": old, "new": old[::-1], "worse": 1 - ones(60, 200)}
    pilot = long_table({name: {"correct": column} for name, column in columns.items()})
    options = {"require": "correct >= baseline - 0.02", "baseline": "old"}
    alone = riskproof.plan({key: column[:400] for key, column in pilot.items()}, **options)
    assert 740 <= alone.needs[0].examples_for_even_odds <= 800
    assert 1500 <= alone.examples <= 1800  # the normal approximation gives 1,546
    both = riskproof.plan(pilot, **options)
    assert (both.hopeful, both.needs[1].examples) == (("new",), None)
    assert both.examples > alone.examples

    status, out, _ = run("plan release.csv --baseline prod --require 'refused <= 2%' --json")
    assert (status, json.loads(out)["examples"]) == (0, None)
    assert "needs a pilot" in run("plan --require 'refused <= 2%'")[2]
    assert "give either --gap" in run("plan release.csv")[2]


def test_a_plan_by_groups_counts_the_examples_of_all():
    pilot = {"id": range(400), "topic": ["art"] * 100 + ["law"] * 300, "refused": [0] * 400}
    estimate = riskproof.plan(pilot, require="refused <= 1%", by="topic")
    assert [need.examples_for_even_odds for need in estimate.needs] == [1200, 400]
