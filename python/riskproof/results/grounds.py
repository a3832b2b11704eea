"""The part of every report that says what was measured, checked and assumed."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from riskproof.messages.text import counted
from riskproof.results.envelope import Envelope
from riskproof.results.reports.content import Entry, Findings
from riskproof.samplings import sampling_of


class Run(NamedTuple):
    """What one run did with a certificate. `BaseResult` describes the fields."""

    verified: bool
    counted: bool
    radius_checked: bool
    notes: tuple[str, ...]
    on_trust: tuple[str, ...]

    @property
    def only_loaded(self) -> bool:
        """Whether the claims were read from a file, and are themselves taken on trust."""
        return bool(self.on_trust) and not self.verified


def grounds(certificate: Envelope, findings: Findings, run: Run) -> Iterator[Entry]:
    """What was measured, what was checked, what is assumed, and how the input was read."""
    sampling = sampling_of(certificate)
    description, assumption = findings.sampled or (sampling.description(), sampling.assumption())
    if 2 * Fraction(certificate.delta) > 1:
        yield Entry("Confidence", "delta is the chance of failure: 0.05 gives 95% confidence")
    tried = counted(certificate.tried, "candidate")
    yield Entry("Sample", f"{description}; {tried} tried; method {certificate.method}")
    if certificate.robust:
        yield Entry("Robustness", certificate.robust.describe())
    yield Entry("Proof", _proof(run))
    if run.on_trust:
        yield Entry("On trust", "; ".join(run.on_trust))
    unchecked = omission(certificate, run)
    if unchecked:
        yield Entry("Unchecked", unchecked)
    counts = "the counts" if run.counted else "the counts, which are taken as given"
    yield Entry("Assumes", f"{assumption} Lean cannot check that, nor {counts}.")
    if run.notes:
        yield Entry("Race" if certificate.pool else "Notes", " ".join(run.notes))


def omission(certificate: Envelope, run: Run) -> str | None:
    """What a report says of a radius that was not checked, as Lean never sees one."""
    if certificate.robust is None or run.radius_checked:
        return None
    return (
        "The radius and threshold were not checked. To check them, recount from the models in "
        "Python: riskproof.verify(certificate, data=models, X=X, y=y)"
    )


def _proof(run: Run) -> str:
    """Whether the kernel checked the claims, and if not, how to have it do so."""
    if run.verified:
        return "checked: Lean proved that these bounds follow from the counts"
    if run.only_loaded:
        return "not checked: a file can claim anything (riskproof.verify has Lean check it)"
    return "not checked (--verify or verify=True has Lean check the bounds)"
