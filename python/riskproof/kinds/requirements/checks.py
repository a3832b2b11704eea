"""What `verify` needs of requirements: see `riskproof.kinds.kind.Checks`."""

from collections.abc import Iterator

from riskproof.kinds.requirements import counting, quantiles
from riskproof.kinds.requirements.claims import overclaims
from riskproof.kinds.requirements.literal import lean_source
from riskproof.kinds.requirements.record import Certificate
from riskproof.kinds.requirements.search import is_witnessed, searched
from riskproof.losses import Losses

__all__ = ["is_witnessed", "lean_source", "miscounts", "overclaims", "searched"]


def miscounts(certificate: Certificate, losses: Losses) -> Iterator[str]:
    """Describe each difference from a recount. Quantiles wait until the samples are the data's."""
    wrong = list(counting.miscounts(certificate, losses))
    yield from wrong or quantiles.miscounts(certificate, losses)
