"""Reading groups and clusters."""

import math
from fractions import Fraction
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from kinds.corners import VERBS, binary, ids
from loaded import load_losses

from riskproof import InputError
from riskproof.common import validation
from riskproof.common.validation import BILLION
from riskproof.inputs.count.strata import BAND_STARTS
from riskproof.inputs.reading import Reading
from riskproof.kinds import load

CASES = Path(__file__).parents[1] / "data/cases"
ROWS = np.arange(120)
WIDE = pd.DataFrame({"id": ROWS, "site": [*"wxyz"] * 30, "a": ROWS % 3 // 2, "b": ROWS % 5 // 4})
LONG = WIDE.melt(["id", "site"], var_name="model", value_name="loss")


def read(data, label=None, losses=True, features=None, **options):
    return load_losses(data, X=features, label=label, losses=losses and label is None, **options)[0]


def sizes(losses):
    return {name: layer.examples for name, layer in losses.strata.items()}


def test_without_the_options_there_are_no_layers():
    found = read(WIDE, ignore="site")
    assert (found.sampling, found.strata, found.clusters) == ("independent", {}, None)


@pytest.fixture(params=["wide", "long"])
def generated(request, monkeypatch):
    """Losses in quarters, and the same in some shape and order, read in small pieces that spill."""
    for name in (
        "formats.memory.BATCH_ROWS",
        "count.partition.GRID_CELLS",
        "count.strata.GRID_CELLS",
    ):
        monkeypatch.setattr(f"riskproof.inputs.{name}", 50)
    monkeypatch.setattr("riskproof.losses.chunks.MEMORY_BYTES", 500)
    draw = np.random.default_rng(0)
    sites = np.repeat([f"s{k}" for k in range(9)], [1, 1, 3, 7, 8, 18, 20, 21, 90])
    frame = pd.DataFrame({"id": range(len(sites)), "site": sites})
    frame = frame.assign(**{name: draw.integers(0, 5, len(sites)) / 4 for name in "abc"})
    long = frame.melt(["id", "site"], var_name="model", value_name="loss")
    return frame, (frame if request.param == "wide" else long).sample(frac=1, random_state=1)


def test_a_group_is_what_its_rows_alone_would_be(generated):
    frame, data = generated
    found = read(data, by="site", exclude="b")
    assert (found.sampling, found.errors) == (
        "groups",
        read(data, exclude="b", ignore="site").errors,
    )
    assert list(found.strata) == sorted(set(frame["site"]))
    for name, layer in found.strata.items():
        alone = read(frame[frame["site"] == name], only=["a", "c"], ignore="site")
        order = [list(alone.errors).index(candidate) for candidate in found.errors]
        assert list(layer.errors) == list(found.errors)
        assert (layer.examples, layer.errors) == (alone.examples, alone.errors)
        assert (layer.tally("a").sums == alone.tally("a").sums[order]).all()
        assert layer.disagreements("a") == [alone.disagreements("a")[k] for k in order]
        assert layer.recounts({"c": [(0, BILLION // 2)]}) == alone.recounts(
            {"c": [(0, BILLION // 2)]}
        )
        assert layer.binary_candidates() == alone.binary_candidates()


def test_under_a_cap_each_example_carries_its_clusters_mean(generated):
    frame, data = generated
    found = read(data, cluster="site", cluster_size=90)
    assert (found.sampling, found.clusters, found.errors) == (
        "capped-clusters",
        9,
        read(data, ignore="site").errors,
    )
    bands = {"1": [0, 1], "3": [2], "8": [3, 4], "20": [5, 6], "21": [7], "90": [8]}
    assert list(found.strata) == list(bands)
    for key, layer in found.strata.items():
        clusters = [frame["a"][frame["site"] == f"s{k}"] for k in bands[key]]
        means = [Fraction(c.sum()) / len(c) * BILLION for c in clusters for _ in c]
        highs = list(map(math.ceil, means))
        [(counts, _)] = layer.recounts({"a": [(high, high) for high in highs]})
        assert [count for count, _ in counts] == list(map(highs.count, highs))
        assert (layer.examples, layer.errors["a"] * BILLION) == (len(means), sum(highs))
        least = layer.errors_at_least.get("a", layer.errors["a"])
        assert least * BILLION == sum(map(math.floor, means))


def test_without_a_cap_each_cluster_has_one_row_with_its_mean(generated):
    frame, data = generated
    found = read(data, cluster="site")
    assert (found.sampling, found.clusters, found.strata) == ("cluster-means", 9, {})
    assert found.errors == read(data, ignore="site").errors
    means = [Fraction(c.sum()) / len(c) * BILLION for _, c in frame.groupby("site")["a"]]
    highs, own = list(map(math.ceil, means)), found.cluster_means
    [(counts, _)] = own.recounts({"a": [(high, high) for high in highs]})
    assert [count for count, _ in counts] == list(map(highs.count, highs))
    assert (own.examples, own.errors["a"] * BILLION) == (9, sum(highs))
    assert own.errors_at_least["a"] * BILLION == sum(map(math.floor, means))


def test_the_bands_of_sizes_never_change():
    assert BAND_STARTS[:16] == [1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 15, 18, 21, 25, 29, 34]


def test_a_cluster_settles_the_columns_within_it_and_no_others():
    found = read(CASES / "clusters.csv", losses=False, cluster="document_id")
    assert (found.examples, found.clusters) == (200, 20)
    assert "20 clusters of 'document_id', of 10 examples each." in found.notes
    nested = WIDE.assign(doc_id=ROWS // 10, passage_id=ROWS // 5).drop(columns=["id", "site"])
    assert read(nested, cluster="doc_id").clusters == 12
    with pytest.raises(InputError, match="have the same 'user_id'"):
        read(nested.assign(user_id=ROWS % 15), cluster="doc_id")


@pytest.mark.parametrize(("repeats", "size"), [("average", 30), ("draws", 60)])
@pytest.mark.parametrize("frame", [WIDE, LONG])
def test_repeats_are_settled_first(frame, repeats, size):
    twice = pd.concat([frame, frame])
    groups = read(twice, id="id", repeats=repeats, by="site")
    assert sizes(groups) == dict.fromkeys("wxyz", size)
    assert groups.strata["w"].errors == {"a": size // 3, "b": size // 5}
    clusters = read(twice, id="id", repeats=repeats, cluster="site", cluster_size=60)
    assert sizes(clusters) == {str(size): 4 * size}


def test_labels_are_grouped_as_they_are_matched():
    data = {"y": ["1", "1.0", "TRUE", "07", "7", "a\u00a0b", "a b"], "m": ["1"] * 7}
    assert sizes(read(data, "y", by="label")) == {"07": 1, "1": 3, "7": 1, "a b": 2}
    assert sizes(read(data, "y", by="label", match="number")) == {"1": 3, "7": 2, "a b": 2}
    assert sizes(read(WIDE.rename(columns={"site": "label"}), by="label"))["w"] == 30


def test_groups_that_look_alike_are_named():
    notes = read(WIDE.assign(site=["x", "X.", "y"] * 40), by="site").notes
    assert notes[-1].endswith("are kept apart: 'X.', 'x'.")


def test_a_saved_reading_repeats_the_options():
    reading = Reading().updated({"losses": True, "cluster": "site", "range": (-0.1, 3)})
    saved = msgspec.json.decode(msgspec.json.encode(reading), type=Reading)
    again, _ = load_losses(LONG, saved)
    assert (again.clusters, again.errors) == (4, read(LONG, range=(-0.1, 3)).errors)


def test_arrays_and_estimators_take_an_array():
    class Zero:
        def predict(self, features):
            return np.zeros_like(features)

    assert sizes(read(WIDE[["a", "b"]].to_numpy(), by=ROWS % 2)) == {"0": 60, "1": 60}
    assert read(Zero(), ROWS % 3, features=ROWS, cluster=list(ROWS // 4)).clusters == 30
    assert read(Zero(), ROWS % 3, features=ROWS, by="label").strata["1"].errors == {"Zero": 40}


def test_files_are_grouped_together(tmp_path):
    for name, rows in LONG.groupby("model"):
        lines = rows.drop(columns="model").iloc[int(name == "b") :]
        lines.to_json(tmp_path / f"{name}.jsonl", orient="records", lines=True)
    assert read(tmp_path, by="site", missing="error").strata["w"].errors == {"a": 10, "b": 7}
    assert read(tmp_path, by="site", missing="exclude").strata["w"].errors == {"a": 10}


REFUSED = [
    (WIDE.assign(site=WIDE["site"].drop(7)), {}, "row 7, column 'site': '' names no"),
    (LONG.assign(site=["x"] * 239 + ["z"]), {}, "row 239 .* is in just one"),
    (WIDE.assign(site=["train", "test"] * 60), {}, "where={'site': 'test'}"),
    (WIDE, {"examples": 130, "missing": "error"}, "needs a row for each"),
    (WIDE.assign(site=ROWS % 2), {}, "looks like a candidate's results(?s:.*)ignore='site'"),
    (LONG.rename(columns={"site": "z", "loss": "site"}), {"value": "site"}, "holds a candidate's"),
    (LONG.drop(columns="model"), {"candidate": "site"}, "names the candidates"),
    ({"model": [*"ab"], "site": [*"xx"], "errors": [5, 7]}, {"examples": 90}, "leaderboard"),
    (WIDE, {"by": "site", "cluster": "site"}, "only one of"),
]


@pytest.mark.parametrize("option", ["by", "cluster"])
@pytest.mark.parametrize(("data", "options", "message"), REFUSED)
def test_what_no_theorem_covers_is_refused(option, data, options, message):
    with pytest.raises(InputError, match=message):
        read(data, **{option: "site", **options})


def test_a_flag_is_a_group_once_it_is_no_candidate():
    assert sizes(read(WIDE.assign(site=ROWS % 2), by="site", ignore="site")) == {"0": 60, "1": 60}


def test_too_many_groups_are_refused():
    data = {"site": np.arange(501) + 2, "a": np.arange(501) % 2}
    assert len(read({name: cells[1:] for name, cells in data.items()}, by="site").strata) == 500
    with pytest.raises(InputError, match=r"over 500 groups.* cluster='site'"):
        read(data, by="site")


@pytest.mark.parametrize(
    ("limit", "options", "message"),
    [
        (("MAX_CANDIDATE_STRATA", 8), {"by": ids(2, 3, 5, 110)}, "4 groups are"),
        (
            ("MAX_CANDIDATE_STRATA", 8),
            {"cluster": ids(2, 3, 5, 110), "cluster_size": 110},
            "4 strata of clusters",
        ),
        (("MAX_WEIGHT_DIGITS", 30), {"by": ids(2, 3, 5, 110)}, "4 groups of such varied sizes"),
    ],
)
@pytest.mark.parametrize("kind", VERBS)
def test_what_verify_would_refuse_is_never_made(
    kind, limit, options, message, tmp_path, monkeypatch
):
    make = partial(VERBS[kind], binary(120), **options)
    (larger := make()).save(path := tmp_path / "c.json")
    monkeypatch.setattr(validation, *limit)
    for refused in (make, partial(load, path), partial(larger.save, path)):
        with pytest.raises(InputError, match=f"3 candidates in {message}.* takes 2; .* `exclude`"):
            refused()
    make(exclude="2").save(path)
    assert load(path).tried == 3
