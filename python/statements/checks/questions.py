"""What comparisons and rankings claim. `verify` tests whether the checker accepts them."""

import math
from fractions import Fraction

import riskproof
from riskproof.kinds.ranking.claims import Tables
from statements.models import coordinates, independent, law, sample, support, table, unweighted
from statements.records import field, fraction, record
from statements.registry import checks, enumerated
from statements.studies import COIN, DELTA, LOSS, STUDIES, H, certificates_of, tosses
from statements.symbolic import symbols
from statements.terms import names, rewritten, spelled
from statements.values import BOOLEANS, REALS, Points, vector

STAKE = Fraction(9, 10)
SAMPLINGS = {
    "independent": (".independent", (1, 1, 1, 1), 4, Fraction(1, 16)),
    "weighted": (".weighted [⟨0.9, 1⟩] 2", (2, 2, 1, 1), 6, ((1 + STAKE) * (1 + STAKE / 2)) ** -2),
    "anytime": (".anytime [⟨0.9, 1⟩] 0 0", (1, 1, 1, 1), 3, (1 + STAKE) ** -3),
    "anytime, with a pool": (".anytime [⟨0.9, 0.5⟩] 4 0.5", (1, 1, 1, 1), 4, Fraction(1, 8)),
    "sized": (".sized 2", (2, 2, 1, 1), 6, Fraction(1, 9)),
    "sized, at any time": (".sizedAnytime [⟨0.9, 1⟩] 2", (1, 1, 1, 1), 4, (1 + STAKE / 2) ** -4),
}
"""A sampling of four tosses, their weights, and the weight that a certificate counts. Last, the
level at which a run of so many heads rejects a fair coin."""
PLAN_FIRST = {"comparison_plan_sound": "comparison_sound", "ranking_plan_sound": "ranking_sound"}
"""Each statement about a plan, with its form for one certificate."""


class Parts:
    """The parts of a conclusion `likely ∧ ∀ s, good → ∀ listed, counts → claims`, as functions."""

    def __init__(self, theorem):
        _, _, likely, (_, s, _, (_, _, _, (_, listed, _, rest))) = theorem.conclusion
        if rest[0] == "let":
            *binding, (_, _, counts, claims) = rest
            counts, claims = [*binding, counts], [*binding, claims]
        else:
            _, _, counts, claims = rest
        self.likely, self.counts, self.claims = (
            theorem.function(part, s, listed) for part in (likely, counts, claims)
        )


def comparison(*candidates, sampling=".independent", delta=DELTA, tried=2):
    fields = {"sampling": sampling, "delta": delta, "tried": tried}
    return record("Comparison.Certificate", **fields, candidates=list(candidates))


def ranking(*candidates, sampling=".independent", delta=DELTA, tried=2, paired=True):
    fields = {"sampling": sampling, "delta": delta, "tried": tried, "paired": paired}
    return record("Ranking.Certificate", **fields, candidates=list(candidates))


def tied(theorem, weights, heads=0, tails=0, **plan):
    """Two tied candidates, and a certificate that calls the second better on these counts."""
    model = tosses(*weights) | {"witness": None, "accepted": True, "draws": True}
    layer = f"⟨{max(weights)}, {heads + tails}, .ternary {{}} 0 {{}}⟩"
    if theorem.name.startswith("comparison"):
        c = comparison(f"⟨[{layer.format(heads, tails)}], 1.01, 2⟩", **plan)
        return model | {"c": c, "baseline": 0, "rivals": [1]}
    win = f"⟨1, 2, [{layer.format(tails, heads)}]⟩"
    return model | {
        "c": ranking(f"⟨0, 1, 1, [{win}], []⟩", "⟨1, 2, 2, [], []⟩", **plan),
        "H": [0, 1],
    }


