"""At any time, candidates may have been scored on prefixes of different lengths."""

import json
from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

import riskproof
from riskproof import CertificateRejected, InputError
from riskproof.kinds.selection.claims import overclaims
from riskproof.samplings import sampling_of

SIZES = {"a": 400, "b": 250, "c": 60}
VERBS = {
    "certify": riskproof.certify,
    "compare": lambda data, **options: riskproof.compare(data, baseline="b", **options),
    "rank": riskproof.rank,
}


def runs(fractional=False, risks=(0.1, 0.3, 0.7)):
    rng = np.random.default_rng(0)
    draws = 4 if fractional else 1
    return {
        name: (rng.binomial(draws, risk, size) / draws).tolist()
        for (name, size), risk in zip(SIZES.items(), risks, strict=True)
    }


def wide(own):
    longest = max(map(len, own.values()))
    return {name: run + [None] * (longest - len(run)) for name, run in own.items()}


def long(own, by_example=False):
    rows = [(i, name, x) for name in reversed(own) for i, x in enumerate(own[name])]
    places, names, cells = zip(*(sorted(rows) if by_example else rows), strict=True)
    return {"id": [f"q{i * 7919 % 1009}" for i in places], "model": names, "loss": cells}


def certify(data, **options):
    return riskproof.certify(data, losses=True, anytime=True, **options)


def listed(result):
    return {c.name: c for c in (*result.candidates, getattr(result, "baseline", None)) if c}


@pytest.mark.parametrize(("verb", "fractional"), list(zip(VERBS, (False, True, True), strict=True)))
def test_each_candidate_shows_its_own_counts_and_the_kernel_agrees(verb, fractional, tmp_path):
    own = runs(fractional)
    for table in (wide(own), long(own), long(own, by_example=True)):
        result = VERBS[verb](table, losses=True, anytime=True)
        sampling = sampling_of(result)
        for name, c in listed(result).items():
            total = Fraction(sum(own[name]))
            assert (c.examples, c.errors) == (SIZES[name], total)
            assert sampling.observed(c) == total / SIZES[name]
            assert (sampling.total(c).least, sampling.total(c).most) == (
                total,
                total + 400 - c.examples,
            )
    result.save(path := tmp_path / "cert.json")
    saved = json.loads(path.read_text())["candidates"]
    assert all(c["examples"] == SIZES[c["name"]] for c in saved)
    assert riskproof.verify(path, data=long(own)).verified


@pytest.mark.parametrize("fractional", [False, True])
def test_a_pair_is_compared_on_the_examples_that_it_shares(fractional):
    own = runs(fractional)
    ragged = listed(VERBS["compare"](wide(own), losses=True, anytime=True))
    for name, size in [("a", 250), ("c", 60)]:
        cut = {n: own[n][:size] for n in (name, "b")}
        [alone] = VERBS["compare"](cut, losses=True, anytime=True, tried=3).candidates
        assert ragged[name].differences == alone.differences
        assert abs(ragged[name].gain_lower - alone.gain_lower) < 1e-5


def test_a_short_run_wins_only_if_that_narrows_the_gap():
    lucky = certify(wide({"a": runs()["a"], "few": [0, 0, 0]}))
    assert (lucky.selected, lucky.contenders) == ("a", ("a", "few"))
    table = wide(runs(risks=(0.6, 0.6, 0.02)))
    better = certify(table)
    assert (better.selected, better.contenders, better.excess_risk) == ("c", ("c",), 0)
    assert riskproof.verify(better, data=table).verified
    assert [certify(table, eta=eta).selected for eta in (0.05, 0.9)] == ["c", "a"]
    assert any(overclaims(replace(better, selected="a")))


def test_a_recount_notices_another_length_or_order():
    own = runs(risks=(0.2, 0.25, 0.7))
    result = certify(wide(own))
    with pytest.raises(CertificateRejected, match="250 examples for 'b', but the data has 251"):
        riskproof.verify(result, data=wide(own | {"b": [*own["b"], 0]}))
    with pytest.raises(CertificateRejected, match="differences of 'a' from 'b'"):
        riskproof.verify(result, data=wide(own | {"a": own["a"][::-1]}))


def test_rows_that_await_results_are_not_examples_yet():
    table = {"id": [1, 2, 3], "a": [0, 1, None], "b": [1, 1, None]}
    assert certify(table).examples == 2
    assert certify(table, missing="error").winner.errors == 2
    pending = {"id": [1, 2, 1, 2], "model": list("aabb"), "loss": [0, 1, 1, None]}
    assert [c.examples for c in certify(pending).candidates] == [2, 1]


def test_only_the_last_empty_predictions_are_yet_to_come():
    table = {"label": list("xyxy"), "a": list("xyyy"), "b": ["x", "", "x", ""]}
    result = riskproof.certify(table, anytime=True)
    assert [(c.examples, c.errors) for c in result.candidates] == [(4, 1), (3, 1)]
    assert "An empty prediction counts as an error (1 here)." in result.notes


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"a": [0, 1, 0], "b": [1, None, 0]}, "row 1, column 'b' has no result, but a later"),
        ({"id": [1, 2, 3, 1, 3], "model": list("aaabb"), "loss": [0, 1, 0, 1, 0]}, "example 2 of"),
        ({"id": [1, 2, 3, 2, 1], "model": list("aaabb"), "loss": [0, 1, 0, 1, 0]}, "not clear"),
        ({"id": [1, 2, 1, 2], "model": list("aabb"), "loss": [0, 1, None, 0]}, "later row of 'b'"),
        ({"id": [1, 1, 2, 2, 1, 1], "model": list("aaaabb"), "loss": [0, 1] * 3}, "are repeated"),
    ],
)
def test_anything_else_ragged_is_refused(table, cause):
    with pytest.raises(InputError, match=f"{cause}(?s:.*)missing='unknown'"):
        certify(table, repeats="average")
    assert certify(table, repeats="average", missing="error").ragged is False


def test_a_candidate_with_no_results_can_be_left_out():
    table = {"a": [0, 1], "b": [1, None], "c": [None, None]}
    with pytest.raises(InputError, match=r"'c' has no results yet(?s:.*)exclude='c'"):
        certify(table)
    assert certify(table, exclude="c").tried == 3


def test_only_anytime_allows_prefixes():
    with pytest.raises(InputError, match="'c' lacks 340 results"):
        riskproof.certify(long(runs()), losses=True)
    with pytest.raises(InputError, match="only the sampling anytime"):
        riskproof.verify(replace(certify(wide(runs())), sampling="independent"))


def test_a_distributed_frame_has_no_order():
    import dask.dataframe as dd
    import pandas as pd

    with pytest.raises(InputError, match="no order"):
        certify(dd.from_pandas(pd.DataFrame(long(runs())), npartitions=2))
