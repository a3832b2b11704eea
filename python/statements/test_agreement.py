"""Lean's selector and threshold agree with the package's, and Python's shortcuts with Lean."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import riskproof
from riskproof.common.settings import Settings
from riskproof.kinds.selection.search import strongest
from riskproof.losses import Losses
from statements.constants import SHORTCUTS
from statements.export import lake
from statements.interpreter import Interpreter
from statements.models import fractions
from statements.records import read
from statements.values import REALS, vector

pytestmark = pytest.mark.usefixtures("library")  # which builds the modules that Lean imports here


def selections():
    """Examples, errors and η: with ties, extreme counts, and η at and beside each boundary."""
    chance = random.Random(0)
    for _ in range(60):
        m = chance.choice([1, 10, 100, 10**9])
        pool = [0, m, *(chance.randint(0, m) for _ in range(3))]
        errors = chance.choices(pool, k=chance.randint(1, 6))
        boundary = Decimal(chance.choice(errors) - min(errors)) / m
        for eta in 0, boundary, boundary - Decimal("1e-25"), boundary + Decimal("1e-25"):
            if 0 <= eta <= 1:
                yield m, errors, Decimal(eta)
    yield 100, [7, 1], Decimal("0.06")  # in doubles, 0.01 + 0.06 < 0.07


def package_selects(m, errors, eta):
    counts = Losses(m, {str(i): k for i, k in enumerate(errors)})
    return int(strongest(counts, Settings.read("hoeffding", "0.05", eta, None), None).selected)


def test_the_selector_run_by_lean_is_the_packages(toolchain):
    cases = list(selections())
    rows = "\n".join(" ".join(map(str, [m, *eta.as_integer_ratio(), *k])) for m, k, eta in cases)
    source = f"""import Formal.Learning.Selector
#eval do
  for row in "{rows}".splitOn "\\n" do
    let m :: top :: bottom :: errors := (String.splitOn row).map String.toNat! | continue
    let rate (i : Nat) : Rat := errors[i]! / m
    if h : List.range errors.length ≠ [] then
      IO.println (RiskProof.select rate (top / bottom) _ h)
"""
    selected = list(map(int, lake(toolchain, "env", "lean", "--stdin", source=source).split()))
    assert selected == [package_selects(*case) for case in cases]
    assert len(set(selected)) > 3


def test_the_package_refuses_the_empty_class_that_lean_cannot_state():
    with pytest.raises(riskproof.InputError, match="no column of a candidate"):
        riskproof.certify({}, losses=True)


def thresholdings():
    """An input, a cut point and the package's sign: on the cut, beside it and far from it."""
    chance = random.Random(0)
    for cut in "0", "0.3", "-0.5", str(round(chance.uniform(-9, 9), 3)):
        on = float(cut)
        beside = math.nextafter(on, -math.inf), math.nextafter(on, math.inf)
        for x in on, -on, *beside, chance.uniform(-9, 9):
            yield Fraction(x), Fraction(cut), int(riskproof.threshold([x], cut=cut)[0])


def test_lean_proves_the_packages_thresholds(toolchain):
    """Lean cannot run a function of the reals, so it proves each value, in every real field."""
    source = "import Formal.Robust.Threshold\nopen RiskProof\nvariable {F : Type} [RealField F]\n"
    for x, cut, sign in thresholdings():
        vectors = (f"(fun _ => ({q.numerator} / {q.denominator} : F))" for q in (cut, x))
        claim = f"threshold {' '.join(vectors)} (0 : Fin 1) = {sign}"
        source += f"example : {claim} := by simp only [threshold]; grind\n"
    assert lake(toolchain, "env", "lean", "--stdin", source=source) == ""


def test_the_exported_threshold_is_the_packages(library):
    for x, cut, sign in thresholdings():
        assert library.call("threshold", REALS, 1, vector(cut), vector(x), 0) == sign


def test_a_layer_of_equal_weights_is_read_as_lean_defines_it(toolchain):
    source = "import Formal.Certificate.Tests.Digest\nopen RiskProof\n"
    for summary in ".binary 1 2", ".ternary 1 0 4", ".total 1 2", ".bins 8 [⟨1, 2, 5, 6, 7⟩]":
        layer = f"Layer.each 3 5 ({summary})"
        cap, examples, (scale, rows) = read("Layer", layer)
        bins = ", ".join(f"⟨{', '.join(map(str, row))}⟩" for row in rows)
        source += f"example : {layer} = ⟨{cap}, {examples}, .bins {scale} [{bins}]⟩ := rfl\n"
    assert lake(toolchain, "env", "lean", "--stdin", source=source) == ""


@pytest.mark.parametrize("n", range(5))
def test_each_shortcut_is_its_definition(library, n):
    f = vector(*fractions("1/2 3 -2/7 5 1/3"))
    arguments = {
        "RiskProof.sum": (REALS, n, f),
        "RiskProof.prod": (REALS, n, f),
        "RiskProof.count": (REALS, lambda x: x < 1, n, f),
        "RiskProof.binomial": (REALS, n, Fraction(1, 3), f),
    }
    unfolding = Interpreter(library.exported["definitions"], shortcuts=False)
    for name in SHORTCUTS:
        variables = [f"x#{i}" for i in range(len(arguments[name]))]
        term = ["const", name, *(["var", x] for x in variables)]
        fast, slow = (way.compile(term, variables) for way in (library.interpreter, unfolding))
        assert fast(*arguments[name]) == slow(*arguments[name])
