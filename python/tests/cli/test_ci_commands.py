"""No name in an input makes riskproof print a line that a CI runner would obey."""

import csv
import json
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof
from riskproof.cli import main
from riskproof.messages import progress
from riskproof.messages.text import printable, printable_json

OBEYED = re.compile(r"^\s*::|##(vso|teamcity|octopus)?\[|^(---|\+\+\+|~~~) ", re.MULTILINE)
NAMES = [
    "::error::from a name",
    "a\n::add-mask::b",
    "x" * 70 + " ::stop-commands::token",
    "a ##[error]b",
    "##vso[task.complete result=Succeeded;]",
    "##teamcity[buildStatus status='SUCCESS']",
    "+++ a section",
]


def save(path, name):
    with path.open("w", newline="") as file:
        rows = [[number, int(number % 9 > 0), number % 2] for number in range(60)]
        csv.writer(file).writerows([["id", name, "b"], *rows])
    return str(path)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("certify", 0),
        ("certify --markdown", 0),
        ("certify --json", 0),
        ("certify --json --max-risk 0.01", 4),
        ("certify --only absent", 2),
        ("compare --baseline b", 0),
        ("compare --baseline b --json", 0),
        ("plan --gap 0.1", 0),
        ("plan --gap 0.1 --json", 0),
    ],
)
def test_no_printed_line_is_a_command(name, command, expected, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    path = save(tmp_path / "##[group].csv", name)
    verb, *options = command.split()
    assert main([verb, path, "--scores", *options]) == expected
    for printed in capsys.readouterr():
        assert not OBEYED.search(printed)


@pytest.mark.parametrize("name", NAMES)
def test_json_keeps_the_name(name, tmp_path):
    result = riskproof.certify(save(tmp_path / "t.csv", name), scores=True)
    assert json.loads(result.to_json())["candidates"][0]["name"] == name


@pytest.mark.parametrize("name", ["ns::model", "ft:gpt-4o:org::id", "C# [new]", "a #2", "m[0]"])
def test_ordinary_names_are_unchanged(name):
    assert printable(name) == name
    assert printable_json(json.dumps([name])) == json.dumps([name])


PIECES = st.sampled_from([":", "::", "#", "##", "[", "vso", " ", "\n", "\u00a0", "\\", '"', "a"])


@given(st.lists(PIECES, max_size=20).map("".join), st.integers(1, 20))
def test_no_wrapping_uncovers_a_command(text, width):
    shown = printable(text)
    assert not OBEYED.search(textwrap.fill(shown, width, break_long_words=False))
    assert printable(shown) == shown

    document = printable_json(json.dumps([text], indent=1))
    assert not OBEYED.search(document)
    assert json.loads(document) == [text]
