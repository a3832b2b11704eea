"""Mutated certificates: none that the oracle finds unsupported is accepted, by Python or Lean."""

import contextlib
import json
import random
from decimal import Decimal

import numpy as np
import pytest
from msgspec.structs import replace

import riskproof
from riskproof.api import check_in_kernel
from riskproof.kinds import load
from riskproof.kinds.selection.literal import lean_source
from riskproof.kinds.selection.rounding import overclaims
from riskproof.lean.toolchain import built_library

from .oracle import unsupported

RANDOM = np.random.default_rng(0)
BINARY = (RANDOM.random((600, 1)) < 0.1) ^ (RANDOM.random((600, 4)) < [0.012, 0.01, 0.08, 0.5])
GRADED = BINARY * RANDOM.random((600, 1))
X = RANDOM.normal(size=(600, 3))
LINEAR = [riskproof.Linear(weights) for weights in ([3, 1, 1], [3, 2, 2], [-1, 1, 1])]


def robust(*models):
    return riskproof.certify_robust(models, X, np.sign(X[:, 0]), radius=0.05)


HONEST = {
    "exact+paired": riskproof.certify(BINARY, losses=True),
    "kl+paired": riskproof.certify(GRADED, losses=True),
    "exact": riskproof.certify(BINARY, losses=True, method="exact", eta="0.01"),
    "kl": riskproof.certify(GRADED, losses=True, method="kl"),
    "hoeffding": riskproof.certify(BINARY, losses=True, method="hoeffding"),
    "inexact": riskproof.certify({"a": "91%", "b": "93%", "c": "70%"}, scores=True, examples=900),
    "more tried": riskproof.certify(BINARY, losses=True, tried=50),
    "more tried, graded": riskproof.certify(GRADED, losses=True, tried=5),
    "alone": riskproof.bound(examples=10**9, errors=40, tried=2**1000, delta="1e-300"),
    "robust": robust(*LINEAR),
    "upper only": robust(*LINEAR, lambda signs: signs[:, 0]),
}


FIELDS = [
    *("examples", "tried", "delta", "eta", "method", "selected", "contenders", "excess_risk"),
    *("lower", "upper", "errors", "errors_at_least", "disagreements", "moments"),
]


def nudged(number, draw):
    """A number that is a last digit away, or some per cent, or far."""
    if isinstance(number, int):
        return number + draw.choice([-1, 1]) * draw.choice([1, 2, number // 10, number])
    step = draw.choice([Decimal(1).scaleb(number.as_tuple().exponent), number / 50, number / 2])
    return number + draw.choice([-1, 1]) * step


def mutated(c, draw):
    field = draw.choice(FIELDS)
    x = draw.choice(c.candidates)
    if field == "selected":
        return replace(c, selected=x.name)
    if field == "contenders":
        return replace(c, contenders=tuple(sorted(set(c.contenders) ^ {x.name})))
    if field == "method":
        plain = tuple(replace(y, disagreements=None, moments=None) for y in c.candidates)
        method = draw.choice(["hoeffding", "kl", "exact", "kl+paired", "exact+paired"])
        return replace(c, method=method, candidates=plain)
    if hasattr(c, field):
        return replace(c, **{field: nudged(getattr(c, field), draw)})
    if (value := getattr(x, field)) is None:
        value = nudged(x.errors, draw) if field == "errors_at_least" else None
    elif field == "moments":
        value = tuple(nudged(moment, draw) for moment in value)
    else:
        value = nudged(value, draw)
    changed = replace(x, **{field: value})
    return replace(c, candidates=tuple(changed if y is x else y for y in c.candidates))


def forgeries(honest, seed, tries):
    """The well-formed mutants, of one or two changes, that claim too much."""
    draw = random.Random(seed)
    for _ in range(tries):
        with contextlib.suppress(riskproof.InputError):
            mutant = mutated(honest, draw)
            mutant = mutated(mutant, draw) if draw.random() < 0.3 else mutant
            mutant.check()
            if unsupported(mutant):
                yield mutant


def decided(certificate, verdict):
    """The certificate's Lean definitions, and the claim that the checker gives this verdict."""
    source = lean_source(certificate)
    definitions = source[source.index("open RiskProof") : source.index("theorem header")]
    return f"{definitions}example : check certificate witness = {verdict} := by decide +kernel"


@pytest.mark.parametrize("kind", HONEST)
def test_no_forgery_is_accepted(kind, lake, toolchain):
    honest = HONEST[kind]
    assert not unsupported(honest)
    forged = list(forgeries(honest, kind, tries=30))
    assert len(forged) >= 5
    for certificate in forged:
        with pytest.raises(riskproof.CertificateRejected, match=r"rejected: (?!Lean)"):
            riskproof.verify(certificate)
    with pytest.raises(riskproof.CertificateRejected, match="Lean's checker"):
        check_in_kernel(forged[0])

    # One run of Lean judges them all.
    claims = [decided(honest, "true"), *(decided(c, "false") for c in forged[1:])]
    source = "".join(f"namespace C{n}\n{claim}\nend C{n}\n" for n, claim in enumerate(claims))
    source = f"import Formal.Certificate.Checker\n{source}"
    lean = lake("env", "lean", "--stdin", cwd=built_library(toolchain), input=source)
    assert (lean.returncode, lean.stdout) == (0, "")


def test_the_kernel_itself_claims_nothing_from_below_of_an_upper_bound_on_errors():
    honest = HONEST["upper only"]
    *others, last = honest.candidates
    forged = replace(honest, candidates=(*others, replace(last, lower=Decimal("0.000001"))))
    assert honest.robust.upper_only == (last.name,)
    with pytest.raises(riskproof.CertificateRejected, match="Lean's checker"):
        check_in_kernel(forged)


ODD_VALUES = [
    *("null", "true", "[]", "{}", "NaN", "-Infinity", "-1", "0", "-0.0", "1", "0.5"),
    *("1e400", "1e-400", "1e99999999999999999999"),
    *map(json.dumps, ["", "sNaN", "-0", "0e30", "1e-30", "1_0", "\u0661", "\ud800", "\0", ["0"]]),
    "9" * 5000,
    f'"0.{"3" * 5000}"',
    "[" * 5000 + "]" * 5000,
]


def damaged(text, draw):
    """The file with one value replaced, one line repeated or dropped, a byte changed, or cut."""
    lines = text.encode().splitlines(keepends=True)
    at = draw.randrange(len(lines))
    key, colon, _ = lines[at].rpartition(b":")
    value = key + colon + draw.choice(ODD_VALUES).encode() + b"," * lines[at].endswith(b",\n")
    flipped = bytearray(lines[at])
    flipped[draw.randrange(len(flipped))] = draw.randrange(256)
    lines[at] = draw.choice([value] * 6 + [lines[at] * 2, b"", flipped])
    return b"".join(lines[: at if draw.random() < 0.03 else None])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["exact+paired", "kl+paired", "inexact", "upper only"])
def test_a_damaged_file_is_refused_or_judged_rightly(kind, tmp_path, tries=300):
    draw, text, read = random.Random(kind), HONEST[kind].to_json(), 0
    for _ in range(tries):
        (tmp_path / "c.json").write_bytes(damaged(text, draw))
        try:
            certificate = load(tmp_path / "c.json")
        except riskproof.InputError as error:
            assert len(str(error)) < 400
            continue
        read += 1
        assert lean_source(certificate)
        assert str(riskproof.Result.of(certificate)).encode()
        assert any(overclaims(certificate)) or not unsupported(certificate)
    assert 0 < read < tries
