"""What certificates for the best of K claim. `verify` tests whether the checker accepts them."""

import itertools
from fractions import Fraction

from msgspec.structs import replace

import riskproof
from statements.models import (
    coordinates,
    fixed,
    fractions,
    grid,
    independent,
    law,
    problem,
    support,
    table,
    unweighted,
)
from statements.records import decimal, field, fraction, record
from statements.registry import checks, enumerated
from statements.studies import (
    ANYTIME,
    CLUSTERS,
    COIN,
    DELTA,
    GROUPS,
    HEADS,
    LOSS,
    TAILS,
    certificates_of,
    tosses,
)
from statements.symbolic import number, symbols
from statements.terms import names
from statements.values import BOOLEANS, REALS, Points, vector

COUNTS, CLAIMS = "Selection.Certificate.Counts", "Selection.Certificate.Claims"


def plan(delta="0.05", paired=True, complete=True, tried=2, sampling=".independent"):
    return {
        "sampling": sampling,
        "delta": delta,
        "paired": paired,
        "complete": complete,
        "tried": tried,
    }


def candidate(fewest, errors, losses="[]", versus="[]", lower=0, upper=1, contender=True):
    """A `Candidate`, less the hints that only the checker reads."""
    counts = {"errorsAtLeast": fewest, "errors": errors, "losses": losses, "versus": versus}
    return record("Selection.Candidate", **counts, lower=lower, upper=upper, contender=contender)


def certificate(candidates, examples, selected=0, excess=1, eta=0, unlisted=None, **planned):
    claims = {"eta": eta, "selected": selected, "excessRisk": excess}
    claims |= {"candidates": candidates, "unlisted": [unlisted] if unlisted else []}
    return record("Selection.Certificate", **plan(**planned), examples=examples, **claims)


def as_data(result):
    [c] = certificates_of(result)
    return c


def claims_hold(call, c, listed, loss, H, P, m, weight, s):
    """Assert that a certificate meets `Counts` on a sample, and say whether it meets `Claims`."""
    assert call(COUNTS, REALS, None, None, m, c, loss, H, weight, s, listed)
    describes = call("Design.Describes", REALS, None, m, field(c, "toDesign"), weight, s)
    risk = call("risk", REALS, None, None, loss, P)
    return call(CLAIMS, REALS, None, c, risk, lambda d: lambda g: describes(d)(loss(g)), H, listed)


def certified(loss, H, draw, **settings):
    columns = {str(h): [float(loss(h)(z)) for z in draw] for h in H}
    return riskproof.certify(columns, losses=True, only=list(columns), **settings)


@checks("counts_characterization")
def counts_tell_certificates_apart(theorem):
    """It holds whole. True digests meet `Counts`, and a slip in any one field does not."""
    loss, s = table("0 1 0", "1 1/2 0", "1 1 1"), vector(0, 1, 2)
    winner = candidate(1, 1, "[⟨2, 4, .binary 1 1⟩]", "[⟨2, 4, .ternary 0 4 0⟩]")
    lead = "[⟨2, 4, .bins 4 [⟨0, 0, 2, 0, 0⟩, ⟨2, 3, 2, 5, 5⟩]⟩]"
    rival = {"fewest": "2.5", "errors": "2.5", "losses": "[⟨2, 4, .total 2 3⟩]", "versus": lead}

    def counts(H=(0, 1), examples=4, complete=True, selected=0, weights=(2, 1, 1), **slip):
        rows = [winner, candidate(**rival | slip)]
        c = certificate(rows, examples, selected, complete=complete, sampling=".weighted [] 2")
        model = {"iota": Points(range(3)), "Z": Points(range(3)), "m": 3, "c": c, "loss": loss}
        model |= {"H": list(H), "weight": fixed(*weights), "s": s, "listed": lambda i: i}
        theorem.holds(**model)
        return theorem.library.call(COUNTS, REALS, *model.values())

    assert counts()
    assert counts(fewest=2, errors=3)
    assert counts(H=(0, 1, 2), complete=False)
    for slip in (
        {"examples": 5},
        {"weights": (1, 1, 2)},
        {"H": (0, 1, 2)},
        {"H": (0,)},
        {"selected": 1},
        {"fewest": "2.6"},
        {"errors": "2.4"},
        {"losses": "[⟨2, 4, .binary 2 3⟩]"},
        {"versus": "[⟨2, 4, .bins 4 [⟨1, 2, 2, 3, 3⟩, ⟨4, 4, 2, 8, 8⟩]⟩]"},
    ):
        assert not counts(**slip), slip


