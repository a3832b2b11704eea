"""Certificates that a release saved open, whole, and pass the kernel."""

import csv
import json
import lzma

import generated
import msgspec
import pytest
from batches import misjudged
from loaded import load_losses
from msgspec.structs import replace

import riskproof
from riskproof.kinds.selection.checks import miscounts, overclaims, searched
from riskproof.lean.toolchain import PROJECT

RELEASED = PROJECT / "python/tests/data/released"


def test_the_released_certificates_verify_and_lose_nothing(unproved):
    for path in RELEASED.glob("format-1/*.json"):
        assert riskproof.verify(path).to_json() == path.read_text(), path.name
    assert len(unproved) == 16
    assert not misjudged(unproved, True)


def test_the_certificates_of_format_2_verify_recount_and_lose_nothing(unproved):
    folder = RELEASED / "format-2"
    for name, data in list(csv.reader((folder / "INDEX.csv").read_text().splitlines()))[1:]:
        result = riskproof.verify(folder / name, data=folder / data if data else None)
        assert (result.to_json(), result.counted) == ((folder / name).read_text(), bool(data))
    assert len(unproved) == 22
    assert not misjudged(unproved, True)


def test_a_released_certificate_is_recounted_from_its_data():
    result = riskproof.verify(
        RELEASED / "format-1/digits.json", data=PROJECT / "examples/digits.csv"
    )
    assert (result.counted, result.winner.errors) == (True, 18)


@pytest.fixture(scope="module")
def corpus():
    """What made each input, its seed, and the release's certificate. See `make_format_1.py`."""
    lines = lzma.decompress((RELEASED / "format-1.jsonl.xz").read_bytes()).splitlines()
    return [
        (source, seed, msgspec.convert(fields, riskproof.Certificate))
        for source, seed, fields in map(json.loads, lines)
    ]


def test_the_search_supports_thousands_and_the_kernel_a_sample_of_each_sort(corpus):
    sorts = {}
    for source, seed, certificate in corpus:
        certificate.check_well_formed()
        witnessed = searched(certificate)
        assert not list(overclaims(witnessed)), (source, seed)
        tests = frozenset(type(limits.lead) for limits in witnessed.witness)
        sorts.setdefault((certificate.method, certificate.examples == 10**9, tests), witnessed)
    assert len(corpus) > 2000
    assert len({method for method, *_ in sorts}) == 5
    assert not misjudged(list(sorts.values()), True)


@pytest.mark.usefixtures("unproved")
def test_released_certificates_are_recounted_whatever_their_data_looks_like(corpus):
    recounted = set()
    for source, seed, certificate in corpus:
        if source == "table" and seed < 140:
            result = riskproof.verify(certificate, data=generated.table(seed)[0])
        elif source == "robust" and seed < 30:
            models, X, y, _ = generated.robust(seed)
            result = riskproof.verify(certificate, data=models, X=X, y=y)
        else:
            continue
        assert result.to_json() == certificate.to_json()
        recounted.add((source, result.method))
    assert len(recounted) == 9


def test_a_recount_asks_for_no_option_that_format_1_did_not_have(unproved):
    for path in RELEASED.glob("format-1-cases/*.json"):
        riskproof.verify(path, data=RELEASED.parent / f"cases/{path.stem}.csv")
    assert len(unproved) == 6


def test_a_recount_covers_the_moments(corpus):
    seed, certificate = next(
        (seed, c)
        for source, seed, c in corpus
        if source == "table" and any(x.moments and x.moments[0] > 1 for x in c.candidates)
    )
    data, _, _ = generated.table(seed)
    lowered = (
        replace(c, moments=(c.moments[0] - 1, *c.moments[1:])) for c in certificate.candidates
    )
    forged = replace(certificate, candidates=tuple(lowered))
    found, _ = load_losses(data, certificate.reading)
    assert not list(miscounts(certificate, found))
    assert "moments" in next(miscounts(forged, found))
