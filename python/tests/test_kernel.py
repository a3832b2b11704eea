"""Lean's checker and Python agree: it accepts what Python emits, and rejects one step more."""

import random
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

import riskproof
from riskproof.api import check_in_kernel
from riskproof.kinds.selection import support
from riskproof.kinds.selection.search import strongest
from riskproof.losses import Losses
from riskproof.settings import Settings


def summarized(examples, errors, comparisons, fractional=False):
    """Losses of more examples than fit in memory, held as a cluster would report them."""
    ledgers = SimpleNamespace(summaries=lambda _: [np.array(comparisons)])
    positions = {name: position for position, name in enumerate(errors)}
    return Losses(examples, errors, {}, fractional, ledgers, positions)


def generated(seed):
    """Counts of any size, with ties, empty and full counts, and rivals near and far."""
    draw = random.Random(seed)
    examples = draw.choice([1, 10**9, *(draw.randint(2, 10**size) for size in range(1, 10))])
    base = draw.choice([0, 1, examples // 50, examples // 2, examples - 1])
    pairs = [(0, 0)] * 2 + [(0, examples - base)]
    for _ in range(9):
        near = draw.randint(0, 10 ** draw.randint(0, 9))
        worse = near + draw.randint(0, 8 * int(near**0.5) + 2)
        worse = min(worse, examples - base)
        pairs.append((min(near, base, worse), worse))
    errors = {str(k): base - better + worse for k, (better, worse) in enumerate(pairs)}
    method = ["auto", "auto", "exact", "kl", "hoeffding"][seed % 5]
    if seed % 5 in (1, 3):
        scale = Decimal(draw.choice(["0.000001", "0.3", "1"]))
        sums = [
            [(b + s * w) * float(scale) ** n for n, s in ((2, 1), (3, -1), (4, 1))]
            for b, w in pairs
        ]
        errors = {name: total * scale for name, total in errors.items()}
        counts = summarized(examples, errors, sums, fractional=True)
    else:
        counts = summarized(examples, errors, list(map(sum, pairs)))
    delta = draw.choice(["0.05", "0.05", "0." + "9" * 330, "1e-300", "7e-9"])
    tried = draw.choice([None, None, 13, 2**1000])
    return strongest(counts, Settings.read(method, delta, draw.choice([0, "0.01", 1]), tried), None)


@pytest.mark.parametrize("seed", range(10))
def test_the_kernel_accepts_what_python_emits(seed):
    assert riskproof.verify(generated(seed)).verified


@pytest.mark.parametrize("method", ["exact", "kl", "hoeffding"])
def test_the_kernel_accepts_the_limits(method):
    options = {"tried": 2**1000, "delta": "1e-300", "method": method, "verify": True}
    assert riskproof.bound(examples=10**9, errors=3 * 10**8, **options).verified


def test_a_bound_next_to_the_mean_is_accepted():
    result = riskproof.bound(examples=976_550_227, errors=796_025_594, delta="0.9999")
    assert riskproof.verify(result).verified


def test_the_kernel_accepts_totals_that_are_known_within_a_range():
    counts = Losses(50_000, {"a": 5003, "b": 4990, "c": 9000}, {"a": 4998, "b": 4985})
    certificate = strongest(counts, Settings.read("auto", "0.05", 0, None), None)
    exactly = riskproof.bound(examples=50_000, errors=4985, tried=3).winner
    assert riskproof.verify(certificate).winner.lower == exactly.lower
    assert certificate.winner.upper > exactly.upper


RANDOM = np.random.default_rng(0)
BINARY = (RANDOM.random((2000, 1)) < 0.1) ^ (RANDOM.random((2000, 3)) < [0.01, 0.012, 0.04])
GRADED = BINARY * RANDOM.random((2000, 1))
HONEST = {
    "exact": riskproof.certify(BINARY, losses=True),
    "kl": riskproof.certify(GRADED, losses=True),
}
STEP = Decimal("0.000002")


def with_rival(certificate, **changes):
    rival = next(c for c in certificate.contenders if c != certificate.selected)
    candidates = tuple(
        replace(c, **changes) if c.name == rival else c for c in certificate.candidates
    )
    return replace(certificate, candidates=candidates)


def with_winner(certificate, lower=0, upper=0):
    winner = certificate.winner
    moved = winner.with_interval(winner.lower + lower, winner.upper + upper)
    return replace(
        certificate, candidates=tuple(moved if c is winner else c for c in certificate.candidates)
    )


OVERCLAIMS = {
    "upper bound": lambda c: with_winner(c, upper=-STEP),
    "lower bound": lambda c: with_winner(c, lower=STEP),
    "excess risk is": lambda c: replace(c, excess_risk=c.excess_risk - STEP),
    "leave out": lambda c: replace(c, contenders=(c.selected,)),
    "excess risk": lambda c: with_rival(c, disagreements=None, moments=None),
}


@pytest.mark.parametrize("kind", HONEST)
@pytest.mark.parametrize("claim", OVERCLAIMS)
def test_a_paired_overclaim_is_named_and_the_kernel_rejects_it_too(kind, claim):
    forged = OVERCLAIMS[claim](HONEST[kind])
    with pytest.raises(riskproof.CertificateRejected, match=claim):
        riskproof.verify(forged)
    with pytest.raises(riskproof.CertificateRejected, match="Lean's checker"):
        check_in_kernel(forged)


@pytest.mark.parametrize("kind", HONEST)
def test_a_paired_certificate_may_claim_less(kind):
    honest = HONEST[kind]
    vague = tuple(c.with_interval(Decimal(0), Decimal(1)) for c in honest.candidates)
    assert honest.contenders == ("0", "1")
    assert riskproof.verify(replace(honest, candidates=vague, contenders=("0", "1", "2"))).verified


def test_the_kernel_does_not_trust_pythons_level(monkeypatch):
    true_level = support.level
    monkeypatch.setattr(support, "level", lambda *a: true_level(*a) - Decimal("1e-20"))
    with pytest.raises(riskproof.CertificateRejected, match="Lean's checker"):
        riskproof.certify(BINARY, losses=True, verify=True)


def test_impossible_disagreements_are_rejected():
    rival = HONEST["exact"].candidates[1 - int(HONEST["exact"].selected)]
    with pytest.raises(riskproof.CertificateRejected, match="do not fit"):
        riskproof.verify(with_rival(HONEST["exact"], disagreements=rival.disagreements + 1))


@pytest.mark.parametrize(
    ("kind", "data", "message"), [("exact", BINARY, "differ on"), ("kl", GRADED, "moments")]
)
def test_a_recount_covers_the_comparisons(kind, data, message, tmp_path):
    HONEST[kind].save(tmp_path / "c.json")
    assert riskproof.verify(tmp_path / "c.json", data=data).verified
    shuffled = np.column_stack([data[::-1, 0], data[:, 1:]])
    with pytest.raises(riskproof.CertificateRejected, match=message):
        riskproof.verify(tmp_path / "c.json", data=shuffled)
