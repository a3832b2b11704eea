"""Running the command line on a copy of the cases, and running the commands that it advises."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from riskproof.cli import main

CASES = Path(__file__).parents[1] / "data/cases"


class Shell:
    """`printed` has all that the last command wrote, and `status` its exit status."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, arguments):
        """The examples and each candidate's errors, or else the refusal. `certify` is implied."""
        words = shlex.split(arguments)
        if words[0] not in ("certify", "compare", "rank"):
            words.insert(0, "certify")
        self._capsys.readouterr()
        self.status = main(words if "--json" in words else [*words, "--json"])
        output, messages = self._capsys.readouterr()
        self.printed = output + messages
        if self.status == 2:
            assert output == ""
            return messages
        found = json.loads(output)
        candidates = [found["baseline"]] if "baseline" in found else []
        candidates += found["candidates"]
        errors = {c["name"]: round(float(c["errors"]), 6) for c in candidates}
        return found.get("clusters", found["examples"]), errors

    def advised(self, arguments):
        """What each command in a refusal gives, in their order. None of them may be refused."""
        refusal = self.run(arguments)
        assert isinstance(refusal, str), "it was not refused"
        lines = refusal.splitlines()
        places = [place for place, line in enumerate(lines) if line.startswith("riskproof ")]
        assert len(places) <= 3
        assert all(lines[place - 1].startswith("To read ") for place in places)
        results = [self.run(lines[place].removeprefix("riskproof ")) for place in places]
        assert not any(isinstance(result, str) for result in results), results
        self.refusal = refusal
        return results


@pytest.fixture
def shell(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CASES, tmp_path / "cases"))
    return Shell(capsys)
