"""The files, commands and program in the pages on inputs and formats."""

import re
import shlex
import shutil
from pathlib import Path

from riskproof.cli import main
from riskproof.lean.toolchain import PROJECT

PAGE = "".join((PROJECT / f"docs/{name}.md").read_text("utf-8") for name in ("inputs", "formats"))
BLOCKS = re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', PAGE, re.DOTALL | re.MULTILINE)


def test_the_page_runs(tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    statuses = []
    for language, file, text in BLOCKS:
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(text)
        elif language == "sh":
            statuses += [main(shlex.split(command)[1:]) for command in text.splitlines()]
        else:
            exec(text, {})
    assert statuses == [0] * 6
