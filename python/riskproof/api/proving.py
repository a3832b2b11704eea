"""Handing a certificate to Lean's kernel."""

from typing import TypeVar

from msgspec import structs

from riskproof.kinds import kind_of
from riskproof.results.envelope import Envelope
from riskproof.results.outcome import BaseResult

_ResultT = TypeVar("_ResultT", bound=BaseResult)


def check_in_kernel(result: _ResultT) -> _ResultT:
    """A copy of a result that is marked as verified, if Lean's kernel accepts it."""
    prove(result)
    return structs.replace(result, verified=True)


def prove(witnessed: Envelope) -> None:
    """Raise `CertificateRejected` unless the kernel accepts a certificate with its witness."""
    from riskproof.lean import kernel

    kernel.check(kind_of(witnessed).checks().lean_source(witnessed))
