"""The checks can fail: each of these slips in a statement or a definition is caught."""

import pytest

from statements.corruption import corrupted, failing
from statements.terms import UnknownConstant, names


def four_m(term):
    match term:
        case ["const", "HMul.hMul", *types, [*_, reals, ["nat", 2]], ["const", "Nat.cast", *m]]:
            four = ["const", "OfNat.ofNat", reals, ["nat", 4]]
            return ["const", "HMul.hMul", *types, four, ["const", "Nat.cast", *m]]


def no_log_of_the_class(term):
    match term:
        case ["const", "HAdd.hAdd", *_, ["const", "RiskProof.log", *_], rest]:
            return rest


def one_a(term):
    match term:
        case ["const", "HMul.hMul", *_, [*_, ["nat", 2]], ["var", _] as a] if "a" in names(a):
            return a


def tau_squared(term):
    return ["nat", 2] if term == ["nat", 4] else None


def strict(term):
    return ["const", "LT.lt", *term[2:]] if term[:2] == ["const", "LE.le"] else None


def no_hypothesis(name):
    return lambda term: term[3] if term[:1] == ["implies"] and term[1].startswith(name) else None


CORRUPTIONS = {
    "2m to 4m": (
        ("finite_class_erm", four_m, "finite_class_erm"),
        {"radius_spends_delta", "spellings_agree", "erm_simulated", "package_encloses_radius"},
    ),
    "2m to 4m in a definition": (
        ("radius", four_m, "finite_class_erm_multiclass"),
        {"radius_spends_delta"},
    ),
    "no log|H|": (
        ("finite_class_erm", no_log_of_the_class, "finite_class_erm"),
        {"radius_spends_delta", "radius_is_monotone", "erm_simulated", "package_encloses_radius"},
    ),
    "2a to a": (
        ("finite_class_erm", one_a, "finite_class_erm"),
        {"excess_is_twice_the_radius", "package_encloses_radius"},
    ),
    "tau^4 to tau^2": (
        ("one_sample_robust", tau_squared, "one_sample_robust"),
        {"condition_is_the_bound", "one_sample_simulated", "package_encloses_one_sample"},
    ),
    "ties of T to -1": (("threshold", strict, "threshold_constant_iff"), {"on_a_grid"}),
    "an open ball": (("InBall", strict, "binary_loss"), {"on_a_grid"}),
    "a strict tolerance": (("select", strict, "selector_approximate"), {"every_score"}),
    "a tail without its end": (("atMost", strict, "exact_intervals"), {"exact_enumerated"}),
    "any radius": (
        ("robust_risk_eq_natural_risk", no_hypothesis("hε₁"), "robust_risk_eq_natural_risk"),
        {"on_a_grid"},
    ),
    "hypotheses that nothing meets": (
        ("MeasurableIn", strict, "chernoff"),
        {"chernoff_enumerated"},
    ),
}


@pytest.mark.parametrize(("corruption", "catchers"), CORRUPTIONS.values(), ids=CORRUPTIONS)
def test_the_corruption_is_caught(library, corruption, catchers):
    target, rule, theorem = corruption
    assert catchers <= {check.name for check in failing(corrupted(library, target, rule), theorem)}


@pytest.mark.parametrize(
    ("known", "unknown"), [("RiskProof.log", "RiskProof.log2"), ("HDiv.hDiv", "HMod.hMod")]
)
def test_an_unknown_constant_is_an_error(library, known, unknown):
    def rename(term):
        return ["const", unknown, *term[2:]] if term[:2] == ["const", known] else None

    with pytest.raises(UnknownConstant, match=unknown):
        corrupted(library, "finite_class_erm", rename)["finite_class_erm"].above("abs")
