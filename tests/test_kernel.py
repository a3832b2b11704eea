"""Lean's checker and Python agree: it accepts what Python emits, and rejects one step more."""

import itertools
import math
import random
from decimal import Decimal

import generated
import numpy as np
import pytest
from batches import misjudged
from msgspec.structs import replace
from repeated import repeated

import riskproof
from riskproof.bounds.search import exact_bound
from riskproof.bounds.summaries import Histogram, Ternary
from riskproof.bounds.witnesses import HALF, TRIVIAL
from riskproof.common.settings import Settings
from riskproof.common.validation import BILLION
from riskproof.kinds.ranking import literal, record
from riskproof.kinds.selection import premises
from riskproof.kinds.selection.checks import is_witnessed, miscounts, overclaims, searched
from riskproof.kinds.selection.record import Witness
from riskproof.kinds.selection.search import strongest
from riskproof.losses import Losses


def close_race(seed):
    """Two candidates, of which the first leads by up to six standard errors."""
    draw = random.Random(seed)
    examples = draw.choice([10**9, 10 ** draw.randint(2, 8)])
    behind = draw.randint(0, min(examples // 4, 10 ** draw.randint(0, 9)))
    ahead = behind + draw.randint(0, 6 * math.isqrt(2 * behind + 1))
    both = draw.randint(0, (examples - ahead - behind) // 2)
    weights = np.array([behind, ahead, both, examples - behind - ahead - both])
    loss = draw.choice([BILLION, BILLION, draw.randrange(BILLION)])
    cells = np.array([[loss, 0, loss, 0], [0, loss, loss, 0]])[:, weights > 0]
    settings = {"method": "auto", "delta": draw.choice(["0.05", "0.9", "1e-9"]), "eta": 0}
    return cells, weights[weights > 0], loss < BILLION, settings | {"tried": None}


def always_differ(seed):
    """The first candidate is selected although it is wrong, and the other right, on all but one."""
    settings = {"method": "auto", "delta": "0.05", "eta": 1, "tried": None}
    return np.array([[BILLION, 0], [0, BILLION]]), np.array([10**seed - 1, 1]), False, settings


def emitted(source, seed):
    """A certificate on up to 10⁹ examples, and its losses."""
    cells, weights, fractional, settings = source(seed)
    losses = repeated(cells, weights, fractional, rounded=seed % 3 == 0)
    return strongest(losses, Settings.read(**settings), None), losses


def with_exact_leads(certificate):
    """The search spares the kernel an exact test where a cheap one rules the rival out."""
    known, witness = premises.Premises(certificate), list(certificate.witness)
    for position, rival in enumerate(certificate.candidates):
        versus = (digest := known.versus(rival)) and digest.plain
        if isinstance(versus, Ternary) and witness[position].lead.bound < HALF:
            lead = exact_bound(versus, TRIVIAL, known.pair_log_inv_alpha, 2, most_steps=300)
            witness[position] = replace(witness[position], lead=lead)
    return replace(certificate, witness=tuple(witness))


def uses(certificate):
    """Each test in its witness, with the summary that it is applied to and its side of 1/2."""
    known = premises.Premises(certificate)
    for candidate, limits in zip(certificate.candidates, certificate.witness, strict=True):
        own, versus = known.losses(candidate), known.versus(candidate)
        for limit, digest in ((limits.risk, own), (limits.success, own), (limits.lead, versus)):
            side = int(limit.bound.compare(HALF)) if digest is versus else None
            yield limit.__struct_config__.tag, type(digest and digest.plain).__name__, side


def test_the_kernel_accepts_what_python_emits():
    seen, sample = set(), []
    inputs = itertools.product([generated.summarized, close_race], range(150))
    for source, seed in [*inputs, *((always_differ, seed) for seed in range(1, 10))]:
        certificate, losses = emitted(source, seed)
        certificate.check_well_formed()
        assert is_witnessed(certificate)
        assert not [*overclaims(certificate), *overclaims(searched(certificate))]
        assert not list(miscounts(certificate, losses))
        corners = certificate.examples == 10**9, certificate.delta < Decimal("1e-200")
        for variant in (certificate, with_exact_leads(certificate)):
            if new := {(*use, *corners) for use in uses(variant)} - seen:
                seen |= new
                sample.append(variant)
    assert {use[:3] for use in seen} >= {
        *[(test, "Total", None) for test in ("hoeffding", "kl")],
        *[(test, "Bins", side) for test in ("bet", "blocks") for side in (None, -1, 1)],
        *[("exact", "Ternary", side) for side in (-1, 1)],
        *[(test, "Ternary", 1) for test in ("blocks", "two_limits")],
        ("binomial", "Binary", None),
        ("binomial", "Ternary", 0),
    }
    assert ("blocks", "Bins", None, True, False) in seen
    assert not misjudged(sample, True)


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
GRADED = BINARY * RANDOM.integers(1, 4, (2000, 1)) / 3
HONEST = {
    "binary": riskproof.certify(BINARY, losses=True),
    "graded": riskproof.certify(GRADED, losses=True),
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
    "excess risk": lambda c: with_rival(c, disagreements=None, differences=None),
}


@pytest.mark.parametrize("kind", HONEST)
def test_a_paired_overclaim_is_named_and_the_kernel_rejects_it_too(kind):
    forgeries = {claim: forge(HONEST[kind]) for claim, forge in OVERCLAIMS.items()}
    for claim, forged in forgeries.items():
        with pytest.raises(riskproof.CertificateRejected, match=claim):
            riskproof.verify(forged)
    assert not misjudged(list(forgeries.values()), False)


@pytest.mark.parametrize("kind", HONEST)
def test_a_paired_certificate_may_claim_less(kind):
    honest = HONEST[kind]
    vague = tuple(c.with_interval(Decimal(0), Decimal(1)) for c in honest.candidates)
    assert honest.contenders == ("0", "1")
    assert riskproof.verify(replace(honest, candidates=vague, contenders=("0", "1", "2"))).verified


def test_the_kernel_does_not_trust_pythons_level(monkeypatch):
    true_level = premises.log_inv_alpha
    monkeypatch.setattr(premises, "log_inv_alpha", lambda *a: true_level(*a) - Decimal("1e-20"))
    with pytest.raises(riskproof.CertificateRejected, match="Lean's checker"):
        riskproof.certify(BINARY, losses=True, verify=True)


def with_own(certificate, **changes):
    candidates = certificate.candidates
    changed = (replace(c, **changes) if c is certificate.winner else c for c in candidates)
    return replace(certificate, candidates=tuple(changed))


def test_impossible_summaries_are_rejected_even_if_nothing_is_claimed():
    binary, graded = HONEST.values()
    rival = binary.candidates[1 - int(binary.selected)]
    total = int(graded.candidates[1 - int(graded.selected)].errors * BILLION)
    impossible = [
        with_rival(binary, disagreements=rival.disagreements + 1),
        with_rival(binary, disagreements=rival.errors + binary.winner.errors + 2),
        with_rival(binary, errors_at_least=rival.errors - 2),
        with_own(binary, disagreements=2),
        with_rival(graded, histogram=Histogram(((0, BILLION, 1999, total),))),
        with_rival(graded, histogram=Histogram(((0, BILLION, 2000, total + 1),))),
        with_rival(graded, histogram=Histogram(((0, BILLION // 100, 2000, total),))),
        with_rival(graded, differences=Histogram(((-BILLION, BILLION, 2000, 500 * BILLION),))),
        with_own(graded, differences=Histogram(((-9, -9, 1000, -9000), (9, 9, 1000, 9000)))),
    ]
    vague = [
        replace(
            c,
            candidates=tuple(x.with_interval(Decimal(0), Decimal(1)) for x in c.candidates),
            contenders=("0", "1", "2"),
            excess_risk=Decimal(1),
            witness=(Witness(),) * 3,
        )
        for c in (binary, graded, *impossible)
    ]
    for certificate in vague[2:]:
        with pytest.raises(riskproof.CertificateRejected, match="not fit"):
            riskproof.verify(certificate)
    assert misjudged(vague, False) == vague[:2]


def ladder(seed):
    """Twenty candidates, so close that Holm's procedure takes several rounds."""
    draw = np.random.default_rng(seed)
    return riskproof.rank(draw.random((400, 20)) < np.linspace(0.1, 0.8, 20), losses=True)


def test_the_kernel_infers_the_wins_that_the_file_leaves_out():
    rankings = list(map(ladder, range(16, 20)))
    rounds = [{win.shares for each in r.witness for win in each.wins} for r in rankings]
    assert max(map(len, rounds)) >= 3
    for ranking in rankings:
        stored = sum(len(c.wins) for c in ranking.candidates)
        assert literal.lean_source(ranking).count(".ternary") < stored
    assert not misjudged(rankings, True)


def test_a_chain_stands_in_only_for_a_win_at_a_level_as_easy_as_all_its_links():
    def needed(first, second, across):
        hard = {shares: (None, record.Tested(shares, None)) for shares in (4, 6)}
        return literal._needed([{1: hard[first], 2: hard[across]}, {2: hard[second]}, {}])[0]

    assert needed(6, 6, 6) == needed(6, 4, 4) == needed(4, 6, 4) == [1]
    assert needed(4, 6, 6) == needed(6, 4, 6) == [1, 2]


def test_a_total_stands_in_for_a_histogram_only_where_hoeffding_shows_the_win():
    first = np.arange(400) % 7 / 20
    gaps = np.arange(130, 170, 4) / 1000
    rankings = [riskproof.rank(np.column_stack([first, first + gap]), losses=True) for gap in gaps]
    enough = math.sqrt(2 * math.log(4 / 0.05) / 400)
    assert [".hoeffding" in literal.lean_source(r) for r in rankings] == list(gaps > enough)
    assert gaps[0] < enough < gaps[-1]
    assert not misjudged(rankings, True)


def test_the_kernel_infers_no_win_across_a_missing_link(monkeypatch):
    ranking = riskproof.rank(np.arange(300)[:, None] < [0, 100, 200, 300], losses=True)
    assert [(c.best_rank, c.worst_rank) for c in ranking.candidates] == [
        (n, n) for n in range(1, 5)
    ]
    for middle, accepted in ([2], True), ([3], False):
        monkeypatch.setattr(literal, "_needed", lambda _, middle=middle: [[1], middle, [3], []])
        assert not misjudged([ranking], accepted)


@pytest.mark.parametrize(
    ("kind", "data", "message"),
    [("binary", BINARY, "differ on"), ("graded", GRADED, "differences")],
)
@pytest.mark.usefixtures("unproved")
def test_a_recount_covers_the_comparisons(kind, data, message, tmp_path):
    HONEST[kind].save(tmp_path / "c.json")
    assert riskproof.verify(tmp_path / "c.json", data=data).verified
    shuffled = np.column_stack([data[::-1, 0], data[:, 1:]])
    with pytest.raises(riskproof.CertificateRejected, match=message):
        riskproof.verify(tmp_path / "c.json", data=shuffled)


def test_a_recount_refutes_losses_of_0_or_1_whose_total_is_right():
    halves = np.repeat([[0.5], [0]], 100, axis=0)
    with pytest.raises(riskproof.CertificateRejected, match="losses of 0 or 1 for 'candidate'"):
        riskproof.verify(
            riskproof.bound(examples=200, errors=50), data=halves, names=["candidate"], losses=True
        )
