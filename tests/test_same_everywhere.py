"""One table gives the same certificate, or the same refusal, in every format and library."""

import csv
import json
import pickle
import sys
from itertools import count, product

import dask.dataframe
import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
from distributed import Client
from pyspark.sql import SparkSession

import riskproof
from riskproof.inputs.count import dask_frame, spark_frame

from .awkward import FURTHER, awkward, outcome
from .java import java_settings


def as_csv(table, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([table.column_names, *map(dict.values, table.to_pylist())])


def as_sheet(table, path):
    book = openpyxl.Workbook()
    for row in [table.column_names, *map(dict.values, table.to_pylist())]:
        # A sheet has no integers past 2⁵³, and keeps 15 digits of a fraction.
        book.active.append([str(c) if c in (2**53 + 1, 1 / 3) else c for c in row])
    book.save(path)


def as_pandas(table):
    structs = {kind: pd.ArrowDtype(kind) for kind in table.schema.types if kind.num_fields}
    return table.to_pandas(integer_object_nulls=True, types_mapper=structs.get)


FILES = {
    "csv": as_csv,
    "jsonl": lambda t, path: path.write_text("\n".join(map(json.dumps, t.to_pylist()))),
    "json": lambda t, path: path.write_text(json.dumps(t.to_pydict(), indent=1)),
    "parquet": lambda t, path: pyarrow.parquet.write_table(t, path, row_group_size=5),
    "feather": lambda t, path: pyarrow.feather.write_feather(t, path, chunksize=7),
    "xlsx": as_sheet,
}
FRAMES = {
    "lists": pa.Table.to_pydict,
    "records": pa.Table.to_pylist,
    "pandas": as_pandas,
    "pandas, on Arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_arrow,
    "polars, lazy": lambda table: pl.from_arrow(table).lazy(),
    "duckdb": duckdb.from_arrow,
}


@pytest.mark.parametrize(
    ("seed", "further"), [*product(range(150), [None]), *product(range(25), FURTHER)]
)
def test_every_format_and_library_agrees(seed, further, tmp_path, monkeypatch):
    table, options = awkward(seed, further)
    expected = outcome(table, options)
    monkeypatch.setattr("riskproof.inputs.formats.csv_file.CHUNK_BYTES", 128)
    monkeypatch.setattr("riskproof.inputs.formats.parquet.BATCH_ROWS", 5)
    found = {name: outcome(convert(table), options) for name, convert in FRAMES.items()}
    for suffix, write in FILES.items():
        write(table, path := tmp_path / f"t.{suffix}")
        found[suffix] = outcome(path, options)
    assert found == dict.fromkeys(found, expected)


def test_the_generated_tables_are_often_certified_and_often_refused():
    refused = sum(isinstance(outcome(*awkward(seed)), str) for seed in range(150))
    assert 40 < refused < 110


@pytest.mark.parametrize("further", FURTHER)
def test_the_further_options_are_often_certified_and_sometimes_refused(further):
    assert 2 < sum(isinstance(outcome(*awkward(seed, further)), str) for seed in range(25)) < 18


def test_duckdb_has_no_say_in_what_is_equal():
    query = "SELECT 'cat' COLLATE NOCASE AS label, 'Cat' COLLATE NOCASE AS a, 1::HUGEINT AS id"
    assert riskproof.certify(duckdb.sql(query)).winner.errors == 1


@pytest.fixture(scope="module", params=["dask", "spark"])
def distribute(request):
    """Turns a table into a frame on a real engine, in three partitions."""
    if request.param == "dask":
        with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"):
            yield lambda table: dask.dataframe.from_pandas(as_pandas(table), npartitions=3)
        return
    with pytest.MonkeyPatch.context() as patch:
        for name, value in java_settings().items():
            patch.setenv(name, value)
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings = {
            "spark.ui.enabled": False,
            "spark.sql.shuffle.partitions": 2,
            "spark.default.parallelism": 3,
        }
        session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        yield session.createDataFrame
        session.stop()


@pytest.mark.parametrize("seed", range(12))
def test_a_cluster_agrees(distribute, seed):
    table, options = awkward(seed)
    assert outcome(distribute(table), options) == outcome(table, options)


@pytest.mark.parametrize("further", FURTHER)
def test_a_cluster_agrees_under_a_further_option(distribute, further):
    generated = (awkward(seed, further) for seed in count())
    large = (
        pair for pair in generated if len(pair[0]) > 30 and not isinstance(outcome(*pair), str)
    )
    for shape in [True] if further == "range" else [False, True]:
        table, options = next(pair for pair in large if ("model" in pair[0].column_names) == shape)
        assert outcome(distribute(table), options) == outcome(table, options)


@pytest.mark.parametrize("cap", [None, 7])
def test_a_cluster_agrees_on_clusters_with_repeats_and_gaps_at_any_time(distribute, cap):
    rows = [
        {"id": n, "site": f"s{n // 7}", "a": n % 3 / 2, "b": None if n % 9 else 1 - turn / 2}
        for n in range(60)
        for turn in range(2)
    ]
    options = {"scores": True, "cluster": "site", "cluster_size": cap, "anytime": True}
    options |= {"repeats": "average", "missing": "unknown"}
    table = pa.Table.from_pylist(rows)
    found = riskproof.certify(distribute(table), **options)
    assert (found.clusters, found.to_json()) == (9, riskproof.certify(table, **options).to_json())


def test_a_cluster_gets_advice(distribute):
    table = pa.table({"llm": [*"aabb"], "id": [1, 2, 1, 2], "result": [1, 0, 1, 1]})
    with pytest.raises(riskproof.InputError, match="candidate='llm'"):
        riskproof.certify(distribute(table), scores=True)


def test_a_cluster_reads_a_leaderboard(distribute):
    table = pa.table({"model": ["gpt-4.1", "b", "c"], "accuracy": [0.91, 0.85, 0.9]})
    assert outcome(distribute(table), {"examples": 500}) == outcome(table, {"examples": 500})


def test_a_cluster_reads_the_fields_of_a_struct(distribute):
    table = pa.table({"gpt-4.1": [1, 0, 1], "meta": [{"z": z} for z in ("train", "test", "test")]})
    result = riskproof.certify(distribute(table), scores=True, where={"meta.z": "test"})
    assert (result.examples, result.selected) == (2, "gpt-4.1")


def test_only_summaries_come_back_from_a_cluster(distribute, monkeypatch):
    sizes = []
    for shards in (dask_frame._Shards, spark_frame._Shards):

        def measured(self, work, add=None, summaries=shards.summaries):
            sizes.append(len(pickle.dumps(found := summaries(self, work, add))))
            return found

        monkeypatch.setattr(shards, "summaries", measured)
    ids, scores = np.tile(np.arange(100_000), 2), np.random.default_rng(0).random(200_000)
    table = pa.table({"model": np.repeat(["gpt-4.1", "b"], 100_000), "id": ids, "score": scores})
    assert outcome(distribute(table), {"scores": True}) == outcome(table, {"scores": True})
    assert 0 < max(sizes) < scores.nbytes / 10  # a tally grows as the root of the rows


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "f1", "value": "guess", "repeats": "average", "cluster": "site"},
        {"metric": "brier", "value": "p", "repeats": "average"},
        {"metric": "auc", "value": "p", "where": {"epoch": 0}},
        {"value": "guess", "repeats": "pass^2", "by": "site"},
    ],
)
def test_a_cluster_agrees_on_a_named_metric(distribute, options):
    rng, ids = np.random.default_rng(0), np.tile(np.arange(60), 6)
    columns = {"model": np.repeat(["a", "b"], 180), "id": ids, "epoch": np.arange(360) // 60 % 3}
    columns |= {"site": ids // 10, "label": ids % 2, "guess": rng.integers(0, 2, 360)}
    table = pa.table(columns | {"p": rng.random(360)})
    found = riskproof.certify(distribute(table), **options)
    assert found.to_json() == riskproof.certify(table, **options).to_json()
