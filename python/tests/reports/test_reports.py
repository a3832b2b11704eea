"""The plot, the HTML page, the notebook view and the selection's gate."""

import base64
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import riskproof
from riskproof.cli import main

NAMES = ["<b>bold</b>", "[red]", r"$\frac{a$", "</text><script>alert(1)</script>", "{{ 7 * 7 }}"]
LOSSES = np.random.default_rng(0).random((400, 5)) < [0.1, 0.11, 0.3, 0.12, 0.5]
RESULT = riskproof.certify(LOSSES, losses=True, names=NAMES)
BOUND = ["bound", "--examples", "2000", "--errors", "138"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_page_is_self_contained_and_names_stay_text():
    RESULT.save_report("r.html")
    page = Page(Path("r.html").read_text(encoding="utf-8"))
    assert "svg" in page.tags
    assert not page.tags & {"b", "script", "link"}
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert all(page.texts.count(name) >= 2 for name in NAMES)  # in the plot and in the table
    assert RESULT.to_markdown().split("|")[-3].strip() in page.texts  # the last row's interval
    assert "Not checked by Lean's kernel" in page.texts
    [embedded] = [link for link in page.links if link.startswith("data:application/json")]
    assert base64.b64decode(embedded.partition(",")[2]).decode() == RESULT.to_json()


def test_names_stay_text_in_a_notebook_and_the_terminal():
    table = Page(RESULT._repr_html_())
    assert {"table", "img"} <= table.tags
    assert not table.tags & {"b", "script"}
    assert all(name in table.texts and name in str(RESULT) for name in NAMES)


def test_a_crowded_plot_names_the_leaders_and_the_winner_and_draws_everyone():
    errors = {f"m{k}": 500 - k // 10 for k in range(1500)}
    result = riskproof.certify(errors, losses=True, examples=5000, unit="count", eta="0.02")
    leaders, everyone = result.plot().axes
    labels = [label.get_text() for label in leaders.get_yticklabels()]
    assert (len(labels), labels[-1]) == (20, result.selected)
    drawn = [len(lines.get_segments()) for lines in everyone.collections]
    rivals = len(set(result.contenders) - {result.selected})
    assert drawn == [n for n in (1499 - rivals, rivals, 1) if n]
    [winner] = everyone.collections[-1].get_segments()
    assert winner[:, 0].tolist() == [
        float(100 * result.winner.lower),
        float(100 * result.winner.upper),
    ]


def test_verify_writes_a_checked_page_and_a_plot():
    RESULT.save("c.json")
    assert main(["verify", "c.json", "--report", "r.html", "--plot", "p.png"]) == 0
    assert "Checked by Lean's kernel" in Path("r.html").read_text(encoding="utf-8")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_the_gate_goes_by_the_upper_bound_and_loses_nothing(capsys):
    upper = riskproof.bound(examples=2000, errors=138).winner.upper
    assert main([*BOUND, "--max-risk", str(upper)]) == 0
    assert main([*BOUND, "--max-risk", "0.08", "--out", "c.json"]) == 4  # the error rate is 0.069
    assert "at most 8.11%, and the gate asks for at most 8%" in capsys.readouterr().err
    assert json.loads(Path("c.json").read_text())["examples"] == 2000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-risk", "5%"], "such as 0.05"),
        (["--plot", "p.gif"], ".png, .svg or .pdf"),
        (["--report", "c.json"], "same name"),
    ],
)
def test_a_bad_output_option_is_refused_before_any_work(capsys, options, message):
    assert main([*BOUND, "--out", "c.json", *options]) == 2
    assert message in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_a_report_never_overwrites_an_input():
    Path("t.csv").write_text("label,a\n1,1\n")
    assert main(["certify", "t.csv", "--report", "t.csv"]) == 2
    assert Path("t.csv").read_text() == "label,a\n1,1\n"


def test_a_report_names_the_extra_that_it_needs(monkeypatch, capsys):
    monkeypatch.setattr("riskproof.results.outcome.find_spec", lambda _: None)
    assert main([*BOUND, "--report", "r.html"]) == 2
    assert "plot extra" in capsys.readouterr().err


def test_plan_prints_a_report_or_json(capsys):
    main(["plan", "--tried", "100", "--gap", "0.02"])
    assert "41,471 are enough" in capsys.readouterr().out
    main(["plan", "--tried", "100", "--gap", "0.02", "--realizable", "--json"])
    assert json.loads(capsys.readouterr().out)["examples"] == 381


def test_a_long_check_shows_its_progress(monkeypatch, capsys):
    monkeypatch.setattr("riskproof.messages.progress.QUIET_SECONDS", 0)
    riskproof.certify(np.tile(LOSSES, 10), losses=True, verify=True)
    assert re.search(r"Checking 50 candidates in Lean: [1-9]\d%", capsys.readouterr().err)
