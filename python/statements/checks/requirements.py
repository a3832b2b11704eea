"""What verdicts on requirements claim. `verify` tests whether the checker accepts them."""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

import riskproof
from riskproof.api.judging import judge
from riskproof.api.loading import Request
from riskproof.common.doubles import HIGHEST, rank
from riskproof.common.settings import Settings
from riskproof.kinds.requirements import GateResult
from statements.models import coordinates, independent, law, sample, support, unweighted
from statements.records import field, fraction, record
from statements.registry import checks, enumerated
from statements.studies import COIN, certificates_of
from statements.symbolic import symbols
from statements.terms import names, rewritten
from statements.values import BOOLEANS, REALS, Data, Points, vector

TOSSES = 4
HALF, MOST = "⟨.independent, 1, 2⟩", "⟨.independent, 49, 100⟩"
"""A fair coin just meets the first requirement, and just misses the second."""


def studies(*losses, size=TOSSES, P=COIN):
    """The j-th is about the mean of `losses[j](h)` under `P`."""

    def study(j):
        def quantity(h):
            return Data("RiskProof.Quantity.mean", losses[j](h))

        return Data("RiskProof.Requirements.Study.mk", P, quantity, size, unweighted)

    return study


def heads(_):
    return lambda z: z


def tails(_):
    return lambda z: 1 - z


def certificate(*candidates, requirements, delta="0.5", tried=1, procedure=".gate"):
    plan = {"delta": delta, "tried": tried, "procedure": procedure}
    return record(
        "Requirements.Certificate", **plan, requirements=requirements, candidates=list(candidates)
    )


def row(ones, verdict="undecided", lower="0", upper="1", size=TOSSES, cuts="none, none"):
    """A row on so many ones."""
    above, below = (f".mean [⟨1, {size}, .binary {n} {n}⟩]" for n in (ones, size - ones))
    return f"⟨.{verdict}, {lower}, {upper}, {above}, {below}, {cuts}⟩"


def tossed(*losses, H=(0,)):
    """Four fair tosses that every requirement is tested on, as the variables of a theorem."""
    Pr = independent(*[COIN] * TOSSES)
    model = {"reals": Points([Fraction(49, 100), Fraction(1, 2), Fraction(51, 100)])}
    model |= {"Omega": support(Pr), "Z": support(COIN), "iota": Points(H), "Pr": Pr, "H": list(H)}
    return model | {"study": studies(*losses), "S": lambda _: coordinates}


@checks("requirements_sound")
def good_event_spends_delta_once(theorem):
    """A run of four has the chance 1/16. Unmet requirements lose it at δ = 1/16, however many they
    are. Two that are met lose a run each at twice that, and so do two candidates. Under Holm's
    procedure, a candidate that meets the requirements takes no share."""
    _, _, likely, _ = theorem.conclusion
    likely, interpreter = theorem.function(likely), theorem.library.interpreter
    assert theorem.below("G") == 1 - symbols("toReal")

    def fit_first(h):
        return lambda z: z * h

    for setting, edge, model, plan in (
        ("two unmet", "0.07", tossed(heads, tails), {"requirements": [MOST, MOST]}),
        ("one unmet", "0.07", tossed(heads, tails), {"requirements": [HALF, MOST]}),
        ("both met", "0.13", tossed(heads, tails), {"requirements": [HALF, HALF]}),
        ("K = 2", "0.13", tossed(heads, H=(0, 1)), {"requirements": [MOST], "tried": 2}),
        (
            "K = 2, Holm",
            "0.07",
            tossed(fit_first, H=(0, 1)),
            {"requirements": [MOST], "tried": 2, "procedure": ".holm"},
        ),
    ):
        sides = []
        for delta in Fraction(edge) - Fraction(1, 100), Fraction(edge):
            assert likely(**model, c=certificate(**plan, delta=delta))
            sides.append(interpreter.last_inequality)
        assert sides[0][1] == 1 > sides[1][1], setting
        yield enumerated(f"m = 4, {setting}", sides)


def counts_and_claims(theorem):
    """Those parts of `likely ∧ ∀ s, good → ∀ listed, counts → claims`, as functions."""
    *_, (_, s, _, (*_, (_, listed, _, (_, _, counts, claims)))) = theorem.conclusion
    return (theorem.function(part, s, listed) for part in (counts, claims))


