"""Other processes that help to decode files change no result and no message."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from shared_work import slow_at_first

import riskproof
from riskproof.common import processes
from riskproof.inputs import folders


@pytest.fixture
def sharing(monkeypatch):
    monkeypatch.setattr(folders, "WORKERS", 2)
    monkeypatch.setattr(folders, "BYTES_FOR_A_HELPER", 1)


def outcome(data):
    try:
        return riskproof.certify(data).to_json()
    except riskproof.InputError as error:
        return str(error)


def test_a_helper_takes_part_of_the_work(tmp_path):
    items = [tmp_path / "first", tmp_path / "second"]
    found = processes.worked_ahead(slow_at_first, items, helpers=1)
    assert found.keys() == set(items)
    assert len(set(found.values())) == 2


def test_what_is_read_survives_the_way_from_a_helper(monkeypatch):
    def through_pickles(work, items, helpers):
        work = pickle.loads(pickle.dumps(work))
        return {item: pickle.loads(pickle.dumps(work(item))) for item in items}

    Path("tables").mkdir()
    Path("tables/a.jsonl").write_text('{"id": 1, "correct": 1}\n{"id": 2, "correct": 0}\n')
    Path("tables/b.json").write_text('[{"id": 1, "correct": 1}, {"id": 2, "correct": 1}]')
    inputs = ["tables", "inspect/tasks", "inspect/json", "promptfoo/repeat.json", "helm/trials"]
    inputs += ["lm_eval/again", "terminal_bench", "swe_bench"]
    alone = list(map(outcome, inputs))
    monkeypatch.setattr(folders, "worked_ahead", through_pickles)
    assert list(map(outcome, inputs)) == alone


@pytest.mark.usefixtures("sharing")
def test_the_first_bad_file_is_the_one_that_is_named():
    Path("tables").mkdir()
    for name, last in [("a", "1}"), ("b", ""), ("c", "")]:
        Path(f"tables/{name}.jsonl").write_text(f'{{"id": 1, "ok": 1}}\n{{"id": 2, "ok": {last}\n')
    assert "b.jsonl: line 2 is not valid JSON" in outcome("tables")


@pytest.mark.usefixtures("sharing")
def test_files_are_read_where_no_helper_can_start(monkeypatch):
    expected = outcome("inspect/tasks")
    monkeypatch.setattr(sys, "executable", str(Path("nowhere/python").absolute()))
    assert outcome("inspect/tasks") == expected


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, shared_work\n"
        "from riskproof.common.processes import worked_ahead\n"
        "open('runs', 'a').write('ran')\n"
        "items = [pathlib.Path('first'), pathlib.Path('second')]\n"
        "assert len({*worked_ahead(shared_work.slow_at_first, items, helpers=1).values()}) == 2\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, script], check=True, cwd=tmp_path, env=environment)
    assert (tmp_path / "runs").read_text() == "ran"
