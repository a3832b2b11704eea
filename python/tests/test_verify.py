"""Verifying certificates: Python names the claim that fails, and the kernel agrees on its own."""

import json
import pickle
from decimal import Decimal

import numpy as np
import pytest
from batches import misjudged
from msgspec.structs import replace

import riskproof
from riskproof.api.proving import check_in_kernel
from riskproof.bounds import search, tails
from riskproof.bounds.witnesses import TRIVIAL, Kl
from riskproof.kinds import load
from riskproof.kinds.selection.checks import lean_source, overclaims, searched
from riskproof.lean import kernel

LOSSES = np.arange(2000)[:, None] < np.array([150, 138, 600, 138])
NAMES = ["a", "b", "c", "d"]
HONEST = riskproof.certify(LOSSES, losses=True, names=NAMES, method="hoeffding")
STEP = Decimal("0.000001")


def with_candidate(position, **changes):
    candidates = list(HONEST.candidates)
    candidates[position] = replace(candidates[position], **changes)
    return replace(HONEST, candidates=tuple(candidates))


OVERCLAIMS = {
    "upper bound of 'b'": with_candidate(1, upper=HONEST.candidates[1].upper - STEP),
    "upper bound of 'c'": with_candidate(2, upper=HONEST.candidates[2].upper - STEP),
    "lower bound of 'a'": with_candidate(0, lower=HONEST.candidates[0].lower + STEP),
    "upper bound of 'd'": with_candidate(3, errors=139),
    "excess risk is 0.071": replace(HONEST, excess_risk=HONEST.excess_risk - STEP),
    "excess risk": replace(HONEST, eta=Decimal("0.006"), selected="a"),
    "selected candidate is 'a'": replace(HONEST, selected="a"),
    "selected candidate is 'd'": replace(HONEST, selected="d"),
    "counts select 'a'": replace(HONEST, eta=Decimal("0.006"), excess_risk=Decimal(1)),
    "leave out 'a'": replace(HONEST, contenders=("b", "d")),
    "tried is 3": replace(HONEST, tried=3),
    "bound of 'a' .* other failures": replace(HONEST, tried=5),
    "upper bound of 'a' is": replace(HONEST, delta=Decimal("0.049")),
    "bound of 'a' is": replace(HONEST, examples=4000),
}


@pytest.mark.parametrize("claim", OVERCLAIMS)
def test_an_overclaim_is_named(claim):
    with pytest.raises(riskproof.CertificateRejected, match=claim):
        riskproof.verify(OVERCLAIMS[claim])


def test_the_kernel_rejects_each_overclaim_too():
    assert not misjudged(list(OVERCLAIMS.values()), False)
    with pytest.raises(riskproof.CertificateRejected, match="Lean's checker"):
        check_in_kernel(OVERCLAIMS["tried is 3"])


def test_a_certificate_may_claim_less():
    weaker = with_candidate(1, lower=Decimal("-0"), upper=Decimal(1))
    weaker = replace(
        weaker, excess_risk=Decimal("0.5"), contenders=tuple(NAMES), delta=Decimal("0.1")
    )
    assert riskproof.verify(weaker).verified


def with_risk(limit):
    first, *rest = HONEST.witness
    return replace(HONEST, witness=(replace(first, risk=limit), *rest))


def assert_searched_again(hinted, lean):
    result = riskproof.verify(hinted, lean=lean)
    assert (result.verified, result.to_json()) == (True, hinted.to_json())
    assert lean.read_text(encoding="utf-8") == lean_source(searched(HONEST))


@pytest.mark.parametrize(
    "hinted",
    [
        replace(HONEST, witness=None),
        replace(HONEST, witness=HONEST.witness[1:]),
        with_risk(TRIVIAL),
    ],
    ids=["missing", "short", "too weak"],
)
def test_a_witness_that_falls_short_is_replaced_at_once(hinted, unproved, tmp_path):
    assert_searched_again(hinted, tmp_path / "check.lean")
    assert unproved == [searched(HONEST)]


def test_a_false_witness_is_replaced_once_the_kernel_rejects_it(tmp_path):
    assert_searched_again(with_risk(Kl(Decimal("0.08"))), tmp_path / "check.lean")


