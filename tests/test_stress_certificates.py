"""Mutated certificates: none that the oracle finds unsupported is accepted, by Python or Lean."""

import collections
import contextlib
import random
from decimal import Decimal

import numpy as np
import pytest
from batches import misjudged
from msgspec.structs import replace

import riskproof
from riskproof.api import proving
from riskproof.api.proving import check_in_kernel
from riskproof.bounds.witnesses import Bet, Binomial, Exact, Hoeffding, Kl, SharpenedBet, TwoLimits
from riskproof.inputs.reading import Reading
from riskproof.kinds import load
from riskproof.kinds.selection.checks import overclaims, searched
from riskproof.kinds.selection.search import _with_claims
from riskproof.lean.toolchain import PROJECT

from .mutations import accepted_after_damage, nudged, rebinned
from .oracle import unsupported

RANDOM = np.random.default_rng(0)
BINARY = (RANDOM.random((600, 1)) < 0.1) ^ (RANDOM.random((600, 4)) < [0.012, 0.01, 0.08, 0.5])
GRADED = BINARY[:, :3] * RANDOM.integers(1, 4, (600, 1)) / 3
X = RANDOM.normal(size=(600, 3))
LINEAR = [riskproof.Linear(weights) for weights in ([3, 1, 1], [3, 2, 2], [-1, 1, 1])]


def robust(*models):
    return riskproof.certify_robust(models, X, np.sign(X[:, 0]), radius=0.05, threshold=0)


def released(name):
    """A certificate of format 1, with the strongest claims that its counts now support."""
    certificate = load(PROJECT / f"python/tests/data/released/format-1/{name}.json")
    return replace(_with_claims(certificate, searched(certificate).witness), witness=None)


HONEST = {
    "exact+paired": riskproof.certify(BINARY, losses=True),
    "graded": riskproof.certify(GRADED, losses=True),
    "kl+paired": released("fractional-auto"),
    "exact": riskproof.certify(BINARY, losses=True, method="exact", eta="0.01"),
    "kl": riskproof.certify(GRADED, losses=True, method="kl"),
    "hoeffding": riskproof.certify(BINARY, losses=True, method="hoeffding"),
    "inexact": riskproof.certify({"a": "91%", "b": "93%", "c": "70%"}, scores=True, examples=900),
    "more tried": riskproof.certify(BINARY, losses=True, tried=50),
    "more tried, graded": riskproof.certify(GRADED, losses=True, tried=5),
    "alone": riskproof.bound(examples=10**9, errors=40, tried=2**1000, delta="1e-300"),
    "alone, graded": riskproof.certify(GRADED[:, :1], losses=True, tried=5),
    "robust": robust(*LINEAR),
    "upper only": robust(*LINEAR, lambda signs: signs[:, 0]),
}

FIELDS = [
    *("examples", "tried", "delta", "eta", "method", "selected", "contenders", "excess_risk"),
    *("lower", "upper", "errors", "errors_at_least", "disagreements", "moments"),
    *("histogram", "differences", "slack", "missing", "risk", "success", "lead", "unlisted"),
]
TESTS = [
    *(Hoeffding, Kl, Binomial, Exact),
    lambda bound: TwoLimits(bound, Decimal("0.05")),
    lambda bound: Bet(bound, Decimal("0.5")),
    lambda bound: SharpenedBet(bound, Decimal("0.5"), 2, 0),
]


def with_false_limit(c, position, field, draw):
    """A lower limit, perhaps with another test or hint, and all the claims that it would give."""
    witness = list(c.witness or searched(c).witness)
    limit = getattr(witness[position], field)
    bound = round(limit.bound * Decimal(draw.choice(["0.9999", "0.99", "0.9"])), 20)
    if limit.bound == 1 or draw.random() < 0.3:
        limit = draw.choice(TESTS)(bound)
    elif (hint := draw.choice(limit.__struct_fields__)) != "bound":
        limit = replace(limit, **{hint: nudged(getattr(limit, hint), draw)})
    witness[position] = replace(witness[position], **{field: replace(limit, bound=bound)})
    claimed = _with_claims(c, tuple(witness))
    return replace(claimed, witness=None) if c.format == 1 else claimed


