"""What certificates for the best of K claim. `verify` tests whether the checker accepts them."""

from fractions import Fraction

from msgspec.structs import replace

import riskproof
from riskproof.bounds.summaries import Binary, Bins, Ternary, Total
from riskproof.kinds.selection.evidence import Evidence
from statements.models import (
    coordinates,
    fractions,
    grid,
    independent,
    law,
    problem,
    support,
    table,
)
from statements.records import decimal, design, summary
from statements.registry import checks, enumerated
from statements.symbolic import number, symbols
from statements.values import BOOLEANS, REALS, Data, Points, vector

COUNTS, CLAIMS = "Selection.Certificate.Counts", "Selection.Certificate.Claims"


def plan(examples, delta="0.05", paired=True, complete=True, tried=2):
    return Data("RiskProof.Selection.Plan.mk", design(examples, delta), paired, complete, tried)


def candidate(fewest, errors, losses, versus, lower=0, upper=1, contender=True):
    """A `Candidate`, less the hints that only the checker reads."""
    counts = decimal(fewest), decimal(errors), summary(losses), summary(versus)
    claims = decimal(lower), decimal(upper), None, contender
    return Data("RiskProof.Selection.Candidate.mk", *counts, *claims)


def certificate(candidates, selected=0, excess=1, eta=0, unlisted=None, **planned):
    claims = decimal(eta), selected, decimal(excess)
    others = [summary(unlisted)] if unlisted else []
    return Data("RiskProof.Selection.Certificate.mk", plan(**planned), *claims, candidates, others)


def as_data(result):
    """A result of the package as Lean's `Certificate`, with the summaries that `verify` writes."""
    evidence = Evidence(result)
    candidates = [
        candidate(
            evidence.total(c).least,
            c.errors,
            evidence.losses(c),
            evidence.versus(c) or Total(0, result.examples),
            c.lower,
            c.upper,
            c.name in result.contenders,
        )
        for c in result.candidates
    ]
    planned = {n: getattr(result, n) for n in ("examples", "delta", "paired", "complete", "tried")}
    claims = result.candidates.index(result.winner), result.excess_risk, result.eta
    return certificate(candidates, *claims, evidence.unlisted(), **planned)


def certified(loss, H, draw, **settings):
    columns = {str(h): [float(loss(h)(z)) for z in draw] for h in H}
    return riskproof.certify(columns, losses=True, **settings)


@checks("counts_characterization")
def counts_tell_certificates_apart(theorem):
    """It holds whole. True summaries meet `Counts`, and a slip in any one field does not."""
    loss, s = table("0 1 0", "1 1/2 0", "1 1 1"), vector(0, 0, 1, 2)
    winner = candidate(1, 1, Binary(1, 1), Ternary(0, 4, 0))
    lead = Bins(4, ((0, 0, 2, 0, 0), (2, 3, 2, 5, 5)))
    rival = {"fewest": "2.5", "errors": "2.5", "losses": Total(2, 3), "versus": lead}

    def counts(H=(0, 1), examples=4, complete=True, selected=0, **slip):
        rows = [winner, candidate(**rival | slip)]
        c = certificate(rows, selected, examples=examples, complete=complete)
        model = {"iota": Points(range(3)), "Z": Points(range(3)), "m": 4, "c": c, "loss": loss}
        model |= {"H": list(H), "s": s, "listed": lambda i: i}
        theorem.holds(**model)
        return theorem.library.call(COUNTS, REALS, *model.values())

    assert counts()
    assert counts(fewest=2, errors=3)
    assert counts(H=(0, 1, 2), complete=False)
    for slip in (
        {"examples": 5},
        {"H": (0, 1, 2)},
        {"H": (0,)},
        {"selected": 1},
        {"fewest": "2.6"},
        {"errors": "2.4"},
        {"losses": Binary(2, 3)},
        {"versus": lead.mirror(4)},
    ):
        assert not counts(**slip), slip


