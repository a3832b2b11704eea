"""What `verify` needs of thresholds: see `riskproof.kinds.kind.Checks`."""

from riskproof.kinds.thresholds.claims import miscounts, overclaims
from riskproof.kinds.thresholds.literal import lean_source
from riskproof.kinds.thresholds.record import Certificate

__all__ = ["is_witnessed", "lean_source", "miscounts", "overclaims", "searched"]


def is_witnessed(certificate: Certificate) -> bool:
    """Always true: its stretches are counts, and the kernel needs no hint to test them."""
    return True


def searched(certificate: Certificate) -> Certificate:
    """The same certificate. Other stretches would need other counts, and so the data."""
    return certificate