def test_python_does_not_veto_a_witness_that_its_search_would_not_find(monkeypatch):
    monkeypatch.setattr(search, "hoeffding_bounds", lambda losses, *_: [TRIVIAL] * len(losses))
    assert any(overclaims(searched(HONEST)))
    assert riskproof.verify(HONEST).verified


def test_neither_printing_nor_checking_a_result_searches(monkeypatch):
    result = riskproof.certify(LOSSES * np.linspace(0, 1, 2000)[:, None], losses=True)
    for module, name in [
        (search, "cheap_bounds"),
        (search, "exact_bound"),
        (tails, "upper_log_odds"),
    ]:
        monkeypatch.delattr(module, name)
    assert "Gap to best" in str(result)
    assert "Gap to best" in result._repr_html_()
    assert riskproof.verify(result).verified


def test_names_never_reach_lean(tmp_path):
    names = ["-/ #exit", '"\n axiom no : False', "⟨⟩", "{radius}"]
    result = riskproof.certify(LOSSES, losses=True, names=names, method="hoeffding")
    assert riskproof.verify(result, lean=tmp_path / "check.lean").verified
    assert (tmp_path / "check.lean").read_text(encoding="utf-8") == lean_source(HONEST)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("by decide +kernel", "sorry"),
        ("theorem header : checkHeader certificate witness = true := by decide +kernel",
         "axiom header : checkHeader certificate witness = true"),
        ("#print axioms guarantee", ""),
        ("#print axioms guarantee", "#print axioms guarantee\n#eval (IO.Process.exit 9 : IO Unit)"),
    ],
    ids=["sorry", "axiom", "silence", "crash"],
)  # fmt: skip
def test_nothing_but_a_proof_reads_as_verified(monkeypatch, old, new):
    check = kernel.check
    monkeypatch.setattr(kernel, "check", lambda text: check(text.replace(old, new)))
    with pytest.raises(riskproof.LeanUnavailable, match="no verdict"):
        riskproof.verify(HONEST)


def test_a_time_out_is_no_verdict(monkeypatch):
    monkeypatch.setattr(kernel, "TIME_LIMIT_SECONDS", 0)
    with pytest.raises(riskproof.LeanUnavailable, match="no verdict"):
        riskproof.verify(HONEST)


@pytest.mark.usefixtures("unproved")
def test_a_recount_that_matches_is_reported():
    result = riskproof.verify(HONEST, data=LOSSES, names=NAMES)
    assert "the counts match the data" in str(result)


@pytest.mark.parametrize(
    ("data", "names", "message"),
    [
        (LOSSES[:-1], NAMES, "2,000 examples, but the data has 1,999"),
        (LOSSES[:, ::-1], NAMES, "150 errors for 'a', but the data has 138"),
        (LOSSES[:, :3], NAMES[:3], "no column 'd'"),
        (LOSSES[:, [0, 1, 2, 3, 0]], [*NAMES, "e"], "does not list: 'e'"),
    ],
)
def test_a_recount_that_differs_is_rejected(data, names, message):
    with pytest.raises(riskproof.CertificateRejected, match=message):
        riskproof.verify(HONEST, data=data, names=names)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_certificate_opens_unchanged(tmp_path, encoding):
    (tmp_path / "c.json").write_text(HONEST.to_json(), encoding=encoding)
    assert load(tmp_path / "c.json").to_json() == HONEST.to_json()


def test_a_result_is_a_certificate_and_pickles_whole():
    copy = pickle.loads(pickle.dumps(HONEST))
    assert isinstance(copy, riskproof.Certificate)
    assert (copy, copy.counted, str(copy)) == (HONEST, True, str(HONEST))


def test_a_certificate_too_large_to_open_is_not_saved(tmp_path):
    result = riskproof.certify({"a" * 2**24: [0, 1]}, losses=True)
    with pytest.raises(riskproof.InputError, match="shorter names"):
        result.save(tmp_path / "c.json")


def edited(**changes):
    fields = json.loads(HONEST.to_json()) | changes
    return json.dumps({key: value for key, value in fields.items() if value is not None})


def with_fields(method="hoeffding", envelope=None, **fields):
    first, *rest = json.loads(HONEST.to_json())["candidates"]
    return edited(method=method, candidates=[first | fields, *rest], **envelope or {})


def with_limit(**limit):
    return edited(witness=[{"risk": limit}] * 4)