@checks("requirements_sound")
def verdicts_tell_certificates_apart(theorem):
    """True evidence and right verdicts meet it, and a slip in any one does not."""
    counts, claims = counts_and_claims(theorem)
    model = tossed(heads, tails, H=(0, 1)) | {"s": lambda _: vector(1, 0, 0, 0)}
    model["listed"] = lambda i: i

    def listing(*ones):
        rows = (f"⟨.undecided, 2, [{row(first)}, {row(second)}]⟩" for first, second in ones)
        return certificate(*rows, requirements=[HALF, HALF], tried=2)

    assert counts(**model, c=listing((1, 3), (1, 3)))
    assert not counts(**model, c=listing((1, 3), (1, 1)))
    assert not counts(**model | {"listed": lambda _: 0}, c=listing((1, 3), (1, 3)))
    assert not counts(**model | {"H": [0]}, c=listing((1, 3), (1, 3)))
    for requirements, wrong in ([HALF, HALF], "failed"), ([HALF, MOST], "passed"):
        for verdict in "passed", "failed", "undecided":
            c = certificate(f"⟨.{verdict}, 1, []⟩", requirements=requirements)
            assert claims(**model, c=c) == (verdict != wrong)


def among(theorem):
    """The conclusion, as a function of a model that lists the `accepted` certificates."""

    def listed_only(term):
        match term:
            case ["all", c, _, ["all", _, _, ["implies", _, accepted, rest]]]:
                if any(name.endswith(".check") for name in names(accepted)):
                    return ["all", c, ["var", "accepted#1000"], rest]

    assert theorem.below("G") == 1 - symbols("toReal")
    return theorem.function(rewritten(theorem.conclusion, listed_only), "accepted#1000")


@checks("requirements_plan_sound", "requirement_upper_sound", "requirement_lower_sound")
def one_event_covers_every_certificate(theorem):
    """At δ = 0.07 it holds whole of a false claim that needs a run of four, and fails once the same
    claim on three of four is taken as accepted too."""
    claim, is_lower = among(theorem), "lower" in theorem.name

    def false_claim(others):
        own = (
            row(TOSSES - others, lower="0.51") if is_lower else row(others, "passed", upper="0.49")
        )
        return certificate(f"⟨.passed, 1, [{own}]⟩", requirements=[MOST], delta="0.07")

    model = tossed(heads) | {"plan": field(false_claim(0), "toPlan"), "j": 0}
    assert claim(**model, accepted=[false_claim(0)])
    yield enumerated("m = 4", [theorem.library.interpreter.last_inequality])
    assert not claim(**model, accepted=[false_claim(0), false_claim(1)])


def reaches(_):
    """The tail of a candidate whose result is the toss."""
    return lambda k: lambda z: int(k <= z)


@checks("quantile_upper_sound", "quantile_lower_sound")
def one_event_covers_every_cut(theorem):
    """A fair coin just misses the upper limit 0, and just misses the lower limit 1. At δ = 0.07 it
    holds whole of that limit from a run of four, and fails once three of four are accepted too. It
    holds of a true limit on any evidence."""
    claim, is_lower = among(theorem), "lower" in theorem.name

    def limited(others, requirement):
        cut = f"some ⟨{int(is_lower)}, .mean [⟨1, {TOSSES}, .binary {others} {others}⟩]⟩"
        own = row(0, cuts=f"none, {cut}" if is_lower else f"{cut}, none")
        return certificate(f"⟨.undecided, 1, [{own}]⟩", requirements=[requirement], delta="0.07")

    def holds(requirement, *others):
        accepted = [limited(each, requirement) for each in others]
        model = tossed(heads) | {"plan": field(accepted[0], "toPlan"), "j": 0}
        return claim(**model, tail=reaches, top=1, accepted=accepted)

    wrong, right = (HALF, MOST) if is_lower else (MOST, HALF)
    assert holds(wrong, 0)
    yield enumerated("m = 4", [theorem.library.interpreter.last_inequality])
    assert not holds(wrong, 0, 1)
    assert holds(right, 0, 1, 2)


