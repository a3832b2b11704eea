"""Files as pandas and spreadsheets save them: the right counts, or a message with the cause."""

import csv
import gzip
import io
import json
import os
import tempfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import psutil
import pytest

import riskproof
from riskproof.inputs import registry
from riskproof.inputs.formats import csv_file, json_file, streams
from riskproof.inputs.reading import Reading

WIDE = pd.DataFrame({"a": [1, 1, 0, 1, 1, 1], "b": [0, 1, 0, 1, 0, 1]}).rename_axis("id")
LONG = WIDE.reset_index().melt("id", var_name="model", value_name="correct")
COUNTS = (6, {"a": 1, "b": 3})


def counts(path, **options):
    result = riskproof.certify(path, **options)
    return result.examples, {c.name: c.errors for c in result.candidates}


def cells(path):
    """The header and the rows, as the file's reader hands them over."""
    with streams.OpenFiles() as stack:
        table = registry.read_table(*registry.open_file(str(path), Reading(), stack), Reading())
        positions = range(len(table.names))
        rows = [
            [batch.text(position, row) for position in positions]
            for batch in table.batches()
            for row in range(len(batch))
        ]
    return [list(table.names), *rows]


def save_sheet(path, rows, merged=(), formats=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    for area, code in dict(formats).items():
        for row in book.active[area]:
            for cell in row:
                cell.number_format = code
    book.save(path)
    return path


# Separators


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("inside", ",;\t|")
@pytest.mark.parametrize("lines", [3, 28, 100])
def test_what_is_in_quotes_is_no_separator(tmp_path, separator, inside, lines):
    code = "\n".join([f'print("x"){inside}'] * lines)
    rows = [["id", "response", "correct"], *([str(n), code, str(n % 2)] for n in range(12))]
    with (path := tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    assert cells(path) == rows


def test_a_row_that_is_cut_short_has_no_say_in_the_separator(tmp_path):
    essay = "word\n" * 50
    (path := tmp_path / "t.csv").write_text(f'tags,text,correct\nx;y,"{essay}",1\n')
    assert cells(path) == [["tags", "text", "correct"], ["x;y", essay, "1"]]


def test_a_ragged_row_is_not_printed(tmp_path):
    (path := tmp_path / "t.csv").write_text("id,email,a\n1,ann@example.org,1\n2,bob@example.org\n")
    with pytest.raises(riskproof.InputError, match="row 3 has 2 cells") as refusal:
        cells(path)
    assert "example.org" not in str(refusal.value)


# Repeated keys


@pytest.mark.parametrize(
    "line",
    [
        '{"id": 9, "correct": 0, "correct": 1}',
        '{"id": 9, "correct": 0, "c\\u006frrect": 1}',
        '{"id": 9, "correct" : 0, "correct"\t: 1}',
        '{"id": 9, "judge": {"correct": 0, "correct": 1}}',
        '{"id": 9, "correct": 0, "correct": 1, "note": "\\u003a"}',
        '{"id": 9, "correct": 0, "correct": 1, "cost": NaN}',
        '{"id": 9, "correct": 0, "correct": 1, "note": "\\ud800"}',
    ],
)
@pytest.mark.parametrize("batch_bytes", [20, 2**20])
def test_a_line_that_repeats_a_key_is_refused(tmp_path, monkeypatch, line, batch_bytes):
    monkeypatch.setattr(json_file, "BATCH_BYTES", batch_bytes)
    lines = [json.dumps({"id": number, "correct": 1}) for number in range(5)]
    (path := tmp_path / "t.jsonl").write_text("\n".join([*lines, "", line]))
    with pytest.raises(riskproof.InputError, match="line 7: the key 'correct' appears twice"):
        cells(path)


@pytest.mark.parametrize("note", ['"a: b"', '"\\u003a"', "NaN", '"\\ud800"', '{"correct": 0}'])
def test_a_line_that_repeats_no_key_is_read(tmp_path, note):
    lines = [f'{{"id": {number}, "correct": {number % 2}, "note": {note}}}' for number in range(2)]
    (path := tmp_path / "t.jsonl").write_text("\n".join(lines))
    assert [row[:2] for row in cells(path)] == [["id", "correct"], ["0", "0"], ["1", "1"]]


# MultiIndex and merged cells


@pytest.mark.parametrize("index", [["model", "id"], ["id", "model"]])
@pytest.mark.parametrize("corner", [0, 2])
def test_a_merged_index_gives_the_counts_of_the_clean_table(tmp_path, index, corner):
    frame = LONG.set_index(index).sort_index()
    frame.to_excel(path := tmp_path / "t.xlsx", startrow=corner, startcol=corner)
    assert counts(path) == COUNTS


def test_a_merged_key_may_stand_in_any_column(tmp_path):
    rows = [["id", "model", "correct"], [1, "a", 1], [2, None, 0]]
    path = save_sheet(tmp_path / "t.xlsx", rows, merged=["B2:B3"])
    assert cells(path)[1:] == [["1", "a", "1"], ["2", "a", "0"]]


def test_a_merged_title_is_skipped(tmp_path):
    rows = [["Results"], ["id", "a", "b"], *WIDE.reset_index().values.tolist()]
    assert counts(save_sheet(tmp_path / "t.xlsx", rows, merged=["A1:C1"]), scores=True) == COUNTS


@pytest.mark.parametrize("area", ["B2:B3", "B2:C2"])
def test_a_merged_result_is_refused(tmp_path, area):
    rows = [["id", "a", "b"], *WIDE.reset_index().values.tolist()]
    path = save_sheet(tmp_path / "t.xlsx", rows, merged=[area])
    with pytest.raises(riskproof.InputError, match="row 2, column 'a' is a merged cell"):
        riskproof.certify(path, scores=True, missing="error")


def test_merged_cells_that_were_saved_as_csv_are_refused(tmp_path):
    frame = LONG[["model", "id", "correct"]].assign(model=LONG.model.drop_duplicates())
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    with pytest.raises(riskproof.InputError, match=r"row 3 has nothing under 'model'.*merged"):
        riskproof.certify(path)


LEVELS = {
    "a pivot": ([["correct", "correct"], ["a", "b"]], [None, "model"]),
    "no names": ([["correct", "correct"], ["a", "b"]], None),
    "models on top": ([["a", "b"], ["correct", "correct"]], ["llm", "metric"]),
    "seeds below": ([["a", "b"], [0, 1]], None),
    "only the seeds named": ([["a", "b"], [0, 1]], [None, "seed"]),
    "three levels": ([["correct", "correct"], ["a", "b"], ["x", "y"]], None),
}


@pytest.mark.parametrize("levels", LEVELS)
@pytest.mark.parametrize("index", ["id", "Frage", None])
@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_header_of_several_rows_is_refused(tmp_path, levels, index, name):
    arrays, level_names = LEVELS[levels]
    columns = pd.MultiIndex.from_arrays(arrays, names=level_names)
    frame = WIDE.set_axis(columns, axis=1).rename_axis(index)
    (frame.to_csv if name == "t.csv" else frame.to_excel)(tmp_path / name)
    with pytest.raises(riskproof.InputError, match="several rows, as when pandas saves a Multi"):
        riskproof.certify(tmp_path / name, scores=True, missing="error")


def test_the_advice_for_a_pivot_works(tmp_path):
    pivot = LONG.pivot(index="id", columns="model")
    pivot.droplevel(0, axis=1).to_csv(path := tmp_path / "t.csv")
    assert counts(path, scores=True) == COUNTS


@pytest.mark.parametrize(
    "text",
    [
        ",label,a,b\nq0,cat,cat,cat\nq1,dog,,\nq2,cat,cat,dog\nq3,cat,cat,dog",
        "id,a,b\nq0,,\nq1,1,0\nq2,1,1\nq3,0,1",
        "label,a,b\nmethod,,\nresult,result,method\nmethod,method,method",
        "label,a,b\n1/2,1/2,1/3\n4,4,4\n7,7,8\n9,9,9",
        "model,question,correct\na,why,1\na,how,\nb,why,0\nb,how,1",
        ",a,b\nq0,NA,NA\nq1,1,0\nq2,1,1\nq3,0,1",
    ],
)
def test_odd_first_examples_are_not_taken_for_a_header(tmp_path, text):
    (path := tmp_path / "t.csv").write_text(text)
    assert cells(path)[1:] == [line.split(",") for line in text.splitlines()[1:]]


def test_headings_over_a_complete_header_are_a_title(tmp_path):
    (path := tmp_path / "t.csv").write_text(",Baseline,Ours\n" + WIDE.to_csv())
    assert counts(path, scores=True) == COUNTS


# Percentages


@pytest.mark.parametrize(
    ("code", "value", "text"),
    [
        ("0%", 0.25, "25%"),
        ("0%", 1, "100%"),
        ("0%", 0, "0%"),
        ("0.00%", 0.07, "7%"),
        ("0.0%;[Red]-0.0%", 0.123456, "12.3456%"),
        ('0"%"', 25, "25%"),
        ("0.0\\%", 0.5, "0.5%"),
        ("0.00_%", 0.25, "0.25"),
        ("0.00", 0.25, "0.25"),
        ("0%", "NA", "NA"),
        ("0%", None, ""),
    ],
)
def test_a_formatted_cell_is_read_as_csv_has_it(tmp_path, code, value, text):
    rows = [[], [None, "id", "a", "b"], [None, 1, value, 0.5]]
    path = save_sheet(tmp_path / "t.xlsx", rows, formats={"C1:C9": code})
    assert cells(path) == [["id", "a", "b"], ["1", text, "0.5"]]


def test_percentages_are_fractions_and_take_no_range(tmp_path):
    rows = [["id", "a"], [1, 0.25], [2, 1], [3, 0.5], [4, 0.25]]
    path = save_sheet(tmp_path / "t.xlsx", rows, formats={"B2:B5": "0%"})
    assert counts(path, scores=True) == (4, {"a": Decimal(2)})
    with pytest.raises(riskproof.InputError, match="row 2, column 'a': '25%'"):
        riskproof.certify(path, scores=True, range=(0, 100))


@pytest.mark.parametrize("options", [{}, {"unit": "percent"}])
def test_a_leaderboard_of_percentages_is_read_as_it_shows(tmp_path, options):
    rows = [["model", "error_rate"], ["a", 0.005], ["b", 0.085]]
    path = save_sheet(tmp_path / "t.xlsx", rows, formats={"B2:B3": "0.0%"})
    assert counts(path, examples=200, **options) == (200, {"a": 1, "b": 17})


def test_percentages_are_no_header(tmp_path):
    path = save_sheet(tmp_path / "t.xlsx", [[1, 0.5], [0, 1]], formats={"A1:B2": "0%"})
    with pytest.raises(riskproof.InputError, match="looks like data"):
        cells(path)


# Temporary copies


def open_files():
    return {file.path for file in psutil.Process().open_files()}


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """An empty folder for temporary files, from which no open file may be removed."""
    (folder := tmp_path.resolve() / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    unlink = Path.unlink

    def as_on_windows(path, **options):
        if os.fspath(path) in open_files():
            raise PermissionError(f"{path} is in use")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    return folder


def test_a_copy_is_closed_before_it_is_opened_by_name(tmp_path, temporary):
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"a\n1\n"))
    with streams.OpenFiles() as stack:
        copy = stack.open(str(path))
        assert copy.path not in open_files()
        assert Path(copy.path).read_bytes() == b"a\n1\n"
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    "write",
    [
        LONG.to_csv,
        LONG.to_parquet,
        LONG.to_feather,
        LONG.to_excel,
        lambda file: LONG.to_json(file, orient="records", lines=True),
        lambda file: np.save(file, WIDE.to_numpy()),
    ],
    ids=["csv", "parquet", "feather", "xlsx", "jsonl", "npy"],
)
def test_a_reader_that_stops_half_way_leaves_no_copy(tmp_path, temporary, monkeypatch, write):
    monkeypatch.setattr(csv_file, "CHUNK_BYTES", 16)
    write(content := io.BytesIO())
    (path := tmp_path / "t.gz").write_bytes(gzip.compress(content.getvalue()))
    with streams.OpenFiles() as stack:
        table = registry.read_table(*registry.open_file(str(path), Reading(), stack), Reading())
        batches = table.batches()
        first = next(batches)
        assert first.text(0, 0) in ("0", "1")
    assert not list(temporary.iterdir())
    assert not [file for file in open_files() if file.startswith(str(temporary))]