@checks("comparison_sound", "ranking_sound")
def ties_are_not_broken(theorem):
    """Under each sampling it holds whole of a certificate that needs a run of heads to break a tie,
    and fails of one that breaks it on even counts."""
    for sampling, weights, n, _ in SAMPLINGS.values():
        theorem.holds(**tied(theorem, weights, n, sampling=sampling))
        assert theorem.is_refuted(**tied(theorem, weights, n // 2, n - n // 2, sampling=sampling))


@checks("comparison_sound", "ranking_sound")
def good_event_spends_delta(theorem):
    """Under each sampling the good event is likely enough, and leaves out a run of heads just when
    its share of δ allows. With independent draws, it then attains the bound."""
    likely, interpreter = Parts(theorem).likely, theorem.library.interpreter
    assert theorem.below("G") == 1 - symbols("toReal")
    plans = [("", 2, {})] + [(", by intervals", 4, {"paired": False})] * ("rank" in theorem.name)
    for name, (sampling, weights, _, level) in SAMPLINGS.items():
        for form, shares, plan in plans:
            sides, edge = [], math.ceil(shares * level * 10**4)
            for delta in Fraction(edge - 1, 10**4), Fraction(edge, 10**4):
                assert likely(**tied(theorem, weights, sampling=sampling, delta=delta, **plan))
                sides.append(interpreter.last_inequality)
            assert sides[0][1] > sides[1][1]
            assert name != "independent" or form or sides[1][0] == sides[1][1]
            yield enumerated(f"m = 4, {name}{form}", sides)


@checks(*PLAN_FIRST, *PLAN_FIRST.values())
def questions_span_the_unit_interval(theorem):
    """It admits losses from 0 to 1 and up to K candidates, and nothing beyond."""
    model = tied(theorem, [1])
    del model["draws"]
    if theorem.name in PLAN_FIRST:
        del model["witness"], model["accepted"]
        model["plan"] = field(model.pop("c"), "toPlan")
    crowd = {"H": [0, 1, 2]} if "H" in model else {"rivals": [1, 2]}
    rows = ("0 1.01", "0 1"), ("0 1", "0 1.01"), ("0 1", "-0.01 1")
    beyond = [crowd, {"P": law("1/3 2/3")}, *({"loss": table(*pair)} for pair in rows)]
    assert theorem.admits(**model)
    assert not any(theorem.admits(**model | change) for change in beyond)


def plain(term):
    """The term with its variables' bare names, and with `s` for the sample `(S · ω)`."""
    match term:
        case ["fun", i, ["app", ["app", ["var", S], ["var", j]], _]] if (
            i == j and spelled(S) == "S"
        ):
            return ["var", "s"]
        case str():
            return term.partition("#")[0]
    return list(map(plain, term)) if isinstance(term, list) else term


@checks(*PLAN_FIRST)
def certificates_are_inside_the_event(theorem):
    """Inside one event of probability 1 - δ, it says of every accepted certificate of the plan just
    what the form for one certificate says."""
    *_, (_, _, (every, c, _, (_, _, _, (_, _, accepted, (_, _, same, rest))))) = theorem.conclusion
    *_, (_, _, _, (_, _, _, single)) = theorem.library[PLAN_FIRST[theorem.name]].conclusion
    assert (every, spelled(c)) == ("all", "c")
    assert theorem.below("G") == 1 - symbols("toReal")
    assert any(name.endswith(".check") for name in names(accepted))
    assert list(names(same))[-2:] == ["c", "plan"]
    assert plain(rest) == plain(single)


@checks(*PLAN_FIRST)
def one_event_covers_every_prefix(theorem):
    """Under `anytime` it holds whole of the certificates that three and four heads allow, and fails
    once the one for one head is taken as accepted too."""
    sampling, weights, *_ = SAMPLINGS["anytime"]
    models = [tied(theorem, weights, n, sampling=sampling, delta="0.3") for n in (3, 4, 1)]

    def among_these(term):
        match term:
            case ["all", c, _, ["all", _, _, ["implies", _, _, rest]]]:
                return ["all", c, ["var", "accepted#1000"], rest]

    claim = theorem.function(rewritten(theorem.conclusion, among_these), "accepted#1000")
    model = models[0] | {"plan": field(models[0]["c"], "toPlan")}
    *allowed, early = (each["c"] for each in models)
    assert claim(**model | {"accepted": allowed})
    yield enumerated("m = 4, anytime", [theorem.library.interpreter.last_inequality])
    assert not claim(**model | {"accepted": [*allowed, early]})


@checks("comparison_sound")
def gains_tell_certificates_apart(theorem):
    """True digests and gains that are just true meet it, and a slip in any one does not."""
    parts, true = Parts(theorem), "[⟨1, 3, .bins 8 [⟨1, 1, 2, 2, 2⟩, ⟨4, 4, 1, 4, 4⟩]⟩]"
    model = {"loss": LOSS, "P": COIN, "baseline": 0, "rivals": [1, 2], "listed": lambda _: 2}
    model |= {"m": 3, "weight": unweighted, "s": vector(0, 1, 0)}

    def meets(part, versus=true, lower="0.625", upper="0.625", **change):
        return part(**model | change, c=comparison(f"⟨{versus}, {lower}, {upper}⟩"))

    assert meets(parts.counts)
    for slip in {"rivals": [1]}, {"baseline": 1}, {"s": vector(0, 1, 1)}, {"versus": "[]"}:
        assert not meets(parts.counts, **slip), slip
    assert meets(parts.claims)
    for slip in {"lower": "0.626"}, {"upper": "0.624"}, {"listed": lambda _: 1}:
        assert not meets(parts.claims, **slip), slip


@checks("ranking_sound")
def ranks_tell_certificates_apart(theorem):
    """True digests and ranges that allow for ties meet it, and a slip in any one does not."""
    parts = Parts(theorem)
    model = {"loss": LOSS, "P": COIN, "H": H, "listed": lambda i: i}
    model |= {"m": 3, "weight": unweighted, "s": vector(0, 1, 0)}

    def counts(win="1, 2, [⟨1, 3, .ternary 1 0 2⟩]", ones=2, paired=True, **change):
        first = f"⟨0, 1, 2, [{f'⟨{win}⟩' if win else ''}], [⟨1, 3, .binary 1 1⟩]⟩"
        c = ranking(first, f"⟨1, 1, 2, [], [⟨1, 3, .binary {ones} {ones}⟩]⟩", paired=paired)
        return parts.counts(**model | change, c=c)

    assert all([counts(), counts(ones=1), counts(paired=False), counts(win="")])
    for slip in (
        {"win": "1, 2, [⟨1, 3, .ternary 2 0 1⟩]"},
        {"win": "0, 2, [⟨1, 3, .ternary 1 0 2⟩]"},
        {"ones": 1, "paired": False},
        {"H": [0, 2]},
        {"win": "", "listed": lambda _: 0},
    ):
        assert not counts(**slip), slip

    def claims(*ranges):
        rows = (f"⟨{i}, {best}, {worst}, [], []⟩" for i, (best, worst) in enumerate(ranges))
        return parts.claims(**model, c=ranking(*rows))

    assert claims((1, 2), (1, 2), (3, 3))
    for first, last in ((2, 2), (3, 3)), ((1, 1), (3, 3)), ((1, 2), (4, 4)), ((1, 2), (1, 2)):
        assert not claims(first, (1, 2), last)


@checks("comparison_sound")
def package_gains_hold(theorem):
    """Over every sample, under each sampling, the digests of `compare` are true, and its gains are
    true often enough. Under `anytime`, that is at all prefixes at once."""
    parts = Parts(theorem)
    for study in STUDIES:

        def claims_hold(s, _, certificates, study=study):
            model = study.model(s) | {"baseline": 0, "rivals": [1, 2], "listed": lambda i: i + 1}
            assert parts.counts(**model, c=certificates[0])
            return parts.claims(**model, c=certificates[0])

        yield study.coverage("compare", claims_hold)


def order(result):
    """The candidate that each index of a ranking's Lean file stands for."""
    return vector(*(int(result.candidates[p].name) for p in Tables(result, result.witness).order))


@checks("ranking_sound")
def package_ranks_hold(theorem):
    """Over every sample, under each sampling and from totals, the digests of `rank` are true, and
    its ranks are true often enough. Under `anytime`, that is at all prefixes at once."""
    parts = Parts(theorem)

    def claims_hold(model, result, c):
        assert parts.counts(**model, c=c, listed=order(result))
        return parts.claims(**model, c=c, listed=order(result))

    for study in STUDIES:
        yield study.coverage(
            "rank", lambda s, result, cs, study=study: claims_hold(study.model(s), result, cs[0])
        )

    def from_totals(s):
        totals = {"0": sum(s), "1": len(s) - sum(s)}
        result = riskproof.rank(totals, losses=True, examples=len(s), unit="count", delta=DELTA)
        [c] = certificates_of(result)
        assert not field(c, "paired")
        return claims_hold(STUDIES[0].model(s), result, c)

    [probability] = sample(COIN, len(STUDIES[0].weights))["Pr"]
    confidence, chance = 1 - Fraction(DELTA), probability(from_totals)
    assert confidence <= chance
    yield enumerated("`rank`, m = 7, totals", [(confidence, chance)])


@checks("joint_sound")
def kinds_share_delta(theorem):
    """It holds whole of a comparison and a ranking on tosses of their own, if δ covers both. With
    less, the two good events are not likely enough together."""
    call, Pr = theorem.library.call, independent(*[COIN] * 4)
    plan = {"delta": "0.5", "tried": 2}
    statements = [
        call(f"{kind}.Certificate.statement", REALS, support(COIN), Points(range(2)), c)
        for kind, c in (("Comparison", comparison(**plan)), ("Ranking", ranking(**plan)))
    ]
    model = tosses(1, 1) | {"Omega": support(Pr), "Pr": Pr, "n": 2, "all": vector(*statements)}
    model |= {name: lambda _, x=model[name]: x for name in ("P", "m", "weight", "loss")}
    model |= {"S": lambda k: lambda i: coordinates(2 * k + i), "H": lambda _: [0, 1], "sound": True}
    theorem.holds(**model, delta=1)
    assert not theorem.admits(**model, delta=Fraction(99, 100))
    for row in "0 1.01", "-0.01 1":
        beyond = {"loss": lambda _, row=row: table("0 1", row)}
        assert not theorem.admits(**model | beyond, delta=1)
    # Each good event leaves out a half, so together they leave out three quarters.
    theorem.holds(**model, delta=Fraction(3, 4), budget=True)
    assert theorem.is_refuted(**model, delta=Fraction(74, 100), budget=True)


def twenty(theorem, kind, c, trues, *arguments):
    """Whether a worked certificate counts the sample whose first so many outcomes are `true`."""
    call, (*candidates, weight, listed) = theorem.library.call, arguments
    s, miss = vector(*(i < trues for i in range(20))), call("Example.miss", REALS)
    given = REALS, BOOLEANS, BOOLEANS, 20, c, miss, *candidates, weight, s, listed
    return call(f"{kind}.Certificate.Counts", *given)


@checks("worked_comparison")
def worked_gains(theorem):
    """Each certificate needs as many `true`s as it says, and claims the gain that it says. With
    independent draws, `compare` is as tight."""
    call = theorem.library.call
    for name, weight, needed, gain in (
        ("plainGain", unweighted, 20, "0.66"),
        ("weightedGain", call("Example.weights", BOOLEANS), 20, "0.52"),
        ("anytimeGain", unweighted, 15, "0.52"),
    ):
        c, rest = call(f"Example.{name}"), (False, [True], weight, lambda _: True)
        assert twenty(theorem, "Comparison", c, needed, *rest)
        assert not twenty(theorem, "Comparison", c, needed - 1, *rest)
        assert fraction(field(field(c, "candidates")[0], "lower")) == 1 + Fraction(gain)
    result = riskproof.compare({"0": [1] * 20, "1": [0] * 20}, losses=True, baseline="0")
    assert Fraction("0.66") <= result.candidates[0].gain_lower < Fraction("0.67")


@checks("worked_ranking")
def worked_ranks(theorem):
    """Its certificate counts twenty `true`s and no fewer, and `rank` gives the same ranks."""
    c, rest = (
        theorem.library.call("Example.ranking"),
        ([True, False], unweighted, lambda i: i == 0),
    )
    assert [twenty(theorem, "Ranking", c, trues, *rest) for trues in (19, 20)] == [False, True]
    result = riskproof.rank({"0": [0] * 20, "1": [1] * 20}, losses=True)
    ranges = [(field(x, "bestRank"), field(x, "worstRank")) for x in field(c, "candidates")]
    assert ranges == [(x.best_rank, x.worst_rank) for x in result.candidates] == [(1, 1), (2, 2)]