@checks("quantile_upper_sound", "quantile_lower_sound")
def package_limits_hold(theorem):
    """Over every sample of six results with ties, the cuts of `gate` report their sample, and their
    limits are right often enough. The theorem holds of all its certificates together."""
    claim, is_lower = among(theorem), "lower" in theorem.name
    size, delta, P = 6, "0.3", law("1/4 1/4 1/2")
    require = "p50(x) <= 1" if is_lower else "p50.1(x) <= 1"

    def tail(_):
        return lambda k: lambda z: int(k <= rank(z))

    @cache
    def gated(s):
        return riskproof.gate({"id": range(size), "x": s}, require=require, delta=delta)

    def is_right(s):
        [own] = gated(tuple(sorted(s))).candidates[0].requirements
        return (own.lower or 0) <= 1 if is_lower else own.upper in (None, 2)

    Pr = independent(*[P] * size)
    samples = combinations_with_replacement(range(3), size)
    accepted = [c for s in samples for c in certificates_of(gated(s))]
    model = {"Omega": support(Pr), "Z": support(P), "iota": Points([0]), "Pr": Pr, "H": [0]}
    model |= {"study": studies(heads, size=size, P=P), "S": lambda _: coordinates}
    model |= {"plan": field(accepted[0], "toPlan"), "j": 0, "tail": tail, "top": rank(HIGHEST)}
    assert claim(**model, accepted=accepted)
    confidence, chance = theorem.library.interpreter.last_inequality
    assert chance == sample(P, size)["Pr"][0](is_right) < 1
    yield enumerated(f"`gate`, m = {size}", [(confidence, chance)])


@checks("requirements_sound")
def package_verdicts_hold(theorem):
    """Over every sample of eight, the evidence of `gate` is true and its verdicts are right often
    enough: if both requirements are just met, if one is just missed, and under Holm's procedure."""
    counts, claims = counts_and_claims(theorem)
    size, delta = 8, "0.3"
    [probability] = sample(COIN, size)["Pr"]

    def mirrored(h):
        return lambda z: z if h == 0 else 1 - z

    def opposite(h):
        return mirrored(1 - h)

    model = {"study": studies(mirrored, opposite, size=size), "listed": lambda i: i}
    for setting, require, procedure, H in (
        ("both just met", ["x <= 0.5", "y <= 0.5"], "gate", [0]),
        ("one just missed", ["x <= 0.499", "y <= 0.999"], "gate", [0]),
        ("K = 2, Holm", ["x <= 0.499"], "holm", [0, 1]),
    ):

        @cache
        def is_right(s, require=require, procedure=procedure, H=H):
            table = {"model": [f"m{h}" for h in H for _ in s], "id": [*range(size)] * len(H)}
            table["x"] = [mirrored(h)(z) for h in H for z in s]
            table["y"] = [opposite(h)(z) for h in H for z in s]
            settings = Settings.read("auto", delta, "0", None)
            found, _ = judge(Request(table, {}), settings, require, None, None, procedure)
            [c] = certificates_of(GateResult.of(found))
            own = model | {"c": c, "H": H, "s": lambda _: vector(*s)}
            assert counts(**own)
            return claims(**own)

        confidence, chance = 1 - Fraction(delta), probability(is_right)
        assert confidence <= chance
        yield enumerated(f"`gate`, m = {size}, {setting}", [(confidence, chance)])


@checks("worked_verdicts")
def worked_gate(theorem):
    """Its certificates count twenty `true`s and no fewer, and `gate` gives the same verdicts."""
    call = theorem.library.call
    study = call("Example.studies", REALS, law("1/2 1/2", [False, True]))
    for name in "gate", "holm":
        for trues in 19, 20:
            s = vector(*(i < trues for i in range(20)))
            given = (
                call(f"Example.{name}"),
                study,
                lambda _, s=s: s,
                [True, False],
                lambda i: i == 0,
            )
            counts = call("Requirements.Certificate.Counts", REALS, BOOLEANS, BOOLEANS, *given)
            assert counts == (trues == 20)
    table = {"first": [0] * 20, "second": [1] * 20, "old": [1] * 20}
    require = ["loss <= baseline + 0.14", "loss <= 0.25"]
    [found] = certificates_of(riskproof.gate(table, require=require, baseline="old", losses=True))
    pairs = zip(*(field(c, "candidates") for c in (found, call("Example.gate"))), strict=True)
    for own, worked in pairs:
        assert field(own, "verdict").constructor == field(worked, "verdict").constructor
        for first, second in zip(field(own, "rows"), field(worked, "rows"), strict=True):
            assert field(first, "verdict").constructor == field(second, "verdict").constructor
            assert fraction(field(first, "upper")) <= fraction(field(second, "upper"))