def mutated(c, field, draw):
    x = draw.choice(c.candidates)
    if field in ("risk", "success", "lead", "unlisted"):
        return with_false_limit(c, c.candidates.index(x), field, draw)
    if field == "missing":
        return replace(c, reading=replace(c.reading or Reading(), missing="exclude"))
    if field == "selected":
        return replace(c, selected=x.name)
    if field == "contenders":
        return replace(c, contenders=tuple(sorted(set(c.contenders) ^ {x.name})))
    if field == "method":
        unpaired = dict.fromkeys(["disagreements", "moments", "differences"])
        plain = tuple(replace(y, **unpaired) for y in c.candidates)
        method = draw.choice(["hoeffding", "kl", "exact", "kl+paired", "exact+paired"])
        return replace(c, method=method, candidates=plain)
    if hasattr(c, field):
        return replace(c, **{field: nudged(getattr(c, field), draw)})
    if field == "slack":
        field = draw.choice(["histogram", "differences"])
        value = getattr(x, field) and replace(getattr(x, field), slack=10 ** draw.randint(5, 9))
    elif (value := getattr(x, field)) is None:
        value = nudged(x.errors, draw) if field == "errors_at_least" else None
    elif field == "moments":
        value = tuple(nudged(moment, draw) for moment in value)
    elif field in ("histogram", "differences"):
        value = rebinned(value, draw)
    else:
        value = nudged(value, draw)
    changed = replace(x, **{field: value})
    return replace(c, candidates=tuple(changed if y is x else y for y in c.candidates))


def forgeries(honest, seed, rounds):
    """The well-formed mutants that claim too much, each with the field that was changed."""
    draw = random.Random(seed)
    for field in FIELDS * rounds:
        with contextlib.suppress(riskproof.InputError):
            mutant = mutated(honest, field, draw)
            mutant.check_well_formed()
            if mutant != honest and unsupported(mutant):
                yield field, mutant


def test_no_forgery_is_accepted(seed=0, rounds=6, for_each_field=4):
    by_field = {field: [] for field in FIELDS}
    for kind, honest in HONEST.items():
        assert not unsupported(honest), kind
        for field, forged in forgeries(honest, f"{kind}{seed}", rounds):
            again = searched(forged)
            assert any(overclaims(again)), (kind, field)
            by_field[field].append(forged if forged.witness else again)
    assert [field for field in FIELDS if not by_field[field]] == []

    # Python alone cannot tell a false limit, so it must get the kernel's word and then explain.
    plausible = [c for forged in by_field.values() for c in forged if not any(overclaims(c))]
    with pytest.raises(riskproof.CertificateRejected, match=r"rejected: (?!Lean)"):
        riskproof.verify(plausible[0])
    draw = random.Random(seed)
    sample = [
        c for all in by_field.values() for c in draw.sample(all, min(len(all), for_each_field))
    ]
    assert not misjudged(sample, False)
    assert not misjudged([c if c.witness else searched(c) for c in HONEST.values()], True)


def is_true_of(histogram, values):
    """Whether it counts these billionths, which were rounded."""
    inside = [values[(low <= values) & (values <= high)] for low, high, *_ in histogram.bins]
    recounted = [(len(some), some.sum()) for some in inside]
    whole = sum(map(len, inside)) == len(values)
    return whole and histogram.slack >= 1 and recounted == [b[2:] for b in histogram.bins]


def test_a_recount_catches_every_edit_that_makes_a_histogram_untrue(monkeypatch):
    monkeypatch.setattr(proving, "prove", lambda _: None)
    monkeypatch.setattr("riskproof.kinds.selection.checks.overclaims", lambda _: iter(()))
    data = GRADED * np.random.default_rng(1).random((600, 1))
    honest, draw = riskproof.certify(data, losses=True), random.Random(0)
    units = np.ceil(data.T * 10**9).astype(int)
    verdicts = collections.Counter()
    for _ in range(300):
        x, field = draw.choice(honest.candidates), draw.choice(["histogram", "differences"])
        if not (histogram := getattr(x, field)):
            continue
        edited = rebinned(histogram, draw) if draw.random() < 0.9 else replace(histogram, slack=0)
        candidates = (replace(y, **{field: edited}) if y is x else y for y in honest.candidates)
        values = units[int(x.name)]
        values = values if field == "histogram" else units[int(honest.selected)] - values
        try:
            verdict = riskproof.verify(
                replace(honest, candidates=tuple(candidates)), data=data
            ).counted
        except riskproof.InputError:
            continue
        except riskproof.CertificateRejected:
            verdict = False
        assert verdict == is_true_of(edited, values)
        verdicts[field, verdict] += 1
    assert len(verdicts) == 4


def test_the_kernel_itself_claims_nothing_from_below_of_an_upper_bound_on_errors():
    honest = HONEST["upper only"]
    *others, last = honest.candidates
    forged = replace(honest, candidates=(*others, replace(last, lower=Decimal("0.000001"))))
    assert honest.robust.upper_only == (last.name,)
    with pytest.raises(riskproof.CertificateRejected, match="Lean's checker"):
        check_in_kernel(forged)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["exact+paired", "graded", "kl+paired", "inexact", "upper only"])
def test_a_damaged_file_is_refused_or_judged_rightly(kind, tmp_path, tries=300):
    accepted = accepted_after_damage(HONEST[kind], tmp_path / "c.json", kind, tries)
    assert set(map(unsupported, accepted)) == {None}
