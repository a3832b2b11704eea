"""Only a recount from the models checks a radius, and every report says so when there was none."""

import re
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from riskproof import CertificateRejected, InputError, Linear, certify_robust, verify
from riskproof.cli import main

X = np.random.default_rng(0).normal(size=(300, 3))
Y = np.sign(X[:, 0])
LINEAR = {"first": Linear([3, 1, 1]), "even": Linear([3, 2, 2])}
MIXED = LINEAR | {"asked": lambda signs: signs[:, 0]}
CAVEAT = "The radius and threshold were not checked"
REMEDY = "riskproof.verify(certificate, data=models, X=X, y=y)"


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def badge(page):
    return re.search(r'<p class="status.*?</p>', page)[0]


def reports(result):
    result.save_report("r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    rest = page.replace(badge(page), "")
    return [" ".join(str(result).split()), result._repr_html_(), rest, badge(page)]


@pytest.mark.parametrize(("models", "cut"), [(MIXED, 0.1), (LINEAR, None), (LINEAR["even"], 0)])
def test_an_honest_certificate_is_recounted(models, cut):
    certify_robust(models, X, Y, radius=0.05, threshold=cut).save("c.json")
    result = verify("c.json", data=models, X=X, y=Y)
    assert result.verified and result.counted and result.radius_checked
    assert result.to_json() == Path("c.json").read_text()


@pytest.mark.parametrize("width", [float, np.float32, np.float16])
@pytest.mark.usefixtures("unproved")
def test_a_count_that_rests_on_a_floats_binary_value_is_recounted(width):
    radius, cut = width(0.3), width(0.7)
    for edge, options in [(radius, {"threshold": None}), (cut, {"threshold": cut, "radius": 0})]:
        # One of these rows lies between the float and its digits.
        x = np.array([[float(edge)], [np.nextafter(float(edge), 0)]])
        x = np.vstack([x, -x]) if options["threshold"] is None else x
        y = np.sign(x[:, 0])
        result = certify_robust([Linear([1])], x, y, **{"radius": radius} | options)
        assert result.robust.upper_only == ("0",)
        assert verify(result, data=iter([Linear([1])]), X=x, y=y).radius_checked


@pytest.mark.parametrize(
    ("models", "forgery", "message"),
    [
        (LINEAR, {"radius": Decimal(100)}, "with radius 100 and threshold 0, it claims .* errors"),
        (LINEAR, {"radius": Decimal("0.06")}, "with radius 0.06"),
        (LINEAR, {"threshold": Decimal("0.3")}, "threshold 0.3, it claims .* errors"),
        (LINEAR, {"threshold": None}, "no threshold, it claims .* errors"),
        (MIXED, {"threshold": None}, "its models are linear"),
        (MIXED, {"upper_only": ()}, "exact losses for 'asked'"),
    ],
)
@pytest.mark.usefixtures("unproved")
def test_a_forgery_that_the_kernel_cannot_see_fails_the_recount(models, forgery, message):
    honest = certify_robust(models, X, Y, radius=0.05, threshold=0)
    forged = replace(honest, robust=replace(honest.robust, **forgery))
    assert not verify(forged).radius_checked
    with pytest.raises(CertificateRejected, match=message):
        verify(forged, data=models, X=X, y=Y)


def test_exact_losses_cannot_be_listed_as_upper_bounds():
    asked = certify_robust(MIXED["asked"], X, Y, radius=0, threshold=0)
    with pytest.raises(CertificateRejected, match="lists '0' as upper_only"):
        verify(asked, data=Linear([1, 0, 0]), X=X, y=Y)


def test_the_comparisons_are_recounted():
    models, y = [Linear([1, 0]), Linear([0, 1])], [1, 1]
    result = certify_robust(models, [[1, 1], [-1, -1]], y, radius=0.5, threshold=0)
    with pytest.raises(CertificateRejected, match="differ on 0 examples"):
        verify(result, data=models, X=[[1, -1], [-1, 1]], y=y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"X": X}, "pass X and y"),
        ({"y": Y}, "pass X and y"),
        ({"X": X, "y": Y, "only": "first"}, "only X and y"),
        ({"X": X, "y": Y, "names": ["a", "b"]}, "pass a mapping"),
    ],
)
def test_a_recount_says_what_it_needs(options, message):
    with pytest.raises(InputError, match=message):
        verify(certify_robust(LINEAR, X, Y, radius=0.05, threshold=0), data=LINEAR, **options)


def test_every_report_has_the_caveat_unless_the_models_were_counted():
    fresh = certify_robust(LINEAR, X, Y, radius=0.05, threshold=0, verify=True)
    unchecked = reports(verify(fresh))
    assert all(CAVEAT in report and REMEDY in report for report in unchecked)
    assert "status checked" not in unchecked[-1]
    for counted in map(reports, (fresh, verify(fresh, data=LINEAR, X=X, y=Y))):
        assert not any(CAVEAT in report for report in counted)
        assert "status checked" in counted[-1]


@pytest.mark.parametrize("data", [[], ["--data", "losses.csv", "--losses"]])
def test_the_command_line_cannot_check_a_radius(data, capsys):
    models = {"a": Linear([1, 0]), "b": Linear([0, 1])}
    certify_robust(models, [[1, 1], [1, -1], [-1, -1]], [1, 1, 1], radius=0.5, threshold=0).save(
        "c.json"
    )
    Path("losses.csv").write_text("a,b\n0,0\n0,1\n1,1\n")
    assert main(["verify", "c.json", "--report", "r.html", *data]) == 0
    report = " ".join(capsys.readouterr().out.split())
    assert CAVEAT in report and ("Recounted" in report) == bool(data)
    assert CAVEAT in badge(Path("r.html").read_text(encoding="utf-8"))
