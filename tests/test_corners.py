"""For every kind and sampling, the kernel accepts what Python emits, and rejects one step more."""

from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from functools import partial

import numpy as np
import pytest
from batches import misjudged
from kinds.corners import (
    LAYOUTS,
    SAMPLES,
    VERBS,
    assert_sound,
    binary,
    corners,
    given_sizes,
    graded,
    ids,
    samplings,
)
from loaded import load_losses
from msgspec.structs import replace
from repeated import repeated

import riskproof
from riskproof.bounds import stakes
from riskproof.common.settings import Settings
from riskproof.common.validation import BILLION
from riskproof.kinds import load
from riskproof.kinds.comparison import search as comparison
from riskproof.kinds.ranking import search as ranking
from riskproof.kinds.selection import premises
from riskproof.kinds.selection import search as selection

pytestmark = pytest.mark.usefixtures("short_exact_tests")

STEP = Decimal("0.000002")


@pytest.mark.parametrize("turn", range(len(VERBS)), ids=VERBS)
def test_every_corner_is_saved_recounted_and_accepted(turn, tmp_path):
    """The kinds take turns at the kernel, so that it sees each sample with every kind."""
    emitted, verb = [], list(VERBS.values())[turn]
    for _, losses, options in corners():
        (result := verb(losses, **options)).save(tmp_path / "c.json")
        emitted.append(certificate := load(tmp_path / "c.json"))
        assert certificate.to_json() == result.to_json()
        arrays = {name: options.get(name) for name in ("by", "cluster")}
        assert_sound(certificate, load_losses(losses, certificate.reading, **arrays)[0])
    assert len(emitted) == len(samplings(1)) * len(SAMPLES) + 2 * len(LAYOUTS)
    assert not misjudged(emitted[turn :: len(VERBS)], True)


def test_what_only_some_kinds_have_is_accepted():
    emitted = []
    for options in samplings(300).values():
        tolerant = riskproof.certify(graded(300)[:, ::-1], losses=True, eta="0.1", **options)
        assert (
            tolerant.selected
            == "0"
            != riskproof.certify(graded(300)[:, ::-1], losses=True).selected
        )
        alone = [
            verb(binary(300)[:, :1], losses=True, tried=3, **options)
            for verb in (riskproof.certify, riskproof.rank)
        ]
        by_intervals = riskproof.rank(graded(300), losses=True, tried=101, **options)
        emitted += [tolerant, *alone, by_intervals]
    totals = riskproof.rank({"a": "91%", "b": "93%", "c": "70%"}, scores=True, examples=900)
    assert (by_intervals.method, totals.method) == ("exact", "exact")
    assert not misjudged([*emitted, totals], True)


