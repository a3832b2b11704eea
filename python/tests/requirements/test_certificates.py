"""The kernel accepts the certificates of `gate`, and neither it nor `verify` accepts a forgery."""

import json
from decimal import Decimal
from functools import cache

import numpy as np
import pytest
from batches import misjudged
from msgspec.structs import replace
from release_tables import REQUIRE, by_holm, long_table, ones, release

import riskproof
from riskproof import CertificateRejected, InputError
from riskproof.kinds.requirements.objective import Objective

ROWS = np.arange(120)
SMALL = {"require": REQUIRE, "baseline": "prod", "only": ["prod", "bad"]}
SCALED = {"require": "latency <= 0.9 * baseline + 2", "scale": {"latency": (0, 9)}}
CLUSTERED = release(120, user=ROWS // 3)
HOLED = release(120)
HOLED["latency"][::50] = HOLED["correct"][::70] = np.nan
CLASSES = {"label": ROWS % 3 == 0, "prod": ROWS % 6 == 0, "new": ROWS % 3 == ROWS // 110}
CASES = {
    "plain": (release(), {"require": REQUIRE, "baseline": "prod"}),
    "groups": (release(120, topic=np.where(ROWS % 3, "law", "art")), SMALL | {"by": "topic"}),
    "anytime": (release(120), SMALL | {"anytime": True}),
    "clusters": (CLUSTERED, SMALL | SCALED | {"cluster": "user"}),
    "capped": (CLUSTERED, SMALL | {"cluster": "user", "cluster_size": 4}),
    "cluster quantile": (CLUSTERED, SMALL | {"require": "p25(latency) >= 0.5", "cluster": "user"}),
    "unknown": (HOLED, SMALL | {"missing": "unknown"}),
    "rates": (CLASSES, {"require": ["precision >= 0.5", "f1 >= baseline"], "baseline": "prod"}),
}
PRICED = long_table(
    {
        name: {"refused": ones(refusals, 1000), "cost": np.full(1000, cost)}
        for name, refusals, cost in [("clear", 5, 9.0), ("near", 38, 4.0), ("far", 70, 1.0)]
    }
)


@cache
def honest(name):
    if name == "holm":
        return by_holm(PRICED, "refused <= 5.2%", objective=Objective.parse("minimize cost"))
    data, options = CASES[name]
    return riskproof.gate(data, **options)


def with_row(certificate, position, place, verdict=None, **changes):
    """One row changed, and perhaps its verdict with that of its candidate."""
    candidates = list(certificate.candidates)
    rows = list(candidates[position].requirements)
    rows[place] = replace(rows[place], verdict=verdict or rows[place].verdict, **changes)
    candidates[position] = replace(
        candidates[position],
        verdict=verdict or candidates[position].verdict,
        requirements=tuple(rows),
    )
    return replace(certificate, candidates=tuple(candidates))


def with_verdict(certificate, position, verdict):
    candidates = list(certificate.candidates)
    candidates[position] = replace(candidates[position], verdict=verdict)
    return replace(certificate, candidates=tuple(candidates))


def forgeries():
    plain, holm = honest("plain"), honest("holm")
    row, step = plain.candidates[0].requirements[0], Decimal("0.0001")
    slow = plain.candidates[0].requirements[2]
    return {
        "for 'close' passed, but the counts": with_row(plain, 2, 1, "passed"),
        "for 'close' failed, but the counts": with_row(plain, 2, 1, "failed"),
        "'close' passed, but its rows": with_verdict(plain, 2, "passed"),
        "'good' failed, but its rows": with_verdict(plain, 0, "failed"),
        "lower of 'correct": with_row(plain, 0, 0, lower=row.lower + step),
        "upper of 'correct": with_row(plain, 0, 0, upper=row.upper - step),
        "counts at the limit of 'p90": with_row(plain, 0, 2, at_limit=slow.at_opposite_limit),
        "counts at the opposite limit": with_row(plain, 0, 2, at_opposite_limit=slow.at_limit),
        "'far' failed, but its rows": with_verdict(holm, 2, "failed"),
        "for 'near' passed, but the counts": replace(holm, procedure="gate"),
        "support only": replace(plain, tried=40),
    }


def test_the_kernel_accepts_every_sampling_and_procedure():
    assert misjudged([honest(name) for name in (*CASES, "holm")], True) == []


def test_the_kernel_rejects_every_forgery():
    unearned_round = with_verdict(honest("holm"), 0, "undecided")
    assert misjudged([*forgeries().values(), unearned_round], False) == []


def test_verify_names_the_claim_that_is_too_strong(unproved):
    for message, forged in forgeries().items():
        with pytest.raises(CertificateRejected, match=message):
            riskproof.verify(replace(forged, witness=None))
    assert not unproved


@pytest.mark.parametrize("name", [*CASES, "holm"])
def test_a_saved_certificate_recounts_without_its_witness(name, tmp_path, unproved):
    replace(honest(name), witness=None).save(tmp_path / "c.json")
    data = PRICED if name == "holm" else CASES[name][0]
    result = riskproof.verify(tmp_path / "c.json", data=data)
    assert result.counted
    assert result.candidates == honest(name).candidates


def test_the_best_of_those_that_passed_is_selected(unproved):
    assert [c.objective for c in honest("holm").candidates] == [9, 4, 1]
    assert json.loads(honest("holm").to_json())["selected"] == "near"
    for other in "clear", "far", None:
        with pytest.raises(CertificateRejected, match="not the best of those that passed"):
            riskproof.verify(replace(honest("holm"), selected=other))
    none = by_holm(PRICED, "refused <= 0.1%", objective=Objective.parse("minimize cost"))
    assert json.loads(none.to_json())["selected"] is None


@pytest.mark.parametrize(
    ("column", "message"),
    [("correct", "differences of 'good'"), ("refused", "in 'refused'"), ("latency", "quantile")],
)
def test_other_data_is_found_out(column, message, unproved):
    data, good = release(), slice(600, 1200)
    changed = {
        "correct": data["correct"][good][::-1].copy(),
        "refused": 0,
        "latency": np.minimum(data["latency"][good], 1) + 4 * (data["latency"][good] > 4),
    }
    data[column][good] = changed[column]
    with pytest.raises(CertificateRejected, match=message):
        riskproof.verify(honest("plain"), data=data)


def test_a_malformed_certificate_is_refused():
    plain = honest("plain")
    for malformed in (
        replace(plain, requirements=plain.requirements[:2]),
        replace(plain, requirements=("p90(latency) <= 5", *plain.requirements[1:])),
        replace(plain, samples=plain.samples[1:]),
        replace(plain, baseline=None),
        replace(plain, reading=None),
        replace(plain, selected="good"),
        replace(honest("holm"), selected="nobody"),
        replace(plain, sampling="anytime"),
        with_row(plain, 0, 1, target=Decimal("0.5")),
        with_row(plain, 0, 0, differences=None),
        with_row(plain, 0, 0, upper=None),
        with_row(plain, 0, 2, at_limit=None),
        with_row(plain, 0, 2, lower=None),
        with_row(plain, 0, 0, upper=Decimal("1e999999")),
        with_row(plain, 0, 0, lower=Decimal("NaN")),
    ):
        with pytest.raises(InputError):
            riskproof.verify(malformed)
