"""Refusals as the shell and Python show them: whole commands or keywords, and no private cells."""

import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import riskproof
from riskproof.cli import main
from riskproof.messages.keywords import with_keywords

SCORES = pd.DataFrame({"id": range(40), "a": [1, 1, 1, 0] * 10, "b": [0, 1] * 20})
LONG = SCORES.melt("id", var_name="model", value_name="correct")


@pytest.fixture
def advised(capsys, tmp_path, monkeypatch):
    """The commands that a refusal prints."""
    monkeypatch.chdir(tmp_path)

    def advised(*arguments):
        assert main(arguments) == 2
        advised.message = capsys.readouterr().err
        return [line for line in advised.message.splitlines() if line.startswith("riskproof ")]

    return advised


def test_a_command_keeps_every_other_option_and_drops_those_in_the_way(advised):
    SCORES.assign(label=1).to_csv("my t.csv", index=False)
    options = "--baseline a --delta 0.01 --tried 5 --markdown --out c.json --max-regression 0.5"
    first = advised("compare", "--sco", "my t.csv", *options.split())[0]
    assert first == f"riskproof compare 'my t.csv' {options}"


@pytest.mark.parametrize(
    "columns",
    [
        ("TEST_CASE_ID", "PROMPT_VERSION", "PASSED"),
        ("datasetItemId", "runName", "value"),
        ("id", "experiment_name", "scores.Factuality"),
    ],
)
def test_advice_finds_the_candidates_of_a_long_table_under_any_name(advised, capsys, columns):
    LONG.set_axis(columns, axis=1).assign(output="A reply.").to_csv("t.csv", index=False)
    assert main([*advised("certify", "t.csv")[0].split()[1:], "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["candidates"]
    assert {c["name"]: c["errors"] for c in found} == {"a": 10, "b": 20}


def test_advice_is_tried_against_the_verb_too(advised):
    SCORES.rename(columns={"a": "reasoning"}).to_csv("t.csv", index=False)
    assert len(advised("certify", "t.csv", "--scores")) == 2
    assert advised("compare", "t.csv", "--scores", "--baseline", "b") == [
        "riskproof compare t.csv --baseline b --scores --only '*' --only reasoning"
    ]
    (SCORES * [1, 7, 7]).to_csv("t.csv", index=False)
    assert advised("certify", "t.csv", "--scores") == [
        "riskproof certify t.csv --scores --range 0 10"
    ]
    assert advised("certify", "t.csv", "--scores", "--max-risk", "0.5") == []


def test_a_pilot_and_standard_input_get_advice(advised, monkeypatch):
    content = LONG.rename(columns={"model": "llm"}).to_csv(index=False).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert advised("plan", "-", "--gap", "0.1") == [
        "riskproof plan - --gap 0.1 --candidate llm --value correct"
    ]


@pytest.mark.parametrize("name", ["it's", "-x", "$(touch y)", "##[error]", "a\nb\x1b", "::é::"])
def test_a_shell_gives_any_name_back(advised, name):
    LONG.rename(columns={"model": name}).to_csv("t.csv", index=False)
    [command] = advised("certify", "t.csv")
    assert advised.message.replace("\n", "").isprintable() and "##[" not in advised.message
    script = f"riskproof() {{ printf '%s\\0' \"$@\"; }}; {command}"
    words = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    assert main(words.decode().split("\0")[:-1]) == 0
    assert not Path("y").exists()


@pytest.mark.parametrize("option", ["--delta 0.1", "--label a", "--range 0 1", "--out c.json"])
def test_an_option_that_takes_one_value_may_not_be_given_twice(advised, option):
    assert advised("certify", "t.csv", *option.split(), *option.split()) == []
    assert f"{option.split()[0]} is given twice" in advised.message


@pytest.mark.parametrize("column", ["email", "owner", "user_id", "prompt", "category", "error"])
@pytest.mark.parametrize("table", [SCORES, LONG, pd.concat([LONG] * 2)])
def test_no_cell_of_an_unused_column_is_printed(table, column, tmp_path, capsys):
    cells = [f"private{number % 3}" for number in table["id"]]
    table.assign(**{column: cells}).to_csv(path := tmp_path / "t.csv", index=False)
    main(["certify", str(path), "--scores", "--markdown"])
    printed = "".join(capsys.readouterr())
    assert "private" not in printed.replace(str(tmp_path), "")
    assert column in printed or "[repeated-examples]" in printed


def test_python_gets_keywords_that_survive_pickling():
    with pytest.raises(riskproof.InputError) as caught:
        riskproof.certify(LONG.rename(columns={"model": "llm"}))
    refusal = pickle.loads(pickle.dumps(caught.value))
    assert refusal.advice[0].keywords == {"value": "correct", "candidate": ["llm"]}
    assert str(refusal).splitlines()[1:] == [
        "To read 2 candidates in 'llm', 40 examples by 'id', scores 'correct':",
        "    value='correct', candidate='llm'",
    ]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("give --missing error, or --scores", "give missing='error', or scores=True"),
        ("give --id 'a' --id 'b c' if", "give id=['a', 'b c'] if"),
        ("--where 'split=test' reads one", "where={'split': 'test'} reads one"),
        ("--range LO HI or --examples 50", "range=(LO, HI) or examples=50"),
        ("--by takes a model's column '--by x'", "`by` takes a model's column '--by x'"),
        ("org--id/a.csv: convert --to eval", "org--id/a.csv: convert --to eval"),
    ],
)
def test_flags_become_keywords_and_users_text_stays(message, expected):
    assert with_keywords(message) == expected
