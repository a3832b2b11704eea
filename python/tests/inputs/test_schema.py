"""The schema: one scan by it, several values in it, and recounts that go by it."""

import json
from pathlib import Path

import pandas as pd
import pytest

import riskproof
from riskproof.inputs.formats import memory
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import Check, Refusal
from riskproof.inputs.schema import Schema, Value
from riskproof.inputs.stages import count, read

CASES = Path(__file__).parents[1] / "data/cases"
WIDE = pd.DataFrame(
    {
        "id": range(40),
        "label": [0, 1, 2, 3] * 10,
        "a": [0, 1, 2, 0] * 10,
        "b": [0, 1] * 20,
        "notes": "fine",
    }
)

pytestmark = pytest.mark.usefixtures("unproved")


def test_a_table_is_scanned_once_even_if_a_column_is_never_right():
    table, scans = memory.read(WIDE.assign(c="refused")), []

    def batches():
        scans.append(1)
        return table.batches()

    [losses, _] = read([type(table)(table.source, table.names, batches)], Reading(), anytime=False)
    assert (losses.errors, len(scans)) == ({"a": 10, "b": 20, "c": 40}, 1)


def test_several_values_are_counted_together():
    rows = pd.read_csv(CASES / "refusals.csv").sample(frac=1, random_state=0, ignore_index=True)
    values = (
        Value(("correct",), "scores"),
        Value(("refused",), "losses"),
        Value(("latency",), "losses", (0, 100)),
    )
    schema = Schema("long", values, ids=("id",), candidate=("model",), ignored=("cost",))
    found = count([memory.read(rows)], [schema], Reading(), anytime=False)
    sums = rows.groupby("model").sum(numeric_only=True)
    expected = [100 - sums["correct"], sums["refused"], sums["latency"] / 100]
    for losses, totals in zip(found, expected, strict=True):
        errors = {name: float(total) for name, total in losses.errors.items()}
        assert (losses.examples, errors) == (100, pytest.approx(totals.to_dict()))
    rows.loc[7, "latency"] = None
    with pytest.raises(Refusal, match="row 7, column 'latency': the cell has no result"):
        count([memory.read(rows)], [schema], Reading(), anytime=False)


def saved(tmp_path, edit=lambda reading: None, data=WIDE, **options):
    """A certificate of the table, after an edit of its reading."""
    fields = json.loads(riskproof.certify(data, **options).to_json())
    edit(fields["reading"])
    (path := tmp_path / "cert.json").write_text(json.dumps(fields))
    return path


def test_a_certificate_stores_its_schema_and_its_report_prints_it(tmp_path):
    [schema] = json.loads((path := saved(tmp_path)).read_text())["reading"]["schema"]
    assert schema == {
        "layout": "wide",
        "values": [{"columns": ["a", "b"], "cells": "predictions"}],
        "label": "label",
        "ids": ["id"],
        "aside": [["notes", "note"]],
    }
    assert str(riskproof.verify(path)).splitlines()[-4:] == [
        "Input        example      'id'",
        "             label        'label'",
        "             predictions  'a', 'b'",
        "             not used     'notes'",
    ]


def test_a_recount_goes_by_the_stored_schema_and_not_by_the_names(tmp_path, monkeypatch):
    path = saved(tmp_path)
    monkeypatch.delattr("riskproof.inputs.schemas.header_of")
    assert riskproof.verify(path, data=WIDE).counted
    assert riskproof.verify(path, data=WIDE.drop(columns="notes").assign(latency=9.5)).counted
    with pytest.raises(riskproof.CertificateRejected, match="does not list: 'c'"):
        riskproof.verify(path, data=WIDE.assign(c=0))
    with pytest.raises(riskproof.CertificateRejected, match="no column 'label'"):
        riskproof.verify(path, data=WIDE.rename(columns={"label": "y_true"}))


def test_options_declare_another_layout_for_a_recount(tmp_path):
    long = WIDE.melt(["id", "label", "notes"], var_name="model", value_name="guess")
    result = riskproof.verify(saved(tmp_path), data=long, value="guess")
    assert "candidate 'model'" in result.notes[1]


@pytest.mark.parametrize(
    "edit",
    [
        {"values": []},
        {"values": [{"columns": ["a", "b"], "cells": "losses"}], "label": None},
        {"values": [{"columns": ["a", "label"], "cells": "predictions"}]},
        {"values": [{"columns": ["a", "b"], "cells": "predictions", "range": ["0", "9"]}]},
        {"layout": "long"},
        {"label": None},
        {"where": [["notes", "fine"]]},
        {"grouping": "notes"},
        {"aside": [["notes", "secret"]]},
    ],
)
def test_a_schema_that_disagrees_with_the_rest_is_malformed(tmp_path, edit):
    path = saved(tmp_path, lambda reading: reading["schema"][0].update(edit))
    with pytest.raises(riskproof.InputError, match="not a valid certificate"):
        riskproof.verify(path)


def without_schema(reading):
    for key in ("schema", "only", "ignore", "value", "repeats"):
        reading.pop(key, None)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (WIDE.rename(columns={"a": "context", "b": "target"}), {"only": ["context", "target"]}),
        (WIDE.drop(columns="id").rename(columns={"a": "correct"}) == 0, {"value": "correct"}),
        (pd.concat([WIDE] * 2, ignore_index=True), {"repeats": "average"}),
    ],
)
def test_a_certificate_without_a_schema_gets_one_from_its_candidates(tmp_path, data, options):
    assert riskproof.verify(saved(tmp_path, without_schema, data, **options), data=data).counted


def test_a_candidate_named_after_its_file_is_not_taken_for_a_column(tmp_path):
    path = saved(tmp_path, without_schema, CASES / "confidence.csv", scores=True)
    assert riskproof.verify(path, data=CASES / "confidence.csv").winner.errors == 50


def test_a_certificate_without_a_schema_asks_about_a_column_that_it_left_out(tmp_path):
    data = WIDE.assign(review="too long")
    path = saved(tmp_path, without_schema, data, ignore="review")
    with pytest.raises(Refusal) as caught:
        riskproof.verify(path, data=data)
    [(_, keywords)] = caught.value.advice
    assert (caught.value.check, keywords) == (Check.UNLISTED_COLUMN, {"ignore": ["review"]})
    assert riskproof.verify(path, data=data, **keywords).counted
