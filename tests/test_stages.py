"""A certificate that is checked on several cores gets the verdict that it gets on one."""

import numpy as np
import pytest

import riskproof
from riskproof.kinds import kind_of
from riskproof.lean import kernel, source, stages

LOSSES = np.arange(2000)[:, None] < np.array([150, 138, 600])
HONEST = riskproof.certify(LOSSES, losses=True, method="hoeffding")


@pytest.fixture
def text(monkeypatch):
    """The Lean file, with a part for each candidate, which is enough to be cut."""
    monkeypatch.setattr(source, "PART_LENGTH", 1)
    monkeypatch.setattr(stages, "FEW_DECLARATIONS", 1)
    monkeypatch.setattr(kernel, "WORKERS", 2)
    return kind_of(HONEST).checks().lean_source(HONEST)


def test_each_declaration_is_in_one_module(text):
    found = stages.stages(text, 2)
    assert [len(modules) for modules in found] == [2, 1, 2, 1]
    lines = [line for modules in found for module in modules for line in module.text.splitlines()]
    for line in text.splitlines():
        if line.startswith(("theorem", "noncomputable", "#print axioms")):
            assert lines.count(line) == 1


def test_the_last_theorem_rests_on_every_part(text):
    kernel.check(text)
    check = "from1.all (checkCandidate certificate witness) = true := "
    with pytest.raises(riskproof.LeanUnavailable, match="no verdict"):
        kernel.check(text.replace(check + "by decide +kernel", check + "sorry"))


def test_a_false_claim_in_one_part_is_rejected(text):
    upper = HONEST.candidates[2].upper
    with pytest.raises(riskproof.CertificateRejected):
        kernel.check(text.replace(f"{upper}, false", "0.3, false"))
