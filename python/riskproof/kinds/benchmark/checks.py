"""What `verify` needs of a race on a benchmark: see `riskproof.kinds.kind.Checks`."""

from collections.abc import Iterator

from riskproof.errors import InputError
from riskproof.kinds.benchmark.claims import overclaims
from riskproof.kinds.benchmark.literal import lean_source
from riskproof.kinds.benchmark.record import NOT_ITS_LOG, Certificate
from riskproof.losses import Losses

__all__ = ["is_witnessed", "lean_source", "miscounts", "overclaims", "searched"]


def is_witnessed(certificate: Certificate) -> bool:
    """Always true: no witness is needed, as there are only a few rates to try."""
    return True


def searched(certificate: Certificate) -> Certificate:
    """The same certificate, as there is nothing to search for."""
    return certificate


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Refuse a table, which does not show the results that the race saw."""
    raise InputError(NOT_ITS_LOG)
