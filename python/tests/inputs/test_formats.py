"""One table in every format, whole and damaged."""

import gzip
import io
import json
import lzma
import pickle
import random
import sys
import zipfile
from decimal import Decimal

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import riskproof
from riskproof.inputs.formats import parquet
from riskproof.messages import progress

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


def arrow_stream(path):
    table = pa.table(FRAME)
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, 3)


WRITERS = {
    "t.tsv": lambda path: FRAME.to_csv(path, sep="\t"),
    "t.parquet": lambda path: FRAME.set_index("id").to_parquet(path, row_group_size=3),
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.json": lambda path: FRAME.to_json(path, orient="records", indent=1),
    "t.xlsx": workbook,
    "t.feather": FRAME.to_feather,
    "t.arrow": arrow_stream,
    "delta.parquet": lambda path: FRAME.to_parquet(
        path,
        use_dictionary=False,
        column_encoding={"id": "DELTA_BYTE_ARRAY", "a": "DELTA_LENGTH_BYTE_ARRAY"},
    ),
    "duckdb.parquet": lambda path: duckdb.sql(f"COPY FRAME TO '{path}' (PARQUET_VERSION v2)"),
    "t.csv.gz": FRAME.to_csv,
    "t.csv.bz2": FRAME.to_csv,
    "t.csv.zst": lambda path: path.write_bytes(
        pa.compress(FRAME.to_csv().encode(), "zstd", asbytes=True)
    ),
    "t.csv.lz4": lambda path: path.write_bytes(
        pa.compress(FRAME.to_csv().encode(), "lz4", asbytes=True)
    ),
    "t.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "columns.json": FRAME.to_json,
    "split.json": lambda path: FRAME.to_json(path, orient="split", indent=2),
    "table.json": lambda path: FRAME.to_json(path, orient="table", index=False),
    "lists.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("list"), indent=2)),
    "keyed.json": lambda path: FRAME.set_index("id").to_json(path, orient="index", indent=1),
    "jq.json": lambda path: path.write_text(
        "\n".join(json.dumps(row, indent=2) for row in FRAME.to_dict("records"))
    ),
    "t.npy": lambda path: np.save(
        path,
        FRAME.to_records(False).astype({"names": [*FRAME], "formats": ["U1", int, "U9", float]}),
    ),
}


def errors(result):
    return result.examples, {c.name: c.errors for c in result.candidates}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_one_result_from_a_file_or_a_pipe(name, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_ROWS", 2)
    WRITERS[name](path := tmp_path / name)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    for data in (path, "-"):
        assert errors(riskproof.certify(data)) == (4, {"a": 1, "b": 2})


def test_a_pipe_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("riskproof.inputs.formats.streams.MAX_COPIED_BYTES", 100)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"label,a\n" + b"1,1\n" * 50)))
    with pytest.raises(riskproof.InputError, match="save its data as a file"):
        riskproof.certify("-")


def test_a_row_past_the_limit_is_refused(tmp_path):
    (path := tmp_path / "t.csv").write_text("label" + ",a" * 100_000)
    with pytest.raises(riskproof.InputError, match="over 100,000 columns"):
        riskproof.certify(path)


@pytest.mark.parametrize(
    "name", ["t.parquet", "t.json", "t.xlsx", "t.npy", "t.feather", "t.csv.gz"]
)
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
        (bytes(5000), "is empty|say whether the cells"),
        (b"FEA1" + bytes(50), "Feather version 1"),
        (pickle.dumps(FRAME), "is a pickle"),
        (lzma.compress(b"label,a\n1,1\n"), "compressed with xz"),
        (gzip.compress(b"label,a\n" + b"1,1\n" * 999)[:-12], "cannot read .*file"),
        (b'{"id": 1, "acc": 1}\n\n{"id": 2, "ac', "line 3 is not valid JSON"),
        (b'{"id": 1, "acc": 1} x\n{"id": 2, "acc": 1}\n', "line 1 is not valid JSON"),
        (b'{"id": 1, "acc": 1}\n[1]\n', "row 2 is not a JSON object"),
        (
            b'{"id": 1, "acc": 1}\n{"id": 2, "acc": NaN}\n',
            "row 2, column 'acc': the cell has no result",
        ),
        (b'{"id": 1, "acc": 1}\n{"id": 2}\n', "row 2, column 'acc': the cell has no result"),
        (b'{"q1": {"acc": 1}, "q1": {"acc": 0}}', "'q1' appears twice"),
        (b'{"x": {"u": 1, "v": 0}, "y": {"u": 1, "v": 1}}', "outer or the inner keys"),
        (b'{"label": [1, 2], "a": [1]}', "differ in length"),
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
    with pytest.raises(riskproof.InputError, match="'dev', 'test'; choose one with sheet="):
        riskproof.certify(path)
    with pytest.raises(riskproof.InputError, match="row 7, column 'label'"):
        riskproof.certify(path, sheet="test")