def test_a_tolerance_that_is_met_exactly_or_just_missed_is_accepted():
    """Given the sizes, a total over the size of a cluster has no last digit."""
    certify = partial(given_sizes, VERBS["selection"])
    close, far = np.arange(300)[:, None] < [4, 1], np.arange(101)[:, None] < [101, 1]
    met = certify(close, eta="0.01", cluster=np.arange(300) // 3)
    missed = certify(far, eta=f"0.{10**32 // 101}", cluster=ids(101))
    assert (met.selected, missed.selected) == ("0", "1")
    assert not misjudged([met, missed], True)


def billion(loss, sampling):
    """Two candidates that differ by little more than can be told, and one that is seldom wrong."""
    cells = np.array([[loss, 0, loss, 0, 0], [0, loss, loss, 0, 0], [0, 0, 0, loss, 0]])
    weights = np.array([100_000, 104_000, 10**8, 5, 9 * 10**8 - 204_005])
    whole = repeated(cells, weights, loss < BILLION)
    if sampling in ("independent", "anytime"):
        return whole
    first = weights // 10 * 4
    parts = {"1": first, "10000": weights - first}
    layers = {
        name: repeated(cells[:, n > 0], n[n > 0], loss < BILLION) for name, n in parts.items()
    }
    fields = {"sampling": sampling, "strata": layers}
    if sampling == "capped-clusters":
        fields |= {"clusters": int(first.sum()) + 60_001, "cluster_size": 10_000}
    return type(whole)(**vars(whole) | fields)


def test_a_billion_examples_are_accepted():
    emitted = []
    for n, sampling in enumerate(("independent", "anytime", "groups", "capped-clusters") * 2):
        losses = billion(BILLION if n < 4 else BILLION // 3, sampling)
        settings = Settings.read("auto", "0.05", 0, None, sampling == "anytime")
        for certificate in (
            selection.strongest(losses, settings, None),
            comparison.strongest(losses, "1", settings, None),
            ranking.strongest(losses, settings, None),
        ):
            assert (certificate.examples, certificate.sampling) == (10**9, sampling)
            assert_sound(certificate, losses)
            emitted.append(certificate)
    assert not misjudged(emitted[:12:2] + emitted[13::2], True)


def moved(certificate, field, position, **steps):
    records = list(getattr(certificate, field))
    changes = {name: getattr(records[position], name) + step for name, step in steps.items()}
    records[position] = replace(records[position], **changes)
    return replace(certificate, **{field: tuple(records)})


def one_step_more(c):
    """Each claim made a little stronger, with what Python is to say of it."""
    if c.kind == "comparison":
        yield "gain_lower of '0'", moved(c, "candidates", 0, gain_lower=STEP)
        yield "gain_upper of '2'", moved(c, "candidates", 1, gain_upper=-STEP)
    elif c.kind == "ranking":
        yield "rank of '2'", moved(c, "candidates", 2, best_rank=1)
        yield "rank of '0'", moved(c, "candidates", 0, worst_rank=-1)
    elif c.groups:
        yield "in the group '0', the upper", moved(c, "groups", 0, upper=-STEP)
        yield "in the group '1', the lower", moved(c, "groups", 1, lower=STEP)
    else:
        yield "upper bound of '0'", moved(c, "candidates", 0, upper=-STEP)
        yield "excess risk", replace(c, excess_risk=c.excess_risk - STEP)


def test_one_step_more_is_named_and_the_kernel_rejects_it_too():
    forged = []
    for options in samplings(300).values():
        honest = [verb(binary(300), **options) for verb in VERBS.values()]
        honest.append(VERBS["ranking"](binary(300), tried=101, **options))
        for message, certificate in (each for c in honest for each in one_step_more(c)):
            with pytest.raises(riskproof.CertificateRejected, match=message):
                riskproof.verify(certificate)
            forged.append(certificate)
    assert not misjudged(forged, False)


def test_a_file_without_its_witness_verifies_against_its_data(unproved, tmp_path):
    options = samplings(300)["groups"]
    for kind, verb in VERBS.items():
        replace(verb(graded(300), **options), witness=None).save(tmp_path / "c.json")
        result = riskproof.verify(tmp_path / "c.json", data=graded(300), **options)
        assert (result.kind, result.counted, result.witness) == (kind, True, None)
    assert len(unproved) == len(VERBS)
    assert not misjudged(unproved, True)


def test_the_kernel_does_not_trust_pythons_shares(monkeypatch):
    """Each is one share short, or has stakes or groups that take more than there is."""
    for module in ("claims", "search"):
        monkeypatch.setattr(f"riskproof.kinds.ranking.{module}.pairs", lambda _: 5)
    monkeypatch.setattr("riskproof.kinds.comparison.claims.shares", lambda _: 3)
    monkeypatch.setattr(stakes, "_SHARE", Context(prec=1, rounding=ROUND_UP))
    monkeypatch.setattr(premises, "Context", lambda **_: Context(prec=1, rounding=ROUND_UP))
    losses, select = binary(300), VERBS["selection"]
    forged = [VERBS[kind](losses) for kind in ("ranking", "comparison")]
    assert not misjudged([*forged, select(losses, anytime=True)], False)
    monkeypatch.setattr(stakes, "_SHARE", Context(prec=4, rounding=ROUND_DOWN))
    assert not misjudged([select(losses, by=ids(100, 100, 100))], False)