@checks("claims_characterization")
def claims_tell_certificates_apart(theorem):
    """It holds whole. Claims that are just true meet `Claims`, and any one false claim does not."""
    x, anything = [[1, 0], [1, 1], [0, 0]].__getitem__, Total(0, 2)

    def claims(risks="3/10 1/5 0", ends=("0.2", "0.2"), contenders=(1,), errors=(1, 2), **header):
        rows = [
            candidate(0, errors[i], anything, anything, *interval, i in contenders)
            for i, interval in enumerate([(0, 1), ends])
        ]
        c = certificate(rows, **{"excess": "0.1", "examples": 2} | header)
        model = {"iota": Points(range(3)), "c": c, "R": vector(*fractions(risks)), "x": x}
        model |= {"H": [0, 1, 2], "listed": lambda i: i}
        theorem.holds(**model)
        return theorem.library.call(CLAIMS, REALS, *model.values())

    for true in (
        {},
        {"paired": False},
        {"errors": (2, 1), "eta": "0.5"},
        {"unlisted": Binary(1, 2)},
        {"unlisted": Binary(0, 2), "excess": "0.3"},
        {"risks": "1/5 1/5 0"},
        {"risks": "1/5 1/5 0", "paired": False, "contenders": (0, 1)},
    ):
        assert claims(**true), true
    for false in (
        {"selected": 1},
        {"errors": (2, 1), "eta": "0.49"},
        {"ends": ("0.21", 1)},
        {"ends": (0, "0.19")},
        {"excess": "0.09"},
        {"unlisted": Binary(0, 2), "excess": "0.29"},
        {"contenders": (0,)},
        {"risks": "1/5 1/5 0", "paired": False},
    ):
        assert not claims(**false), false


@checks("guarantee_characterization")
def guarantee_tells_certificates_apart(theorem):
    """Both sides hold whole of a result of `certify`, and fail once one of its claims is forged."""
    P, loss, H = law("1/2 1/2"), table("0 1/2", "1/4 0"), [0, 1]
    Pr = independent(*[P] * 3)
    model = {"Omega": support(Pr), "Z": support(P), "iota": Points(H), "Pr": Pr, "P": P}
    model |= {"S": coordinates, "loss": loss, "H": H, "reals": grid("1/8 1/4 7/16 9/16 3/4 7/8")}
    result = certified(loss, H, (0, 0, 0), delta="0.5")
    first, second = result.candidates
    forgeries = [
        replace(result, excess_risk=0),
        replace(result, contenders=("0",)),
        replace(result, candidates=(first.with_interval(0, 0), second)),
    ]
    for side in theorem.sides():
        side.holds(c=as_data(result), **model)
        assert all(side.is_refuted(c=as_data(forged), **model) for forged in forgeries)


@checks("guarantee_characterization")
def shares_spend_delta(theorem):
    """The statistics of the good event have shares that add up to δ, for every form of plan."""
    call, H = theorem.library.call, [0, 1, 2]
    types, loss, risk = (REALS, None, Points(H)), table("0", "1/2", "1"), vector(2, 1, 3)
    for paired in BOOLEANS:
        for complete in BOOLEANS:
            p = plan(10, paired=paired, complete=complete, tried=len(H))
            families = [call("Selection.Plan.intervals", *types, p, loss, H)]
            families += [call("Selection.Plan.pairs", *types, p, loss, risk, H)] * paired
            assert sum(Fraction(len(statistics), shares) for shares, statistics in families) == 1


@checks("guarantee_characterization")
def good_event_enumerated(theorem):
    """The good event is likely enough over every sample of a small problem, and is not certain."""
    call, size, level = theorem.library.call, 7, "0.9"
    model = problem("1/2 1/4 1/4", size, "1 0 0", "0 1/2 1")
    types = grid("3/8 7/16 1/2 9/16 5/8"), None, model["iota"], size
    [probability], confidence = model["Pr"], number(theorem.below("G"), toReal=level)
    for paired in BOOLEANS:
        good = call("Selection.Plan.Good", *types, plan(size, level, paired), model["P"])
        chance = probability(lambda s, good=good: good(s.__getitem__)(model["loss"])(model["H"]))
        assert confidence <= chance
        yield enumerated(f"m = {size}, K = 2" + ", paired" * paired, [(confidence, chance)])


