"""The Python API as its users meet it: signatures, help, types, `load` and frames."""

import inspect
import json
import re
import subprocess
import sys
import typing

import numpy as np
import pytest

import riskproof
from riskproof.api.choosing import _ChoiceOptions
from riskproof.api.loading import InputOptions
from riskproof.api.races import RaceOptions
from riskproof.kinds import KINDS

PUBLIC = {name: getattr(riskproof, name) for name in riskproof.__all__}
VERBS = [each for each in PUBLIC.values() if inspect.isfunction(each)] + [riskproof.Race]
READERS = ["certify", "compare", "rank", "gate", "choose", "plan", "verify"]

RATINGS = {"old": [4, 6, 8, 6] * 50, "new": [7, 7, 10, 8] * 50}
CORRECT = {"old": [1] * 160 + [0] * 40, "new": [1] * 190 + [0] * 10}
SCORED = {"label": [1] * 60 + [0] * 140, "score": [0.9] * 56 + [0.4] * 24 + [0.1] * 120}


def evaluate(divisor, numbers):
    return [number % divisor > 0 for number in numbers]


MAKERS = {
    "selection": lambda: riskproof.certify(CORRECT, scores=True),
    "comparison": lambda: riskproof.compare(CORRECT, scores=True, baseline="old"),
    "ranking": lambda: riskproof.rank(CORRECT, scores=True),
    "requirements": lambda: riskproof.gate(CORRECT, scores=True, require="score >= 0.7"),
    "thresholds": lambda: riskproof.choose(
        SCORED, thresholds="score", require="precision >= 0.8", maximize="recall"
    ),
    "benchmark": lambda: riskproof.race(evaluate, [2, 20], range(200), scores=True, benchmark=True),
}


def parameters(function):
    return inspect.signature(function).parameters


def members(cls):
    """The functions behind a class's own and inherited methods and properties."""
    for _, member in inspect.getmembers(cls):
        function = member.fget if isinstance(member, property) else member
        if inspect.isroutine(function) and "riskproof" in str(getattr(function, "__module__", "")):
            yield function


@pytest.mark.parametrize("verb", VERBS)
def test_help_describes_every_argument_in_order(verb):
    section = inspect.getdoc(verb).split("Args:\n")[1].split("\n\n")[0]
    assert re.findall(r"^ {4}\**(\w+): \S", section, re.MULTILINE) == list(parameters(verb))
    hidden = [p.name for p in parameters(verb).values() if p.kind is p.VAR_KEYWORD]
    assert hidden == (["fit_params"] if verb is riskproof.refit else [])


@pytest.mark.parametrize(
    ("options", "verb", "model"),
    [
        *((InputOptions, PUBLIC[name], riskproof.certify) for name in READERS),
        (_ChoiceOptions, riskproof.choose, riskproof.choose),
        (RaceOptions, riskproof.Race.__init__, riskproof.Race),
        (RaceOptions, riskproof.race, riskproof.Race),
        (RaceOptions, riskproof.arace, riskproof.Race),
    ],
)
def test_shared_keywords_have_the_same_types_and_defaults_everywhere(options, verb, model):
    hints = typing.get_type_hints(verb)
    for name, hint in typing.get_type_hints(options).items():
        assert hints[name] == hint, name
        assert parameters(verb)[name].default == parameters(model)[name].default, name


@pytest.mark.parametrize("verb", ["choose", "plan", "verify", "race", "arace"])
def test_the_overloads_take_every_keyword(verb):
    taken = set()
    for overload in typing.get_overloads(PUBLIC[verb]):
        hints = typing.get_type_hints(overload)
        for options in typing.get_args(hints.pop("options", None)):
            taken |= set(options.__annotations__)
        taken |= set(hints)
    assert taken == {*parameters(PUBLIC[verb]), "return"}


def test_every_public_annotation_can_be_evaluated():
    for public in PUBLIC.values():
        typing.get_type_hints(public)
        for function in members(public) if inspect.isclass(public) else [public]:
            hints = typing.get_type_hints(function)
            assert "return" in hints or function.__name__.startswith("__"), function


@pytest.mark.parametrize("flags", [[], ["-OO"]])
def test_importing_and_reading_the_hints_loads_no_numpy(flags):
    program = (
        "import sys, typing, riskproof\n"
        "for name in riskproof.__all__: typing.get_type_hints(getattr(riskproof, name))\n"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, *flags, "-c", program], check=True)