@checks("claims_characterization")
def claims_tell_certificates_apart(theorem):
    """It holds whole. Claims that are just true meet `Claims`, and any one false claim does not."""
    x = [[1, 0], [1, 1], [0, 0]]

    def has(digest):
        return lambda g: theorem.library.call("Layered", REALS, digest, [(1, y) for y in x[g]])

    def claims(risks="3/10 1/5 0", ends=("0.2", "0.2"), contenders=(1,), errors=(1, 2), **header):
        rows = [
            candidate(0, errors[i], lower=lower, upper=upper, contender=i in contenders)
            for i, (lower, upper) in enumerate([(0, 1), ends])
        ]
        c = certificate(rows, 2, **{"excess": "0.1"} | header)
        model = {"iota": Points(range(3)), "c": c, "R": vector(*fractions(risks)), "has": has}
        model |= {"H": [0, 1, 2], "listed": lambda i: i}
        theorem.holds(**model)
        return theorem.library.call(CLAIMS, REALS, *model.values())

    for true in (
        {},
        {"paired": False},
        {"errors": (2, 1), "eta": "0.5"},
        {"unlisted": "[⟨1, 2, .binary 1 2⟩]"},
        {"unlisted": "[⟨1, 2, .binary 0 2⟩]", "excess": "0.3"},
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
        {"unlisted": "[⟨1, 2, .binary 0 2⟩]", "excess": "0.29"},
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
    model |= {"m": 3, "weight": unweighted}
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
            p = record("Selection.Plan", **plan(paired=paired, complete=complete, tried=len(H)))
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
        p = record("Selection.Plan", **plan(level, paired))
        good = call("Selection.Plan.Good", *types, p, model["P"], unweighted)
        chance = probability(lambda s, good=good: good(s.__getitem__)(model["loss"])(model["H"]))
        assert confidence <= chance
        yield enumerated(f"m = {size}, K = 2" + ", paired" * paired, [(confidence, chance)])


@checks("certificate_sound", "guarantee_characterization", "jointGuarantee_characterization")
def losses_span_the_unit_interval(theorem):
    """It admits losses from 0 to 1 and up to K candidates, and nothing beyond."""
    P = law("1/2 1/2")
    Pr = independent(P)
    model = {"Omega": support(Pr), "Z": support(P), "iota": Points(range(3)), "Pr": Pr, "P": P}
    model |= {"S": coordinates, "loss": table(*["0 1"] * 3), "H": [0, 1]}
    model |= {"m": 1, "weight": unweighted}
    if theorem.name == "certificate_sound":
        statements, model = (
            [theorem],
            model | {"plan": record("Selection.Plan", **plan()), "valid": True},
        )
    elif theorem.name == "jointGuarantee_characterization":
        model |= {name: lambda _, x=model[name]: x for name in ("P", "m", "S", "weight")}
        statements, model = (
            theorem.sides(),
            model | {"delta": decimal(1), "all": [certificate([], 1)]},
        )
    else:
        statements, model = theorem.sides(), model | {"c": certificate([], 1)}
    beyond = [{"H": [0, 1, 2]}, *({"loss": table("0 1", row)} for row in ("0 1.01", "-0.01 1"))]
    for statement in statements:
        assert statement.admits(**model)
        assert not any(statement.admits(**model | change) for change in beyond)


@checks("certificate_sound")
def package_claims_hold(theorem):
    """Over every sample of 0-1 and of fractional losses, the digests of `certify` meet `Counts`,
    and its claims meet `Claims` often enough."""
    call, size, level = theorem.library.call, 8, "0.9"
    assert theorem.below("G") == 1 - symbols("toReal")
    confidence, forms = number(theorem.below("G"), toReal=level), set()

    def chance(method, *losses):
        model = problem("1/2 1/4 1/4", size, *losses)
        loss, H, [probability] = model["loss"], model["H"], model["Pr"]

        def holds(draw):
            result = certified(loss, H, draw, delta=level, method=method)
            assert result.format == 2
            c = as_data(result)
            for row, name in itertools.product(field(c, "candidates"), ("losses", "versus")):
                forms.add((name, field(field(row, name)[0], "summary").constructor))
            sampled = model["P"], size, unweighted, vector(*draw)
            return claims_hold(call, c, H.__getitem__, loss, H, *sampled)

        return probability(holds)

    for kind, losses, methods in (
        ("0-1", ("1 0 0", "0 1 1"), ("hoeffding", "kl", "exact", "auto")),
        ("fractional", ("1 0 1/1024", "0 15/16 1"), ("exact", "auto")),
    ):
        for method in methods:
            found = chance(method, *losses)
            assert confidence <= found
            yield enumerated(f"m = {size}, K = 2, {kind}, `{method}`", [(confidence, found)])
    assert len(forms) == 6, "losses and differences each have three forms of summary"


@checks("certificate_sound")
def package_claims_hold_under_stakes(theorem):
    """The same holds for clusters of random sizes, and under `anytime` at all prefixes at once."""
    for study in *CLUSTERS, ANYTIME:

        def holds(s, _, certificates, study=study):
            return claims_hold(theorem.library.call, *certificates, lambda i: i, **study.model(s))

        yield study.coverage("certify", holds)


@checks("jointGuarantee_characterization")
def package_groups_hold(theorem):
    """Over every sample of two unlike groups, the certificates of `certify(by=…)` share δ and meet
    `Counts`, and all meet `Claims` at once often enough."""
    call = theorem.library.call

    def holds(s, _, certificates):
        (whole, *groups), model, found, start = certificates, GROUPS.model(s), [], 0
        winner = vector(field(whole, "selected"))
        by_size = {field(c, "examples"): c for c in groups}
        for size, _, P in GROUPS.strata:
            own = {"P": P, "m": size, "weight": unweighted, "s": vector(*s[start : start + size])}
            found.append(claims_hold(call, by_size[size], winner, **model | own))
            start += size
        return claims_hold(call, whole, lambda i: i, **model) and all(found)

    yield GROUPS.coverage("certify", holds)


@checks("jointGuarantee_characterization")
def joint_guarantee_tells_certificates_apart(theorem):
    """Both sides hold whole of a result by groups, and fail if a claim of the mean or of any one
    group is forged, or if δ does not cover the certificates together."""
    Pr, H = independent(HEADS, TAILS, TAILS), [0, 1]
    model = tosses(2, 1, 1) | {"Omega": support(Pr), "Pr": Pr, "H": H, "delta": decimal(DELTA)}
    model |= {"P": vector(COIN, HEADS, TAILS), "m": vector(3, 1, 2)}
    model |= {"S": vector(coordinates, coordinates, lambda i: coordinates(i + 1))}
    model |= {"weight": vector(model["weight"], unweighted, unweighted)}
    result = certified(LOSS, H, (0, 0, 0), delta=DELTA, by=["a", "b", "b"])
    (first, second), (a, b) = result.candidates, result.groups
    forgeries = [
        replace(result, candidates=(first.with_interval(0, 0), second)),
        replace(result, groups=(replace(a, upper=0), b)),
        replace(result, groups=(a, replace(b, upper=0))),
    ]
    # Each of these good events leaves out a quarter, so together they leave out 7/16.
    quarters = {"all": [certificate([], 0, delta="0.9", paired=False, tried=1)] * 2, "H": [0]}
    quarters |= {"P": vector(HEADS, TAILS), "m": lambda _: 1, "weight": lambda _: unweighted}
    quarters |= {"S": lambda k: vector(coordinates(k)), "reals": grid("1/4 3/4")}
    for side in theorem.sides():
        side.holds(**model, all=certificates_of(result))
        assert all(side.is_refuted(**model, all=certificates_of(each)) for each in forgeries)
        assert side.below("G") == 1 - symbols("toReal")
        side.holds(**model | quarters | {"delta": decimal("0.4375")})
        assert side.is_refuted(**model | quarters | {"delta": decimal("0.4374")})


@checks("jointGuarantee_of_check")
def groups_spend_delta(theorem):
    """It admits certificates just when their δs add up to at most δ, asks that the checker accept
    them, and guarantees that δ of them all."""
    c, *groups = (certificate([], 1, delta=share) for share in ("0.02", "0.01", "0.005"))
    model = {"c": c, "witness": None, "groups": [(group, None) for group in groups]}
    admitted = [
        theorem.admits(**model, delta=decimal(total), accepted=True, each=True)
        for total in ("0.0349", "0.035")
    ]
    assert admitted == [False, True]
    assert list(names(theorem.term)).count("Selection.check") == 2
    _, head, *arguments = theorem.conclusion
    assert head == "RiskProof.Selection.JointGuarantee"
    assert [theorem.function(x)(**model, delta="δ") for x in arguments] == ["δ", [c, *groups]]


@checks("worked_certificate")
def worked_sample_is_certified(theorem):
    """Its certificate counts twenty `true`s and no other sample, and `certify` is as tight."""
    call, H = theorem.library.call, [True, False]
    c, miss = call("Example.certificate"), call("Example.miss", REALS)
    for trues in 19, 20:
        s = vector(*(i < trues for i in range(20)))
        counts = call(
            COUNTS, REALS, BOOLEANS, BOOLEANS, 20, c, miss, H, unweighted, s, lambda i: i == 0
        )
        assert counts == (trues == 20)
    result = certified(miss, H, [True] * 20)
    first, second = field(c, "candidates")
    lower, upper = fraction(field(second, "lower")), fraction(field(first, "upper"))
    assert field(c, "toPlan") == field(as_data(result), "toPlan")
    assert result.candidates[0].upper <= upper < lower <= result.candidates[1].lower
