"""What certificates claim. Whether the checker accepts them is tested with `verify`."""

from decimal import Decimal

import riskproof
from statements.models import problem
from statements.registry import checks, enumerated
from statements.symbolic import number, symbols
from statements.values import REALS, Data


def decimal(value):
    whole, _, places = f"{Decimal(value):f}".partition(".")
    return Data("RiskProof.Decimal.mk", int(whole + places), len(places))


def as_data(result):
    """A result of the package as Lean's `Certificate`, without the comparisons."""
    intervals, _, paired = result.method.partition("+")
    kind = Data(f"RiskProof.Intervals.{intervals}")
    sizes = result.examples, result.tried
    plan = Data("RiskProof.Plan.mk", kind, bool(paired), True, *sizes, decimal(result.delta))
    candidates = [
        Data(
            "RiskProof.Candidate.mk",
            *map(decimal, (c.errors, c.fewest_errors)),
            Data("RiskProof.Comparison.unknown"),
            *map(decimal, (c.lower, c.upper)),
            c.name in result.contenders,
        )
        for c in result.candidates
    ]
    selection = decimal(result.eta), result.candidates.index(result.winner)
    return Data(
        "RiskProof.Certificate.mk", plan, *selection, decimal(result.excess_risk), candidates
    )


@checks("certificate_sound")
def package_claims_hold(theorem):
    """Over every sample of a small problem, `certify` meets `Counts`, and `Claims` often enough."""
    call, size, level = theorem.library.call, 8, "0.9"
    assert theorem.below("G") == 1 - symbols("toReal")
    confidence = number(theorem.below("G"), toReal=level)
    model = problem("1/2 1/4 1/4", size, "1 0 0", "0 1 1")
    loss, H, [probability] = model["loss"], model["H"], model["Pr"]
    risk = call("risk", REALS, None, None, loss, model["P"])

    def claims_hold(method, draw):
        columns = {str(h): [loss(h)(z) for z in draw] for h in H}
        c = as_data(riskproof.certify(columns, losses=True, delta=level, method=method))
        s, listed = draw.__getitem__, H.__getitem__
        assert call("Certificate.Counts", REALS, None, None, size, c, loss, H, s, listed)
        rates = call("empiricalRisk", REALS, None, None, size, loss, s)
        return call("Certificate.Claims", REALS, None, c, risk, rates, H, listed)

    for method in "hoeffding", "kl", "exact", "auto":
        chance = probability(lambda draw, method=method: claims_hold(method, draw))
        assert confidence <= chance
        yield enumerated(f"m = {size}, K = 2, `{method}`", [(confidence, chance)])
