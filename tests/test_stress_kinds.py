"""Mutated certificates of every kind and sampling: none that the oracle refutes is accepted."""

import random
import re
from collections import defaultdict
from decimal import Decimal
from itertools import product
from typing import get_args, get_type_hints

import msgspec
import numpy as np
import pytest
from batches import misjudged
from kinds.corners import VERBS, binary, given_sizes, graded, holed, samplings
from msgspec.structs import replace

import riskproof
from riskproof.bounds.summaries import Histogram
from riskproof.bounds.witnesses import HALF, Bet, Limit
from riskproof.certificate import Envelope
from riskproof.inputs.reading import Reading
from riskproof.kinds import KINDS, kind_of
from riskproof.kinds.comparison.claims import gains
from riskproof.kinds.ranking.claims import ranks
from riskproof.kinds.selection.search import _with_claims
from riskproof.samplings import SAMPLINGS
from riskproof.samplings.sample import Layer

from .kinds_oracle import unsupported
from .mutations import accepted_after_damage, nudged, rebinned


def ragged(losses):
    """The candidates have 300, 120 and 250 of the examples."""
    return np.where(np.arange(300)[:, None] < [300, 120, 250], losses, np.nan)


def race(losses):
    """Two candidates use the whole pool, and one drops out."""
    return riskproof.race(lambda k, rows: losses[rows, k], range(3), range(300), 0, losses=True)


LOSSES = {"binary": binary(300), "graded": graded(300)}
HONEST = {
    f"{kind}, {sampling}, {values}": verb(losses, **options)
    for kind, verb in VERBS.items()
    for sampling, options in samplings(300).items()
    for values, losses in LOSSES.items()
}
HONEST |= {
    f"{kind}, ragged, {values}": verb(ragged(losses), anytime=True)
    for kind, verb in VERBS.items()
    for values, losses in LOSSES.items()
}
HONEST |= {f"race, {values}": race(losses) for values, losses in LOSSES.items()}
for sampling, options in samplings(900).items():
    HONEST[f"intervals, {sampling}"] = VERBS["selection"](graded(900), method="exact", **options)
    HONEST[f"ranks by intervals, {sampling}"] = VERBS["ranking"](graded(900), tried=101, **options)
HONEST["ranks by intervals, ragged"] = VERBS["ranking"](
    ragged(binary(300, (0.1, 0.8, 0.13))), tried=101, anytime=True
)
HONEST["ranks by intervals, totals"] = VERBS["ranking"](
    {"a": "16%", "b": "9%", "c": "40%"}, examples=900
)
HONEST |= {
    f"{kind}, {sampling}, unknown": verb(holed(graded(300)), missing="unknown", **options)
    for kind, verb in VERBS.items()
    for sampling, options in samplings(300).items()
}
HONEST["ranks by intervals, unknown"] = VERBS["ranking"](
    holed(binary(300, (0.1, 0.8, 0.13)), (0, 0, 1)), tried=101, missing="unknown"
)
for sampling in "equal clusters", "clusters":
    options = samplings(900)[sampling]
    HONEST |= {
        f"{kind}, {sampling} given their sizes": given_sizes(verb, graded(900), **options)
        for kind, verb in VERBS.items()
    }
    HONEST[f"intervals, {sampling} given their sizes"] = given_sizes(
        VERBS["selection"], graded(900), method="exact", **options
    )
    HONEST[f"ranks by intervals, {sampling} given their sizes"] = given_sizes(
        VERBS["ranking"], graded(900), tried=101, **options
    )
STEP = Decimal("0.03")
BOLDER = {
    "selection": {"lower": STEP, "upper": -STEP},
    "comparison": {"gain_lower": STEP, "gain_upper": -STEP},
    "ranking": {"best_rank": 1, "worst_rank": -1},
}


def test_every_kind_and_sampling_is_fuzzed():
    named = get_args(get_args(get_type_hints(Envelope)["sampling"])[0])
    found = {(c.kind, c.sampling, c.paired) for c in HONEST.values() if c.kind != "comparison"}
    assert {(c.kind, c.sampling) for c in HONEST.values()} == set(product(KINDS, named))
    assert found == set(product(["selection", "ranking"], named, [False, True]))
    for raced in (HONEST[f"race, {values}"] for values in LOSSES):
        assert raced.ragged and raced.pool == raced.examples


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


