"""Logs as files: beside others, compressed, damaged or too large."""

import gzip
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from harness_logs import EXACT, PROMPTS, SMALL, notes, only, read, refusal, save

from riskproof.cli import main


def test_other_files_beside_logs_are_named_or_refused():
    save("inspect/json/data/questions.json", [{"id": 1, "correct": 1}, {"id": 2, "correct": 0}])
    assert "Skipped 1 file beside the logs" in notes("inspect/json")
    Path("inspect/json/more.csv").write_text("id,correct\n1,1\n")
    assert "more.csv is not" in refusal("inspect/json")


def test_an_output_cannot_replace_a_log():
    before = (log := only("inspect/json/*")).read_bytes()
    assert main(["certify", "inspect/json", "--out", str(log)]) == 2
    assert log.read_bytes() == before


def test_a_compressed_log_is_read():
    Path("a.jsonl.gz").write_bytes(gzip.compress(Path("promptfoo/repeat.jsonl").read_bytes()))
    assert read("a.jsonl.gz") == (3, PROMPTS)


@pytest.mark.parametrize("folder", ["scorers", "deflate"])
@pytest.mark.parametrize("damage", ["cut", "zeroed", "emptied"])
def test_a_damaged_archive_is_refused_and_not_skipped(folder, damage):
    content = (log := only(f"inspect/{folder}/*")).read_bytes()
    at = content.index(b"samples/") + 200
    zeroed = content[:at] + bytes(8) + content[at + 8 :]
    log.write_bytes({"cut": content[:at], "zeroed": zeroed, "emptied": b""}[damage])
    assert "log of Inspect" in refusal(["inspect/json", f"inspect/{folder}"])


@pytest.mark.parametrize(
    ("event", "is_read"),
    [(b"NaN", True), (rb'"\ud83d"', True), (b'"\xff"', False), (b"[1,", False)],
)
def test_the_events_of_an_archive_must_be_json_as_python_writes_it(event, is_read):
    log = only("inspect/deflate/*")
    with zipfile.ZipFile(log) as real, zipfile.ZipFile("a.eval", "w") as changed:
        for name in real.namelist():
            changed.writestr(
                name,
                real.read(name).replace(
                    b"{", b'{"unread": %s,' % event, name.startswith("samples/")
                ),
            )
    if is_read:
        assert read("a.eval") == (4, SMALL)
    else:
        assert "log of Inspect" in refusal("a.eval")


@pytest.mark.parametrize(
    "pattern",
    [
        "inspect/json/*",
        "promptfoo/repeat.json",
        "helm/trials/*small/per*",
        "helm/trials/*small/scenario_state.json",
    ],
)
@pytest.mark.parametrize("kept", ['"a:b"', r'"\u003a"', "NaN"])
def test_a_repeated_key_anywhere_in_a_document_is_refused(pattern, kept):
    log = only(pattern)
    data = log.parent if "helm" in pattern else log
    options = EXACT if "helm" in pattern else {}
    expected = read(data, **options)
    start, _, end = json.dumps(json.loads(log.read_text())).rpartition('{"')
    log.write_text(f'{start}{{"x": {kept}, "{end}')
    assert read(data, **options) == expected
    log.write_text(f'{start}{{"x": 0, "x": {kept}, "{end}')
    assert "the key 'x' appears twice" in refusal(data)


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        ("inspect/json", "inspect log convert LOG --to eval"),
        ("promptfoo/repeat.json", "save it as JSONL"),
        ("helm/trials", "run fewer instances"),
    ],
)
def test_a_log_past_the_limit_is_refused_with_advice_for_its_tool(monkeypatch, data, advice):
    monkeypatch.setattr("riskproof.inputs.formats.json_text.MAX_VALUE_BYTES", 10_000)
    assert advice in refusal(data)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_lines_keep_their_numbers_from_chunk_to_chunk(monkeypatch, ending):
    monkeypatch.setattr("riskproof.inputs.formats.json_text.CHUNK_BYTES", 1000)
    lines = Path("promptfoo/repeat.jsonl").read_bytes().splitlines()
    Path("a.jsonl").write_bytes(ending.join([*lines[:9], b"", *lines[9:]]))
    assert read("a.jsonl") == (3, PROMPTS)
    Path("a.jsonl").write_bytes(ending.join([*lines[:9], b"", *lines[9:20], b"{", *lines[20:]]))
    assert "line 22 is not valid JSON" in refusal("a.jsonl")


@pytest.mark.parametrize("content", ["", '{"version": 2, "status": "succ'])
@pytest.mark.parametrize("path", ["runs/a/other.json", "runs/b/log.json"])
def test_a_log_that_was_cut_before_it_showed_its_tool_is_refused(path, content):
    for folder in "ab":
        Path("runs", folder).mkdir(parents=True)
    shutil.copy(only("inspect/json/*"), "runs/a/log.json")
    Path("runs/b/settings.json").write_text("{ // no log is called so, or lies here")
    assert read("runs") == (4, SMALL)
    Path(path).write_text(content)
    assert f"{path} is empty or is not valid JSON" in refusal("runs")
