"""What `verify` does besides the kernel: the recount, and naming what is left on trust."""

from collections.abc import Iterable

from riskproof.errors import CertificateRejected
from riskproof.messages.text import counted


def reject(failures: Iterable[str]) -> None:
    """Reject a certificate for the first of these failures, if there is any."""
    remaining = iter(failures)
    first = next(remaining, None)
    if first is not None:
        others = sum(1 for _ in remaining)
        rest = f" (and {counted(others, 'other failure')})" if others else ""
        raise CertificateRejected(f"certificate rejected: {first}{rest}")