def fixed_edits(c):
    """The edits that every certificate gets."""
    for field, step in BOLDER[c.kind].items():
        first, *rest = c.candidates
        yield "candidates", (replace(first, **{field: getattr(first, field) + step}), *rest)
    yield from (("pool", pool) for pool in (None, c.examples, c.examples + 1))
    yield from (("sampling", sampling) for sampling in SAMPLINGS)
    if c.kind == "selection":
        yield "reading", Reading("losses", missing="exclude")
        yield from (("selected", x.name) for x in c.candidates)
        yield from (("contenders", (name,)) for name in c.contenders)


def mutants(honest, draw, rounds):
    """Well-formed ones, each with the name of the field that was changed."""
    paths = defaultdict(list)
    for path in places(honest):
        paths[".".join(step for step in path if isinstance(step, str))].append(path)
    edits = [
        (field, changed(honest, draw.choice(paths[field]), draw)) for field in [*paths] * rounds
    ]
    edits += [(field, replace(honest, **{field: value})) for field, value in fixed_edits(honest)]
    if honest.cluster_size:  # the reading repeats it
        cap = 10 * honest.cluster_size
        reading = replace(honest.reading, cluster_size=cap)
        edits.append(("cluster_size", replace(honest, cluster_size=cap, reading=reading)))
    for field, mutant in edits:
        try:
            mutant.check_well_formed()
        except riskproof.InputError:
            continue
        yield field, claiming_all(mutant) if field.startswith("witness") else mutant


def test_no_forgery_is_accepted(seed=0, rounds=2):
    draw, by_field, sample = random.Random(seed), defaultdict(list), []
    for name, honest in HONEST.items():
        assert not unsupported(honest), name
        checks = kind_of(honest).checks()
        forged = [pair for pair in mutants(honest, draw, rounds) if unsupported(pair[1])]
        for field, mutant in forged:
            searched = checks.searched(mutant)
            assert any(checks.overclaims(searched)), (name, field)
            # As in `verify`, a witness that no longer fits the certificate is replaced.
            by_field[honest.kind, field].append(mutant if checks.is_witnessed(mutant) else searched)
        bolder = [mutant for field, mutant in forged if field == "candidates"]
        assert len(bolder) == 2, name
        sample.append(draw.choice(bolder))
    assert {field for _, field in by_field} >= {
        *("examples", "tried", "delta", "clusters", "pool", "layers.name", "sampling", "reading"),
        *("cluster_size", "selected", "contenders", "excess_risk", "groups.lower", "groups.upper"),
        *("candidates.examples", "candidates.histogram", "candidates.differences"),
        *("candidates.wins.rival", "candidates.wins.differences"),
        *("witness.gain", "witness.loss", "witness.groups.risk", "witness.groups.success"),
        *("witness.risk", "witness.success", "witness.lead"),
        *(f"candidates.{field}" for claims in BOLDER.values() for field in claims),
    }
    assert not misjudged([*sample, *map(draw.choice, by_field.values())], False)


def test_the_kernel_rejects_a_win_that_is_too_narrow_or_tested_too_easily():
    forged = []
    for name in (name for name in HONEST if re.fullmatch("ranking,.*binary", name)):
        harder = replace(HONEST[name], delta=Decimal("1e-30"))
        forged.append(harder)
        unfunded = [
            replace(each, wins=tuple(replace(t, shares=1) for t in each.wins))
            for each in harder.witness
        ]
        forged.append(replace(HONEST[name], witness=tuple(unfunded)))
        assert unsupported(harder)
        assert max(tested.limit.bound for each in unfunded for tested in each.wins) <= HALF
    assert not misjudged(forged, False)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", HONEST)
def test_a_damaged_file_is_refused_or_judged_rightly(name, tmp_path, tries=40):
    accepted = accepted_after_damage(HONEST[name], tmp_path / "c.json", name, tries)
    assert set(map(unsupported, accepted)) == {None}
