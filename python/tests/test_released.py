"""Certificates that a release saved open, whole, and pass the kernel."""

from pathlib import Path

import pytest

import riskproof
from riskproof.lean.toolchain import PROJECT

RELEASED = Path(__file__).parent / "data/released"


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.json")), ids=lambda path: path.stem)
def test_a_released_certificate_verifies_and_loses_nothing(path):
    result = riskproof.verify(path)
    assert result.verified
    assert result.to_json() == path.read_text()


def test_a_released_certificate_is_recounted_from_its_data():
    result = riskproof.verify(
        RELEASED / "format-1/digits.json", data=PROJECT / "examples/digits.csv"
    )
    assert (result.counted, result.winner.errors) == (True, 18)