FIRST = {"format": 1, "kind": None, "sampling": None, "witness": None}
COINS = {"bins": [[0, 0, 1850, 0], [10**9, 10**9, 150, 150 * 10**9]]}

MALFORMED = {
    "Expecting value": "",
    "Expected `object`": "[]",
    "while decoding a JSON array": "[" * 1_000_000,
    "Unterminated|Expecting": HONEST.to_json()[:200],
    "missing required field": '{"format": 1}',
    "'tried' appears twice": HONEST.to_json().replace('"tried"', '"tried": 9, "tried"'),
    "this version reads 1 to 2": edited(format=3),
    "must name a kind": edited(sampling=None),
    "1 names none": edited(format=1),
    r"\$.sampling": edited(sampling="folds"),
    r"\$.reading.missing": edited(reading={"missing": "skip"}),
    "only format 1 has the method": edited(method="kl+paired"),
    "format 1 has no witness": edited(format=1, kind=None, sampling=None),
    "format 1 has no .*histogram": with_fields("exact", FIRST, histogram=COINS),
    "only the exact methods have histograms": with_fields("kl", histogram=COINS),
    "only exact.paired has differences": with_fields("exact", differences=COINS),
    "in place of disagreements": with_fields("exact+paired", differences=COINS, disagreements=12),
    "have no histogram": with_fields("exact+paired", histogram=COINS, disagreements=12),
    "slack of the histogram": with_fields("exact", histogram=COINS | {"slack": -1}),
    "without overlap": with_fields("exact", histogram={"bins": COINS["bins"][::-1]}),
    "number of bins": with_fields("exact+paired", differences={"bins": []}),
    "count or a sum": with_fields("exact", histogram={"bins": [[0, 5, 2001, 0]]}),
    r"witness.0..risk.test": with_limit(test="wald", bound="0.5"),
    "must be 1, since it names no test": with_limit(test="none", bound="0.5"),
    "bound of a witness's risk": with_limit(test="kl", bound="1.5"),
    "stake of a witness's risk": with_limit(test="bet", bound="0.5", stake="1"),
    "rate of a witness's risk": with_limit(test="two_limits", bound="0.5", rate="-1"),
    "below in a witness's": with_limit(test="blocks", bound="0.5", stake="0.5", above=1, below=1),
    "kind is .*lottery": edited(kind="lottery"),
    r"got `array` - at `\$.kind": edited(kind=["selection"]),
    r"got `str` - at `\$.format": edited(format="2"),
    "every format but 1 must name a kind": HONEST.to_json().replace('"selection"', "null"),
    "unknown field `verified`": edited(verified=True),
    r"\$.method": edited(method="wald"),
    r"\$.examples": edited(examples="2000"),
    r"\$.tried": edited(tried=True),
    "digits": HONEST.to_json().replace("2000", "9" * 10_000),
    "needs tried to be at least 2": edited(method="exact+paired", tried=1),
    "errors of 'a' may have at most 30": with_fields(errors="1e-999999999"),
    "errors_at_least of 'a' must be from 0 to 150": with_fields(errors_at_least=151),
    "must be whole for the method exact": with_fields("exact", errors="150.5"),
    "only the method exact.paired": with_fields(disagreements=12),
    "only the method kl.paired": with_fields("exact+paired", moments=["1", "0", "1"]),
    "moments of 'a' must be from 0": with_fields("kl+paired", FIRST, moments=["-1", "0", "1"]),
    "errors of 'c' must be from 0 to 500": edited(examples=500),
    "delta must be": edited(delta="NaN"),
    "eta must be": edited(eta="-0.1"),
    "decimal places": edited(excess_risk="1e-999999999"),
    "'z' is not one of": edited(selected="z"),
    "listed twice": edited(contenders=["a", "a"]),
    "number of candidates": edited(candidates=[]),
    "two candidates are named 'b'": HONEST.to_json().replace('"name": "c"', '"name": "b"'),
    "over 32 MB": " " * (32 * 2**20 + 1),
}


@pytest.mark.parametrize("message", MALFORMED)
def test_a_malformed_certificate_is_refused(tmp_path, message):
    (tmp_path / "c.json").write_text(MALFORMED[message])
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.verify(tmp_path / "c.json")
