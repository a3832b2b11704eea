"""Mutated certificates of every kind and sampling: none that the oracle refutes is accepted."""

import random
from collections import defaultdict
from decimal import Decimal

import msgspec
import pytest
from batches import misjudged
from kinds.corners import VERBS, binary, graded, samplings
from msgspec.structs import replace

import riskproof
from riskproof.bounds.summaries import Histogram
from riskproof.bounds.witnesses import HALF, Bet, Limit
from riskproof.certificate import Layer
from riskproof.kinds import kind_of, load
from riskproof.kinds.comparison.claims import gains
from riskproof.kinds.ranking.claims import ranks
from riskproof.kinds.selection.search import _with_claims

from .kinds_oracle import unsupported
from .mutations import damaged, nudged, rebinned

HONEST = {
    f"{kind}, {sampling}": verb((graded if "by" in options else binary)(300), **options)
    for kind, verb in VERBS.items()
    for sampling, options in samplings(300).items()
}
HONEST |= {
    f"ranking by intervals, {sampling}": VERBS["ranking"](graded(900), tried=101, **options)
    for sampling, options in samplings(900).items()
}


def places(value, path=()):
    """The path to everything that can be edited."""
    if isinstance(value, Histogram | Limit | int | Decimal):
        yield path
    elif isinstance(value, tuple):
        for index, each in enumerate(value):
            yield from places(each, (*path, index))
    elif isinstance(value, msgspec.Struct):
        for field in value.__struct_fields__:
            if field not in ("format", "reading", "verified", "counted", "radius_checked"):
                yield from places(getattr(value, field), (*path, field))
            if field == "rival" or (field == "name" and isinstance(value, Layer)):
                yield (*path, field)


def changed(value, path, draw):
    if path and isinstance(value, tuple):
        return (*value[: path[0]], changed(value[path[0]], path[1:], draw), *value[path[0] + 1 :])
    if path:
        return replace(value, **{path[0]: changed(getattr(value, path[0]), path[1:], draw)})
    if isinstance(value, Histogram):
        return rebinned(value, draw) if draw.random() < 0.8 else replace(value, slack=10**8)
    if isinstance(value, Limit):
        bound = round(value.bound * Decimal(draw.choice(["0.999", "0.9"])), 20)
        if value.bound == 1 or draw.random() < 0.3:
            return Bet(bound, Decimal(draw.choice(["0.54", "0.5"])))
        return replace(value, bound=bound)
    return str(nudged(int(value), draw)) if isinstance(value, str) else nudged(value, draw)


def claiming_all(c):
    """With every claim that its witness would give."""
    if c.kind == "selection":
        return _with_claims(c, c.witness)
    if c.kind == "ranking":
        found = [{"best_rank": a, "worst_rank": b} for a, b in ranks(c, c.witness)]
    else:
        ends, rounded = gains(c.witness)
        found = [{"gain_lower": rounded.down(a), "gain_upper": rounded.up(b)} for a, b in ends]
    claimed = (replace(x, **each) for x, each in zip(c.candidates, found, strict=True))
    return replace(c, candidates=tuple(claimed))


def mutants(honest, draw, rounds):
    """Well-formed ones, each with the name of the field that was changed."""
    paths = defaultdict(list)
    for path in places(honest):
        paths[".".join(step for step in path if isinstance(step, str))].append(path)
    edits = [
        (field, changed(honest, draw.choice(paths[field]), draw)) for field in [*paths] * rounds
    ]
    edits.append(("pool", replace(honest, pool=honest.examples + 1)))
    for field, mutant in edits:
        try:
            mutant.check()
        except riskproof.InputError:
            continue
        yield field, claiming_all(mutant) if field.startswith("witness") else mutant


def test_no_forgery_is_accepted(seed=0, rounds=3, for_each_field=1):
    draw, by_field = random.Random(seed), defaultdict(list)
    for name, honest in HONEST.items():
        assert not unsupported(honest), name
        checks = kind_of(honest).checks()
        for field, mutant in mutants(honest, draw, rounds):
            if unsupported(mutant):
                assert any(checks.overclaims(checks.searched(mutant))), (name, field)
                by_field[honest.kind, field].append(mutant)
    assert {field for _, field in by_field} >= {
        *("examples", "tried", "delta", "clusters", "pool", "layers.name"),
        *("groups.lower", "groups.upper", "candidates.histogram", "candidates.differences"),
        *("candidates.gain_lower", "candidates.gain_upper"),
        *("candidates.best_rank", "candidates.worst_rank"),
        *("candidates.wins.rival", "candidates.wins.differences"),
        *("witness.gain", "witness.loss", "witness.groups.risk", "witness.groups.success"),
    }
    sample = [
        c for all in by_field.values() for c in draw.sample(all, min(len(all), for_each_field))
    ]
    assert not misjudged(sample, False)


def test_the_kernel_rejects_a_win_that_is_too_narrow_or_tested_too_easily():
    forged = []
    for name in (name for name in HONEST if name.startswith("ranking,")):
        harder = replace(HONEST[name], delta=Decimal("1e-30"))
        forged.append(harder)
        unfunded = [
            replace(each, wins=tuple(replace(t, shares=1) for t in each.wins))
            for each in harder.witness
        ]
        forged.append(replace(HONEST[name], witness=tuple(unfunded)))
        assert unsupported(harder)
        assert all(tested.limit.bound <= HALF for each in unfunded for tested in each.wins)
    assert not misjudged(forged, False)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", HONEST)
def test_a_damaged_file_is_refused_or_judged_rightly(name, tmp_path, tries=50):
    draw, text, read = random.Random(name), HONEST[name].to_json(), 0
    for _ in range(tries):
        (tmp_path / "c.json").write_bytes(damaged(text, draw))
        try:
            certificate = load(tmp_path / "c.json")
        except riskproof.InputError as error:
            assert len(str(error)) < 400
            continue
        read += 1
        checks = kind_of(certificate).checks()
        witnessed = checks.searched(certificate)
        assert checks.lean_source(witnessed)
        if checks.is_witnessed(certificate):
            assert checks.lean_source(certificate)
            list(checks.overclaims(certificate))
        assert any(checks.overclaims(witnessed)) or not unsupported(certificate)
    assert 0 < read < tries