def test_only_a_long_read_reports_progress(monkeypatch, capsys):
    riskproof.certify(FRAME)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    riskproof.certify(FRAME)
    assert capsys.readouterr() == ("", "Reading the data: 100%\n")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "shift_jis"])
@pytest.mark.parametrize("text", ["label,{0}\n1,1\n2,1\n", '{{"label": [1, 2], "{0}": [1, 1]}}'])
def test_an_encoding_is_named_and_never_guessed(tmp_path, encoding, text):
    name = "猫" if encoding == "shift_jis" else "café"
    (path := tmp_path / "t").write_bytes(text.format(name).encode(encoding))
    result = riskproof.certify(path, encoding=encoding)
    assert (errors(result), result.reading.encoding) == ((2, {name: 1}), encoding)
    for wrong, message in [
        (None, "encoding=NAME"),
        ("ascii", "is not 'ascii'"),
        ("hex", "no enc"),
    ]:
        with pytest.raises(riskproof.InputError, match=message):
            riskproof.certify(path, encoding=wrong)


def test_results_keyed_by_id_are_joined(tmp_path):
    (tmp_path / "a.json").write_text('{"q1": true, "q2": false, "q3": false}')
    (tmp_path / "b.json").write_text('{"q3": {"pass": 1}, "q2": {"pass": 0}, "q1": {"pass": 1}}')
    assert errors(riskproof.certify(tmp_path, scores=True)) == (3, {"a": 2, "b": 1})


def test_a_nested_field_that_is_no_record_makes_no_columns(tmp_path):
    rows = (
        {"id": n, "eval": {"f1": n % 2}, "top": {f"{n}-{k}": -k for k in range(20)}, "ids": [n]}
        for n in range(8000)
    )
    (path := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = riskproof.certify(path, scores=True)
    assert errors(result) == (8000, {"eval.f1": 4000})
    assert result.reading.schema[0].aside == (("top", "nested"), ("ids", "nested"))


def test_a_nested_field_is_read_if_it_is_named(tmp_path):
    rows = ({"id": n, "m": {f"k{n}": 0, "ok": n % 2}, "label": [n], "a": [1]} for n in range(40))
    (path := tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert riskproof.certify(path, scores=True, value="m.ok").winner.errors == 20
    assert riskproof.certify(path).winner.errors == 39


def sheet(path, rows, hidden=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(path)
    return path


def test_a_sheet_keeps_sixteen_digits_and_mentions_hidden_rows(tmp_path):
    rows = [["label", "a"], [1234567890123456, 1234567890123457], [1, 1], [2, 2]]
    result = riskproof.certify(sheet(tmp_path / "t.xlsx", rows, hidden=[3]))
    assert errors(result) == (3, {"a": 1})
    assert "1 hidden row" in result.notes[0]


def test_a_small_workbook_that_repeats_a_long_text_is_refused(tmp_path):
    with zipfile.ZipFile(sheet(tmp_path / "t.xlsx", [["label", "a"]])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    cells = "".join(f'<row><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 9000))
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'x' * 32_000}</t></si></sst>"
    with zipfile.ZipFile(path := tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    with pytest.raises(riskproof.InputError, match="over 256 MB of text"):
        riskproof.certify(path)


WITH_NULL = pa.DictionaryArray.from_arrays([0, 1], ["1", None])
TYPES = {
    "decimal32": pa.array([Decimal("1.0"), None], pa.decimal32(2, 1)),
    "decimal64": pa.array([Decimal("1.0"), None], pa.decimal64(2, 1)),
    "decimal256": pa.array([Decimal("1.0"), None], pa.decimal256(40, 1)),
    "dictionary with nulls": pa.chunked_array([WITH_NULL[:1], WITH_NULL[1:]]),
    "string views": pa.array(["1", None], pa.string_view()),
    "half floats": pa.array(np.float16([1, "nan"])),
    "unsigned": pa.array([1, None], pa.uint64()),
    "Int128": pl.Series([1, None], dtype=pl.Int128),
}


@pytest.mark.parametrize("kind", TYPES)
def test_every_type_of_cell_is_read(kind):
    frame = (pl.DataFrame if kind == "Int128" else pa.table)({"a": TYPES[kind], "id": [1, 2]})
    for data in (frame, {"a": TYPES[kind]}):
        assert riskproof.certify(data, label=[1, 1]).winner.errors == 1
        assert riskproof.certify(data, scores=True, missing="error").winner.errors == 1
    assert riskproof.certify(frame, scores=True, where={"id": 1}).examples == 1
