"""One table in every format, whole and damaged."""

import gzip
import io
import pickle
import random
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import riskproof
from riskproof import progress
from riskproof.tables.formats import arrow

FRAME = pd.DataFrame(
    {
        "id": list("wxyz"),
        "label": [1, 2, 2, 3],
        "a": ["1", "2.0", "refused", "3"],
        "b": [2, 2, None, 3],
    }
)


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["About these results"])
    sheet = book.create_sheet("results")
    for row in [["Results"], [], [*FRAME], *FRAME.replace({np.nan: None}).values.tolist()]:
        sheet.append([None, *row])
    book.save(path)


WRITERS = {
    "t.tsv": lambda path: FRAME.to_csv(path, sep="\t"),
    "t.parquet": lambda path: FRAME.set_index("id").to_parquet(path, row_group_size=3),
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.json": lambda path: FRAME.to_json(path, orient="records", indent=1),
    "t.xlsx": workbook,
    "t.npy": lambda path: np.save(
        path,
        FRAME.to_records(False).astype({"names": [*FRAME], "formats": ["U1", int, "U9", float]}),
    ),
}


def errors(result):
    return result.examples, {c.name: c.errors for c in result.candidates}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_one_result_from_a_file_or_a_pipe(name, tmp_path, monkeypatch):
    monkeypatch.setattr(arrow, "BLOCK_ROWS", 2)
    WRITERS[name](path := tmp_path / name)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    for data in (path, "-"):
        assert errors(riskproof.certify(data)) == (4, {"a": 1, "b": 2})


def test_a_pipe_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("riskproof.tables.formats.paths.MAX_PIPED_BYTES", 100)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"label,a\n" + b"1,1\n" * 50)))
    with pytest.raises(riskproof.InputError, match="save its data as a file"):
        riskproof.certify("-")


def test_a_row_past_the_limit_is_refused(tmp_path):
    (path := tmp_path / "t.csv").write_text("label" + ",a" * 100_000)
    with pytest.raises(riskproof.InputError, match="over 100,000 columns"):
        riskproof.certify(path)


@pytest.mark.parametrize("name", ["t.parquet", "t.json", "t.xlsx", "t.npy"])
def test_a_truncated_file_is_refused(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    content = path.read_bytes()
    for length in range(0, len(content) - 4, len(content) // 15):
        path.write_bytes(content[:length])
        with pytest.raises(riskproof.InputError, match=name):
            riskproof.certify(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (random.Random(0).randbytes(5000), "not UTF-8"),
        (bytes(5000), "is empty|no column"),
        (pickle.dumps(FRAME), "is a pickle"),
        (gzip.compress(b"label,a\n1,1\n"), "is compressed"),
        (b'{"id": 1, "acc": 1}\n\n{"id": 2, "ac', "line 3 is not valid JSON"),
        (b'{"id": 1, "acc": 1} {"id": 2, "acc": 1}\n', "line 1 is not valid JSON"),
        (b'{"id": 1, "acc": 1}\n[1]\n', "row 2 is not a JSON object"),
        (
            b'{"id": 1, "acc": 1}\n{"id": 2, "acc": NaN}\n',
            "row 2, column 'acc': 'nan' is a missing",
        ),
        (b'{"id": 1, "acc": 1}\n{"id": 2}\n', "row 2, column 'acc': '' is a missing"),
        (b'{"id": ' + b"[" * 100_000, "too deeply nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_table_gets_its_cause(content, message, tmp_path):
    (path := tmp_path / "file").write_bytes(content)
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.certify(path)


def test_an_array_of_objects_is_never_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.save(tmp_path / "t.npy", np.array([[Trap()]]))
    with pytest.raises(riskproof.InputError, match="array of numbers or text"):
        riskproof.certify(tmp_path / "t.npy", scores=True)
    assert not (tmp_path / "ran").exists()


def test_arrays_in_a_folder_are_the_columns_of_one_table(tmp_path):
    for name, column in {"label": [1, 2], "a": [1, 1], "b": [1, 2]}.items():
        np.save(tmp_path / name, column)
    assert errors(riskproof.certify(tmp_path)) == (2, {"a": 1, "b": 0})


def test_of_two_sheets_of_results_one_must_be_chosen(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as writer:
        FRAME[:2].to_excel(writer, sheet_name="dev")
        FRAME.assign(label=[1, 2, 2, None]).to_excel(writer, sheet_name="test", startrow=2)
    assert riskproof.certify(path, sheet="dev").examples == 2
    with pytest.raises(riskproof.InputError, match="'dev', 'test'; choose one with --sheet"):
        riskproof.certify(path)
    with pytest.raises(riskproof.InputError, match="row 7, column 'label'"):
        riskproof.certify(path, sheet="test")


def test_only_a_long_read_reports_progress(monkeypatch, capsys):
    riskproof.certify(FRAME)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    riskproof.certify(FRAME)
    assert capsys.readouterr() == ("", "Reading the data: 100%\n")