@checks("certificate_sound", "guarantee_characterization")
def losses_span_the_unit_interval(theorem):
    """It admits losses from 0 to 1 and up to K candidates, and nothing beyond."""
    P, planned = law("1/2 1/2"), {"examples": 1, "tried": 2}
    Pr = independent(P)
    model = {"Omega": support(Pr), "Z": support(P), "iota": Points(range(3)), "Pr": Pr, "P": P}
    model |= {"S": coordinates, "loss": table(*["0 1"] * 3), "H": [0, 1]}
    if theorem.name == "certificate_sound":
        statements, model = [theorem], model | {"m": 1, "plan": plan(**planned)}
    else:
        statements, model = theorem.sides(), model | {"c": certificate([], **planned)}
    beyond = [{"H": [0, 1, 2]}, *({"loss": table("0 1", row)} for row in ("0 1.01", "-0.01 1"))]
    for statement in statements:
        assert statement.admits(**model)
        assert not any(statement.admits(**model | change) for change in beyond)


@checks("certificate_sound")
def package_claims_hold(theorem):
    """Over every sample of 0-1 and of fractional losses, the summaries of `certify` meet `Counts`,
    and its claims meet `Claims` often enough."""
    call, size, level = theorem.library.call, 8, "0.9"
    assert theorem.below("G") == 1 - symbols("toReal")
    confidence, forms = number(theorem.below("G"), toReal=level), set()

    def chance(method, *losses):
        model = problem("1/2 1/4 1/4", size, *losses)
        loss, H, [probability] = model["loss"], model["H"], model["Pr"]
        risk = call("risk", REALS, None, None, loss, model["P"])

        def claims_hold(draw):
            result = certified(loss, H, draw, delta=level, method=method)
            assert result.format == 2
            c, x = as_data(result), lambda h: list(map(loss(h), draw))
            forms.update((i, row[i].constructor) for row in c[4] for i in (2, 3))
            assert call(COUNTS, REALS, None, None, size, c, loss, H, vector(*draw), H.__getitem__)
            return call(CLAIMS, REALS, None, c, risk, x, H, H.__getitem__)

        return probability(claims_hold)

    for kind, losses, methods in (
        ("0-1", ("1 0 0", "0 1 1"), ("hoeffding", "kl", "exact", "auto")),
        ("fractional", ("1 0 1/1024", "0 15/16 1"), ("exact", "auto")),
    ):
        for method in methods:
            found = chance(method, *losses)
            assert confidence <= found
            yield enumerated(f"m = {size}, K = 2, {kind}, `{method}`", [(confidence, found)])
    assert len(forms) == 6, "losses and differences each have three forms of summary"


@checks("worked_certificate")
def worked_sample_is_certified(theorem):
    """Its certificate counts twenty `true`s and no other sample, and `certify` is as tight."""
    call, H = theorem.library.call, [True, False]
    c, miss = call("Example.certificate"), call("Example.miss", REALS)
    for trues in 19, 20:
        s = vector(*(i < trues for i in range(20)))
        counts = call(COUNTS, REALS, BOOLEANS, BOOLEANS, 20, c, miss, H, s, lambda i: i == 0)
        assert counts == (trues == 20)
    result = certified(miss, H, [True] * 20)
    planned, *_, (first, second), _ = c
    lower, upper = (call("Decimal.toReal", REALS, end) for end in (second[4], first[5]))
    assert planned == as_data(result)[0]
    assert result.candidates[0].upper <= upper < lower <= result.candidates[1].lower
