"""Each test runs in a copy of the logs. `data/logs/README.md` says how they were made."""

import shutil
from pathlib import Path

import pytest

LOGS = Path(__file__).parents[2] / "data/logs"


@pytest.fixture(autouse=True)
def copied_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(LOGS, tmp_path / "logs"))