@pytest.mark.parametrize("kind", KINDS)
def test_load_opens_every_kind_and_its_reports_say_that_it_is_unchecked(kind, tmp_path):
    made = MAKERS[kind]()
    made.save(tmp_path / "saved.json")
    loaded = riskproof.load(tmp_path / "saved.json")
    assert type(loaded) is type(made) and isinstance(loaded, riskproof.BaseResult)
    assert type(loaded) in PUBLIC.values()
    assert loaded.to_json() == made.to_json()
    assert not (loaded.verified or loaded.counted)
    assert loaded.on_trust[:2] == ("the claims", "the counts")
    assert loaded.to_frame().equals(made.to_frame())
    for report in (str(loaded), loaded.to_markdown()):
        assert "Unchecked, from a file" in report.splitlines()[0]
    assert "from a file" not in str(made)


def test_load_opens_a_false_claim_and_verify_rejects_it(tmp_path, unproved):
    path = tmp_path / "saved.json"
    fields = json.loads(MAKERS["selection"]().to_json())
    path.write_text(json.dumps(fields))
    verified = riskproof.verify(riskproof.load(path))
    assert len(unproved) == 1
    assert "from a file" not in str(verified) and "the claims" not in verified.on_trust

    fields["candidates"][1]["upper"] = "0.051"
    path.write_text(json.dumps(fields))
    forged = riskproof.load(path)
    assert "not checked: a file can claim anything" in str(forged)
    with pytest.raises(riskproof.CertificateRejected):
        riskproof.verify(forged)


def test_load_refuses_what_is_no_certificate(tmp_path):
    (tmp_path / "plan.json").write_text(riskproof.plan(tried=2, gap=0.1).to_json())
    for source, message in [
        (tmp_path / "plan.json", "not a valid certificate"),
        (tmp_path / "absent.json", "cannot read"),
        ({"format": 2}, "takes the path"),
    ]:
        with pytest.raises(riskproof.InputError, match=message):
            riskproof.load(source)


def test_a_result_has_only_the_methods_that_work():
    with_gate = {name for name, kind in KINDS.items() if hasattr(kind.result, "gate")}
    assert with_gate == {"selection", "comparison"}
    for kind in KINDS.values():
        assert not hasattr(kind.result, "check")
        assert not any(hasattr(each, "__isabstractmethod__") for each in members(kind.result))
    with pytest.raises(riskproof.InputError, match="a Ranking has no gate"):
        MAKERS["ranking"]().to_text(gate=0.1)


def test_a_frame_gives_a_percentage_as_a_share():
    frame = MAKERS["selection"]().to_frame()
    assert list(frame["value"]) == [0.8, 0.95]
    assert list(frame["value_lower"]) == pytest.approx(1 - frame["upper"])
    assert list(frame["value_upper"]) == pytest.approx(1 - frame["lower"])
    assert list(MAKERS["ranking"]().to_frame()["value"]) == [0.8, 0.95]
    raced = MAKERS["benchmark"]().to_frame()
    assert list(raced["value"]) == pytest.approx(1 - raced["observed"])


@pytest.mark.parametrize(("cells", "gain"), [("scores", 2), ("losses", -2)])
def test_a_frame_has_the_units_of_a_range(cells, gain):
    options = {cells: True, "range": (1, 11)}
    frame = riskproof.certify(RATINGS, **options).to_frame()
    assert list(frame["value"]) == pytest.approx([6, 8])
    assert frame["value"].between(frame["value_lower"], frame["value_upper"]).all()
    widths = frame["value_upper"] - frame["value_lower"]
    assert list(widths) == pytest.approx(10 * (frame["upper"] - frame["lower"]))

    [row] = riskproof.compare(RATINGS, baseline="old", **options).to_frame().itertuples()
    assert (row.value, row.value_gain) == pytest.approx((8, gain))
    assert row.value_gain_lower == pytest.approx(10 * row.gain_lower)
    assert row.value_gain_upper == pytest.approx(10 * row.gain_upper)


def test_a_frame_names_its_metric_and_has_no_value_where_the_report_has_none():
    predictions = {"never": [0] * 200, "some": [1] * 45 + [0] * 150 + [1] * 5}
    options = {"label": SCORED["label"], "metric": "precision"}
    frame = riskproof.certify(predictions, **options).to_frame()
    assert list(frame["metric"]) == ["precision"] * 2
    np.testing.assert_equal(list(frame["value"]), [np.nan, 0.9])
    compared = riskproof.compare(predictions, baseline="some", **options).to_frame()
    assert compared[["value", "gain", "value_gain"]].isna().all(axis=None)
