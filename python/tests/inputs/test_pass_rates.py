"""pass@K and pass^K, from the repeats of each example."""

import json
from itertools import combinations
from statistics import fmean

import msgspec
import numpy as np
import pandas as pd
import pytest
from loaded import load_losses

import riskproof
from riskproof import CertificateRejected, InputError
from riskproof.inputs.refusal import Check, Refusal
from riskproof.lean.toolchain import PROJECT

BEST_OF = PROJECT / "python/tests/data/logs/inspect/best-of"
RNG = np.random.default_rng(0)
IDS = RNG.permutation(np.repeat(np.arange(30), RNG.integers(3, 7, 30)))
WIDE = pd.DataFrame({"id": IDS, "a": RNG.integers(0, 2, len(IDS)), "b": IDS % 3 // 2})
LONG = WIDE.melt("id", var_name="model", value_name="passed")


def failures(table, rule, attempts):
    """The sum over the examples of the share of the sets of attempts that fail, set by set."""
    results = table.groupby("id")["a"].agg(list)
    return sum(1 - fmean(map(rule, combinations(own, attempts))) for own in results)


@pytest.mark.parametrize("attempts", [1, 2, 3])
@pytest.mark.parametrize(("sign", "rule"), [("@", any), ("^", all)])
def test_the_estimate_is_the_share_of_the_sets_of_attempts_that_pass(sign, rule, attempts):
    expected, repeats = failures(WIDE, rule, attempts), f"pass{sign}{attempts}"
    forms = [
        (WIDE, {"scores": True}),
        (LONG, {}),
        (WIDE.assign(a=1 - WIDE["a"]), {"losses": True}),
        (WIDE.assign(label=1), {}),
    ]
    for data, options in forms:
        losses = load_losses(data, repeats=repeats, **options)[0]
        least, most = losses.errors_at_least.get("a", losses.errors["a"]), losses.errors["a"]
        assert expected - 1e-7 < least <= expected + 1e-12
        assert expected - 1e-12 <= most < expected + 1e-7


def test_an_unknown_attempt_may_have_passed_or_failed():
    holed = WIDE.assign(a=WIDE["a"].mask(WIDE.index < 12))
    losses = load_losses(holed, scores=True, repeats="pass@2", missing="unknown")[0]
    assert float(losses.errors["a"]) == pytest.approx(failures(holed.fillna(0), any, 2))
    assert float(losses.errors_at_least["a"]) == pytest.approx(failures(holed.fillna(1), any, 2))


def test_too_few_repeats_and_partial_scores_are_refused():
    for data, first in [(LONG, "pass@3"), (LONG.assign(passed=LONG["passed"] / 2), "average")]:
        with pytest.raises(Refusal) as caught:
            load_losses(data, repeats="pass@4")
        assert caught.value.check is Check.NO_PASS_RATE
        assert caught.value.advice[0].keywords == {"repeats": first}
    few = pd.concat([LONG, LONG.drop_duplicates("id").assign(model="c")], ignore_index=True)
    assert load_losses(few, repeats="pass@3", exclude="c")[0].candidates == 3


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (LONG, {"repeats": "pass@0"}, "with a number for K"),
        (LONG, {"repeats": "pass@K"}, "with a number for K"),
        (WIDE[["a", "b"]], {"scores": True}, "needs an id"),
        (WIDE.assign(label=1), {"metric": "f1"}, "success or failure"),
        ({"a": "91%", "b": "93%"}, {"scores": True, "examples": 100}, "success or failure"),
    ],
)
def test_a_rate_that_cannot_be_estimated_is_refused(data, options, words):
    with pytest.raises(InputError, match=words):
        load_losses(data, **{"repeats": "pass@2", **options})


def test_the_report_and_the_recount_are_about_the_rate(unproved):
    result = riskproof.certify(LONG, repeats="pass^2")
    assert "true pass^2" in str(result)
    assert riskproof.verify(result, data=LONG).counted
    with pytest.raises(CertificateRejected):
        riskproof.verify(result, data=LONG, repeats="average")


def test_a_logs_reducer_is_the_default_but_not_for_a_certificate_without_it(unproved, tmp_path):
    result = riskproof.certify(BEST_OF)
    assert (result.reading.repeats, result.winner.errors) == ("pass@3", 0)
    assert "Each run agrees with its own summary." in result.notes
    assert riskproof.verify(result, data=BEST_OF).counted
    averaged = riskproof.certify(BEST_OF, repeats="average")
    assert averaged.winner.errors > 0
    older = msgspec.structs.replace(averaged.reading, repeats=None)
    (tmp_path / "c.json").write_text(msgspec.structs.replace(averaged, reading=older).to_json())
    assert "repeats" not in json.loads((tmp_path / "c.json").read_text())["reading"]
    assert riskproof.verify(tmp_path / "c.json", data=BEST_OF).counted
